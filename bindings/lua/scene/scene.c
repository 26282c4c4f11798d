// A scene's state: making it, reading it, calling into it, and freeing it.
#include "lua/scene/scene.h"

#include "lua/api/handles.h"
#include "lua/guard/memory.h"
#include "platform/files.h"
#include "platform/pool.h"

#include <string.h>

void skulk_scene_options_init_sized(skulk_scene_options *options, size_t size) {
    const skulk_scene_options defaults = {.watch = -1, .keep_tracks = -1};
    options_init(options, size, &defaults, sizeof defaults);
}

void(skulk_scene_options_init)(skulk_scene_options *options) {
    skulk_scene_options_init_sized(options, offsetof(skulk_scene_options, edition));
}

skulk_scene *scene_create(const skulk_scene_options *options) {
    skulk_scene *scene = memory_zeroed(options ? &options->allocator : NULL, 1, sizeof *scene);
    if (!scene) return NULL;

    if (options)
        scene->options = *options;
    else
        skulk_scene_options_init(&scene->options);
    scene->sources = (source_list){.memory = scene->options.allocator, .files = scene->options.files};
    return scene;
}

skulk_status skulk_scene_close(skulk_scene *scene) {
    if (!scene) return SKULK_OK;
    TRY(skulk_world_destroy(scene->world));

    // The finalizers of handles run as the guard closes, and must not reach the world.
    if (scene->bridge) scene->bridge->world = NULL;
    guard_close(&scene->guard);

    thread_pool_stop(&scene->jobs);
    skulk_level_destroy(scene->level);
    skulk_level_destroy(scene->next_level);
    skulk_bytes_free(&scene->kept_tiles);
    sources_free(&scene->sources);

    skulk_allocator memory = scene->options.allocator;
    memory_free(&memory, scene->path);
    memory_free(&memory, scene->level_file);
    memory_free(&memory, scene->title);
    memory_free(&memory, scene->folder);
    memory_free(&memory, scene);
    return SKULK_OK;
}

skulk_world *skulk_scene_world(const skulk_scene *scene) { return scene ? scene->world : NULL; }
skulk_scripts *skulk_scene_scripts(const skulk_scene *scene) { return scene ? scene->scripts : NULL; }
const skulk_level *skulk_scene_level(const skulk_scene *scene) { return scene ? scene->level : NULL; }
const char *skulk_scene_title(const skulk_scene *scene) { return scene ? scene->title : NULL; }
const char *skulk_scene_folder(const skulk_scene *scene) { return scene ? scene->folder : NULL; }
size_t skulk_scene_spawn_count(const skulk_scene *scene) { return scene ? scene->spawn_count : 0; }

const skulk_spawn *skulk_scene_spawn(const skulk_scene *scene, size_t index) {
    return index < skulk_scene_spawn_count(scene) ? &scene->spawns[index] : NULL;
}

void scene_commit_level(skulk_scene *scene) {
    ASSERT(scene->next_level);
    skulk_level_destroy(scene->level);
    scene->level = scene->next_level;
    scene->next_level = NULL;
}

// Calls and their errors

// A host's own code needs no guard.
static skulk_status call_in_host_state(lua_State *L, lua_CFunction function, void *context,
                                       skulk_error *error) {
    if (!lua_checkstack(L, 2)) return error_no_memory(error);
    lua_pushcfunction(L, function);
    lua_pushlightuserdata(L, context);
    if (lua_pcall(L, 1, 0, 0) == LUA_OK) return SKULK_OK;

    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is no string";
    error_write(error, SKULK_BAD_DATA, "%s", message);
    lua_pop(L, 1);
    return SKULK_BAD_DATA;
}

skulk_status scene_call(skulk_scene *scene, lua_CFunction function, void *context, skulk_error *error) {
    scene->raised_status = SKULK_BAD_DATA;
    skulk_status status;
    if (scene->guard.L) {
        guard_collect_some(&scene->guard);
        status = guard_call(&scene->guard, function, context, LOAD_BUDGET, error);
    } else {
        status = call_in_host_state(scene->thread, function, context, error);
    }
    if (status != SKULK_BAD_DATA) return status;

    error->status = scene->raised_status;
    return error->status;
}

void scene_raise(lua_State *L, skulk_scene *scene, const skulk_error *error) {
    scene->raised_status = error->status;
    lua_pushstring(L, error->message);
    lua_error(L);
}

void scene_try(lua_State *L, skulk_scene *scene, skulk_status status, const char *what) {
    if (status == SKULK_OK) return;
    const char *message = skulk_world_error(scene->world);

    // A script's own error, which comes as SKULK_BAD_DATA, starts with its file and line already.
    skulk_error error;
    if (what && status != SKULK_BAD_DATA)
        error_write(&error, status, "%s: %s", what, message);
    else
        error_write(&error, status, "%s", message);
    scene_raise(L, scene, &error);
}

// Whether the text starts like "name.extension:", with no quotation mark or bracket in that.
static bool starts_with_file(const char *text) {
    size_t length = strcspn(text, ":\"[");
    return text[length] == ':' && memchr(text, '.', length);
}

skulk_status scene_blame_file(const char *path, skulk_error *error) {
    skulk_status status = error->status;
    bool names_file = strncmp(error->message, path, strlen(path)) == 0 || starts_with_file(error->message);
    if (!names_file) error_write(error, status, "%s: %s", path, error->message);
    return status;
}

// Values in the scene's state

int scene_push_anchors(lua_State *L, const skulk_scene *scene) {
    handles_push_world(L, scene->bridge);
    lua_getiuservalue(L, -1, WORLD_FREE_USER_VALUE);
    lua_remove(L, -2);
    ASSERT(lua_istable(L, -1));
    return lua_gettop(L);
}

const char *scene_push_path(lua_State *L, const skulk_scene *scene, const char *name) {
    if (!scene->path || file_is_absolute(name)) return lua_pushstring(L, name);

    size_t folder_length = (size_t)(file_name(scene->path) - scene->path);
    lua_pushlstring(L, scene->path, folder_length);
    lua_pushstring(L, name);
    lua_concat(L, 2);
    return lua_tostring(L, -1);
}

char *scene_copy_text(lua_State *L, const skulk_scene *scene, const char *text) {
    char *copy = memory_copy_text(&scene->options.allocator, text);
    if (!copy) stack_raise_no_memory(L);
    return copy;
}
