// Archives the level as one of the planner's jobs sees it, by how that differs from the nav.
#ifndef SKULK_SAVE_ARCHIVE_SNAPSHOT_H
#define SKULK_SAVE_ARCHIVE_SNAPSHOT_H

#include "planner/snapshot.h"
#include "save/archive.h"

/// False only if memory runs out. After damage, the snapshot is not fit for a job.
bool archive_snapshot(archive *archive, const skulk_allocator *memory, nav *nav, level_snapshot *snapshot);

#endif
