// The crowd's arrays, its grid, its list of who is awake, and its odometer.
#include "crowd/state.h"

#include "crowd/following.h"
#include "crowd/motion.h"
#include "crowd/neighbours.h"
#include "crowd/schedule.h"
#include "planner/planner.h"

enum { CACHE_LINE = 64 };
/// So many lanes and retreats have room from the start, so that a small crowd's steps never allocate.
enum { FIRST_LANES = 16, FIRST_RETREATS = 32 };

/// Points are kept within so many widths of the level, so that no sum overflows, and the odometer stays fine
/// enough to notice a step.
static const double FAR_WIDTHS = 1e5;
/// A body with no radius is filed as if it had this share of its swarm's range for one.
static const double SWARM_RADIUS_SHARE = 0.125;

double crowd_level_width(const crowd *crowd) {
    box3 box = nav_bounds(crowd->nav);
    return greater(box.high.x - box.low.x, box.high.y - box.low.y);
}

vec3 crowd_within_bounds(const crowd *crowd, vec3 point) {
    box3 box = nav_bounds(crowd->nav);
    double far = FAR_WIDTHS * crowd_level_width(crowd);
    return (vec3){clamp(point.x, box.low.x - far, box.high.x + far),
                  clamp(point.y, box.low.y - far, box.high.y + far),
                  is_ground(point.z) ? SKULK_GROUND : clamp(point.z, box.low.z - far, box.high.z + far)};
}

/// Lengthens an array, and zeroes its new items. `items` is the address of the array's pointer.
static bool widen(const crowd *crowd, void *items, size_t from, size_t to, size_t item_size) {
    char *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(crowd->memory, block, to, item_size);
    if (!block) return false;

    memset(block + from * item_size, 0, (to - from) * item_size);
    memcpy(items, &block, sizeof block);
    return true;
}

/// Each presence starts a cache line.
static bool widen_presences(crowd *crowd, size_t capacity) {
    char *block = memory_zeroed(crowd->memory, capacity + 1, sizeof(presence));
    if (!block) return false;

    presence *now = (presence *)(void *)(block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE);
    if (crowd->capacity > 0) memcpy(now, crowd->now, crowd->capacity * sizeof *now);

    memory_free(crowd->memory, crowd->presence_block);
    crowd->presence_block = block;
    crowd->now = now;
    return true;
}

/// The crowd's arrays are most of an agent's memory, so they grow by little at a time.
static size_t capacity_for(size_t count) {
    return (count + count / 32 + SLOTS_PER_WORD - 1) / SLOTS_PER_WORD * SLOTS_PER_WORD;
}

bool crowd_reserve(crowd *crowd, size_t count) {
    if (!crowd_reserve_bodies(crowd, count)) return false;

    // A load restores the grid's capacity and not the arrays', so each grows when it must.
    return count <= crowd->grid.capacity ||
           grid_reserve(crowd->memory, &crowd->grid, (uint32_t)capacity_for(count));
}

bool crowd_reserve_bodies(crowd *crowd, size_t count) {
    size_t old = crowd->capacity;
    if (count <= old) return true;
    if (count > INT32_MAX / 2) return false;

    size_t capacity = capacity_for(count);
    size_t words = capacity / SLOTS_PER_WORD;
    if (!widen(crowd, &crowd->bodies, old, capacity, sizeof *crowd->bodies)) return false;
    if (!widen(crowd, &crowd->awake_bits, old / SLOTS_PER_WORD, words, sizeof *crowd->awake_bits))
        return false;
    if (!widen(crowd, &crowd->asking_bits, old / SLOTS_PER_WORD, words, sizeof *crowd->asking_bits))
        return false;
    if (!widen(crowd, &crowd->awake, old, capacity, sizeof *crowd->awake)) return false;
    if (!widen(crowd, &crowd->results, old, capacity, sizeof *crowd->results)) return false;
    if (!array_reserve(crowd->memory, &crowd->lanes, FIRST_LANES)) return false;
    if (!array_reserve(crowd->memory, &crowd->retreats, FIRST_RETREATS)) return false;
    if (!planner_reserve(crowd->planner, (uint32_t)capacity)) return false;
    if (!widen_presences(crowd, capacity)) return false;

    crowd->capacity = (uint32_t)capacity;
    return true;
}

void crowd_mark_awake(crowd *crowd, uint32_t slot, bool is_awake) {
    ASSERT(slot < crowd->capacity);
    uint64_t *word = &crowd->awake_bits[slot / SLOTS_PER_WORD];
    uint64_t bit = (uint64_t)1 << slot % SLOTS_PER_WORD;
    *word = is_awake ? *word | bit : *word & ~bit;
    crowd->awake_changed = true;
}

