#include "nav/changes.h"

#include "level/grids.h"
#include "nav/carving.h"
#include "nav/state.h"

static void show(const nav *nav, ibox box, change_kind kind, change_visitor visitor) {
    const prepared_level *level = nav->level;
    vec2 low = from_lattice(&level->lattice, (ipoint){box.low.x - 1, box.low.y - 1});
    vec2 high = from_lattice(&level->lattice, (ipoint){box.high.x + 1, box.high.y + 1});
    nav_change change = {{{low.x, low.y, level->bounds.low.z}, {high.x, high.y, level->bounds.high.z}}, kind};
    visitor.visit(visitor.user, &change);
}

// Obstacles.

void changes_of_obstacle(const nav *nav, const obstacle_record *before, const obstacle_record *after,
                         change_visitor visitor) {
    const carved_mesh *current = nav_carved_base(nav);
    if (carving_holds(current, after)) show(nav, after->obstacle.box, CHANGE_CLOSED, visitor);
    if (carving_holds(current, before)) show(nav, before->obstacle.box, CHANGE_OPENED, visitor);
}

// Patches.

static ibox box_of_link(const prepared_level *level, const prepared_link *link) {
    return box_around(snap_to_lattice(&level->lattice, plan(link->from)),
                      snap_to_lattice(&level->lattice, plan(link->to)));
}

/// Who can pass a cell: 0 for nobody, 1 for those who fly, and 2 for all.
static int openness_of(uint8_t cell) { return (cell != SKULK_CELL_WALL) + (cell == SKULK_CELL_FLOOR); }

static void show_cells(const nav *nav, const level_patch *before, const level_patch *after,
                       change_visitor visitor) {
    const level_grid *grid = bare_level_grid(nav->natural);
    uint64_t id = before ? before->plan.id : after->plan.id;
    ipoint origin = {0, 0};
    cell_block_origin(id, &origin);
    uint8_t own[CELLS_PER_BLOCK];
    cell_block_read(grid, id, own);

    for (int32_t i = 0; i < CELLS_PER_BLOCK; i++) {
        int gain = openness_of(after ? after->plan.cells[i] : own[i]) -
                   openness_of(before ? before->plan.cells[i] : own[i]);
        if (gain == 0) continue;

        ibox box = grid_cell_box(grid, &nav->level->lattice, cell_of_block(origin, i));
        show(nav, box, gain > 0 ? CHANGE_CHEAPENED : CHANGE_CLOSED, visitor);
    }
}

static void show_edit(const nav *nav, const level_patch *patch, bool is_coming, change_visitor visitor) {
    if (!patch) return;

    ibox box = patch->key.box;
    for (uint32_t i = 0; i < patch->contents->links.count; i++)
        box = box_union(box, box_of_link(nav->level, &patch->contents->links.items[i]));

    // A floor may also cover an area that is cheaper than it.
    bool may_open = patch->may_open || patch->may_open_air;
    bool may_close = patch->may_close || (may_open && nav->has_shortcuts);
    if (is_coming ? may_close : may_open) show(nav, box, CHANGE_CLOSED, visitor);
    if (is_coming ? may_open : may_close) show(nav, box, CHANGE_CHEAPENED, visitor);
}

void changes_of_patch(const nav *nav, const level_patch *before, const level_patch *after,
                      change_visitor visitor) {
    ASSERT(before || after);
    if (!(before ? before : after)->contents) {
        show_cells(nav, before, after, visitor);
        return;
    }

    show_edit(nav, before, false, visitor);
    show_edit(nav, after, true, visitor);
}

// Costs.

/// `own` is the level's cost. It is below zero for a link that costs its length, which is not known here.
static void show_repricing(const nav *nav, ibox box, double own, double before, double after,
                           change_visitor visitor) {
    double old_cost = before < 0 ? own : before;
    double new_cost = after < 0 ? own : after;
    bool is_known = old_cost >= 0 && new_cost >= 0;

    bool may_be_dearer = is_known ? new_cost > old_cost : !isinf(old_cost);
    if (may_be_dearer) show(nav, box, CHANGE_CLOSED, visitor);

    bool may_be_cheaper = is_known ? new_cost < old_cost : !isinf(new_cost);
    bool may_be_below_own = after >= 0 && (own < 0 || after < own);
    if (may_be_cheaper) show(nav, box, may_be_below_own ? CHANGE_CHEAPENED : CHANGE_OPENED, visitor);
}

void changes_of_cost(const nav *nav, uint32_t name, double before, double after, change_visitor visitor) {
    const prepared_level *level = nav->level;
    for (uint32_t i = 0; i < level->areas.count; i++) {
        const prepared_area *area = &level->areas.items[i];
        if (area->name == name) show_repricing(nav, area->box, area->cost, before, after, visitor);
    }

    for (uint32_t i = 0; i < level->links.count; i++) {
        const prepared_link *link = &level->links.items[i];
        if (link->name == name)
            show_repricing(nav, box_of_link(level, link), link->cost, before, after, visitor);
    }
}

// The list.

static void add_to_list(void *user, const nav_change *change) {
    nav *nav = user;

    // The last few places are kept for the first change of each kind.
    bool is_full = nav->changes.count >= MOST_CHANGES - CHANGE_KINDS;
    for (uint32_t i = nav->changes.count; is_full && i-- > 0;) {
        nav_change *listed = &nav->changes.items[i];
        if (listed->kind != change->kind) continue;

        listed->box = box3_with(box3_with(listed->box, change->box.low), change->box.high);
        return;
    }

    ASSERT(nav->changes.count < MOST_CHANGES);
    nav->changes.items[nav->changes.count++] = *change;
}

change_visitor changes_lister(nav *nav) { return (change_visitor){add_to_list, nav}; }

void changes_list_rebuilt(nav *nav, ibox box) { show(nav, box, CHANGE_REBUILT, changes_lister(nav)); }

void changes_list_all_rebuilt(nav *nav, const changed_boxes *rebuilt, change_kind kind) {
    for (uint32_t i = 0; i < rebuilt->count; i++) show(nav, rebuilt->boxes[i], kind, changes_lister(nav));
}

const nav_change *nav_changes(const nav *nav, uint32_t *count) {
    *count = nav->changes.count;
    return nav->changes.items;
}

void nav_forget_changes(nav *nav) { nav->changes.count = 0; }
