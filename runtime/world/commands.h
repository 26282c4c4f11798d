// A command is one public call that changes a world, as data. The recorder writes it to the tape and then
// carries it out, and a replay reads it and carries it out, so both make the very same call.
//
// To record a new call: add a kind at the end, a row and a case in commands.c, and a RECORD to the call.
#ifndef SKULK_WORLD_COMMANDS_H
#define SKULK_WORLD_COMMANDS_H

#include "world/tape.h"

#include <skulk/obstacles.h>
#include <skulk/points.h>
#include <skulk/senses.h>
#include <skulk/tactics.h>

/// Recordings hold these numbers, so their order never changes.
typedef enum command_kind {
    COMMAND_STEP,
    COMMAND_LOAD,
    COMMAND_POPULATE,
    COMMAND_SET_LEVEL,
    COMMAND_RANDOM,
    COMMAND_RANDOM_POINT,
    COMMAND_RANDOM_POINT_WITH,
    COMMAND_FINISH,
    COMMAND_NOISE,
    COMMAND_REPORT,
    COMMAND_LOAD_BEHAVIOUR,
    COMMAND_SPAWN,
    COMMAND_REMOVE,
    COMMAND_SET,
    COMMAND_SET_USER_DATA,
    COMMAND_MOVE,
    COMMAND_STOP,
    COMMAND_TELEPORT,
    COMMAND_SET_POSITION,
    COMMAND_SET_POSITIONS,
    COMMAND_FACE,
    COMMAND_LOOK,
    COMMAND_CLAIM,
    COMMAND_RELEASE,
    COMMAND_SEND,
    COMMAND_EMIT,
    COMMAND_LOG,
    COMMAND_GO,
    COMMAND_TELL,
    COMMAND_OCCUPY,
    COMMAND_VACATE,
    COMMAND_KEEP_POINT,
    COMMAND_PUSH,
    COMMAND_LOOK_AT,
    COMMAND_SET_PACE,
    COMMAND_SET_PACE_FOR,
    COMMAND_SET_FLYING,
    COMMAND_REQUEST_PATH,
    COMMAND_POLL_REQUEST,
    COMMAND_CANCEL_REQUEST,
    COMMAND_ADD_OBSTACLE,
    COMMAND_MOVE_OBSTACLE,
    COMMAND_REMOVE_OBSTACLE,
    COMMAND_SET_COST,
    COMMAND_ADD_FLOOR,
    COMMAND_ADD_PIT,
    COMMAND_ADD_AREA,
    COMMAND_ADD_LINK,
    COMMAND_ADD_PIECE,
    COMMAND_SET_PIECE_SOURCE,
    COMMAND_MOVE_EDIT,
    COMMAND_MOVE_LINK,
    COMMAND_MOVE_PIECE,
    COMMAND_REMOVE_EDIT,
    COMMAND_SET_CELL,
    COMMAND_COUNT
} command_kind;

/// Driven bodies, as skulk_world_set_positions takes them.
typedef struct pose_list {
    const skulk_agent *agents;
    size_t count;
    const skulk_vec *positions, *velocities, *facings;
} pose_list;

/// Each kind uses the members that its row in commands.c names. They are the call's arguments as they were
/// given, unchecked.
typedef struct command {
    command_kind kind;

    skulk_agent agent, other;
    uint64_t serial; ///< Of an obstacle, an edit or a request.
    uint32_t stamp;  ///< That id's `world`. It is not stored.
    const char *name;
    skulk_value value;
    skulk_vec point, second_point;
    double number, second_number;
    uint64_t integer;
    int32_t x, y;
    skulk_shape shape;
    pose_list poses;
    const void *data;
    size_t size;
    const skulk_level *level;
    skulk_piece *piece;
    const void *move;    ///< A skulk_move.
    const void *options; ///< A sized struct, whose type goes with the kind.

    // These are not stored.
    skulk_piece_source piece_source; ///< The tape says only whether it is NULL.
    void *user;
    void *out, *second_out; ///< Where the call's results go.
} command;

/// Room for any result of a command.
typedef union command_result {
    skulk_agent agent;
    skulk_obstacle obstacle;
    skulk_edit edit;
    skulk_request request;
    skulk_vec point;
    const skulk_path *path;
    uint64_t bits;
    bool flag;
} command_result;

/// Transfers all but the kind. For reading, the other members must be zero, but for those that are not
/// stored.
void command_transfer(tape *tape, command *command);

/// Gives a command that has been read the stamp that its id has in this world.
void command_restamp(skulk_world *world, command *command);

skulk_status command_carry_out(skulk_world *world, const command *command);

/// Whether a command that has ended with `status` is sure to have changed nothing.
bool command_was_refused(const command *command, skulk_status status);

#endif
