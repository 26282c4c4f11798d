// Says what each command holds, transfers that to and from a tape, and makes its call.
#include "world/commands.h"

#include "brain/move_kinds.h"
#include "brain/registry.h"
#include "world/world.h"

#include <skulk/host.h>

// What each holds. The members are stored in the order of these bits.

enum {
    AGENT = 1 << 0,
    OTHER = 1 << 1,
    SERIAL = 1 << 2,
    NAME = 1 << 3,
    VALUE = 1 << 4,
    POINT = 1 << 5,
    SECOND_POINT = 1 << 6,
    NUMBER = 1 << 7,
    SECOND_NUMBER = 1 << 8,
    INTEGER = 1 << 9,
    SHAPE = 1 << 10,
    LEVEL = 1 << 11,
    PIECE = 1 << 12,

    RUNS_FILES = 1 << 13 ///< It may have run a script's file by the time that it fails.
};

/// The members that each kind uses. transfer_rest has those that no bit stands for.
static const uint16_t MEMBERS[COMMAND_COUNT] = {
    [COMMAND_STEP] = NUMBER,
    [COMMAND_LOAD] = RUNS_FILES,
    [COMMAND_POPULATE] = LEVEL | RUNS_FILES,
    [COMMAND_SET_LEVEL] = LEVEL,
    [COMMAND_RANDOM_POINT] = NUMBER,
    [COMMAND_FINISH] = VALUE | INTEGER,
    [COMMAND_NOISE] = NAME | POINT | NUMBER,
    [COMMAND_REPORT] = NAME | INTEGER,
    [COMMAND_LOAD_BEHAVIOUR] = NAME | RUNS_FILES,
    [COMMAND_SPAWN] = RUNS_FILES,
    [COMMAND_REMOVE] = AGENT,
    [COMMAND_SET] = AGENT | NAME | VALUE,
    [COMMAND_SET_USER_DATA] = AGENT | INTEGER,
    [COMMAND_MOVE] = AGENT,
    [COMMAND_STOP] = AGENT,
    [COMMAND_TELEPORT] = AGENT | POINT,
    [COMMAND_SET_POSITION] = AGENT | POINT,
    [COMMAND_FACE] = AGENT | POINT,
    [COMMAND_LOOK] = AGENT | OTHER,
    [COMMAND_CLAIM] = AGENT | OTHER,
    [COMMAND_RELEASE] = AGENT,
    [COMMAND_SEND] = AGENT | NAME | VALUE,
    [COMMAND_EMIT] = AGENT | NAME | VALUE,
    [COMMAND_LOG] = AGENT | NAME,
    [COMMAND_GO] = AGENT | NAME,
    [COMMAND_TELL] = AGENT | NAME,
    [COMMAND_OCCUPY] = AGENT | OTHER | NAME | INTEGER,
    [COMMAND_VACATE] = AGENT | OTHER | NAME,
    [COMMAND_KEEP_POINT] = AGENT | POINT | NUMBER,
    [COMMAND_PUSH] = AGENT | POINT | NUMBER,
    [COMMAND_LOOK_AT] = AGENT | VALUE,
    [COMMAND_SET_PACE] = AGENT | NUMBER,
    [COMMAND_SET_PACE_FOR] = AGENT | NUMBER | SECOND_NUMBER,
    [COMMAND_SET_FLYING] = AGENT | INTEGER,
    [COMMAND_REQUEST_PATH] = POINT | SECOND_POINT,
    [COMMAND_POLL_REQUEST] = SERIAL,
    [COMMAND_CANCEL_REQUEST] = SERIAL,
    [COMMAND_ADD_OBSTACLE] = SHAPE,
    [COMMAND_MOVE_OBSTACLE] = SERIAL | SHAPE,
    [COMMAND_REMOVE_OBSTACLE] = SERIAL,
    [COMMAND_SET_COST] = NAME | VALUE,
    [COMMAND_ADD_FLOOR] = SHAPE,
    [COMMAND_ADD_PIT] = SHAPE,
    [COMMAND_ADD_AREA] = NAME | NUMBER | SHAPE,
    [COMMAND_ADD_PIECE] = POINT | PIECE,
    [COMMAND_MOVE_EDIT] = SERIAL | SHAPE,
    [COMMAND_MOVE_LINK] = SERIAL | POINT | SECOND_POINT,
    [COMMAND_MOVE_PIECE] = SERIAL | POINT,
    [COMMAND_REMOVE_EDIT] = SERIAL,
    [COMMAND_SET_CELL] = INTEGER,
};

