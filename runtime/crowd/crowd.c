// A crowd's life, its bodies' coming and going, and what can be read of them.
#include "base/error.h"
#include "crowd/planner.h"
#include "crowd/walker.h"

#include <string.h>

enum { CACHE_LINE = 64 };
/// Some hundredths of a second.
enum { PREPARING_WORK = 30000000 };
/// Below this slot, neighbouring slots look in different steps. Above it, they do so in blocks, since a large
/// crowd is held up by memory, which is quicker to read in runs.
enum { FEW_SLOTS = 512, LOOK_BLOCK = 32, LOOK_PHASES = 12 };

/// A point is near the floor within this many of the body's radii, and this share of the level's width.
static const double NEAR_RADII = 4;
static const double NEAR_SHARE = 0.05;

/// Points are kept within so many widths of the level, so that no sum overflows, and the odometer stays fine
/// enough to notice a step.
static const double FAR_WIDTHS = 1e5;

static double level_width(const nav *nav) {
    box3 box = nav_bounds(nav);
    return greater(box.high.x - box.low.x, box.high.y - box.low.y);
}

vec3 crowd_within_bounds(const crowd *crowd, vec3 point) {
    box3 box = nav_bounds(crowd->nav);
    double far = FAR_WIDTHS * level_width(crowd->nav);
    return (vec3){clamp(point.x, box.low.x - far, box.high.x + far),
                  clamp(point.y, box.low.y - far, box.high.y + far),
                  is_ground(point.z) ? SKULK_GROUND : clamp(point.z, box.low.z - far, box.high.z + far)};
}

skulk_status crowd_create(const skulk_allocator *memory, nav *nav, skulk_jobs jobs, uint64_t seed,
                          crowd **out, skulk_error *error) {
    crowd *crowd = memory_zeroed(memory, 1, sizeof *crowd);
    if (!crowd) return error_no_memory(error);
    crowd->memory = crowd->shelf.memory = memory;
    crowd->nav = crowd->shelf.nav = nav;
    crowd->jobs = jobs;
    crowd->random.state = random_mix(seed);
    crowd->routes.unused = NONE;
    for (size_t i = 0; i < COUNT_OF(crowd->beacons); i++) crowd->beacons[i].target = NONE;
    for (int kind = 0; kind < QUEUE_KINDS; kind++) crowd->queues[kind].first = NONE;
    grid_init(&crowd->grid, level_width(nav));
    *out = crowd;
    return SKULK_OK;
}

void crowd_destroy(crowd *crowd) {
    if (!crowd) return;
    const skulk_allocator *memory = crowd->memory;
    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        build_release(&crowd->shelf, crowd->bodies[slot].build);
    build_shelf_free(&crowd->shelf);
    grid_free(memory, &crowd->grid);
    array_free(memory, &crowd->reports);
    array_free(memory, &crowd->routes.blocks);
    array_free(memory, &crowd->path.corners);
    disc_places_end(&crowd->places);
    void *blocks[] = {crowd->bodies, crowd->presence_block, crowd->awake_bits,
                      crowd->awake,  crowd->errands,        crowd};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(memory, blocks[i]);
}

/// `items` is the address of the array's pointer. New items are zeroed.
static bool widen(const crowd *crowd, void *items, size_t from, size_t to, size_t item_size) {
    char *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(crowd->memory, block, to, item_size);
    if (!block) return false;
    memset(block + from * item_size, 0, (to - from) * item_size);
    memcpy(items, &block, sizeof block);
    return true;
}

static bool widen_presences(crowd *crowd, size_t capacity) {
    char *block = memory_zeroed(crowd->memory, 2 * capacity + 1, sizeof(presence));
    if (!block) return false;
    presence *now = (presence *)(void *)(block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE);
    if (crowd->capacity > 0) {
        memcpy(now, crowd->now, crowd->capacity * sizeof *now);
        memcpy(now + capacity, crowd->next, crowd->capacity * sizeof *now);
    }
    memory_free(crowd->memory, crowd->presence_block);
    crowd->presence_block = block;
    crowd->now = now;
    crowd->next = now + capacity;
    return true;
}

