#include "session/session.h"

#include "platform/files.h"
#include "session/file_limits.h"

#include <stdlib.h>
#include <string.h>

/// An action that is due within this of a step's end is due in that step.
#define TIME_SLACK 1e-9

/// Adds the file's contents as a version; or, if it is missing, a version that says so.
static skulk_status add_disk_version(recording *tape, const char *path) {
    skulk_bytes bytes = {0};
    size_t limit = text_same_any_case(file_extension(path), ".lua") ? MOST_SCRIPT_BYTES : MOST_LEVEL_BYTES;
    skulk_status status = file_read(NULL, NULL, path, limit, &bytes, NULL);
    if (status != SKULK_OK && status != SKULK_NOT_FOUND) return status;
    return recording_add_version(tape, bytes.data, bytes.size) ? SKULK_OK : SKULK_NO_MEMORY;
}

static skulk_status serve_file(void *user, const char *path, skulk_bytes *out) {
    session *play = user;
    recording *tape = &play->tape;
    size_t index = 0;
    while (index < tape->files.count && strcmp(tape->files.items[index].path, path) != 0) index++;
    if (index == tape->files.count) {
        if (!play->follows_disk) return SKULK_NOT_FOUND;
        if (index == MOST_RECORDED_FILES) return SKULK_LIMIT;
        skulk_status status = add_disk_version(tape, path);
        play->has_refused_file |= status != SKULK_OK;
        TRY(status);
        if (!recording_add_file(tape, path, tape->versions.count - 1)) return SKULK_NO_MEMORY;
    }
    const file_version *version = &tape->versions.items[tape->files.items[index].current];
    if (!version->data) return SKULK_NOT_FOUND;
    *out = (skulk_bytes){.data = memory_copy_span(NULL, version->data, version->size), .size = version->size};
    return out->data ? SKULK_OK : SKULK_NO_MEMORY;
}

static void close_world(session *play) {
    skulk_scene_close(play->scene);
    skulk_level_destroy(play->edited);
    play->edited = NULL;
    play->actions.count = play->blocks.count = 0;
}

/// Puts the files as they were before the input `index`.
static void wind_files(recording *tape, size_t index) {
    for (size_t i = 0; i < tape->files.count; i++) tape->files.items[i].current = tape->files.items[i].first;
    for (const input *item = tape->inputs.items; index > 0; index--, item++)
        if (item->kind == INPUT_FILE)
            tape->files.items[item->subject].current = (size_t)item->value.as.integer;
}

skulk_status session_restart(session *play, skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.files = (skulk_files){serve_file, play};
    options.has_seed = play->tape.has_seed;
    options.seed = (uint64_t)play->tape.seed;
    options.watch = 0;
    options.progress = play->listener.progress;
    options.progress_user = play->listener.user;

    skulk_scene *scene = NULL;
    wind_files(&play->tape, 0);
    skulk_status status = skulk_scene_open(play->tape.scene, &options, &scene, error);
    if (status != SKULK_OK) {
        wind_files(&play->tape, play->next_input);
        return status;
    }
    close_world(play);
    play->scene = scene;
    play->world = skulk_scene_world(scene);
    play->step = 0;
    play->next_input = 0;
    play->may_be_stale = true;
    if (play->listener.restarted) play->listener.restarted(play->listener.user);
    return SKULK_OK;
}

/// Reading the disk itself, the library can say more: why a file would not open, or which name was meant.
static void explain_from_disk(const char *path, skulk_error *error) {
    skulk_scene *scene = NULL;
    skulk_error better;
    if (skulk_scene_open(path, NULL, &scene, &better) != SKULK_OK && error) *error = better;
    skulk_scene_close(scene);
}

skulk_status session_open(session *play, const char *path, skulk_error *error) {
    play->is_replay = recording_is_named(path);
    if (play->is_replay) {
        TRY(recording_read(&play->tape, path, error));
        return session_restart(play, error);
    }
    if (system_stamp(path).is_folder)
        return error_set(error, SKULK_IO, "%s: is a folder; name a scene, a level or a recording", path);
    play->follows_disk = true;
    play->tape.scene = memory_copy_text(NULL, path);
    if (!play->tape.scene) return error_no_memory(error);
    skulk_status status = session_restart(play, error);
    if (status == SKULK_NOT_FOUND || (status != SKULK_OK && play->has_refused_file))
        explain_from_disk(path, error);
    return status;
}

void session_close(session *play) {
    close_world(play);
    recording_free(&play->tape);
    memory_free(NULL, play->actions.items);
    memory_free(NULL, play->blocks.items);
    *play = (session){0};
}

static int by_id(const void *id, const void *action) {
    uint64_t left = *(const uint64_t *)id, right = ((const pending_action *)action)->id;
    return (left > right) - (left < right);
}

/// Finishing it does nothing now, but takes it off the list, where a long one would stay for as long.
static void hasten_cancelled(session *play, uint64_t id) {
    if (play->actions.count == 0) return;
    pending_action *found = bsearch(&id, play->actions.items, play->actions.count, sizeof *found, by_id);
    if (found) found->due = 0;
}

