// The sandbox: a session, the window that shows it, and what the person at it has chosen.
#ifndef SKULK_DEMO_APP_H
#define SKULK_DEMO_APP_H

#include "cli/open.h"
#include "journal.h"
#include "paint/screen.h"
#include "paint/widgets.h"
#include "session/client.h"
#include "stage/camera.h"

typedef enum overlay {
    OVERLAY_MESH,
    OVERLAY_PATHS,
    OVERLAY_VELOCITIES,
    OVERLAY_CLAIMS,
    OVERLAY_SENSES,
    OVERLAY_RANGES,
    OVERLAY_LABELS,
    OVERLAY_TIMINGS,
    OVERLAYS
} overlay;

typedef enum menu_kind { MENU_NONE, MENU_SCENES, MENU_BEHAVIOURS, MENU_KEYS } menu_kind;
typedef enum tool_kind { TOOL_NONE, TOOL_OBSTACLE, TOOL_AGENT } tool_kind;
typedef enum hover_kind { HOVER_FLOOR, HOVER_AGENT, HOVER_OBSTACLE, HOVER_WALL } hover_kind;

/// What is under the pointer.
typedef struct hover_target {
    hover_kind kind;
    uint64_t subject; ///< As in an input.
    skulk_vec at;     ///< Where an agent or an obstacle is, from above.
} hover_target;

/// A press of a mouse button on the stage, until its release.
typedef struct gesture {
    bool is_held, is_drag;
    hover_target held;
    point start, last;
    skulk_vec from, reached; ///< From above: where it began, and how far it has been carried out.
} gesture;

/// A body that is in view.
typedef struct dot {
    skulk_agent id;
    point at;
    float radius;
    uint32_t colour;
} dot;

/// A body that is drawn in detail: each one in view or, in a crowd, the hero and the chosen agent.
typedef struct figure {
    skulk_agent_view agent;
    point at;
    float radius;
    uint32_t colour;
    box bar; ///< Where its health has been drawn; empty if it has not.
} figure;

enum { MOST_TALLIES = 12, MOST_TIMINGS = 12 };

/// How many bodies are in one state.
typedef struct tally {
    const char *name;
    uint32_t colour, count;
} tally;

typedef struct timing {
    char name[WIDGET_NAME_SIZE];
    bool is_behaviour;
    double seconds, wakes; ///< Smoothed over the last steps.
} timing;

/// A mark that spreads and fades where something was done.
typedef struct ripple {
    skulk_vec at;
    double reach, age;
    uint32_t colour;
} ripple;

/// A running game that the sandbox shows.
typedef struct attachment {
    struct remote *remote; ///< NULL if the sandbox plays a scene of its own.
    game_address address;
    char title[WIDGET_NAME_SIZE];
    bool is_lost; ///< The game has gone. What it last showed stays, and the sandbox tries to get back in.
    double next_try_time;
} attachment;

/// Zero it, open its screen, then open a scene. It must stay where it is.
typedef struct sandbox {
    screen screen;
    widgets ui;
    session *play; ///< Zeroed while the sandbox is attached.
    attachment game;
    journal log;
    char *path;
    bool has_seed, watches_recordings, prints_states;
    int64_t seed;
    bool is_done;

    // Time. Going back and opening replace the world, so they wait for the start of a frame.
    bool is_paused, is_seeking, wants_step;
    uint32_t sought;
    char *next_path;
    int pace; ///< The speed is 2 to this power.
    double owed_steps, since_watch;

    // The view. `dots`, `figures` and `tallies` last for one frame.
    box stage;
    camera view;
    bool overlays[OVERLAYS];
    ARRAY(dot) dots;
    ARRAY(figure) figures;
    ARRAY(skulk_agent) ids;
    ARRAY(skulk_vec) positions;
    tally tallies[MOST_TALLIES];
    size_t tally_count, body_count, frames;
    timing timings[MOST_TIMINGS];
    size_t timing_count;
    double draw_seconds, frame_seconds;
    ripple mark;

    // Choices.
    uint64_t chosen; ///< An agent's serial, which stays good across a replay; or 0.
    bool follows_chosen, hero_follows_pointer, owes_walk;
    skulk_vec walked_to;
    uint32_t walked_at;
    float scroll, menu_scroll, verdicts_height, changes_height;
    menu_kind menu;
    name_set menu_items;
    tool_kind tool;
    char *behaviour; ///< To spawn.
    gesture gesture;
} sandbox;

/// False in a game's recording, which can only be looked at.
static inline bool app_can_edit(const sandbox *app) { return !session_plays_game(app->play); }

static inline bool app_is_attached(const sandbox *app) { return app->game.remote != NULL; }

/// All that is shown of the world is read through this.
static inline lens app_lens(const sandbox *app) { return (lens){app->play->world, app->game.remote}; }

// app.c
const char *app_title(const sandbox *app);
void app_show_usual_overlays(sandbox *app);
/// Fits the view to a world that has just been opened, and chooses an agent.
void app_show_new_scene(sandbox *app);
skulk_status app_open(sandbox *app, const char *path, skulk_error *error);
void app_open_later(sandbox *app, const char *path);
void app_close(sandbox *app);
/// Takes input, plays on by `seconds`, draws, and shows.
skulk_status app_frame(sandbox *app, double seconds, skulk_error *error);
/// Draws a frame, and acts on the input that it has taken.
skulk_status app_draw(sandbox *app, skulk_error *error);
/// Gives the session an input. A refusal is shown.
bool app_do(sandbox *app, input item);
/// False if that agent is not there.
bool app_read(sandbox *app, uint64_t serial, skulk_agent_view *out);
void app_choose(sandbox *app, uint64_t serial);

// attached.c
/// Shows a running game, in a sandbox that has opened nothing. It waits for the game's first replies.
skulk_status attached_open(sandbox *app, const game_address *address, skulk_error *error);
void attached_close(sandbox *app);
/// These two come before and after each frame is drawn.
void attached_receive(sandbox *app);
void attached_request(sandbox *app);
/// As app_do. The game's refusal comes later.
bool attached_do(sandbox *app, input item);
void attached_save_recording(sandbox *app);

// unattended.c
/// Chooses an enemy that is worth a look.
void unattended_choose(sandbox *app);
/// Plays at full speed, prints each change of state, and draws the last moment or the liveliest.
skulk_status unattended_play(sandbox *app, uint32_t steps, bool picks_moment, skulk_error *error);

// clock.c
enum { SLOWEST_PACE = -3, FASTEST_PACE = 3 };
void clock_advance(sandbox *app, double seconds);
/// Pauses, and goes to a moment of the recording, or the nearest one.
void clock_seek(sandbox *app, double step);
/// Where the clock is, or is on its way to.
uint32_t clock_step(const sandbox *app);
void clock_change_pace(sandbox *app, int by);
/// Adds the last step's timings to those that are shown.
void clock_note_timings(sandbox *app);

// recordings.c
/// With `starts_here` it saves the run from the moment shown on, and else up to that moment.
void recordings_save(sandbox *app, bool starts_here);
/// Finds a name such as "`source`-1.skrec" that is free in the current folder.
void recordings_choose_name(const char *source, char path[MESSAGE_SIZE]);
/// Says that a recording has been saved, or why not.
void recordings_report(sandbox *app, const char *path, skulk_status status, const skulk_error *error);

// scenes.c
/// The folder of the scenes that come with Skulk, as a new string; NULL if it is not to be found.
char *scenes_folder(void);
/// Fills `menu_items`, and opens the menu.
void scenes_open_menu(sandbox *app, menu_kind menu);

#endif
