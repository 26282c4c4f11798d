// The public calls of skulk/draw.h: the level and its agents as lines and triangles, for debugging.
//
// Points are in the core's axes here, and go back to the level's as they leave for the host.
#include <skulk/draw.h>

#include "brain/agents.h"
#include "brain/core_fields.h"
#include "brain/inspect_senses.h"
#include "brain/point_requests.h"
#include "nav/planning.h"
#include "world/world.h"

#include <skulk/inspect.h>
#include <skulk/senses.h>
#include <skulk/tactics.h>

enum {
    BODY_SIDES = 16,     // Of the polygon that stands for a body.
    RANGE_SIDES = 64,    // Of the one that stands for a range.
    RAYS_PER_TURN = 360, // In a field of view that goes all the way round.
    MOST_RANGES = 32,    // Of one agent.
    MOST_IN_SLOT = 256   // Of one slot's occupants, and of its queue.
};

// The parts that are found by going through the agents.
#define AGENT_PARTS                                                                                 \
    (~(uint32_t)(SKULK_PARTS_OF_LEVEL | SKULK_PART_NOISE | SKULK_PART_OUTLINE | SKULK_PART_SKETCH | \
                 SKULK_PART_TEXT))

// Further than anything in a level.
#define EVERYWHERE 1e29

// A velocity is drawn as the way that the body would go in this many seconds.
#define VELOCITY_SECONDS 0.5

// In radii of the body: the arc of its first sense, the gap to that of the next, and a memory's diamond.
#define AWARENESS_RADII 1.5
#define AWARENESS_GAP_RADII 0.3
#define MEMORY_RADII 0.8

// The cross at a noise, as a share of its radius.
#define NOISE_CROSS_SHARE 0.04

// The colour of an awareness that is full.
#define ALERT_COLOUR 0xF0645AFFU

typedef struct drawing {
    skulk_world *world;
    skulk_draw_options options;
    box3 box;        // Only what is in it is drawn.
    skulk_mark mark; // Says what the next shapes are.
} drawing;

// Shapes.

// As 0xRRGGBBAA.
static uint32_t colour_of(skulk_part part) {
    switch (part) {
    case SKULK_PART_FLOOR: return 0x3A4459C0;
    case SKULK_PART_AREA: return 0x4F6B4AC0;
    case SKULK_PART_PIT: return 0x16304AC0;
    case SKULK_PART_OBSTACLE: return 0x8A6642C0;
    case SKULK_PART_MESH: return 0xFFFFFF28;
    case SKULK_PART_LINK: return 0xB48EF0FF;
    case SKULK_PART_SIGHT: return 0xF2CB5730;
    case SKULK_PART_RANGE: return 0xF2CB5780;
    case SKULK_PART_PATH: return 0x5AA9F5FF;
    case SKULK_PART_CLAIM: return 0xF0645AFF;
    case SKULK_PART_VELOCITY: return 0x62CE8BFF;
    case SKULK_PART_SLOT: return 0x4FD6C8FF;
    case SKULK_PART_QUEUE: return 0x4FD6C860;
    case SKULK_PART_AWARENESS: return 0xF2CB57FF;
    case SKULK_PART_MEMORY: return 0xF29B57FF;
    case SKULK_PART_NOISE: return 0xA8D8FFFF;
    case SKULK_PART_POINT: return 0x62CE8BA0;
    case SKULK_PART_OUTLINE: return 0xC9D2E450;
    default: return 0xDCE2EEFF;
    }
}

// Whether the host wants `part`. If so, the next shapes are marked as that. `name` may be NULL.
static bool begin_part(drawing *drawing, skulk_part part, const char *name) {
    if (!(drawing->options.parts & part)) return false;

    drawing->mark.part = part;
    drawing->mark.colour = colour_of(part);
    drawing->mark.name = name;
    return true;
}

// Goes from the level's axes to the core's, and back.
static vec3 convert_axes(const drawing *drawing, vec3 point) { return swap_axes(drawing->world->up, point); }

static void draw_line(const drawing *drawing, vec3 from, vec3 to) {
    if (!drawing->options.line) return;
    const skulk_vec ends[] = {convert_axes(drawing, from), convert_axes(drawing, to)};

    drawing->world->refuses_calls = true;
    drawing->options.line(drawing->options.user, ends, &drawing->mark);
    drawing->world->refuses_calls = false;
}

