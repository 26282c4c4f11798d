// A step of the planner: who is served next, and with how much work.
#include "base/error.h"
#include "nav/edits.h"
#include "planner/hordes.h"
#include "planner/planner.h"
#include "planner/work.h"

/// The work for each second of play: so much in any case, and more for each body that is awake. At 60 steps a
/// second the first is 0.5 ms a step.
static const double WORK_PER_SECOND = 30.0 * WORK_PER_MILLISECOND;
static const double WORK_PER_BODY_SECOND = 10.0 * WORK_PER_MICROSECOND;

/// An edit is part of its frame's cost, so the step after it does up to this much less work for each second.
/// The nearer the queues are to a rush, the less it leaves.
static const double WORK_LEFT_TO_EDITS_PER_SECOND = 28.0 * WORK_PER_MILLISECOND;

/// The work for each second of play that goes to an edited level's tables: the most, and the least. A unit of
/// a search takes about twice as long as one of theirs, so each takes two from them.
static const double MOST_TABLE_WORK_PER_SECOND = 105.0 * WORK_PER_MILLISECOND;
static const double LEAST_TABLE_WORK_PER_SECOND = 25.0 * WORK_PER_MILLISECOND;
enum { TABLE_WORK_PER_SEARCH_WORK = 2 };

/// Rechecks go on for as long as the level keeps changing, so they get only one part in so many of a step's
/// work.
enum { LEISURE_SHARE = 12 };
/// While the exact lane has work, it keeps one part in so many for itself; and less while bodies stand and
/// wait.
enum { EXACT_SHARE = 4, EXACT_SHARE_IN_A_RUSH = 16 };

/// An exact job that has taken this long gives way to anybody with a greater need.
enum { PATIENT_WORK = 20 * WORK_PER_MILLISECOND };

/// After a job of this much work, the exact lane waits up to so many steps for its snapshot.
enum { LONG_JOB_WORK = 5 * WORK_PER_MILLISECOND, MOST_CATCHING_UP_STEPS = 30 };
/// The same for edits, after any job.
enum { MOST_STEPS_FOR_EDITS = 12 };

/// While more than so many stand and wait for a route, each gets only a hasty search.
enum { LONG_QUEUE = 8 };
/// More than BACKLOG who wait for the quick lane are a backlog, and RUSH are a rush. One who stands meanwhile
/// counts STANDING_WEIGHT times.
enum { BACKLOG = 32, RUSH = 256, STANDING_WEIGHT = 4 };

/// A tree that is growing leaves one part in so many of the work to the lanes.
enum { SHARE_BESIDE_A_TREE = 3 };

/// What choosing a client and posing its query take.
enum { WORK_PER_TURN = 300 };

// Whose turn it is.

static bool is_waiting(const planner *planner, plan_need need) {
    return queues_first(&planner->queues, need) != NONE;
}

static void take_client(planner *planner, plan_lane *lane, plan_need need) {
    lane->owner = OWNER_CLIENT;
    lane->client = queues_first(&planner->queues, need);
    lane->need = need;
    queues_leave(&planner->queues, lane->client);
}

/// Those without a route come first, but they must not keep those whose route is running out waiting for
/// ever.
static bool choose_for_quick_lane(planner *planner) {
    plan_lane *lane = &planner->lanes[LANE_QUICK];
    bool has_routeless = is_waiting(planner, NEED_ROUTE);
    bool has_renewal = is_waiting(planner, NEED_RENEWAL);
    if (!has_routeless && !has_renewal) return false;

    planner->turn = (uint8_t)((planner->turn + 1) % RENEWAL_TURN);
    bool is_renewal = has_renewal && (!has_routeless || planner->turn == 0);
    take_client(planner, lane, is_renewal ? NEED_RENEWAL : NEED_ROUTE);

    // Whatever the exact lane is doing for this client is out of date now.
    plan_lane *exact = &planner->lanes[LANE_EXACT];
    if (lane_serves(exact, lane->client)) lane_release(exact, planner->memory);
    return true;
}

static bool has_pressing_exact_work(const planner *planner) {
    return is_waiting(planner, NEED_ENDING) || planner->requests.waiting_count > 0;
}

/// The greatest need for the exact lane that a client has; or PLAN_NEEDS.
static plan_need greatest_exact_need(const planner *planner) {
    int need = NEED_ENDING;
    while (need < PLAN_NEEDS && !is_waiting(planner, (plan_need)need)) need++;
    return (plan_need)need;
}

