// Links that a behaviour plays in place of the host. The code for one runs as a track of the root state, so
// it outlasts any change of state, as the crossing does. The body lands when that track ends.
#ifndef SKULK_BRAIN_LINK_TRACKS_H
#define SKULK_BRAIN_LINK_TRACKS_H

#include "brain/turn.h"

/// The code with which the agent's behaviour plays the link that its body stands at; or NULL.
const skulk_code *link_tracks_code(const brain *brain, const agent *agent);

/// In the root state's part of a turn: cancels a track whose crossing is over, and makes one for a crossing
/// that has none. True if that has interrupted the pass.
bool link_tracks_update(turn *turn);

/// What a link's track is started with: a table of its `from`, `to`, `action` and, if it has one, `name`.
enum { LINK_ENTRIES = 4 };
skulk_value link_tracks_describe(const brain *brain, const agent *agent, skulk_entry entries[LINK_ENTRIES]);

/// A track with LINK_ROLE_PLAYS has come to its end.
void link_tracks_finish(brain *brain, const track *track);

/// Takes the body off a link that its behaviour is playing, if it is on one. The track may be running, so it
/// is cancelled only in the agent's next turn.
void link_tracks_abort(brain *brain, agent *agent);

/// After a reload or a load: a body at a link that nobody plays now comes to it afresh, and asks the host.
void link_tracks_follow_reload(brain *brain, const agent *agent);

#endif
