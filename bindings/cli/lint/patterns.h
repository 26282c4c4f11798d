// The shapes of code that more than one check looks for.
#ifndef SKULK_CLI_LINT_PATTERNS_H
#define SKULK_CLI_LINT_PATTERNS_H

#include "cli/token.h"

/// How many tokens a check may read to either side of one, so that the time for a very long line grows only
/// with its length.
enum { LONGEST_LOOKAROUND = 200 };

// How the annotations start the declaration of a method.
#define AGENT_METHOD_PREFIX "\nfunction Agent:"
#define WORLD_METHOD_PREFIX "\nfunction World:"

/// A table of the API, under the name that scripts usually give it.
typedef struct api_table {
    const char *variable;
    const char *separator; ///< A colon for methods, and a dot for functions.
    const char *prefix;    ///< How the annotations start the declaration of each of its functions.
    const char *message;   ///< An unknown name follows this.
    bool is_agent;
} api_table;

enum { API_TABLE_COUNT = 6 };
extern const api_table API_TABLES[API_TABLE_COUNT];

/// If the token is the name in a call of a member of one of those tables, this is the table; or NULL.
const api_table *api_table_of_call(const token *at);
/// Whether the token is the name in a call of one of `names`, which are separated by spaces, as a member of
/// `owner`.
bool is_call_of(const token *at, const char *owner, const char *separator, const char *names);

/// Whether the token is the `x` of `self.x`, where `self` is an agent.
bool is_agent_field(const token *at);
/// Whether a member stands before the `=` of an assignment, alone or as in `a.x, a.y = ...`.
bool is_assigned(const token *member);
/// Whether the token is the `when` of a call such as `when.near(...)`.
bool starts_condition(const token *at);

#endif