/// Tables that are nearly there will serve a crowd sooner than searches can, so they get the work instead.
static bool waits_for_tables(const planner *planner) {
    return planner->body_count > BACKLOG && nav_expects_edited_tables(planner->nav);
}

static bool can_wait_for_leisure(const planner *planner, uint32_t client, plan_need need) {
    if (need == NEED_REROUTE) return !queues_is_overdue(&planner->queues, client);
    return need > NEED_REROUTE || (need == NEED_SHORTEST && waits_for_tables(planner));
}

/// How many wait for the quick lane, up to RUSH.
static uint32_t count_hurried(const planner *planner) {
    uint32_t count = STANDING_WEIGHT * queues_count(&planner->queues, NEED_ROUTE, RUSH / STANDING_WEIGHT);
    return count + queues_count(&planner->queues, NEED_RENEWAL, RUSH - count);
}

static bool follows_edit(const planner *planner) { return nav_edits(planner->nav)->schedule.follows_edit; }

static bool has_pressing_client(const planner *planner) {
    plan_need need = greatest_exact_need(planner);
    return need < PLAN_NEEDS && !can_wait_for_leisure(planner, queues_first(&planner->queues, need), need);
}

/// Requests and bodies take turns, so that neither can starve the other.
static bool choose_for_exact_lane(planner *planner, bool has_leisure) {
    plan_lane *lane = &planner->lanes[LANE_EXACT];
    plan_need need = greatest_exact_need(planner);
    bool is_pressing = has_pressing_client(planner);
    plan_request *request = requests_next(&planner->requests);

    if (request && (!is_pressing || !planner->was_requests_turn)) {
        lane->owner = OWNER_REQUEST;
        lane->request = request->id;
    } else if (is_pressing || (has_leisure && need < PLAN_NEEDS)) {
        take_client(planner, lane, need);
    } else {
        return false;
    }

    planner->was_requests_turn = lane->owner == OWNER_REQUEST;
    return true;
}

/// A long search for a body that has a way already must not hold up those who have none.
static void preempt_exact_lane(planner *planner) {
    plan_lane *lane = &planner->lanes[LANE_EXACT];
    bool is_long = lane->job.stage != JOB_IDLE && plan_job_work(&lane->job) > PATIENT_WORK;
    bool can_wait = lane->owner == OWNER_CLIENT && lane->need != NEED_ENDING;
    if (!is_long || !can_wait || !has_pressing_exact_work(planner)) return;

    queues_join(&planner->queues, lane->client, lane->need);
    lane_release(lane, planner->memory);
}

static bool is_at_leisure(const planner *planner) {
    const plan_lane *lane = &planner->lanes[LANE_EXACT];
    bool holds_up_others = planner->requests.waiting_count > 0 || has_pressing_client(planner);
    return lane->owner == OWNER_CLIENT && can_wait_for_leisure(planner, lane->client, lane->need) &&
           !holds_up_others;
}

// One job.

static plan_effort effort_for(const planner *planner, plan_need need) {
    if (need == NEED_ROUTE && queues_is_longer(&planner->queues, NEED_ROUTE, LONG_QUEUE)) return PLAN_HASTY;
    if (need == NEED_ENDING) return PLAN_DOGGED;
    return need < NEED_ENDING ? PLAN_QUICK : PLAN_EXACT;
}

/// False if the lane's owner wants no path after all.
static bool pose(planner *planner, const plan_lane *lane, plan_query *query) {
    const plan_service *service = &planner->service;
    if (lane->owner == OWNER_CLIENT) {
        query->effort = effort_for(planner, lane->need);
        query->is_for_body = true;
        if (!service->pose(service->user, lane->client, lane->need, query)) return false;
    } else {
        const plan_request *request = requests_find(&planner->requests, lane->request);
        query->from = request->from;
        query->to = request->to;
        query->radius = request->radius;
        query->effort = PLAN_EXACT;
        query->may_break = nav_lets_break(planner->nav, request->prices.items, request->prices.count);
        query->prices = request->prices.items;
        query->price_count = request->prices.count;
    }

    // Every level has a table for radius 0 in any case. Those who fly get no other.
    bool is_common = !query->flies && service->is_common_radius(service->user, query->radius);
    query->is_common_radius = query->radius == 0 || is_common;
    return true;
}

