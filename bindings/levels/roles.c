// The table of names that have a role.
#include "levels/roles.h"

#include "base/memory.h"
#include "platform/text.h"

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

// `start` is in lower case, and has only letters.
static bool starts_with(const char *text, const char *start) {
    for (; *start; text++, start++)
        if (*text != *start && *text != *start - 'a' + 'A') return false;
    return true;
}

bool name_contains(const char *name, const char *word) {
    for (; *name; name++)
        if (starts_with(name, word)) return true;
    return false;
}

bool name_suggests_collision(const char *name) {
    static const char *const stems[] = {"collis", "collid", "blocked", "blocking", "obstacle", "solid"};

    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (name_contains(name, stems[i])) return true;
    return false;
}

bool name_is_among(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_same_any_case(name, names[i])) return true;
    return false;
}
