// Puts a scene's world on its edited level. Those who are in play stay as they are.
#include "lua/api/convert.h"
#include "lua/scene/scene.h"
#include "platform/files.h"

#include <string.h>

typedef struct rebuilding {
    skulk_scene *scene;
    bool has_new_spawns;
} rebuilding;

static bool same_entries(const skulk_entry *a, const skulk_entry *b, size_t count);

static bool same_value(skulk_value a, skulk_value b) {
    if (a.kind != b.kind) return false;
    switch (a.kind) {
    case SKULK_BOOLEAN: return a.as.boolean == b.as.boolean;
    case SKULK_STRING:
        return a.as.string.length == b.as.string.length &&
               memcmp(a.as.string.text, b.as.string.text, a.as.string.length) == 0;
    case SKULK_POINT:
        return a.as.point.x == b.as.point.x && a.as.point.y == b.as.point.y && a.as.point.z == b.as.point.z;
    case SKULK_TABLE:
        return a.as.table.count == b.as.table.count &&
               same_entries(a.as.table.entries, b.as.table.entries, a.as.table.count);
    default: return skulk_value_number(a, 0) == skulk_value_number(b, 0);
    }
}

static bool same_entries(const skulk_entry *a, const skulk_entry *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!same_value(a[i].key, b[i].key) || !same_value(a[i].value, b[i].value)) return false;
    return true;
}

static bool same_spawn(const skulk_spawn *a, const skulk_spawn *b) {
    return a->has_body == b->has_body && same_value(skulk_point(a->at), skulk_point(b->at)) &&
           same_value(skulk_string(a->behaviour), skulk_string(b->behaviour)) &&
           same_value(skulk_string(a->tag), skulk_string(b->tag)) &&
           same_value(skulk_table(a->fields, a->field_count), skulk_table(b->fields, b->field_count));
}

static bool have_same_spawns(const skulk_level *a, const skulk_level *b) {
    size_t count = skulk_level_spawn_count(a);
    bool is_same = count == skulk_level_spawn_count(b);
    for (size_t i = 0; is_same && i < count; i++)
        is_same = same_spawn(skulk_level_spawn(a, i), skulk_level_spawn(b, i));
    return is_same;
}

static bool has_same_agents(lua_State *L, skulk_scene *scene, int table) {
    size_t count;
    const skulk_spawn *spawns = scene_read_spawns(L, scene, table, &count);
    bool is_same = count == scene->spawn_count;
    for (size_t i = 0; is_same && i < count; i++) is_same = same_spawn(&spawns[i], &scene->spawns[i]);
    return is_same;
}

static int run_rebuild(lua_State *L) {
    rebuilding *job = lua_touserdata(L, 1);
    skulk_scene *scene = job->scene;
    if (scene->path) {
        scene_run_file(L, scene);
        job->has_new_spawns = !has_same_agents(L, scene, 2);
        lua_settop(L, 2);
    } else {
        lua_getfield(L, scene_push_kept(L, scene), "table");
    }
    check_push_option(L, -1, "level", LUA_TNONE);
    scene_read_level(L, scene, -1);
    scene_try(L, scene, skulk_world_set_level(scene->world, scene->next_level), NULL);
    job->has_new_spawns |= !have_same_spawns(scene->level, scene->next_level);
    skulk_level_destroy(scene->level);
    scene->level = scene->next_level;
    scene->next_level = NULL;
    return 0;
}

skulk_status scene_rebuild_level(void *user, skulk_error *error) {
    skulk_scene *scene = user;
    rebuilding job = {.scene = scene};
    skulk_status status = scene_call(scene, run_rebuild, &job, error);
    const char *path = scene->level_file ? scene->level_file : scene->path ? scene->path : "the level";
    if (status != SKULK_OK) return scene_name_file(path, error);
    skulk_engine_report(scene->world, SKULK_EVENT_RELOAD, file_name(path));
    if (job.has_new_spawns)
        skulk_engine_report(scene->world, SKULK_EVENT_LOG,
                            "the spawns have changed; start the scene again to see them");
    return SKULK_OK;
}
