// Notices that a body has no floor under it, and reports that.
#include "crowd/grounding.h"

#include "crowd/footing.h"
#include "crowd/motion.h"
#include "nav/edits.h"

bool grounding_has_floor(const body *body, vec3 at) {
    if (is_driven(body)) return true;

    const nav_mesh *ground = nav_ground_mesh(body->build->nav);
    ipoint under = snap_to_lattice(&ground->level->lattice, plan(at));
    face_cursor cursor;
    faces_in_box(&cursor, ground, box_grown((ibox){under, under}, 1));

    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        if (ground->faces.items[face].kind != FACE_FLOOR || !face_holds(ground, face, under)) continue;
        if (fabs(face_height(ground, face, ipoint_to_vec2(under)) - at.z) <= body->build->headroom)
            return true;
    }

    // A body of radius 0 may stand on the floor's very edge, and beyond it by rounding.
    mesh_point nearest;
    return mesh_locate(ground, at, NULL, &nearest) && ipoint_distance(nearest.at, under) <= ROUNDING &&
           fabs(mesh_point_position(ground, nearest).z - at.z) <= body->build->headroom;
}

void grounding_lose(crowd *crowd, uint32_t slot, vec3 at) {
    body *body = &crowd->bodies[slot];
    if (!is_ungrounded(body)) body->footing = (footing){.state = FOOTING_UNGROUNDED};
    footing_place(crowd, slot, at, (nav_spot){at, NONE});

    motion_halt(&body->motion);
    motion_forget_room(&body->motion);
    crowd_wake(crowd, slot);
    crowd->has_evictions = true;
}

void grounding_follow_level(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    footing_restore(crowd, slot);

    bool may_have_lost_floor =
        body->spot.face == NONE && !is_ungrounded(body) && body->crossing.state != CROSSING_WALKED;
    if (may_have_lost_floor && !grounding_has_floor(body, body->spot.at))
        grounding_lose(crowd, slot, body->spot.at);
}

void grounding_step(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    ASSERT(is_ungrounded(body));

    // Without memory it tries again in the next step.
    if (!array_reserve(crowd->memory, &crowd->reports, crowd->reports.count + 2)) {
        crowd->has_evictions = true;
        return;
    }

    crowd_report report = {.body = slot, .kind = REPORT_UNGROUNDED, .link = NONE};
    if (has_order(body)) {
        crowd->reports.items[crowd->reports.count++] = report;
        crowd_order(crowd, slot, &(order){.kind = ORDER_NONE, .target = NONE});
    }

    report.kind = REPORT_LOST_FLOOR;
    if (!body->footing.is_reported) crowd->reports.items[crowd->reports.count++] = report;
    body->footing.is_reported = true;
}

bool crowd_is_ungrounded(const crowd *crowd, uint32_t slot) { return is_ungrounded(&crowd->bodies[slot]); }

void crowd_ground(crowd *crowd, uint32_t slot) {
    crowd->bodies[slot].footing = (footing){.state = FOOTING_FIRM};
    footing_settle(crowd, slot);
}
