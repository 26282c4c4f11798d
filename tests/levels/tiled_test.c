#include "levels/reading.h"

#include "base/memory.h"

#include <stdio.h>

// Tile 1 is plain. Tile 2 has a shape that no flip leaves in place: 8 by 4, in its top left corner.
#define TILES "<tile id='1'><objectgroup><object x='0' y='0' width='8' height='4'/></objectgroup></tile>"
#define TILESET \
    "<tileset firstgid='1' name='set' tilewidth='16' tileheight='16' tilecount='4'>" TILES "</tileset>"
#define SOLID(name) "<properties><property name='" name "' type='bool' value='true'/></properties>"

static skulk_world *world_with(const char *body) {
    put_map(8, 8, body);
    return world_of(read_level("a.tmx"));
}

/// Walls fill this box, and there is floor just outside it.
static void assert_wall(skulk_world *world, double left, double top, double right, double bottom) {
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? right : left, y = corner & 2 ? bottom : top;
        double in_x = corner & 1 ? -0.1 : 0.1, in_y = corner & 2 ? -0.1 : 0.1;
        if (is_floor(world, x + in_x, y + in_y) || !is_floor(world, x - in_x, y + in_y) ||
            !is_floor(world, x + in_x, y - in_y))
            test_fail("no wall has its corner at %g, %g", x, y);
    }
}

static void every_encoding_gives_the_same_level(void **state) {
    const char *forms[] = {
        "<data encoding='csv'>0,1,0,\n0,2147483649,0</data>",
        "<data encoding='csv'>0.0,1.0,0,0,-2147483647,0</data>",
        "<data><tile/><tile gid='1'/><tile gid='0'/><tile/><tile gid='2147483649'/><tile/></data>",
        "<data encoding='base64'>\n  AAAAAAEAAAAAAAAA\n  AAAAAAEAAIAAAAAA\n</data>",
        "<data encoding='base64' compression='zlib'>eJxjYGBgYGRAACC7AUQDAAK0AIM=</data>",
        "<data encoding='base64' compression='gzip'>H4sIAAAAAAACA2NgYGBgZEAAILsBRAMAakHquxgAAAA=</data>",
        "<data encoding='base64' compression='zstd'>KLUv/QRYpQAAcAAAAAABAAEAAIAAAAAAAQAbKAIME3j1</data>",
    };
    put_file("a.tmj",
             "{\"width\":3,\"height\":2,\"tilewidth\":16,\"tileheight\":16,\"tilesets\":[{\"firstgid\":1}],"
             "\"layers\":[{\"type\":\"tilelayer\",\"name\":\"walls\",\"data\":[0,1,0,0,2147483649,0]}]}");
    const skulk_level *json = read_level("a.tmj");
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char body[1024];
        snprintf(body, sizeof body, TILESET "<layer name='walls'>%s</layer>", forms[i]);
        put_map(3, 2, body);
        assert_true(levels_are_same(json, read_level("a.tmx")));
        put_map(3, 3, body);
        assert_refused("a.tmx", SKULK_BAD_DATA,
                       "a.tmx:2: layer \"walls\" has 6 tiles, and its size calls for 9");
        put_map(2, 2, body);
        assert_refused("a.tmx", SKULK_BAD_DATA, "its size calls for");
    }
    skulk_world *world = world_of(json);
    assert_true(is_floor(world, 15, 30) && !is_floor(world, 17, 30) && !is_floor(world, 31, 1) &&
                is_floor(world, 33, 1));
}

static void a_map_is_the_same_level_in_xml_and_in_json(void **state) {
    put_sample("tiled", "crypt.tmx");
    put_sample("tiled", "crypt.tmj");
    assert_true(levels_are_same(read_level("crypt.tmx"), read_level("crypt.tmj")));
}

// The boxes are where Tiled 1.8 draws that corner of the image.
static void a_tiles_shape_follows_its_flips(void **state) {
    const double boxes[8][4] = {{0, 0, 8, 4},  {0, 0, 4, 8},   {0, 12, 8, 16},  {0, 8, 4, 16},
                                {8, 0, 16, 4}, {12, 0, 16, 8}, {8, 12, 16, 16}, {12, 8, 16, 16}};
    for (unsigned flips = 0; flips < 8; flips++) {
        char body[512];
        snprintf(body, sizeof body,
                 TILESET "<layer name='any'><data encoding='csv'>0,0,0,0,%u,0,0,0,0</data></layer>",
                 flips << 29 | 2);
        put_map(3, 3, body);
        const double *box = boxes[flips];
        assert_wall(world_of(read_level("a.tmx")), 16 + box[0], 16 + box[1], 16 + box[2], 16 + box[3]);
    }
}