bool crowd_reserve(crowd *crowd, size_t count) {
    size_t old = crowd->capacity;
    if (count <= old) return true;
    if (count > INT32_MAX / 2) return false;
    // These arrays are most of an agent's memory, so they grow by little at a time.
    size_t capacity = (count + count / 32 + 63) / 64 * 64;
    if (!widen(crowd, &crowd->bodies, old, capacity, sizeof *crowd->bodies) ||
        !widen(crowd, &crowd->awake_bits, old / 64, capacity / 64, sizeof *crowd->awake_bits) ||
        !widen(crowd, &crowd->awake, old, capacity, sizeof *crowd->awake) ||
        !widen(crowd, &crowd->errands, old, capacity, sizeof *crowd->errands) ||
        !grid_reserve(crowd->memory, &crowd->grid, (uint32_t)capacity) || !widen_presences(crowd, capacity))
        return false;
    crowd->capacity = (uint32_t)capacity;
    return true;
}

void crowd_wake(crowd *crowd, uint32_t slot) {
    if (crowd->awake_bits[slot / 64] >> slot % 64 & 1) return;
    crowd_mark_awake(crowd, slot, true);
    crowd->now[slot].flags &= (uint16_t)~ASLEEP;
    crowd->bodies[slot].flags |= LOOK_NOW;
    crowd->bodies[slot].calm = 0;
    crowd->bodies[slot].room = 0;
}

void crowd_file(crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    const body_build *build = body->build;
    presence *presence = &crowd->now[slot];
    presence->radius = (float)build->radius;
    // On a slope, neighbours stand at different heights and must touch all the same.
    presence->height = narrow(greater(build->traits.height, 2 * build->size));
    presence->flags &= (uint16_t) ~(SOLID | FIXED | DRIVEN);
    if (presence->radius > 0 && !(body->flags & ON_LINK)) presence->flags |= SOLID;
    if (build->traits.driven) presence->flags |= DRIVEN;
    if (build->traits.driven || build->speed == 0 || body->flags & AT_LINK) presence->flags |= FIXED;
    uint32_t layer = GRID_UNSEEN;
    if (build->radius > 0 || build->swarm_range > 0)
        layer = grid_layer_for(build->radius > 0 ? build->radius : build->swarm_range / 8);
    grid_insert(&crowd->grid, slot, layer, presence->at, build->radius);
}

void crowd_shift(crowd *crowd, uint32_t slot, vec3 to) {
    body *body = &crowd->bodies[slot];
    presence *presence = &crowd->now[slot];
    vec3 from = crowd_position(crowd, slot);
    double distance = sqrt(vec2_square(vec2_sub(plan(to), plan(from))) + (to.z - from.z) * (to.z - from.z));
    // Many bodies shifted between two readings count as the one that went furthest.
    body->odometer_mark = greater(body->odometer_mark, crowd->odometer_read) + distance;
    crowd->odometer = greater(crowd->odometer, body->odometer_mark);
    presence->at = plan(to);
    presence->z = narrow(to.z);
    if (presence->flags & DRIVEN) body->driven.z = to.z;
    body->room = 0;
    grid_move(&crowd->grid, slot, presence->at);
    crowd_wake(crowd, slot);
    body->flags |= STRAYED;
    body->decide_at = 1;
    if (distance > body->build->size / 2) body->flags |= LOOK_NOW | NEWCOMER;
}

double crowd_odometer(crowd *crowd) { return crowd->odometer_read = crowd->odometer; }

void crowd_odometer_peek(const crowd *crowd, double *last_read, double *now) {
    *last_read = crowd->odometer_read;
    *now = crowd->odometer;
}

