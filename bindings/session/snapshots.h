// Snapshots of a session, from which it goes to any moment without playing from the first step. They need a
// world that keeps its tracks, since only then is a load the same as playing on.
#ifndef SKULK_SESSION_SNAPSHOTS_H
#define SKULK_SESSION_SNAPSHOTS_H

#include "base/array.h"

#include <skulk/types.h>

/// docs/sandbox.md states this.
enum { MOST_SNAPSHOT_BYTES = 512 << 20 };

typedef struct snapshot {
    uint32_t step;
    size_t next_input;
    skulk_bytes moment; ///< As moments.h writes it.
    skulk_bytes notes;  ///< The listener's.
} snapshot;

/// Frees its bytes.
void snapshots_free_one(snapshot *snapshot);

/// A zeroed one is empty.
typedef struct snapshot_list {
    ARRAY(snapshot) snapshots; ///< By rising step.
    size_t size;               ///< Of all their bytes.
    size_t most_size;          ///< 0 for MOST_SNAPSHOT_BYTES.
    double seconds_since;      ///< Spent on steps since the session was last at one.
    double seconds_to_take;    ///< Of the last one that the session took itself.
} snapshot_list;

/// Takes the snapshot's bytes over, and then thins the list out until it fits. The first always stays.
void snapshots_add(snapshot_list *list, snapshot added);

/// The last that is not after `step`, or NULL.
const snapshot *snapshots_find(const snapshot_list *list, uint32_t step);

/// Drops those that are later than this moment, whose future has changed.
void snapshots_drop_after(snapshot_list *list, uint32_t step, size_t next_input);

void snapshots_clear(snapshot_list *list);

#endif
