// Meshes one leaf, from its strokes and the obstacles near it.
#include "nav/inflate.h"
#include "nav/workshop.h"

/// What a leaf is allowed: a few times what it takes in a game's level. A radius makes neighbouring edges
/// cross, so it doubles what a corner gets.
enum { WORK_FOR_LEAF = 1 << 15, WORK_FOR_CORNER = 1 << 12, WORK_FOR_STOREY = 1 << 13 };
enum { MOST_COUNTED_CORNERS = 1024, MOST_COUNTED_STOREYS = 128 };
enum {
    WORK_PER_OBSTACLE = 256,
    WORK_PER_OBSTACLE_STROKE = 6,
    WORK_PER_KEPT_STROKE = 48,
    WORK_PER_STOREY_STROKE = 4
};
/// An obstacle of no more points is drawn anew for each leaf.
enum { FEW_POINTS = 16 };
/// From its middle to its side, in lattice units.
enum { PLUG_SIZE = 4, WORK_PER_PLUG_TEST = 4 };

/// An obstacle's strokes in channels 0 and 1, drawn only once in a build. NULL if memory runs out.
static const range *drawing_for(workshop *shop, uint32_t index) {
    if (!fill_to(shop->memory, &shop->drawing_of, shop->obstacles->count, 0)) return NULL;
    uint32_t *at = &shop->drawing_of.items[index], first = shop->drawn.count;
    if (*at >= shop->drawings.count || shop->drawings.items[*at].obstacle != index) {
        *at = shop->drawings.count;
        if (!inflate_obstacle(shop->memory, &shop->drawn, &shop->obstacles->items[index].outline,
                              shop->mesh->reach, 0) ||
            !array_push(shop->memory, &shop->drawings, (drawing){index, {first, shop->drawn.count - first}}))
            return NULL;
    }
    return &shop->drawings.items[*at].strokes;
}

/// Adds an obstacle's strokes, or at least those that bear on `box`.
static bool add_obstacle(workshop *shop, uint32_t index, ibox box, uint32_t first_channel) {
    const ipoint_array *outline = &shop->obstacles->items[index].outline;
    if (outline->count <= FEW_POINTS)
        return spend(&shop->work, WORK_PER_OBSTACLE * (int64_t)(shop->mesh->reach ? outline->count : 1)) &&
               inflate_obstacle(shop->memory, &shop->strokes, outline, shop->mesh->reach, first_channel);
    const range *all = drawing_for(shop, index);
    if (!all || !spend(&shop->work, WORK_PER_OBSTACLE_STROKE * (int64_t)all->count)) return false;
    uint32_t before = shop->strokes.count;
    for (uint32_t i = all->first; i < all->first + all->count; i++) {
        const stroke *edge = &shop->drawn.items[i];
        if (imax(edge->from.x, edge->to.x) <= box.low.x || imin(edge->from.x, edge->to.x) >= box.high.x)
            continue;
        if (!array_push(shop->memory, &shop->strokes, *edge)) return false;
        shop->strokes.items[shop->strokes.count - 1].channel += first_channel;
    }
    return spend(&shop->work, WORK_PER_KEPT_STROKE * (int64_t)(shop->strokes.count - before));
}

/// Adds a speck of obstacle round `at`, if that misses a slanted edge only by rounding.
static bool plug(workshop *shop, const stroke *edge, ipoint at, uint32_t obstacle_channel) {
    if (!passes_within(edge, at, PLUG_SIZE - 1)) return true;
    ibox speck = box_grown((ibox){at, at}, PLUG_SIZE);
    const ipoint corners[] = {
        speck.low, {speck.high.x, speck.low.y}, speck.high, {speck.low.x, speck.high.y}};
    return spend(&shop->work, WORK_PER_OBSTACLE) &&
           strokes_add_outline(shop->memory, &shop->strokes, corners, 4, obstacle_channel + 1);
}

/// The level's own shapes are welded where they touch, and an obstacle must leave no gap either. Its strokes
/// start at `first`. With no radius its second channel is free.
static bool plug_gaps(workshop *shop, uint32_t level_first, uint32_t first) {
    for (uint32_t i = level_first, end = shop->strokes.count; i < end; i++) {
        stroke edge = shop->strokes.items[i];
        if (!is_slanted(&edge)) continue;
        uint32_t from = i < first ? first : level_first;
        if (!spend(&shop->work, WORK_PER_PLUG_TEST * (int64_t)(end - from))) return false;
        for (uint32_t k = from; k < end; k++) {
            stroke other = shop->strokes.items[k];
            if (other.channel != edge.channel && starts_at_corner(&other) &&
                !plug(shop, &edge, other.from, i < first ? other.channel : edge.channel))
                return false;
        }
    }
    return true;
}