bool command_was_refused(const command *command, skulk_status status) {
    unsigned members = MEMBERS[command->kind];
    if (status == SKULK_BUSY) return true;
    if (status == SKULK_INVALID) return !(members & RUNS_FILES);

    // Such an id may be from before a load, and its serial another's by now.
    return status == SKULK_GONE && members & SERIAL;
}

// Lists. Each of these gives the list, to be stored where it came from.

static const skulk_vec *transfer_vecs(tape *tape, const skulk_vec *given, size_t *count) {
    skulk_vec *items = tape_list(tape, given, count, sizeof *items);
    for (size_t i = 0; items && i < *count; i++) tape_vec(tape, &items[i]);
    return tape->is_reading ? items : given;
}

// For a list whose count is another's.
static const skulk_vec *transfer_so_many_vecs(tape *tape, const skulk_vec *given, size_t count) {
    size_t found = count;
    const skulk_vec *items = transfer_vecs(tape, given, &found);
    tape_check(tape, found == count);
    return items;
}

static const skulk_place *transfer_places(tape *tape, const skulk_place *given, size_t *count) {
    skulk_place *items = tape_list(tape, given, count, sizeof *items);
    for (size_t i = 0; items && i < *count; i++) {
        tape_agent(tape, &items[i].agent);
        tape_vec(tape, &items[i].point);
    }
    return tape->is_reading ? items : given;
}

static void transfer_poses(tape *tape, pose_list *poses) {
    skulk_agent *agents = tape_list(tape, poses->agents, &poses->count, sizeof *agents);
    for (size_t i = 0; agents && i < poses->count; i++) tape_agent(tape, &agents[i]);
    if (tape->is_reading) poses->agents = agents;

    poses->positions = transfer_so_many_vecs(tape, poses->positions, poses->count);
    poses->velocities = transfer_so_many_vecs(tape, poses->velocities, poses->count);
    poses->facings = transfer_so_many_vecs(tape, poses->facings, poses->count);
}

// Sized structs.

/// Gives the struct whose members are to be transferred, or NULL if there is none. While writing, that is
/// `defaults`, with the host's struct read over it. While reading, it is a new copy, and goes in `given`.
static void *begin_struct(tape *tape, const void **given, void *defaults, size_t size) {
    bool is_there = *given != NULL;
    tape_flag(tape, &is_there);
    if (!is_there) return NULL;

    if (!tape->is_reading)
        return tape_check(tape, options_read(defaults, size, *given, "", NULL) == SKULK_OK) ? defaults : NULL;

    void *copy = tape_allocate(tape, 1, size);
    *given = copy;
    return copy ? memcpy(copy, defaults, size) : NULL;
}

static void transfer_spawn(tape *tape, const void **given) {
    skulk_spawn defaults;
    skulk_spawn_init(&defaults);
    skulk_spawn *spawn = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!spawn) return;

    tape_flag(tape, &spawn->has_body);
    tape_vec(tape, &spawn->at);
    tape_text(tape, &spawn->behaviour);
    tape_text(tape, &spawn->tag);

    skulk_value fields = skulk_table(spawn->fields, spawn->field_count);
    tape_value(tape, &fields);
    if (!tape->is_reading || !tape_check(tape, fields.kind == SKULK_TABLE)) return;

    spawn->fields = fields.as.table.entries;
    spawn->field_count = fields.as.table.count;
}

static void transfer_move(tape *tape, const void **given) {
    skulk_move defaults;
    skulk_move_init(&defaults);
    skulk_move *move = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!move) return;

    move->kind = (skulk_move_kind)tape_choice(tape, (unsigned)move->kind, LAST_MOVE_KIND);
    tape_agent(tape, &move->target);
    tape_vec(tape, &move->point);
    tape_number(tape, &move->distance);
}

static void transfer_int32(tape *tape, int32_t *number) {
    *number = (int32_t)tape_choice(tape, (uint32_t)*number, UINT32_MAX);
}

static void transfer_move_options(tape *tape, const void **given) {
    skulk_move_options defaults;
    skulk_move_options_init(&defaults);
    skulk_move_options *options = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!options) return;

    tape_number(tape, &options->speed);
    tape_number(tape, &options->stop_distance);
    tape_flag(tape, &options->pass);
    options->points = transfer_vecs(tape, options->points, &options->point_count);
    tape_number(tape, &options->pause);
    tape_flag(tape, &options->back_and_forth);
    tape_number(tape, &options->most);

    int32_t circle = options->circle;
    transfer_int32(tape, &circle);
    options->circle = circle;
}

