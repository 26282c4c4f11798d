// Plays a recording, and extends it with new steps, inputs and edits.
#include "session/session.h"

#include "platform/files.h"
#include "session/disk.h"
#include "session/game_replay.h"
#include "session/inputs.h"
#include "session/moments.h"
#include "session/prepare.h"
#include "session/shadow.h"

#include <math.h>

#define STEP_SECONDS (1.0 / STEPS_PER_SECOND)

/// A snapshot is taken once the steps since the last have taken this long, so playing on from one takes no
/// longer.
#define SECONDS_PER_SNAPSHOT 0.08

/// In seconds. A snapshot that takes longer is left to a shadow, while somebody is watching.
#define LONGEST_SNAPSHOT_IN_FRAME 0.005

/// No step is longer than a minute. A recording may say anything of its length.
#define FEWEST_STEPS_PER_SECOND (1.0 / 60)
#define MOST_STEPS_PER_SECOND 1e4

/// Records a file that the scene asks for for the first time.
static skulk_status record_new_file(session *session, const char *path) {
    recording *recording = &session->recording;
    if (!session->follows_disk) return SKULK_NOT_FOUND;
    if (recording->files.count == MOST_RECORDED_FILES) return SKULK_LIMIT;

    skulk_status status = disk_add_version(recording, path);
    if (status != SKULK_OK) {
        session->has_unreadable_file = true;
        return status;
    }
    return recording_add_file(recording, path, recording->versions.count - 1) ? SKULK_OK : SKULK_NO_MEMORY;
}

/// The library reads every file through this, and so gets the version that belongs to the current step.
static skulk_status serve_file(void *user, const char *path, skulk_bytes *out) {
    session *session = user;
    const recording *recording = &session->recording;
    const recorded_file *file = recording_find_file(recording, path);
    if (!file) {
        TRY(record_new_file(session, path));
        file = &recording->files.items[recording->files.count - 1];
    }

    const file_version *version = &recording->versions.items[file->current_version];
    if (!version->data) return SKULK_NOT_FOUND;
    *out = (skulk_bytes){.data = memory_copy_span(NULL, version->data, version->size), .size = version->size};
    return out->data ? SKULK_OK : SKULK_NO_MEMORY;
}

static void close_world(session *session) {
    skulk_scene_close(session->scene);
    skulk_level_destroy(session->edited_level);
    session->edited_level = NULL;
    array_free(NULL, &session->actions);
    array_free(NULL, &session->obstacles);
}

static skulk_status open_scene(session *session, skulk_scene **out, skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.files = (skulk_files){serve_file, session};
    options.has_seed = session->recording.has_seed;
    options.seed = (uint64_t)session->recording.seed;
    options.watch = 0; // A reload must be a recorded input, so the library may not start one itself.
    options.progress = session->listener.progress;
    options.progress_user = session->listener.user;
    return skulk_scene_open(session->recording.scene, &options, out, error);
}

/// Puts a new world in place, at the first step. The old one stays until the new one has opened.
static skulk_status reopen(session *session, skulk_error *error) {
    skulk_scene *scene = NULL;
    recording_seek_files(&session->recording, 0);
    skulk_status status = open_scene(session, &scene, error);
    if (status != SKULK_OK) {
        recording_seek_files(&session->recording, session->next_input);
        return status;
    }

    close_world(session);
    session->scene = scene;
    session->world = skulk_scene_world(scene);
    session->step = 0;
    session->next_input = 0;
    session->may_be_stale = true;
    prepare_for_agents(session->world);
    return SKULK_OK;
}

/// Gives the world the scripts and the level that it had before the input `end`, and then loads the moment.
static skulk_status enter_moment(session *session, size_t end, const void *moment, size_t size,
                                 skulk_error *error) {
    ASSERT(session->next_input <= end);
    for (; session->next_input < end; session->next_input++) {
        const input *input = &session->recording.inputs.items[session->next_input];
        if (input_changes_scene(input)) input_apply(session, input, NULL);
    }
    return moments_load(session, moment, size, error);
}

static void announce_restart(session *session) {
    shadow_close(session);
    snapshots_clear(&session->snapshots);
    if (session->listener.restarted) session->listener.restarted(session->listener.user);
}

/// The world has agents whose coming no event tells of.
static void announce_start_in_middle(const session *session) {
    if (session->listener.recall)
        session->listener.recall(session->listener.user, session->world, (skulk_bytes){0});
}

