// Checks the spawns of a scene or a level: their behaviours, their fields, and where they stand.
#include "cli/lint/scene.h"

#include "base/maths.h"
#include "cli/describe.h"
#include "cli/lint/script.h"
#include "session/spawns.h"

#include <string.h>

/// The mesh lies on a lattice, so snapping may move a point on the floor's very edge a little. This is how
/// far, as a part of the level's width.
#define SNAP_TOLERANCE 1e-5

typedef struct scene_linter {
    findings *findings;
    const lua_source *source;
    skulk_scene *scene;
    size_t spawn_count;  ///< All of them, as spawns_get numbers them.
    size_t listed_count; ///< The first ones, which are in the scene's `agents` and so have lines in its file.
    scene_facts facts;
} scene_linter;

// Lines. A scene is code, so the line of a spawn can only be guessed from its tokens. 0 means unknown.

/// The first key `name` at or after `at`; or else the TOKEN_END.
static const token *find_key(const token *at, const char *name) {
    for (; at->kind != TOKEN_END; at++)
        if (token_is(at, name) && token_is_key(at)) break;
    return at;
}

static size_t count_keys(const lua_source *source, const char *name) {
    size_t count = 0;
    for (const token *at = source->first; at->kind != TOKEN_END; at++)
        if (token_is(at, name) && token_is_key(at)) count++;
    return count;
}

/// The line of the first key `name`, or else of the first mention of `agents`.
static uint32_t line_of_key(const lua_source *source, const char *name) {
    const token *key = find_key(source->first, name);
    if (key->kind != TOKEN_END) return key->line;

    for (const token *at = source->first; at->kind != TOKEN_END; at++)
        if (token_is(at, "agents")) return at->line;
    return 0;
}

static uint32_t line_of_string(const lua_source *source, const char *text) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++)
        if (at->kind == TOKEN_STRING && strcmp(at->text, text) == 0) return at->line;
    return 0;
}

// Positions.

/// Whether the two points are one, seen from above.
static bool is_same_place(skulk_world *world, skulk_vec a, skulk_vec b) {
    skulk_vec low = {0};
    skulk_vec high = {0};
    skulk_world_bounds(world, &low, &high);

    a = swap_axes(skulk_world_up(world), a);
    b = swap_axes(skulk_world_up(world), b);
    return hypot(a.x - b.x, a.y - b.y) <= SNAP_TOLERANCE * (high.x - low.x);
}

static void check_position(const scene_linter *linter, size_t index, uint32_t line) {
    const skulk_spawn *spawn = spawns_get(linter->scene, index);
    skulk_world *world = skulk_scene_world(linter->scene);
    skulk_vec nearest;
    if (skulk_world_snap(world, spawn->at, 0, &nearest) != SKULK_OK) return;
    if (is_same_place(world, spawn->at, nearest)) return;

    text_buffer places = {0};
    describe_value(&places, skulk_world_up(world), skulk_point(spawn->at));
    text_add(&places, " is off the floor; the nearest floor is at ");
    describe_value(&places, skulk_world_up(world), skulk_point(nearest));
    report(linter->findings, linter->source, line, NULL, "spawn %zu (%s) at %s", index + 1,
           agent_label(spawn->behaviour, spawn->tag), text_string(&places));
    text_free(&places);
}

static void check_listed_positions(const scene_linter *linter) {
    size_t body_count = 0;
    for (size_t i = 0; i < linter->listed_count; i++)
        if (spawns_get(linter->scene, i)->has_body) body_count++;

    // Each body has its own `at` in the text, unless spawns are made in a loop. Then all share one line.
    size_t key_count = count_keys(linter->source, "at");
    uint32_t line = line_of_key(linter->source, key_count == 1 ? "at" : "agents");
    const token *unread = linter->source->first;

    for (size_t i = 0; i < linter->listed_count; i++) {
        if (!spawns_get(linter->scene, i)->has_body) continue;
        if (key_count == body_count) {
            const token *key = find_key(unread, "at");
            ASSERT(key->kind != TOKEN_END);
            line = key->line;
            unread = key + 1;
        }
        check_position(linter, i, line);
    }
}

static void check_positions(const scene_linter *linter) {
    check_listed_positions(linter);
    for (size_t i = linter->listed_count; i < linter->spawn_count; i++)
        if (spawns_get(linter->scene, i)->has_body) check_position(linter, i, 0);
}

// Behaviours.

/// The name of the spawn's behaviour; "" if it has none.
static const char *behaviour_of(const skulk_spawn *spawn) { return spawn->behaviour ? spawn->behaviour : ""; }

/// Checks the fields of all the spawns that have this behaviour, each name once.
static void check_spawn_fields(const scene_linter *scene_linter, const linter *linter,
                               const char *behaviour) {
    // A misspelt key `behaviour` has become a field.
    name_set spawn_keys = {0};
    name_set_add(&spawn_keys, "behaviour");

    name_set checked = {0};
    for (size_t i = 0; i < scene_linter->spawn_count; i++) {
        const skulk_spawn *spawn = spawns_get(scene_linter->scene, i);
        if (strcmp(behaviour_of(spawn), behaviour) != 0) continue;

        for (size_t field = 0; field < spawn->field_count; field++) {
            const char *name = spawn->fields[field].key.as.string.text;
            if (!name_set_add(&checked, name)) continue;

            uint32_t line = i < scene_linter->listed_count ? line_of_key(scene_linter->source, name) : 0;
            bool resembles_key = name_set_suggest(&spawn_keys, name) != NULL;

            // An editor's entity that has no behaviour is for the host, which may read any field.
            bool is_for_host = i >= scene_linter->listed_count && !spawn->behaviour;
            if (is_for_host && !resembles_key) continue;

            const name_set *candidates = resembles_key ? &spawn_keys : &linter->vocabulary.fields;
            check_field_write(linter, scene_linter->source, line, name, candidates);
        }
    }

    findings_release_set(linter->findings, &checked);
    findings_release_set(linter->findings, &spawn_keys);
}

