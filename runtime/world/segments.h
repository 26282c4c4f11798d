// A segment is a start, and the tape from there on. A recording that keeps only its end has two, and drops
// the older whenever it begins a new one.
#ifndef SKULK_WORLD_SEGMENTS_H
#define SKULK_WORLD_SEGMENTS_H

#include "world/starts.h"
#include "world/tape.h"

/// A zeroed one stands for none.
typedef struct segment {
    skulk_bytes level; ///< Empty if it is that of the segment before.
    start start;

    ARRAY(skulk_bytes) chunks; ///< The tape, in parts, so that none of it is copied as it grows.
    size_t tape_size;
    serial_list removed; ///< As in a tape.

    uint32_t steps;
    double seconds;
} segment;

static inline bool segment_exists(const segment *segment) { return segment->start.save.data != NULL; }

/// The bytes that it holds.
size_t segment_size(const segment *segment);

/// Moves what has been written on `tape` to the segment's end. False if memory runs out.
bool segment_take_from(segment *segment, tape *tape);

void segment_free(const skulk_allocator *memory, segment *segment);

/// Makes the file of two segments in a row. `older` may be none.
skulk_status segments_write(const skulk_allocator *memory, const segment *older, const segment *newer,
                            uint64_t hash, skulk_bytes *out, skulk_error *error);

#endif
