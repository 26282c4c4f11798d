// A spatial hash. Each bucket is a doubly linked list that runs through the bodies' nodes.
#include "crowd/grid.h"

#include "base/prefetch.h"

#include <string.h>

/// A cell's number holds its layer, its row and its column, from the highest bits down.
enum { AXIS_BITS = 29, LAYER_SHIFT = 2 * AXIS_BITS };
/// The layer for a radius of 1, and how many cells of GRID_UNSEEN span the level.
enum { UNIT_LAYER = 28, UNSEEN_CELLS_ACROSS = 256 };
/// A box of up to SWEEP_CELLS is searched in one sweep.
enum { SWEEP_CELLS = 64, FEWEST_BUCKETS = 256 };

static const uint64_t NO_CELL = UINT64_MAX;
/// The width of a cell, in the largest radii of its layer.
static const double CELL_RADII = 6;

/// Cells far out share the outermost row or column, which costs time and nothing else.
static uint32_t cell_along(const grid_layer *layer, double x) {
    const double middle = 1 << (AXIS_BITS - 1);
    return (uint32_t)(int32_t)clamp(x * layer->cells_per_unit + middle, 0, 2 * middle - 2);
}

static uint64_t cell_of(uint32_t layer, uint32_t column, uint32_t row) {
    return (uint64_t)layer << LAYER_SHIFT | (uint64_t)row << AXIS_BITS | column;
}

static uint32_t layer_of(uint64_t cell) { return (uint32_t)(cell >> LAYER_SHIFT); }
static uint32_t row_of(uint64_t cell) { return (uint32_t)(cell >> AXIS_BITS) & ((1U << AXIS_BITS) - 1); }
static uint32_t column_of(uint64_t cell) { return (uint32_t)cell & ((1U << AXIS_BITS) - 1); }

static inline uint64_t cell_at(const grid *grid, uint32_t layer, vec2 at) {
    return cell_of(layer, cell_along(&grid->layers[layer], at.x), cell_along(&grid->layers[layer], at.y));
}

/// Rows are scattered, but the cells of a row lie side by side in memory.
static uint32_t *bucket_of(const grid *grid, uint64_t cell) {
    uint32_t row_start = (uint32_t)((cell >> AXIS_BITS) * 0x9e3779b97f4a7c15U >> 36);
    return &grid->buckets[(row_start + (uint32_t)cell) & grid->bucket_mask];
}

static void link_node(grid *grid, uint32_t slot, uint64_t cell) {
    uint32_t *bucket = bucket_of(grid, cell);
    grid->nodes[slot] = (grid_node){cell, *bucket, NONE};
    if (*bucket != NONE) grid->nodes[*bucket].previous = slot;
    *bucket = slot;
}

static void unlink_node(grid *grid, uint32_t slot) {
    grid_node node = grid->nodes[slot];
    if (node.next != NONE) grid->nodes[node.next].previous = node.previous;
    if (node.previous != NONE)
        grid->nodes[node.previous].next = node.next;
    else
        *bucket_of(grid, node.cell) = node.next;
    grid->nodes[slot].cell = NO_CELL;
}

static void list_used_layers(grid *grid) {
    grid->used_count = 0;
    for (uint32_t layer = 0; layer < GRID_UNSEEN; layer++)
        if (grid->layers[layer].count > 0) grid->used[grid->used_count++] = (uint8_t)layer;
}

void grid_init(grid *grid, double extent) {
    memset(grid, 0, sizeof *grid);
    for (int layer = 0; layer < GRID_UNSEEN; layer++)
        grid->layers[layer].cells_per_unit = ldexp(1 / CELL_RADII, UNIT_LAYER - layer);
    grid->layers[GRID_UNSEEN].cells_per_unit = extent > 0 ? UNSEEN_CELLS_ACROSS / extent : 1;
}

void grid_free(const skulk_allocator *memory, grid *grid) {
    memory_free(memory, grid->nodes);
    memory_free(memory, grid->buckets);
}

