// The hero's abilities. Its field `abilities` lists the names of events, and each gets a key that sends the
// hero that event, with the point under the mouse as its data.
#include "stage/stage.h"

static const struct {
    SDL_Keycode code;
    const char *cap;
} KEYS[MOST_ABILITIES] = {{SDLK_q, "Q"}, {SDLK_e, "E"}, {SDLK_t, "T"}, {SDLK_g, "G"}};

size_t abilities_list(sandbox *app, ability out[MOST_ABILITIES]) {
    skulk_value list = skulk_nil();
    if (app->log.hero.serial) skulk_agent_get(app->play->world, app->log.hero, "abilities", &list);

    size_t count = 0;
    for (size_t i = 0; list.kind == SKULK_TABLE && i < list.as.table.count && count < MOST_ABILITIES; i++) {
        skulk_value name = list.as.table.entries[i].value;
        if (name.kind != SKULK_STRING) continue;

        out[count].key = KEYS[count].cap;
        SDL_utf8strlcpy(out[count].event, name.as.string.text, sizeof out[count].event);
        count++;
    }
    return count;
}

void abilities_use(sandbox *app, size_t index) {
    ability abilities[MOST_ABILITIES];
    if (index < abilities_list(app, abilities)) hero_send_pointer(app, abilities[index].event);
}

void abilities_take_key(sandbox *app, SDL_Keycode key) {
    for (size_t i = 0; i < MOST_ABILITIES; i++)
        if (key == KEYS[i].code) abilities_use(app, i);
}
