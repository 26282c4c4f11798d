// Builds ahead of time what queries and the planner would else build when they first need it.
#include "base/error.h"
#include "nav/radii.h"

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

static bool find_components(bare_mesh *bare) {
    return roadmap_update(bare->roadmap, BARE_COST_VERSION) &&
           components_find(&bare->roadmap->components, &bare->roadmap->graph);
}

skulk_status nav_prepare_paths(nav *nav, double radius, int64_t most_work, double *progress,
                               skulk_error *error) {
    TRY(radii_check(radius, error));
    bare_mesh *bare;
    TRY(bare_mesh_acquire(nav->bare, radius, &bare, error));
    bare_mesh_keep(nav->bare, bare);
    bare_mesh_release(nav->bare, bare);

    if (!find_components(bare) || !find_components(nav->bare->meshes.items[0])) return error_no_memory(error);
    if (!build_guides(nav->bare, bare, most_work)) return error_no_memory(error);

    guide_slots slots = bare_level_all_guides(nav->bare, bare);
    if (progress) *progress = progress_of(&slots);
    return SKULK_OK;
}

skulk_status nav_prepare(nav *nav, nav_mesh *mesh, uint64_t most_work, skulk_error *error) {
    int64_t nanoseconds = most_work > INT64_MAX / 4 ? INT64_MAX : 4 * (int64_t)most_work;
    guide_slot slot = bare_mesh_table_slot(radii_cache_of(nav, mesh)->bare);
    return guide_slot_build(slot, nanoseconds) ? SKULK_OK : error_no_memory(error);
}
