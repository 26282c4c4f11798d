// What one query leaves in a cache never spoils a later one: not after a table has been replaced, and not
// after memory has run out.
#include "nav/navs.h"

#include <stdlib.h>

enum { GUIDE_PLACES = 8 };

/// Gives a new guide the address of one that has been freed, as malloc does and a sanitizer does not.
typedef struct guide_pool {
    guide places[GUIDE_PLACES];
    bool is_taken[GUIDE_PLACES];
} guide_pool;

static void *reallocate_with_pool(void *user, void *block, size_t size) {
    guide_pool *pool = user;
    for (int i = 0; i < GUIDE_PLACES; i++) {
        if (!block && size == sizeof(guide) && !pool->is_taken[i]) {
            pool->is_taken[i] = true;
            return &pool->places[i];
        }
        if (block != &pool->places[i]) continue;

        // An array may happen to have had the size of a guide.
        void *moved = size > 0 ? malloc(size) : NULL;
        if (moved) memcpy(moved, block, size < sizeof(guide) ? size : sizeof(guide));
        pool->is_taken[i] = false;
        return moved;
    }

    if (size > 0) return realloc(block, size);
    free(block);
    return NULL;
}

static nav *nav_of_rooms(const skulk_allocator *memory, int side) {
    nav *nav;
    skulk_level *level = rooms_level(side);
    assert_ok(nav_create(memory, level, &nav, NULL));
    skulk_level_destroy(level);
    return nav;
}

static void dig(nav *nav, ipoint cell) {
    level_change change;
    assert_ok(nav_change_for_cell(nav, cell, SKULK_CELL_FLOOR, &change, NULL));
    assert_ok(nav_apply(nav, &change, NULL));
}

static void paths_stay_shortest_when_an_edit_puts_a_new_table_where_the_old_one_was(void **state) {
    (void)state;
    guide_pool pool = {0};
    skulk_allocator memory = {reallocate_with_pool, &pool};
    nav *nav = nav_of_rooms(&memory, 4);
    add_nav_obstacle(nav, BOX(11, 11, 13, 13));

    random_stream random = {1};
    for (int32_t room = 0; room < 9; room++) {
        dig(nav, (ipoint){8 + 8 * (room % 3), 7 + 8 * (room / 3)});
        prepare_fully(nav, 0);

        for (int i = 0; i < 20; i++) {
            nav_query query = {.from = {random_floor_point(nav, &random), NONE}};
            query.to = random_floor_point(nav, &random);
            double cost = ask_nav(nav, query)->cost;
            assert_close(cost, ask_plain_search(nav, query)->cost, 1e-4);
        }
    }

    assert_true(nav->statistics.carved_answers[PATH_BY_SEARCH_WITH_TABLE] > 40);
    nav_destroy(nav);
}

static void a_query_that_ran_out_of_memory_succeeds_when_it_is_asked_again(void **state) {
    (void)state;
    const nav_query query = {.radius = 0.4, .from = {AT(2, 4), NONE}, .to = AT(6, 4)};
    long failure_count = 0;

    for (bool has_refused = true; has_refused; failure_count++) {
        test_heap heap = {0};
        skulk_allocator memory = test_heap_allocator(&heap);
        nav *nav = nav_of_rooms(&memory, 2);
        prepare_fully(nav, query.radius);
        add_nav_obstacle(nav, BOX(3, 3, 5, 5));

        nav_path path = {0};
        heap.fail_at = heap.requests + 1 + failure_count;
        skulk_status status = nav_find_path(nav, &query, &path, NULL);
        assert_true(status == SKULK_OK || status == SKULK_NO_MEMORY);
        has_refused = heap.requests >= heap.fail_at;

        heap.fail_at = 0;
        assert_ok(nav_find_path(nav, &query, &path, NULL));
        assert_true(path.complete && path.length > 4.5);

        array_free(&memory, &path.corners);
        nav_destroy(nav);
        assert_int_equal(heap.blocks, 0);
    }
    assert_true(failure_count > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_stay_shortest_when_an_edit_puts_a_new_table_where_the_old_one_was),
        cmocka_unit_test(a_query_that_ran_out_of_memory_succeeds_when_it_is_asked_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
