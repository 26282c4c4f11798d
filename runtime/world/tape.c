// Writes and reads the items of a tape. What is read may be any bytes at all, and what is written any
// arguments of a host's.
#include "world/tape.h"

#include "base/random.h"
#include "base/value.h"
#include "brain/agents.h"
#include "brain/recording.h"
#include "mesh/piece.h"

enum {
    VARINT_BITS = 7,
    VARINT_CONTINUES = 1 << VARINT_BITS,
    LEAST_SHARED_BYTES = 64, ///< Shorter ones are written each time.
    MOST_LIST_ITEMS = 1 << 24,

    // A value may be a little past the core's limits, since a host function's result is not held to them.
    MOST_VALUE_DEPTH = VALUE_MOST_DEPTH + 8,
    MOST_VALUE_ENTRIES = 1 << 20,
    MOST_STRING_BYTES = 4 * VALUE_MOST_BYTES
};

tape tape_for_writing(const skulk_allocator *memory, brain *brain) {
    return (tape){.memory = memory, .brain = brain, .out.memory = memory};
}

tape tape_for_reading(const skulk_allocator *memory, brain *brain, reader in) {
    return (tape){.memory = memory, .brain = brain, .is_reading = true, .in = in, .first = in.at};
}

void tape_free(tape *tape) {
    array_free(tape->memory, &tape->out.bytes);
    array_free(tape->memory, &tape->removed);
    map_free(tape->memory, &tape->written);
}

void tape_scratch_free(const skulk_allocator *memory, tape_scratch *scratch) {
    for (uint32_t i = 0; i < scratch->blocks.count; i++) memory_free(memory, scratch->blocks.items[i]);
    array_free(memory, &scratch->blocks);
    skulk_level_destroy(scratch->level);
    skulk_piece_destroy(scratch->piece);
    *scratch = (tape_scratch){0};
}

bool tape_check(tape *tape, bool holds) {
    if (!holds && tape->is_reading) tape->in.failed = true;
    if (!holds && !tape->is_reading) tape->is_malformed = true;
    return !tape_has_failed(tape);
}

static void run_out_of_memory(tape *tape) {
    tape->is_out_of_memory = true;
    tape->in.failed = tape->out.failed = true;
}

void tape_rewind(tape *tape, uint32_t count) {
    // Nothing may refer to bytes that are gone.
    if (tape->out.bytes.count - count >= LEAST_SHARED_BYTES) map_free(tape->memory, &tape->written);
    tape->out.bytes.count = count;
}

void *tape_allocate(tape *tape, size_t count, size_t item_size) {
    tape_scratch *scratch = tape->scratch;
    void *block = memory_zeroed(tape->memory, count, item_size);
    if (block && array_push(tape->memory, &scratch->blocks, block)) return block;

    memory_free(tape->memory, block);
    run_out_of_memory(tape);
    return NULL;
}

// Numbers.

static void write_varint(writer *out, uint64_t varint) {
    for (; varint >= VARINT_CONTINUES; varint >>= VARINT_BITS)
        write_u8(out, (uint8_t)(varint | VARINT_CONTINUES));
    write_u8(out, (uint8_t)varint);
}

static uint64_t read_varint(reader *in) {
    uint64_t varint = 0;
    for (int shift = 0; read_check(in, shift < 64); shift += VARINT_BITS) {
        uint8_t byte = read_u8(in);
        varint |= (uint64_t)(byte % VARINT_CONTINUES) << shift;
        if (byte < VARINT_CONTINUES) return varint;
    }
    return 0;
}

void tape_varint(tape *tape, uint64_t *varint) {
    if (tape->is_reading)
        *varint = read_varint(&tape->in);
    else
        write_varint(&tape->out, *varint);
}

void tape_size(tape *tape, size_t *size) {
    uint64_t varint = *size;
    tape_varint(tape, &varint);
    if (tape->is_reading) *size = varint < SIZE_MAX ? (size_t)varint : SIZE_MAX;
}

unsigned tape_choice(tape *tape, unsigned choice, unsigned most) {
    uint64_t varint = choice;
    tape_varint(tape, &varint);
    return tape_check(tape, varint <= most) ? (unsigned)varint : 0;
}

void tape_flag(tape *tape, bool *flag) {
    bool found = tape_choice(tape, *flag, 1);
    if (tape->is_reading) *flag = found;
}

void tape_number(tape *tape, double *number) {
    if (tape->is_reading)
        *number = read_f64(&tape->in);
    else
        write_f64(&tape->out, *number);
}

void tape_vec(tape *tape, skulk_vec *vec) {
    tape_number(tape, &vec->x);
    tape_number(tape, &vec->y);
    tape_number(tape, &vec->z);
}

// Bytes.

