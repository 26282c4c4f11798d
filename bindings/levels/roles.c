// The table of names that have a role.
#include "levels/roles.h"

#include "base/memory.h"
#include "platform/ascii.h"
#include "platform/text.h"

#include <string.h>

level_role role_of_name(const char *name, uint32_t edition) {
    static const struct {
        const char *name;
        level_role role;
        uint32_t edition;
    } roles[] = {
        {"wall", AS_WALL, 1},       {"walls", AS_WALL, 1},    {"collision", AS_WALL, 1},
        {"collisions", AS_WALL, 2}, {"collider", AS_WALL, 2}, {"colliders", AS_WALL, 2},
        {"pit", AS_PIT, 2},         {"pits", AS_PIT, 2},      {"area", AS_AREA, 2},
        {"areas", AS_AREA, 2},      {"link", AS_LINK, 2},     {"links", AS_LINK, 2},
    };

    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (edition >= roles[i].edition && text_same_any_case(name, roles[i].name)) return roles[i].role;
    return AS_NOTHING;
}

const char *role_word(level_role role) {
    static const char *const words[] = {
        [AS_NOTHING] = "nothing", [AS_WALL] = "wall", [AS_PIT] = "pit",
        [AS_AREA] = "area",       [AS_LINK] = "link",
    };
    return words[role];
}

// Whether `text` starts so in any letter case. `start` is in lower case.
static bool starts_with(const char *text, const char *start) {
    for (; *start; text++, start++)
        if (ascii_to_lower(*text) != *start) return false;
    return true;
}

bool name_contains(const char *name, const char *word) {
    for (; *name; name++)
        if (starts_with(name, word)) return true;
    return false;
}

// Whether a name says "wall" and nothing else: "Walls 2" and "wall_layer" do, and "Wall lamps" does not.
static bool is_only_of_walls(const char *name) {
    static const char *const words[] = {"walls", "wall", "layer", "tiles"};
    static const char filler[] = " _-.0123456789";
    if (!name_contains(name, "wall")) return false;

    for (name += strspn(name, filler); *name; name += strspn(name, filler)) {
        size_t i = 0;
        while (i < COUNT_OF(words) && !starts_with(name, words[i])) i++;
        if (i == COUNT_OF(words)) return false;
        name += strlen(words[i]);
    }
    return true;
}

bool name_suggests_collision(const char *name) {
    static const char *const stems[] = {"collis", "collid",  "blocked", "blocker", "blocking", "obstacle",
                                        "solid",  "barrier", "impass",  "nowalk",  "unwalk"};
    if (is_only_of_walls(name)) return true;

    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (name_contains(name, stems[i])) return true;
    return false;
}

bool flag_suggests_collision(const char *name, bool value) {
    bool is_denial = starts_with(name, "no") || starts_with(name, "un");
    if (name_contains(name, "walkable") || text_same_any_case(name, "passable")) return value == is_denial;
    return value && !is_denial && name_suggests_collision(name);
}

bool name_is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_same_any_case(name, names[i])) return true;
    return false;
}
