// Finds options that a call does not take, and words that an option cannot hold.
#include "cli/lint/checks.h"

#include "cli/lint/patterns.h"
#include "cli/lint/signatures.h"
#include "platform/text.h"

/// No function of the API has more parameters.
enum { MOST_PARAMETERS = 6 };

static void add_list(text_buffer *out, const name_set *names) {
    for (size_t i = 0; i < names->names.count; i++)
        text_format(out, "%s%s", i > 0 ? ", " : "", names->names.items[i]);
}

static void check_word(const linter *linter, const lua_source *source, const token *key, const char *type) {
    const token *value = key + 2;
    name_set words = {0};
    bool is_fixed = token_is_whole_string(value) && signature_add_words(type, &words);

    if (is_fixed && !name_set_contains(&words, value->text)) {
        text_buffer list = {0};
        add_list(&list, &words);
        report(linter->findings, source, value->line, name_set_suggest(&words, value->text),
               "option \"%s\" is \"%s\"; its words are %s", key->text, value->text, text_string(&list));
        text_free(&list);
    }
    findings_release_set(linter->findings, &words);
}

static void report_unknown_key(const linter *linter, const lua_source *source, const token *name,
                               const token *key, const name_set *keys) {
    text_buffer list = {0};
    add_list(&list, keys);
    report(linter->findings, source, key->line, name_set_suggest(keys, key->text),
           "%s has no option \"%s\"; its options are %s", name->text, key->text, text_string(&list));
    text_free(&list);
}

static void check_table(const linter *linter, const lua_source *source, const token *name, const token *brace,
                        const char *type) {
    name_set keys = {0};
    if (signature_add_keys(type, &keys)) {
        for (const token *item = token_first_item(brace); item; item = token_next_item(item)) {
            if (!token_is_key(item)) continue;

            const char *key_type = signature_key(type, item->text);
            if (key_type)
                check_word(linter, source, item, key_type);
            else
                report_unknown_key(linter, source, name, item, &keys);
        }
    }
    findings_release_set(linter->findings, &keys);
}

static void check_options_in_source(const linter *linter, const lua_source *source) {
    for (const token *at = source->first; at->kind != TOKEN_END; at++) {
        const api_table *table = api_table_of_call(at);
        if (!table || may_be_scripts_own(linter, at)) continue;

        for (int i = 0; i < MOST_PARAMETERS; i++) {
            const token *argument = token_argument(at, i);
            if (!argument || !token_is(argument, "{")) continue;

            // The level of `aware` may be left out from before its options.
            int index = token_is(at, "aware") && i == 1 ? i + 1 : i;
            const char *type = signature_parameter(table->prefix, at->text, index);
            if (type) check_table(linter, source, at, argument, type);
        }
    }
}

void check_options(const linter *linter) { check_each_source(linter, check_options_in_source); }
