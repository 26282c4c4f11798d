// A game that runs a Lua of its own, and gives Skulk's scripts the module of module.c.
#include <lauxlib.h>
#include <lualib.h>
#include <skulk/skulk.h>
#include <stdio.h>

int luaopen_double(lua_State *L);

static const char SCRIPT[] = "return require 'skulk'.behaviour { run = function()\n"
                             "  print(_VERSION, require 'double'(21)) end }";

int main(void) {
    lua_State *own = luaL_newstate();
    luaL_openlibs(own);
    if (luaL_dostring(own, "print(jit.version:match '%a+')")) return 1;

    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.trusted = true;
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.has_body = false;
    spawn.behaviour = "it";

    skulk_level *level;
    skulk_world *world;
    skulk_scripts *scripts;
    if (skulk_level_read("yard.map", NULL, &level, NULL) || skulk_world_create(level, NULL, &world, NULL))
        return 1;
    if (skulk_scripts_open(world, NULL, &options, &scripts) ||
        skulk_scripts_add_source(scripts, "it", SCRIPT) ||
        skulk_scripts_add_module(scripts, "double", luaopen_double) ||
        skulk_agent_spawn(world, &spawn, NULL) || skulk_world_step(world, 0.01))
        return puts(skulk_world_error(world)), 1;

    for (const skulk_event *event; (event = skulk_world_next_event(world));)
        if (event->kind == SKULK_EVENT_LOG || event->kind == SKULK_EVENT_ERROR) puts(event->message);
    return 0;
}
