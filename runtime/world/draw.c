// Debug shapes. Points are in the core's axes here, and go back to the level's as they leave.
#include <skulk/draw.h>

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "nav/nav.h"
#include "world/world.h"

#include <skulk/skulk.h>

enum { BODY_SIDES = 16, RING_SIDES = 64, RAYS_PER_TURN = 360, MOST_RANGES = 32 };

#define EVERYWHERE 1e29
#define VELOCITY_SECONDS 0.5

typedef struct drawing {
    skulk_world *world;
    skulk_draw_options options;
    skulk_up up;
    box3 box;
    skulk_mark mark;
} drawing;

typedef struct range_list {
    skulk_range_view items[MOST_RANGES];
    uint32_t count;
} range_list;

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
    default: return 0xDCE2EEFF;
    }
}

/// Whether `part` is wanted. If so, the next shapes are marked as it.
static bool begin(drawing *d, skulk_part part, const char *name) {
    if (!(d->options.parts & part)) return false;
    d->mark.part = part;
    d->mark.colour = colour_of(part);
    d->mark.name = name;
    return true;
}

static void line(const drawing *d, vec3 from, vec3 to) {
    const skulk_vec ends[2] = {swap_axes(d->up, from), swap_axes(d->up, to)};
    d->world->is_sealed = true;
    if (d->options.line) d->options.line(d->options.user, ends, &d->mark);
    d->world->is_sealed = false;
}

static void triangle(const drawing *d, vec3 a, vec3 b, vec3 c) {
    const skulk_vec corners[3] = {swap_axes(d->up, a), swap_axes(d->up, b), swap_axes(d->up, c)};
    d->world->is_sealed = true;
    if (d->options.triangle) d->options.triangle(d->options.user, corners, &d->mark);
    d->world->is_sealed = false;
}

static vec3 offset(vec3 from, vec2 way, double distance) {
    return (vec3){from.x + way.x * distance, from.y + way.y * distance, from.z};
}

static void ring(const drawing *d, vec3 centre, double radius, int sides) {
    vec3 last = offset(centre, (vec2){1, 0}, radius);
    for (int i = 1; i <= sides; i++) {
        vec3 next = offset(centre, vec2_from_angle(2 * PI * (i % sides) / sides), radius);
        line(d, last, next);
        last = next;
    }
}

static bool meets_box(box3 box, vec3 a, vec3 b) {
    return greater(a.x, b.x) >= box.low.x && lesser(a.x, b.x) <= box.high.x &&
           greater(a.y, b.y) >= box.low.y && lesser(a.y, b.y) <= box.high.y &&
           greater(a.z, b.z) >= box.low.z && lesser(a.z, b.z) <= box.high.z;
}

static bool is_at_height(const drawing *d, const nav_face_view *face) {
    double sum = 0;
    for (uint32_t i = 0; i < face->count; i++) sum += face->corners[i].z;
    return sum / face->count >= d->box.low.z && sum / face->count <= d->box.high.z;
}

static void fill_face(void *user, const nav_face_view *face) {
    drawing *d = user;
    skulk_part part = face->kind == NAV_PIT        ? SKULK_PART_PIT
                      : face->kind == NAV_OBSTACLE ? SKULK_PART_OBSTACLE
                      : face->area                 ? SKULK_PART_AREA
                                                   : SKULK_PART_FLOOR;
    if (!is_at_height(d, face) || !begin(d, part, part == SKULK_PART_AREA ? face->area : NULL)) return;
    for (uint32_t i = 2; i < face->count; i++)
        triangle(d, face->corners[0], face->corners[i - 1], face->corners[i]);
}

static void outline_face(void *user, const nav_face_view *face) {
    drawing *d = user;
    if (face->kind != NAV_FLOOR || !is_at_height(d, face)) return;
    for (uint32_t i = 0; i < face->count; i++) {
        vec3 from = face->corners[i], to = face->corners[(i + 1) % face->count];
        // Two faces share each inner edge, and run along it in opposite ways: one of them draws it.
        bool is_mine = face->is_wall[i] || from.x < to.x || (from.x == to.x && from.y < to.y);
        if (is_mine && begin(d, face->is_wall[i] ? SKULK_PART_WALL : SKULK_PART_MESH, NULL))
            line(d, from, to);
    }
}

