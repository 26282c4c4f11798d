// Joins the files of this folder to the engine and to the core.
#include "lua/engine/keeping.h"

#include "lua/engine/threads.h"
#include "lua/guard/memory.h"
#include "lua/keep/carry.h"
#include "lua/keep/image.h"
#include "lua/keep/jobs.h"

// Calls from lib/modules.lua

static bool takes_census(const skulk_scripts *scripts) {
    return scripts->keeping.is_on || scripts->keeping.is_loading_image;
}

// begin_census() gives what take_census needs from before a file runs, or nil if no census is taken.
static int native_begin_census(lua_State *L) {
    if (!takes_census(scripts_of(L))) return 0;
    lua_pushinteger(L, (lua_Integer)guard_of(L)->heap.created_count + 1);
    return 1;
}

// The arguments of take_census. Its protected part has the region after them.
enum { NAME = 1, TEXT, CHUNK, VALUE, FIRST, NESTED, REQUIREMENTS, REGION };

static int run_census(lua_State *L) {
    file_run run = {NAME, TEXT, CHUNK, VALUE, (uint64_t)lua_tointeger(L, FIRST), NESTED, REQUIREMENTS};
    census_push_of_file(lua_touserdata(L, REGION), &run);
    return 1;
}

// take_census(name, text, chunk, value, begun, nested, requirements) gives the census of a file that has run.
static int native_take_census(lua_State *L) {
    region region = {.L = L, .arena.memory = &scripts_of(L)->memory};
    lua_pushlightuserdata(L, &region);
    lua_pushcfunction(L, run_census);
    lua_insert(L, 1);

    int status = lua_pcall(L, REGION, 1, 0);
    region_free(&region);
    if (status == LUA_ERRMEM) return stack_raise_no_memory(L);
    return status == LUA_OK ? 1 : lua_error(L);
}

void keeping_add_natives(lua_State *L) {
    static const luaL_Reg natives[] = {
        {"begin_census", native_begin_census}, {"take_census", native_take_census}, {0}};
    luaL_setfuncs(L, natives, 0);
}

// Texts for the core

#define TEXTS_KEY "skulk.problems"

void keeping_drop_texts(lua_State *L) {
    lua_newtable(L);
    lua_setfield(L, LUA_REGISTRYINDEX, TEXTS_KEY);
}

const char *keeping_hold_text(lua_State *L, const char *text) {
    lua_getfield(L, LUA_REGISTRYINDEX, TEXTS_KEY);
    if (lua_getfield(L, -1, text) == LUA_TNIL) {
        lua_pushstring(L, text);
        lua_copy(L, -1, -2);
        lua_setfield(L, -3, text);
    }

    const char *held = lua_tostring(L, -1);
    lua_pop(L, 2);
    return held;
}

// Calls from the core

static bool is_on(void *user) {
    const keeping_state *state = &((const skulk_scripts *)user)->keeping;
    return state->is_on || (state->is_loading_image && state->follows_saves);
}

// The thread is emptied, and none of its variables is closed.
static void drop_track(void *user, uintptr_t memory) {
    lua_State *thread = threads_from_memory(memory);
    parking_empty(thread);
    threads_retire(user, thread, true);
}

bool skulk_scripts_keeps_tracks(const skulk_scripts *scripts) { return scripts && scripts->keeping.is_on; }

static void note_restarts(void *user, const char *text) {
    skulk_scripts *scripts = user;
    memory_free(&scripts->memory, scripts->keeping.restarts);
    scripts->keeping.restarts = memory_copy_text(&scripts->memory, text);
}

static void do_nothing(region *region, const census *library, void *context) {
    (void)region;
    (void)library;
    (void)context;
}

skulk_status keeping_open(skulk_scripts *scripts, skulk_error *error) {
    // Any job takes the library's census, which is best done before scripts can change the library.
    scripts->keeping.last_library_object = scripts->guard.heap.created_count;
    return scripts->keeping.is_on ? jobs_run(scripts, do_nothing, NULL, error) : SKULK_OK;
}

void keeping_attach(skulk_scripts *scripts) {
    skulk_keeper keeper = {.size = sizeof keeper,
                           .is_on = is_on,
                           .pack = image_pack,
                           .prepare = image_prepare,
                           .unpack = image_unpack,
                           .carry_over = carry_over,
                           .drop = drop_track,
                           .note_restarts = note_restarts};
    skulk_status status = skulk_engine_set_keeper(scripts->world, &keeper);
    ASSERT(status == SKULK_OK);
    (void)status;
}

void keeping_explain_restarts(skulk_scripts *scripts) { (void)scripts; }
