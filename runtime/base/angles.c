// Payne and Hanek's range reduction. It multiplies the angle by 2 / pi in integers, and keeps only the bits
// near the point: those above them are whole turns, and those below are too small to count.
#include "base/angles.h"

#include "base/assert.h"
#include "base/maths.h"

enum { WORD_BITS = 32, MANTISSA_BITS = 53 };

// The product has two bits before its point, and 190 after. No double is within 2^-62 of a quarter turn, so
// that leaves more than a mantissa of good ones.
enum { PRODUCT_WORDS = 6, FRACTION_BITS = PRODUCT_WORDS * WORD_BITS - 2 };

// The bits of 2 / pi after the point, as far as the largest double needs them.
static const uint32_t TWO_OVER_PI[] = {
    0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
    0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
    0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
    0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
    0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};

// Zeros stand before the point.
static uint64_t word_of_two_over_pi(int index) {
    ASSERT(index < (int)(sizeof TWO_OVER_PI / sizeof *TWO_OVER_PI));
    return index < 0 ? 0 : TWO_OVER_PI[index];
}

// The word of 2 / pi that ends `last` bits after the point.
static uint32_t bits_ending_at(int last) {
    if (last <= 0) return 0;
    int index = last / WORD_BITS;
    uint64_t pair = word_of_two_over_pi(index - 1) << WORD_BITS | word_of_two_over_pi(index);
    return (uint32_t)(pair >> (WORD_BITS - last % WORD_BITS));
}

// Fills a zeroed `product`, least word first, with the quarter turns in a positive angle, modulo 4.
static void count_quarters(double radians, uint32_t *product) {
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(radians, &exponent), MANTISSA_BITS);
    const uint64_t halves[] = {(uint32_t)mantissa, mantissa >> WORD_BITS};
    int last_bit = exponent - MANTISSA_BITS + FRACTION_BITS;

    for (int half = 0; half < 2; half++) {
        uint64_t carry = 0;
        for (int i = 0; i + half < PRODUCT_WORDS; i++) {
            carry += product[i + half] + halves[half] * bits_ending_at(last_bit - i * WORD_BITS);
            product[i + half] = (uint32_t)carry;
            carry >>= WORD_BITS;
        }
    }
}

reduced_angle angle_reduce(double radians) {
    ASSERT(isfinite(radians));
    if (fabs(radians) <= PI / 4) return (reduced_angle){0, radians};

    uint32_t product[PRODUCT_WORDS] = {0};
    count_quarters(fabs(radians), product);

    // Round to the nearest quarter. If that is the next one, the complement of the fraction is the way back.
    enum { TOP = PRODUCT_WORDS - 1, TOP_FRACTION_BITS = WORD_BITS - 2 };
    uint32_t rounds_up = product[TOP] >> (TOP_FRACTION_BITS - 1) & 1;
    uint32_t quarters = (product[TOP] >> TOP_FRACTION_BITS) + rounds_up;

    double fraction = 0;
    for (int i = 0; i < PRODUCT_WORDS; i++) {
        uint32_t word = rounds_up ? ~product[i] : product[i];
        if (i == TOP) word &= (1U << TOP_FRACTION_BITS) - 1;
        fraction += ldexp(word, i * WORD_BITS - FRACTION_BITS);
    }

    double rest = (rounds_up ? -fraction : fraction) * (PI / 2);
    return radians > 0 ? (reduced_angle){quarters % 4, rest} : (reduced_angle){(4 - quarters) % 4, -rest};
}
