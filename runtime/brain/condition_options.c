// Checks, compiles and describes the options of conditions.
#include "brain/condition_options.h"

#include "base/value.h"
#include "brain/core_fields.h"
#include "brain/name_lists.h"

#include <inttypes.h>

static const condition_options DEFAULTS = {.vacant = NONE, .into = NONE, .of = NONE};

const condition_options *condition_options_default(void) { return &DEFAULTS; }

// Checking.

skulk_status condition_options_read(const skulk_condition *source, skulk_condition_options *out,
                                    skulk_error *error) {
    *out = (skulk_condition_options){.size = sizeof *out, .condition = *source};
    if (source->kind != SKULK_WHEN_WITH_OPTIONS) return SKULK_OK;

    if (!source->test.user) return error_set(error, SKULK_INVALID, "a condition's options are NULL");
    return options_read(out, sizeof *out, source->test.user, "skulk_condition_options_init", error);
}

// The name of an option that is given and is in none of the groups, or NULL.
static const char *find_misplaced(const skulk_condition_options *source, unsigned groups) {
    const struct {
        const char *name;
        unsigned group;
        bool is_given;
    } options[] = {
        {"tags", TAKES_FILTERS, source->tag_count > 0},
        {"where", TAKES_FILTERS, source->where.function != NULL},
        {"final", TAKES_FILTERS, source->is_final},
        {"by", TAKES_FILTERS, source->by_path},
        {"vacant", TAKES_FILTERS, source->vacant != NULL},
        {"into", TAKES_INTO, source->into || source->keeps_target},
        {"of", TAKES_OF, source->of != NULL},
        {"value", TAKES_VALUE, source->value.kind != SKULK_NIL},
    };

    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].is_given && !(groups & options[i].group)) return options[i].name;
    return NULL;
}

static bool is_into_target(const skulk_condition_options *source) {
    return source->into ? strcmp(source->into, "target") == 0 : !source->keeps_target;
}

static skulk_status check_value(const skulk_value *value, skulk_error *error) {
    if (value->kind == SKULK_TABLE || value->kind == SKULK_OBJECT)
        return error_set(
            error, SKULK_INVALID,
            "\"is\" cannot compare %s; expected a boolean, a number, a string, a vector or an agent",
            value_kind_name(value->kind));

    // An engine may keep a long string as an object, which the core cannot compare.
    if (value->kind == SKULK_STRING && value->as.string.length > NAME_MOST_BYTES)
        return error_set(error, SKULK_LIMIT, "the string in \"is\" is longer than %d bytes", NAME_MOST_BYTES);
    return SKULK_OK;
}

skulk_status condition_options_check(const skulk_condition_options *source, unsigned groups, const char *word,
                                     skulk_error *error) {
    const char *misplaced = find_misplaced(source, groups);
    if (misplaced)
        return error_set(error, SKULK_INVALID, "the condition \"%s\" does not take \"%s\"", word, misplaced);

    if (source->condition.claim && !is_into_target(source))
        return error_set(error, SKULK_INVALID, "\"claim\" cannot go with \"into\": a claim is on the target");
    if (source->condition.claim && source->is_final)
        return error_set(error, SKULK_INVALID,
                         "\"claim\" cannot go with \"final\": nobody can claim an agent in a final state");
    return check_value(&source->value, error);
}

// Compiling.

static skulk_status hold_if_given(name_table *names, const char *text, const char *what, uint32_t *out,
                                  skulk_error *error) {
    return text ? names_hold(names, text, what, out, error) : SKULK_OK;
}

static skulk_status compile_into(name_table *names, const skulk_condition_options *source,
                                 condition_options *options, skulk_error *error) {
    if (is_into_target(source)) return SKULK_OK;

    options->keeps_target = true;
    TRY(hold_if_given(names, source->into, "\"into\"", &options->into, error));
    if (!name_is_core(options->into)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "\"into\" is \"%s\", which cannot hold an agent", source->into);
}

skulk_status condition_options_compile(name_table *names, const skulk_condition_options *source,
                                       condition_options **out, skulk_error *error) {
    condition_options *options = memory_take(names->memory, 1, sizeof *options);
    if (!options) return error_no_memory(error);
    *options = DEFAULTS;
    *out = options;

    options->where = (skulk_code){.function = source->where.function, .user = source->where.user};
    options->is_final = source->is_final;
    options->by_path = source->by_path;

    TRY(name_list_hold(names, source->tags, source->tag_count, "the list of tags", &options->tags, error));
    TRY(hold_if_given(names, source->vacant, "\"vacant\"", &options->vacant, error));
    TRY(hold_if_given(names, source->of, "\"of\"", &options->of, error));
    TRY(compile_into(names, source, options, error));
    return value_copy(names->memory, &source->value, "the value in \"is\"", &options->value, error);
}

void condition_options_release(name_table *names, condition_options *options) {
    if (!options) return;

    name_list_release(names, &options->tags);
    names_release(names, options->vacant);
    names_release(names, options->into);
    names_release(names, options->of);
    value_free(names->memory, &options->value);
    memory_free(names->memory, options);
}

// Describing.

void condition_options_describe_tags(const name_table *names, const condition_options *options,
                                     phrase *words) {
    for (uint32_t i = 0; i < options->tags.count; i++)
        phrase_add(words, "%s\"%s\"", i == 0 ? "{" : ", ", names_text(names, options->tags.items[i]));
    phrase_add(words, "}");
}

static void describe_value(const skulk_value *value, phrase *words) {
    switch (value->kind) {
    case SKULK_BOOLEAN: phrase_add(words, "%s", value->as.boolean ? "true" : "false"); break;
    case SKULK_INTEGER: phrase_add(words, "%" PRId64, value->as.integer); break;
    case SKULK_NUMBER: phrase_add_number(words, value->as.number); break;
    case SKULK_STRING: phrase_add(words, "\"%s\"", value->as.string.text); break;
    case SKULK_AGENT: phrase_add(words, "#%" PRIu64, value->as.agent.serial); break;
    default: phrase_add(words, "%s", value_kind_name(value->kind));
    }
}

void condition_options_describe(const name_table *names, const condition_options *options, bool is_first,
                                phrase *words) {
    // Only `of` can be a condition's first argument.
    if (options->of != NONE)
        phrase_add(words, "%sof \"%s\"", is_first ? "" : ", ", names_text(names, options->of));

    if (options->into != NONE)
        phrase_add(words, ", into \"%s\"", names_text(names, options->into));
    else if (options->keeps_target)
        phrase_add(words, ", into false");

    if (options->is_final) phrase_add(words, ", final");
    if (options->by_path) phrase_add(words, ", by path");
    if (options->vacant != NONE) phrase_add(words, ", vacant \"%s\"", names_text(names, options->vacant));
    if (options->where.function) phrase_add(words, ", where");

    if (options->value.kind == SKULK_NIL) return;
    phrase_add(words, ", ");
    describe_value(&options->value, words);
}
