// Plays a recording's tape into a world. The tape may be forged, so it reaches the world only through the
// public calls, which check their arguments.
#include "world/replay.h"

#include "brain/handover.h"
#include "brain/recording.h"
#include "world/capped_heap.h"
#include "world/recording_format.h"
#include "world/starts.h"
#include "world/world.h"

enum {
    /// Commands nest as deep as host functions call back into scripts, which Lua allows some 60 times.
    MOST_DEPTH = 64,
    /// So many of the last answers of `sight` are kept, for a tool that asks why.
    REMEMBERED_SIGHTS = 4096,
    NO_ENTRY = -1
};

/// docs/limits.md lists it.
#define DEFAULT_MEMORY_LIMIT ((size_t)2 << 30)

/// A remembered answer serves a ray whose ends are off by no more than this share of its length.
#define SIGHT_TOLERANCE 0.1

/// Why a replay has diverged, if the tape has an answer where something else should be.
static const char UNASKED_QUESTION[] = "the game was asked something that the replay does not ask";

typedef struct sight {
    skulk_vec from, to;
    bool is_clear;
} sight;

/// How far a replay has come. A snapshot starts with one, and the parts of a start follow.
typedef struct progress {
    size_t tape_offset;
    /// The offset of the last COMMAND_SET_LEVEL's members; 0 while the level is the first.
    size_t level_offset;
    uint32_t step;
    double seconds;
    bool is_over;
} progress;

struct skulk_replay {
    skulk_replay_options options;
    capped_heap heap;
    skulk_allocator memory; ///< That heap, for all but the replay itself and its snapshots.

    // The file.
    const char *version;
    uint32_t steps;
    double length;
    uint64_t hash;
    reader level, start, removed, entries;

    skulk_world *world;
    tape tape;
    progress progress;
    skulk_error problem; ///< Why it plays no further; SKULK_OK if it does.

    uint32_t depth; ///< How many commands are under way.
    uint64_t events_before_command;
    tape_scratch answer, piece; ///< Each holds the last that the world was given.

    unsigned sight_bits, sights_left; ///< Of the ENTRY_SIGHTS that is being used up.
    size_t sight_count;               ///< Ever.
    sight sights[REMEMBERED_SIGHTS];
};

// Diverging.

static bool is_on_course(const skulk_replay *replay) { return replay->problem.status == SKULK_OK; }

static void diverge(skulk_replay *replay, const char *how) {
    if (!is_on_course(replay)) return;

    uint32_t step = replay->progress.step < replay->steps ? replay->progress.step + 1 : replay->steps;
    if (replay->tape.is_out_of_memory)
        error_write(&replay->problem, SKULK_NO_MEMORY, "out of memory");
    else if (replay->tape.in.failed)
        error_write(&replay->problem, SKULK_BAD_DATA, "the recording is damaged at step %u", (unsigned)step);
    else
        error_write(&replay->problem, SKULK_BAD_DATA, "the replay diverged at step %u of %u: %s",
                    (unsigned)step, (unsigned)replay->steps, how);
}

// Whether all that has been read so far is sound.
static bool check_tape(skulk_replay *replay) {
    if (tape_has_failed(&replay->tape)) diverge(replay, "");
    return is_on_course(replay);
}

static int peek(const skulk_replay *replay) {
    const reader *in = &replay->tape.in;
    return is_on_course(replay) && !in->failed && in->left > 0 ? *in->at : NO_ENTRY;
}

// Takes the first byte of an entry that must come next.
static bool expect(skulk_replay *replay, entry_kind kind, const char *otherwise) {
    if (peek(replay) != (int)kind || replay->sights_left > 0) diverge(replay, otherwise);
    if (is_on_course(replay)) read_u8(&replay->tape.in);
    return is_on_course(replay);
}

// Whether what the world asks now is part of the run, and not a tool's question.
static bool is_playing(const skulk_replay *replay) {
    return replay->depth > 0 && !replay->world->is_looking && is_on_course(replay);
}

// The host's answers.

static double manhattan_distance(skulk_vec a, skulk_vec b) {
    return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.z - b.z);
}