// Writes a reference if the bytes that `key` stands for have been written. If not, they must come next.
static bool write_reference(tape *tape, uint64_t key) {
    uint32_t position = tape->flushed + tape->out.bytes.count;
    map_value *place = map_put(tape->memory, &tape->written, key | 1);
    if (!place) return false;

    // A position is stored plus one, so that a new key's is none.
    bool is_known = place->number != 0;
    if (is_known)
        write_varint(&tape->out, 2 * (uint64_t)(position - (place->number - 1)) + 1);
    else
        place->number = position + 1;
    return is_known;
}

static void write_in_full(tape *tape, const void *data, size_t size) {
    write_varint(&tape->out, 2 * (uint64_t)size);
    write_raw(&tape->out, data, size);
    write_u8(&tape->out, 0);
}

static const void *read_in_full(reader *in, uint64_t heading, size_t *size) {
    *size = 0;
    if (!read_check(in, heading % 2 == 0 && heading / 2 < in->left)) return "";

    const void *data = read_raw(in, (size_t)(heading / 2));
    if (!read_check(in, read_u8(in) == 0)) return "";
    *size = (size_t)(heading / 2);
    return data;
}

static const void *read_bytes(tape *tape, size_t *size) {
    const uint8_t *here = tape->in.at;
    uint64_t heading = read_varint(&tape->in);
    uint64_t distance = heading / 2;
    bool is_reference = heading % 2 == 1 && distance <= (uint64_t)(here - tape->first);
    if (!is_reference) return read_in_full(&tape->in, heading, size);

    reader earlier = {.at = here - distance, .left = (size_t)distance};
    const void *data = read_in_full(&earlier, read_varint(&earlier), size);
    tape_check(tape, !earlier.failed);
    return data;
}

void tape_bytes(tape *tape, const void **data, size_t *size) {
    if (tape->is_reading) {
        *data = read_bytes(tape, size);
        return;
    }

    if (!tape_check(tape, *data && *size < INT32_MAX)) return;
    if (*size < LEAST_SHARED_BYTES || !write_reference(tape, hash_bytes(*data, *size)))
        write_in_full(tape, *data, *size);
}

void tape_text(tape *tape, const char **text) {
    bool is_there = *text != NULL;
    tape_flag(tape, &is_there);

    const void *data = *text;
    size_t length = data ? strlen(data) : 0;
    if (is_there) tape_bytes(tape, &data, &length);
    if (tape->is_reading) *text = is_there ? data : NULL;
}

// Lists.

void *tape_list(tape *tape, const void *items, size_t *count, size_t item_size) {
    bool is_there = items != NULL;
    tape_flag(tape, &is_there);
    tape_size(tape, count);
    if (!is_there || !tape_check(tape, *count <= MOST_LIST_ITEMS)) return NULL;
    if (!tape->is_reading) return (void *)items;

    // Each item takes a byte at least, so a damaged count never asks for much more than the file has.
    return tape_check(tape, *count <= tape->in.left) ? tape_allocate(tape, *count, item_size) : NULL;
}

// Agents.

static void note_removed(tape *tape, uint64_t serial) {
    // The keys of bytes are odd.
    map_value *is_noted = map_put(tape->memory, &tape->written, 2 * serial);
    if (is_noted && is_noted->number) return;

    if (is_noted) is_noted->number = true;
    if (!array_push(tape->memory, &tape->removed, serial)) run_out_of_memory(tape);
}

static void write_agent(tape *tape, skulk_agent agent) {
    id_standing standing = STANDING_KNOWN;
    if (!agents_exists(tape->brain, agent)) {
        standing = recording_standing(tape->brain, agent);
        if (standing == STANDING_KNOWN) note_removed(tape, agent.serial);
    }

    write_varint(&tape->out, agent.serial);
    write_varint(&tape->out, (uint64_t)agent.slot * STANDING_COUNT + standing);
}

static skulk_agent read_agent(tape *tape) {
    uint64_t serial = read_varint(&tape->in);
    uint64_t rest = read_varint(&tape->in);
    if (serial == 0) return (skulk_agent){0};

    id_standing standing = (id_standing)(rest % STANDING_COUNT);
    return recording_make_id(tape->brain, serial, (uint32_t)(rest / STANDING_COUNT), standing);
}

void tape_agent(tape *tape, skulk_agent *agent) {
    if (tape->is_reading)
        *agent = read_agent(tape);
    else
        write_agent(tape, *agent);
}

// Values.

static void transfer_value(tape *tape, skulk_value *value, int depth, size_t *entry_count);

static void transfer_string(tape *tape, skulk_value *string) {
    const void *text = string->as.string.text;
    if (tape_check(tape, string->as.string.length <= MOST_STRING_BYTES))
        tape_bytes(tape, &text, &string->as.string.length);
    if (tape->is_reading) string->as.string.text = text;
}

