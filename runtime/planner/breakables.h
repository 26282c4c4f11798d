// Finds the breakable obstacles that a disc runs into on a straight walk, and on a whole path.
#ifndef SKULK_PLANNER_BREAKABLES_H
#define SKULK_PLANNER_BREAKABLES_H

#include "mesh/obstacle_tree.h"
#include "path/query.h"

struct carved_mesh;

/// A short leg at an end of a path may graze a corner: it need keep only this share of the usual clearance.
/// See space_grazing_leg_cost.
#define GRAZING_SHARE 0.99

/// The radius with which ways through obstacles are sought for a disc of `radius`. It is never 0, so that no
/// path slips between two obstacles that touch.
double breaking_radius(const prepared_level *level, double radius);

/// A straight walk, in lattice units.
typedef struct swept_leg {
    vec2 from, to;
    double reach;     ///< It runs into what comes nearer than this.
    double low, high; ///< The heights of its ends, which matter only on stacked floors.
    bool is_link_end; ///< It has no length, and a link starts or ends there.
} swept_leg;

/// How many halves of an obstacle's cost a leg pays: one for coming to it, and one for leaving it. So a path
/// pays the whole each time that it goes through, wherever it bends and whichever way it is walked. The end
/// of a link pays one for an obstacle that it touches.
int breakable_halves(const obstacle *obstacle, const swept_leg *leg);

typedef struct toll_visitor {
    void (*visit)(void *user, const obstacle *obstacle, int halves);
    void *user;
} toll_visitor;

/// Visits each breakable obstacle that a leg pays for.
void breakables_visit_tolls(const obstacle_tree *obstacles, swept_leg leg, toll_visitor visitor,
                            uint64_t *work);

/// What a leg pays in all, in the level's units.
double breakables_toll(const obstacle_tree *obstacles, swept_leg leg, uint64_t *work);

/// Where a path first runs into one obstacle.
typedef struct path_breach {
    const obstacle *obstacle;
    uint32_t corner; ///< The one at the start of that leg.
    double share;    ///< How much of the leg a body can walk before it touches the obstacle.
} path_breach;

typedef ARRAY(path_breach) breach_array;

/// Lists the breakable obstacles of a mesh that a path for `radius` goes through, each once, in the order of
/// coming to them. It may stop once it has `enough`. False if memory runs out.
bool breakables_on_path(const skulk_allocator *memory, const struct carved_mesh *carved, const nav_path *path,
                        double radius, uint32_t enough, breach_array *out);

#endif
