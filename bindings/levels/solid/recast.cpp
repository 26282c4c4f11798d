#include "levels/solid/recast.h"

extern "C" {
#include "platform/fail.h"
}

#include <Recast.h>
#include <RecastAlloc.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>
#include <memory>
#include <new>

namespace {

// Lengths are in cells.
constexpr int SMALLEST_ISLAND = 8 * 8, MERGE_REGIONS_UNDER = 20 * 20, POLYGON_CORNERS = 6;
constexpr float HEIGHT_SAMPLE_SPACINGS[] = {3, 3.7F, 4.6F, 6.1F}, HEIGHT_ERROR_IN_VOXELS = 2;
// Enough to straighten the steps of a slanted wall. Any more would cut into walls, as there is no margin.
constexpr float OUTLINE_ERROR = 0.9F;
// No region crosses a block of this side, so that none has more hills than a detail mesh can follow.
constexpr int BLOCK = 64;
constexpr int REGION_ATTEMPTS = 4;

// These stand in docs/limits.md. Recast joins storeys by 6 bits, and takes a region's 16th bit for a flag.
constexpr int MAX_STOREYS = 62, MAX_REGIONS = RC_BORDER_REG - 1, MAX_SPANS = 1 << 25, MAX_STACKING = 1 << 28;

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

skulk_status past_limit(skulk_error *error, int limit, const char *of, const char *advice) {
    return fail_with(error, SKULK_LIMIT, "the geometry is past the limit of %d %s; %s", limit, of, advice);
}

/// Recast checks its large allocations, but crashes if one of its growing lists gets no memory. Its allocator
/// is the whole process's, and so not ours to replace. Before a step that grows lists, this asks for as much
/// as they could take, and gives it back.
bool has_room(int spans) {
    // A long narrow strip of floor, the worst of those measured, takes 36.
    constexpr size_t BYTES_FOR_A_SPAN = 48, BYTES_BESIDES = 1 << 20;
    void *room = rcAlloc(size_t(spans) * BYTES_FOR_A_SPAN + BYTES_BESIDES, RC_ALLOC_TEMP);
    rcFree(room);
    return room != nullptr;
}

/// Recast gives false for a limit and for a lack of memory alike, and tells only its log which it was.
struct listening_context : rcContext {
    bool overflowed = false;

    listening_context() { enableTimer(false); }
    void doLog(const rcLogCategory, const char *message, const int) override {
        overflowed |= std::strstr(message, "overflow") != nullptr;
    }
};

/// What the triangles have cost so far. Recast walks up a column to add to it, so time goes with the square
/// of the surfaces that are stacked there.
struct expense {
    double stacking = 0;
    int spans = 0;
    const rcSpanPool *counted = nullptr;

