-- Generated from Skulk's headers by `make bindings`. Do not edit it.
require("ffi").cdef [[
enum { SKULK_MOST_TYPE_BYTES=63 };
typedef int skulk_status; enum { SKULK_OK=0, SKULK_INVALID=1, SKULK_GONE=2, SKULK_NOT_FOUND=3,
  SKULK_BAD_DATA=4, SKULK_LIMIT=5, SKULK_NO_MEMORY=6, SKULK_BUSY=7, SKULK_UNSUPPORTED=8, SKULK_IO=9 };
typedef int skulk_kind; enum { SKULK_NIL=0, SKULK_BOOLEAN=1, SKULK_INTEGER=2, SKULK_NUMBER=3, SKULK_STRING=4,
  SKULK_POINT=5, SKULK_AGENT=6, SKULK_TABLE=7, SKULK_OBJECT=8, SKULK_HANDLE=9 };
typedef int skulk_up; enum { SKULK_UP_Z=0, SKULK_UP_Y=1 };
typedef int skulk_cell; enum { SKULK_CELL_WALL=0, SKULK_CELL_FLOOR=1, SKULK_CELL_PIT=2 };
typedef int skulk_event_kind; enum { SKULK_EVENT_STATE=0, SKULK_EVENT_EMIT=1, SKULK_EVENT_ACTION=2,
  SKULK_EVENT_CANCELLED=3, SKULK_EVENT_MESSAGE=4, SKULK_EVENT_SPAWNED=5, SKULK_EVENT_REMOVED=6,
  SKULK_EVENT_ARRIVED=7, SKULK_EVENT_LOG=8, SKULK_EVENT_ERROR=9, SKULK_EVENT_RELOAD=10,
  SKULK_EVENT_TRAPPED=11, SKULK_EVENT_UNGROUNDED=12 };
typedef int skulk_move_kind; enum { SKULK_MOVE_TO=0, SKULK_MOVE_FOLLOW=1, SKULK_MOVE_ESCORT=2,
  SKULK_MOVE_FLEE=3, SKULK_MOVE_WANDER=4, SKULK_MOVE_PATROL=5, SKULK_MOVE_KEEP_RANGE=6, SKULK_MOVE_DASH=7 };
typedef int skulk_part; enum { SKULK_PART_FLOOR=1, SKULK_PART_AREA=2, SKULK_PART_PIT=4, SKULK_PART_OBSTACLE=8,
  SKULK_PART_MESH=16, SKULK_PART_WALL=32, SKULK_PART_LINK=64, SKULK_PART_SIGHT=128, SKULK_PART_RANGE=256,
  SKULK_PART_PATH=512, SKULK_PART_CLAIM=1024, SKULK_PART_VELOCITY=2048, SKULK_PART_BODY=4096,
  SKULK_PARTS_OF_LEVEL=127, SKULK_PARTS_OF_AGENTS=8064, SKULK_PART_SLOT=8192, SKULK_PART_QUEUE=16384,
  SKULK_PART_AWARENESS=32768, SKULK_PART_MEMORY=65536, SKULK_PART_NOISE=131072, SKULK_PART_POINT=262144,
  SKULK_PART_WEIGHED=524288, SKULK_PART_OUTLINE=1048576, SKULK_PART_SKETCH=2097152, SKULK_PART_TEXT=4194304 };
typedef int skulk_edit_kind; enum { SKULK_EDIT_FLOOR=0, SKULK_EDIT_PIT=1, SKULK_EDIT_AREA=2,
  SKULK_EDIT_LINK=3, SKULK_EDIT_PIECE=4 };
typedef int skulk_call_kind; enum { SKULK_CALL_ENTER=0, SKULK_CALL_EXIT=1, SKULK_CALL_HANDLER=2,
  SKULK_CALL_TEST=3, SKULK_CALL_START=4, SKULK_CALL_RESUME=5, SKULK_CALL_CANCEL=6 };
typedef int skulk_when; enum { SKULK_WHEN_AFTER=0, SKULK_WHEN_NEAR=1, SKULK_WHEN_SEES=2, SKULK_WHEN_HEARS=3,
  SKULK_WHEN_WITHIN=4, SKULK_WHEN_BEYOND=5, SKULK_WHEN_HIDDEN=6, SKULK_WHEN_EVENT=7, SKULK_WHEN_TEST=8,
  SKULK_WHEN_ANY=9, SKULK_WHEN_ALL=10, SKULK_WHEN_HELD=11, SKULK_WHEN_NOT=12, SKULK_WHEN_AWARE=13,
  SKULK_WHEN_VISIBLE=14, SKULK_WHEN_REACHES=15, SKULK_WHEN_BELOW=16, SKULK_WHEN_ABOVE=17, SKULK_WHEN_IS=18,
  SKULK_WHEN_INSIDE=19, SKULK_WHEN_WITH_OPTIONS=20 };
typedef int skulk_origin; enum { SKULK_FROM_OWN=0, SKULK_FROM_SPAWN=1, SKULK_FROM_PARAMS=2,
  SKULK_FROM_DEFAULT=3 };
typedef int skulk_milestone; enum { SKULK_MILESTONE_STATE=0, SKULK_MILESTONE_FAULT=1, SKULK_MILESTONE_LOG=2 };
typedef int skulk_blocks; enum { SKULK_BLOCKS_ALL=0, SKULK_BLOCKS_FEET=1, SKULK_BLOCKS_EYES=2 };
typedef int skulk_preference; enum { SKULK_PREFER_NEAR=0, SKULK_PREFER_FAR=1, SKULK_PREFER_NONE=2 };
typedef int skulk_sensed_by; enum { SKULK_BY_SIGHT=0, SKULK_BY_HEARING=1, SKULK_BY_TOLD=2 };
typedef int skulk_note_kind; enum { SKULK_NOTE_WARNING=0, SKULK_NOTE_DETAIL=1 };
typedef int skulk_debugger_phase; enum { SKULK_DEBUGGER_CONFIGURING=0, SKULK_DEBUGGER_RUNNING=1,
  SKULK_DEBUGGER_STOPPED=2, SKULK_DEBUGGER_REWINDING=3, SKULK_DEBUGGER_SEEKING=4, SKULK_DEBUGGER_ENDED=5 };
typedef struct skulk_error skulk_error;
typedef struct skulk_vec skulk_vec;
typedef struct skulk_agent skulk_agent;
typedef struct skulk_allocator skulk_allocator;
typedef struct skulk_bytes skulk_bytes;
typedef struct skulk_files skulk_files;
typedef struct skulk_jobs skulk_jobs;
typedef struct skulk_value skulk_value;
typedef struct skulk_entry skulk_entry;
typedef struct skulk_spawn skulk_spawn;
typedef struct skulk_level skulk_level;
typedef struct skulk_level_options skulk_level_options;
typedef struct skulk_shape skulk_shape;
typedef struct skulk_link skulk_link;
typedef struct skulk_grid skulk_grid;
typedef struct skulk_faces skulk_faces;
typedef struct skulk_world skulk_world;
typedef struct skulk_world_options skulk_world_options;
typedef struct skulk_event skulk_event;
typedef struct skulk_agent_view skulk_agent_view;
typedef struct skulk_move skulk_move;
typedef struct skulk_verdict skulk_verdict;
typedef struct skulk_sketch skulk_sketch;
typedef struct skulk_observer skulk_observer;
typedef struct skulk_mark skulk_mark;
typedef struct skulk_draw_options skulk_draw_options;
typedef struct skulk_edit skulk_edit;
typedef struct skulk_piece skulk_piece;
typedef struct skulk_path_options skulk_path_options;
typedef struct skulk_path skulk_path;
typedef struct skulk_request skulk_request;
typedef struct skulk_obstacle skulk_obstacle;
typedef struct skulk_call skulk_call;
typedef struct skulk_code skulk_code;
typedef struct skulk_amount skulk_amount;
typedef struct skulk_condition skulk_condition;
typedef struct skulk_rule skulk_rule;
typedef struct skulk_handler skulk_handler;
typedef struct skulk_mention skulk_mention;
typedef struct skulk_state skulk_state;
typedef struct skulk_state_params skulk_state_params;
typedef struct skulk_behaviour skulk_behaviour;
typedef struct skulk_packing skulk_packing;
typedef struct skulk_engine skulk_engine;
typedef struct skulk_field_view skulk_field_view;
typedef struct skulk_track_view skulk_track_view;
typedef struct skulk_range_view skulk_range_view;
typedef struct skulk_state_view skulk_state_view;
typedef struct skulk_edge_view skulk_edge_view;
typedef struct skulk_timing_view skulk_timing_view;
typedef struct skulk_kept_track skulk_kept_track;
typedef struct skulk_keeping skulk_keeping;
typedef struct skulk_keeper skulk_keeper;
typedef struct skulk_engine_track skulk_engine_track;
typedef struct skulk_obstacle_options skulk_obstacle_options;
typedef struct skulk_place skulk_place;
typedef struct skulk_point_options skulk_point_options;
typedef struct skulk_sense skulk_sense;
typedef struct skulk_memory skulk_memory;
typedef struct skulk_audience skulk_audience;
typedef struct skulk_noise_options skulk_noise_options;
typedef struct skulk_heard skulk_heard;
typedef struct skulk_condition_options skulk_condition_options;
typedef struct skulk_sense_view skulk_sense_view;
typedef struct skulk_noise_view skulk_noise_view;
typedef struct skulk_slot_view skulk_slot_view;
typedef struct skulk_move_options skulk_move_options;
typedef struct skulk_agent_status skulk_agent_status;
typedef struct skulk_listen_options skulk_listen_options;
typedef struct skulk_material_area skulk_material_area;
typedef struct skulk_read_options skulk_read_options;
typedef struct skulk_scripts skulk_scripts;
typedef struct skulk_scripts_options skulk_scripts_options;
typedef struct skulk_host_call skulk_host_call;
typedef struct skulk_debugger skulk_debugger;
typedef struct skulk_debugger_options skulk_debugger_options;
typedef struct skulk_scene skulk_scene;
typedef struct skulk_scene_options skulk_scene_options;
struct skulk_error { skulk_status status; char message[1024]; };
struct skulk_vec { double x; double y; double z; };
struct skulk_agent { uint64_t serial; uint32_t slot; uint32_t world; };
struct skulk_allocator { void *(*reallocate)(void *, void *, size_t); void *user; };
struct skulk_bytes { void *data; size_t size; skulk_allocator allocator; };
struct skulk_files { skulk_status (*read)(void *, const char *, skulk_bytes *); void *user; };
struct skulk_jobs { void (*run)(void *, void (*)(void *, uint32_t), void *, uint32_t); void *user;
  uint32_t threads; };
struct skulk_value { skulk_kind kind; union { bool boolean; int64_t integer; double number;
  struct { const char *text; size_t length; } string; skulk_vec point; skulk_agent agent;
  struct { const skulk_entry *entries; size_t count; } table; uint32_t object; struct { const char *type;
  uint64_t id; } handle; } as; };
struct skulk_entry { skulk_value key; skulk_value value; };
struct skulk_spawn { size_t size; bool has_body; skulk_vec at; const char *behaviour; const char *tag;
  const skulk_entry *fields; size_t field_count; };
struct skulk_level_options { size_t size; skulk_allocator allocator; skulk_up up; double max_climb; };
struct skulk_shape { const skulk_vec *points; size_t count; };
struct skulk_link { size_t size; const char *name; skulk_vec from; skulk_vec to; double cost; bool both_ways;
  const char *action; size_t capacity; };
struct skulk_grid { const uint8_t *cells; size_t width; size_t depth; skulk_vec origin; double cell_width;
  double cell_depth; };
struct skulk_faces { const skulk_vec *vertices; size_t vertex_count; const uint32_t *indices;
  const uint32_t *sizes; size_t face_count; };
struct skulk_world_options { size_t size; skulk_allocator allocator; uint64_t seed; skulk_jobs jobs;
  bool (*sight)(void *, skulk_vec, skulk_vec); void *sight_user; uint32_t edition; };
struct skulk_event { skulk_event_kind kind; bool has_position; double time; skulk_agent agent;
  const char *tag; skulk_vec position; const char *from; const char *to; const char *name; skulk_value data;
  skulk_agent sender; uint64_t action; const char *message; };
struct skulk_agent_view { size_t size; skulk_agent id; const char *tag; const char *behaviour;
  const char *state; double state_time; skulk_agent target; skulk_vec position; skulk_vec velocity;
  skulk_vec facing; skulk_vec desired_velocity; double radius; bool exists; bool has_body; bool is_final;
  bool is_faulted; bool is_moving; bool has_claim; };
struct skulk_move { size_t size; skulk_move_kind kind; skulk_agent target; skulk_vec point; double distance;
  };
struct skulk_verdict { const char *text; const char *why; const char *where; const char *state;
  const char *go; uint32_t depth; bool holds; bool is_known; };
struct skulk_sketch { size_t size; const skulk_vec *points; size_t point_count; const char *text;
  uint32_t colour; double seconds; };
struct skulk_observer { size_t size; void *user; bool (*before_step)(void *); void (*event)(void *,
  const skulk_event *); void (*close)(void *); };
struct skulk_mark { skulk_part part; uint32_t colour; skulk_agent agent; const char *name; };
struct skulk_draw_options { size_t size; uint32_t parts; skulk_vec low; skulk_vec high; double radius;
  const skulk_agent *agents; size_t agent_count; void (*line)(void *, const skulk_vec *, const skulk_mark *);
  void (*triangle)(void *, const skulk_vec *, const skulk_mark *); void *user; };
struct skulk_edit { uint64_t serial; uint32_t world; };
struct skulk_path_options { size_t size; double radius; skulk_value costs; };
struct skulk_path { const skulk_vec *points; size_t count; double length; double cost; bool complete;
  const char *const *links; };
struct skulk_request { uint64_t serial; uint32_t world; };
struct skulk_obstacle { uint64_t serial; uint32_t world; };
struct skulk_call { skulk_call_kind kind; skulk_world *world; skulk_agent agent; void *user;
  skulk_value value; const char *reason; skulk_agent sender; uintptr_t memory; uint64_t budget; uint64_t work;
  };
struct skulk_code { void (*function)(skulk_call *); void *user; const char *where; };
struct skulk_amount { double number; const char *field; };
struct skulk_condition { skulk_when kind; bool claim; const char *name; skulk_amount amount; skulk_code test;
  const skulk_condition *parts; size_t part_count; };
struct skulk_rule { skulk_condition when; const char *go; const char *where; };
struct skulk_handler { const char *event; skulk_code code; };
struct skulk_mention { const char *state; const char *label; const char *where; };
struct skulk_state { const char *name; const char *where; bool is_final; skulk_code enter; skulk_code exit;
  const skulk_handler *handlers; size_t handler_count; const skulk_rule *rules; size_t rule_count;
  const skulk_code *tracks; size_t track_count; const skulk_state *states; size_t state_count;
  const char *start; const skulk_mention *mentions; size_t mention_count; };
struct skulk_state_params { const char *state; const skulk_entry *params; size_t param_count; };
struct skulk_behaviour { size_t size; skulk_state root; const skulk_entry *params; size_t param_count;
  bool keeps_sight; skulk_value anchor; uint32_t edition; const skulk_sense *senses; size_t sense_count;
  const skulk_state_params *state_params; size_t state_params_count; const skulk_handler *links;
  size_t link_count; };
struct skulk_packing { const uint32_t *objects; size_t count; bool lenient; size_t culprit; skulk_bytes bytes;
  };
struct skulk_engine { size_t size; void *user; uint64_t agent_budget; uint64_t step_budget;
  size_t memory_budget; skulk_status (*load)(void *, const char *, skulk_error *); void (*before_step)(void *,
  double); void (*after_step)(void *); skulk_status (*before_load)(void *, skulk_error *);
  void (*after_load)(void *, bool); void (*retain)(void *, uint32_t); void (*release)(void *, uint32_t);
  skulk_status (*copy_out)(void *, uint32_t, skulk_value *, uint64_t *, skulk_error *);
  skulk_status (*pack)(void *, skulk_packing *, skulk_error *); skulk_status (*unpack)(void *, const void *,
  size_t, uint32_t *, size_t, skulk_error *); void (*locate)(void *, uintptr_t, char *, size_t);
  void (*function)(skulk_call *); void (*close)(void *); void (*locate_code)(void *, void *, char *, size_t);
  };
struct skulk_field_view { const char *name; skulk_value value; skulk_origin origin; };
struct skulk_track_view { const char *state; const char *where; const char *what; uint32_t depth; };
struct skulk_range_view { skulk_when kind; double radius; const char *field; const char *go; };
struct skulk_state_view { const char *name; const char *parent; const char *start; const char *where;
  uint32_t depth; bool is_final; };
struct skulk_edge_view { const char *from; const char *to; const char *label; const char *where; bool is_rule;
  };
struct skulk_timing_view { const char *name; bool is_behaviour; double seconds; uint64_t count; };
struct skulk_kept_track { uintptr_t memory; const skulk_condition *condition; const char *problem; };
struct skulk_keeping { uint32_t *objects; size_t object_count; void **codes; size_t code_count;
  skulk_kept_track *tracks; size_t track_count; bool is_hash; bool is_edited; size_t culprit_object;
  size_t culprit_track; skulk_bytes bytes; };
struct skulk_keeper { size_t size; bool (*is_on)(void *); skulk_status (*pack)(void *, skulk_keeping *,
  skulk_error *); skulk_status (*prepare)(void *, const void *, size_t, skulk_error *);
  skulk_status (*unpack)(void *, const void *, size_t, skulk_keeping *, skulk_error *);
  skulk_status (*carry_over)(void *, skulk_keeping *, skulk_error *); void (*note_restarts)(void *,
  const char *); void (*drop)(void *, uintptr_t); };
struct skulk_engine_track { const char *state; uintptr_t memory; uint32_t depth; bool is_running; };
struct skulk_obstacle_options { size_t size; skulk_blocks blocks; double height; skulk_agent owner;
  double cost; };
struct skulk_place { skulk_agent agent; skulk_vec point; };
struct skulk_point_options { size_t size; const skulk_place *around; double beyond; double within;
  const skulk_place *hidden_from; const skulk_place *seen_from; size_t hidden_from_count;
  size_t seen_from_count; double apart; skulk_preference prefer; double radius; skulk_value costs; };
struct skulk_sense { size_t size; const char *name; const char *where; const char *const *tags;
  size_t tag_count; const char *const *hears; size_t hears_count; skulk_amount sight; skulk_amount fov;
  skulk_amount fill; skulk_amount fade; const char *scale; };
struct skulk_memory { size_t size; const char *sense; skulk_agent agent; skulk_vec position;
  skulk_vec velocity; double awareness; double age; skulk_sensed_by by; };
struct skulk_audience { size_t size; skulk_agent agent; const char *const *tags; size_t tag_count;
  double radius; };
struct skulk_noise_options { size_t size; skulk_agent from; skulk_value data; bool by_path; };
struct skulk_heard { size_t size; const char *name; skulk_vec position; double loudness; skulk_agent from;
  skulk_value data; };
struct skulk_condition_options { size_t size; skulk_condition condition; const char *const *tags;
  size_t tag_count; skulk_code where; bool is_final; bool by_path; const char *vacant; const char *into;
  bool keeps_target; const char *of; skulk_value value; };
struct skulk_sense_view { const char *name; double sight; double fov; double awareness; };
struct skulk_noise_view { const char *name; skulk_vec position; double radius; double age; bool by_path; };
struct skulk_slot_view { const char *name; size_t capacity; size_t occupant_count; size_t queue_length; };
struct skulk_move_options { size_t size; double speed; double stop_distance; bool pass;
  const skulk_vec *points; size_t point_count; double pause; bool back_and_forth; double most; int circle; };
struct skulk_agent_status { size_t size; bool has_destination; skulk_vec destination; double remaining;
  const char *link; const char *fault; double pace; bool is_flying; };
struct skulk_listen_options { size_t size; uint32_t port; bool has_socket; const char *token; };
struct skulk_material_area { const char *material; const char *name; double cost; };
struct skulk_read_options { size_t size; skulk_allocator allocator; skulk_files files; skulk_up flat_up;
  const char *const *wall_layers; size_t wall_layer_count; skulk_up up; double cell_size; double agent_height;
  double max_climb; double max_slope; void (*progress)(void *, double); void *progress_user;
  void (*note)(void *, skulk_note_kind, const char *); void *note_user; uint32_t edition; uint32_t threads;
  const char *const *ignore_layers; size_t ignore_layer_count; const char *part;
  const skulk_material_area *areas_by_material; size_t material_count; double max_drop; double max_jump;
  double lowest_agent; bool has_clip; skulk_vec clip_low; skulk_vec clip_high; };
struct skulk_scripts_options { size_t size; skulk_files files; bool watch; bool trusted; size_t memory_limit;
  uint64_t agent_budget; uint64_t step_budget; int keep_tracks; };
struct skulk_host_call { skulk_world *world; skulk_agent agent; void *user; const skulk_value *arguments;
  size_t count; skulk_value result; const skulk_value *more; size_t more_count; const char *error; };
struct skulk_debugger_options { size_t size; skulk_allocator allocator; void (*send)(void *, const char *,
  size_t); bool (*wait)(void *); void *user; };
struct skulk_scene_options { size_t size; skulk_allocator allocator; skulk_files files; bool has_seed;
  uint64_t seed; int watch; uint32_t threads; bool level_only; void (*progress)(void *, double);
  void *progress_user; uint32_t edition; void (*note)(void *, skulk_note_kind, const char *); void *note_user;
  int keep_tracks; };
const char *skulk_version(void);
void skulk_bytes_free(skulk_bytes *);
skulk_value skulk_nil(void);
skulk_value skulk_boolean(bool);
skulk_value skulk_integer(int64_t);
skulk_value skulk_number(double);
skulk_value skulk_string(const char *);
skulk_value skulk_point(skulk_vec);
skulk_value skulk_agent_value(skulk_agent);
skulk_value skulk_table(const skulk_entry *, size_t);
skulk_value skulk_handle(const char *, uint64_t);
skulk_value skulk_value_get(skulk_value, const char *);
double skulk_value_number(skulk_value, double);
void skulk_spawn_init(skulk_spawn *);
void skulk_level_options_init(skulk_level_options *);
void skulk_link_init(skulk_link *);
void skulk_link_init_sized(skulk_link *, size_t);
skulk_status skulk_level_create(const skulk_level_options *, skulk_level **, skulk_error *);
void skulk_level_destroy(skulk_level *);
skulk_up skulk_level_up(const skulk_level *);
skulk_status skulk_level_add_floor(skulk_level *, skulk_shape, skulk_error *);
skulk_status skulk_level_add_wall(skulk_level *, skulk_shape, skulk_error *);
skulk_status skulk_level_add_pit(skulk_level *, skulk_shape, skulk_error *);
skulk_status skulk_level_add_area(skulk_level *, const char *, skulk_shape, double, skulk_error *);
skulk_status skulk_level_add_link(skulk_level *, const skulk_link *, skulk_error *);
skulk_status skulk_level_add_grid(skulk_level *, const skulk_grid *, skulk_error *);
skulk_status skulk_level_set_bounds(skulk_level *, skulk_vec, skulk_vec, skulk_error *);
skulk_status skulk_level_add_faces(skulk_level *, const skulk_faces *, skulk_error *);
skulk_status skulk_level_add_solids(skulk_level *, const skulk_faces *, skulk_error *);
skulk_status skulk_level_add_spawn(skulk_level *, const skulk_spawn *, skulk_error *);
size_t skulk_level_spawn_count(const skulk_level *);
const skulk_spawn *skulk_level_spawn(const skulk_level *, size_t);
bool skulk_level_find_wall(const skulk_level *, skulk_vec, size_t *);
size_t skulk_level_wall(const skulk_level *, size_t, skulk_vec *, size_t);
skulk_status skulk_level_move_wall(skulk_level *, size_t, skulk_vec, skulk_error *);
skulk_status skulk_level_accept_saves_of(skulk_level *, const skulk_level *, skulk_error *);
skulk_status skulk_level_bake(const skulk_level *, skulk_bytes *, skulk_error *);
skulk_status skulk_level_bake_prepared(const skulk_level *, const double *, size_t, skulk_bytes *,
  skulk_error *);
skulk_status skulk_level_unbake(const void *, size_t, const skulk_allocator *, skulk_level **, skulk_error *);
void skulk_world_options_init(skulk_world_options *);
void skulk_world_options_init_sized(skulk_world_options *, size_t);
skulk_status skulk_world_create(const skulk_level *, const skulk_world_options *, skulk_world **,
  skulk_error *);
skulk_status skulk_world_destroy(skulk_world *);
const char *skulk_world_error(const skulk_world *);
skulk_status skulk_world_populate(skulk_world *, const skulk_level *);
skulk_status skulk_world_set_level(skulk_world *, const skulk_level *);
skulk_status skulk_world_step(skulk_world *, double);
double skulk_world_time(const skulk_world *);
skulk_up skulk_world_up(const skulk_world *);
uint64_t skulk_world_seed(const skulk_world *);
uint32_t skulk_world_edition(const skulk_world *);
uint64_t skulk_world_random(skulk_world *);
const skulk_event *skulk_world_next_event(skulk_world *);
const char *skulk_event_kind_name(skulk_event_kind);
skulk_status skulk_world_finish(skulk_world *, uint64_t, skulk_value);
skulk_status skulk_world_open_actions(skulk_world *, uint64_t *, size_t, size_t *);
skulk_status skulk_world_noise(skulk_world *, const char *, skulk_vec, double);
skulk_status skulk_world_save(skulk_world *, skulk_bytes *);
skulk_status skulk_world_load(skulk_world *, const void *, size_t);
skulk_status skulk_world_hash(skulk_world *, uint64_t *);
skulk_status skulk_agent_spawn(skulk_world *, const skulk_spawn *, skulk_agent *);
skulk_status skulk_agent_remove(skulk_world *, skulk_agent);
bool skulk_agent_exists(const skulk_world *, skulk_agent);
bool skulk_agent_is(const skulk_world *, skulk_agent, skulk_agent);
uint32_t skulk_agent_edition(const skulk_world *, skulk_agent);
void skulk_agent_view_init(skulk_agent_view *);
skulk_status skulk_agent_read(skulk_world *, skulk_agent, skulk_agent_view *);
skulk_status skulk_world_positions(skulk_world *, skulk_agent *, skulk_vec *, size_t, size_t *);
skulk_status skulk_agent_get(skulk_world *, skulk_agent, const char *, skulk_value *);
skulk_status skulk_agent_set(skulk_world *, skulk_agent, const char *, skulk_value);
skulk_status skulk_agent_hold(skulk_world *, skulk_agent);
skulk_status skulk_agent_let_go(skulk_world *, skulk_agent);
skulk_status skulk_agent_set_destination(skulk_world *, skulk_agent, skulk_vec);
void skulk_move_init(skulk_move *);
skulk_status skulk_agent_move(skulk_world *, skulk_agent, const skulk_move *);
skulk_status skulk_agent_stop(skulk_world *, skulk_agent);
skulk_status skulk_agent_teleport(skulk_world *, skulk_agent, skulk_vec);
skulk_status skulk_agent_set_position(skulk_world *, skulk_agent, skulk_vec, const skulk_vec *,
  const skulk_vec *);
skulk_status skulk_agent_face(skulk_world *, skulk_agent, skulk_vec);
skulk_status skulk_agent_distance(skulk_world *, skulk_agent, skulk_agent, double *);
skulk_status skulk_agent_distance_to(skulk_world *, skulk_agent, skulk_vec, double *);
skulk_status skulk_agent_can_see(skulk_world *, skulk_agent, skulk_agent, bool *);
skulk_status skulk_agent_claim(skulk_world *, skulk_agent, skulk_agent, bool *);
skulk_status skulk_agent_release(skulk_world *, skulk_agent);
skulk_status skulk_agent_send(skulk_world *, skulk_agent, const char *, skulk_value);
skulk_status skulk_agent_emit(skulk_world *, skulk_agent, const char *, skulk_value);
skulk_status skulk_agent_log(skulk_world *, skulk_agent, const char *);
skulk_status skulk_agent_go(skulk_world *, skulk_agent, const char *);
skulk_status skulk_agent_explain(skulk_world *, skulk_agent, const skulk_verdict **, size_t *);
void skulk_sketch_init(skulk_sketch *);
uint32_t skulk_colour(const char *);
skulk_status skulk_agent_draw(skulk_world *, skulk_agent, const skulk_sketch *);
uint64_t skulk_inspect_level_version(const skulk_world *);
void skulk_observer_init(skulk_observer *);
skulk_status skulk_world_set_observer(skulk_world *, const skulk_observer *);
const skulk_observer *skulk_world_observer(const skulk_world *);
void skulk_draw_options_init(skulk_draw_options *);
skulk_status skulk_world_draw(skulk_world *, const skulk_draw_options *);
skulk_status skulk_world_add_floor(skulk_world *, skulk_shape, skulk_edit *);
skulk_status skulk_world_add_pit(skulk_world *, skulk_shape, skulk_edit *);
skulk_status skulk_world_add_area(skulk_world *, const char *, skulk_shape, double, skulk_edit *);
skulk_status skulk_world_add_link(skulk_world *, const skulk_link *, skulk_edit *);
skulk_status skulk_piece_create(const skulk_level *, const char *, skulk_piece **, skulk_error *);
void skulk_piece_destroy(skulk_piece *);
skulk_status skulk_world_add_piece(skulk_world *, skulk_piece *, skulk_vec, skulk_edit *);
skulk_status skulk_world_set_piece_source(skulk_world *, skulk_piece *(*)(void *, const char *), void *);
skulk_status skulk_edit_move(skulk_world *, skulk_edit, skulk_shape);
skulk_status skulk_edit_move_link(skulk_world *, skulk_edit, skulk_vec, skulk_vec);
skulk_status skulk_edit_move_piece(skulk_world *, skulk_edit, skulk_vec);
skulk_status skulk_edit_remove(skulk_world *, skulk_edit);
skulk_status skulk_edit_get_kind(skulk_world *, skulk_edit, skulk_edit_kind *);
skulk_status skulk_world_edit(skulk_world *, uint64_t, skulk_edit *);
skulk_status skulk_world_set_cell(skulk_world *, int32_t, int32_t, skulk_cell);
skulk_status skulk_world_cell(skulk_world *, int32_t, int32_t, skulk_cell *);
void skulk_path_options_init(skulk_path_options *);
skulk_status skulk_world_path(skulk_world *, skulk_vec, skulk_vec, const skulk_path_options *,
  const skulk_path **);
skulk_status skulk_world_request_path(skulk_world *, skulk_vec, skulk_vec, const skulk_path_options *,
  skulk_request *);
skulk_status skulk_request_poll(skulk_world *, skulk_request, const skulk_path **);
skulk_status skulk_request_cancel(skulk_world *, skulk_request);
skulk_status skulk_world_request(skulk_world *, uint64_t, skulk_request *);
skulk_status skulk_world_prepare_paths(skulk_world *, double);
skulk_status skulk_world_prepare_paths_slice(skulk_world *, double, double, double *);
skulk_status skulk_world_snap(skulk_world *, skulk_vec, double, skulk_vec *);
skulk_status skulk_world_random_point(skulk_world *, double, skulk_vec *);
skulk_status skulk_world_raycast(skulk_world *, skulk_vec, skulk_vec, bool *, skulk_vec *);
skulk_status skulk_world_bounds(skulk_world *, skulk_vec *, skulk_vec *);
skulk_status skulk_world_find(skulk_world *, const char *, skulk_agent *, size_t, size_t *);
skulk_status skulk_world_within(skulk_world *, skulk_vec, double, const char *, skulk_agent *, size_t,
  size_t *);
skulk_status skulk_world_agent(skulk_world *, uint64_t, skulk_agent *);
skulk_status skulk_world_obstacle(skulk_world *, uint64_t, skulk_obstacle *);
skulk_status skulk_obstacle_add(skulk_world *, skulk_shape, skulk_obstacle *);
skulk_status skulk_obstacle_move(skulk_world *, skulk_obstacle, skulk_shape);
skulk_status skulk_obstacle_remove(skulk_world *, skulk_obstacle);
skulk_status skulk_world_set_cost(skulk_world *, const char *, skulk_value);
void skulk_behaviour_init(skulk_behaviour *);
void skulk_behaviour_init_sized(skulk_behaviour *, size_t);
skulk_status skulk_world_define(skulk_world *, const skulk_behaviour *, size_t);
skulk_status skulk_call_go(skulk_call *, const char *);
skulk_status skulk_call_give(skulk_call *, skulk_value);
skulk_status skulk_call_fail(skulk_call *, const char *);
skulk_status skulk_call_wait(skulk_call *, double);
skulk_status skulk_call_wait_for(skulk_call *, const skulk_condition *, double);
skulk_status skulk_call_move(skulk_call *, skulk_agent, const skulk_move *);
skulk_status skulk_call_act(skulk_call *, skulk_agent, const char *, skulk_value);
skulk_status skulk_call_request_path(skulk_call *, skulk_vec, skulk_vec, const skulk_path_options *);
skulk_status skulk_call_path(skulk_call *, const skulk_path **);
skulk_status skulk_call_branch(skulk_call *, const skulk_code *, size_t, bool);
void skulk_engine_init(skulk_engine *);
void skulk_engine_init_sized(skulk_engine *, size_t);
skulk_status skulk_engine_attach(skulk_world *, const skulk_engine *);
void *skulk_engine_user(const skulk_world *);
skulk_allocator skulk_engine_allocator(const skulk_world *);
bool skulk_engine_is_busy(const skulk_world *);
void skulk_engine_set_busy(skulk_world *, bool);
uint32_t skulk_engine_edition(const skulk_world *);
skulk_status skulk_engine_get(skulk_world *, skulk_agent, const char *, skulk_value *);
skulk_status skulk_engine_adopt(skulk_world *, skulk_agent, const char *, uint32_t);
void skulk_engine_mention(skulk_world *, skulk_agent);
skulk_agent skulk_engine_agent(const skulk_world *, uint64_t, uint32_t);
skulk_status skulk_engine_evict(skulk_world *, skulk_agent, const char *);
skulk_status skulk_engine_report(skulk_world *, skulk_event_kind, const char *);
skulk_status skulk_engine_fail(skulk_world *, const skulk_error *);
skulk_vec skulk_direction(double);
double skulk_angle(double, double);
const char *skulk_suggest(const char *, const char *const *, size_t);
skulk_status skulk_agent_set_user_data(skulk_world *, skulk_agent, uint64_t);
uint64_t skulk_agent_user_data(const skulk_world *, skulk_agent);
skulk_status skulk_world_set_positions(skulk_world *, const skulk_agent *, size_t, const skulk_vec *,
  const skulk_vec *, const skulk_vec *);
skulk_status skulk_world_desired_velocities(skulk_world *, const skulk_agent *, size_t, skulk_vec *);
skulk_status skulk_inspect_fields(skulk_world *, skulk_agent, void (*)(void *, const skulk_field_view *),
  void *);
skulk_status skulk_inspect_tracks(skulk_world *, skulk_agent, void (*)(void *, const skulk_track_view *),
  void *);
skulk_status skulk_inspect_ranges(skulk_world *, skulk_agent, void (*)(void *, const skulk_range_view *),
  void *);
skulk_status skulk_inspect_path(skulk_world *, skulk_agent, const skulk_vec **, size_t *);
skulk_status skulk_inspect_states(skulk_world *, const char *, void (*)(void *, const skulk_state_view *),
  void *);
skulk_status skulk_inspect_edges(skulk_world *, const char *, void (*)(void *, const skulk_edge_view *),
  void *);
skulk_status skulk_inspect_params(skulk_world *, const char *, void (*)(void *, const skulk_field_view *),
  void *);
skulk_status skulk_inspect_set_clock(skulk_world *, double (*)(void *), void *);
skulk_status skulk_inspect_timings(skulk_world *, void (*)(void *, const skulk_timing_view *), void *);
skulk_status skulk_engine_keep_tracks(skulk_world *, const skulk_keeper *);
const skulk_engine *skulk_engine_of(const skulk_world *);
skulk_status skulk_engine_set_monitor(skulk_world *, void (*)(void *, skulk_milestone, skulk_agent,
  const char *, const char *), void *);
skulk_status skulk_engine_tracks(skulk_world *, skulk_agent, void (*)(void *, const skulk_engine_track *),
  void *);
void skulk_obstacle_options_init_sized(skulk_obstacle_options *, size_t);
skulk_status skulk_obstacle_add_with(skulk_world *, skulk_shape, const skulk_obstacle_options *,
  skulk_obstacle *);
skulk_status skulk_obstacle_owner(skulk_world *, skulk_obstacle, skulk_agent *);
skulk_status skulk_path_obstacles(skulk_world *, const skulk_path *, const skulk_obstacle **, size_t *);
skulk_status skulk_call_obstacle(skulk_call *, skulk_obstacle *);
void skulk_point_options_init(skulk_point_options *);
skulk_status skulk_call_find_point(skulk_call *, skulk_agent, const skulk_point_options *);
skulk_status skulk_call_points(skulk_call *, const skulk_vec **, size_t *);
skulk_status skulk_agent_keep_point(skulk_world *, skulk_agent, skulk_vec, double, bool *);
skulk_status skulk_world_pick_point(skulk_world *, const skulk_point_options *, skulk_vec *, bool *);
void skulk_sense_init(skulk_sense *);
void skulk_memory_init(skulk_memory *);
skulk_status skulk_agent_recall(skulk_world *, skulk_agent, const char *, skulk_memory *);
void skulk_audience_init(skulk_audience *);
skulk_status skulk_agent_tell(skulk_world *, skulk_agent, const skulk_audience *, const char *, bool *);
skulk_status skulk_agent_can_see_point(skulk_world *, skulk_agent, skulk_vec, bool *);
void skulk_noise_options_init(skulk_noise_options *);
skulk_status skulk_world_noise_with(skulk_world *, const char *, skulk_vec, double,
  const skulk_noise_options *);
void skulk_heard_init(skulk_heard *);
skulk_status skulk_agent_heard(skulk_world *, skulk_agent, skulk_heard *);
void skulk_condition_options_init(skulk_condition_options *);
skulk_condition skulk_condition_with(const skulk_condition_options *);
skulk_status skulk_world_find_any(skulk_world *, const char *const *, size_t, skulk_agent *, size_t,
  size_t *);
skulk_status skulk_world_within_any(skulk_world *, skulk_vec, double, const char *const *, size_t,
  skulk_agent *, size_t, size_t *);
skulk_status skulk_inspect_senses(skulk_world *, skulk_agent, void (*)(void *, const skulk_sense_view *),
  void *);
skulk_status skulk_inspect_memories(skulk_world *, skulk_agent, void (*)(void *, const skulk_memory *),
  void *);
skulk_status skulk_inspect_noises(skulk_world *, void (*)(void *, const skulk_noise_view *), void *);
skulk_status skulk_call_occupy(skulk_call *, skulk_agent, skulk_agent, const char *, int64_t);
skulk_status skulk_agent_occupy(skulk_world *, skulk_agent, skulk_agent, const char *, int64_t, bool *);
skulk_status skulk_agent_vacate(skulk_world *, skulk_agent, skulk_agent, const char *, bool *);
skulk_status skulk_agent_occupants(skulk_world *, skulk_agent, const char *, skulk_agent *, size_t, size_t *);
skulk_status skulk_agent_queue_for(skulk_world *, skulk_agent, const char *, skulk_agent *, size_t, size_t *);
skulk_status skulk_agent_place_in_queue(skulk_world *, skulk_agent, skulk_agent, const char *, size_t *);
skulk_status skulk_inspect_slots(skulk_world *, skulk_agent, void (*)(void *, const skulk_slot_view *),
  void *);
void skulk_move_options_init(skulk_move_options *);
skulk_status skulk_agent_move_with(skulk_world *, skulk_agent, const skulk_move *,
  const skulk_move_options *);
skulk_status skulk_call_move_with(skulk_call *, skulk_agent, const skulk_move *, const skulk_move_options *);
skulk_status skulk_agent_push(skulk_world *, skulk_agent, skulk_vec, double);
skulk_status skulk_agent_look_at(skulk_world *, skulk_agent, skulk_value);
skulk_status skulk_agent_set_pace(skulk_world *, skulk_agent, double);
skulk_status skulk_agent_set_pace_for(skulk_world *, skulk_agent, double, double);
skulk_status skulk_agent_set_flying(skulk_world *, skulk_agent, bool);
void skulk_agent_status_init(skulk_agent_status *);
skulk_status skulk_agent_read_status(skulk_world *, skulk_agent, skulk_agent_status *);
skulk_status skulk_world_sweep(skulk_world *, skulk_vec, skulk_vec, double, bool *, skulk_vec *);
skulk_status skulk_world_area_at(skulk_world *, skulk_vec, const char **);
skulk_status skulk_world_tagged_positions(skulk_world *, const char *, skulk_agent *, skulk_vec *, size_t,
  size_t *);
double skulk_world_dt(const skulk_world *);
void skulk_listen_options_init(skulk_listen_options *);
skulk_status skulk_world_listen(skulk_world *, const skulk_listen_options *, const char **);
skulk_status skulk_world_stop_listening(skulk_world *);
skulk_status skulk_world_relay(skulk_world *, const void *, size_t, const void **, size_t *);
skulk_status skulk_world_end_relay(skulk_world *);
void skulk_read_options_init(skulk_read_options *);
void skulk_read_options_init_sized(skulk_read_options *, size_t);
skulk_status skulk_level_read(const char *, const skulk_read_options *, skulk_level **, skulk_error *);
skulk_status skulk_level_read_memory(const char *, const void *, size_t, const skulk_read_options *,
  skulk_level **, skulk_error *);
skulk_status skulk_level_read_geometry(const skulk_faces *, const skulk_read_options *, skulk_level **,
  skulk_error *);
void skulk_scripts_options_init(skulk_scripts_options *);
void skulk_scripts_options_init_sized(skulk_scripts_options *, size_t);
skulk_status skulk_scripts_open(skulk_world *, const char *, const skulk_scripts_options *, skulk_scripts **);
skulk_status skulk_scripts_add_source(skulk_scripts *, const char *, const char *);
skulk_status skulk_scripts_reload(skulk_scripts *);
bool skulk_scripts_keeps_tracks(const skulk_scripts *);
skulk_status skulk_scripts_add_function(skulk_scripts *, const char *, void (*)(skulk_host_call *), void *);
void skulk_debugger_options_init(skulk_debugger_options *);
skulk_status skulk_debugger_create(const skulk_debugger_options *, skulk_debugger **, skulk_error *);
void skulk_debugger_destroy(skulk_debugger *);
skulk_status skulk_debugger_watch(skulk_debugger *, skulk_world *, bool, skulk_error *);
skulk_status skulk_debugger_receive(skulk_debugger *, const char *, size_t);
skulk_debugger_phase skulk_debugger_get_phase(const skulk_debugger *);
skulk_status skulk_scripts_add_type(skulk_scripts *, const char *);
skulk_status skulk_scripts_add_method(skulk_scripts *, const char *, const char *,
  void (*)(skulk_host_call *), void *);
skulk_status skulk_scripts_add_module(skulk_scripts *, const char *, int (*)(struct lua_State *));
skulk_status skulk_scripts_set_stamps(skulk_scripts *, uint64_t (*)(void *, const char *));
uint64_t skulk_file_stamp(const char *);
void skulk_scene_options_init(skulk_scene_options *);
void skulk_scene_options_init_sized(skulk_scene_options *, size_t);
skulk_status skulk_scene_open(const char *, const skulk_scene_options *, skulk_scene **, skulk_error *);
skulk_status skulk_piece_read(const char *, const skulk_scene_options *, const char *, skulk_piece **,
  skulk_error *);
skulk_status skulk_scene_close(skulk_scene *);
skulk_world *skulk_scene_world(const skulk_scene *);
skulk_scripts *skulk_scene_scripts(const skulk_scene *);
const skulk_level *skulk_scene_level(const skulk_scene *);
size_t skulk_scene_spawn_count(const skulk_scene *);
const skulk_spawn *skulk_scene_spawn(const skulk_scene *, size_t);
const char *skulk_scene_folder(const skulk_scene *);
const char *skulk_scene_title(const skulk_scene *);
]]
