// Sets breakpoints, and tests them.
#include "lua/debugger/breakpoints.h"

#ifdef SKULK_WITH_CJSON

#include "lua/debugger/code_lines.h"
#include "lua/debugger/debugger.h"
#include "lua/debugger/looking.h"
#include "lua/guard/blame.h"
#include "platform/files.h"
#include "platform/number.h"

#include <string.h>

// docs/limits.md lists these.
enum { MOST_FILES = 256, MOST_PER_REQUEST = 1024 };

static void free_breakpoint(const skulk_allocator *memory, const breakpoint *breakpoint) {
    memory_free(memory, breakpoint->state);
    memory_free(memory, breakpoint->condition);
    memory_free(memory, breakpoint->log_message);
}

static void free_array(const skulk_allocator *memory, breakpoint_array *array) {
    for (uint32_t i = 0; i < array->count; i++) free_breakpoint(memory, &array->items[i]);
    array_free(memory, array);
}

static void free_file(const skulk_allocator *memory, file_breakpoints *file) {
    script_path_free(memory, &file->path);
    free_array(memory, &file->breakpoints);
}

void breakpoints_free(skulk_debugger *debugger) {
    const skulk_allocator *memory = debugger_memory(debugger);
    breakpoint_list *list = &debugger->breakpoints;

    for (uint32_t i = 0; i < list->files.count; i++) free_file(memory, &list->files.items[i]);
    array_free(memory, &list->files);
    free_array(memory, &list->states);
    list->stops_on_faults = false;
}

static void reset_hits(breakpoint_array *array) {
    for (uint32_t i = 0; i < array->count; i++) array->items[i].hits = 0;
}

void breakpoints_start_afresh(skulk_debugger *debugger) {
    breakpoint_list *list = &debugger->breakpoints;
    reset_hits(&list->states);

    for (uint32_t i = 0; i < list->files.count; i++) {
        script_path_resolve(debugger_memory(debugger), &list->files.items[i].path, debugger->folder);
        reset_hits(&list->files.items[i].breakpoints);
    }
}

// Setting them

static bool read_hit_condition(const char *text, breakpoint *out) {
    static const struct {
        const char *sign;
        hit_rule rule;
    } signs[] = {{">=", HITS_FROM},    {">", HITS_AFTER}, {"<=", HITS_UP_TO}, {"<", HITS_BEFORE},
                 {"==", HITS_EXACTLY}, {"%", HITS_EVERY}, {"", HITS_EXACTLY}};
    if (!text) return true;

    text += strspn(text, " ");
    size_t i = 0;
    while (strncmp(text, signs[i].sign, strlen(signs[i].sign)) != 0) i++;
    out->rule = signs[i].rule;

    text += strlen(signs[i].sign);
    text += strspn(text, " ");
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == ' ') length--;

    int64_t least_hits = out->rule == HITS_EVERY ? 1 : 0;
    return number_parse_integer(text, length, &out->wanted_hits) && out->wanted_hits >= least_hits;
}

// False if memory runs out.
static bool copy_member(const skulk_allocator *memory, const cJSON *asked, const char *name, char **out) {
    const char *text = message_text(asked, name);
    *out = text ? memory_copy_text(memory, text) : NULL;
    return !text || *out;
}

// Adds the breakpoint that the client has asked for. Gives why it cannot be set, or NULL.
static const char *add_breakpoint(const skulk_debugger *debugger, breakpoint_array *array, const cJSON *asked,
                                  breakpoint added) {
    const skulk_allocator *memory = debugger_memory(debugger);
    if (array->count == MOST_PER_REQUEST) return "there are too many breakpoints";
    if (!read_hit_condition(message_text(asked, "hitCondition"), &added))
        return "expected a count of hits such as 5, >= 5 or % 5";

    bool is_copied = copy_member(memory, asked, "name", &added.state) &&
                     copy_member(memory, asked, "condition", &added.condition) &&
                     copy_member(memory, asked, "logMessage", &added.log_message);
    if (is_copied && array_push(memory, array, added)) return NULL;

    free_breakpoint(memory, &added);
    return "out of memory";
}

static int take_id(breakpoint_list *list) { return list->last_id = list->last_id % INT32_MAX + 1; }

static cJSON *add_answer(cJSON *answers, int id, const char *problem) {
    cJSON *answer = message_add_item(answers);
    cJSON_AddNumberToObject(answer, "id", id);
    cJSON_AddBoolToObject(answer, "verified", !problem);
    if (problem) {
        cJSON_AddStringToObject(answer, "message", problem);
        cJSON_AddStringToObject(answer, "reason", "failed");
    }
    return answer;
}

