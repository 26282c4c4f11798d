#include "base/names.h"

#include "base/error.h"

#include <string.h>

enum { MOST_PINNED = 1 << 18 };

// FNV-1a.
static uint32_t hash_text(const char *text) {
    uint32_t hash = 2166136261U;
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * 16777619U;
    return hash;
}

static uint32_t *bucket_of(const name_table *names, uint32_t hash) {
    return &names->buckets[hash & (names->bucket_count - 1)];
}

uint32_t names_find(const name_table *names, const char *text) {
    if (names->bucket_count == 0) return NONE;
    uint32_t hash = hash_text(text);
    for (uint32_t link = *bucket_of(names, hash); link != 0; link = names->entries.items[link - 1].next) {
        const name_entry *entry = &names->entries.items[link - 1];
        if (entry->hash == hash && strcmp(entry->text, text) == 0) return link - 1;
    }
    return NONE;
}

static void link_entry(name_table *names, uint32_t name) {
    name_entry *entry = &names->entries.items[name];
    entry->next = *bucket_of(names, entry->hash);
    *bucket_of(names, entry->hash) = name + 1;
}

static bool make_room(name_table *names) {
    if (names->first_free != 0) return true;
    if (!array_reserve(names->memory, &names->entries, names->entries.count + 1)) return false;
    if (names->entries.count < names->bucket_count / 2) return true;
    uint32_t count = names->bucket_count ? names->bucket_count * 2 : 128;
    uint32_t *buckets = memory_zeroed(names->memory, count, sizeof *buckets);
    if (!buckets) return false;
    memory_free(names->memory, names->buckets);
    names->buckets = buckets;
    names->bucket_count = count;
    for (uint32_t name = 0; name < names->entries.count; name++) link_entry(names, name);
    return true;
}

skulk_status names_hold(name_table *names, const char *text, const char *what, uint32_t *out,
                        skulk_error *error) {
    if (!text || !*text) return error_set(error, SKULK_INVALID, "%s is %s", what, text ? "empty" : "NULL");
    *out = names_find(names, text);
    if (*out != NONE) {
        names_retain(names, *out);
        return SKULK_OK;
    }
    if (strlen(text) > NAME_MOST_BYTES)
        return error_set(error, SKULK_LIMIT, "%s \"%.20s...\" is longer than %d bytes", what, text,
                         NAME_MOST_BYTES);
    char *copy = make_room(names) ? memory_copy_text(names->memory, text) : NULL;
    if (!copy) return error_no_memory(error);
    *out = names->first_free != 0 ? names->first_free - 1 : names->entries.count++;
    if (names->first_free != 0) names->first_free = names->entries.items[*out].next;
    names->entries.items[*out] = (name_entry){copy, hash_text(text), 1, 0};
    link_entry(names, *out);
    return SKULK_OK;
}

skulk_status names_pin(name_table *names, const char *text, const char *what, uint32_t *out,
                       skulk_error *error) {
    uint32_t name;
    TRY(names_hold(names, text, what, &name, error));
    if (names->entries.items[name].holders != NONE) {
        if (names->pinned == MOST_PINNED) {
            names_release(names, name);
            return error_set(error, SKULK_LIMIT,
                             "%s: a world has at most %d different tags, states and behaviours", what,
                             MOST_PINNED);
        }
        names->entries.items[name].holders = NONE;
        names->pinned++;
    }
    *out = name;
    return SKULK_OK;
}

void names_retain(name_table *names, uint32_t name) {
    if (name != NONE && names->entries.items[name].holders != NONE) names->entries.items[name].holders++;
}

void names_release(name_table *names, uint32_t name) {
    if (name == NONE) return;
    name_entry *entry = &names->entries.items[name];
    if (entry->holders == NONE || --entry->holders > 0) return;
    uint32_t *link = bucket_of(names, entry->hash);
    while (*link != name + 1) link = &names->entries.items[*link - 1].next;
    *link = entry->next;
    memory_free(names->memory, entry->text);
    *entry = (name_entry){.next = names->first_free};
    names->first_free = name + 1;
}

void names_free(name_table *names) {
    for (uint32_t name = 0; name < names->entries.count; name++)
        memory_free(names->memory, names->entries.items[name].text);
    array_free(names->memory, &names->entries);
    memory_free(names->memory, names->buckets);
    *names = (name_table){.memory = names->memory};
}
