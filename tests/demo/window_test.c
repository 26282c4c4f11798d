#include "demo/driver.h"

#include "stage/stage.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HERO = 1, ENEMY = 2 };

static const char scene[] =
    "local skulk = require 'skulk'\n"
    "return { title = 'Test', scripts = '.',\n"
    "  level = { floors = { skulk.box(0, 0, 30, 20) }, walls = { skulk.box(14, 6, 16, 14) } },\n"
    "  agents = { { at = { 5, 10 }, tag = 'Player', speed = 6 }, { at = { 25, 10 }, behaviour = 'enemy', "
    "radius = 0.8 } } }\n";

static void save_enemy(const char *notice, const char *chase) {
    char text[1024];
    snprintf(text, sizeof text,
             "local skulk = require 'skulk'\n"
             "local when = skulk.when\n"
             "return skulk.behaviour { params = { notice = %s, health = 30, speed = 6 }, start = 'Idle',\n"
             "  on = { hit = function(self, hit) self.health = self.health - hit.damage end },\n"
             "  states = {\n"
             "    Idle = { when.near('Player', 'notice'):go 'Chase' },\n"
             "    Chase = { function(self) %s end, when.within(1.6):go 'Attack' },\n"
             "    Attack = function(self) while true do self.target:send('hit', { damage = 50 }) "
             "skulk.wait(0.5) end end,\n"
             "    Roam = function(self) while true do self:wander(3) end end } }\n",
             notice, chase);
    test_scratch_file("enemy.lua", text);
}

#define FOLLOW "self:follow(self.target)"

static int open_scene(void **state) {
    save_enemy("5", FOLLOW);
    driver_open(test_scratch_file("scene.lua", scene), 1);
    return 0;
}

static double field(uint64_t serial, const char *name) {
    skulk_value value;
    assert_int_equal(skulk_agent_get(app->play->world, agent_numbered(serial).id, name, &value), SKULK_OK);
    return skulk_value_number(value, NAN);
}

static void assert_stands_at(uint64_t serial, double x, double y) {
    assert_close(agent_numbered(serial).position.x, x, 0.1);
    assert_close(agent_numbered(serial).position.y, y, 0.1);
}

/// Behind its centre, clear of the mark that shows its facing.
static uint32_t colour_of_body(uint64_t serial) {
    skulk_agent_view agent = agent_numbered(serial);
    return pixel(spot(agent.position.x - agent.facing.x * agent.radius / 2,
                      agent.position.y - agent.facing.y * agent.radius / 2));
}

static double length_across(void) {
    const skulk_path *path;
    assert_int_equal(
        skulk_world_path(app->play->world, (skulk_vec){5, 10, 0}, (skulk_vec){25, 10, 0}, NULL, &path),
        SKULK_OK);
    return path->length;
}

static const notice *last_message(void) {
    assert_true(app->log.message_count > 0);
    return &app->log.messages[app->log.message_count - 1];
}

static void type_into(const char *name, const char *text) {
    click(box_centre(widget(name)));
    xdotool("type --delay 0 -- '%s'", text);
    press("Return");
}

static void the_hero_walks_to_a_click_and_the_enemy_hunts_it_down(void **state) {
    frames(2);
    assert_int_equal(colour_of_body(ENEMY), COLOUR_BLUE);
    click(spot(10, 3));
    frames(120);
    assert_stands_at(HERO, 10, 3);

    click(spot(24, 6));
    while (strcmp(agent_numbered(ENEMY).state, "Idle") == 0 && app->play->step < 600) frames(5);
    assert_int_equal(colour_of_body(ENEMY), COLOUR_YELLOW);
    assert_false(app->log.is_lost);
    frames(120);
    assert_int_equal(colour_of_body(ENEMY), COLOUR_RED);
    assert_true(app->log.is_lost);

    press("r");
    assert_false(app->log.is_lost);
    assert_stands_at(HERO, 5, 10);
}

static void the_hero_can_follow_the_mouse_and_strike(void **state) {
    press("m");
    xdotool("mousemove %.0f %.0f", spot(8, 4).x, spot(8, 4).y);
    frames(120);
    assert_stands_at(HERO, 8, 4);
    press("m");
    drag(spot(25, 10), spot(9.5, 4));
    press("space");
    frames(2);
    assert_close(field(ENEMY, "health"), 20, 0);
}