static void draw_triangle(const drawing *drawing, vec3 a, vec3 b, vec3 c) {
    if (!drawing->options.triangle) return;
    const skulk_vec corners[] = {convert_axes(drawing, a), convert_axes(drawing, b),
                                 convert_axes(drawing, c)};

    drawing->world->refuses_calls = true;
    drawing->options.triangle(drawing->options.user, corners, &drawing->mark);
    drawing->world->refuses_calls = false;
}

// The point at the same height that is `scale` times `direction` away.
static vec3 point_along(vec3 from, vec2 direction, double scale) {
    return (vec3){from.x + direction.x * scale, from.y + direction.y * scale, from.z};
}

static void draw_circle(const drawing *drawing, vec3 centre, double radius, int sides) {
    vec3 previous = point_along(centre, (vec2){1, 0}, radius);
    for (int i = 1; i <= sides; i++) {
        vec3 next = point_along(centre, vec2_from_angle(2 * PI * (i % sides) / sides), radius);
        draw_line(drawing, previous, next);
        previous = next;
    }
}

// Draws an X that reaches `arm` from its centre along each axis.
static void draw_cross(const drawing *drawing, vec3 centre, double arm) {
    draw_line(drawing, point_along(centre, (vec2){1, 1}, -arm), point_along(centre, (vec2){1, 1}, arm));
    draw_line(drawing, point_along(centre, (vec2){1, -1}, -arm), point_along(centre, (vec2){1, -1}, arm));
}

// The level.

// A face belongs to the storey that its mean height is in.
static bool is_at_drawn_height(const drawing *drawing, const nav_face_view *face) {
    double sum = 0;
    for (uint32_t i = 0; i < face->count; i++) sum += face->corners[i].z;

    double height = sum / face->count;
    return height >= drawing->box.low.z && height <= drawing->box.high.z;
}

static skulk_part part_of_face(const nav_face_view *face) {
    if (face->kind == NAV_PIT) return SKULK_PART_PIT;
    if (face->kind == NAV_OBSTACLE) return SKULK_PART_OBSTACLE;
    return face->area ? SKULK_PART_AREA : SKULK_PART_FLOOR;
}

static void fill_face(void *user, const nav_face_view *face) {
    drawing *drawing = user;
    if (!is_at_drawn_height(drawing, face)) return;

    skulk_part part = part_of_face(face);
    if (!begin_part(drawing, part, part == SKULK_PART_AREA ? face->area : NULL)) return;

    for (uint32_t i = 2; i < face->count; i++)
        draw_triangle(drawing, face->corners[0], face->corners[i - 1], face->corners[i]);
}

static void outline_face(void *user, const nav_face_view *face) {
    drawing *drawing = user;
    if (face->kind != NAV_FLOOR || !is_at_drawn_height(drawing, face)) return;

    for (uint32_t i = 0; i < face->count; i++) {
        vec3 from = face->corners[i];
        vec3 to = face->corners[(i + 1) % face->count];

        // Two faces share each inner edge, and run along it in opposite directions. Only one draws it.
        bool runs_forward = from.x < to.x || (from.x == to.x && from.y < to.y);
        if (!face->is_wall[i] && !runs_forward) continue;

        skulk_part part = face->is_wall[i] ? SKULK_PART_WALL : SKULK_PART_MESH;
        if (begin_part(drawing, part, NULL)) draw_line(drawing, from, to);
    }
}

static skulk_status draw_level(drawing *drawing) {
    nav *nav = brain_nav(drawing->world->brain);

    nav_mesh *mesh = NULL;
    TRY(nav_mesh_acquire(nav, drawing->options.radius, &mesh, &drawing->world->error));
    if (drawing->options.triangle) nav_visit_faces(mesh, drawing->box, fill_face, drawing);
    if (drawing->options.line) nav_visit_faces(mesh, drawing->box, outline_face, drawing);
    nav_mesh_release(nav, mesh);

    for (uint32_t link = 0; link < nav_link_count(nav); link++) {
        if (!nav_link_exists(nav, link)) continue;

        vec3 from;
        vec3 to;
        nav_link_ends(nav, link, &from, &to);
        if (!box3_meets_bounds_of(drawing->box, from, to)) continue;
        if (begin_part(drawing, SKULK_PART_LINK, nav_link_name(nav, link))) draw_line(drawing, from, to);
    }
    return SKULK_OK;
}

// Obstacles that have options.