// Answers a tool's question, which the tape does not hold: as the game answered the most similar recent ray,
// or else by the level's own walls.
static bool guess_sight(const skulk_replay *replay, skulk_vec from, skulk_vec to) {
    const sight *best = NULL;
    double least_error = SIGHT_TOLERANCE * manhattan_distance(from, to);
    size_t count = replay->sight_count < REMEMBERED_SIGHTS ? replay->sight_count : REMEMBERED_SIGHTS;
    for (size_t age = count; age > 0; age--) {
        const sight *sight = &replay->sights[(replay->sight_count - age) % REMEMBERED_SIGHTS];
        double error = manhattan_distance(from, sight->from) + manhattan_distance(to, sight->to);
        if (!(error <= least_error)) continue;
        least_error = error;
        best = sight;
    }
    if (best) return best->is_clear;

    vec3 hit;
    skulk_up up = replay->world->up;
    return nav_sight(brain_nav(replay->world->brain), swap_axes(up, from), 0, swap_axes(up, to), 0, &hit);
}

static bool answer_sight(void *user, skulk_vec from, skulk_vec to) {
    skulk_replay *replay = user;
    if (!is_playing(replay)) return is_on_course(replay) && guess_sight(replay, from, to);

    if (replay->sights_left == 0 && peek(replay) > ENTRY_SIGHTS) {
        replay->sight_bits = read_u8(&replay->tape.in) - (unsigned)ENTRY_SIGHTS;
        while (replay->sight_bits >> (replay->sights_left + 1) != 0) replay->sights_left++;
    }
    if (replay->sights_left == 0) {
        diverge(replay, "an agent looks, and did not in the game");
        return false;
    }

    bool is_clear = replay->sight_bits >> --replay->sights_left & 1;
    replay->sights[replay->sight_count++ % REMEMBERED_SIGHTS] = (sight){from, to, is_clear};
    return is_clear;
}

static skulk_piece *answer_piece(void *user, const char *name) {
    (void)name;
    skulk_replay *replay = user;
    if (!is_playing(replay) || !expect(replay, ENTRY_PIECE, "a load asks for another piece")) return NULL;

    skulk_piece *piece = NULL;
    tape_scratch_free(&replay->memory, &replay->piece);
    replay->tape.scratch = &replay->piece;
    tape_piece(&replay->tape, &piece);
    return check_tape(replay) ? piece : NULL;
}

// Is called as events are queued. It drops the actions whose events the game had lost unread by this point.
static void drop_actions(skulk_world *world, uint64_t dropped_here) {
    skulk_replay *replay = world->replay;
    if (dropped_here != 0 || !is_playing(replay) || replay->sights_left > 0) return;

    while (peek(replay) == ENTRY_DROP) {
        reader before = replay->tape.in;
        uint64_t event_count = 0;
        uint64_t action = 0;
        read_u8(&replay->tape.in);
        tape_varint(&replay->tape, &event_count);
        tape_varint(&replay->tape, &action);

        if (event_count > recording_event_count(world->brain) - replay->events_before_command) {
            replay->tape.in = before;
            return;
        }
        recording_drop_action(world->brain, action);
    }
}

// The host's calls.

static bool is_call(int entry) {
    return (entry >= 0 && entry < COMMAND_COUNT) || entry == ENTRY_ENGINE || entry == ENTRY_INPUT;
}

static size_t tape_offset(const skulk_replay *replay) {
    return (size_t)(replay->tape.in.at - replay->tape.first);
}

static skulk_status restore_engine(skulk_replay *replay, skulk_world *world, skulk_value description) {
    if (replay->options.restore_engine) return replay->options.restore_engine(world, description);
    return error_set(&world->error, SKULK_UNSUPPORTED, "the recording has scripts, and there is no engine");
}

static void end_restore(skulk_world *world) {
    if (world->recordable.end_restore) world->recordable.end_restore(brain_engine(world->brain)->user);
}

