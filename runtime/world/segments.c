// Keeps the segments of a recording in memory, and makes its file of them.
#include "world/segments.h"

#include "base/error.h"

#include <skulk/replay.h>

/// More than a file has besides its segments.
enum { FRAME_BYTES = 256 };

size_t segment_size(const segment *segment) {
    size_t start_size = segment->level.size + segment->start.setup.size + segment->start.save.size;
    size_t list_size =
        segment->chunks.capacity * sizeof(skulk_bytes) + segment->removed.capacity * sizeof(uint64_t);
    return start_size + segment->tape_size + list_size;
}

bool segment_take_from(segment *segment, tape *tape) {
    for (; tape->removed.count > 0; tape->removed.count--)
        if (!array_push(tape->memory, &segment->removed, tape->removed.items[tape->removed.count - 1]))
            return false;

    uint32_t size = tape->out.bytes.count;
    if (size == 0) return true;
    if (!array_reserve(tape->memory, &segment->chunks, segment->chunks.count + 1)) return false;

    segment->chunks.items[segment->chunks.count++] = start_take_bytes(&tape->out);
    segment->tape_size += size;
    tape->flushed += size;
    return true;
}

void segment_free(const skulk_allocator *memory, segment *segment) {
    skulk_bytes_free(&segment->level);
    start_free(&segment->start);
    for (uint32_t i = 0; i < segment->chunks.count; i++) skulk_bytes_free(&segment->chunks.items[i]);
    array_free(memory, &segment->chunks);
    array_free(memory, &segment->removed);
    *segment = (struct segment){0};
}

static void write_removed(writer *out, const segment *segment) {
    for (uint32_t i = 0; i < segment->removed.count; i++) write_u64(out, segment->removed.items[i]);
}

static void write_tape(writer *out, const segment *segment) {
    for (uint32_t i = 0; i < segment->chunks.count; i++)
        write_raw(out, segment->chunks.items[i].data, segment->chunks.items[i].size);
}

skulk_status segments_write(const skulk_allocator *memory, const segment *older, const segment *newer,
                            uint64_t hash, skulk_bytes *out, skulk_error *error) {
    const segment *first = segment_exists(older) ? older : newer;
    ASSERT(first->level.data);

    writer file = {.memory = memory};
    size_t later_size = newer->tape_size + newer->removed.count * sizeof(uint64_t);
    size_t size = FRAME_BYTES + segment_size(first) + (first == older ? later_size : 0);
    if (!array_reserve(memory, &file.bytes, size)) return error_no_memory(error);

    write_raw(&file, SKULK_RECORDING_HEADING, strlen(SKULK_RECORDING_HEADING));
    write_text(&file, SKULK_VERSION);
    write_u32(&file, older->steps + newer->steps);
    write_f64(&file, older->seconds + newer->seconds);
    write_u64(&file, hash);

    write_u32(&file, (uint32_t)first->level.size);
    write_raw(&file, first->level.data, first->level.size);
    start_write(&file, &first->start);

    uint32_t begun = write_begin_sized(&file);
    write_removed(&file, older);
    write_removed(&file, newer);
    write_end_sized(&file, begun);

    begun = write_begin_sized(&file);
    write_tape(&file, older);
    write_tape(&file, newer);
    write_end_sized(&file, begun);
    return writer_finish(&file, out, error);
}
