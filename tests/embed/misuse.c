#include "embed/misuse.h"

#include <stdio.h>

#define UNTOUCHED "no call has failed"

stage set;

static int turn = 1, seen, findings;
static const char *spoiled;

static void must(skulk_status status) {
    if (status != SKULK_OK)
        test_fail("setting the stage: %s %s", set.error.message, skulk_world_error(set.world));
}

static skulk_agent spawn(skulk_world *world, double x, const char *behaviour) {
    skulk_entry driven = {skulk_string("driven"), skulk_boolean(!behaviour)};
    skulk_spawn wish;
    skulk_spawn_init(&wish);
    wish.at = (skulk_vec){x, 1, 0};
    wish.behaviour = behaviour;
    wish.fields = &driven;
    wish.field_count = 1;
    skulk_agent agent;
    must(skulk_agent_spawn(world, &wish, &agent));
    return agent;
}

static skulk_obstacle add_crate(skulk_world *world) {
    skulk_obstacle crate;
    must(skulk_obstacle_add(world, (skulk_shape){(skulk_vec[]){{8, 8, 0}, {9, 8, 0}, {9, 9, 0}}, 3}, &crate));
    return crate;
}

static skulk_request ask_for_path(skulk_world *world) {
    skulk_request request;
    must(skulk_world_request_path(world, (skulk_vec){1, 1, 0}, (skulk_vec){5, 5, 0}, NULL, &request));
    return request;
}

static void strike_stage(void) {
    skulk_world_destroy(set.world);
    skulk_world_destroy(set.other_world);
    skulk_level_destroy(set.level);
    skulk_bytes_free(&set.save);
    set = (stage){0};
}

void misuse_begin(void) {
    strike_stage();
    skulk_shape square = {(skulk_vec[]){{0, 0, 0}, {10, 0, 0}, {10, 10, 0}, {0, 10, 0}}, 4};
    must(skulk_level_create(NULL, &set.level, &set.error));
    must(skulk_level_add_floor(set.level, square, &set.error));
    must(skulk_level_add_area(set.level, "mud", square, 1, &set.error));
    must(skulk_world_create(set.level, NULL, &set.world, &set.error));
    must(skulk_world_create(set.level, NULL, &set.other_world, &set.error));

    skulk_behaviour guard;
    skulk_behaviour_init(&guard);
    guard.root = (skulk_state){
        .name = "guard", .states = &(skulk_state){.name = "Idle"}, .state_count = 1, .start = "Idle"};
    must(skulk_world_define(set.world, &guard, 1));
    // The foreign ids have the same numbers as good ones, and the removed agent's place is taken.
    set.guard = spawn(set.world, 1, "guard");
    set.foreign = spawn(set.other_world, 1, NULL);
    set.removed = spawn(set.world, 3, NULL);
    must(skulk_agent_remove(set.world, set.removed));
    must(skulk_world_step(set.world, 0.01));
    while (skulk_world_next_event(set.world)) continue;
    must(skulk_world_step(set.world, 0.01));
    set.hero = spawn(set.world, 5, NULL);
    must(skulk_agent_hold(set.world, set.hero));
    set.crate = add_crate(set.world);
    set.foreign_crate = add_crate(set.other_world);
    set.removed_crate = add_crate(set.world);
    must(skulk_obstacle_remove(set.world, set.removed_crate));
    set.request = ask_for_path(set.world);
    set.foreign_request = ask_for_path(set.other_world);
    set.cancelled_request = ask_for_path(set.world);
    must(skulk_request_cancel(set.world, set.cancelled_request));

    must(skulk_world_save(set.world, &set.save));
    must(skulk_world_hash(set.world, &set.hash));
    skulk_engine_fail(set.world, &(skulk_error){SKULK_INVALID, UNTOUCHED});
    seen = 0;
    spoiled = NULL;
}

void misuse_play(skulk_state first) {
    skulk_state states[] = {first, {.name = "Done"}};
    skulk_behaviour actor;
    skulk_behaviour_init(&actor);
    states[0].name = "First";
    actor.root = (skulk_state){.name = "actor", .states = states, .state_count = 2, .start = "First"};
    must(skulk_world_define(set.world, &actor, 1));
    spawn(set.world, 7, "actor");
    must(skulk_world_step(set.world, 0.01));
    must(skulk_world_hash(set.world, &set.hash));
}

