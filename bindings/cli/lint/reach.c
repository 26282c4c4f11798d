// Finds a `within` or a `reaches` whose range is shorter than two radii. Ranges run from centre to centre,
// and bodies do not overlap, so such a condition never holds.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"
#include "platform/number.h"
#include "session/spawns.h"

#include <math.h>
#include <string.h>

// Sums of decimal fractions are not exact.
#define REACH_TOLERANCE 1e-9

// Reading numbers from params and spawns.

typedef struct param_search {
    const char *name;
    double number;
    bool is_true;
} param_search;

static void find_param(void *user, const skulk_field_view *field) {
    param_search *search = user;
    if (strcmp(field->name, search->name) != 0) return;

    search->number = skulk_value_number(field->value, NAN);
    search->is_true = field->value.kind == SKULK_BOOLEAN && field->value.as.boolean;
}

static param_search read_param(skulk_world *world, const char *behaviour, const char *name) {
    param_search search = {.name = name, .number = NAN};
    skulk_inspect_params(world, behaviour, find_param, &search);
    return search;
}

static double spawn_number(const skulk_spawn *spawn, const char *name, double otherwise) {
    return skulk_value_number(skulk_value_get(skulk_table(spawn->fields, spawn->field_count), name),
                              otherwise);
}

// What the code says.

static bool mentions(const linter *linter, const char *text, token_kind kind) {
    for (size_t i = 0; i < linter->behaviour->sources.count; i++)
        for (const token *at = linter->behaviour->sources.items[i].first; at->kind != TOKEN_END; at++)
            if (at->kind == kind && strcmp(at->text, text) == 0) return true;
    return false;
}

// Whether code assigns the field, or a state may give it another value.
static bool may_change(const linter *linter, const char *field) {
    for (size_t i = 0; i < linter->behaviour->sources.count; i++) {
        int param_count = 0;
        for (const token *at = linter->behaviour->sources.items[i].first; at->kind != TOKEN_END; at++) {
            if (!token_is(at, field)) continue;
            if (token_is(at - 1, ".") && is_assigned(at)) return true;
            if (at->table == ROLE_PARAMS && token_is_key(at) && ++param_count > 1) return true;
        }
    }
    return false;
}

// The target.

// What a spawn has from its behaviour. Spawns of one behaviour mostly come together, so this is kept.
typedef struct body_defaults {
    const linter *linter;
    const char *behaviour;
    double radius;
    bool is_sought; // The checked behaviour names its tag.
} body_defaults;

static void learn_default(void *user, const skulk_field_view *field) {
    body_defaults *defaults = user;
    if (strcmp(field->name, "radius") == 0) defaults->radius = skulk_value_number(field->value, 0);
    if (strcmp(field->name, "tag") == 0 && field->value.kind == SKULK_STRING)
        defaults->is_sought = mentions(defaults->linter, field->value.as.string.text, TOKEN_STRING);
}

// The radius that the core gives a body; 0 if memory runs out.
static double plain_radius(const linter *linter) {
    skulk_world *world = linter->behaviour->world;
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);

    skulk_agent agent;
    skulk_value radius = skulk_nil();
    if (skulk_agent_spawn(world, &spawn, &agent) != SKULK_OK) return 0;
    skulk_agent_get(world, agent, "radius", &radius);
    skulk_agent_remove(world, agent);
    return skulk_value_number(radius, 0);
}

