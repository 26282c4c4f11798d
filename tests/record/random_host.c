#include "record/random_host.h"

#include "base/memory.h"
#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 24, MOST_FILE_BYTES = 4096 };

// In seconds. After so long a step `watch` reloads at once, whatever the clock says.
#define LEAST_WATCHED_STEP 0.125

// Scripts. Each `%d` is the version.

static const char HUNTER[] =
    "local skulk = require 'skulk'\n"
    "local when, host = skulk.when, skulk.host\n"
    "local tuning = require 'tuning'\n"
    "local rounds = 0\n"
    "return skulk.behaviour { edition = 2, params = { speed = tuning.speed, mood = 0 }, start = 'Roam',\n"
    "  senses = { eyes = { tags = { 'Prey' }, sight = 12, hears = { 'bang' }, fill = 0.1 } },\n"
    "  on = { poke = function(self, data) self.poked = data end },\n"
    "  states = {\n"
    "    Roam = { when.sees('Prey', 9):go 'Chase', run = function(self)\n"
    "      while true do\n"
    "        rounds = rounds + 1\n"
    "        local ok, first, second = pcall(host.ask, self, rounds)\n"
    "        self.answer, self.second = ok and first or nil, second\n"
    "        self.mood = self.mood + tuning.gains[2] + %d\n"
    "        self:wander(4)\n"
    "        skulk.wait(0.1)\n"
    "      end end },\n"
    "    Chase = { when.after(0.6):go 'Roam', enter = function(self) self.width = host.door():width() end,\n"
    "      run = function(self) self.result = self:act('bite', { n = rounds }) self:follow(self.target) end "
    "},\n"
    "  } }\n";

// It asks the host as its file runs, and changes what it is given.
static const char TUNING[] = "local tuning = require('skulk').host.tuning(%d)\n"
                             "tuning.gains[2] = tuning.gains[2] * 2\n"
                             "return tuning\n";

static const char IDLER[] = "local skulk = require 'skulk'\n"
                            "return skulk.behaviour { run = function(self)\n"
                            "  while true do\n"
                            "    local ok, late = pcall(function() return skulk.host.late() end)\n"
                            "    self.luck = math.random(1000) + %d + (ok and late or 0)\n"
                            "    skulk.wait(0.2)\n"
                            "  end end }\n";

// Chance. C leaves the order of arguments open, so two compilers may make two games of one seed.

static uint64_t below(random_host *host, uint64_t count) { return random_mix(++host->random) % count; }
static bool one_in(random_host *host, uint64_t count) { return below(host, count) == 0; }

static double up_to(random_host *host, double most) { return (double)below(host, 1000) / 1000 * most; }

static skulk_vec any_point(random_host *host) {
    if (one_in(host, 60)) return (skulk_vec){NAN, 0, 0};
    return (skulk_vec){up_to(host, SIDE), up_to(host, SIDE), one_in(host, 2) ? SKULK_GROUND : 0};
}

static size_t any_index(random_host *host, size_t count) {
    return count == 0 ? 0 : (size_t)below(host, count < HOST_IDS ? count : HOST_IDS);
}

static skulk_agent any_agent(random_host *host) {
    skulk_agent agent = host->agents[any_index(host, host->agent_count)];
    if (one_in(host, 60)) agent.world += 1000;
    return agent;
}

static skulk_obstacle any_obstacle(random_host *host) {
    return host->obstacles[any_index(host, host->obstacle_count)];
}

static skulk_edit any_edit(random_host *host) { return host->edits[any_index(host, host->edit_count)]; }

static skulk_request any_request(random_host *host) {
    return host->requests[any_index(host, host->request_count)];
}

// The next two last until they are next called.

static skulk_shape any_box(random_host *host) {
    static skulk_vec corners[4];
    skulk_vec at = any_point(host);
    double side = 0.5 + up_to(host, 2);
    for (int i = 0; i < 4; i++)
        corners[i] = (skulk_vec){at.x + (i == 1 || i == 2) * side, at.y + (i >= 2) * side, SKULK_GROUND};
    return (skulk_shape){one_in(host, 40) ? NULL : corners, 4};
}

