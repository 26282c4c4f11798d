#include "mesh/layers.h"

enum { WORK_PER_WINDING = 3, WORK_PER_PAIR = 16 };

typedef struct layer_finder {
    const skulk_allocator *memory;
    layering *out;
    const nav_mesh *mesh;
    const triangulation *triangles;
} layer_finder;

static bool is_cut(const prepared_level *level, uint32_t winner, uint32_t loser) {
    uint64_t key = cut_key(winner, loser);
    uint32_t low = 0, high = level->cuts.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (level->cuts.items[middle].key == key) return true;
        if (level->cuts.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static bool in_band(const nav_mesh *mesh, const channel *band, uint32_t surface_id) {
    for (uint32_t i = 0; i < band->surfaces.count; i++)
        if (mesh->band_surfaces.items[band->surfaces.first + i] == surface_id) return true;
    return false;
}

/// Lays the shapes that cover a region on one of its floors.
static layer cover(const layer_finder *finder, const winding *windings, uint32_t count, uint32_t surface_id) {
    const prepared_level *level = finder->mesh->level;
    layer made = {surface_id, 0, FACE_FLOOR};
    spend(finder->out->work, WORK_PER_WINDING * (int64_t)count);
    for (uint32_t i = 0; i < count; i++) {
        const channel *shape = channel_of(finder->mesh, finder->out, windings[i].channel);
        face_kind kind = FACE_FLOOR;
        if (shape->kind == CHANNEL_FLOOR) {
            if (is_cut(level, shape->index, surface_id)) kind = FACE_UNUSED;
        } else if (shape->kind == CHANNEL_BAND) {
            spend(finder->out->work, shape->surfaces.count / 2);
            if (in_band(finder->mesh, shape, surface_id)) kind = FACE_UNUSED;
        } else if (shape->kind != CHANNEL_ROOM &&
                   channel_reaches(shape, &level->surfaces.items[surface_id])) {
            if (shape->kind == CHANNEL_AREA && shape->index > made.area) made.area = shape->index;
            if (shape->kind == CHANNEL_PIT) kind = FACE_PIT;
            if (shape->kind == CHANNEL_OBSTACLE) kind = FACE_OBSTACLE;
            if (shape->kind == CHANNEL_WALL) kind = FACE_WALL;
        }
        if (kind > made.kind) made.kind = kind;
    }
    if (made.kind != FACE_FLOOR) made.area = 0;
    return made;
}

static bool is_kept(const nav_mesh *mesh, face_kind kind) {
    if (mesh->lattice_radius > 0) return kind == FACE_FLOOR;
    // Where floors are stacked, an eye must not look through a wall just because there is floor below it.
    return kind < FACE_WALL || (kind == FACE_WALL && !mesh->level->flat);
}

/// Adds a layer for each surface that a channel of this kind puts in the region.
static void add_layers(const layer_finder *finder, region *area, channel_kind kind) {
    layering *out = finder->out;
    const winding *windings = &out->windings.items[area->windings.first];
    for (uint32_t i = 0; i < area->windings.count && out->work->left >= 0; i++) {
        const channel *shape = channel_of(finder->mesh, finder->out, windings[i].channel);
        if (shape->kind != kind) continue;
        double height = finder->mesh->level->surfaces.items[shape->index].low;
        bool wanted = height >= out->low && height <= out->high;
        for (uint32_t k = area->layers.first; wanted && k < out->layers.count; k++)
            wanted = kind == CHANNEL_PIT
                         ? !channel_reaches(
                               shape, &finder->mesh->level->surfaces.items[out->layers.items[k].surface])
                         : out->layers.items[k].surface != shape->index;
        if (wanted)
            out->layers.items[out->layers.count++] =
                cover(finder, windings, area->windings.count, shape->index);
    }
}

static void choose_layers(const layer_finder *finder, region *area) {
    layering *out = finder->out;
    const nav_mesh *mesh = finder->mesh;
    area->layers = (range){out->layers.count, 0};
    bool needs_room = mesh->lattice_radius > 0 && !mesh->level->stacked;
    for (uint32_t i = 0; i < area->windings.count; i++) {
        winding inside = out->windings.items[area->windings.first + i];
        if (inside.count > 0 && channel_of(finder->mesh, finder->out, inside.channel)->kind == CHANNEL_ROOM)
            needs_room = false;
    }
    if (needs_room) return;
    add_layers(finder, area, mesh->lattice_radius > 0 && mesh->level->flat ? CHANNEL_ROOM : CHANNEL_FLOOR);
    if (mesh->lattice_radius == 0) add_layers(finder, area, CHANNEL_PIT);
    for (uint32_t i = area->layers.first; i < out->layers.count; i++)
        if (is_kept(mesh, out->layers.items[i].kind))
            out->layers.items[area->layers.first + area->layers.count++] = out->layers.items[i];
    out->layers.count = area->layers.first + area->layers.count;
}

/// Adds the region that is entered across the half `e`, from one with the windings `before`.
static bool add_region(const layer_finder *finder, range before, uint32_t e) {
    layering *out = finder->out;
    const edge_mark *marks = finder->triangles->marks.items;
    uint32_t first = out->windings.count, most = before.count;
    for (uint32_t m = finder->triangles->halves.items[e].mark; m != NONE; m = marks[m].next) most++;
    if (!spend(out->work, (int64_t)most * (WORK_PER_WINDING + (int64_t)(most - before.count) / 2)) ||
        !array_reserve(finder->memory, &out->windings, (size_t)first + most + 1) ||
        !array_reserve(finder->memory, &out->layers, (size_t)out->layers.count + most))
        return false;
    winding *list = &out->windings.items[first];
    uint32_t count = before.count;
    for (uint32_t i = 0; i < count; i++) list[i] = out->windings.items[before.first + i];
    for (uint32_t m = finder->triangles->halves.items[e].mark; m != NONE; m = marks[m].next) {
        uint32_t at = 0;
        while (at < count && list[at].channel != marks[m].channel) at++;
        if (at == count) list[count++] = (winding){marks[m].channel, 0};
        list[at].count += marks[m].weight;
        if (list[at].count == 0) list[at] = list[--count];
    }
    out->windings.count += count;
    region made = {{first, count}, {0, 0}};
    choose_layers(finder, &made);
    return out->work->left >= 0 && array_push(finder->memory, &out->regions, made);
}

/// Gives the newest region every triangle that can be reached from `e` without crossing a stroke.
static void fill_region(layering *out, const half_edge *halves, uint32_t e) {
    out->inside.items[0] = e;
    for (out->inside.count = 1; out->inside.count;) {
        e = out->inside.items[--out->inside.count];
        if (out->region_of.items[e] != NONE) continue;
        for (int i = 0; i < 3; i++, e = halves[e].next) {
            out->region_of.items[e] = out->regions.count - 1;
            if (halves[e ^ 1].outside || out->region_of.items[e ^ 1] != NONE) continue;
            index_array *list = halves[e].mark == NONE ? &out->inside : &out->beyond;
            list->items[list->count++] = e ^ 1;
        }
    }
}

bool find_layers(const skulk_allocator *memory, layering *out, const nav_mesh *mesh,
                 const triangulation *triangles, ibox box) {
    layer_finder finder = {memory, out, mesh, triangles};
    const half_edge *halves = triangles->halves.items;
    uint32_t count = triangles->halves.count;
    if (!array_reserve(memory, &out->region_of, count) || !array_reserve(memory, &out->inside, count) ||
        !array_reserve(memory, &out->beyond, count))
        return false;
    for (uint32_t e = 0; e < count; e++) out->region_of.items[e] = NONE;
    out->regions.count = out->windings.count = out->layers.count = out->beyond.count = 0;
    // Nothing winds below the box, so the count starts on its bottom edge.
    uint32_t bottom = 0;
    while (triangles->points[halves[bottom].origin].y != box.low.y || !halves[bottom ^ 1].outside ||
           triangles->points[halves[bottom ^ 1].origin].y != box.low.y)
        bottom++;
    if (!add_region(&finder, (range){0, 0}, bottom)) return false;
    fill_region(out, halves, bottom);
    while (out->beyond.count) {
        uint32_t e = out->beyond.items[--out->beyond.count];
        if (out->region_of.items[e] != NONE) continue;
        if (!add_region(&finder, out->regions.items[out->region_of.items[e ^ 1]].windings, e)) return false;
        fill_region(out, halves, e);
    }
    return true;
}

static uint64_t cut_between(const prepared_level *level, uint32_t a, uint32_t b) {
    const surface *one = &level->surfaces.items[a], *other = &level->surfaces.items[b];
    bool wins = one->size != other->size   ? one->size < other->size
                : one->high != other->high ? one->high > other->high
                                           : a < b;
    return wins ? cut_key(a, b) : cut_key(b, a);
}

bool survey_layers(const skulk_allocator *memory, const layering *found, const prepared_level *level,
                   const triangulation *triangles, sort_array *cuts, bool *stacked) {
    const half_edge *halves = triangles->halves.items;
    for (uint32_t e = 0; e < triangles->halves.count; e++) {
        uint32_t second = halves[e].next, third = halves[second].next;
        if (halves[e].outside || second < e || third < e) continue;
        range list = found->regions.items[found->region_of.items[e]].layers;
        ipoint corners[3] = {triangles->points[halves[e].origin], triangles->points[halves[second].origin],
                             triangles->points[halves[third].origin]};
        if (!spend(found->work, WORK_PER_PAIR * (int64_t)list.count * list.count / 2)) return false;
        for (uint32_t i = 1; i < list.count; i++)
            for (uint32_t k = 0; k < i; k++) {
                uint32_t a = found->layers.items[list.first + i].surface,
                         b = found->layers.items[list.first + k].surface;
                *stacked = true;
                // The surface that a pit lies on by itself has no size, and cuts nothing.
                if (level->surfaces.items[a].size > 0 && level->surfaces.items[b].size > 0 &&
                    surfaces_collide(level, a, b, corners) &&
                    !array_push(memory, cuts, (sort_item){cut_between(level, a, b), 0}))
                    return false;
            }
        if (cuts->count > cuts->capacity / 2 && !sort_array_tidy(memory, cuts)) return false;
    }
    return true;
}

void layering_free(const skulk_allocator *memory, layering *found) {
    array_free(memory, &found->region_of);
    array_free(memory, &found->regions);
    array_free(memory, &found->windings);
    array_free(memory, &found->layers);
    array_free(memory, &found->inside);
    array_free(memory, &found->beyond);
    array_free(memory, &found->obstacles);
}
