// Asks the host and the disk on behalf of scripts, describes the engine for the start of a recording, and
// makes a replay's engine from that. lib/recording.lua has the part that knows the modules.
#include "lua/engine/recording.h"

#include "base/bytes.h"
#include "lua/api/convert.h"
#include "lua/api/host_objects.h"
#include "lua/engine/code.h"
#include "lua/engine/reload.h"
#include "lua/guard/memory.h"
#include "platform/files.h"

#include <skulk/extend.h>
#include <skulk/monitor.h>
#include <string.h>

enum { MOST_FILES = 16384, MOST_LISTING_BYTES = MOST_STRING_BYTES / 2 };

// Further results are ignored unless there are fewer than this.
enum { MOST_RESULTS = UINT16_MAX };

// A recording may come from anybody, so it can loosen the scripts' limits only this far. docs/limits.md lists
// these.
enum { MOST_REPLAYED_MEMORY = 1024 * MIB, MOST_REPLAYED_BUDGET = 200000000 };

// The host's functions

typedef struct host_question {
    void (*function)(skulk_host_call *call);
    skulk_host_call *call;
} host_question;

static void ask_function(void *user, skulk_answer *answer) {
    const host_question *question = user;
    skulk_host_call *call = question->call;
    question->function(call);

    size_t more_count = call->more && call->more_count < MOST_RESULTS ? call->more_count : 0;
    *answer = (skulk_answer){call->result, call->more, more_count, call->error};
}

// Pushes the error or nil, and then any results. Gives how many it has pushed.
static int push_answer(lua_State *L, const skulk_answer *answer) {
    size_t more_count = answer->more && answer->more_count < MOST_RESULTS ? answer->more_count : 0;
    luaL_checkstack(L, (int)more_count + LUA_MINSTACK, "too many results");
    lua_pushstring(L, answer->error);
    if (answer->error) return 1;

    bridge *bridge = scripts_of(L)->bridge;
    convert_push(L, bridge, &answer->first);
    for (size_t i = 0; i < more_count; i++) convert_push(L, bridge, &answer->more[i]);
    return 2 + (int)more_count;
}

static void ask_and_push(lua_State *L, const char *name, host_question question) {
    skulk_scripts *scripts = scripts_of(L);
    const skulk_host_call *call = question.call;

    // The host's work and time are not the script's.
    meter *meter = &scripts->guard.meter;
    uint64_t spent = meter->spent;
    skulk_answer answer =
        skulk_engine_ask(scripts->world, name, call->arguments, call->count, ask_function, &question);
    meter->spent = spent;
    meter->last_clock = 0;

    push_answer(L, &answer);
    if (scripts->recording.files_running == 0) return;

    // A recording may start later, and its replay runs this file again. The script may change its own copy.
    scripts_push_native(L, "note_answer");
    lua_call(L, push_answer(L, &answer), 0);
}

int recording_call_host(lua_State *L, const char *name, void (*function)(skulk_host_call *call),
                        skulk_host_call *call) {
    int error = lua_gettop(L) + 1;
    if (scripts_of(L)->recording.is_restoring) {
        scripts_push_native(L, "recall_answer");
        lua_call(L, 0, LUA_MULTRET);
    } else {
        ask_and_push(L, name, (host_question){function, call});
    }

    if (lua_isnil(L, error)) return lua_gettop(L) - error;
    return luaL_error(L, "%s: %s", name, lua_tostring(L, error));
}

// Files

// The answer is the file's text; or a status, and a message as the one further value.
typedef struct file_question {
    skulk_scripts *scripts;
    const char *name;
    skulk_bytes file;
    skulk_error error;
    skulk_value message;
} file_question;

static skulk_value view_bytes(const void *data, size_t size) {
    return (skulk_value){SKULK_STRING, {.string = {size > 0 ? data : "", size}}};
}

