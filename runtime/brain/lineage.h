// Keeps ids true across loads. A load must wind serials back, or equal saves would not have equal futures;
// yet an id from before it must not reach whoever gets its serial next. So each load starts a generation, an
// id carries the mark of the one that gave it out, and an older id is good only for a serial that every load
// since has kept.
#ifndef SKULK_BRAIN_LINEAGE_H
#define SKULK_BRAIN_LINEAGE_H

#include "base/array.h"

typedef struct generation {
    uint32_t mark;
    uint64_t first_serial; ///< Those below came from the save.
    uint64_t next_serial;
} generation;

/// A load ended the generation that is `age` after the first, and kept the serials below `kept`.
typedef struct lineage_cut {
    uint32_t age;
    uint64_t kept;
} lineage_cut;

typedef struct lineage {
    uint32_t first_mark;
    ARRAY(lineage_cut) cuts; ///< Both fields rise: a cut makes earlier, gentler ones needless.
} lineage;

typedef enum id_standing { ID_GOOD, ID_LOST, ID_FOREIGN } id_standing;

static inline generation generation_first(uint32_t mark) { return (generation){mark, 1, 1}; }

static inline generation generation_after(generation old, uint64_t next_serial) {
    return (generation){old.mark + 1, next_serial, next_serial};
}

id_standing lineage_judge(const lineage *line, const generation *now, uint64_t serial, uint32_t mark);
/// Notes the load that began `now`. `cuts` must have room for one more.
void lineage_commit(lineage *line, const generation *now);

#endif
