// Tiles are baked a batch at a time, on several threads, and joined in their own order. So the floor is the
// same for any number of threads, and only a batch's voxels are ever in memory.
#include "levels/solid/tiling.h"

#include "base/maths.h"
#include "levels/solid/kept_tiles.h"
#include "levels/solid/recast.h"
#include "platform/pool.h"
#include "platform/system.h"

#include <stdatomic.h>

// These limits are listed in docs/limits.md. Faces may cover MAX_CELLS_COVERED cells or, if that is more, the
// scene's own cells MAX_TIMES_COVERED times over.
enum {
    MAX_CELLS_ALONG_SIDE = 60000,
    MAX_CELLS = 1 << 29,
    MAX_CELLS_COVERED = 1 << 27,
    MAX_TIMES_COVERED = 4
};

// A scene of no more cells than MOST_UNTILED_CELLS is not worth the seams.
enum { TILE_SIDE = 512, MOST_UNTILED_CELLS = 1 << 20, TILES_PER_THREAD = 4 };

// The host hears of progress in steps of at least this share. The last is left for what follows the bake.
#define PROGRESS_STEP 0.01

// A box that is wider than a whole number of cells by no more than this share of one has that number.
#define ROUNDING_SLACK 1e-6

typedef struct tile_job {
    tile tile;
    uint64_t fingerprint; // Only if tiles are kept.
    bool is_kept;         // Its floor is that of the last bake.
    baked_floor floor;
    skulk_status status;
    skulk_error error;
} tile_job;

typedef struct tiler {
    const level_reader *reader;
    location where;
    const bake_scene *scene;
    tile whole;
    double reported_progress;
    kept_tiles kept;

    tile_job *batch;
    uint32_t batch_size;
    atomic_uint next_job;
} tiler;

plan_box clip_box(const skulk_read_options *options) {
    skulk_vec corners[] = {to_y_up(options->clip_low, options->up), to_y_up(options->clip_high, options->up)};
    return plan_box_around(corners, COUNT_OF(corners));
}

static void report_progress(void *user, double done) {
    tiler *tiler = user;
    const skulk_read_options *options = &tiler->reader->options;
    if (!options->progress || done < tiler->reported_progress + PROGRESS_STEP) return;

    tiler->reported_progress = done;
    options->progress(options->progress_user, done);
}

static skulk_status locate_failure(const tiler *tiler, skulk_status status, const skulk_error *cause) {
    if (status == SKULK_OK) return SKULK_OK;
    if (status == SKULK_NO_MEMORY) return no_memory_at(tiler->reader, tiler->where);
    return fail_at(tiler->reader, tiler->where, status, "%s", cause->message);
}

// The cells.

static double cells_along(const skulk_read_options *options, double length) {
    double cells = length / options->cell_size;
    return options->has_clip ? greater(ceil(cells - ROUNDING_SLACK), 1) : floor(cells) + 1;
}

// Cells are narrowed to fill a clip's box exactly. Without one, they cover the scene from its low corner on.
static skulk_status choose_cells(tiler *tiler) {
    const skulk_read_options *options = &tiler->reader->options;
    double cell = options->cell_size;
    plan_box box = options->has_clip ? clip_box(options) : tiler->scene->index.box;
    double size_x = box.high_x - box.low_x;
    double size_z = box.high_z - box.low_z;
    double width = cells_along(options, size_x);
    double depth = cells_along(options, size_z);

    bool sides_fit = width <= MAX_CELLS_ALONG_SIDE && depth <= MAX_CELLS_ALONG_SIDE;
    if (!sides_fit || width * depth > MAX_CELLS)
        return past_limit(
            tiler->reader, tiler->where,
            "the level is %s by %s across, which at a cell_size of %s is past the limit of %d cells, or %d "
            "along a side; raise cell_size, and give it in the level's units",
            DECIMAL(size_x), DECIMAL(size_z), DECIMAL(cell), MAX_CELLS, MAX_CELLS_ALONG_SIDE);
    if (options->has_clip && lesser(size_x, size_z) < cell)
        return fail_at(tiler->reader, tiler->where, SKULK_INVALID,
                       "clip is narrower than the cell_size of %s", DECIMAL(cell));

    tile *whole = &tiler->whole;
    *whole = (tile){.box = box, .width = (int)width, .depth = (int)depth, .cell_x = cell, .cell_z = cell};
    if (options->has_clip) {
        whole->cell_x = size_x / width;
        whole->cell_z = size_z / depth;
    } else {
        whole->box.high_x = box.low_x + width * cell;
        whole->box.high_z = box.low_z + depth * cell;
    }
    return SKULK_OK;
}

