// Decides which mesh serves which radius, and keeps the caches of each.
//
// Each radius takes a mesh of its own, so past a limit the further ones that scripts use are rounded up. That
// depends only on the leases, which a save holds, and never on the caches.
#include "nav/radii.h"

#include "base/error.h"
#include "nav/airspace.h"
#include "nav/costs.h"
#include "nav/ground.h"

/// Up to MOST_IDLE idle caches are kept, but only FEW_IDLE if their meshes have more edges than this in all.
enum { FEW_IDLE = 4, MOST_IDLE = 16, MOST_IDLE_EDGES = 1 << 20 };

// The list of caches.

/// Where the cache for `radius` is in the list, or would go.
static uint32_t position_in_list(const nav *nav, double radius) {
    uint32_t at = 0;
    while (at < nav->radii.count && nav->radii.items[at].radius < radius) at++;
    return at;
}

static radius_cache *find_cache(const nav *nav, double radius) {
    uint32_t at = position_in_list(nav, radius);
    return at < nav->radii.count && nav->radii.items[at].radius == radius ? &nav->radii.items[at] : NULL;
}

radius_cache *radii_cache_of(const nav *nav, const nav_mesh *mesh) {
    radius_cache *cache = find_cache(nav, mesh->radius);
    ASSERT(cache && cache->carved && &cache->carved->mesh == mesh);
    return cache;
}

static skulk_status add_cache(nav *nav, double radius, skulk_error *error) {
    if (!array_reserve(nav->memory, &nav->radii, (size_t)nav->radii.count + 1)) return error_no_memory(error);
    bare_mesh *bare;
    TRY(bare_mesh_acquire(nav->bare, radius, &bare, error));

    uint32_t at = position_in_list(nav, radius);
    for (uint32_t i = nav->radii.count++; i > at; i--) nav->radii.items[i] = nav->radii.items[i - 1];
    nav->radii.items[at] = (radius_cache){.radius = radius, .bare = bare};
    return SKULK_OK;
}

static void drop_roadmaps(radius_cache *cache) {
    for (int i = 0; i < ROADMAPS_PER_RADIUS; i++) {
        roadmap_destroy(cache->roadmaps[i]);
        cache->roadmaps[i] = NULL;
    }
}

static void drop_cache(nav *nav, uint32_t at) {
    radius_cache *cache = &nav->radii.items[at];
    drop_roadmaps(cache);
    carved_mesh_destroy(cache->carved);
    uncarved_obstacles_free(&cache->uncarved, nav->memory);
    bare_mesh_release(nav->bare, cache->bare);

    nav->radii.count--;
    for (uint32_t i = at; i < nav->radii.count; i++) nav->radii.items[i] = nav->radii.items[i + 1];
}

/// Drops the idle caches that were used longest ago, until there are few enough.
static void drop_idle_caches(nav *nav) {
    for (;;) {
        uint32_t oldest = NONE;
        uint32_t idle_count = 0;
        uint64_t idle_edges = 0;
        for (uint32_t i = 1; i < nav->radii.count; i++) {
            const radius_cache *cache = &nav->radii.items[i];
            if (cache->users > 0) continue;

            idle_count++;
            idle_edges += cache->bare->mesh->edges.count;
            if (oldest == NONE || cache->last_used < nav->radii.items[oldest].last_used) oldest = i;
        }

        if (idle_count <= (idle_edges > MOST_IDLE_EDGES ? FEW_IDLE : MOST_IDLE)) return;
        drop_cache(nav, oldest);
    }
}

void radii_share_with(nav *nav, carved_mesh *carved) {
    carved->mesh.name_costs = nav->name_costs;
    carved_mesh_share(carved, (carving_context){&nav->edits->names, nav_is_airspace(nav)});
}

void radii_share_with_all(nav *nav) {
    if (nav->ground) radii_share_with(nav, nav->ground);
    for (uint32_t i = 0; i < nav->radii.count; i++)
        if (nav->radii.items[i].carved) radii_share_with(nav, nav->radii.items[i].carved);
}

