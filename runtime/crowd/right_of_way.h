// Which of two bodies that touch gives way. Both work it out from the same figures, so they agree.
//
// Of two that go the same way, the one in front goes first. Of two that are opposed, the higher rank does:
// the higher priority, and then the one that was held up first, so nobody waits for ever. A file of walkers
// shares its greatest seniority, and so passes a gap together. One that makes way borrows the rank of the one
// that it makes way for, so that those behind it make way too. This is the priority inheritance of PIBT
// (Okumura and others, 2019).
#ifndef SKULK_CROWD_RIGHT_OF_WAY_H
#define SKULK_CROWD_RIGHT_OF_WAY_H

#include "crowd/steering.h"

/// The seniority of a body that stands. It is below that of any walker.
#define STANDING_SENIORITY (-1.0F)
/// That of one that goes back to its place past others who are out of theirs, and past anybody who stands.
#define RETURNING_SENIORITY (-0.7F)
#define BARGING_SENIORITY (-0.45F)
/// That of one that makes way for a driven body. No walker's is above half of it.
#define URGENT_SENIORITY 4000.0F

/// The alignment of two bodies of which one is not walking.
#define NOT_ALIGNED (-2.0)
/// Two whose alignment is above this go the same way. Others are opposed.
#define SAME_WAY 0.0

typedef enum relation {
    PRESSES, ///< The other makes way.
    FOLLOWS, ///< The other goes first, the same way.
    YIELDS,  ///< This one makes way.
    SKIRTS   ///< Neither does: the other is as a wall.
} relation;

/// A neighbour that the body touches, or nearly does.
typedef struct contact {
    const presence *other;
    uint32_t slot;
    vec2 normal; ///< Toward the other.
    double gap, radii;
    bool shares_goal; ///< Both are near the same goal.
    double alignment; ///< The cosine between the two courses.
} contact;

/// What a body's contacts do to its rank.
typedef struct encounters {
    const presence *pressed_by; ///< The highest of those that it makes way for.
    double depth;               ///< Of its deepest overlap, as a share of the two radii.
    float file_seniority;       ///< The greatest in the file that it walks in.
    float traffic;
    uint32_t blocker;  ///< The one that takes most from its preferred velocity, or NONE.
    double blocking;   ///< How much that is.
    bool is_contested; ///< One that is opposed to it is in its way, or it in theirs.
} encounters;

static inline bool rank_is_urgent(rank rank) { return rank.seniority > URGENT_SENIORITY / 2; }

/// The seniority that a body has after `seconds` more. Only that of a walker that is held up grows.
static inline float seniority_after(float seniority, double seconds) {
    return seniority > 0 && seniority < URGENT_SENIORITY / 4 ? seniority + (float)seconds : seniority;
}

static inline void right_of_way_reset(right_of_way *right_of_way) {
    *right_of_way = (struct right_of_way){.blocker = NONE};
}

relation right_of_way_relate(const steering *steering, const contact *contact);

/// Notes a contact between two walkers. `is_in_way` says that one would run into the other.
void right_of_way_note_walker(const steering *steering, const contact *contact, bool is_in_way,
                              encounters *encounters);

/// Notes that the body must back away from this contact.
void right_of_way_note_backing(const contact *contact, encounters *encounters);

/// Brings the body's rank up to date, and shows it.
void right_of_way_update(steering *steering, const encounters *encounters);

/// Bends a velocity to the right while oncoming traffic holds the body up. That makes lanes in a corridor,
/// and a roundabout at a crossing.
vec2 right_of_way_keep_right(const steering *steering, const preference *preference, vec2 velocity);

#endif
