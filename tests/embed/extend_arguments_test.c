// The calls of skulk/host.h and skulk/extend.h: with wrong arguments, and what only a host in C can do.
#include "embed/misuse.h"

#include <lauxlib.h>
#include <stdio.h>

static void do_nothing(skulk_host_call *call) { (void)call; }

static void open_scripts(void) {
    assert_int_equal(skulk_scripts_open(set.world, NULL, NULL, &set.scripts), SKULK_OK);
    assert_int_equal(skulk_world_hash(set.world, &set.hash), SKULK_OK);
}
#define SCRIPTS (open_scripts(), NEEDED(set.scripts))

static skulk_status add_method(void) {
    open_scripts();
    assert_int_equal(skulk_scripts_add_type(set.scripts, "Door"), SKULK_OK);
    const char *type = spoil("an unknown type") ? "Dor" : NEEDED("Door");
    return skulk_scripts_add_method(NEEDED(set.scripts), type, NEEDED("open"), NEEDED(do_nothing), NULL);
}

static skulk_status drive_two(void) {
    const skulk_agent agents[] = {set.hero, spoil("a body that is not driven") ? set.guard
                                            : spoil("another world's agent")   ? set.foreign
                                                                               : set.removed};
    const skulk_vec points[] = {a_point(3, 3), {4, 4, 0}};
    const skulk_vec velocities[] = {a_point(1, 0), {0, 0, 0}};
    return skulk_world_set_positions(WORLD, NEEDED(agents), 2, NEEDED(points), velocities, NULL);
}

static void calls_refuse_wrong_arguments(void **state) {
    skulk_vec velocity;
    MISUSE(skulk_agent_set_user_data(WORLD, GUARD, 1));
    MISUSE(drive_two());
    MISUSE(skulk_world_desired_velocities(
        WORLD, spoil("another world's agent") ? &set.foreign : NEEDED(&set.hero), 1, NEEDED(&velocity)));
    MISUSE(
        skulk_agent_set(WORLD, GUARD, "door", skulk_handle(spoil("an empty type") ? "" : NEEDED("Door"), 1)));
    MISUSE(skulk_scripts_add_type(SCRIPTS, spoil("an empty type") ? "" : NEEDED("Door")));
    MISUSE(add_method());
    MISUSE(skulk_scripts_set_stamps(SCRIPTS, NULL));
    assert_int_equal(skulk_agent_user_data(NULL, set.hero), 0);
    assert_int_equal(skulk_file_stamp(NULL), 0);
}

static skulk_world *open_world(const skulk_scripts_options *options, skulk_scripts **scripts) {
    const skulk_vec corners[] = {{0, 0, 0}, {9, 0, 0}, {9, 9, 0}};
    skulk_level *level;
    skulk_world *world;
    assert_int_equal(skulk_level_create(NULL, &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_floor(level, (skulk_shape){corners, 3}, NULL), SKULK_OK);
    assert_int_equal(skulk_world_create(level, NULL, &world, NULL), SKULK_OK);
    skulk_level_destroy(level);
    assert_int_equal(skulk_scripts_open(world, "pack", options, scripts), SKULK_OK);
    return world;
}

/// The one script of a host that packs its files.
typedef struct pack {
    char text[200];
    uint64_t stamp;
    int reads;
} pack;

static void *keep_block(void *user, void *block, size_t size) { return NULL; }

static skulk_status read_pack(void *user, const char *path, skulk_bytes *out) {
    pack *pack = user;
    if (strcmp(path, "pack/it.lua") != 0) return SKULK_NOT_FOUND;
    pack->reads++;
    *out = (skulk_bytes){pack->text, strlen(pack->text), {keep_block, NULL}};
    return SKULK_OK;
}

static uint64_t stamp_pack(void *user, const char *path) { return ((pack *)user)->stamp; }

static void set_answer(pack *pack, const char *answer) {
    snprintf(pack->text, sizeof pack->text,
             "return require 'skulk'.behaviour { start = 'A', states = { A = function(self)\n"
             "self.answer = %s; require 'skulk'.wait(99) end } }",
             answer);
}

static double answer_after(skulk_world *world, skulk_agent agent, int steps) {
    for (int i = 0; i < steps; i++) assert_int_equal(skulk_world_step(world, 0.05), SKULK_OK);
    skulk_value answer;
    assert_int_equal(skulk_agent_get(world, agent, "answer", &answer), SKULK_OK);
    return skulk_value_number(answer, -1);
}

static skulk_agent spawn_it(skulk_world *world) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.has_body = false;
    spawn.behaviour = "it";
    skulk_agent agent;
    assert_int_equal(skulk_agent_spawn(world, &spawn, &agent), SKULK_OK);
    return agent;
}

static void watch_reads_a_file_only_when_its_stamp_changes(void **state) {
    pack pack = {.stamp = 1};
    set_answer(&pack, "1");
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.files = (skulk_files){read_pack, &pack};
    options.watch = true;
    skulk_scripts *scripts;
    skulk_world *world = open_world(&options, &scripts);
    assert_int_equal(skulk_scripts_set_stamps(scripts, stamp_pack), SKULK_OK);
    skulk_agent agent = spawn_it(world);
    assert_close(answer_after(world, agent, 10), 1, 0);

    pack.reads = 0;
    answer_after(world, agent, 100);
    assert_int_equal(pack.reads, 0);

    set_answer(&pack, "2");
    pack.stamp = 2;
    assert_close(answer_after(world, agent, 10), 2, 0);

    // A host that cannot tell has its file read at every poll.
    set_answer(&pack, "3");
    pack.stamp = 0;
    assert_close(answer_after(world, agent, 10), 3, 0);
    set_answer(&pack, "4");
    assert_close(answer_after(world, agent, 10), 4, 0);
    skulk_world_destroy(world);
}

static int double_it(lua_State *L) {
    lua_pushinteger(L, 2 * luaL_checkinteger(L, 1));
    return 1;
}

static int open_doubler(lua_State *L) {
    static const luaL_Reg functions[] = {{"double", double_it}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

static int open_broken(lua_State *L) { return luaL_error(L, "no licence for %s", lua_tostring(L, 1)); }

static void only_trusted_scripts_get_a_module_in_c(void **state) {
    pack pack = {0};
    set_answer(&pack, "require 'doubler'.double(21)");
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.files = (skulk_files){read_pack, &pack};
    skulk_scripts *scripts;
    skulk_world *world = open_world(&options, &scripts);
    assert_int_equal(skulk_scripts_add_module(scripts, "doubler", open_doubler), SKULK_INVALID);
    assert_contains(skulk_world_error(world), "trusted");
    skulk_world_destroy(world);

    options.trusted = true;
    world = open_world(&options, &scripts);
    assert_int_equal(skulk_scripts_add_module(NULL, "doubler", open_doubler), SKULK_INVALID);
    assert_int_equal(skulk_scripts_add_module(scripts, NULL, open_doubler), SKULK_INVALID);
    assert_int_equal(skulk_scripts_add_module(scripts, "doubler", NULL), SKULK_INVALID);
    assert_int_equal(skulk_scripts_add_module(scripts, "broken", open_broken), SKULK_BAD_DATA);
    assert_contains(skulk_world_error(world), "no licence for broken");

    assert_int_equal(skulk_scripts_add_module(scripts, "doubler", open_doubler), SKULK_OK);
    assert_close(answer_after(world, spawn_it(world), 1), 42, 0);
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(calls_refuse_wrong_arguments),
                                       cmocka_unit_test(watch_reads_a_file_only_when_its_stamp_changes),
                                       cmocka_unit_test(only_trusted_scripts_get_a_module_in_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
