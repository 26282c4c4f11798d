#include "levels/solid/recast.h"

#include "platform/fail.h"

#include <Recast.h>

#include <algorithm>
#include <cmath>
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

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

skulk_status rasterise(rcContext &context, const voxel_scene &scene, const recast_listener &listener,
                       rcCompactHeightfield &open) {
    auto layer = float(scene.layer);
    const float low[] = {0, 0, 0},
                high[] = {float(scene.width), layer * RC_SPAN_MAX_HEIGHT, float(scene.depth)};
    rcHeightfield solid;
    if (!rcCreateHeightfield(&context, solid, scene.width, scene.depth, low, high, 1, layer))
        return SKULK_NO_MEMORY;
    for (size_t i = 0; i < scene.triangle_count; i++) {
        float corners[3][3];
        for (size_t k = 0; k < 3; k++) {
            skulk_vec p = scene.vertices[scene.indices[3 * i + k]];
            const float corner[] = {float(p.x), float(p.y), float(p.z)};
            rcVcopy(corners[k], corner);
        }
        unsigned char area = scene.walkable[i] ? RC_WALKABLE_AREA : RC_NULL_AREA;
        if (!rcRasterizeTriangle(&context, corners[0], corners[1], corners[2], area, solid, scene.climb))
            return SKULK_NO_MEMORY;
        listener.progress(listener.user, 0.3 * double(i) / double(scene.triangle_count));
    }
    rcFilterLowHangingWalkableObstacles(&context, scene.climb, solid);
    rcFilterLedgeSpans(&context, scene.headroom, scene.climb, solid);
    rcFilterWalkableLowHeightSpans(&context, scene.headroom, solid);
    if (rcGetHeightFieldSpanCount(&context, solid) > RECAST_MAX_CELLS) return SKULK_LIMIT;
    listener.progress(listener.user, 0.4);
    return rcBuildCompactHeightfield(&context, scene.headroom, scene.climb, solid, open) ? SKULK_OK
                                                                                         : SKULK_NO_MEMORY;
}

/// Colours the blocks as a chessboard. False if a column has more storeys than Recast can join.
bool mark_blocks(rcCompactHeightfield &open) {
    for (int z = 0; z < open.height; z++) {
        for (int x = 0; x < open.width; x++) {
            rcCompactCell cell = open.cells[z * open.width + x];
            if (cell.count >= RC_NOT_CONNECTED) return false;
            for (int i = 0; i < cell.count; i++)
                open.areas[cell.index + i] = (x / BLOCK + z / BLOCK) % 2 ? 1 : 2;
        }
    }
    return true;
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

skulk_status find_regions(rcContext &context, rcCompactHeightfield &open) {
    if (!mark_blocks(open)) return SKULK_LIMIT;
    for (int attempt = 1;; attempt++) {
        if (!rcBuildDistanceField(&context, open)) return SKULK_NO_MEMORY;
        if (!rcBuildRegions(&context, open, 0, SMALLEST_ISLAND, MERGE_REGIONS_UNDER)) return SKULK_LIMIT;
        std::unique_ptr<extent[]> regions(new (std::nothrow) extent[UINT16_MAX + 1]());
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

skulk_status recast_find_floor(const voxel_scene *scene, const recast_listener *listener) {
    rcContext context(false);
    rcCompactHeightfield open;
    TRY(rasterise(context, *scene, *listener, open));
    if (open.spanCount == 0) return SKULK_OK;
    TRY(find_regions(context, open));
    listener->progress(listener->user, 0.7);
    rcContourSet outlines;
    if (!rcBuildContours(&context, open, OUTLINE_ERROR, 0, outlines, 0)) return SKULK_NO_MEMORY;
    for (int i = 0; i < outlines.nconts; i++) {
        if (outlines.conts[i].nverts >= 3 && !give_region(context, open, outlines, i, *listener))
            return SKULK_NO_MEMORY;
        listener->progress(listener->user, 0.75 + 0.2 * i / outlines.nconts);
    }
    return SKULK_OK;
}
