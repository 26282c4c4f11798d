// Tells a script engine's debugger of states and faults as they happen, and shows it the tracks.
#ifndef SKULK_BRAIN_MONITOR_H
#define SKULK_BRAIN_MONITOR_H

#include "brain/types.h"

#include <skulk/monitor.h>

typedef struct monitor {
    skulk_monitor *function; ///< NULL if there is none.
    void *user;
} monitor;

typedef void engine_track_visitor(void *user, const skulk_engine_track *track);

void monitor_set(brain *brain, monitor monitor);

/// Calls the monitor, if there is one. That may remove or fault any agent, as a behaviour's code may.
void monitor_notify(brain *brain, skulk_milestone milestone, const agent *agent, const char *text,
                    const char *where);

void monitor_show_tracks(const brain *brain, const agent *agent, engine_track_visitor *visit, void *user);

#endif
