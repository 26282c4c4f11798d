#include "levels/tiled/cells.h"

#include "levels/scan.h"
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

#define BLANKS " \t\r\n"
/// As a count of what was decoded: more than there is room for.
#define TOO_MANY SIZE_MAX

typedef struct decoder {
    const reader *reading;
    const char *layer;
    place where;
    uint32_t *cells;
    size_t count;
} decoder;

static skulk_status check_count(const decoder *job, size_t found) {
    if (found == job->count) return SKULK_OK;
    if (found == TOO_MANY)
        return bad_data(job->reading, job->where,
                        "layer \"%s\" has more tiles than the %zu that its size calls for", job->layer,
                        job->count);
    return bad_data(job->reading, job->where, "layer \"%s\" has %zu tiles, and its size calls for %zu",
                    job->layer, found, job->count);
}

static skulk_status decode_csv(const decoder *job, const char *text) {
    place where = job->where;
    size_t found = 0;
    for (bool after_comma = true; *text;) {
        if (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n' ||
            (*text == ',' && !after_comma)) {
            where.line += text_ends_line(text);
            after_comma |= *text++ == ',';
            continue;
        }
        word cell = {text, strcspn(text, "," BLANKS)};
        double number;
        // Some exporters write a flipped tile's number as a signed one, or every number with a point.
        if (!number_parse(cell.text, cell.length, &number) || number != floor(number) || number < INT32_MIN ||
            number > UINT32_MAX)
            return bad_data(job->reading, where, "layer \"%s\" has \"%.*s\" where a tile's number should be",
                            job->layer, WORD_SHOWN(cell));
        if (found < job->count) job->cells[found] = (uint32_t)(int64_t)number;
        found++;
        text += cell.length;
        after_comma = false;
    }
    return check_count(job, found);
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

static skulk_status decode_base64(const decoder *job, const char *text, uint8_t *bytes, size_t *size) {
    uint32_t bits = 0;
    int held = 0;
    for (*size = 0; *text; text++) {
        int digit = base64_digit(*text);
        if (digit < 0 && strchr(BLANKS "=", *text)) continue;
        if (digit < 0)
            return bad_data(job->reading, job->where,
                            "layer \"%s\" has a character that is not base64: \"%.10s\"", job->layer, text);
        bits = (bits & 0xFF) << 6 | (uint32_t)digit;
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes[(*size)++] = (uint8_t)(bits >> held);
    }
    return SKULK_OK;
}

#ifdef SKULK_WITH_ZLIB
static void *zlib_take(void *heap, uInt count, uInt size) { return heap_resize(heap, NULL, count, size); }
static void zlib_free(void *heap, void *block) { heap_free(heap, block); }

static skulk_status expand_zlib(const decoder *job, const uint8_t *bytes, size_t *size) {
    z_stream stream = {.next_in = bytes,
                       .avail_in = (uInt)*size,
                       .next_out = (Bytef *)job->cells,
                       .avail_out = (uInt)(job->count * 4),
                       .zalloc = zlib_take,
                       .zfree = zlib_free,
                       .opaque = (void *)job->reading->heap};
    // Adding 32 takes a gzip header as well as a zlib one.
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) return no_memory_at(job->reading, job->where);
    int result = inflate(&stream, Z_FINISH);
    const char *why = result == Z_NEED_DICT ? "it asks for a dictionary"
                      : stream.msg          ? stream.msg
                                            : "it is cut off";
    bool overflows = result == Z_BUF_ERROR && stream.avail_out == 0 && stream.avail_in > 0;
    *size = overflows ? TOO_MANY : stream.total_out;
    inflateEnd(&stream);
    if (result == Z_STREAM_END || overflows) return SKULK_OK;
    if (result == Z_MEM_ERROR) return no_memory_at(job->reading, job->where);
    return bad_data(job->reading, job->where, "the compressed data of layer \"%s\" is damaged: %s",
                    job->layer, why);
}
#endif

#ifdef SKULK_WITH_ZSTD
static skulk_status expand_zstd(const decoder *job, const uint8_t *bytes, size_t *size) {
    size_t result = ZSTD_decompress(job->cells, job->count * 4, bytes, *size);
    ZSTD_ErrorCode code = ZSTD_getErrorCode(result);
    *size = code == ZSTD_error_dstSize_tooSmall ? TOO_MANY : result;
    if (code == ZSTD_error_no_error || code == ZSTD_error_dstSize_tooSmall) return SKULK_OK;
    if (code == ZSTD_error_memory_allocation) return no_memory_at(job->reading, job->where);
    return bad_data(job->reading, job->where, "the compressed data of layer \"%s\" is damaged or cut off: %s",
                    job->layer, ZSTD_getErrorName(result));
}
#endif

/// Fills the cells with raw bytes, and turns `size` into how many.
static skulk_status expand(const decoder *job, const char *compression, const uint8_t *bytes, size_t *size) {
    if (text_same_any_case(compression, "zlib") || text_same_any_case(compression, "gzip")) {
#ifdef SKULK_WITH_ZLIB
        return expand_zlib(job, bytes, size);
#else
        return left_out(job->reading, job->where, "a layer compressed with zlib or gzip", "zlib");
#endif
    }
    if (text_same_any_case(compression, "zstd")) {
#ifdef SKULK_WITH_ZSTD
        return expand_zstd(job, bytes, size);
#else
        return left_out(job->reading, job->where, "a layer compressed with Zstandard", "zstd");
#endif
    }
    if (*compression)
        return fail_at(job->reading, job->where, SKULK_UNSUPPORTED,
                       "layer \"%s\" has the compression \"%.40s\"; Skulk knows zlib, gzip and zstd",
                       job->layer, compression);
    if (*size <= job->count * 4) memcpy(job->cells, bytes, *size);
    return SKULK_OK;
}

static skulk_status decode_binary(const decoder *job, const char *text, const char *compression) {
    size_t size = 0;
    uint8_t *bytes = heap_resize(job->reading->heap, NULL, strlen(text) / 4 + 1, 3);
    if (!bytes) return no_memory_at(job->reading, job->where);
    skulk_status status = decode_base64(job, text, bytes, &size);
    if (status == SKULK_OK) status = expand(job, compression, bytes, &size);
    heap_free(job->reading->heap, bytes);
    TRY(status);
    TRY(check_count(job, size == TOO_MANY || (size > job->count * 4 && size % 4) ? TOO_MANY : size / 4));
    for (size_t i = 0; i < job->count; i++) {
        const uint8_t *b = (const uint8_t *)&job->cells[i];
        job->cells[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
    return SKULK_OK;
}

skulk_status cells_decode(const reader *reading, const char *layer, const element *data, const element *block,
                          uint32_t *cells, size_t count) {
    decoder job = {reading, layer, block->where, cells, count};
    const char *encoding = element_text(data, "encoding");
    if (!*encoding || text_same_any_case(encoding, "csv")) return decode_csv(&job, block->text);
    if (text_same_any_case(encoding, "base64"))
        return decode_binary(&job, block->text, element_text(data, "compression"));
    return fail_at(reading, data->where, SKULK_UNSUPPORTED,
                   "layer \"%s\" has the encoding \"%.40s\"; Skulk knows csv and base64", layer, encoding);
}