// NULL for a plain one.
static const char *kind_of_obstacle(const obstacle *obstacle) {
    const obstacle_traits *traits = &obstacle->traits;
    if (traits->blocks != BLOCKS_ALL) return traits->blocks == BLOCKS_EYES ? "smoke" : "fence";
    if (obstacle_is_breakable(obstacle)) return "breakable";
    if (!isinf(traits->height)) return "low";
    return traits->owner != 0 ? "owned" : NULL;
}

static vec3 corner_of_obstacle(const obstacle *obstacle, uint32_t index, double ground) {
    vec3 corner = obstacle->points[index % obstacle->point_count];
    return (vec3){corner.x, corner.y, is_ground(corner.z) ? ground : corner.z};
}

static void draw_outline(drawing *drawing, const obstacle *obstacle, double ground) {
    const char *kind = kind_of_obstacle(obstacle);
    if (!kind || !begin_part(drawing, SKULK_PART_OUTLINE, kind)) return;

    vec3 first = corner_of_obstacle(obstacle, 0, ground);
    box3 bounds = {first, first};
    for (uint32_t i = 1; i < obstacle->point_count; i++)
        bounds = box3_with(bounds, corner_of_obstacle(obstacle, i, ground));
    if (!box3_meets_bounds_of(drawing->box, bounds.low, bounds.high)) return;

    bool is_filled = obstacle->traits.blocks == BLOCKS_EYES && obstacle->convexity != NOT_CONVEX;
    for (uint32_t i = 2; is_filled && i < obstacle->point_count; i++)
        draw_triangle(drawing, first, corner_of_obstacle(obstacle, i - 1, ground),
                      corner_of_obstacle(obstacle, i, ground));
    for (uint32_t i = 0; i < obstacle->point_count; i++)
        draw_line(drawing, corner_of_obstacle(obstacle, i, ground),
                  corner_of_obstacle(obstacle, i + 1, ground));
}

static void draw_outlines(drawing *drawing) {
    const nav *nav = brain_nav(drawing->world->brain);
    const obstacle_list *list = nav_obstacles(nav);
    for (uint32_t i = 0; i < list->count; i++)
        draw_outline(drawing, &list->items[i]->obstacle, nav_bounds(nav).low.z);
}

// An agent's ranges.

typedef struct range_list {
    skulk_range_view items[MOST_RANGES];
    uint32_t count;
} range_list;

static bool is_sight(const skulk_range_view *range) { return range->kind == SKULK_WHEN_SEES; }

// Lists each range that can be drawn, unless an earlier one would look the same.
static void collect_range(void *user, const skulk_range_view *range) {
    range_list *ranges = user;
    bool can_be_drawn = range->radius > 0 && range->radius < EVERYWHERE;
    if (!can_be_drawn || ranges->count == MOST_RANGES) return;

    for (uint32_t i = 0; i < ranges->count; i++) {
        const skulk_range_view *earlier = &ranges->items[i];
        if (is_sight(earlier) == is_sight(range) && earlier->radius == range->radius) return;
    }
    ranges->items[ranges->count++] = *range;
}

// Draws the field of view as a fan of rays, each of which ends at the first wall.
static void draw_field_of_view(const drawing *drawing, const skulk_agent_view *view, double radius,
                               double fov) {
    double degrees = clamp(fov, 0, FULL_TURN_DEGREES);
    double width = degrees * RADIANS_PER_DEGREE;
    double first_angle = vec2_angle(plan(convert_axes(drawing, view->facing))) - width / 2;
    int triangle_count = 1 + (int)(degrees / FULL_TURN_DEGREES * RAYS_PER_TURN);

    vec3 apex = convert_axes(drawing, view->position);
    vec3 previous = apex;
    for (int i = 0; i <= triangle_count; i++) {
        vec2 direction = vec2_from_angle(first_angle + width * i / triangle_count);
        skulk_vec end = convert_axes(drawing, point_along(apex, direction, radius));
        bool is_blocked = false;
        skulk_world_raycast(drawing->world, view->position, end, &is_blocked, &end);

        vec3 next = convert_axes(drawing, end);
        next.z = apex.z;
        if (i > 0) draw_triangle(drawing, apex, previous, next);
        previous = next;
    }
}

