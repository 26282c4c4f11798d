#include "cli/arguments.h"

#include "platform/number.h"

#include <skulk/engine.h>

#include <string.h>

enum { MOST_OPTIONS = 16 };

int complain_of_usage(const usage_spec *usage, const char *format, ...) {
    skulk_error wrong;
    va_list arguments;
    va_start(arguments, format);
    error_write_list(&wrong, SKULK_INVALID, format, arguments);
    va_end(arguments);
    console_say("%s: %s\n%.*s\nSee `%s --help`.", usage->program, wrong.message,
                (int)strcspn(usage->help, "\n"), usage->help, usage->program);
    return EXIT_USAGE;
}

/// A point such as -1,2 is an operand.
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] && !strchr("0123456789.", word[1]);
}

static const option_spec *find_option(const usage_spec *usage, const char *name) {
    const char *names[MOST_OPTIONS] = {"--help", "--version"};
    size_t count = 2;
    for (size_t i = 0; i < usage->option_count; i++) {
        const option_spec *known = &usage->options[i];
        if (strcmp(name, known->name) == 0) return known;
        if (known->short_name && strcmp(name, known->short_name) == 0) return known;
        if (count < MOST_OPTIONS) names[count++] = known->name;
    }
    const char *meant = skulk_suggest(name, names, count);
    if (meant)
        complain_of_usage(usage, "unknown option %s (did you mean %s?)", name, meant);
    else
        complain_of_usage(usage, "unknown option %s", name);
    return NULL;
}

static int take_value(const usage_spec *usage, const option_spec *option, const char *value) {
    if (!value || !*value) return complain_of_usage(usage, "%s needs a value", option->name);
    if (option->text) *option->text = value;
    if (option->integer && !number_parse_integer(value, strlen(value), option->integer))
        return complain_of_usage(usage, "%s takes a whole number, not \"%s\"", option->name, value);
    if (option->number && !(number_parse(value, strlen(value), option->number) &&
                            *option->number >= option->least && *option->number <= option->most))
        return complain_of_usage(usage, "%s takes a number from %.0f to %.0f, not \"%s\"", option->name,
                                 option->least, option->most, value);
    return EXIT_FINE;
}

/// Takes the option at `*index`, and its value from after its `=` or from the next word.
static int take_option(const usage_spec *usage, int count, char **words, int *index) {
    char *word = words[*index], *value = strchr(word, '=');
    if (value) *value++ = '\0';
    const option_spec *option = find_option(usage, word);
    if (!option) return EXIT_USAGE;
    if (option->given) *option->given = true;
    if (!option->text && !option->number && !option->integer)
        return value ? complain_of_usage(usage, "%s takes no value", option->name) : EXIT_FINE;
    if (!value && *index + 1 < count && !is_option(words[*index + 1])) value = words[++*index];
    return take_value(usage, option, value);
}

bool arguments_parse(const usage_spec *usage, int *count, char **words, int *status) {
    int operands = 0;
    bool past_options = false;
    *status = EXIT_FINE;
    for (int i = 0; i < *count && *status == EXIT_FINE; i++) {
        if (past_options || !is_option(words[i])) {
            words[operands++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            past_options = true;
        } else if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            console_print("%s", usage->help);
            return false;
        } else if (strcmp(words[i], "--version") == 0) {
            console_print("%.*s %s\n", (int)strcspn(usage->program, " "), usage->program, SKULK_VERSION);
            return false;
        } else {
            *status = take_option(usage, *count, words, &i);
        }
    }
    if (*status == EXIT_FINE && operands < usage->least)
        *status = complain_of_usage(usage, "needs %s", usage->needs);
    if (*status == EXIT_FINE && operands > usage->most)
        *status =
            complain_of_usage(usage, "takes only %s, but \"%s\" follows", usage->needs, words[usage->most]);
    *count = operands;
    return *status == EXIT_FINE;
}
