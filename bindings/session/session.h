// A scene in play, with the part of the host that the command and the sandbox share. The world is a function
// of the recording alone: files are served from it, and every change goes through it, so that playing it
// again from the first step gives the same world to the bit.
#ifndef SKULK_SESSION_SESSION_H
#define SKULK_SESSION_SESSION_H

#include "session/outcome.h"
#include "session/recording.h"

#include <skulk/skulk.h>

typedef struct session_listener {
    void (*event)(void *user, const skulk_event *event);
    void (*restarted)(void *user); ///< The world is a new one, at its first step. May be NULL.
    /// Files have been read again, and their events follow. `problem` is NULL if all are good. May be NULL.
    void (*reloaded)(void *user, const char *problem);
    void *user;
    void (*progress)(void *user, double done); ///< A level is being baked. May be NULL.
} session_listener;

typedef struct pending_action {
    uint64_t id;
    double due;
} pending_action;

typedef struct block {
    skulk_obstacle id;
    skulk_vec at;
    double width; ///< 0 once it is gone.
} block;

typedef struct session {
    recording tape;
    session_listener listener;
    bool is_replay;    ///< It came from a file.
    bool follows_disk; ///< Files may be read from the disk, and session_watch looks there.

    skulk_scene *scene;
    skulk_world *world;
    skulk_level *edited; ///< The scene's level with walls moved; NULL until one is.
    uint32_t step;
    size_t next_input;
    bool has_refused_file;         ///< One was there, but too large or unreadable.
    bool may_be_stale;             ///< Since going back, the files have not been compared with the disk.
    ARRAY(pending_action) actions; ///< In the order of their ids.
    ARRAY(block) blocks;
} session;

/// Opens a scene, a level or a recording into a zeroed `play`, which must then stay where it is. Set
/// `listener` and the tape's seed first; `follows_disk` matters only for a recording. Close it also on
/// failure. Events wait for session_settle or the first step.
skulk_status session_open(session *play, const char *path, skulk_error *error);
void session_close(session *play);

/// Applies the recorded inputs that are due, and hands out events.
void session_settle(session *play);
skulk_status session_step(session *play, skulk_error *error);
/// Goes back to the first step, and keeps the recording. On failure the world is as it was.
skulk_status session_restart(session *play, skulk_error *error);

/// Does something new now. If it works it is recorded, in place of all that was recorded after this moment.
skulk_status session_input(session *play, input item, skulk_error *error);
/// Reloads files that differ on the disk. In the past, later reloads are forgotten, and other inputs kept.
skulk_status session_watch(session *play, skulk_error *error);
/// Writes the run up to this moment.
skulk_status session_save(session *play, const char *path, skulk_error *error);

/// The agent with this serial; a zeroed one if it is not there.
skulk_agent session_agent(session *play, uint64_t serial);
const skulk_level *session_level(const session *play);
/// Carries out an input. It is for session.c; others call session_input.
skulk_status session_apply(session *play, const input *item, skulk_error *error);

#endif
