// Tables come out the same whether they are built at once, in slices, on threads, or read from a baked level.
#include "nav/navs.h"

#include "platform/pool.h"
#include "support/counting.h"

#include <stdlib.h>

#define RADIUS 0.15

static const bare_mesh *bare_mesh_for(const nav *nav, double radius) {
    for (uint32_t i = 0; i < nav->bare->meshes.count; i++)
        if (nav->bare->meshes.items[i]->mesh->radius == radius) return nav->bare->meshes.items[i];
    return NULL;
}

static void assert_same_table(const guide *one, const guide *other) {
    assert_int_equal(guide_is_ready(one), guide_is_ready(other));
    if (!guide_is_ready(one)) return;

    assert_int_equal(one->table.labels.count, other->table.labels.count);
    assert_memory_equal(one->table.labels.items, other->table.labels.items,
                        one->table.labels.count * sizeof(hub_label));
    assert_int_equal(one->distances.count, other->distances.count);
    assert_memory_equal(one->distances.items, other->distances.items,
                        one->distances.count * sizeof(hub_distance));
}

/// Destroys the nav.
static void assert_as_if_prepared_at_once(nav *nav, uint64_t seed) {
    struct nav *at_once = nav_of_level(varied_level(seed));
    prepare_fully(at_once, RADIUS);

    for (int i = 0; i < 2; i++) {
        const bare_mesh *ours = bare_mesh_for(nav, i * RADIUS);
        const bare_mesh *theirs = bare_mesh_for(at_once, i * RADIUS);
        assert_true(ours && guide_is_ready(ours->table));
        assert_same_table(ours->table, theirs->table);
        assert_same_table(ours->relaxed_table, theirs->relaxed_table);
    }
    nav_destroy(at_once);
    nav_destroy(nav);
}

static void slices_give_the_same_tables_and_a_progress_that_rises_to_one(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(6); seed++) {
        nav *nav = nav_of_level(varied_level(seed));
        int slices = 0;
        for (double progress = 0; progress < 1; slices++) {
            double before = progress;
            assert_ok(nav_prepare_paths(nav, RADIUS, 20000, &progress, NULL));
            assert_true(progress >= before && progress <= 1);
        }
        assert_true(slices > 10);
        assert_as_if_prepared_at_once(nav, seed);
    }
}

static void a_host_that_prepares_in_slices_comes_to_the_end(void **state) {
    skulk_world *world = into_world(rooms_level(6));
    int slices = 0;
    for (double progress = 0; progress < 1; slices++)
        assert_ok(skulk_world_prepare_paths_slice(world, 0.4, 0.001, &progress));
    assert_true(slices > 5);
    skulk_world_destroy(world);
}

static void threads_give_the_same_tables(void **state) {
    skulk_jobs jobs;
    assert_ok(thread_pool_start(NULL, 3, &jobs, NULL));

    // These levels have a barred area, and so two tables for each radius. The allocator is not safe for
    // threads.
    for (uint64_t seed = 1; seed < test_seed_count(9); seed += 3) {
        size_t bytes = 0;
        skulk_allocator memory = counting_allocator(&bytes);
        skulk_level *level = varied_level(seed);
        nav *nav;
        assert_ok(nav_create(&memory, level, &nav, NULL));
        skulk_level_destroy(level);

        assert_ok(nav_prepare_on_threads(nav, RADIUS, &jobs, NULL));
        if (jobs.threads < 2) prepare_fully(nav, RADIUS);
        assert_as_if_prepared_at_once(nav, seed);
        assert_int_equal(bytes, 0);
    }
    thread_pool_stop(&jobs);
}

static skulk_bytes baked_with_tables(uint64_t seed) {
    skulk_bytes bytes;
    skulk_level *level = varied_level(seed);
    assert_ok(skulk_level_bake_prepared(level, (double[]){RADIUS}, 1, &bytes, NULL));
    skulk_level_destroy(level);
    return bytes;
}

static skulk_level *unbaked(skulk_bytes bytes) {
    skulk_level *level;
    assert_ok(skulk_level_unbake(bytes.data, bytes.size, NULL, &level, NULL));
    return level;
}

static void a_baked_level_loads_with_its_tables_ready(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(14); seed++) {
        skulk_bytes bytes = baked_with_tables(seed);
        assert_as_if_prepared_at_once(nav_of_level(unbaked(bytes)), seed);
        skulk_bytes_free(&bytes);
    }
}

/// If this fails because tables are built another way, raise STORED_TABLES_VERSION, and then change the
/// number.
static void stored_tables_are_the_same_on_every_platform_and_in_every_release_of_one_version(void **state) {
    skulk_bytes bytes;
    skulk_level *level = rooms_level(3);
    assert_ok(skulk_level_bake_prepared(level, (double[]){0.4}, 1, &bytes, NULL));
    assert_int_equal(hash_bytes(bytes.data, bytes.size), 0x68b99e3670167ab9U);
    skulk_bytes_free(&bytes);
    skulk_level_destroy(level);
}

static void the_tables_of_a_level_that_has_been_edited_are_ignored(void **state) {
    skulk_bytes bytes = baked_with_tables(0);
    skulk_level *level = unbaked(bytes);
    add_wall(level, BOX(5, 5, 6, 6));
    nav *nav = nav_of_level(level);
    assert_null(bare_mesh_for(nav, RADIUS));
    nav_destroy(nav);
    skulk_bytes_free(&bytes);
}

static void a_table_whose_labels_are_damaged_is_ignored_or_gives_paths_that_can_be_walked(void **state) {
    enum { CHECKSUM_SIZE = 8, DAMAGED_SPAN = 8000 };
    skulk_bytes bytes = baked_with_tables(0);
    uint8_t *data = bytes.data;
    size_t end = bytes.size - CHECKSUM_SIZE;
    random_stream random = {4};
    uint64_t rounds = test_seed_count(60);
    uint64_t ignored = 0;

    for (uint64_t round = 0; round < rounds; round++) {
        uint8_t *victim = &data[end - 1 - random_bits(&random) % DAMAGED_SPAN];
        uint8_t before = *victim;
        *victim ^= (uint8_t)(1 << random_bits(&random) % 8);
        uint64_t checksum = hash_bytes(data, end);
        for (size_t i = 0; i < CHECKSUM_SIZE; i++) data[end + i] = (uint8_t)(checksum >> 8 * i);

        nav *nav = nav_of_level(unbaked(bytes));
        ignored += !bare_mesh_for(nav, RADIUS);
        for (int i = 0; i < 5; i++) {
            nav_query query = {.radius = RADIUS, .from.at = random_floor_point(nav, &random)};
            query.to = random_floor_point(nav, &random);
            const nav_path *path = ask_nav(nav, query);
            assert_true(!path->complete || path->cost >= ask_plain_search(nav, query)->cost - 1e-6);
        }
        nav_destroy(nav);
        *victim = before;
    }
    assert_true(ignored > rounds / 2);
    skulk_bytes_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_give_the_same_tables_and_a_progress_that_rises_to_one),
        cmocka_unit_test(a_host_that_prepares_in_slices_comes_to_the_end),
        cmocka_unit_test(threads_give_the_same_tables),
        cmocka_unit_test(a_baked_level_loads_with_its_tables_ready),
        cmocka_unit_test(stored_tables_are_the_same_on_every_platform_and_in_every_release_of_one_version),
        cmocka_unit_test(the_tables_of_a_level_that_has_been_edited_are_ignored),
        cmocka_unit_test(a_table_whose_labels_are_damaged_is_ignored_or_gives_paths_that_can_be_walked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
