// The sections of a save that hold what brain/tactics.h does. The files that have them start with their
// formats.
//
// A writer writes nothing if no agent has any part in its section. A reader runs once the agents are there.
// It fails with SKULK_BAD_DATA or SKULK_NO_MEMORY, and the simulation must then be destroyed.
#ifndef SKULK_SAVE_TACTICS_H
#define SKULK_SAVE_TACTICS_H

#include "base/bytes.h"
#include "brain/leases.h"
#include "save/members.h"
#include "save/version2.h"

void write_slots(writer *out, const brain *brain);
skulk_status restore_slots(brain *brain, reader *in);

void write_gaits(writer *out, const brain *brain);
skulk_status restore_gaits(brain *brain, reader *in);

void write_patrols(writer *out, const brain *brain);
skulk_status restore_patrols(brain *brain, reader *in);

void write_standoffs(writer *out, const brain *brain);
skulk_status restore_standoffs(brain *brain, reader *in);

void write_slides(writer *out, const brain *brain);
skulk_status restore_slides(brain *brain, reader *in);

void write_kept_points(writer *out, const brain *brain);
skulk_status restore_kept_points(brain *brain, reader *in);

void write_paces(writer *out, const brain *brain);
skulk_status restore_paces(brain *brain, reader *in);

void write_gazes(writer *out, const brain *brain);
skulk_status restore_gazes(brain *brain, reader *in);

void write_notes(writer *out, const brain *brain);
skulk_status restore_notes(brain *brain, reader *in);

/// Reads each section that the save has.
skulk_status restore_tactics(brain *brain, v2_tactics sections);

/// A u32 slot, which is V1_NONE for the host, and a text that names the state, which is NULL for the root.
void write_lease_holder(writer *out, const brain *brain, lease_holder holder);
lease_holder read_lease_holder(const brain *brain, reader *in);

#endif