/// False, after reporting why, if it does not load.
static bool load_behaviour(const scene_linter *linter, const char *name, loaded_behaviour *out) {
    skulk_error error;
    if (behaviour_load_by_name(out, skulk_scene_folder(linter->scene), name, &error) == SKULK_OK) return true;

    // If the behaviour has no file at all, the mistake is in the scene.
    bool has_no_file = error.status == SKULK_NOT_FOUND && out->sources.count == 0;
    if (has_no_file)
        report(linter->findings, linter->source, line_of_string(linter->source, name), NULL, "%s",
               error.message);
    else
        report_message(linter->findings, error.message);
    return false;
}

/// `name` is "" for the spawns that have no behaviour.
static void check_behaviour(const scene_linter *scene_linter, const char *name) {
    loaded_behaviour behaviour = {0};
    if (*name == '\0' || load_behaviour(scene_linter, name, &behaviour)) {
        linter linter = {
            .findings = scene_linter->findings, .behaviour = &behaviour, .scene = &scene_linter->facts};
        lint_behaviour(&linter);
        check_spawn_fields(scene_linter, &linter, name);
        vocabulary_free(&linter.vocabulary);
    }
    loaded_behaviour_free(&behaviour);
}

static void learn_from_spawn(scene_facts *facts, const skulk_spawn *spawn) {
    if (spawn->tag) name_set_add(&facts->tags, spawn->tag);

    for (const skulk_entry *field = spawn->fields; field && field < spawn->fields + spawn->field_count;
         field++) {
        name_set_add(&facts->fields, field->key.as.string.text);
        if (field->value.kind == SKULK_INTEGER) name_set_add(&facts->counts, field->key.as.string.text);
    }
}

static void learn_tag_param(void *user, const skulk_field_view *field) {
    bool is_tag = strcmp(field->name, "tag") == 0 && field->value.kind == SKULK_STRING;
    if (is_tag) name_set_add(user, field->value.as.string.text);
}

/// Most agents get their tag from their behaviour. One that does not load is reported when it is checked.
static void learn_from_behaviour(scene_linter *linter, const char *name) {
    loaded_behaviour behaviour = {0};
    skulk_error ignored;
    if (behaviour_load_by_name(&behaviour, skulk_scene_folder(linter->scene), name, &ignored) == SKULK_OK)
        skulk_inspect_params(behaviour.world, name, learn_tag_param, &linter->facts.tags);
    loaded_behaviour_free(&behaviour);
}

static void learn_facts(scene_linter *linter) {
    linter->facts.scene = linter->scene;
    linter->facts.edition = skulk_world_edition(skulk_scene_world(linter->scene));

    name_set behaviours = {0};
    for (size_t i = 0; i < linter->spawn_count; i++) {
        const skulk_spawn *spawn = spawns_get(linter->scene, i);
        learn_from_spawn(&linter->facts, spawn);
        if (spawn->behaviour && name_set_add(&behaviours, spawn->behaviour))
            learn_from_behaviour(linter, spawn->behaviour);
    }
    findings_release_set(linter->findings, &behaviours);
}

static void check_spawns(findings *findings, const lua_source *source, skulk_scene *scene) {
    scene_linter linter = {.findings = findings, .source = source, .scene = scene};
    linter.spawn_count = spawns_count(scene);
    linter.listed_count = skulk_scene_spawn_count(scene);
    learn_facts(&linter);

    name_set checked = {0};
    for (size_t i = 0; i < linter.spawn_count; i++) {
        const char *behaviour = behaviour_of(spawns_get(scene, i));
        if (name_set_add(&checked, behaviour)) check_behaviour(&linter, behaviour);
    }
    check_positions(&linter);

    findings_release_set(findings, &checked);
    findings_release_set(findings, &linter.facts.tags);
    findings_release_set(findings, &linter.facts.fields);
    findings_release_set(findings, &linter.facts.counts);
}

static skulk_status open_scene(findings *findings, const char *path, bool level_only, skulk_scene **out,
                               skulk_error *error) {
    skulk_scene_options options;
    skulk_scene_options_init(&options);
    options.level_only = level_only;
    options.watch = 0;
    options.note = report_note;
    options.note_user = findings;
    return skulk_scene_open(path, &options, out, error);
}

skulk_status lint_scene(findings *findings, const lua_source *source, skulk_error *error) {
    // Opening the scene without its agents lets the checks go on past the first bad spawn.
    size_t count_before = findings->count;
    skulk_scene *scene = NULL;
    TRY(open_scene(findings, source->path, true, &scene, error));
    check_spawns(findings, source, scene);
    skulk_scene_close(scene);
    if (findings->count > count_before) return SKULK_OK;

    // Spawning the agents finds the rest, such as a body too wide for the level, or a field that the core
    // refuses.
    TRY(open_scene(findings, source->path, false, &scene, error));
    return skulk_scene_close(scene);
}