static void a_click_chooses_an_agent_whose_fields_and_state_can_be_set(void **state) {
    frames(2);
    press("Escape");
    assert_null(widgets_find(&app->ui, "field notice"));
    click(spot(25, 10));
    assert_int_equal(app->chosen, ENEMY);

    type_into("field speed", "-1");
    assert_contains(last_message()->text, "speed");
    type_into("field speed", "pr");
    assert_contains(last_message()->text, "no value for speed");
    assert_close(field(ENEMY, "speed"), 6, 0);
    assert_false(app->is_paused);

    type_into("field speed", "1,5");
    assert_contains(last_message()->text, "1,5 is no value for speed");

    type_into("field notice", "25.5");
    assert_close(field(ENEMY, "notice"), 25.5, 0);
    frames(2);
    assert_string_equal(agent_numbered(ENEMY).state, "Chase");
    assert_contains(journal_history(&app->log, agent_numbered(ENEMY).id)->changes[0].cause, "near");
    box chase = widget("state Chase"), roam = widget("state Roam");
    assert_int_equal(pixel((point){chase.x + chase.width - 8, chase.y + 10}), COLOUR_YELLOW);

    click(box_centre(roam));
    assert_string_equal(agent_numbered(ENEMY).state, "Roam");
    assert_int_equal(pixel((point){chase.x + chase.width - 8, chase.y + 10}), PANEL_RAISED);
}

static void dragging_a_wall_or_an_obstacle_changes_paths_and_pixels(void **state) {
    assert_close(length_across(), 2 + 2 * hypot(9, 4), 1e-3);
    assert_int_equal(pixel(spot(15.5, 7.5)), COLOUR_VOID);
    drag(spot(15, 7), spot(15, 12));
    assert_close(length_across(), 20, 1e-3);
    assert_int_equal(pixel(spot(15.5, 7.5)), COLOUR_FLOOR);
    assert_int_equal(pixel(spot(15.5, 17.5)), COLOUR_VOID);

    click(box_centre(widget("+ Obstacle")));
    click(spot(10, 10));
    assert_true(length_across() > 20.05);
    drag(spot(10, 10), spot(10.5, 3.5));
    assert_close(length_across(), 20, 1e-3);
    xdotool("mousemove 2 2");
    assert_int_equal(pixel(spot(10.5, 3.5)), COLOUR_OBSTACLE);
    xdotool("mousemove %.0f %.0f key Delete", spot(10.5, 3.5).x, spot(10.5, 3.5).y);
    assert_int_equal(pixel(spot(10.5, 3.5)), COLOUR_FLOOR);
}

static void ignore_event(void *user, const skulk_event *event) {}

static void digging_and_building_change_paths_and_are_recorded(void **state) {
    xdotool("mousemove %.0f %.0f key x", spot(14.5, 9.7).x, spot(14.5, 9.7).y);
    xdotool("mousemove %.0f %.0f key x", spot(15.5, 9.7).x, spot(15.5, 9.7).y);
    assert_close(length_across(), 20, 1e-3);
    xdotool("mousemove %.0f %.0f key c", spot(20.5, 3.5).x, spot(20.5, 3.5).y);
    xdotool("mousemove %.0f %.0f key b mousemove 2 2", spot(8.5, 3.5).x, spot(8.5, 3.5).y);
    assert_int_equal(pixel(spot(20.5, 3.5)), COLOUR_PIT);
    assert_int_equal(pixel(spot(8.5, 3.5)), COLOUR_OBSTACLE);

    frames(5);
    const char *path = test_scratch_file("dug.skrec", "");
    session replay = {.listener.event = ignore_event};
    uint64_t hash;
    assert_int_equal(session_save(app->play, path, NULL), SKULK_OK);
    assert_int_equal(session_open(&replay, path, NULL), SKULK_OK);
    while (replay.step < app->play->step) assert_int_equal(session_step(&replay, NULL), SKULK_OK);
    assert_int_equal(skulk_world_hash(replay.world, &hash), SKULK_OK);
    assert_true(hash == hash_now());
    session_close(&replay);
}

static void agents_can_be_spawned_dragged_hit_and_removed(void **state) {
    click(box_centre(widget("+ Agent")));
    click(box_centre(widget("enemy")));
    click(spot(20, 3));
    assert_stands_at(3, 20, 3);
    assert_close(agent_numbered(3).radius, 0.8, 0);
    drag(spot(20, 3), spot(22, 17));
    assert_stands_at(3, 22, 17);
    frames(1);
    click(box_centre(widget("Hit")));
    frames(2);
    assert_close(field(3, "health"), 30 - HIT_DAMAGE, 0);
    click(box_centre(widget("Remove")));
    assert_int_equal(session_agent(app->play, 3).serial, 0);
}