static void transfer_point_options(tape *tape, const void **given) {
    skulk_point_options defaults;
    skulk_point_options_init(&defaults);
    skulk_point_options *options = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!options) return;

    size_t one = 1;
    options->around = transfer_places(tape, options->around, &one);
    tape_check(tape, one == 1);
    tape_number(tape, &options->beyond);
    tape_number(tape, &options->within);
    options->hidden_from = transfer_places(tape, options->hidden_from, &options->hidden_from_count);
    options->seen_from = transfer_places(tape, options->seen_from, &options->seen_from_count);
    tape_number(tape, &options->apart);
    options->prefer = (skulk_preference)tape_choice(tape, (unsigned)options->prefer, SKULK_PREFER_NONE);
    tape_number(tape, &options->radius);
    tape_value(tape, &options->costs);
}

static void transfer_noise_options(tape *tape, const void **given) {
    skulk_noise_options defaults;
    skulk_noise_options_init(&defaults);
    skulk_noise_options *options = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!options) return;

    tape_agent(tape, &options->from);
    tape_value(tape, &options->data);
    tape_flag(tape, &options->by_path);
}

static void transfer_audience(tape *tape, const void **given) {
    skulk_audience defaults;
    skulk_audience_init(&defaults);
    skulk_audience *audience = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!audience) return;

    tape_agent(tape, &audience->agent);
    const char **tags = tape_list(tape, audience->tags, &audience->tag_count, sizeof *tags);
    for (size_t i = 0; tags && i < audience->tag_count; i++) tape_text(tape, &tags[i]);
    audience->tags = tags;
    tape_number(tape, &audience->radius);
}

static void transfer_path_options(tape *tape, const void **given) {
    skulk_path_options defaults;
    skulk_path_options_init(&defaults);
    skulk_path_options *options = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!options) return;

    tape_number(tape, &options->radius);
    tape_value(tape, &options->costs);
    tape_number(tape, &options->height);
}

static void transfer_obstacle_options(tape *tape, const void **given) {
    skulk_obstacle_options defaults;
    skulk_obstacle_options_init(&defaults);
    skulk_obstacle_options *options = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!options) return;

    options->blocks = (skulk_blocks)tape_choice(tape, (unsigned)options->blocks, SKULK_BLOCKS_EYES);
    tape_number(tape, &options->height);
    tape_agent(tape, &options->owner);
    tape_number(tape, &options->cost);
}

static void transfer_link(tape *tape, const void **given) {
    skulk_link defaults;
    skulk_link_init(&defaults);
    skulk_link *link = begin_struct(tape, given, &defaults, sizeof defaults);
    if (!link) return;

    tape_text(tape, &link->name);
    tape_vec(tape, &link->from);
    tape_vec(tape, &link->to);
    tape_number(tape, &link->cost);
    tape_flag(tape, &link->both_ways);
    tape_text(tape, &link->action);
    tape_size(tape, &link->capacity);
}

// Whole commands.

// A function cannot be stored. A replay starts with a source of its own, and keeps it if the game had one.
static void transfer_piece_source(tape *tape, skulk_piece_source *source) {
    bool is_there = *source != NULL;
    tape_flag(tape, &is_there);
    if (!is_there) *source = NULL;
}

static void transfer_rest(tape *tape, command *command) {
    const void **options = &command->options;
    switch (command->kind) {
    case COMMAND_LOAD: tape_bytes(tape, &command->data, &command->size); break;
    case COMMAND_RANDOM_POINT_WITH: transfer_point_options(tape, options); break;
    case COMMAND_NOISE: transfer_noise_options(tape, options); break;
    case COMMAND_SPAWN: transfer_spawn(tape, options); break;
    case COMMAND_TELL: transfer_audience(tape, options); break;
    case COMMAND_REQUEST_PATH: transfer_path_options(tape, options); break;
    case COMMAND_ADD_OBSTACLE: transfer_obstacle_options(tape, options); break;
    case COMMAND_ADD_LINK: transfer_link(tape, options); break;
    case COMMAND_SET_POSITIONS: transfer_poses(tape, &command->poses); break;
    case COMMAND_SET_POSITION:
        command->poses.velocities = transfer_so_many_vecs(tape, command->poses.velocities, 1);
        command->poses.facings = transfer_so_many_vecs(tape, command->poses.facings, 1);
        break;
    case COMMAND_MOVE:
        transfer_move(tape, &command->move);
        transfer_move_options(tape, options);
        break;
    case COMMAND_SET_PIECE_SOURCE: transfer_piece_source(tape, &command->piece_source); break;
    case COMMAND_SET_CELL:
        transfer_int32(tape, &command->x);
        transfer_int32(tape, &command->y);
        break;
    default: break;
    }
}

