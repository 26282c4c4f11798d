// A level with no obstacles, at its own prices, and all that has been worked out for it: a mesh for each
// radius, with its graph and its guides. None of that ever changes, so every nav of the level shares it, and
// a load rebuilds none of it. The navs belong to one world, so they never use it at the same time.
#ifndef SKULK_NAV_BARE_LEVEL_H
#define SKULK_NAV_BARE_LEVEL_H

#include "level/level.h"
#include "mesh/build.h"
#include "path/roadmap.h"

/// What roadmap_update is given for a bare mesh, whose costs never change.
enum { BARE_COST_VERSION = 1 };

typedef struct bare_mesh {
    nav_mesh *mesh;
    roadmap *roadmap;
    guide *table, *relaxed_table; ///< NULL until they are begun.
    hub_query table_query;
    uint64_t generation; ///< Of its table. It is 0 unless this is part of an edited_mesh.

    uint64_t search_steps; ///< Of all the searches at this radius that lacked their best guide.
    uint32_t users;
    uint64_t kept_since; ///< When bare_mesh_keep was last called, or 0.
} bare_mesh;

typedef struct bare_level {
    uint32_t users;
    prepared_level *level;
    mesh_builder *builder;
    double *unset_costs; ///< The `name_costs` of its meshes: every name has the level's own cost.
    price_table own_prices, relaxed_prices;

    ARRAY(bare_mesh *) meshes; ///< The first is for radius 0.
    uint64_t clock;
    uint64_t last_generation; ///< That an edited_mesh of this level has been given.
    guide *landmarks;         ///< On the mesh of radius 0. NULL until they are begun.

    bool has_airspace;           ///< Those who fly find the level different.
    struct bare_level *airspace; ///< Theirs; NULL until it is needed.

    level_form form;
    // These two are NULL unless it is a level on the ground, in its natural form.
    skulk_level *source;
    struct bare_level *other_forms[2][2]; ///< By `is_wide` and `is_deep`; NULL until they are needed.
} bare_level;

/// Prepares a level and builds its mesh of radius 0. Fails if it has no floor and no room, or is too tangled.
skulk_status bare_level_create(const skulk_allocator *memory, const skulk_level *level, bare_level **out,
                               skulk_error *error);
/// The same for a new version of a level, which rebuilds only what has changed. That may be nothing, and then
/// it gives `former` one more user.
skulk_status bare_level_renew(bare_level *former, const skulk_level *level, bare_level **out,
                              skulk_error *error);
/// As bare_level_create, for a level that has been prepared. It takes over the caller's use of that, even if
/// it fails.
skulk_status bare_level_adopt(prepared_level *prepared, bare_level **out, skulk_error *error);
bare_level *bare_level_retain(bare_level *bare);
/// Accepts NULL. The last release frees it.
void bare_level_release(bare_level *bare);

/// Finds or builds another form of a level, which lasts as long as `natural`.
skulk_status bare_level_in_form(bare_level *natural, level_form form, bare_level **out, skulk_error *error);

/// The first grid of a level in its natural form; or NULL.
static inline const level_grid *bare_level_grid(const bare_level *natural) {
    return natural->source->grids.count > 0 ? natural->source->grids.items : NULL;
}

/// 0 for a radius that is too small to matter on this level's lattice, and otherwise `radius`.
double bare_level_effective_radius(const bare_level *bare, double radius);

/// Finds or builds the mesh for a radius, which is finite and at least 0. It lasts until it is released.
/// Fails if that radius makes the level too tangled.
skulk_status bare_mesh_acquire(bare_level *bare, double radius, bare_mesh **out, skulk_error *error);
/// Accepts a NULL mesh.
void bare_mesh_release(bare_level *bare, bare_mesh *mesh);
/// Keeps a mesh even while nobody uses it, for as long as it is among the last 16 that were given to this
/// call.
void bare_mesh_keep(bare_level *bare, bare_mesh *mesh);

/// Finds the connected components now, and not in the first query that needs them. False if memory runs out.
bool bare_mesh_find_components(bare_mesh *mesh);

/// Where a guide is kept, whether or not it has been begun.
typedef struct guide_slot {
    guide **guide;
    const nav_mesh *mesh;
    guide_kind kind;
    const price_table *prices; ///< Whose asker's prices it has, or NULL.
    uint64_t generation;       ///< That it gets when it is begun.
} guide_slot;

enum { MOST_GUIDE_SLOTS = 5 };

typedef struct guide_slots {
    guide_slot items[MOST_GUIDE_SLOTS];
    uint32_t count;
} guide_slots;

static inline guide_slot bare_mesh_table_slot(bare_mesh *mesh) {
    return (guide_slot){&mesh->table, mesh->mesh, GUIDE_TABLE, .generation = mesh->generation};
}

/// NULL if none is ready.
static inline guide *guide_slots_first_ready(const guide_slots *slots) {
    for (uint32_t i = 0; i < slots->count; i++)
        if (guide_is_ready(*slots->items[i].guide)) return *slots->items[i].guide;
    return NULL;
}

/// Whether a guide may have gates, between which its distances are only close to the least.
typedef enum guide_exactness { GUIDE_MAY_BE_APPROXIMATE, GUIDE_MUST_BE_EXACT } guide_exactness;

/// The guides that bound the costs for a radius and prices, best first: a table for that radius, one for
/// radius 0, and the landmarks. Any may turn out to be refused.
guide_slots bare_level_guides_for(bare_level *bare, bare_mesh *mesh, const price_table *prices,
                                  guide_exactness exactness);

/// Every guide that any prices could need at a radius. The landmarks come last, and only once a table for
/// radius 0 has been refused.
guide_slots bare_level_all_guides(bare_level *bare, bare_mesh *mesh);

/// Begins the slot's guide if need be, and builds for about `work` nanoseconds. False if memory runs out, and
/// then the slot is empty.
bool guide_slot_build(guide_slot slot, int64_t work);
/// The same, but it stops once a table has its labels.
bool guide_slot_build_labels(guide_slot slot, int64_t work);

static inline bool guide_slot_is_settled(guide_slot slot) {
    return guide_is_ready(*slot.guide) || guide_is_refused(*slot.guide);
}

#endif