/// Offers a query on an edited level all the guidance that it could use. Its job keeps what is due.
static void offer_guidance(planner *planner, const plan_lane *lane, plan_query *query) {
    if (query->flies) return;
    if (query->is_common_radius) nav_want_edited_table(planner->nav, query->radius);

    bool is_short_of_work =
        follows_edit(planner) || waits_for_tables(planner) || count_hurried(planner) > BACKLOG;
    bool is_quick = lane == &planner->lanes[LANE_QUICK] && query->effort != PLAN_GLANCE;
    query->edited =
        (edited_guidance){.has_labels = true,
                          .has_base_bounds = true,
                          .has_own_bounds = true,
                          .accepts_stale_guide = is_quick && is_short_of_work && !query->must_reach};
}

static skulk_status begin_job(planner *planner, plan_lane *lane, uint64_t *spent, skulk_error *error) {
    plan_query query = {.radius = 0};
    if (!pose(planner, lane, &query)) {
        lane_release(lane, planner->memory);
        return SKULK_OK;
    }

    TRY(hordes_answer(planner, lane, &query, spent, error));
    if (lane->job.stage == JOB_DONE) return SKULK_OK;

    if (nav_is_edited(planner->nav)) offer_guidance(planner, lane, &query);
    job_site site;
    TRY(planner_find_site(planner, lane, &query, &site, error));
    return plan_job_begin(&lane->job, &site, &query, error);
}

typedef struct late_notice {
    const plan_service *service;
    uint32_t client;
} late_notice;

static void give_late_notice(void *user, const nav_change *change) {
    const late_notice *notice = user;
    notice->service->notice(notice->service->user, notice->client, change);
}

static skulk_status deliver(planner *planner, plan_lane *lane, skulk_error *error) {
    plan_job *job = &lane->job;
    bool has_searched = job->has_searched;
    lane_owner owner = lane->owner;
    lane_release(lane, planner->memory);

    bool asks_again = false;
    skulk_status status = SKULK_OK;
    if (owner == OWNER_CLIENT) {
        const plan_service *service = &planner->service;
        status = service->deliver(service->user, lane->client, &job->query, &job->answer, &asks_again, error);
    } else if (!requests_answer(&planner->requests, planner->memory,
                                requests_find(&planner->requests, lane->request), &job->answer.path)) {
        status = error_no_memory(error);
    }

    if (status != SKULK_OK || asks_again) {
        lane->owner = owner;
    } else if (owner == OWNER_CLIENT && has_searched) {
        late_notice notice = {&planner->service, lane->client};
        snapshot_visit_changes(job->site.snapshot, job->site.nav,
                               (change_visitor){give_late_notice, &notice});
    }
    return status;
}

/// Gives a lane's owner up to about `allowed` of work, and adds what it took to `spent`.
static skulk_status work_for_owner(planner *planner, plan_lane *lane, uint64_t allowed, uint64_t *spent,
                                   skulk_error *error) {
    plan_job *job = &lane->job;
    uint64_t before = job->stage == JOB_IDLE ? 0 : plan_job_work(job);
    if (job->stage == JOB_IDLE) {
        *spent += WORK_PER_TURN;
        TRY(begin_job(planner, lane, spent, error));
        if (lane->owner == OWNER_NONE) return SKULK_OK;
    }

    TRY(plan_job_run(job, before + allowed, error));
    *spent += plan_job_work(job) - before;
    return job->stage == JOB_DONE ? deliver(planner, lane, error) : SKULK_OK;
}

// The budget.

/// The work of one step, counted from the debt that it starts with.
typedef struct step_budget {
    uint64_t spent, most;
    uint64_t spent_at_leisure, most_at_leisure;
} step_budget;

static skulk_status serve_quick_lane(planner *planner, step_budget *budget, uint64_t until,
                                     skulk_error *error) {
    plan_lane *lane = &planner->lanes[LANE_QUICK];
    while (budget->spent < until && (lane->owner != OWNER_NONE || choose_for_quick_lane(planner)))
        TRY(work_for_owner(planner, lane, until - budget->spent, &budget->spent, error));
    return SKULK_OK;
}

