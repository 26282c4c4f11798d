// A scene in play, with the part of a host that the command and the sandbox share.
//
// The world is a function of the recording alone. Files are served from it, and every change goes through
// it, so that playing it again from the first step gives the same world to the bit.
#ifndef SKULK_SESSION_SESSION_H
#define SKULK_SESSION_SESSION_H

#include "session/actions.h"
#include "session/outcome.h"
#include "session/recording_format.h"
#include "session/snapshots.h"

#include <skulk/skulk.h>

/// What a session tells its owner. All but `event` may be NULL.
typedef struct session_listener {
    /// Gets each of the world's events, which lasts only for the call.
    void (*event)(void *user, const skulk_event *event);
    /// The world is a new one, at its first step.
    void (*restarted)(void *user);
    /// Files have been read again, and their events follow. `problem` is NULL if all of them are good.
    void (*reloaded)(void *user, const char *problem);
    /// A level is being baked. `done` goes from 0 to 1.
    void (*progress)(void *user, double done);
    /// Gives the owner's own notes on this moment, for a snapshot; and takes them back when the session goes
    /// there. At the start of a recording from the middle of a game, it takes back none. With neither, going
    /// to a snapshot counts as a restart. A restart drops all snapshots.
    skulk_bytes (*remember)(void *user);
    void (*recall)(void *user, skulk_world *world, skulk_bytes notes);
    void *user;
} session_listener;

/// An obstacle that an input has added.
typedef struct square_obstacle {
    skulk_obstacle id;
    skulk_vec centre;
    double width; ///< 0 once it has been removed.
} square_obstacle;

/// A recording that a game has made of itself: see game_replay.h.
typedef struct game_replay {
    skulk_bytes file;
    skulk_replay *replay; ///< NULL unless the session plays one.
    skulk_replay_view view;
} game_replay;

typedef struct shadow shadow;

typedef struct session {
    recording recording;
    session_listener listener;
    bool takes_snapshots; ///< It does so only of a world that keeps its tracks.
    bool keeps_frames;    ///< Somebody is watching it play, so a slow snapshot is left to another thread.
    snapshot_list snapshots;
    shadow *shadow;    ///< Takes those slow snapshots. NULL until the first.
    bool is_replay;    ///< The recording came from a file.
    bool follows_disk; ///< Files may be read from the disk, and session_watch looks there.
    game_replay game;  ///< With one, `recording` has only its path as `scene`, and its `steps`.

    // The world, and what belongs to it. A restart replaces all of this.
    skulk_scene *scene;
    skulk_world *world;
    skulk_level *edited_level; ///< The scene's level with walls moved; NULL until one is.
    action_list actions;
    ARRAY(square_obstacle) obstacles; ///< Inputs name them by index, so a removed one keeps its place.

    // How far the recording has been played.
    uint32_t step;
    size_t next_input;

    bool has_unreadable_file; ///< A file was on the disk, but too large or unreadable.
    bool may_be_stale;        ///< The files have not been compared with the disk since the last restart.
} session;

/// Opens a scene, a level or a recording into a zeroed `session`, which must then stay where it is. Set
/// `listener` and the recording's seed first; `follows_disk` matters only for a recording. Close the session
/// also on failure. Events wait for session_catch_up or the first step.
skulk_status session_open(session *session, const char *path, skulk_error *error);
/// The same for a recording that has been read, whose bytes it takes over. A zero byte must follow them.
skulk_status session_open_recording(session *session, const char *path, skulk_bytes file, skulk_error *error);
/// Says whether such bytes can be read as a recording, and frees them. It plays no step.
skulk_status session_check_recording(const char *path, skulk_bytes file, skulk_error *error);
/// Frees the world and the recording, and leaves the session zeroed.
void session_close(session *session);

/// Applies the recorded inputs that are due at this step, and hands the world's events to the listener.
void session_catch_up(session *session);
/// Plays one step. Past the recording's end, that makes the recording longer, up to SKULK_LIMIT. A game's
/// recording cannot be made longer, and fails at the step in which the replay diverges.
skulk_status session_step(session *session, skulk_error *error);
/// Goes back to the first step, and keeps the recording. On failure the world is as it was.
skulk_status session_restart(session *session, skulk_error *error);

/// Goes to a moment from which playing on reaches `step` soonest: a snapshot, the first step, or where it is.
skulk_status session_approach(session *session, uint32_t step, skulk_error *error);

/// Does something new now. If it works it is recorded, in place of all that was recorded after this moment.
/// Edits of files are not given here: they come from session_watch.
skulk_status session_input(session *session, input input, skulk_error *error);
/// Reloads the files that differ on the disk. Before the recording's end, this forgets the later reloads,
/// and keeps the other inputs. It fails only if memory runs out.
skulk_status session_watch(session *session, skulk_error *error);
/// Writes the run up to this moment to a file, with the world's hash.
skulk_status session_save(session *session, const char *path, skulk_error *error);

/// Writes the run from this moment to the recording's end. The world must keep its tracks.
skulk_status session_save_rest(session *session, const char *path, skulk_error *error);

/// The agent with this serial; a zeroed one if it is not there.
skulk_agent session_agent(session *session, uint64_t serial);
/// The level that is in play, or NULL in a game's recording. It lasts until the session next changes.
const skulk_level *session_level(const session *session);
const char *session_title(const session *session);

static inline bool session_plays_game(const session *session) { return session->game.replay != NULL; }

/// A game's steps may be of any length, so for its recording this is their mean.
double session_steps_per_second(const session *session);
/// How many steps there are in so many seconds, up to MOST_SECONDS. A game's recording has no more than its
/// own.
uint32_t session_steps_in(const session *session, double seconds);

#endif
