// A tape is the stream of a recording's entries. Each function here transfers one item between memory and the
// tape: it writes the item while recording, and fills it in while replaying. So one piece of code describes
// both directions, and they cannot disagree.
//
// | Item   | Bytes                                                                                        |
// |--------|----------------------------------------------------------------------------------------------|
// | varint | Seven bits a byte, the lowest first. The high bit says that more follow. This is LEB128.     |
// | number | An f64, which may be NaN.                                                                    |
// | bytes  | In full: a varint of twice their count, the bytes, and a zero. As a reference: a varint of   |
// |        | one more than twice the distance back to where the same bytes stand in full.                 |
// | text   | A flag that says whether it is there, and its bytes.                                         |
// | agent  | Two varints: its serial; and four times its slot, plus its id_standing.                      |
// | value  | A varint that is its skulk_kind, and its members. A table has a count, and keys with values. |
#ifndef SKULK_WORLD_TAPE_H
#define SKULK_WORLD_TAPE_H

#include "base/bytes.h"
#include "base/map.h"
#include "brain/types.h"

#include <skulk/edits.h>
#include <skulk/replay.h>

typedef ARRAY(uint64_t) serial_list;

/// Owns what reading has made. Texts and bytes need nothing, since they point into the tape.
typedef struct tape_scratch {
    ARRAY(void *) blocks;
    skulk_level *level;
    skulk_piece *piece;
} tape_scratch;

typedef struct tape {
    const skulk_allocator *memory;
    brain *brain;
    bool is_reading;

    // For writing.
    writer out;
    uint32_t flushed;    ///< How many bytes came before those that are in `out`.
    map written;         ///< Where long bytes have been written, by their hash.
    serial_list removed; ///< The removed agents that have been named. A replay must keep their tombstones.
    bool is_malformed;   ///< The host has given something that no call accepts, such as a NULL list.

    // For reading.
    reader in;
    const uint8_t *first; ///< The tape's first byte.
    tape_scratch *scratch;
    bool is_out_of_memory; ///< `in` has failed too.
} tape;

tape tape_for_writing(const skulk_allocator *memory, brain *brain);
tape tape_for_reading(const skulk_allocator *memory, brain *brain, reader in);

/// Frees what writing has made.
void tape_free(tape *tape);
/// Frees it, and leaves it empty.
void tape_scratch_free(const skulk_allocator *memory, tape_scratch *scratch);

static inline bool tape_has_failed(const tape *tape) {
    return tape->is_reading ? tape->in.failed : tape->out.failed || tape->is_malformed;
}

/// Fails the tape unless `holds` is true. Gives whether nothing has failed so far.
bool tape_check(tape *tape, bool holds);

/// Takes back what has been written since `out` had `count` bytes.
void tape_rewind(tape *tape, uint32_t count);

// Items. While writing, none of these changes its item.

void tape_varint(tape *tape, uint64_t *varint);
void tape_size(tape *tape, size_t *size);
void tape_flag(tape *tape, bool *flag);
void tape_number(tape *tape, double *number);
void tape_vec(tape *tape, skulk_vec *vec);
void tape_bytes(tape *tape, const void **data, size_t *size);
void tape_text(tape *tape, const char **text);
void tape_agent(tape *tape, skulk_agent *agent);
void tape_value(tape *tape, skulk_value *value);
void tape_answer(tape *tape, skulk_answer *answer);
void tape_level(tape *tape, const skulk_level **level);
/// While writing, `*piece` may be NULL. For reading, it must start as NULL.
void tape_piece(tape *tape, skulk_piece **piece);

/// Gives the number that is on the tape, which is `choice` while writing. It must be from 0 to `most`.
unsigned tape_choice(tape *tape, unsigned choice, unsigned most);

/// Transfers a list's count, and whether the list is NULL. Gives its items, for the caller to transfer.
/// While reading, they are zeroed. After a failure it gives NULL.
void *tape_list(tape *tape, const void *items, size_t *count, size_t item_size);

/// For reading: a zeroed block that the scratch owns; or NULL, and the tape has failed.
void *tape_allocate(tape *tape, size_t count, size_t item_size);

/// Bakes a level, and does not call its allocator, which other threads may be using.
skulk_status tape_bake(const skulk_allocator *memory, const skulk_level *level, skulk_bytes *out);

#endif
