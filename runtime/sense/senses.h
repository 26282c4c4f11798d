// Finds agents by tag, range and sight, and records who has claimed whom. Agents are known by their slots,
// and points are in the core's axes.
#ifndef SKULK_SENSE_SENSES_H
#define SKULK_SENSE_SENSES_H

#include "base/map.h"
#include "base/sort.h"
#include "sense/kd_tree.h"
#include "sense/range.h"

/// The cosine of half of a field of view that takes in every direction.
#define FOV_COSINE_ALL_ROUND (-1.0)

typedef struct sensed_agent {
    uint64_t serial;   ///< Breaks ties between equal distances. It is 0 in a free slot.
    uint32_t tree;     ///< Its index in `tag_trees`, or NONE if it has no tag.
    uint32_t claimant; ///< The slot of the agent that has claimed it, or NONE.
    bool has_body;
} sensed_agent;

/// The host's own ray cast. If `is_clear` is NULL, the level's walls decide what is seen.
typedef struct host_sight {
    bool (*is_clear)(void *user, vec3 from, vec3 to);
    void *user;
} host_sight;

/// Only senses.c and the functions below touch the members. Zeroed senses can be freed.
typedef struct senses {
    const skulk_allocator *memory;
    const nav *nav;
    const crowd *crowd;
    host_sight host_sight;

    ARRAY(sensed_agent) agents; ///< By slot.

    /// Each tag has two trees side by side: one of bodies, and one of agents that have none. The second is
    /// only ever listed.
    ARRAY(kd_tree) tag_trees;
    map first_tree_of_tag;
    index_array tag_entry_of_slot;

    /// The tree of all bodies is kept only from the first search without a tag on.
    kd_tree all_bodies;
    bool has_all_bodies;
    index_array body_entry_of_slot;

    ARRAY(sort_item) found;
    ARRAY(sort_item) sort_space;
} senses;

/// `memory`, `nav` and `crowd` must outlive the senses.
void senses_init(senses *senses, const skulk_allocator *memory, const nav *nav, const crowd *crowd,
                 host_sight host_sight);
void senses_free(senses *senses);

/// From now on, sight is stopped by the walls of `nav`.
void senses_set_nav(senses *senses, const nav *nav);

// Agents.

/// Adds an agent with no tag to a free slot. False if memory runs out.
bool senses_add(senses *senses, uint32_t slot, uint64_t serial, bool has_body);

/// Frees the slot. The agent's claim, and the claim on it, must have ended.
void senses_remove(senses *senses, uint32_t slot);

/// False, with the tag as it was, if memory runs out. That cannot happen with NONE, which is no tag.
bool senses_set_tag(senses *senses, uint32_t slot, uint32_t tag);

/// The slot of the agent that has claimed this one, or NONE.
static inline uint32_t senses_claimant(const senses *senses, uint32_t slot) {
    ASSERT(slot < senses->agents.count);
    return senses->agents.items[slot].claimant;
}

static inline void senses_set_claimant(senses *senses, uint32_t slot, uint32_t claimant) {
    ASSERT(slot < senses->agents.count);
    senses->agents.items[slot].claimant = claimant;
}

// Range and sight. The agents in these slots must have bodies.

body_axis senses_body_axis(const senses *senses, uint32_t slot);

/// Whether `other` is in the field of view, with nothing between. `fov_cosine` is the cosine of half of it.
bool senses_can_see(const senses *senses, uint32_t slot, double fov_cosine, uint32_t other);

typedef struct nearest_query {
    uint32_t slot; ///< The agent that asks.
    uint32_t tag;
    double range;
    bool skips_claimed; ///< Those that somebody else has claimed do not match.
    bool needs_sight;
    double fov_cosine;
} nearest_query;

/// The slot of the nearest other body that matches, or NONE. In that case, `slack` gets how much nearer a
/// body must come before it can match.
uint32_t senses_nearest(senses *senses, const nearest_query *query, double *slack);

// Lists. Each call gives false if memory runs out, and else leaves its answer for senses_found.

/// The bodies within `range` of `point`, nearest first. With NONE for `tag`, any body matches.
bool senses_list_within(senses *senses, vec3 point, double range, uint32_t tag);

/// The agents that have `tag`, in the order of spawning.
bool senses_list_tagged(senses *senses, uint32_t tag);

/// All agents, in the order of spawning.
bool senses_list_all(senses *senses);

/// Each item's `index` is a slot.
typedef struct slot_list {
    const sort_item *items;
    uint32_t count;
} slot_list;

/// The last list that was made. It lasts until the next.
static inline slot_list senses_found(const senses *senses) {
    return (slot_list){senses->found.items, senses->found.count};
}

#endif
