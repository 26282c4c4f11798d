// Lower bounds on the cost from a point to the goal, which steer a search. They come from the bare level's
// table, whose distances no obstacle can shorten, or from its landmarks; and from the straight line. Costs
// are in lattice units.
#ifndef SKULK_PLANNER_ESTIMATE_H
#define SKULK_PLANNER_ESTIMATE_H

#include "nav/planning.h"
#include "planner/pivots.h"

/// Which of a nav's tables an estimator may ask.
typedef struct estimate_source {
    nav *nav; ///< NULL if it goes by the straight line alone.
    bool has_bare_tables;
    bool has_edited_tables; ///< These come first.
} estimate_source;

/// A zeroed one is ready to be opened.
typedef struct estimator {
    search_space *space;
    estimate_source source;
    mesh_point goal;

    bool has_shortcuts; ///< Some link costs less than the walk from end to end could.
    double by_shortcut; ///< The least that any way by such a link can cost.

    /// The table is consulted only once a search turns out to need it, since most short trips are straight.
    bool is_bound_aimed;
    nav_bound bound;
} estimator;

/// `space` must last while the estimator is in use.
void estimator_open(estimator *estimator, search_space *space, estimate_source source);
/// Whether it has been aimed, and knows the bare level's exact distances to its goal.
bool estimator_has_table(const estimator *estimator);

void estimator_free(estimator *estimator);

void estimator_aim(estimator *estimator, mesh_point goal);

double estimate_by_straight_line(const estimator *estimator, ipoint from);

/// The best estimate from any point, which takes some microseconds. False if memory runs out.
bool estimate_closely(estimator *estimator, mesh_point from, double *out);

/// The pivot from which another has been seen, and the estimate at one of its vertices.
typedef struct estimate_hint {
    ipoint centre;
    double estimate;
} estimate_hint;

/// The same for a vertex of a pivot, where a lookup can give it; or else below zero. It may be called only
/// after estimate_closely has been.
double estimate_quickly(estimator *estimator, const pivot *pivot, ipoint vertex, estimate_hint hint);

/// Whether an estimate says that even the bare level has no way.
bool estimate_is_out_of_reach(double estimate);

#endif
