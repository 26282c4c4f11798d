// Finds conditions that look for a tag which nobody in the scene has.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"

/// If a condition that looks for a literal tag starts here, this is the tag's string. Otherwise it is NULL.
static const token *tag_of_condition(const token *at) {
    const token *name = at + 2;
    if (!starts_condition(at) || !token_is_any(name, "near sees")) return NULL;

    const token *tag = token_first_argument(name);
    return tag->kind == TOKEN_STRING && token_is(tag + 1, ",") ? tag : NULL;
}

static void check_tags_in_source(const linter *linter, const lua_source *source, const name_set *tags) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        const token *tag = tag_of_condition(at);
        if (!tag) continue;

        // A script or the host may spawn any tag, so only one that is near the scene's counts.
        const char *suggestion = name_set_suggest(tags, tag->text);
        if (suggestion)
            report(linter->findings, source, tag->line, suggestion, "nobody in the scene has the tag \"%s\"",
                   tag->text);
    }
}

void check_tags(const linter *linter, const name_set *tags) {
    // This reads the behaviours that are extended too, since their own checks know of no scene.
    for (size_t i = 0; i < linter->behaviour->sources.count; i++)
        check_tags_in_source(linter, &linter->behaviour->sources.items[i], tags);
}
