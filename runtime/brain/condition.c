// Checks, compiles and describes conditions.
#include "brain/condition.h"

#include <math.h>
#include <string.h>

// What a kind of condition takes.
typedef struct condition_syntax {
    char word[12];
    bool has_name;
    bool has_amount;
    bool is_range;   // Its amount is a distance, which a debugger draws.
    bool needs_body; // It asks about where the agent stands. So does every range.
    bool has_timer;  // It keeps a time from one evaluation to the next.
    bool is_field;   // Its name is a field's, and its amount may be below zero.
    uint8_t options; // The groups that it takes.
    uint16_t most_parts;
} condition_syntax;

enum { FINDER_OPTIONS = TAKES_FILTERS | TAKES_INTO };

static const condition_syntax SYNTAX[] = {
    [SKULK_WHEN_AFTER] = {"after", .has_amount = true},
    [SKULK_WHEN_NEAR] = {"near", .has_name = true, .has_amount = true, .is_range = true,
                         .options = FINDER_OPTIONS},
    [SKULK_WHEN_SEES] = {"sees", .has_name = true, .has_amount = true, .is_range = true,
                         .options = FINDER_OPTIONS},
    [SKULK_WHEN_HEARS] = {"hears", .has_name = true},
    [SKULK_WHEN_WITHIN] = {"within", .has_amount = true, .is_range = true, .options = TAKES_OF},
    [SKULK_WHEN_BEYOND] = {"beyond", .has_amount = true, .is_range = true, .options = TAKES_OF},
    [SKULK_WHEN_HIDDEN] = {"hidden", .needs_body = true, .options = TAKES_OF},
    [SKULK_WHEN_EVENT] = {"event", .has_name = true},
    [SKULK_WHEN_TEST] = {"test", .has_amount = true, .has_timer = true},
    [SKULK_WHEN_ANY] = {"any", .most_parts = MOST_CONDITION_PARTS},
    [SKULK_WHEN_ALL] = {"all", .most_parts = MOST_CONDITION_PARTS},
    [SKULK_WHEN_HELD] = {"held", .has_amount = true, .has_timer = true, .most_parts = 1},
    [SKULK_WHEN_NOT] = {"no", .most_parts = 1},
    [SKULK_WHEN_AWARE] = {"aware", .has_name = true, .has_amount = true, .options = TAKES_INTO},
    [SKULK_WHEN_VISIBLE] = {"visible", .needs_body = true, .options = TAKES_OF},
    [SKULK_WHEN_REACHES] = {"reaches", .has_amount = true, .is_range = true, .options = TAKES_OF},
    [SKULK_WHEN_BELOW] = {"below", .has_name = true, .has_amount = true, .is_field = true},
    [SKULK_WHEN_ABOVE] = {"above", .has_name = true, .has_amount = true, .is_field = true},
    [SKULK_WHEN_IS] = {"is", .has_name = true, .is_field = true, .options = TAKES_VALUE},
    [SKULK_WHEN_INSIDE] = {"inside", .needs_body = true, .has_name = true},
};

static const condition_syntax *syntax_of(skulk_when kind) {
    ASSERT((size_t)kind < COUNT_OF(SYNTAX));
    return &SYNTAX[kind];
}

bool condition_has_timer(const condition_node *node) { return syntax_of(node->kind)->has_timer; }

bool condition_is_range(const condition_node *node) { return syntax_of(node->kind)->is_range; }

bool condition_needs_body(const condition_node *node) {
    return syntax_of(node->kind)->needs_body || condition_is_range(node);
}

// Checking.

// Kinds that are added after SKULK_WHEN_WITH_OPTIONS leave its row blank.
static bool is_known_kind(skulk_when kind) { return (size_t)kind < COUNT_OF(SYNTAX) && SYNTAX[kind].word[0]; }

static skulk_status check_arguments(const skulk_condition *source, skulk_error *error) {
    const condition_syntax *syntax = syntax_of(source->kind);

    double number = source->amount.number;
    bool uses_number = syntax->has_amount && !source->amount.field;
    if (uses_number && !(isfinite(number) && (number >= 0 || syntax->is_field)))
        return error_set(error, SKULK_INVALID, "the amount of \"%s\" is %s; expected a number%s",
                         syntax->word, DECIMAL(number), syntax->is_field ? " that is finite" : " from 0 up");
    if (uses_number && source->kind == SKULK_WHEN_AWARE && number > 1)
        return error_set(error, SKULK_INVALID, "the level of \"aware\" is %s; expected a number from 0 to 1",
                         DECIMAL(number));

    if (source->kind == SKULK_WHEN_TEST && !source->test.function)
        return error_set(error, SKULK_INVALID, "the condition \"test\" has no function");

    size_t part_count = source->parts ? source->part_count : 0;
    bool has_right_parts = part_count >= 1 && part_count <= syntax->most_parts;
    if (syntax->most_parts > 0 && !has_right_parts)
        return error_set(error, SKULK_INVALID, "the condition \"%s\" has %zu parts; expected 1 to %d",
                         syntax->word, part_count, syntax->most_parts);
    return SKULK_OK;
}

// A kind that takes no parts ignores any that the host has given it.
static size_t count_parts(const skulk_condition *source) {
    return syntax_of(source->kind)->most_parts > 0 ? source->part_count : 0;
}

