// Finds bodies by place. A body is filed by its centre, in the layer of cells that suits its size, and is
// touched again only when it changes cell. Cells are hashed, so memory follows the bodies and not the level.
//
// What a query lists, and in which order, depends on the grid's history. A save keeps that: see
// save/body_grid.h.
#ifndef SKULK_CROWD_GRID_H
#define SKULK_CROWD_GRID_H

#include "base/maths.h"
#include "base/memory.h"

/// Each layer's cells are twice as wide as the last's. One more layer holds bodies that nobody need notice.
enum { GRID_UNSEEN = 63, GRID_LAYERS = 64 };

typedef struct grid_node {
    uint64_t cell; ///< Layer, row and column.
    uint32_t next, previous;
} grid_node;

typedef struct grid_layer {
    double cells_per_unit;
    double reach; ///< The largest radius filed since the layer was last empty.
    uint32_t count;
} grid_layer;

typedef struct grid {
    grid_node *nodes; ///< By slot.
    uint32_t *buckets;
    uint32_t capacity, bucket_mask;
    grid_layer layers[GRID_LAYERS];
    uint8_t used[GRID_LAYERS]; ///< The layers that hold bodies, rising, without GRID_UNSEEN.
    uint32_t used_count;
} grid;

/// `extent` is about the width of the level.
void grid_init(grid *grid, double extent);
void grid_free(const skulk_allocator *memory, grid *grid);

/// Makes room for slots below `capacity`. False if memory runs out.
bool grid_reserve(const skulk_allocator *memory, grid *grid, uint32_t capacity);

/// The layer for bodies of about this radius, which is above 0.
uint32_t grid_layer_for(double size);

/// Files a body that is not in the grid.
void grid_insert(grid *grid, uint32_t slot, uint32_t layer, vec2 at, double radius);
void grid_remove(grid *grid, uint32_t slot);

/// Files a body again for another radius.
void grid_resize(grid *grid, uint32_t slot, uint32_t layer, vec2 at, double radius);

/// Files a body again if it is in another cell at `at`.
void grid_move(grid *grid, uint32_t slot, vec2 at);

/// Puts a body at the head of its bucket, as if it had just come into its cell.
void grid_put_first(grid *grid, uint32_t slot);

typedef struct grid_query {
    vec2 low, high;
    vec2 first;  ///< The cell with this point is searched first, so that a full list holds the nearest.
    bool unseen; ///< Whether to search GRID_UNSEEN too.
} grid_query;

/// Lists the bodies that may touch a box, up to `most` from each layer and `room` in all. Returns how many.
uint32_t grid_gather(const grid *grid, const grid_query *query, uint32_t most, uint32_t *slots,
                     uint32_t room);

/// Asks the processor for the buckets that a query will read. With `records`, an array by slot, it reads
/// those instead, and asks for the node and the record of the first body in each.
void grid_prefetch(const grid *grid, const grid_query *query, const void *records, size_t record_size);

#endif