static skulk_status draw_ranges(drawing *drawing, const skulk_agent_view *view) {
    bool are_wanted = drawing->options.parts & (SKULK_PART_SIGHT | SKULK_PART_RANGE);
    if (!are_wanted || !view->state) return SKULK_OK;

    range_list ranges = {.count = 0};
    TRY(skulk_inspect_ranges(drawing->world, view->id, collect_range, &ranges));

    skulk_value fov = skulk_nil();
    skulk_agent_get(drawing->world, view->id, "fov", &fov);

    for (uint32_t i = 0; i < ranges.count; i++) {
        const skulk_range_view *range = &ranges.items[i];
        if (!begin_part(drawing, is_sight(range) ? SKULK_PART_SIGHT : SKULK_PART_RANGE, range->go)) continue;

        if (is_sight(range))
            draw_field_of_view(drawing, view, range->radius, skulk_value_number(fov, FULL_TURN_DEGREES));
        else
            draw_circle(drawing, convert_axes(drawing, view->position), range->radius, RANGE_SIDES);
    }
    return SKULK_OK;
}

// Senses and noises.

// Makes the next shapes as faint as `share` says.
static void fade_mark(drawing *drawing, double share) {
    drawing->mark.colour = (drawing->mark.colour & ~0xFFU) | (uint32_t)(clamp(share, 0, 1) * 0xFF);
}

typedef struct sense_drawing {
    drawing *drawing;
    const skulk_agent_view *view;
    int arc_count;
} sense_drawing;

static void draw_awareness(sense_drawing *senses, double awareness) {
    drawing *drawing = senses->drawing;
    if (awareness >= 1) drawing->mark.colour = ALERT_COLOUR;

    vec3 centre = convert_axes(drawing, senses->view->position);
    double radius = senses->view->radius * (AWARENESS_RADII + AWARENESS_GAP_RADII * senses->arc_count++);
    int sides = (int)ceil(awareness * 2 * BODY_SIDES);

    vec3 previous = point_along(centre, (vec2){0, -1}, radius);
    for (int i = 1; i <= sides; i++) {
        vec3 next = point_along(centre, vec2_from_angle(2 * PI * awareness * i / sides - PI / 2), radius);
        draw_line(drawing, previous, next);
        previous = next;
    }
}

static void draw_sense(void *user, const skulk_sense_view *sense) {
    sense_drawing *senses = user;
    drawing *drawing = senses->drawing;

    bool has_sight = sense->sight > 0 && sense->sight < EVERYWHERE;
    if (has_sight && begin_part(drawing, SKULK_PART_SIGHT, sense->name))
        draw_field_of_view(drawing, senses->view, sense->sight, sense->fov);
    if (sense->awareness > 0 && begin_part(drawing, SKULK_PART_AWARENESS, sense->name))
        draw_awareness(senses, sense->awareness);
}

static void draw_memory(void *user, const skulk_memory *memory) {
    enum { DIAMOND_SIDES = 4 };
    const sense_drawing *senses = user;
    drawing *drawing = senses->drawing;

    // One who is in sight is drawn there anyway.
    bool is_in_sight = memory->by == SKULK_BY_SIGHT && memory->age == 0;
    if (is_in_sight || !begin_part(drawing, SKULK_PART_MEMORY, memory->sense)) return;

    vec3 place = convert_axes(drawing, memory->position);
    fade_mark(drawing, (1 + 3 * memory->awareness) / 4);
    draw_circle(drawing, place, senses->view->radius * MEMORY_RADII, DIAMOND_SIDES);
    fade_mark(drawing, (1 + 3 * memory->awareness) / 16);
    draw_line(drawing, convert_axes(drawing, senses->view->position), place);
}

static skulk_status draw_senses(drawing *drawing, const skulk_agent_view *view) {
    sense_drawing senses = {.drawing = drawing, .view = view};
    TRY(skulk_inspect_senses(drawing->world, view->id, draw_sense, &senses));
    return skulk_inspect_memories(drawing->world, view->id, draw_memory, &senses);
}

static void draw_noise(void *user, const skulk_noise_view *noise) {
    drawing *drawing = user;
    vec3 centre = convert_axes(drawing, noise->position);
    if (noise->radius >= EVERYWHERE || !box3_meets_bounds_of(drawing->box, centre, centre)) return;
    if (!begin_part(drawing, SKULK_PART_NOISE, noise->name)) return;

    fade_mark(drawing, 1 - noise->age / NOISE_SHOWN_SECONDS);
    draw_circle(drawing, centre, noise->radius, RANGE_SIDES);
    draw_cross(drawing, centre, noise->radius * NOISE_CROSS_SHARE);
}

// Agents.

static skulk_status read_view(const drawing *drawing, skulk_agent id, skulk_agent_view *view) {
    skulk_agent_view_init(view);
    return skulk_agent_read(drawing->world, id, view);
}

