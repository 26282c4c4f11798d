// The edits of a level, in a save. The section is there only if the level has ever been edited:
//
// - u8 flags for its form: 1 if it is wide, 2 if it is deep.
// - u32 count of link numbers that have been given out.
// - A u32 count of the names that edits have brought, and each as a text.
// - The patches.
// - The table_schedule: two f64 for its times, a u8 for `follows_edit`, a u8 for each of its three
//   counts, and for each table an f64 radius and a u64 work. Where it is missing, the schedule starts anew.
//
// Patches are stored as those that differ from another list, each after its u64 id; and then an id of 0.
// After its id, a patch has a u8 from stored_patch:
//
// - One that is absent has no more.
// - A block has a u8 for each cell.
// - An edit has a u8 skulk_edit_kind, its offset, a u32 for each of its first slots, its piece's name as a
//   text, and its piece's u64 fingerprint. If it is whole, a u32 size and a baked level follow.
#ifndef SKULK_SAVE_EDITS_H
#define SKULK_SAVE_EDITS_H

#include "base/bytes.h"
#include "nav/edits.h"

void write_edits(writer *out, const nav *nav);

/// Makes the successor of `old`, and gives it the section's edits. Destroy it even after a failure, unless it
/// is NULL.
skulk_status restore_edits(const skulk_allocator *memory, nav *old, reader section, nav **out,
                           skulk_error *error);

/// Writes how `patches` differs from `known`.
void write_patches(writer *out, const nav *nav, const patch_list *patches, const patch_list *known);

/// Reads a list that was written against the nav's own. Free it even after a failure.
skulk_status read_patches(reader *in, const skulk_allocator *memory, const nav *nav, patch_list *out,
                          skulk_error *error);

#endif
