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

skulk_value skulk_value_get(skulk_value table, const char *key) {
    if (table.kind != SKULK_TABLE || !table.as.table.entries || !key) return skulk_nil();
    size_t length = strlen(key);
    for (size_t i = 0; i < table.as.table.count; i++) {
        const skulk_entry *entry = &table.as.table.entries[i];
        if (entry->key.kind == SKULK_STRING && entry->key.as.string.length == length &&
            memcmp(entry->key.as.string.text, key, length) == 0)
            return entry->value;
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
                                     "a point", "an agent",  "a table",  "a table"};
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "no value";
}

// Blocks are handed out in multiples of this, so that the entries after a string stay aligned.
static size_t padded(size_t size) { return (size + 7) & ~(size_t)7; }

static const char TOO_LARGE[] = "is larger than 16 MiB",
                  TOO_DEEP[] = "nests tables more than 32 deep, or holds itself";

// Adds the block that `value` needs to `size`, and returns what is wrong with it, or NULL.
static const char *measure(const skulk_value *value, int depth, size_t *size) {
    if ((unsigned)value->kind > SKULK_OBJECT) return "holds a value of no known kind";
    if (value->kind == SKULK_OBJECT && depth > 0) return "holds a script's object inside a table";
    if (value->kind == SKULK_NUMBER && isnan(value->as.number)) return depth > 0 ? "holds NaN" : "is NaN";
    if (value->kind == SKULK_POINT && !vec3_is_finite(value->as.point))
        return "holds a point with NaN or infinity";
    if (value->kind == SKULK_STRING) {
        if (!value->as.string.text) return "holds a string whose text is NULL";
        if (value->as.string.length > VALUE_MOST_BYTES) return TOO_LARGE;
        *size += padded(value->as.string.length + 1);
    } else if (value->kind == SKULK_TABLE) {
        size_t count = value->as.table.count;
        if (count > 0 && !value->as.table.entries) return "holds a table whose entries are NULL";
        if (depth >= VALUE_MOST_DEPTH) return TOO_DEEP;
        if (count > VALUE_MOST_BYTES / sizeof(skulk_entry)) return TOO_LARGE;
        *size += count * sizeof(skulk_entry);
        for (size_t i = 0; i < count; i++) {
            const skulk_entry *entry = &value->as.table.entries[i];
            const char *wrong = entry->key.kind != SKULK_NIL ? measure(&entry->key, depth + 1, size)
                                                             : "holds a table with nil as a key";
            if (!wrong) wrong = measure(&entry->value, depth + 1, size);
            if (wrong) return wrong;
        }
    }
    return *size > VALUE_MOST_BYTES ? TOO_LARGE : NULL;
}

size_t value_size(const skulk_value *copy) {
    size_t size = 0;
    measure(copy, 0, &size);
    return size;
}

static skulk_value place_string(const char *text, size_t length, char **room) {
    char *copy = *room;
    memcpy(copy, text, length);
    copy[length] = '\0';
    *room += padded(length + 1);
    return (skulk_value){SKULK_STRING, {.string = {copy, length}}};
}

static skulk_entry *place_entries(size_t count, char **room) {
    void *entries = *room;
    *room += count * sizeof(skulk_entry);
    return entries;
}

static skulk_value place(const skulk_value *value, char **room) {
    if (value->kind == SKULK_STRING)
        return place_string(value->as.string.text, value->as.string.length, room);
    if (value->kind != SKULK_TABLE) return *value;
    skulk_entry *entries = place_entries(value->as.table.count, room);
    for (size_t i = 0; i < value->as.table.count; i++) {
        entries[i].key = place(&value->as.table.entries[i].key, room);
        entries[i].value = place(&value->as.table.entries[i].value, room);
    }
    return skulk_table(entries, value->as.table.count);
}

static bool has_block(skulk_kind kind) { return kind == SKULK_STRING || kind == SKULK_TABLE; }

skulk_status value_copy(const skulk_allocator *memory, const skulk_value *value, const char *what,
                        skulk_value *out, skulk_error *error) {
    size_t size = 0;
    const char *wrong = measure(value, 0, &size);
    skulk_status status = wrong == TOO_LARGE || wrong == TOO_DEEP ? SKULK_LIMIT : SKULK_INVALID;
    if (wrong) return error_set(error, status, "%s %s", what, wrong);
    if (!has_block(value->kind)) {
        *out = *value;
        return SKULK_OK;
    }
    char *room = memory_take(memory, size, 1);
    if (!room) return error_no_memory(error);
    *out = place(value, &room);
    return SKULK_OK;
}

