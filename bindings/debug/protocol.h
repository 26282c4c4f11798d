// What a game and a debugger say to each other. Numbers and texts are written as in base/bytes.h.
//
// The stream is a row of messages: a u32 size, and then that many bytes, of which the first names a channel.
// The debugger begins, on CHANNEL_GREETING, and may use the other channels once it has been let in.
//
//   greeting  PROTOCOL_MAGIC, u32 version, text token
//   welcome   PROTOCOL_MAGIC, u32 version, text refusal (NULL if it is let in)
//
// Those two keep their form in every version, so that a mismatch can be told. Any other change of the
// protocol raises PROTOCOL_VERSION.
//
// On CHANNEL_WORLD the debugger sends a request and the game one reply, so a slow debugger is sent little.
//
//   request   u8 pauses, u8 is_timed, u32 steps to allow, sized commands, sized questions
//   command   u8 command_kind, u64 serial, text name, value
//   question  u8 topic, u64 serial, u32 parts, text name
//   reply     world_summary, sized refusals (texts), sized events, sized bodies, sized answers
//   body      u64 serial, u32 slot, f32 x, y, z
//   answer    sized: u8 status, then the topic's records. Questions that there was no time for get none.
//
// wire.h has values and records.
#ifndef SKULK_DEBUG_PROTOCOL_H
#define SKULK_DEBUG_PROTOCOL_H

#define PROTOCOL_MAGIC "SKULKDBG"

enum { PROTOCOL_VERSION = 1, PROTOCOL_MAGIC_SIZE = 8, SHORTEST_TOKEN = 8, LONGEST_TOKEN = 64 };

// In bytes. A message that is larger ends the connection.
enum { LARGEST_GREETING = 512, LARGEST_TO_GAME = 1 << 20, LARGEST_FROM_GAME = 1 << 28 };

enum { BODY_BYTES = 24, MOST_COMMANDS = 64 };

typedef enum channel {
    CHANNEL_GREETING,
    CHANNEL_WORLD,   ///< The sandbox's.
    CHANNEL_SCRIPTS, ///< Breakpoints and stepping.
    CHANNEL_COUNT
} channel;

typedef enum command_kind {
    COMMAND_SET,      ///< The field `name` becomes the value.
    COMMAND_GO,       ///< To the state `name`.
    COMMAND_SEND,     ///< The event `name`, with the value as its data.
    COMMAND_TELEPORT, ///< The value is a point, as in the next two.
    COMMAND_WALK,
    COMMAND_SPAWN, ///< An agent with the behaviour `name`.
    COMMAND_REMOVE,
    COMMAND_KINDS
} command_kind;

typedef enum topic {
    // About the agent `serial`.
    TOPIC_AGENT, ///< One agent_summary.
    TOPIC_FIELD, ///< The value of `name`.
    TOPIC_FIELDS,
    TOPIC_VERDICTS,
    TOPIC_RANGES,
    TOPIC_SENSES,
    TOPIC_SHAPES, ///< Its `parts`; with a serial of 0, the whole world's.

    // About the behaviour `name`.
    TOPIC_STATES,
    TOPIC_EDGES,

    // About the world.
    TOPIC_AGENTS, ///< A u32 count, and the ids of the first `parts`.
    TOPIC_NOISES,
    TOPIC_TIMINGS,
    TOPIC_RECORDING, ///< The bytes of a .skrec or, on failure, the message.
    TOPIC_COUNT
} topic;

#endif
