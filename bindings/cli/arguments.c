// Sorts the words of a command line into options, their values, and operands.
#include "cli/arguments.h"

#include "base/assert.h"
#include "platform/ascii.h"
#include "platform/number.h"

#include <skulk/engine.h>

#include <string.h>

/// The most options that a command may have, with --help and --version.
enum { MOST_OPTIONS = 16 };

int usage_error(const usage_spec *usage, const char *format, ...) {
    skulk_error error;
    va_list arguments;
    va_start(arguments, format);
    error_write_list(&error, SKULK_INVALID, format, arguments);
    va_end(arguments);

    int synopsis_length = (int)strcspn(usage->help, "\n");
    console_say("%s: %s\n%.*s\nSee `%s --help`.", usage->program, error.message, synopsis_length, usage->help,
                usage->program);
    return EXIT_USAGE;
}

/// A lone "-" is an operand, and so is a point such as -1,2.
static bool is_option(const char *word) {
    if (word[0] != '-' || word[1] == '\0') return false;
    return !ascii_is_digit(word[1]) && word[1] != '.';
}

static const option_spec *find_option(const usage_spec *usage, const char *name) {
    for (size_t i = 0; i < usage->option_count; i++) {
        const option_spec *option = &usage->options[i];
        if (strcmp(name, option->name) == 0) return option;
        if (option->short_name && strcmp(name, option->short_name) == 0) return option;
    }
    return NULL;
}

static int refuse_unknown_option(const usage_spec *usage, const char *name) {
    const char *names[MOST_OPTIONS] = {"--help", "--version"};
    size_t count = 2;
    ASSERT(count + usage->option_count <= MOST_OPTIONS);
    for (size_t i = 0; i < usage->option_count && count < MOST_OPTIONS; i++)
        names[count++] = usage->options[i].name;

    const char *suggestion = skulk_suggest(name, names, count);
    if (suggestion) return usage_error(usage, "unknown option %s (did you mean %s?)", name, suggestion);
    return usage_error(usage, "unknown option %s", name);
}

static bool parse_number_in_range(const option_spec *option, const char *value) {
    if (!number_parse(value, strlen(value), option->number)) return false;
    return *option->number >= option->min && *option->number <= option->max;
}

static int store_value(const usage_spec *usage, const option_spec *option, const char *value) {
    if (!value || !*value) return usage_error(usage, "%s needs a value", option->name);

    if (option->text) *option->text = value;
    if (option->integer && !number_parse_integer(value, strlen(value), option->integer))
        return usage_error(usage, "%s takes a whole number, not \"%s\"", option->name, value);
    if (option->number && !parse_number_in_range(option, value))
        return usage_error(usage, "%s takes a number from %.0f to %.0f, not \"%s\"", option->name,
                           option->min, option->max, value);
    return EXIT_OK;
}

/// Takes the option at `*index`. Its value follows an `=`, or is the next word, to which `*index` then moves.
static int parse_option(const usage_spec *usage, int count, char **words, int *index) {
    char *name = words[*index];
    char *value = strchr(name, '=');
    if (value) *value++ = '\0';

    const option_spec *option = find_option(usage, name);
    if (!option) return refuse_unknown_option(usage, name);
    if (option->given) *option->given = true;

    bool takes_value = option->text || option->number || option->integer;
    if (!takes_value) return value ? usage_error(usage, "%s takes no value", option->name) : EXIT_OK;

    bool is_value_next = !value && *index + 1 < count && !is_option(words[*index + 1]);
    if (is_value_next) value = words[++*index];
    return store_value(usage, option, value);
}

/// Answers --help or --version. False if `word` is neither.
static bool print_information(const usage_spec *usage, const char *word) {
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        console_print("%s", usage->help);
        return true;
    }
    if (strcmp(word, "--version") == 0) {
        int first_word_length = (int)strcspn(usage->program, " ");
        console_print("%.*s %s\n", first_word_length, usage->program, SKULK_VERSION);
        return true;
    }
    return false;
}

static int check_operand_count(const usage_spec *usage, int count, char **operands) {
    if (count < usage->min_operands) return usage_error(usage, "needs %s", usage->operands);
    if (count <= usage->max_operands) return EXIT_OK;

    const char *extra = operands[usage->max_operands];
    if (usage->max_operands == 0) return usage_error(usage, "takes no arguments, but \"%s\" follows", extra);
    return usage_error(usage, "takes only %s, but \"%s\" follows", usage->operands, extra);
}

bool arguments_parse(const usage_spec *usage, int *count, char **words, int *status) {
    int operand_count = 0;
    bool is_past_options = false;
    *status = EXIT_OK;

    for (int i = 0; i < *count; i++) {
        if (is_past_options || !is_option(words[i])) {
            words[operand_count++] = words[i];
        } else if (strcmp(words[i], "--") == 0) {
            is_past_options = true;
        } else if (print_information(usage, words[i])) {
            return false;
        } else {
            *status = parse_option(usage, *count, words, &i);
            if (*status != EXIT_OK) return false;
        }
    }

    *count = operand_count;
    *status = check_operand_count(usage, operand_count, words);
    return *status == EXIT_OK;
}
