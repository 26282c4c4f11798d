// A world's life: making it, stepping it, and its events.
#include "world/world.h"

#include "brain/agents.h"
#include "brain/events.h"
#include "brain/fields.h"
#include "brain/messages.h"
#include "brain/orders.h"
#include "brain/registry.h"
#include "brain/states.h"

#define LONGEST_STEP 60.0
#define LONGEST_SUBSTEP (1.0 / 20)

skulk_status world_enter_idle(skulk_world *world, const char *what) {
    TRY(world_enter(world));
    if (!skulk_engine_is_busy(world)) return SKULK_OK;
    return error_set(&world->error, SKULK_BUSY,
                     "cannot %s a world from inside its own callback; do it after the step", what);
}

skulk_status world_take_point(skulk_world *world, const char *name, skulk_vec point, vec3 *out) {
    if (!vec3_is_finite(point))
        return error_set(&world->error, SKULK_INVALID, "\"%s\" holds NaN or infinity", name);
    *out = swap_axes(world->up, point);
    return SKULK_OK;
}

skulk_status world_check_distance(skulk_world *world, const char *name, double distance) {
    if (isfinite(distance) && distance >= 0) return SKULK_OK;
    return error_set(&world->error, SKULK_INVALID, "\"%s\" is %g; expected a number from 0 up", name,
                     distance);
}

const char *skulk_version(void) { return SKULK_VERSION; }

void skulk_world_options_init(skulk_world_options *options) {
    if (options) *options = (skulk_world_options){.size = sizeof *options};
}

static bool ask_host_sight(void *user, vec3 from, vec3 to) {
    skulk_world *world = user;
    world->is_sealed = true;
    bool is_clear =
        world->options.sight(world->options.sight_user, swap_axes(world->up, from), swap_axes(world->up, to));
    world->is_sealed = false;
    return is_clear;
}

skulk_status world_furnish(skulk_world *world) {
    cast *all = &world->mind.cast;
    const skulk_allocator *memory = world->mind.memory;
    TRY(crowd_create(memory, all->nav, world->options.jobs, world->options.seed, &all->bodies,
                     &world->error));
    host_sight sight = {world->options.sight ? ask_host_sight : NULL, world};
    senses_init(&all->senses, memory, all->nav, all->bodies, sight);
    return SKULK_OK;
}

static skulk_status build(skulk_world *world, const skulk_level *level) {
    TRY(brain_init(&world->mind, world, &world->options.allocator, world->up, &world->error));
    world->mind.cast.random.state = random_mix(world->options.seed);
    TRY(nav_create(world->mind.memory, level, &world->mind.cast.nav, &world->error));
    return world_furnish(world);
}

skulk_status skulk_world_create(const skulk_level *level, const skulk_world_options *options,
                                skulk_world **out, skulk_error *error) {
    skulk_world_options chosen;
    skulk_world_options_init(&chosen);
    if (!level || !out) return error_set(error, SKULK_INVALID, "\"%s\" is NULL", level ? "out" : "level");
    *out = NULL;
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_world_options_init", error));
    skulk_world *world = memory_zeroed(&chosen.allocator, 1, sizeof *world);
    if (!world) return error_no_memory(error);
    world->options = chosen;
    world->up = skulk_level_up(level);
    skulk_status status = build(world, level);
    if (status == SKULK_OK) {
        *out = world;
        return SKULK_OK;
    }
    if (error) *error = world->error;
    skulk_world_destroy(world);
    return status;
}

skulk_status skulk_world_destroy(skulk_world *world) {
    if (!world) return SKULK_OK;
    TRY(world_enter_idle(world, "destroy"));
    skulk_allocator memory = world->options.allocator;
    brain_free(&world->mind);
    array_free(&memory, &world->route.corners);
    array_free(&memory, &world->points);
    array_free(&memory, &world->path_points);
    memory_free(&memory, world);
    return SKULK_OK;
}

