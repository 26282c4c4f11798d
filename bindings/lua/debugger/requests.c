// The requests that start and end a session, and those that let the world go on.
#include "lua/debugger/requests.h"

#ifdef SKULK_WITH_CJSON

#include "lua/debugger/looking.h"
#include "lua/debugger/stops.h"
#include "platform/process.h"

#include <string.h>

// The session

static int first_number(const cJSON *arguments, const char *name) {
    return cJSON_IsFalse(message_member(arguments, name)) ? 0 : 1;
}

static void initialize(skulk_debugger *debugger, const cJSON *arguments, cJSON *body) {
    static const char *const capabilities[] = {"supportsConfigurationDoneRequest",
                                               "supportsConditionalBreakpoints",
                                               "supportsHitConditionalBreakpoints",
                                               "supportsLogPoints",
                                               "supportsFunctionBreakpoints",
                                               "supportsEvaluateForHovers",
                                               "supportsExceptionInfoRequest",
                                               "supportsSetVariable",
                                               "supportsStepBack"};
    debugger->first_line = first_number(arguments, "linesStartAt1");
    debugger->first_column = first_number(arguments, "columnsStartAt1");
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) cJSON_AddTrueToObject(body, capabilities[i]);

    cJSON *filter = message_add_item(cJSON_AddArrayToObject(body, "exceptionBreakpointFilters"));
    cJSON_AddStringToObject(filter, "filter", "fault");
    cJSON_AddStringToObject(filter, "label", "Faults");
    cJSON_AddStringToObject(filter, "description", "An error that no pcall catches, or an endless loop");
    cJSON_AddTrueToObject(filter, "default");
}

skulk_status debugger_find_folder(skulk_debugger *debugger, skulk_error *error) {
    const skulk_allocator *memory = debugger_memory(debugger);
    const char *folder = debugger->given_folder;
    if (!folder && debugger->scripts) folder = debugger->scripts->folder;

    memory_free(memory, debugger->folder);
    debugger->folder = folder ? process_full_path(memory, folder) : NULL;
    breakpoints_start_afresh(debugger);
    return !folder || debugger->folder ? SKULK_OK : error_no_memory(error);
}

// The host has opened the world by now, so `launch` and `attach` are alike.
static skulk_status begin_session(skulk_debugger *debugger, const cJSON *arguments, cJSON *body,
                                  skulk_error *error) {
    (void)body;
    debugger->is_muted = message_flag(arguments, "noDebug");
    if (message_flag(arguments, "stopOnEntry")) debugger->pause_reason = "entry";

    const char *folder = message_text(arguments, "scripts");
    if (!folder) return SKULK_OK;
    if (!system_stamp(folder).is_folder)
        return error_set(error, SKULK_NOT_FOUND, "%s: there is no such folder of scripts", folder);

    memory_free(debugger_memory(debugger), debugger->given_folder);
    debugger->given_folder = memory_copy_text(debugger_memory(debugger), folder);
    return debugger->given_folder ? debugger_find_folder(debugger, error) : error_no_memory(error);
}

// The client learns what it can do only once it is known whether the world is a replay.
static void announce_capabilities(skulk_debugger *debugger) {
    cJSON *body = cJSON_CreateObject();
    cJSON *capabilities = cJSON_AddObjectToObject(body, "capabilities");
    cJSON_AddBoolToObject(capabilities, "supportsStepBack", debugger->is_replay);
    cJSON_AddBoolToObject(capabilities, "supportsSetVariable", !debugger->is_replay);
    message_send_event(debugger, "capabilities", body);
}

// Going on

// The agent of the request's thread; zeroed for the world's, and for one that is gone.
static skulk_agent agent_of_request(const skulk_debugger *debugger, const cJSON *arguments) {
    uint64_t serial = (uint64_t)message_integer(arguments, "threadId");
    if (debugger->stop && debugger->stop->agent.serial == serial) return debugger->stop->agent;

    skulk_agent agent = {0};
    if (!debugger->scripts || skulk_world_agent(debugger->scripts->world, serial, &agent) != SKULK_OK)
        return (skulk_agent){0};
    return agent;
}

static skulk_status check_stopped(const skulk_debugger *debugger, skulk_error *error) {
    if (debugger->phase == SKULK_DEBUGGER_STOPPED) return SKULK_OK;
    return error_set(error, SKULK_BUSY, "the world is running; pause it first");
}

static skulk_status go_forward(skulk_debugger *debugger, step_kind kind, const cJSON *arguments,
                               skulk_error *error) {
    TRY(check_stopped(debugger, error));
    if (kind != STEP_NONE)
        debugger->step = step_begin(kind, debugger->stop, agent_of_request(debugger, arguments));
    debugger->phase = SKULK_DEBUGGER_RUNNING;
    return SKULK_OK;
}

static skulk_status go_back(skulk_debugger *debugger, rewind_goal goal, const cJSON *arguments,
                            skulk_error *error) {
    if (!debugger->is_replay) return error_set(error, SKULK_UNSUPPORTED, "only a recording can go backwards");
    TRY(check_stopped(debugger, error));

    rewind_begin(&debugger->rewind, goal, debugger->moment, agent_of_request(debugger, arguments).serial);
    debugger->phase = SKULK_DEBUGGER_REWINDING;
    return SKULK_OK;
}