void value_free(const skulk_allocator *memory, skulk_value *copy) {
    if (copy->kind == SKULK_STRING) memory_free(memory, (void *)copy->as.string.text);
    if (copy->kind == SKULK_TABLE) memory_free(memory, (void *)copy->as.table.entries);
    *copy = skulk_nil();
}

void value_write(writer *out, const skulk_value *value) {
    write_u8(out, (uint8_t)value->kind);
    switch (value->kind) {
    case SKULK_NIL: break;
    case SKULK_BOOLEAN: write_u8(out, value->as.boolean); break;
    case SKULK_INTEGER: write_u64(out, (uint64_t)value->as.integer); break;
    case SKULK_NUMBER: write_f64(out, value->as.number); break;
    case SKULK_POINT: write_vec3(out, value->as.point); break;
    case SKULK_OBJECT: write_u32(out, value->as.object); break;
    case SKULK_AGENT:
        write_u64(out, value->as.agent.serial);
        write_u32(out, value->as.agent.slot);
        break;
    case SKULK_STRING:
        write_u32(out, (uint32_t)value->as.string.length);
        write_raw(out, value->as.string.text, value->as.string.length);
        break;
    case SKULK_TABLE:
        write_u32(out, (uint32_t)value->as.table.count);
        for (size_t i = 0; i < value->as.table.count; i++) {
            value_write(out, &value->as.table.entries[i].key);
            value_write(out, &value->as.table.entries[i].value);
        }
        break;
    }
}

// A value is read twice: first with no room, to check it and find its size, then into its block.
typedef struct decoding {
    reader *in;
    uint32_t world;
    size_t size;
    char *room;
} decoding;

static skulk_value decode(decoding *d, int depth);

static skulk_value decode_table(decoding *d, int depth) {
    uint32_t count = read_count(d->in, 2);
    if (!read_check(d->in, depth < VALUE_MOST_DEPTH && count <= VALUE_MOST_BYTES / sizeof(skulk_entry)))
        return skulk_nil();
    d->size += count * sizeof(skulk_entry);
    skulk_entry *entries = d->room ? place_entries(count, &d->room) : NULL;
    for (uint32_t i = 0; i < count && read_check(d->in, d->size <= VALUE_MOST_BYTES); i++) {
        skulk_entry entry;
        entry.key = decode(d, depth + 1);
        entry.value = decode(d, depth + 1);
        read_check(d->in, entry.key.kind != SKULK_NIL);
        if (entries) entries[i] = entry;
    }
    return skulk_table(entries, count);
}

static skulk_value decode(decoding *d, int depth) {
    switch (read_u8(d->in)) {
    case SKULK_NIL: return skulk_nil();
    case SKULK_BOOLEAN: return skulk_boolean(read_u8(d->in) != 0);
    case SKULK_INTEGER: return skulk_integer((int64_t)read_u64(d->in));
    case SKULK_NUMBER: {
        double number = read_f64(d->in);
        read_check(d->in, !isnan(number));
        return skulk_number(number);
    }
    case SKULK_POINT: return skulk_point(read_vec3(d->in));
    case SKULK_TABLE: return decode_table(d, depth);
    case SKULK_OBJECT:
        read_check(d->in, depth == 0);
        return (skulk_value){SKULK_OBJECT, {.object = read_u32(d->in)}};
    case SKULK_AGENT: {
        uint64_t serial = read_u64(d->in);
        return skulk_agent_value((skulk_agent){serial, read_u32(d->in), d->world});
    }
    case SKULK_STRING: {
        uint32_t length = read_count(d->in, 1);
        const char *text = read_raw(d->in, length);
        d->size += padded((size_t)length + 1);
        return d->room ? place_string(text, length, &d->room) : skulk_string("");
    }
    default: read_check(d->in, false); return skulk_nil();
    }
}

bool value_read(const skulk_allocator *memory, reader *in, uint32_t world, skulk_value *out) {
    reader again = *in;
    decoding first = {.in = in, .world = world};
    skulk_value value = decode(&first, 0);
    *out = skulk_nil();
    if (!read_check(in, first.size <= VALUE_MOST_BYTES)) return true;
    if (has_block(value.kind)) {
        decoding second = {.in = &again, .world = world, .room = memory_take(memory, first.size, 1)};
        if (!second.room) return false;
        value = decode(&second, 0);
    }
    *out = value;
    return true;
}
