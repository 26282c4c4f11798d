#include "nav/workshop.h"

#include "base/error.h"
#include "nav/tangle.h"

workshop *workshop_create(const skulk_allocator *memory) {
    workshop *shop = memory_zeroed(memory, 1, sizeof *shop);
    if (!shop) return NULL;
    shop->memory = memory;
    shop->arranged.work = shop->triangles.work = shop->found.work = &shop->work;
    return shop;
}

bool workshop_refused(const workshop *shop) { return shop->work.left < 0; }

skulk_status workshop_failure(const workshop *shop, skulk_error *error) {
    return workshop_refused(shop) ? refuse_tangle(shop->radius, error) : error_no_memory(error);
}

void workshop_tidy(workshop *shop) {
    const skulk_allocator *memory = shop->memory;
    array_free(memory, &shop->strokes);
    array_free(memory, &shop->drawn);
    array_free(memory, &shop->steps);
    arrangement_free(memory, &shop->arranged);
    triangulation_free(memory, &shop->triangles);
    layering_free(memory, &shop->found);
    face_maker_free(memory, &shop->maker);
}

void workshop_destroy(workshop *shop) {
    if (!shop) return;
    const skulk_allocator *memory = shop->memory;
    workshop_tidy(shop);
    array_free(memory, &shop->cuts);
    array_free(memory, &shop->near);
    array_free(memory, &shop->drawings);
    array_free(memory, &shop->drawing_of);
    array_free(memory, &shop->replacements);
    stitcher_free(memory, &shop->needle);
    memory_free(memory, shop);
}

void workshop_start(workshop *shop, nav_mesh *mesh, const obstacle_array *obstacles) {
    shop->mesh = mesh;
    shop->radius = mesh->radius;
    shop->obstacles = obstacles;
    shop->bare = NULL;
    shop->work.left = MOST_EXCESS;
    shop->strokes.count = shop->near.count = shop->drawn.count = shop->drawings.count = 0;
}

bool list_obstacles(workshop *shop, contents *inside) {
    const obstacle_array *all = shop->obstacles;
    ibox grown = box_grown(inside->box, shop->mesh->reach);
    inside->obstacles.first = shop->near.count;
    for (uint32_t i = 0; i < all->count; i++)
        if (boxes_meet(all->items[i].box, grown) && !array_push(shop->memory, &shop->near, i)) return false;
    inside->obstacles.count = shop->near.count - inside->obstacles.first;
    return true;
}
