// The table of names: a hash table with chaining, whose free entries form a chain of their own.
#include "base/names.h"

#include "base/error.h"

#include <string.h>

enum { MOST_PINNED = 1 << 18, FIRST_BUCKET_COUNT = 128, CHAIN_END = 0 };

// The count of holders that marks a pinned name.
#define PINNED NONE

// The 32-bit FNV-1a hash.
static uint32_t hash_text(const char *text) {
    const uint32_t offset_basis = 2166136261U;
    const uint32_t prime = 16777619U;

    uint32_t hash = offset_basis;
    for (; *text; text++) hash = (hash ^ (uint8_t)*text) * prime;
    return hash;
}

static uint32_t link_to(uint32_t name) { return name + 1; }
static uint32_t name_at(uint32_t link) { return link - 1; }

static name_entry *held_entry(const name_table *names, uint32_t name) {
    name_entry *entry = &array_at(&names->entries, name);
    ASSERT(entry->holders > 0);
    return entry;
}

static uint32_t *bucket_of(const name_table *names, uint32_t hash) {
    ASSERT(names->bucket_count > 0);
    return &names->buckets[hash & (names->bucket_count - 1)];
}

static void add_to_bucket(name_table *names, uint32_t name) {
    name_entry *entry = held_entry(names, name);
    uint32_t *bucket = bucket_of(names, entry->hash);
    entry->next = *bucket;
    *bucket = link_to(name);
}

static void remove_from_bucket(name_table *names, uint32_t name) {
    const name_entry *entry = &names->entries.items[name];
    uint32_t *link = bucket_of(names, entry->hash);
    while (*link != link_to(name)) link = &held_entry(names, name_at(*link))->next;
    *link = entry->next;
}

uint32_t names_find(const name_table *names, const char *text) {
    if (names->bucket_count == 0) return NONE;

    uint32_t hash = hash_text(text);
    for (uint32_t link = *bucket_of(names, hash); link != CHAIN_END;) {
        const name_entry *entry = held_entry(names, name_at(link));
        if (entry->hash == hash && strcmp(entry->text, text) == 0) return name_at(link);
        link = entry->next;
    }
    return NONE;
}

// No entry may be free, since all of them go into the new buckets.
static bool double_buckets(name_table *names) {
    uint32_t count = names->bucket_count > 0 ? names->bucket_count * 2 : FIRST_BUCKET_COUNT;
    uint32_t *buckets = memory_zeroed(names->memory, count, sizeof *buckets);
    if (!buckets) return false;

    memory_free(names->memory, names->buckets);
    names->buckets = buckets;
    names->bucket_count = count;
    for (uint32_t name = 0; name < names->entries.count; name++) add_to_bucket(names, name);
    return true;
}

// Makes room for one more name. There are always at least twice as many buckets as entries.
static bool reserve_entry(name_table *names) {
    if (names->first_free != CHAIN_END) return true;
    if (!array_reserve(names->memory, &names->entries, names->entries.count + 1)) return false;
    return names->entries.count < names->bucket_count / 2 || double_buckets(names);
}

// Takes the id that reserve_entry made room for.
static uint32_t take_id(name_table *names) {
    if (names->first_free == CHAIN_END) return names->entries.count++;

    uint32_t name = name_at(names->first_free);
    names->first_free = array_at(&names->entries, name).next;
    return name;
}

skulk_status names_hold(name_table *names, const char *text, const char *what, uint32_t *out,
                        skulk_error *error) {
    if (!text) return error_set(error, SKULK_INVALID, "%s is NULL", what);
    if (!*text) return error_set(error, SKULK_INVALID, "%s is empty", what);

    *out = names_find(names, text);
    if (*out != NONE) {
        names_retain(names, *out);
        return SKULK_OK;
    }

    if (strlen(text) > NAME_MOST_BYTES)
        return error_set(error, SKULK_LIMIT, "%s \"%.20s...\" is longer than %d bytes", what, text,
                         NAME_MOST_BYTES);
    if (!reserve_entry(names)) return error_no_memory(error);
    char *copy = memory_copy_text(names->memory, text);
    if (!copy) return error_no_memory(error);

    *out = take_id(names);
    names->entries.items[*out] = (name_entry){.text = copy, .hash = hash_text(text), .holders = 1};
    add_to_bucket(names, *out);
    return SKULK_OK;
}

skulk_status names_pin(name_table *names, const char *text, const char *what, uint32_t *out,
                       skulk_error *error) {
    uint32_t name;
    TRY(names_hold(names, text, what, &name, error));

    name_entry *entry = held_entry(names, name);
    if (entry->holders != PINNED) {
        if (names->pinned == MOST_PINNED) {
            names_release(names, name);
            return error_set(error, SKULK_LIMIT,
                             "%s: a world has at most %d different states, senses and behaviours", what,
                             MOST_PINNED);
        }
        entry->holders = PINNED;
        names->pinned++;
    }

    *out = name;
    return SKULK_OK;
}

void names_keep(name_table *names, uint32_t name) {
    if (name != NONE) held_entry(names, name)->holders = PINNED;
}

void names_retain(name_table *names, uint32_t name) {
    if (name == NONE) return;

    name_entry *entry = held_entry(names, name);
    if (entry->holders != PINNED) entry->holders++;
}

void names_release(name_table *names, uint32_t name) {
    if (name == NONE) return;

    name_entry *entry = held_entry(names, name);
    if (entry->holders == PINNED) return;
    if (--entry->holders > 0) return;

    remove_from_bucket(names, name);
    memory_free(names->memory, entry->text);
    *entry = (name_entry){.next = names->first_free};
    names->first_free = link_to(name);
}

void names_free(name_table *names) {
    for (uint32_t name = 0; name < names->entries.count; name++)
        memory_free(names->memory, names->entries.items[name].text);

    array_free(names->memory, &names->entries);
    memory_free(names->memory, names->buckets);
    *names = (name_table){.memory = names->memory};
}
