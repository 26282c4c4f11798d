// Lists the wire structs of a save of version 1, in the words of the listings beside the samples.
#ifndef SKULK_TESTS_SAVE_LISTING_H
#define SKULK_TESTS_SAVE_LISTING_H

#include "save/version1.h"

/// What one member, flag or coordinate has held, over all the records that have been listed.
typedef struct member_history {
    const char *record;
    char name[32];
    bool is_flag;
    bool was_set;    ///< It has been something other than 0.
    bool was_clear;  ///< It has been 0.
    uint64_t digest; ///< Two members of a record have equal digests if they have always been equal.
} member_history;

/// A zeroed one is empty.
typedef struct listing {
    ARRAY(char) text; ///< Of the last save, with a zero after it.
    ARRAY(member_history) members;
    const char *record; ///< The kind of record on the current line.
    uint64_t line;      ///< Counts the lines of all saves.
} listing;

/// Replaces the text, and adds to the histories. A line is a record, and a member that is 0 is left out.
void listing_of_save(listing *listing, const v1_save *save);
void listing_free(listing *listing);

#endif
