-- Opens libskulk, and declares as much of its headers as the wrapper uses. Each enum is written as an int.
-- tests/embed/luajit_test.lua holds these declarations to the headers.
local ffi = require "ffi"

ffi.cdef [[
enum { SKULK_OK = 0, SKULK_GONE = 2, SKULK_NOT_FOUND = 3, SKULK_LIMIT = 5,
  SKULK_NO_MEMORY = 6, SKULK_BUSY = 7, SKULK_IO = 9 };
enum { SKULK_NIL, SKULK_BOOLEAN, SKULK_INTEGER, SKULK_NUMBER, SKULK_STRING,
  SKULK_POINT, SKULK_AGENT, SKULK_TABLE, SKULK_OBJECT, SKULK_HANDLE };
enum { SKULK_UP_Y = 1 };
enum { SKULK_EDIT_LINK = 3, SKULK_EDIT_PIECE = 4 };
typedef int skulk_cell;
typedef int skulk_edit_kind;
typedef struct skulk_world skulk_world;
typedef struct skulk_level skulk_level;
typedef struct skulk_piece skulk_piece;
typedef struct skulk_scene skulk_scene;
typedef struct skulk_scripts skulk_scripts;
typedef struct skulk_entry skulk_entry;
typedef struct { int status; char message[1024]; } skulk_error;
typedef struct { double x, y, z; } skulk_vec;
typedef struct { uint64_t serial; uint32_t slot, world; } skulk_agent;
typedef struct { uint64_t serial; uint32_t world; } skulk_obstacle;
typedef struct { uint64_t serial; uint32_t world; } skulk_edit;
typedef struct {
  size_t size; const char *name; skulk_vec from, to; double cost; bool both_ways; const char *action;
  size_t capacity;
} skulk_link;
typedef struct { uint64_t serial; uint32_t world; } skulk_request;
typedef struct { void *reallocate, *user; } skulk_allocator;
typedef struct { void *data; size_t size; skulk_allocator allocator; } skulk_bytes;
typedef struct { int (*read)(void *, const char *, skulk_bytes *); void *user; } skulk_files;
typedef struct { const skulk_vec *points; size_t count; } skulk_shape;
typedef struct {
  int kind;
  union {
    bool boolean; int64_t integer; double number; skulk_vec point; skulk_agent agent; uint32_t object;
    struct { const char *text; size_t length; } string;
    struct { const skulk_entry *entries; size_t count; } table;
    struct { const char *type; uint64_t id; } handle;
  } as;
} skulk_value;
struct skulk_entry { skulk_value key, value; };
typedef struct {
  size_t size; bool has_body; skulk_vec at; const char *behaviour, *tag;
  const skulk_entry *fields; size_t field_count;
} skulk_spawn;
typedef struct { size_t size; int kind; skulk_agent target; skulk_vec point; double distance; } skulk_move;
typedef struct {
  size_t size; double speed, stop_distance; bool pass; const skulk_vec *points; size_t point_count;
  double pause; bool back_and_forth; double most; int circle;
} skulk_move_options;
typedef struct { size_t size; double radius; skulk_value costs; } skulk_path_options;
typedef struct {
  size_t size; int blocks; double height; skulk_agent owner; double cost;
} skulk_obstacle_options;
typedef struct { skulk_agent agent; skulk_vec point; } skulk_place;
typedef struct {
  size_t size; const skulk_place *around; double beyond, within; const skulk_place *hidden_from, *seen_from;
  size_t hidden_from_count, seen_from_count; double apart; int prefer; double radius; skulk_value costs;
} skulk_point_options;
typedef struct {
  const skulk_vec *points; size_t count; double length, cost; bool complete; const char *const *links;
} skulk_path;
typedef struct {
  int kind; bool has_position; double time; skulk_agent agent; const char *tag; skulk_vec position;
  const char *from, *to, *name; skulk_value data; skulk_agent sender; uint64_t action; const char *message;
} skulk_event;
typedef struct {
  size_t size; skulk_allocator allocator; skulk_files files; bool has_seed; uint64_t seed; int watch;
  uint32_t threads; bool level_only; void *progress, *progress_user; uint32_t edition; void *note, *note_user;
  int keep_tracks;
} skulk_scene_options;
typedef struct {
  skulk_world *world; skulk_agent agent; void *user; const skulk_value *arguments; size_t count;
  skulk_value result; const skulk_value *more; size_t more_count; const char *error;
} skulk_host_call;
typedef struct {
  size_t size; const char *sense; skulk_agent agent; skulk_vec position, velocity; double awareness, age;
  int by;
} skulk_memory;
typedef struct {
  size_t size; skulk_agent agent; const char *const *tags; size_t tag_count; double radius;
} skulk_audience;
typedef struct { size_t size; skulk_agent from; skulk_value data; bool by_path; } skulk_noise_options;
typedef struct {
  size_t size; const char *name; skulk_vec position; double loudness; skulk_agent from; skulk_value data;
} skulk_heard;

void skulk_bytes_free(skulk_bytes *);
const char *skulk_version(void);
skulk_vec skulk_direction(double);
const char *skulk_event_kind_name(int);
int skulk_scene_open(const char *, const skulk_scene_options *, skulk_scene **, skulk_error *);
int skulk_scene_close(skulk_scene *);
skulk_world *skulk_scene_world(const skulk_scene *);
skulk_scripts *skulk_scene_scripts(const skulk_scene *);
const skulk_level *skulk_scene_level(const skulk_scene *);
int skulk_scripts_reload(skulk_scripts *);
int skulk_scripts_add_function(skulk_scripts *, const char *, void (*)(skulk_host_call *), void *);
int skulk_scripts_add_type(skulk_scripts *, const char *);
int skulk_scripts_add_method(
  skulk_scripts *, const char *, const char *, void (*)(skulk_host_call *), void *);
int skulk_scripts_set_stamps(skulk_scripts *, uint64_t (*)(void *, const char *));
uint64_t skulk_file_stamp(const char *);

const char *skulk_world_error(const skulk_world *);
uint32_t skulk_world_edition(const skulk_world *);
int skulk_world_up(const skulk_world *);
double skulk_world_time(const skulk_world *);
int skulk_world_populate(skulk_world *, const skulk_level *);
int skulk_world_step(skulk_world *, double);
const skulk_event *skulk_world_next_event(skulk_world *);
int skulk_world_open_actions(skulk_world *, uint64_t *, size_t, size_t *);
int skulk_world_finish(skulk_world *, uint64_t, skulk_value);
int skulk_world_noise_with(skulk_world *, const char *, skulk_vec, double, const skulk_noise_options *);
int skulk_world_save(skulk_world *, skulk_bytes *);
int skulk_world_load(skulk_world *, const void *, size_t);
int skulk_world_hash(skulk_world *, uint64_t *);
int skulk_world_path(skulk_world *, skulk_vec, skulk_vec, const skulk_path_options *, const skulk_path **);
int skulk_world_prepare_paths(skulk_world *, double);
int skulk_world_prepare_paths_slice(skulk_world *, double, double, double *);
int skulk_world_request_path(
  skulk_world *, skulk_vec, skulk_vec, const skulk_path_options *, skulk_request *);
int skulk_world_request(skulk_world *, uint64_t, skulk_request *);
int skulk_request_poll(skulk_world *, skulk_request, const skulk_path **);
int skulk_request_cancel(skulk_world *, skulk_request);
int skulk_world_snap(skulk_world *, skulk_vec, double, skulk_vec *);
int skulk_world_random_point(skulk_world *, double, skulk_vec *);
int skulk_world_pick_point(skulk_world *, const skulk_point_options *, skulk_vec *, bool *);
int skulk_world_raycast(skulk_world *, skulk_vec, skulk_vec, bool *, skulk_vec *);
int skulk_world_bounds(skulk_world *, skulk_vec *, skulk_vec *);
int skulk_world_find(skulk_world *, const char *, skulk_agent *, size_t, size_t *);
int skulk_world_within(skulk_world *, skulk_vec, double, const char *, skulk_agent *, size_t, size_t *);
int skulk_world_find_any(skulk_world *, const char *const *, size_t, skulk_agent *, size_t, size_t *);
int skulk_world_within_any(
  skulk_world *, skulk_vec, double, const char *const *, size_t, skulk_agent *, size_t, size_t *);
int skulk_world_set_cost(skulk_world *, const char *, skulk_value);
int skulk_world_agent(skulk_world *, uint64_t, skulk_agent *);
int skulk_world_obstacle(skulk_world *, uint64_t, skulk_obstacle *);
int skulk_obstacle_add_with(skulk_world *, skulk_shape, const skulk_obstacle_options *, skulk_obstacle *);
int skulk_obstacle_owner(skulk_world *, skulk_obstacle, skulk_agent *);
int skulk_path_obstacles(skulk_world *, const skulk_path *, const skulk_obstacle **, size_t *);
int skulk_obstacle_move(skulk_world *, skulk_obstacle, skulk_shape);
int skulk_obstacle_remove(skulk_world *, skulk_obstacle);
int skulk_world_add_floor(skulk_world *, skulk_shape, skulk_edit *);
int skulk_world_add_pit(skulk_world *, skulk_shape, skulk_edit *);
int skulk_world_add_area(skulk_world *, const char *, skulk_shape, double, skulk_edit *);
int skulk_world_add_link(skulk_world *, const skulk_link *, skulk_edit *);
int skulk_world_add_piece(skulk_world *, skulk_piece *, skulk_vec, skulk_edit *);
int skulk_world_set_piece_source(skulk_world *, skulk_piece *(*)(void *, const char *), void *);
int skulk_piece_read(const char *, const skulk_scene_options *, const char *, skulk_piece **, skulk_error *);
void skulk_piece_destroy(skulk_piece *);
int skulk_world_edit(skulk_world *, uint64_t, skulk_edit *);
int skulk_edit_get_kind(skulk_world *, skulk_edit, skulk_edit_kind *);
int skulk_edit_move(skulk_world *, skulk_edit, skulk_shape);
int skulk_edit_move_link(skulk_world *, skulk_edit, skulk_vec, skulk_vec);
int skulk_edit_move_piece(skulk_world *, skulk_edit, skulk_vec);
int skulk_edit_remove(skulk_world *, skulk_edit);
int skulk_world_set_cell(skulk_world *, int32_t, int32_t, skulk_cell);
int skulk_world_cell(skulk_world *, int32_t, int32_t, skulk_cell *);

int skulk_agent_spawn(skulk_world *, const skulk_spawn *, skulk_agent *);
bool skulk_agent_is(const skulk_world *, skulk_agent, skulk_agent);
uint32_t skulk_agent_edition(const skulk_world *, skulk_agent);
int skulk_agent_hold(skulk_world *, skulk_agent);
int skulk_agent_let_go(skulk_world *, skulk_agent);
int skulk_agent_get(skulk_world *, skulk_agent, const char *, skulk_value *);
int skulk_agent_set(skulk_world *, skulk_agent, const char *, skulk_value);
int skulk_agent_move_with(skulk_world *, skulk_agent, const skulk_move *, const skulk_move_options *);
int skulk_agent_stop(skulk_world *, skulk_agent);
int skulk_agent_release(skulk_world *, skulk_agent);
int skulk_agent_remove(skulk_world *, skulk_agent);
int skulk_agent_teleport(skulk_world *, skulk_agent, skulk_vec);
int skulk_agent_face(skulk_world *, skulk_agent, skulk_vec);
int skulk_agent_set_position(skulk_world *, skulk_agent, skulk_vec, const skulk_vec *, const skulk_vec *);
int skulk_agent_distance(skulk_world *, skulk_agent, skulk_agent, double *);
int skulk_agent_distance_to(skulk_world *, skulk_agent, skulk_vec, double *);
int skulk_agent_can_see(skulk_world *, skulk_agent, skulk_agent, bool *);
int skulk_agent_can_see_point(skulk_world *, skulk_agent, skulk_vec, bool *);
int skulk_agent_recall(skulk_world *, skulk_agent, const char *, skulk_memory *);
int skulk_agent_tell(skulk_world *, skulk_agent, const skulk_audience *, const char *, bool *);
int skulk_agent_heard(skulk_world *, skulk_agent, skulk_heard *);
int skulk_agent_claim(skulk_world *, skulk_agent, skulk_agent, bool *);
int skulk_agent_send(skulk_world *, skulk_agent, const char *, skulk_value);
int skulk_agent_emit(skulk_world *, skulk_agent, const char *, skulk_value);
int skulk_agent_log(skulk_world *, skulk_agent, const char *);
int skulk_agent_go(skulk_world *, skulk_agent, const char *);
int skulk_agent_occupy(skulk_world *, skulk_agent, skulk_agent, const char *, int64_t, bool *);
int skulk_agent_vacate(skulk_world *, skulk_agent, skulk_agent, const char *, bool *);
int skulk_agent_occupants(skulk_world *, skulk_agent, const char *, skulk_agent *, size_t, size_t *);
int skulk_agent_queue_for(skulk_world *, skulk_agent, const char *, skulk_agent *, size_t, size_t *);
int skulk_agent_place_in_queue(skulk_world *, skulk_agent, skulk_agent, const char *, size_t *);
int skulk_agent_push(skulk_world *, skulk_agent, skulk_vec, double);
int skulk_agent_look_at(skulk_world *, skulk_agent, skulk_value);
int skulk_agent_set_pace(skulk_world *, skulk_agent, double);
int skulk_agent_set_pace_for(skulk_world *, skulk_agent, double, double);
int skulk_agent_set_flying(skulk_world *, skulk_agent, bool);
int skulk_world_sweep(skulk_world *, skulk_vec, skulk_vec, double, bool *, skulk_vec *);
int skulk_world_area_at(skulk_world *, skulk_vec, const char **);
int skulk_world_tagged_positions(skulk_world *, const char *, skulk_agent *, skulk_vec *, size_t, size_t *);
double skulk_world_dt(const skulk_world *);
int skulk_agent_set_user_data(skulk_world *, skulk_agent, uint64_t);
uint64_t skulk_agent_user_data(const skulk_world *, skulk_agent);
int skulk_world_set_positions(
  skulk_world *, const skulk_agent *, size_t, const skulk_vec *, const skulk_vec *, const skulk_vec *);
int skulk_world_desired_velocities(skulk_world *, const skulk_agent *, size_t, skulk_vec *);

typedef struct {
  const char *text, *why, *where, *state, *go; uint32_t depth; bool holds, is_known;
} skulk_verdict;
typedef struct {
  size_t size; const skulk_vec *points; size_t point_count; const char *text; uint32_t colour; double seconds;
} skulk_sketch;
typedef struct { size_t size; uint32_t port; bool has_socket; const char *token; } skulk_listen_options;
int skulk_agent_explain(skulk_world *, skulk_agent, const skulk_verdict **, size_t *);
void skulk_sketch_init(skulk_sketch *);
uint32_t skulk_colour(const char *);
int skulk_agent_draw(skulk_world *, skulk_agent, const skulk_sketch *);
void skulk_listen_options_init(skulk_listen_options *);
int skulk_world_listen(skulk_world *, const skulk_listen_options *, const char **);
int skulk_world_stop_listening(skulk_world *);
int skulk_world_relay(skulk_world *, const void *, size_t, const void **, size_t *);
int skulk_world_end_relay(skulk_world *);
]]

local open_library = require "skulk.loader"
return open_library()
