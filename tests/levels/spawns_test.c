// The agents that a Tiled map holds.
#include "levels/reading.h"

static skulk_value field(const skulk_spawn *spawn, const char *name) {
    return skulk_value_get(skulk_table(spawn->fields, spawn->field_count), name);
}

static void an_object_with_a_behaviour_is_a_spawn_with_its_properties_as_fields(void **state) {
    put_sample("tiled", "crypt.tmx");
    const skulk_level *level = read_level("crypt.tmx");
    assert_int_equal(skulk_level_spawn_count(level), 1);
    const skulk_spawn *spawn = skulk_level_spawn(level, 0);
    assert_string_equal(spawn->behaviour, "guard");
    assert_true(spawn->at.x == 8 && spawn->at.y == 8 && spawn->field_count == 5);
    assert_string_equal(field(spawn, "name").as.string.text, "Zoë");
    assert_true(field(spawn, "speed").kind == SKULK_NUMBER && field(spawn, "speed").as.number == 40.5);
    assert_true(field(spawn, "health").kind == SKULK_INTEGER && field(spawn, "health").as.integer == 3);
    assert_true(skulk_value_get(field(spawn, "loot"), "rare").as.boolean);
    skulk_value route = field(spawn, "waypoints");
    assert_int_equal(route.as.table.count, 3);
    assert_true(route.as.table.entries[2].value.as.point.x == 58 &&
                route.as.table.entries[2].value.as.point.y == 4);
}

static void a_spawn_inherits_properties_and_a_polyline_spawn_patrols_itself(void **state) {
    put_file(
        "set.tsx",
        "<tileset><tile id='0'><properties><property name='behaviour' value='bat'/><property name='a' "
        "value='tile'/>"
        "<property name='b' value='tile'/><property name='c' value='tile'/></properties></tile></tileset>");
    put_file("bat.tx", "<template><tileset source='set.tsx'/><object gid='1'><properties><property name='b' "
                       "value='template'/>"
                       "<property name='c' value='template'/></properties></object></template>");
    put_map(8, 8,
            "<objectgroup name='walls'><object id='1' template='bat.tx' x='16' y='32'><properties><property "
            "name='c'>two\nlines"
            "</property><property name='tag' value='Bat'/></properties></object>"
            "<object id='2' x='50' y='60'><properties><property name='behavior' value='guard'/>"
            "<property name='post' type='object' value='1'/></properties><polyline points='1,1 "
            "9,1'/></object></objectgroup>");
    const skulk_level *level = read_level("a.tmx");
    const skulk_spawn *bat = skulk_level_spawn(level, 0), *guard = skulk_level_spawn(level, 1);
    assert_true(bat->at.x == 24 && bat->at.y == 24 && guard->at.x == 51 && guard->at.y == 61);
    assert_string_equal(bat->tag, "Bat");
    assert_string_equal(field(bat, "a").as.string.text, "tile");
    assert_string_equal(field(bat, "b").as.string.text, "template");
    assert_string_equal(field(bat, "c").as.string.text, "two\nlines");
    assert_int_equal(field(guard, "waypoints").as.table.count, 2);
    assert_true(field(guard, "post").as.point.x == 24);
    skulk_world *world = world_of(level);
    assert_true(is_floor(world, 24, 24) && is_floor(world, 55, 61));
}

static void a_tag_alone_makes_a_spawn_of_a_point_and_of_no_other_shape(void **state) {
    put_json(
        "a.json",
        "{'width':8,'height':8,'tilewidth':16,'tileheight':16,'layers':[{'type':'objectgroup',"
        "'name':'walls','objects':[{'x':5,'y':6,'point':true,'properties':[{'name':'tag','value':'Player'}]},"
        "{'x':20,'y':20,'width':9,'height':9,'properties':[{'name':'tag','value':'Door'}]}]}]}");
    const skulk_level *level = read_level("a.json");
    assert_int_equal(skulk_level_spawn_count(level), 1);
    assert_string_equal(skulk_level_spawn(level, 0)->tag, "Player");
    assert_null(skulk_level_spawn(level, 0)->behaviour);
    assert_false(is_floor(world_of(level), 24, 24));
}

