// The world, and what the files of its public calls share.
//
// A public call checks its arguments, turns points into the core's axes, and asks the layers below. Their
// failures leave their messages in the world's `error`.
#ifndef SKULK_WORLD_WORLD_H
#define SKULK_WORLD_WORLD_H

#include "brain/brain.h"
#include "brain/explain.h"
#include "nav/nav.h"
#include "planner/breakables.h"
#include "world/recorder.h"
#include "world/sketches.h"

#include <skulk/edits.h>
#include <skulk/query.h>

/// The parts of a step that are timed.
typedef enum step_phase { PHASE_SCRIPTS, PHASE_THINK, PHASE_MOVE, PHASE_COUNT } step_phase;

struct skulk_world {
    skulk_world_options options;
    skulk_error error;
    skulk_up up;
    brain *brain;

    /// The host's ray cast, drawing callback or source of pieces is running, in the middle of some work.
    /// Every call is refused.
    bool refuses_calls;

    skulk_piece_source piece_source; ///< The host's, or NULL.
    void *piece_source_user;

    double phase_seconds[PHASE_COUNT]; ///< Of the last step.

    // For debugging.
    explanation explanation;
    sketch_list sketches;
    skulk_observer observer;     ///< Zeroed if there is none.
    bool is_observed;            ///< The observer is being called.
    uint64_t level_replacements; ///< How many loads and new levels it has had.

    // For recordings.
    recorder *recorder;          ///< NULL unless it is being recorded.
    skulk_replay *replay;        ///< NULL unless it is being replayed.
    skulk_recordable recordable; ///< The engine's; zeroed if there is none.
    bool is_looking;             ///< A debugger's code is running.
    bool has_stepped;

    // What skulk_world_path hands out, which lasts until the next path.
    nav_path found_path;
    skulk_path path;
    ARRAY(skulk_vec) path_points;
    ARRAY(const char *) path_links;
    ARRAY(skulk_obstacle) path_obstacles;
    breach_array path_breaches;

    ARRAY(skulk_vec) points; ///< An obstacle's outline, or the corners that skulk_inspect_path hands out.
};

// entry.c has the checks with which public calls begin.

/// Every public call that can fail starts with this. It fails with SKULK_INVALID if `world` is NULL, and with
/// SKULK_BUSY from inside a ray cast or a drawing callback.
static inline skulk_status world_enter(skulk_world *world) {
    if (!world) return SKULK_INVALID;
    if (!world->refuses_calls) return SKULK_OK;
    return error_set(&world->error, SKULK_BUSY, "a ray cast or drawing callback must not call Skulk");
}

/// The same for a call that is not safe inside any callback. `verb` says what it does, for the message.
skulk_status world_enter_idle(skulk_world *world, const char *verb);

/// As world_enter, and then as agents_get. `out` is set even after a failure.
skulk_status world_enter_agent(skulk_world *world, skulk_agent id, agent **out);

/// The same for an agent that must have a body.
skulk_status world_enter_body(skulk_world *world, skulk_agent id, agent **out);

/// As world_enter, and finds the scheduler's record of the call, which must be the one that is running.
skulk_status world_enter_call(skulk_call *view, call **out);

/// Returns from a public call if one of its pointers is NULL. The message names the argument as it is spelt.
#define NEED(world, pointer)                                                                          \
    do {                                                                                              \
        if (!(pointer)) return error_set(&(world)->error, SKULK_INVALID, "\"%s\" is NULL", #pointer); \
    } while (0)

/// Checks that a point of the host's is finite, and gives it in the core's axes. `name` is the argument's.
skulk_status world_read_point(skulk_world *world, const char *name, skulk_vec point, vec3 *out);

/// Checks that a distance or a time is finite and not negative.
skulk_status world_check_not_negative(skulk_world *world, const char *name, double number);

/// Copies a move of the host's, which may be from an older header.
skulk_status world_read_move(skulk_world *world, const skulk_move *move, skulk_move *out);

// world.c.

/// Calls the host's `sight`, which must be set, for the world in `user`. The points are in the core's axes.
bool world_ask_host_sight(void *user, vec3 from, vec3 to);

// step.c.

/// A step whose `dt` has been checked, and that the observer has allowed.
skulk_status world_take_step(skulk_world *world, double dt);

// observer.c.

/// As world_enter_idle, for a call that the observer must not make either.
skulk_status world_enter_unobserved(skulk_world *world, const char *verb);
/// Tells the observer that a step begins. False if that is to be left out.
bool world_observer_allows_step(skulk_world *world);
/// Tells the observer, if there is one, that it is done with, and forgets it.
void world_close_observer(skulk_world *world);

// navigation.c.

/// Copies a path into the host's form, in the level's axes. The copy lasts until the next.
skulk_status world_hand_out_path(skulk_world *world, const nav_path *found, double radius,
                                 const skulk_path **out);

/// The prices that a path's `costs` and `height` come to. `prices` has room for MOST_PRICES.
skulk_status world_read_path_prices(skulk_world *world, const skulk_path_options *options, nav_price *prices,
                                    uint32_t *count);

/// Fails with SKULK_NOT_FOUND, and says that no floor is wide enough.
skulk_status world_fail_for_no_floor(skulk_world *world, double radius);

#endif
