// skulk check
#include "cli/commands.h"

#include "base/maths.h"
#include "cli/describe.h"
#include "cli/lint/lint.h"
#include "platform/files.h"
#include "session/recording_format.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static const char help[] =
    "Usage: skulk check FILE...\n"
    "\n"
    "Finds mistakes in behaviours, scenes and levels without playing them, and prints each as\n"
    "file:line: message. It finds what would not load, unknown and unreachable states, misspelt\n"
    "keys, fields, methods and tags, a field that hides a method, undeclared names, waits where\n"
    "nothing can wait, and spawns off the floor.\n"
    "\n"
    "The comment \"-- " ALLOW_COMMENT "\" keeps it quiet about a line.\n";

/// A scene that is being checked.
typedef struct review {
    findings *found;
    const lua_source *source; ///< With no tokens, for a level's file.
    skulk_scene *scene;
    size_t listed, count; ///< Spawns in the scene's `agents`; and with the level's own.
    name_set tags;
} review;

static void check_specimen(findings *found, const specimen *loaded, vocabulary *words) {
    found->printed.failed |= !vocabulary_learn(words, loaded);
    if (!loaded->world) return;
    lint_states(found, loaded);
    lint_fields(found, loaded, words);
    lint_calls(found, loaded, words);
    lint_globals(found, loaded, words);
    lint_waits(found, loaded);
}

static void check_script(findings *found, const lua_source *source) {
    specimen loaded = {0};
    vocabulary words = {0};
    skulk_error error;
    if (specimen_load_file(&loaded, source->path, &error) == SKULK_OK) {
        check_specimen(found, &loaded, &words);
    } else if (source->is_behaviour || source->first->kind == TOKEN_END) {
        report_message(found, error.message);
    } else {
        specimen_free(&loaded);
        if (specimen_load_module(&loaded, source->path, &error) != SKULK_OK)
            report_message(found, error.message);
    }
    vocabulary_free(&words);
    specimen_free(&loaded);
}

static const skulk_spawn *spawn_at(const review *r, size_t index) {
    if (index < r->listed) return skulk_scene_spawn(r->scene, index);
    return skulk_level_spawn(skulk_scene_level(r->scene), index - r->listed);
}

static const token *find_key(const token *from, const char *name) {
    while (from->kind != TOKEN_END && !(token_is(from, name) && token_is_key(from))) from++;
    return from;
}

/// The line of the first key `name`, or else of `agents`; 0 for a level's own spawn.
static uint32_t line_of_key(const review *r, const char *name, size_t index) {
    if (index >= r->listed) return 0;
    const token *at = find_key(r->source->first, name);
    if (at->kind != TOKEN_END) return at->line;
    for (at = r->source->first; at->kind != TOKEN_END && !token_is(at, "agents");) at++;
    return at->line;
}

static uint32_t line_of_string(const lua_source *source, const char *text) {
    const token *at = source->first;
    while (at->kind != TOKEN_END && !(at->kind == TOKEN_STRING && strcmp(at->text, text) == 0)) at++;
    return at->line;
}

static void check_place(const review *r, size_t index, uint32_t line) {
    const skulk_spawn *spawn = spawn_at(r, index);
    skulk_world *world = skulk_scene_world(r->scene);
    skulk_vec floor;
    if (skulk_world_snap(world, spawn->at, 0, &floor) != SKULK_OK) return;
    skulk_vec a = swap_axes(skulk_world_up(world), spawn->at), b = swap_axes(skulk_world_up(world), floor);
    skulk_vec low, high;
    skulk_world_bounds(world, &low, &high);
    // A point on the floor's very edge may move a little, since the mesh lies on a lattice.
    if (hypot(a.x - b.x, a.y - b.y) <= 1e-5 * (high.x - low.x)) return;

    text_buffer places = {0};
    describe_value(&places, skulk_world_up(world), skulk_point(spawn->at));
    text_add(&places, " is off the floor; the nearest floor is at ");
    describe_value(&places, skulk_world_up(world), skulk_point(floor));
    const char *who = spawn->behaviour ? spawn->behaviour : spawn->tag ? spawn->tag : "agent";
    report(r->found, r->source, line, NULL, "spawn %zu (%s) at %s", index + 1, who, text_string(&places));
    text_free(&places);
}

/// Each body has its own `at` in the text, unless spawns are made in a loop.
static void check_places(const review *r) {
    size_t bodies = 0, keys = 0;
    const token *key = find_key(r->source->first, "at");
    for (size_t i = 0; i < r->listed; i++) bodies += spawn_at(r, i)->has_body;
    for (const token *at = key; at->kind != TOKEN_END; at = find_key(at + 1, "at")) keys++;
    uint32_t shared = line_of_key(r, keys == 1 ? "at" : "agents", 0);
    for (size_t i = 0; i < r->count; i++) {
        if (!spawn_at(r, i)->has_body) continue;
        bool has_own = i < r->listed && keys == bodies;
        check_place(r, i, has_own ? key->line : i < r->listed ? shared : 0);
        if (has_own) key = find_key(key + 1, "at");
    }
}

