// Decoding a layer's cells: CSV, or base64 of little-endian numbers, which may be compressed.
#include "levels/tiled/cells.h"

#include "levels/scanner.h"
#include "platform/number.h"
#include "platform/text.h"

#include <math.h>
#include <string.h>

#ifdef SKULK_WITH_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef SKULK_WITH_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

enum { GID_SIZE = 4 };

// As a count of what was decoded, this stands for more than there is room for.
#define TOO_MANY SIZE_MAX

typedef struct cell_decoder {
    const level_reader *reader;
    const char *layer_name;
    location where;
    uint32_t *gids;
    size_t count;
} cell_decoder;

static size_t room_in_bytes(const cell_decoder *decoder) { return decoder->count * GID_SIZE; }

static skulk_status check_count(const cell_decoder *decoder, size_t found) {
    if (found == decoder->count) return SKULK_OK;

    if (found == TOO_MANY)
        return bad_data(decoder->reader, decoder->where,
                        "layer \"%s\" has more tiles than the %zu that its size calls for",
                        decoder->layer_name, decoder->count);
    return bad_data(decoder->reader, decoder->where, "layer \"%s\" has %zu tiles, and its size calls for %zu",
                    decoder->layer_name, found, decoder->count);
}

// Some exporters write a flipped tile's gid as a signed number, or every number with a point.
static bool parse_gid(word cell, uint32_t *out) {
    double number;
    if (!number_parse(cell.text, cell.length, &number)) return false;

    bool fits_32_bits = number >= INT32_MIN && number <= UINT32_MAX;
    if (!fits_32_bits || number != floor(number)) return false;

    *out = (uint32_t)(int64_t)number;
    return true;
}

static bool is_whitespace(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }

static skulk_status decode_csv(const cell_decoder *decoder, const char *text) {
    location where = decoder->where;
    size_t found = 0;

    // One comma may follow each number. Any other comma is refused as an empty cell.
    bool comma_may_follow = false;
    while (*text) {
        if (is_whitespace(*text)) {
            where.line += text_ends_line(text++);
            continue;
        }
        if (*text == ',' && comma_may_follow) {
            comma_may_follow = false;
            text++;
            continue;
        }

        word cell = {text, strcspn(text, "," WHITESPACE)};
        uint32_t gid;
        if (!parse_gid(cell, &gid))
            return bad_data(decoder->reader, where,
                            "layer \"%s\" has \"%.*s\" where a tile's number should be", decoder->layer_name,
                            WORD_SHOWN(cell));

        if (found < decoder->count) decoder->gids[found] = gid;
        found++;
        text += cell.length;
        comma_may_follow = true;
    }
    return check_count(decoder, found);
}

// The value of a digit of base64, or -1 if `c` is none.
static int base64_digit(char c) {
    enum { FIRST_LOWER_CASE = 26, FIRST_NUMERAL = 52, PLUS = 62, SLASH = 63 };

    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + FIRST_LOWER_CASE;
    if (c >= '0' && c <= '9') return c - '0' + FIRST_NUMERAL;
    if (c == '+') return PLUS;
    return c == '/' ? SLASH : -1;
}

