// Records a world, and keeps the recording within its memory. Nothing that goes wrong here reaches the game:
// the recording is given up, and skulk_world_recording says why.
#include "world/recorder.h"

#include "brain/handover.h"
#include "brain/recording.h"
#include "world/recording_format.h"
#include "world/segments.h"
#include "world/world.h"

#include <skulk/record.h>

// docs/limits.md lists these.
enum { DEFAULT_MEMORY_LIMIT = 64 << 20, LEAST_MEMORY_LIMIT = 64 << 10 };

enum {
    /// Two segments share the memory, and a start may take half of its segment.
    STARTS_IN_MEMORY = 4,
    /// The tape goes to its segment in chunks of about this share of the memory, or this many bytes.
    CHUNKS_IN_MEMORY = 64,
    MOST_CHUNK_BYTES = 64 << 10,
    /// A start that has failed may have taken as long as a save. The next try waits so many steps.
    STEPS_BETWEEN_TRIES = 120
};

struct recorder {
    bool keeps_only_end;
    double seconds; ///< After which a segment is full.
    size_t memory_limit;

    segment older, newer; ///< There is no newer one once the recording has been given up.
    tape tape;            ///< The end of the newer one.
    bool has_new_level;   ///< Since the newer one began.
    uint32_t steps_until_try;

    /// Why the recording cannot go on; SKULK_OK if it can. It is given up when the outermost command ends.
    skulk_error problem;

    uint32_t depth; ///< How many commands are under way.
    bool is_hosts_turn;
    uint64_t events_before_command; ///< The count when the outermost one began.
    uint32_t sights_end;            ///< The tape's count of bytes after its last ENTRY_SIGHTS; or 0.
    uint32_t digest_slot;           ///< The first agent that the next step's digest takes in.
};

// Segments.

static void drop_segments(skulk_world *world, recorder *recorder) {
    const skulk_allocator *memory = &world->options.allocator;
    segment_free(memory, &recorder->older);
    segment_free(memory, &recorder->newer);
    tape_free(&recorder->tape);
    recorder->tape = tape_for_writing(memory, world->brain);
    recorder->sights_end = 0;
}

static void drop_older_segment(skulk_world *world, recorder *recorder) {
    if (!recorder->newer.level.data) {
        recorder->newer.level = recorder->older.level;
        recorder->older.level = (skulk_bytes){0};
    }
    segment_free(&world->options.allocator, &recorder->older);
}

static bool flush(recorder *recorder) {
    recorder->sights_end = 0;
    return segment_take_from(&recorder->newer, &recorder->tape);
}

static size_t newer_size(const recorder *recorder) {
    const tape *tape = &recorder->tape;
    return segment_size(&recorder->newer) + tape->out.bytes.capacity +
           tape->written.capacity * sizeof(map_cell);
}

static skulk_status capture_segment(skulk_world *world, const recorder *recorder, segment *out) {
    bool has_same_level = segment_exists(&recorder->newer) && !recorder->has_new_level;
    if (!has_same_level) TRY(start_bake_level(world, &out->level));
    TRY(start_capture(world, &out->start));

    size_t size = segment_size(out) + (has_same_level ? recorder->newer.level.size : 0);
    if (!recorder->keeps_only_end || size <= recorder->memory_limit / STARTS_IN_MEMORY) return SKULK_OK;
    return error_set(
        &world->error, SKULK_LIMIT,
        "the recording's \"memory_limit\" is %zu; expected %d times the %zu bytes of a save with "
        "its level and scripts",
        recorder->memory_limit, STARTS_IN_MEMORY, size);
}

