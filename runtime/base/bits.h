// Sets of small numbers, as the bits of a word.
#ifndef SKULK_BASE_BITS_H
#define SKULK_BASE_BITS_H

#include <stdint.h>

/// The position of a word's lowest bit. Multiplying a de Bruijn sequence by one bit leaves a different number
/// in its top six for each.
static inline uint32_t lowest_bit(uint64_t word) {
    static const uint8_t POSITIONS[64] = {0,  1,  2,  7,  3,  13, 8,  19, 4,  25, 14, 28, 9,  34, 20, 40,
                                          5,  17, 26, 38, 15, 46, 29, 48, 10, 31, 35, 54, 21, 50, 41, 57,
                                          63, 6,  12, 18, 24, 27, 33, 39, 16, 37, 45, 47, 30, 53, 49, 56,
                                          62, 11, 23, 32, 36, 44, 52, 55, 61, 22, 43, 51, 60, 42, 59, 58};
    return POSITIONS[(word & (~word + 1)) * 0x0218a392cd3d5dbfU >> 58];
}

#endif
