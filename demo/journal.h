// What the sandbox remembers of a world's events. It is rebuilt by each replay, and never changes the run.
#ifndef SKULK_DEMO_JOURNAL_H
#define SKULK_DEMO_JOURNAL_H

#include "base/error.h"
#include "cli/name_set.h"
#include "cli/palette.h"
#include "effects.h"

enum { KEPT_CHANGES = 3, KEPT_MESSAGES = 4, REMARK_SIZE = 64, MESSAGE_SIZE = 400, PLAIN_HEALTH = 100 };

typedef struct state_change {
    double time;
    const char *from, *to, *cause; ///< `from` is NULL at the start.
} state_change;

/// What has happened to one agent.
typedef struct agent_history {
    uint64_t serial;
    state_change changes[KEPT_CHANGES]; ///< The newest first.
    uint32_t change_count;
    double full_health, last_health, hurt_at;
    double damage;            ///< Taken by an agent with no behaviour, for which the sandbox is the game.
    char remark[REMARK_SIZE]; ///< Its last log line, emit or action.
    double remark_until;
    bool is_speech;
} agent_history;

/// All that it takes to draw a body in a crowd, kept small so that ten thousand stay in the cache.
typedef struct body_style {
    uint64_t serial;  ///< 0 if it must be read again.
    const char *name; ///< What it is counted under; NULL for the hero.
    uint32_t colour;
    float radius;
} body_style;

typedef enum message_kind {
    MESSAGE_NOTE,
    MESSAGE_RELOAD,
    MESSAGE_REFUSAL, ///< Something that was asked for did not work.
    MESSAGE_FAULT    ///< A script's error. It stays until the next reload.
} message_kind;

typedef struct notice {
    message_kind kind;
    char text[MESSAGE_SIZE];
    uint32_t count;
    double age; ///< Seconds on the screen.
} notice;

/// A zeroed one is empty.
typedef struct journal {
    ARRAY(agent_history) histories; ///< By the agent's slot.
    ARRAY(body_style) styles;
    name_set texts; ///< What state changes point to, and other names that must last.
    palette colours;
    effect_list effects;
    notice messages[KEPT_MESSAGES]; ///< The oldest first.
    uint32_t message_count, fault_count;
    skulk_agent hero; ///< The first agent tagged "Player".
    bool is_lost;     ///< The hero has fallen, or has been removed.
    double lost_at;
} journal;

void journal_clear(journal *log);
/// A copy of what the journal says of this moment, which points into its `texts`. It is empty if memory ran
/// out.
skulk_bytes journal_remember(const journal *log);
/// Goes back to such a copy, once the world has. With an empty one, it knows only who the hero is.
void journal_recall(journal *log, skulk_world *world, skulk_bytes notes);
void journal_take(journal *log, lens lens, const skulk_event *event);
void journal_say(journal *log, message_kind kind, const char *format, ...) PRINTF_LIKE(3, 4);
/// Takes down the faults that are shown, and shows `problem`, unless that is NULL.
void journal_note_reload(journal *log, const char *problem);
/// Ages the messages, and drops those that have been shown for long enough.
void journal_age(journal *log, double seconds);

/// Lasts until the next call. NULL if memory ran out.
agent_history *journal_history(journal *log, skulk_agent agent);
/// As of the agent's last event or, with `afresh`, as of now.
body_style journal_style(journal *log, lens lens, skulk_agent id, bool afresh);
/// False if the agent has no health.
bool journal_health(journal *log, lens lens, const skulk_agent_view *agent, double *now, double *full);

#endif
