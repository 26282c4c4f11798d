// Calls lib/debugger.lua so that the run does not notice.
#include "lua/debugger/looking.h"

#ifdef SKULK_WITH_CJSON

#include "lua/api/handles.h"
#include "lua/debugger/natives.h"
#include "lua/guard/library.h"

// docs/limits.md lists the budget. The memory is on top of what the scripts may hold.
enum { JOB_BUDGET = 10000000, JOB_MEMORY = 32 * MIB };

// The registry has these under their addresses: the job thread, the table that lib/debugger.lua returns, and
// that table's set of forbidden functions. A numbered reference would change the numbers of the world's
// objects.
static const char JOB_THREAD_KEY = 0, LIBRARY_KEY = 0, FORBIDDEN_KEY = 0;

// Opening

static int load_library(lua_State *L) {
    skulk_debugger *debugger = lua_touserdata(L, CONTEXT_INDEX);
    natives_push(L, debugger);
    int natives = lua_gettop(L);

    library_run(L, "debugger_values", natives);
    library_run(L, "debugger_evaluation", natives);
    library_run(L, "debugger", natives);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &LIBRARY_KEY);

    lua_getfield(L, natives, "forbidden");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &FORBIDDEN_KEY);

    debugger->job_thread = lua_newthread(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &JOB_THREAD_KEY);
    return 0;
}

skulk_status looking_open(skulk_debugger *debugger, skulk_scripts *scripts, skulk_error *error) {
    return guard_call_with_headroom(&scripts->guard, load_library, debugger, error);
}

void looking_close(skulk_debugger *debugger) {
    // Clearing a key that is there takes no memory, so it cannot fail.
    const void *const keys[] = {&JOB_THREAD_KEY, &LIBRARY_KEY, &FORBIDDEN_KEY};
    lua_State *scratch = debugger->scripts->scratch;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        lua_pushnil(scratch);
        lua_rawsetp(scratch, LUA_REGISTRYINDEX, keys[i]);
    }
    debugger->job_thread = NULL;
}

void looking_check_call(void *user, lua_State *L, lua_Debug *frame) {
    (void)user;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &FORBIDDEN_KEY);
    lua_getinfo(L, "f", frame);
    if (scripts_is_host_function(lua_tocfunction(L, -1)))
        luaL_error(
            L, "the host's function could change the run; to mean that, type `do ... end` in the console");
    if (lua_rawget(L, -2) == LUA_TSTRING) lua_error(L);
    lua_pop(L, 2);
}

// Jobs

// One call of a function of lib/debugger.lua. That gets the place, and then the text or the arguments.
typedef struct job {
    const skulk_debugger *debugger;
    const char *function;
    const place *place; // NULL while the world runs.
    const char *text;
    const cJSON *arguments;

    cJSON *body; // Gets the members of a result that is a table. May be NULL.
    bool is_true;
} job;

static void set_thread_field(lua_State *L, const char *name, lua_State *thread) {
    if (!thread) return;
    natives_push_thread(L, thread);
    lua_setfield(L, -2, name);
}

// Pushes a skulk.StopPlace.
static void push_place(lua_State *L, const skulk_debugger *debugger, const place *place) {
    static const char *const kinds[] = {[PLACE_BETWEEN_STEPS] = "between",
                                        [PLACE_LINE] = "line",
                                        [PLACE_STATE] = "state",
                                        [PLACE_FAULT] = "fault"};
    lua_newtable(L);
    lua_pushstring(L, place ? kinds[place->kind] : "running");
    lua_setfield(L, -2, "kind");
    if (!place) return;

    set_thread_field(L, "thread", place->thread);
    set_thread_field(L, "root", place->root);
    handles_push_agent(L, debugger->scripts->bridge, place->agent);
    lua_setfield(L, -2, "agent");
    lua_pushstring(L, place->text);
    lua_setfield(L, -2, "text");
    lua_pushstring(L, place->where);
    lua_setfield(L, -2, "where");
}

// Pushes a table of the members that are texts or numbers. No request needs more.
static void push_arguments(lua_State *L, const cJSON *arguments) {
    lua_newtable(L);
    for (const cJSON *member = cJSON_IsObject(arguments) ? arguments->child : NULL; member;
         member = member->next) {
        if (cJSON_IsNumber(member))
            lua_pushinteger(L, message_integer(arguments, member->string));
        else
            lua_pushstring(L, cJSON_GetStringValue(member));
        lua_setfield(L, -2, member->string);
    }
}

static void fill_object(lua_State *L, cJSON *object);

// Adds the value on top. A table is a list of objects if it has the field `is_list`.
static void add_member(lua_State *L, cJSON *object, const char *name) {
    if (lua_type(L, -1) == LUA_TSTRING) message_add_text(object, name, lua_tostring(L, -1));
    if (lua_type(L, -1) == LUA_TNUMBER) cJSON_AddNumberToObject(object, name, lua_tonumber(L, -1));
    if (lua_isboolean(L, -1)) cJSON_AddBoolToObject(object, name, lua_toboolean(L, -1));
    if (!lua_istable(L, -1)) return;

    bool is_list = lua_getfield(L, -1, "is_list") != LUA_TNIL;
    lua_pop(L, 1);
    if (!is_list) {
        fill_object(L, cJSON_AddObjectToObject(object, name));
        return;
    }

    cJSON *list = cJSON_AddArrayToObject(object, name);
    for (lua_Integer i = 1; lua_rawgeti(L, -1, i) == LUA_TTABLE; i++) {
        fill_object(L, message_add_item(list));
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

// Copies the table on top, whose keys are all strings.
static void fill_object(lua_State *L, cJSON *object) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) add_member(L, object, lua_tostring(L, -2));
}

