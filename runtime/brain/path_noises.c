// Works through the queue of noises that go round walls.
#include "brain/path_noises.h"

#include "brain/internal.h"
#include "brain/messages.h"
#include "brain/walked.h"
#include "nav/planning.h"
#include "planner/snapshot.h"
#include "planner/work.h"

#include <string.h>

// The work of a step, which grows in proportion for one that is longer than the usual.
enum { WORK_PER_USUAL_STEP = 1000 * WORK_PER_MICROSECOND };
#define USUAL_STEP (1.0 / 60)

// Besides the field's own: for a noise in each step, for each body in its radius, and for each that hears
// it, which then takes a turn.
enum { WORK_PER_NOISE = 1000, WORK_PER_BODY = 60, WORK_PER_LISTENER = 700 };

skulk_status path_noises_add(brain *brain, noise *noise) {
    path_noise_queue *queue = &brain->sim.path_noises;
    if (queue->noises.count == MOST_PATH_NOISES)
        return error_set(brain->error, SKULK_LIMIT, "%d noises by path are waiting already",
                         MOST_PATH_NOISES);
    if (!array_push(brain->memory, &queue->noises, noise)) return error_no_memory(brain->error);

    noise_retain(noise);
    return SKULK_OK;
}

void path_noises_free(brain *brain) {
    path_noise_queue *queue = &brain->sim.path_noises;
    for (uint32_t i = 0; i < queue->noises.count; i++) noise_release(brain, queue->noises.items[i]);
    array_free(brain->memory, &queue->noises);
    path_noises_leave_nav(brain);
}

// Changes of the level.

static bool has_lost_its_mesh(const simulation *sim) {
    const path_noise_queue *queue = &sim->path_noises;
    return !queue->progress.is_on_snapshot && queue->level_version != walked_level_version(sim->nav);
}

path_noise_progress path_noises_progress(const brain *brain) {
    path_noise_progress progress = brain->sim.path_noises.progress;
    if (progress.work == 0 || !has_lost_its_mesh(&brain->sim)) return progress;
    return (path_noise_progress){.last_listener = progress.last_listener, .is_on_snapshot = true};
}

void path_noises_resume(brain *brain, path_noise_progress progress) {
    path_noise_queue *queue = &brain->sim.path_noises;
    queue->progress = progress;
    queue->has_field = false;
    queue->level_version = walked_level_version(brain->sim.nav);
}

level_snapshot *path_noises_snapshot(brain *brain) {
    path_noise_queue *queue = &brain->sim.path_noises;
    if (!queue->snapshot) queue->snapshot = memory_zeroed(brain->memory, 1, sizeof *queue->snapshot);
    return queue->snapshot;
}

void path_noises_leave_nav(brain *brain) {
    path_noise_queue *queue = &brain->sim.path_noises;
    walked_free(brain, &queue->field);
    if (queue->snapshot) snapshot_free(queue->snapshot, brain->memory);
    memory_free(brain->memory, queue->snapshot);

    queue->snapshot = NULL;
    queue->has_field = false;
    queue->progress = (path_noise_progress){.last_listener = queue->progress.last_listener};
}

// NULL if memory runs out.
static const nav_mesh *mesh_for_oldest(brain *brain) {
    const path_noise_progress *progress = &brain->sim.path_noises.progress;
    if (!progress->is_on_snapshot) return &nav_current_mesh(brain->sim.nav)->mesh;

    level_snapshot *snapshot = path_noises_snapshot(brain);
    if (!snapshot) return NULL;
    if (progress->work == 0 && !snapshot_take(snapshot, brain->memory, brain->sim.nav)) return NULL;
    return &snapshot->mesh;
}

// One noise. Each function gives true once its part is done, and false if work or memory has run out.

typedef struct noise_job {
    brain *brain;
    path_noise_queue *queue;
    noise *noise;
    uint64_t spent, budget;
} noise_job;