static void play_on_engine(skulk_replay *replay, entry_kind kind) {
    skulk_world *world = replay->world;
    skulk_value value = skulk_nil();
    tape_value(&replay->tape, &value);
    tape_check(&replay->tape, recording_has_engine(world->brain) == (kind == ENTRY_INPUT));
    if (!check_tape(replay)) return;

    if (kind == ENTRY_INPUT) {
        if (world->recordable.redo) world->recordable.redo(brain_engine(world->brain)->user, value);
        return;
    }
    if (restore_engine(replay, world, value) != SKULK_OK) replay->problem = world->error;
    end_restore(world);
}

static void check_step(skulk_replay *replay, double dt) {
    if (!expect(replay, ENTRY_DIGEST, UNASKED_QUESTION)) return;

    uint32_t first_slot = tape_choice(&replay->tape, 0, UINT32_MAX);
    if (read_u32(&replay->tape.in) != recording_digest(replay->world->brain, first_slot))
        diverge(replay, "the agents are not as they were in the game");
    if (!check_tape(replay)) return;

    replay->progress.step++;
    replay->progress.seconds += dt;
}

static void play_command(skulk_replay *replay, command_kind kind) {
    skulk_world *world = replay->world;
    size_t offset = tape_offset(replay);
    command_result results[2];
    command command = {kind, .piece_source = answer_piece, .user = replay, .out = &results[0],
                       .second_out = &results[1]};
    command_transfer(&replay->tape, &command);
    uint8_t recorded_status = read_u8(&replay->tape.in);

    // The start of a step is the host's turn, but not one in which to step or to load.
    bool must_be_outermost = kind == COMMAND_STEP || kind == COMMAND_LOAD;
    tape_check(&replay->tape, !must_be_outermost || replay->depth == 1);
    if (!check_tape(replay)) return;

    command_restamp(world, &command);
    skulk_status status =
        kind == COMMAND_STEP ? skulk_world_step(world, command.number) : command_carry_out(world, &command);
    if (status == SKULK_NO_MEMORY) replay->tape.is_out_of_memory = true;
    if (status != recorded_status)
        diverge(replay, status == SKULK_OK ? "a call works that failed in the game" : world->error.message);

    if (kind == COMMAND_SET_LEVEL && status == SKULK_OK) replay->progress.level_offset = offset;
    if (kind == COMMAND_STEP) check_step(replay, command.number);
}

static void play_call(skulk_replay *replay) {
    uint8_t entry = read_u8(&replay->tape.in);
    if (!tape_check(&replay->tape, replay->depth < MOST_DEPTH) || replay->sights_left > 0) {
        diverge(replay, "an agent looked in the game, and does not in the replay");
        return;
    }

    tape_scratch scratch = {0};
    replay->tape.scratch = &scratch;
    if (replay->depth++ == 0) replay->events_before_command = recording_event_count(replay->world->brain);
    if (entry < COMMAND_COUNT)
        play_command(replay, (command_kind)entry);
    else
        play_on_engine(replay, (entry_kind)entry);
    replay->depth--;
    replay->tape.scratch = NULL;
    tape_scratch_free(&replay->memory, &scratch);
}

static void play_hosts_turn(skulk_replay *replay) {
    while (is_call(peek(replay))) play_call(replay);
}

void replay_begin_thinking(skulk_replay *replay) {
    if (!is_playing(replay)) return;
    play_hosts_turn(replay);
    expect(replay, ENTRY_THINK, UNASKED_QUESTION);
}

skulk_answer replay_ask(skulk_replay *replay, uint32_t question) {
    static const char otherwise[] = "a script asks the host something that it did not ask in the game";
    const skulk_answer none = {.error = "the recording has no answer to this"};
    if (!is_playing(replay) || !expect(replay, ENTRY_QUESTION, otherwise)) return none;

    if (read_u32(&replay->tape.in) != question) diverge(replay, otherwise);
    play_hosts_turn(replay);
    if (!expect(replay, ENTRY_ANSWER, UNASKED_QUESTION)) return none;

    skulk_answer answer = {0};
    tape_scratch_free(&replay->memory, &replay->answer);
    replay->tape.scratch = &replay->answer;
    tape_answer(&replay->tape, &answer);
    return check_tape(replay) ? answer : none;
}

