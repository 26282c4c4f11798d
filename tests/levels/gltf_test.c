// glTF: its scenes, its ways to store a mesh, its spawns, and what it may not ask for. The yard is Blender's
// export of tests/editors/yard.py.
#include "levels/reading.h"

#include "base/memory.h"

#include <stdio.h>

// One buffer holds a square 10 wide in several ways. Its bytes are put in this machine's order, as glTF has
// them on all that the tests run on.
static const struct square_buffer {
    float corners[4][3];
    uint32_t wide_indices[6];
    uint16_t short_indices[6];
    uint8_t byte_indices[6], strip[4], sparse_places[2];
    float loose[6][3];
    int16_t packed[4][4];
    float shifts[2][3];
} SQUARE = {
    .corners = {{0, 0, 0}, {0, 0, 10}, {10, 0, 10}, {10, 0, 0}},
    .wide_indices = {0, 1, 2, 0, 2, 3},
    .short_indices = {0, 1, 2, 0, 2, 3},
    .byte_indices = {0, 1, 2, 0, 2, 3},
    .strip = {0, 1, 3, 2},
    .sparse_places = {2, 3},
    .loose = {{0, 0, 0}, {0, 0, 10}, {10, 0, 10}, {0, 0, 0}, {10, 0, 10}, {10, 0, 0}},
    .packed = {{0, 0, 0, 7}, {0, 0, 32767, 7}, {32767, 0, 32767, 7}, {32767, 0, 0, 7}},
    .shifts = {{0, 0, 0}, {10, 0, 0}},
};

// Its accessors are: 0, the corners; 1 to 3, the indices; 4, the strip; 5, the loose corners; 6, the packed
// ones; 7, the shifts; 8, the corners again, as a sparse accessor; and 9, one that is too long for its view.

#define PRIMITIVE "{'attributes':{'POSITION':0},'indices':1}"
#define NODE "{'mesh':0}"

/// Adds a.gltf, whose scene is its first node. `more` has further members of the root, each with a comma
/// after it.
static void put_scene(const char *primitive, const char *nodes, const char *more) {
    put_bytes("a b.bin", &SQUARE, sizeof SQUARE);
    text_buffer json = {0};
    text_format(&json, "{%s'asset':{'version':'2.0'},'scenes':[{'name':'Main','nodes':[0]}],'nodes':[%s],",
                more, nodes);
    text_format(&json, "'meshes':[{'primitives':[%s]}],'buffers':[{'uri':'a%%20b.bin','byteLength':%zu}],",
                primitive, sizeof SQUARE);
    text_format(&json,
                "'bufferViews':[{'buffer':0,'byteLength':%zu},{'buffer':0,'byteOffset':%zu,'byteLength':32,'"
                "byteStride':8}],",
                sizeof SQUARE, offsetof(struct square_buffer, packed));

    const struct {
        size_t offset;
        int component_type, count;
        const char *type;
    } plain[] = {
        {offsetof(struct square_buffer, corners), 5126, 4, "VEC3"},
        {offsetof(struct square_buffer, wide_indices), 5125, 6, "SCALAR"},
        {offsetof(struct square_buffer, short_indices), 5123, 6, "SCALAR"},
        {offsetof(struct square_buffer, byte_indices), 5121, 6, "SCALAR"},
        {offsetof(struct square_buffer, strip), 5121, 4, "SCALAR"},
        {offsetof(struct square_buffer, loose), 5126, 6, "VEC3"},
    };
    text_add(&json, "'accessors':[");
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        text_format(&json, "{'bufferView':0,'byteOffset':%zu,'componentType':%d,'count':%d,'type':'%s'},",
                    plain[i].offset, plain[i].component_type, plain[i].count, plain[i].type);

    text_add(&json, "{'bufferView':1,'componentType':5122,'normalized':true,'count':4,'type':'VEC3'},");
    text_format(&json, "{'bufferView':0,'byteOffset':%zu,'componentType':5126,'count':2,'type':'VEC3'},",
                offsetof(struct square_buffer, shifts));
    text_format(
        &json,
        "{'bufferView':0,'byteOffset':%zu,'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':1,"
        "'indices':{'bufferView':0,'byteOffset':%zu,'componentType':5121},'values':{'bufferView':0,'"
        "byteOffset':36}}},",
        offsetof(struct square_buffer, loose), offsetof(struct square_buffer, sparse_places) + 1);
    text_add(&json, "{'bufferView':1,'componentType':5122,'count':5,'type':'VEC3'}]}");
    put_json("a.gltf", json.data);
    text_free(&json);
}

