/// Questions about the level and who is on it, and changes to it during play.
#ifndef SKULK_QUERY_H
#define SKULK_QUERY_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Fill it with skulk_path_options_init.
typedef struct skulk_path_options {
    size_t size;
    double radius;     ///< 0 by default.
    skulk_value costs; ///< Nil, or a table as an agent's `costs`: a number or false for each name.
    double height; ///< The path keeps out of the areas under lower ceilings, as a body does. 0 by default.
} skulk_path_options;

typedef struct skulk_path {
    const skulk_vec *points; ///< From the start to the end, both included.
    size_t count;
    double length; ///< Seen from above.
    double cost;
    bool complete; ///< If not, it ends at the nearest point to the goal that can be reached.
    /// For each point, the name of the link that leads from it to the next: "" if that has none, and NULL if
    /// the way is walked.
    const char *const *links;
} skulk_path;

// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_path_options_init(skulk_path_options *options);
SKULK_API void skulk_path_options_init_sized(skulk_path_options *options, size_t size);
#define skulk_path_options_init(options) skulk_path_options_init_sized(options, sizeof(skulk_path_options))

/// The shortest path, from the nearest point to `from` that fits. `options` may be NULL. Fails with
/// SKULK_NOT_FOUND if no floor is wide enough for the radius. The path belongs to the world. It lasts until
/// the next is asked for, which a script may do in any call that runs one.
SKULK_API skulk_status skulk_world_path(skulk_world *world, skulk_vec from, skulk_vec to,
                                        const skulk_path_options *options, const skulk_path **out);

/// The id of a request for a path. It is never given to another.
typedef struct skulk_request {
    uint64_t serial;
    uint32_t world;
} skulk_request;

/// Asks for the path that skulk_world_path gives, and leaves the search to the steps to come, each of which
/// does a bounded part of it. Requests are answered in the order of asking, each on the level as it is when
/// its search begins. They share their work with the bodies' own searches, so asking, polling and cancelling
/// are input to a run. Fails with SKULK_LIMIT if 65,536 are waiting.
SKULK_API skulk_status skulk_world_request_path(skulk_world *world, skulk_vec from, skulk_vec to,
                                                const skulk_path_options *options, skulk_request *out);

/// Sets `out` to NULL while the request is waiting. Once it has been answered, this gives the path as
/// skulk_world_path does, or fails as that does, and closes the request. Fails with SKULK_GONE on one that is
/// closed. A world keeps the newest 65,536 answers that have not been collected.
SKULK_API skulk_status skulk_request_poll(skulk_world *world, skulk_request request, const skulk_path **out);

/// Closes the request, whether it has been answered or not. Fails with SKULK_GONE if it is closed already.
SKULK_API skulk_status skulk_request_cancel(skulk_world *world, skulk_request request);

/// The id of the request with this `serial`, open or closed, for a host whose own save has kept that.
SKULK_API skulk_status skulk_world_request(skulk_world *world, uint64_t serial, skulk_request *out);

/// For a loading screen: makes the meshes and the tables that paths and bodies of `radius` need, which are
/// otherwise made when they are first needed. It uses the world's `jobs`, and changes no result.
SKULK_API skulk_status skulk_world_prepare_paths(skulk_world *world, double radius);
/// The same for a progress bar: does about `seconds` of that work, by a count and not by the clock, and
/// always some. `progress` goes from 0 to 1, and is 1 once all is done. The first slice also builds the
/// radius's mesh.
SKULK_API skulk_status skulk_world_prepare_paths_slice(skulk_world *world, double radius, double seconds,
                                                       double *progress);

/// The nearest point where a body of `radius` fits, and a random one. Both fail as skulk_world_path does. The
/// second draws from the world's seed, so unlike the other queries it changes the run.
SKULK_API skulk_status skulk_world_snap(skulk_world *world, skulk_vec point, double radius, skulk_vec *out);
SKULK_API skulk_status skulk_world_random_point(skulk_world *world, double radius, skulk_vec *out);

/// Whether a wall stops a ray; pits do not. `end`, which may be NULL, gets where the ray ends.
SKULK_API skulk_status skulk_world_raycast(skulk_world *world, skulk_vec from, skulk_vec to, bool *blocked,
                                           skulk_vec *end);

/// The box around all floors.
SKULK_API skulk_status skulk_world_bounds(skulk_world *world, skulk_vec *low, skulk_vec *high);

/// Copies the ids of up to `capacity` agents with `tag`, or of any for NULL, in the order of spawning.
/// `count` gets how many there are; `agents` may be NULL. One in a final state matches no tag.
SKULK_API skulk_status skulk_world_find(skulk_world *world, const char *tag, skulk_agent *agents,
                                        size_t capacity, size_t *count);
/// The same, for bodies at most `radius` from `point`, nearest first.
SKULK_API skulk_status skulk_world_within(skulk_world *world, skulk_vec point, double radius, const char *tag,
                                          skulk_agent *agents, size_t capacity, size_t *count);
/// The id of the agent with this `serial`. An id is good in one world, so a host's own save keeps serials,
/// and asks for the ids after a load. Fails with SKULK_GONE, and a zeroed id, if the agent has been removed.
SKULK_API skulk_status skulk_world_agent(skulk_world *world, uint64_t serial, skulk_agent *out);

/// An obstacle's id. It is never given to another.
typedef struct skulk_obstacle {
    uint64_t serial;
    uint32_t world;
} skulk_obstacle;

/// As skulk_world_agent, but that an obstacle that has been removed has an id too.
SKULK_API skulk_status skulk_world_obstacle(skulk_world *world, uint64_t serial, skulk_obstacle *out);

/// An obstacle stops feet and eyes. The next query sees it, and a body under it moves to the nearest free
/// point. `out` may be NULL.
SKULK_API skulk_status skulk_obstacle_add(skulk_world *world, skulk_shape shape, skulk_obstacle *out);
SKULK_API skulk_status skulk_obstacle_move(skulk_world *world, skulk_obstacle obstacle, skulk_shape shape);
SKULK_API skulk_status skulk_obstacle_remove(skulk_world *world, skulk_obstacle obstacle);

/// Switches the areas and links of one name for everybody: a number is their new cost, false bars them, and
/// true or nil gives them the level's cost again. An agent's own `costs` come first.
SKULK_API skulk_status skulk_world_set_cost(skulk_world *world, const char *name, skulk_value cost);

#ifdef __cplusplus
}
#endif
#endif
