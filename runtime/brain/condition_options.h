// The options of a condition, such as `into` and `of`, checked and compiled from skulk_condition_options.
#ifndef SKULK_BRAIN_CONDITION_OPTIONS_H
#define SKULK_BRAIN_CONDITION_OPTIONS_H

#include "base/names.h"
#include "base/phrase.h"

#include <skulk/senses.h>

/// The groups of options that a kind of condition may take.
enum {
    TAKES_FILTERS = 1 << 0, ///< A list of tags, `where`, `final`, `by` and `vacant`.
    TAKES_INTO = 1 << 1,
    TAKES_OF = 1 << 2,
    TAKES_VALUE = 1 << 3
};

/// It holds its names, each of which is NONE if it is not given, and owns its value.
typedef struct condition_options {
    index_array tags; ///< Empty if the condition has just the tag in its `name`.
    skulk_code where;
    uint32_t vacant;
    uint32_t into;
    uint32_t of;
    bool is_final;
    bool by_path;
    bool keeps_target; ///< It is true if `into` is given.
    skulk_value value;
} condition_options;

/// The options of a condition that has been given none.
const condition_options *condition_options_default(void);

/// Gives a condition of the host's as a whole struct of options, whether it was made from one or not.
skulk_status condition_options_read(const skulk_condition *source, skulk_condition_options *out,
                                    skulk_error *error);

/// Checks them against the groups that the condition `word` takes.
skulk_status condition_options_check(const skulk_condition_options *source, unsigned groups, const char *word,
                                     skulk_error *error);

/// Sets `out` as soon as there is anything to release.
skulk_status condition_options_compile(name_table *names, const skulk_condition_options *source,
                                       condition_options **out, skulk_error *error);

/// `options` may be NULL.
void condition_options_release(name_table *names, condition_options *options);

/// Adds the list of tags, as a script would write it.
void condition_options_describe_tags(const name_table *names, const condition_options *options,
                                     phrase *words);

/// Adds each other option that is given. A comma goes before each, but for the first if `is_first`.
void condition_options_describe(const name_table *names, const condition_options *options, bool is_first,
                                phrase *words);

#endif