static void a_tall_tile_stands_on_its_cell_moved_by_every_offset(void **state) {
    put_map(3, 3,
            "<tileset firstgid='1' tilewidth='16' tileheight='32'><tileoffset x='1' y='2'/>" TILES
            "</tileset>"
            "<group offsetx='3'><group offsety='4'><layer offsetx='0.5'><data "
            "encoding='csv'>0,0,0,0,2,0,0,0,0</data>"
            "</layer></group></group>");
    assert_wall(world_of(read_level("a.tmx")), 20.5, 6, 28.5, 10);
    put_map(3, 3,
            "<tileset firstgid='1' tilewidth='32' tileheight='32' tilerendersize='grid'>" TILES "</tileset>"
            "<layer><data encoding='csv'>0,0,0,0,2,0,0,0,0</data></layer>");
    assert_wall(world_of(read_level("a.tmx")), 16, 16, 20, 18);
}

static void a_tile_without_shapes_blocks_its_cell_if_it_or_its_layer_is_solid(void **state) {
    const char *ways[][2] = {
        {"", "<layer name='WALL'>"},
        {"", "<layer name='Collision' visible='0'>"},
        {"", "<layer class='Walls'>"},
        {"", "<layer>" SOLID("collides")},
        {"<tile id='0'>" SOLID("Solid") "</tile>", "<layer>"},
        {"<tile id='0' type='wall'/>", "<layer>"},
        {"<tile id='0'><objectgroup><object x='0' y='0' width='16' height='16'/></objectgroup></tile>",
         "<layer>"},
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        for (int offset = 0; offset <= 3; offset += 3) {
            char body[512];
            snprintf(body, sizeof body,
                     "<tileset firstgid='1'>%s</tileset><group offsetx='%d'>%s<data encoding='csv'>"
                     "0,0,0,0,1,0,0,0,0</data></layer></group>",
                     ways[i][0], offset, ways[i][1]);
            put_map(3, 3, body);
            assert_wall(world_of(read_level("a.tmx")), 16 + offset, 16, 32 + offset, 32);
        }
    }
}

static void an_object_is_a_wall_by_its_type_class_property_or_layer(void **state) {
    skulk_world *world = world_with(
        "<objectgroup offsetx='1'><object type='Wall' x='9' y='10' width='5' height='6'/>"
        "<object class='collision' x='19' y='10' width='5' height='6'/>"
        "<object x='29' y='10' width='5' height='6'>" SOLID(
            "solid") "</object>"
                     "<object type='door' x='39' y='10' width='5' height='6'>"
                     "<properties><property name='collides' type='bool' "
                     "value='false'/></properties></object></objectgroup>"
                     "<group name='walls'><objectgroup><object x='50' y='10' width='5' height='6'/>"
                     "<object x='60' y='10'><point/></object></objectgroup></group>");
    const double lefts[] = {10, 20, 30, 50};
    for (size_t i = 0; i < COUNT_OF(lefts); i++) assert_wall(world, lefts[i], 10, lefts[i] + 5, 16);
    assert_true(is_floor(world, 42, 13) && is_floor(world, 60, 10));
}

static void objects_turn_clockwise_about_their_position_and_lines_are_a_pixel_wide(void **state) {
    skulk_world *world = world_with(
        "<objectgroup name='walls'><object x='20' y='10' width='10' height='4' rotation='90'/>"
        "<object x='60' y='20' rotation='-180'><polygon points='0,0 10,0 10,5 0,5'/></object>"
        "<object x='70' y='10'><polyline points='0,0 20,0'/></object>"
        "<object x='100' y='10' width='0' height='9'/>"
        "<object x='40' y='60' width='40' height='20' rotation='30'><ellipse/></object></objectgroup>");
    assert_wall(world, 16, 10, 20, 20);
    assert_wall(world, 50, 15, 60, 20);
    assert_wall(world, 69.5, 9.5, 90.5, 10.5);
    assert_wall(world, 99.5, 9.5, 100.5, 19.5);
    for (int i = 0; i < 100; i++) {
        double reach = i % 2 ? 1.01 : 0.98, u = 20 + 20 * reach * cos(i), v = 10 + 10 * reach * sin(i);
        assert_int_equal(is_floor(world, 40 + u * sqrt(0.75) - v / 2, 60 + u / 2 + v * sqrt(0.75)), i % 2);
    }
}

