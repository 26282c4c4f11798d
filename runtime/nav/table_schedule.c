#include "nav/table_schedule.h"

#include "base/error.h"
#include "nav/planning.h"
#include "nav/state.h"

/// Building starts so long after an edit at the soonest. Until shortly before that, the tables of the level
/// as it was are kept, in case a rollback brings that back.
static const double LEAST_DELAY_SECONDS = 0.25;
static const double KEEPING_SECONDS = 0.2;

/// After an edit that came before the labels were due, building waits so many times as long as the level had
/// been left alone. Every later edit forgives a share of that.
static const double BACK_OFF_FACTOR = 1.5;
static const double BACK_OFF_KEPT = 0.75;
static const double MOST_BACK_OFF_SECONDS = 20;

/// Tables that have taken this long to build are no longer worth waiting for.
static const double EXPECTING_SECONDS = 6;

/// On a level with more sides than this, single steps of the building would hold up a frame.
enum { MOST_SIDES = 1 << 16 };
/// With more sides than this, building misses the processor's cache and a unit of its work takes longer. So a
/// step allows it fewer units.
enum { MOST_SIDES_AT_FULL_SPEED = 20000 };

/// So many meshes of the bare level, at the most, get a table for the edits without being on the schedule.
enum { MOST_SPARE_TABLES = 4 };

static double seconds_of_building(const table_schedule *schedule) {
    return schedule->quiet_seconds - LEAST_DELAY_SECONDS - schedule->back_off_seconds;
}

void table_schedule_note_edit(table_schedule *schedule, bool is_move) {
    double back_off = schedule->back_off_seconds;
    if (schedule->labelled_count == schedule->count)
        back_off = 0;
    else if (schedule->quiet_seconds > 0)
        back_off = greater(BACK_OFF_KEPT * back_off, BACK_OFF_FACTOR * schedule->quiet_seconds);

    *schedule = (table_schedule){.back_off_seconds = lesser(back_off, MOST_BACK_OFF_SECONDS),
                                 .follows_edit = schedule->follows_edit || !is_move,
                                 .count = 1};
}

/// Where a radius is on the schedule, or the count.
static uint32_t position_of(const table_schedule *schedule, double radius) {
    uint32_t at = 0;
    while (at < schedule->count && schedule->tables[at].radius != radius) at++;
    return at;
}

bool table_schedule_has(const table_schedule *schedule, double radius) {
    return position_of(schedule, radius) < schedule->count;
}

bool table_schedule_is_sound(const table_schedule *schedule) {
    if (schedule->count > MOST_SCHEDULED_TABLES || schedule->labelled_count > schedule->count) return false;
    if (schedule->finished_count > schedule->labelled_count) return false;

    for (uint32_t i = 0; i < schedule->count; i++) {
        const scheduled_table *table = &schedule->tables[i];
        bool has_radius = i == 0 ? table->radius == 0 : table->radius > 0 && isfinite(table->radius);
        if (!has_radius || table->work < 0 || table->work > INT64_MAX / 2) return false;
    }
    return schedule->quiet_seconds >= 0 && schedule->back_off_seconds >= 0;
}

// For the planner.

/// About as many as the mesh of radius 0 has with the edits.
static uint32_t count_sides(const nav *nav) {
    return nav_bare_mesh(nav)->nodes.items[MESH_ROOT].sides + nav->edits->segment_count;
}

static bool gets_tables(const nav *nav) {
    return nav_is_edited(nav) && !nav_is_airspace(nav) && count_sides(nav) <= MOST_SIDES;
}

void nav_want_edited_table(nav *nav, double radius) {
    // In another form the level has no mesh for the radius to start from, and building that would hold up a
    // frame.
    if (!gets_tables(nav) || !nav_has_bare_guides(nav)) return;

    table_schedule *schedule = &nav->edits->schedule;
    radius = bare_level_effective_radius(nav->bare, radius);
    if (schedule->count < MOST_SCHEDULED_TABLES && !table_schedule_has(schedule, radius))
        schedule->tables[schedule->count++] = (scheduled_table){.radius = radius};
}

static bool is_among_first(const nav *nav, double radius, uint32_t count) {
    if (count == 0 || !gets_tables(nav)) return false;
    return position_of(&nav->edits->schedule, bare_level_effective_radius(nav->bare, radius)) < count;
}

bool nav_edited_labels_are_due(const nav *nav, double radius) {
    return is_among_first(nav, radius, nav->edits->schedule.labelled_count);
}

bool nav_edited_bounds_are_due(const nav *nav, double radius) {
    return is_among_first(nav, radius, nav->edits->schedule.finished_count);
}

bool nav_expects_edited_tables(const nav *nav) {
    const table_schedule *schedule = &nav->edits->schedule;
    double seconds = seconds_of_building(schedule);
    return schedule->labelled_count < schedule->count && seconds >= 0 && seconds < EXPECTING_SECONDS &&
           gets_tables(nav);
}

/// Labels come first. Where they take long, the bounds for radius 0 go before the rest, since they guide any
/// search.
static edited_part next_part(const table_schedule *schedule) {
    bool lacks_first_bounds = schedule->labelled_count > 0 && schedule->finished_count == 0;
    if (lacks_first_bounds && seconds_of_building(schedule) >= EXPECTING_SECONDS) return EDITED_BOUNDS;
    return schedule->labelled_count < schedule->count ? EDITED_LABELS : EDITED_BOUNDS;
}

/// False if memory runs out, and then that table starts again.
static bool build_scheduled_table(nav *nav, int64_t work) {
    table_schedule *schedule = &nav->edits->schedule;
    edited_part part = next_part(schedule);
    uint32_t *due_count = part == EDITED_LABELS ? &schedule->labelled_count : &schedule->finished_count;

    scheduled_table *table = &schedule->tables[*due_count];
    table->work += work;
    const edited_mesh *mesh = edited_tables_build(nav, table->radius, part, table->work);
    if (!mesh) {
        table->work = 0;
        return false;
    }

    // What was ready sooner is due in just the step that would have finished it.
    *due_count += edited_mesh_work_for(mesh, part) < table->work;
    return true;
}

/// Only queries gain by these, so running out of memory is no failure.
static void build_spare_table(nav *nav, int64_t work) {
    const bare_level *bare = nav->bare;
    for (uint32_t i = 1; i < bare->meshes.count && i <= MOST_SPARE_TABLES; i++) {
        double radius = bare->meshes.items[i]->mesh->radius;
        const edited_mesh *mesh = edited_tables_find(nav, radius);
        if (mesh && edited_mesh_is_finished(mesh)) continue;

        edited_tables_build(nav, radius, EDITED_BOUNDS, (mesh ? edited_mesh_work(mesh) : 0) + work);
        return;
    }
}

skulk_status nav_advance_edited_tables(nav *nav, double dt, int64_t work, skulk_error *error) {
    table_schedule *schedule = &nav->edits->schedule;
    if (!nav->edits->has_had_any) return SKULK_OK;
    schedule->follows_edit = false;
    schedule->quiet_seconds += dt;

    bool has_freed = schedule->quiet_seconds >= KEEPING_SECONDS && edited_tables_free_stale_mesh(nav);
    if (seconds_of_building(schedule) < 0 || !gets_tables(nav)) return SKULK_OK;

    work = (int64_t)((double)work * lesser(MOST_SIDES_AT_FULL_SPEED / (count_sides(nav) + 1.0), 1));
    if (schedule->finished_count < schedule->count)
        return build_scheduled_table(nav, work) ? SKULK_OK : error_no_memory(error);
    if (!has_freed) build_spare_table(nav, work);
    return SKULK_OK;
}
