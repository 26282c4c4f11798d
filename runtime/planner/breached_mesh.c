#include "planner/breached_mesh.h"

static bool list_unbreakable(const skulk_allocator *memory, obstacle_list *list, const obstacle_list *all) {
    if (!obstacle_list_copy(memory, list, all)) return false;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (obstacle_is_breakable(&list->items[i]->obstacle))
            obstacle_record_release(memory, list->items[i]);
        else
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
    return true;
}

bool breached_mesh_follow(breached_mesh *breached, const skulk_allocator *memory, nav *nav,
                          const carved_mesh *whole, const double *name_costs) {
    if (!breached->carved) breached->carved = carved_mesh_create(nav_bare_mesh(nav));
    if (!breached->carved || !list_unbreakable(memory, &breached->unbreakable, &whole->obstacles))
        return false;

    mesh_builder *builder = nav_builder(nav);
    carved_mesh_share(breached->carved, whole->shared);
    if (!carved_mesh_set_patches(breached->carved, builder, &whole->patches)) return false;
    if (!carved_mesh_set(breached->carved, builder, &breached->unbreakable)) return false;

    breached->mesh = breached->carved->mesh;
    breached->mesh.base = &breached->mesh;
    breached->mesh.name_costs = name_costs;
    return true;
}

void breached_mesh_free(breached_mesh *breached, const skulk_allocator *memory) {
    carved_mesh_destroy(breached->carved);
    obstacle_list_free(memory, &breached->unbreakable);
    *breached = (breached_mesh){0};
}
