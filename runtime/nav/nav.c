// A nav's life, its meshes, its costs, and what it shows to those who draw it.
#include "base/error.h"
#include "nav/hubs.h"
#include "nav/level.h"
#include "nav/state.h"

enum { EXACT_RADII = 16, IDLE_MESHES = 4, MOST_CHANGES = 64, MOST_DRAWN_CORNERS = 256 };
enum { SMALL_TABLE_WORK = 12000000 };

static void destroy_mesh(nav_mesh *mesh) {
    for (int i = 0; i < GRAPHS_PER_MESH; i++) graph_destroy(mesh->graphs[i]);
    mesh_destroy(mesh);
}

void nav_destroy(nav *nav) {
    if (!nav) return;
    const skulk_allocator *memory = nav->memory;
    for (uint32_t i = 0; i < nav->meshes.count; i++) destroy_mesh(nav->meshes.items[i]);
    for (uint32_t i = 0; i < nav->obstacles.count; i++) obstacle_free(memory, &nav->obstacles.items[i]);
    landmarks_destroy(nav->marks);
    workshop_destroy(nav->shop);
    ground_release(nav->ground);
    search_free(memory, &nav->query);
    array_free(memory, &nav->meshes);
    array_free(memory, &nav->obstacles);
    array_free(memory, &nav->changes);
    array_free(memory, &nav->bends);
    memory_free(memory, nav->name_costs);
    memory_free(memory, nav);
}

static bool start(nav *nav) {
    uint32_t names = nav->ground->names.count;
    nav->cost_version = 1;
    nav->shop = workshop_create(nav->memory);
    nav->name_costs = memory_take(nav->memory, names, sizeof *nav->name_costs);
    if (!nav->shop || !nav->name_costs || !array_reserve(nav->memory, &nav->meshes, 1) ||
        !array_reserve(nav->memory, &nav->changes, MOST_CHANGES))
        return false;
    for (uint32_t i = 0; i < names; i++) nav->name_costs[i] = -1;
    nav_mesh *base = mesh_create_base(nav->shop, nav->ground, &nav->obstacles);
    if (!base) return false;
    base->name_costs = nav->name_costs;
    nav->meshes.items[nav->meshes.count++] = base;
    return true;
}

/// Takes over one use of `ground`, even if it fails.
static skulk_status create(const skulk_allocator *memory, nav_ground *ground, nav **out, skulk_error *error) {
    nav *made = memory_zeroed(memory, 1, sizeof *made);
    if (!made) {
        ground_release(ground);
        return error_no_memory(error);
    }
    made->memory = memory;
    made->ground = ground;
    bool started = start(made);
    if (started && made->meshes.items[0]->nodes.items[0].floor_area > 0) {
        *out = made;
        return SKULK_OK;
    }
    skulk_status status =
        started      ? error_set(error, SKULK_BAD_DATA, "the level has no floor: all of it is wall or pit")
        : made->shop ? workshop_failure(made->shop, error)
                     : error_no_memory(error);
    nav_destroy(made);
    return status;
}

static void drop_to_floor(const nav_mesh *mesh, vec3 *point) {
    nav_spot spot;
    if (nav_snap(mesh, *point, &spot)) *point = spot.at;
}

skulk_status nav_create(const skulk_allocator *memory, const skulk_level *level, nav **out,
                        skulk_error *error) {
    *out = NULL;
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    nav_ground *ground;
    nav *made = NULL;
    TRY(ground_create(memory, level, &ground, error));
    skulk_status status = create(memory, ground, &made, error);
    if (!made) return status;
    nav_mesh *base = made->meshes.items[0];
    for (uint32_t i = 0; i < ground->links.count; i++) {
        drop_to_floor(base, &ground->links.items[i].from);
        drop_to_floor(base, &ground->links.items[i].to);
    }
    // A table that takes a few hundredths of a second is better built now than during play.
    if (base->faces.count <= SMALL_MESH && nav_prepare(made, base, SMALL_TABLE_WORK, NULL) != SKULK_OK) {
        nav_destroy(made);
        return error_no_memory(error);
    }
    *out = made;
    return SKULK_OK;
}

skulk_status nav_create_bare(const nav *like, nav **out, skulk_error *error) {
    *out = NULL;
    like->ground->users++;
    return create(like->memory, like->ground, out, error);
}

