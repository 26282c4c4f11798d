// Finds the bodies that stand on a piece, and moves them with it.
#include "crowd/riding.h"

#include "crowd/footing.h"
#include "nav/edits.h"

bool crowd_list_riders(const crowd *crowd, uint64_t edit, index_array *out) {
    out->count = 0;
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        if (!crowd_has(crowd, slot)) continue;

        const body *body = &crowd->bodies[slot];
        bool is_on_foot = !is_driven(body) && !is_flying(body);
        if (!is_on_foot || body->crossing.state == CROSSING_WALKED) continue;
        if (nav_edit_under(crowd->nav, body->spot) == edit && !array_push(crowd->memory, out, slot))
            return false;
    }
    return true;
}

void crowd_carry(crowd *crowd, const index_array *riders, vec3 by) {
    for (uint32_t i = 0; i < riders->count; i++) {
        uint32_t slot = riders->items[i];
        const body *body = &crowd->bodies[slot];
        vec3 to = {body->spot.at.x + by.x, body->spot.at.y + by.y, body->spot.at.z + by.z};

        // The face is stale, and is found again with those of all who stand where the mesh has changed.
        footing_place(crowd, slot, to, (nav_spot){to, body->spot.face});
    }
}