void crowd_drop_route(crowd *crowd, body *body) {
    body->flags &= ~(uint32_t)(ARRIVAL_FLAGS | REST_FLAGS | AT_LINK);
    if (body->flags & ON_LINK) {
        // It needs the far end, and asks again from there.
        body->flags |= ROUTE_OUTDATED;
        return;
    }
    route_clear(&crowd->routes, &body->route);
    body->flags &= ~(uint32_t)ROUTE_FLAGS;
    body->swerve = (vec2f){1, 0};
    body->bend = (vec2f){0, 0};
    body->flags |= LOOK_NOW;
}

static disc_places_result search_place(crowd *crowd, const body_build *build, vec3 at, nav_spot *spot) {
    disc_places_restart(&crowd->places, crowd->memory, build->mesh, build->radius, at, NULL);
    disc_place place;
    uint64_t work = 0;
    disc_places_result result = DISC_PLACES_PENDING;
    while (result == DISC_PLACES_PENDING) result = disc_places_next(&crowd->places, &place, &work);

    *spot = result == DISC_PLACE_FOUND ? place.spot : (nav_spot){at, NONE};
    return result;
}

bool crowd_find_place(crowd *crowd, const body_build *build, vec3 at, nav_spot *spot) {
    disc_places_result result = search_place(crowd, build, at, spot);
    return result == DISC_PLACES_NO_MEMORY ? nav_snap(build->mesh, at, spot) : result == DISC_PLACE_FOUND;
}

/// Finds the floor for a body put at `at`, and where it then stands.
static skulk_status find_floor(crowd *crowd, const body_build *build, vec3 *at, nav_spot *spot,
                               skulk_error *error) {
    if (build->traits.driven) *at = crowd_within_bounds(crowd, *at);
    disc_places_result result = search_place(crowd, build, *at, spot);
    if (result == DISC_PLACES_NO_MEMORY) return error_no_memory(error);
    bool found = result == DISC_PLACE_FOUND;
    if (!found) *spot = (nav_spot){{at->x, at->y, is_ground(at->z) ? 0 : at->z}, NONE};
    if (build->traits.driven) {
        if (is_ground(at->z)) at->z = spot->at.z;
        return SKULK_OK;
    }
    if (!found)
        return error_set(error, SKULK_NOT_FOUND, "no floor in the level is wide enough for a radius of %g",
                         build->radius);
    double distance = vec2_distance(plan(*at), plan(spot->at));
    double near = greater(NEAR_RADII * build->radius, NEAR_SHARE * level_width(crowd->nav));
    if (!(distance <= near))
        return error_set(error, SKULK_NOT_FOUND,
                         "the point (%g, %g) is %g from the nearest floor that fits a radius of %g; "
                         "it must be within %g",
                         at->x, at->y, distance, build->radius, near);
    *at = spot->at;
    return SKULK_OK;
}

/// Starts afresh the part of a body that depends on who moves it.
static void set_control(const crowd *crowd, body *body, double z) {
    memset(&body->own, 0, sizeof body->own);
    if (!body->build->traits.driven) return;
    body->driven.time = crowd->time;
    body->driven.z = z;
}

/// Before play begins, does some of the work that the first searches would else do in its first steps.
static void prepare_paths(crowd *crowd, const body_build *build) {
    if (crowd->time > 0 || crowd->prepared_count == COUNT_OF(crowd->prepared_radii)) return;
    for (uint32_t i = 0; i < crowd->prepared_count; i++)
        if (crowd->prepared_radii[i] == build->radius) return;
    crowd->prepared_radii[crowd->prepared_count++] = build->radius;
    // It changes no result, so failing is no matter.
    nav_mesh *mesh;
    if (nav_mesh_acquire(crowd->nav, build->radius, &mesh, NULL) != SKULK_OK) return;
    nav_prepare(crowd->nav, mesh, PREPARING_WORK, NULL);
    nav_mesh_release(crowd->nav, mesh);
}