static void take_events(session *play) {
    for (const skulk_event *event; (event = skulk_world_next_event(play->world));) {
        play->listener.event(play->listener.user, event);
        if (event->kind == SKULK_EVENT_CANCELLED) hasten_cancelled(play, event->action);
        if (event->kind != SKULK_EVENT_ACTION) continue;
        double seconds = skulk_value_number(skulk_value_get(event->data, "seconds"), 0);
        pending_action action = {event->action, skulk_world_time(play->world) + (seconds > 0 ? seconds : 0)};
        if (!array_push(NULL, &play->actions, action))
            skulk_world_finish(play->world, action.id, skulk_nil());
    }
}

static void finish_actions(session *play) {
    double end_of_step = skulk_world_time(play->world) + 1.0 / STEPS_PER_SECOND + TIME_SLACK;
    size_t kept = 0;
    for (size_t i = 0; i < play->actions.count; i++) {
        pending_action action = play->actions.items[i];
        if (action.due <= end_of_step)
            skulk_world_finish(play->world, action.id, skulk_nil());
        else
            play->actions.items[kept++] = action;
    }
    play->actions.count = (uint32_t)kept;
}

void session_settle(session *play) {
    const recording *tape = &play->tape;
    take_events(play);
    while (play->next_input < tape->inputs.count && tape->inputs.items[play->next_input].step <= play->step) {
        // After a change of script an input may no longer apply: its agent can be dead by now.
        session_apply(play, &tape->inputs.items[play->next_input++], NULL);
        take_events(play);
    }
}

skulk_status session_step(session *play, skulk_error *error) {
    if (play->step >= MOST_SECONDS * STEPS_PER_SECOND)
        return error_set(error, SKULK_LIMIT, "a run may last %d seconds", MOST_SECONDS);
    session_settle(play);
    finish_actions(play);
    TRY(world_outcome(play->world, skulk_world_step(play->world, 1.0 / STEPS_PER_SECOND), error));
    play->step++;
    if (play->step > play->tape.steps) {
        play->tape.steps = play->step;
        play->tape.has_hash = false;
    }
    session_settle(play);
    return SKULK_OK;
}

skulk_status session_input(session *play, input item, skulk_error *error) {
    session_settle(play);
    item.step = play->step;
    if (!item.name) item.name = "";
    if (!array_reserve(NULL, &play->tape.inputs, play->next_input + 1)) return error_no_memory(error);
    TRY(session_apply(play, &item, error));
    recording_drop(&play->tape, play->next_input, false);
    play->tape.steps = play->step;
    play->tape.has_hash = false;
    if (!recording_insert(&play->tape, play->next_input, &item)) return error_no_memory(error);
    play->next_input++;
    take_events(play);
    return SKULK_OK;
}

static bool are_same(const file_version *a, const file_version *b) {
    if (!a->data || !b->data) return a->data == b->data;
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

/// Whether the file differs on the disk. If so, the last version is the disk's.
static bool has_changed(session *play, recorded_file *file) {
    recording *tape = &play->tape;
    file_stamp stamp = system_stamp(file->path);
    // An editor may save in several writes, so a change counts once two looks agree on it.
    bool is_news = file_stamps_equal(stamp, file->seen) && !file_stamps_equal(stamp, file->compared);
    file->seen = stamp;
    if (!is_news && !play->may_be_stale) return false;
    // A recording from elsewhere brings files that this machine lacks.
    if (play->is_replay && !stamp.exists) return false;
    if (add_disk_version(tape, file->path) != SKULK_OK) return false;
    file->compared = stamp;
    file_version *found = &tape->versions.items[tape->versions.count - 1];
    if (!are_same(found, &tape->versions.items[file->current])) return true;
    memory_free(NULL, found->data);
    tape->versions.count--;
    return false;
}

skulk_status session_watch(session *play, skulk_error *error) {
    if (!play->follows_disk) return SKULK_OK;
    recording *tape = &play->tape;
    session_settle(play);
    recording_drop(tape, play->next_input, true);
    size_t place = play->next_input;
    for (size_t i = 0; i < tape->files.count; i++) {
        if (!has_changed(play, &tape->files.items[i])) continue;
        input edit = {play->step, INPUT_FILE, i, .value = skulk_integer((int64_t)tape->versions.count - 1)};
        if (!recording_insert(tape, place++, &edit)) return error_no_memory(error);
    }
    play->may_be_stale = false;
    if (place == play->next_input) return SKULK_OK;
    tape->has_hash = false;
    if (!recording_insert(tape, place, &(input){.step = play->step, .kind = INPUT_RELOAD}))
        return error_no_memory(error);
    session_settle(play);
    return SKULK_OK;
}

skulk_status session_save(session *play, const char *path, skulk_error *error) {
    session_settle(play);
    char version[] = SKULK_VERSION;
    recording so_far = play->tape;
    so_far.maker = version;
    so_far.steps = play->step;
    so_far.inputs.count = (uint32_t)play->next_input;
    so_far.has_hash = true;
    TRY(world_outcome(play->world, skulk_world_hash(play->world, &so_far.hash), error));
    text_buffer text = {0};
    recording_write(&so_far, &text);
    skulk_status status = text.failed ? error_no_memory(error) : SKULK_OK;
    if (text.length > MOST_RECORDING_BYTES)
        status = error_set(error, SKULK_LIMIT, FILE_TOO_LARGE, path, (size_t)MOST_RECORDING_BYTES);
    if (status == SKULK_OK) status = system_write_file(path, text.data, text.length, error);
    text_free(&text);
    return status;
}
