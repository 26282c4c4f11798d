// LDtk's projects: their cells, their entities, and how their levels lie.
#include "levels/reading.h"

#include "base/memory.h"

#include <stdio.h>

#define DEFS(layer, values) \
    "'defs':{'layers':[{'__type':'IntGrid','identifier':'" layer "','uid':1,'intGridValues':[" values "]}]}"
#define WALL_DEFS DEFS("Collisions", "{'value':1}")
#define LAYERS(cells)                                                                               \
    "'layerInstances':[{'layerDefUid':1,'__gridSize':8,'__cWid':2,'__cHei':2,'__pxTotalOffsetX':0," \
    "'__pxTotalOffsetY':0,'intGridCsv':[" cells "]}]"
#define LEVEL(name, rest) \
    "{'identifier':'" name "','iid':'id-" name "','worldX':-1,'worldY':-1,'pxWid':16,'pxHei':16," rest "}"
#define GRID "'__gridSize':8,'__pxTotalOffsetX':0,'__pxTotalOffsetY':0"
#define TWO_LEVELS "'levels':[" LEVEL("A", LAYERS("0,0,0,1")) "," LEVEL("B", LAYERS("0,1,0,0")) "]"

static skulk_value field(const skulk_spawn *spawn, const char *name) {
    return skulk_value_get(skulk_table(spawn->fields, spawn->field_count), name);
}

static bool is_at(skulk_vec point, double x, double y) { return point.x == x && point.y == y; }

static void values_are_walls_pits_and_areas_and_levels_join(void **state) {
    put_sample("ldtk", "keep.ldtk");
    options.areas_by_material = (skulk_material_area[]){{"mud", NULL, 3}};
    options.material_count = 1;
    skulk_world *world = world_of(read_level("keep.ldtk"));
    assert_contains(
        details(),
        "keep.ldtk:8: layer \"Terrain\": \"stone\" makes walls, because of its group's name; cells: 2");
    assert_false(is_floor(world, -40, 24) || is_floor(world, -8, 24) || is_floor(world, 8, 24));

    bool blocked;
    skulk_world_raycast(world, (skulk_vec){-24, 24, 0}, (skulk_vec){-2, 24, 0}, &blocked, NULL);
    assert_false(blocked);

    const skulk_path *path;
    assert_int_equal(skulk_world_path(world, (skulk_vec){-56, 56, 0}, (skulk_vec){40, 56, 0}, NULL, &path),
                     SKULK_OK);
    assert_close(path->cost, 96 + 2 * 16, 0.1);
}

static void tiles_are_walls_only_if_the_host_says_so(void **state) {
    put_sample("ldtk", "keep.ldtk");
    assert_true(is_floor(world_of(read_level("keep.ldtk")), 41, 36));

    options.wall_layers = (const char *[]){"props", "Mud"};
    options.wall_layer_count = 2;
    skulk_world *world = world_of(read_level("keep.ldtk"));
    assert_false(is_floor(world, 41, 36) || is_floor(world, 24, 40));
    assert_true(is_floor(world, 33, 36) && is_floor(world, 43, 36));
}

static void entities_are_spawns_with_their_fields(void **state) {
    put_sample("ldtk", "keep.ldtk");
    const skulk_level *level = read_level("keep.ldtk");
    assert_contains(warnings(),
                    "keep.ldtk:31: warning: entity \"Torch\" has no behaviour, and is off the floor");
    assert_int_equal(skulk_level_spawn_count(level), 2);

    const skulk_spawn *sentry = skulk_level_spawn(level, 0), *chest = skulk_level_spawn(level, 1);
    assert_string_equal(sentry->behaviour, "guard");
    assert_string_equal(sentry->tag, "Sentry");
    assert_true(is_at(sentry->at, -56, 24) && is_at(chest->at, 40, 56) && !chest->behaviour);
    assert_true(field(sentry, "speed").kind == SKULK_NUMBER && field(sentry, "lives").kind == SKULK_INTEGER);
    assert_true(is_at(field(sentry, "facing").as.point, 0, 1) &&
                is_at(field(sentry, "guards").as.point, 40, 56));
    assert_true(is_at(field(sentry, "waypoints").as.table.entries[1].value.as.point, -8, 56));
    assert_int_equal(sentry->field_count, 5);

    options.ignore_layers = (const char *[]){"Chest"};
    options.ignore_layer_count = 1;
    assert_int_equal(skulk_level_spawn_count(read_level("keep.ldtk")), 1);
}

