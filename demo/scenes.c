// Finds the scenes and behaviours that the menus offer.
#include "app.h"

#include "cli/lua_source.h"
#include "platform/files.h"

#include <string.h>

enum { LARGEST_LISTED = 1 << 20, MOST_LISTED = 500 };

typedef struct search {
    sandbox *app;
    const char *folder;
    menu_kind menu;
} search;

char *scenes_folder(void) {
    // Installed; in build/; and in a variant's folder under build/.
    static const char *const places[] = {"../share/skulk/scripts/scenes", "../scripts/scenes",
                                         "../../scripts/scenes"};
    static const char here[] = "scripts/scenes";
    if (system_stamp("scripts/scenes/zombies.lua").exists) return memory_copy_text(NULL, here);
    char *program = system_executable(NULL), *folder = NULL;
    for (size_t i = 0; program && !folder && i < COUNT_OF(places); i++) {
        folder = file_beside(NULL, program, places[i]);
        if (!folder || system_stamp(folder).is_folder) continue;
        memory_free(NULL, folder);
        folder = NULL;
    }
    memory_free(NULL, program);
    return folder;
}

static bool is_listed(const search *search, const char *name) {
    const name_set *items = &search->app->menu_items;
    for (size_t i = 0; i < items->names.count; i++)
        if (strcmp(file_name(items->names.items[i]), name) == 0) return true;
    return false;
}

static bool consider(void *user, const char *name) {
    const search *search = user;
    if (is_listed(search, name)) return true;
    char *path = file_join(NULL, search->folder, name);
    lua_source source = {0};
    if (path && lua_source_read_file(&source, path, LARGEST_LISTED)) {
        if (search->menu == MENU_SCENES && source.is_scene) name_set_add(&search->app->menu_items, path);
        if (search->menu == MENU_BEHAVIOURS && source.is_behaviour)
            name_set_add_span(&search->app->menu_items, name, strlen(name) - strlen(".lua"));
    }
    lua_source_free(&source);
    memory_free(NULL, path);
    return search->app->menu_items.names.count < MOST_LISTED;
}

static void look_in(sandbox *app, const char *folder) {
    search search = {app, folder, app->menu};
    if (folder) system_list_folder(folder, consider, &search, NULL);
}

void scenes_open_menu(sandbox *app, menu_kind menu) {
    name_set_free(&app->menu_items);
    app->menu = menu;
    app->menu_scroll = 0;

    // A game's scripts are out of reach, so its menu has the behaviours that have been seen.
    const palette *seen = &app->log.colours;
    for (size_t i = 0; menu == MENU_BEHAVIOURS && app_is_attached(app) && i < seen->schemes.count; i++)
        name_set_add(&app->menu_items, seen->schemes.items[i]->behaviour);
    if (menu == MENU_BEHAVIOURS) look_in(app, skulk_scene_folder(app->play->scene));
    if (menu != MENU_SCENES) return;
    char *own = file_folder(NULL, app->path), *samples = scenes_folder();
    look_in(app, own);
    look_in(app, samples);
    memory_free(NULL, own);
    memory_free(NULL, samples);
}