static void a_capsule_is_all_within_its_radius_of_a_line(void **state) {
    put_map(8, 8,
            "<objectgroup name='walls'><object x='10' y='10' width='60' height='20'><capsule/></object>"
            "<object x='90' y='10' width='20' height='60'><capsule/></object></objectgroup>");
    put_json(
        "a.tmj",
        "{'width':8,'height':8,'tilewidth':16,'tileheight':16,'layers':[{'type':'objectgroup','name':'walls',"
        "'objects':[{'x':10,'y':10,'width':60,'height':20,'capsule':true},"
        "{'x':90,'y':10,'width':20,'height':60,'capsule':true}]}]}");
    assert_true(levels_are_same(read_level("a.tmx"), read_level("a.tmj")));
    skulk_world *world = world_of(read_level("a.tmx"));
    for (int x = 1; x < 120; x += 2) {
        for (int y = 1; y < 80; y += 2) {
            double away =
                fmin(hypot(x - fmin(fmax(x, 20), 60), y - 20), hypot(x - 100, y - fmin(fmax(y, 20), 60)));
            if (fabs(away - 10) > 0.11) assert_int_equal(is_floor(world, x, y), away > 10);
        }
    }
}

static void a_tile_object_is_anchored_scaled_flipped_and_turned(void **state) {
    skulk_world *world = world_with(
        TILESET
        "<tileset firstgid='5' tilewidth='99' tileheight='99' tilecount='1' objectalignment='center'>"
        "<tile id='7'><image width='10' height='20'/></tile></tileset>"
        "<objectgroup><object gid='2' x='10' y='50' width='32' height='32'/>"
        "<object gid='2147483650' x='50' y='50' rotation='90'/><object gid='1' x='100' y='30'/></objectgroup>"
        "<objectgroup name='walls'><object gid='1' x='10' y='100'/><object gid='12' x='80' "
        "y='100'/></objectgroup>");
    assert_wall(world, 10, 18, 26, 26);
    assert_wall(world, 62, 58, 66, 66);
    assert_wall(world, 10, 84, 26, 100);
    assert_wall(world, 75, 90, 85, 110);
    assert_true(is_floor(world, 108, 22));
}

static void templates_and_tilesets_are_found_beside_the_file_that_names_them(void **state) {
    put_file(
        "set.tsj",
        "{\"type\":\"tileset\",\"tilewidth\":16,\"tileheight\":16,\"tiles\":[{\"id\":0,\"type\":\"wall\"}]}");
    put_file("maps/kit/crate.tx", "<template><tileset firstgid='9' source='../../set.tsj'/><object gid='9' "
                                  "width='8' height='8'/></template>");
    put_file("maps/kit/post.tj",
             "{\"type\":\"template\",\"object\":{\"class\":\"wall\",\"width\":4,\"height\":4}}");
    put_file("maps/a.tmx",
             "<map width='8' height='8' tilewidth='16' tileheight='16'><objectgroup>"
             "<object template='kit/crate.tx' x='10' y='20'/><object template='kit/crate.tx' "
             "x='30' y='20' width='20' height='6'/><object template='kit/crate.tx' x='10' y='50' width='20'/>"
             "<object template='.\\kit\\post.tj' x='60' y='20'/><object template='kit/post.tj' "
             "type='rug' x='80' y='20'/>"
             "</objectgroup></map>");
    skulk_world *world = world_of(read_level("maps/a.tmx"));
    assert_wall(world, 10, 12, 18, 20);
    assert_wall(world, 30, 14, 50, 20);
    assert_wall(world, 10, 42, 18, 50); // Half a size overrides nothing, in Tiled.
    assert_wall(world, 60, 20, 64, 24);
    assert_true(is_floor(world, 82, 22));
}