nav_box nav_bounds(const nav *nav) { return nav->ground->bounds; }
uint64_t nav_fingerprint(const nav *nav) { return nav->ground->fingerprint; }

/// Rounds up to one of four sizes between each power of two and the next.
static double radius_class(double radius) {
    int exponent;
    double fraction = frexp(radius, &exponent);
    return ldexp(ceil(fraction * 8) / 8, exponent);
}

static nav_mesh *find_mesh(const nav *nav, double radius) {
    for (uint32_t i = 0; i < nav->meshes.count; i++)
        if (nav->meshes.items[i]->radius == radius) return nav->meshes.items[i];
    return NULL;
}

static uint32_t meshes_in_use(const nav *nav) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < nav->meshes.count; i++) count += nav->meshes.items[i]->users > 0;
    return count;
}

static nav_mesh *add_mesh(nav *nav, double radius) {
    if (!array_reserve(nav->memory, &nav->meshes, nav->meshes.count + 1)) return NULL;
    nav_mesh *base = nav->meshes.items[0];
    nav_mesh *bare =
        nav->obstacles.count ? mesh_create_base(nav->shop, nav->ground, &(obstacle_array){0}) : base;
    nav_mesh *mesh = bare ? mesh_create_inflated(nav->shop, bare, radius, &nav->obstacles) : NULL;
    if (bare != base) mesh_destroy(bare);
    if (!mesh) return NULL;
    mesh->base = base;
    mesh->name_costs = nav->name_costs;
    return nav->meshes.items[nav->meshes.count++] = mesh;
}

skulk_status nav_mesh_acquire(nav *nav, double radius, nav_mesh **out, skulk_error *error) {
    if (!(radius >= 0 && isfinite(radius)))
        return error_set(error, SKULK_INVALID, "a radius must be a finite number, 0 or more");
    double scale = nav->ground->grid.scale;
    if (radius * scale < 16) radius = 0;
    nav_mesh *mesh = find_mesh(nav, radius);
    // An idle mesh is only a cache, so it must not spare a radius its rounding.
    if (radius > 0 && (!mesh || mesh->users == 0) && meshes_in_use(nav) >= EXACT_RADII) {
        radius = radius_class(lesser(radius, LATTICE_FLOOR / scale));
        mesh = find_mesh(nav, radius);
    }
    if (!mesh) mesh = add_mesh(nav, radius);
    if (!mesh) return workshop_failure(nav->shop, error);
    mesh->users++;
    mesh->last_used = ++nav->acquisitions;
    *out = mesh;
    return SKULK_OK;
}

void nav_mesh_release(nav *nav, nav_mesh *mesh) {
    if (!mesh || --mesh->users > 0 || nav->meshes.count - 1 - meshes_in_use(nav) <= IDLE_MESHES) return;
    nav_mesh **meshes = nav->meshes.items;
    uint32_t oldest = 0;
    for (uint32_t i = 1; i < nav->meshes.count; i++)
        if (meshes[i]->users == 0 && (oldest == 0 || meshes[i]->last_used < meshes[oldest]->last_used))
            oldest = i;
    destroy_mesh(meshes[oldest]);
    meshes[oldest] = meshes[--nav->meshes.count];
}

uint32_t nav_find_name(const nav *nav, const char *name) { return ground_find_name(nav->ground, name); }
uint32_t nav_link_count(const nav *nav) { return nav->ground->links.count; }

const char *nav_link_action(const nav *nav, uint32_t link) {
    return link < nav_link_count(nav) ? nav->ground->links.items[link].action : NULL;
}

static const char *name_text(const nav_ground *ground, uint32_t name) {
    return name == NONE ? NULL : ground->names.items[name];
}

const char *nav_link_name(const nav *nav, uint32_t link) {
    return link < nav_link_count(nav) ? name_text(nav->ground, nav->ground->links.items[link].name) : NULL;
}

void nav_link_ends(const nav *nav, uint32_t link, vec3 *from, vec3 *to) {
    *from = nav->ground->links.items[link].from;
    *to = nav->ground->links.items[link].to;
}

bool nav_has_shortcuts(const nav *nav) {
    const nav_ground *ground = nav->ground;
    for (uint32_t i = 1; i < ground->areas.count; i++)
        if (price_of(nav->meshes.items[0], ground->areas.items[i].name, ground->areas.items[i].cost, NULL,
                     0) < 1)
            return true;
    return ground->links.count > 0;
}

