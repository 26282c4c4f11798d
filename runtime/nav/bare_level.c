// Builds and shares the meshes of a level without obstacles, and says which of their guides serve a query.
#include "nav/bare_level.h"

#include "base/error.h"
#include "level/airborne.h"
#include "level/link_index.h"

/// A radius of fewer lattice units than this is as good as none.
enum { LEAST_LATTICE_RADIUS = 16 };
enum { MOST_KEPT_MESHES = 16 };

static void destroy_mesh(const skulk_allocator *memory, bare_mesh *mesh) {
    guide_destroy(mesh->table);
    guide_destroy(mesh->relaxed_table);
    hub_query_free(memory, &mesh->table_query);
    roadmap_destroy(mesh->roadmap);
    mesh_destroy(mesh->mesh);
    memory_free(memory, mesh);
}

/// Builds a mesh that has no users yet, and adds it to the list. `former` may be NULL.
static skulk_status add_mesh(bare_level *bare, double radius, const bare_mesh *former, skulk_error *error) {
    const skulk_allocator *memory = &bare->level->memory;
    if (!array_reserve(memory, &bare->meshes, (size_t)bare->meshes.count + 1)) return error_no_memory(error);
    bare_mesh *made = memory_zeroed(memory, 1, sizeof *made);
    if (!made) return error_no_memory(error);

    const nav_mesh *base = radius > 0 ? bare->meshes.items[0]->mesh : NULL;
    mesh_builder_reuse(bare->builder, former ? former->mesh : NULL);
    made->mesh = base ? mesh_create_inflated(bare->builder, base, radius)
                      : mesh_create_base(bare->builder, bare->level);
    mesh_builder_reuse(bare->builder, NULL);
    if (!made->mesh) {
        destroy_mesh(memory, made);
        return mesh_builder_failure(bare->builder, error);
    }

    if (base) made->mesh->base = base;
    made->mesh->name_costs = bare->unset_costs;
    made->roadmap = roadmap_create(made->mesh, NULL, 0, false);
    if (!made->roadmap) {
        destroy_mesh(memory, made);
        return error_no_memory(error);
    }
    bare->meshes.items[bare->meshes.count++] = made;
    return SKULK_OK;
}

static void drop_to_floor(const nav_mesh *mesh, vec3 *point) {
    nav_spot spot;
    if (nav_snap(mesh, *point, &spot)) *point = spot.at;
    if (is_ground(point->z)) point->z = mesh->level->bounds.low.z;
}

static skulk_status fill_level(bare_level *bare, const bare_level *former, skulk_error *error) {
    prepared_level *level = bare->level;
    bare->builder = mesh_builder_create(&level->memory);
    bare->unset_costs = memory_take(&level->memory, level->names.count, sizeof *bare->unset_costs);
    if (!bare->builder || !bare->unset_costs) return error_no_memory(error);
    for (uint32_t i = 0; i < level->names.count; i++) bare->unset_costs[i] = -1;

    TRY(add_mesh(bare, 0, former ? former->meshes.items[0] : NULL, error));
    bare->meshes.items[0]->users = 1;
    const nav_mesh *base = bare->meshes.items[0]->mesh;
    for (uint32_t i = 0; i < level->links.count; i++) {
        drop_to_floor(base, &level->links.items[i].from);
        drop_to_floor(base, &level->links.items[i].to);
    }
    if (!array_reserve(&level->memory, &level->link_ends, 2 * (size_t)level->links.count))
        return error_no_memory(error);
    link_index_fill(level);

    if (!price_table_init(&bare->own_prices, level, NULL, 0)) return error_no_memory(error);
    if (!price_table_init(&bare->relaxed_prices, level, NULL, 0)) return error_no_memory(error);
    price_table_resolve(&bare->own_prices, base);
    price_table_relax(&bare->relaxed_prices, level);
    return SKULK_OK;
}

static skulk_status adopt(prepared_level *prepared, const bare_level *former, bare_level **out,
                          skulk_error *error) {
    bare_level *bare = memory_zeroed(&prepared->memory, 1, sizeof *bare);
    if (!bare) {
        prepared_level_release(prepared);
        return error_no_memory(error);
    }

    bare->users = 1;
    bare->level = prepared;
    bare->has_airspace = !prepared->pits_are_floor && airborne_differs(prepared);
    skulk_status status = fill_level(bare, former, error);
    if (status == SKULK_OK)
        *out = bare;
    else
        bare_level_release(bare);
    return status;
}

skulk_status bare_level_adopt(prepared_level *prepared, bare_level **out, skulk_error *error) {
    return adopt(prepared, NULL, out, error);
}

static skulk_status keep_source(bare_level *bare, const skulk_level *level, skulk_error *error) {
    if (!level->has_room && bare->meshes.items[0]->mesh->nodes.items[MESH_ROOT].floor_area <= 0)
        return error_set(error, SKULK_BAD_DATA, "the level has no floor: all of it is wall or pit");

    bare->source = level_copy(&bare->level->memory, level);
    return bare->source ? SKULK_OK : error_no_memory(error);
}

