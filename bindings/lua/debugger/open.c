// The public calls of skulk/debugger.h.
#include "lua/debugger/requests.h"
#include "lua/debugger/stops.h"
#include "lua/engine/code.h"

#include <skulk/monitor.h>

void skulk_debugger_options_init(skulk_debugger_options *options) {
    if (options) *options = (skulk_debugger_options){.size = sizeof *options};
}

skulk_debugger_phase skulk_debugger_get_phase(const skulk_debugger *debugger) {
    return debugger ? debugger->phase : SKULK_DEBUGGER_ENDED;
}

#ifdef SKULK_WITH_CJSON

skulk_status skulk_debugger_create(const skulk_debugger_options *options, skulk_debugger **out,
                                   skulk_error *error) {
    if (!out) return error_set(error, SKULK_INVALID, "\"out\" is NULL");
    *out = NULL;

    skulk_debugger_options chosen;
    skulk_debugger_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_debugger_options_init", error));
    if (!chosen.send || !chosen.wait)
        return error_set(error, SKULK_INVALID, "\"%s\" is NULL", chosen.send ? "wait" : "send");

    skulk_debugger *debugger = memory_zeroed(&chosen.allocator, 1, sizeof *debugger);
    if (!debugger) return error_no_memory(error);

    debugger->options = chosen;
    debugger->first_line = 1;
    debugger->first_column = 1;
    *out = debugger;
    return SKULK_OK;
}

void skulk_debugger_destroy(skulk_debugger *debugger) {
    if (!debugger) return;
    ASSERT(!debugger->stop);
    skulk_allocator memory = debugger->options.allocator;

    stops_unwatch(debugger);
    breakpoints_free(debugger);
    for (uint32_t i = 0; i < debugger->served_files.count; i++)
        memory_free(&memory, debugger->served_files.items[i]);
    array_free(&memory, &debugger->served_files);
    memory_free(&memory, debugger->given_folder);
    memory_free(&memory, debugger->folder);
    memory_free(&memory, debugger);
}

// NULL if the world has no engine, or that of another language.
static skulk_scripts *scripts_of_world(const skulk_world *world) {
    skulk_engine lua_engine = {0};
    code_set_callbacks(&lua_engine);

    const skulk_engine *engine = skulk_engine_of(world);
    return engine->function == lua_engine.function ? engine->user : NULL;
}

skulk_status skulk_debugger_watch(skulk_debugger *debugger, skulk_world *world, bool is_replay,
                                  skulk_error *error) {
    if (!debugger || !world)
        return error_set(error, SKULK_INVALID, "\"%s\" is NULL", world ? "debugger" : "world");

    skulk_scripts *scripts = scripts_of_world(world);
    if (!scripts) return error_set(error, SKULK_INVALID, "the world has no Lua scripts");
    if (debugger->stop || scripts->call || scripts->is_reloading)
        return error_set(error, SKULK_BUSY, "cannot start to watch while a script is running");
    if (scripts->guard.watcher && scripts != debugger->scripts)
        return error_set(error, SKULK_BUSY, "the world's scripts have a debugger already");

    stops_unwatch(debugger);
    debugger->is_replay = is_replay;
    TRY(stops_watch(debugger, scripts, error));

    if (debugger->phase == SKULK_DEBUGGER_REWINDING) debugger->phase = SKULK_DEBUGGER_SEEKING;
    return debugger_find_folder(debugger, error);
}

skulk_status skulk_debugger_receive(skulk_debugger *debugger, const char *json, size_t length) {
    if (!debugger || !json) return SKULK_INVALID;
    if (debugger->is_working) return SKULK_BUSY;

    cJSON *request = cJSON_ParseWithLength(json, length);
    bool is_request = message_text(request, "command") != NULL;
    if (is_request) debugger_answer(debugger, request);

    cJSON_Delete(request);
    return is_request ? SKULK_OK : SKULK_BAD_DATA;
}

#else

// No debugger can be made, so the other calls can only be given NULL.

skulk_status skulk_debugger_create(const skulk_debugger_options *options, skulk_debugger **out,
                                   skulk_error *error) {
    (void)options;
    if (out) *out = NULL;
    return error_set(error, SKULK_UNSUPPORTED, "breakpoints need cJSON, and this Skulk was built without it");
}

void skulk_debugger_destroy(skulk_debugger *debugger) { (void)debugger; }

skulk_status skulk_debugger_watch(skulk_debugger *debugger, skulk_world *world, bool is_replay,
                                  skulk_error *error) {
    (void)debugger;
    (void)world;
    (void)is_replay;
    return error_set(error, SKULK_INVALID, "\"debugger\" is NULL");
}

skulk_status skulk_debugger_receive(skulk_debugger *debugger, const char *json, size_t length) {
    (void)debugger;
    (void)json;
    (void)length;
    return SKULK_INVALID;
}

#endif
