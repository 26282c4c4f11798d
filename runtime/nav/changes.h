// Works out where a change of an obstacle, a patch or a cost matters to paths, and keeps the list that
// nav_changes gives.
#ifndef SKULK_NAV_CHANGES_H
#define SKULK_NAV_CHANGES_H

#include "mesh/patch.h"
#include "nav/nav.h"
#include "nav/obstacle_list.h"
#include "path/roadmap.h"

typedef struct change_visitor {
    void (*visit)(void *user, const nav_change *change);
    void *user;
} change_visitor;

/// Shows what replacing one record of an obstacle by another does. Either may be NULL. A record that touches
/// no floor or pit does nothing.
void changes_of_obstacle(const nav *nav, const obstacle_record *before, const obstacle_record *after,
                         change_visitor visitor);

/// The same for a patch.
void changes_of_patch(const nav *nav, const level_patch *before, const level_patch *after,
                      change_visitor visitor);

/// Shows what repricing a name does. A cost is below zero for the level's own.
void changes_of_cost(const nav *nav, uint32_t name, double before, double after, change_visitor visitor);

/// A visitor that adds to the nav's list. That always has room: when it is full, a box of the same kind
/// grows.
change_visitor changes_lister(nav *nav);

/// These two add to the nav's list that faces have been rebuilt: in one box, or in each of several.
void changes_list_rebuilt(nav *nav, ibox box);
void changes_list_all_rebuilt(nav *nav, const changed_boxes *rebuilt, change_kind kind);

#endif