bool grid_reserve(const skulk_allocator *memory, grid *grid, uint32_t capacity) {
    if (capacity <= grid->capacity) return true;
    grid_node *nodes = memory_resize(memory, grid->nodes, capacity, sizeof *nodes);
    if (!nodes) return false;
    grid->nodes = nodes;

    // There are half as many buckets again as slots, or more. With new ones, every body is filed again.
    size_t bucket_count = FEWEST_BUCKETS;
    while (bucket_count < capacity + (size_t)capacity / 2) bucket_count *= 2;
    if (bucket_count - 1 != grid->bucket_mask) {
        uint32_t *buckets = memory_resize(memory, grid->buckets, bucket_count, sizeof *buckets);
        if (!buckets) return false;
        memset(buckets, 0xff, bucket_count * sizeof *buckets);
        grid->buckets = buckets;
        grid->bucket_mask = (uint32_t)(bucket_count - 1);

        for (uint32_t slot = 0; slot < grid->capacity; slot++)
            if (nodes[slot].cell != NO_CELL) link_node(grid, slot, nodes[slot].cell);
    }

    for (; grid->capacity < capacity; grid->capacity++) nodes[grid->capacity].cell = NO_CELL;
    return true;
}

uint32_t grid_layer_for(double size) {
    int exponent = 0;
    if (frexp(size, &exponent) == 0.5) exponent--;
    return (uint32_t)clamp(exponent + UNIT_LAYER, 0, GRID_UNSEEN - 1);
}

void grid_insert(grid *grid, uint32_t slot, uint32_t layer, vec2 at, double radius) {
    link_node(grid, slot, cell_at(grid, layer, at));
    grid->layers[layer].reach = greater(grid->layers[layer].reach, radius);
    if (grid->layers[layer].count++ == 0) list_used_layers(grid);
}

void grid_remove(grid *grid, uint32_t slot) {
    grid_layer *layer = &grid->layers[layer_of(grid->nodes[slot].cell)];
    unlink_node(grid, slot);
    if (--layer->count > 0) return;
    layer->reach = 0;
    list_used_layers(grid);
}

void grid_resize(grid *grid, uint32_t slot, uint32_t layer, vec2 at, double radius) {
    if (layer == layer_of(grid->nodes[slot].cell)) {
        grid->layers[layer].reach = greater(grid->layers[layer].reach, radius);
        return;
    }
    grid_remove(grid, slot);
    grid_insert(grid, slot, layer, at, radius);
}

void grid_move(grid *grid, uint32_t slot, vec2 at) {
    uint64_t cell = cell_at(grid, layer_of(grid->nodes[slot].cell), at);
    if (cell == grid->nodes[slot].cell) return;
    unlink_node(grid, slot);
    link_node(grid, slot, cell);
}

void grid_put_first(grid *grid, uint32_t slot) {
    uint64_t cell = grid->nodes[slot].cell;
    unlink_node(grid, slot);
    link_node(grid, slot, cell);
}

/// Adds the bodies of one cell to the `count` that `slots` has, and returns how many it then has.
static uint32_t gather_cell(const grid *grid, uint64_t cell, uint32_t *slots, uint32_t count, uint32_t most) {
    for (uint32_t slot = *bucket_of(grid, cell); slot != NONE && count < most;) {
        slots[count] = slot;
        count += grid->nodes[slot].cell == cell;
        slot = grid->nodes[slot].next;
    }
    return count;
}

/// Follows the chains of many cells side by side, with no branch on what it finds: one after another, each
/// would wait for memory and then be mispredicted.
typedef struct sweep {
    uint64_t cells[SWEEP_CELLS];
    uint32_t heads[SWEEP_CELLS];
    uint32_t count;
} sweep;

static uint32_t finish_sweep(const grid *grid, sweep *sweep, uint32_t *slots, uint32_t count, uint32_t most) {
    while (sweep->count > 0 && count + sweep->count <= most) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < sweep->count; i++) {
            const grid_node *node = &grid->nodes[sweep->heads[i]];
            slots[count] = sweep->heads[i];
            count += node->cell == sweep->cells[i];
            sweep->cells[kept] = sweep->cells[i];
            sweep->heads[kept] = node->next;
            kept += node->next != NONE;
        }
        sweep->count = kept;
    }
    return count;
}

