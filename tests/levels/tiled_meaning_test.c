// What the layers and objects of a Tiled map mean, in each edition and each orientation, and what is said of
// those that mean nothing.
#include "levels/reading.h"

#include "base/memory.h"

#include <stdio.h>

#define TILESET "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16' tilecount='2'/>"
#define CORNER_WALL "<layer name='Walls'><data>0,0,0,0,0,1</data></layer>"
#define FENCE "<object id='1' x='24' y='0'><polyline points='0,0 0,32'/></object>"
#define GUARD "<property name='behaviour' value='guard'/>"

static double across(const skulk_level *level) {
    return path_length(world_of(level), (skulk_vec){8, 8, 0}, (skulk_vec){40, 8, 0}, 0);
}

static void faults_that_move_no_wall_are_warnings(void **state) {
    put_map(3, 2, TILESET CORNER_WALL);
    const skulk_level *plain = read_level("a.tmx");
    assert_string_equal(warnings(), "");

    const char *cases[][2] = {
        {"<layer name='Decor'><data>3,0,9,0,0,0</data></layer>",
         "a.tmx:3: warning: layer \"Decor\" has tile 3, which is past the 2 of tileset \"set\""},
        {"<layer name='Decor'><data>1,x,0,0,0,0</data></layer>", "layer \"Decor\" is left out"},
        {"<layer name='Decor' offsetx='nan'><data>1,0,0,0,0,0</data></layer>",
         "a.tmx:3: warning: the layer's offsetx is \"nan\""},
        {"<objectgroup><object id='4' name='Bush' gid='1' x='1,5'/></objectgroup>",
         "a.tmx:3: warning: the object's x is \"1,5\", and must be a finite number such as 1.5; object 4 "
         "\"Bush\" is left out"},
        {"<tileset firstgid='9' tilecount='many'><tile id='0'/><tile id='0'/></tileset>",
         "the count is left out"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char body[512];
        snprintf(body, sizeof body, TILESET CORNER_WALL "\n%s", cases[i][0]);
        put_map(3, 2, body);
        assert_true(levels_are_same(plain, read_level("a.tmx")));
        assert_contains(warnings(), cases[i][1]);
    }
}

static void the_same_faults_are_refused_where_they_could_move_a_wall(void **state) {
    const char *bodies[] = {
        "<tileset><tile id='0' type='wall'/></tileset><layer><data>1,x,0,0,0,0</data></layer>",
        "<objectgroup><object type='wall' x='1,5'/></objectgroup>",
        "<objectgroup name='walls' offsetx='nan'/>",
        "<tileset><tile id='0'/><tile id='0' type='wall'/></tileset>",
    };
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        put_map(3, 2, bodies[i]);
        assert_refused("a.tmx", SKULK_BAD_DATA, "a.tmx:2: ");
    }

    put_map(3, 2, TILESET "<layer name='Walls'><data>0,3,0,0,0,0</data></layer>");
    assert_false(is_floor(world_of(read_level("a.tmx")), 24, 8));
}

static void no_property_keeps_a_spawn_from_its_world(void **state) {
    const char *names[] = {
        "id",       "position",   "velocity",     "facing",    "desired_velocity", "state",  "state_time",
        "cause",    "last_seen",  "exists",       "world",     "previous",         "target", "costs",
        "driven",   "speed",      "acceleration", "turn_rate", "radius",           "height", "stop_distance",
        "priority", "separation", "cohesion",     "alignment", "swarm_range",      "fov",    "think"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char body[512], warning[128];
        snprintf(
            body, sizeof body,
            "<objectgroup name='walls'><object id='5' x='8' y='8'><properties><property name='tag' "
            "value='Door'/><property name='%s' value='open'/></properties><point/></object></objectgroup>",
            names[i]);
        put_map(3, 2, body);
        const skulk_level *level = read_level("a.tmx");
        snprintf(warning, sizeof warning, "a.tmx:2: warning: object 5: \"%s\" ", names[i]);
        assert_contains(warnings(), warning);
        assert_int_equal(skulk_world_populate(world_of(level), level), SKULK_OK);
    }
}

static void a_fence_is_a_wall_in_edition_2_and_gets_a_warning_in_edition_1(void **state) {
    const char *layers[] = {"Collisions", "COLLIDERS"};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        char body[512];
        snprintf(body, sizeof body, TILESET CORNER_WALL "<objectgroup name='%s'>" FENCE "</objectgroup>",
                 layers[i]);
        put_map(3, 2, body);
        options.edition = 1;
        assert_close(across(read_level("a.tmx")), 32, 1e-3);
        assert_contains(warnings(),
                        "has 1 shape that blocks nothing; say edition = 2, or name it in wall_layers");

        options.edition = 2;
        assert_true(across(read_level("a.tmx")) < 0);
        assert_string_equal(warnings(), "");
        assert_contains(details(), "holds walls, because of its name");
    }
}