static skulk_value any_value(random_host *host) {
    static const char LONG_TEXT[] =
        "A text that is long enough for a recording to write it once, and refer to it.";
    static skulk_entry entries[2];
    switch (below(host, 9)) {
    case 0: return skulk_nil();
    case 1: return skulk_boolean(one_in(host, 2));
    case 2: return skulk_integer((int64_t)random_mix(below(host, 9)) >> below(host, 64));
    case 3: return skulk_number(up_to(host, 9) - 4);
    case 4: return skulk_string(LONG_TEXT + below(host, 2) * 60);
    case 5: return skulk_point((skulk_vec){up_to(host, 9), 1, 0});
    case 6: return skulk_agent_value(host->agents[any_index(host, host->agent_count)]);
    case 7: return skulk_handle("Door", below(host, 5));
    default:
        entries[0] = (skulk_entry){skulk_string("damage"), skulk_integer((int64_t)below(host, 9))};
        entries[1] = (skulk_entry){skulk_string("who"), skulk_agent_value(host->agents[0])};
        return skulk_table(entries, 2);
    }
}

// What the world asks of the host.

static void make_random_call(random_host *host);

static void ask(skulk_host_call *call) {
    static skulk_value second;
    random_host *host = call->user;
    for (uint64_t calls = below(host, 3); calls > 0; calls--) make_random_call(host);

    call->result = any_value(host);
    second = skulk_number(up_to(host, 5));
    call->more = &second;
    call->more_count = (size_t)below(host, 2);
    if (one_in(host, 8)) call->error = "the game is busy";
}

static void give_number(skulk_host_call *call) { call->result = skulk_number(up_to(call->user, 3)); }
static void give_door(skulk_host_call *call) { call->result = skulk_handle("Door", below(call->user, 5)); }

// A load runs the files again, and is to change nothing. So this goes by the seed alone.
static void give_tuning(skulk_host_call *call) {
    static skulk_entry gains[2], tuning[2];
    const random_host *host = call->user;
    gains[0] = (skulk_entry){skulk_integer(1), skulk_integer(1)};
    gains[1] = (skulk_entry){skulk_integer(2), skulk_integer((int64_t)(host->seed % 7) + 1)};
    tuning[0] = (skulk_entry){skulk_string("gains"), skulk_table(gains, 2)};
    tuning[1] = (skulk_entry){skulk_string("speed"), skulk_number(3 + (double)(host->seed % 3))};
    call->result = skulk_table(tuning, 2);
}

static bool look(void *host, skulk_vec from, skulk_vec to) { return !one_in(host, 3); }
static skulk_piece *find_piece(void *host, const char *name) { return ((random_host *)host)->piece; }

static skulk_status read_file(void *user, const char *path, skulk_bytes *out) {
    const random_host *host = user;
    bool is_hunter = strcmp(path, "game/hunter.lua") == 0;
    if (!is_hunter && strcmp(path, "game/tuning.lua") != 0) return SKULK_NOT_FOUND;

    // One version in five has a typo.
    char *text = malloc(MOST_FILE_BYTES);
    int size = snprintf(text, MOST_FILE_BYTES, is_hunter ? HUNTER : TUNING, host->version);
    *out = (skulk_bytes){.data = text, .size = (size_t)size - (is_hunter && host->version % 5 == 4 ? 3 : 0)};
    return SKULK_OK;
}

// Levels.

