// Finds paths for bodies and for requests, within a budget of work for each step.
//
// It has two lanes, each with one job at a time. The quick lane gets bodies under way, and no job holds it
// for more than a few steps. The exact lane finds the shortest path for those who got less than that, answers
// requests, and looks at leisure into what changes of the level may have opened. Each lane has a snapshot of
// the level, which stands still for the length of a job, so that a level that changes in every step cannot
// hold a job up.
#ifndef SKULK_PLANNER_PLANNER_H
#define SKULK_PLANNER_PLANNER_H

#include "planner/goal_tree.h"
#include "planner/lane.h"
#include "planner/requests.h"
#include "planner/service.h"
#include "planner/work.h"

typedef struct planner planner;

typedef enum plan_lane_kind { LANE_QUICK, LANE_EXACT, LANE_KINDS } plan_lane_kind;

/// Of so many turns in the quick lane, one goes to a body that has a route, even while others have none.
enum { RENEWAL_TURN = 4 };
/// One vast piece of work holds up the steps after it for no more than this.
enum { MOST_PLANNING_DEBT = 5 * WORK_PER_MILLISECOND };

/// So many hordes can have a tree at once, less those whose trees are being replaced.
enum { GOAL_TREES = 4 };

struct planner {
    const skulk_allocator *memory;
    nav *nav;
    plan_service service;
    bool is_prepared; ///< So the planner that takes over after a load prepares too.

    plan_queues queues;
    request_list requests;
    plan_lane lanes[LANE_KINDS];
    goal_tree trees[GOAL_TREES];
    plan_lane at_once; ///< For planner_improve_by_breaking. It holds only caches.

    uint32_t body_count; ///< That are awake in the step in hand.

    /// Work that the last steps did beyond their budgets, in all and at leisure. Later steps make up for it.
    uint64_t debt, leisure_debt;
    /// The level may change much during a long job. Afterwards the exact lane waits for so many steps, in
    /// which its snapshot catches up.
    uint8_t catching_up_steps;
    uint8_t turn;           ///< Counts the quick lane's clients, up to RENEWAL_TURN.
    bool was_requests_turn; ///< The exact lane's last job was for a request.
};

/// `memory` and `nav` must outlive the planner.
skulk_status planner_create(const skulk_allocator *memory, nav *nav, plan_service service, planner **out,
                            skulk_error *error);
/// Takes NULL.
void planner_destroy(planner *planner);

/// Gives the nav, and the snapshot of it, on which a lane answers a query. Fails if memory runs out.
skulk_status planner_find_site(planner *planner, plan_lane *lane, const plan_query *query, job_site *out,
                               skulk_error *error);

/// Makes room for clients below `count`. False if memory runs out.
bool planner_reserve(planner *planner, uint32_t count);

/// Builds now what the first jobs would else wait for. It changes no result.
skulk_status planner_prepare(planner *planner, skulk_error *error);

/// Moves to another level. Jobs under way start again, and requests keep the prices of the names that it has
/// too.
void planner_change_nav(planner *planner, nav *nav);
/// The same for a nav whose names and links have the numbers that they had.
void planner_follow_nav(planner *planner, nav *nav);

/// Has a client wait for its turn, unless it waits already with as great a need.
void planner_ask(planner *planner, uint32_t client, plan_need need);
/// The same because of a change of the level. A client that is being served is told of that afterwards.
void planner_ask_after_change(planner *planner, uint32_t client, plan_need need);
/// Takes a client out of its queue, and drops its job.
void planner_cancel(planner *planner, uint32_t client);
/// The same for a client that is gone, whose number another may get.
void planner_forget(planner *planner, uint32_t client);

/// Whether a client waits in the quick lane, or is being served there.
bool planner_is_renewing(const planner *planner, uint32_t client);

/// Asks for the path between a query's ends, at its radius and prices. Ids count up from 1.
skulk_status planner_request(planner *planner, const plan_query *query, uint64_t *id, skulk_error *error);
/// Frees a request, whether it has been answered or not.
void planner_close_request(planner *planner, plan_request *request);

/// Replaces a path that goes round all obstacles by one that breaks some, if that is better. It searches at
/// once, however long that takes, and changes nothing in the run.
skulk_status planner_improve_by_breaking(planner *planner, const nav_query *query, nav_path *path,
                                         skulk_error *error);

/// Does the work of a step of `dt` seconds that starts at `time`. The budget grows with the `body_count` that
/// is awake, so that planning keeps its share of a step whatever the size of the crowd. If memory runs out,
/// the job that met that starts again in the next step.
skulk_status planner_serve(planner *planner, double time, double dt, uint32_t body_count, skulk_error *error);

#endif