static void only_shapes_that_nothing_uses_get_a_warning(void **state) {
    put_map(3, 2, TILESET CORNER_WALL "<objectgroup name='Fences'>" FENCE "</objectgroup>");
    read_level("a.tmx");
    assert_contains(warnings(),
                    "a.tmx:2: warning: layer \"Fences\" has 1 shape that blocks nothing; name it");

    put_map(3, 2, TILESET CORNER_WALL "<layer name='Blocked'><data>1,1,0,0,0,0</data></layer>");
    read_level("a.tmx");
    assert_contains(warnings(), "layer \"Blocked\" has 2 tiles that block nothing");

    put_map(3, 2,
            TILESET CORNER_WALL
            "<objectgroup>" FENCE "<object type='trigger' width='4' height='4'/><object><properties>" GUARD
            "<property name='waypoints' type='object' value='1'/></properties></object></objectgroup>");
    read_level("a.tmx");
    assert_string_equal(warnings(), "");
}

#define PROPERTY(name, value) "<properties><property name='" name "' value='" value "'/></properties>"
#define ONE_TILE "<data>0,9,0,0,0,0</data>"
#define TILE_WITH(rest) \
    "<tileset firstgid='9'><tile id='0' " rest "</tile></tileset><layer name='Ground'>" ONE_TILE "</layer>"

static void nothing_that_seems_marked_as_a_wall_is_dropped_in_silence(void **state) {
    const char *cases[][2] = {
        {TILE_WITH(">" PROPERTY("collision", "true")),
         "\"Ground\" has 1 tile marked \"collision\" that blocks nothing"},
        {TILE_WITH(">" PROPERTY("walkable", "false")), "1 tile marked \"walkable\""},
        {TILE_WITH("type='Solid'>"), "1 tile marked \"Solid\""},
        {TILE_WITH(">" PROPERTY("collision", "false")), NULL},
        {TILE_WITH(">" PROPERTY("no_collision", "true")), NULL},
        {TILE_WITH(">" PROPERTY("walkable", "true")), NULL},
        {"<objectgroup><object width='4'>" PROPERTY("isBlocked", "1") "</object></objectgroup>",
         "1 shape marked \"isBlocked\""},
        {"<layer name='Trees'>" PROPERTY("collidable", "true") ONE_TILE "</layer>",
         "\"Trees\" has 1 tile that blocks"},
        {"<group name='Obstacles'><layer name='Trees'>" ONE_TILE "</layer></group>",
         "\"Trees\" has 1 tile that blocks"},
        {"<layer name='Walls 2'>" ONE_TILE "</layer>", "\"Walls 2\" has 1 tile that blocks"},
        {"<layer name='Wall lamps'>" ONE_TILE "</layer>", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char body[512];
        snprintf(body, sizeof body, "<tileset firstgid='1'/>" CORNER_WALL "%s", cases[i][0]);
        put_map(3, 2, body);
        assert_close(across(read_level("a.tmx")), 32, 1e-3);
        if (cases[i][1])
            assert_contains(warnings(), cases[i][1]);
        else
            assert_string_equal(warnings(), "");
    }
}

static void a_tile_is_a_collider_or_a_pit_by_its_class_in_edition_2(void **state) {
    const char *bodies[] = {TILESET CORNER_WALL TILE_WITH("type='Collider'>"),
                            TILESET CORNER_WALL TILE_WITH("type='pit'>")};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        put_map(3, 2, bodies[i]);
        options.edition = 1;
        assert_true(is_floor(world_of(read_level("a.tmx")), 24, 8));

        options.edition = 2;
        skulk_world *world = world_of(read_level("a.tmx"));
        bool blocked;
        skulk_world_raycast(world, (skulk_vec){8, 8, 0}, (skulk_vec){40, 8, 0}, &blocked, NULL);
        assert_true(!is_floor(world, 24, 8) && blocked == (i == 0));
    }
}

