// What a nav holds. It is private to this folder, and to the tests.
#ifndef SKULK_NAV_STATE_H
#define SKULK_NAV_STATE_H

#include "nav/bare_level.h"
#include "nav/carved_mesh.h"
#include "nav/edited_tables.h"
#include "nav/edits.h"
#include "nav/nav.h"
#include "nav/uncarved_obstacles.h"
#include "path/pathfinder.h"

enum { EXACT_RADII = 16, ROADMAPS_PER_RADIUS = 6, MOST_CHANGES = 64 };
#define LEASE_SECONDS 60.0

/// A radius that was used during a step stays exact for a while.
typedef struct radius_lease {
    double radius, seconds_left;
} radius_lease;

/// What a nav has for one radius.
typedef struct radius_cache {
    double radius;
    bare_mesh *bare;
    /// NULL until something needs it. For radius 0 it always has today's obstacles, and for any other it
    /// catches up when it is next needed.
    carved_mesh *carved;
    uint64_t obstacle_version;              ///< The nav's, when `carved` last caught up.
    uint64_t slots_version;                 ///< That of `carved`, when the roadmaps were made.
    roadmap *roadmaps[ROADMAPS_PER_RADIUS]; ///< On `carved`, each for other prices. The latest used is first.

    uncarved_obstacles uncarved;
    /// So many more queries ask `carved` whether their goal is in reach before they search.
    uint32_t queries_in_doubt;

    uint32_t users;
    uint64_t last_used;
} radius_cache;

/// Whether an obstacle stands near the end of any link, as last worked out.
typedef struct link_verdict {
    double radius;
    uint64_t obstacle_version;
    bool may_have_moved;
} link_verdict;

/// The tables that a nav holds, which may be those of earlier edits.
typedef struct held_tables {
    edited_tables *tables;
    uint64_t compared_at; ///< The nav's `edit_version` when `are_current` was worked out, or 0.
    bool are_current;
} held_tables;

/// For tests and benchmarks. No result depends on it.
typedef struct nav_statistics {
    // How many queries were answered by each method.
    uint64_t bare_answers[PATH_METHOD_COUNT];     ///< By the path without obstacles.
    uint64_t uncarved_answers[PATH_METHOD_COUNT]; ///< On an obstacle graph.
    uint64_t carved_answers[PATH_METHOD_COUNT];   ///< On a carved mesh.

    uint64_t search_steps;
    uint64_t settled_ties; ///< Searches that found a tie, and asked a table.
} nav_statistics;

struct nav {
    const skulk_allocator *memory;
    bare_level *bare;
    bare_level *natural; ///< The same level on the ground, in its natural form.
    /// The level of its mesh of radius 0, which is the bare level's until it is edited.
    const prepared_level *level;
    nav *airspace; ///< NULL until it is needed: see airspace.h.

    level_edits *edits; ///< `own_edits`, unless this is an airspace.
    level_edits own_edits;
    uint64_t edit_version;   ///< It grows with each change.
    uint64_t slots_version;  ///< That of its mesh of radius 0, when `level` was last read.
    carved_mesh *ground;     ///< NULL until it is needed: see ground.h.
    uint64_t ground_version; ///< The `edit_version` when `ground` last caught up.
    held_tables edited_tables;

    obstacle_list obstacles;
    uint64_t last_obstacle;    ///< The highest id so far.
    uint32_t obstacle_points;  ///< Of them all.
    uint64_t obstacle_version; ///< It grows with each change of an obstacle or an edit.
    uint32_t breakable_count;
    obstacle_tree screens; ///< Those for which obstacle_is_screen holds.

    double *name_costs; ///< From nav_set_cost; below zero where the level's own cost holds.
    uint32_t name_capacity;
    uint64_t cost_version; ///< It grows with each change.
    bool has_shortcuts;

    ARRAY(nav_change) changes;

    ARRAY(radius_cache) radii; ///< By rising radius, from 0.
    uint64_t clock;            ///< Counts the uses of those caches, for their `last_used`.
    radius_lease leases[EXACT_RADII];
    uint32_t lease_count;
    bool is_stepping;

    pathfinder pathfinder;
    price_table asker_prices; ///< Those of the query that is being answered.
    bool has_new_slots;       ///< `asker_prices` must be made anew, for other areas and links.
    link_verdict moved_links;
    nav_statistics statistics;
};

/// These three make a nav with no obstacles. An airspace shares the edits of `ground`.
skulk_status nav_create_in_form(const skulk_allocator *memory, bare_level *natural, level_form form,
                                nav **out, skulk_error *error);
skulk_status nav_create_renewed(const nav *old, const skulk_level *level, nav **out, skulk_error *error);
skulk_status nav_create_airspace(nav *ground, bare_level *bare, nav **out, skulk_error *error);

static inline bool nav_is_airspace(const nav *nav) { return nav->edits != &nav->own_edits; }

/// The mesh of radius 0, with today's obstacles.
static inline carved_mesh *nav_carved_base(const nav *nav) { return nav->radii.items[0].carved; }

#endif