static void an_entity_in_a_wall_is_left_out_of_a_level_that_is_no_whole_number_of_cells(void **state) {
    put_json("a.ldtk", "{'defs':{'layers':[{'__type':'IntGrid','identifier':'Walls','uid':1},{'uid':2}]},"
                       "'levels':[{'worldX':0,'worldY':0,'pxWid':15,'pxHei':8,'layerInstances':["
                       "{'layerDefUid':1," GRID ",'__cWid':2,'__cHei':1,'intGridCsv':[0,1]},"
                       "{'layerDefUid':2," GRID ",'entityInstances':["
                       "{'__identifier':'Lamp','px':[12,4],'__pivot':[0,0],'width':0,'height':0},"
                       "{'__identifier':'Key','px':[4,4],'__pivot':[0,0],'width':0,'height':0}]}]}]}");
    assert_int_equal(skulk_level_spawn_count(read_level("a.ldtk")), 1);
    assert_contains(warnings(), "entity \"Lamp\" has no behaviour, and is off the floor");
}

static void the_only_wall_layer_can_be_ignored_and_a_misspelt_name_gets_a_warning(void **state) {
    put_json("a.ldtk", "{" WALL_DEFS ",'levels':[" LEVEL("A", LAYERS("0,0,0,1")) "]}");
    options.ignore_layers = (const char *[]){"collisions", "Dekor"};
    options.ignore_layer_count = 2;
    options.areas_by_material = (skulk_material_area[]){{"watr", NULL, 3}};
    options.material_count = 1;
    assert_true(is_floor(world_of(read_level("a.ldtk")), 12, 12));
    assert_contains(warnings(), "ignore_layers names \"Dekor\"");
    assert_contains(warnings(), "areas_by_material names \"watr\"");
    assert_null(strstr(warnings(), "collisions"));
}

static void a_linear_world_lays_its_levels_end_to_end_and_a_part_stays_in_its_place(void **state) {
    put_json("a.ldtk", "{'worldLayout':'LinearVertical'," WALL_DEFS "," TWO_LEVELS "}");
    assert_close(path_length(world_of(read_level("a.ldtk")), (skulk_vec){4, 4, 0}, (skulk_vec){4, 28, 0}, 2),
                 24, 1e-3);

    put_json("a.ldtk", "{'worldLayout':'LinearHorizontal'," WALL_DEFS "," TWO_LEVELS "}");
    assert_close(path_length(world_of(read_level("a.ldtk")), (skulk_vec){4, 4, 0}, (skulk_vec){20, 4, 0}, 2),
                 16, 1e-3);

    options.part = "b";
    skulk_world *world = world_of(read_level("a.ldtk"));
    assert_true(is_floor(world, 20, 4) && !is_floor(world, 28, 4) && !is_floor(world, 4, 4));

    options.part = "C";
    assert_refused("a.ldtk", SKULK_NOT_FOUND,
                   "part is \"C\", which is no level or world of this project (it has: A, B)");
}

static void separate_files_and_several_worlds_hold_the_same_levels(void **state) {
    put_json("a.ldtk", "{'worldLayout':'LinearHorizontal'," WALL_DEFS "," TWO_LEVELS "}");
    const skulk_level *whole = read_level("a.ldtk");

    put_json("maps/game.ldtk", "{'worldLayout':'LinearHorizontal'," WALL_DEFS
                               ",'levels':[" LEVEL("A", "'externalRelPath':'game/A.ldtkl'") "," LEVEL(
                                   "B", "'externalRelPath':'game\\\\B.ldtkl'") "]}");
    put_json("maps/game/A.ldtkl", LEVEL("A", LAYERS("0,0,0,1")));
    assert_refused("maps/game.ldtk", SKULK_NOT_FOUND, "maps/game.ldtk:1: cannot read maps/game/B.ldtkl");
    put_json("maps/game/B.ldtkl", LEVEL("B", LAYERS("0,1,0,0")));
    assert_true(levels_are_same(whole, read_level("maps/game.ldtk")));
    const skulk_level *second = read_level("maps/game/B.ldtkl");

    put_json("b.ldtk",
             "{" WALL_DEFS
             ",'levels':[],'worlds':[{'identifier':'Up','worldLayout':'LinearHorizontal'," TWO_LEVELS
             "},{'identifier':'Down','levels':[" LEVEL("C", LAYERS("1,0,0,0")) "]}]}");
    assert_true(levels_are_same(whole, read_level("b.ldtk")));
    assert_contains(warnings(), "world \"Down\" is left out; read it with part");
    options.part = "B";
    assert_true(levels_are_same(second, read_level("b.ldtk")));
    options.part = "Down";
    assert_false(is_floor(world_of(read_level("b.ldtk")), 3, 3));
}