static void a_saved_script_is_obeyed_within_a_quarter_second_and_a_typo_is_shown(void **state) {
    frames(30);
    save_enemy("25", FOLLOW);
    frames(15);
    assert_string_equal(agent_numbered(ENEMY).state, "Chase");
    assert_int_equal(last_message()->kind, MESSAGE_RELOAD);

    const point corner = {22, app->stage.y + app->stage.height - 48};
    save_enemy("25", "self:stop(");
    frames(15);
    assert_contains(last_message()->text, "enemy.lua:7:");
    assert_int_equal(pixel(corner), mixed(PANEL, COLOUR_RED, 0.18F));
    assert_true(agent_numbered(ENEMY).is_moving);

    // Undoing the typo gives the text that is running already.
    save_enemy("25", FOLLOW);
    frames(15);
    assert_int_not_equal(pixel(corner), mixed(PANEL, COLOUR_RED, 0.18F));
    save_enemy("25", "self:move_to { 28, 2 }");
    frames(180);
    assert_stands_at(ENEMY, 28, 2);
}

/// Six seconds, with every kind of input. The script is edited, once with a typo, in the second.
static void play_a_busy_run(void) {
    frames(60);
    click(box_centre(widget("state Roam")));
    save_enemy("6 +", FOLLOW);
    frames(10);
    save_enemy("7", FOLLOW);
    frames(20);
    drag(spot(15, 7), spot(17, 9));
    xdotool("mousemove %.0f %.0f key o", spot(9, 15).x, spot(9, 15).y);
    frames(180);
    click(spot(12, 18));
    type_into("field speed", "2.5");
    xdotool("mousemove %.0f %.0f key n", spot(26, 3).x, spot(26, 3).y);
    frames(90);
    assert_int_equal(app->play->step, 360);
}

static void going_back_and_playing_on_gives_the_same_hash_also_after_an_edit(void **state) {
    play_a_busy_run();
    uint64_t first = hash_now();
    press("Left");
    assert_int_equal(app->play->step, 240);
    assert_close(field(ENEMY, "notice"), 7, 0);
    assert_int_not_equal(hash_now(), first);
    press("p");
    frames(120);
    assert_int_equal(hash_now(), first);

    // Looking at the time before the edit shows the script of that time, and loses nothing.
    box timeline = widget("Timeline");
    click((point){timeline.x + 30, box_centre(timeline).y});
    frames(10);
    assert_in_range(app->play->step, 10, 50);
    assert_close(field(ENEMY, "notice"), 5, 0);
    click((point){timeline.x + timeline.width - 2, box_centre(timeline).y});
    assert_int_equal(hash_now(), first);
}

static void the_same_moment_plays_again_with_the_script_as_it_is_now(void **state) {
    frames(30);
    click(spot(10, 3));
    frames(90);
    press("Left");
    save_enemy("25", FOLLOW);
    press("p");
    frames(140);
    assert_string_equal(agent_numbered(ENEMY).state, "Chase");
    assert_stands_at(HERO, 10, 3);

    // New input takes the place of what was recorded after it.
    press("Left");
    click(spot(2, 12));
    press("p");
    frames(120);
    assert_stands_at(HERO, 2, 12);
}

static void a_saved_recording_replays_in_the_command_with_its_files_gone(void **state) {
    char root[1024], line[4096], wanted[32];
    play_a_busy_run();
    assert_non_null(getcwd(root, sizeof root));
    assert_int_equal(chdir(test_scratch("")), 0);
    press("ctrl+s");
    assert_int_equal(chdir(root), 0);
    remove(test_scratch("enemy.lua"));
    remove(test_scratch("scene.lua"));

    snprintf(line, sizeof line, "%s/skulk run '%s' --hash 2>/dev/null | tail -n 1", getenv("SKULK_BUILD"),
             test_scratch("scene-1.skrec"));
    FILE *output = popen(line, "r");
    assert_non_null(fgets(line, sizeof line, output));
    pclose(output);
    snprintf(wanted, sizeof wanted, "%016llx", (unsigned long long)hash_now());
    assert_contains(line, wanted);
}

