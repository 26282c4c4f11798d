// Reads files, and notices when their contents change.
#include "lua/engine/sources.h"

#include "platform/files.h"

#include <string.h>

// A file up to this size is read at every poll, whatever its stamp says.
enum { SMALL_FILE_BYTES = 64 * KIB };

// The digest of a file that could not be read. All others are odd.
enum { NO_DIGEST = 0 };

// A quick multiply-and-shift hash. It is never stored, so the order of bytes in a word does not matter.
static uint64_t digest_of(skulk_status status, const skulk_bytes *file) {
    if (status != SKULK_OK) return NO_DIGEST;

    const unsigned char *bytes = file->data;
    uint64_t hash = file->size;
    for (size_t offset = 0; offset < file->size; offset += sizeof(uint64_t)) {
        uint64_t word = 0;
        size_t left = file->size - offset;
        memcpy(&word, bytes + offset, left < sizeof word ? left : sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return hash | 1;
}

static bool reads_from_disk(const source_list *list) { return !list->files.read; }

// Gives NULL if memory runs out.
static source *find_or_add(source_list *list, const char *path) {
    for (uint32_t i = 0; i < list->sources.count; i++)
        if (strcmp(list->sources.items[i].path, path) == 0) return &list->sources.items[i];

    char *copy = memory_copy_text(&list->memory, path);
    if (!copy) return NULL;
    if (!array_push(&list->memory, &list->sources, (source){.path = copy})) {
        memory_free(&list->memory, copy);
        return NULL;
    }
    return &list->sources.items[list->sources.count - 1];
}

skulk_status sources_read(source_list *list, const char *path, size_t limit, skulk_bytes *out,
                          skulk_error *error) {
    source *source = find_or_add(list, path);
    if (!source) return error_no_memory(error);

    // The stamp comes first, so that an edit during the read shows at the next poll.
    if (reads_from_disk(list)) source->stamp = system_stamp(path);
    skulk_status status = file_read(&list->files, &list->memory, path, limit, out, error);
    source->read_digest = digest_of(status, out);
    source->polled_digest = source->read_digest;
    source->is_settled = false;
    return status;
}

skulk_status sources_push(lua_State *L, source_list *list, const char *folder, const char *name,
                          skulk_error *error) {
    char *path = file_join(&list->memory, folder, name);
    if (!path) return error_no_memory(error);

    skulk_bytes file = {0};
    skulk_status status = sources_read(list, path, MOST_STRING_BYTES, &file, error);
    if (status == SKULK_OK && !stack_try_push_string(L, file.data, file.size))
        status = error_no_memory(error);

    skulk_bytes_free(&file);
    memory_free(&list->memory, path);
    return status;
}

// Whether the host's stamp shows that the file is as it was at the last poll. A stamp may be too coarse to
// show a write just after it was taken, so it is believed only when it has been seen twice.
static bool host_says_unchanged(const source_list *list, source *source) {
    uint64_t stamp = list->host_stamp(list->files.user, source->path);
    bool is_same = stamp != 0 && stamp == source->host_stamp;
    bool was_settled = source->is_settled;
    source->host_stamp = stamp;
    source->is_settled = is_same;
    return is_same && was_settled;
}

// Gives the digest of what the file holds now.
static uint64_t poll_source(const source_list *list, source *source) {
    if (reads_from_disk(list)) {
        file_stamp stamp = system_stamp(source->path);
        bool has_same_stamp = file_stamps_equal(stamp, source->stamp);
        bool is_cheap_to_read = stamp.exists && stamp.size <= SMALL_FILE_BYTES;
        source->stamp = stamp;
        if (has_same_stamp && !is_cheap_to_read) return source->polled_digest;
    } else if (list->host_stamp && host_says_unchanged(list, source)) {
        return source->polled_digest;
    }

    // Running out of memory says nothing about the file.
    skulk_bytes file = {0};
    skulk_status status =
        file_read(&list->files, &list->memory, source->path, MOST_SOURCE_BYTES, &file, NULL);
    if (status == SKULK_NO_MEMORY) source->is_settled = false;
    uint64_t digest = status == SKULK_NO_MEMORY ? source->polled_digest : digest_of(status, &file);
    skulk_bytes_free(&file);
    return digest;
}

source_change sources_poll(source_list *list) {
    source_change change = SOURCES_UNCHANGED;
    for (uint32_t i = 0; i < list->sources.count; i++) {
        source *source = &list->sources.items[i];
        uint64_t digest = poll_source(list, source);
        if (digest != source->read_digest && change != SOURCES_CHANGING)
            change = digest == source->polled_digest ? SOURCES_CHANGED : SOURCES_CHANGING;
        source->polled_digest = digest;
    }
    return change;
}

void sources_accept(source_list *list) {
    for (uint32_t i = 0; i < list->sources.count; i++) {
        source *source = &list->sources.items[i];
        source->read_digest = source->polled_digest;
    }
}

void sources_free(source_list *list) {
    for (uint32_t i = 0; i < list->sources.count; i++)
        memory_free(&list->memory, list->sources.items[i].path);
    array_free(&list->memory, &list->sources);
    *list = (source_list){0};
}