// Steps.

static void play_end(skulk_replay *replay) {
    while (is_call(peek(replay)) && peek(replay) != COMMAND_STEP) play_call(replay);
    if (replay->tape.in.left > 0) diverge(replay, UNASKED_QUESTION);
    if (!is_on_course(replay)) return;

    uint64_t hash = 0;
    if (skulk_world_hash(replay->world, &hash) != SKULK_OK) replay->problem = replay->world->error;
    if (hash != replay->hash) diverge(replay, "it ends on another hash than the game did");
    replay->progress.is_over = is_on_course(replay);
}

static skulk_status enter(const skulk_replay *replay, skulk_error *error) {
    if (!replay) return error_set(error, SKULK_INVALID, "\"replay\" is NULL");
    if (replay->depth == 0 && !skulk_engine_is_busy(replay->world)) return SKULK_OK;
    return error_set(error, SKULK_BUSY, "a replay cannot be used from inside its world's callback");
}

static skulk_status report_problem(const skulk_replay *replay, skulk_error *error) {
    if (!is_on_course(replay) && error) *error = replay->problem;
    return replay->problem.status;
}

skulk_status skulk_replay_step(skulk_replay *replay, skulk_error *error) {
    TRY(enter(replay, error));
    TRY(report_problem(replay, error));
    if (replay->progress.is_over) return error_set(error, SKULK_LIMIT, "the recording ends here");

    uint32_t step = replay->progress.step;
    while (step < replay->steps && replay->progress.step == step && is_on_course(replay)) {
        tape_check(&replay->tape, peek(replay) != NO_ENTRY);
        if (is_call(peek(replay)))
            play_call(replay);
        else
            diverge(replay, UNASKED_QUESTION);
    }

    if (replay->progress.step == replay->steps) play_end(replay);
    return report_problem(replay, error);
}

// Starts.

static skulk_status fail_as_damaged(skulk_error *error) {
    return error_set(error, SKULK_BAD_DATA, "the recording is damaged");
}

static skulk_status read_level(skulk_replay *replay, size_t offset, skulk_level **out, skulk_error *error) {
    const void *baked = replay->level.at;
    size_t size = replay->level.left;
    if (offset > 0) {
        tape tape = tape_for_reading(&replay->memory, NULL, replay->entries);
        read_raw(&tape.in, offset);
        tape_bytes(&tape, &baked, &size);
    }
    return skulk_level_unbake(baked, size, &replay->memory, out, error);
}

static skulk_status create_world(skulk_replay *replay, size_t level_offset, reader setup, skulk_world **out,
                                 skulk_error *error) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = replay->memory;
    options.edition = read_u8(&setup);
    options.sight = read_u8(&setup) & SETUP_HAS_SIGHT ? answer_sight : NULL;
    options.sight_user = replay;

    skulk_level *level;
    TRY(read_level(replay, level_offset, &level, error));
    skulk_status status = skulk_world_create(level, &options, out, error);
    skulk_level_destroy(level);
    return status;
}

static skulk_status prepare_ids(const skulk_replay *replay, skulk_world *world) {
    if (!recording_prepare_ids(world->brain)) return error_no_memory(&world->error);

    for (reader in = replay->removed; in.left > 0;) {
        uint64_t serial = read_u64(&in);
        if (serial == 0) return fail_as_damaged(&world->error);
        if (!recording_hold(world->brain, serial)) return error_no_memory(&world->error);
    }
    return SKULK_OK;
}

static skulk_status restore_description(skulk_replay *replay, reader setup) {
    skulk_world *world = replay->world;
    tape_scratch scratch = {0};
    tape tape = tape_for_reading(&replay->memory, world->brain, setup);
    tape.scratch = &scratch;

    skulk_value description = skulk_nil();
    tape_value(&tape, &description);

    skulk_status status = SKULK_OK;
    if (tape_has_failed(&tape))
        status = tape.is_out_of_memory ? error_no_memory(&world->error) : fail_as_damaged(&world->error);
    else if (description.kind != SKULK_NIL)
        status = restore_engine(replay, world, description);
    tape_scratch_free(&replay->memory, &scratch);
    return status;
}