static void add_line_breakpoint(skulk_debugger *debugger, file_breakpoints *file, const code_lines *lines,
                                const cJSON *asked, cJSON *answers) {
    int asked_line = message_integer(asked, "line");
    bool is_line = asked_line >= debugger->first_line && asked_line < INT32_MAX;
    code_line found =
        is_line ? code_lines_find(lines, asked_line - debugger->first_line + 1) : (code_line){0};

    breakpoint added = {.id = take_id(&debugger->breakpoints), .line = found.line};
    const char *problem = "there is no code on this line, or after it";
    if (found.line > 0) problem = add_breakpoint(debugger, &file->breakpoints, asked, added);

    cJSON *answer = add_answer(answers, added.id, problem);
    cJSON_AddNumberToObject(answer, "line", problem ? asked_line : found.line - 1 + debugger->first_line);
    if (!problem && found.is_file_level)
        cJSON_AddStringToObject(answer, "message",
                                "this line is in no function: it runs when the file is reloaded");
}

// The client shows the file on the disk, unless it has had the text from here.
static code_lines read_code_lines(const skulk_debugger *debugger, const cJSON *source) {
    const skulk_allocator *memory = debugger_memory(debugger);
    skulk_bytes text = {0};
    if (message_integer(source, "sourceReference") > 0) return (code_lines){0};
    if (file_read(NULL, memory, message_text(source, "path"), MOST_STRING_BYTES, &text, NULL) != SKULK_OK)
        return (code_lines){0};

    code_lines lines = code_lines_read(memory, text.data, text.size);
    skulk_bytes_free(&text);
    return lines;
}

static void forget_file(skulk_debugger *debugger, const char *path) {
    breakpoint_list *list = &debugger->breakpoints;
    for (uint32_t i = 0; i < list->files.count; i++) {
        if (strcmp(list->files.items[i].path.path, path) != 0) continue;

        free_file(debugger_memory(debugger), &list->files.items[i]);
        list->files.items[i] = list->files.items[--list->files.count];
        return;
    }
}

static const cJSON *first_asked(const cJSON *arguments, const char *name) {
    const cJSON *list = message_member(arguments, name);
    return cJSON_IsArray(list) ? list->child : NULL;
}

skulk_status breakpoints_set_lines(skulk_debugger *debugger, const cJSON *arguments, cJSON *body,
                                   skulk_error *error) {
    const skulk_allocator *memory = debugger_memory(debugger);
    breakpoint_list *list = &debugger->breakpoints;
    const cJSON *source = message_member(arguments, "source");
    const char *path = message_text(source, "path");
    if (!path) return error_set(error, SKULK_INVALID, "the \"source\" has no \"path\"");

    forget_file(debugger, path);
    if (list->files.count == MOST_FILES)
        return error_set(error, SKULK_LIMIT, "at most %d files can have breakpoints", MOST_FILES);

    file_breakpoints file = {0};
    if (!script_path_create(memory, path, &file.path) ||
        !array_reserve(memory, &list->files, list->files.count + 1)) {
        free_file(memory, &file);
        return error_no_memory(error);
    }
    script_path_resolve(memory, &file.path, debugger->folder);

    code_lines lines = read_code_lines(debugger, source);
    cJSON *answers = cJSON_AddArrayToObject(body, "breakpoints");
    for (const cJSON *asked = first_asked(arguments, "breakpoints"); asked; asked = asked->next)
        add_line_breakpoint(debugger, &file, &lines, asked, answers);
    code_lines_free(memory, &lines);

    if (file.breakpoints.count > 0)
        list->files.items[list->files.count++] = file;
    else
        free_file(memory, &file);
    return SKULK_OK;
}

skulk_status breakpoints_set_states(skulk_debugger *debugger, const cJSON *arguments, cJSON *body,
                                    skulk_error *error) {
    (void)error;
    breakpoint_list *list = &debugger->breakpoints;
    free_array(debugger_memory(debugger), &list->states);

    cJSON *answers = cJSON_AddArrayToObject(body, "breakpoints");
    for (const cJSON *asked = first_asked(arguments, "breakpoints"); asked; asked = asked->next) {
        breakpoint added = {.id = take_id(list)};
        const char *problem = "expected the name of a state, such as Chase or orc.Chase";
        if (message_text(asked, "name")) problem = add_breakpoint(debugger, &list->states, asked, added);
        add_answer(answers, added.id, problem);
    }
    return SKULK_OK;
}

