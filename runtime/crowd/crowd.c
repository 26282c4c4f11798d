// A crowd's life, its bodies' coming and going, and what can be read of them.
#include "base/error.h"
#include "crowd/crossing.h"
#include "crowd/driving.h"
#include "crowd/facing.h"
#include "crowd/footing.h"
#include "crowd/neighbours.h"
#include "crowd/right_of_way.h"
#include "crowd/routing.h"
#include "crowd/schedule.h"
#include "crowd/swarm.h"
#include "crowd/yielding.h"
#include "planner/planner.h"

skulk_status crowd_create(const skulk_allocator *memory, nav *nav, skulk_jobs jobs, uint64_t seed,
                          crowd **out, skulk_error *error) {
    crowd *crowd = memory_zeroed(memory, 1, sizeof *crowd);
    if (!crowd) return error_no_memory(error);

    crowd->memory = crowd->shelf.memory = memory;
    crowd->nav = crowd->shelf.nav = nav;
    crowd->jobs = jobs;
    crowd->random.state = random_mix(seed);
    grid_init(&crowd->grid, crowd_level_width(crowd));
    crowd->routes.unused = NONE;
    crowd->escape.slot = NONE;

    skulk_status status = planner_create(memory, nav, routing_service(crowd), &crowd->planner, error);
    if (status != SKULK_OK) {
        crowd_destroy(crowd);
        return status;
    }

    *out = crowd;
    return SKULK_OK;
}

void crowd_destroy(crowd *crowd) {
    if (!crowd) return;
    const skulk_allocator *memory = crowd->memory;
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        build_release(&crowd->shelf, crowd->bodies[slot].build);
        memory_free(memory, crowd->bodies[slot].annex);
    }
    build_shelf_free(&crowd->shelf);
    planner_destroy(crowd->planner);
    route_pool_free(memory, &crowd->routes);
    array_free(memory, &crowd->itineraries.chunks);

    grid_free(memory, &crowd->grid);
    disc_places_end(&crowd->places);
    array_free(memory, &crowd->reports);
    array_free(memory, &crowd->links_in_use);
    array_free(memory, &crowd->slides);
    array_free(memory, &crowd->homes);
    array_free(memory, &crowd->breaches);
    array_free(memory, &crowd->lanes);
    array_free(memory, &crowd->retreats);

    void *blocks[] = {crowd->bodies, crowd->presence_block, crowd->awake_bits,
                      crowd->awake,  crowd->results,        crowd->asking_bits,
                      crowd};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) memory_free(memory, blocks[i]);
}

void crowd_start_body(crowd *crowd, uint32_t slot, body_build *build, vec3 at, nav_spot spot) {
    body *body = &crowd->bodies[slot];
    ASSERT(!body->build);
    body->build = build;
    body->spot = spot;
    body->order.target = NONE;
    body->route = (route){.block = NONE};

    schedule_start(&body->schedule, slot);
    neighbours_start(&body->neighbours);
    facing_set(&body->facing, (vec2){1, 0});
    if (is_driven(body)) driving_start(&body->annex->driving, at.z, crowd->time);
    body_start_move(crowd, slot);

    crowd->now[slot] =
        (presence){.at = plan(at), .z = narrow(at.z), .rank = {build->priority, STANDING_SENIORITY}};
    crowd->has_stranded |= spot.face == NONE;
    crowd_file(crowd, slot);
    crowd_wake(crowd, slot);
}

skulk_status crowd_add(crowd *crowd, uint32_t slot, vec3 at, const body_traits *traits, skulk_error *error) {
    if (!crowd_reserve(crowd, (size_t)slot + 1)) return error_no_memory(error);
    body_build *build;
    TRY(build_acquire(&crowd->shelf, traits, NULL, 0, &build, error));

    nav_spot spot;
    skulk_status status = footing_accept(crowd, build, &at, &spot, error);
    if (status == SKULK_OK && !body_prepare_for(crowd->memory, &crowd->bodies[slot], build))
        status = error_no_memory(error);
    if (status != SKULK_OK) {
        build_release(&crowd->shelf, build);
        return status;
    }

    crowd_start_body(crowd, slot, build, at, spot);
    return SKULK_OK;
}

void crowd_remove(crowd *crowd, uint32_t slot) {
    if (!crowd_has(crowd, slot)) return;
    body *body = &crowd->bodies[slot];
    crossing_cancel(crowd, slot);
    yielding_reset(crowd, slot, false);
    slides_forget(crowd, slot);
    homes_forget_owner(crowd, slot);
    routing_forget(crowd, slot);
    build_release(&crowd->shelf, body->build);
    memory_free(crowd->memory, body->annex);

    grid_remove(&crowd->grid, slot);
    crowd_mark_awake(crowd, slot, false);
    crowd->has_lost_bodies = true;
    crowd->now[slot] = (presence){0};
    *body = (struct body){.life = body->life + 1};
}

void crowd_retire(crowd *crowd, uint32_t slot, bool retired) {
    crowd->bodies[slot].retired = retired;
    crowd->has_lost_bodies |= retired;
}

