// The debugger's side of the guard's watcher, of the engine's spectator and of the world's monitor.
#include "lua/debugger/stops.h"

#ifdef SKULK_WITH_CJSON

#include "lua/debugger/looking.h"

#include <skulk/monitor.h>

#include <inttypes.h>

// Which lines are watched

static skulk_agent running_agent(const skulk_scripts *scripts) {
    return scripts->call ? scripts->call->agent : (skulk_agent){0};
}

static watch_scope scope_for(const skulk_debugger *debugger, skulk_agent agent) {
    if (debugger->is_muted || debugger->phase == SKULK_DEBUGGER_ENDED) return WATCH_NO_LINES;
    if (debugger->is_replay || step_follows(&debugger->step, agent)) return WATCH_ALL_LINES;
    return debugger->breakpoints.files.count > 0 ? WATCH_CHOSEN_FUNCTIONS : WATCH_NO_LINES;
}

void stops_choose_lines(skulk_debugger *debugger) {
    if (!debugger->scripts) return;
    watch_forget_choices(&debugger->watcher);
    debugger->watcher.scope = scope_for(debugger, running_agent(debugger->scripts));
    watch_arm(debugger->scripts->guard.L);
}

static bool chooses_function(void *user, const char *file, int first_line, int last_line) {
    const skulk_debugger *debugger = user;
    return breakpoints_are_within(&debugger->breakpoints, file, first_line, last_line);
}

// Holding the world

static void announce_stop(skulk_debugger *debugger, const place *place, stop_cause cause, uint64_t agent) {
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "reason", cause.reason);
    cJSON_AddNumberToObject(body, "threadId", agent > 0 ? (double)agent : WORLD_THREAD);
    cJSON_AddTrueToObject(body, "allThreadsStopped");

    if (place->kind == PLACE_STATE)
        cJSON_AddStringToObject(body, "description", "Paused on entering a state");
    if (place->kind == PLACE_FAULT) cJSON_AddStringToObject(body, "description", "Paused on a fault");
    if (place->text) message_add_text(body, "text", place->text);
    if (cause.breakpoint > 0) {
        cJSON *ids = cJSON_AddArrayToObject(body, "hitBreakpointIds");
        if (ids) cJSON_AddItemToArray(ids, cJSON_CreateNumber(cause.breakpoint));
    }
    message_send_event(debugger, "stopped", body);
}

// Serves the client until it lets the world go on. `agent` is the one that it is to show.
static void hold(skulk_debugger *debugger, const place *place, stop_cause cause, uint64_t agent) {
    ASSERT(!debugger->stop);
    debugger->stop = place;
    debugger->phase = SKULK_DEBUGGER_STOPPED;
    debugger->step = (step){0};
    debugger->pause_reason = NULL;
    announce_stop(debugger, place, cause, agent);

    while (debugger->phase == SKULK_DEBUGGER_STOPPED)
        if (!debugger->options.wait(debugger->options.user)) stops_end_session(debugger);

    looking_forget(debugger);
    debugger->stop = NULL;

    // The time of the pause is not the script's, and the code that is under way may have other lines to
    // report.
    debugger->scripts->guard.meter.last_clock = 0;
    stops_choose_lines(debugger);
    if (place->root) watch_arm(place->root);
    if (place->thread) watch_arm(place->thread);
}

// Places

static bool can_stop(const skulk_debugger *debugger) {
    bool is_moving = debugger->phase == SKULK_DEBUGGER_RUNNING || debugger->phase == SKULK_DEBUGGER_SEEKING;
    return is_moving && !debugger->is_working && !debugger->is_muted;
}

static void seek_through(skulk_debugger *debugger, const place *place, stop_cause cause) {
    debugger->phase = rewind_visit(&debugger->rewind, place, debugger->moment, cause.reason != NULL);
    if (debugger->phase != SKULK_DEBUGGER_STOPPED) return;

    if (!cause.reason) cause.reason = place->kind == PLACE_BETWEEN_STEPS ? "entry" : "step";
    hold(debugger, place, cause, place->agent.serial);
}