skulk_status breakpoints_set_faults(skulk_debugger *debugger, const cJSON *arguments, cJSON *body,
                                    skulk_error *error) {
    (void)body;
    (void)error;

    // There is one filter, and some clients have a name of their own for "the usual ones".
    debugger->breakpoints.stops_on_faults = first_asked(arguments, "filters") != NULL;
    return SKULK_OK;
}

// Finding them

static bool has_line_within(const file_breakpoints *file, int first_line, int last_line) {
    for (uint32_t i = 0; i < file->breakpoints.count; i++) {
        int line = file->breakpoints.items[i].line;
        if (line >= first_line && line <= last_line) return true;
    }
    return false;
}

bool breakpoints_are_within(const breakpoint_list *list, const char *name, int first_line, int last_line) {
    for (uint32_t i = 0; i < list->files.count; i++) {
        const file_breakpoints *file = &list->files.items[i];
        if (!has_line_within(file, first_line, last_line)) continue;
        if (!name || script_path_matches(&file->path, name)) return true;
    }
    return false;
}

const char *breakpoints_path_of(const breakpoint_list *list, const char *name) {
    for (uint32_t i = 0; i < list->files.count; i++)
        if (script_path_matches(&list->files.items[i].path, name)) return list->files.items[i].path.path;
    return NULL;
}

// Testing them

static bool counts_this_hit(const breakpoint *breakpoint) {
    int64_t hits = breakpoint->hits;
    int64_t wanted = breakpoint->wanted_hits;
    switch (breakpoint->rule) {
    case HITS_FROM: return hits >= wanted;
    case HITS_AFTER: return hits > wanted;
    case HITS_UP_TO: return hits <= wanted;
    case HITS_BEFORE: return hits < wanted;
    case HITS_EXACTLY: return hits == wanted;
    case HITS_EVERY: return hits % wanted == 0;
    }
    return true;
}

// Gives whether the run is to stop.
static bool hit(skulk_debugger *debugger, breakpoint *breakpoint, const place *place) {
    if (breakpoint->condition && !looking_test(debugger, place, breakpoint->condition)) return false;

    breakpoint->hits++;
    if (!counts_this_hit(breakpoint)) return false;
    if (!breakpoint->log_message) return true;

    if (debugger->phase == SKULK_DEBUGGER_RUNNING) looking_log(debugger, place, breakpoint->log_message);
    return false;
}

static stop_cause visit_line(skulk_debugger *debugger, const place *place) {
    const breakpoint_list *list = &debugger->breakpoints;
    int line = place->frame->currentline;
    stop_cause cause = {0};

    for (uint32_t i = 0; i < list->files.count; i++) {
        const file_breakpoints *file = &list->files.items[i];
        if (!has_line_within(file, line, line)) continue;
        if (!script_path_matches(&file->path, blame_file_of(place->frame))) continue;

        for (uint32_t k = 0; k < file->breakpoints.count; k++) {
            breakpoint *breakpoint = &file->breakpoints.items[k];
            if (breakpoint->line == line && hit(debugger, breakpoint, place))
                cause = (stop_cause){"breakpoint", breakpoint->id};
        }
    }
    return cause;
}

static bool is_state_or_any(const char *name, const char *state) {
    return strcmp(name, "*") == 0 || strcmp(name, state) == 0;
}

static bool names_state(const char *name, const char *behaviour, const char *state) {
    size_t length = strlen(behaviour);
    bool has_behaviour = strncmp(name, behaviour, length) == 0 && name[length] == '.';
    return is_state_or_any(name, state) || (has_behaviour && is_state_or_any(name + length + 1, state));
}

static stop_cause visit_state(skulk_debugger *debugger, const place *place) {
    const breakpoint_array *states = &debugger->breakpoints.states;
    stop_cause cause = {0};
    if (states->count == 0) return cause;

    skulk_agent_view agent;
    skulk_agent_view_init(&agent);
    skulk_agent_read(debugger->scripts->world, place->agent, &agent);
    const char *behaviour = agent.behaviour ? agent.behaviour : "";

    for (uint32_t i = 0; i < states->count; i++) {
        breakpoint *breakpoint = &states->items[i];
        if (names_state(breakpoint->state, behaviour, place->text) && hit(debugger, breakpoint, place))
            cause = (stop_cause){"function breakpoint", breakpoint->id};
    }
    return cause;
}

stop_cause breakpoints_visit(skulk_debugger *debugger, const place *place) {
    if (place->kind == PLACE_LINE) return visit_line(debugger, place);
    if (place->kind == PLACE_STATE) return visit_state(debugger, place);

    bool stops = place->kind == PLACE_FAULT && debugger->breakpoints.stops_on_faults;
    return (stop_cause){.reason = stops ? "exception" : NULL};
}

#endif