/// The meshes that were kept for the former version will be wanted again, and are quickest to build now.
static skulk_status renew_kept_meshes(bare_level *bare, const bare_level *former, skulk_error *error) {
    for (uint32_t i = 1; former && i < former->meshes.count; i++) {
        const bare_mesh *kept = former->meshes.items[i];
        double radius = bare_level_effective_radius(bare, kept->mesh->radius);
        if (kept->kept_since == 0 || radius == 0) continue;

        // A radius that now makes a tangle is refused when it is next asked for.
        skulk_status status = add_mesh(bare, radius, kept, NULL);
        if (status == SKULK_NO_MEMORY) return error_no_memory(error);
        if (status == SKULK_OK) bare_mesh_keep(bare, bare->meshes.items[bare->meshes.count - 1]);
    }
    return SKULK_OK;
}

/// `former` may be NULL.
static skulk_status create(const skulk_allocator *memory, const skulk_level *level, const bare_level *former,
                           bare_level **out, skulk_error *error) {
    prepared_level *prepared;
    bare_level *bare;
    TRY(prepared_level_create(memory, level, NATURAL_FORM, &prepared, error));
    TRY(adopt(prepared, former, &bare, error));

    skulk_status status = keep_source(bare, level, error);
    if (status == SKULK_OK) status = renew_kept_meshes(bare, former, error);
    if (status == SKULK_OK)
        *out = bare;
    else
        bare_level_release(bare);
    return status;
}

skulk_status bare_level_create(const skulk_allocator *memory, const skulk_level *level, bare_level **out,
                               skulk_error *error) {
    return create(memory, level, NULL, out, error);
}

static bool is_made_of(const bare_level *bare, const skulk_level *level) {
    uint64_t fingerprint = level_fingerprint(level);
    uint64_t accepted = level->former.exists ? level_former_fingerprint(level) : fingerprint;
    if (bare->level->fingerprint != fingerprint || bare->level->former_fingerprint != accepted) return false;
    return level_full_fingerprint(bare->source) == level_full_fingerprint(level);
}

skulk_status bare_level_renew(bare_level *former, const skulk_level *level, bare_level **out,
                              skulk_error *error) {
    if (!is_made_of(former, level)) return create(&former->level->memory, level, former, out, error);

    *out = bare_level_retain(former);
    return SKULK_OK;
}

skulk_status bare_level_in_form(bare_level *natural, level_form form, bare_level **out, skulk_error *error) {
    bare_level **kept = &natural->other_forms[form.is_wide][form.is_deep];
    bool is_natural = level_forms_are_equal(form, NATURAL_FORM);
    *out = is_natural ? natural : *kept;
    if (is_natural || *kept) return SKULK_OK;

    prepared_level *prepared;
    TRY(prepared_level_create(&natural->level->memory, natural->source, form, &prepared, error));
    prepared->former_fingerprint = natural->level->former_fingerprint;
    TRY(bare_level_adopt(prepared, kept, error));

    (*kept)->form = form;
    *out = *kept;
    return SKULK_OK;
}

bare_level *bare_level_retain(bare_level *bare) {
    bare->users++;
    return bare;
}

void bare_level_release(bare_level *bare) {
    if (!bare || --bare->users > 0) return;

    prepared_level *level = bare->level;
    const skulk_allocator *memory = &level->memory;
    bare_level_release(bare->airspace);
    for (int i = 0; i < 4; i++) bare_level_release(bare->other_forms[i / 2][i % 2]);
    skulk_level_destroy(bare->source);
    guide_destroy(bare->landmarks);
    for (uint32_t i = 0; i < bare->meshes.count; i++) destroy_mesh(memory, bare->meshes.items[i]);
    array_free(memory, &bare->meshes);
    price_table_free(&bare->own_prices, level);
    price_table_free(&bare->relaxed_prices, level);
    memory_free(memory, bare->unset_costs);
    mesh_builder_destroy(bare->builder);
    memory_free(memory, bare);
    prepared_level_release(level);
}

// Meshes.

double bare_level_effective_radius(const bare_level *bare, double radius) {
    return radius * bare->level->lattice.scale < LEAST_LATTICE_RADIUS ? 0 : radius;
}

skulk_status bare_mesh_acquire(bare_level *bare, double radius, bare_mesh **out, skulk_error *error) {
    ASSERT(radius >= 0 && isfinite(radius));
    radius = bare_level_effective_radius(bare, radius);

    uint32_t at = 0;
    while (at < bare->meshes.count && bare->meshes.items[at]->mesh->radius != radius) at++;
    if (at == bare->meshes.count) TRY(add_mesh(bare, radius, NULL, error));

    *out = bare->meshes.items[at];
    (*out)->users++;
    return SKULK_OK;
}

