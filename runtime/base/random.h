// Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014). Its whole state is one integer.
#ifndef SKULK_BASE_RANDOM_H
#define SKULK_BASE_RANDOM_H

#include <stdint.h>

typedef struct random_stream {
    uint64_t state;
} random_stream;

/// Spreads every bit of `x` over the result.
static inline uint64_t random_mix(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/// The stream's next 64 bits.
static inline uint64_t random_bits(random_stream *stream) {
    stream->state += 0x9e3779b97f4a7c15U;
    return random_mix(stream->state);
}

/// The stream's next number, at least 0 and below 1. It has the 53 random bits that a double can hold.
static inline double random_unit(random_stream *stream) {
    return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

#endif
