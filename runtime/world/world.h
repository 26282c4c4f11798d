// What the files of the public API share.
#ifndef SKULK_WORLD_WORLD_H
#define SKULK_WORLD_WORLD_H

#include "brain/brain.h"

#include <skulk/query.h>

typedef enum phase { PHASE_SCRIPTS, PHASE_THINK, PHASE_MOVE, PHASE_COUNT } phase;

struct skulk_world {
    skulk_world_options options;
    skulk_error error;
    skulk_up up;
    brain mind;
    bool has_engine;
    bool is_sealed; ///< The host's ray cast or drawing is running, in the middle of a search.
    double seconds[PHASE_COUNT];

    // What queries hand out.
    nav_path route;
    skulk_path path;
    ARRAY(skulk_vec) path_points, points;
};

static inline nav *world_nav(skulk_world *world) { return world->mind.cast.nav; }

/// Every public call starts with this.
static inline skulk_status world_enter(skulk_world *world) {
    if (!world) return SKULK_INVALID;
    return world->is_sealed
               ? error_set(&world->error, SKULK_BUSY, "a ray cast or drawing callback must not call Skulk")
               : SKULK_OK;
}

/// The same for a call that is not safe inside a callback. `what` is its verb.
skulk_status world_enter_idle(skulk_world *world, const char *what);

/// Returns from a public call if one of its pointers is NULL.
#define NEED(world, pointer)                                                                          \
    do {                                                                                              \
        if (!(pointer)) return error_set(&(world)->error, SKULK_INVALID, "\"%s\" is NULL", #pointer); \
    } while (0)

/// Checks a point of the host's, and gives it in the core's axes.
skulk_status world_take_point(skulk_world *world, const char *name, skulk_vec point, vec3 *out);
skulk_status world_check_distance(skulk_world *world, const char *name, double distance);
/// Checks a move of the host's, which may be from an older header.
skulk_status world_take_move(skulk_world *world, const skulk_move *move, skulk_move *out);

/// As agents_get, after world_enter.
skulk_status world_get_agent(skulk_world *world, skulk_agent id, agent **out);
/// `point` is in the core's axes.
skulk_status world_snap(skulk_world *world, vec3 point, double radius, nav_spot *out);

/// Gives the cast, which has its nav, a crowd and senses.
skulk_status world_furnish(skulk_world *world);

#endif
