/// Finding out why an agent does what it does, and drawing for oneself. docs/debugging.md has examples.
#ifndef SKULK_DEBUG_H
#define SKULK_DEBUG_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What a rule, a wait or a part of a condition comes to now. No text but `go` is ever NULL.
typedef struct skulk_verdict {
    const char *text;  ///< As a script would write it, such as `within("reach")`.
    const char *why;   ///< Such as "no target", "1.30 > 1.2" or "a wall is between".
    const char *where; ///< "file:line", or "".
    const char *state; ///< The state that the rule or the track belongs to.
    const char *go;    ///< Where a rule leads; NULL for a wait or a part.
    uint32_t depth;    ///< 0 for a rule or a wait. Its parts, or its branches, follow it one deeper.
    bool holds;
    bool is_known; ///< False if the answer is up to code that has not been asked. `holds` is then false too.
} skulk_verdict;

/// Lists the agent's live rules and waits, from its outermost state inward, and then its last move if that
/// failed. The list lasts until the next. It runs no script and changes no run, so a `test` gives its last
/// answer. Fails with SKULK_BUSY from inside a callback.
SKULK_API skulk_status skulk_agent_explain(skulk_world *world, skulk_agent agent,
                                           const skulk_verdict **verdicts, size_t *count);

/// A point, a line, an outline or a text. Fill it with skulk_sketch_init.
typedef struct skulk_sketch {
    size_t size;
    const skulk_vec *points; ///< One makes a cross, two a line, and more a closed outline.
    size_t point_count;
    const char *text; ///< Stands at the first point or, with no points, at the agent. May be NULL.
    uint32_t colour;  ///< 0xRRGGBBAA.
    double seconds;   ///< How long it stays. With 0, the default, it goes when the next step begins.
} skulk_sketch;

SKULK_API void skulk_sketch_init(skulk_sketch *sketch);

/// Reads "#rrggbb", "#rrggbbaa", or blue, yellow, red, green, orange, purple, grey or white. 0 for any other.
SKULK_API uint32_t skulk_colour(const char *name);

/// Has skulk_world_draw show a sketch as the agent's. It is neither saved nor hashed. What there is no room
/// for is left out, and that is no failure.
SKULK_API skulk_status skulk_agent_draw(skulk_world *world, skulk_agent agent, const skulk_sketch *sketch);

/// A number that changes whenever the level's shapes may have, so that a renderer can keep them till then.
SKULK_API uint64_t skulk_inspect_level_version(const skulk_world *world);

/// For those who write a debugger; skulk_world_listen is one. Fill it with skulk_observer_init. Any function
/// may be NULL.
typedef struct skulk_observer {
    size_t size;
    void *user;
    /// Each skulk_world_step starts here. It may use the world as a host does, but not step or destroy it.
    /// With false the step is left out, and succeeds.
    bool (*before_step)(void *user);
    /// Sees each event as it is queued for the host. It must not call Skulk.
    void (*event)(void *user, const skulk_event *event);
    /// The observer is being replaced, or the world destroyed.
    void (*close)(void *user);
} skulk_observer;

SKULK_API void skulk_observer_init(skulk_observer *observer);

/// A world has one observer at most. NULL stands for none.
SKULK_API skulk_status skulk_world_set_observer(skulk_world *world, const skulk_observer *observer);
SKULK_API const skulk_observer *skulk_world_observer(const skulk_world *world);

#ifdef __cplusplus
}
#endif
#endif
