// Pairs the kinds of order with the numbers that saves store.
#include "save/crowd_codes.h"

#include "save/version1.h"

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
