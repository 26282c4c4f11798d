// Values, shapes and the library's views as bytes. One description of each record serves both ends.
#ifndef SKULK_DEBUG_WIRE_H
#define SKULK_DEBUG_WIRE_H

#include "base/bytes.h"
#include "debug/protocol.h"

#include <skulk/debug.h>
#include <skulk/draw.h>
#include <skulk/inspect.h>
#include <skulk/senses.h>

/// The parts that can be asked of the whole world, besides the level's.
enum { WORLD_PARTS = SKULK_PART_OUTLINE | SKULK_PART_SKETCH | SKULK_PART_TEXT };

/// What a topic does not use is zero, or "".
typedef struct question {
    topic topic;
    uint64_t serial;
    uint32_t parts;
    const char *name;
} question;

/// What each reply starts with.
typedef struct world_summary {
    double time;
    skulk_up up;
    skulk_vec low, high;
    uint64_t level_version;
    uint64_t lost_events; ///< Since the last reply.
    bool is_paused;
} world_summary;

/// An agent, with the two fields that it takes to paint it.
typedef struct agent_summary {
    skulk_agent_view view;
    skulk_value health, colours;
} agent_summary;

/// A line or a triangle of skulk_world_draw.
typedef struct wire_shape {
    skulk_mark mark;
    uint32_t corner_count;
    skulk_vec corners[3];
} wire_shape;

/// Each names a struct: one of those above, or the library's view of that name.
typedef enum record_kind {
    RECORD_WORLD,
    RECORD_AGENT,
    RECORD_EVENT,
    RECORD_FIELD,
    RECORD_VERDICT,
    RECORD_RANGE,
    RECORD_SENSE,
    RECORD_STATE,
    RECORD_EDGE,
    RECORD_NOISE,
    RECORD_TIMING
} record_kind;

/// Owns the tables of the values that have been read. A zeroed one is empty, and uses the C library's memory.
typedef struct wire_tables {
    const skulk_allocator *memory;
    ARRAY(skulk_entry *) blocks;
} wire_tables;

void wire_tables_free(wire_tables *tables);

// Of an agent's id only the serial and the slot cross. Texts that are read point into the reader's data.

/// A value that is too large to look at goes as SKULK_OBJECT.
void wire_write_value(writer *out, skulk_value value);
skulk_value wire_read_value(reader *in, wire_tables *tables);

void wire_write_agent(writer *out, skulk_agent agent);
skulk_agent wire_read_agent(reader *in);

void question_write(writer *out, const question *question);
bool question_read(reader *in, question *question);

void wire_write_record(writer *out, record_kind kind, const void *record);
/// Fills the members that cross. False at the reader's end, and if it fails.
bool wire_read_record(reader *in, record_kind kind, void *record, wire_tables *tables);

void wire_write_shape(writer *out, const skulk_vec *corners, uint32_t corner_count, const skulk_mark *mark);
/// As wire_read_record.
bool wire_read_shape(reader *in, wire_shape *shape);

#endif