// Whether the agent that a step follows will never run another line.
static bool is_step_stranded(const skulk_debugger *debugger) {
    const step *step = &debugger->step;
    if (step->kind == STEP_NONE || step->agent.serial == 0) return false;

    skulk_agent_view agent;
    skulk_agent_view_init(&agent);
    skulk_status status = skulk_agent_read(debugger->scripts->world, step->agent, &agent);
    return status != SKULK_OK || agent.is_faulted || !agent.behaviour;
}

static void run_between_steps(skulk_debugger *debugger, const place *place) {
    if (debugger->pause_reason) {
        hold(debugger, place, (stop_cause){debugger->pause_reason, 0}, debugger->pause_agent);
    } else if (is_step_stranded(debugger)) {
        message_print(debugger, "console", "The agent of this step has no more code to run.");
        hold(debugger, place, (stop_cause){"step", 0}, 0);
    }
}

static void run_through(skulk_debugger *debugger, const place *place, stop_cause cause) {
    // A step stays with its agent, so the others pass their breakpoints meanwhile. Their faults still count.
    const step *step = &debugger->step;
    bool is_bystander = step->kind != STEP_NONE && !step_follows(step, place->agent);
    if (is_bystander && place->kind != PLACE_FAULT) return;

    if (!cause.reason && step_ends_at(step, place)) cause.reason = "step";
    if (cause.reason) hold(debugger, place, cause, place->agent.serial);
}

static void visit(skulk_debugger *debugger, const place *place) {
    ASSERT(can_stop(debugger));
    debugger->moment++;
    stop_cause cause = breakpoints_visit(debugger, place);

    if (debugger->phase == SKULK_DEBUGGER_SEEKING)
        seek_through(debugger, place, cause);
    else if (place->kind == PLACE_BETWEEN_STEPS)
        run_between_steps(debugger, place);
    else
        run_through(debugger, place, cause);
}

// The thread of the track that is running, or else the main one.
static lua_State *root_thread(const skulk_scripts *scripts) {
    const skulk_call *call = scripts->call;
    return call && call->memory ? place_thread_of(call->memory) : scripts->guard.L;
}

static place place_in_code(const skulk_debugger *debugger, place_kind kind, lua_State *L) {
    const skulk_scripts *scripts = debugger->scripts;
    return (place){.kind = kind, .agent = running_agent(scripts), .thread = L, .root = root_thread(scripts)};
}

static void pass_line(void *user, lua_State *L, lua_Debug *frame) {
    skulk_debugger *debugger = user;
    if (!can_stop(debugger)) return;

    // Asking for the file costs more than all the rest, so the number of the line is tried first.
    bool needs_every_line = debugger->watcher.scope == WATCH_ALL_LINES;
    int line = frame->currentline;
    if (!needs_every_line && !breakpoints_are_within(&debugger->breakpoints, NULL, line, line)) return;
    if (!lua_getinfo(L, "S", frame) || frame->source[0] != '@') return;

    place place = place_in_code(debugger, PLACE_LINE, L);
    place.frame = frame;
    visit(debugger, &place);
}

static void pass_error(void *user, lua_State *L, const char *message, bool is_in_branch) {
    skulk_debugger *debugger = user;
    if (!can_stop(debugger)) return;

    // The error of a branch is raised again in each track above it, and then becomes the agent's fault. The
    // client hears of the first of these, whose frames still show the cause.
    place place = place_in_code(debugger, PLACE_FAULT, L);
    place.text = message;
    if (place.agent.serial == debugger->faulted_agent) return;
    if (is_in_branch && looking_is_error_caught(debugger, &place)) return;

    debugger->faulted_agent = place.agent.serial;
    visit(debugger, &place);
}

// The host gets these as events, but only once the step is over, and an attached game keeps them.
static void echo(skulk_debugger *debugger, const char *category, skulk_agent id, const char *text) {
    if (debugger->phase == SKULK_DEBUGGER_REWINDING || debugger->phase == SKULK_DEBUGGER_SEEKING) return;
    if (debugger->phase == SKULK_DEBUGGER_ENDED) return;

    skulk_world *world = debugger->scripts->world;
    skulk_agent_view agent;
    skulk_agent_view_init(&agent);
    skulk_agent_read(world, id, &agent);
    message_print(debugger, category, "%8.3f  %s #%" PRIu64 "  %s", skulk_world_time(world),
                  agent.behaviour ? agent.behaviour : "agent", id.serial, text);
}