// It leaves its message in the world's `error`.
static skulk_status restore(skulk_replay *replay, reader setup, reader save) {
    skulk_world *world = replay->world;
    read_u8(&setup); // The edition, which create_world has taken.
    uint8_t flags = read_u8(&setup);
    TRY(restore_description(replay, setup));

    skulk_status status = skulk_world_load(world, save.at, save.left);
    end_restore(world);
    TRY(status);

    recording_set_just_loaded(world->brain, flags & SETUP_IS_JUST_LOADED);
    return skulk_world_set_piece_source(world, flags & SETUP_HAS_PIECE_SOURCE ? answer_piece : NULL, replay);
}

// Puts the replay at a start. It leaves its outcome in the replay's `problem`.
static skulk_status go_to(skulk_replay *replay, progress progress, reader start, bool needs_new_world) {
    skulk_error *error = &replay->problem;
    reader setup = read_sized(&start);
    reader save = read_sized(&start);
    if (start.failed || progress.tape_offset > replay->entries.left) return fail_as_damaged(error);

    skulk_status status = SKULK_OK;
    if (needs_new_world) {
        skulk_world *world;
        TRY(create_world(replay, progress.level_offset, setup, &world, error));
        skulk_world_destroy(replay->world);
        replay->world = world;
        world->replay = replay;
        recording_watch_events(world->brain, drop_actions);
        status = prepare_ids(replay, world);
    }

    replay->progress = progress;
    replay->tape = tape_for_reading(&replay->memory, replay->world->brain, replay->entries);
    read_raw(&replay->tape.in, progress.tape_offset);
    replay->sights_left = 0;
    replay->sight_count = 0;

    if (status == SKULK_OK) status = restore(replay, setup, save);
    if (status == SKULK_OK) {
        error->status = SKULK_OK;
        return SKULK_OK;
    }
    return error_set(error, status == SKULK_NO_MEMORY ? status : SKULK_BAD_DATA,
                     "the recording's start does not load: %s", replay->world->error.message);
}

skulk_status skulk_replay_go_to(skulk_replay *replay, const void *snapshot, size_t size, skulk_error *error) {
    TRY(enter(replay, error));
    progress progress = {0};
    reader start = replay->start;
    if (snapshot) {
        start = (reader){.at = snapshot, .left = size};
        const void *stored = read_raw(&start, sizeof progress);
        if (!stored) return error_set(error, SKULK_INVALID, "this is no snapshot of a replay");
        memcpy(&progress, stored, sizeof progress);
    }

    bool needs_new_world = !snapshot || progress.level_offset != replay->progress.level_offset;
    go_to(replay, progress, start, needs_new_world);
    return report_problem(replay, error);
}

skulk_status skulk_replay_snapshot(skulk_replay *replay, skulk_bytes *out, skulk_error *error) {
    TRY(enter(replay, error));
    if (!out) return error_set(error, SKULK_INVALID, "\"out\" is NULL");
    TRY(report_problem(replay, error));

    skulk_world *world = replay->world;
    if (!handover_is_on(world->brain))
        return error_set(error, SKULK_UNSUPPORTED, "a snapshot needs scripts with keep_tracks");

    start start;
    skulk_status status = start_capture(world, &start);
    if (status != SKULK_OK) return error_set(error, status, "%s", world->error.message);

    writer snapshot = {.memory = &replay->options.allocator};
    replay->progress.tape_offset = tape_offset(replay);
    size_t size = sizeof replay->progress + 2 * sizeof(uint32_t) + start.setup.size + start.save.size;
    snapshot.failed = !array_reserve(snapshot.memory, &snapshot.bytes, size);
    write_raw(&snapshot, &replay->progress, sizeof replay->progress);
    start_write(&snapshot, &start);
    start_free(&start);
    if (snapshot.failed) return error_no_memory(error);

    *out = start_take_bytes(&snapshot);
    return SKULK_OK;
}