/// Of 90 points on a quarter of a circle around the enemy, how many are lighter than the floor.
static int marks_on_ring(double radius) {
    int count = 0;
    pixel(spot(0, 0));
    const SDL_Surface *image = app->screen.image;
    for (int i = 0; i < 90; i++) {
        point at = spot(25 - radius * cos(i * M_PI / 180), 10 + radius * sin(i * M_PI / 180));
        uint32_t red =
            ((const uint32_t *)image->pixels)[(int)at.y * (image->pitch / 4) + (int)at.x] >> 16 & 0xFF;
        count += red > (COLOUR_FLOOR >> 24) + 20;
    }
    return count;
}

static void the_ring_follows_its_field_and_the_panel_times_each_behaviour(void **state) {
    frames(2);
    assert_true(marks_on_ring(5) > 30 && marks_on_ring(7) == 0);
    type_into("field notice", "7");
    assert_true(marks_on_ring(7) > 30 && marks_on_ring(5) == 0);
    click(box_centre(widget("Ranges")));
    assert_int_equal(marks_on_ring(7), 0);

    press("8");
    click(box_centre(widget("state Roam")));
    frames(120);
    const timing *last = &app->timings[app->timing_count - 1];
    assert_string_equal(last->name, "enemy");
    assert_true(last->is_behaviour && last->seconds > 0 && last->wakes > 0);
}

static void time_can_be_paused_stepped_slowed_and_hurried(void **state) {
    click(box_centre(widget("Pause")));
    frames(10);
    press("period");
    assert_int_equal(app->play->step, 1);
    press("p Down Down");
    frames(40);
    assert_int_equal(app->play->step, 11);
    press("Up Up Up");
    frames(10);
    assert_in_range(app->play->step, 22, 31);
}

static void the_view_zooms_about_the_pointer_pans_follows_and_resizes(void **state) {
    point before = spot(25, 10);
    double zoom = app->view.zoom;
    xdotool("mousemove %.0f %.0f click --delay 0 4", before.x, before.y);
    assert_true(app->view.zoom > zoom * 1.1);
    assert_close(spot(25, 10).x, before.x, 1);
    point floor = spot(20, 16);
    drag(floor, (point){floor.x - 100, floor.y});
    assert_close(spot(25, 10).x, before.x - 100, 2);
    assert_false(agent_numbered(HERO).is_moving);

    press("f");
    xdotool("search --name '^Skulk' windowsize --sync 1600 900");
    assert_int_equal(app->screen.width, 1600);
    assert_close(spot(25, 10).x, app->stage.width / 2, 1);
    assert_int_equal(pixel((point){1598, 898}), PANEL);
}

static void scenes_open_from_the_menu_or_by_a_drop_and_a_bad_one_changes_nothing(void **state) {
    SDL_Event drop = {
        .drop = {.type = SDL_DROPFILE, .file = SDL_strdup(test_scratch_file("cut.map", "type octile\n"))}};
    SDL_PushEvent(&drop);
    frames(1);
    assert_contains(last_message()->text, "cut.map");
    assert_stands_at(ENEMY, 25, 10);

    press("Tab");
    click(box_centre(widget("zombies.lua")));
    assert_contains(app->path, "zombies.lua");
    frames(60);
    skulk_vec start = agent_numbered(app->log.hero.serial).position;
    click(spot(start.x + 1.5, start.y));
    frames(60);
    assert_true(hero_is_controlled(app));
    assert_close(agent_numbered(app->log.hero.serial).position.x, start.x + 1.5, 0.5);

    drop.drop.file = SDL_strdup(test_scratch_file(
        "tower.lua",
        "return { level = { floors = {\n"
        "{ {0,0,0}, {20,0,0}, {20,20,0}, {0,20,0} }, { {5,5,6}, {15,5,6}, {15,15,6}, {5,15,6} } } },\n"
        "agents = { { at = {10,10,6}, radius = 1 } } }"));
    SDL_PushEvent(&drop);
    frames(1);
    assert_int_equal(colour_of_body(1), COLOUR_GREEN);
    click(box_centre(widget("Floor 1")));
    assert_int_equal(colour_of_body(1), COLOUR_FLOOR);
}

static void push_key(SDL_Keycode sym, SDL_Scancode place, bool is_repeat) {
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .repeat = is_repeat, .keysym = {place, sym}}});
    frames(1);
}

static void keys_work_on_russian_and_french_keyboards_and_a_held_switch_switches_once(void **state) {
    push_key(0x437, SDL_SCANCODE_P, false);
    assert_true(app->is_paused);
    push_key(SDLK_p, SDL_SCANCODE_P, true);
    assert_true(app->is_paused);
    push_key(SDLK_AMPERSAND, SDL_SCANCODE_1, false);
    assert_true(app->overlays[OVERLAY_MESH]);
}

