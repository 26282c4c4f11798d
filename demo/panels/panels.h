// What surrounds the stage, and what floats over it.
#ifndef SKULK_DEMO_PANELS_H
#define SKULK_DEMO_PANELS_H

#include "app.h"

#define ARROW "\xE2\x86\x92"
#define TIMES "\xC3\x97"

enum { LABEL_SIZE = 256 };

void panel_top_bar(sandbox *app, box area);
void panel_menu(sandbox *app);
void panel_timeline(sandbox *app, box area);
void panel_hud(sandbox *app);
void panel_inspector(sandbox *app, box area);

/// The most used keys, in a row along the foot of the stage; and all of them.
void panel_key_strip(sandbox *app);
void panel_key_list(sandbox *app);

// These draw from the top of `area`, and return the height that they took.
float panel_diagram(sandbox *app, const skulk_agent_view *agent, box area);
float panel_verdicts(sandbox *app, const skulk_agent_view *agent, box area);
float panel_fields(sandbox *app, const skulk_agent_view *agent, box area);

/// Leaves the folders out of a "file:line" at the start of `text`.
const char *without_folders(const char *text);
/// As 1:07.5.
const char *clock_text(double seconds, char out[LABEL_SIZE]);

#endif
