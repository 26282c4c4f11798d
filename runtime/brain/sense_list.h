// A behaviour's senses, checked and compiled from skulk_sense. awareness.h runs them.
#ifndef SKULK_BRAIN_SENSE_LIST_H
#define SKULK_BRAIN_SENSE_LIST_H

#include "base/array.h"
#include "base/phrase.h"
#include "brain/types.h"

#include <skulk/senses.h>

enum { MOST_SENSES = 32 };

/// The numbers of a sense.
typedef enum sense_number { SENSE_SIGHT, SENSE_FOV, SENSE_FILL, SENSE_FADE, SENSE_NUMBERS } sense_number;

typedef struct sense_amount {
    uint32_t field; ///< If it is NONE, `number` is the amount.
    double number;
} sense_amount;

/// It holds its names. Its own is pinned, so memories can keep that without a hold.
typedef struct sense {
    uint32_t name;
    char *where; ///< "file:line", or "".
    index_array tags, hears;
    sense_amount amounts[SENSE_NUMBERS];
    uint32_t scale; ///< A field of the other agent, or NONE.
} sense;

/// A zeroed one is empty.
typedef struct sense_list {
    sense *items;
    uint32_t count;
    uint32_t watched_tags;   ///< The name_bit of each tag that they look for.
    uint32_t watched_fields; ///< The same for each field that they take a number from.
} sense_list;

/// Fills an empty list from the host's. It must be freed even after a failure, which sets `where` to that of
/// the sense at fault, if that has one.
skulk_status sense_list_compile(brain *brain, const skulk_sense *sources, size_t count, sense_list *list,
                                const char **where);

void sense_list_free(brain *brain, sense_list *list);

/// NULL if none has the name, which may be NONE.
const sense *sense_list_find(const sense_list *list, uint32_t name);

/// Adds `there is no sense "name"`, and the names that there are.
void sense_list_explain_missing(const brain *brain, const sense_list *list, const char *name, phrase *words);

/// As scripts spell it.
const char *sense_number_name(sense_number number);

#endif