static skulk_status serve_exact_lane(planner *planner, step_budget *budget, skulk_error *error) {
    plan_lane *lane = &planner->lanes[LANE_EXACT];
    preempt_exact_lane(planner);

    while (budget->spent < budget->most) {
        if (lane->job.stage == JOB_IDLE && planner->catching_up_steps > 0) break;

        bool has_leisure = budget->spent_at_leisure < budget->most_at_leisure;
        if (lane->owner == OWNER_NONE && !choose_for_exact_lane(planner, has_leisure)) break;

        bool is_leisure = is_at_leisure(planner);
        if (is_leisure && !has_leisure) break;

        uint64_t allowed = budget->most - budget->spent;
        uint64_t leisure_left = budget->most_at_leisure - budget->spent_at_leisure;
        if (is_leisure && leisure_left < allowed) allowed = leisure_left;

        uint64_t before = budget->spent;
        TRY(work_for_owner(planner, lane, allowed, &budget->spent, error));
        if (is_leisure) budget->spent_at_leisure += budget->spent - before;
    }
    return SKULK_OK;
}

static skulk_status serve_lanes(planner *planner, step_budget *budget, skulk_error *error) {
    if (budget->spent < budget->most)
        TRY(hordes_grow(planner, budget->most - budget->most / SHARE_BESIDE_A_TREE, &budget->spent, error));

    uint64_t kept = budget->most / (is_waiting(planner, NEED_ROUTE) ? EXACT_SHARE_IN_A_RUSH : EXACT_SHARE);
    TRY(serve_quick_lane(planner, budget, budget->most - kept, error));
    TRY(serve_exact_lane(planner, budget, error));
    return serve_quick_lane(planner, budget, budget->most, error);
}

/// While a job is under way its snapshot is no cache, so every run counts the same steps.
static void count_catching_up(planner *planner) {
    const plan_job *job = &planner->lanes[LANE_EXACT].job;
    if (job->stage == JOB_IDLE) {
        if (planner->catching_up_steps > 0) planner->catching_up_steps--;
    } else if (nav_edits(planner->nav)->has_had_any) {
        // Edits slow a job down, so many may come even during a short one.
        planner->catching_up_steps =
            (uint8_t)snapshot_steps_behind_edits(job->site.snapshot, job->site.nav, MOST_STEPS_FOR_EDITS);
    } else if (plan_job_work(job) > LONG_JOB_WORK) {
        planner->catching_up_steps =
            (uint8_t)snapshot_steps_behind(job->site.snapshot, job->site.nav, MOST_CATCHING_UP_STEPS);
    }
}

static uint64_t excess(uint64_t spent, uint64_t most) {
    uint64_t over = spent > most ? spent - most : 0;
    return over < MOST_PLANNING_DEBT ? over : MOST_PLANNING_DEBT;
}

static uint64_t work_for_step(const planner *planner, double dt) {
    double rate = WORK_PER_SECOND + WORK_PER_BODY_SECOND * planner->body_count;
    if (follows_edit(planner)) rate -= WORK_LEFT_TO_EDITS_PER_SECOND * (RUSH - count_hurried(planner)) / RUSH;

    // However short the step, it does some work.
    return (uint64_t)(rate * dt) + LEISURE_SHARE;
}

static int64_t work_for_tables(double dt, uint64_t searching) {
    double left = MOST_TABLE_WORK_PER_SECOND * dt - TABLE_WORK_PER_SEARCH_WORK * (double)searching;
    return (int64_t)greater(left, LEAST_TABLE_WORK_PER_SECOND * dt);
}

skulk_status planner_serve(planner *planner, double time, double dt, uint32_t body_count,
                           skulk_error *error) {
    planner->body_count = body_count;
    queues_advance(&planner->queues, time);
    for (int kind = 0; kind < LANE_KINDS; kind++) {
        plan_job *job = &planner->lanes[kind].job;
        if (plan_job_is_outdated(job)) plan_job_stop(job, planner->memory);
    }

    uint64_t most = work_for_step(planner, dt);
    step_budget budget = {planner->debt, most, planner->leisure_debt, most / LEISURE_SHARE};
    skulk_status status = serve_lanes(planner, &budget, error);
    planner->debt = excess(budget.spent, budget.most);
    planner->leisure_debt = excess(budget.spent_at_leisure, budget.most_at_leisure);
    count_catching_up(planner);

    for (int kind = 0; kind < LANE_KINDS; kind++) {
        plan_lane *lane = &planner->lanes[kind];
        if (lane->job.stage == JOB_IDLE) snapshot_keep_up(&lane->snapshot, planner->nav);
    }

    TRY(nav_advance_edited_tables(planner->nav, dt, work_for_tables(dt, budget.spent), error));
    return status;
}
