// Tiled works these out in whole pixels, so halves are rounded down where it rounds them.
#include "levels/tiled/projection.h"

#include "platform/text.h"

#include <string.h>

transform isometric_transform(vec2 tile_size, int64_t rows) {
    // Along both of the grid's axes, an object's position counts a tile's height for each cell.
    double across = tile_size.x / tile_size.y / 2;
    return (transform){
        .xx = across, .xy = -across, .x0 = floor((double)rows * tile_size.x / 2), .yx = 0.5, .yy = 0.5};
}

static skulk_status read_hexagons(const level_reader *reader, const tree_element *map, bool has_sides,
                                  map_projection *out) {
    out->orientation = MAP_HEXAGONAL;
    out->cell_size = (vec2){2 * floor(out->cell_size.x / 2), 2 * floor(out->cell_size.y / 2)};
    out->shifts_columns = element_string_is(map, "staggeraxis", "x");
    out->shifts_even = element_string_is(map, "staggerindex", "even");
    out->turns_by_sixths = has_sides;
    if (has_sides) TRY(element_number(reader, map, "hexsidelength", &out->side));

    if (out->cell_size.x == 0 || out->cell_size.y == 0)
        return bad_data(reader, map->where, "the map needs a tilewidth and a tileheight of 2 or more");
    double longest = out->shifts_columns ? out->cell_size.x : out->cell_size.y;
    if (out->side < 0 || out->side > longest)
        return bad_data(reader, map->where, "the map's hexsidelength is %s, and must be from 0 to %s",
                        DECIMAL(out->side), DECIMAL(longest));
    return SKULK_OK;
}

skulk_status projection_read(const level_reader *reader, const tree_element *map, vec2 tile_size,
                             int64_t rows, map_projection *out) {
    *out = (map_projection){.cell_size = tile_size, .of_objects = transform_translation(0, 0)};

    const char *name = element_string(map, "orientation");
    if (!*name || text_same_any_case(name, "orthogonal")) return SKULK_OK;
    if (text_same_any_case(name, "staggered")) return read_hexagons(reader, map, false, out);
    if (text_same_any_case(name, "hexagonal")) return read_hexagons(reader, map, true, out);
    if (!text_same_any_case(name, "isometric"))
        return unsupported(
            reader, map->where,
            "the map is %.40s, and Skulk reads orthogonal, isometric, staggered and hexagonal maps", name);

    out->orientation = MAP_ISOMETRIC;
    out->of_objects = isometric_transform(tile_size, rows);
    return SKULK_OK;
}

// Hexagons are worked out for shifted rows. For shifted columns, x and y change places before and after.

static vec2 as_rows(const map_projection *projection, vec2 pair) {
    return projection->shifts_columns ? (vec2){pair.y, pair.x} : pair;
}

// How far a hexagon's tip reaches past its two upright sides.
static double tip_height(const map_projection *projection) {
    return floor((as_rows(projection, projection->cell_size).y - projection->side) / 2);
}

static vec2 hexagon_corner(const map_projection *projection, int64_t x, int64_t y) {
    int64_t row = projection->shifts_columns ? x : y;
    int64_t column = projection->shifts_columns ? y : x;
    bool is_shifted = (row % 2 == 0) == projection->shifts_even;

    double width = as_rows(projection, projection->cell_size).x;
    vec2 corner = {((double)column + (is_shifted ? 0.5 : 0)) * width,
                   (double)row * (tip_height(projection) + projection->side)};
    return as_rows(projection, corner);
}

vec2 projection_cell_corner(const map_projection *projection, int64_t x, int64_t y) {
    vec2 size = projection->cell_size;
    if (projection->orientation == MAP_HEXAGONAL) return hexagon_corner(projection, x, y);
    if (projection->orientation == MAP_ORTHOGONAL) return (vec2){(double)x * size.x, (double)y * size.y};
    return (vec2){projection->of_objects.x0 + (double)(x - y - 1) * size.x / 2, (double)(x + y) * size.y / 2};
}

// Gives the corners of a cell from the top left of its box, and returns their number.
static uint32_t cell_shape(const map_projection *projection, vec2 shape[MOST_CELL_CORNERS]) {
    vec2 size = as_rows(projection, projection->cell_size);
    if (projection->orientation == MAP_ORTHOGONAL) {
        const vec2 box[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
        memcpy(shape, box, sizeof box);
        return COUNT_OF(box);
    }

    // A diamond is a hexagon without the two upright sides.
    double tip = projection->orientation == MAP_ISOMETRIC ? size.y / 2 : tip_height(projection);
    double side = projection->side;
    uint32_t count = 0;
    shape[count++] = (vec2){size.x / 2, 0};
    shape[count++] = (vec2){size.x, tip};
    if (side > 0) shape[count++] = (vec2){size.x, tip + side};
    shape[count++] = (vec2){size.x / 2, 2 * tip + side};
    if (side > 0) shape[count++] = (vec2){0, tip + side};
    shape[count++] = (vec2){0, tip};
    return count;
}

uint32_t projection_cell_outline(const map_projection *projection, int64_t x, int64_t y, vec2 offset,
                                 skulk_vec corners[MOST_CELL_CORNERS]) {
    vec2 shape[MOST_CELL_CORNERS];
    uint32_t count = cell_shape(projection, shape);
    vec2 origin = projection_cell_corner(projection, x, y);

    for (uint32_t i = 0; i < count; i++) {
        vec2 corner = vec2_add(vec2_add(origin, as_rows(projection, shape[i])), offset);
        corners[i] = (skulk_vec){corner.x, corner.y, SKULK_GROUND};
    }
    return count;
}