void radii_note_slots(nav *nav) {
    const carved_mesh *base = nav_carved_base(nav);
    if (nav->level == base->mesh.level && nav->slots_version == base->slots_version) return;

    nav->level = base->mesh.level;
    nav->slots_version = base->slots_version;
    nav->has_new_slots = true;
    costs_note_change(nav);
}

/// Makes a carved mesh the cache's, and points it and the cache's roadmaps at what the nav has.
static void adopt_mesh(nav *nav, radius_cache *cache, carved_mesh *carved) {
    cache->carved = carved;
    radii_share_with(nav, carved);
    carved->mesh.base = &nav_carved_base(nav)->mesh;
    for (int i = 0; i < ROADMAPS_PER_RADIUS; i++)
        if (cache->roadmaps[i]) roadmap_move_to(cache->roadmaps[i], &carved->mesh);
}

bool radii_start(nav *nav) {
    return add_cache(nav, 0, NULL) == SKULK_OK &&
           radius_cache_catch_up(nav, nav->radii.items, NULL) == SKULK_OK;
}

bool radii_take_over(nav *nav, struct nav *old) {
    nav->clock = old->clock;
    for (uint32_t i = 0; i < old->radii.count; i++) {
        radius_cache *theirs = &old->radii.items[i];
        if (add_cache(nav, theirs->radius, NULL) != SKULK_OK) return false;
        radius_cache *ours = &nav->radii.items[i];
        ours->last_used = theirs->last_used;
        ours->uncarved = theirs->uncarved;
        ours->uncarved.version = 0;
        theirs->uncarved = (uncarved_obstacles){0};

        // An edited mesh for a radius goes with its nav's ground, and a roadmap with its mesh's level.
        bool is_edited = theirs->carved && theirs->carved->edited;
        if (!theirs->carved || (is_edited && i > 0)) continue;

        bool is_needed_there = i == 0 || theirs->users > 0;
        carved_mesh *carved = is_needed_there ? carved_mesh_copy(theirs->carved) : theirs->carved;
        if (!carved) return false;
        radius_cache_pass_on_changes(theirs);
        if (!is_needed_there) theirs->carved = NULL;

        for (int k = 0; k < ROADMAPS_PER_RADIUS && !is_edited; k++) {
            ours->roadmaps[k] = theirs->roadmaps[k];
            theirs->roadmaps[k] = NULL;
        }
        adopt_mesh(nav, ours, carved);
    }
    return true;
}

void radii_free(nav *nav) {
    while (nav->radii.count) drop_cache(nav, nav->radii.count - 1);
    array_free(nav->memory, &nav->radii);
}

// One cache.

skulk_status radius_cache_catch_up(nav *nav, radius_cache *cache, skulk_error *error) {
    if (cache->carved && cache->obstacle_version == nav->obstacle_version) return SKULK_OK;

    if (!cache->carved) {
        carved_mesh *carved = carved_mesh_create(cache->bare->mesh);
        if (!carved) return error_no_memory(error);
        adopt_mesh(nav, cache, carved);
    }

    const patch_list *patches = &nav->edits->patches;
    if (cache->radius > 0 && patches->count > 0) {
        TRY(ground_catch_up(nav, error));
        cache->carved->ground = &nav->ground->mesh;
    }

    mesh_builder *builder = nav->bare->builder;
    if (!carved_mesh_set_patches(cache->carved, builder, patches))
        return mesh_builder_failure(builder, error);
    if (cache->radius == 0) radii_note_slots(nav);

    if (!carved_mesh_set(cache->carved, builder, &nav->obstacles))
        return mesh_builder_failure(builder, error);
    cache->obstacle_version = nav->obstacle_version;
    return SKULK_OK;
}

void radius_cache_pass_on_changes(radius_cache *cache) {
    changed_boxes *rebuilt = &cache->carved->rebuilt;
    for (int i = 0; i < ROADMAPS_PER_RADIUS; i++)
        for (uint32_t k = 0; cache->roadmaps[i] && k < rebuilt->count; k++)
            changed_boxes_add(&cache->roadmaps[i]->changes, rebuilt->boxes[k]);
    rebuilt->count = 0;
}

static bool has_prices(const roadmap *roadmap, const nav_price *prices, uint32_t count) {
    return roadmap && price_table_has_own(&roadmap->graph.prices, prices, count);
}