void bare_mesh_release(bare_level *bare, bare_mesh *mesh) {
    if (!mesh) return;
    ASSERT(mesh->users > 0);
    if (--mesh->users > 0) return;

    // The level itself uses the first mesh.
    uint32_t at = 1;
    while (bare->meshes.items[at] != mesh) at++;
    bare->meshes.items[at] = bare->meshes.items[--bare->meshes.count];
    destroy_mesh(&bare->level->memory, mesh);
}

void bare_mesh_keep(bare_level *bare, bare_mesh *mesh) {
    bool was_kept = mesh->kept_since > 0;
    mesh->kept_since = ++bare->clock;
    if (was_kept) return;
    mesh->users++;

    bare_mesh *oldest = mesh;
    uint32_t kept_count = 0;
    for (uint32_t i = 1; i < bare->meshes.count; i++) {
        bare_mesh *other = bare->meshes.items[i];
        if (other->kept_since == 0) continue;
        kept_count++;
        if (other->kept_since < oldest->kept_since) oldest = other;
    }

    if (kept_count <= MOST_KEPT_MESHES) return;
    oldest->kept_since = 0;
    bare_mesh_release(bare, oldest);
}

bool bare_mesh_find_components(bare_mesh *mesh) {
    return roadmap_update(mesh->roadmap, BARE_COST_VERSION) &&
           components_find(&mesh->roadmap->components, &mesh->roadmap->graph);
}

// Guides.

/// Whether the table at the level's own prices is of use at any others, so that no relaxed one is needed.
static bool own_prices_are_relaxed(const bare_level *bare) {
    return bare->own_prices.is_plain &&
           prices_least_ratio(&bare->relaxed_prices, &bare->own_prices, bare->level) == 1;
}

static guide_slot relaxed_table_slot(const bare_level *bare, bare_mesh *mesh) {
    if (own_prices_are_relaxed(bare)) return bare_mesh_table_slot(mesh);
    return (guide_slot){&mesh->relaxed_table, mesh->mesh, .kind = GUIDE_RELAXED_TABLE};
}

static guide_slot landmarks_slot(bare_level *bare) {
    return (guide_slot){&bare->landmarks, bare->meshes.items[0]->mesh, .kind = GUIDE_LANDMARKS};
}

static void add_slot(guide_slots *slots, guide_slot slot) {
    for (uint32_t i = 0; i < slots->count; i++)
        if (slots->items[i].guide == slot.guide) return;

    ASSERT(slots->count < MOST_GUIDE_SLOTS);
    slots->items[slots->count++] = slot;
}

guide_slots bare_level_guides_for(bare_level *bare, bare_mesh *mesh, const price_table *prices,
                                  guide_exactness exactness) {
    double own_ratio = prices_least_ratio(prices, &bare->own_prices, bare->level);
    bool is_exact_enough = exactness == GUIDE_MAY_BE_APPROXIMATE || bare->own_prices.is_uniform;
    bool prefers_own = is_exact_enough && own_ratio > 0 && own_ratio >= prices->cheapest;

    // Where some ground is free, a relaxed guide bounds nothing.
    guide_slots slots = {0};
    if (!prefers_own && prices->cheapest == 0) return slots;

    bare_mesh *meshes[] = {mesh, bare->meshes.items[0]};
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        add_slot(&slots, prefers_own ? bare_mesh_table_slot(meshes[i]) : relaxed_table_slot(bare, meshes[i]));
    if (prices->cheapest > 0) add_slot(&slots, landmarks_slot(bare));
    return slots;
}

guide_slots bare_level_all_guides(bare_level *bare, bare_mesh *mesh) {
    bare_mesh *base = bare->meshes.items[0];
    guide_slots slots = {0};
    add_slot(&slots, bare_mesh_table_slot(mesh));
    add_slot(&slots, bare_mesh_table_slot(base));
    add_slot(&slots, relaxed_table_slot(bare, mesh));
    add_slot(&slots, relaxed_table_slot(bare, base));

    if (guide_is_refused(base->table) || guide_is_refused(base->relaxed_table))
        add_slot(&slots, landmarks_slot(bare));
    return slots;
}

static bool build_in_slot(guide_slot slot, bool (*build)(guide *, int64_t), int64_t work) {
    if (!*slot.guide) {
        const nav_price *prices = slot.prices ? slot.prices->own.items : NULL;
        *slot.guide = guide_create(slot.mesh, slot.kind, prices, slot.prices ? slot.prices->own.count : 0);
        if (*slot.guide) (*slot.guide)->generation = slot.generation;
    }
    if (*slot.guide && build(*slot.guide, work)) return true;

    guide_destroy(*slot.guide);
    *slot.guide = NULL;
    return false;
}

bool guide_slot_build(guide_slot slot, int64_t work) { return build_in_slot(slot, guide_build, work); }

bool guide_slot_build_labels(guide_slot slot, int64_t work) {
    return build_in_slot(slot, guide_build_labels, work);
}