static void json_may_have_thousands_of_objects_tiles_and_chunks_before_other_keys(void **state) {
    text_buffer objects = {0}, tiles = {0}, chunks = {0}, map = {0};
    for (int i = 0; i < 2000; i++) {
        text_format(&objects, "%s{'x':%d,'y':1,'width':2,'height':2}", i ? "," : "", i * 8 + 1);
        text_format(&tiles, "%s{'id':%d}", i ? "," : "", i);
        text_format(&chunks, "%s{'x':%d,'width':1,'height':1,'data':[%d]}", i ? "," : "", i, i + 1);
    }
    text_format(&map,
                "{'infinite':true,'layers':[{'objects':[%s],'name':'walls','type':'objectgroup'},"
                "{'chunks':[%s],'type':'tilelayer'}],'tilesets':[{'tiles':[%s],'firstgid':1}],"
                "'tilewidth':8,'tileheight':8}",
                objects.data, chunks.data, tiles.data);
    put_json("a.tmj", map.data);
    text_buffer *all[] = {&objects, &tiles, &chunks, &map};
    for (size_t i = 0; i < COUNT_OF(all); i++) text_free(all[i]);
    assert_wall(world_of(read_level("a.tmj")), 1999 * 8 + 1, 1, 1999 * 8 + 3, 3);
}

static void a_row_of_tiles_in_a_shifted_layer_is_one_wall_and_each_keeps_its_shape(void **state) {
    put_map(5, 3,
            TILESET "<layer name='walls' offsety='2'><data>0,1,1,1,0, 0,0,0,0,0, 0,2,2,0,0</data></layer>");
    skulk_world *world = world_of(read_level("a.tmx"));
    assert_wall(world, 16, 2, 64, 18);
    assert_wall(world, 16, 34, 24, 38);
    assert_wall(world, 32, 34, 40, 38);
}

static void an_infinite_map_reaches_as_far_as_its_tiles(void **state) {
    put_file("a.tmx", "<map infinite='1' width='30' height='20' tilewidth='16' tileheight='16'>" TILESET
                      "<layer><data encoding='csv'><chunk x='-4' y='-2' width='2' height='2'>0,1,0,0</chunk>"
                      "<chunk x='2' y='2' width='2' height='2'>1,0,0,0</chunk></data></layer><layer><data "
                      "encoding='csv'/></layer>"
                      "<layer name='walls'><data><chunk x='-2' y='0' width='1' height='1'><tile "
                      "gid='1'/></chunk></data></layer></map>");
    skulk_world *world = world_of(read_level("a.tmx"));
    skulk_vec low, high;
    assert_int_equal(skulk_world_bounds(world, &low, &high), SKULK_OK);
    assert_true(low.x == -48 && low.y == -32 && high.x == 48 && high.y == 48);
    assert_wall(world, -32, 0, -16, 16);
}

static void a_template_or_tileset_that_names_itself_is_followed_once(void **state) {
    put_file("self.tx", "<template><tileset source='self.tsx'/><object template='self.tx' gid='1' width='8' "
                        "height='8'/></template>");
    put_file("self.tsx", "<tileset source='self.tsx' tilewidth='8' tileheight='8'><tile id='0'><objectgroup>"
                         "<object template='self.tx'/></objectgroup></tile></tileset>");
    assert_wall(world_with("<objectgroup><object template='self.tx' x='10' y='20'/></objectgroup>"), 10, 12,
                18, 20);
}

static void a_map_without_walls_says_so_unless_wall_layers_is_given(void **state) {
    put_map(2, 1,
            TILESET
            "<layer name='Ground'><data>1,1</data></layer><layer name='Rocks'><data>0,1</data></layer>");
    assert_refused("a.tmx", SKULK_BAD_DATA,
                   "a.tmx: no walls found; name a layer \"walls\", or pass wall_layers (layers: Ground, "
                   "Rocks), as in a scene with "
                   "level = { file = \"a.tmx\", wall_layers = { \"NAME\" } }");
    const char *names[] = {"rocks", "Rock"};
    options.wall_layers = names;
    assert_true(is_floor(world_of(read_level("a.tmx")), 24, 8));
    options.wall_layer_count = 1;
    assert_false(is_floor(world_of(read_level("a.tmx")), 24, 8));
    options.wall_layer_count = 2;
    assert_refused("a.tmx", SKULK_NOT_FOUND,
                   "\"Rock\", which is no layer of this map (layers: Ground, Rocks)");
}

