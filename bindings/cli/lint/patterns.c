// Recognises fields, assignments and conditions among tokens.
#include "cli/lint/patterns.h"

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