// Opening and closing.

static skulk_status read_file(skulk_replay *replay, const uint8_t *data, size_t size, skulk_error *error) {
    size_t heading_size = strlen(SKULK_RECORDING_HEADING);
    if (size < heading_size || memcmp(data, SKULK_RECORDING_HEADING, heading_size) != 0)
        return error_set(error, SKULK_BAD_DATA, "this is not a recording of a game");

    size_t checked_size = size < sizeof(uint64_t) + heading_size ? heading_size : size - sizeof(uint64_t);
    reader checksum = {.at = data + checked_size, .left = size - checked_size};
    if (read_u64(&checksum) != hash_bytes(data, checked_size))
        return error_set(error, SKULK_BAD_DATA, "the recording is damaged or cut off: its checksum is wrong");

    reader in = {.at = data + heading_size, .left = checked_size - heading_size};
    replay->version = read_text(&in);
    replay->steps = read_u32(&in);
    replay->length = read_finite(&in);
    replay->hash = read_u64(&in);
    replay->level = read_sized(&in);
    replay->start = in;
    read_sized(&in);
    read_sized(&in);
    replay->removed = read_sized(&in);
    replay->entries = read_sized(&in);

    bool is_sound = replay->version && replay->length >= 0 && replay->steps <= replay->entries.left;
    return read_check(&in, is_sound) ? SKULK_OK : fail_as_damaged(error);
}

void skulk_replay_options_init(skulk_replay_options *options) {
    if (options) *options = (skulk_replay_options){.size = sizeof *options};
}

skulk_status skulk_replay_open(const void *data, size_t size, const skulk_replay_options *options,
                               skulk_replay **out, skulk_error *error) {
    if (!data || !out) return error_set(error, SKULK_INVALID, "\"%s\" is NULL", data ? "out" : "data");
    *out = NULL;

    skulk_replay_options chosen;
    skulk_replay_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_replay_options_init", error));
    skulk_replay *replay = memory_zeroed(&chosen.allocator, 1, sizeof *replay);
    if (!replay) return error_no_memory(error);
    replay->options = chosen;
    size_t limit = chosen.memory_limit > 0 ? chosen.memory_limit : DEFAULT_MEMORY_LIMIT;
    replay->heap = (capped_heap){.inner = chosen.allocator, .limit = limit};
    replay->memory = capped_heap_allocator(&replay->heap);

    skulk_status status = read_file(replay, data, size, error);
    if (status == SKULK_OK) status = skulk_replay_go_to(replay, NULL, 0, error);
    if (status == SKULK_OK)
        *out = replay;
    else
        skulk_replay_close(replay);
    return status;
}

skulk_status skulk_replay_close(skulk_replay *replay) {
    if (!replay) return SKULK_OK;
    TRY(enter(replay, NULL));
    TRY(skulk_world_destroy(replay->world));

    tape_scratch_free(&replay->memory, &replay->answer);
    tape_scratch_free(&replay->memory, &replay->piece);
    skulk_allocator memory = replay->options.allocator;
    memory_free(&memory, replay);
    return SKULK_OK;
}

void skulk_replay_view_init(skulk_replay_view *view) {
    if (view) *view = (skulk_replay_view){.size = sizeof *view};
}

skulk_status skulk_replay_read(const skulk_replay *replay, skulk_replay_view *out) {
    if (!replay || !out) return SKULK_INVALID;

    // This only checks the size of the caller's view, which may be the shorter one of an older header.
    skulk_replay_view view;
    TRY(options_read(&view, sizeof view, out, "skulk_replay_view_init", NULL));

    view = (skulk_replay_view){.size = out->size,
                               .world = replay->world,
                               .version = replay->version,
                               .step = replay->progress.step,
                               .steps = replay->steps,
                               .seconds = replay->progress.seconds,
                               .length = replay->length,
                               .hash = replay->hash,
                               .is_over = replay->progress.is_over};
    memcpy(out, &view, view.size);
    return SKULK_OK;
}
