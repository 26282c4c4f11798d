// Values: the public calls that make and read them, copies that own their memory, and the encoded form.
#include "base/value.h"

#include "base/error.h"

#include <string.h>

skulk_value skulk_nil(void) { return (skulk_value){.kind = SKULK_NIL}; }
skulk_value skulk_boolean(bool boolean) { return (skulk_value){SKULK_BOOLEAN, {.boolean = boolean}}; }
skulk_value skulk_integer(int64_t integer) { return (skulk_value){SKULK_INTEGER, {.integer = integer}}; }
skulk_value skulk_number(double number) { return (skulk_value){SKULK_NUMBER, {.number = number}}; }
skulk_value skulk_point(skulk_vec point) { return (skulk_value){SKULK_POINT, {.point = point}}; }

skulk_value skulk_agent_value(skulk_agent agent) {
    return agent.serial ? (skulk_value){SKULK_AGENT, {.agent = agent}} : skulk_nil();
}

skulk_value skulk_string(const char *text) {
    return text ? (skulk_value){SKULK_STRING, {.string = {text, strlen(text)}}} : skulk_nil();
}

skulk_value skulk_table(const skulk_entry *entries, size_t count) {
    return (skulk_value){SKULK_TABLE, {.table = {entries, count}}};
}

skulk_value skulk_handle(const char *type, uint64_t id) {
    return (skulk_value){SKULK_HANDLE, {.handle = {type, id}}};
}

skulk_value skulk_value_get(skulk_value table, const char *key) {
    if (table.kind != SKULK_TABLE || !table.as.table.entries || !key) return skulk_nil();

    size_t length = strlen(key);
    for (size_t i = 0; i < table.as.table.count; i++) {
        const skulk_entry *entry = &table.as.table.entries[i];
        bool may_match = entry->key.kind == SKULK_STRING && entry->key.as.string.length == length;
        if (may_match && memcmp(entry->key.as.string.text, key, length) == 0) return entry->value;
    }
    return skulk_nil();
}

double skulk_value_number(skulk_value value, double otherwise) {
    if (value.kind == SKULK_INTEGER) return (double)value.as.integer;
    return value.kind == SKULK_NUMBER ? value.as.number : otherwise;
}

void skulk_spawn_init(skulk_spawn *spawn) {
    if (spawn) *spawn = (skulk_spawn){.size = sizeof *spawn, .has_body = true};
}