static void a_wrong_cost_is_a_warning(void **state) {
    const char *objects[] = {
        "<object type='area' width='9' height='9'>" PROPERTY("cost", "high") "</object>",
        "<object type='area' width='9' height='9'>" PROPERTY("cost", "1e30") "</object>",
        "<object type='link'>" PROPERTY("capacity", "-1") "<polyline points='1,1 9,9'/></object>",
        "<object x='8' y='8'><properties><property name='tag' value='Orc'/><property name='costs' "
        "type='class'>" PROPERTY("mud", "high") "</property></properties><point/></object>",
    };
    options.edition = 2;
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        char body[512];
        snprintf(body, sizeof body, TILESET CORNER_WALL "<objectgroup>%s</objectgroup>", objects[i]);
        put_map(3, 2, body);
        const skulk_level *level = read_level("a.tmx");
        assert_contains(warnings(), "; it is left out");
        assert_int_equal(skulk_world_populate(world_of(level), level), SKULK_OK);
    }
}

static void an_ignored_layer_or_group_is_as_if_it_were_not_there(void **state) {
    put_map(3, 2, TILESET CORNER_WALL);
    const skulk_level *plain = read_level("a.tmx");

    put_map(3, 2,
            TILESET CORNER_WALL "<layer name='Wall'><data>1,1,1,0,0,0</data></layer><group name='Old'>"
                                "<objectgroup name='walls'>" FENCE "<object><properties>" GUARD
                                "</properties></object></objectgroup></group>");
    options.ignore_layers = (const char *[]){"wall", "Old", "Gone"};
    options.ignore_layer_count = 3;
    assert_true(levels_are_same(plain, read_level("a.tmx")));
    assert_contains(warnings(), "ignore_layers names \"Gone\"");

    put_map(3, 2, TILESET "<layer name='Wall'><data>0,1,0,0,1,0</data></layer>");
    assert_close(across(read_level("a.tmx")), 32, 1e-3);
}

static void a_spawn_faces_as_its_property_says_or_in_edition_2_as_it_is_turned(void **state) {
    const struct {
        uint32_t edition;
        const char *rotation, *property;
        double x, y;
    } cases[] = {
        {1, "90", "", 0, 0},
        {2, "90", "", 0, 1},
        {2, "90", "<property name='facing' value='West'/>", -1, 0},
        {1, "0", "<property name='facing' type='int' value='270'/>", 0, -1},
        {1, "0", "<property name='facing' value='0, -1'/>", 0, -1},
        {1, "0", "<property name='facing' type='object' value='2'/>", 0, 12},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char body[512];
        snprintf(body, sizeof body,
                 "<objectgroup name='walls'><object x='8' y='8' rotation='%s'><properties>" GUARD
                 "%s</properties></object><object id='2' x='8' y='20'/></objectgroup>",
                 cases[i].rotation, cases[i].property);
        put_map(3, 2, body);
        options.edition = cases[i].edition;
        const skulk_spawn *spawn = skulk_level_spawn(read_level("a.tmx"), 0);
        skulk_value facing = skulk_value_get(skulk_table(spawn->fields, spawn->field_count), "facing");
        assert_int_equal(facing.kind, cases[i].x == 0 && cases[i].y == 0 ? SKULK_NIL : SKULK_POINT);
        assert_true(facing.kind == SKULK_NIL ||
                    (facing.as.point.x == cases[i].x && facing.as.point.y == cases[i].y));
    }
}

static void objects_and_tiles_are_pits_areas_and_links_in_edition_2(void **state) {
    put_map(3, 2,
            TILESET CORNER_WALL
            "<layer name='Pits'><data>0,1,0,0,0,1</data></layer>"
            "<objectgroup><object type='pit' x='16' y='16' width='16' height='16'/>"
            "<object class='area' name='mud' x='32' width='16' height='16'><properties>"
            "<property name='cost' type='float' value='3'/></properties></object></objectgroup>"
            "<objectgroup name='Links'><object name='jump' x='12' y='8'><properties>"
            "<property name='cost' type='int' value='100'/></properties><polyline points='0,0 9,-5 "
            "24,0'/></object></objectgroup>");
    options.edition = 2;
    skulk_world *world = world_of(read_level("a.tmx"));
    assert_false(is_floor(world, 24, 8) || is_floor(world, 24, 24));

    const skulk_path *path;
    assert_int_equal(skulk_world_path(world, (skulk_vec){8, 8, 0}, (skulk_vec){40, 8, 0}, NULL, &path),
                     SKULK_OK);
    assert_close(path->cost, 4 + 100 + 4 * 3, 1e-3);
    assert_true(path_length(world, (skulk_vec){40, 8, 0}, (skulk_vec){8, 8, 0}, 0) < 0);

    bool blocked;
    skulk_world_raycast(world, (skulk_vec){8, 8, 0}, (skulk_vec){40, 8, 0}, &blocked, NULL);
    assert_false(blocked);
    skulk_world_raycast(world, (skulk_vec){8, 24, 0}, (skulk_vec){40, 24, 0}, &blocked, NULL);
    assert_true(blocked);

    options.edition = 1;
    assert_close(across(read_level("a.tmx")), 32, 1e-3);
}