void command_transfer(tape *tape, command *command) {
    unsigned members = MEMBERS[command->kind];
    if (members & AGENT) tape_agent(tape, &command->agent);
    if (members & OTHER) tape_agent(tape, &command->other);
    if (members & SERIAL) tape_varint(tape, &command->serial);
    if (members & NAME) tape_text(tape, &command->name);
    if (members & VALUE) tape_value(tape, &command->value);
    if (members & POINT) tape_vec(tape, &command->point);
    if (members & SECOND_POINT) tape_vec(tape, &command->second_point);
    if (members & NUMBER) tape_number(tape, &command->number);
    if (members & SECOND_NUMBER) tape_number(tape, &command->second_number);
    if (members & INTEGER) tape_varint(tape, &command->integer);
    if (members & SHAPE)
        command->shape.points = transfer_vecs(tape, command->shape.points, &command->shape.count);
    if (members & LEVEL) tape_level(tape, &command->level);
    if (members & PIECE) tape_piece(tape, &command->piece);
    transfer_rest(tape, command);
}

void command_restamp(skulk_world *world, command *command) {
    if (!(MEMBERS[command->kind] & SERIAL)) return;

    // Obstacles and edits share their serials.
    skulk_request request = {0};
    skulk_obstacle obstacle = {0};
    if (command->kind == COMMAND_POLL_REQUEST || command->kind == COMMAND_CANCEL_REQUEST) {
        skulk_world_request(world, command->serial, &request);
        command->stamp = request.world;
    } else {
        skulk_world_obstacle(world, command->serial, &obstacle);
        command->stamp = obstacle.world;
    }
}

// Carrying out.

static skulk_status command_agent(skulk_world *world, const command *c) {
    skulk_agent agent = c->agent;
    switch (c->kind) {
    case COMMAND_REMOVE: return skulk_agent_remove(world, agent);
    case COMMAND_SET: return skulk_agent_set(world, agent, c->name, c->value);
    case COMMAND_SET_USER_DATA: return skulk_agent_set_user_data(world, agent, c->integer);
    case COMMAND_MOVE: return skulk_agent_move_with(world, agent, c->move, c->options);
    case COMMAND_STOP: return skulk_agent_stop(world, agent);
    case COMMAND_TELEPORT: return skulk_agent_teleport(world, agent, c->point);
    case COMMAND_SET_POSITION:
        return skulk_agent_set_position(world, agent, c->point, c->poses.velocities, c->poses.facings);
    case COMMAND_FACE: return skulk_agent_face(world, agent, c->point);
    case COMMAND_LOOK: return skulk_agent_can_see(world, agent, c->other, c->out);
    case COMMAND_CLAIM: return skulk_agent_claim(world, agent, c->other, c->out);
    case COMMAND_RELEASE: return skulk_agent_release(world, agent);
    case COMMAND_SEND: return skulk_agent_send(world, agent, c->name, c->value);
    case COMMAND_EMIT: return skulk_agent_emit(world, agent, c->name, c->value);
    case COMMAND_LOG: return skulk_agent_log(world, agent, c->name);
    case COMMAND_GO: return skulk_agent_go(world, agent, c->name);
    case COMMAND_TELL: return skulk_agent_tell(world, agent, c->options, c->name, c->out);
    case COMMAND_OCCUPY:
        return skulk_agent_occupy(world, agent, c->other, c->name, (int64_t)c->integer, c->out);
    case COMMAND_VACATE: return skulk_agent_vacate(world, agent, c->other, c->name, c->out);
    case COMMAND_KEEP_POINT: return skulk_agent_keep_point(world, agent, c->point, c->number, c->out);
    case COMMAND_PUSH: return skulk_agent_push(world, agent, c->point, c->number);
    case COMMAND_LOOK_AT: return skulk_agent_look_at(world, agent, c->value);
    case COMMAND_SET_PACE: return skulk_agent_set_pace(world, agent, c->number);
    case COMMAND_SET_PACE_FOR: return skulk_agent_set_pace_for(world, agent, c->number, c->second_number);
    default:
        ASSERT(c->kind == COMMAND_SET_FLYING);
        return skulk_agent_set_flying(world, agent, c->integer != 0);
    }
}

