// Finds handlers whose names are misspelt. Any name makes an event, so in play such a slip is no error: the
// handler just never runs.
#include "cli/lint/checks.h"

/// The name of the event that is sent here; or NULL.
static const token *sent_event(const token *at) {
    bool is_send = token_is(at - 1, ":") && token_is(at, "send") && token_is_call(at);
    const token *name = is_send ? token_first_argument(at) : NULL;
    return token_is_whole_string(name) ? name : NULL;
}

static bool is_handlers_name(const token *at) { return at->table == ROLE_HANDLERS && token_is_key(at); }

static void check_events_in_source(const linter *linter, const lua_source *source, const name_set *sent,
                                   const name_set *handled) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        // The host and other behaviours may send any event. So only a name counts that is near one which this
        // behaviour sends and does not handle, and even that is just a warning.
        const char *suggestion = is_handlers_name(at) ? name_set_suggest(sent, at->text) : NULL;
        if (suggestion && !name_set_contains(handled, suggestion))
            report_warning(linter->findings, source, at->line,
                           "nothing here sends the event \"%s\" (did you mean \"%s\"?)", at->text,
                           suggestion);
    }
}

void check_events(const linter *linter) {
    const loaded_behaviour *behaviour = linter->behaviour;
    name_set sent = {0};
    name_set handled = {0};
    for (size_t i = 0; i < behaviour->sources.count; i++) {
        for (const token *at = behaviour->sources.items[i].first; at->kind != TOKEN_END; at++) {
            const token *name = sent_event(at);
            if (name) name_set_add(&sent, name->text);
            if (is_handlers_name(at)) name_set_add(&handled, at->text);
        }
    }

    for (size_t i = 0; i < behaviour->sources.count; i++)
        if (is_source_checked(linter, i))
            check_events_in_source(linter, &behaviour->sources.items[i], &sent, &handled);

    findings_release_set(linter->findings, &sent);
    findings_release_set(linter->findings, &handled);
}
