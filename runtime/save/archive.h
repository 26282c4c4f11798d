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

void archive_bool(archive *archive, bool *value);
void archive_u8(archive *archive, uint8_t *value);
void archive_i16(archive *archive, int16_t *value);
void archive_u16(archive *archive, uint16_t *value);
void archive_u32(archive *archive, uint32_t *value);
void archive_u64(archive *archive, uint64_t *value);
void archive_float(archive *archive, float *value);
void archive_double(archive *archive, double *value);
void archive_vec2f(archive *archive, vec2f *value);
void archive_vec2(archive *archive, vec2 *value);
void archive_vec3(archive *archive, vec3 *value);

/// A point as a caller may give it: of any finite size, and perhaps with SKULK_GROUND for its height.
void archive_point(archive *archive, vec3 *value);

/// A cost: from 0 up, and infinite for what is barred.
void archive_cost(archive *archive, double *value);

/// The count of the items that follow, each of at least `item_size` bytes.
void archive_count(archive *archive, uint32_t *count, size_t item_size);

/// Fails a reading unless `holds`, and asserts it of a writing. Returns whether nothing has failed so far.
bool archive_check(archive *archive, bool holds);

static inline bool archive_is_reading(const archive *archive) { return archive->in != NULL; }

#endif