static bool add_obstacles(workshop *shop, contents *inside) {
    channel_array *channels = &shop->found.obstacles;
    channels->count = 0;
    if (inside->obstacles.count == 0) return true;
    // The leaf's own strokes are on top of the stack, so these follow them.
    uint32_t first = shop->strokes.count;
    for (uint32_t i = 0; i < inside->obstacles.count; i++) {
        channel shape = near_obstacle(shop, inside->obstacles, i)->shape;
        if (!add_obstacle(shop, shop->near.items[inside->obstacles.first + i], inside->box,
                          shop->mesh->channels.count + channels->count) ||
            !array_push(shop->memory, channels, shape) || !array_push(shop->memory, channels, shape))
            return false;
    }
    if (!strokes_clip_to_box(shop->memory, &shop->strokes, first, inside->box, &shop->steps)) return false;
    uint32_t first_plug = shop->strokes.count;
    if (shop->mesh->reach == 0 &&
        (!plug_gaps(shop, inside->strokes.first, first) ||
         !strokes_clip_to_box(shop->memory, &shop->strokes, first_plug, inside->box, &shop->steps)))
        return false;
    inside->strokes.count = shop->strokes.count - inside->strokes.first;
    return true;
}

static bool add_faces(workshop *shop, uint32_t id, range strokes) {
    const skulk_allocator *memory = shop->memory;
    mesh_node *leaf = &shop->mesh->nodes.items[id];
    nav_ground *surveyed = shop->surveyed;
    return arrange(memory, &shop->arranged, &shop->strokes.items[strokes.first], strokes.count, leaf->box) &&
           triangulate(memory, &shop->triangles, &shop->arranged) &&
           find_layers(memory, &shop->found, shop->mesh, &shop->triangles, leaf->box) &&
           (!surveyed || survey_layers(memory, &shop->found, surveyed, &shop->triangles, &shop->cuts,
                                       &surveyed->stacked)) &&
           make_faces(memory, &shop->maker, shop->mesh, leaf, &shop->triangles, &shop->found);
}

/// Meshes the strokes that bear on the heights in `shop->found`.
static bool add_storey(workshop *shop, uint32_t id, range all) {
    range own = {shop->strokes.count, 0};
    if (!spend(&shop->work, WORK_PER_STOREY_STROKE * (int64_t)all.count) ||
        !array_reserve(shop->memory, &shop->strokes, (size_t)own.first + all.count))
        return false;
    for (uint32_t i = all.first; i < all.first + all.count; i++) {
        const channel *shape = channel_of(shop->mesh, &shop->found, shop->strokes.items[i].channel);
        if (shape->low <= shop->found.high && shape->high >= shop->found.low)
            shop->strokes.items[own.first + own.count++] = shop->strokes.items[i];
    }
    return add_faces(shop, id, own);
}

/// Floors that are more than a step apart throughout a leaf are meshed apart, so that they do not cut each
/// other up.
static bool add_storeys(workshop *shop, uint32_t id, range strokes) {
    const nav_ground *ground = shop->mesh->ground;
    sort_array *floors = &shop->steps;
    floors->count = 0;
    for (uint32_t i = strokes.first; i < strokes.first + strokes.count; i++) {
        const channel *shape = channel_of(shop->mesh, &shop->found, shop->strokes.items[i].channel);
        if ((shape->kind == CHANNEL_FLOOR || shape->kind == CHANNEL_PIT) &&
            !array_push(shop->memory, floors,
                        (sort_item){sort_key(ground->surfaces.items[shape->index].low), shape->index}))
            return false;
    }
    if (!sort_array_sort(shop->memory, floors)) return false;
    for (uint32_t i = 0; i < floors->count;) {
        shop->found.low = shop->found.high = ground->surfaces.items[floors->items[i].index].low;
        for (; i < floors->count; i++) {
            const surface *plane = &ground->surfaces.items[floors->items[i].index];
            if (plane->low > shop->found.high + ground->climb + 1024 / ground->grid.scale) break;
            shop->found.high = greater(shop->found.high, plane->high);
        }
        if (!add_storey(shop, id, strokes)) return false;
    }
    return true;
}

bool leaf_build(workshop *shop, uint32_t id, contents inside) {
    int64_t corners =
        imin((int32_t)contents_corners(shop, &inside, true, MOST_COUNTED_CORNERS), MOST_COUNTED_CORNERS);
    // Every storey has a stroke of its own.
    int64_t storeys =
        shop->mesh->ground->stacked ? imin((int32_t)inside.strokes.count, MOST_COUNTED_STOREYS) : 0;
    begin_part(&shop->work, WORK_FOR_LEAF + WORK_FOR_CORNER * corners * (shop->mesh->reach ? 2 : 1) +
                                WORK_FOR_STOREY * storeys);
    shop->found.low = -INFINITY;
    shop->found.high = INFINITY;
    bool built = inside.strokes.count == 0
                     ? spend(&shop->work, WORK_PER_KEPT_STROKE * (int64_t)inside.obstacles.count)
                     : add_obstacles(shop, &inside) &&
                           (shop->mesh->ground->stacked ? add_storeys : add_faces)(shop, id, inside.strokes);
    shop->mesh->nodes.items[id].excess = end_part(&shop->work);
    return built && !workshop_refused(shop);
}
