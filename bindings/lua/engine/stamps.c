// The public calls by which a host tells `watch` whether its files have changed.
#include "lua/engine/scripts.h"

#include <skulk/extend.h>

skulk_status skulk_scripts_set_stamps(skulk_scripts *scripts,
                                      uint64_t (*stamp)(void *user, const char *path)) {
    if (!scripts) return SKULK_INVALID;

    scripts->sources.host_stamp = stamp;
    if (scripts->reload.level.sources) scripts->reload.level.sources->host_stamp = stamp;
    return SKULK_OK;
}

uint64_t skulk_file_stamp(const char *path) {
    file_stamp stamp = path ? system_stamp(path) : (file_stamp){0};
    if (!stamp.exists) return 0;

    const uint64_t parts[] = {(uint64_t)stamp.modified, (uint64_t)stamp.changed, stamp.size, stamp.inode};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        hash = (hash ^ parts[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 29;
    }
    return hash | 1;
}
