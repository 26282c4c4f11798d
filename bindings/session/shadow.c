// Keeps a shadow's recording up with its session's, and plays it on a thread of its own.
#include "session/shadow.h"

#include "session/moments.h"

#include <stdatomic.h>

struct shadow {
    system_thread *thread; ///< NULL unless it is at work.
    atomic_bool is_done;
    atomic_bool is_outdated; ///< It has played what is no longer in the recording, and must start afresh.

    // These belong to the shadow's thread for as long as there is one. The session's thread may then read
    // only `wanted.step` and the count of inputs, which do not change meanwhile.
    session session;
    snapshot wanted;
    snapshot base; ///< A copy of a snapshot from which `wanted` is reached sooner; or no moment.
    skulk_bytes game_file;
};

// The shadow's thread.

static void ignore_event(void *user, const skulk_event *event) { (void)user, (void)event; }

static skulk_status open_world(shadow *shadow) {
    session *session = &shadow->session;
    if (!shadow->game_file.data) return session_restart(session, NULL);

    skulk_bytes file = shadow->game_file;
    shadow->game_file = (skulk_bytes){0};
    return session_open_recording(session, "", file, NULL);
}

static skulk_status play_and_save(shadow *shadow) {
    session *session = &shadow->session;
    if (!session->world) TRY(open_world(shadow));

    if (shadow->base.moment.data) snapshots_add(&session->snapshots, shadow->base);
    shadow->base = (snapshot){0};
    TRY(session_approach(session, shadow->wanted.step, NULL));
    snapshots_clear(&session->snapshots);

    while (session->step < shadow->wanted.step) {
        if (atomic_load(&shadow->is_outdated)) return SKULK_GONE;
        TRY(session_step(session, NULL));
    }

    session_catch_up(session);
    return moments_snapshot(session, &shadow->wanted.moment);
}

static void work(void *user) {
    shadow *shadow = user;
    if (play_and_save(shadow) != SKULK_OK) atomic_store(&shadow->is_outdated, true);
    atomic_store(&shadow->is_done, true);
}

// Copying. Each of these gives false if memory runs out.

static bool copy_data(const void *data, size_t size, char **out) {
    *out = data ? memory_copy_span(NULL, data, size) : NULL;
    return !data || *out;
}

static bool copy_bytes(skulk_bytes bytes, skulk_bytes *out) {
    char *data;
    bool is_copied = copy_data(bytes.data, bytes.size, &data);
    *out = (skulk_bytes){.data = data, .size = bytes.size};
    return is_copied;
}

static bool copy_beginning(recording *copy, const recording *original) {
    *copy = (recording){.scene = memory_copy_text(NULL, original->scene),
                        .has_seed = original->has_seed,
                        .seed = original->seed,
                        .first_step = original->first_step,
                        .start.size = original->start.size,
                        .inputs_before_start = original->inputs_before_start};
    return copy->scene && copy_data(original->start.data, original->start.size, &copy->start.data);
}

// Appends what each list has gained since the last copy.
static bool copy_additions(recording *copy, const recording *original, size_t input_count) {
    while (copy->versions.count < original->versions.count) {
        const file_version *version = &original->versions.items[copy->versions.count];
        char *data;
        if (!copy_data(version->data, version->size, &data)) return false;
        if (!recording_add_version(copy, data, version->size)) return false;
    }

    while (copy->files.count < original->files.count) {
        const recorded_file *file = &original->files.items[copy->files.count];
        if (!recording_add_file(copy, file->path, file->first_version)) return false;
    }

    while (copy->inputs.count < input_count) {
        size_t index = copy->inputs.count;
        if (!recording_insert_input(copy, index, &original->inputs.items[index])) return false;
    }
    return true;
}

static bool copy_recording(shadow *shadow, const session *session) {
    bool is_new = !shadow->session.world;
    if (session_plays_game(session)) return !is_new || copy_bytes(session->game.file, &shadow->game_file);

    recording *copy = &shadow->session.recording;
    if (is_new && !copy_beginning(copy, &session->recording)) return false;
    return copy_additions(copy, &session->recording, session->next_input);
}

static bool copy_base(shadow *shadow, const session *session) {
    const snapshot *last = snapshots_find(&session->snapshots, session->step);
    uint32_t step = shadow->session.step;
    bool is_on_the_way = step <= session->step && (!last || step >= last->step);
    if (!last || is_on_the_way) return true;

    shadow->base = (snapshot){.step = last->step, .next_input = last->next_input};
    return copy_bytes(last->moment, &shadow->base.moment);
}

// The session's thread.

static void finish_work(shadow *shadow) {
    if (shadow->thread) system_thread_join(NULL, shadow->thread);
    shadow->thread = NULL;
}

void shadow_close(session *session) {
    shadow *shadow = session->shadow;
    if (!shadow) return;

    atomic_store(&shadow->is_outdated, true);
    finish_work(shadow);
    session_close(&shadow->session);
    snapshots_free_one(&shadow->wanted);
    snapshots_free_one(&shadow->base);
    skulk_bytes_free(&shadow->game_file);
    memory_free(NULL, shadow);
    session->shadow = NULL;
}

bool shadow_collect(session *session) {
    shadow *shadow = session->shadow;
    if (!shadow) return false;
    if (shadow->thread && !atomic_load(&shadow->is_done)) return true;

    finish_work(shadow);
    if (atomic_load(&shadow->is_outdated)) {
        shadow_close(session);
    } else if (shadow->wanted.moment.data) {
        snapshots_add(&session->snapshots, shadow->wanted);
        shadow->wanted.moment = shadow->wanted.notes = (skulk_bytes){0};
    }
    return false;
}

bool shadow_start(session *session, snapshot wanted) {
    if (!session->shadow) {
        session->shadow = memory_zeroed(NULL, 1, sizeof *session->shadow);
        if (!session->shadow) return false;
        session->shadow->session.listener.event = ignore_event;
    }

    shadow *shadow = session->shadow;
    ASSERT(!shadow->thread && !shadow->wanted.moment.data);
    shadow->wanted = wanted;
    atomic_store(&shadow->is_done, false);
    if (copy_recording(shadow, session) && copy_base(shadow, session))
        shadow->thread = system_thread_start(NULL, work, shadow);
    if (shadow->thread) return true;

    shadow->wanted = (snapshot){0};
    shadow_close(session);
    return false;
}

void shadow_forget_after(session *session, uint32_t step, size_t next_input) {
    shadow *shadow = session->shadow;
    if (!shadow) return;

    // The shadow's thread only reads these.
    bool has_gone_further = shadow->wanted.step > step || shadow->session.recording.inputs.count > next_input;
    if (has_gone_further) atomic_store(&shadow->is_outdated, true);
}