static skulk_status draw_level(drawing *d) {
    nav *level = world_nav(d->world);
    nav_mesh *mesh = NULL;
    TRY(nav_mesh_acquire(level, d->options.radius, &mesh, &d->world->error));
    if (d->options.triangle) nav_visit_faces(mesh, d->box, fill_face, d);
    if (d->options.line) nav_visit_faces(mesh, d->box, outline_face, d);
    nav_mesh_release(level, mesh);

    for (uint32_t i = 0; i < nav_link_count(level); i++) {
        vec3 from, to;
        nav_link_ends(level, i, &from, &to);
        if (meets_box(d->box, from, to) && begin(d, SKULK_PART_LINK, nav_link_name(level, i)))
            line(d, from, to);
    }
    return SKULK_OK;
}

static void note_range(void *user, const skulk_range_view *range) {
    range_list *ranges = user;
    for (uint32_t i = 0; i < ranges->count; i++) {
        const skulk_range_view *known = &ranges->items[i];
        bool are_alike = (known->kind == SKULK_WHEN_SEES) == (range->kind == SKULK_WHEN_SEES);
        if (are_alike && known->radius == range->radius) return;
    }
    if (ranges->count < MOST_RANGES && range->radius > 0 && range->radius < EVERYWHERE)
        ranges->items[ranges->count++] = *range;
}

static void draw_cone(const drawing *d, const skulk_agent_view *agent, double radius) {
    skulk_value fov = skulk_nil();
    skulk_agent_get(d->world, agent->id, "fov", &fov);
    double degrees = clamp(skulk_value_number(fov, 360), 0, 360), width = degrees * RADIANS_PER_DEGREE;
    double first = vec2_angle(plan(swap_axes(d->up, agent->facing))) - width / 2;
    int rays = 1 + (int)(degrees / 360 * RAYS_PER_TURN);

    vec3 eye = swap_axes(d->up, agent->position), last = eye;
    for (int i = 0; i <= rays; i++) {
        skulk_vec end = swap_axes(d->up, offset(eye, vec2_from_angle(first + width * i / rays), radius));
        bool blocked = false;
        skulk_world_raycast(d->world, agent->position, end, &blocked, &end);
        vec3 next = swap_axes(d->up, end);
        next.z = eye.z;
        if (i > 0) triangle(d, eye, last, next);
        last = next;
    }
}

static skulk_status draw_ranges(drawing *d, const skulk_agent_view *agent) {
    if (!agent->state || !(d->options.parts & (SKULK_PART_SIGHT | SKULK_PART_RANGE))) return SKULK_OK;
    range_list ranges = {.count = 0};
    TRY(skulk_inspect_ranges(d->world, agent->id, note_range, &ranges));
    for (uint32_t i = 0; i < ranges.count; i++) {
        const skulk_range_view *range = &ranges.items[i];
        bool is_sight = range->kind == SKULK_WHEN_SEES;
        if (!begin(d, is_sight ? SKULK_PART_SIGHT : SKULK_PART_RANGE, range->go)) continue;
        if (is_sight)
            draw_cone(d, agent, range->radius);
        else
            ring(d, swap_axes(d->up, agent->position), range->radius, RING_SIDES);
    }
    return SKULK_OK;
}

static skulk_status draw_path(const drawing *d, const skulk_agent_view *agent) {
    const skulk_vec *corners = NULL;
    size_t count = 0;
    vec3 last = swap_axes(d->up, agent->position);
    TRY(skulk_inspect_path(d->world, agent->id, &corners, &count));
    for (size_t i = 0; i < count; i++) {
        line(d, last, swap_axes(d->up, corners[i]));
        last = swap_axes(d->up, corners[i]);
    }
    return SKULK_OK;
}