static skulk_status read_file(file_question *question) {
    skulk_scripts *scripts = question->scripts;
    skulk_error *error = &question->error;
    if (scripts->sources.sources.count > MOST_FILES)
        return error_set(error, SKULK_LIMIT, "%s: a world asks for at most %d files", question->name,
                         MOST_FILES);

    char *path = file_join(&scripts->memory, scripts->folder, question->name);
    if (!path) return error_no_memory(error);
    skulk_status status = sources_read(&scripts->sources, path, MOST_STRING_BYTES, &question->file, error);
    memory_free(&scripts->memory, path);
    return status;
}

static void ask_for_file(void *user, skulk_answer *answer) {
    file_question *question = user;
    skulk_status status = read_file(question);
    if (status == SKULK_OK) {
        answer->first = view_bytes(question->file.data, question->file.size);
        return;
    }

    question->message = skulk_string(question->error.message);
    *answer = (skulk_answer){skulk_integer(status), &question->message, 1, NULL};
}

static bool try_push_text(lua_State *L, skulk_value text) {
    return stack_try_push_string(L, text.as.string.text, text.as.string.length);
}

static skulk_status push_text_or_fail(lua_State *L, const skulk_answer *answer, skulk_error *error) {
    if (answer->first.kind == SKULK_STRING && answer->first.as.string.length <= MOST_STRING_BYTES)
        return try_push_text(L, answer->first) ? SKULK_OK : error_no_memory(error);

    double status = skulk_value_number(answer->first, SKULK_OK);
    bool has_message = answer->more && answer->more_count == 1 && answer->more[0].kind == SKULK_STRING;
    if (!has_message || !(status >= SKULK_INVALID && status <= SKULK_IO))
        return error_set(error, SKULK_NOT_FOUND, "the recording does not have the file");
    return error_set(error, (skulk_status)status, "%s", answer->more[0].as.string.text);
}

skulk_status recording_push_file(lua_State *L, const char *name, skulk_error *error) {
    skulk_scripts *scripts = scripts_of(L);
    if (!scripts->folder) return error_set(error, SKULK_NOT_FOUND, "the world has no folder of scripts");

    file_question question = {.scripts = scripts, .name = name};
    skulk_answer answer = {0};
    if (!scripts->recording.is_restoring)
        answer = skulk_engine_ask(scripts->world, name, NULL, 0, ask_for_file, &question);

    skulk_status status = push_text_or_fail(L, &answer, error);
    skulk_bytes_free(&question.file);
    return status;
}

typedef struct listing_question {
    const skulk_scripts *scripts;
    writer listing;
} listing_question;

// Gives whether the listing has room for more.
static bool add_to_listing(void *user, const char *name) {
    writer *listing = user;
    write_raw(listing, name, strlen(name));
    write_u8(listing, '\n');
    return listing->bytes.count < MOST_LISTING_BYTES;
}

static void ask_for_listing(void *user, skulk_answer *answer) {
    listing_question *question = user;
    const skulk_scripts *scripts = question->scripts;
    bool is_on_disk = scripts->folder && !scripts->sources.files.read;
    if (is_on_disk) system_list_folder(scripts->folder, add_to_listing, &question->listing, NULL);
    answer->first = view_bytes(question->listing.bytes.items, question->listing.bytes.count);
}

bool recording_push_listing(lua_State *L) {
    const skulk_scripts *scripts = scripts_of(L);
    listing_question question = {scripts, {.memory = &scripts->memory}};
    skulk_answer answer = {0};
    if (!scripts->recording.is_restoring)
        answer = skulk_engine_ask(scripts->world, "", NULL, 0, ask_for_listing, &question);

    bool is_pushed = try_push_text(L, answer.first.kind == SKULK_STRING ? answer.first : skulk_string(""));
    array_free(&scripts->memory, &question.listing.bytes);
    return is_pushed;
}

// The host's calls