// The older segment goes first, to make room. On failure the newer one goes on.
static skulk_status begin_segment(skulk_world *world, recorder *recorder) {
    const skulk_allocator *memory = &world->options.allocator;
    drop_older_segment(world, recorder);

    segment begun = {0};
    skulk_status status = capture_segment(world, recorder, &begun);
    if (status == SKULK_OK && !flush(recorder)) status = error_no_memory(&world->error);
    if (status != SKULK_OK) {
        segment_free(memory, &begun);
        return status;
    }

    // The new tape must refer to nothing on the old.
    tape_free(&recorder->tape);
    recorder->tape = tape_for_writing(memory, world->brain);
    recorder->older = recorder->newer;
    recorder->newer = begun;
    recorder->has_new_level = false;
    recorder->problem.status = SKULK_OK;
    return SKULK_OK;
}

static bool needs_new_segment(const recorder *recorder) {
    if (!recorder->keeps_only_end) return false;
    if (!segment_exists(&recorder->newer) || recorder->newer.seconds >= recorder->seconds) return true;
    return newer_size(recorder) >= recorder->memory_limit / 2 - recorder->memory_limit / CHUNKS_IN_MEMORY;
}

static void begin_segment_if_due(skulk_world *world, recorder *recorder) {
    if (recorder->steps_until_try > 0) recorder->steps_until_try--;
    if (recorder->steps_until_try > 0 || !needs_new_segment(recorder)) return;

    // The host's last message is not the recorder's to replace.
    skulk_error hosts_error = world->error;
    skulk_status status;
    if (handover_is_on(world->brain))
        status = begin_segment(world, recorder);
    else
        status = error_set(&world->error, SKULK_UNSUPPORTED, "keep_tracks has been turned off");

    if (status != SKULK_OK) recorder->steps_until_try = STEPS_BETWEEN_TRIES;
    if (status != SKULK_OK && !segment_exists(&recorder->newer)) recorder->problem = world->error;
    world->error = hosts_error;
}

// Giving up.

void recorder_give_up(skulk_world *world, skulk_status status, const char *why) {
    skulk_error *problem = &world->recorder->problem;
    if (problem->status == SKULK_OK) error_write(problem, status, "%s", why);
}

static void give_up_for_memory(skulk_world *world) {
    recorder_give_up(world, SKULK_NO_MEMORY, "it has run out of memory");
}

static bool is_writing(const recorder *recorder) { return recorder->problem.status == SKULK_OK; }

// Flushes the tape if it has a full chunk, keeps to the memory limit, and frees a recording that has been
// given up. No command may be under way, since one points into the tape.
static void tidy(skulk_world *world, recorder *recorder) {
    size_t chunk_size = recorder->memory_limit / CHUNKS_IN_MEMORY;
    uint32_t size = recorder->tape.out.bytes.count;
    bool is_chunk_full = size >= chunk_size / 2 || size >= MOST_CHUNK_BYTES;
    if (recorder->tape.out.failed) give_up_for_memory(world);
    if (is_writing(recorder) && is_chunk_full && !flush(recorder)) give_up_for_memory(world);
    if (recorder->tape.is_malformed)
        recorder_give_up(world, SKULK_INVALID,
                         "the host has given a value that is not plain, or is too large");

    if (segment_size(&recorder->older) + newer_size(recorder) > recorder->memory_limit) {
        drop_older_segment(world, recorder);
        if (newer_size(recorder) > recorder->memory_limit)
            recorder_give_up(world, SKULK_LIMIT,
                             recorder->keeps_only_end
                                 ? "it has outgrown its \"memory_limit\""
                                 : "it has outgrown 1 GiB; keep only its last \"seconds\"");
    }
    if (!is_writing(recorder)) drop_segments(world, recorder);
}

// Turns.

static void begin_worlds_turn(const skulk_world *world, recorder *recorder) {
    ASSERT(recorder->is_hosts_turn);
    if (recorder->depth++ == 0) recorder->events_before_command = recording_event_count(world->brain);
    recorder->is_hosts_turn = false;
}

static void end_worlds_turn(skulk_world *world, recorder *recorder) {
    ASSERT(!recorder->is_hosts_turn && recorder->depth > 0);
    recorder->is_hosts_turn = true;
    if (--recorder->depth == 0) tidy(world, recorder);
}

