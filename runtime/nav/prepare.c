// Builds ahead of time what queries and the planner would else build when they first need it.
#include "base/error.h"
#include "nav/planning.h"
#include "nav/radii.h"

#include <stdatomic.h>

/// The first guide that is neither ready nor refused. False if there is none.
static bool find_unsettled(const guide_slots *slots, guide_slot *out) {
    for (uint32_t i = 0; i < slots->count; i++) {
        *out = slots->items[i];
        if (!guide_slot_is_settled(*out)) return true;
    }
    return false;
}

static int64_t work_done_on(guide_slot slot) { return *slot.guide ? (*slot.guide)->scratch.work : 0; }

static bool build_guides(bare_level *level, bare_mesh *bare, int64_t most_work) {
    while (most_work > 0) {
        guide_slots slots = bare_level_all_guides(level, bare);
        guide_slot slot;
        if (!find_unsettled(&slots, &slot)) break;

        int64_t before = work_done_on(slot);
        if (!guide_slot_build(slot, most_work)) return false;
        most_work -= work_done_on(slot) - before;
    }
    return true;
}

/// Each guide counts for as much as its mesh has faces.
static double progress_of(const guide_slots *slots) {
    double done = 0;
    double whole = 0;
    for (uint32_t i = 0; i < slots->count; i++) {
        const guide *guide = *slots->items[i].guide;
        double size = slots->items[i].mesh->faces.count + 1.0;
        done += size * (guide ? guide_progress(guide) : 0);
        whole += size;
    }
    return done / whole;
}

// Building on the host's threads. Guides share nothing but the level's allocator, so each can have a thread.

/// Jobs must never call the host's allocator at the same time.
typedef struct locked_allocator {
    skulk_allocator inner;
    atomic_flag is_locked;
} locked_allocator;

static void *reallocate_in_turn(void *user, void *block, size_t size) {
    locked_allocator *allocator = user;
    while (atomic_flag_test_and_set_explicit(&allocator->is_locked, memory_order_acquire)) continue;

    void *result = NULL;
    if (size > 0)
        result = memory_resize(&allocator->inner, block, size, 1);
    else
        memory_free(&allocator->inner, block);

    atomic_flag_clear_explicit(&allocator->is_locked, memory_order_release);
    return result;
}

typedef struct shared_building {
    guide_slots slots;
    uint32_t job_count;
    bool has_failed[MOST_GUIDE_SLOTS];
} shared_building;

static void build_share(void *context, uint32_t index) {
    shared_building *building = context;
    for (uint32_t i = index; i < building->slots.count; i += building->job_count)
        building->has_failed[i] = !guide_slot_build(building->slots.items[i], INT64_MAX);
}

/// Finishes side by side the guides that are known to be needed, if there are several.
static bool build_guides_on_threads(bare_level *level, bare_mesh *bare, const skulk_jobs *jobs) {
    guide_slots all = bare_level_all_guides(level, bare);
    shared_building building = {0};
    for (uint32_t i = 0; i < all.count; i++)
        if (!guide_slot_is_settled(all.items[i])) building.slots.items[building.slots.count++] = all.items[i];
    building.job_count = building.slots.count < jobs->threads ? building.slots.count : jobs->threads;
    if (!jobs->run || building.job_count < 2) return true;

    // All that a guide allocates goes through a pointer to the level's allocator.
    skulk_allocator *memory = &level->level->memory;
    locked_allocator locked = {*memory, ATOMIC_FLAG_INIT};
    *memory = (skulk_allocator){reallocate_in_turn, &locked};
    jobs->run(jobs->user, build_share, &building, building.job_count);
    *memory = locked.inner;

    for (uint32_t i = 0; i < building.slots.count; i++)
        if (building.has_failed[i]) return false;
    return true;
}

/// Builds and keeps the mesh for a radius, and finds its components and those for radius 0.
static skulk_status prepare_mesh(nav *nav, double radius, bare_mesh **out, skulk_error *error) {
    TRY(radii_check(radius, error));
    TRY(bare_mesh_acquire(nav->bare, radius, out, error));
    bare_mesh_keep(nav->bare, *out);
    bare_mesh_release(nav->bare, *out);

    bool are_found = bare_mesh_find_components(*out) && bare_mesh_find_components(nav->bare->meshes.items[0]);
    return are_found ? SKULK_OK : error_no_memory(error);
}

skulk_status nav_prepare_on_threads(nav *nav, double radius, const skulk_jobs *jobs, skulk_error *error) {
    if (!nav_has_bare_guides(nav)) return radii_check(radius, error);

    bare_mesh *bare;
    TRY(prepare_mesh(nav, radius, &bare, error));
    return build_guides_on_threads(nav->bare, bare, jobs) ? SKULK_OK : error_no_memory(error);
}

/// Builds the tables for today's edits, first for radius 0. They last until the next edit.
static skulk_status prepare_edited(nav *nav, double radius, int64_t most_work, double *progress,
                                   skulk_error *error) {
    TRY(radii_check(radius, error));
    const double radii[] = {0, radius};
    *progress = 0;

    for (size_t i = 0; i < COUNT_OF(radii) && most_work > 0; i++) {
        const edited_mesh *mesh = edited_tables_find(nav, radii[i]);
        int64_t before = mesh ? edited_mesh_work(mesh) : 0;
        int64_t until = most_work < INT64_MAX - before ? before + most_work : INT64_MAX;
        mesh = edited_tables_build(nav, radii[i], EDITED_BOUNDS, until);
        if (!mesh) return error_no_memory(error);

        *progress += edited_mesh_progress(mesh) / 2;
        if (!edited_mesh_is_finished(mesh)) break;
        most_work -= edited_mesh_work(mesh) - before;
    }
    return SKULK_OK;
}

static skulk_status prepare_bare(nav *nav, double radius, int64_t most_work, double *progress,
                                 skulk_error *error) {
    bare_mesh *bare;
    TRY(prepare_mesh(nav, radius, &bare, error));
    if (!build_guides(nav->bare, bare, most_work)) return error_no_memory(error);

    guide_slots slots = bare_level_all_guides(nav->bare, bare);
    double own = progress_of(&slots);

    // Those who fly come last, and plan with the tables for radius 0 alone.
    double in_air = nav->airspace ? 0 : own;
    if (nav->airspace && own == 1) TRY(prepare_bare(nav->airspace, 0, most_work, &in_air, error));
    *progress = (own + in_air) / 2;
    return SKULK_OK;
}

skulk_status nav_prepare_paths(nav *nav, double radius, int64_t most_work, double *progress,
                               skulk_error *error) {
    double bare = 1;
    if (nav_has_bare_guides(nav)) TRY(prepare_bare(nav, radius, most_work, &bare, error));

    double edited = nav_is_edited(nav) ? 0 : bare;
    if (nav_is_edited(nav) && bare == 1) TRY(prepare_edited(nav, radius, most_work, &edited, error));

    if (progress) *progress = (bare + edited) / 2;
    return SKULK_OK;
}