static skulk_status draw_path(drawing *drawing, const skulk_agent_view *view) {
    if (!view->is_moving || !begin_part(drawing, SKULK_PART_PATH, NULL)) return SKULK_OK;

    const skulk_vec *corners = NULL;
    size_t count = 0;
    TRY(skulk_inspect_path(drawing->world, view->id, &corners, &count));

    vec3 previous = convert_axes(drawing, view->position);
    for (size_t i = 0; i < count; i++) {
        vec3 next = convert_axes(drawing, corners[i]);
        draw_line(drawing, previous, next);
        previous = next;
    }
    return SKULK_OK;
}

static void draw_claim(drawing *drawing, const skulk_agent_view *view) {
    if (!view->has_claim || !begin_part(drawing, SKULK_PART_CLAIM, NULL)) return;

    skulk_agent_view target;
    if (read_view(drawing, view->target, &target) != SKULK_OK || !target.has_body) return;
    draw_line(drawing, convert_axes(drawing, view->position), convert_axes(drawing, target.position));
}

// Draws a line to each of the agents that has a body: from `from`, or else from the one before.
static void draw_lines_to(const drawing *drawing, vec3 from, const skulk_agent *ids, size_t count,
                          bool is_chain) {
    for (size_t i = 0; i < count && i < MOST_IN_SLOT; i++) {
        skulk_agent_view other;
        if (read_view(drawing, ids[i], &other) != SKULK_OK || !other.has_body) continue;

        vec3 to = convert_axes(drawing, other.position);
        draw_line(drawing, from, to);
        if (is_chain) from = to;
    }
}

static void draw_slot(void *user, const skulk_slot_view *slot) {
    drawing *drawing = user;
    skulk_agent_view owner;
    if (read_view(drawing, drawing->mark.agent, &owner) != SKULK_OK) return;
    vec3 position = convert_axes(drawing, owner.position);

    skulk_agent ids[MOST_IN_SLOT];
    size_t count = 0;
    if (begin_part(drawing, SKULK_PART_SLOT, slot->name)) {
        skulk_agent_occupants(drawing->world, owner.id, slot->name, ids, MOST_IN_SLOT, &count);
        draw_lines_to(drawing, position, ids, count, false);
    }
    if (begin_part(drawing, SKULK_PART_QUEUE, slot->name)) {
        skulk_agent_queue_for(drawing->world, owner.id, slot->name, ids, MOST_IN_SLOT, &count);
        draw_lines_to(drawing, position, ids, count, true);
    }
}

static void draw_weighed_point(drawing *drawing, const weighed_point *point, double size) {
    static const struct {
        const char *name;
        uint32_t colour;
    } LOOKS[] = {
        [POINT_FITS] = {"fits", 0x62CE8BD0},
        [POINT_CRAMPED] = {"cramped", 0x8A93A660},
        [POINT_OUT_OF_RANGE] = {"out of range", 0x8A93A660},
        [POINT_OUT_OF_REACH] = {"out of reach", 0x8A93A660},
        [POINT_TAKEN] = {"taken", 0xF2CB5790},
        [POINT_EXPOSED] = {"exposed", 0xF0645A80},
        [POINT_UNSEEN] = {"unseen", 0x5AA9F580},
    };
    if (!begin_part(drawing, SKULK_PART_WEIGHED, LOOKS[point->verdict].name)) return;

    drawing->mark.colour = LOOKS[point->verdict].colour;
    draw_cross(drawing, point->at, size);
}

static void draw_points(drawing *drawing, const skulk_agent_view *view) {
    const double cross_radii = 0.25;
    const brain *brain = drawing->world->brain;
    const agent *agent = agents_find(brain, drawing->mark.agent);

    uint32_t count = 0;
    const weighed_point *weighed = point_requests_weighed(brain, agent, &count);
    for (uint32_t i = 0; i < count; i++) draw_weighed_point(drawing, &weighed[i], cross_radii * view->radius);

    const kept_point *kept = kept_points_find(brain, agent);
    if (kept && begin_part(drawing, SKULK_PART_POINT, NULL)) {
        draw_circle(drawing, kept->at, view->radius, BODY_SIDES);
        draw_line(drawing, convert_axes(drawing, view->position), kept->at);
    }
}