const char *skulk_world_error(const skulk_world *world) {
    return world ? world->error.message : "\"world\" is NULL";
}
double skulk_world_time(const skulk_world *world) { return world ? world->mind.cast.time : 0; }
skulk_up skulk_world_up(const skulk_world *world) { return world ? world->up : SKULK_UP_Z; }
uint64_t skulk_world_seed(const skulk_world *world) { return world ? world->options.seed : 0; }
uint64_t skulk_world_random(skulk_world *world) { return world ? random_bits(&world->mind.cast.random) : 0; }

// By what an editor shows of it.
static void blame_spawn(skulk_world *world, skulk_status status, const skulk_spawn *spawn) {
    const char *name = spawn->behaviour ? spawn->behaviour : spawn->tag;
    phrase words = {0};
    phrase_add(&words, "the level's spawn");
    if (name) phrase_add(&words, " \"%s\"", name);
    if (spawn->has_body) {
        vec3 at = swap_axes(world->up, spawn->at);
        phrase_add(&words, " at ");
        phrase_add_number(&words, at.x);
        phrase_add(&words, ", ");
        phrase_add_number(&words, at.y);
    }
    error_write(&world->error, status, "%s: %s", words.text, world->error.message);
}

skulk_status skulk_world_populate(skulk_world *world, const skulk_level *level) {
    TRY(world_enter(world));
    NEED(world, level);
    brain *mind = &world->mind;
    size_t count = skulk_level_spawn_count(level), made = 0;
    agent **agents = memory_take(mind->memory, count, sizeof *agents);
    if (!agents) return error_no_memory(&world->error);
    // Loading a behaviour runs its file, which could spawn; so all are loaded before anybody is made.
    skulk_status status = SKULK_OK;
    for (size_t i = 0; status == SKULK_OK && i < count; i++) {
        const char *behaviour = skulk_level_spawn(level, i)->behaviour;
        uint32_t kind;
        if (behaviour) status = registry_find(mind, behaviour, &kind);
    }
    while (status == SKULK_OK && made < count) {
        status = agents_create(mind, skulk_level_spawn(level, made), &agents[made]);
        if (status == SKULK_OK)
            made++;
        else
            blame_spawn(world, status, skulk_level_spawn(level, made));
    }
    while (status != SKULK_OK && made > 0) agents_uncreate(mind, agents[--made]);
    for (size_t i = 0; i < made; i++)
        events_tell(mind, agents[i], (skulk_event){.kind = SKULK_EVENT_SPAWNED});
    memory_free(mind->memory, agents);
    states_settle(mind);
    return status;
}

skulk_status skulk_world_set_level(skulk_world *world, const skulk_level *level) {
    TRY(world_enter_idle(world, "change the level of"));
    NEED(world, level);
    if (skulk_level_up(level) != world->up)
        return error_set(&world->error, SKULK_INVALID, "the new level has another axis up than the world");
    brain *mind = &world->mind;
    cast *all = &mind->cast;
    nav *fresh;
    TRY(nav_create(mind->memory, level, &fresh, &world->error));
    skulk_status status = nav_inherit(fresh, all->nav, &world->error);
    if (status == SKULK_OK) status = crowd_change_nav(all->bodies, fresh, &world->error);
    if (status != SKULK_OK) {
        nav_destroy(fresh);
        return status;
    }
    nav_destroy(all->nav);
    all->senses.nav = all->nav = fresh;
    for (uint32_t slot = 0; slot < all->slots.count; slot++) {
        agent *who = all->slots.items[slot];
        if (!who || !who->has_body) continue;
        orders_leave_link(mind, who);
        if (fields_apply_costs(mind, who) != SKULK_OK) states_fault(mind, who, world->error.message);
    }
    states_settle(mind);
    return SKULK_OK;
}

// Gives the time since `*start`, and starts again.
static double lap(const skulk_world *world, double *start) {
    double before = *start;
    *start = brain_clock(&world->mind);
    return *start - before;
}

