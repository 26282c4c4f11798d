/// Behaviours in Lua 5.4. They run in a Lua state of the world's own, so the host needs no Lua headers. The
/// message of a failure is in skulk_world_error.
#ifndef SKULK_SCRIPTS_H
#define SKULK_SCRIPTS_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Belongs to its world, and goes with it.
typedef struct skulk_scripts skulk_scripts;

/// Fill it with skulk_scripts_options_init. docs/limits.md has the defaults.
typedef struct skulk_scripts_options {
    size_t size;
    skulk_files files;
    bool watch;            ///< Steps reload changed files unasked.
    bool trusted;          ///< Gives scripts `io`, `os` and `debug`, and with them the power to end the game.
    size_t memory_limit;   ///< Bytes, for all of the world's Lua.
    uint64_t agent_budget; ///< Lua instructions that one agent may run in a step before it is faulted.
    uint64_t step_budget;  ///< The same for all agents together; the rest then wait for the next step.
    /// 1 makes tracks outlive reloads and saves, and 0 restarts them. -1, the default, leaves it to the
    /// edition.
    int keep_tracks;
} skulk_scripts_options;

// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_scripts_options_init(skulk_scripts_options *options);
SKULK_API void skulk_scripts_options_init_sized(skulk_scripts_options *options, size_t size);
#define skulk_scripts_options_init(options) \
    skulk_scripts_options_init_sized(options, sizeof(skulk_scripts_options))

/// From now on, the behaviour "zombie" is `folder`/zombie.lua, read when it is first spawned. `folder`,
/// `options` and `out` may each be NULL.
SKULK_API skulk_status skulk_scripts_open(skulk_world *world, const char *folder,
                                          const skulk_scripts_options *options, skulk_scripts **out);

/// Gives the text of the behaviour or module `name`, in place of a file. New text counts at the next reload.
SKULK_API skulk_status skulk_scripts_add_source(skulk_scripts *scripts, const char *name, const char *text);

/// Reads changed files now. On failure the old code plays on, and the message is "file:line: message".
SKULK_API skulk_status skulk_scripts_reload(skulk_scripts *scripts);

/// Whether tracks outlive reloads and saves. They never do in a build with the system's Lua. False for NULL.
SKULK_API bool skulk_scripts_keeps_tracks(const skulk_scripts *scripts);

/// One call from a script to the host.
typedef struct skulk_host_call {
    skulk_world *world;
    skulk_agent agent; ///< Whose script calls; zeroed while a file loads.
    void *user;
    const skulk_value *arguments;
    size_t count;
    skulk_value result;      ///< What it points to must outlast the function's return; it is copied then.
    const skulk_value *more; ///< Further results, if there are any.
    size_t more_count;
    const char *error; ///< The same. Set it to raise an error in the script.
} skulk_host_call;

/// Lets scripts call `skulk.host.name(...)`. The function may use the world, but not step, save, load, reload
/// or destroy it.
SKULK_API skulk_status skulk_scripts_add_function(skulk_scripts *scripts, const char *name,
                                                  void (*function)(skulk_host_call *call), void *user);

/// The `restore_engine` of a replay whose scripts are Lua: see replay.h. The scripts that it opens are never
/// `trusted`, and read no file.
SKULK_API skulk_status skulk_scripts_restore(skulk_world *world, skulk_value description);

#ifdef __cplusplus
}
#endif
#endif