static const char *fault_of(skulk_status status) {
    if (!spoiled) return status == SKULK_OK ? NULL : "it failed";
    if (status == SKULK_OK) return "it succeeded";
    bool has_no_world =
        strcmp(spoiled, "a null set.world") == 0 || strcmp(spoiled, "a null set.scripts") == 0;
    const char *message =
        set.error.message[0] ? set.error.message : skulk_world_error(has_no_world ? NULL : set.world);
    if (!message[0] || strcmp(message, UNTOUCHED) == 0) return "it gave no message";
    uint64_t hash;
    must(skulk_world_hash(set.world, &hash));
    return hash == set.hash ? NULL : "it changed the world";
}

bool misuse_judge(skulk_status status, const char *call, int line) {
    const char *fault = fault_of(status);
    if (fault) {
        printf("line %d: %.*s, given %s (turn %d): %s. %s %s\n", line, (int)strcspn(call, "("), call,
               spoiled ? spoiled : "nothing wrong", turn, fault, set.error.message,
               skulk_world_error(set.world));
        findings++;
    }
    turn = spoiled ? turn + 1 : 1;
    return spoiled != NULL;
}

int misuse_end(void **state) {
    strike_stage();
    int found = findings;
    findings = 0;
    turn = 1;
    return found;
}

bool spoil(const char *how) {
    if (++seen != turn) return false;
    spoiled = how;
    return true;
}

skulk_agent an_agent(skulk_agent good) {
    if (spoil("a zeroed agent")) return (skulk_agent){0};
    if (spoil("a removed agent")) return set.removed;
    if (spoil("another world's agent")) return set.foreign;
    if (spoil("an agent that never was"))
        return (skulk_agent){good.serial + 1000, UINT32_MAX - 1, good.world};
    return good;
}

skulk_obstacle an_obstacle(void) {
    if (spoil("a zeroed obstacle")) return (skulk_obstacle){0};
    if (spoil("a removed obstacle")) return set.removed_crate;
    if (spoil("another world's obstacle")) return set.foreign_crate;
    return set.crate;
}

skulk_request a_request(void) {
    if (spoil("a zeroed request")) return (skulk_request){0};
    if (spoil("a cancelled request")) return set.cancelled_request;
    if (spoil("another world's request")) return set.foreign_request;
    if (spoil("a request that never was"))
        return (skulk_request){set.request.serial + 1000, set.request.world};
    return set.request;
}

double a_number(double good) { return spoil("NaN") ? NAN : spoil("infinity") ? INFINITY : good; }
double an_amount(double good) { return spoil("a negative number") ? -1 : a_number(good); }
skulk_vec a_point(double x, double y) { return (skulk_vec){a_number(x), a_number(y), a_number(0)}; }
size_t a_size(size_t good) {
    return spoil("a size of 0") ? 0 : spoil("a size from the future") ? good + 8 : good;
}

skulk_shape a_shape(void) {
    static skulk_vec corners[3] = {{6, 6, 0}, {7, 6, 0}};
    corners[2] = a_point(7, 7);
    return (skulk_shape){NEEDED(corners), spoil("two points") ? 2 : 3};
}

skulk_value a_value(void) {
    static skulk_entry loop;
    loop = (skulk_entry){skulk_string("self"), skulk_table(&loop, 1)};
    if (spoil("a value of no kind")) return (skulk_value){.kind = (skulk_kind)99};
    if (spoil("a null string")) return (skulk_value){.kind = SKULK_STRING, .as.string.length = 3};
    if (spoil("a null table")) return (skulk_value){.kind = SKULK_TABLE, .as.table.count = 3};
    if (spoil("a table that holds itself")) return loop.value;
    if (spoil("another world's agent as a value")) return skulk_agent_value(set.foreign);
    if (spoil("an object, with no engine")) return (skulk_value){.kind = SKULK_OBJECT, .as.object = 7};
    if (spoil("NaN as a value")) return skulk_number(NAN);
    return skulk_point(a_point(1, 2));
}
