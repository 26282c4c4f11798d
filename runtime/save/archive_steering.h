// The state of steering in a save: all that decides the bodies' future, beyond what they are. It has no cache
// and no face index.
#ifndef SKULK_SAVE_ARCHIVE_STEERING_H
#define SKULK_SAVE_ARCHIVE_STEERING_H

#include "crowd/state.h"
#include "save/archive.h"

/// Raise this with any change to what the functions below store, or to what that means.
enum { STEERING_LAYOUT = 10 };

/// Writes the state, or reads it into a crowd whose bodies have been restored. Each of these returns false
/// only if memory runs out. Damage fails the archive.
bool archive_steering(archive *archive, crowd *crowd);

// archive_routes.c

/// The planner's side of one body.
bool archive_body_route(archive *archive, crowd *crowd, body *body);

/// The escape whose goal is being chosen, if there is one.
void archive_escape(archive *archive, crowd *crowd);

// archive_planner.c

/// The planner's own state. Its requests must have been restored.
bool archive_planner(archive *archive, crowd *crowd);

#endif