static void a_level_that_is_saved_larger_is_still_shown_whole(void **state) {
    frames(2);
    assert_false(box_holds(app->stage, spot(59, 39)));
    test_scratch_file("scene.lua", "return { level = { floors = { require('skulk').box(0, 0, 60, 40) } } }");
    frames(15);
    assert_true(box_holds(app->stage, spot(59, 39)));
    assert_int_equal(pixel(spot(57, 37)), COLOUR_FLOOR);
}

static void the_window_gets_a_title_in_utf8_whatever_the_scene_gives(void **state) {
    driver_open(
        test_scratch_file(
            "latin.lua",
            "return { title = 'Caf\\xE9', level = { floors = { require('skulk').box(0, 0, 9, 9) } } }"),
        1);
    assert_string_equal(SDL_GetWindowTitle(app->screen.window), "Skulk - Caf\xEF\xBF\xBD");
}

static void on_a_bare_level_one_click_places_a_hero_and_the_next_moves_it(void **state) {
    driver_open(test_scratch_file("room.map", "type octile\nheight 3\nwidth 5\nmap\n..@..\n..@..\n.....\n"),
                1);
    click(spot(0.5, 0.5));
    assert_stands_at(HERO, 0.5, 0.5);
    click(spot(4.5, 0.5));
    frames(120);
    assert_stands_at(HERO, 4.5, 0.5);
}

static void at_twice_the_density_clicks_land_and_the_gpu_paints_what_the_cpu_does(void **state) {
#ifdef __SANITIZE_ADDRESS__
    const bool has_gpu = false;
#else
    const bool has_gpu = true;
    setenv("SDL_RENDER_DRIVER", "opengl", 1);
#endif
    save_enemy("5", FOLLOW);
    driver_open(test_scratch_file("scene.lua", scene), 2);
    setenv("SDL_RENDER_DRIVER", "software", 1);
    assert_int_equal(app->screen.width, 2560);
    click(spot(10, 3));
    frames(120);
    assert_stands_at(HERO, 10, 3);
    assert_int_equal(colour_of_body(ENEMY), COLOUR_BLUE);
    if (!has_gpu) return;

    // A reset of the device takes what the texture holds.
    void *lost = calloc((size_t)ATLAS_SIDE * ATLAS_SIDE, 4);
    assert_int_equal(SDL_UpdateTexture(app->screen.texture, NULL, lost, ATLAS_SIDE * 4), 0);
    free(lost);
    SDL_PushEvent(&(SDL_Event){.type = SDL_RENDER_DEVICE_RESET});
    frames(1);
    assert_int_equal(colour_of_body(ENEMY), COLOUR_BLUE);
    assert_non_null(app->screen.renderer);
    screen plain = {.width = 2560, .height = 1440};
    screen_capture(&plain, &app->ui.paint, NULL);
    const uint8_t *ours = plain.image->pixels, *theirs = app->screen.image->pixels;
    size_t differing = 0;
    for (size_t i = 1; i < (size_t)2560 * 1440 * 4; i += 4) differing += abs(ours[i] - theirs[i]) > 8;
    SDL_FreeSurface(plain.image);
    assert_in_range(differing, 0, 500);
}

#define in_window(test) cmocka_unit_test_setup_teardown(test, open_scene, driver_close)

static void the_heros_abilities_get_keys_and_its_blast_is_drawn(void **state) {
    test_scratch_file("mage.lua",
                      "return require('skulk').behaviour {\n"
                      "  params = { tag = 'Player', abilities = { 'blast', 'blink' } },\n"
                      "  on = { blink = function(self, to) self:teleport(to) end,\n"
                      "    blast = function(self, at) self:emit('fire', { at = at, radius = 3 }) end } }");
    driver_open(test_scratch_file("mage-scene.lua",
                                  "return { level = { floors = { require('skulk').box(0, 0, 30, 20) } },\n"
                                  "  agents = { { at = { 5, 10 }, behaviour = 'mage' } } }"),
                1);
    frames(1);
    point aim = spot(20, 10);
    uint32_t floor = pixel(spot(22, 10));

    xdotool("mousemove %.0f %.0f click 3", aim.x, aim.y);
    frames(3);
    assert_true(pixel(spot(22, 10)) >> 24 > (floor >> 24) + 50);
    assert_int_equal(pixel(spot(24, 10)), floor);

    press("e");
    frames(40);
    assert_stands_at(HERO, 20, 10);
    assert_int_equal(pixel(spot(22, 10)), floor);
}

