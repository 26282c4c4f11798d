// Plays trials, judges them, and shrinks those that fail.
#include "trial.h"

#include <skulk/query.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/// A trial in play.
typedef struct match {
    const trial *trial;
    skulk_world *world;
    skulk_agent agents[TRIAL_MOST_BODIES];
    skulk_vec positions[TRIAL_MOST_BODIES];
    bool is_walking[TRIAL_MOST_BODIES];
    bool has_left[TRIAL_MOST_BODIES];
    double all_walks; ///< The seconds that the walks would take one after another.
    trial_result result;
} match;

static double plan_distance(skulk_vec a, skulk_vec b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/// NULL if the floors make no level.
static skulk_world *make_world(const trial *trial) {
    skulk_level *level;
    if (skulk_level_create(NULL, &level, NULL) != SKULK_OK) abort();
    for (const trial_floor *floor = trial->floors; floor < trial->floors + trial->floor_count; floor++)
        if (skulk_level_add_floor(level, (skulk_shape){floor->corners, floor->count}, NULL) != SKULK_OK)
            abort();

    for (int i = 0; i < trial->link_count; i++) {
        skulk_link link;
        skulk_link_init(&link);
        link.from = trial->links[i].from;
        link.to = trial->links[i].to;
        link.both_ways = true;
        if (skulk_level_add_link(level, &link, NULL) != SKULK_OK) abort();
    }

    skulk_world *world;
    skulk_status status = skulk_world_create(level, NULL, &world, NULL);
    skulk_level_destroy(level);
    return status == SKULK_OK ? world : NULL;
}

/// Spawns a body and sends it on its way. False if it has no floor to stand on, or no complete path.
static bool start_body(match *match, int index) {
    const trial_body *body = &match->trial->bodies[index];
    skulk_entry fields[] = {{skulk_string("radius"), skulk_number(body->radius)},
                            {skulk_string("speed"), skulk_number(body->speed)},
                            {skulk_string("priority"), skulk_number(body->priority)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = match->positions[index] = body->from;
    spawn.fields = fields;
    spawn.field_count = sizeof fields / sizeof fields[0];
    if (skulk_agent_spawn(match->world, &spawn, &match->agents[index]) != SKULK_OK) return false;

    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = body->radius;
    const skulk_path *path;
    skulk_vec to = body->stands ? body->from : body->to;
    if (skulk_world_path(match->world, body->from, to, &options, &path) != SKULK_OK) return false;
    bool is_whole = path->complete && plan_distance(path->points[0], body->from) < 1e-3 &&
                    plan_distance(path->points[path->count - 1], to) < 1e-3;
    if (!is_whole || body->stands) return is_whole;

    match->all_walks += path->length / body->speed;
    match->result.longest_walk = fmax(match->result.longest_walk, path->length / body->speed);
    match->is_walking[index] = true;
    match->result.unfinished++;
    return skulk_agent_set_destination(match->world, match->agents[index], to) == SKULK_OK;
}

/// A body on a link passes through others, and needs a moment to walk apart from any that it lands on.
static bool is_near_link(const trial *trial, skulk_vec at, double reach) {
    for (const trial_link *link = trial->links; link < trial->links + trial->link_count; link++)
        if (plan_distance(at, link->from) < reach + plan_distance(link->from, link->to)) return true;
    return false;
}

static void judge_pair(match *match, int one, int other) {
    const trial *trial = match->trial;
    skulk_vec a = match->positions[one];
    skulk_vec b = match->positions[other];
    double radii = trial->bodies[one].radius + trial->bodies[other].radius;
    if (fabs(a.x - b.x) >= radii || fabs(a.z - b.z) > 1.5 * radii) return;

    double overlap = 1 - plan_distance(a, b) / radii;
    if (overlap > match->result.overlap && !is_near_link(trial, a, 3 * radii + 3))
        match->result.overlap = overlap;
}

/// Whether a convex floor lies under a point, and comes within `slack` of its height.
static bool floor_holds(const trial_floor *floor, skulk_vec point, double slack) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t i = 0; i < floor->count; i++) {
        skulk_vec a = floor->corners[i];
        skulk_vec b = floor->corners[(i + 1) % floor->count];
        if ((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x) < -1e-9) return false;
        lowest = fmin(lowest, a.z);
        highest = fmax(highest, a.z);
    }
    return point.z >= lowest - slack && point.z <= highest + slack;
}

/// Whether there is floor under points all round the rim of a body, at the 99% of its radius that is
/// promised.
static bool is_clear_of_walls(const trial *trial, skulk_vec centre, double radius) {
    enum { RIM_POINTS = 7 };
    int last = 0;
    for (int i = 0; i < RIM_POINTS; i++) {
        double angle = centre.x + 2 * acos(-1) * i / RIM_POINTS;
        skulk_vec rim = {centre.x + 0.99 * radius * cos(angle), centre.y + 0.99 * radius * sin(angle),
                         centre.z};

        int tried = 0;
        while (!floor_holds(&trial->floors[last], rim, radius)) {
            if (++tried == trial->floor_count) return false;
            last = (last + 1) % trial->floor_count;
        }
    }
    return true;
}

static void judge_step(match *match, bool checks_floor) {
    const trial *trial = match->trial;
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    for (int i = 0; i < trial->body_count; i++) {
        if (match->has_left[i]) continue;
        if (skulk_agent_read(match->world, match->agents[i], &view) != SKULK_OK) abort();
        double speed = plan_distance(view.position, match->positions[i]) * trial->steps_per_second;
        match->result.speed = fmax(match->result.speed, speed / trial->bodies[i].speed);
        match->positions[i] = view.position;

        for (int other = 0; other < i; other++)
            if (!match->has_left[other]) judge_pair(match, i, other);

        double radius = trial->bodies[i].radius;
        if (checks_floor && !is_near_link(trial, view.position, 3 * radius))
            match->result.left_floor |= !is_clear_of_walls(trial, view.position, radius);
    }
}

static void note_ending(match *match, const skulk_event *event) {
    int index = 0;
    while (match->agents[index].serial != event->agent.serial) index++;
    match->is_walking[index] = false;
    match->result.unfinished--;
    match->result.seconds = event->time;

    // A goal that others stand on is reached at the nearest free place, but never from afar.
    const trial_body *body = &match->trial->bodies[index];
    double furthest = match->trial->body_count == 1 ? 1e-3 : 30 * body->radius + 10;
    bool has_failed = event->message && event->message[0];
    if (has_failed || plan_distance(match->positions[index], body->to) > furthest) {
        if (match->result.failed_moves++ == 0) match->result.first_failure = index;
    }

    match->has_left[index] = match->trial->arrivals_leave;
    if (match->has_left[index]) skulk_agent_remove(match->world, match->agents[index]);
}

trial_result trial_play(const trial *trial, trial_watcher *watch, void *user) {
    match match = {.trial = trial, .world = make_world(trial), .result = {.first_failure = -1}};
    match.result.is_valid = match.world != NULL;
    for (int i = 0; i < trial->body_count && match.result.is_valid; i++)
        match.result.is_valid = start_body(&match, i);

    long most_steps =
        match.result.is_valid ? lround((120 + 5 * match.all_walks) * trial->steps_per_second) : 0;
    for (long step = 0; step < most_steps && match.result.unfinished > 0; step++) {
        if (skulk_world_step(match.world, 1 / trial->steps_per_second) != SKULK_OK) abort();
        judge_step(&match, step % 16 == 0);
        for (const skulk_event *event; (event = skulk_world_next_event(match.world));)
            if (event->kind == SKULK_EVENT_ARRIVED) note_ending(&match, event);
        if (watch) watch(user, match.world, match.agents);
    }

    for (int i = 0; i < trial->body_count && match.result.first_failure < 0; i++)
        if (match.is_walking[i]) match.result.first_failure = i;
    skulk_world_destroy(match.world);
    return match.result;
}

const char *trial_broken_promise(const trial_result *result) {
    if (!result->is_valid) return NULL;
    if (result->left_floor) return "a body is in a wall";
    if (result->overlap > 0.01) return "two bodies overlap";
    if (result->speed > 1.0001) return "a body goes faster than its speed";
    if (result->failed_moves > 0) return "a move ends short of its goal";
    if (result->unfinished > 0) return "a move never ends";
    return NULL;
}

/// Takes an item out of one of the trial's arrays, and puts it back unless the same promise is still broken.
static bool try_without(trial *trial, const char *broken, void *items, int *count, int index, size_t size) {
    static struct trial before;
    before = *trial;
    char *item = (char *)items + (size_t)index * size;
    memmove(item, item + size, (size_t)(--*count - index) * size);

    trial_result result = trial_play(trial, NULL, NULL);
    if (trial_broken_promise(&result) == broken) return true;
    *trial = before;
    return false;
}

void trial_shrink(trial *trial) {
    trial_result result = trial_play(trial, NULL, NULL);
    const char *broken = trial_broken_promise(&result);

    // Less floor may leave no room to pass, so floors stay in a trial that is about a move among others.
    bool is_about_room = result.first_failure >= 0;
    for (bool has_shrunk = broken != NULL; has_shrunk;) {
        has_shrunk = false;
        for (int i = trial->body_count - 1; i >= 0; i--)
            has_shrunk |=
                try_without(trial, broken, trial->bodies, &trial->body_count, i, sizeof(trial_body));
        for (int i = trial->link_count - 1; i >= 0; i--)
            has_shrunk |= try_without(trial, broken, trial->links, &trial->link_count, i, sizeof(trial_link));

        if (is_about_room && trial->body_count > 1) continue;
        for (int i = trial->floor_count - 1; i >= 0; i--)
            has_shrunk |=
                try_without(trial, broken, trial->floors, &trial->floor_count, i, sizeof(trial_floor));
    }
}

static void print_point(const char *before, skulk_vec point, FILE *out) {
    fprintf(out, "%s{ %.17g, %.17g, %.17g }", before, point.x, point.y, point.z);
}

void trial_print(const trial *trial, FILE *out) {
    fprintf(out, "-- Seed %llu of the kind %s. Step it %g times a second, and %s.\n",
            (unsigned long long)trial->seed, trial_kind_name(trial->kind), trial->steps_per_second,
            trial->arrivals_leave ? "remove those who arrive" : "let those who arrive stay");
    fprintf(out, "local skulk = require \"skulk\"\nlocal world = skulk.world { level = { floors = {\n");
    for (const trial_floor *floor = trial->floors; floor < trial->floors + trial->floor_count; floor++) {
        for (size_t i = 0; i < floor->count; i++) print_point(i == 0 ? "  { " : ", ", floor->corners[i], out);
        fprintf(out, " },\n");
    }

    fprintf(out, "}, links = {\n");
    for (const trial_link *link = trial->links; link < trial->links + trial->link_count; link++) {
        print_point("  { both_ways = true, from = ", link->from, out);
        print_point(", to = ", link->to, out);
        fprintf(out, " },\n");
    }
    fprintf(out, "} } }\n");

    for (const trial_body *body = trial->bodies; body < trial->bodies + trial->body_count; body++) {
        print_point("world:spawn({ at = ", body->from, out);
        fprintf(out, ", radius = %.17g, speed = %.17g, priority = %g })", body->radius, body->speed,
                body->priority);
        if (!body->stands) print_point(":set_destination ", body->to, out);
        fprintf(out, "\n");
    }
    fprintf(out, "return world\n");
}
