// Translates the crowd's flags and kinds of order to the numbers that version 1 stores, and back.
#ifndef SKULK_SAVE_CROWD_CODES_H
#define SKULK_SAVE_CROWD_CODES_H

#include "crowd/crowd.h"

/// The layout of the steering in a save. It goes up with every change to what that holds or means.
enum { STEERING_LAYOUT = 1 };

uint32_t body_flags_to_v1(uint32_t live);
uint32_t body_flags_from_v1(uint32_t stored);

uint16_t presence_flags_to_v1(uint16_t live);
uint16_t presence_flags_from_v1(uint16_t stored);

uint8_t order_kind_to_v1(order_kind live);
/// `stored` is a v1_order_kind.
order_kind order_kind_from_v1(uint8_t stored);

#endif