static skulk_status restart_game(session *session, skulk_error *error) {
    // Even a failure may have replaced the world.
    skulk_status status = game_replay_go_to(session, (skulk_bytes){0}, error);
    announce_restart(session);
    announce_start_in_middle(session);
    return status;
}

skulk_status session_restart(session *session, skulk_error *error) {
    if (session_plays_game(session)) return restart_game(session, error);

    const recording *recording = &session->recording;
    TRY(reopen(session, error));
    announce_restart(session);
    if (!recording->start.data) return SKULK_OK;

    session->step = recording->first_step;
    TRY(enter_moment(session, recording->inputs_before_start, recording->start.data, recording->start.size,
                     error));
    announce_start_in_middle(session);
    return SKULK_OK;
}

static bool has_scene_changed_since(const session *session, size_t first_input) {
    for (size_t i = first_input; i < session->next_input; i++)
        if (input_changes_scene(&session->recording.inputs.items[i])) return true;
    return false;
}

static skulk_status load_snapshot(session *session, const snapshot *snapshot, skulk_error *error) {
    if (session_plays_game(session)) return game_replay_go_to(session, snapshot->moment, error);

    if (has_scene_changed_since(session, snapshot->next_input)) TRY(reopen(session, error));
    if (session->next_input > snapshot->next_input) session->next_input = snapshot->next_input;
    return enter_moment(session, snapshot->next_input, snapshot->moment.data, snapshot->moment.size, error);
}

static skulk_status go_to_snapshot(session *session, const snapshot *snapshot, skulk_error *error) {
    TRY(load_snapshot(session, snapshot, error));
    session->step = snapshot->step;
    session->snapshots.seconds_since = 0;
    if (session->listener.recall)
        session->listener.recall(session->listener.user, session->world, snapshot->notes);
    else if (session->listener.restarted)
        session->listener.restarted(session->listener.user);
    return SKULK_OK;
}

skulk_status session_approach(session *session, uint32_t step, skulk_error *error) {
    shadow_collect(session);
    const snapshot *snapshot = snapshots_find(&session->snapshots, step);
    if (session->step <= step && (!snapshot || snapshot->step <= session->step)) return SKULK_OK;

    // A snapshot does not load if a script was broken then, and only its old code was playing on.
    if (snapshot && go_to_snapshot(session, snapshot, NULL) == SKULK_OK) return SKULK_OK;
    return session_restart(session, error);
}

static bool is_snapshot_due(session *session) {
    snapshot_list *list = &session->snapshots;
    const snapshot *last = snapshots_find(list, session->step);
    if (last && last->step == session->step) list->seconds_since = 0;

    bool is_first = !last && session->step == session->recording.first_step;
    return is_first || list->seconds_since >= SECONDS_PER_SNAPSHOT;
}

static bool needs_shadow(const session *session) {
    bool is_slow = session->snapshots.seconds_to_take > LONGEST_SNAPSHOT_IN_FRAME;
    return session->keeps_frames && is_slow && system_core_count() > 1;
}

/// A world that cannot be saved is played from an earlier moment.
static void take_snapshot_if_due(session *session) {
    if (!session->takes_snapshots) return;
    bool must_wait = shadow_collect(session) && needs_shadow(session);
    if (!is_snapshot_due(session) || must_wait) return;

    snapshot_list *list = &session->snapshots;
    list->seconds_since = 0;
    snapshot taken = {.step = session->step, .next_input = session->next_input};
    if (session->listener.remember) taken.notes = session->listener.remember(session->listener.user);
    if (needs_shadow(session) && shadow_start(session, taken)) return;

    double began = system_seconds();
    if (moments_snapshot(session, &taken.moment) == SKULK_OK) {
        snapshots_add(list, taken);
        list->seconds_to_take = system_seconds() - began;
    } else {
        snapshots_free_one(&taken);
    }
}

/// The run takes another course from this moment on.
static void forget_future(session *session) {
    snapshots_drop_after(&session->snapshots, session->step, session->next_input);
    shadow_forget_after(session, session->step, session->next_input);
}

/// Opens the scene once more, for a better message. When the library reads the disk itself, it can say why
/// a file would not open, or which name was meant.
static void explain_from_disk(const char *path, skulk_error *error) {
    skulk_scene *scene = NULL;
    skulk_error explanation;
    skulk_status status = skulk_scene_open(path, NULL, &scene, &explanation);
    if (status != SKULK_OK && error) *error = explanation;
    skulk_scene_close(scene);
}