skulk_status crowd_add(crowd *crowd, uint32_t slot, vec3 at, const body_traits *traits, skulk_error *error) {
    if (!crowd_reserve(crowd, (size_t)slot + 1)) return error_no_memory(error);
    body_build *build;
    TRY(build_acquire(&crowd->shelf, traits, NULL, 0, &build, error));
    nav_spot spot;
    skulk_status status = find_floor(crowd, build, &at, &spot, error);
    if (status != SKULK_OK) {
        build_release(&crowd->shelf, build);
        return status;
    }
    body *body = &crowd->bodies[slot];
    prepare_paths(crowd, build);
    body->build = build;
    body->order.target = NONE;
    body->flags = NEWCOMER;
    body->spot = spot;
    body->route = (route){.block = NONE};
    body->facing = body->turn_to = body->swerve = (vec2f){1, 0};
    body->sight = 1;

    uint32_t turn = slot < FEW_SLOTS ? slot : slot / LOOK_BLOCK;
    body->look_in = (float)(LOOK_SECONDS * (turn * 5 % LOOK_PHASES + 0.5) / LOOK_PHASES);
    body->looks = (uint8_t)(turn / LOOK_PHASES);
    body->rank.priority = build->priority;
    set_control(crowd, body, at.z);
    crowd->now[slot] =
        (presence){.at = plan(at), .z = narrow(at.z), .rank = {build->priority, STANDING_CLAIM}};
    crowd_file(crowd, slot);
    crowd_wake(crowd, slot);
    return SKULK_OK;
}

void crowd_remove(crowd *crowd, uint32_t slot) {
    if (!crowd_has(crowd, slot)) return;
    body *body = &crowd->bodies[slot];
    route_clear(&crowd->routes, &body->route);
    build_release(&crowd->shelf, body->build);
    grid_remove(&crowd->grid, slot);
    crowd_mark_awake(crowd, slot, false);
    crowd->has_lost_bodies = true;
    crowd->now[slot] = crowd->next[slot] = (presence){0};
    // The planner's queues run through the slot, and pass it by when they reach it.
    *body = (struct body){.life = body->life + 1,
                          .queued = body->queued,
                          .queue_next = {body->queue_next[0], body->queue_next[1]}};
}

void crowd_retire(crowd *crowd, uint32_t slot, bool retired) {
    crowd->bodies[slot].retired = retired;
    crowd->has_lost_bodies |= retired;
}

static void plan_again(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (has_order(body)) planner_ask(crowd, slot);
    if (body->flags & HAS_ROUTE) body->flags |= ROUTE_OUTDATED;
}

static skulk_status rebuild(crowd *crowd, uint32_t slot, const body_traits *traits, const nav_price *prices,
                            uint32_t price_count, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    body_build *build, *old = body->build;
    if (build_is_alike(old, traits, prices, price_count)) return SKULK_OK;
    TRY(build_acquire(&crowd->shelf, traits, prices, price_count, &build, error));
    vec3 at = crowd_position(crowd, slot);
    nav_spot spot = body->spot;
    if (body->flags & ON_LINK && !traits->driven) {
        spot.at = at;
    } else if (build->radius != old->radius || (old->traits.driven && !traits->driven)) {
        crowd_find_place(crowd, build, at, &spot);
        plan_again(crowd, slot);
    }
    crowd_shift(crowd, slot, traits->driven ? at : spot.at);
    body->spot = spot;
    crowd->has_stranded |= spot.face == NONE;
    if (build->traits.priority != old->traits.priority) body->rank.priority = build->priority;
    if (build->radius != old->radius) body->flags |= NEWCOMER | LOOK_NOW;
    if (build->traits.stop_distance != old->traits.stop_distance) body->flags &= ~(uint32_t)SETTLED;
    if (build->swarm_range == 0 && !is_escort(body)) body->single.drift = (vec2f){0, 0};
    body->build = build;
    if (build->traits.driven != old->traits.driven) {
        set_control(crowd, body, at.z);
        presence_mark(&crowd->now[slot], ESCAPING, false);
    }
    build_release(&crowd->shelf, old);
    grid_remove(&crowd->grid, slot);
    crowd_file(crowd, slot);
    return SKULK_OK;
}