bool recording_begin_call(const skulk_scripts *scripts, engine_call call, const char *first,
                          const char *second) {
    const skulk_entry entries[] = {{skulk_string("call"), skulk_integer(call)},
                                   {skulk_string("first"), skulk_string(first)},
                                   {skulk_string("second"), skulk_string(second)}};
    return skulk_engine_begin_input(scripts->world, skulk_table(entries, COUNT_OF(entries)));
}

// NULL unless it is a string.
static const char *text_in(skulk_value value) {
    return value.kind == SKULK_STRING ? value.as.string.text : NULL;
}

// A replay's functions are never called, since the recording has their answers.
static void stand_in(skulk_host_call *call) { call->error = "the game is not here"; }

static void redo(void *user, skulk_value input) {
    skulk_scripts *scripts = user;
    double call = skulk_value_number(skulk_value_get(input, "call"), -1);
    const char *first = text_in(skulk_value_get(input, "first"));
    const char *second = text_in(skulk_value_get(input, "second"));

    if (call == ENGINE_ADD_SOURCE) skulk_scripts_add_source(scripts, first, second);
    if (call == ENGINE_ADD_FUNCTION) skulk_scripts_add_function(scripts, first, stand_in, NULL);
    if (call == ENGINE_ADD_TYPE) skulk_scripts_add_type(scripts, first);
    if (call == ENGINE_ADD_METHOD) skulk_scripts_add_method(scripts, first, second, stand_in, NULL);

    skulk_error ignored;
    bool is_reload = call == ENGINE_RELOAD || call == ENGINE_RELOAD_CHANGES;
    if (is_reload && !skulk_engine_is_busy(scripts->world))
        reload_scripts(scripts, call == ENGINE_RELOAD_CHANGES, &ignored);
}

// Describing

typedef struct description_request {
    skulk_value settings;
    skulk_value *out;
} description_request;

static int run_describe(lua_State *L) {
    const description_request *request = lua_touserdata(L, CONTEXT_INDEX);
    const skulk_scripts *scripts = scripts_of(L);
    scripts_push_native(L, "describe_engine");
    convert_push(L, scripts->bridge, &request->settings);
    host_objects_push_types(L);
    lua_call(L, 2, 1);

    int description = lua_gettop(L);
    *request->out =
        convert_plain(L, scripts->bridge, description, "what the scripts' files have asked the host");

    // The value points into the description and its anchor, which must both outlast this call.
    lua_setfield(L, description, "anchor");
    lua_rawseti(L, LUA_REGISTRYINDEX, scripts->last_copy);
    return 0;
}

static skulk_status describe(void *user, skulk_value *out, skulk_error *error) {
    skulk_scripts *scripts = user;
    const skulk_engine *engine = skulk_engine_of(scripts->world);
    const keeping_state *keeping = &scripts->keeping;
    const skulk_entry settings[] = {
        {skulk_string("folder"), skulk_string(scripts->folder)},
        {skulk_string("memory_limit"), skulk_number((double)scripts->guard.heap.limit)},
        {skulk_string("agent_budget"), skulk_number((double)engine->agent_budget)},
        {skulk_string("step_budget"), skulk_number((double)engine->step_budget)},
        {skulk_string("keeps_tracks"), skulk_integer(keeping->is_on)},
        {skulk_string("kept_tracks_at_first"), skulk_integer(keeping->was_on_at_first)},
        {skulk_string("follows_saves"), skulk_integer(keeping->follows_saves)}};

    description_request request = {skulk_table(settings, COUNT_OF(settings)), out};
    return guard_call_with_headroom(&scripts->guard, run_describe, &request, error);
}

// Restoring

static int run_end_restore(lua_State *L) {
    scripts_push_native(L, "end_restore");
    lua_call(L, 0, 0);
    return 0;
}

// What fails here makes the replay diverge, and is reported then.
static void end_restore(void *user) {
    skulk_scripts *scripts = user;
    skulk_error ignored;
    skulk_engine_set_busy(scripts->world, true);
    guard_call(&scripts->guard, run_end_restore, NULL, NO_BUDGET, &ignored);
    scripts->recording.is_restoring = false;
    skulk_engine_set_busy(scripts->world, false);
}