#define GROUND_DEFS DEFS("Ground", "{'value':1,'identifier':'wall'},{'value':2,'identifier':'low_wall'}")
#define CELLAR LEVEL("Cellar", "'worldDepth':-1," LAYERS("1,1,1,0"))

static void what_is_left_out_or_looks_like_a_wall_gets_a_warning(void **state) {
    put_json("a.ldtk", "{" GROUND_DEFS ",'levels':[" CELLAR "," LEVEL("A", LAYERS("0,2,0,1")) "]}");
    assert_true(is_floor(world_of(read_level("a.ldtk")), 3, 3));
    assert_contains(warnings(), "level \"Cellar\" is at another depth");
    assert_contains(warnings(), "layer \"Ground\": \"low_wall\" blocks nothing; name it in wall_layers");
}

static void a_wrong_project_is_refused_with_its_line(void **state) {
    const char *cases[][2] = {
        {"[]", "a.ldtk:1: found \"[]\" where a file of LDtk's starts with {"},
        {"{'layers':[]}", "a.ldtk: the file has no \"defs\""},
        {"{" WALL_DEFS ",\n'levels':[", "a.ldtk:2: the file is cut off"},
        {"{" WALL_DEFS "}", "the project has no levels"},
        {"{" WALL_DEFS ",'levels':[\n" LEVEL("A", LAYERS("0,1,0")) "]}",
         "a.ldtk:2: layer \"Collisions\" has 3 cells, and its size calls for 4"},
        {"{" WALL_DEFS ",'levels':[" LEVEL("A", LAYERS("0,-1,0,0")) "]}",
         "cell 2 of layer \"Collisions\" must be"},
        {"{" WALL_DEFS ",'levels':[" LEVEL("A", "'layerInstances':null") "]}",
         "level \"A\" has no list of layerInstances"},
        {"{" WALL_DEFS ",'levels':[\n{'pxWid':1e99}]}", "a.ldtk:2: \"pxWid\" must be a whole number"},
        {"{" DEFS("Art", "") ",'levels':[" LEVEL("A", LAYERS("0,0,0,0")) "]}", "no walls found"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_json("a.ldtk", cases[i][0]);
        assert_refused("a.ldtk", SKULK_BAD_DATA, cases[i][1]);
    }

    put_json("a.ldtk",
             "{" WALL_DEFS ",'levels':[" LEVEL(
                 "A", "'layerInstances':[{'layerDefUid':1,'__gridSize':8,'__cWid':9000,'__cHei':9000,"
                      "'__pxTotalOffsetX':0,'__pxTotalOffsetY':0}]") "]}");
    assert_refused("a.ldtk", SKULK_LIMIT, "past the limit of 67108864 cells in all layers");
}

static void the_editors_own_samples_load_with_their_entities(void **state) {
    need_shared(SHARED "ldtk/Entities.ldtk");
    const char *names[] = {SHARED "ldtk/Entities.ldtk", SHARED "ldtk/SeparateLevelFiles.ldtk",
                           SHARED "ldtk/Typical_TopDown_example.ldtk"};
    skulk_world *world = NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const skulk_level *level = read_level(names[i]);
        world = world_of(level);
        assert_int_equal(skulk_world_populate(world, level), SKULK_OK);
        assert_int_equal(skulk_level_spawn_count(level) > 0, i != 1);
    }

    // From the player, in the middle level, to a secret wall in the one to its left.
    assert_true(path_length(world, (skulk_vec){424, 168, 0}, (skulk_vec){136, 200, 0}, 4) > 288);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(values_are_walls_pits_and_areas_and_levels_join),
        reading_test(tiles_are_walls_only_if_the_host_says_so),
        reading_test(entities_are_spawns_with_their_fields),
        reading_test(an_entity_in_a_wall_is_left_out_of_a_level_that_is_no_whole_number_of_cells),
        reading_test(the_only_wall_layer_can_be_ignored_and_a_misspelt_name_gets_a_warning),
        reading_test(a_linear_world_lays_its_levels_end_to_end_and_a_part_stays_in_its_place),
        reading_test(separate_files_and_several_worlds_hold_the_same_levels),
        reading_test(what_is_left_out_or_looks_like_a_wall_gets_a_warning),
        reading_test(a_wrong_project_is_refused_with_its_line),
        reading_test(the_editors_own_samples_load_with_their_entities),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
