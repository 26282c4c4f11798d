// Which mesh serves which radius. That depends only on the meshes in use and on the claims, which a save
// holds. Idle meshes are a cache.
#include "base/error.h"
#include "nav/state.h"

#include <string.h>

/// A radius of fewer lattice units than this is as good as none.
enum { LEAST_REACH = 16 };
/// More idle meshes than the few are kept only if they are small, and until an obstacle changes.
enum { FEW_IDLE = 4, MOST_IDLE = 16, MOST_IDLE_EDGES = 1 << 20 };

/// Rounds up to one of four sizes between each power of two and the next.
static double radius_class(const nav *nav, double radius) {
    int exponent;
    double fraction = frexp(lesser(radius, LATTICE_FLOOR / nav->level->lattice.scale), &exponent);
    return ldexp(ceil(fraction * 8) / 8, exponent);
}

/// Where the mesh for `radius` is in the list, or would go.
static uint32_t place_in_list(const nav *nav, double radius) {
    uint32_t at = 0;
    while (at < nav->meshes.count && nav->meshes.items[at]->radius < radius) at++;
    return at;
}

static nav_mesh *find_mesh(const nav *nav, double radius) {
    uint32_t at = place_in_list(nav, radius);
    return at < nav->meshes.count && nav->meshes.items[at]->radius == radius ? nav->meshes.items[at] : NULL;
}

static bool is_in_use(const nav *nav, double radius) {
    const nav_mesh *mesh = find_mesh(nav, radius);
    return mesh && mesh->users > 0;
}

static uint32_t find_lease(const nav *nav, double radius) {
    uint32_t at = 0;
    while (at < nav->lease_count && nav->leases[at].radius != radius) at++;
    return at;
}

/// Whether it would add one to the radii that are kept exact.
static bool is_new(const nav *nav, double radius) {
    return radius * nav->level->lattice.scale >= LEAST_REACH && !is_in_use(nav, radius) &&
           find_lease(nav, radius) == nav->lease_count && radius != radius_class(nav, radius);
}

bool nav_must_round(const nav *nav, double radius) {
    if (nav->meshes.count + nav->lease_count <= EXACT_RADII || !is_new(nav, radius)) return false;
    uint32_t count = nav->lease_count;
    for (uint32_t i = 1; i < nav->meshes.count; i++) {
        const nav_mesh *mesh = nav->meshes.items[i];
        count += mesh->users > 0 && mesh->radius != radius_class(nav, mesh->radius) &&
                 find_lease(nav, mesh->radius) == nav->lease_count;
    }
    return count >= EXACT_RADII;
}

/// A script that took a new radius at every call would else have a mesh built at every call.
static void take_lease(nav *nav, double radius) {
    uint32_t at = find_lease(nav, radius);
    if (at == nav->lease_count && !is_new(nav, radius)) return;
    nav->leases[at] = (radius_lease){radius, LEASE_SECONDS};
    nav->lease_count += at == nav->lease_count;
}

void nav_begin_step(nav *nav) { nav->is_stepping = true; }

void nav_end_step(nav *nav, double dt) {
    nav->is_stepping = false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < nav->lease_count; i++) {
        nav->leases[i].seconds_left -= dt;
        if (nav->leases[i].seconds_left > 0) nav->leases[kept++] = nav->leases[i];
    }
    nav->lease_count = kept;
}

/// There is room for it in the list.
static nav_mesh *add_mesh(nav *nav, double radius) {
    nav_mesh *base = nav->meshes.items[0];
    nav_mesh *bare =
        nav->obstacles.count ? mesh_create_base(nav->builder, nav->level, &(obstacle_array){0}) : base;
    nav_mesh *mesh = bare ? mesh_create_inflated(nav->builder, bare, radius, &nav->obstacles) : NULL;
    if (bare != base) mesh_destroy(bare);
    if (!mesh) return NULL;
    mesh->base = base;
    mesh->name_costs = nav->name_costs;
    uint32_t at = place_in_list(nav, radius);
    nav_mesh **meshes = nav->meshes.items;
    memmove(meshes + at + 1, meshes + at, (nav->meshes.count++ - at) * sizeof(nav_mesh *));
    return meshes[at] = mesh;
}

void nav_drop_mesh(nav *nav, uint32_t at) {
    nav_mesh **meshes = nav->meshes.items;
    for (int i = 0; i < GRAPHS_PER_MESH; i++) graph_destroy(meshes[at]->graphs[i]);
    mesh_destroy(meshes[at]);
    memmove(meshes + at, meshes + at + 1, (--nav->meshes.count - at) * sizeof(nav_mesh *));
}

/// Drops the idle meshes that were used longest ago, until there are no more than `most`.
static void trim(nav *nav, uint32_t most) {
    for (nav_mesh **meshes = nav->meshes.items;;) {
        uint32_t oldest = 0, count = 0;
        uint64_t edges = 0;
        for (uint32_t i = 1; i < nav->meshes.count; i++) {
            if (meshes[i]->users > 0) continue;
            count++;
            edges += meshes[i]->edges.count;
            if (oldest == 0 || meshes[i]->last_used < meshes[oldest]->last_used) oldest = i;
        }
        if (count <= (edges > MOST_IDLE_EDGES ? FEW_IDLE : most)) return;
        nav_drop_mesh(nav, oldest);
    }
}

void radii_keep_few_idle(nav *nav) { trim(nav, FEW_IDLE); }

skulk_status nav_mesh_acquire_as(nav *nav, double radius, bool rounded, nav_mesh **out, skulk_error *error) {
    if (!(radius >= 0 && isfinite(radius)))
        return error_set(error, SKULK_INVALID, "a radius must be a finite number, 0 or more");
    if (!rounded && nav_must_round(nav, radius))
        return error_set(error, SKULK_BAD_DATA, "the save is damaged: it keeps more than %d radii exact",
                         EXACT_RADII);
    if (radius * nav->level->lattice.scale < LEAST_REACH) radius = 0;
    if (rounded) radius = radius_class(nav, radius);
    nav_mesh *mesh = find_mesh(nav, radius);
    if (!array_reserve(nav->memory, &nav->meshes, nav->meshes.count + !mesh)) return error_no_memory(error);
    if (!mesh) mesh = add_mesh(nav, radius);
    if (!mesh) return mesh_builder_failure(nav->builder, error);
    if (nav->is_stepping && mesh->users == 0) take_lease(nav, radius);
    mesh->users++;
    mesh->last_used = ++nav->acquisitions;
    *out = mesh;
    return SKULK_OK;
}

skulk_status nav_mesh_acquire(nav *nav, double radius, nav_mesh **out, skulk_error *error) {
    return nav_mesh_acquire_as(nav, radius, nav_must_round(nav, radius), out, error);
}

void nav_mesh_release(nav *nav, nav_mesh *mesh) {
    if (mesh && --mesh->users == 0) trim(nav, MOST_IDLE);
}