    // One column stands for all of a triangle's. Which one moves on by two irrational steps each time.
    void add(const rcHeightfield &solid, const skulk_vec *corners, size_t index) {
        double u = std::fmod(double(index) * 0.7548776662, 1), v = std::fmod(double(index) * 0.5698402910, 1);
        if (u + v > 1) u = 1 - u, v = 1 - v;
        int x = int(corners[0].x + u * (corners[1].x - corners[0].x) + v * (corners[2].x - corners[0].x));
        int z = int(corners[0].z + u * (corners[1].z - corners[0].z) + v * (corners[2].z - corners[0].z));
        int column = rcClamp(z, 0, solid.height - 1) * solid.width + rcClamp(x, 0, solid.width - 1),
            depth = 0;
        for (const rcSpan *span = solid.spans[column]; span; span = span->next) depth++;
        stacking += depth * (cells_covered(corners) + 1);
        for (const rcSpanPool *pool = solid.pools; pool != counted; pool = pool->next)
            spans += RC_SPANS_PER_POOL;
        counted = solid.pools;
    }
};

skulk_status add_triangles(rcContext &context, const voxel_scene &scene, const recast_listener &listener,
                           rcHeightfield &solid, skulk_error *error) {
    expense spent;
    for (size_t i = 0; i < scene.triangle_count; i++) {
        skulk_vec exact[3];
        scene_triangle(&scene, i, exact);
        float corners[3][3];
        for (size_t k = 0; k < 3; k++) {
            const float corner[] = {float(exact[k].x), float(exact[k].y), float(exact[k].z)};
            rcVcopy(corners[k], corner);
        }
        unsigned char area = scene.walkable[i] ? RC_WALKABLE_AREA : RC_NULL_AREA;
        if (!rcRasterizeTriangle(&context, corners[0], corners[1], corners[2], area, solid, scene.climb))
            return SKULK_NO_MEMORY;
        spent.add(solid, exact, i);
        if (spent.spans > MAX_SPANS)
            return past_limit(error, MAX_SPANS, "cells of surface", "raise cell_size");
        if (spent.stacking > MAX_STACKING)
            return past_limit(error, MAX_STACKING, "cells that faces cover, times the surfaces stacked there",
                              "raise cell_size");
        listener.progress(listener.user, 0.3 * double(i) / double(scene.triangle_count));
    }
    return SKULK_OK;
}

skulk_status count_floor(const rcHeightfield &solid, skulk_error *error) {
    int cells = 0;
    for (int column = 0; column < solid.width * solid.height; column++) {
        int storeys = 0;
        for (const rcSpan *span = solid.spans[column]; span; span = span->next)
            storeys += span->area != RC_NULL_AREA;
        if (storeys > MAX_STOREYS)
            return past_limit(error, MAX_STOREYS, "storeys over one point", "make it several levels");
        cells += storeys;
    }
    return cells <= RECAST_MAX_CELLS
               ? SKULK_OK
               : past_limit(error, RECAST_MAX_CELLS, "cells of floor", "raise cell_size");
}

skulk_status rasterise(rcContext &context, const voxel_scene &scene, const recast_listener &listener,
                       rcCompactHeightfield &open, skulk_error *error) {
    auto layer = float(scene.layer);
    const float low[] = {0, 0, 0},
                high[] = {float(scene.width), layer * RC_SPAN_MAX_HEIGHT, float(scene.depth)};
    rcHeightfield solid;
    if (!rcCreateHeightfield(&context, solid, scene.width, scene.depth, low, high, 1, layer))
        return SKULK_NO_MEMORY;
    TRY(add_triangles(context, scene, listener, solid, error));
    rcFilterLowHangingWalkableObstacles(&context, scene.climb, solid);
    rcFilterLedgeSpans(&context, scene.headroom, scene.climb, solid);
    rcFilterWalkableLowHeightSpans(&context, scene.headroom, solid);
    TRY(count_floor(solid, error));
    listener.progress(listener.user, 0.4);
    return rcBuildCompactHeightfield(&context, scene.headroom, scene.climb, solid, open) ? SKULK_OK
                                                                                         : SKULK_NO_MEMORY;
}

/// Colours the blocks as a chessboard.
void mark_blocks(rcCompactHeightfield &open) {
    for (int z = 0; z < open.height; z++) {
        for (int x = 0; x < open.width; x++) {
            rcCompactCell cell = open.cells[z * open.width + x];
            for (int i = 0; i < cell.count; i++)
                open.areas[cell.index + i] = (x / BLOCK + z / BLOCK) % 2 ? 1 : 2;
        }
    }
}

struct extent {
    int low, high;
    bool is_stacked;
};

/// Where floors are stacked, a region that climbs a whole storey may pass over or beside itself, and its
/// polygons then mix the two. This colours each such region in bands of height, and says whether there was
/// one.
bool mark_climbers(rcCompactHeightfield &open, extent *regions) {
    for (const rcCompactCell *cell = open.cells; cell < open.cells + open.width * open.height; cell++) {
        for (const rcCompactSpan *span = open.spans + cell->index;
             span < open.spans + cell->index + cell->count; span++) {
            extent &region = regions[span->reg];
            region.low = region.high ? std::min<int>(region.low, span->y) : span->y;
            region.high = std::max<int>(region.high, span->y);
            region.is_stacked |= cell->count > 1;
        }
    }
    bool any = false;
    for (int i = 0; i < open.spanCount; i++) {
        extent region = regions[open.spans[i].reg];
        if (open.spans[i].reg == 0 || !region.is_stacked || region.high - region.low < open.walkableHeight)
            continue;
        open.areas[i] = (unsigned char)(open.areas[i] + (open.spans[i].y / open.walkableHeight % 2 ? 2 : 4));
        any = true;
    }
    return any;
}

skulk_status find_regions(listening_context &context, rcCompactHeightfield &open, skulk_error *error) {
    mark_blocks(open);
    for (int attempt = 1;; attempt++) {
        if (!rcBuildDistanceField(&context, open) || !has_room(open.spanCount)) return SKULK_NO_MEMORY;
        bool built = rcBuildRegions(&context, open, 0, SMALLEST_ISLAND, MERGE_REGIONS_UNDER);
        if (!built && !context.overflowed) return SKULK_NO_MEMORY;
        // Recast would take these for a tile's border, and leave their floor out.
        auto is_past = [](const rcCompactSpan &span) { return span.reg > MAX_REGIONS; };
        if (!built || std::any_of(open.spans, open.spans + open.spanCount, is_past))
            return past_limit(error, MAX_REGIONS, "regions of floor", "raise cell_size");
        std::unique_ptr<extent[]> regions(new (std::nothrow) extent[open.maxRegions + 1U]());
        if (!regions) return SKULK_NO_MEMORY;
        if (attempt == REGION_ATTEMPTS || !mark_climbers(open, regions.get())) return SKULK_OK;
    }
}

double plan_area(const skulk_vec *p) {
    return (p[1].z - p[0].z) * (p[2].x - p[0].x) - (p[1].x - p[0].x) * (p[2].z - p[0].z);
}

/// One polygon of a region, which can be given as its own corners or as its detail mesh.
struct polygon {
    const rcPolyMesh &mesh;
    const rcPolyMeshDetail &detail;
    int index;

