// Little-endian writing and reading, for saves and baked levels. A writer or reader that has failed stays
// failed, so its caller need check only once, at the end.
//
// A file is eight letters of magic, a version, its contents, and a checksum of all those.
#ifndef SKULK_BASE_BYTES_H
#define SKULK_BASE_BYTES_H

#include "base/array.h"
#include "base/maths.h"

#include <string.h>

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
void write_u16(writer *out, uint16_t value);
void write_u32(writer *out, uint32_t value);
void write_u64(writer *out, uint64_t value);
void write_f32(writer *out, float value);
void write_f64(writer *out, double value);
void write_vec3(writer *out, vec3 value);

/// Appends a string, which may be NULL.
void write_text(writer *out, const char *text);

/// What is written between these two is stored after a u32 that gives its size. Pass the first's result to
/// the second.
uint32_t write_begin_sized(writer *out);
void write_end_sized(writer *out, uint32_t begun);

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

// A save has a hundred numbers for each body, so the calls that take one are inline.

/// Fails the reader unless `holds` is true. Returns whether nothing has failed so far.
static inline bool read_check(reader *in, bool holds) {
    if (!holds) in->failed = true;
    return !in->failed;
}

/// Takes `size` bytes. The result points into the data.
static inline const void *read_raw(reader *in, size_t size) {
    if (!read_check(in, size <= in->left)) return NULL;

    const uint8_t *data = in->at;
    in->at += size;
    in->left -= size;
    return data;
}

static inline uint8_t read_u8(reader *in) {
    const uint8_t *bytes = read_raw(in, 1);
    return bytes ? bytes[0] : 0;
}

static inline uint16_t read_u16(reader *in) {
    const uint8_t *bytes = read_raw(in, 2);
    return (uint16_t)(bytes ? bytes[0] | bytes[1] << 8 : 0);
}

// Spelled out, each of these is one load on most processors.
static inline uint32_t little_endian_u32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline uint64_t little_endian_u64(const uint8_t *bytes) {
    return little_endian_u32(bytes) | (uint64_t)little_endian_u32(bytes + 4) << 32;
}

static inline uint32_t read_u32(reader *in) {
    const uint8_t *bytes = read_raw(in, 4);
    return bytes ? little_endian_u32(bytes) : 0;
}

static inline uint64_t read_u64(reader *in) {
    const uint8_t *bytes = read_raw(in, 8);
    return bytes ? little_endian_u64(bytes) : 0;
}

static inline float read_f32(reader *in) {
    uint32_t bits = read_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double read_f64(reader *in) {
    uint64_t bits = read_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// These two also fail on NaN and infinity.
static inline double read_finite(reader *in) {
    double value = read_f64(in);
    return read_check(in, isfinite(value)) ? value : 0;
}

vec3 read_vec3(reader *in);

/// Takes a string. The result points into the data, or is NULL where NULL was written.
const char *read_text(reader *in);

/// Takes a u32 size and that many bytes, and gives a reader of just those.
reader read_sized(reader *in);

/// Takes a count of items that have at least `item_size` bytes each. It fails if the data that is left cannot
/// hold them, so that a damaged count never asks for much memory.
uint32_t read_count(reader *in, size_t item_size);

/// The checksum of a file. Stored files hold its results, so it must never change.
uint64_t hash_bytes(const void *data, size_t size);

#endif