static void a_wrong_map_is_refused_with_its_file_and_line(void **state) {
    const struct {
        const char *body;
        skulk_status status;
        const char *message;
    } cases[] = {
        {"<tileset firstgid='1' source='gone.tsx'/>", SKULK_NOT_FOUND,
         "a.tmx:2: cannot read the tileset gone.tsx: no such file"},
        {"<tileset firstgid='1' source='a.tmx'/>", SKULK_BAD_DATA,
         "found <map> where a Tiled tileset starts"},
        {"<objectgroup>\n<object template='gone.tx'/></objectgroup>", SKULK_NOT_FOUND,
         "a.tmx:3: cannot read the template"},
        {"<layer name='walls'><data>0,5</data></layer>", SKULK_BAD_DATA,
         "a.tmx:2: tile 5 is out of range: it is in no tileset"},
        {"<layer class='wall'><data>\n0,\nx</data></layer>", SKULK_BAD_DATA, "a.tmx:4: layer \"\" has \"x\""},
        {"<layer name='walls'><data encoding='base64'>A!</data></layer>", SKULK_BAD_DATA, "not base64"},
        {"<layer name='walls'><data encoding='base64' compression='zlib'>eJxjYIAA</data></layer>",
         SKULK_BAD_DATA, "damaged"},
        {"<layer name='walls'><data encoding='base64' compression='zlib'>eLsAAAABAwA=</data></layer>",
         SKULK_BAD_DATA, "asks for a dictionary"},
        {"<layer name='walls'><data encoding='base64' compression='zstd'>KLUv/QRY</data></layer>",
         SKULK_BAD_DATA, "damaged"},
        {"<layer><data encoding='base64' compression='lz4'/></layer>", SKULK_UNSUPPORTED, "\"lz4\""},
        {"<objectgroup name='walls'><object x='1,5'/></objectgroup>", SKULK_BAD_DATA,
         "a.tmx:2: the object's x is \"1,5\""},
        {"<objectgroup name='walls'><object x='1e300' width='1e300' height='1e300'/></objectgroup>",
         SKULK_LIMIT, "a.tmx:2: "},
        {"<objectgroup name='walls'><object><polygon points='0,0 1'/></object></objectgroup>", SKULK_BAD_DATA,
         "a point such as"},
        {TILESET "<layer name='walls'><data>1,1</data></layer>", SKULK_BAD_DATA,
         "a.tmx: the level has no floor"},
        {"<layer name='caf\xE9'/>", SKULK_BAD_DATA, "a.tmx:2: a character is not UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_map(2, 1, cases[i].body);
        assert_refused("a.tmx", cases[i].status, cases[i].message);
    }
    put_file("a.tmx", "<!DOCTYPE map [<!ENTITY a 'aaaa'>]><map/>");
    assert_refused("a.tmx", SKULK_BAD_DATA, "entities");
    put_file("a.tmj", "{\"width\":2,\"height\":1,\"tilewidth\":8,\"tileheight\":8,\"note\":\"{\","
                      "\n\"layers\":[\n{\"class\":\"wall\",\"data\":[\n0]}]}");
    assert_refused("a.tmj", SKULK_BAD_DATA, "a.tmj:3: layer \"\" has 1 tiles");
    put_file("a.tmj", "{\n\"width\":2\n\"height\":1}");
    assert_refused("a.tmj", SKULK_BAD_DATA, "a.tmj:3: the JSON is wrong at or before: \"height\":1}");
    put_json("a.tmj", "{'a':1,\n }\n");
    assert_refused("a.tmj", SKULK_BAD_DATA, "a.tmj:2: the JSON is wrong at or before: }");
    put_json("a.tmj", "{'layers':[{'objects':[\n{'polygon':[{'x':1,'y':null}]}]}]}");
    assert_refused("a.tmj", SKULK_BAD_DATA, "a.tmj:2: each point of the polygon needs a number");
    put_json("a.tmj", "\r\r\n{'tilesets':[{\r'tileproperties':{'0':{'solid':true}}}]}");
    assert_refused("a.tmj", SKULK_UNSUPPORTED,
                   "a.tmj:4: \"tileproperties\" is an object, as before Tiled 1.2");
}

static void xml_in_utf_16_or_windows_1252_is_the_same_map(void **state) {
    const char map[] = "<map width='2' height='1' tilewidth='8' tileheight='8'><tileset firstgid='1'/>"
                       "<layer name='caf\xE9'><data>0,1</data></layer></map>";
    // Notepad leaves the declaration as it was.
    text_buffer narrow = {0}, little = {0}, big = {0};
    text_format(&narrow, "<?xml version='1.0' encoding='UTF-8'?>%s", map);
    text_add(&little, "\xFF\xFE");
    text_add(&big, "\xFE\xFF");
    for (const char *at = narrow.data; *at; at++) {
        text_add_bytes(&little, (char[]){*at, 0}, 2);
        text_add_bytes(&big, (char[]){0, *at}, 2);
    }
    text_free(&narrow);
    put_text("wide.tmx", &little);
    put_text("big.tmx", &big);
    put_file("ansi.tmx", "<?xml version='1.0' encoding='Windows-1252'?>%s", map);
    options.wall_layers = (const char *[]){"café"};
    options.wall_layer_count = 1;
    assert_true(levels_are_same(read_level("wide.tmx"), read_level("ansi.tmx")));
    assert_true(levels_are_same(read_level("big.tmx"), read_level("ansi.tmx")));
}

static void other_orientations_are_refused_by_name(void **state) {
    const char *names[] = {"oblique", "unknown"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_file("a.tmx", "<map orientation='%s' tilewidth='8' tileheight='8'/>", names[i]);
        assert_refused("a.tmx", SKULK_UNSUPPORTED, names[i]);
    }
}

static void every_form_of_the_island_has_the_paths_of_its_grid_times_16(void **state) {
    need_shared(SHARED "tiled/island.map");
    skulk_world *grid = world_of(read_level(SHARED "tiled/island.map"));
    const char *forms[] = {".tmx", "-base64.tmx", "-csv.tmx", "-gzip.tmx", "-xml.tmx", "-zstd.tmx", ".tmj"},
               *fringe = "Fringe";
    options.wall_layers = &fringe;
    options.wall_layer_count = 1;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char path[128];
        snprintf(path, sizeof path, SHARED "tiled/island%s", forms[i]);
        skulk_world *tiled = world_of(read_level(path));
        for (int query = 0; query < 100; query++) {
            skulk_vec a, b;
            skulk_world_random_point(grid, 0, &a);
            skulk_world_random_point(grid, 0, &b);
            double length =
                path_length(tiled, (skulk_vec){a.x * 16, a.y * 16, 0}, (skulk_vec){b.x * 16, b.y * 16, 0}, 0);
            assert_close(length < 0 ? length : length / 16, path_length(grid, a, b, 0), 1e-4);
        }
    }
}

