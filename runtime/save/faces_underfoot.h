// The section of a save that tells which face a body is on, where its position cannot.
//
// A load finds each body's face from its position. But several faces hold a point on an edge, and a body that
// walks on along that edge keeps to the side, and so to the height, of the face that it started from.
//
// The section is a u32 size, and a list of that many bytes. For each body on an edge, the list has its u32
// slot, and a u32 that says how many of the floor faces that hold it come before its own, in the order of
// faces_in_box.
#ifndef SKULK_SAVE_FACES_UNDERFOOT_H
#define SKULK_SAVE_FACES_UNDERFOOT_H

#include "base/bytes.h"
#include "crowd/crowd.h"

void write_faces_underfoot(writer *out, const crowd *crowd);

/// Runs once each body has a face on the right floor. Fails with SKULK_BAD_DATA.
skulk_status restore_faces_underfoot(crowd *crowd, reader in, skulk_error *error);

#endif
