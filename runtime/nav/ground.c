#include "nav/ground.h"

#include "base/error.h"
#include "nav/radii.h"

/// Starts from whichever of the bare mesh and today's has less to change. False if memory runs out.
static bool make_ground(nav *nav) {
    const carved_mesh *current = nav_carved_base(nav);
    bool is_current_nearer = current->obstacles.count < current->patches.count;
    nav->ground =
        is_current_nearer ? carved_mesh_copy(current) : carved_mesh_create(nav->bare->meshes.items[0]->mesh);
    if (nav->ground) radii_share_with(nav, nav->ground);
    return nav->ground != NULL;
}

static void pass_on_changes(nav *nav) {
    changed_boxes *rebuilt = &nav->ground->rebuilt;
    for (uint32_t i = 1; i < nav->radii.count; i++) {
        carved_mesh *inflated = nav->radii.items[i].carved;
        for (uint32_t k = 0; inflated && inflated->patches.count > 0 && k < rebuilt->count; k++)
            changed_boxes_add(&inflated->stale_ground, rebuilt->boxes[k]);
    }
    rebuilt->count = 0;
}

static bool follow_edits(nav *nav) {
    mesh_builder *builder = nav->bare->builder;
    const radius_cache *base = &nav->radii.items[0];
    if (nav->obstacles.count == 0 && base->obstacle_version == nav->obstacle_version)
        return carved_mesh_mirror(nav->ground, builder, base->carved);

    const obstacle_list no_obstacles = {0};
    return carved_mesh_set(nav->ground, builder, &no_obstacles) &&
           carved_mesh_set_patches(nav->ground, builder, &nav->edits->patches);
}

skulk_status ground_catch_up(nav *nav, skulk_error *error) {
    if (nav->ground && nav->ground_version == nav->edit_version) return SKULK_OK;
    if (!nav->ground && !make_ground(nav)) return error_no_memory(error);

    bool has_followed = follow_edits(nav);
    pass_on_changes(nav);
    if (!has_followed) return mesh_builder_failure(nav->bare->builder, error);

    nav->ground_version = nav->edit_version;
    return SKULK_OK;
}

void ground_keep_up(nav *nav) {
    // Without obstacles it is a copy of today's mesh. If memory runs out here, the next user tries again.
    if (nav->edits->patches.count > 0 && nav->obstacles.count > 0) (void)ground_catch_up(nav, NULL);
}

const nav_mesh *nav_ground_mesh(nav *nav) {
    if (nav->edits->patches.count == 0) return nav->bare->meshes.items[0]->mesh;

    bool is_needed = nav->obstacles.count > 0;
    if (is_needed && ground_catch_up(nav, NULL) == SKULK_OK) return &nav->ground->mesh;
    return &nav_carved_base(nav)->mesh;
}