roadmap *radius_cache_roadmap(nav *nav, radius_cache *cache, const nav_price *prices, uint32_t price_count) {
    ASSERT(cache->carved && cache->obstacle_version == nav->obstacle_version);
    radius_cache_pass_on_changes(cache);
    if (cache->slots_version != cache->carved->slots_version) drop_roadmaps(cache);
    cache->slots_version = cache->carved->slots_version;

    roadmap **roadmaps = cache->roadmaps;
    uint32_t at = 0;
    while (at < ROADMAPS_PER_RADIUS - 1 && roadmaps[at] && !has_prices(roadmaps[at], prices, price_count))
        at++;
    if (!has_prices(roadmaps[at], prices, price_count)) {
        roadmap_destroy(roadmaps[at]);
        roadmaps[at] = roadmap_create(&cache->carved->mesh, prices, price_count, true);
        if (!roadmaps[at]) return NULL;
    }

    roadmap *roadmap = roadmaps[at];
    for (; at > 0; at--) roadmaps[at] = roadmaps[at - 1];
    roadmaps[0] = roadmap;
    return roadmap_update(roadmap, nav->cost_version) ? roadmap : NULL;
}

// Rounding.

/// Rounds up to one of four sizes between each power of two and the next.
static double radius_class(const nav *nav, double radius) {
    int exponent;
    double fraction = frexp(lesser(radius, LATTICE_FLOOR / nav->level->lattice.scale), &exponent);
    return ldexp(ceil(fraction * 8) / 8, exponent);
}

/// The index of a radius's lease, or the count of leases.
static uint32_t find_lease(const nav *nav, double radius) {
    uint32_t at = 0;
    while (at < nav->lease_count && nav->leases[at].radius != radius) at++;
    return at;
}

/// Leases a radius, or renews its lease, if this is a step. Returns the radius that serves for it.
static double lease_or_round(nav *nav, double radius) {
    double rounded = radius_class(nav, radius);
    if (radius == rounded) return radius;

    uint32_t at = find_lease(nav, radius);
    if (at == EXACT_RADII) return rounded;
    if (!nav->is_stepping) return radius;

    nav->leases[at] = (radius_lease){radius, LEASE_SECONDS};
    if (at == nav->lease_count) nav->lease_count++;
    return radius;
}

void nav_begin_step(nav *nav) {
    nav->is_stepping = true;
    airspace_catch_up(nav);
}

void nav_end_step(nav *nav, double dt) {
    nav->is_stepping = false;
    ground_keep_up(nav);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < nav->lease_count; i++) {
        nav->leases[i].seconds_left -= dt;
        if (nav->leases[i].seconds_left > 0) nav->leases[kept++] = nav->leases[i];
    }
    nav->lease_count = kept;
}

// Acquiring.

skulk_status radii_check(double radius, skulk_error *error) {
    if (radius >= 0 && isfinite(radius)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "a radius must be a finite number, 0 or more");
}

skulk_status radii_find(nav *nav, double radius, radius_cache **out, skulk_error *error) {
    TRY(radii_check(radius, error));
    radius = lease_or_round(nav, bare_level_effective_radius(nav->bare, radius));

    bool is_new = !find_cache(nav, radius);
    if (is_new) TRY(add_cache(nav, radius, error));
    find_cache(nav, radius)->last_used = ++nav->clock;
    if (is_new) drop_idle_caches(nav);

    *out = find_cache(nav, radius);
    return SKULK_OK;
}

skulk_status nav_mesh_acquire(nav *nav, double radius, nav_mesh **out, skulk_error *error) {
    radius_cache *cache;
    TRY(radii_find(nav, radius, &cache, error));
    TRY(radius_cache_catch_up(nav, cache, error));
    cache->users++;
    *out = &cache->carved->mesh;
    return SKULK_OK;
}

void nav_mesh_release(nav *nav, nav_mesh *mesh) {
    if (!mesh) return;

    radius_cache *cache = radii_cache_of(nav, mesh);
    ASSERT(cache->users > 0);
    if (--cache->users == 0) drop_idle_caches(nav);
}