// `bytes` has room for three bytes to every four characters.
static skulk_status decode_base64(const cell_decoder *decoder, const char *text, uint8_t *bytes,
                                  size_t *size) {
    enum { DIGIT_BITS = 6, BYTE_BITS = 8 };

    // The lowest `bit_count` of the bits are yet to be put in a byte.
    uint32_t bits = 0;
    int bit_count = 0;
    *size = 0;

    for (; *text; text++) {
        if (is_whitespace(*text) || *text == '=') continue;
        int digit = base64_digit(*text);
        if (digit < 0)
            return bad_data(decoder->reader, decoder->where,
                            "layer \"%s\" has a character that is not base64: \"%.10s\"", decoder->layer_name,
                            text);

        bits = (bits & UINT8_MAX) << DIGIT_BITS | (uint32_t)digit;
        bit_count += DIGIT_BITS;
        if (bit_count >= BYTE_BITS) {
            bit_count -= BYTE_BITS;
            bytes[(*size)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return SKULK_OK;
}

// Each of the functions that decompress takes `size` bytes, and writes the result over the decoder's gids. It
// then sets `size` to the result's, or to TOO_MANY.

#ifdef SKULK_WITH_ZLIB

static void *zlib_take(void *memory, uInt count, uInt size) { return memory_take(memory, count, size); }
static void zlib_free(void *memory, void *block) { memory_free(memory, block); }

static const char *describe_zlib_error(const z_stream *stream, int result) {
    if (result == Z_NEED_DICT) return "it asks for a dictionary";
    return stream->msg ? stream->msg : "it is cut off";
}

static skulk_status decompress_zlib(const cell_decoder *decoder, const uint8_t *bytes, size_t *size) {
    enum { ACCEPT_GZIP_HEADER_TOO = 32 };
    z_stream stream = {
        .next_in = bytes,
        .avail_in = (uInt)*size,
        .next_out = (Bytef *)decoder->gids,
        .avail_out = (uInt)room_in_bytes(decoder),
        .zalloc = zlib_take,
        .zfree = zlib_free,
        .opaque = (void *)decoder->reader->memory,
    };
    if (inflateInit2(&stream, MAX_WBITS + ACCEPT_GZIP_HEADER_TOO) != Z_OK)
        return no_memory_at(decoder->reader, decoder->where);

    int result = inflate(&stream, Z_FINISH);
    const char *reason = describe_zlib_error(&stream, result);
    bool overflows = result == Z_BUF_ERROR && stream.avail_out == 0 && stream.avail_in > 0;
    *size = overflows ? TOO_MANY : stream.total_out;
    inflateEnd(&stream);

    if (result == Z_STREAM_END || overflows) return SKULK_OK;
    if (result == Z_MEM_ERROR) return no_memory_at(decoder->reader, decoder->where);
    return bad_data(decoder->reader, decoder->where, "the compressed data of layer \"%s\" is damaged: %s",
                    decoder->layer_name, reason);
}

#endif

#ifdef SKULK_WITH_ZSTD

static skulk_status decompress_zstd(const cell_decoder *decoder, const uint8_t *bytes, size_t *size) {
    size_t result = ZSTD_decompress(decoder->gids, room_in_bytes(decoder), bytes, *size);
    ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    bool overflows = code == ZSTD_error_dstSize_tooSmall;
    *size = overflows ? TOO_MANY : result;

    if (code == ZSTD_error_no_error || overflows) return SKULK_OK;
    if (code == ZSTD_error_memory_allocation) return no_memory_at(decoder->reader, decoder->where);
    return bad_data(decoder->reader, decoder->where,
                    "the compressed data of layer \"%s\" is damaged or cut off: %s", decoder->layer_name,
                    ZSTD_getErrorName(result));
}

#endif

static skulk_status decompress(const cell_decoder *decoder, const char *compression, const uint8_t *bytes,
                               size_t *size) {
    if (!*compression) {
        // Bytes that are too many keep their size, so that the message can count them.
        if (*size <= room_in_bytes(decoder)) memcpy(decoder->gids, bytes, *size);
        return SKULK_OK;
    }

    if (text_same_any_case(compression, "zlib") || text_same_any_case(compression, "gzip")) {
#ifdef SKULK_WITH_ZLIB
        return decompress_zlib(decoder, bytes, size);
#else
        return missing_library(decoder->reader, decoder->where, "a layer compressed with zlib or gzip",
                               "zlib");
#endif
    }

    if (text_same_any_case(compression, "zstd")) {
#ifdef SKULK_WITH_ZSTD
        return decompress_zstd(decoder, bytes, size);
#else
        return missing_library(decoder->reader, decoder->where, "a layer compressed with Zstandard", "zstd");
#endif
    }

    return unsupported(decoder->reader, decoder->where,
                       "layer \"%s\" has the compression \"%.40s\"; Skulk knows zlib, gzip and zstd",
                       decoder->layer_name, compression);
}

// How many gids there are in `size` bytes. A part of one past the room counts as too many.
static size_t count_gids(const cell_decoder *decoder, size_t size) {
    bool ends_in_excess_part = size > room_in_bytes(decoder) && size % GID_SIZE != 0;
    return size == TOO_MANY || ends_in_excess_part ? TOO_MANY : size / GID_SIZE;
}

static skulk_status decode_binary(const cell_decoder *decoder, const char *text, const char *compression) {
    const skulk_allocator *memory = decoder->reader->memory;
    uint8_t *bytes = memory_take(memory, strlen(text) / 4 + 1, 3);
    if (!bytes) return no_memory_at(decoder->reader, decoder->where);

    size_t size = 0;
    skulk_status status = decode_base64(decoder, text, bytes, &size);
    if (status == SKULK_OK) status = decompress(decoder, compression, bytes, &size);
    memory_free(memory, bytes);
    TRY(status);
    TRY(check_count(decoder, count_gids(decoder, size)));

    // The gids are little-endian, whatever the processor is.
    for (size_t i = 0; i < decoder->count; i++) {
        const uint8_t *raw = (const uint8_t *)&decoder->gids[i];
        decoder->gids[i] = raw[0] | (uint32_t)raw[1] << 8 | (uint32_t)raw[2] << 16 | (uint32_t)raw[3] << 24;
    }
    return SKULK_OK;
}

skulk_status cells_decode(const level_reader *reader, const char *layer_name, const tree_element *data,
                          const tree_element *chunk, uint32_t *gids, size_t count) {
    ASSERT(gids && count <= (size_t)READ_MAX_CELLS);
    cell_decoder decoder = {reader, layer_name, chunk->where, gids, count};

    // Without an encoding, the cells were <tile> elements or a JSON list, which the parsers turn into CSV.
    const char *encoding = element_string(data, "encoding");
    if (!*encoding || text_same_any_case(encoding, "csv")) return decode_csv(&decoder, chunk->text);
    if (text_same_any_case(encoding, "base64"))
        return decode_binary(&decoder, chunk->text, element_string(data, "compression"));
    return unsupported(reader, data->where,
                       "layer \"%s\" has the encoding \"%.40s\"; Skulk knows csv and base64", layer_name,
                       encoding);
}
