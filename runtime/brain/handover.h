// Hands tracks over from one version of the behaviours to the next. A reload takes the old version from those
// that it replaces, and a load reads it from the save. From there on the two are the same.
#ifndef SKULK_BRAIN_HANDOVER_H
#define SKULK_BRAIN_HANDOVER_H

#include "base/map.h"
#include "base/phrase.h"
#include "brain/behaviour.h"

#include <skulk/keeping.h>

/// A state of an old version.
typedef struct old_state {
    uint32_t name;
    uint32_t rules;    ///< A digest of the conditions of those of its rules that keep time.
    uint32_t build;    ///< A digest of all its rules' conditions, its handlers' events and its depth.
    index_range codes; ///< Its tracks, among the handover's `codes`.
    uint32_t present;  ///< The index of the state that it has become, or NONE.
} old_state;

enum { MOST_RESTART_NOTES = 8 };

/// The tracks that restart for one reason.
typedef struct restart_note {
    phrase reason;
    uint64_t first_agent;
    uint32_t first_state; ///< A name.
    uint32_t count;
} restart_note;

/// A zeroed one is empty.
typedef struct handover {
    /// By index: its old states, root first. Empty if its tracks are not kept.
    ARRAY(index_range) behaviours;
    ARRAY(old_state) states;
    map states_by_name;

    // What the engine is shown.
    index_array objects;
    ARRAY(void *) codes;
    ARRAY(skulk_kept_track) tracks;

    map problems;      ///< By the address of a state's track: why it, or one of its branches, cannot go on.
    bool restarts_all; ///< Memory has run out.
    ARRAY(double) timers;

    restart_note notes[MOST_RESTART_NOTES];
    uint32_t note_count, other_restart_count;
} handover;

void handover_free(brain *brain, handover *handover);

/// Does what skulk_engine_set_keeper promises.
skulk_status handover_attach_keeper(brain *brain, const skulk_keeper *keeper);

/// Whether the world keeps its tracks.
bool handover_is_on(const brain *brain);

/// Whether the behaviour's are among those. `behaviour` may be NULL.
static inline bool handover_covers(const behaviour *behaviour) {
    return behaviour && behaviour->anchor.kind == SKULK_OBJECT;
}

/// A view of its arrays for the engine.
skulk_keeping handover_keeping(const handover *handover);

// Filling it. Each of these returns false if memory runs out.

/// Appends a state of the behaviour at `index`, whose states must be added together. `name` is NONE for its
/// root.
bool handover_add_state(brain *brain, handover *handover, uint32_t index, old_state state);

/// Appends all the states of `version`, and their codes.
bool handover_add_behaviour(brain *brain, handover *handover, uint32_t index, const behaviour *version);

/// Appends the objects in the fields of living agents, in the order of a save.
bool handover_list_objects(brain *brain, handover *handover);

/// Appends the agent's suspended tracks, each before its branches.
bool handover_list_tracks(brain *brain, handover *handover, const agent *agent);

/// Notes that a state's track cannot go on.
void handover_strand(brain *brain, handover *handover, const track *track, const char *problem);

// Using it, once the engine has said what has become of the codes.

/// Finds what each old state has become. One that is gone has been renamed if a new one has its tracks.
void handover_match_states(const brain *brain, handover *handover);

/// The old state of this name, which is NONE for the root. NULL if there was none.
const old_state *handover_find_state(const handover *handover, uint32_t index, uint32_t name);

/// The timers that are now the old state's, if its rules are as they were. Otherwise the range is empty.
index_range handover_timers(const behaviour *present, const old_state *old);

/// Has the engine carry its tracks over a reload. `replaced` has the old version of each behaviour, or NULL.
void handover_begin_reload(brain *brain, handover *handover, behaviour *const *replaced);

/// Whether the agent's tracks are in the handover.
bool handover_has_agent(const handover *handover, const agent *agent);

/// Gives the agent's tracks their present code, restarts those that cannot go on, and starts those that are
/// new. `old` is the version that its active states have their indices in. Unless `is_edited`, each state
/// lists the tracks that it did. It returns the name that the agent's innermost state now has.
uint32_t handover_agent(brain *brain, handover *handover, agent *agent, const behaviour *old, bool is_edited);

/// Adds a line for each reason why tracks have restarted. `text` is empty if none has.
void handover_describe_restarts(const brain *brain, const handover *handover, char *text, size_t size);

enum { RESTARTS_TEXT_SIZE = (MOST_RESTART_NOTES + 1) * 768 };

#endif
