// Who is where: tags, range, sight and claims. Agents are known by their slots, and points are in the core's
// axes.
#ifndef SKULK_SENSE_SENSES_H
#define SKULK_SENSE_SENSES_H

#include "base/map.h"
#include "base/sort.h"
#include "sense/group.h"

typedef struct sensed {
    uint64_t serial;   ///< Breaks ties; 0 in a free slot.
    uint32_t group;    ///< Of its tag, or NONE.
    uint32_t claimant; ///< Who has claimed it, or NONE.
    bool has_body;
} sensed;

/// The host's own ray cast.
typedef struct host_sight {
    bool (*is_clear)(void *user, vec3 from, vec3 to);
    void *user;
} host_sight;

/// Set the first four, and zero the rest.
typedef struct senses {
    const skulk_allocator *memory;
    const nav *nav;
    crowd *bodies;
    host_sight host;

    ARRAY(sensed) agents;
    group everybody; ///< Kept from the first search without a tag on.
    bool knows_everybody;
    ARRAY(group) groups; ///< For each tag, one of bodies, and then one of agents that have none.
    map group_of_tag;
    index_array place_in_everybody, place_in_group;
    ARRAY(sort_item) found, spare;
} senses;

void senses_free(senses *world);

bool senses_add(senses *world, uint32_t slot, uint64_t serial, bool has_body);
/// Its claims, and the claim on it, must have ended.
void senses_remove(senses *world, uint32_t slot);
/// Cannot fail with NONE. On failure the agent keeps its tag.
bool senses_set_tag(senses *world, uint32_t slot, uint32_t tag);

/// A body as far as range goes.
typedef struct upright {
    vec3 feet;
    double height;
} upright;

upright senses_body(const senses *world, uint32_t slot);
/// Seen from above, so that a slope changes no range; but in space if one is wholly higher than the other, so
/// that nobody reaches through a floor.
double senses_distance(upright a, upright b);
/// The same for a point, which counts as level with the body from a body's height below its feet.
double senses_distance_to(upright body, vec3 point);
/// Whether `distance` is at most `range`, forgiving the last bits.
static inline bool senses_in_range(double distance, double range) { return distance <= range * (1 + 1e-9); }

/// `cone` is the cosine of half the field of view.
bool senses_can_see(const senses *world, uint32_t slot, double cone, uint32_t other);

typedef struct lookout {
    uint32_t slot, tag;
    double range;
    bool unclaimed; ///< Pass over those that somebody else has claimed.
    bool by_sight;
    double cone;
} lookout;

/// The nearest other body that fits, or NONE. Then `slack` gets how much nearer one must come before any can.
uint32_t senses_nearest(senses *world, const lookout *query, double *slack);

/// Each lists slots in `found`, or gives false if memory runs out: bodies nearest first, of any tag for NONE;
/// and agents in the order of spawning.
bool senses_within(senses *world, vec3 point, double range, uint32_t tag);
bool senses_tagged(senses *world, uint32_t tag);
bool senses_all(senses *world);

#endif