/// The floor ends up to two cells short of the geometry.
static void assert_floor_spans(const char *name, skulk_vec low, skulk_vec high) {
    skulk_vec found_low, found_high;
    skulk_world *world = world_of(read_level(name));
    assert_int_equal(skulk_world_bounds(world, &found_low, &found_high), SKULK_OK);
    assert_close(found_low.x, low.x + 0.3, 0.31);
    assert_close(found_low.z, low.z + 0.3, 0.31);
    assert_close(found_high.x, high.x - 0.3, 0.31);
    assert_close(found_high.z, high.z - 0.3, 0.31);
    assert_close(found_high.y, high.y, 1e-6);

    // Both diagonals are open, so no triangle is missing, or faces down.
    skulk_vec a = {low.x + 1, low.y, low.z + 1}, b = {high.x - 1, high.y, high.z - 1};
    assert_close(path_length(world, a, b, 0), hypot(b.x - a.x, b.z - a.z), 1e-3);
    assert_close(path_length(world, (skulk_vec){a.x, a.y, b.z}, (skulk_vec){b.x, b.y, a.z}, 0),
                 hypot(b.x - a.x, b.z - a.z), 1e-3);
}

static void every_way_to_store_a_square_gives_its_floor(void **state) {
    const char *forms[][2] = {
        {PRIMITIVE, NODE},
        {"{'attributes':{'POSITION':0},'indices':2}", NODE},
        {"{'attributes':{'POSITION':0},'indices':3},{'attributes':{'POSITION':7},'mode':1}", NODE},
        {"{'attributes':{'POSITION':0},'indices':4,'mode':5}", NODE},
        {"{'attributes':{'POSITION':0},'mode':6}", NODE},
        {"{'attributes':{'POSITION':5}}", NODE},
        {"{'attributes':{'POSITION':0.0},'indices':4e0,'mode':0.5e1}", "{'mesh':0.000}"},
        {"{'attributes':{'POSITION':6},'indices':1}", "{'mesh':0,'scale':[10,10,10]}"},
        {"{'attributes':{'POSITION':8},'indices':1}", NODE},
        {"{'attributes':{'POSITION':0},'indices':1,'targets':[{'POSITION':0}]}",
         "{'mesh':0,'weights':[1],'scale':[0.5,1,0.5]}"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        put_scene(forms[i][0], forms[i][1], "");
        assert_floor_spans("a.gltf", (skulk_vec){0, 0, 0}, (skulk_vec){10, 0, 10});
    }
}

static void nodes_nest_turn_mirror_and_share_their_meshes(void **state) {
    put_scene(
        PRIMITIVE,
        "{'children':[1],'translation':[5,3,0],'rotation':[0,0.7071,0,0.7071]},{'mesh':0,'scale':[2,1,1]}",
        "");
    assert_floor_spans("a.gltf", (skulk_vec){5, 3, -20}, (skulk_vec){15, 3, 0});

    put_scene(PRIMITIVE,
              "{'mesh':0,'children':[1]},{'mesh':0,'matrix':[-1,0,0,0, 0,1,0,0, 0,0,1,0, "
              "20,0,0,1]},{'mesh':0,'translation':[99,0,0]}",
              "");
    assert_floor_spans("a.gltf", (skulk_vec){0, 0, 0}, (skulk_vec){20, 0, 10});

    put_scene(PRIMITIVE,
              "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':7}}}}",
              "'extensionsRequired':['EXT_mesh_gpu_instancing','KHR_materials_unlit'],");
    assert_floor_spans("a.gltf", (skulk_vec){0, 0, 0}, (skulk_vec){20, 0, 10});
}

static void skinned_and_ignored_nodes_are_left_out(void **state) {
    put_scene(PRIMITIVE,
              "{'mesh':0,'children':[1,2]},{'name':'Hero','mesh':0,'skin':0,'translation':[0,5,0]},"
              "{'name':'Sky','children':[3]},{'mesh':0,'translation':[0,9,0]}",
              "");
    options.ignore_layers = (const char *[]){"sky", "Grass"};
    options.ignore_layer_count = 2;
    assert_floor_spans("a.gltf", (skulk_vec){0, 0, 0}, (skulk_vec){10, 0, 10});
    assert_contains(warnings(), "a.gltf: warning: node \"Hero\" has a skin");
    assert_contains(warnings(), "ignore_layers names \"Grass\", which leaves out no node");
    assert_null(strstr(warnings(), "sky"));
}

static void the_spellings_that_the_format_allows_give_the_same_level(void **state) {
    static const char JSON[] =
        "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_node_visibility'],'scenes':[{'nodes':[0,1]}],"
        "'n\\u006Fdes':[{'mesh':0},{'translation':[1e1,0,5],'extras':{'Behaviour':'orc','key':4294967297,'"
        "rate':2.0}}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':6}]}],'buffers':[{%s'byteLength':48.0}]"
        ","
        "'bufferViews':[{'buffer':0,'byteLength':48}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'}]}";
    char json[1024];
    snprintf(json, sizeof json, JSON, "'uri':'a+b.bin',");
    put_json("a.gltf", json);
    put_bytes("a+b.bin", &SQUARE, sizeof SQUARE);
    assert_floor_spans("a.gltf", (skulk_vec){0, 0, 0}, (skulk_vec){10, 0, 10});

    const skulk_level *level = read_level("a.gltf");
    const skulk_spawn *orc = skulk_level_spawn(level, 0);
    skulk_value fields = skulk_table(orc->fields, orc->field_count);
    assert_string_equal(orc->behaviour, "orc");
    assert_true(orc->at.x == 10 && skulk_value_number(skulk_value_get(fields, "key"), 0) == 4294967297.0);
    assert_int_equal(skulk_value_get(fields, "rate").kind, SKULK_NUMBER);

    // In a .glb, the binary chunk comes after JSON that has been spelt anew.
    struct {
        uint32_t header[5];
        char json[sizeof json];
        uint32_t binary_header[2];
        float corners[4][3];
    } glb = {{0x46546C67, 2, sizeof glb, sizeof json, 0x4E4F534A}, "", {48, 0x004E4942}};
    snprintf(glb.json, sizeof glb.json, JSON, "");
    for (size_t i = 0; i < sizeof json; i++) {
        if (glb.json[i] == '\'') glb.json[i] = '"';
        if (glb.json[i] == '\0') glb.json[i] = ' ';
    }
    memcpy(glb.corners, SQUARE.corners, sizeof glb.corners);
    put_bytes("a.glb", &glb, sizeof glb);
    assert_true(levels_are_same(level, read_level("a.glb")));

    put_bytes("a+b.bin", &SQUARE, 40);
    assert_refused("a.gltf", SKULK_BAD_DATA, "the buffer a+b.bin is cut off: it has 40 of its 48 bytes");
}

static void blenders_yard_has_its_walls_its_ramp_and_its_guard(void **state) {
    put_sample("gltf", "yard.glb");
    put_sample("gltf", "yard.gltf");
    const skulk_level *level = read_level("yard.glb");
    assert_true(levels_are_same(level, read_level("yard.gltf")));

    skulk_world *world = world_of(level);
    assert_close(path_length(world, (skulk_vec){1, 0, 3}, (skulk_vec){6, 0, 3}, 0.3), 5, 1e-3);
    assert_close(path_length(world, (skulk_vec){6, 0, 6}, (skulk_vec){14, 0, 6}, 0.3), 8, 1e-3);
    assert_true(path_length(world, (skulk_vec){8, 0, 10}, (skulk_vec){12, 0, 10}, 0.3) > 7);
    assert_true(path_length(world, (skulk_vec){18, 0, 8}, (skulk_vec){13, 2, 1.5}, 0.3) > 0);

    const skulk_spawn *guard = skulk_level_spawn(level, 0);
    skulk_value fields = skulk_table(guard->fields, guard->field_count);
    assert_string_equal(guard->behaviour, "guard");
    assert_string_equal(skulk_value_get(fields, "name").as.string.text, "Sentry");
    assert_true(guard->at.x == 3 && guard->at.z == 3 && skulk_value_get(fields, "speed").as.number == 1.5);
    assert_close(skulk_value_get(fields, "facing").as.point.x, 1, 1e-6);

    // A spawn belongs to the one chunk that it stands in.
    options.has_clip = true;
    options.clip_high = (skulk_vec){3, 0, 12};
    assert_int_equal(skulk_level_spawn_count(read_level("yard.glb")), 0);
}

static skulk_files own_files;

static skulk_status read_only_the_level(void *user, const char *path, skulk_bytes *out) {
    if (strcmp(path, "a.gltf") != 0 && strcmp(path, "a b.bin") != 0) test_fail("it asked for %s", path);
    return own_files.read(user, path, out);
}

static void no_image_and_no_file_outside_the_folder_is_read(void **state) {
    own_files = options.files;
    options.files.read = read_only_the_level;
    put_scene(PRIMITIVE, NODE, "'images':[{'uri':'wall.png'},{'uri':'data:image/png;base64,AAAA'},{}],");
    read_level("a.gltf");

    const char *names[] = {"../b.bin",   "%2E%2E/b.bin", "/tmp/b.bin", "x/../../b.bin",
                           "..%5Cb.bin", "C:/b.bin",     "file:b.bin"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_file("a.gltf",
                 "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"%s\",\"byteLength\":4}]}",
                 names[i]);
        assert_refused("a.gltf", SKULK_BAD_DATA, "must be a file in the level's folder");
    }
}

static void a_wrong_file_is_refused_with_its_cause(void **state) {
    const struct {
        const char *primitive, *nodes, *more;
        skulk_status status;
        const char *message;
    } cases[] = {
        {PRIMITIVE, NODE, "'extensionsRequired':['KHR_draco_mesh_compression'],", SKULK_UNSUPPORTED,
         "a.gltf: its meshes are compressed with KHR_draco_mesh_compression"},
        {"{'attributes':{'POSITION':0},'indices':77}", NODE,
         "'extensionsRequired':['EXT_meshopt_compression'],", SKULK_UNSUPPORTED, "EXT_meshopt_compression"},
        {PRIMITIVE, NODE, "'extensionsRequired':['ACME_portals'],", SKULK_UNSUPPORTED, "ACME_portals"},
        {PRIMITIVE, "{'children':[0]}", "", SKULK_BAD_DATA, "node 0 has two parents, or is its own ancestor"},
        {PRIMITIVE, "{'mesh':4}", "", SKULK_BAD_DATA, "it refers to mesh 4, and has 1"},
        {PRIMITIVE, "{'mesh':0,'scale':[1,1]}", "", SKULK_BAD_DATA, "must have 3 numbers"},
        {PRIMITIVE, "{'mesh':0,'scale':[1e308,1,1]}", "", SKULK_BAD_DATA, "not finite"},
        {PRIMITIVE ",{}", NODE, "", SKULK_BAD_DATA, "it is not sound glTF"},
        {"{'attributes':{'POSITION':9}}", NODE, "", SKULK_BAD_DATA, "reaches past the end of bufferView 1"},
        {"{'attributes':{'POSITION':7},'indices':1}", NODE, "", SKULK_BAD_DATA,
         "the index 2, and there are 2 vertices"},
        {"{'attributes':{'POSITION':1}}", NODE, "", SKULK_BAD_DATA, "must have 3 numbers to an element"},
        {PRIMITIVE, "{}", "", SKULK_BAD_DATA, "there are no faces"},
        {PRIMITIVE, NODE, "\n,", SKULK_BAD_DATA, "line 2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_scene(cases[i].primitive, cases[i].nodes, cases[i].more);
        assert_refused("a.gltf", cases[i].status, cases[i].message);
    }

    put_scene(PRIMITIVE, NODE, "");
    options.part = "Other";
    assert_refused("a.gltf", SKULK_NOT_FOUND, "which is no scene of this file (it has: Main)");

    char deep[200];
    memset(deep, '[', sizeof deep);
    put_bytes("a.gltf", deep, sizeof deep);
    assert_refused("a.gltf", SKULK_LIMIT, "128 nested");

    const char *glb = put_sample("gltf", "yard.glb");
    for (size_t size = 4; size < 4000; size += 331) {
        put_bytes("a.glb", glb, size);
        assert_refused("a.glb", SKULK_BAD_DATA, "a.glb: the file is cut off");
    }
}

static void one_level_as_glb_and_as_obj_has_the_same_paths(void **state) {
    need_shared(SHARED "solid/platforms.glb");
    options.cell_size = 0.05;
    options.agent_height = 0.8;
    options.max_climb = 0.25;
    skulk_world *from_glb = world_of(read_level(SHARED "solid/platforms.glb"));
    skulk_world *from_obj = world_of(read_level(SHARED "solid/platforms.obj"));

    for (int i = 0; i < 20; i++) {
        skulk_vec a, b;
        skulk_world_random_point(from_obj, 0.3, &a);
        skulk_world_random_point(from_obj, 0.3, &b);
        assert_close(path_length(from_glb, a, b, 0.15), path_length(from_obj, a, b, 0.15), 0.2);
    }
}

static void a_glb_is_read_or_else_the_missing_library_is_named(void **state) {
    put_sample("gltf", "yard.glb");
#ifdef SKULK_WITH_TINYGLTF
    read_level("yard.glb");
#else
    assert_refused("yard.glb", SKULK_UNSUPPORTED, "glTF needs tinygltf");
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(a_glb_is_read_or_else_the_missing_library_is_named),
        reading_test(every_way_to_store_a_square_gives_its_floor),
        reading_test(nodes_nest_turn_mirror_and_share_their_meshes),
        reading_test(skinned_and_ignored_nodes_are_left_out),
        reading_test(the_spellings_that_the_format_allows_give_the_same_level),
        reading_test(blenders_yard_has_its_walls_its_ramp_and_its_guard),
        reading_test(no_image_and_no_file_outside_the_folder_is_read),
        reading_test(a_wrong_file_is_refused_with_its_cause),
        reading_test(one_level_as_glb_and_as_obj_has_the_same_paths),
    };
#ifdef SKULK_WITH_TINYGLTF
    size_t count = COUNT_OF(tests);
#else
    size_t count = 1;
#endif
    return _cmocka_run_group_tests("tests", tests, count, reading_reset, NULL);
}
