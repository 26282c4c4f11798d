#include "lua/engine/sources.h"

#include "platform/files.h"

#include <string.h>

enum { SMALL_FILE = 64 << 10 };

// 0 stands for a file that could not be read.
static uint64_t digest(skulk_status status, const skulk_bytes *file) {
    if (status != SKULK_OK) return 0;
    const unsigned char *at = file->data;
    uint64_t hash = file->size;
    for (size_t left = file->size; left > 0;) {
        uint64_t word = 0;
        size_t size = left < sizeof word ? left : sizeof word;
        memcpy(&word, at, size);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
        at += size;
        left -= size;
    }
    return hash | 1;
}

static source *find_or_add(source_list *list, const char *path) {
    for (size_t i = 0; i < list->sources.count; i++)
        if (strcmp(list->sources.items[i].path, path) == 0) return &list->sources.items[i];
    char *copy = memory_copy_span(&list->heap, path, strlen(path));
    if (copy && array_push(&list->heap, &list->sources, (source){.path = copy}))
        return &list->sources.items[list->sources.count - 1];
    memory_free(&list->heap, copy);
    return NULL;
}

skulk_status sources_read(source_list *list, const char *path, size_t limit, skulk_bytes *out,
                          skulk_error *error) {
    source *known = find_or_add(list, path);
    if (!known) return error_no_memory(error);
    if (!list->files.read) known->stamp = system_stamp(path);
    skulk_status status = file_read(&list->files, &list->heap, path, limit, out, error);
    known->read = known->seen = digest(status, out);
    return status;
}

skulk_status sources_push(lua_State *L, source_list *list, const char *folder, const char *name,
                          skulk_error *error) {
    skulk_bytes file = {0};
    char *path = file_join(&list->heap, folder, name);
    skulk_status status =
        path ? sources_read(list, path, MOST_STRING_BYTES, &file, error) : error_no_memory(error);
    if (status == SKULK_OK && !stack_try_push_string(L, file.data, file.size))
        status = error_no_memory(error);
    skulk_bytes_free(&file);
    memory_free(&list->heap, path);
    return status;
}

static uint64_t look_at(const source_list *list, source *known) {
    if (!list->files.read) {
        file_stamp stamp = system_stamp(known->path);
        bool is_same = file_stamps_equal(stamp, known->stamp);
        known->stamp = stamp;
        if (is_same && (!stamp.exists || stamp.size > SMALL_FILE)) return known->seen;
    }
    skulk_bytes file = {0};
    skulk_status status = file_read(&list->files, &list->heap, known->path, LARGEST_SOURCE, &file, NULL);
    uint64_t found = status == SKULK_NO_MEMORY ? known->seen : digest(status, &file);
    skulk_bytes_free(&file);
    return found;
}

source_news sources_look(source_list *list) {
    source_news news = SOURCES_SAME;
    for (size_t i = 0; i < list->sources.count; i++) {
        source *known = &list->sources.items[i];
        uint64_t found = look_at(list, known);
        if (found != known->read && news != SOURCES_CHANGING)
            news = found == known->seen ? SOURCES_CHANGED : SOURCES_CHANGING;
        known->seen = found;
    }
    return news;
}

void sources_accept(source_list *list) {
    for (size_t i = 0; i < list->sources.count; i++)
        list->sources.items[i].read = list->sources.items[i].seen;
}

void sources_free(source_list *list) {
    for (size_t i = 0; i < list->sources.count; i++) memory_free(&list->heap, list->sources.items[i].path);
    memory_free(&list->heap, list->sources.items);
    *list = (source_list){0};
}