static void plan_again(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (has_order(body)) routing_ask(crowd, slot);
    routing_outdate(body);
}

/// Finds the body a place for its new build, which it had `old` for at `at`.
static void find_new_footing(crowd *crowd, uint32_t slot, const body_build *old, vec3 at) {
    body *body = &crowd->bodies[slot];
    const body_build *build = body->build;
    bool is_let_go = old->traits.driven && !build->traits.driven;
    bool is_resized = build->radius != old->radius;

    nav_spot spot = body->spot;
    bool is_on_walked_link = body->crossing.state == CROSSING_WALKED && !build->traits.driven;
    if (is_on_walked_link)
        spot.at = at;
    else if (is_let_go || (build->traits.driven && (is_resized || spot.face == UNKNOWN_FACE)))
        footing_find(crowd, build, at, &spot);
    footing_place(crowd, slot, build->traits.driven ? at : spot.at, spot);
    crossing_forget_face(body);
    if (is_on_walked_link || (!is_resized && !is_let_go)) return;

    yielding_release(crowd, slot);
    plan_again(crowd, slot);
    if (build->radius > old->radius || spot.face == NONE) footing_restore(crowd, slot);
}

/// The body has taken off or landed, so its face is of another mesh, and its neighbours are others.
static void change_element(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (is_on_link(body))
        plan_again(crowd, slot);
    else
        crowd_restart_move(crowd, slot);

    if (body->crossing.state != CROSSING_WALKED || is_driven(body)) body->spot.face = NONE;
    footing_restore(crowd, slot);
    neighbours_note_arrival(body);
}

/// Tells the body's parts that it has another build than `old`.
static void adapt(crowd *crowd, uint32_t slot, const body_build *old, vec3 at) {
    body *body = &crowd->bodies[slot];
    const body_build *build = body->build;
    if (build->traits.driven && !old->traits.driven) driving_start(&body->annex->driving, at.z, crowd->time);
    if (build->swarm_range == 0 && old->swarm_range > 0) swarm_reset(&body->annex->swarm);

    if (build->traits.flying != old->traits.flying) change_element(crowd, slot);
    find_new_footing(crowd, slot, old, at);
    crowd_refile(crowd, slot);
    if (body->footing.state == FOOTING_COVERED) footing_evict_one(crowd, slot);

    if (build->radius != old->radius || build->speed > old->speed) neighbours_note_arrival(body);
    if (build->traits.stop_distance != old->traits.stop_distance) body_notice_change(body);
}

static skulk_status rebuild(crowd *crowd, uint32_t slot, const body_traits *traits, const nav_price *prices,
                            uint32_t price_count, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    body_build *old = body->build;
    if (build_is_alike(old, traits, prices, price_count)) return SKULK_OK;

    vec3 at = crowd_position(crowd, slot);
    body_build *build;
    TRY(build_acquire(&crowd->shelf, traits, prices, price_count, &build, error));
    if (!body_prepare_for(crowd->memory, body, build)) {
        build_release(&crowd->shelf, build);
        return error_no_memory(error);
    }

    body->build = build;
    adapt(crowd, slot, old, at);
    build_release(&crowd->shelf, old);
    return SKULK_OK;
}

skulk_status crowd_set_traits(crowd *crowd, uint32_t slot, const body_traits *traits, skulk_error *error) {
    const body_build *build = crowd->bodies[slot].build;
    return rebuild(crowd, slot, traits, build->prices, build->price_count, error);
}

skulk_status crowd_set_prices(crowd *crowd, uint32_t slot, const nav_price *prices, uint32_t count,
                              skulk_error *error) {
    const body_build *build = crowd->bodies[slot].build;
    if (build_is_alike(build, &build->traits, prices, count)) return SKULK_OK;

    TRY(rebuild(crowd, slot, &build->traits, prices, count, error));
    plan_again(crowd, slot);
    return SKULK_OK;
}

vec3 crowd_velocity(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    vec2 velocity = vec2_unpack(body->motion.velocity);

    // Storing it may have rounded it up.
    double most = greater(body->build->speed, vec2_length(velocity) * (1 - 0x1p-23));
    if (!is_driven(body) && !body->is_sliding) velocity = vec2_at_most(velocity, most);
    return (vec3){velocity.x, velocity.y, body->motion.climb};
}

vec3 crowd_desired_velocity(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    if (is_held(body)) return (vec3){body->motion.momentum.x, body->motion.momentum.y, 0};
    if (body->crossing.state == CROSSING_WALKED) return crossing_velocity(crowd, slot);

    vec2f stored = is_driven(body) ? body->motion.momentum : crowd->now[slot].intent;
    vec2 desired = vec2_at_most(vec2_unpack(stored), body->build->speed);
    return (vec3){desired.x, desired.y, 0};
}

vec2 crowd_facing(const crowd *crowd, uint32_t slot) {
    return vec2_unit_or(vec2_unpack(crowd->bodies[slot].facing.now), (vec2){1, 0});
}

planner *crowd_planner(crowd *crowd) { return crowd->planner; }

const body_traits *crowd_traits(const crowd *crowd, uint32_t slot) {
    return &crowd->bodies[slot].build->traits;
}