static void pass_milestone(void *user, skulk_milestone milestone, skulk_agent agent, const char *text,
                           const char *where) {
    skulk_debugger *debugger = user;
    bool is_fault = milestone == SKULK_MILESTONE_FAULT;
    if (is_fault && debugger->is_attached) echo(debugger, "stderr", agent, text);
    if (milestone == SKULK_MILESTONE_LOG) {
        echo(debugger, "stdout", agent, text);
        return;
    }
    if (!can_stop(debugger) || (is_fault && agent.serial == debugger->faulted_agent)) return;

    place place = {
        .kind = is_fault ? PLACE_FAULT : PLACE_STATE, .agent = agent, .text = text, .where = where};

    // A track that has overrun is suspended where it was, and has not been closed yet.
    const skulk_scripts *scripts = debugger->scripts;
    bool has_overrun =
        scripts->guard.meter.overrun != OVERRUN_NONE && running_agent(scripts).serial == agent.serial;
    if (is_fault && has_overrun) place.thread = place.root = root_thread(scripts);
    visit(debugger, &place);
}

// The engine's calls

static void before_step(void *user) {
    skulk_debugger *debugger = user;
    debugger->faulted_agent = 0;
    if (can_stop(debugger)) visit(debugger, &(place){.kind = PLACE_BETWEEN_STEPS});

    // A session can end in the middle of a script, and this is the first safe moment since.
    if (debugger->phase == SKULK_DEBUGGER_ENDED) stops_unwatch(debugger);
}

static void before_call(void *user, const skulk_call *call) {
    skulk_debugger *debugger = user;
    lua_State *main_thread = debugger->scripts->guard.L;
    step_note_call(&debugger->step, call, main_thread);

    // The meter arms a thread that starts. One that goes on may not have run since the breakpoints were set.
    debugger->watcher.scope = scope_for(debugger, call->agent);
    if (call->memory) watch_arm(place_thread_of(call->memory));
}

static void start_thread(void *user, const lua_State *thread) {
    skulk_debugger *debugger = user;
    if (debugger->phase == SKULK_DEBUGGER_SEEKING) rewind_forget_thread(&debugger->rewind, thread);
}

static void lose_scripts(void *user) { stops_unwatch(user); }

// Watching

skulk_status stops_watch(skulk_debugger *debugger, skulk_scripts *scripts, skulk_error *error) {
    ASSERT(!debugger->scripts && !scripts->guard.watcher);
    TRY(looking_open(debugger, scripts, error));

    debugger->scripts = scripts;
    debugger->moment = 0;
    debugger->faulted_agent = 0;
    debugger->watcher = (watcher){.user = debugger,
                                  .chooses = chooses_function,
                                  .start = start_thread,
                                  .line = pass_line,
                                  .looking_call = looking_check_call,
                                  .error = pass_error};

    scripts->guard.watcher = &debugger->watcher;
    scripts->spectator = (spectator){
        .user = debugger, .before_step = before_step, .before_call = before_call, .close = lose_scripts};
    skulk_engine_set_monitor(scripts->world, pass_milestone, debugger);
    stops_choose_lines(debugger);
    return SKULK_OK;
}

void stops_unwatch(skulk_debugger *debugger) {
    skulk_scripts *scripts = debugger->scripts;
    if (!scripts) return;

    // Each thread drops the watcher's events when it next has one.
    skulk_engine_set_monitor(scripts->world, NULL, NULL);
    scripts->spectator = (spectator){0};
    scripts->guard.watcher = NULL;
    looking_close(debugger);

    debugger->scripts = NULL;
    debugger->step = (step){0};
}

void stops_end_session(skulk_debugger *debugger) {
    debugger->phase = SKULK_DEBUGGER_ENDED;
    debugger->step = (step){0};
    breakpoints_free(debugger);
    stops_choose_lines(debugger);
}

#endif
