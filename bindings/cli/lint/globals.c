// Finds names that their file never declares. Scripts cannot make globals, so such a name reads as nil, and
// assigning to it is an error.
#include "cli/lint/checks.h"

#include "platform/text.h"

static const char lua_keywords[] = "and break do else elseif end false for function goto if in local nil "
                                   "not or repeat return then true until while";

static const char lua_globals[] = "_ENV _G _VERSION assert collectgarbage coroutine debug dofile error "
                                  "getmetatable io ipairs load loadfile math next os package pairs pcall "
                                  "print rawequal rawget rawlen rawset require select setmetatable string "
                                  "table tonumber tostring type utf8 warn xpcall";

/// Code that runs on several versions of Lua asks whether it has these.
static const char other_versions_globals[] =
    "bit bit32 getfenv jit loadstring module newproxy setfenv unpack";

/// The members of `skulk` that scripts usually copy into locals.
static const char skulk_members[] = "wait when tree race all vec behaviour";

/// Declares the names of a list such as `a, b <const>, c`.
static void declare_list(name_set *declared, const token *at) {
    while (at->kind == TOKEN_NAME) {
        name_set_add(declared, at->text);
        at++;

        // An attribute is declared too, so that it is not taken for a global.
        if (token_is(at, "<")) {
            name_set_add(declared, at[1].text);
            at += 3;
        }

        if (!token_is(at, ",")) return;
        at++;
    }
}

static bool is_in_function_name(const token *at) { return at->kind == TOKEN_NAME || token_is_any(at, ". :"); }

/// Declares a function's parameters, and gives the token that should open their list.
static const token *declare_parameters(name_set *declared, const token *keyword) {
    const token *at = keyword + 1;
    for (; at[1].kind != TOKEN_END && is_in_function_name(at); at++)
        if (token_is(at, ":")) name_set_add(declared, "self");

    declare_list(declared, at + 1);
    return at;
}

/// Whether the code is ready for the name to be nil, as in `(loadstring or load)` and `if setfenv then`.
static bool is_tested(const token *name) {
    if (token_is_any(name - 1, ". :")) return false;
    bool is_fallback = token_is_any(name - 1, "or not") && !token_is_call(name);
    return is_fallback || token_is_any(name + 1, "or and then == ~=") || token_is(token_callee(name), "type");
}

/// Scopes are not told apart: a name that is declared anywhere in the file counts everywhere in it.
static void find_declarations(name_set *declared, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        if (token_is_any(at, "local for goto"))
            declare_list(declared, token_is(at + 1, "function") ? at + 2 : at + 1);

        if (token_is_any(at, other_versions_globals) && is_tested(at)) name_set_add(declared, at->text);

        bool starts_label = token_is(at, "::") && token_is(at + 2, "::");
        if (starts_label) name_set_add(declared, at[1].text);

        if (token_is(at, "function")) at = declare_parameters(declared, at);
    }
}

static bool is_undeclared_variable(const token *at, const name_set *declared) {
    if (at->kind != TOKEN_NAME) return false;
    if (token_is_any(at - 1, ". :") || token_is_key(at)) return false;
    if (name_set_contains(declared, at->text)) return false;
    return !token_is_any(at, lua_keywords) && !token_is_any(at, lua_globals);
}

/// What the script may have left out before the name, such as "self."; or NULL.
static const char *missing_prefix(const vocabulary *vocabulary, const token *name) {
    if (name_set_contains(&vocabulary->fields, name->text)) return "self.";
    if (name_set_contains(&vocabulary->agent_methods, name->text)) return "self:";
    if (token_is(name, "unpack")) return "table.";
    return token_is_any(name, skulk_members) ? "skulk." : NULL;
}

static void report_undeclared(const linter *linter, const lua_source *source, const token *name,
                              const name_set *declared) {
    text_buffer prefixed = {0};
    const char *prefix = missing_prefix(&linter->vocabulary, name);
    if (prefix) text_format(&prefixed, "%s%s", prefix, name->text);

    const char *suggestion = prefixed.data ? prefixed.data : name_set_suggest(declared, name->text);
    report(linter->findings, source, name->line, suggestion, "\"%s\" is not declared in this file",
           name->text);
    text_free(&prefixed);
}

static void check_globals_in_source(const linter *linter, const lua_source *source) {
    name_set declared = {0};
    find_declarations(&declared, source);

    // A file with an _ENV of its own may have any globals. In any other, each name is reported once.
    name_set reported = {0};
    if (!name_set_contains(&declared, "_ENV")) {
        for (const token *at = source->first; at->kind != TOKEN_END; at++) {
            if (!is_undeclared_variable(at, &declared)) continue;
            if (name_set_add(&reported, at->text)) report_undeclared(linter, source, at, &declared);
        }
    }

    findings_release_set(linter->findings, &declared);
    findings_release_set(linter->findings, &reported);
}

void check_globals(const linter *linter) { check_each_source(linter, check_globals_in_source); }
