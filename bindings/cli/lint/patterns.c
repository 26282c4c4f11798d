// Recognises calls, fields, assignments and conditions among tokens.
#include "cli/lint/patterns.h"

const api_table API_TABLES[API_TABLE_COUNT] = {
    {"self", ":", AGENT_METHOD_PREFIX, "an agent has no method", true},
    {"target", ":", AGENT_METHOD_PREFIX, "an agent has no method", true},
    {"world", ":", WORLD_METHOD_PREFIX, "the world has no method", false},
    {"skulk", ".", "\nfunction skulk.", "skulk has no function", false},
    {"when", ".", "\nfunction when.", "there is no condition", false},
    {"tree", ".", "\nfunction tree.", "there is no tree node", false},
};

const api_table *api_table_of_call(const token *at) {
    if (!token_is_call(at)) return NULL;

    for (const api_table *table = API_TABLES; table < API_TABLES + API_TABLE_COUNT; table++)
        if (token_is_member_of(at, table->variable, table->separator)) return table;
    return NULL;
}

bool is_call_of(const token *at, const char *owner, const char *separator, const char *names) {
    return token_is_call(at) && token_is_member_of(at, owner, separator) && token_is_any(at, names);
}

bool is_agent_field(const token *at) {
    if (at->kind != TOKEN_NAME || at->scope == SCOPE_METHOD) return false;

    // In `other.self.x`, `self` is only the name of a member.
    return token_is_member_of(at, "self", ".") && !token_is(at - 3, ".");
}

bool is_assigned(const token *member) {
    // Skip to the last of the assignment's targets. Each further one is four tokens: `, a . y`.
    enum { TOKENS_PER_TARGET = 4 };
    for (int skipped = 0; skipped < LONGEST_LOOKAROUND; skipped += TOKENS_PER_TARGET) {
        if (!token_is(member + 1, ",") || !token_is(member + 3, ".")) break;
        member += TOKENS_PER_TARGET;
    }
    return token_is(member + 1, "=");
}

bool starts_condition(const token *at) {
    const token *name = at + 2;
    return token_is_member_of(name, "when", ".") && token_is_call(name);
}