static void transfer_table(tape *tape, skulk_value *table, int depth, size_t *entry_count) {
    size_t *count = &table->as.table.count;
    tape_size(tape, count);
    if (!tape_check(tape, depth < MOST_VALUE_DEPTH && *count <= MOST_VALUE_ENTRIES - *entry_count)) return;
    *entry_count += *count;

    skulk_entry *entries = (skulk_entry *)table->as.table.entries;
    if (tape->is_reading && *count > 0 && tape_check(tape, *count <= tape->in.left))
        table->as.table.entries = entries = tape_allocate(tape, *count, sizeof *entries);

    tape_check(tape, entries || *count == 0);
    for (size_t i = 0; entries && i < *count && !tape_has_failed(tape); i++) {
        transfer_value(tape, &entries[i].key, depth + 1, entry_count);
        transfer_value(tape, &entries[i].value, depth + 1, entry_count);
    }
}

// The sign goes in the lowest bit, so that a small integer of either sign is short.
static void transfer_signed(tape *tape, int64_t *integer) {
    uint64_t bits = (uint64_t)*integer;
    uint64_t varint = *integer < 0 ? ~(bits << 1) : bits << 1;
    tape_varint(tape, &varint);
    if (tape->is_reading) *integer = (int64_t)(varint % 2 ? ~(varint >> 1) : varint >> 1);
}

static void transfer_value(tape *tape, skulk_value *value, int depth, size_t *entry_count) {
    skulk_kind kind = (skulk_kind)tape_choice(tape, (unsigned)value->kind, SKULK_HANDLE);
    if (tape->is_reading) {
        memset(value, 0, sizeof *value);
        value->kind = kind;
    }

    switch (kind) {
    case SKULK_NIL: break;
    case SKULK_BOOLEAN: tape_flag(tape, &value->as.boolean); break;
    case SKULK_INTEGER: transfer_signed(tape, &value->as.integer); break;
    case SKULK_NUMBER: tape_number(tape, &value->as.number); break;
    case SKULK_STRING: transfer_string(tape, value); break;
    case SKULK_POINT: tape_vec(tape, &value->as.point); break;
    case SKULK_AGENT: tape_agent(tape, &value->as.agent); break;
    case SKULK_TABLE: transfer_table(tape, value, depth, entry_count); break;
    case SKULK_HANDLE:
        tape_text(tape, &value->as.handle.type);
        tape_varint(tape, &value->as.handle.id);
        break;
    // A forged one would reach into the engine.
    case SKULK_OBJECT: tape_check(tape, false); break;
    }
}

void tape_value(tape *tape, skulk_value *value) {
    size_t entry_count = 0;
    transfer_value(tape, value, 0, &entry_count);
}

void tape_answer(tape *tape, skulk_answer *answer) {
    size_t entry_count = 0;
    tape_text(tape, &answer->error);
    transfer_value(tape, &answer->first, 0, &entry_count);

    skulk_value *more = tape_list(tape, answer->more, &answer->more_count, sizeof *more);
    for (size_t i = 0; more && i < answer->more_count; i++) transfer_value(tape, &more[i], 0, &entry_count);
    if (tape->is_reading) answer->more = more;
}

// Levels and pieces.

skulk_status tape_bake(const skulk_allocator *memory, const skulk_level *level, skulk_bytes *out) {
    skulk_level borrowed = *level;
    borrowed.memory = *memory;
    return skulk_level_bake(&borrowed, out, NULL);
}

static void write_level(tape *tape, const skulk_level *level) {
    skulk_bytes baked;
    if (tape_bake(tape->memory, level, &baked) != SKULK_OK) {
        run_out_of_memory(tape);
        return;
    }

    write_in_full(tape, baked.data, baked.size);
    skulk_bytes_free(&baked);
}

static bool has_succeeded(tape *tape, skulk_status status) {
    if (status == SKULK_NO_MEMORY) run_out_of_memory(tape);
    return tape_check(tape, status == SKULK_OK);
}

static const skulk_level *read_level(tape *tape) {
    size_t size;
    const void *baked = read_bytes(tape, &size);
    skulk_level **level = &tape->scratch->level;
    ASSERT(!*level);
    return has_succeeded(tape, skulk_level_unbake(baked, size, tape->memory, level, NULL)) ? *level : NULL;
}

void tape_level(tape *tape, const skulk_level **level) {
    if (tape->is_reading)
        *level = read_level(tape);
    else if (tape_check(tape, *level != NULL))
        write_level(tape, *level);
}

void tape_piece(tape *tape, skulk_piece **piece) {
    bool is_there = *piece != NULL;
    tape_flag(tape, &is_there);
    if (!is_there) return;

    const char *name = *piece ? (*piece)->name : NULL;
    tape_text(tape, &name);
    if (*piece) {
        // One piece may be added thousands of times, and is baked once.
        const skulk_level *level = (*piece)->level;
        if (!write_reference(tape, random_mix((*piece)->fingerprint + level->up))) write_level(tape, level);
        return;
    }

    const skulk_level *level = read_level(tape);
    if (level && has_succeeded(tape, skulk_piece_create(level, name, &tape->scratch->piece, NULL)))
        *piece = tape->scratch->piece;
}
