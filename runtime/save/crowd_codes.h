// Translates the kinds of order to the numbers that saves store, and back.
#ifndef SKULK_SAVE_CROWD_CODES_H
#define SKULK_SAVE_CROWD_CODES_H

#include "crowd/crowd.h"

uint8_t order_kind_to_v1(order_kind live);

/// `stored` is a v1_order_kind.
order_kind order_kind_from_v1(uint8_t stored);

#endif