// Whether what the world asks now is part of the run.
static bool is_asking(const skulk_world *world) {
    const recorder *recorder = world->recorder;
    return !recorder->is_hosts_turn && !world->is_looking && is_writing(recorder);
}

// Commands.

bool recorder_intercepts(skulk_world *world) {
    if (!world->is_looking) return world->recorder->is_hosts_turn;

    recorder_give_up(world, SKULK_UNSUPPORTED, "a debugger has changed the run at a breakpoint");
    return false;
}

static skulk_status write_and_carry_out(skulk_world *world, recorder *recorder, command *command) {
    tape *tape = &recorder->tape;
    uint32_t begin = tape->out.bytes.count;

    // It is written first, since the call may free what its arguments point to.
    struct command copy = *command;
    write_u8(&tape->out, (uint8_t)command->kind);
    command_transfer(tape, &copy);
    write_u8(&tape->out, SKULK_OK);
    uint32_t end = tape->out.bytes.count;
    bool is_malformed = tape->is_malformed;
    tape->is_malformed = false;

    skulk_status status = command_carry_out(world, command);
    if (tape->out.failed) return status;

    // A call that has failed for what a replay cannot repeat is left out, if nothing has come of it.
    bool is_unrepeatable = is_malformed || status == SKULK_NO_MEMORY;
    bool has_done_nothing = status != SKULK_OK && tape->out.bytes.count == end;
    if (has_done_nothing && (is_unrepeatable || command_was_refused(command, status))) {
        tape_rewind(tape, begin);
        return status;
    }

    tape->out.bytes.items[end - 1] = (uint8_t)status;
    tape->is_malformed |= is_malformed;
    if (status == SKULK_NO_MEMORY) give_up_for_memory(world);
    return status;
}

// Writes the digest by which a replay checks the step, and counts the step.
static void write_end_of_step(skulk_world *world, recorder *recorder, double dt) {
    uint64_t slot = recorder->digest_slot;
    write_u8(&recorder->tape.out, ENTRY_DIGEST);
    tape_varint(&recorder->tape, &slot);
    write_u32(&recorder->tape.out, recording_digest(world->brain, recorder->digest_slot));
    recorder->digest_slot = recording_next_digest_slot(world->brain, recorder->digest_slot);

    recorder->newer.steps++;
    recorder->newer.seconds += dt;
}

skulk_status recorder_carry_out(skulk_world *world, command *command) {
    recorder *recorder = world->recorder;
    begin_worlds_turn(world, recorder);

    bool can_write = is_writing(recorder) && !tape_has_failed(&recorder->tape);
    skulk_status status =
        can_write ? write_and_carry_out(world, recorder, command) : command_carry_out(world, command);
    if (command->kind == COMMAND_SET_LEVEL) recorder->has_new_level = true;

    if (command->kind == COMMAND_STEP && is_writing(recorder))
        write_end_of_step(world, recorder, command->number);
    end_worlds_turn(world, recorder);
    return status;
}

// Steps.

skulk_status recorder_step(skulk_world *world, double dt) {
    recorder *recorder = world->recorder;
    if (recorder->depth > 0) {
        recorder_give_up(world, SKULK_UNSUPPORTED, "a step has been taken inside another call");
        return world_take_step(world, dt);
    }

    tidy(world, recorder);
    begin_segment_if_due(world, recorder);
    return recorder_carry_out(world, &(command){COMMAND_STEP, .number = dt});
}

void recorder_begin_step(skulk_world *world) { world->recorder->is_hosts_turn = true; }

void recorder_begin_thinking(skulk_world *world) {
    recorder *recorder = world->recorder;
    recorder->is_hosts_turn = false;
    if (is_writing(recorder)) write_u8(&recorder->tape.out, ENTRY_THINK);
}

// Answers.

