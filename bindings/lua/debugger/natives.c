// Gives the debugger's Lua the agents' tracks and fields, and the paths of scripts.
#include "lua/debugger/natives.h"

#ifdef SKULK_WITH_CJSON

#include "lua/api/handles.h"
#include "platform/files.h"
#include "platform/text.h"

#include <skulk/inspect.h>
#include <skulk/monitor.h>

#include <string.h>

// The client is shown no more tracks of one agent than this, and no more agents.
enum { MOST_TRACKS = 256, MOST_AGENTS = 200 };

static skulk_debugger *debugger_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

void natives_push_thread(lua_State *L, lua_State *thread) {
    if (!lua_checkstack(thread, 1)) stack_raise_no_memory(L);
    lua_pushthread(thread);
    lua_xmove(thread, L, 1);
}

// Agents. No Lua error may pass through the core, so what it shows is copied before any of it is pushed.

typedef struct track_list {
    skulk_engine_track tracks[MOST_TRACKS];
    int count;
} track_list;

static void list_track(void *user, const skulk_engine_track *track) {
    track_list *list = user;
    if (list->count < MOST_TRACKS) list->tracks[list->count++] = *track;
}

// tracks_of(agent) gives a list of skulk.TrackView.
static int native_tracks_of(lua_State *L) {
    track_list list = {0};
    skulk_engine_tracks(scripts_of(L)->world, handles_check_agent(L, NULL, 1)->id, list_track, &list);

    lua_createtable(L, list.count, 0);
    for (int i = 0; i < list.count; i++) {
        const skulk_engine_track *track = &list.tracks[i];
        lua_newtable(L);
        lua_pushstring(L, track->state);
        lua_setfield(L, -2, "state");
        lua_pushinteger(L, track->depth);
        lua_setfield(L, -2, "depth");
        lua_pushboolean(L, track->is_running);
        lua_setfield(L, -2, "is_running");

        if (!track->is_running && track->memory) {
            natives_push_thread(L, place_thread_of(track->memory));
            lua_setfield(L, -2, "thread");
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

static void list_field(void *names, const skulk_field_view *field) {
    text_add_bytes(names, field->name, strlen(field->name) + 1);
}

// field_names_of(agent) gives the names of its fields, each followed by a zero byte.
static int native_field_names_of(lua_State *L) {
    const skulk_scripts *scripts = scripts_of(L);
    skulk_agent agent = handles_check_agent(L, NULL, 1)->id;
    text_buffer names = {.heap = scripts->memory};
    skulk_inspect_fields(scripts->world, agent, list_field, &names);

    bool is_pushed = !names.failed && stack_try_push_string(L, text_string(&names), names.length);
    text_free(&names);
    return is_pushed ? 1 : stack_raise_no_memory(L);
}

// oldest_agents() gives a list of as many agents as the client is shown.
static int native_oldest_agents(lua_State *L) {
    const skulk_scripts *scripts = scripts_of(L);
    size_t count = 0;
    bridge_try(L, scripts->bridge, skulk_world_find(scripts->world, NULL, NULL, 0, &count));
    skulk_agent *agents = lua_newuserdatauv(L, count * sizeof *agents, 0);
    bridge_try(L, scripts->bridge, skulk_world_find(scripts->world, NULL, agents, count, &count));

    lua_newtable(L);
    for (size_t i = 0; i < count && i < MOST_AGENTS; i++) {
        handles_push_agent(L, scripts->bridge, agents[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

// allow_changes() lets the rest of this job change the world, as a script could.
static int native_allow_changes(lua_State *L) {
    const skulk_debugger *debugger = debugger_of(L);
    if (debugger->is_replay) return luaL_error(L, "a recording cannot be changed");

    // The core may be in the middle of anything when it faults an agent.
    if (debugger->stop && debugger->stop->kind == PLACE_FAULT)
        return luaL_error(L,
                          "nothing can be changed at a fault; edit the script, and the agent starts again");

    guard_of(L)->is_looking = false;
    return 0;
}

// Files

static void push_path(lua_State *L, const skulk_debugger *debugger, const char *name) {
    const char *known = breakpoints_path_of(&debugger->breakpoints, name);
    if (known || !debugger->folder) {
        lua_pushstring(L, known ? known : name);
        return;
    }

    const char separator[] = {SYSTEM_SEPARATOR, '\0'};
    luaL_gsub(L, lua_pushfstring(L, "%s/%s", debugger->folder, name), "/", separator);
}

// A live world will reload a file that differs, so there it is enough that the client can open it.
static bool is_on_disk(const skulk_debugger *debugger, const char *path, const char *text, size_t size) {
    if (!debugger->is_replay) return system_stamp(path).exists;

    skulk_bytes file = {0};
    skulk_status status = file_read(NULL, debugger_memory(debugger), path, size, &file, NULL);
    bool is_same = status == SKULK_OK && file.size == size && memcmp(file.data, text, size) == 0;
    skulk_bytes_free(&file);
    return is_same;
}

// Gives 0 if memory runs out.
static uint32_t reference_of(skulk_debugger *debugger, const char *name) {
    for (uint32_t i = 0; i < debugger->served_files.count; i++)
        if (strcmp(debugger->served_files.items[i], name) == 0) return i + 1;

    const skulk_allocator *memory = debugger_memory(debugger);
    char *copy = memory_copy_text(memory, name);
    if (copy && array_push(memory, &debugger->served_files, copy)) return debugger->served_files.count;
    memory_free(memory, copy);
    return 0;
}

// locate_script(name [, text]) gives the client's path for a script, and a reference to its text if the
// client will not find that there.
static int native_locate_script(lua_State *L) {
    enum { NAME = 1, TEXT };
    skulk_debugger *debugger = debugger_of(L);
    const char *name = luaL_checkstring(L, NAME);
    size_t size = 0;
    const char *text = luaL_optlstring(L, TEXT, NULL, &size);

    push_path(L, debugger, name);
    if (!text || is_on_disk(debugger, lua_tostring(L, -1), text, size)) return 1;
    lua_pushinteger(L, reference_of(debugger, name));
    return 2;
}

// served_script(reference) gives the name of that script, or nothing.
static int native_served_script(lua_State *L) {
    const skulk_debugger *debugger = debugger_of(L);
    lua_Integer reference = lua_tointeger(L, 1);
    if (reference < 1 || reference > debugger->served_files.count) return 0;

    lua_pushstring(L, debugger->served_files.items[reference - 1]);
    return 1;
}

// client_position(line) gives the start of a line as the client counts it: a line and a column.
static int native_client_position(lua_State *L) {
    const skulk_debugger *debugger = debugger_of(L);
    lua_pushinteger(L, luaL_checkinteger(L, 1) - 1 + debugger->first_line);
    lua_pushinteger(L, debugger->first_column);
    return 2;
}

void natives_push(lua_State *L, skulk_debugger *debugger) {
    static const luaL_Reg functions[] = {{"tracks_of", native_tracks_of},
                                         {"field_names_of", native_field_names_of},
                                         {"oldest_agents", native_oldest_agents},
                                         {"allow_changes", native_allow_changes},
                                         {"locate_script", native_locate_script},
                                         {"served_script", native_served_script},
                                         {"client_position", native_client_position},
                                         {0}};
    MARK_STACK(L);
    lua_newtable(L);
    lua_pushlightuserdata(L, debugger);
    luaL_setfuncs(L, functions, 1);
    lua_pushinteger(L, WORLD_THREAD);
    lua_setfield(L, -2, "world_thread");

    lua_newtable(L);
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts_of(L)->natives);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    ASSERT_PUSHED(L, 1);
}

#endif