    int triangle_count(bool detailed) const {
        if (detailed) return int(detail.meshes[4 * index + 3]);
        int corners = 0;
        while (corners < mesh.nvp && mesh.polys[2 * mesh.nvp * index + corners] != RC_MESH_NULL_IDX)
            corners++;
        return corners - 2;
    }

    // A detail mesh starts with its polygon's corners, and Recast lifts it by a voxel.
    void triangle(bool detailed, int i, skulk_vec *corners) const {
        const unsigned *part = &detail.meshes[4 * index];
        for (int k = 0; k < 3; k++) {
            int vertex = detailed ? detail.tris[4 * (int(part[2]) + i) + k] : k ? i + k : 0;
            const float *p = &detail.verts[3 * (int(part[0]) + vertex)];
            corners[k] = {p[0], p[1] - mesh.ch, p[2]};
        }
    }

    double area(bool detailed) const {
        double sum = 0;
        skulk_vec corners[3];
        for (int i = 0; i < triangle_count(detailed); i++) {
            triangle(detailed, i, corners);
            sum += std::fabs(plan_area(corners));
        }
        return sum;
    }
};

/// Whether a vertex of a detail mesh is on the ground of `region`, or right beside it.
bool is_grounded(const rcCompactHeightfield &open, int region, const float *vertex) {
    int column = int(vertex[0]), row = int(vertex[2]);
    for (int z = std::max(row - 1, 0); z <= std::min(row + 1, open.height - 1); z++) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, open.width - 1); x++) {
            rcCompactCell cell = open.cells[z * open.width + x];
            for (const rcCompactSpan *span = open.spans + cell.index;
                 span < open.spans + cell.index + cell.count; span++)
                if (span->reg == region &&
                    std::fabs(vertex[1] / open.ch - 1 - float(span->y)) <= float(open.walkableClimb + 1))
                    return true;
        }
    }
    return false;
}

