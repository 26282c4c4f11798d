// Drives Recast through its steps: rasterise the triangles, divide the open floor into regions, trace their
// contours, and mesh each of those. Lengths are in cells, and y is up.
//
// In Recast's words, a span is a run of voxels in one column. A heightfield holds the solid spans, and a
// compact heightfield the open ones, where an agent can stand.
#include "levels/solid/recast.h"

extern "C" {
#include "base/error.h"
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

constexpr int SMALLEST_ISLAND = RECAST_SMALLEST_ISLAND_SIDE * RECAST_SMALLEST_ISLAND_SIDE;
constexpr int MERGE_REGIONS_UNDER = 20 * 20;
constexpr int REGION_ATTEMPTS = 4;

// No region crosses a block of this side, so that none has more hills than a detail mesh can follow.
constexpr int BLOCK_SIDE = 64;

// This is enough to straighten the steps of a slanted wall. Any more would cut into walls, as there is no
// margin.
constexpr float CONTOUR_ERROR = 0.9F;
constexpr int POLYGON_CORNERS = 6;

// A polygon's heights are sampled at each of these spacings in turn, until its detail mesh comes out whole.
// It is whole if twice its area is within AREA_TOLERANCE of twice the polygon's.
constexpr float HEIGHT_SAMPLE_SPACINGS[] = {3, 3.7F, 4.6F, 6.1F};
constexpr float HEIGHT_ERROR_IN_VOXELS = 2;
constexpr double AREA_TOLERANCE = 0.1;

// The share of the work that is done after each step, and the share that meshing takes.
constexpr double DONE_RASTERISING = 0.3;
constexpr double DONE_FILTERING = 0.4;
constexpr double DONE_REGIONS = 0.7;
constexpr double DONE_CONTOURS = 0.75;
constexpr double SHARE_OF_MESHING = 0.2;

// These limits are listed in docs/limits.md. Recast joins storeys by 6 bits, and takes a region's 16th bit
// for a flag.
constexpr int MAX_STOREYS = 62;
constexpr int MAX_REGIONS = RC_BORDER_REG - 1;
constexpr int MAX_SPANS = 1 << 25;
constexpr int MAX_STACKING = 1 << 28;

skulk_status past_limit(skulk_error *error, int limit, const char *of_what, const char *advice) {
    return error_set(error, SKULK_LIMIT, "the geometry is past the limit of %d %s; %s", limit, of_what,
                     advice);
}

// Recast checks its large allocations, but crashes if one of its growing lists gets no memory. Its allocator
// is the whole process's, and so not ours to replace. Before a step that grows lists, this asks for as much
// as they could take, and gives it back.
bool has_room(int span_count) {
    // A long narrow strip of floor, the worst of those measured, takes 36 bytes for a span.
    constexpr size_t BYTES_FOR_A_SPAN = 48;
    constexpr size_t BYTES_BESIDES = 1 << 20;

    void *room = rcAlloc(size_t(span_count) * BYTES_FOR_A_SPAN + BYTES_BESIDES, RC_ALLOC_TEMP);
    rcFree(room);
    return room != nullptr;
}

// Recast gives false for a limit and for a lack of memory alike, and tells only its log which it was.
struct logging_context : rcContext {
    bool overflowed = false;

    logging_context() { enableTimer(false); }

    void doLog(const rcLogCategory, const char *message, const int) override {
        overflowed |= std::strstr(message, "overflow") != nullptr;
    }
};

// Rasterising.

// Picks one of the columns that triangle number `index` covers. The choice moves on by two irrational steps
// from each triangle to the next, so that it is spread evenly.
int sample_column(const rcHeightfield &solid, const skulk_vec corners[3], size_t index) {
    constexpr double U_STEP = 0.7548776662;
    constexpr double V_STEP = 0.5698402910;

    double u = std::fmod(double(index) * U_STEP, 1);
    double v = std::fmod(double(index) * V_STEP, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }

    int x = int(corners[0].x + u * (corners[1].x - corners[0].x) + v * (corners[2].x - corners[0].x));
    int z = int(corners[0].z + u * (corners[1].z - corners[0].z) + v * (corners[2].z - corners[0].z));
    return rcClamp(z, 0, solid.height - 1) * solid.width + rcClamp(x, 0, solid.width - 1);
}

// What the triangles have cost so far.
struct raster_cost {
    // A measure of time. Recast walks up a column to add to it, so time goes with the square of the number of
    // surfaces that are stacked there.
    double stacking = 0;

    // A measure of memory. Recast puts each new pool of spans at the head of its list.
    int span_count = 0;
    const rcSpanPool *newest_counted_pool = nullptr;

    void add_triangle(const rcHeightfield &solid, const skulk_vec corners[3], size_t index) {
        // One column stands for all of the triangle's.
        int column = sample_column(solid, corners, index);
        int stacked = 0;
        for (const rcSpan *span = solid.spans[column]; span; span = span->next) stacked++;
        stacking += stacked * (std::min(cells_covered(corners), double(solid.width) * solid.height) + 1);

        for (const rcSpanPool *pool = solid.pools; pool != newest_counted_pool; pool = pool->next)
            span_count += RC_SPANS_PER_POOL;
        newest_counted_pool = solid.pools;
    }
};

skulk_status rasterise_triangles(rcContext &context, const voxel_scene &scene,
                                 const recast_listener &listener, rcHeightfield &solid, skulk_error *error) {
    raster_cost cost;
    for (size_t i = 0; i < scene.triangle_count; i++) {
        skulk_vec corners[3];
        voxel_scene_triangle(&scene, i, corners);
        const float a[] = {float(corners[0].x), float(corners[0].y), float(corners[0].z)};
        const float b[] = {float(corners[1].x), float(corners[1].y), float(corners[1].z)};
        const float c[] = {float(corners[2].x), float(corners[2].y), float(corners[2].z)};

        // Where two surfaces fall in one span, Recast keeps the higher number: a material goes before none.
        static_assert(SURFACE_STEEP == RC_NULL_AREA, "a surface serves as an area id");
        if (!rcRasterizeTriangle(&context, a, b, c, scene.surfaces[i], solid, scene.climb))
            return SKULK_NO_MEMORY;

        cost.add_triangle(solid, corners, i);
        if (cost.span_count > MAX_SPANS)
            return past_limit(error, MAX_SPANS, "cells of surface", "raise cell_size");
        if (cost.stacking > MAX_STACKING)
            return past_limit(error, MAX_STACKING, "cells that faces cover, times the surfaces stacked there",
                              "raise cell_size");
        listener.progress(listener.user, DONE_RASTERISING * double(i) / double(scene.triangle_count));
    }
    return SKULK_OK;
}

// Fills the column at `x` and `z`, if it is empty, with the spans of another. False if memory runs out.
bool copy_if_empty(rcContext &context, rcHeightfield &solid, int x, int z, int from_x, int from_z) {
    if (solid.spans[z * solid.width + x]) return true;

    for (const rcSpan *span = solid.spans[from_z * solid.width + from_x]; span; span = span->next)
        if (!rcAddSpan(&context, solid, x, z, span->smin, span->smax, span->area, 0)) return false;
    return true;
}

// A chunk's geometry may end at the side of its clip, where the next chunk's goes on. That is no ledge, so
// the last columns are repeated into the border.
bool extend_past_clip(rcContext &context, const voxel_scene &scene, rcHeightfield &solid) {
    auto extend = [&](int side, int x, int z, int from_x, int from_z) {
        return !scene.is_clipped[side] || copy_if_empty(context, solid, x, z, from_x, from_z);
    };

    for (int low = scene.border - 1; low >= 0; low--) {
        int high_x = solid.width - 1 - low;
        int high_z = solid.height - 1 - low;
        for (int z = 0; z < solid.height; z++) {
            if (!extend(SIDE_LOW_X, low, z, low + 1, z)) return false;
            if (!extend(SIDE_HIGH_X, high_x, z, high_x - 1, z)) return false;
        }
        for (int x = 0; x < solid.width; x++) {
            if (!extend(SIDE_LOW_Z, x, low, x, low + 1)) return false;
            if (!extend(SIDE_HIGH_Z, x, high_z, x, high_z - 1)) return false;
        }
    }
    return true;
}

// Makes a span unwalkable unless the gap above it is more than `headroom`. Recast has a filter for this, but
// its releases disagree on a gap of just that much.
void filter_low_ceilings(rcHeightfield &solid, int headroom) {
    for (int column = 0; column < solid.width * solid.height; column++)
        for (rcSpan *span = solid.spans[column]; span && span->next; span = span->next)
            if (int(span->next->smin) - int(span->smax) <= headroom) span->area = RC_NULL_AREA;
}

skulk_status check_floor_limits(const rcHeightfield &solid, skulk_error *error) {
    int cell_count = 0;
    for (int column = 0; column < solid.width * solid.height; column++) {
        int storeys = 0;
        for (const rcSpan *span = solid.spans[column]; span; span = span->next)
            storeys += span->area != RC_NULL_AREA;
        if (storeys > MAX_STOREYS)
            return past_limit(error, MAX_STOREYS, "storeys over one point", "make it several levels");
        cell_count += storeys;
    }

    if (cell_count <= RECAST_MAX_CELLS) return SKULK_OK;
    return past_limit(error, RECAST_MAX_CELLS, "cells of floor", "raise cell_size");
}

skulk_status find_open_spans(rcContext &context, const voxel_scene &scene, const recast_listener &listener,
                             rcCompactHeightfield &open, skulk_error *error) {
    auto voxel_height = float(scene.voxel_height);
    const float low[] = {0, 0, 0};
    const float high[] = {float(scene.width), voxel_height * RC_SPAN_MAX_HEIGHT, float(scene.depth)};
    rcHeightfield solid;
    if (!rcCreateHeightfield(&context, solid, scene.width, scene.depth, low, high, 1, voxel_height))
        return SKULK_NO_MEMORY;
    TRY(rasterise_triangles(context, scene, listener, solid, error));
    if (!extend_past_clip(context, scene, solid)) return SKULK_NO_MEMORY;

    rcFilterLowHangingWalkableObstacles(&context, scene.climb, solid);
    rcFilterLedgeSpans(&context, scene.headroom, scene.climb, solid);
    filter_low_ceilings(solid, scene.headroom);
    TRY(check_floor_limits(solid, error));
    listener.progress(listener.user, DONE_FILTERING);

    if (!rcBuildCompactHeightfield(&context, scene.headroom, scene.climb, solid, open))
        return SKULK_NO_MEMORY;
    return SKULK_OK;
}

// Regions. Recast never joins spans of different area ids, so colouring them with those decides where a
// region must end.

// What sets a span apart from plain floor under the open sky. A zeroed one is that.
struct floor_kind {
    uint8_t material;
    uint8_t ceiling; // In voxels.

    bool operator==(const floor_kind &other) const {
        return material == other.material && ceiling == other.ceiling;
    }
};

// A kind has a colour for each square of a chessboard, times three for bands of height. An area id is a byte.
constexpr int COLOURS_PER_KIND = 6;
constexpr int MOST_COLOURED_KINDS = UINT8_MAX / COLOURS_PER_KIND;

// The open spans, and the kind of each. There are no kinds if all are plain.
struct open_floor {
    rcCompactHeightfield spans;
    std::unique_ptr<floor_kind[]> kinds;
};

// Rounding has taken a voxel off each gap.
floor_kind kind_of(const voxel_scene &scene, const rcCompactHeightfield &open, int span) {
    int gap = open.spans[span].h + 1;
    int ceiling =
        gap < scene.highest_ceiling ? std::max(gap - gap % scene.ceiling_step, scene.headroom + 2) : 0;
    return {uint8_t(open.areas[span] - SURFACE_PLAIN), uint8_t(ceiling)};
}

bool find_kinds(const voxel_scene &scene, open_floor &open) {
    if (!scene.has_materials && scene.highest_ceiling == 0) return true;

    open.kinds.reset(new (std::nothrow) floor_kind[size_t(open.spans.spanCount)]);
    for (int i = 0; open.kinds && i < open.spans.spanCount; i++)
        open.kinds[size_t(i)] = kind_of(scene, open.spans, i);
    return open.kinds != nullptr;
}

// Gives each kind its own colours, in the order in which they are met. Past the last, they start again.
struct palette {
    uint8_t places[UINT8_MAX + 1][RC_WALKABLE_AREA] = {}; // By ceiling and material, counted from 1.
    int kind_count = 0;

    int first_colour(floor_kind kind) {
        uint8_t &place = places[kind.ceiling][kind.material];
        if (place == 0) place = uint8_t(kind_count++ % MOST_COLOURED_KINDS + 1);
        return (place - 1) * COLOURS_PER_KIND + 1;
    }
};

// Colours the blocks as a chessboard, with the first two colours of each span's kind.
void colour_blocks(open_floor &floor, int border) {
    rcCompactHeightfield &open = floor.spans;
    auto block_of = [border](int cell) { return (cell + BLOCK_SIDE - border) / BLOCK_SIDE; };
    palette palette;

    for (int z = 0; z < open.height; z++) {
        for (int x = 0; x < open.width; x++) {
            rcCompactCell cell = open.cells[z * open.width + x];
            bool is_odd_block = (block_of(x) + block_of(z)) % 2 != 0;
            for (size_t i = cell.index; i < size_t(cell.index) + cell.count; i++) {
                int first = floor.kinds ? palette.first_colour(floor.kinds[i]) : 1;
                open.areas[i] = (unsigned char)(first + (is_odd_block ? 0 : 1));
            }
        }
    }
}

// Whether a span is in a region, and not in a tile's border.
bool is_in_region(const rcCompactSpan &span) { return span.reg != 0 && !(span.reg & RC_BORDER_REG); }

// The heights that a region covers, in voxels. A zeroed one has no span yet.
struct region_extent {
    int low, high;
    bool is_stacked; // There is another floor above or below some part of it.
};

void measure_regions(const rcCompactHeightfield &open, region_extent *extents) {
    for (int column = 0; column < open.width * open.height; column++) {
        rcCompactCell cell = open.cells[column];
        for (int i = 0; i < cell.count; i++) {
            const rcCompactSpan &span = open.spans[cell.index + i];
            if (!is_in_region(span)) continue;
            ASSERT(span.reg <= open.maxRegions);

            region_extent &extent = extents[span.reg];
            extent.low = extent.high != 0 ? std::min<int>(extent.low, span.y) : span.y;
            extent.high = std::max<int>(extent.high, span.y);
            extent.is_stacked |= cell.count > 1;
        }
    }
}

// Where floors are stacked, a region that climbs a whole storey may pass over or beside itself, and its
// polygons then mix the two. This colours each such region in bands of height, and returns whether there was
// one.
bool colour_climbing_regions(open_floor &floor, const region_extent *extents) {
    rcCompactHeightfield &open = floor.spans;
    bool found_any = false;
    for (int i = 0; i < open.spanCount; i++) {
        const rcCompactSpan &span = open.spans[i];
        if (!is_in_region(span)) continue;

        region_extent extent = extents[span.reg];
        bool climbs_a_storey = extent.high - extent.low >= open.walkableHeight;
        if (!extent.is_stacked || !climbs_a_storey) continue;

        // A kind has colours for only one set of bands.
        int colour = open.areas[i];
        if (floor.kinds) colour -= (colour - 1) % COLOURS_PER_KIND / 2 * 2;

        // Adding an even number keeps the two colours of the chessboard apart.
        bool is_odd_band = span.y / open.walkableHeight % 2 != 0;
        open.areas[i] = (unsigned char)(colour + (is_odd_band ? 2 : 4));
        found_any = true;
    }
    return found_any;
}

skulk_status build_regions(logging_context &context, rcCompactHeightfield &open, int border,
                           skulk_error *error) {
    if (!rcBuildDistanceField(&context, open)) return SKULK_NO_MEMORY;
    if (!has_room(open.spanCount)) return SKULK_NO_MEMORY;

    bool is_built = rcBuildRegions(&context, open, border, SMALLEST_ISLAND, MERGE_REGIONS_UNDER);
    if (!is_built && !context.overflowed) return SKULK_NO_MEMORY;

    // Recast would take the regions past the limit for a tile's border, and leave their floor out. A tile
    // that has a border is too small to have so many.
    auto is_past_limit = [border](const rcCompactSpan &span) {
        return border == 0 && span.reg > MAX_REGIONS;
    };
    if (!is_built || std::any_of(open.spans, open.spans + open.spanCount, is_past_limit))
        return past_limit(error, MAX_REGIONS, "regions of floor", "raise cell_size");
    return SKULK_OK;
}

// Builds the regions, and builds them again while some climb too far.
skulk_status find_regions(logging_context &context, open_floor &floor, int border, skulk_error *error) {
    rcCompactHeightfield &open = floor.spans;
    colour_blocks(floor, border);
    TRY(build_regions(context, open, border, error));

    for (int attempt = 1; attempt < REGION_ATTEMPTS; attempt++) {
        std::unique_ptr<region_extent[]> extents(new (std::nothrow) region_extent[open.maxRegions + 1U]());
        if (!extents) return SKULK_NO_MEMORY;

        measure_regions(open, extents.get());
        if (!colour_climbing_regions(floor, extents.get())) break;
        TRY(build_regions(context, open, border, error));
    }
    return SKULK_OK;
}

// Meshing.

// A polygon can be cut into a fan of its own corners, or into the triangles of its detail mesh.
enum class triangulation { fan, detail };

// One polygon of a region, with its part of the detail mesh. The vertices of that part start with the
// polygon's corners, and go on with the samples of height.
struct polygon {
    const rcPolyMesh &mesh;
    rcPolyMeshDetail &detail;
    int index;

    // Recast keeps these four numbers for each part.
    int first_vertex() const { return int(detail.meshes[4 * index]); }
    int vertex_count() const { return int(detail.meshes[4 * index + 1]); }
    int first_detail_triangle() const { return int(detail.meshes[4 * index + 2]); }
    int detail_triangle_count() const { return int(detail.meshes[4 * index + 3]); }

    // The x, y and z of one of the part's vertices.
    float *vertex(int i) const {
        ASSERT(i >= 0 && i < vertex_count());
        return &detail.verts[3 * (first_vertex() + i)];
    }

    // Recast keeps `nvp` corners for each polygon, and then as many neighbours.
    int corner_count() const {
        const unsigned short *corners = &mesh.polys[2 * mesh.nvp * index];
        int count = 0;
        while (count < mesh.nvp && corners[count] != RC_MESH_NULL_IDX) count++;
        return count;
    }

    int triangle_count(triangulation kind) const {
        return kind == triangulation::detail ? detail_triangle_count() : corner_count() - 2;
    }

    // Which of the part's vertices is corner `k` of triangle `i`. A detail triangle is three of them, and
    // flags.
    int triangle_vertex(triangulation kind, int i, int k) const {
        if (kind == triangulation::detail) return detail.tris[4 * (first_detail_triangle() + i) + k];
        return k == 0 ? 0 : i + k;
    }

    // Recast lifts a detail mesh by a voxel, which this takes off again.
    void get_triangle(triangulation kind, int i, skulk_vec corners[3]) const {
        for (int k = 0; k < 3; k++) {
            const float *point = vertex(triangle_vertex(kind, i, k));
            corners[k] = {point[0], point[1] - mesh.ch, point[2]};
        }
    }

    // Twice the area of the triangles, as seen from above.
    double double_area(triangulation kind) const {
        double sum = 0;
        for (int i = 0; i < triangle_count(kind); i++) {
            skulk_vec p[3];
            get_triangle(kind, i, p);
            sum += std::fabs((p[1].z - p[0].z) * (p[2].x - p[0].x) - (p[1].x - p[0].x) * (p[2].z - p[0].z));
        }
        return sum;
    }

    // Now and then a detail mesh has a hole or a fold.
    bool has_whole_detail() const {
        return std::fabs(double_area(triangulation::detail) - double_area(triangulation::fan)) <
               AREA_TOLERANCE;
    }
};

// Whether a column has a span of `region` within a step of `height`, which is in voxels.
bool has_floor_near(const rcCompactHeightfield &open, int x, int z, int region, float height) {
    rcCompactCell cell = open.cells[z * open.width + x];
    for (int i = 0; i < cell.count; i++) {
        const rcCompactSpan &span = open.spans[cell.index + i];
        if (span.reg == region && std::fabs(height - float(span.y)) <= float(open.walkableClimb + 1))
            return true;
    }
    return false;
}

// Whether a vertex of a detail mesh is on the floor of `region`, or right beside it.
bool is_on_floor(const rcCompactHeightfield &open, int region, const float *vertex) {
    int column = int(vertex[0]);
    int row = int(vertex[2]);
    float height = vertex[1] / open.ch - 1;

    for (int z = std::max(row - 1, 0); z <= std::min(row + 1, open.height - 1); z++)
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, open.width - 1); x++)
            if (has_floor_near(open, x, z, region, height)) return true;
    return false;
}

