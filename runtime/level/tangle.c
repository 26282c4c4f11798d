#include "level/tangle.h"

#include "base/error.h"
#include "base/random.h"

enum { SAMPLE = 2048, LEAST_STROKES = 1 << 17, LEAST_HITS = 12 };
#define CROSSINGS_FOR_ANY_MESH 2e6
#define CROSSINGS_FOR_STROKE 8.0
#define WHAT_IS_ALLOWED "the limit is about 100,000 crossings, besides a few for each corner"

bool is_hopeless_tangle(const prepared_level *prepared) {
    uint32_t count = prepared->segments.count, stride = count / SAMPLE, hits = 0;
    if (count < LEAST_STROKES) return false;
    const isegment *sample[SAMPLE];
    bool is_paired[SAMPLE] = {false};
    for (uint32_t i = 0; i < SAMPLE; i++) {
        const isegment *edge = sample[i] = &prepared->segments.items[i * stride + random_mix(i + 1) % stride];
        const prepared_shape *shape = &prepared->shapes.items[edge->shape];
        if (!boxes_meet(box_around(edge->from, edge->to), prepared->box)) continue;
        // Each stroke of the sample counts in one crossing at most, so that no few long ones can decide.
        for (uint32_t k = 0; k < i && !is_paired[i]; k++) {
            const prepared_shape *other = &prepared->shapes.items[sample[k]->shape];
            if (is_paired[k] || !segments_cross(edge, sample[k]) || shape->low > other->high ||
                other->low > shape->high)
                continue;
            is_paired[i] = is_paired[k] = true;
            hits++;
        }
    }
    return hits >= LEAST_HITS &&
           (double)hits * stride * stride > CROSSINGS_FOR_ANY_MESH + CROSSINGS_FOR_STROKE * count;
}

skulk_status refuse_tangle(double radius, skulk_error *error) {
    if (radius == 0)
        return error_set(error, SKULK_LIMIT, "the shapes cross or overlap too often; " WHAT_IS_ALLOWED);
    return error_set(error, SKULK_LIMIT,
                     "grown by a radius of %g, the shapes cross or overlap too often; " WHAT_IS_ALLOWED,
                     radius);
}