/// Where an outline strays off its floor, Recast takes a sample's height from another storey, or gives it
/// 65,535. The height of the nearest sound vertex serves better. The polygon's corners are always sound.
void mend_heights(const rcCompactHeightfield &open, const polygon &piece, float *vertices) {
    float *first = vertices + 3 * piece.detail.meshes[4 * piece.index];
    float *samples = first + 3 * (piece.triangle_count(false) + 2),
          *end = first + 3 * piece.detail.meshes[4 * piece.index + 1];
    for (float *sample = samples; sample < end; sample += 3)
        if (!is_grounded(open, piece.mesh.regs[piece.index], sample)) sample[1] = NAN;
    for (float *lost = samples; lost < end; lost += 3) {
        if (!std::isnan(lost[1])) continue;
        float nearest = INFINITY;
        for (const float *other = first; other < end; other += 3) {
            float distance = rcSqr(other[0] - lost[0]) + rcSqr(other[2] - lost[2]);
            if (other == lost || std::isnan(other[1]) || distance >= nearest) continue;
            nearest = distance;
            lost[1] = other[1];
        }
    }
}

/// Gives the polygons that are not yet flagged as given. Now and then a detail mesh has a hole or a fold; its
/// polygon then waits for another spacing or, after the last, goes without detail.
bool give_polygons(rcContext &context, const rcCompactHeightfield &open, rcPolyMesh &mesh, float spacing,
                   bool is_last, const recast_listener &listener) {
    if (std::count(mesh.flags, mesh.flags + mesh.npolys, 0) == 0) return true;
    if (!has_room(0)) return false;
    owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!detail ||
        !rcBuildPolyMeshDetail(&context, mesh, open, spacing, HEIGHT_ERROR_IN_VOXELS * open.ch, *detail))
        return false;
    for (int i = 0; i < mesh.npolys; i++) {
        polygon piece{mesh, *detail, i};
        bool is_whole = std::fabs(piece.area(true) - piece.area(false)) < 0.1;
        if (mesh.flags[i] || !(is_whole || is_last)) continue;
        mesh.flags[i] = 1;
        mend_heights(open, piece, detail->verts);
        for (int k = 0; k < piece.triangle_count(is_whole); k++) {
            skulk_vec corners[3];
            piece.triangle(is_whole, k, corners);
            if (!listener.triangle(listener.user, corners)) return false;
        }
    }
    return true;
}

// Region by region, since one rcPolyMesh holds no more than 65,535 vertices.
bool give_region(rcContext &context, const rcCompactHeightfield &open, rcContourSet &outlines, int index,
                 const recast_listener &listener) {
    rcPolyMesh mesh;
    int count = outlines.nconts;
    outlines.conts += index;
    outlines.nconts = 1;
    bool good = rcBuildPolyMesh(&context, outlines, POLYGON_CORNERS, mesh);
    outlines.conts -= index;
    outlines.nconts = count;
    for (const float &spacing : HEIGHT_SAMPLE_SPACINGS)
        good = good && give_polygons(context, open, mesh, spacing,
                                     &spacing + 1 == std::end(HEIGHT_SAMPLE_SPACINGS), listener);
    return good;
}

} // namespace

skulk_status recast_find_floor(const voxel_scene *scene, const recast_listener *listener,
                               skulk_error *error) {
    listening_context context;
    rcCompactHeightfield open;
    TRY(rasterise(context, *scene, *listener, open, error));
    if (open.spanCount == 0) return SKULK_OK;
    TRY(find_regions(context, open, error));
    listener->progress(listener->user, 0.7);
    rcContourSet outlines;
    if (!has_room(open.spanCount) || !rcBuildContours(&context, open, OUTLINE_ERROR, 0, outlines, 0))
        return SKULK_NO_MEMORY;
    for (int i = 0; i < outlines.nconts; i++) {
        if (outlines.conts[i].nverts >= 3 && !give_region(context, open, outlines, i, *listener))
            return SKULK_NO_MEMORY;
        listener->progress(listener->user, 0.75 + 0.2 * i / outlines.nconts);
    }
    return SKULK_OK;
}