// The least radius of the scene's bodies whose tag the behaviour names; infinity if there is none.
static double least_sought_radius(const linter *linter, double plain) {
    const skulk_scene *scene = linter->scene->scene;
    body_defaults known = {.behaviour = ""};
    const char *last_tag = "";
    bool is_last_tag_sought = false;
    double least = INFINITY;

    for (size_t i = 0; i < spawns_count(scene); i++) {
        const skulk_spawn *spawn = spawns_get(scene, i);
        if (spawn->behaviour && strcmp(spawn->behaviour, known.behaviour) != 0) {
            known = (body_defaults){.linter = linter, .behaviour = spawn->behaviour};
            skulk_inspect_params(skulk_scene_world(scene), spawn->behaviour, learn_default, &known);
        }
        if (spawn->tag && strcmp(spawn->tag, last_tag) != 0) {
            last_tag = spawn->tag;
            is_last_tag_sought = mentions(linter, last_tag, TOKEN_STRING);
        }

        bool is_sought = spawn->tag ? is_last_tag_sought : spawn->behaviour && known.is_sought;
        double radius = spawn_number(spawn, "radius", spawn->behaviour ? known.radius : plain);
        if (is_sought && spawn->has_body) least = fmin(least, radius);
    }
    return least;
}

// Where the scene does not say, the target is taken to be no larger than the agent, or than a plain body.
static double target_radius(const linter *linter, double own_radius) {
    double plain = plain_radius(linter);
    double sought = linter->scene ? least_sought_radius(linter, plain) : INFINITY;
    return isfinite(sought) ? sought : fmin(plain, own_radius);
}

// One condition.

typedef struct sizes {
    double range, radius;
} sizes;

// The sizes of the scene's spawn whose range is shortest for its radius. With no such spawn, `usual`.
static sizes worst_sizes(const linter *linter, const char *field, sizes usual) {
    sizes worst = usual;
    bool is_spawned = false;
    for (size_t i = 0; linter->scene && i < spawns_count(linter->scene->scene); i++) {
        const skulk_spawn *spawn = spawns_get(linter->scene->scene, i);
        if (!spawn->behaviour || strcmp(spawn->behaviour, linter->behaviour->name) != 0) continue;

        sizes own = {.range = field ? spawn_number(spawn, field, usual.range) : usual.range,
                     .radius = spawn_number(spawn, "radius", usual.radius)};
        if (!is_spawned || own.range - own.radius < worst.range - worst.radius) worst = own;
        is_spawned = true;
    }
    return worst;
}

static void check_range(const linter *linter, const lua_source *source, const token *call) {
    skulk_world *world = linter->behaviour->world;
    const char *behaviour = linter->behaviour->name;
    const token *amount = token_argument(call, 0);

    // With options it may be about a point, which has no radius.
    bool stands_alone = amount && (amount == call + 1 || token_is(amount + 1, ")"));
    if (!stands_alone) return;

    const char *field = NULL;
    sizes usual = {.radius = read_param(world, behaviour, "radius").number};
    if (amount->kind == TOKEN_STRING) {
        field = amount->text;
        usual.range = read_param(world, behaviour, field).number;
        if (may_change(linter, field)) return;
    } else if (!number_parse(amount->text, strlen(amount->text), &usual.range)) {
        return;
    }

    sizes worst = worst_sizes(linter, field, usual);
    double other = target_radius(linter, worst.radius);
    bool have_size = worst.radius > 0 && other > 0;
    if (!have_size || !(worst.range < worst.radius + other - REACH_TOLERANCE)) return;

    report_warning(
        linter->findings, source, call->line,
        "bodies of radius %g and %g never come within %g%s%s%s: ranges run from centre to centre, so "
        "it must be at least %g",
        worst.radius, other, worst.range, field ? " (\"" : "", field ? field : "", field ? "\")" : "",
        worst.radius + other);
}

void check_reach(const linter *linter) {
    const loaded_behaviour *behaviour = linter->behaviour;

    // Those that fly, or that the host moves, can overlap others.
    bool may_overlap = mentions(linter, "set_flying", TOKEN_NAME) || may_change(linter, "radius") ||
                       read_param(behaviour->world, behaviour->name, "driven").is_true;
    if (may_overlap) return;

    // This reads the behaviours that are extended too, since this one may have another size.
    for (size_t i = 0; i < behaviour->sources.count; i++) {
        const lua_source *source = &behaviour->sources.items[i];
        for (const token *at = source->first; at->kind != TOKEN_END; at++)
            if (is_call_of(at, "when", ".", "within reaches")) check_range(linter, source, at);
    }
}
