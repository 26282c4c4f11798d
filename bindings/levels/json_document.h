// A file of JSON, parsed by cJSON, whose objects know their lines. It exists only where SKULK_WITH_CJSON is
// defined.
#ifndef SKULK_LEVELS_JSON_DOCUMENT_H
#define SKULK_LEVELS_JSON_DOCUMENT_H

#include "levels/reader.h"

#ifdef SKULK_WITH_CJSON

#include <cJSON.h>

/// This limit is listed in docs/limits.md.
enum { JSON_MAX_DEPTH = 128 };

typedef struct json_input {
    const char *text; ///< It begins at the file's first {, and need not end in a zero.
    size_t size;
    location start; ///< Where the text begins.

    /// A key with its quotes. cJSON takes 64 bytes for each number, so a list of numbers under this key comes
    /// out as one string, with commas between them.
    const char *cells_key;
    size_t most_values;
} json_input;

/// Gives the root object, for the caller to free with cJSON_Delete.
skulk_status json_parse(const level_reader *reader, json_input input, cJSON **out);

/// The line on which an object starts.
static inline size_t json_line(const cJSON *object) {
    return cJSON_IsObject(object) ? (size_t)object->valueint : 0;
}

/// NULL if `object` is NULL, or has no such member.
static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/// NULL unless the member is there, and is a string.
static inline const char *json_string(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_member(object, key));
}

#endif
#endif
