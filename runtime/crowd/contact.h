// What contact.c, relate.c and rank.c share: two bodies that touch, or nearly do, and who gives way.
#ifndef SKULK_CROWD_CONTACT_H
#define SKULK_CROWD_CONTACT_H

#include "crowd/walker.h"

/// The alignment of two bodies of which one is not walking.
#define NOT_ALIGNED (-2.0)
/// Two whose alignment is above this go the same way; others are opposed.
#define SAME_WAY 0.0

typedef enum relation {
    PRESSES, ///< The other makes way.
    FOLLOWS, ///< The other goes first, the same way.
    YIELDS,  ///< This one makes way.
    SKIRTS   ///< Neither does: the other is as a wall.
} relation;

typedef struct contact {
    const presence *other;
    uint32_t slot;
    vec2 normal; ///< Toward the other.
    double gap, radii;
    bool is_fellow;   ///< Both are near the same goal.
    double alignment; ///< The cosine between the two courses.
} contact;

/// What a body's contacts do to its rank.
typedef struct standing {
    const presence *forced_by; ///< The highest of those that it makes way for.
    double pressure;           ///< How fast it is asked to retreat.
    double depth;              ///< Of its deepest overlap, as a share of the two radii.
    float file_claim;          ///< The best claim in the file that it walks in.
    float traffic;
    bool contested; ///< One who is opposed to it is in its way, or it in theirs.
    bool is_by_wall;
    bool is_followed; ///< A walker is behind it.
    bool has_lane;    ///< It has the right of way over one who can only back out, so bearing right is no use.
} standing;

// relate.c

relation relate(const walker *walker, const contact *contact);

// rank.c

static inline bool rank_is_above(rank a, rank b) {
    return a.priority != b.priority ? a.priority > b.priority : a.claim > b.claim;
}
/// Notes a contact between two walkers. `in_way` if either would run into the other.
void rank_note_walker(const walker *walker, const contact *contact, relation relation, bool in_way,
                      standing *standing);
/// Notes that the body must retreat from this contact at `speed`.
void rank_note_retreat(const contact *contact, double speed, standing *standing);
void rank_update(walker *walker, const standing *standing);

#endif
