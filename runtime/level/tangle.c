// Estimates how often a level's segments cross, from the crossings within a fixed sample of them.
#include "level/tangle.h"

#include "base/error.h"
#include "base/random.h"

enum {
    SAMPLE_SIZE = 2048,
    LEAST_SEGMENTS = 1 << 17,     ///< A level with fewer is left to the budget.
    LEAST_SAMPLED_CROSSINGS = 12, ///< Fewer could be chance.
};

/// A level is hopeless if it has more crossings than the first number, and the second for each segment.
#define HOPELESS_CROSSINGS 2e6
#define HOPELESS_CROSSINGS_PER_SEGMENT 8.0

#define WHAT_IS_ALLOWED "the limit is about 100,000 crossings, besides a few for each corner"

/// Segments of shapes that are at different heights are meshed apart, so their crossing costs nothing.
static bool cross_at_one_height(const prepared_level *prepared, const isegment *a, const isegment *b) {
    if (!segments_cross(a, b)) return false;

    const prepared_shape *one = &prepared->shapes.items[a->shape];
    const prepared_shape *other = &prepared->shapes.items[b->shape];
    return one->low <= other->high && other->low <= one->high;
}

/// Samples one segment from each run of `stride`, and counts the crossings among them. Each counts in one
/// crossing at most, so that a few long segments cannot decide the answer.
static uint32_t count_sampled_crossings(const prepared_level *prepared, uint32_t stride) {
    const isegment *sample[SAMPLE_SIZE];
    bool is_counted[SAMPLE_SIZE] = {false};
    uint32_t crossings = 0;

    for (uint32_t i = 0; i < SAMPLE_SIZE; i++) {
        sample[i] = &prepared->segments.items[i * stride + random_mix(i + 1) % stride];
        if (!boxes_meet(box_around(sample[i]->from, sample[i]->to), prepared->box)) continue;

        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (is_counted[earlier] || !cross_at_one_height(prepared, sample[i], sample[earlier])) continue;
            is_counted[earlier] = true;
            is_counted[i] = true;
            crossings++;
            break;
        }
    }
    return crossings;
}

bool is_hopeless_tangle(const prepared_level *prepared) {
    uint32_t count = prepared->segments.count;
    if (count < LEAST_SEGMENTS) return false;

    uint32_t stride = count / SAMPLE_SIZE;
    uint32_t sampled = count_sampled_crossings(prepared, stride);
    if (sampled < LEAST_SAMPLED_CROSSINGS) return false;

    // Each pair in the sample stands for `stride` squared pairs in the level.
    double estimate = (double)sampled * stride * stride;
    return estimate > HOPELESS_CROSSINGS + HOPELESS_CROSSINGS_PER_SEGMENT * count;
}

skulk_status refuse_tangle(double radius, skulk_error *error) {
    if (radius == 0)
        return error_set(error, SKULK_LIMIT, "the shapes cross or overlap too often; " WHAT_IS_ALLOWED);
    return error_set(error, SKULK_LIMIT,
                     "grown by a radius of %s, the shapes cross or overlap too often; " WHAT_IS_ALLOWED,
                     DECIMAL(radius));
}
