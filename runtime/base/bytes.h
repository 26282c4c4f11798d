// Little-endian writing and reading for saves and baked levels. A failure sticks, so callers check once.
#ifndef SKULK_BASE_BYTES_H
#define SKULK_BASE_BYTES_H

#include "base/array.h"
#include "base/maths.h"

typedef struct writer {
    const skulk_allocator *memory;
    ARRAY(uint8_t) bytes;
    bool failed; ///< Memory ran out.
} writer;

void write_raw(writer *out, const void *data, size_t size);
void write_u8(writer *out, uint8_t value);
void write_u32(writer *out, uint32_t value);
void write_u64(writer *out, uint64_t value);
void write_f64(writer *out, double value);
void write_vec3(writer *out, vec3 value);
/// `text` may be NULL.
void write_text(writer *out, const char *text);

/// Starts a file with its eight-letter `magic` and its format's version.
void write_header(writer *out, const char *magic, uint32_t version);
/// Ends a file with its checksum and hands it over; or frees it, if anything failed.
skulk_status writer_finish(writer *out, skulk_bytes *file, skulk_error *error);

/// After a failure every read gives zero.
typedef struct reader {
    const uint8_t *at;
    size_t left;
    bool failed; ///< The data ended early, or holds what no writer writes.
} reader;

/// Checks a file's magic, checksum and version (1 to `newest`). `what` names the kind of file in messages.
skulk_status reader_open(reader *in, const void *data, size_t size, const char *magic, uint32_t newest,
                         const char *what, uint32_t *version, skulk_error *error);

/// Points into the data; NULL on failure.
const void *read_raw(reader *in, size_t size);
uint8_t read_u8(reader *in);
uint32_t read_u32(reader *in);
uint64_t read_u64(reader *in);
double read_f64(reader *in);
/// These two fail on NaN and infinity.
double read_finite(reader *in);
vec3 read_vec3(reader *in);
/// Points into the data; NULL where NULL was written, and on failure.
const char *read_text(reader *in);
/// A count of items of at least `item_size` bytes each. Fails if the data left cannot hold them.
uint32_t read_count(reader *in, size_t item_size);
/// Fails the reader unless `holds`. True while nothing has failed.
bool read_check(reader *in, bool holds);

uint64_t hash_bytes(const void *data, size_t size);

#endif
