// Decides when to reload the scripts, and a scene's level with them. skulk_scripts_reload is here too.
#ifndef SKULK_LUA_ENGINE_RELOAD_H
#define SKULK_LUA_ENGINE_RELOAD_H

#include "lua/engine/scripts.h"

/// Starts the clock for polls. Steps make them only if `is_watching`.
void reload_init(skulk_scripts *scripts, bool is_watching);

/// From now on, `rebuild` is called with `user` when any of `sources` has changed. The list stays the
/// caller's, and must outlast the scripts.
void reload_watch_level(skulk_scripts *scripts, source_list *sources,
                        skulk_status (*rebuild)(void *user, skulk_error *error), void *user);

/// Has the next reload take in a text that the host has given.
void reload_note_added_source(skulk_scripts *scripts);

/// Sets the engine's `before_step`.
void reload_set_callbacks(skulk_engine *engine);

/// Reloads the scripts, and not the level. A failure is an event too if a file `has_changed`.
skulk_status reload_scripts(skulk_scripts *scripts, bool has_changed, skulk_error *error);

#endif