static void draw_body(drawing *drawing, const skulk_agent_view *view) {
    vec3 position = convert_axes(drawing, view->position);
    vec2 velocity = plan(convert_axes(drawing, view->velocity));
    vec2 facing = plan(convert_axes(drawing, view->facing));

    if (vec2_length(velocity) > 0 && begin_part(drawing, SKULK_PART_VELOCITY, NULL))
        draw_line(drawing, position, point_along(position, velocity, VELOCITY_SECONDS));

    if (begin_part(drawing, SKULK_PART_BODY, view->state)) {
        draw_circle(drawing, position, view->radius, BODY_SIDES);
        draw_line(drawing, position, point_along(position, facing, view->radius));
    }
}

static skulk_status draw_agent(drawing *drawing, skulk_agent id) {
    skulk_agent_view view;
    skulk_status status = read_view(drawing, id, &view);
    if (status == SKULK_GONE) return SKULK_OK;
    if (status != SKULK_OK || !view.has_body) return status;

    // Agents that the host has listed are drawn wherever they are.
    vec3 position = convert_axes(drawing, view.position);
    if (!drawing->options.agents && !box3_meets_bounds_of(drawing->box, position, position)) return SKULK_OK;

    drawing->mark.agent = id;
    TRY(draw_ranges(drawing, &view));
    TRY(draw_senses(drawing, &view));
    TRY(draw_path(drawing, &view));
    draw_claim(drawing, &view);
    if (drawing->options.parts & (SKULK_PART_SLOT | SKULK_PART_QUEUE))
        TRY(skulk_inspect_slots(drawing->world, id, draw_slot, drawing));
    draw_points(drawing, &view);
    draw_body(drawing, &view);
    return SKULK_OK;
}

static skulk_status draw_agents(drawing *drawing, const skulk_agent *ids, size_t count) {
    for (size_t i = 0; i < count; i++) TRY(draw_agent(drawing, ids[i]));
    return SKULK_OK;
}

static skulk_status draw_all_agents(drawing *drawing) {
    skulk_world *world = drawing->world;
    size_t count = 0;
    TRY(skulk_world_positions(world, NULL, NULL, 0, &count));

    skulk_agent *ids = memory_take(&world->options.allocator, count, sizeof *ids);
    if (!ids) return error_no_memory(&world->error);

    skulk_status status = skulk_world_positions(world, ids, NULL, count, &count);
    if (status == SKULK_OK) status = draw_agents(drawing, ids, count);
    memory_free(&world->options.allocator, ids);
    return status;
}

// The public calls.

void skulk_draw_options_init(skulk_draw_options *options) {
    if (!options) return;

    *options = (skulk_draw_options){.size = sizeof *options,
                                    .parts = UINT32_MAX,
                                    .low = {-EVERYWHERE, -EVERYWHERE, -EVERYWHERE},
                                    .high = {EVERYWHERE, EVERYWHERE, EVERYWHERE}};
}

static skulk_status read_options(skulk_world *world, const skulk_draw_options *given,
                                 skulk_draw_options *out) {
    if (!given) return error_set(&world->error, SKULK_INVALID, "options is NULL");
    skulk_draw_options_init(out);
    TRY(options_read(out, sizeof *out, given, "skulk_draw_options_init", &world->error));

    if (!vec3_is_finite(out->low) || !vec3_is_finite(out->high))
        return error_set(&world->error, SKULK_INVALID, "the box to draw, low to high, must be finite");
    if (!(out->radius >= 0 && out->radius < EVERYWHERE))
        return error_set(&world->error, SKULK_INVALID, "radius must be a finite number, 0 or more");
    return SKULK_OK;
}

skulk_status skulk_world_draw(skulk_world *world, const skulk_draw_options *options) {
    TRY(world_enter(world));

    drawing drawing = {.world = world};
    const skulk_draw_options *chosen = &drawing.options;
    TRY(read_options(world, options, &drawing.options));
    drawing.box = (box3){convert_axes(&drawing, chosen->low), convert_axes(&drawing, chosen->high)};

    if (chosen->parts & SKULK_PARTS_OF_LEVEL) TRY(draw_level(&drawing));
    if (chosen->parts & SKULK_PART_OUTLINE) draw_outlines(&drawing);
    if (!chosen->agents) TRY(skulk_inspect_noises(world, draw_noise, &drawing));
    sketches_draw(world, chosen);
    if (!(chosen->parts & AGENT_PARTS)) return SKULK_OK;

    if (chosen->agents) return draw_agents(&drawing, chosen->agents, chosen->agent_count);
    return draw_all_agents(&drawing);
}
