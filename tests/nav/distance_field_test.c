// A field of walked distances agrees with the lengths of shortest paths, which other code finds.
#include "navs.h"

#include "planner/distance_field.h"

static const double FURTHEST = 14;

typedef struct tally {
    int within, beyond, round_walls;
} tally;

static void compare_with_paths(nav *nav, distance_field *field, random_stream *random, tally *tally) {
    double radius = field->query.radius;
    for (int i = 0; i < 25; i++) {
        nav_query query = {
            .from = {field->start.at, NONE}, .to = random_floor_point(nav, random), .radius = radius};
        const nav_path *path = ask_nav(nav, query);
        if (path->corners.count == 0) continue;

        // The field is asked about the very point at which the path ends.
        vec3 end = path->corners.items[path->corners.count - 1].at;
        double found;
        assert_true(distance_field_at(field, end, &found));

        double tolerance = 0.001 + 0.05 * radius;
        if (path->length > FURTHEST + tolerance) {
            assert_true(found > FURTHEST);
            tally->beyond++;
        } else if (path->length < FURTHEST - tolerance) {
            if (!(fabs(found - path->length) <= tolerance))
                test_fail("radius %g: the field has %g to (%g, %g), and the path is %g long", radius, found,
                          end.x, end.y, path->length);
            tally->within++;
            tally->round_walls += path->corners.count > 2;
        }
    }
}

static skulk_level *level_of_blocks(random_stream *random) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 30, 30));
    for (int i = 0; i < 40; i++) {
        double x = floor(random_between(random, 0, 30));
        double y = floor(random_between(random, 0, 30));
        double length = floor(random_between(random, 1, 7));
        add_wall(level, i % 2 ? BOX(x, y, x + length, y + 1) : BOX(x, y, x + 1, y + length));
    }
    return level;
}

static void a_field_has_the_lengths_of_the_shortest_paths(void **state) {
    (void)state;
    tally tally = {0};
    for (uint64_t seed = 1; seed <= test_seed_count(12); seed++) {
        random_stream random = {seed};
        nav *nav = nav_of_level(seed % 3 ? level_of_blocks(&random) : rooms_level(3));
        distance_field field = {0};

        distance_query query = {random_floor_point(nav, &random), seed % 2 ? 0.4 : 0, .furthest = FURTHEST};
        assert_true(distance_field_start(&field, nav->memory, &nav_carved_base(nav)->mesh, &query));
        while (!field.is_done)
            assert_true(distance_field_spread(&field, INFINITY, distance_field_work(&field) + 500));
        compare_with_paths(nav, &field, &random, &tally);

        distance_field_free(&field, nav->memory);
        nav_destroy(nav);
    }
    assert_true(tally.round_walls > 30 && tally.beyond > 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_has_the_lengths_of_the_shortest_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