void crowd_list_awake(crowd *crowd) {
    if (!crowd->awake_changed) return;
    crowd->awake_changed = false;
    crowd->awake_count = 0;
    for (uint32_t word = 0; word < crowd->capacity / SLOTS_PER_WORD; word++)
        for (uint64_t bits = crowd->awake_bits[word]; bits != 0; bits &= bits - 1)
            crowd->awake[crowd->awake_count++] = word * SLOTS_PER_WORD + lowest_bit(bits);
}

void crowd_wake(crowd *crowd, uint32_t slot) {
    if (crowd_is_awake(crowd, slot)) return;
    crowd_mark_awake(crowd, slot, true);
    presence_mark(&crowd->now[slot], ASLEEP, false);
    schedule_look_now(&crowd->bodies[slot].schedule);
    motion_forget_room(&crowd->bodies[slot].motion);
}

void crowd_show_solidity(const body *body, presence *presence) {
    bool is_fixed = is_driven(body) || body->build->speed == 0 || body->crossing.state == CROSSING_PLAYED;
    presence_mark(presence, SOLID, presence->radius > 0 && body->crossing.state != CROSSING_WALKED);
    presence_mark(presence, FIXED, is_fixed || is_held(body) || body->spot.face == NONE);
    presence_mark(presence, DRIVEN, is_driven(body));
    presence_mark(presence, FLYING, is_flying(body));
}

/// Returns the layer of the grid that the body belongs in.
static uint32_t show_build(crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    const body_build *build = body->build;
    presence *presence = &crowd->now[slot];
    presence->radius = (float)build->radius;
    presence->height = coarse_round_up(greater(build->traits.height, 2 * build->size));
    presence->top_speed = coarse_round_up(build->speed);
    crowd_show_solidity(body, presence);
    if (build->radius > 0) crowd->top_speed = greater(crowd->top_speed, coarse_value(presence->top_speed));

    if (build->radius > 0) return grid_layer_for(build->radius);
    return build->swarm_range > 0 ? grid_layer_for(build->swarm_range * SWARM_RADIUS_SHARE) : GRID_UNSEEN;
}

void crowd_file(crowd *crowd, uint32_t slot) {
    grid_insert(&crowd->grid, slot, show_build(crowd, slot), crowd->now[slot].at,
                crowd->bodies[slot].build->radius);
}

void crowd_refile(crowd *crowd, uint32_t slot) {
    grid_resize(&crowd->grid, slot, show_build(crowd, slot), crowd->now[slot].at,
                crowd->bodies[slot].build->radius);
}

void crowd_shift(crowd *crowd, uint32_t slot, vec3 to) {
    body *body = &crowd->bodies[slot];
    presence *presence = &crowd->now[slot];
    vec3 moved = vec3_sub(to, crowd_position(crowd, slot));
    double distance = sqrt(vec3_dot(moved, moved));

    // Many bodies shifted between two readings count as the one that went furthest.
    body->odometer_mark = greater(body->odometer_mark, crowd->odometer_read) + distance;
    crowd->odometer = greater(crowd->odometer, body->odometer_mark);

    presence->at = plan(to);
    presence->z = narrow(to.z);
    grid_move(&crowd->grid, slot, presence->at);
    crowd_wake(crowd, slot);

    motion_forget_room(&body->motion);
    following_note_stray(&body->following);
    schedule_decide_now(&body->schedule);
    if (distance > body->build->size / 2) neighbours_note_arrival(body);
}

uint32_t crowd_gather(const crowd *crowd, vec2 centre, double reach, uint32_t *slots, uint32_t most) {
    vec2 corner = {reach, reach};
    grid_query query = {.low = vec2_sub(centre, corner), .high = vec2_add(centre, corner), .first = centre};
    uint32_t count = grid_gather(&crowd->grid, &query, most, slots, most);

    // The grid lists them in no useful order.
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        uint32_t slot = slots[sorted];
        uint32_t at = sorted;
        for (; at > 0 && slots[at - 1] > slot; at--) slots[at] = slots[at - 1];
        slots[at] = slot;
    }
    return count;
}

bool crowd_has(const crowd *crowd, uint32_t slot) {
    return slot < crowd->capacity && crowd->bodies[slot].build;
}

vec3 crowd_position(const crowd *crowd, uint32_t slot) {
    const presence *presence = &crowd->now[slot];
    const body *body = &crowd->bodies[slot];
    return (vec3){presence->at.x, presence->at.y,
                  presence->flags & DRIVEN ? body->annex->driving.z : body->spot.at.z};
}

double crowd_odometer(crowd *crowd) { return crowd->odometer_read = crowd->odometer; }

void crowd_odometer_peek(const crowd *crowd, double *last_read, double *now) {
    *last_read = crowd->odometer_read;
    *now = crowd->odometer;
}