void recording_attach(skulk_scripts *scripts) {
    const skulk_recordable recordable = {sizeof recordable, describe, end_restore, redo};
    skulk_engine_set_recordable(scripts->world, &recordable);
}

static skulk_status refuse_file(void *user, const char *path, skulk_bytes *out) {
    (void)user, (void)path, (void)out;
    return SKULK_NOT_FOUND;
}

static double read_setting(skulk_value description, const char *name, double most) {
    double number = skulk_value_number(skulk_value_get(description, name), 0);
    return number > most ? most : number > 0 ? number : 0;
}

static skulk_status open_for_replay(skulk_world *world, skulk_value description, skulk_scripts **out) {
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.files.read = refuse_file;
    options.memory_limit = (size_t)read_setting(description, "memory_limit", MOST_REPLAYED_MEMORY);
    options.agent_budget = (uint64_t)read_setting(description, "agent_budget", MOST_REPLAYED_BUDGET);
    options.step_budget = (uint64_t)read_setting(description, "step_budget", MOST_REPLAYED_BUDGET);
    options.keep_tracks = (int)read_setting(description, "kept_tracks_at_first", 1);
    return skulk_scripts_open(world, text_in(skulk_value_get(description, "folder")), &options, out);
}

static int run_restore(lua_State *L) {
    const skulk_value *description = lua_touserdata(L, CONTEXT_INDEX);
    scripts_push_native(L, "restore_engine");
    convert_push(L, scripts_of(L)->bridge, description);
    host_objects_push_types(L);
    lua_call(L, 2, 0);
    return 0;
}

// The keys of `names` are those of functions; or, with a `type`, of its methods.
static skulk_status add_stand_ins(skulk_scripts *scripts, const char *type, skulk_value names) {
    for (size_t i = 0; names.kind == SKULK_TABLE && i < names.as.table.count; i++) {
        const char *name = text_in(names.as.table.entries[i].key);
        TRY(type ? skulk_scripts_add_method(scripts, type, name, stand_in, NULL)
                 : skulk_scripts_add_function(scripts, name, stand_in, NULL));
    }
    return SKULK_OK;
}

static skulk_status add_types(skulk_scripts *scripts, skulk_value types) {
    for (size_t i = 0; types.kind == SKULK_TABLE && i < types.as.table.count; i++) {
        const char *type = text_in(types.as.table.entries[i].key);
        TRY(skulk_scripts_add_type(scripts, type));
        TRY(add_stand_ins(scripts, type, types.as.table.entries[i].value));
    }
    return SKULK_OK;
}

skulk_status skulk_scripts_restore(skulk_world *world, skulk_value description) {
    if (!world) return SKULK_INVALID;
    skulk_error error;
    if (description.kind != SKULK_TABLE) {
        error_write(&error, SKULK_INVALID, "the description of the scripts is no table");
        return skulk_engine_fail(world, &error);
    }

    // Opening fails if the world has the engine of another language.
    skulk_engine lua_engine = {0};
    code_set_callbacks(&lua_engine);
    skulk_scripts *scripts = skulk_engine_user(world);
    if (skulk_engine_of(world)->function != lua_engine.function)
        TRY(open_for_replay(world, description, &scripts));

    scripts->keeping.is_on = read_setting(description, "keeps_tracks", 1) > 0;
    scripts->keeping.follows_saves = read_setting(description, "follows_saves", 1) > 0;
    if (guard_call_with_headroom(&scripts->guard, run_restore, &description, &error) != SKULK_OK)
        return skulk_engine_fail(world, &error);

    TRY(add_stand_ins(scripts, NULL, skulk_value_get(description, "functions")));
    TRY(add_types(scripts, skulk_value_get(description, "types")));
    scripts->recording.is_restoring = true;
    return SKULK_OK;
}