skulk_status crowd_set_traits(crowd *crowd, uint32_t slot, const body_traits *traits, skulk_error *error) {
    const body_build *build = crowd->bodies[slot].build;
    return rebuild(crowd, slot, traits, build->prices, build->price_count, error);
}

skulk_status crowd_set_prices(crowd *crowd, uint32_t slot, const nav_price *prices, uint32_t count,
                              skulk_error *error) {
    const body_build *build = crowd->bodies[slot].build;
    TRY(rebuild(crowd, slot, &build->traits, prices, count, error));
    if (crowd->bodies[slot].build != build) plan_again(crowd, slot);
    return SKULK_OK;
}

skulk_status crowd_teleport(crowd *crowd, uint32_t slot, vec3 to, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    nav_spot spot;
    TRY(find_floor(crowd, body->build, &to, &spot, error));
    crowd_shift(crowd, slot, to);
    body->spot = spot;
    body_set_velocity(body, (vec3){0, 0, 0});
    body->aim = body->drive = crowd->now[slot].velocity = crowd->now[slot].intent = (vec2f){0, 0};
    body->flags &= ~(uint32_t)ON_LINK;
    body->stalled = body->hindered = body->waited = 0;
    crowd->now[slot].rank = body->rank = (rank){body->build->priority, 0};
    crowd_drop_route(crowd, body);
    plan_again(crowd, slot);
    return SKULK_OK;
}

vec3 crowd_position(const crowd *crowd, uint32_t slot) {
    const presence *presence = &crowd->now[slot];
    const body *body = &crowd->bodies[slot];
    return (vec3){presence->at.x, presence->at.y,
                  presence->flags & DRIVEN ? body->driven.z : body->spot.at.z};
}

vec3 crowd_velocity(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    vec2 velocity = vec2_unpack(body->velocity);
    // Storing it may have rounded it up.
    if (!body->build->traits.driven)
        velocity = vec2_at_most(velocity, greater(body->build->speed, vec2_length(velocity) * (1 - 0x1p-23)));
    return (vec3){velocity.x, velocity.y, body->climb};
}

vec3 crowd_desired_velocity(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    vec2 desired = vec2_at_most(
        vec2_unpack(body->build->traits.driven ? body->drive : crowd->now[slot].intent), body->build->speed);
    return (vec3){desired.x, desired.y, 0};
}

vec2 crowd_facing(const crowd *crowd, uint32_t slot) {
    return vec2_unit_or(vec2_unpack(crowd->bodies[slot].facing), (vec2){1, 0});
}

const body_traits *crowd_traits(const crowd *crowd, uint32_t slot) {
    return &crowd->bodies[slot].build->traits;
}

bool crowd_has(const crowd *crowd, uint32_t slot) {
    return slot < crowd->capacity && crowd->bodies[slot].build;
}

uint32_t crowd_path(crowd *crowd, uint32_t slot, vec3 *corners, uint32_t most) {
    const body *body = &crowd->bodies[slot];
    if (!(body->flags & HAS_ROUTE)) return 0;
    uint32_t count = 0;
    for (uint32_t left = body->route.left + 1U; left-- > 0; count++)
        if (count < most) corners[count] = route_corner(&crowd->routes, &body->route, left);
    if (!body->route.is_part || !has_order(body) || body->order.kind == ORDER_FLEE ||
        goal_is_gone(crowd, body))
        return count;
    // The rest is not kept, so it is found again, and not charged for. Without memory it is left out.
    nav_query query = planner_query(body, goal_point(crowd, body));
    query.from.at = body->route.end;
    if (planner_find(crowd, body, query, NULL) != SKULK_OK) return count;
    for (uint32_t i = 1; i < crowd->path.corners.count; i++, count++)
        if (count < most) corners[count] = crowd->path.corners.items[i].at;
    return count;
}
