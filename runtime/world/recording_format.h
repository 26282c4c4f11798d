// The stored form of a host's recording: version 2 of a .skrec file. Version 1 is the sandbox's own, which
// bindings/session reads. Numbers, texts and sized bytes are as in base/bytes.h.
//
//   SKULK_RECORDING_HEADING
//   text    the SKULK_VERSION that made it
//   u32     how many steps it has; f64, their sum; u64, the world's hash at its end
//   sized   the baked level at its start
//   sized   the setup and, sized too, the save at its start: see starts.h
//   sized   the u64 serials of the removed agents that the host names
//   sized   the tape: see tape.h
//   u64     the checksum of all that
//
// The tape is a row of entries, each a byte and what that says follows. They are in the order in which they
// began, so all that happened during a command comes after that command.
#ifndef SKULK_WORLD_RECORDING_FORMAT_H
#define SKULK_WORLD_RECORDING_FORMAT_H

#include "world/commands.h"

enum { MOST_RECORDING_BYTES = 1 << 30 };

/// Recordings hold these numbers. A lower one is a command_kind, which the command's members follow, and then
/// its skulk_status as a byte.
typedef enum entry_kind {
    ENTRY_ENGINE = 96, ///< The host has given the world its engine: a value that describes it.
    ENTRY_INPUT = 97,  ///< A call on the engine: a value.

    /// The host's turn begins, in which there may be commands: a u32 digest of the engine's question.
    ENTRY_QUESTION = 98,
    /// The host's turn ends: a text that is its error, a value, and a list of more.
    ENTRY_ANSWER = 99,
    /// The host's turn at the start of a step ends. In that turn, `watch` reloads.
    ENTRY_THINK = 100,
    /// A step ends: a varint and a u32, which recording_digest takes and gives.
    ENTRY_DIGEST = 101,

    ENTRY_PIECE = 102, ///< What the host's source of pieces has given.
    /// An action's event has been dropped unread. Two varints: how many events had been queued since the
    /// host's outermost command began, and the action's id.
    ENTRY_DROP = 103,

    /// A byte above this holds up to six answers of the host's `sight`. Subtract this, and the highest bit
    /// that is left is a marker. The bits below the marker are the answers, with the first one highest.
    ENTRY_SIGHTS = 128
} entry_kind;

_Static_assert((int)COMMAND_COUNT <= (int)ENTRY_ENGINE, "a command's kind is that of its entry");

enum { MOST_SIGHTS_IN_ENTRY = 6 };

#endif
