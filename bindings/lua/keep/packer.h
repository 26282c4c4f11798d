// What the files that write an image share. image.h has the format.
#ifndef SKULK_LUA_KEEP_PACKER_H
#define SKULK_LUA_KEEP_PACKER_H

#include "base/bytes.h"
#include "lua/keep/frames.h"
#include "lua/keep/image.h"

/// The parts of an image grow side by side, and are joined at the end.
typedef enum image_part {
    PART_STRINGS,
    PART_FUNCTIONS,
    PART_SITES,
    PART_OBJECTS,
    PART_CONTENTS,
    PART_ROOTS,
    PART_TRACKS,
    PART_ENDING,
    PART_WHOLE,
    PART_COUNT
} image_part;

typedef enum holder_kind { HOLDER_FIELD, HOLDER_TRACK, HOLDER_FILE, HOLDER_NONE } holder_kind;

/// What a value was first found through, for the message if it cannot be stored. With HOLDER_NONE, the image
/// can do without it.
typedef struct holder {
    holder_kind kind;
    bool is_data;       ///< Only tables lie between it and a field.
    uint32_t index;     ///< Among the core's objects or tracks.
    const Proto *proto; ///< For a track: the last frame of a script so far, or NULL.
    int pc;
    uint32_t local;            ///< Its index among that frame's values, or NO_SOURCE.
    const census_entry *entry; ///< For a file.
} holder;

typedef struct packed_object {
    TValue value;
    UpVal *cell;
    image_kind kind;
    image_origin origin;
    holder holder;
} packed_object;

typedef struct packed_function {
    const function_outline *outline; ///< NULL if it is from no file that is in play.
    uint32_t number;
} packed_function;

typedef struct packer {
    lua_State *L;
    region *region;
    skulk_scripts *scripts;
    skulk_keeping *keeping;
    const catalogue *catalogue;
    writer *parts;
    holder holder; ///< Of the value that is being written.

    // packer_values.c numbers strings and objects.
    map string_numbers, long_string_numbers, object_numbers; ///< Each from 1.
    ARRAY(const TString *) strings;
    ARRAY(packed_object) objects;
    map changed;             ///< The addresses of the census entries that are not as they were made.
    map host_modules;        ///< The addresses of what `require` gives without a file.
    map *key_vectors;        ///< The addresses of the vectors that are keys.
    bool has_new_key_vector; ///< It may have been written as a value before, so the job starts again.
    uint32_t spare_left;     ///< How many more entries of tables that are as they were made may be stored.
    uint32_t nesting;        ///< Of conditions.
    table_contents contents;

    // packer_code.c numbers outlines, functions and sites.
    map functions, site_numbers;
    ARRAY(const outline *) outlines;
    map outline_numbers;
    uint32_t function_count, site_count;

    // packer_threads.c numbers frames.
    frame_view_list views;
    open_cell_list open_cells; ///< Each `frame` is numbered as in the image.
    uint32_t frame_counts[2];  ///< Of tracks, and of other threads.
} packer;

enum { LONGEST_NUMBER = 10 };

static inline void packer_write_number(writer *out, uint64_t number) {
    if (!array_reserve(out->memory, &out->bytes, (size_t)out->bytes.count + LONGEST_NUMBER)) {
        out->failed = true;
        return;
    }

    uint8_t *at = out->bytes.items + out->bytes.count;
    for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    out->bytes.count = (uint32_t)(at - out->bytes.items);
}

// packer_values.c

/// Writes a value. An object that is new gets its number, and its contents are written later.
void packer_write_value(packer *packer, writer *out, const TValue *value);

/// Gives the number of an object or a cell that is in a census, and puts it in the image if it is not yet.
uint32_t packer_mention_entry(packer *packer, const census_entry *entry);

/// Writes the contents of the objects from this one on, with those of all that they mention.
void packer_write_contents(packer *packer, uint32_t first);

/// Raises the error that the present holder has `what`, unless the image can do without it.
void packer_refuse(packer *packer, const char *what);

// packer_code.c

/// Never NULL. One that can be restored is put in the image.
const packed_function *packer_mention_function(packer *packer, const Proto *proto);

static inline bool packer_is_restorable(const packed_function *function) {
    return function->outline && function->outline->is_restorable;
}

/// Whether the function is from an earlier version of a file.
bool packer_is_outdated(const packer *packer, const Proto *proto);

/// Gives the number of a call in a restorable function.
uint32_t packer_mention_site(packer *packer, const Proto *proto, int pc);

void packer_write_modules(packer *packer, writer *out);
void packer_write_outlines(packer *packer, writer *out);

// packer_threads.c

void packer_write_track(packer *packer, lua_State *thread);
void packer_write_coroutine(packer *packer, lua_State *thread);

#endif
