// Which mesh serves which radius. That depends only on the meshes in use, which a save holds; idle ones are a
// cache.
#include "base/error.h"
#include "nav/state.h"

#include <string.h>

/// A radius of fewer lattice units than LEAST_REACH is as good as none.
enum { EXACT_RADII = 16, IDLE_MESHES = 4, LEAST_REACH = 16 };

/// Rounds up to one of four sizes between each power of two and the next.
static double radius_class(const nav *nav, double radius) {
    int exponent;
    double fraction = frexp(lesser(radius, LATTICE_FLOOR / nav->ground->grid.scale), &exponent);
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

static uint32_t meshes_in_use(const nav *nav) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < nav->meshes.count; i++) count += nav->meshes.items[i]->users > 0;
    return count;
}

/// How many meshes in use, with one for `radius`, are for no class.
static uint32_t exact_radii_with(const nav *nav, double radius) {
    uint32_t count = radius != radius_class(nav, radius);
    for (uint32_t i = 1; i < nav->meshes.count; i++) {
        const nav_mesh *mesh = nav->meshes.items[i];
        count += mesh->users > 0 && mesh->radius != radius && mesh->radius != radius_class(nav, mesh->radius);
    }
    return count;
}

static nav_mesh *add_mesh(nav *nav, double radius) {
    if (!array_reserve(nav->memory, &nav->meshes, nav->meshes.count + 1)) return NULL;
    nav_mesh *base = nav->meshes.items[0];
    nav_mesh *bare =
        nav->obstacles.count ? mesh_create_base(nav->shop, nav->ground, &(obstacle_array){0}) : base;
    nav_mesh *mesh = bare ? mesh_create_inflated(nav->shop, bare, radius, &nav->obstacles) : NULL;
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

static bool is_as_good_as_none(const nav *nav, double radius) {
    return radius * nav->ground->grid.scale < LEAST_REACH;
}

bool nav_must_round(const nav *nav, double radius) {
    if (nav->meshes.count <= EXACT_RADII || is_as_good_as_none(nav, radius)) return false;
    const nav_mesh *mesh = find_mesh(nav, radius);
    return (!mesh || mesh->users == 0) && meshes_in_use(nav) >= EXACT_RADII;
}

skulk_status nav_mesh_acquire_as(nav *nav, double radius, bool rounded, nav_mesh **out, skulk_error *error) {
    if (!(radius >= 0 && isfinite(radius)))
        return error_set(error, SKULK_INVALID, "a radius must be a finite number, 0 or more");
    if (is_as_good_as_none(nav, radius)) radius = 0;
    if (rounded) radius = radius_class(nav, radius);
    nav_mesh *mesh = find_mesh(nav, radius);
    if (nav->meshes.count > EXACT_RADII && (!mesh || mesh->users == 0) &&
        exact_radii_with(nav, radius) > EXACT_RADII)
        return error_set(error, SKULK_BAD_DATA, "the save is damaged: it keeps more than %d radii exact",
                         EXACT_RADII);
    if (!mesh) mesh = add_mesh(nav, radius);
    if (!mesh) return workshop_failure(nav->shop, error);
    mesh->users++;
    mesh->last_used = ++nav->acquisitions;
    *out = mesh;
    return SKULK_OK;
}

skulk_status nav_mesh_acquire(nav *nav, double radius, nav_mesh **out, skulk_error *error) {
    return nav_mesh_acquire_as(nav, radius, nav_must_round(nav, radius), out, error);
}

void nav_mesh_release(nav *nav, nav_mesh *mesh) {
    if (!mesh || --mesh->users > 0 || nav->meshes.count - 1 - meshes_in_use(nav) <= IDLE_MESHES) return;
    nav_mesh **meshes = nav->meshes.items;
    uint32_t oldest = 0;
    for (uint32_t i = 1; i < nav->meshes.count; i++)
        if (meshes[i]->users == 0 && (oldest == 0 || meshes[i]->last_used < meshes[oldest]->last_used))
            oldest = i;
    nav_drop_mesh(nav, oldest);
}