static void ask_for_pause(skulk_debugger *debugger, const cJSON *arguments) {
    if (debugger->phase == SKULK_DEBUGGER_STOPPED) return;
    debugger->pause_reason = "pause";
    debugger->pause_agent = agent_of_request(debugger, arguments).serial;
}

// The table of requests

typedef enum request_action {
    ACTION_HANDLE, // By its `handler`.
    ACTION_INITIALIZE,
    ACTION_START,
    ACTION_END,
    ACTION_PAUSE,
    ACTION_GO_FORWARD,
    ACTION_GO_BACK,
    ACTION_LOOK,        // By lib/debugger.lua.
    ACTION_LOOK_AT_STOP // The same, and only while the world is stopped.
} request_action;

typedef struct request_type {
    const char *command;
    request_action action;
    request_handler *handler;
    step_kind step;
    rewind_goal goal;
} request_type;

static const request_type REQUEST_TYPES[] = {
    {"initialize", .action = ACTION_INITIALIZE},
    {"launch", .handler = begin_session},
    {"attach", .handler = begin_session},
    {"configurationDone", .action = ACTION_START},
    {"disconnect", .action = ACTION_END},
    {"setBreakpoints", .handler = breakpoints_set_lines},
    {"setFunctionBreakpoints", .handler = breakpoints_set_states},
    {"setExceptionBreakpoints", .handler = breakpoints_set_faults},
    {"pause", .action = ACTION_PAUSE},
    {"continue", ACTION_GO_FORWARD, .step = STEP_NONE},
    {"next", ACTION_GO_FORWARD, .step = STEP_OVER},
    {"stepIn", ACTION_GO_FORWARD, .step = STEP_IN},
    {"stepOut", ACTION_GO_FORWARD, .step = STEP_OUT},
    {"stepBack", ACTION_GO_BACK, .goal = REWIND_TO_LINE},
    {"reverseContinue", ACTION_GO_BACK, .goal = REWIND_TO_BREAKPOINT},
    {"threads", .action = ACTION_LOOK},
    {"source", .action = ACTION_LOOK},
    {"evaluate", .action = ACTION_LOOK},
    {"variables", .action = ACTION_LOOK},
    {"setVariable", .action = ACTION_LOOK},
    {"stackTrace", .action = ACTION_LOOK_AT_STOP},
    {"scopes", .action = ACTION_LOOK_AT_STOP},
    {"exceptionInfo", .action = ACTION_LOOK_AT_STOP},
};

static skulk_status look(skulk_debugger *debugger, const char *command, const cJSON *arguments, cJSON *body,
                         skulk_error *error) {
    // A client may ask for the threads at any time, even before there is a world.
    if (debugger->scripts || strcmp(command, "threads") != 0)
        return looking_answer(debugger, command, arguments, body, error);

    cJSON *thread = message_add_item(cJSON_AddArrayToObject(body, "threads"));
    cJSON_AddNumberToObject(thread, "id", WORLD_THREAD);
    cJSON_AddStringToObject(thread, "name", "world");
    return SKULK_OK;
}

static skulk_status carry_out(skulk_debugger *debugger, const request_type *type, const cJSON *arguments,
                              cJSON *body, skulk_error *error) {
    switch (type->action) {
    case ACTION_HANDLE: return type->handler(debugger, arguments, body, error);
    case ACTION_INITIALIZE: initialize(debugger, arguments, body); break;
    case ACTION_START:
        if (debugger->phase == SKULK_DEBUGGER_CONFIGURING) debugger->phase = SKULK_DEBUGGER_RUNNING;
        break;
    case ACTION_END: stops_end_session(debugger); break;
    case ACTION_PAUSE: ask_for_pause(debugger, arguments); break;
    case ACTION_GO_FORWARD:
        cJSON_AddTrueToObject(body, "allThreadsContinued");
        return go_forward(debugger, type->step, arguments, error);
    case ACTION_GO_BACK: return go_back(debugger, type->goal, arguments, error);
    case ACTION_LOOK_AT_STOP:
        TRY(check_stopped(debugger, error));
        return look(debugger, type->command, arguments, body, error);
    case ACTION_LOOK: return look(debugger, type->command, arguments, body, error);
    }
    return SKULK_OK;
}

static const request_type *find_type(const char *command) {
    for (size_t i = 0; i < COUNT_OF(REQUEST_TYPES); i++)
        if (strcmp(REQUEST_TYPES[i].command, command) == 0) return &REQUEST_TYPES[i];
    return NULL;
}

void debugger_answer(skulk_debugger *debugger, const cJSON *request) {
    const char *command = message_text(request, "command");
    const request_type *type = find_type(command);
    skulk_error error;
    if (!type) {
        error_write(&error, SKULK_UNSUPPORTED, "Skulk has no request \"%.60s\"", command);
        message_respond(debugger, request, NULL, error.message);
        return;
    }

    cJSON *body = cJSON_CreateObject();
    skulk_status status = carry_out(debugger, type, message_member(request, "arguments"), body, &error);
    message_respond(debugger, request, body, status == SKULK_OK ? NULL : error.message);
    if (status != SKULK_OK) return;

    if (type->action == ACTION_INITIALIZE) message_send_event(debugger, "initialized", NULL);
    if (strcmp(command, "attach") == 0) debugger->is_attached = true;
    if (type->handler == begin_session) announce_capabilities(debugger);
    if (type->action == ACTION_HANDLE) stops_choose_lines(debugger);
}

#endif
