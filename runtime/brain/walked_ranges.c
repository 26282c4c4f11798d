// Shares fields of walked distances among the conditions of a step, and rations new ones.
#include "brain/walked_ranges.h"

#include "brain/internal.h"
#include "brain/walked.h"
#include "nav/airspace.h"
#include "nav/planning.h"
#include "planner/work.h"

// No field is begun once a step has done the first of these. None goes on past the second: whom it has not
// reached by then does not count.
enum { WORK_PER_STEP_OF_RANGES = WORK_PER_MILLISECOND, MOST_FIELD_WORK = 2 * WORK_PER_MILLISECOND };

// With more goals than this, one field from the walker is cheaper than one from each.
enum { MOST_SHARED_GOALS = 4 };

// Urgent questions are bounded by the scripts' budget. So much of their work takes as long as a unit of that.
enum { WORK_PER_BUDGET_UNIT = 4 };

// A place is as near as twice a radius if it exceeds that by no more than this share.
#define NEARNESS_TOLERANCE 1e-3

static void drop_fields(walked_ranges *ranges) {
    for (uint32_t i = 0; i < KEPT_FIELDS; i++) ranges->fields[i].is_ready = false;
    ranges->made_count = 0;
}

void walked_ranges_begin_step(brain *brain) {
    walked_ranges *ranges = &brain->sim.walked_ranges;
    if (ranges->made_count > 0) drop_fields(ranges);
    ranges->work = 0;
    ranges->knows_links = false;
    ranges->first_served = ranges->first_put_off;
    ranges->first_put_off = 0;
}

void walked_ranges_leave_nav(brain *brain) {
    drop_fields(&brain->sim.walked_ranges);
    brain->sim.walked_ranges.knows_links = false;
}

void walked_ranges_free(brain *brain) {
    for (uint32_t i = 0; i < KEPT_FIELDS; i++) {
        kept_field *kept = &brain->sim.walked_ranges.fields[i];
        walked_free(brain, &kept->field);
        array_free(brain->memory, &kept->prices);
    }
}

static bool has_one_way_link(brain *brain) {
    walked_ranges *ranges = &brain->sim.walked_ranges;
    if (ranges->knows_links) return ranges->has_one_way_link;

    const prepared_level *level = nav_current_mesh(brain->sim.nav)->mesh.level;
    ranges->knows_links = true;
    ranges->has_one_way_link = false;
    for (uint32_t i = 0; i < level->links.count && !ranges->has_one_way_link; i++)
        ranges->has_one_way_link = !level->links.items[i].both_ways;
    return ranges->has_one_way_link;
}

// Finding and making fields.

static bool serves(const kept_field *kept, const nav_mesh *mesh, const distance_query *query) {
    bool is_from_there =
        kept->from.x == query->from.x && kept->from.y == query->from.y && kept->from.z == query->from.z;
    if (!kept->is_ready || kept->mesh != mesh || !is_from_there) return false;
    if (kept->radius != query->radius || kept->range != query->furthest) return false;
    if (kept->prices.count != query->price_count) return false;

    for (uint32_t i = 0; i < query->price_count; i++) {
        const nav_price *price = &kept->prices.items[i];
        if (price->name != query->prices[i].name || price->cost != query->prices[i].cost) return false;
    }
    return true;
}

// NULL if there is none.
static kept_field *find_field(brain *brain, const nav_mesh *mesh, const distance_query *query) {
    // A script may have changed the level earlier in the step.
    walked_ranges *ranges = &brain->sim.walked_ranges;
    uint64_t version = walked_level_version(brain->sim.nav);
    if (version != ranges->level_version) drop_fields(ranges);
    ranges->level_version = version;

    for (uint32_t i = 0; i < KEPT_FIELDS; i++)
        if (serves(&ranges->fields[i], mesh, query)) return &ranges->fields[i];
    return NULL;
}

// Agents think in the order of their serials, so each step carries on where the last had to stop.
static bool must_wait(walked_ranges *ranges, const walk_question *question) {
    if (question->is_urgent) return false;

    uint64_t serial = question->walker->serial;
    if (serial < ranges->first_served) return true;
    if (ranges->work < WORK_PER_STEP_OF_RANGES) return false;

    if (ranges->first_put_off == 0) ranges->first_put_off = serial;
    return true;
}

// As distance_field_at ends a way: within two radii of the floor under the point, and straight from there.
static double measure_start_gap(const kept_field *kept, const nav_mesh *mesh) {
    nav_spot floor;
    const nav_spot *start = &kept->field->start;
    if (start->face == NONE || !nav_snap(mesh, kept->from, &floor)) return INFINITY;

    double furthest_move =
        2 * kept->radius * (1 + NEARNESS_TOLERANCE) + 2 * ROUNDING / mesh->level->lattice.scale;
    if (vec2_distance(plan(start->at), plan(floor.at)) > furthest_move) return INFINITY;
    return vec2_distance(plan(start->at), plan(kept->from));
}

// It takes the place of the oldest. NULL if memory runs out.
static kept_field *make_field(brain *brain, const nav_mesh *mesh, distance_query query) {
    walked_ranges *ranges = &brain->sim.walked_ranges;
    kept_field *kept = &ranges->fields[ranges->made_count++ % KEPT_FIELDS];
    kept->is_ready = false;
    kept->mesh = mesh;
    kept->from = query.from;
    kept->radius = query.radius;
    kept->range = query.furthest;

    if (!array_reserve(brain->memory, &kept->prices, query.price_count)) return NULL;
    for (kept->prices.count = 0; kept->prices.count < query.price_count; kept->prices.count++)
        kept->prices.items[kept->prices.count] = query.prices[kept->prices.count];
    query.prices = kept->prices.items;

    if (!walked_start(brain, &kept->field, mesh, &query)) return NULL;
    if (!distance_field_spread(kept->field, query.furthest, MOST_FIELD_WORK)) return NULL;

    ranges->work += distance_field_work(kept->field);
    brain->period_work += distance_field_work(kept->field) / WORK_PER_BUDGET_UNIT;
    kept->start_gap = measure_start_gap(kept, mesh);
    kept->is_ready = true;
    return kept;
}

skulk_status walked_ranges_measure(brain *brain, const walk_question *question, vec3 goal, double *distance) {
    const crowd *crowd = brain->sim.crowd;
    vec3 position = crowd_position(crowd, question->walker->slot);
    bool is_from_goal = question->goal_count <= MOST_SHARED_GOALS && !has_one_way_link(brain);
    distance_query query = {.from = is_from_goal ? goal : position,
                            .radius = crowd_traits(crowd, question->walker->slot)->radius,
                            .furthest = question->range,
                            .prices = question->prices,
                            .price_count = question->price_count};

    nav *nav = brain->sim.nav;
    if (crowd_traits(crowd, question->walker->slot)->flying) TRY(nav_open_airspace(nav, &nav, brain->error));
    const nav_mesh *mesh = &nav_current_mesh(nav)->mesh;

    *distance = NAN;
    kept_field *kept = find_field(brain, mesh, &query);
    if (!kept && must_wait(&brain->sim.walked_ranges, question)) return SKULK_OK;
    if (!kept) kept = make_field(brain, mesh, query);
    if (!kept) return error_no_memory(brain->error);

    kept->is_ready = distance_field_at(kept->field, is_from_goal ? position : goal, distance);
    if (!kept->is_ready) return error_no_memory(brain->error);

    // A walker is taken to where it fits, however far off that is, but a goal is not.
    if (is_from_goal) *distance += kept->start_gap;
    return SKULK_OK;
}