static void a_wall_tile_covers_its_cell_in_each_orientation(void **state) {
    // The middles of the cells (0, 1), (1, 1) and (2, 1) of a map that is 3 by 3, of tiles 32 by 16.
    const struct {
        const char *attributes;
        double middles[3][2];
        bool is_cut_in_two; // The cells above and below the wall meet only at their tips.
    } cases[] = {
        {"orientation='isometric'", {{32, 16}, {48, 24}, {64, 32}}},
        {"orientation='staggered' staggeraxis='y' staggerindex='odd'", {{32, 16}, {64, 16}, {96, 16}}, true},
        {"orientation='staggered' staggeraxis='x' staggerindex='even'", {{16, 32}, {32, 24}, {48, 32}}},
        {"orientation='hexagonal' hexsidelength='8' staggeraxis='y' staggerindex='even'",
         {{16, 20}, {48, 20}, {80, 20}}},
        {"orientation='hexagonal' hexsidelength='16' staggeraxis='x' staggerindex='odd'",
         {{16, 24}, {40, 32}, {64, 24}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.tmx",
                 "<map %s width='3' height='3' tilewidth='32' tileheight='16'>" TILESET
                 "<layer name='walls'><data>0,0,0,0,1,0,0,0,0</data></layer></map>",
                 cases[i].attributes);
        skulk_world *world = world_of(read_level("a.tmx"));
        const double(*middles)[2] = cases[i].middles;
        for (int k = 0; k < 3; k++) assert_int_equal(is_floor(world, middles[k][0], middles[k][1]), k != 1);
        assert_false(is_floor(world, middles[1][0] + 15, middles[1][1]) ||
                     is_floor(world, middles[1][0], middles[1][1] - 7));

        skulk_vec from = {middles[0][0], middles[0][1], 0}, to = {middles[2][0], middles[2][1], 0};
        double length = path_length(world, from, to, 1);
        assert_true(cases[i].is_cut_in_two ? length < 0 : length > hypot(to.x - from.x, to.y - from.y));
    }
}

static void isometric_objects_and_tile_shapes_lie_on_the_slanted_ground(void **state) {
    put_file(
        "a.tmx",
        "<map orientation='isometric' width='2' height='2' tilewidth='32' tileheight='16'>"
        "<tileset firstgid='1' tilewidth='32' tileheight='48'><grid orientation='isometric' width='32' "
        "height='16'/>"
        "<tile id='0'><objectgroup><object width='16' height='16'/></objectgroup></tile></tileset>"
        "<layer><data>0,0,0,1</data></layer><objectgroup name='walls'><object x='16' width='16' height='16'/>"
        "<object x='8' y='24'><properties>" GUARD "</properties><point/></object></objectgroup></map>");
    const skulk_level *level = read_level("a.tmx");
    skulk_world *world = world_of(level);
    assert_true(is_floor(world, 32, 8) && is_floor(world, 16, 16));
    assert_false(is_floor(world, 48, 16) || is_floor(world, 32, 24) || is_floor(world, 32, 17));
    assert_true(skulk_level_spawn(level, 0)->at.x == 16 && skulk_level_spawn(level, 0)->at.y == 16);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(faults_that_move_no_wall_are_warnings),
        reading_test(the_same_faults_are_refused_where_they_could_move_a_wall),
        reading_test(no_property_keeps_a_spawn_from_its_world),
        reading_test(a_fence_is_a_wall_in_edition_2_and_gets_a_warning_in_edition_1),
        reading_test(only_shapes_that_nothing_uses_get_a_warning),
        reading_test(nothing_that_seems_marked_as_a_wall_is_dropped_in_silence),
        reading_test(a_tile_is_a_collider_or_a_pit_by_its_class_in_edition_2),
        reading_test(a_wrong_cost_is_a_warning),
        reading_test(an_ignored_layer_or_group_is_as_if_it_were_not_there),
        reading_test(a_spawn_faces_as_its_property_says_or_in_edition_2_as_it_is_turned),
        reading_test(objects_and_tiles_are_pits_areas_and_links_in_edition_2),
        reading_test(a_wall_tile_covers_its_cell_in_each_orientation),
        reading_test(isometric_objects_and_tile_shapes_lie_on_the_slanted_ground),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
