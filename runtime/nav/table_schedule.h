// When an edited level gets its tables. Once no edit has come for a while, each step builds a slice of them:
// the labels for one radius after another, and then their bounds.
//
// Either is *due* once the steps have allowed all the work that it takes. A run may depend on it only from
// then on, even if it was ready sooner. So the schedule is part of the run, and a save holds it.
#ifndef SKULK_NAV_TABLE_SCHEDULE_H
#define SKULK_NAV_TABLE_SCHEDULE_H

#include "nav/nav.h"

enum { MOST_SCHEDULED_TABLES = 4 };

typedef struct scheduled_table {
    double radius;
    int64_t work; ///< That has been allowed for it so far.
} scheduled_table;

/// A zeroed one is that of a level that has never been edited.
typedef struct table_schedule {
    double quiet_seconds; ///< Of play since the last edit.
    /// What building waits for beyond the least delay. It grows while edits keep coming too soon for the
    /// tables.
    double back_off_seconds;
    /// Since the last step an edit has come or gone, or a cell has changed. Moves do not count.
    bool follows_edit;

    scheduled_table tables[MOST_SCHEDULED_TABLES]; ///< In the order of building. The first is for radius 0.
    uint32_t count;
    uint32_t labelled_count; ///< How many of them have labels that are due.
    uint32_t finished_count; ///< How many of them have bounds that are due.
} table_schedule;

/// Starts the schedule anew.
void table_schedule_note_edit(table_schedule *schedule, bool is_move);

bool table_schedule_has(const table_schedule *schedule, double radius);
/// Whether a run could have come to it.
bool table_schedule_is_sound(const table_schedule *schedule);

// For the planner.

/// Puts a radius on the schedule, if there is one and it has room.
void nav_want_edited_table(nav *nav, double radius);
bool nav_edited_labels_are_due(const nav *nav, double radius);
bool nav_edited_bounds_are_due(const nav *nav, double radius);

/// Whether the steps are building labels that are on the schedule, and have not been at it for long.
bool nav_expects_edited_tables(const nav *nav);

/// Passes `dt` seconds, and builds for about `work` nanoseconds if it is time to. Once all on the schedule
/// are due, that goes to the other radii that have been prepared or asked for. Fails if memory runs out.
skulk_status nav_advance_edited_tables(nav *nav, double dt, int64_t work, skulk_error *error);

#endif
