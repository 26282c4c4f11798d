// Guesses what the next few bodies will read, and asks the processor for it.
#include "crowd/prefetch.h"

#include "base/prefetch.h"
#include "crowd/neighbours.h"

enum { CACHE_LINE = 64 };
/// How many bodies ahead each of these is asked for. What one reads says where the next is.
enum { NEIGHBOURS_AHEAD = 3, BUCKETS_AHEAD = 2, CELLS_AHEAD = 1 };

/// Bodies stream past once in each step, so they are asked for in a way that spares the presences and the
/// grid in the outer cache.
static inline void prefetch_part(const body *body, size_t from, size_t to) {
    for (size_t offset = from; offset < to; offset += CACHE_LINE)
        memory_prefetch_once((const char *)body + offset);
}

static void prefetch_neighbours(const crowd *crowd, const body *body, double dt) {
    uint32_t needed = body->neighbours.touchable;
    if (body->schedule.until_look - dt <= body->schedule.decide_at) {
        prefetch_part(body, offsetof(struct body, order) + CACHE_LINE, sizeof *body);
        needed = UINT32_MAX;
    }

    for (needed &= (1U << body->neighbours.count) - 1; needed != 0; needed &= needed - 1)
        memory_prefetch_line(&crowd->now[body->neighbours.slots[lowest_bit(needed)]]);
}

static bool will_search_grid(const body *body, double dt) {
    bool is_spared = body->neighbours.lasts_two_looks && body->schedule.looks % 2 == 1;
    return body->schedule.until_look <= dt && !is_spared;
}

void prefetch_for_steps(const crowd *crowd, const uint32_t *slots, double dt) {
    prefetch_part(&crowd->bodies[slots[PREFETCH_BODIES]], 0, offsetof(body, order) + CACHE_LINE);
    prefetch_neighbours(crowd, &crowd->bodies[slots[NEIGHBOURS_AHEAD]], dt);

    for (int ahead = CELLS_AHEAD; ahead <= BUCKETS_AHEAD; ahead++) {
        const body *body = &crowd->bodies[slots[ahead]];
        if (!will_search_grid(body, dt)) continue;

        grid_query query = neighbours_box_ahead(body, &crowd->now[slots[ahead]]);
        if (ahead == BUCKETS_AHEAD && body->route.block != NONE)
            memory_prefetch_line(&crowd->routes.blocks.items[body->route.block]);
        grid_prefetch(&crowd->grid, &query, ahead == CELLS_AHEAD ? crowd->now : NULL, sizeof *crowd->now);
    }
}

void prefetch_for_showing(const body *body) { prefetch_part(body, 0, offsetof(struct body, footing)); }