const char *value_kind_name(skulk_kind kind) {
    static const char names[][12] = {"nil",     "a boolean", "a number", "a number", "a string",
                                     "a point", "an agent",  "a table",  "a table",  "a handle"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "no value";
}

bool value_handles_are_equal(const skulk_value *a, const skulk_value *b) {
    ASSERT(a->kind == SKULK_HANDLE && b->kind == SKULK_HANDLE);
    return a->as.handle.id == b->as.handle.id && strcmp(a->as.handle.type, b->as.handle.type) == 0;
}

// Copies.

enum { MOST_ENTRIES = VALUE_MOST_BYTES / sizeof(skulk_entry) };

/// The parts of a block start at multiples of this, so that the entries after a string stay aligned.
enum { BLOCK_ALIGNMENT = 8 };

static size_t padded(size_t size) { return (size + BLOCK_ALIGNMENT - 1) & ~(size_t)(BLOCK_ALIGNMENT - 1); }

// These two problems are limits, and are told from the others by their addresses.
static const char TOO_LARGE[] = "is larger than 16 MiB";
static const char TOO_DEEP[] = "nests tables more than 32 deep, or holds itself";

static const char *measure(const skulk_value *value, int depth, size_t *size);

static const char *measure_string(const skulk_value *string, size_t *size) {
    if (!string->as.string.text) return "holds a string whose text is NULL";
    if (string->as.string.length > VALUE_MOST_BYTES) return TOO_LARGE;

    *size += padded(string->as.string.length + 1);
    return *size > VALUE_MOST_BYTES ? TOO_LARGE : NULL;
}

static const char *measure_handle(const skulk_value *handle, size_t *size) {
    size_t length = handle->as.handle.type ? strlen(handle->as.handle.type) : 0;
    if (length == 0 || length > SKULK_MOST_TYPE_BYTES)
        return "holds a handle whose type is not a name of 1 to 63 bytes";

    *size += padded(length + 1);
    return *size > VALUE_MOST_BYTES ? TOO_LARGE : NULL;
}

static const char *measure_table(const skulk_value *table, int depth, size_t *size) {
    size_t count = table->as.table.count;
    if (count > 0 && !table->as.table.entries) return "holds a table whose entries are NULL";
    if (depth >= VALUE_MOST_DEPTH) return TOO_DEEP;
    if (count > MOST_ENTRIES) return TOO_LARGE;

    *size += count * sizeof(skulk_entry);
    for (size_t i = 0; i < count; i++) {
        const skulk_entry *entry = &table->as.table.entries[i];
        if (entry->key.kind == SKULK_NIL) return "holds a table with nil as a key";

        const char *problem = measure(&entry->key, depth + 1, size);
        if (!problem) problem = measure(&entry->value, depth + 1, size);
        if (problem) return problem;
    }
    return *size > VALUE_MOST_BYTES ? TOO_LARGE : NULL;
}

/// Adds the room that `value` needs in a block to `size`. Returns what is wrong with the value, or NULL.
static const char *measure(const skulk_value *value, int depth, size_t *size) {
    skulk_kind kind = value->kind;
    if (kind == SKULK_STRING) return measure_string(value, size);
    if (kind == SKULK_TABLE) return measure_table(value, depth, size);
    if (kind == SKULK_HANDLE) return measure_handle(value, size);

    if ((unsigned)kind > SKULK_OBJECT) return "holds a value of no known kind";
    if (kind == SKULK_OBJECT && depth > 0) return "holds a script's object inside a table";
    if (kind == SKULK_NUMBER && isnan(value->as.number)) return depth > 0 ? "holds NaN" : "is NaN";
    if (kind == SKULK_POINT && !vec3_is_finite(value->as.point)) return "holds a point with NaN or infinity";
    return *size > VALUE_MOST_BYTES ? TOO_LARGE : NULL;
}

size_t value_size(const skulk_value *copy) {
    size_t size = 0;
    measure(copy, 0, &size);
    return size;
}

// Each of the next four copies into the unused part of a block, at `*room`, and moves that on.

static skulk_value place_string(const char *text, size_t length, char **room) {
    char *copy = *room;
    memcpy(copy, text, length);
    copy[length] = '\0';
    *room += padded(length + 1);
    return (skulk_value){SKULK_STRING, {.string = {copy, length}}};
}

static skulk_value place_handle(const char *type, size_t length, uint64_t id, char **room) {
    return skulk_handle(place_string(type, length, room).as.string.text, id);
}

static skulk_entry *place_entries(size_t count, char **room) {
    void *entries = *room;
    *room += count * sizeof(skulk_entry);
    return entries;
}

static skulk_value place(const skulk_value *value, char **room) {
    if (value->kind == SKULK_STRING)
        return place_string(value->as.string.text, value->as.string.length, room);
    if (value->kind == SKULK_HANDLE)
        return place_handle(value->as.handle.type, strlen(value->as.handle.type), value->as.handle.id, room);
    if (value->kind != SKULK_TABLE) return *value;

    skulk_entry *entries = place_entries(value->as.table.count, room);
    for (size_t i = 0; i < value->as.table.count; i++) {
        entries[i].key = place(&value->as.table.entries[i].key, room);
        entries[i].value = place(&value->as.table.entries[i].value, room);
    }
    return skulk_table(entries, value->as.table.count);
}

static bool has_block(skulk_kind kind) {
    return kind == SKULK_STRING || kind == SKULK_TABLE || kind == SKULK_HANDLE;
}

skulk_status value_copy(const skulk_allocator *memory, const skulk_value *value, const char *what,
                        skulk_value *out, skulk_error *error) {
    size_t size = 0;
    const char *problem = measure(value, 0, &size);
    if (problem) {
        skulk_status status = problem == TOO_LARGE || problem == TOO_DEEP ? SKULK_LIMIT : SKULK_INVALID;
        return error_set(error, status, "%s %s", what, problem);
    }

    if (!has_block(value->kind)) {
        *out = *value;
        return SKULK_OK;
    }

    // The outermost string or table comes first in the block, so freeing that frees all.
    char *block = memory_take(memory, size, 1);
    if (!block) return error_no_memory(error);
    char *room = block;
    *out = place(value, &room);
    ASSERT(room == block + size);
    return SKULK_OK;
}

void value_free(const skulk_allocator *memory, skulk_value *copy) {
    if (copy->kind == SKULK_STRING) memory_free(memory, (void *)copy->as.string.text);
    if (copy->kind == SKULK_TABLE) memory_free(memory, (void *)copy->as.table.entries);
    if (copy->kind == SKULK_HANDLE) memory_free(memory, (void *)copy->as.handle.type);
    *copy = skulk_nil();
}

// The encoded form.

/// The first byte of an encoded value. Saves and baked levels hold these numbers, so they never change.
enum {
    TAG_NIL = 0,
    TAG_BOOLEAN = 1,
    TAG_INTEGER = 2,
    TAG_NUMBER = 3,
    TAG_STRING = 4,
    TAG_POINT = 5,
    TAG_AGENT = 6,
    TAG_TABLE = 7,
    TAG_OBJECT = 8,
    TAG_HANDLE = 9
};

/// An encoded entry has at least the tags of its key and its value.
enum { LEAST_ENCODED_ENTRY_SIZE = 2 };

void value_write(writer *out, const skulk_value *value) {
    switch (value->kind) {
    case SKULK_NIL: write_u8(out, TAG_NIL); break;
    case SKULK_BOOLEAN:
        write_u8(out, TAG_BOOLEAN);
        write_u8(out, value->as.boolean);
        break;
    case SKULK_INTEGER:
        write_u8(out, TAG_INTEGER);
        write_u64(out, (uint64_t)value->as.integer);
        break;
    case SKULK_NUMBER:
        write_u8(out, TAG_NUMBER);
        write_f64(out, value->as.number);
        break;
    case SKULK_STRING:
        write_u8(out, TAG_STRING);
        write_u32(out, (uint32_t)value->as.string.length);
        write_raw(out, value->as.string.text, value->as.string.length);
        break;
    case SKULK_POINT:
        write_u8(out, TAG_POINT);
        write_vec3(out, value->as.point);
        break;
    case SKULK_AGENT:
        write_u8(out, TAG_AGENT);
        write_u64(out, value->as.agent.serial);
        write_u32(out, value->as.agent.slot);
        break;
    case SKULK_TABLE:
        write_u8(out, TAG_TABLE);
        write_u32(out, (uint32_t)value->as.table.count);
        for (size_t i = 0; i < value->as.table.count; i++) {
            value_write(out, &value->as.table.entries[i].key);
            value_write(out, &value->as.table.entries[i].value);
        }
        break;
    case SKULK_OBJECT:
        write_u8(out, TAG_OBJECT);
        write_u32(out, value->as.object);
        break;
    case SKULK_HANDLE:
        write_u8(out, TAG_HANDLE);
        write_u8(out, (uint8_t)strlen(value->as.handle.type));
        write_raw(out, value->as.handle.type, strlen(value->as.handle.type));
        write_u64(out, value->as.handle.id);
        break;
    }
}

/// A value is decoded twice: first with no room, to check it and find its block's size, and then for good.
typedef struct decoder {
    reader *in;
    uint32_t world;
    size_t block_size;
    char *room; ///< The unused part of the block, or NULL.
} decoder;

static skulk_value decode(decoder *decoder, int depth);

static skulk_value decode_string(decoder *decoder) {
    uint32_t length = read_count(decoder->in, 1);
    const char *text = read_raw(decoder->in, length);
    decoder->block_size += padded((size_t)length + 1);
    return decoder->room ? place_string(text, length, &decoder->room) : skulk_string("");
}

static skulk_value decode_handle(decoder *decoder) {
    reader *in = decoder->in;
    size_t length = read_u8(in);
    const char *type = read_raw(in, length);
    uint64_t id = read_u64(in);
    bool is_name =
        !in->failed && length > 0 && length <= SKULK_MOST_TYPE_BYTES && !memchr(type, '\0', length);
    if (!read_check(in, is_name)) return skulk_nil();

    decoder->block_size += padded(length + 1);
    return decoder->room ? place_handle(type, length, id, &decoder->room) : skulk_handle("", id);
}

static skulk_value decode_table(decoder *decoder, int depth) {
    reader *in = decoder->in;
    uint32_t count = read_count(in, LEAST_ENCODED_ENTRY_SIZE);
    if (!read_check(in, depth < VALUE_MOST_DEPTH && count <= MOST_ENTRIES)) return skulk_nil();

    decoder->block_size += count * sizeof(skulk_entry);
    skulk_entry *entries = decoder->room ? place_entries(count, &decoder->room) : NULL;

    for (uint32_t i = 0; i < count; i++) {
        if (!read_check(in, decoder->block_size <= VALUE_MOST_BYTES)) break;
        skulk_entry entry;
        entry.key = decode(decoder, depth + 1);
        entry.value = decode(decoder, depth + 1);
        read_check(in, entry.key.kind != SKULK_NIL);
        if (entries) entries[i] = entry;
    }
    return skulk_table(entries, count);
}

static skulk_value decode(decoder *decoder, int depth) {
    reader *in = decoder->in;
    switch (read_u8(in)) {
    case TAG_NIL: return skulk_nil();
    case TAG_BOOLEAN: return skulk_boolean(read_u8(in) != 0);
    case TAG_INTEGER: return skulk_integer((int64_t)read_u64(in));
    case TAG_NUMBER: {
        double number = read_f64(in);
        read_check(in, !isnan(number));
        return skulk_number(number);
    }
    case TAG_STRING: return decode_string(decoder);
    case TAG_POINT: return skulk_point(read_vec3(in));
    case TAG_AGENT: {
        uint64_t serial = read_u64(in);
        uint32_t slot = read_u32(in);
        return skulk_agent_value((skulk_agent){serial, slot, decoder->world});
    }
    case TAG_TABLE: return decode_table(decoder, depth);
    case TAG_OBJECT: read_check(in, depth == 0); return (skulk_value){SKULK_OBJECT, {.object = read_u32(in)}};
    case TAG_HANDLE: return decode_handle(decoder);
    default: read_check(in, false); return skulk_nil();
    }
}

encoded_value value_scan(reader *in) {
    encoded_value encoded = {.bytes = *in};
    decoder scanner = {.in = in};
    encoded.has_block = has_block(decode(&scanner, 0).kind);
    encoded.block_size = scanner.block_size;
    read_check(in, encoded.block_size <= VALUE_MOST_BYTES);
    return encoded;
}

bool value_decode(const skulk_allocator *memory, const encoded_value *encoded, uint32_t world,
                  skulk_value *out) {
    reader in = encoded->bytes;
    decoder decoder = {.in = &in, .world = world};
    *out = skulk_nil();
    if (encoded->has_block) {
        decoder.room = memory_take(memory, encoded->block_size, 1);
        if (!decoder.room) return false;
    }

    *out = decode(&decoder, 0);
    ASSERT(!in.failed && decoder.block_size == encoded->block_size);
    return true;
}

bool value_read(const skulk_allocator *memory, reader *in, uint32_t world, skulk_value *out) {
    encoded_value encoded = value_scan(in);
    *out = skulk_nil();
    return in->failed || value_decode(memory, &encoded, world, out);
}