static skulk_status start_recording(session *session, const char *path, skulk_error *error) {
    if (system_stamp(path).is_folder)
        return error_set(error, SKULK_IO, "%s: is a folder; name a scene, a level or a recording", path);

    session->follows_disk = true;
    session->recording.scene = memory_copy_text(NULL, path);
    if (!session->recording.scene) return error_no_memory(error);

    skulk_status status = session_restart(session, error);
    if (status == SKULK_OK) return SKULK_OK;
    if (status == SKULK_NOT_FOUND || session->has_unreadable_file) explain_from_disk(path, error);
    return status;
}

static skulk_status open_game(session *session, const char *path, skulk_bytes file, skulk_error *error) {
    session->follows_disk = false;
    TRY(game_replay_open(session, path, file, error));
    announce_restart(session);
    announce_start_in_middle(session);
    return SKULK_OK;
}

skulk_status session_open_recording(session *session, const char *path, skulk_bytes file,
                                    skulk_error *error) {
    session->is_replay = true;
    if (game_replay_is_in(file)) return open_game(session, path, file, error);

    skulk_status status = recording_parse(&session->recording, path, file.data, file.size, error);
    skulk_bytes_free(&file);
    TRY(status);
    return session_restart(session, error);
}

skulk_status session_check_recording(const char *path, skulk_bytes file, skulk_error *error) {
    session checked = {0};
    skulk_status status;
    if (game_replay_is_in(file)) {
        status = game_replay_open(&checked, path, file, error);
    } else {
        status = recording_parse(&checked.recording, path, file.data, file.size, error);
        skulk_bytes_free(&file);
    }
    session_close(&checked);
    return status;
}

skulk_status session_open(session *session, const char *path, skulk_error *error) {
    ASSERT(!session->world && session->listener.event);
    if (!recording_has_extension(path)) return start_recording(session, path, error);

    skulk_bytes file;
    TRY(file_read(NULL, NULL, path, MOST_RECORDING_BYTES, &file, error));
    return session_open_recording(session, path, file, error);
}

void session_close(session *session) {
    shadow_close(session);
    game_replay_close(session);
    close_world(session);
    snapshots_clear(&session->snapshots);
    recording_free(&session->recording);
    *session = (struct session){0};
}

static void dispatch_events(session *session) {
    const skulk_event *event;
    while ((event = skulk_world_next_event(session->world))) {
        session->listener.event(session->listener.user, event);
        if (!session_plays_game(session)) actions_note_event(&session->actions, session->world, event);
    }
}

static bool is_input_due(const session *session) {
    const recording *recording = &session->recording;
    ASSERT(session->next_input <= recording->inputs.count);
    if (session->next_input == recording->inputs.count) return false;
    return recording->inputs.items[session->next_input].step <= session->step;
}

void session_catch_up(session *session) {
    dispatch_events(session);
    while (is_input_due(session)) {
        // A failure is ignored. After a change of script an input may no longer apply, since its agent can
        // be dead by now.
        const input *input = &session->recording.inputs.items[session->next_input++];
        input_apply(session, input, NULL);
        dispatch_events(session);
    }
}

static skulk_status step_scene(session *session, skulk_error *error) {
    if (session->step >= MOST_STEPS_IN_RUN)
        return error_set(error, SKULK_LIMIT, "a run may last %d seconds", MOST_SECONDS);

    actions_finish_due(&session->actions, session->world, STEP_SECONDS);
    TRY(world_outcome(session->world, skulk_world_step(session->world, STEP_SECONDS), error));
    session->step++;

    if (session->step > session->recording.steps) {
        session->recording.steps = session->step;
        session->recording.has_hash = false;
    }
    return SKULK_OK;
}

skulk_status session_step(session *session, skulk_error *error) {
    session_catch_up(session);
    take_snapshot_if_due(session);

    double began = system_seconds();
    skulk_status status = (session_plays_game(session) ? game_replay_step : step_scene)(session, error);
    session_catch_up(session);
    session->snapshots.seconds_since += system_seconds() - began;
    return status;
}

skulk_status session_input(session *session, input input, skulk_error *error) {
    ASSERT(input.kind != INPUT_EDIT_FILE);
    if (session_plays_game(session))
        return error_set(error, SKULK_UNSUPPORTED,
                         "A game's recording cannot be changed, since the game is not here.");

    recording *recording = &session->recording;
    session_catch_up(session);
    input.step = session->step;
    if (!input.name) input.name = "";

    if (!array_reserve(NULL, &recording->inputs, session->next_input + 1)) return error_no_memory(error);
    TRY(input_apply(session, &input, error));

    // The recording now ends with this input.
    forget_future(session);
    recording_drop_inputs(recording, session->next_input);
    recording->steps = session->step;
    recording->has_hash = false;
    if (!recording_insert_input(recording, session->next_input, &input)) return error_no_memory(error);
    session->next_input++;

    dispatch_events(session);
    return SKULK_OK;
}

