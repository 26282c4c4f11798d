// The list of what has changed, from which the crowd learns whose routes to look at.
#include "nav/changes.h"

void changes_add(nav *nav, ibox box, bool opened) {
    const prepared_level *level = nav->level;
    vec2 low = from_lattice(&level->lattice, (ipoint){box.low.x - 1, box.low.y - 1});
    vec2 high = from_lattice(&level->lattice, (ipoint){box.high.x + 1, box.high.y + 1});
    nav_change change = {{{low.x, low.y, level->bounds.low.z}, {high.x, high.y, level->bounds.high.z}},
                         opened};

    if (nav->changes.count == MOST_CHANGES) {
        const nav_change *last = &nav->changes.items[--nav->changes.count];
        change.box = box3_with(box3_with(change.box, last->box.low), last->box.high);
        change.opened |= last->opened;
    }
    nav->changes.items[nav->changes.count++] = change;
}

const nav_change *nav_changes(const nav *nav, uint32_t *count) {
    *count = nav->changes.count;
    return nav->changes.items;
}

void nav_forget_changes(nav *nav) { nav->changes.count = 0; }
