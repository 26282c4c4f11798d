// The tables that pair the crowd's flags and kinds of order with their numbers in version 1.
#include "save/crowd_codes.h"

#include "crowd/state.h"
#include "save/version1.h"

typedef struct flag_pair {
    uint32_t live, stored;
} flag_pair;

static const flag_pair BODY_FLAG_PAIRS[] = {
    {WANTS_ROUTE, V1_BODY_WANTS_ROUTE},
    {WANTS_DETOUR, V1_BODY_WANTS_DETOUR},
    {HAS_ROUTE, V1_BODY_HAS_ROUTE},
    {ROUTE_COMPLETE, V1_BODY_ROUTE_COMPLETE},
    {ROUTE_OUTDATED, V1_BODY_ROUTE_OUTDATED},
    {ON_DETOUR, V1_BODY_ON_DETOUR},
    {POINT_CHOSEN, V1_BODY_WANDER_POINT_CHOSEN},
    {DIRECT, V1_BODY_DIRECT},
    {STRAYED, V1_BODY_STRAYED},
    {REJOINING, V1_BODY_REJOINING},
    {ON_LINK, V1_BODY_ON_LINK},
    {AT_LINK, V1_BODY_AT_LINK},
    {BERTHING, V1_BODY_SEEKING_PLACE},
    {WEDGING, V1_BODY_WEDGING},
    {SETTLED, V1_BODY_SETTLED},
    {LOOK_NOW, V1_BODY_LOOK_NOW},
    {NEWCOMER, V1_BODY_NEWCOMER},
    {CROWDED, V1_BODY_CROWDED},
    {MET_FIXED, V1_BODY_MET_FIXED},
    {MET_STANDING, V1_BODY_MET_STANDING},
    {MET_MATE, V1_BODY_MET_MATE},
    {MET_TRAFFIC, V1_BODY_MET_TRAFFIC},
    {TURNING, V1_BODY_TURNING},
    {TOLD_VELOCITY, V1_BODY_VELOCITY_GIVEN},
    {ROUTE_PRICED, V1_BODY_ROUTE_PRICED},
    {HAS_RESTED, V1_BODY_HAS_RESTED},
    {HAS_HOME, V1_BODY_HAS_HOME},
    {RETURNING, V1_BODY_RETURNING},
    {SEEKS_EXACTLY, V1_BODY_SEEKS_EXACTLY},
    {BUMPED, V1_BODY_BUMPED},
    {LOOKED_LONG, V1_BODY_LOOKED_LONG},
};

static const flag_pair PRESENCE_FLAG_PAIRS[] = {
    {SOLID, V1_PRESENCE_SOLID},     {FIXED, V1_PRESENCE_FIXED},         {DRIVEN, V1_PRESENCE_DRIVEN},
    {WALKING, V1_PRESENCE_WALKING}, {FORCED, V1_PRESENCE_MAKING_WAY},   {ASLEEP, V1_PRESENCE_ASLEEP},
    {IN_LANE, V1_PRESENCE_IN_LANE}, {NEAR_GOAL, V1_PRESENCE_NEAR_GOAL}, {SHUFFLING, V1_PRESENCE_SHUFFLING},
    {AWAY, V1_PRESENCE_AWAY},       {ESCAPING, V1_PRESENCE_ESCAPING},   {INSISTING, V1_PRESENCE_INSISTING},
};

static uint32_t flags_from_v1(const flag_pair *pairs, size_t count, uint32_t stored) {
    uint32_t live = 0;
    for (size_t i = 0; i < count; i++) live |= stored & pairs[i].stored ? pairs[i].live : 0;
    return live;
}

static uint32_t flags_to_v1(const flag_pair *pairs, size_t count, uint32_t live) {
    uint32_t stored = 0;
    for (size_t i = 0; i < count; i++) stored |= live & pairs[i].live ? pairs[i].stored : 0;

    // A live flag that has no pair would be lost.
    ASSERT(flags_from_v1(pairs, count, stored) == live);
    return stored;
}

uint32_t body_flags_to_v1(uint32_t live) {
    return flags_to_v1(BODY_FLAG_PAIRS, COUNT_OF(BODY_FLAG_PAIRS), live);
}

uint32_t body_flags_from_v1(uint32_t stored) {
    return flags_from_v1(BODY_FLAG_PAIRS, COUNT_OF(BODY_FLAG_PAIRS), stored);
}

uint16_t presence_flags_to_v1(uint16_t live) {
    return (uint16_t)flags_to_v1(PRESENCE_FLAG_PAIRS, COUNT_OF(PRESENCE_FLAG_PAIRS), live);
}

uint16_t presence_flags_from_v1(uint16_t stored) {
    return (uint16_t)flags_from_v1(PRESENCE_FLAG_PAIRS, COUNT_OF(PRESENCE_FLAG_PAIRS), stored);
}

uint8_t order_kind_to_v1(order_kind live) {
    switch (live) {
    case ORDER_NONE: break;
    case ORDER_GO_TO: return V1_ORDER_GO_TO;
    case ORDER_APPROACH: return V1_ORDER_APPROACH;
    case ORDER_FOLLOW: return V1_ORDER_FOLLOW;
    case ORDER_ESCORT: return V1_ORDER_ESCORT;
    case ORDER_FLEE: return V1_ORDER_FLEE;
    case ORDER_WANDER: return V1_ORDER_WANDER;
    }
    return V1_ORDER_NONE;
}

order_kind order_kind_from_v1(uint8_t stored) {
    switch (stored) {
    case V1_ORDER_GO_TO: return ORDER_GO_TO;
    case V1_ORDER_APPROACH: return ORDER_APPROACH;
    case V1_ORDER_FOLLOW: return ORDER_FOLLOW;
    case V1_ORDER_ESCORT: return ORDER_ESCORT;
    case V1_ORDER_FLEE: return ORDER_FLEE;
    case V1_ORDER_WANDER: return ORDER_WANDER;
    default: ASSERT(stored == V1_ORDER_NONE); return ORDER_NONE;
    }
}