void recorder_note_sight(skulk_world *world, bool is_clear) {
    if (!is_asking(world)) return;
    recorder *recorder = world->recorder;
    writer *out = &recorder->tape.out;

    // The answer joins those before it, if they are the last entry, and that has room.
    bool follows_sights = recorder->sights_end != 0 && recorder->sights_end == out->bytes.count;
    unsigned bits = follows_sights ? out->bytes.items[out->bytes.count - 1] - (unsigned)ENTRY_SIGHTS : 1;
    bool has_room = follows_sights && bits < 1U << MOST_SIGHTS_IN_ENTRY && !out->failed;
    if (has_room) out->bytes.count--;

    write_u8(out, (uint8_t)(ENTRY_SIGHTS + 2 * (has_room ? bits : 1) + is_clear));
    recorder->sights_end = out->failed ? 0 : out->bytes.count;
}

void recorder_note_piece(skulk_world *world, skulk_piece *piece) {
    if (!is_asking(world)) return;
    write_u8(&world->recorder->tape.out, ENTRY_PIECE);
    tape_piece(&world->recorder->tape, &piece);
}

static void note_dropped_action(skulk_world *world, uint64_t action) {
    if (action == 0 || !is_asking(world)) return;
    recorder *recorder = world->recorder;

    uint64_t event_count = recording_event_count(world->brain) - recorder->events_before_command;
    write_u8(&recorder->tape.out, ENTRY_DROP);
    tape_varint(&recorder->tape, &event_count);
    tape_varint(&recorder->tape, &action);
}

skulk_answer recorder_ask(skulk_world *world, uint32_t question,
                          void (*ask)(void *user, skulk_answer *answer), void *user) {
    recorder *recorder = world->recorder;
    tape *tape = &recorder->tape;
    skulk_answer answer = {0};
    if (!is_asking(world)) {
        ask(user, &answer);
        return answer;
    }

    write_u8(&tape->out, ENTRY_QUESTION);
    write_u32(&tape->out, question);
    recorder->is_hosts_turn = true;
    ask(user, &answer);
    recorder->is_hosts_turn = false;

    // The results of a function that has failed are never read, and may point to anything.
    skulk_answer noted = answer.error ? (skulk_answer){.error = answer.error} : answer;
    write_u8(&tape->out, ENTRY_ANSWER);
    tape_answer(tape, &noted);
    return answer;
}

// The engine.

void recorder_note_engine(skulk_world *world) {
    if (!is_writing(world->recorder)) return;

    skulk_error hosts_error = world->error;
    skulk_value description;
    if (start_describe_engine(world, &description) == SKULK_OK) {
        write_u8(&world->recorder->tape.out, ENTRY_ENGINE);
        tape_value(&world->recorder->tape, &description);
    } else {
        recorder_give_up(world, world->error.status, world->error.message);
    }
    world->error = hosts_error;
}

bool recorder_begin_input(skulk_world *world, skulk_value input) {
    recorder *recorder = world->recorder;
    if (!recorder_intercepts(world)) return false;

    begin_worlds_turn(world, recorder);
    if (!is_writing(recorder)) return true;
    write_u8(&recorder->tape.out, ENTRY_INPUT);
    tape_value(&recorder->tape, &input);
    return true;
}

void recorder_end_input(skulk_world *world, bool is_out_of_memory) {
    if (world->recorder->is_hosts_turn) return;
    if (is_out_of_memory) give_up_for_memory(world);
    end_worlds_turn(world, world->recorder);
}

// The public calls.

void skulk_record_options_init(skulk_record_options *options) {
    if (options) *options = (skulk_record_options){.size = sizeof *options};
}

void recorder_close(skulk_world *world) {
    if (!world->recorder) return;

    drop_segments(world, world->recorder);
    recording_watch_events(world->brain, NULL);
    memory_free(&world->options.allocator, world->recorder);
    world->recorder = NULL;
}

static skulk_status enter_between_calls(skulk_world *world, const char *verb) {
    TRY(world_enter_idle(world, verb));
    if (!world->recorder || world->recorder->depth == 0) return SKULK_OK;
    return error_set(&world->error, SKULK_BUSY, "cannot %s a world from inside another call", verb);
}

