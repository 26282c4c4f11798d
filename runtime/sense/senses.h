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
    uint32_t group;    ///< Its index in `tag_groups`, or NONE if no tag finds it.
    uint32_t claimant; ///< The slot of the agent that has claimed it, or NONE.
    uint8_t tree;      ///< The tag_tree of its group that it is in.
    bool has_body;
} sensed_agent;

/// The trees of one tag. That of agents without bodies is only ever listed.
typedef enum tag_tree { TREE_OF_BODIES, TREE_OF_BODILESS, TREE_OF_FINAL_BODIES, TREES_PER_TAG } tag_tree;

/// The agents that have one tag. Once there are none, the group is free, and keeps its memory for the next
/// tag.
typedef struct tag_group {
    kd_tree trees[TREES_PER_TAG];
    uint32_t tag;
    uint32_t member_count;
} tag_group;

/// Names of tags, none of them twice.
typedef struct tag_list {
    const uint32_t *items;
    uint32_t count;
} tag_list;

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

    ARRAY(tag_group) tag_groups;
    index_array free_groups;
    map group_of_tag;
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

/// False, with the tag as it was, if memory runs out. That cannot happen with NONE, which is no tag. An
/// agent that `is_final` is found only by a query that `finds_final`.
bool senses_set_tag(senses *senses, uint32_t slot, uint32_t tag, bool is_final);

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

/// The axis that the body would have if it stood at `point`, which may be on the ground.
body_axis senses_axis_at(const senses *senses, uint32_t slot, vec3 point);

/// The name of the area that the body stands in, or NULL.
const char *senses_area_under(const senses *senses, uint32_t slot);

/// The cosine of half of a field of view.
double senses_fov_cosine(double degrees);

/// Whether nothing stands between the eyes of two bodies.
bool senses_is_clear_between(const senses *senses, body_axis from, body_axis to);

/// Whether `other` is in the field of view, with nothing between. `fov_cosine` is the cosine of half of it.
bool senses_can_see(const senses *senses, uint32_t slot, double fov_cosine, uint32_t other);
bool senses_can_see_axis(const senses *senses, uint32_t slot, double fov_cosine, body_axis to);

/// As senses_can_see. If it gives false, that stands until the two have moved `slack` between them.
bool senses_watch(const senses *senses, uint32_t slot, double fov_cosine, uint32_t other, double *slack);

typedef struct nearest_query {
    uint32_t slot; ///< The agent that asks.
    tag_list tags;
    double range;
    bool finds_final;   ///< Only those in a final state match. Without it, they never do.
    bool skips_claimed; ///< Those that somebody else has claimed do not match.
    bool needs_sight;
    double fov_cosine;
} nearest_query;

/// The slot of the nearest other body that matches, or NONE. In that case, `slack` gets how much nearer a
/// body must come before it can match.
uint32_t senses_nearest(senses *senses, const nearest_query *query, double *slack);

/// Whether the query's claims and sight let the body in `slot` match.
bool senses_may_match(const senses *senses, const nearest_query *query, uint32_t slot);

// Lists. Each call gives false if memory runs out, and else leaves its answer for senses_found.

/// The other bodies that have one of the query's tags and are in its range, nearest first. `slack` is as for
/// senses_nearest.
bool senses_list_in_range(senses *senses, const nearest_query *query, double *slack);

/// The bodies within `range` of `point`, nearest first. With NULL for `tags`, any body matches.
bool senses_list_within(senses *senses, vec3 point, double range, const tag_list *tags);

/// All bodies within `range` of `centre` as seen from above, in the order of spawning.
bool senses_list_round(senses *senses, vec2 centre, double range);

/// The agents that have one of `tags`, in the order of spawning.
bool senses_list_tagged(senses *senses, tag_list tags);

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