void nav_note_change(nav *nav, ibox box, bool opened) {
    const nav_ground *ground = nav->ground;
    vec2 low = from_lattice(&ground->grid, (ipoint){box.low.x - 1, box.low.y - 1});
    vec2 high = from_lattice(&ground->grid, (ipoint){box.high.x + 1, box.high.y + 1});
    nav_change change = {{{low.x, low.y, ground->bounds.low.z}, {high.x, high.y, ground->bounds.high.z}},
                         opened};
    if (nav->changes.count == MOST_CHANGES) {
        const nav_change *last = &nav->changes.items[--nav->changes.count];
        change.box = nav_box_with(nav_box_with(change.box, last->box.low), last->box.high);
        change.opened |= last->opened;
    }
    nav->changes.items[nav->changes.count++] = change;
}

const nav_change *nav_changes(const nav *nav, uint32_t *count) {
    *count = nav->changes.count;
    return nav->changes.items;
}

void nav_forget_changes(nav *nav) { nav->changes.count = 0; }

skulk_status nav_set_cost(nav *nav, uint32_t name, double cost, skulk_error *error) {
    const nav_ground *ground = nav->ground;
    if (name >= ground->names.count)
        return error_set(error, SKULK_NOT_FOUND, "the level has no such area or link");
    if (isnan(cost))
        return error_set(error, SKULK_INVALID, "the cost of \"%s\" is NaN", ground->names.items[name]);
    double before = nav->name_costs[name];
    nav->name_costs[name] = cost = cost < 0 ? -1 : cost;
    if (cost == before) return SKULK_OK;
    nav->cost_version++;
    for (uint32_t i = 0; i < ground->areas.count; i++) {
        const ground_area *area = &ground->areas.items[i];
        if (area->name == name)
            nav_note_change(nav, area->box,
                            (cost < 0 ? area->cost : cost) < (before < 0 ? area->cost : before));
    }
    for (uint32_t i = 0; i < ground->links.count; i++) {
        const ground_link *link = &ground->links.items[i];
        if (link->name == name)
            nav_note_change(nav,
                            box_around(snap_to_lattice(&ground->grid, plan(link->from)),
                                       snap_to_lattice(&ground->grid, plan(link->to))),
                            !isinf(cost) && (cost < before || before < 0));
    }
    return SKULK_OK;
}

/// Shows a face; one with very many corners, as a fan of smaller ones.
static void show_face(const nav_mesh *mesh, uint32_t id, void (*visit)(void *user, const nav_face_view *face),
                      void *user) {
    static const nav_face_kind kinds[] = {NAV_FLOOR, NAV_PIT, NAV_OBSTACLE};
    const mesh_edge *edges = mesh->edges.items;
    const mesh_face *face = &mesh->faces.items[id];
    const ground_area *area = &mesh->ground->areas.items[face->area];
    vec3 corners[MOST_DRAWN_CORNERS];
    bool is_wall[MOST_DRAWN_CORNERS];
    nav_face_view view = {corners,
                          is_wall,
                          0,
                          kinds[face->kind],
                          name_text(mesh->ground, area->name),
                          price_of(mesh, area->name, area->cost, NULL, 0)};
    uint32_t e = face->edge;
    do {
        bool is_last = edges[e].next == face->edge, is_full = view.count == MOST_DRAWN_CORNERS - 1;
        bool wall = edges[e].twin == NONE || mesh->faces.items[edges[edges[e].twin].face].kind != face->kind;
        corners[view.count] = point_of(mesh, (place){edges[e].at, id});
        is_wall[view.count++] = wall && (is_last || !is_full);
        if (is_last || is_full) visit(user, &view);
        if (is_full && !is_last) {
            corners[1] = corners[view.count - 1];
            is_wall[0] = false;
            is_wall[1] = wall;
            view.count = 2;
        }
        e = edges[e].next;
    } while (e != face->edge);
}

void nav_visit_faces(const nav_mesh *mesh, nav_box box, void (*visit)(void *user, const nav_face_view *face),
                     void *user) {
    const lattice *grid = &mesh->ground->grid;
    face_cursor cursor;
    faces_in_box(&cursor, mesh,
                 (ibox){snap_to_lattice(grid, plan(box.low)), snap_to_lattice(grid, plan(box.high))});
    for (uint32_t id; (id = next_face(&cursor)) != NONE;)
        if (mesh->faces.items[id].kind != FACE_WALL) show_face(mesh, id, visit, user);
}