static skulk_status read_options(skulk_world *world, const skulk_record_options *given, recorder *out) {
    skulk_error *error = &world->error;
    skulk_record_options options;
    skulk_record_options_init(&options);
    TRY(options_read(&options, sizeof options, given, "skulk_record_options_init", error));
    TRY(world_check_not_negative(world, "seconds", options.seconds));

    size_t limit = options.memory_limit;
    if (limit != 0 && (limit < LEAST_MEMORY_LIMIT || limit > MOST_RECORDING_BYTES))
        return error_set(error, SKULK_INVALID, "\"memory_limit\" is %zu; expected bytes, from %d to %d",
                         limit, LEAST_MEMORY_LIMIT, MOST_RECORDING_BYTES);

    out->keeps_only_end = options.seconds > 0 || limit > 0;
    out->seconds = options.seconds > 0 ? options.seconds : INFINITY;
    size_t default_limit = out->keeps_only_end ? DEFAULT_MEMORY_LIMIT : MOST_RECORDING_BYTES;
    out->memory_limit = limit > 0 ? limit : default_limit;
    return SKULK_OK;
}

// A replay starts by loading a save, which restarts the tracks unless it holds them.
static skulk_status check_tracks(skulk_world *world, const recorder *wanted) {
    static const char remedy[] = "only if the scripts have keep_tracks, as they do in edition 2";
    if (world->replay) return error_set(&world->error, SKULK_UNSUPPORTED, "a replay cannot be recorded");
    if (handover_is_on(world->brain)) return SKULK_OK;

    if (wanted->keeps_only_end)
        return error_set(&world->error, SKULK_UNSUPPORTED, "a recording can keep just its end %s", remedy);
    if (world->has_stepped)
        return error_set(&world->error, SKULK_UNSUPPORTED, "a recording can start after the first step %s",
                         remedy);
    return SKULK_OK;
}

skulk_status skulk_world_record(skulk_world *world, const skulk_record_options *options) {
    TRY(enter_between_calls(world, "record"));
    const skulk_allocator *memory = &world->options.allocator;
    recorder wanted = {.tape = tape_for_writing(memory, world->brain), .is_hosts_turn = true};
    TRY(read_options(world, options, &wanted));
    TRY(check_tracks(world, &wanted));

    recorder *made = memory_take(memory, 1, sizeof *made);
    if (!made) return error_no_memory(&world->error);
    *made = wanted;
    skulk_status status = begin_segment(world, made);
    if (status != SKULK_OK) {
        memory_free(memory, made);
        return status;
    }

    recorder_close(world);
    world->recorder = made;
    recording_watch_events(world->brain, note_dropped_action);
    return SKULK_OK;
}

skulk_status skulk_world_recording(skulk_world *world, skulk_bytes *out) {
    TRY(enter_between_calls(world, "take the recording of"));
    NEED(world, out);
    *out = (skulk_bytes){0};

    recorder *recorder = world->recorder;
    if (!recorder)
        return error_set(&world->error, SKULK_INVALID, "the world is not recording; call \"record\" first");
    if (recording_has_engine(world->brain) && !world->recordable.describe)
        recorder_give_up(world, SKULK_UNSUPPORTED, "the world's script engine cannot be recorded");
    tidy(world, recorder);
    if (!is_writing(recorder))
        return error_set(&world->error, recorder->problem.status, "the recording has been given up: %s",
                         recorder->problem.message);

    uint64_t hash;
    TRY(skulk_world_hash(world, &hash));
    if (!flush(recorder)) return error_no_memory(&world->error);
    return segments_write(&world->options.allocator, &recorder->older, &recorder->newer, hash, out,
                          &world->error);
}

skulk_status skulk_world_stop_recording(skulk_world *world) {
    TRY(enter_between_calls(world, "stop recording"));
    recorder_close(world);
    return SKULK_OK;
}
