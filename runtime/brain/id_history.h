// Keeps ids true across loads.
//
// A load must wind serials back, or equal saves would not have equal futures. Yet an id from before the load
// must not reach whoever gets its serial next. So each load starts a generation, an id carries the stamp of
// the generation that gave it out, and an older id is valid only if every load since has kept its serial.
#ifndef SKULK_BRAIN_ID_HISTORY_H
#define SKULK_BRAIN_ID_HISTORY_H

#include "base/array.h"

typedef struct id_generation {
    uint32_t stamp;        ///< Goes into the `world` member of each id.
    uint64_t first_serial; ///< Those below came from the save.
    uint64_t next_serial;
} id_generation;

/// A load that wound serials back.
typedef struct id_rollback {
    uint32_t generation; ///< The one that it ended, counted from the first.
    uint64_t kept_below; ///< The serials below this were in the save.
} id_rollback;

typedef struct id_history {
    uint32_t first_stamp;

    /// Both members rise along the array, since a rollback makes earlier ones that kept more needless.
    ARRAY(id_rollback) rollbacks;
} id_history;

typedef enum id_validity {
    ID_VALID,
    ID_ROLLED_BACK, ///< This world gave it out, and has since loaded a save from before that.
    ID_FOREIGN      ///< This world never gave it out.
} id_validity;

static inline id_generation id_generation_first(uint32_t stamp) {
    return (id_generation){.stamp = stamp, .first_serial = 1, .next_serial = 1};
}

/// The generation that follows `old` when a save with this `next_serial` is loaded.
static inline id_generation id_generation_after(id_generation old, uint64_t next_serial) {
    return (id_generation){.stamp = old.stamp + 1, .first_serial = next_serial, .next_serial = next_serial};
}

id_validity id_history_check(const id_history *history, const id_generation *present, uint64_t serial,
                             uint32_t stamp);

/// Makes room for one id_history_record_load. False if memory runs out.
bool id_history_reserve(const skulk_allocator *memory, id_history *history);

/// Records the load that began `present`.
void id_history_record_load(id_history *history, const id_generation *present);

void id_history_free(const skulk_allocator *memory, id_history *history);

#endif
