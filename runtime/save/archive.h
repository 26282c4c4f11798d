// Writes or reads the state of steering, with one list of members for both, so that the two cannot disagree.
// Each call writes the member that it is given, or overwrites it with what it reads. What is read is
// untrusted: a number must be finite and of sane size, and the caller checks the rest with archive_check.
#ifndef SKULK_SAVE_ARCHIVE_H
#define SKULK_SAVE_ARCHIVE_H

#include "base/bytes.h"
#include "crowd/flat.h"

/// Exactly one of the two is set.
typedef struct archive {
    writer *out;
    reader *in;
} archive;

// A body has a hundred members, so the calls that take one are inline.

/// No number in a crowd is larger. The largest is the height that stands for "on the ground", -1e30.
#define ARCHIVE_LARGEST_NUMBER 2e30

/// Fails a reading unless `holds`, and asserts it of a writing. Returns whether nothing has failed so far.
static inline bool archive_check(archive *archive, bool holds) {
    if (archive->in) return read_check(archive->in, holds);

    ASSERT(holds);
    return !archive->out->failed;
}

static inline void archive_bool(archive *archive, bool *value) {
    if (archive->in)
        *value = read_u8(archive->in) != 0;
    else
        write_u8(archive->out, *value);
}

static inline void archive_u8(archive *archive, uint8_t *value) {
    if (archive->in)
        *value = read_u8(archive->in);
    else
        write_u8(archive->out, *value);
}

static inline void archive_u16(archive *archive, uint16_t *value) {
    if (archive->in)
        *value = read_u16(archive->in);
    else
        write_u16(archive->out, *value);
}

static inline void archive_i16(archive *archive, int16_t *value) { archive_u16(archive, (uint16_t *)value); }

static inline void archive_u32(archive *archive, uint32_t *value) {
    if (archive->in)
        *value = read_u32(archive->in);
    else
        write_u32(archive->out, *value);
}

static inline void archive_u64(archive *archive, uint64_t *value) {
    if (archive->in)
        *value = read_u64(archive->in);
    else
        write_u64(archive->out, *value);
}

/// Gives 0 for a number that fails. NaN fails the comparison too.
static inline double archive_checked(reader *in, double number) {
    return read_check(in, fabs(number) <= ARCHIVE_LARGEST_NUMBER) ? number : 0;
}

static inline void archive_float(archive *archive, float *value) {
    if (archive->in)
        *value = (float)archive_checked(archive->in, read_f32(archive->in));
    else
        write_f32(archive->out, *value);
}

static inline void archive_double(archive *archive, double *value) {
    if (archive->in)
        *value = archive_checked(archive->in, read_f64(archive->in));
    else
        write_f64(archive->out, *value);
}

static inline void archive_vec2f(archive *archive, vec2f *value) {
    archive_float(archive, &value->x);
    archive_float(archive, &value->y);
}

void archive_vec2(archive *archive, vec2 *value);
void archive_vec3(archive *archive, vec3 *value);

/// A point as a caller may give it: of any finite size, and perhaps with SKULK_GROUND for its height.
void archive_point(archive *archive, vec3 *value);

/// A cost: from 0 up, and infinite for what is barred.
void archive_cost(archive *archive, double *value);

/// The count of the items that follow, each of at least `item_size` bytes.
void archive_count(archive *archive, uint32_t *count, size_t item_size);

static inline bool archive_is_reading(const archive *archive) { return archive->in != NULL; }

#endif
