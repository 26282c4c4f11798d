// Little-endian writing and reading, for saves and baked levels. A writer or reader that has failed stays
// failed, so its caller need check only once, at the end.
//
// A file is eight letters of magic, a version, its contents, and a checksum of all those.
#ifndef SKULK_BASE_BYTES_H
#define SKULK_BASE_BYTES_H

#include "base/array.h"
#include "base/maths.h"

/// A zeroed writer with its `memory` set is empty.
typedef struct writer {
    const skulk_allocator *memory;
    ARRAY(uint8_t) bytes;
    bool failed; ///< Memory ran out.
} writer;

/// Starts a file with its eight-letter `magic` and its format's version.
void write_header(writer *out, const char *magic, uint32_t version);

/// Each of these appends one value.
void write_raw(writer *out, const void *data, size_t size);
void write_u8(writer *out, uint8_t value);
void write_u32(writer *out, uint32_t value);
void write_u64(writer *out, uint64_t value);
void write_f64(writer *out, double value);
void write_vec3(writer *out, vec3 value);

/// Appends a string, which may be NULL.
void write_text(writer *out, const char *text);

/// Ends a file with its checksum, and hands the bytes over to `file`. If any write failed, it frees them and
/// fails with SKULK_NO_MEMORY.
skulk_status writer_finish(writer *out, skulk_bytes *file, skulk_error *error);

/// A reader borrows its data. After a failure every read gives zero or NULL.
typedef struct reader {
    const uint8_t *at;
    size_t left;
    bool failed; ///< The data ended early, or holds what no writer writes.
} reader;

/// Starts to read a file's contents. Fails with SKULK_BAD_DATA if its magic or checksum is wrong, and with
/// SKULK_UNSUPPORTED unless its version is from 1 to `newest`. `what` names the kind of file in messages.
skulk_status reader_open(reader *in, const void *data, size_t size, const char *magic, uint32_t newest,
                         const char *what, uint32_t *version, skulk_error *error);

/// Takes `size` bytes. The result points into the data.
const void *read_raw(reader *in, size_t size);

/// Each of these takes one value.
uint8_t read_u8(reader *in);
uint32_t read_u32(reader *in);
uint64_t read_u64(reader *in);
double read_f64(reader *in);

/// These two also fail on NaN and infinity.
double read_finite(reader *in);
vec3 read_vec3(reader *in);

/// Takes a string. The result points into the data, or is NULL where NULL was written.
const char *read_text(reader *in);

/// Takes a count of items that have at least `item_size` bytes each. It fails if the data that is left cannot
/// hold them, so that a damaged count never asks for much memory.
uint32_t read_count(reader *in, size_t item_size);

/// Fails the reader unless `holds` is true. Returns whether nothing has failed so far.
bool read_check(reader *in, bool holds);

/// The checksum of a file. Stored files hold its results, so it must never change.
uint64_t hash_bytes(const void *data, size_t size);

#endif
