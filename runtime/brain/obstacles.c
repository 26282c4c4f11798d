// Adds and removes obstacles, and gives out and checks their ids.
#include "brain/obstacles.h"

#include "brain/agents.h"
#include "brain/internal.h"
#include "crowd/homes.h"
#include "nav/planning.h"

#include <inttypes.h>

skulk_obstacle obstacles_issue_id(brain *brain, uint64_t serial) {
    id_generation *ids = &brain->sim.obstacle_ids;
    ids->next_serial = serial + 1;
    return (skulk_obstacle){serial, ids->stamp};
}

skulk_status obstacles_id_of_serial(brain *brain, uint64_t serial, skulk_obstacle *out) {
    const id_generation *ids = &brain->sim.obstacle_ids;
    if (serial == 0 || serial >= ids->next_serial)
        return error_set(brain->error, SKULK_NOT_FOUND, "the world has had no obstacle #%" PRIu64, serial);

    *out = (skulk_obstacle){serial, ids->stamp};
    return SKULK_OK;
}

skulk_status obstacles_check_id(brain *brain, skulk_obstacle id) {
    switch (id_history_check(&brain->obstacle_history, &brain->sim.obstacle_ids, id.serial, id.world)) {
    case ID_VALID: return SKULK_OK;
    case ID_ROLLED_BACK:
        return error_set(brain->error, SKULK_GONE, "obstacle #%" PRIu64 " was not in the save", id.serial);
    default: return error_set(brain->error, SKULK_INVALID, "the obstacle's id is not from this world");
    }
}

skulk_status obstacles_id_of_call(brain *brain, const call *call, skulk_obstacle *out) {
    if (call->obstacle != 0) return obstacles_id_of_serial(brain, call->obstacle, out);
    return error_set(brain->error, SKULK_NOT_FOUND,
                     "the call does not resume from a move that an obstacle has ended");
}

skulk_status obstacles_add(brain *brain, const vec3 *points, size_t count, obstacle_traits traits,
                           const agent *owner, skulk_obstacle *out) {
    crowd *crowd = brain->sim.crowd;
    if (owner && !homes_reserve(crowd)) return error_no_memory(brain->error);

    uint64_t serial;
    traits.owner = owner ? owner->serial : 0;
    TRY(nav_obstacle_add_with(brain->sim.nav, points, count, traits, &serial, brain->error));
    if (owner) homes_add(crowd, owner->slot, serial);
    crowd_notice_changes(crowd);

    *out = obstacles_issue_id(brain, serial);
    return SKULK_OK;
}

skulk_status obstacles_remove(brain *brain, uint64_t serial) {
    TRY(nav_obstacle_remove(brain->sim.nav, serial, brain->error));
    homes_forget_obstacle(brain->sim.crowd, serial);
    crowd_notice_changes(brain->sim.crowd);
    return SKULK_OK;
}

skulk_status obstacles_owner(brain *brain, uint64_t serial, skulk_agent *out) {
    const obstacle *obstacle = nav_find_obstacle(brain->sim.nav, serial);
    *out = (skulk_agent){0};
    if (!obstacle) return error_set(brain->error, SKULK_GONE, "the obstacle has been removed");
    if (obstacle->traits.owner == 0) return SKULK_OK;

    // An obstacle outlives its owner.
    skulk_status status = agents_id_of_serial(brain, obstacle->traits.owner, out);
    if (status != SKULK_OK) *out = (skulk_agent){0};
    return status == SKULK_NO_MEMORY ? status : SKULK_OK;
}

skulk_status obstacles_find_owners(brain *brain) {
    const obstacle_list *list = nav_obstacles(brain->sim.nav);
    for (uint32_t i = 0; i < list->count; i++) {
        uint64_t serial = list->items[i]->obstacle.id;
        skulk_agent owner;
        TRY(obstacles_owner(brain, serial, &owner));
        if (owner.serial == 0 || !crowd_has(brain->sim.crowd, owner.slot)) continue;

        if (!homes_reserve(brain->sim.crowd)) return error_no_memory(brain->error);
        homes_add(brain->sim.crowd, owner.slot, serial);
    }
    return SKULK_OK;
}