static void a_list_is_a_table_in_xml_and_in_json(void **state) {
    put_map(
        8, 8,
        "<objectgroup name='walls'><object id='1' x='5' y='6'><point/></object><object id='2'><properties>"
        "<property name='behaviour' value='guard'/><property name='bag' type='list'><item type='int' "
        "value='3'/>"
        "<item>two\nlines</item><item type='list'><item type='bool' value='true'/></item>"
        "<item type='class'><properties><property name='data' type='list'/></properties></item></property>"
        "<property name='waypoints' type='list'><item type='object' value='0'/><item type='object' "
        "value='1'/>"
        "</property></properties></object></objectgroup>");
    put_json("a.tmj", "{'width':8,'height':8,'tilewidth':16,'tileheight':16,'layers':[{'type':'objectgroup',"
                      "'name':'walls','objects':[{'id':1,'x':5,'y':6,'point':true},{'id':2,'properties':["
                      "{'name':'behaviour','value':'guard'},{'name':'bag','type':'list','value':["
                      "{'type':'int','value':3},{'type':'string','value':'two\\nlines'},"
                      "[true],{'type':'class','value':{'data':[]}}]},"
                      "{'name':'waypoints','type':'list','value':[{'type':'object','value':0},"
                      "{'type':'object','value':1}]}]}]}]}");
    const skulk_level *level = read_level("a.tmx");
    assert_true(levels_are_same(level, read_level("a.tmj")));
    skulk_value bag = field(skulk_level_spawn(level, 0), "bag"),
                route = field(skulk_level_spawn(level, 0), "waypoints");
    assert_true(bag.kind == SKULK_TABLE && bag.as.table.count == 4 && route.as.table.count == 1);
    const skulk_entry *items = bag.as.table.entries, *stop = route.as.table.entries;
    assert_true(items[0].key.as.integer == 1 && items[0].value.as.integer == 3);
    assert_string_equal(items[1].value.as.string.text, "two\nlines");
    assert_true(items[2].value.as.table.entries[0].value.as.boolean);
    assert_int_equal(skulk_value_get(items[3].value, "data").kind, SKULK_TABLE);
    assert_true(stop->key.as.integer == 1 && stop->value.as.point.x == 5 && stop->value.as.point.y == 6);
}

static void what_an_object_overrides_in_its_template_is_never_read(void **state) {
    put_file("guard.tx", "<template><object name='Ann'><properties><property name='behaviour' value='guard'/>"
                         "<property name='post' type='object' value='77'/></properties></object></template>");
    put_map(8, 8,
            "<objectgroup name='walls'><object template='guard.tx' name=''><properties>"
            "<property name='post' type='object' value='0'/></properties></object></objectgroup>");
    const skulk_spawn *spawn = skulk_level_spawn(read_level("a.tmx"), 0);
    assert_int_equal(spawn->field_count, 1);
    assert_string_equal(field(spawn, "name").as.string.text, "Ann");
    put_map(8, 8, "<objectgroup name='walls'><object template='guard.tx'/></objectgroup>");
    assert_int_equal(field(skulk_level_spawn(read_level("a.tmx"), 0), "post").kind, SKULK_NIL);
    assert_contains(warnings(), "guard.tx:1: warning: property \"post\" points to object 77");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(an_object_with_a_behaviour_is_a_spawn_with_its_properties_as_fields),
        reading_test(a_spawn_inherits_properties_and_a_polyline_spawn_patrols_itself),
        reading_test(a_tag_alone_makes_a_spawn_of_a_point_and_of_no_other_shape),
        reading_test(a_list_is_a_table_in_xml_and_in_json),
        reading_test(what_an_object_overrides_in_its_template_is_never_read),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
