// Plays a recording, and extends it with new steps, inputs and edits.
#include "session/session.h"

#include "session/disk.h"
#include "session/inputs.h"
#include "session/prepare.h"

#define STEP_SECONDS (1.0 / STEPS_PER_SECOND)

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

skulk_status session_restart(session *session, skulk_error *error) {
    // The old world stays until the new one has opened.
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

    if (session->listener.restarted) session->listener.restarted(session->listener.user);
    return SKULK_OK;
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

skulk_status session_open(session *session, const char *path, skulk_error *error) {
    ASSERT(!session->scene && session->listener.event);
    session->is_replay = recording_has_extension(path);
    if (!session->is_replay) return start_recording(session, path, error);

    TRY(recording_read(&session->recording, path, error));
    return session_restart(session, error);
}

void session_close(session *session) {
    close_world(session);
    recording_free(&session->recording);
    *session = (struct session){0};
}

static void dispatch_events(session *session) {
    const skulk_event *event;
    while ((event = skulk_world_next_event(session->world))) {
        session->listener.event(session->listener.user, event);
        actions_note_event(&session->actions, session->world, event);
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

skulk_status session_step(session *session, skulk_error *error) {
    if (session->step >= MOST_STEPS_IN_RUN)
        return error_set(error, SKULK_LIMIT, "a run may last %d seconds", MOST_SECONDS);

    session_catch_up(session);
    actions_finish_due(&session->actions, session->world, STEP_SECONDS);
    TRY(world_outcome(session->world, skulk_world_step(session->world, STEP_SECONDS), error));
    session->step++;

    if (session->step > session->recording.steps) {
        session->recording.steps = session->step;
        session->recording.has_hash = false;
    }
    session_catch_up(session);
    return SKULK_OK;
}

skulk_status session_input(session *session, input input, skulk_error *error) {
    ASSERT(input.kind != INPUT_EDIT_FILE);
    recording *recording = &session->recording;
    session_catch_up(session);
    input.step = session->step;
    if (!input.name) input.name = "";

    if (!array_reserve(NULL, &recording->inputs, session->next_input + 1)) return error_no_memory(error);
    TRY(input_apply(session, &input, error));

    // The run takes another course from here, so the recording now ends with this input.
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
    recording_drop_edits(recording, session->next_input);

    // Record an edit of each file that has changed.
    size_t index = session->next_input;
    for (size_t i = 0; i < recording->files.count; i++) {
        if (!take_changed_file(session, &recording->files.items[i])) continue;

        input edit = {.step = session->step, .kind = INPUT_EDIT_FILE, .subject = i};
        edit.value = skulk_integer((int64_t)recording->versions.count - 1);
        if (!recording_insert_input(recording, index++, &edit)) return error_no_memory(error);
    }
    session->may_be_stale = false;
    if (index == session->next_input) return SKULK_OK;

    // One reload follows them all. Then they are played like any other inputs.
    input reload = {.step = session->step, .kind = INPUT_RELOAD};
    recording->has_hash = false;
    if (!recording_insert_input(recording, index, &reload)) return error_no_memory(error);
    session_catch_up(session);
    return SKULK_OK;
}

skulk_status session_save(session *session, const char *path, skulk_error *error) {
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
