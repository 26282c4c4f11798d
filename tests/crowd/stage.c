#include "stage.h"

#include <stdlib.h>

#define OK(call)                                                                             \
    do {                                                                                     \
        if ((call) != SKULK_OK) test_fail("%s: %s", #call, skulk_world_error(stage->world)); \
    } while (0)

void stage_each(void (*play)(stage *stage)) {
    static const double settings[][2] = {{60, 1}, {20, 1}, {240, 1}, {60, 32}};
    static stage stage;
    for (size_t i = 0; i < sizeof settings / sizeof settings[0]; i++) {
        stage = (struct stage){.dt = 1 / settings[i][0], .scale = settings[i][1]};
        assert_int_equal(skulk_level_create(NULL, &stage.level, NULL), SKULK_OK);
        play(&stage);
        skulk_world_destroy(stage.world);
        skulk_level_destroy(stage.level);
    }
}

void stage_between(const stage *stage, double value, double low, double high, const char *what,
                   const char *file, int line) {
    if (!(value >= low && value <= high))
        test_fail_at(file, line, "%s is %.6g, not from %g to %g, at %g steps a second and a scale of %g",
                     what, value, low, high, 1 / stage->dt, stage->scale);
}

void stage_ending(const stage *stage, const actor *actor, const char *wanted, const char *file, int line) {
    const char *ending = actor->ending ? actor->ending : "unfinished";
    skulk_vec at = stage_at(stage, actor);
    if (strcmp(ending, wanted) != 0)
        test_fail_at(file, line, "the move is %s at (%g, %g), not %s, at %g steps a second and a scale of %g",
                     ending, at.x, at.y, wanted, 1 / stage->dt, stage->scale);
}

skulk_vec stage_point(const stage *stage, double x, double y) {
    return (skulk_vec){x * stage->scale, y * stage->scale, SKULK_GROUND};
}

skulk_shape stage_box(const stage *stage, double x0, double y0, double x1, double y1) {
    static skulk_vec corners[4];
    for (int i = 0; i < 4; i++) corners[i] = stage_point(stage, i == 1 || i == 2 ? x1 : x0, i < 2 ? y0 : y1);
    return (skulk_shape){corners, 4};
}

void stage_floor(stage *stage, double x0, double y0, double x1, double y1) {
    OK(skulk_level_add_floor(stage->level, stage_box(stage, x0, y0, x1, y1), NULL));
}

void stage_wall(stage *stage, double x0, double y0, double x1, double y1) {
    OK(skulk_level_add_wall(stage->level, stage_box(stage, x0, y0, x1, y1), NULL));
}

void stage_ramp(stage *stage, double x0, double y0, double x1, double y1, double z0, double z1) {
    skulk_vec corners[4];
    memcpy(corners, stage_box(stage, x0, y0, x1, y1).points, sizeof corners);
    for (int i = 0; i < 4; i++) corners[i].z = (i == 1 || i == 2 ? z1 : z0) * stage->scale;
    OK(skulk_level_add_floor(stage->level, (skulk_shape){corners, 4}, NULL));
}

static actor *spawn(stage *stage, skulk_vec at, bool driven) {
    if (!stage->world) OK(skulk_world_create(stage->level, NULL, &stage->world, NULL));
    skulk_entry fields[] = {{skulk_string("radius"), skulk_number(0.4 * stage->scale)},
                            {skulk_string("height"), skulk_number(2 * stage->scale)},
                            {skulk_string("speed"), skulk_number(3 * stage->scale)},
                            {skulk_string("acceleration"), skulk_number(8 * stage->scale)},
                            {skulk_string("driven"), skulk_boolean(driven)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = at;
    spawn.fields = fields;
    spawn.field_count = sizeof fields / sizeof fields[0];
    assert_true(stage->actor_count < STAGE_MOST_ACTORS);
    actor *actor = &stage->actors[stage->actor_count++];
    OK(skulk_agent_spawn(stage->world, &spawn, &actor->id));
    return actor;
}

actor *stage_spawn(stage *stage, double x, double y) { return spawn(stage, stage_point(stage, x, y), false); }
actor *stage_spawn_driven(stage *stage, double x, double y) {
    return spawn(stage, stage_point(stage, x, y), true);
}

actor *stage_spawn_at(stage *stage, double x, double y, double z) {
    return spawn(stage, (skulk_vec){x * stage->scale, y * stage->scale, z * stage->scale}, false);
}

void stage_set(stage *stage, const actor *actor, const char *field, double value) {
    if (strstr("radius height speed acceleration stop_distance swarm_range", field)) value *= stage->scale;
    OK(skulk_agent_set(stage->world, actor->id, field, skulk_number(value)));
}

void stage_send(stage *stage, actor *actor, double x, double y) {
    actor->ending = NULL;
    OK(skulk_agent_set_destination(stage->world, actor->id, stage_point(stage, x, y)));
}

void stage_move(stage *stage, actor *mover, skulk_move_kind kind, const actor *target, double x, double y,
                double distance) {
    skulk_move move;
    skulk_move_init(&move);
    move.kind = kind;
    move.point = stage_point(stage, x, y);
    move.distance = distance * stage->scale;
    if (target) move.target = target->id;
    mover->ending = NULL;
    OK(skulk_agent_move(stage->world, mover->id, &move));
}

static skulk_vec unscale(const stage *stage, skulk_vec a) {
    return (skulk_vec){a.x / stage->scale, a.y / stage->scale, a.z / stage->scale};
}

skulk_agent_view stage_view(const stage *stage, const actor *actor) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    skulk_agent_read(stage->world, actor->id, &view);
    view.position = unscale(stage, view.position);
    view.velocity = unscale(stage, view.velocity);
    view.desired_velocity = unscale(stage, view.desired_velocity);
    view.radius /= stage->scale;
    return view;
}

skulk_vec stage_at(const stage *stage, const actor *actor) { return stage_view(stage, actor).position; }

double stage_distance(const stage *stage, const actor *actor, double x, double y) {
    skulk_vec at = stage_at(stage, actor);
    return hypot(at.x - x, at.y - y);
}

double stage_apart(const stage *stage, const actor *a, const actor *b) {
    skulk_vec at = stage_at(stage, b);
    return stage_distance(stage, a, at.x, at.y);
}

static void note_event(stage *stage, const skulk_event *event) {
    for (actor *actor = stage->actors; actor < stage->actors + stage->actor_count; actor++) {
        if (actor->id.serial != event->agent.serial) continue;
        if (event->kind == SKULK_EVENT_ACTION) actor->action = event->action;
        if (event->kind != SKULK_EVENT_ARRIVED) continue;
        actor->ended_at = event->time;
        actor->ending = "arrived";
        if (event->message && event->message[0])
            actor->ending = strcmp(event->message, "blocked") == 0 ? "blocked" : "unreachable";
    }
}

void stage_step(stage *stage) {
    static skulk_agent_view views[STAGE_MOST_ACTORS];
    for (int i = 0; i < stage->actor_count; i++) views[i] = stage_view(stage, &stage->actors[i]);
    OK(skulk_world_step(stage->world, stage->dt));
    for (int i = 0; i < stage->actor_count; i++) {
        skulk_vec was = views[i].position;
        views[i] = stage_view(stage, &stage->actors[i]);
        skulk_vec at = views[i].position;
        if (!views[i].exists) continue;
        stage->fastest = fmax(stage->fastest, hypot(at.x - was.x, at.y - was.y) / stage->dt);
        for (int j = 0; j < i; j++) {
            skulk_vec other = views[j].position;
            if (fabs(other.x - at.x) < 4 && fabs(other.z - at.z) < 1 && views[j].exists &&
                views[i].radius > 0 && views[j].radius > 0)
                stage->overlap = fmax(stage->overlap, 1 - hypot(other.x - at.x, other.y - at.y) /
                                                              (views[i].radius + views[j].radius));
        }
    }
    for (const skulk_event *event; (event = skulk_world_next_event(stage->world));) note_event(stage, event);
}

void stage_run(stage *stage, double seconds) {
    for (long steps = lround(seconds / stage->dt); steps > 0; steps--) stage_step(stage);
}

double stage_finish(stage *stage, double seconds) {
    double time = 0;
    for (bool moving = true; moving && time < seconds;) {
        stage_step(stage);
        time += stage->dt;
        moving = false;
        for (int i = 0; i < stage->actor_count && !moving; i++)
            moving = stage_view(stage, &stage->actors[i]).is_moving;
    }
    return time;
}

double stage_unrest(stage *stage, double seconds) {
    double walked[STAGE_MOST_ACTORS] = {0}, most = 0;
    skulk_vec was[STAGE_MOST_ACTORS] = {0};
    for (long steps = lround(seconds / stage->dt); steps > 0; steps--) {
        for (int i = 0; i < stage->actor_count; i++) was[i] = stage_at(stage, &stage->actors[i]);
        stage_step(stage);
        for (int i = 0; i < stage->actor_count; i++) {
            walked[i] += stage_distance(stage, &stage->actors[i], was[i].x, was[i].y);
            most = fmax(most, walked[i]);
        }
    }
    return most;
}
