// The `.map` grids of Nathan Sturtevant's Moving AI benchmarks: a header of `type`, `height` and `width`, the
// word `map`, and then one character for each cell.
#include "levels/formats.h"
#include "levels/scanner.h"

#include <inttypes.h>

static skulk_status read_header(scanner *scanner, skulk_grid *grid) {
    int64_t width = 0;
    int64_t height = 0;
    for (word key = scan_word(scanner); !word_is(key, "map"); key = scan_word(scanner)) {
        if (key.length == 0)
            return scan_bad_data(scanner, "the file is empty or cut off: it has no \"map\" line");

        if (word_is(key, "type"))
            scan_next_line(scanner);
        else if (word_is(key, "width"))
            TRY(scan_integer(scanner, "the width", 1, INT64_MAX, &width));
        else if (word_is(key, "height"))
            TRY(scan_integer(scanner, "the height", 1, INT64_MAX, &height));
        else
            return scan_bad_data(
                scanner,
                "found \"%.*s\" where a Moving AI grid has \"type\", \"height\", \"width\" or \"map\"",
                WORD_SHOWN(key));
    }

    if (width == 0) return scan_bad_data(scanner, "no width is given before \"map\"");
    if (height == 0) return scan_bad_data(scanner, "no height is given before \"map\"");
    if (width > READ_MAX_CELLS / height)
        return scan_past_limit(scanner,
                               "the grid is %" PRId64 " by %" PRId64 ", and the limit is %" PRId64 " cells",
                               width, height, READ_MAX_CELLS);

    *grid = (skulk_grid){.width = (size_t)width, .depth = (size_t)height, .cell_width = 1, .cell_depth = 1};
    return SKULK_OK;
}

// Ground and swamp can be walked on. Water cannot, but it can be seen across.
static skulk_cell cell_for(char terrain) {
    switch (terrain) {
    case '.':
    case 'G':
    case 'g':
    case 'S':
    case 's': return SKULK_CELL_FLOOR;
    case 'W':
    case 'w': return SKULK_CELL_PIT;
    default: return SKULK_CELL_WALL;
    }
}

// Takes row number `y`, and checks that it has one character for each cell.
static skulk_status scan_row(scanner *scanner, const skulk_grid *grid, size_t y, word *row) {
    *row = scan_word(scanner);
    if (row->length == 0)
        return scan_bad_data(scanner, "the file is cut off: it has %zu rows, and its height is %zu", y,
                             grid->depth);

    for (size_t x = 0; x < row->length; x++)
        if (row->text[x] < '!' || row->text[x] > '~')
            return scan_bad_data(scanner, "column %zu holds a character that is not plain ASCII", x + 1);
    if (scan_word_in_line(scanner).length > 0)
        return scan_bad_data(scanner, "the row has a space in it; floor is \".\", and a wall \"@\"");
    if (row->length == grid->width) return SKULK_OK;

    bool is_cut_off = scanner->at == scanner->end && row->length < grid->width;
    return scan_bad_data(scanner, "the row %shas %zu cells, and the width is %zu",
                         is_cut_off ? "is cut off: it " : "", row->length, grid->width);
}

static skulk_status read_cells(scanner *scanner, const skulk_grid *grid, uint8_t *cells) {
    bool has_floor = false;
    for (size_t y = 0; y < grid->depth; y++) {
        word row;
        TRY(scan_row(scanner, grid, y, &row));

        for (size_t x = 0; x < grid->width; x++) {
            skulk_cell cell = cell_for(row.text[x]);
            cells[y * grid->width + x] = (uint8_t)cell;
            has_floor |= cell == SKULK_CELL_FLOOR;
        }
    }

    if (scan_word(scanner).length > 0)
        return scan_bad_data(scanner, "there are more rows than the height, %zu", grid->depth);
    if (!has_floor)
        return bad_data(scanner->reader, whole_file(scanner->where.path),
                        "the level has no floor: no cell is \".\", \"G\" or \"S\"");
    return SKULK_OK;
}

skulk_status read_grid_file(level_reader *reader, source_file file) {
    scanner scanner;
    skulk_grid grid;
    TRY(scan_begin(&scanner, reader, file));
    TRY(read_header(&scanner, &grid));

    // Each cell takes a byte of the file, so a header that lies gets no more room than that.
    size_t cell_count = grid.width * grid.depth;
    uint8_t *cells = memory_take(reader->memory, cell_count < file.size ? cell_count : file.size, 1);
    if (!cells) return no_memory_at(reader, whole_file(file.path));
    grid.cells = cells;

    skulk_status status = read_cells(&scanner, &grid, cells);
    if (status == SKULK_OK) {
        status = skulk_level_add_grid(reader->level, &grid, reader->error);
        status = reader_locate_error(reader, whole_file(file.path), status);
    }
    memory_free(reader->memory, cells);
    return status;
}
