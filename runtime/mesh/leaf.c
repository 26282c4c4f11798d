// Meshes one leaf, from its strokes and the obstacles near it.
#include "mesh/builder.h"
#include "mesh/inflate.h"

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
static const range *drawing_for(mesh_builder *builder, uint32_t index) {
    if (!fill_to(builder->memory, &builder->drawing_of, builder->obstacles->count, 0)) return NULL;
    uint32_t *at = &builder->drawing_of.items[index], first = builder->drawn.count;
    if (*at >= builder->drawings.count || builder->drawings.items[*at].obstacle != index) {
        *at = builder->drawings.count;
        if (!inflate_obstacle(builder->memory, &builder->drawn, &builder->obstacles->items[index].outline,
                              builder->mesh->lattice_radius, 0) ||
            !array_push(builder->memory, &builder->drawings,
                        (drawing){index, {first, builder->drawn.count - first}}))
            return NULL;
    }
    return &builder->drawings.items[*at].strokes;
}

/// Adds an obstacle's strokes, or at least those that bear on `box`.
static bool add_obstacle(mesh_builder *builder, uint32_t index, ibox box, uint32_t first_channel) {
    const ipoint_array *outline = &builder->obstacles->items[index].outline;
    if (outline->count <= FEW_POINTS)
        return spend(&builder->work,
                     WORK_PER_OBSTACLE * (int64_t)(builder->mesh->lattice_radius ? outline->count : 1)) &&
               inflate_obstacle(builder->memory, &builder->strokes, outline, builder->mesh->lattice_radius,
                                first_channel);
    const range *all = drawing_for(builder, index);
    if (!all || !spend(&builder->work, WORK_PER_OBSTACLE_STROKE * (int64_t)all->count)) return false;
    uint32_t before = builder->strokes.count;
    for (uint32_t i = all->first; i < all->first + all->count; i++) {
        const stroke *edge = &builder->drawn.items[i];
        if (imax(edge->from.x, edge->to.x) <= box.low.x || imin(edge->from.x, edge->to.x) >= box.high.x)
            continue;
        if (!array_push(builder->memory, &builder->strokes, *edge)) return false;
        builder->strokes.items[builder->strokes.count - 1].channel += first_channel;
    }
    return spend(&builder->work, WORK_PER_KEPT_STROKE * (int64_t)(builder->strokes.count - before));
}

/// Adds a speck of obstacle round `at`, if that misses a slanted edge only by rounding.
static bool plug(mesh_builder *builder, const stroke *edge, ipoint at, uint32_t obstacle_channel) {
    if (!passes_within(edge, at, PLUG_SIZE - 1)) return true;
    ibox speck = box_grown((ibox){at, at}, PLUG_SIZE);
    const ipoint corners[] = {
        speck.low, {speck.high.x, speck.low.y}, speck.high, {speck.low.x, speck.high.y}};
    return spend(&builder->work, WORK_PER_OBSTACLE) &&
           strokes_add_outline(builder->memory, &builder->strokes, corners, 4, obstacle_channel + 1);
}

/// The level's own shapes are welded where they touch, and an obstacle must leave no gap either. Its strokes
/// start at `first`. With no radius its second channel is free.
static bool plug_gaps(mesh_builder *builder, uint32_t level_first, uint32_t first) {
    for (uint32_t i = level_first, end = builder->strokes.count; i < end; i++) {
        stroke edge = builder->strokes.items[i];
        if (!is_slanted(&edge)) continue;
        uint32_t from = i < first ? first : level_first;
        if (!spend(&builder->work, WORK_PER_PLUG_TEST * (int64_t)(end - from))) return false;
        for (uint32_t k = from; k < end; k++) {
            stroke other = builder->strokes.items[k];
            if (other.channel != edge.channel && starts_at_corner(&other) &&
                !plug(builder, &edge, other.from, i < first ? other.channel : edge.channel))
                return false;
        }
    }
    return true;
}

static bool add_obstacles(mesh_builder *builder, contents *inside) {
    channel_array *channels = &builder->found.obstacles;
    channels->count = 0;
    if (inside->obstacles.count == 0) return true;
    // The leaf's own strokes are on top of the stack, so these follow them.
    uint32_t first = builder->strokes.count;
    for (uint32_t i = 0; i < inside->obstacles.count; i++) {
        channel shape = near_obstacle(builder, inside->obstacles, i)->shape;
        if (!add_obstacle(builder, builder->near.items[inside->obstacles.first + i], inside->box,
                          builder->mesh->channels.count + channels->count) ||
            !array_push(builder->memory, channels, shape) || !array_push(builder->memory, channels, shape))
            return false;
    }
    if (!strokes_clip_to_box(builder->memory, &builder->strokes, first, inside->box, &builder->steps))
        return false;
    uint32_t first_plug = builder->strokes.count;
    if (builder->mesh->lattice_radius == 0 &&
        (!plug_gaps(builder, inside->strokes.first, first) ||
         !strokes_clip_to_box(builder->memory, &builder->strokes, first_plug, inside->box, &builder->steps)))
        return false;
    inside->strokes.count = builder->strokes.count - inside->strokes.first;
    return true;
}