// Gives vertex number `lost` the height of the nearest other one whose height is not NaN.
void copy_nearest_height(const polygon &polygon, int lost) {
    float *vertex = polygon.vertex(lost);
    float nearest = INFINITY;
    for (int i = 0; i < polygon.vertex_count(); i++) {
        const float *other = polygon.vertex(i);
        if (i == lost || std::isnan(other[1])) continue;

        float distance = rcSqr(other[0] - vertex[0]) + rcSqr(other[2] - vertex[2]);
        if (distance >= nearest) continue;
        nearest = distance;
        vertex[1] = other[1];
    }
}

// Where a contour strays off its floor, Recast takes a sample's height from another storey, or gives it
// 65,535. The height of the nearest sound vertex serves better. The polygon's corners are always sound.
void repair_heights(const rcCompactHeightfield &open, const polygon &polygon) {
    int region = polygon.mesh.regs[polygon.index];
    int first_sample = polygon.corner_count();

    for (int i = first_sample; i < polygon.vertex_count(); i++)
        if (!is_on_floor(open, region, polygon.vertex(i))) polygon.vertex(i)[1] = NAN;

    for (int i = first_sample; i < polygon.vertex_count(); i++)
        if (std::isnan(polygon.vertex(i)[1])) copy_nearest_height(polygon, i);
}

