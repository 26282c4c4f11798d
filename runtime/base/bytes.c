// The encoding of numbers and strings in stored files, and the frame around a file.
#include "base/bytes.h"

#include "base/error.h"
#include "base/random.h"

#include <string.h>

enum { MAGIC_SIZE = 8, VERSION_SIZE = 4, CHECKSUM_SIZE = 8 };

// Processors disagree on the bits of a NaN, so every NaN is written as this one.
#define STORED_NAN 0x7ff8000000000000U

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
    ASSERT(size <= sizeof(uint64_t));

    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

uint64_t hash_bytes(const void *data, size_t size) {
    const uint8_t *at = data;
    uint64_t hash = random_mix((uint64_t)size + 1);

    const size_t word = sizeof hash;
    for (; size >= word; at += word, size -= word) hash = random_mix(hash ^ little_endian_u64(at)) + 1;
    return random_mix(hash ^ little_endian(at, size));
}

void write_raw(writer *out, const void *data, size_t size) {
    if (out->failed || size == 0) return;

    if (size > INT32_MAX || !array_reserve(out->memory, &out->bytes, out->bytes.count + size)) {
        out->failed = true;
        return;
    }

    memcpy(out->bytes.items + out->bytes.count, data, size);
    out->bytes.count += (uint32_t)size;
}

static inline void write_integer(writer *out, uint64_t value, size_t size) {
    const uint8_t bytes[] = {(uint8_t)value,         (uint8_t)(value >> 8),  (uint8_t)(value >> 16),
                             (uint8_t)(value >> 24), (uint8_t)(value >> 32), (uint8_t)(value >> 40),
                             (uint8_t)(value >> 48), (uint8_t)(value >> 56)};

    // A save has a hundred numbers for each body, so one that has room takes no call.
    if (out->failed || out->bytes.capacity - out->bytes.count < size) {
        write_raw(out, bytes, size);
        return;
    }
    memcpy(out->bytes.items + out->bytes.count, bytes, size);
    out->bytes.count += (uint32_t)size;
}

void write_u8(writer *out, uint8_t value) { write_integer(out, value, 1); }
void write_u16(writer *out, uint16_t value) { write_integer(out, value, 2); }
void write_u32(writer *out, uint32_t value) { write_integer(out, value, 4); }
void write_u64(writer *out, uint64_t value) { write_integer(out, value, 8); }

void write_f32(writer *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_u32(out, bits);
}

void write_f64(writer *out, double value) {
    uint64_t bits = STORED_NAN;
    if (!isnan(value)) memcpy(&bits, &value, sizeof bits);
    write_u64(out, bits);
}

void write_vec3(writer *out, vec3 value) {
    write_f64(out, value.x);
    write_f64(out, value.y);
    write_f64(out, value.z);
}

// The stored size counts the final zero, so a size of 0 is left to stand for NULL.
void write_text(writer *out, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    write_u32(out, (uint32_t)size);
    write_raw(out, text, size);
}

uint32_t write_begin_sized(writer *out) {
    write_u32(out, 0);
    return out->bytes.count;
}

void write_end_sized(writer *out, uint32_t begun) {
    if (out->failed) return;

    // The size is written over its placeholder, for which there is room already.
    uint32_t end = out->bytes.count;
    out->bytes.count = begun - (uint32_t)sizeof(uint32_t);
    write_u32(out, end - begun);
    out->bytes.count = end;
}

void write_header(writer *out, const char *magic, uint32_t version) {
    ASSERT(strlen(magic) == MAGIC_SIZE);

    write_raw(out, magic, MAGIC_SIZE);
    write_u32(out, version);
}

skulk_status writer_finish(writer *out, skulk_bytes *file, skulk_error *error) {
    write_u64(out, hash_bytes(out->bytes.items, out->bytes.count));
    if (out->failed) {
        array_free(out->memory, &out->bytes);
        return error_no_memory(error);
    }

    *file = (skulk_bytes){out->bytes.items, out->bytes.count, *out->memory};
    *out = (writer){.memory = out->memory};
    return SKULK_OK;
}

static bool has_right_checksum(const uint8_t *bytes, size_t size) {
    if (size < MAGIC_SIZE + VERSION_SIZE + CHECKSUM_SIZE) return false;

    size_t checked_size = size - CHECKSUM_SIZE;
    return hash_bytes(bytes, checked_size) == little_endian(bytes + checked_size, CHECKSUM_SIZE);
}

skulk_status reader_open(reader *in, const void *data, size_t size, const char *magic, uint32_t newest,
                         const char *what, uint32_t *version, skulk_error *error) {
    const uint8_t *bytes = data;
    if (!data || size == 0) return error_set(error, SKULK_BAD_DATA, "the %s is empty", what);
    if (memcmp(data, magic, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
        return error_set(error, SKULK_BAD_DATA, "this is not a Skulk %s", what);
    if (!has_right_checksum(bytes, size))
        return error_set(error, SKULK_BAD_DATA, "the %s is damaged or cut off: its checksum is wrong", what);

    *in = (reader){.at = bytes + MAGIC_SIZE, .left = size - MAGIC_SIZE - CHECKSUM_SIZE};
    *version = read_u32(in);
    if (*version == 0 || *version > newest)
        return error_set(error, SKULK_UNSUPPORTED, "the %s has format version %u; this Skulk reads up to %u",
                         what, (unsigned)*version, (unsigned)newest);
    return SKULK_OK;
}

vec3 read_vec3(reader *in) {
    vec3 value;
    value.x = read_finite(in);
    value.y = read_finite(in);
    value.z = read_finite(in);
    return value;
}

const char *read_text(reader *in) {
    uint32_t size = read_u32(in);
    if (size == 0) return NULL;

    const char *text = read_raw(in, size);
    if (!text) return NULL;
    return read_check(in, text[size - 1] == '\0') ? text : NULL;
}

reader read_sized(reader *in) {
    uint32_t size = read_u32(in);
    const uint8_t *bytes = read_raw(in, size);
    return in->failed ? (reader){.failed = true} : (reader){.at = bytes, .left = size};
}

uint32_t read_count(reader *in, size_t item_size) {
    ASSERT(item_size > 0);

    uint32_t count = read_u32(in);
    return read_check(in, count <= in->left / item_size) ? count : 0;
}