static skulk_status advance(skulk_world *world, double dt, double *start) {
    brain *mind = &world->mind;
    brain_think(mind, dt);
    world->seconds[PHASE_THINK] += lap(world, start);
    if (dt == 0) return SKULK_OK;
    skulk_status status = crowd_step(mind->cast.bodies, dt, &world->error);
    orders_collect(mind);
    world->seconds[PHASE_MOVE] += lap(world, start);
    return status;
}

static void reset_timings(skulk_world *world) {
    for (int i = 0; i < PHASE_COUNT; i++) world->seconds[i] = 0;
    for (uint32_t i = 0; i < world->mind.behaviours.count; i++) {
        world->mind.behaviours.items[i]->seconds = 0;
        world->mind.behaviours.items[i]->turns = 0;
    }
}

skulk_status skulk_world_step(skulk_world *world, double dt) {
    TRY(world_enter_idle(world, "step"));
    if (!(dt >= 0 && dt <= LONGEST_STEP))
        return error_set(&world->error, SKULK_INVALID, "\"dt\" is %g; expected seconds from 0 to %g", dt,
                         LONGEST_STEP);
    brain *mind = &world->mind;
    double start = brain_clock(mind);
    reset_timings(world);
    nav_begin_step(world_nav(world));
    if (mind->engine.before_step) mind->engine.before_step(mind->engine.user, dt);
    world->seconds[PHASE_SCRIPTS] += lap(world, &start);

    skulk_status status = SKULK_OK;
    int count = (int)greater(1, ceil(dt / LONGEST_SUBSTEP - 1e-4));
    for (int i = 0; i < count; i++) {
        mind->stepping = true;
        if (advance(world, dt / count, &start) != SKULK_OK) status = SKULK_NO_MEMORY;
        mind->stepping = false;
        if (mind->engine.after_step) mind->engine.after_step(mind->engine.user);
        world->seconds[PHASE_SCRIPTS] += lap(world, &start);
    }
    nav_end_step(world_nav(world), dt);
    if (status == SKULK_OK) return SKULK_OK;
    return error_set(&world->error, status,
                     "out of memory: the step was taken, but some bodies wait for their paths");
}

const skulk_event *skulk_world_next_event(skulk_world *world) {
    return world_enter(world) == SKULK_OK ? events_take(&world->mind) : NULL;
}

const char *skulk_event_kind_name(skulk_event_kind kind) {
    static const char names[][10] = {"state",   "emit",    "action", "cancelled", "message", "spawned",
                                     "removed", "arrived", "log",    "error",     "reload"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "";
}

skulk_status skulk_world_finish(skulk_world *world, uint64_t action, skulk_value result) {
    TRY(world_enter(world));
    return orders_finish(&world->mind, action, &result);
}

skulk_status skulk_world_noise(skulk_world *world, const char *name, skulk_vec at, double radius) {
    vec3 point;
    TRY(world_enter(world));
    NEED(world, name);
    TRY(world_take_point(world, "at", at, &point));
    TRY(world_check_distance(world, "radius", radius));
    brain *mind = &world->mind;
    senses *ears = &mind->cast.senses;
    if (!senses_list_within(ears, point, radius, NONE)) return error_no_memory(&world->error);
    if (is_ground(point.z) && ears->found.count > 0) {
        nav_spot floor;
        TRY(world_snap(world, point, 0, &floor));
        point.z = floor.at.z;
    }
    message *before = mind->cast.last_sent;
    skulk_status status = SKULK_OK;
    for (uint32_t i = 0; status == SKULK_OK && i < ears->found.count; i++) {
        const agent *who = mind->cast.slots.items[ears->found.items[i].index];
        message noise = {
            .to = agent_id(mind, who), .is_noise = true, .data = skulk_point(swap_axes(world->up, point))};
        if (who->kind != NONE) status = messages_send(mind, noise, name);
    }
    if (status != SKULK_OK) messages_take_back(mind, before);
    return status;
}
