// Finds what an edit has made of the marks of one function.
#ifndef SKULK_LUA_KEEP_ALIGNMENT_H
#define SKULK_LUA_KEEP_ALIGNMENT_H

#include "lua/keep/outline.h"

/// In place of an index.
#define MATCH_GONE UINT32_MAX
#define MATCH_UNSURE (UINT32_MAX - 1)

/// Whether the two are short enough for each mark of one to be compared with each of the other.
bool alignment_is_affordable(const function_outline *old, const function_outline *present);

/// How many of the old marks the present function has too, anywhere and with any numbers.
uint32_t alignment_count_shared(const function_outline *old, const function_outline *present);

/// Gives, for each old mark, the index of the present one; MATCH_GONE; or MATCH_UNSURE. The keys of
/// `new_names` are the present labels of the file's functions that have been renamed.
uint32_t *alignment_match_marks(region *region, const function_outline *old, const function_outline *present,
                                const map *new_names);

/// Makes every match MATCH_UNSURE, from the first mark on at which the two functions part. Up to there, a
/// track has done just what the present function would have done, whatever that has come from.
void alignment_keep_common_start(const function_outline *old, const function_outline *present,
                                 uint32_t *matches);

#endif
