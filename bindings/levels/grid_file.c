// The `.map` grids of Nathan Sturtevant's Moving AI benchmarks.
#include "levels/scan.h"

#include <inttypes.h>

static skulk_status read_header(scanner *scan, skulk_grid *grid) {
    int64_t width = 0, height = 0;
    for (word key = scan_word(scan); !word_is(key, "map"); key = scan_word(scan)) {
        if (word_is(key, "type"))
            scan_next_line(scan);
        else if (word_is(key, "width"))
            TRY(scan_integer(scan, "the width", 1, INT64_MAX, &width));
        else if (word_is(key, "height"))
            TRY(scan_integer(scan, "the height", 1, INT64_MAX, &height));
        else if (key.length == 0)
            return bad_data(scan->reading, scan->where,
                            "the file is empty or cut off: it has no \"map\" line");
        else
            return bad_data(
                scan->reading, scan->where,
                "found \"%.*s\" where a Moving AI grid has \"type\", \"height\", \"width\" or \"map\"",
                WORD_SHOWN(key));
    }
    if (width == 0 || height == 0)
        return bad_data(scan->reading, scan->where, "no %s is given before \"map\"",
                        width ? "height" : "width");
    if (width > READ_MAX_CELLS / height)
        return fail_at(scan->reading, scan->where, SKULK_LIMIT,
                       "the grid is %" PRId64 " by %" PRId64 ", and the limit is %" PRId64 " cells", width,
                       height, READ_MAX_CELLS);
    *grid = (skulk_grid){.width = (size_t)width, .depth = (size_t)height, .cell_width = 1, .cell_depth = 1};
    return SKULK_OK;
}

static skulk_status read_row(scanner *scan, const skulk_grid *grid, size_t y, uint8_t *cells,
                             bool *has_floor) {
    word row = scan_word(scan);
    if (row.length == 0)
        return bad_data(scan->reading, scan->where,
                        "the file is cut off: it has %zu rows, and its height is %zu", y, grid->depth);
    for (size_t x = 0; x < row.length; x++)
        if (row.text[x] < '!' || row.text[x] > '~')
            return bad_data(scan->reading, scan->where,
                            "column %zu holds a character that is not plain ASCII", x + 1);
    if (scan_word_in_line(scan).length > 0)
        return bad_data(scan->reading, scan->where,
                        "the row has a space in it; floor is \".\", and a wall \"@\"");
    if (row.length != grid->width)
        return bad_data(scan->reading, scan->where, "the row %shas %zu cells, and the width is %zu",
                        scan->at == scan->end && row.length < grid->width ? "is cut off: it " : "",
                        row.length, grid->width);
    for (size_t x = 0; x < row.length; x++) {
        skulk_cell cell = SKULK_CELL_WALL;
        switch (row.text[x]) {
        case '.':
        case 'G':
        case 'g':
        case 'S':
        case 's': cell = SKULK_CELL_FLOOR; break;
        case 'W':
        case 'w': cell = SKULK_CELL_PIT; break;
        default: break;
        }
        cells[y * grid->width + x] = (uint8_t)cell;
        *has_floor |= cell == SKULK_CELL_FLOOR;
    }
    return SKULK_OK;
}

static skulk_status read_rows(scanner *scan, const skulk_grid *grid, uint8_t *cells) {
    bool has_floor = false;
    for (size_t y = 0; y < grid->depth; y++) TRY(read_row(scan, grid, y, cells, &has_floor));
    if (scan_word(scan).length > 0)
        return bad_data(scan->reading, scan->where, "there are more rows than the height, %zu", grid->depth);
    if (has_floor) return SKULK_OK;
    return bad_data(scan->reading, ((place){scan->where.path, 0}),
                    "the level has no floor: no cell is \".\", \"G\" or \"S\"");
}

skulk_status read_grid_file(reader *reading, source_file file) {
    scanner scan;
    skulk_grid grid;
    place whole = {file.path, 0};
    TRY(scan_begin(&scan, reading, file));
    TRY(read_header(&scan, &grid));
    // Each cell takes a byte of the file, so a header that lies gets no more room than that.
    size_t count = grid.width * grid.depth;
    uint8_t *cells = heap_resize(reading->heap, NULL, count < file.size ? count : file.size, 1);
    if (!cells) return no_memory_at(reading, whole);
    grid.cells = cells;
    skulk_status status = read_rows(&scan, &grid, cells);
    if (status == SKULK_OK)
        status = reader_blame(reading, whole, skulk_level_add_grid(reading->level, &grid, reading->error));
    heap_free(reading->heap, cells);
    return status;
}