// From here on, a function that returns a bool gives false if memory runs out.

bool emit_triangles(const polygon &polygon, triangulation kind, const recast_listener &listener) {
    for (int i = 0; i < polygon.triangle_count(kind); i++) {
        skulk_vec corners[3];
        polygon.get_triangle(kind, i, corners);
        if (!listener.add_triangle(listener.user, corners)) return false;
    }
    return true;
}

// Builds the detail mesh at one spacing, and emits the polygons that are still pending. One whose detail is
// not whole waits for another spacing or, after the last, goes without detail.
bool emit_polygons(rcContext &context, const rcCompactHeightfield &open, rcPolyMesh &mesh, float spacing,
                   bool is_last_spacing, const recast_listener &listener) {
    // A polygon's flags are for Recast's user, and start at zero.
    enum : unsigned short { PENDING, EMITTED };
    if (std::count(mesh.flags, mesh.flags + mesh.npolys, PENDING) == 0) return true;
    if (!has_room(0)) return false;

    std::unique_ptr<rcPolyMeshDetail, void (*)(rcPolyMeshDetail *)> detail(rcAllocPolyMeshDetail(),
                                                                           rcFreePolyMeshDetail);
    if (!detail) return false;
    if (!rcBuildPolyMeshDetail(&context, mesh, open, spacing, HEIGHT_ERROR_IN_VOXELS * open.ch, *detail))
        return false;

    for (int i = 0; i < mesh.npolys; i++) {
        if (mesh.flags[i] == EMITTED) continue;

        polygon polygon{mesh, *detail, i};
        bool is_whole = polygon.has_whole_detail();
        if (!is_whole && !is_last_spacing) continue;

        mesh.flags[i] = EMITTED;
        repair_heights(open, polygon);
        if (!emit_triangles(polygon, is_whole ? triangulation::detail : triangulation::fan, listener))
            return false;
    }
    return true;
}