// Counts what the field has done since the last call.
static void count_field_work(noise_job *job) {
    uint64_t work = distance_field_work(job->queue->field);
    if (work > job->queue->progress.work) job->spent += work - job->queue->progress.work;
    job->queue->progress.work = work;
}

static bool spread(noise_job *job) {
    path_noise_queue *queue = job->queue;
    const noise *noise = job->noise;
    if (!queue->has_field) {
        distance_query query = {.from = noise->position, .furthest = noise->radius};
        const nav_mesh *mesh = mesh_for_oldest(job->brain);
        if (!mesh || !walked_start(job->brain, &queue->field, mesh, &query)) return false;
    }

    // After a load, the field first catches up with the work that it had done.
    uint64_t allowed = job->spent < job->budget ? job->budget - job->spent : 0;
    queue->has_field = distance_field_spread(queue->field, noise->radius, queue->progress.work + allowed);
    if (!queue->has_field) return false;

    count_field_work(job);
    return distance_field_covered(queue->field) > noise->radius;
}

static bool try_listener(noise_job *job, const agent *listener) {
    brain *brain = job->brain;
    distance_field *field = job->queue->field;

    double distance;
    job->queue->has_field =
        distance_field_at(field, crowd_position(brain->sim.crowd, listener->slot), &distance);
    if (!job->queue->has_field) return false;
    count_field_work(job);
    if (isinf(distance)) return true;

    // A noise off the floor starts its way at the nearest point of that.
    distance += vec2_distance(plan(field->start.at), plan(job->noise->position));
    if (!range_includes(job->noise->radius, distance)) return true;

    job->spent += WORK_PER_LISTENER;
    heard_noise heard = {job->noise, noise_loudness(job->noise, distance)};
    return messages_send_noise(brain, listener, heard) == SKULK_OK;
}

// Listeners are tried in the order of their spawning, so that one number says how far that has come.
static bool serve_noise(noise_job *job) {
    senses *senses = &job->brain->sim.senses;
    if (!senses_list_round(senses, plan(job->noise->position), job->noise->radius)) return false;

    slot_list bodies = senses_found(senses);
    job->spent += WORK_PER_NOISE + (uint64_t)bodies.count * WORK_PER_BODY;

    // However many bodies there are, half of the step's work is left for the noise itself.
    if (job->spent > job->budget / 2 && job->noise == job->queue->noises.items[0])
        job->spent = job->budget / 2;

    bool has_spread = false;
    path_noise_progress *progress = &job->queue->progress;
    for (uint32_t i = 0; i < bodies.count; i++) {
        const agent *listener = agent_in_slot(job->brain, bodies.items[i].index);
        if (listener->serial <= progress->last_listener || !agent_has_behaviour(listener)) continue;

        if (!has_spread && !spread(job)) return false;
        has_spread = true;
        if (job->spent >= job->budget || !try_listener(job, listener)) return false;
        progress->last_listener = listener->serial;
    }
    return true;
}

void path_noises_serve(brain *brain, double dt) {
    path_noise_queue *queue = &brain->sim.path_noises;
    if (queue->noises.count == 0) return;
    if (has_lost_its_mesh(&brain->sim)) path_noises_resume(brain, path_noises_progress(brain));

    uint64_t budget = (uint64_t)(WORK_PER_USUAL_STEP * greater(1, dt / USUAL_STEP));
    noise_job job = {.brain = brain, .queue = queue, .budget = budget};

    uint32_t done_count = 0;
    while (done_count < queue->noises.count && job.spent < job.budget) {
        job.noise = queue->noises.items[done_count];
        if (!serve_noise(&job)) break;

        done_count++;
        path_noises_resume(brain, (path_noise_progress){0});
    }

    for (uint32_t i = 0; i < done_count; i++) noise_release(brain, queue->noises.items[i]);
    queue->noises.count -= done_count;
    memmove(queue->noises.items, queue->noises.items + done_count, queue->noises.count * sizeof(noise *));
}
