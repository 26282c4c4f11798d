// Gives out and checks the ids of obstacles.
#include "brain/obstacles.h"

#include "brain/internal.h"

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