static const char *behaviour_of(const skulk_spawn *spawn) { return spawn->behaviour ? spawn->behaviour : ""; }

/// Checks the behaviour of spawn `first`, and the fields of all the spawns that have it.
static void check_kind(const review *r, size_t first) {
    const char *behaviour = behaviour_of(spawn_at(r, first));
    specimen loaded = {0};
    vocabulary words = {0};
    name_set seen = {0}, keys = {0};
    skulk_error error;
    if (*behaviour && specimen_load(&loaded, skulk_scene_folder(r->scene), behaviour, &error) != SKULK_OK) {
        if (error.status == SKULK_NOT_FOUND && loaded.sources.count == 0)
            report(r->found, r->source, line_of_string(r->source, behaviour), NULL, "%s", error.message);
        else
            report_message(r->found, error.message);
        specimen_free(&loaded);
        return;
    }
    check_specimen(r->found, &loaded, &words);
    lint_tags(r->found, &loaded, &r->tags);
    name_set_add(&keys, "behaviour", strlen("behaviour"));
    for (size_t i = first; i < r->count; i++) {
        const skulk_spawn *spawn = spawn_at(r, i);
        for (size_t k = 0; k < spawn->field_count && strcmp(behaviour_of(spawn), behaviour) == 0; k++) {
            const char *name = spawn->fields[k].key.as.string.text;
            if (!name_set_add(&seen, name, strlen(name))) continue;
            const name_set *known = name_set_suggest(&keys, name) ? &keys : &words.fields;
            lint_given_field(r->found, r->source, line_of_key(r, name, i), &words, name, known);
        }
    }
    name_set_free(&seen);
    name_set_free(&keys);
    vocabulary_free(&words);
    specimen_free(&loaded);
}

static skulk_status open_scene(const char *path, bool level_only, skulk_scene **out, skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.level_only = level_only;
    options.watch = 0;
    return skulk_scene_open(path, &options, out, error);
}

static skulk_status check_scene(findings *found, const lua_source *source, skulk_error *error) {
    review r = {.found = found, .source = source};
    TRY(open_scene(source->path, true, &r.scene, error));
    r.listed = skulk_scene_spawn_count(r.scene);
    r.count = r.listed + skulk_level_spawn_count(skulk_scene_level(r.scene));
    size_t before = found->made;
    name_set kinds = {0};
    for (size_t i = 0; i < r.count; i++)
        if (spawn_at(&r, i)->tag) name_set_keep(&r.tags, spawn_at(&r, i)->tag);
    for (size_t i = 0; i < r.count; i++) {
        const char *behaviour = behaviour_of(spawn_at(&r, i));
        if (name_set_add(&kinds, behaviour, strlen(behaviour))) check_kind(&r, i);
    }
    check_places(&r);
    name_set_free(&kinds);
    name_set_free(&r.tags);
    skulk_scene_close(r.scene);
    if (found->made > before) return SKULK_OK;

    // Spawning has the last word: on a body too wide for the level, say, or a field that the core refuses.
    TRY(open_scene(source->path, false, &r.scene, error));
    return skulk_scene_close(r.scene);
}

static skulk_status check_file(findings *found, const char *path, skulk_error *error) {
    if (recording_has_extension(path)) {
        recording recording = {0};
        skulk_status status = recording_read(&recording, path, error);
        recording_free(&recording);
        return status;
    }
    bool is_lua = text_same_any_case(file_extension(path), ".lua");
    skulk_bytes bytes = {0};
    if (is_lua) TRY(file_read(NULL, NULL, path, MOST_SCRIPT_BYTES, &bytes, error));
    lua_source source = {0};
    skulk_status status = SKULK_OK;
    if (!source_read(&source, path, is_lua ? bytes.data : "", bytes.size))
        status = error_no_memory(error);
    else if (is_lua && !source.is_scene)
        check_script(found, &source);
    else
        status = check_scene(found, &source, error);
    source_free(&source);
    skulk_bytes_free(&bytes);
    return status;
}

int command_check(int count, char **words) {
    const usage_spec usage = {"skulk check", help, NULL, 0, 1, INT_MAX, "one file or more"};
    int status = EXIT_FINE;
    if (!arguments_parse(&usage, &count, words, &status)) return status;
    findings found = {0};
    for (int i = 0; i < count; i++) {
        skulk_error error;
        if (check_file(&found, words[i], &error) != SKULK_OK) report_message(&found, error.message);
    }
    if (found.made > 0) status = EXIT_FAULT;
    if (found.printed.failed) status = complain("skulk check: out of memory");
    name_set_free(&found.printed);
    return status;
}