static double cell_count(const tile *tile) { return (double)tile->width * tile->depth; }

// About how many cells the faces cover. One that reaches out of a clip counts for no more than all in it.
static double count_cells_covered(const tiler *tiler) {
    const skulk_read_options *options = &tiler->reader->options;
    double cell = options->cell_size;
    double count = 0;
    int64_t work = 0;
    surface_search search = surface_search_begin(&tiler->scene->index, tiler->whole.box, &work);
    while (surface_search_next(&search)) {
        skulk_vec *corners = search.corners;
        for (int k = 0; k < 3; k++) corners[k] = (skulk_vec){corners[k].x / cell, 0, corners[k].z / cell};
        count += lesser(cells_covered(corners), options->has_clip ? cell_count(&tiler->whole) : INFINITY);
    }
    return count;
}

// Tiles.

static int tiles_along(int cells) { return (cells + TILE_SIDE - 1) / TILE_SIDE; }

// The first cell of tile number `index`, of those that share `cells` evenly.
static int first_cell(int index, int cells) { return (int)((int64_t)index * cells / tiles_along(cells)); }

static tile make_tile(const tiler *tiler, int index) {
    const tile *whole = &tiler->whole;
    int column = index % tiles_along(whole->width);
    int row = index / tiles_along(whole->width);
    int left = first_cell(column, whole->width);
    int right = first_cell(column + 1, whole->width);
    int top = first_cell(row, whole->depth);
    int bottom = first_cell(row + 1, whole->depth);

    plan_box box = whole->box;
    bool has_clip = tiler->reader->options.has_clip;
    return (tile){
        .box = {box.low_x + left * whole->cell_x, box.low_z + top * whole->cell_z,
                right == whole->width ? box.high_x : box.low_x + right * whole->cell_x,
                bottom == whole->depth ? box.high_z : box.low_z + bottom * whole->cell_z},
        .width = right - left,
        .depth = bottom - top,
        .cell_x = whole->cell_x,
        .cell_z = whole->cell_z,
        .has_seams = true,
        .is_clipped = {[SIDE_LOW_X] = has_clip && left == 0,
                       [SIDE_HIGH_X] = has_clip && right == whole->width,
                       [SIDE_LOW_Z] = has_clip && top == 0,
                       [SIDE_HIGH_Z] = has_clip && bottom == whole->depth},
    };
}

// Gives a job its floor, if the last bake had that very tile. False if memory runs out.
static bool look_up_job(tiler *tiler, const skulk_allocator *memory, tile_job *job) {
    if (!tiler->reader->options.kept_tiles) return true;
    if (!tile_fingerprint(tiler->reader->memory, tiler->scene, &job->tile, &job->fingerprint)) return false;

    job->is_kept = kept_tiles_find(&tiler->kept, job->fingerprint, memory, &job->tile, &job->floor);
    return true;
}

// A host's allocator need not be safe to call from two threads, so a tile's memory is the C library's, as
// Recast's is.
static void bake_jobs(void *context, uint32_t thread) {
    (void)thread;
    tiler *tiler = context;
    for (unsigned i; (i = atomic_fetch_add(&tiler->next_job, 1)) < tiler->batch_size;) {
        tile_job *job = &tiler->batch[i];
        if (job->is_kept || job->status != SKULK_OK) continue;
        job->status = tile_bake(NULL, tiler->scene, &job->tile, &job->floor, &job->error);
    }
}

static skulk_status join_job(tiler *tiler, const tile_job *job, baked_floor *out) {
    TRY(locate_failure(tiler, job->status, &job->error));
    kept_tiles_add(&tiler->kept, job->fingerprint, &job->tile, &job->floor);
    if (!baked_floor_append(tiler->reader->memory, out, &job->floor))
        return no_memory_at(tiler->reader, tiler->where);
    if (out->triangles.indices.count / 3 <= READ_MAX_FACES) return SKULK_OK;

    return past_limit(
        tiler->reader, tiler->where,
        "the floor is past the limit of %d triangles; raise cell_size, or bake it in parts with clip",
        READ_MAX_FACES);
}