static bool add_faces(mesh_builder *builder, uint32_t id, range strokes) {
    const skulk_allocator *memory = builder->memory;
    mesh_node *leaf = &builder->mesh->nodes.items[id];
    prepared_level *surveyed = builder->surveyed;
    return arrange(memory, &builder->arranged, &builder->strokes.items[strokes.first], strokes.count,
                   leaf->box) &&
           triangulate(memory, &builder->triangles, &builder->arranged) &&
           find_layers(memory, &builder->found, builder->mesh, &builder->triangles, leaf->box) &&
           (!surveyed || survey_layers(memory, &builder->found, surveyed, &builder->triangles, &builder->cuts,
                                       &surveyed->stacked)) &&
           make_faces(memory, &builder->maker, builder->mesh, leaf, &builder->triangles, &builder->found);
}

/// Meshes the strokes that bear on the heights in `shop->found`.
static bool add_storey(mesh_builder *builder, uint32_t id, range all) {
    range own = {builder->strokes.count, 0};
    if (!spend(&builder->work, WORK_PER_STOREY_STROKE * (int64_t)all.count) ||
        !array_reserve(builder->memory, &builder->strokes, (size_t)own.first + all.count))
        return false;
    for (uint32_t i = all.first; i < all.first + all.count; i++) {
        const channel *shape = channel_of(builder->mesh, &builder->found, builder->strokes.items[i].channel);
        if (shape->low <= builder->found.high && shape->high >= builder->found.low)
            builder->strokes.items[own.first + own.count++] = builder->strokes.items[i];
    }
    return add_faces(builder, id, own);
}

/// Floors that are more than a step apart throughout a leaf are meshed apart, so that they do not cut each
/// other up.
static bool add_storeys(mesh_builder *builder, uint32_t id, range strokes) {
    const prepared_level *level = builder->mesh->level;
    sort_array *floors = &builder->steps;
    floors->count = 0;
    for (uint32_t i = strokes.first; i < strokes.first + strokes.count; i++) {
        const channel *shape = channel_of(builder->mesh, &builder->found, builder->strokes.items[i].channel);
        if ((shape->kind == CHANNEL_FLOOR || shape->kind == CHANNEL_PIT) &&
            !array_push(builder->memory, floors,
                        (sort_item){sort_key(level->surfaces.items[shape->index].low), shape->index}))
            return false;
    }
    if (!sort_array_sort(builder->memory, floors)) return false;
    for (uint32_t i = 0; i < floors->count;) {
        builder->found.low = builder->found.high = level->surfaces.items[floors->items[i].index].low;
        for (; i < floors->count; i++) {
            const surface *plane = &level->surfaces.items[floors->items[i].index];
            if (plane->low > builder->found.high + level->climb + 1024 / level->lattice.scale) break;
            builder->found.high = greater(builder->found.high, plane->high);
        }
        if (!add_storey(builder, id, strokes)) return false;
    }
    return true;
}

bool leaf_build(mesh_builder *builder, uint32_t id, contents inside) {
    int64_t corners =
        imin((int32_t)contents_corners(builder, &inside, true, MOST_COUNTED_CORNERS), MOST_COUNTED_CORNERS);
    // Every storey has a stroke of its own.
    int64_t storeys =
        builder->mesh->level->stacked ? imin((int32_t)inside.strokes.count, MOST_COUNTED_STOREYS) : 0;
    begin_part(&builder->work, WORK_FOR_LEAF +
                                   WORK_FOR_CORNER * corners * (builder->mesh->lattice_radius ? 2 : 1) +
                                   WORK_FOR_STOREY * storeys);
    builder->found.low = -INFINITY;
    builder->found.high = INFINITY;
    bool built =
        inside.strokes.count == 0
            ? spend(&builder->work, WORK_PER_KEPT_STROKE * (int64_t)inside.obstacles.count)
            : add_obstacles(builder, &inside) &&
                  (builder->mesh->level->stacked ? add_storeys : add_faces)(builder, id, inside.strokes);
    builder->mesh->nodes.items[id].excess = end_part(&builder->work);
    return built && !mesh_builder_refused(builder);
}