static skulk_status measure_node(const skulk_condition *given, int depth, condition_size *size,
                                 skulk_error *error) {
    skulk_condition_options options;
    TRY(condition_options_read(given, &options, error));
    const skulk_condition *source = &options.condition;
    if (!is_known_kind(source->kind)) return error_set(error, SKULK_INVALID, "a condition has no known kind");

    size->nodes++;
    if (size->nodes > MOST_CONDITION_PARTS || depth >= MOST_CONDITION_DEPTH)
        return error_set(error, SKULK_LIMIT, "a condition has more than %d parts, or nests more than %d deep",
                         MOST_CONDITION_PARTS, MOST_CONDITION_DEPTH);

    TRY(check_arguments(source, error));
    const condition_syntax *syntax = syntax_of(source->kind);
    TRY(condition_options_check(&options, syntax->options, syntax->word, error));
    if (syntax->has_timer) size->timers++;

    for (size_t i = 0; i < count_parts(source); i++)
        TRY(measure_node(&source->parts[i], depth + 1, size, error));
    return SKULK_OK;
}

skulk_status condition_measure(const skulk_condition *source, condition_size *size, skulk_error *error) {
    *size = (condition_size){0};
    return measure_node(source, 0, size, error);
}

// Compiling.

// A test keeps its "file:line" as its name, if that can be.
static bool is_fit_for_name(const char *text) { return text && *text && strlen(text) <= NAME_MOST_BYTES; }

static skulk_status compile_node(name_table *names, const skulk_condition *given, condition_node *node,
                                 uint16_t *timer_count, skulk_error *error) {
    skulk_condition_options options;
    TRY(condition_options_read(given, &options, error));
    if (given->kind == SKULK_WHEN_WITH_OPTIONS)
        TRY(condition_options_compile(names, &options, &node->options, error));

    const skulk_condition *source = &options.condition;
    const condition_syntax *syntax = syntax_of(source->kind);
    node->kind = (uint8_t)source->kind;
    node->claims = source->claim;
    node->contains_held = source->kind == SKULK_WHEN_HELD;
    node->contains_field = syntax->is_field;
    node->number = source->amount.number;
    node->test = source->test.function;
    node->test_user = source->test.user;
    if (syntax->has_timer) node->timer = (*timer_count)++;

    if (syntax->has_name && options.tag_count == 0)
        TRY(names_hold(names, source->name, "the name in a condition", &node->name, error));
    if (source->kind == SKULK_WHEN_TEST && is_fit_for_name(source->test.where))
        TRY(names_hold(names, source->test.where, "the place of a test", &node->name, error));
    if (syntax->has_amount && source->amount.field)
        TRY(names_hold(names, source->amount.field, "the field in a condition", &node->field, error));

    for (size_t i = 0; i < count_parts(source); i++) {
        condition_node *part = node + node->size;
        TRY(compile_node(names, &source->parts[i], part, timer_count, error));
        node->size = (uint16_t)(node->size + part->size);
        node->contains_held |= part->contains_held;
        node->contains_field |= part->contains_field;
    }
    return SKULK_OK;
}

skulk_status condition_compile(name_table *names, const skulk_condition *source, condition_node *nodes,
                               uint32_t count, skulk_error *error) {
    for (uint32_t i = 0; i < count; i++) nodes[i] = (condition_node){.size = 1, .name = NONE, .field = NONE};

    uint16_t timer_count = 0;
    TRY(compile_node(names, source, nodes, &timer_count, error));
    ASSERT(nodes[0].size == count);
    return SKULK_OK;
}

void condition_release(name_table *names, const condition_node *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        names_release(names, nodes[i].name);
        names_release(names, nodes[i].field);
        condition_options_release(names, nodes[i].options);
    }
}

// Describing.

static void describe_arguments(const name_table *names, const condition_node *node, phrase *words) {
    const condition_syntax *syntax = syntax_of(node->kind);
    const condition_options *options = condition_node_options(node);
    if (options->tags.count > 0)
        condition_options_describe_tags(names, options, words);
    else if (syntax->has_name)
        phrase_add(words, "\"%s\"", names_text(names, node->name));

    // A test that runs in every step is written without its interval, and full awareness without its level.
    bool is_default = (node->kind == SKULK_WHEN_TEST && node->number <= 0) ||
                      (node->kind == SKULK_WHEN_AWARE && node->number == 1);
    bool omits_number = is_default && node->field == NONE;
    if (syntax->has_name && syntax->has_amount && !omits_number) phrase_add(words, ", ");
    if (node->field != NONE)
        phrase_add(words, "\"%s\"", names_text(names, node->field));
    else if (syntax->has_amount && !omits_number)
        phrase_add_number(words, node->number);

    if (node->claims) phrase_add(words, ", claim");
    condition_options_describe(names, options, !syntax->has_name && !syntax->has_amount, words);
}

static void describe_parts(const name_table *names, const condition_node *node, phrase *words) {
    for (const condition_node *part = node + 1; part < condition_end(node); part = condition_end(part)) {
        if (part > node + 1) phrase_add(words, ", ");
        condition_describe(names, part, words);
    }
}

void condition_describe(const name_table *names, const condition_node *node, phrase *words) {
    // Scripts write `held` as a method of its one part.
    bool is_method = node->kind == SKULK_WHEN_HELD;
    if (is_method) {
        describe_parts(names, node, words);
        phrase_add(words, ":");
    }

    phrase_add(words, "%s(", syntax_of(node->kind)->word);
    describe_arguments(names, node, words);
    if (!is_method) describe_parts(names, node, words);
    phrase_add(words, ")");
}