static skulk_status bake_batch(tiler *tiler, const skulk_jobs *threads, int first, baked_floor *out) {
    for (uint32_t i = 0; i < tiler->batch_size; i++) {
        tile_job *job = &tiler->batch[i];
        *job = (tile_job){.tile = make_tile(tiler, first + (int)i)};
        if (!look_up_job(tiler, NULL, job)) job->status = SKULK_NO_MEMORY;
    }

    atomic_store(&tiler->next_job, 0);
    if (threads->run)
        threads->run(threads->user, bake_jobs, tiler, threads->threads);
    else
        bake_jobs(tiler, 0);

    skulk_status status = SKULK_OK;
    for (uint32_t i = 0; i < tiler->batch_size; i++) {
        if (status == SKULK_OK) status = join_job(tiler, &tiler->batch[i], out);
        baked_floor_free(NULL, &tiler->batch[i].floor);
    }
    return status;
}

static skulk_status bake_tiles(tiler *tiler, baked_floor *out) {
    const level_reader *reader = tiler->reader;
    int tile_count = tiles_along(tiler->whole.width) * tiles_along(tiler->whole.depth);
    uint32_t wanted = reader->options.threads > 0 ? reader->options.threads : system_core_count();
    uint32_t thread_count = (uint32_t)lesser(lesser(wanted, THREAD_POOL_LIMIT), tile_count);

    int most_in_batch = (int)thread_count * TILES_PER_THREAD;
    tiler->batch = memory_take(reader->memory, (size_t)most_in_batch, sizeof *tiler->batch);
    if (!tiler->batch) return no_memory_at(reader, tiler->where);

    // Where no thread can be started, this one does it all.
    skulk_jobs threads;
    if (thread_pool_start(reader->memory, thread_count, &threads, NULL) != SKULK_OK)
        threads = (skulk_jobs){0};

    skulk_status status = SKULK_OK;
    for (int first = 0; first < tile_count && status == SKULK_OK; first += most_in_batch) {
        report_progress(tiler, (1 - PROGRESS_STEP) * first / tile_count);
        tiler->batch_size = (uint32_t)lesser(most_in_batch, tile_count - first);
        status = bake_batch(tiler, &threads, first, out);
    }

    thread_pool_stop(&threads);
    memory_free(reader->memory, tiler->batch);
    return status;
}

static skulk_status bake_whole(tiler *tiler, baked_floor *out, face_list *rough_floor) {
    const skulk_allocator *memory = tiler->reader->memory;
    tile_job job = {.tile = tiler->whole};
    job.tile.progress = report_progress;
    job.tile.progress_user = tiler;
    job.tile.rough_floor = rough_floor;

    if (!look_up_job(tiler, memory, &job)) return no_memory_at(tiler->reader, tiler->where);
    if (!job.is_kept) job.status = tile_bake(memory, tiler->scene, &job.tile, &job.floor, &job.error);
    *out = job.floor;
    TRY(locate_failure(tiler, job.status, &job.error));

    kept_tiles_add(&tiler->kept, job.fingerprint, &job.tile, out);
    return SKULK_OK;
}

static skulk_status bake_and_keep(tiler *tiler, baked_floor *out, face_list *rough_floor) {
    const level_reader *reader = tiler->reader;
    double most_untiled = rough_floor ? RECAST_MAX_CELLS : MOST_UNTILED_CELLS;
    bool is_tiled = reader->options.has_clip || cell_count(&tiler->whole) > most_untiled;
    TRY(is_tiled ? bake_tiles(tiler, out) : bake_whole(tiler, out, rough_floor));

    int tile_count = is_tiled ? tiles_along(tiler->whole.width) * tiles_along(tiler->whole.depth) : 1;
    if (tiler->kept.found_count > 0)
        reader_explain(reader, tiler->where, "%d of %d tiles had changed, and were baked",
                       tile_count - tiler->kept.found_count, tile_count);
    return kept_tiles_hand_over(&tiler->kept) ? SKULK_OK : no_memory_at(reader, tiler->where);
}

skulk_status tiling_bake(const level_reader *reader, location where, const bake_scene *scene,
                         baked_floor *out, face_list *rough_floor) {
    // The progress starts below zero, so that the first report is passed on.
    tiler tiler = {.reader = reader, .where = where, .scene = scene, .reported_progress = -1};
    TRY(choose_cells(&tiler));

    double cells = cell_count(&tiler.whole);
    double covered = count_cells_covered(&tiler);
    double most_covered = greater(MAX_CELLS_COVERED, MAX_TIMES_COVERED * cells);
    if (covered > most_covered)
        return past_limit(reader, where, "the faces cover %.0f cells, and the limit is %.0f; raise cell_size",
                          covered, most_covered);

    tiler.kept = kept_tiles_open(reader);
    skulk_status status = bake_and_keep(&tiler, out, rough_floor);
    kept_tiles_free(&tiler.kept);
    return status;
}
