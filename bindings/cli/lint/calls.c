// Finds misspelt calls of the API. Inside a function, Lua would find them only when it got there.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

bool may_be_scripts_own(const linter *linter, const token *name) {
    bool is_declaration = token_is(name - 3, "function");
    if (is_declaration || name->scope == SCOPE_METHOD) return true;
    return name_set_contains(&linter->vocabulary.own_fields, name->text);
}

static void check_call(const linter *linter, const lua_source *source, const token *name,
                       const api_table *table, const name_set *functions) {
    if (name_set_contains(functions, name->text) || may_be_scripts_own(linter, name)) return;

    bool is_on_self = token_is(name - 2, "self");
    if (is_on_self && name_set_contains(&linter->vocabulary.world_methods, name->text)) {
        report(linter->findings, source, name->line, NULL,
               "\"%s\" is the world's method; write self.world:%s", name->text, name->text);
        return;
    }

    // In a state's own functions `self` is surely an agent, so there any unknown name is a mistake.
    bool is_in_state = name->scope == SCOPE_TRACK || name->cannot_wait;
    bool is_on_agent = is_on_self && is_in_state;
    const char *suggestion = name_set_suggest(functions, name->text);
    if (suggestion || is_on_agent)
        report(linter->findings, source, name->line, suggestion, "%s \"%s\"", table->message, name->text);
}

static void check_calls_of_table(const linter *linter, const api_table *table) {
    name_set functions = {0};
    add_annotated_functions(&functions, table->prefix);

    for (size_t i = 0; i < linter->behaviour->sources.count; i++) {
        if (!is_source_checked(linter, i)) continue;

        const lua_source *source = &linter->behaviour->sources.items[i];
        for (const token *at = source->first; at->kind != TOKEN_END; at++)
            if (api_table_of_call(at) == table) check_call(linter, source, at, table, &functions);
    }
    findings_release_set(linter->findings, &functions);
}

void check_calls(const linter *linter) {
    for (size_t i = 0; i < API_TABLE_COUNT; i++) check_calls_of_table(linter, &API_TABLES[i]);
}