// Each region is meshed alone, since one rcPolyMesh holds no more than 65,535 vertices.
bool emit_region(rcContext &context, const rcCompactHeightfield &open, rcContourSet &contours, int index,
                 const recast_listener &listener) {
    // Recast would take out a vertex at which two regions meet on a border, and with it a corner of this one.
    rcContour &contour = contours.conts[index];
    for (int i = 0; i < contour.nverts; i++) contour.verts[4 * i + 3] &= ~RC_BORDER_VERTEX;

    // For this one call, the set is narrowed to the region's contour.
    rcPolyMesh mesh;
    int contour_count = contours.nconts;
    contours.conts += index;
    contours.nconts = 1;
    bool is_built = rcBuildPolyMesh(&context, contours, POLYGON_CORNERS, mesh);
    contours.conts -= index;
    contours.nconts = contour_count;
    if (!is_built) return false;

    for (const float &spacing : HEIGHT_SAMPLE_SPACINGS) {
        bool is_last_spacing = &spacing + 1 == std::end(HEIGHT_SAMPLE_SPACINGS);
        if (!emit_polygons(context, open, mesh, spacing, is_last_spacing, listener)) return false;
    }
    return true;
}

// The kind of each region. Where two kinds have come to share a colour, the lower ceiling counts.
std::unique_ptr<floor_kind[]> find_region_kinds(const open_floor &floor) {
    const rcCompactHeightfield &open = floor.spans;
    std::unique_ptr<floor_kind[]> kinds(new (std::nothrow) floor_kind[open.maxRegions + 1U]());

    for (int i = 0; kinds && floor.kinds && i < open.spanCount; i++) {
        if (!is_in_region(open.spans[i])) continue;

        floor_kind &known = kinds[open.spans[i].reg];
        floor_kind found = floor.kinds[size_t(i)];
        bool is_lower = found.ceiling != 0 && found.ceiling < known.ceiling;
        if (known.ceiling == 0 || is_lower) known = found;
    }
    return kinds;
}

