// The calls of skulk/edits.h, with null pointers, stale and foreign ids, and NaN.
#include "embed/misuse.h"

static const skulk_vec SQUARE[] = {{1, 1, 0}, {2, 1, 0}, {2, 2, 0}, {1, 2, 0}};

static skulk_piece *piece;

static skulk_piece *give_piece(void *user, const char *name) { return piece; }

static const skulk_link *a_link(void) {
    static skulk_link link;
    skulk_link_init(&link);
    link.from = a_point(1, 1);
    link.to = a_point(5, 5);
    link.cost = spoil("NaN for cost") ? NAN : 1;
    return spoil("a null link") ? NULL : SIZED(&link);
}

static skulk_edit add_edit(skulk_world *world, skulk_edit_kind kind) {
    skulk_link link;
    skulk_link_init(&link);
    skulk_edit edit;
    skulk_status status = kind == SKULK_EDIT_PIECE ? skulk_world_add_piece(world, piece, SQUARE[0], &edit)
                          : kind == SKULK_EDIT_LINK
                              ? skulk_world_add_link(world, &link, &edit)
                              : skulk_world_add_pit(world, (skulk_shape){SQUARE, 4}, &edit);
    assert_int_equal(status, SKULK_OK);
    return edit;
}

static skulk_edit an_edit(skulk_edit_kind kind) {
    skulk_edit edit = add_edit(spoil("another world's edit") ? set.other_world : set.world, kind);
    if (spoil("a removed edit")) assert_int_equal(skulk_edit_remove(set.world, edit), SKULK_OK);
    if (spoil("an obstacle's id")) edit = (skulk_edit){set.crate.serial, set.crate.world};

    assert_int_equal(skulk_world_hash(set.world, &set.hash), SKULK_OK);
    return edit;
}

static skulk_edit_kind a_kind(skulk_edit_kind good) {
    if (!spoil("an edit of another kind")) return good;
    return good == SKULK_EDIT_PIT ? SKULK_EDIT_LINK : SKULK_EDIT_PIT;
}

static void edits_refuse_wrong_arguments(void **state) {
    skulk_edit edit;
    skulk_edit_kind kind;
    MISUSE(skulk_world_add_floor(WORLD, a_shape(), NULL));
    MISUSE(skulk_world_add_pit(WORLD, a_shape(), NULL));
    MISUSE(skulk_world_add_area(WORLD, "mud", a_shape(), spoil("a cost below 0") ? -1 : 2, NULL));
    MISUSE(skulk_world_add_link(WORLD, a_link(), NULL));
    MISUSE(skulk_world_add_piece(WORLD, NEEDED(piece), a_point(1, 1), NULL));
    MISUSE(skulk_world_set_piece_source(WORLD, give_piece, NULL));

    MISUSE(skulk_edit_move(WORLD, an_edit(a_kind(SKULK_EDIT_PIT)), a_shape()));
    MISUSE(skulk_edit_move_link(WORLD, an_edit(a_kind(SKULK_EDIT_LINK)), a_point(1, 1), a_point(3, 3)));
    MISUSE(skulk_edit_move_piece(WORLD, an_edit(a_kind(SKULK_EDIT_PIECE)), a_point(2, 2)));
    MISUSE(skulk_edit_get_kind(WORLD, an_edit(SKULK_EDIT_PIT), NEEDED(&kind)));
    MISUSE(skulk_edit_remove(WORLD, an_edit(SKULK_EDIT_PIT)));
    MISUSE(skulk_world_edit(WORLD, spoil("a serial never given") ? 999 : 1, NEEDED(&edit)));
}

static void levels_and_cells_refuse_wrong_arguments(void **state) {
    const uint8_t cells[] = {SKULK_CELL_FLOOR, SKULK_CELL_WALL};
    skulk_level *level;
    skulk_world *world;
    skulk_piece *made;
    skulk_cell cell;
    assert_int_equal(skulk_level_create(NULL, &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_grid(level, &(skulk_grid){cells, 2, 1, {0, 0, 0}, 1, 1}, NULL),
                     SKULK_OK);

    assert_int_equal(skulk_level_set_bounds(NULL, SQUARE[0], SQUARE[2], NULL), SKULK_INVALID);
    assert_int_equal(skulk_level_set_bounds(level, SQUARE[0], SQUARE[1], NULL), SKULK_INVALID);
    assert_int_equal(skulk_level_set_bounds(level, SQUARE[0], (skulk_vec){NAN, 9, 0}, NULL), SKULK_INVALID);
    assert_int_equal(skulk_piece_create(NULL, NULL, &made, NULL), SKULK_INVALID);
    assert_int_equal(skulk_piece_create(level, NULL, NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_piece_read(NULL, NULL, NULL, &made, NULL), SKULK_INVALID);
    assert_int_equal(skulk_piece_read("demo/embed/yard.map", NULL, NULL, NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_piece_read("demo/embed/yard.map", NULL, "yard", &made, NULL), SKULK_OK);
    skulk_piece_destroy(made);
    skulk_piece_destroy(NULL);

    assert_int_equal(skulk_world_create(level, NULL, &world, NULL), SKULK_OK);
    assert_int_equal(skulk_world_set_cell(NULL, 0, 0, SKULK_CELL_PIT), SKULK_INVALID);
    assert_int_equal(skulk_world_set_cell(world, 0, 0, (skulk_cell)3), SKULK_INVALID);
    assert_int_equal(skulk_world_set_cell(world, INT32_MIN, 0, SKULK_CELL_PIT), SKULK_LIMIT);
    assert_int_equal(skulk_world_set_cell(world, 0, 1 << 29, SKULK_CELL_FLOOR), SKULK_LIMIT);
    assert_int_equal(skulk_world_cell(world, 0, INT32_MAX, &cell), SKULK_LIMIT);
    assert_int_equal(skulk_world_cell(world, 0, 0, NULL), SKULK_INVALID);
    skulk_world_destroy(world);
    skulk_level_destroy(level);
}

static int make_piece(void **state) {
    skulk_level *level;
    bool has_failed = skulk_level_create(NULL, &level, NULL) ||
                      skulk_level_add_floor(level, (skulk_shape){SQUARE, 4}, NULL) ||
                      skulk_piece_create(level, "square", &piece, NULL);
    skulk_level_destroy(level);
    return has_failed;
}

static int destroy_piece(void **state) {
    skulk_piece_destroy(piece);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(edits_refuse_wrong_arguments),
                                       cmocka_unit_test(levels_and_cells_refuse_wrong_arguments)};
    return cmocka_run_group_tests(tests, make_piece, destroy_piece);
}
