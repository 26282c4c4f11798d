// Short ways to build levels and ask them things. Any failure fails the test.
#ifndef SKULK_TESTS_NAV_WORLDS_H
#define SKULK_TESTS_NAV_WORLDS_H

#include "support/test.h"

#include "base/random.h"

#include <skulk/query.h>

#define AT(x, y) ((skulk_vec){(x), (y), SKULK_GROUND})
#define AT3(x, y, z) ((skulk_vec){(x), (y), (z)})
#define SHAPE(...) \
    ((skulk_shape){(skulk_vec[]){__VA_ARGS__}, sizeof((skulk_vec[]){__VA_ARGS__}) / sizeof(skulk_vec)})
#define SLAB(x0, y0, x1, y1, z) SHAPE(AT3(x0, y0, z), AT3(x1, y0, z), AT3(x1, y1, z), AT3(x0, y1, z))
#define BOX(x0, y0, x1, y1) SLAB(x0, y0, x1, y1, SKULK_GROUND)
/// Rises along x.
#define RAMP(x0, y0, z0, x1, y1, z1) SHAPE(AT3(x0, y0, z0), AT3(x1, y0, z1), AT3(x1, y1, z1), AT3(x0, y1, z0))

#define assert_ok(call) assert_int_equal((call), SKULK_OK)

/// The call leaves its message in a `skulk_error` that is named `error`.
#define assert_refused(call, status, words)      \
    do {                                         \
        assert_int_equal((call), (status));      \
        assert_contains(error.message, (words)); \
    } while (0)

skulk_level *new_level(void);
void add_floor(skulk_level *level, skulk_shape shape);
void add_wall(skulk_level *level, skulk_shape shape);
void add_pit(skulk_level *level, skulk_shape shape);
void add_area(skulk_level *level, const char *name, skulk_shape shape, double cost);
void add_link(skulk_level *level, const char *name, skulk_vec from, skulk_vec to, double cost,
              bool both_ways);
/// `rows` has a letter for each cell: '.' is floor, 'o' a pit, and all else wall.
void add_grid(skulk_level *level, size_t width, const char *rows);

/// Destroys the level.
skulk_world *into_world(skulk_level *level);

/// These last until the next call on the world.
const skulk_path *find_path(skulk_world *world, skulk_vec from, skulk_vec to, double radius);
const skulk_path *find_priced_path(skulk_world *world, skulk_vec from, skulk_vec to, const char *name,
                                   skulk_value price);
/// Infinite if the path is not complete.
double path_length(skulk_world *world, skulk_vec from, skulk_vec to, double radius);
skulk_vec path_end(const skulk_path *path);
skulk_vec snapped(skulk_world *world, skulk_vec point, double radius);
skulk_vec random_point(skulk_world *world, double radius);
bool sees(skulk_world *world, skulk_vec from, skulk_vec to);

/// Fails unless the two worlds give the same path, to the bit.
void assert_same_path(skulk_world *one, skulk_world *other, skulk_vec from, skulk_vec to, double radius);

double distance(skulk_vec a, skulk_vec b);
double random_between(random_stream *random, double low, double high);

#endif