static skulk_status command_by_serial(skulk_world *world, const command *c) {
    skulk_request request = {c->serial, c->stamp};
    skulk_obstacle obstacle = {c->serial, c->stamp};
    skulk_edit edit = {c->serial, c->stamp};
    switch (c->kind) {
    case COMMAND_POLL_REQUEST: return skulk_request_poll(world, request, c->out);
    case COMMAND_CANCEL_REQUEST: return skulk_request_cancel(world, request);
    case COMMAND_MOVE_OBSTACLE: return skulk_obstacle_move(world, obstacle, c->shape);
    case COMMAND_REMOVE_OBSTACLE: return skulk_obstacle_remove(world, obstacle);
    case COMMAND_MOVE_EDIT: return skulk_edit_move(world, edit, c->shape);
    case COMMAND_MOVE_LINK: return skulk_edit_move_link(world, edit, c->point, c->second_point);
    case COMMAND_MOVE_PIECE: return skulk_edit_move_piece(world, edit, c->point);
    default: ASSERT(c->kind == COMMAND_REMOVE_EDIT); return skulk_edit_remove(world, edit);
    }
}

static skulk_status load_behaviour(skulk_world *world, const char *name) {
    TRY(world_enter(world));
    NEED(world, name);

    uint32_t index;
    skulk_status status = registry_require(world->brain, name, &index);

    // This settles what the file has had the host do.
    brain_begin_busy(world->brain);
    brain_end_busy(world->brain);
    return status;
}

static skulk_status command_world(skulk_world *world, const command *c) {
    const pose_list *poses = &c->poses;
    switch (c->kind) {
    case COMMAND_STEP: return world_take_step(world, c->number);
    case COMMAND_LOAD: return skulk_world_load(world, c->data, c->size);
    case COMMAND_POPULATE: return skulk_world_populate(world, c->level);
    case COMMAND_SET_LEVEL: return skulk_world_set_level(world, c->level);
    case COMMAND_RANDOM: *(uint64_t *)c->out = skulk_world_random(world); return SKULK_OK;
    case COMMAND_RANDOM_POINT: return skulk_world_random_point(world, c->number, c->out);
    case COMMAND_RANDOM_POINT_WITH:
        return skulk_world_random_point_with(world, c->options, c->out, c->second_out);
    case COMMAND_FINISH: return skulk_world_finish(world, c->integer, c->value);
    case COMMAND_NOISE: return skulk_world_noise_with(world, c->name, c->point, c->number, c->options);
    case COMMAND_REPORT: return skulk_engine_report(world, (skulk_event_kind)c->integer, c->name);
    case COMMAND_LOAD_BEHAVIOUR: return load_behaviour(world, c->name);
    case COMMAND_SPAWN: return skulk_agent_spawn(world, c->options, c->out);
    case COMMAND_SET_POSITIONS:
        return skulk_world_set_positions(world, poses->agents, poses->count, poses->positions,
                                         poses->velocities, poses->facings);
    case COMMAND_REQUEST_PATH:
        return skulk_world_request_path(world, c->point, c->second_point, c->options, c->out);
    case COMMAND_ADD_OBSTACLE: return skulk_obstacle_add_with(world, c->shape, c->options, c->out);
    case COMMAND_SET_COST: return skulk_world_set_cost(world, c->name, c->value);
    case COMMAND_ADD_FLOOR: return skulk_world_add_floor(world, c->shape, c->out);
    case COMMAND_ADD_PIT: return skulk_world_add_pit(world, c->shape, c->out);
    case COMMAND_ADD_AREA: return skulk_world_add_area(world, c->name, c->shape, c->number, c->out);
    case COMMAND_ADD_LINK: return skulk_world_add_link(world, c->options, c->out);
    case COMMAND_ADD_PIECE: return skulk_world_add_piece(world, c->piece, c->point, c->out);
    case COMMAND_SET_PIECE_SOURCE: return skulk_world_set_piece_source(world, c->piece_source, c->user);
    default:
        ASSERT(c->kind == COMMAND_SET_CELL);
        return skulk_world_set_cell(world, c->x, c->y, (skulk_cell)c->integer);
    }
}

skulk_status command_carry_out(skulk_world *world, const command *command) {
    unsigned members = MEMBERS[command->kind];
    if (members & AGENT) return command_agent(world, command);
    return members & SERIAL ? command_by_serial(world, command) : command_world(world, command);
}