/// Whether the file differs on the disk. If so, the recording's last version is the disk's.
static bool take_changed_file(session *session, recorded_file *file) {
    bool was_saved = disk_poll(file);
    if (!was_saved && !session->may_be_stale) return false;

    // A recording from elsewhere brings files that this machine lacks.
    if (session->is_replay && !file->polled_stamp.exists) return false;
    return disk_add_version_if_changed(&session->recording, file);
}

skulk_status session_watch(session *session, skulk_error *error) {
    if (!session->follows_disk) return SKULK_OK;
    recording *recording = &session->recording;
    session_catch_up(session);
    size_t input_count = recording->inputs.count;
    recording_drop_edits(recording, session->next_input);
    bool has_dropped_edits = recording->inputs.count != input_count;

    // Record an edit of each file that has changed.
    size_t index = session->next_input;
    for (size_t i = 0; i < recording->files.count; i++) {
        if (!take_changed_file(session, &recording->files.items[i])) continue;

        input edit = {.step = session->step, .kind = INPUT_EDIT_FILE, .subject = i};
        edit.value = skulk_integer((int64_t)recording->versions.count - 1);
        if (!recording_insert_input(recording, index++, &edit)) return error_no_memory(error);
    }
    session->may_be_stale = false;
    if (has_dropped_edits || index != session->next_input) forget_future(session);
    if (index == session->next_input) return SKULK_OK;

    // One reload follows them all. Then they are played like any other inputs.
    input reload = {.step = session->step, .kind = INPUT_RELOAD};
    recording->has_hash = false;
    if (!recording_insert_input(recording, index, &reload)) return error_no_memory(error);
    session_catch_up(session);
    return SKULK_OK;
}

skulk_status session_save(session *session, const char *path, skulk_error *error) {
    if (session_plays_game(session))
        return system_write_file(path, session->game.file.data, session->game.file.size, error);
    session_catch_up(session);

    // A shallow copy that ends at this moment. It owns nothing.
    char version[] = SKULK_VERSION;
    recording so_far = session->recording;
    so_far.skulk_version = version;
    so_far.steps = session->step;
    so_far.inputs.count = (uint32_t)session->next_input;
    so_far.has_hash = true;
    TRY(world_outcome(session->world, skulk_world_hash(session->world, &so_far.hash), error));

    return recording_save(&so_far, path, error);
}

skulk_status session_save_rest(session *session, const char *path, skulk_error *error) {
    if (session_plays_game(session))
        return error_set(error, SKULK_UNSUPPORTED, "a game's recording can be saved only whole");
    if (!skulk_scripts_keeps_tracks(skulk_scene_scripts(session->scene)))
        return error_set(error, SKULK_UNSUPPORTED,
                         "a recording can start in the middle only of a scene with keep_tracks");
    session_catch_up(session);

    // A shallow copy that starts at this moment.
    char version[] = SKULK_VERSION;
    recording rest = session->recording;
    rest.skulk_version = version;
    rest.first_step = session->step;
    rest.inputs_before_start = (uint32_t)session->next_input;

    skulk_bytes moment;
    TRY(moments_save(session, &moment, error));
    rest.start = (file_version){moment.data, moment.size};
    skulk_status status = recording_save(&rest, path, error);
    skulk_bytes_free(&moment);
    return status;
}

const char *session_title(const session *session) {
    return session_plays_game(session) ? file_name(session->recording.scene)
                                       : skulk_scene_title(session->scene);
}

double session_steps_per_second(const session *session) {
    const skulk_replay_view *game = &session->game.view;
    bool has_length = session_plays_game(session) && game->steps > 0 && game->length > 0;
    if (!has_length) return STEPS_PER_SECOND;
    return fmin(fmax(game->steps / game->length, FEWEST_STEPS_PER_SECOND), MOST_STEPS_PER_SECOND);
}

uint32_t session_steps_in(const session *session, double seconds) {
    double steps = round(seconds * session_steps_per_second(session));
    return (uint32_t)(session_plays_game(session) ? fmin(steps, session->recording.steps) : steps);
}