static skulk_level *make_level(random_host *host, size_t side, bool has_spawn) {
    uint8_t cells[SIDE * SIDE];
    for (size_t i = 0; i < side * side; i++)
        cells[i] = i > 0 && one_in(host, 25) ? SKULK_CELL_WALL : SKULK_CELL_FLOOR;

    skulk_level *level;
    skulk_grid grid = {cells, side, side, {0, 0, 0}, 1, 1};
    const skulk_vec mud[] = {{1, 1, 0}, {3, 1, 0}, {3, 3, 0}};
    assert_int_equal(skulk_level_create(NULL, &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_grid(level, &grid, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_area(level, "mud", (skulk_shape){mud, 3}, 2, NULL), SKULK_OK);

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){2, 2, 0};
    spawn.behaviour = "hunter";
    if (has_spawn) assert_int_equal(skulk_level_add_spawn(level, &spawn, NULL), SKULK_OK);
    return level;
}

static skulk_status use_new_level(random_host *host,
                                  skulk_status (*use)(skulk_world *, const skulk_level *)) {
    skulk_level *level = make_level(host, SIDE, true);
    skulk_status status = use(host->world, level);
    skulk_level_destroy(level);
    return status;
}

// Calls that take more than a line.

static skulk_status spawn(random_host *host) {
    static const char *const behaviours[] = {"hunter", "hunter", "hunter", "idler", NULL, NULL, "huntre"};
    const skulk_entry fields[] = {{skulk_string("driven"), skulk_boolean(one_in(host, 3))},
                                  {skulk_string("gift"), any_value(host)}};
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = any_point(host);
    spawn.behaviour = behaviours[below(host, COUNT_OF(behaviours))];
    spawn.tag = spawn.behaviour ? "Hunter" : "Prey";
    spawn.fields = fields;
    spawn.field_count = COUNT_OF(fields);

    skulk_agent agent;
    skulk_status status = skulk_agent_spawn(host->world, &spawn, &agent);
    if (status != SKULK_OK) return status;

    // It holds every other agent, so that some of the removed keep their last values.
    host->agents[host->agent_count++ % HOST_IDS] = agent;
    return one_in(host, 2) ? skulk_agent_hold(host->world, agent) : SKULK_OK;
}

// Enough agents come and go for the tombstones of earlier ones to be collected.
static skulk_status churn(random_host *host) {
    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.has_body = false;
    for (int i = 0; i < 20; i++) {
        skulk_agent agent;
        if (skulk_agent_spawn(host->world, &spawn, &agent) == SKULK_OK)
            skulk_agent_remove(host->world, agent);
    }
    return SKULK_OK;
}

static skulk_status move(random_host *host) {
    const skulk_vec points[] = {any_point(host), any_point(host)};
    skulk_move move = {
        sizeof move, (skulk_move_kind)below(host, SKULK_MOVE_DASH + 2), {0}, any_point(host), 2};
    if (one_in(host, 2)) move.target = any_agent(host);

    skulk_move_options options = {
        sizeof options,   up_to(host, 6),  up_to(host, 2) - 1, one_in(host, 2),        points, 2,
        up_to(host, 0.2), one_in(host, 2), 3 + up_to(host, 2), (int)below(host, 3) - 1};
    return skulk_agent_move_with(host->world, any_agent(host), &move, one_in(host, 4) ? NULL : &options);
}

static skulk_status drive(random_host *host, bool is_in_bulk) {
    const skulk_agent agents[] = {any_agent(host), host->agents[0]};
    const skulk_vec positions[] = {any_point(host), any_point(host)};
    const skulk_vec ways[] = {{1, up_to(host, 2), 0}, {up_to(host, 2), 1, 0}};
    const skulk_vec *velocities = one_in(host, 2) ? ways : NULL;
    const skulk_vec *facings = one_in(host, 2) ? ways : NULL;
    if (is_in_bulk) return skulk_world_set_positions(host->world, agents, 2, positions, velocities, facings);
    return skulk_agent_set_position(host->world, agents[0], positions[0], velocities, facings);
}

static skulk_status make_noise(random_host *host) {
    skulk_noise_options options = {sizeof options, any_agent(host), any_value(host), one_in(host, 2)};
    return skulk_world_noise_with(host->world, "bang", any_point(host), 15,
                                  one_in(host, 4) ? NULL : &options);
}

static skulk_status tell(random_host *host) {
    const char *const tags[] = {"Prey", "Hunter"};
    skulk_audience audience = {sizeof audience, {0}, tags, 2, up_to(host, 30)};
    if (one_in(host, 3)) audience = (skulk_audience){sizeof audience, any_agent(host), NULL, 0, INFINITY};
    return skulk_agent_tell(host->world, any_agent(host), &audience, "eyes", NULL);
}

static skulk_status random_point_with(random_host *host) {
    const skulk_place places[] = {
        {{0}, any_point(host)}, {any_agent(host), {0, 0, 0}}, {{0}, any_point(host)}};
    skulk_point_options options;
    skulk_point_options_init(&options);
    options.around = one_in(host, 2) ? places : NULL;
    options.beyond = options.around ? 1 : 0;
    options.within = options.around ? 8 : -1;
    options.hidden_from = &places[1];
    options.hidden_from_count = (size_t)below(host, 2);
    options.seen_from = &places[2];
    options.seen_from_count = (size_t)below(host, 2);

    skulk_vec point;
    bool is_found;
    return skulk_world_random_point_with(host->world, &options, &point, &is_found);
}

static skulk_status request_path(random_host *host) {
    const skulk_entry cost = {skulk_string("mud"), skulk_number(1 + up_to(host, 5))};
    skulk_path_options options = {sizeof options, one_in(host, 2) ? 0.5 : 0, skulk_table(&cost, 1)};
    skulk_request *request = &host->requests[host->request_count++ % HOST_IDS];
    return skulk_world_request_path(host->world, any_point(host), any_point(host), &options, request);
}

static skulk_status add_obstacle(random_host *host) {
    skulk_obstacle_options options = {
        sizeof options, (skulk_blocks)below(host, 3), 1 + up_to(host, 2), {0}, INFINITY};
    if (one_in(host, 3)) options.owner = any_agent(host);
    if (one_in(host, 3)) options.cost = up_to(host, 9);

    skulk_obstacle *obstacle = &host->obstacles[host->obstacle_count++ % HOST_IDS];
    return skulk_obstacle_add_with(host->world, any_box(host), one_in(host, 4) ? NULL : &options, obstacle);
}

static skulk_edit *new_edit(random_host *host) { return &host->edits[host->edit_count++ % HOST_IDS]; }

static skulk_status add_link(random_host *host) {
    skulk_link link = {sizeof link,
                       "leap",
                       any_point(host),
                       any_point(host),
                       up_to(host, 3),
                       one_in(host, 2),
                       one_in(host, 2) ? "jump" : NULL,
                       (size_t)below(host, 3)};
    return skulk_world_add_link(host->world, &link, new_edit(host));
}

static skulk_vec beside_level(random_host *host) {
    return (skulk_vec){SIDE, (double)below(host, SIDE - 4), 0};
}

static skulk_status save(random_host *host) {
    skulk_bytes bytes;
    skulk_status status = skulk_world_save(host->world, &bytes);
    if (status != SKULK_OK) return status;

    skulk_bytes_free(&host->save);
    host->save = bytes;
    return SKULK_OK;
}

// A save cannot tell an id that a load has undone from that of a later agent with its serial. So a game whose
// replay may start from a save with such an id in a field lets go of those ids.
static skulk_status load(random_host *host) {
    skulk_status status = skulk_world_load(host->world, host->save.data, host->save.size - one_in(host, 9));
    for (size_t i = 0; i < HOST_IDS && status == SKULK_OK && host->keeps_tracks; i++)
        if (!skulk_agent_exists(host->world, host->agents[i])) host->agents[i] = (skulk_agent){0};
    return status;
}

static skulk_status edit_idler(random_host *host) {
    char text[MOST_FILE_BYTES];
    snprintf(text, sizeof text, IDLER, (int)below(host, 100));
    return skulk_scripts_add_source(host->scripts, "idler", text);
}

static skulk_status edit_files(random_host *host) {
    host->version++;
    return one_in(host, 2) ? skulk_scripts_reload(host->scripts) : SKULK_OK;
}

static void ignore_state(void *user, const skulk_state_view *state) {}

// Any call.

enum { MOST_CALLS = 80 };
static struct {
    const char *text;
    bool has_succeeded;
} calls[MOST_CALLS];

const char *random_host_find_untried_call(void) {
    for (int i = 0; i < MOST_CALLS; i++)
        if (calls[i].text && !calls[i].has_succeeded) return calls[i].text;
    return NULL;
}

/// Makes the call if it is the chosen one, and then only once in `rarity` times.
#define CALL(rarity, call)                                                 \
    do {                                                                   \
        calls[index].text = #call;                                         \
        if (index == chosen && one_in(host, rarity) && (call) == SKULK_OK) \
            calls[index].has_succeeded = true;                             \
        index++;                                                           \
    } while (0)

static void make_random_call(random_host *host) {
    skulk_world *world = host->world;
    int chosen = (int)below(host, 60), index = 0;
    skulk_agent agent = any_agent(host), other = any_agent(host);
    skulk_vec point;
    const skulk_path *path;
    bool flag;

    CALL(1, spawn(host));
    CALL(1, spawn(host));
    CALL(2, churn(host));
    CALL(1, skulk_agent_remove(world, agent));
    CALL(1, skulk_agent_set(world, agent, "gift", any_value(host)));
    CALL(1, skulk_agent_set(world, agent, "friend", skulk_agent_value(other)));
    CALL(1,
         skulk_agent_set(world, agent, one_in(host, 9) ? NULL : "speed", skulk_number(up_to(host, 6) - 1)));
    CALL(1, skulk_agent_set_user_data(world, agent, below(host, 99)));
    CALL(1, move(host));
    CALL(1, skulk_agent_set_destination(world, agent, any_point(host)));
    CALL(1, skulk_agent_stop(world, agent));
    CALL(1, skulk_agent_teleport(world, agent, any_point(host)));
    CALL(1, drive(host, false));
    CALL(1, drive(host, true));
    CALL(1, skulk_agent_face(world, agent, any_point(host)));
    CALL(1, skulk_agent_can_see(world, agent, other, &flag));
    CALL(1, skulk_agent_claim(world, agent, other, &flag));
    CALL(1, skulk_agent_release(world, agent));
    CALL(1, skulk_agent_send(world, agent, "poke", any_value(host)));
    CALL(1, skulk_agent_emit(world, agent, "cheer", any_value(host)));
    CALL(1, skulk_agent_log(world, agent, "hello"));
    CALL(1, skulk_agent_go(world, agent, one_in(host, 2) ? "Chase" : "Roam"));
    CALL(1, tell(host));
    CALL(1, skulk_agent_occupy(world, agent, host->agents[0], "seat", (int64_t)below(host, 4) - 1, &flag));
    CALL(1, skulk_agent_vacate(world, agent, host->agents[0], "seat", NULL));
    CALL(1, skulk_agent_keep_point(world, agent, any_point(host), up_to(host, 9), &flag));
    CALL(1, skulk_agent_push(world, agent, any_point(host), up_to(host, 0.3)));
    CALL(1, skulk_agent_look_at(world, agent, any_value(host)));
    CALL(1, skulk_agent_set_pace(world, agent, 0.5 + up_to(host, 2)));
    CALL(1, skulk_agent_set_pace_for(world, agent, up_to(host, 2), up_to(host, 1)));
    CALL(2, skulk_agent_set_flying(world, agent, one_in(host, 2)));

    CALL(1, skulk_world_random(world) ? SKULK_OK : SKULK_INVALID);
    CALL(1, skulk_world_random_point(world, one_in(host, 9) ? 99 : 0, &point));
    CALL(1, random_point_with(host));
    CALL(1, make_noise(host));
    CALL(1, skulk_engine_report(world, SKULK_EVENT_LOG, "a note"));
    CALL(1, skulk_inspect_states(world, one_in(host, 2) ? "idler" : "hunter", ignore_state, NULL));
    CALL(1, request_path(host));
    CALL(1, skulk_request_poll(world, any_request(host), &path));
    CALL(1, skulk_request_cancel(world, any_request(host)));

    CALL(1, add_obstacle(host));
    CALL(1, skulk_obstacle_move(world, any_obstacle(host), any_box(host)));
    CALL(1, skulk_obstacle_remove(world, any_obstacle(host)));
    CALL(1, skulk_world_set_cost(world, "mud", skulk_number(1 + up_to(host, 4))));
    CALL(2, one_in(host, 2) ? skulk_world_add_floor(world, any_box(host), new_edit(host))
                            : skulk_world_add_pit(world, any_box(host), new_edit(host)));
    CALL(2, skulk_world_add_area(world, "moss", any_box(host), 1 + up_to(host, 3), new_edit(host)));
    CALL(2, add_link(host));
    CALL(2, skulk_world_add_piece(world, host->piece, beside_level(host), new_edit(host)));
    CALL(2, skulk_world_set_piece_source(world, one_in(host, 3) ? NULL : find_piece, host));
    CALL(1, skulk_edit_move(world, any_edit(host), any_box(host)));
    CALL(1, skulk_edit_move_link(world, any_edit(host), any_point(host), any_point(host)));
    CALL(1, skulk_edit_move_piece(world, any_edit(host), beside_level(host)));
    CALL(2, skulk_edit_remove(world, any_edit(host)));
    CALL(2, skulk_world_set_cell(world, (int32_t)below(host, SIDE) - 1, 7, (skulk_cell)below(host, 3)));

    CALL(4, use_new_level(host, one_in(host, 2) ? skulk_world_set_level : skulk_world_populate));
    CALL(1, save(host));
    CALL(2, load(host));
    CALL(2, edit_idler(host));
    CALL(2, edit_files(host));
    CALL(4, skulk_scripts_add_function(host->scripts, "late", give_number, host));
    assert_int_equal(index, 60);
}

// The game.

void random_host_open(random_host *host) {
    host->random = random_mix(host->seed);
    skulk_level *room = make_level(host, 4, false);
    assert_int_equal(skulk_piece_create(room, "room", &host->piece, NULL), SKULK_OK);
    skulk_level_destroy(room);

    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = host->allocator;
    options.seed = host->seed;
    options.edition = 1 + (uint32_t)below(host, 2);
    options.sight = one_in(host, 3) ? NULL : look;
    options.sight_user = host;
    skulk_level *level = make_level(host, SIDE, false);
    assert_int_equal(skulk_world_create(level, &options, &host->world, NULL), SKULK_OK);
    skulk_level_destroy(level);

    skulk_scripts_options scripts_options;
    skulk_scripts_options_init(&scripts_options);
    scripts_options.files = (skulk_files){read_file, host};
    scripts_options.keep_tracks = host->keeps_tracks;
    scripts_options.watch = host->watches;
    assert_int_equal(skulk_scripts_open(host->world, "game", &scripts_options, &host->scripts), SKULK_OK);

    skulk_scripts_add_function(host->scripts, "ask", ask, host);
    skulk_scripts_add_function(host->scripts, "door", give_door, host);
    skulk_scripts_add_function(host->scripts, "tuning", give_tuning, host);
    skulk_scripts_add_type(host->scripts, "Door");
    skulk_scripts_add_method(host->scripts, "Door", "width", give_number, host);
    assert_int_equal(edit_idler(host), SKULK_OK);
    while (host->agent_count < 6) spawn(host);
}

void random_host_close(random_host *host) {
    assert_int_equal(skulk_world_destroy(host->world), SKULK_OK);
    skulk_piece_destroy(host->piece);
    skulk_bytes_free(&host->save);
}

void random_host_play(random_host *host, int frames) {
    for (; frames > 0; frames--) {
        for (uint64_t count = below(host, 8); count > 0; count--) make_random_call(host);
        double dt = one_in(host, 12) ? up_to(host, 0.2) * (double)below(host, 2) : 0.01 + up_to(host, 0.03);
        if (host->watches) dt += LEAST_WATCHED_STEP;
        assert_int_equal(skulk_world_step(host->world, dt), SKULK_OK);

        const skulk_event *event;
        while (!one_in(host, 40) && (event = skulk_world_next_event(host->world)))
            if (event->kind == SKULK_EVENT_ACTION)
                skulk_world_finish(host->world, event->action, any_value(host));
    }
}
