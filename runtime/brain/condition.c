// Checks, compiles and describes conditions. watch.c evaluates them.
#include "brain/behaviour.h"

#include <math.h>

typedef struct syntax {
    char word[8];
    bool has_name, has_amount;
    uint16_t most_parts;
} syntax;

static const syntax SYNTAX[] = {
    [SKULK_WHEN_AFTER] = {"after", false, true, 0},
    [SKULK_WHEN_NEAR] = {"near", true, true, 0},
    [SKULK_WHEN_SEES] = {"sees", true, true, 0},
    [SKULK_WHEN_HEARS] = {"hears", true, false, 0},
    [SKULK_WHEN_WITHIN] = {"within", false, true, 0},
    [SKULK_WHEN_BEYOND] = {"beyond", false, true, 0},
    [SKULK_WHEN_HIDDEN] = {"hidden", false, false, 0},
    [SKULK_WHEN_EVENT] = {"event", true, false, 0},
    [SKULK_WHEN_TEST] = {"test", false, true, 0},
    [SKULK_WHEN_ANY] = {"any", false, false, MOST_CONDITION_PARTS},
    [SKULK_WHEN_ALL] = {"all", false, false, MOST_CONDITION_PARTS},
    [SKULK_WHEN_HELD] = {"held", false, true, 1},
    [SKULK_WHEN_NOT] = {"not", false, false, 1},
};

static bool has_memo(skulk_when kind) { return kind == SKULK_WHEN_HELD || kind == SKULK_WHEN_TEST; }

static skulk_status measure(const skulk_condition *given, int depth, condition_size *size,
                            skulk_error *error) {
    if ((size_t)given->kind >= COUNT_OF(SYNTAX))
        return error_set(error, SKULK_INVALID, "a condition has no known kind");
    const syntax *form = &SYNTAX[given->kind];
    if (++size->nodes > MOST_CONDITION_PARTS || depth >= MOST_CONDITION_DEPTH)
        return error_set(error, SKULK_LIMIT, "a condition has more than %d parts, or nests more than %d deep",
                         MOST_CONDITION_PARTS, MOST_CONDITION_DEPTH);
    if (form->has_amount && !given->amount.field &&
        !(isfinite(given->amount.number) && given->amount.number >= 0))
        return error_set(error, SKULK_INVALID, "the amount of \"%s\" is %g; expected a number from 0 up",
                         form->word, given->amount.number);
    if (given->kind == SKULK_WHEN_TEST && !given->test.function)
        return error_set(error, SKULK_INVALID, "the condition \"test\" has no function");
    size->memos += has_memo(given->kind);
    if (form->most_parts == 0) return SKULK_OK;
    if (!given->parts || given->part_count == 0 || given->part_count > form->most_parts)
        return error_set(error, SKULK_INVALID, "the condition \"%s\" has %zu parts; expected 1 to %d",
                         form->word, given->parts ? given->part_count : 0, form->most_parts);
    for (size_t i = 0; i < given->part_count; i++) TRY(measure(&given->parts[i], depth + 1, size, error));
    return SKULK_OK;
}

skulk_status condition_measure(const skulk_condition *given, condition_size *size, skulk_error *error) {
    *size = (condition_size){0};
    return measure(given, 0, size, error);
}

static skulk_status compile(name_table *names, const skulk_condition *given, node *out, uint16_t *memos,
                            skulk_error *error) {
    const syntax *form = &SYNTAX[given->kind];
    out->kind = (uint8_t)given->kind;
    out->claim = given->claim;
    out->holds = given->kind == SKULK_WHEN_HELD;
    out->number = given->amount.number;
    out->test = given->test.function;
    out->test_user = given->test.user;
    if (has_memo(given->kind)) out->memo = (*memos)++;
    if (form->has_name) TRY(names_hold(names, given->name, "the name in a condition", &out->name, error));
    if (form->has_amount && given->amount.field)
        TRY(names_hold(names, given->amount.field, "the field in a condition", &out->field, error));
    for (size_t i = 0; form->most_parts > 0 && i < given->part_count; i++) {
        node *part = out + out->size;
        TRY(compile(names, &given->parts[i], part, memos, error));
        out->size = (uint16_t)(out->size + part->size);
        out->holds |= part->holds;
    }
    return SKULK_OK;
}

skulk_status condition_compile(name_table *names, const skulk_condition *given, node *nodes, uint32_t count,
                               skulk_error *error) {
    for (uint32_t i = 0; i < count; i++) nodes[i] = (node){.size = 1, .name = NONE, .field = NONE};
    uint16_t memos = 0;
    return compile(names, given, nodes, &memos, error);
}

void condition_release(name_table *names, const node *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        names_release(names, nodes[i].name);
        names_release(names, nodes[i].field);
    }
}

void condition_describe(const name_table *names, const node *condition, phrase *words) {
    const syntax *form = &SYNTAX[condition->kind];
    bool is_held = condition->kind == SKULK_WHEN_HELD;
    if (is_held) condition_describe(names, condition + 1, words);
    phrase_add(words, "%s%s(", is_held ? ":" : "", form->word);
    if (form->has_name)
        phrase_add(words, "\"%s\"%s", names_text(names, condition->name), form->has_amount ? ", " : "");
    if (condition->field != NONE)
        phrase_add(words, "\"%s\"", names_text(names, condition->field));
    else if (form->has_amount && (condition->kind != SKULK_WHEN_TEST || condition->number > 0))
        phrase_add_number(words, condition->number);
    if (condition->claim) phrase_add(words, ", claim");
    for (const node *part = condition + 1; !is_held && part < condition + condition->size;
         part += part->size) {
        if (part > condition + 1) phrase_add(words, ", ");
        condition_describe(names, part, words);
    }
    phrase_add(words, ")");
}
