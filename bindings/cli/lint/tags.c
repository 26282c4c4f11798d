// Finds conditions and senses that look for a tag which nobody in the scene has.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

/// If the token takes a tag or a list of them, this is where that starts; or NULL.
static const token *tags_taken_by(const token *at) {
    if (is_call_of(at, "when", ".", "near sees") || is_call_of(at, "self", ":", "tell"))
        return token_argument(at, 0);
    return at->table == ROLE_SENSE && token_is(at, "tags") && token_is_key(at) ? at + 2 : NULL;
}

static void check_tag(const linter *linter, const lua_source *source, const token *tag) {
    if (!token_is_whole_string(tag)) return;

    // A script or the host may spawn any tag, so only one that is near the scene's counts.
    const char *suggestion = name_set_suggest(&linter->scene->tags, tag->text);
    if (suggestion)
        report(linter->findings, source, tag->line, suggestion, "nobody in the scene has the tag \"%s\"",
               tag->text);
}

static void check_tags_in_source(const linter *linter, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        const token *tags = tags_taken_by(at);
        check_tag(linter, source, tags);
        for (const token *tag = token_first_item(tags); tag; tag = token_next_item(tag))
            check_tag(linter, source, tag);
    }
}

void check_tags(const linter *linter) {
    // This reads the behaviours that are extended too, since their own checks know of no scene.
    for (size_t i = 0; i < linter->behaviour->sources.count; i++)
        check_tags_in_source(linter, &linter->behaviour->sources.items[i]);
}