// A vertex of a contour is x, y and z in voxels, not counting the border, and then flags.
bool emit_patch(const rcContourSet &contours, const rcContour &contour, floor_kind kind,
                const recast_listener &listener) {
    if (kind == floor_kind{}) return true;
    if (!listener.begin_patch(listener.user, kind.material, kind.ceiling)) return false;

    for (int i = 0; i < contour.nverts; i++) {
        const int *vertex = &contour.verts[4 * i];
        skulk_vec point = {double(vertex[0] + contours.borderSize), vertex[1] * double(contours.ch),
                           double(vertex[2] + contours.borderSize)};
        if (!listener.add_patch_point(listener.user, point)) return false;
    }
    return true;
}

bool emit_regions(rcContext &context, open_floor &floor, const recast_listener &listener) {
    rcCompactHeightfield &open = floor.spans;
    std::unique_ptr<floor_kind[]> kinds = find_region_kinds(floor);
    if (!kinds) return false;

    rcContourSet contours;
    if (!has_room(open.spanCount)) return false;
    if (!rcBuildContours(&context, open, CONTOUR_ERROR, 0, contours, 0)) return false;

    for (int i = 0; i < contours.nconts; i++) {
        const rcContour &contour = contours.conts[i];
        bool has_area = contour.nverts >= 3;
        if (has_area && !emit_patch(contours, contour, kinds[contour.reg], listener)) return false;
        if (has_area && !emit_region(context, open, contours, i, listener)) return false;
        listener.progress(listener.user, DONE_CONTOURS + SHARE_OF_MESHING * i / contours.nconts);
    }
    return true;
}

} // namespace

skulk_status recast_find_floor(const voxel_scene *scene, const recast_listener *listener,
                               skulk_error *error) {
    logging_context context;
    open_floor open;
    TRY(find_open_spans(context, *scene, *listener, open.spans, error));
    if (open.spans.spanCount == 0) return SKULK_OK;
    if (!find_kinds(*scene, open)) return SKULK_NO_MEMORY;

    TRY(find_regions(context, open, scene->border, error));
    listener->progress(listener->user, DONE_REGIONS);

    return emit_regions(context, open, *listener) ? SKULK_OK : SKULK_NO_MEMORY;
}
