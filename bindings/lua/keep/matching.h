// Finds what an edit has made of a file's functions, and of the calls in them. Where two answers are equally
// good it gives none, since a track must never go on at the wrong wait.
#ifndef SKULK_LUA_KEEP_MATCHING_H
#define SKULK_LUA_KEEP_MATCHING_H

#include "lua/keep/alignment.h"

/// Two versions of a file. The old one may come from a save, and so be forged.
typedef struct matching {
    const outline *old, *present;
    uint32_t *successors;    ///< By old function: the index of the present one, or MATCH_GONE.
    bool *is_in_doubt;       ///< By old function: another present one may be its true successor.
    uint32_t **mark_matches; ///< By old function and mark. Each list is made when it is first needed.
    map new_names;           ///< The present labels of the functions that have been renamed.
} matching;

/// `present` is NULL for a file that is gone.
matching *matching_create(region *region, const outline *old, const outline *present);

/// NULL if the function is gone.
function_outline *matching_function(const matching *matching, uint32_t old_function);

/// The index of the call's mark in the function's successor, which it must have; MATCH_GONE; or MATCH_UNSURE.
uint32_t matching_call(region *region, matching *matching, uint32_t old_function, uint32_t old_mark);

#endif
