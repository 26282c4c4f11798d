#include "planner/breakables.h"

#include "mesh/disc_contact.h"
#include "mesh/obstacle_outline.h"
#include "nav/carved_mesh.h"

enum { WORK_PER_TREE_NODE = 8, WORK_PER_SIDE = 25 };

/// In lattice units: a four-millionth of the level, at the most.
static const double LEAST_BREAKING_RADIUS = 64;

/// The place where a body touches an obstacle is found by halving its leg so many times.
enum { HALVINGS = 32 };

double breaking_radius(const prepared_level *level, double radius) {
    return greater(radius, LEAST_BREAKING_RADIUS / level->lattice.scale);
}

// One leg.

typedef struct leg_sweep {
    const obstacle_tree *tree;
    swept_leg leg;
    void (*visit)(struct leg_sweep *sweep, const obstacle *obstacle);
    void *user;
    uint64_t work;
} leg_sweep;

static bool is_at_height_of(const obstacle *obstacle, const swept_leg *leg) {
    return obstacle->shape.low <= leg->high && obstacle->shape.high >= leg->low;
}

/// Visits the breakable obstacles below a node whose boxes the leg comes near.
static void sweep_node(leg_sweep *sweep, uint32_t id) {
    const obstacle_tree_node *node = &sweep->tree->nodes.items[id];
    const swept_leg *leg = &sweep->leg;
    sweep->work += WORK_PER_TREE_NODE;
    if (segment_misses_box(node->box, leg->from, leg->to, leg->reach)) return;

    const obstacle *obstacle = node->obstacle;
    if (!obstacle) {
        sweep_node(sweep, node->children[0]);
        sweep_node(sweep, node->children[1]);
    } else if (obstacle_is_breakable(obstacle) && is_at_height_of(obstacle, leg)) {
        sweep->work += WORK_PER_SIDE * (uint64_t)obstacle->outline.count;
        sweep->visit(sweep, obstacle);
    }
}

static void run_sweep(leg_sweep *sweep) {
    if (sweep->tree->count > 0) sweep_node(sweep, sweep->tree->root);
}

static bool touches_at(const obstacle *obstacle, vec2 point, double reach) {
    return !segment_misses_box(obstacle->box, point, point, reach) &&
           obstacle_is_near(obstacle, point, point, reach);
}

int breakable_halves(const obstacle *obstacle, const swept_leg *leg) {
    if (!is_at_height_of(obstacle, leg)) return 0;
    if (segment_misses_box(obstacle->box, leg->from, leg->to, leg->reach)) return 0;
    if (!obstacle_is_near(obstacle, leg->from, leg->to, leg->reach)) return 0;
    if (leg->is_link_end) return 1;
    return !touches_at(obstacle, leg->from, leg->reach) + !touches_at(obstacle, leg->to, leg->reach);
}

static void pass_on_toll(leg_sweep *sweep, const obstacle *obstacle) {
    const toll_visitor *visitor = sweep->user;
    int halves = breakable_halves(obstacle, &sweep->leg);
    if (halves > 0) visitor->visit(visitor->user, obstacle, halves);
}

void breakables_visit_tolls(const obstacle_tree *obstacles, swept_leg leg, toll_visitor visitor,
                            uint64_t *work) {
    leg_sweep sweep = {.tree = obstacles, .leg = leg, .visit = pass_on_toll, .user = &visitor};
    run_sweep(&sweep);
    *work += sweep.work;
}

static void add_toll(void *toll, const obstacle *obstacle, int halves) {
    *(double *)toll += obstacle->traits.cost * halves / 2;
}

double breakables_toll(const obstacle_tree *obstacles, swept_leg leg, uint64_t *work) {
    double toll = 0;
    breakables_visit_tolls(obstacles, leg, (toll_visitor){add_toll, &toll}, work);
    return toll;
}

// A whole path.

typedef struct path_survey {
    const skulk_allocator *memory;
    breach_array *breaches;
    uint32_t corner;
    bool is_point; ///< The path is for radius 0, and so may run along an obstacle's very side.
    double radius; ///< In lattice units.
    bool has_failed;
} path_survey;

static bool runs_into(const path_survey *survey, const swept_leg *leg, const obstacle *obstacle) {
    if (!survey->is_point) return obstacle_is_near(obstacle, leg->from, leg->to, leg->reach);
    return obstacle_next_span(obstacle, leg->from, leg->to, &(segment_span){0, 0});
}

static double share_before_touching(const swept_leg *leg, const obstacle *obstacle, double radius) {
    double clear = 0;
    double touching = 1;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (clear + touching) / 2;
        vec2 end = vec2_add(leg->from, vec2_scale(vec2_sub(leg->to, leg->from), middle));
        if (obstacle_is_near(obstacle, leg->from, end, radius))
            touching = middle;
        else
            clear = middle;
    }
    return clear;
}

static void note_breach(leg_sweep *sweep, const obstacle *obstacle) {
    path_survey *survey = sweep->user;
    breach_array *breaches = survey->breaches;
    if (!runs_into(survey, &sweep->leg, obstacle)) return;
    for (uint32_t i = 0; i < breaches->count; i++)
        if (breaches->items[i].obstacle == obstacle) return;

    path_breach breach = {obstacle, survey->corner,
                          share_before_touching(&sweep->leg, obstacle, survey->radius)};
    if (!array_push(survey->memory, breaches, breach)) {
        survey->has_failed = true;
        return;
    }

    // The tree gives a leg's obstacles in no useful order.
    uint32_t place = breaches->count - 1;
    for (; place > 0; place--) {
        const path_breach *before = &breaches->items[place - 1];
        if (before->corner < breach.corner || before->share <= breach.share) break;
        breaches->items[place] = *before;
    }
    breaches->items[place] = breach;
}

/// The leg from a corner. That from the start of a link, or from the path's end, goes nowhere.
static swept_leg leg_from(const prepared_level *level, const nav_path *path, uint32_t corner,
                          disc_probe probe) {
    const nav_corner *from = &path->corners.items[corner];
    const nav_corner *to = from->link == NONE && corner + 1 < path->corners.count ? from + 1 : from;
    swept_leg leg = {.from = ipoint_to_vec2(snap_to_lattice(&level->lattice, plan(from->at))),
                     .to = ipoint_to_vec2(snap_to_lattice(&level->lattice, plan(to->at))),
                     .reach = probe.least,
                     .low = level->stacked ? lesser(from->at.z, to->at.z) : -INFINITY,
                     .high = level->stacked ? greater(from->at.z, to->at.z) : INFINITY};

    bool is_at_end = corner == 0 || corner + 2 >= path->corners.count;
    if (is_at_end && vec2_distance(leg.from, leg.to) < probe.clearance / 2) leg.reach *= GRAZING_SHARE;
    return leg;
}

bool breakables_on_path(const skulk_allocator *memory, const carved_mesh *carved, const nav_path *path,
                        double radius, uint32_t enough, breach_array *out) {
    const prepared_level *level = carved->mesh.level;
    double searched_radius = breaking_radius(level, radius);
    disc_probe probe = disc_probe_for(&carved->mesh, searched_radius);
    path_survey survey = {.memory = memory,
                          .breaches = out,
                          .is_point = searched_radius > radius,
                          .radius = searched_radius * level->lattice.scale};

    out->count = 0;
    for (; survey.corner < path->corners.count && out->count < enough; survey.corner++) {
        swept_leg leg = leg_from(level, path, survey.corner, probe);
        run_sweep(&(leg_sweep){.tree = &carved->tree, .leg = leg, .visit = note_breach, .user = &survey});
    }
    return !survey.has_failed;
}