/// Whether switching the overlay off changes the pixel at this point of the level.
static bool is_marked(overlay overlay, double x, double y) {
    uint32_t pixels[2];
    for (int i = 0; i < 2; i++) {
        app->overlays[overlay] = i == 1;
        assert_int_equal(app_frame(app, 0, NULL), SKULK_OK);
        pixels[i] = pixel(spot(x, y));
    }
    return pixels[0] != pixels[1];
}

static void a_noise_an_awareness_a_memory_and_a_slot_are_drawn(void **state) {
    test_scratch_file("listener.lua",
                      "return require('skulk').behaviour {\n"
                      "  senses = { ear = { tags = 'Player', hears = 'clap', fade = 1000 } },\n"
                      "  run = function(self) self:occupy(self.world:agent(1), 'gaze') end }");
    driver_open(test_scratch_file(
                    "ear-scene.lua",
                    "return { edition = 2, level = { floors = { require('skulk').box(0, 0, 30, 20) } },\n"
                    "  agents = { { at = { 5, 10 }, tag = 'Player' },\n"
                    "    { at = { 15, 10 }, behaviour = 'listener', radius = 2 } } }"),
                1);
    frames(2);
    assert_true(is_marked(OVERLAY_CLAIMS, 9, 10));
    assert_false(is_marked(OVERLAY_SENSES, 17.4, 8.2));

    skulk_noise_options options;
    skulk_noise_options_init(&options);
    options.from = agent_numbered(HERO).id;
    skulk_world_noise_with(app->play->world, "clap", (skulk_vec){22, 10, 0}, 8, &options);
    frames(3);
    assert_true(is_marked(OVERLAY_SENSES, 22, 10.06));

    // Half aware, it has the right half of a ring, and a line to where it heard the clap.
    frames(60);
    assert_false(is_marked(OVERLAY_SENSES, 22, 10.06));
    assert_true(is_marked(OVERLAY_SENSES, 17.4, 8.2));
    assert_false(is_marked(OVERLAY_SENSES, 12.6, 8.2));
    assert_true(is_marked(OVERLAY_SENSES, 19.5, 10));
}

int main(int count, char **arguments) {
    driver_enter_xvfb(arguments);
    const struct CMUnitTest tests[] = {
        in_window(the_hero_walks_to_a_click_and_the_enemy_hunts_it_down),
        in_window(the_hero_can_follow_the_mouse_and_strike),
        in_window(a_click_chooses_an_agent_whose_fields_and_state_can_be_set),
        in_window(dragging_a_wall_or_an_obstacle_changes_paths_and_pixels),
        in_window(digging_and_building_change_paths_and_are_recorded),
        in_window(agents_can_be_spawned_dragged_hit_and_removed),
        in_window(a_saved_script_is_obeyed_within_a_quarter_second_and_a_typo_is_shown),
        in_window(going_back_and_playing_on_gives_the_same_hash_also_after_an_edit),
        in_window(the_same_moment_plays_again_with_the_script_as_it_is_now),
        in_window(a_saved_recording_replays_in_the_command_with_its_files_gone),
        in_window(the_ring_follows_its_field_and_the_panel_times_each_behaviour),
        in_window(time_can_be_paused_stepped_slowed_and_hurried),
        in_window(the_view_zooms_about_the_pointer_pans_follows_and_resizes),
        in_window(keys_work_on_russian_and_french_keyboards_and_a_held_switch_switches_once),
        in_window(a_level_that_is_saved_larger_is_still_shown_whole),
        in_window(scenes_open_from_the_menu_or_by_a_drop_and_a_bad_one_changes_nothing),
        cmocka_unit_test_teardown(the_heros_abilities_get_keys_and_its_blast_is_drawn, driver_close),
        cmocka_unit_test_teardown(a_noise_an_awareness_a_memory_and_a_slot_are_drawn, driver_close),
        cmocka_unit_test_teardown(the_window_gets_a_title_in_utf8_whatever_the_scene_gives, driver_close),
        cmocka_unit_test_teardown(on_a_bare_level_one_click_places_a_hero_and_the_next_moves_it,
                                  driver_close),
        cmocka_unit_test_teardown(at_twice_the_density_clicks_land_and_the_gpu_paints_what_the_cpu_does,
                                  driver_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
