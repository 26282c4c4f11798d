// Reading a project's files, and the members of the objects in them.
#include "levels/ldtk/ldtk.h"

#ifdef SKULK_WITH_CJSON

#include "levels/scanner.h"
#include "platform/files.h"

#include <inttypes.h>
#include <string.h>

ldtk_item ldtk_member(ldtk_item owner, const char *key) {
    return (ldtk_item){json_member(owner.json, key), owner.path};
}

ldtk_item ldtk_first(ldtk_item owner, const char *key) {
    const cJSON *list = json_member(owner.json, key);
    return (ldtk_item){cJSON_IsArray(list) ? list->child : NULL, owner.path};
}

size_t ldtk_count(ldtk_item owner, const char *key) {
    size_t count = 0;
    FOR_EACH_ITEM(item, owner, key) count++;
    return count;
}

location ldtk_where(ldtk_item item) { return (location){item.path, json_line(item.json)}; }

const char *ldtk_text(ldtk_item owner, const char *key) {
    const char *text = json_string(owner.json, key);
    return text ? text : "";
}

skulk_status ldtk_integer(const level_reader *reader, ldtk_item owner, const char *key, int64_t least,
                          int64_t *out) {
    // cJSON gives NaN for anything that is not a number, and that is in no range.
    double number = cJSON_GetNumberValue(json_member(owner.json, key));
    bool is_in_range = number >= (double)least && number <= INT32_MAX;
    if (!is_in_range || number != floor(number))
        return bad_data(reader, ldtk_where(owner), "\"%s\" must be a whole number from %" PRId64 " to %d",
                        key, least, INT32_MAX);

    *out = (int64_t)number;
    return SKULK_OK;
}

skulk_status ldtk_pair(const level_reader *reader, ldtk_item owner, const char *key, vec2 *out) {
    const cJSON *first = ldtk_first(owner, key).json;
    *out = (vec2){cJSON_GetNumberValue(first), cJSON_GetNumberValue(first ? first->next : NULL)};
    if (isfinite(out->x) && isfinite(out->y)) return SKULK_OK;
    return bad_data(reader, ldtk_where(owner), "\"%s\" must be a list of two numbers", key);
}

skulk_status ldtk_parse(ldtk_project *project, source_file file, ldtk_item *out) {
    const level_reader *reader = project->reader;
    project->bytes_read += file.size;

    scanner scanner;
    TRY(scan_begin(&scanner, reader, file));
    word first = scan_word(&scanner);
    if (first.length == 0) return scan_bad_data(&scanner, "the file is empty");
    if (first.text[0] != '{')
        return scan_bad_data(&scanner, "found \"%.*s\" where a file of LDtk's starts with {",
                             WORD_SHOWN(first));

    json_input input = {first.text, (size_t)(scanner.end - first.text), scanner.where, "\"intGridCsv\"",
                        LDTK_MAX_JSON_VALUES};
    cJSON *root;
    TRY(reader_reserve(reader, scanner.where, &project->documents, project->documents.count + 1));
    TRY(json_parse(reader, input, &root));
    project->documents.items[project->documents.count++] = root;
    *out = (ldtk_item){root, file.path};
    return SKULK_OK;
}

skulk_status ldtk_load(ldtk_project *project, location from, const char *name, ldtk_item *out) {
    const level_reader *reader = project->reader;
    char *resolved = reader_resolve_path(reader, from.path, name);
    const char *path = resolved ? arena_copy_text(&project->arena, resolved, strlen(resolved)) : NULL;
    memory_free(reader->memory, resolved);
    if (!path) return no_memory_at(reader, from);

    ASSERT(project->bytes_read <= READ_MAX_FILE_BYTES);
    size_t bytes_left = READ_MAX_FILE_BYTES - project->bytes_read;
    skulk_bytes bytes;
    skulk_error cause;
    skulk_status status = file_read(&reader->options.files, reader->memory, path, bytes_left, &bytes, &cause);
    if (status == SKULK_LIMIT)
        return past_limit(reader, from, "with %s, the project's files are past the limit of %zu bytes", path,
                          READ_MAX_FILE_BYTES);
    if (status != SKULK_OK) return fail_at(reader, from, status, "cannot read %s", cause.message);

    status = ldtk_parse(project, (source_file){path, bytes.data, bytes.size}, out);
    skulk_bytes_free(&bytes);
    return status;
}

#endif
