// A new version of a level copies the tiles that have not changed. Its meshes must be those of a level made
// afresh.
#include "support/test.h"

#include "base/random.h"
#include "mesh/builder.h"
#include "nav/bare_level.h"

enum { SIDE = 9, ITEMS = SIDE * SIDE, SPACING = 10 };

typedef enum relief { FLAT, UNEVEN, STACKED, COLLIDING, RELIEFS } relief;

static const skulk_allocator memory = {0};

static void require(skulk_status status) { assert_int_equal(status, SKULK_OK); }

/// A box whose eastern side is at another height than its western.
static skulk_shape slab(skulk_vec corners[4], double x, double y, double size, double west, double east) {
    corners[0] = (skulk_vec){x, y, west};
    corners[1] = (skulk_vec){x + size, y, east};
    corners[2] = (skulk_vec){x + size, y + size, east};
    corners[3] = (skulk_vec){x, y + size, west};
    return (skulk_shape){corners, 4};
}

/// One square of the ground, and some random things on it.
static void add_item(skulk_level *level, relief relief, int index, uint64_t seed) {
    random_stream random = {seed};
    skulk_vec corners[4];
    int column = index % SIDE;
    int row = index / SIDE;
    double x = SPACING * column;
    double y = SPACING * row;
    double west = relief == UNEVEN ? column % 2 : 0;
    require(skulk_level_add_floor(level, slab(corners, x, y, SPACING, west, relief == UNEVEN ? 1 - west : 0),
                                  NULL));

    for (uint64_t left = 2 + random_bits(&random) % 5; left > 0; left--) {
        double at_x = x + 7 * random_unit(&random);
        double at_y = y + 7 * random_unit(&random);
        double size = 0.5 + 2 * random_unit(&random);
        skulk_shape shape = slab(corners, at_x, at_y, size, west, west);

        switch (random_bits(&random) % 5) {
        case 0: require(skulk_level_add_area(level, "mud", shape, 2 + (double)left, NULL)); break;
        case 1: require(skulk_level_add_pit(level, shape, NULL)); break;
        case 2:
            if (relief == STACKED)
                require(skulk_level_add_floor(
                    level, slab(corners, at_x, at_y, size, 4 * (double)left, 4 * (double)left), NULL));
            if (relief == COLLIDING)
                require(skulk_level_add_floor(level, slab(corners, at_x, at_y, size, 0, 1.5), NULL));
            break;
        default: require(skulk_level_add_wall(level, shape, NULL)); break;
        }
    }
}

static skulk_level *level_of(relief relief, const uint64_t seeds[ITEMS]) {
    skulk_level *level;
    require(skulk_level_create(NULL, &level, NULL));
    for (int i = 0; i < ITEMS; i++) add_item(level, relief, i, seeds[i]);
    return level;
}

static void assert_same_face(const nav_mesh *one, uint32_t face, const nav_mesh *other, uint32_t other_face) {
    const mesh_face *a = &one->faces.items[face];
    const mesh_face *b = &other->faces.items[other_face];
    assert_true(a->kind == b->kind && a->surface == b->surface && a->area == b->area);

    uint32_t edge = a->edge;
    uint32_t other_edge = b->edge;
    do {
        const mesh_edge *side = &one->edges.items[edge];
        const mesh_edge *other_side = &other->edges.items[other_edge];
        assert_true(same_point(side->at, other_side->at) &&
                    (side->across == NONE) == (other_side->across == NONE));
        edge = side->next;
        other_edge = other_side->next;
    } while (edge != a->edge);
    assert_int_equal(other_edge, b->edge);
}

static void assert_same_mesh(const nav_mesh *one, const nav_mesh *other) {
    face_cursor cursor, other_cursor;
    faces_in_box(&cursor, one, one->level->box);
    faces_in_box(&other_cursor, other, other->level->box);
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        uint32_t other_face = next_face(&other_cursor);
        assert_int_not_equal(other_face, NONE);
        assert_same_face(one, face, other, other_face);
    }
    assert_int_equal(next_face(&other_cursor), NONE);
}

static const nav_mesh *kept_mesh(bare_level *bare, double radius) {
    bare_mesh *mesh;
    require(bare_mesh_acquire(bare, radius, &mesh, NULL));
    bare_mesh_keep(bare, mesh);
    bare_mesh_release(bare, mesh);
    return mesh->mesh;
}

static uint32_t count_tiles(const nav_mesh *mesh) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < mesh->nodes.count; i++) count += mesh->nodes.items[i].is_tile;
    return count;
}

static void a_new_version_of_any_level_copies_most_tiles_and_is_as_one_made_afresh(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < RELIEFS * test_seed_count(2); seed++) {
        relief relief = seed % RELIEFS;
        random_stream random = {seed};
        uint64_t seeds[ITEMS];
        for (int i = 0; i < ITEMS; i++) seeds[i] = random_bits(&random);

        bare_level *former, *renewed, *fresh;
        skulk_level *level = level_of(relief, seeds);
        require(bare_level_create(&memory, level, &former, NULL));
        kept_mesh(former, 0.4);
        skulk_level_destroy(level);

        // The shapes, surfaces and areas after this item get other numbers.
        int changed = (int)(random_bits(&random) % ITEMS);
        seeds[changed]++;
        level = level_of(relief, seeds);
        require(bare_level_renew(former, level, &renewed, NULL));
        require(bare_level_create(&memory, level, &fresh, NULL));
        skulk_level_destroy(level);

        assert_int_equal(renewed->level->stacked, fresh->level->stacked);
        assert_same_mesh(kept_mesh(renewed, 0), kept_mesh(fresh, 0));
        assert_same_mesh(kept_mesh(renewed, 0.4), kept_mesh(fresh, 0.4));

        uint32_t tile_count = count_tiles(kept_mesh(fresh, 0)) + count_tiles(kept_mesh(fresh, 0.4));
        assert_true(renewed->builder->reused_count > tile_count * 3 / 4);

        bare_level_release(former);
        bare_level_release(renewed);
        bare_level_release(fresh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_version_of_any_level_copies_most_tiles_and_is_as_one_made_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
