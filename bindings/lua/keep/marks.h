// Marks: digests of what a function does, in order. There is one for each call, assignment, test, loop and
// return. They are enough to compare two versions of a function as a diff would, and no code can be made from
// them. Lines, comments and the numbers of registers have no part in them.
#ifndef SKULK_LUA_KEEP_MARKS_H
#define SKULK_LUA_KEEP_MARKS_H

#include "lua/keep/inner.h"
#include "lua/keep/region.h"

typedef struct mark {
    uint32_t kind;   ///< What is done: for a call, the name of what it calls.
    uint16_t shape;  ///< With all its arguments, but not their numbers.
    uint16_t detail; ///< With those too.
} mark;

/// Where a mark is in compiled code.
typedef struct mark_place {
    int pc;
    bool is_call;
    uint32_t temporaries;  ///< For a call: the shape of the unfinished expression around it.
    uint32_t callee_label; ///< For a call: the label of a function that is defined under the name it calls.
} mark_place;

typedef struct mark_list {
    ARRAY(mark) marks;
    ARRAY(mark_place) places;
} mark_list;

/// Appends a function's marks. `labels` has a zeroed item for each function that is written inside it, and
/// gets a digest of where each is put, such as in a local of some name, or under some keys of a table.
void marks_read(region *region, const Proto *proto, mark_list *list, uint32_t *labels);

#endif