static skulk_status draw_agent(drawing *d, skulk_agent id) {
    skulk_agent_view agent;
    skulk_agent_view_init(&agent);
    skulk_status status = skulk_agent_read(d->world, id, &agent);
    if (status != SKULK_OK || !agent.has_body) return status == SKULK_GONE ? SKULK_OK : status;
    vec3 at = swap_axes(d->up, agent.position);
    if (!d->options.agents && !meets_box(d->box, at, at)) return SKULK_OK;

    d->mark.agent = id;
    TRY(draw_ranges(d, &agent));
    if (agent.is_moving && begin(d, SKULK_PART_PATH, NULL)) TRY(draw_path(d, &agent));
    if (agent.has_claim && begin(d, SKULK_PART_CLAIM, NULL)) {
        skulk_agent_view other;
        skulk_agent_view_init(&other);
        if (skulk_agent_read(d->world, agent.target, &other) == SKULK_OK && other.has_body)
            line(d, at, swap_axes(d->up, other.position));
    }
    vec2 velocity = plan(swap_axes(d->up, agent.velocity));
    if (vec2_length(velocity) > 0 && begin(d, SKULK_PART_VELOCITY, NULL))
        line(d, at, offset(at, velocity, VELOCITY_SECONDS));
    if (begin(d, SKULK_PART_BODY, agent.state)) {
        ring(d, at, agent.radius, BODY_SIDES);
        line(d, at, offset(at, plan(swap_axes(d->up, agent.facing)), agent.radius));
    }
    return SKULK_OK;
}

static skulk_status draw_agents(drawing *d, const skulk_agent *agents, size_t count) {
    for (size_t i = 0; i < count; i++) TRY(draw_agent(d, agents[i]));
    return SKULK_OK;
}

static skulk_status draw_everybody(drawing *d) {
    size_t count = 0;
    TRY(skulk_world_positions(d->world, NULL, NULL, 0, &count));
    skulk_allocator memory = skulk_engine_allocator(d->world);
    skulk_agent *agents = memory_take(&memory, count, sizeof *agents);
    if (!agents) return error_no_memory(&d->world->error);
    skulk_status status = skulk_world_positions(d->world, agents, NULL, count, &count);
    if (status == SKULK_OK) status = draw_agents(d, agents, count);
    memory_free(&memory, agents);
    return status;
}

void skulk_draw_options_init(skulk_draw_options *options) {
    if (!options) return;
    *options = (skulk_draw_options){.size = sizeof *options,
                                    .parts = SKULK_PARTS_OF_LEVEL | SKULK_PARTS_OF_AGENTS,
                                    .low = {-EVERYWHERE, -EVERYWHERE, -EVERYWHERE},
                                    .high = {EVERYWHERE, EVERYWHERE, EVERYWHERE}};
}

skulk_status skulk_world_draw(skulk_world *world, const skulk_draw_options *options) {
    TRY(world_enter(world));
    if (!options) return error_set(&world->error, SKULK_INVALID, "options is NULL");
    drawing d = {.world = world, .up = skulk_world_up(world)};
    skulk_draw_options_init(&d.options);
    TRY(options_read(&d.options, sizeof d.options, options, "skulk_draw_options_init", &world->error));
    if (!vec3_is_finite(d.options.low) || !vec3_is_finite(d.options.high))
        return error_set(&world->error, SKULK_INVALID, "the box to draw, low to high, must be finite");
    if (!(d.options.radius >= 0 && d.options.radius < EVERYWHERE))
        return error_set(&world->error, SKULK_INVALID, "radius must be a finite number, 0 or more");
    d.box = (box3){swap_axes(d.up, d.options.low), swap_axes(d.up, d.options.high)};

    if (d.options.parts & SKULK_PARTS_OF_LEVEL) TRY(draw_level(&d));
    if (!(d.options.parts & SKULK_PARTS_OF_AGENTS)) return SKULK_OK;
    return d.options.agents ? draw_agents(&d, d.options.agents, d.options.agent_count) : draw_everybody(&d);
}