static int run_job(lua_State *L) {
    job *job = lua_touserdata(L, CONTEXT_INDEX);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &LIBRARY_KEY);
    lua_getfield(L, -1, job->function);
    push_place(L, job->debugger, job->place);
    if (job->text)
        lua_pushstring(L, job->text);
    else
        push_arguments(L, job->arguments);

    lua_call(L, 2, 1);
    job->is_true = lua_toboolean(L, -1);
    if (job->body && lua_istable(L, -1)) fill_object(L, job->body);
    return 0;
}

static void print_in_console(void *user, const char *text) {
    const skulk_scripts *scripts = user;
    message_print(scripts->spectator.user, "console", "%s", text);
}

// What a job would disturb of the code that is under way.
typedef struct interrupted_work {
    meter meter;
    guard_random random;
    void (*print)(void *user, const char *text);
    size_t memory_limit;
    resizing *resizing;
    const char *hidden_name;
    uint32_t loan_count;
} interrupted_work;

static interrupted_work set_work_aside(skulk_debugger *debugger) {
    skulk_scripts *scripts = debugger->scripts;
    guard *guard = &scripts->guard;
    interrupted_work work = {.meter = guard->meter,
                             .random = guard->random,
                             .print = guard->print,
                             .memory_limit = guard->heap.limit,
                             .resizing = scripts->bridge->resizing,
                             .hidden_name = scripts->bridge->hidden_name,
                             .loan_count = objects_loan_count(&scripts->objects)};

    guard->meter = (meter){.budget = JOB_BUDGET};
    guard->random = (guard_random){.state = guard->heap.created_count};
    guard->print = print_in_console;
    guard->heap.limit = guard->heap.used + JOB_MEMORY;
    guard->is_looking = true;
    scripts->bridge->resizing = NULL;
    debugger->is_working = true;

    // What a statement sets off, such as an `enter`, waits until the job is over.
    skulk_engine_set_busy(scripts->world, true);
    skulk_engine_set_looking(scripts->world, true);
    return work;
}

static void take_work_up(skulk_debugger *debugger, const interrupted_work *work) {
    skulk_scripts *scripts = debugger->scripts;
    guard *guard = &scripts->guard;
    objects_end_loans(&scripts->objects, work->loan_count);

    guard->meter = work->meter;
    guard->meter.last_clock = 0;
    guard->random = work->random;
    guard->print = work->print;
    guard->heap.limit = work->memory_limit;
    guard->is_looking = false;
    scripts->bridge->resizing = work->resizing;
    scripts->bridge->hidden_name = work->hidden_name;

    skulk_engine_set_looking(scripts->world, false);
    skulk_engine_set_busy(scripts->world, false);
    debugger->is_working = false;
}

// The job thread reports calls alone, whichever lines the other threads do.
static void hook_job_thread(skulk_debugger *debugger) {
    watch_scope scope = debugger->watcher.scope;
    debugger->watcher.scope = WATCH_NO_LINES;
    meter_hook_thread(debugger->job_thread);
    debugger->watcher.scope = scope;
}

static skulk_status run(skulk_debugger *debugger, job *job, skulk_error *error) {
    if (!debugger->scripts) return error_set(error, SKULK_INVALID, "no world is running");
    ASSERT(!debugger->is_working);

    lua_State *L = debugger->job_thread;
    job->debugger = debugger;
    interrupted_work work = set_work_aside(debugger);
    system_locale host_locale = system_locale_enter();

    hook_job_thread(debugger);
    lua_pushcfunction(L, run_job);
    lua_pushlightuserdata(L, job);
    skulk_status status = SKULK_OK;
    if (lua_pcall(L, 1, 0, 0) != LUA_OK) {
        bool has_message = lua_type(L, -1) == LUA_TSTRING;
        status = error_set(error, SKULK_BAD_DATA, "%s", has_message ? lua_tostring(L, -1) : "error");
    }
    lua_settop(L, 0);

    system_locale_leave(host_locale);
    take_work_up(debugger, &work);
    return status;
}

skulk_status looking_answer(skulk_debugger *debugger, const char *command, const cJSON *arguments,
                            cJSON *body, skulk_error *error) {
    job job = {.function = command, .place = debugger->stop, .arguments = arguments, .body = body};
    return run(debugger, &job, error);
}

void looking_forget(skulk_debugger *debugger) { run(debugger, &(job){.function = "forget"}, NULL); }

bool looking_test(skulk_debugger *debugger, const place *place, const char *condition) {
    job job = {.function = "test", .place = place, .text = condition};
    skulk_error error;
    if (run(debugger, &job, &error) == SKULK_OK) return job.is_true;

    if (debugger->phase == SKULK_DEBUGGER_RUNNING)
        message_print(debugger, "console", "The condition `%s` has failed: %s", condition, error.message);
    return true;
}

void looking_log(skulk_debugger *debugger, const place *place, const char *message) {
    cJSON *body = cJSON_CreateObject();
    job job = {.function = "log", .place = place, .text = message, .body = body};
    skulk_error error;
    if (run(debugger, &job, &error) == SKULK_OK) {
        message_send_event(debugger, "output", body);
        return;
    }

    cJSON_Delete(body);
    message_print(debugger, "console", "The message `%s` has failed: %s", message, error.message);
}

bool looking_is_error_caught(skulk_debugger *debugger, const place *place) {
    job job = {.function = "is_error_caught", .place = place};
    return run(debugger, &job, NULL) == SKULK_OK && job.is_true;
}

#endif