static void tileds_own_examples_load_or_say_that_they_have_no_walls(void **state) {
    need_shared(SHARED "tiled/desert.tmx");
    assert_refused(SHARED "tiled/desert.tmx", SKULK_BAD_DATA, "no walls found");
    assert_refused(SHARED "tiled/orthogonal-outside.tmx", SKULK_BAD_DATA, "no walls found");
    assert_refused(SHARED "tiled/sticker-knight/sandbox.tmx", SKULK_BAD_DATA, "no walls found");
    options.wall_layers = (const char *[]){"bounds", "ground", "game"};
    options.wall_layer_count = 3;
    skulk_world *world = world_of(read_level(SHARED "tiled/sticker-knight/sandbox.tmx"));
    assert_true(!is_floor(world, 16, 500) && !is_floor(world, 100, 1050) && is_floor(world, 100, 100));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(every_encoding_gives_the_same_level),
        reading_test(a_map_is_the_same_level_in_xml_and_in_json),
        reading_test(a_tiles_shape_follows_its_flips),
        reading_test(a_tall_tile_stands_on_its_cell_moved_by_every_offset),
        reading_test(a_tile_without_shapes_blocks_its_cell_if_it_or_its_layer_is_solid),
        reading_test(an_object_is_a_wall_by_its_type_class_property_or_layer),
        reading_test(objects_turn_clockwise_about_their_position_and_lines_are_a_pixel_wide),
        reading_test(a_capsule_is_all_within_its_radius_of_a_line),
        reading_test(a_tile_object_is_anchored_scaled_flipped_and_turned),
        reading_test(templates_and_tilesets_are_found_beside_the_file_that_names_them),
        reading_test(json_may_have_thousands_of_objects_tiles_and_chunks_before_other_keys),
        reading_test(a_row_of_tiles_in_a_shifted_layer_is_one_wall_and_each_keeps_its_shape),
        reading_test(an_infinite_map_reaches_as_far_as_its_tiles),
        reading_test(a_template_or_tileset_that_names_itself_is_followed_once),
        reading_test(a_map_without_walls_says_so_unless_wall_layers_is_given),
        reading_test(a_wrong_map_is_refused_with_its_file_and_line),
        reading_test(xml_in_utf_16_or_windows_1252_is_the_same_map),
        reading_test(other_orientations_are_refused_by_name),
        reading_test(every_form_of_the_island_has_the_paths_of_its_grid_times_16),
        reading_test(tileds_own_examples_load_or_say_that_they_have_no_walls),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