/// NONE if there may be more than `most`.
static uint32_t sweep_box(const grid *grid, uint64_t corner, uint32_t columns, uint32_t rows, uint32_t *slots,
                          uint32_t most) {
    sweep sweep;
    sweep.count = 0;
    for (uint64_t row = 0; row < rows; row++)
        for (uint64_t cell = corner + (row << AXIS_BITS), end = cell + columns; cell < end; cell++) {
            sweep.cells[sweep.count] = cell;
            sweep.heads[sweep.count] = *bucket_of(grid, cell);
            sweep.count += sweep.heads[sweep.count] != NONE;
        }

    uint32_t count = finish_sweep(grid, &sweep, slots, 0, most);
    return sweep.count == 0 ? count : NONE;
}

/// The columns and rows that a query has to search. All four bounds are included.
typedef struct cell_box {
    uint32_t left, right, bottom, top;
} cell_box;

static inline cell_box cells_for(const grid_layer *layer, const grid_query *query) {
    return (cell_box){
        cell_along(layer, query->low.x - layer->reach), cell_along(layer, query->high.x + layer->reach),
        cell_along(layer, query->low.y - layer->reach), cell_along(layer, query->high.y + layer->reach)};
}

static uint64_t cells_in(cell_box box) {
    return (uint64_t)(box.right - box.left + 1) * (box.top - box.bottom + 1);
}

static uint32_t gather_layer(const grid *grid, uint32_t index, const grid_query *query, uint32_t *slots,
                             uint32_t most) {
    cell_box box = cells_for(&grid->layers[index], query);
    uint64_t cell_count = cells_in(box);

    uint32_t count = NONE;
    if (cell_count <= SWEEP_CELLS)
        count = sweep_box(grid, cell_of(index, box.left, box.bottom), box.right - box.left + 1,
                          box.top - box.bottom + 1, slots, most);
    if (count != NONE) return count;
    count = 0;

    // A box of more cells than there are slots, such as a giant's among insects, reads the slots instead.
    if (cell_count > grid->capacity) {
        for (uint32_t slot = 0; slot < grid->capacity && count < most; slot++) {
            uint64_t cell = grid->nodes[slot].cell;
            if (layer_of(cell) == index && column_of(cell) - box.left <= box.right - box.left &&
                row_of(cell) - box.bottom <= box.top - box.bottom)
                slots[count++] = slot;
        }
        return count;
    }

    // The list may fill up, so the cell that matters most comes first.
    uint64_t first = cell_at(grid, index, query->first);
    count = gather_cell(grid, first, slots, count, most);
    for (uint32_t row = box.bottom; row <= box.top; row++)
        for (uint64_t cell = cell_of(index, box.left, row); cell <= cell_of(index, box.right, row); cell++)
            if (cell != first) count = gather_cell(grid, cell, slots, count, most);
    return count;
}

uint32_t grid_gather(const grid *grid, const grid_query *query, uint32_t most, uint32_t *slots,
                     uint32_t room) {
    uint32_t count = 0;
    // The largest first: they are the fewest, and the worst to miss.
    for (uint32_t i = grid->used_count; i-- > 0;)
        count += gather_layer(grid, grid->used[i], query, slots + count,
                              most < room - count ? most : room - count);
    if (query->unseen && grid->layers[GRID_UNSEEN].count > 0)
        count += gather_layer(grid, GRID_UNSEEN, query, slots + count, room - count);
    return count;
}

void grid_prefetch(const grid *grid, const grid_query *query, const void *records, size_t record_size) {
    for (uint32_t i = 0; i < grid->used_count; i++) {
        cell_box box = cells_for(&grid->layers[grid->used[i]], query);
        if (cells_in(box) > SWEEP_CELLS) continue;

        for (uint32_t row = box.bottom; row <= box.top; row++) {
            uint64_t first = cell_of(grid->used[i], box.left, row);
            memory_prefetch_line(bucket_of(grid, first));
            for (uint64_t cell = first; records && cell <= first + (box.right - box.left); cell++) {
                uint32_t head = *bucket_of(grid, cell);
                uint32_t slot = head == NONE ? 0 : head;
                memory_prefetch_line(&grid->nodes[slot]);
                memory_prefetch_line((const char *)records + slot * record_size);
            }
        }
    }
}
