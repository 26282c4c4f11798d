// Reads from Skulk's annotations which keys a table of options may have, and which words a key may hold.
#ifndef SKULK_CLI_LINT_SIGNATURES_H
#define SKULK_CLI_LINT_SIGNATURES_H

#include "cli/name_set.h"

// A type is where its text starts in the annotations. It ends by itself, at the end of its line at the
// latest.

/// The type of the parameter at `index`, from 0, of the function whose declaration starts with `prefix` and
/// `name`. NULL if there is none.
const char *signature_parameter(const char *prefix, const char *name, int index);

/// If the only tables that `type` takes have a fixed list of keys, adds those to `keys` and gives true.
bool signature_add_keys(const char *type, name_set *keys);

/// The type of one of those keys; NULL if it is none of them.
const char *signature_key(const char *type, const char *key);

/// If the only strings that `type` takes are a fixed list of words, adds those to `words` and gives true.
bool signature_add_words(const char *type, name_set *words);

#endif
