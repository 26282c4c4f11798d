// Generated from Skulk's headers by `make bindings`. Do not edit it.
import type { Address, Memory } from "./memory.js";

export const SKULK_MOST_TYPE_BYTES = 63;
export const SKULK_GROUND = -1e+30;
export const SKULK_RECORDING_HEADING = "skulk recording 2\n";
export const SKULK_VERSION = "0.2.0";

export const enum skulk_status {
  OK = 0, INVALID = 1, GONE = 2, NOT_FOUND = 3, BAD_DATA = 4, LIMIT = 5, NO_MEMORY = 6, BUSY = 7,
  UNSUPPORTED = 8, IO = 9,
}

export const enum skulk_kind {
  NIL = 0, BOOLEAN = 1, INTEGER = 2, NUMBER = 3, STRING = 4, POINT = 5, AGENT = 6, TABLE = 7, OBJECT = 8,
  HANDLE = 9,
}

export const enum skulk_up {
  UP_Z = 0, UP_Y = 1,
}

export const enum skulk_cell {
  CELL_WALL = 0, CELL_FLOOR = 1, CELL_PIT = 2,
}

export const enum skulk_event_kind {
  EVENT_STATE = 0, EVENT_EMIT = 1, EVENT_ACTION = 2, EVENT_CANCELLED = 3, EVENT_MESSAGE = 4,
  EVENT_SPAWNED = 5, EVENT_REMOVED = 6, EVENT_ARRIVED = 7, EVENT_LOG = 8, EVENT_ERROR = 9, EVENT_RELOAD = 10,
  EVENT_TRAPPED = 11, EVENT_UNGROUNDED = 12,
}

export const enum skulk_move_kind {
  MOVE_TO = 0, MOVE_FOLLOW = 1, MOVE_ESCORT = 2, MOVE_FLEE = 3, MOVE_WANDER = 4, MOVE_PATROL = 5,
  MOVE_KEEP_RANGE = 6, MOVE_DASH = 7,
}

export const enum skulk_part {
  PART_FLOOR = 1, PART_AREA = 2, PART_PIT = 4, PART_OBSTACLE = 8, PART_MESH = 16, PART_WALL = 32,
  PART_LINK = 64, PART_SIGHT = 128, PART_RANGE = 256, PART_PATH = 512, PART_CLAIM = 1024,
  PART_VELOCITY = 2048, PART_BODY = 4096, PARTS_OF_LEVEL = 127, PARTS_OF_AGENTS = 8064, PART_SLOT = 8192,
  PART_QUEUE = 16384, PART_AWARENESS = 32768, PART_MEMORY = 65536, PART_NOISE = 131072, PART_POINT = 262144,
  PART_WEIGHED = 524288, PART_OUTLINE = 1048576, PART_SKETCH = 2097152, PART_TEXT = 4194304,
}

export const enum skulk_edit_kind {
  EDIT_FLOOR = 0, EDIT_PIT = 1, EDIT_AREA = 2, EDIT_LINK = 3, EDIT_PIECE = 4,
}

export const enum skulk_call_kind {
  CALL_ENTER = 0, CALL_EXIT = 1, CALL_HANDLER = 2, CALL_TEST = 3, CALL_START = 4, CALL_RESUME = 5,
  CALL_CANCEL = 6,
}

export const enum skulk_when {
  WHEN_AFTER = 0, WHEN_NEAR = 1, WHEN_SEES = 2, WHEN_HEARS = 3, WHEN_WITHIN = 4, WHEN_BEYOND = 5,
  WHEN_HIDDEN = 6, WHEN_EVENT = 7, WHEN_TEST = 8, WHEN_ANY = 9, WHEN_ALL = 10, WHEN_HELD = 11, WHEN_NOT = 12,
  WHEN_AWARE = 13, WHEN_VISIBLE = 14, WHEN_REACHES = 15, WHEN_BELOW = 16, WHEN_ABOVE = 17, WHEN_IS = 18,
  WHEN_INSIDE = 19, WHEN_WITH_OPTIONS = 20,
}

export const enum skulk_origin {
  FROM_OWN = 0, FROM_SPAWN = 1, FROM_PARAMS = 2, FROM_DEFAULT = 3,
}

export const enum skulk_milestone {
  MILESTONE_STATE = 0, MILESTONE_FAULT = 1, MILESTONE_LOG = 2,
}

export const enum skulk_blocks {
  BLOCKS_ALL = 0, BLOCKS_FEET = 1, BLOCKS_EYES = 2,
}

export const enum skulk_preference {
  PREFER_NEAR = 0, PREFER_FAR = 1, PREFER_NONE = 2,
}

export const enum skulk_sensed_by {
  BY_SIGHT = 0, BY_HEARING = 1, BY_TOLD = 2,
}

export const enum skulk_note_kind {
  NOTE_WARNING = 0, NOTE_DETAIL = 1,
}

export const enum skulk_debugger_phase {
  DEBUGGER_CONFIGURING = 0, DEBUGGER_RUNNING = 1, DEBUGGER_STOPPED = 2, DEBUGGER_REWINDING = 3,
  DEBUGGER_SEEKING = 4, DEBUGGER_ENDED = 5,
}

export class skulk_error {
  static readonly SIZE = 1028;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get status(): skulk_status { return this.heap.view.getUint32(this.address + 0, true); }
  set status(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get message(): Address { return this.address + 4; }
}

export class skulk_vec {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get x(): number { return this.heap.view.getFloat64(this.address + 0, true); }
  set x(value) { this.heap.view.setFloat64(this.address + 0, value, true); }
  get y(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set y(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get z(): number { return this.heap.view.getFloat64(this.address + 16, true); }
  set z(value) { this.heap.view.setFloat64(this.address + 16, value, true); }
}

export class skulk_agent {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get serial(): bigint { return this.heap.view.getBigUint64(this.address + 0, true); }
  set serial(value) { this.heap.view.setBigUint64(this.address + 0, value, true); }
  get slot(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set slot(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get world(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set world(value) { this.heap.view.setUint32(this.address + 12, value, true); }
}

export class skulk_allocator {
  static readonly SIZE = 8;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get reallocate(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set reallocate(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set user(value) { this.heap.view.setUint32(this.address + 4, value, true); }
}

export class skulk_bytes {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get data(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set data(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get size(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set size(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 8); }
}

export class skulk_files {
  static readonly SIZE = 8;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get read(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set read(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set user(value) { this.heap.view.setUint32(this.address + 4, value, true); }
}

export class skulk_jobs {
  static readonly SIZE = 12;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get run(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set run(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set user(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get threads(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set threads(value) { this.heap.view.setUint32(this.address + 8, value, true); }
}

export class skulk_value {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get kind(): skulk_kind { return this.heap.view.getUint32(this.address + 0, true); }
  set kind(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get as_boolean(): boolean { return this.heap.view.getUint8(this.address + 8) !== 0; }
  set as_boolean(value) { this.heap.view.setUint8(this.address + 8, +value); }
  get as_integer(): bigint { return this.heap.view.getBigInt64(this.address + 8, true); }
  set as_integer(value) { this.heap.view.setBigInt64(this.address + 8, value, true); }
  get as_number(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set as_number(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get as_string_text(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set as_string_text(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get as_string_length(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set as_string_length(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get as_point(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get as_agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get as_table_entries(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set as_table_entries(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get as_table_count(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set as_table_count(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get as_object(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set as_object(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get as_handle_type(): string | undefined { return this.heap.textAt(this.address + 8); }
  set as_handle_type(value) { this.heap.setText(this.address + 8, value); }
  get as_handle_id(): bigint { return this.heap.view.getBigUint64(this.address + 16, true); }
  set as_handle_id(value) { this.heap.view.setBigUint64(this.address + 16, value, true); }
}

export class skulk_entry {
  static readonly SIZE = 64;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get key(): skulk_value { return new skulk_value(this.heap, this.address + 0); }
  get value(): skulk_value { return new skulk_value(this.heap, this.address + 32); }
}

export class skulk_spawn {
  static readonly SIZE = 48;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get has_body(): boolean { return this.heap.view.getUint8(this.address + 4) !== 0; }
  set has_body(value) { this.heap.view.setUint8(this.address + 4, +value); }
  get at(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get behaviour(): string | undefined { return this.heap.textAt(this.address + 32); }
  set behaviour(value) { this.heap.setText(this.address + 32, value); }
  get tag(): string | undefined { return this.heap.textAt(this.address + 36); }
  set tag(value) { this.heap.setText(this.address + 36, value); }
  get fields(): Address { return this.heap.view.getUint32(this.address + 40, true); }
  set fields(value) { this.heap.view.setUint32(this.address + 40, value, true); }
  get field_count(): number { return this.heap.view.getUint32(this.address + 44, true); }
  set field_count(value) { this.heap.view.setUint32(this.address + 44, value, true); }
}

export class skulk_level_options {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 4); }
  get up(): skulk_up { return this.heap.view.getUint32(this.address + 12, true); }
  set up(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get max_climb(): number { return this.heap.view.getFloat64(this.address + 16, true); }
  set max_climb(value) { this.heap.view.setFloat64(this.address + 16, value, true); }
}

export class skulk_shape {
  static readonly SIZE = 8;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get points(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set points(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get count(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set count(value) { this.heap.view.setUint32(this.address + 4, value, true); }
}

export class skulk_link {
  static readonly SIZE = 80;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get name(): string | undefined { return this.heap.textAt(this.address + 4); }
  set name(value) { this.heap.setText(this.address + 4, value); }
  get from(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get to(): skulk_vec { return new skulk_vec(this.heap, this.address + 32); }
  get cost(): number { return this.heap.view.getFloat64(this.address + 56, true); }
  set cost(value) { this.heap.view.setFloat64(this.address + 56, value, true); }
  get both_ways(): boolean { return this.heap.view.getUint8(this.address + 64) !== 0; }
  set both_ways(value) { this.heap.view.setUint8(this.address + 64, +value); }
  get action(): string | undefined { return this.heap.textAt(this.address + 68); }
  set action(value) { this.heap.setText(this.address + 68, value); }
  get capacity(): number { return this.heap.view.getUint32(this.address + 72, true); }
  set capacity(value) { this.heap.view.setUint32(this.address + 72, value, true); }
}

export class skulk_grid {
  static readonly SIZE = 56;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get cells(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set cells(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get width(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set width(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get depth(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set depth(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get origin(): skulk_vec { return new skulk_vec(this.heap, this.address + 16); }
  get cell_width(): number { return this.heap.view.getFloat64(this.address + 40, true); }
  set cell_width(value) { this.heap.view.setFloat64(this.address + 40, value, true); }
  get cell_depth(): number { return this.heap.view.getFloat64(this.address + 48, true); }
  set cell_depth(value) { this.heap.view.setFloat64(this.address + 48, value, true); }
}

export class skulk_faces {
  static readonly SIZE = 20;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get vertices(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set vertices(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get vertex_count(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set vertex_count(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get indices(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set indices(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get sizes(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set sizes(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get face_count(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set face_count(value) { this.heap.view.setUint32(this.address + 16, value, true); }
}

export class skulk_world_options {
  static readonly SIZE = 48;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 4); }
  get seed(): bigint { return this.heap.view.getBigUint64(this.address + 16, true); }
  set seed(value) { this.heap.view.setBigUint64(this.address + 16, value, true); }
  get jobs(): skulk_jobs { return new skulk_jobs(this.heap, this.address + 24); }
  get sight(): Address { return this.heap.view.getUint32(this.address + 36, true); }
  set sight(value) { this.heap.view.setUint32(this.address + 36, value, true); }
  get sight_user(): Address { return this.heap.view.getUint32(this.address + 40, true); }
  set sight_user(value) { this.heap.view.setUint32(this.address + 40, value, true); }
  get edition(): number { return this.heap.view.getUint32(this.address + 44, true); }
  set edition(value) { this.heap.view.setUint32(this.address + 44, value, true); }
}

export class skulk_event {
  static readonly SIZE = 144;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get kind(): skulk_event_kind { return this.heap.view.getUint32(this.address + 0, true); }
  set kind(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get has_position(): boolean { return this.heap.view.getUint8(this.address + 4) !== 0; }
  set has_position(value) { this.heap.view.setUint8(this.address + 4, +value); }
  get time(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set time(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 16); }
  get tag(): string | undefined { return this.heap.textAt(this.address + 32); }
  set tag(value) { this.heap.setText(this.address + 32, value); }
  get position(): skulk_vec { return new skulk_vec(this.heap, this.address + 40); }
  get from(): string | undefined { return this.heap.textAt(this.address + 64); }
  set from(value) { this.heap.setText(this.address + 64, value); }
  get to(): string | undefined { return this.heap.textAt(this.address + 68); }
  set to(value) { this.heap.setText(this.address + 68, value); }
  get name(): string | undefined { return this.heap.textAt(this.address + 72); }
  set name(value) { this.heap.setText(this.address + 72, value); }
  get data(): skulk_value { return new skulk_value(this.heap, this.address + 80); }
  get sender(): skulk_agent { return new skulk_agent(this.heap, this.address + 112); }
  get action(): bigint { return this.heap.view.getBigUint64(this.address + 128, true); }
  set action(value) { this.heap.view.setBigUint64(this.address + 128, value, true); }
  get message(): string | undefined { return this.heap.textAt(this.address + 136); }
  set message(value) { this.heap.setText(this.address + 136, value); }
}

export class skulk_agent_view {
  static readonly SIZE = 176;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get id(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get tag(): string | undefined { return this.heap.textAt(this.address + 24); }
  set tag(value) { this.heap.setText(this.address + 24, value); }
  get behaviour(): string | undefined { return this.heap.textAt(this.address + 28); }
  set behaviour(value) { this.heap.setText(this.address + 28, value); }
  get state(): string | undefined { return this.heap.textAt(this.address + 32); }
  set state(value) { this.heap.setText(this.address + 32, value); }
  get state_time(): number { return this.heap.view.getFloat64(this.address + 40, true); }
  set state_time(value) { this.heap.view.setFloat64(this.address + 40, value, true); }
  get target(): skulk_agent { return new skulk_agent(this.heap, this.address + 48); }
  get position(): skulk_vec { return new skulk_vec(this.heap, this.address + 64); }
  get velocity(): skulk_vec { return new skulk_vec(this.heap, this.address + 88); }
  get facing(): skulk_vec { return new skulk_vec(this.heap, this.address + 112); }
  get desired_velocity(): skulk_vec { return new skulk_vec(this.heap, this.address + 136); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 160, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 160, value, true); }
  get exists(): boolean { return this.heap.view.getUint8(this.address + 168) !== 0; }
  set exists(value) { this.heap.view.setUint8(this.address + 168, +value); }
  get has_body(): boolean { return this.heap.view.getUint8(this.address + 169) !== 0; }
  set has_body(value) { this.heap.view.setUint8(this.address + 169, +value); }
  get is_final(): boolean { return this.heap.view.getUint8(this.address + 170) !== 0; }
  set is_final(value) { this.heap.view.setUint8(this.address + 170, +value); }
  get is_faulted(): boolean { return this.heap.view.getUint8(this.address + 171) !== 0; }
  set is_faulted(value) { this.heap.view.setUint8(this.address + 171, +value); }
  get is_moving(): boolean { return this.heap.view.getUint8(this.address + 172) !== 0; }
  set is_moving(value) { this.heap.view.setUint8(this.address + 172, +value); }
  get has_claim(): boolean { return this.heap.view.getUint8(this.address + 173) !== 0; }
  set has_claim(value) { this.heap.view.setUint8(this.address + 173, +value); }
}

export class skulk_move {
  static readonly SIZE = 56;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get kind(): skulk_move_kind { return this.heap.view.getUint32(this.address + 4, true); }
  set kind(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get target(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get point(): skulk_vec { return new skulk_vec(this.heap, this.address + 24); }
  get distance(): number { return this.heap.view.getFloat64(this.address + 48, true); }
  set distance(value) { this.heap.view.setFloat64(this.address + 48, value, true); }
}

export class skulk_verdict {
  static readonly SIZE = 28;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get text(): string | undefined { return this.heap.textAt(this.address + 0); }
  set text(value) { this.heap.setText(this.address + 0, value); }
  get why(): string | undefined { return this.heap.textAt(this.address + 4); }
  set why(value) { this.heap.setText(this.address + 4, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 8); }
  set where(value) { this.heap.setText(this.address + 8, value); }
  get state(): string | undefined { return this.heap.textAt(this.address + 12); }
  set state(value) { this.heap.setText(this.address + 12, value); }
  get go(): string | undefined { return this.heap.textAt(this.address + 16); }
  set go(value) { this.heap.setText(this.address + 16, value); }
  get depth(): number { return this.heap.view.getUint32(this.address + 20, true); }
  set depth(value) { this.heap.view.setUint32(this.address + 20, value, true); }
  get holds(): boolean { return this.heap.view.getUint8(this.address + 24) !== 0; }
  set holds(value) { this.heap.view.setUint8(this.address + 24, +value); }
  get is_known(): boolean { return this.heap.view.getUint8(this.address + 25) !== 0; }
  set is_known(value) { this.heap.view.setUint8(this.address + 25, +value); }
}

export class skulk_sketch {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get points(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set points(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get point_count(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set point_count(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get text(): string | undefined { return this.heap.textAt(this.address + 12); }
  set text(value) { this.heap.setText(this.address + 12, value); }
  get colour(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set colour(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get seconds(): number { return this.heap.view.getFloat64(this.address + 24, true); }
  set seconds(value) { this.heap.view.setFloat64(this.address + 24, value, true); }
}

export class skulk_observer {
  static readonly SIZE = 20;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set user(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get before_step(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set before_step(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get event(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set event(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get close(): Address { return this.heap.view.getUint32(this.address + 16, true); }
  set close(value) { this.heap.view.setUint32(this.address + 16, value, true); }
}

export class skulk_mark {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get part(): skulk_part { return this.heap.view.getUint32(this.address + 0, true); }
  set part(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get colour(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set colour(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get name(): string | undefined { return this.heap.textAt(this.address + 24); }
  set name(value) { this.heap.setText(this.address + 24, value); }
}

export class skulk_draw_options {
  static readonly SIZE = 88;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get parts(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set parts(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get low(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get high(): skulk_vec { return new skulk_vec(this.heap, this.address + 32); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 56, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 56, value, true); }
  get agents(): Address { return this.heap.view.getUint32(this.address + 64, true); }
  set agents(value) { this.heap.view.setUint32(this.address + 64, value, true); }
  get agent_count(): number { return this.heap.view.getUint32(this.address + 68, true); }
  set agent_count(value) { this.heap.view.setUint32(this.address + 68, value, true); }
  get line(): Address { return this.heap.view.getUint32(this.address + 72, true); }
  set line(value) { this.heap.view.setUint32(this.address + 72, value, true); }
  get triangle(): Address { return this.heap.view.getUint32(this.address + 76, true); }
  set triangle(value) { this.heap.view.setUint32(this.address + 76, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 80, true); }
  set user(value) { this.heap.view.setUint32(this.address + 80, value, true); }
}

export class skulk_edit {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get serial(): bigint { return this.heap.view.getBigUint64(this.address + 0, true); }
  set serial(value) { this.heap.view.setBigUint64(this.address + 0, value, true); }
  get world(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set world(value) { this.heap.view.setUint32(this.address + 8, value, true); }
}

export class skulk_path_options {
  static readonly SIZE = 56;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get costs(): skulk_value { return new skulk_value(this.heap, this.address + 16); }
  get height(): number { return this.heap.view.getFloat64(this.address + 48, true); }
  set height(value) { this.heap.view.setFloat64(this.address + 48, value, true); }
}

export class skulk_path {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get points(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set points(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get count(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set count(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get length(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set length(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get cost(): number { return this.heap.view.getFloat64(this.address + 16, true); }
  set cost(value) { this.heap.view.setFloat64(this.address + 16, value, true); }
  get complete(): boolean { return this.heap.view.getUint8(this.address + 24) !== 0; }
  set complete(value) { this.heap.view.setUint8(this.address + 24, +value); }
  get links(): Address { return this.heap.view.getUint32(this.address + 28, true); }
  set links(value) { this.heap.view.setUint32(this.address + 28, value, true); }
}

export class skulk_request {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get serial(): bigint { return this.heap.view.getBigUint64(this.address + 0, true); }
  set serial(value) { this.heap.view.setBigUint64(this.address + 0, value, true); }
  get world(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set world(value) { this.heap.view.setUint32(this.address + 8, value, true); }
}

export class skulk_obstacle {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get serial(): bigint { return this.heap.view.getBigUint64(this.address + 0, true); }
  set serial(value) { this.heap.view.setBigUint64(this.address + 0, value, true); }
  get world(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set world(value) { this.heap.view.setUint32(this.address + 8, value, true); }
}

export class skulk_call {
  static readonly SIZE = 112;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get kind(): skulk_call_kind { return this.heap.view.getUint32(this.address + 0, true); }
  set kind(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get world(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set world(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get user(): Address { return this.heap.view.getUint32(this.address + 24, true); }
  set user(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get value(): skulk_value { return new skulk_value(this.heap, this.address + 32); }
  get reason(): string | undefined { return this.heap.textAt(this.address + 64); }
  set reason(value) { this.heap.setText(this.address + 64, value); }
  get sender(): skulk_agent { return new skulk_agent(this.heap, this.address + 72); }
  get memory(): number { return this.heap.view.getUint32(this.address + 88, true); }
  set memory(value) { this.heap.view.setUint32(this.address + 88, value, true); }
  get budget(): bigint { return this.heap.view.getBigUint64(this.address + 96, true); }
  set budget(value) { this.heap.view.setBigUint64(this.address + 96, value, true); }
  get work(): bigint { return this.heap.view.getBigUint64(this.address + 104, true); }
  set work(value) { this.heap.view.setBigUint64(this.address + 104, value, true); }
}

export class skulk_code {
  static readonly SIZE = 12;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get function(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set function(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set user(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get where(): string | undefined { return this.heap.textAt(this.address + 8); }
  set where(value) { this.heap.setText(this.address + 8, value); }
}

export class skulk_amount {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get number(): number { return this.heap.view.getFloat64(this.address + 0, true); }
  set number(value) { this.heap.view.setFloat64(this.address + 0, value, true); }
  get field(): string | undefined { return this.heap.textAt(this.address + 8); }
  set field(value) { this.heap.setText(this.address + 8, value); }
}

export class skulk_condition {
  static readonly SIZE = 56;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get kind(): skulk_when { return this.heap.view.getUint32(this.address + 0, true); }
  set kind(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get claim(): boolean { return this.heap.view.getUint8(this.address + 4) !== 0; }
  set claim(value) { this.heap.view.setUint8(this.address + 4, +value); }
  get name(): string | undefined { return this.heap.textAt(this.address + 8); }
  set name(value) { this.heap.setText(this.address + 8, value); }
  get amount(): skulk_amount { return new skulk_amount(this.heap, this.address + 16); }
  get test(): skulk_code { return new skulk_code(this.heap, this.address + 32); }
  get parts(): Address { return this.heap.view.getUint32(this.address + 44, true); }
  set parts(value) { this.heap.view.setUint32(this.address + 44, value, true); }
  get part_count(): number { return this.heap.view.getUint32(this.address + 48, true); }
  set part_count(value) { this.heap.view.setUint32(this.address + 48, value, true); }
}

export class skulk_rule {
  static readonly SIZE = 64;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get when(): skulk_condition { return new skulk_condition(this.heap, this.address + 0); }
  get go(): string | undefined { return this.heap.textAt(this.address + 56); }
  set go(value) { this.heap.setText(this.address + 56, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 60); }
  set where(value) { this.heap.setText(this.address + 60, value); }
}

export class skulk_handler {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get event(): string | undefined { return this.heap.textAt(this.address + 0); }
  set event(value) { this.heap.setText(this.address + 0, value); }
  get code(): skulk_code { return new skulk_code(this.heap, this.address + 4); }
}

export class skulk_mention {
  static readonly SIZE = 12;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get state(): string | undefined { return this.heap.textAt(this.address + 0); }
  set state(value) { this.heap.setText(this.address + 0, value); }
  get label(): string | undefined { return this.heap.textAt(this.address + 4); }
  set label(value) { this.heap.setText(this.address + 4, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 8); }
  set where(value) { this.heap.setText(this.address + 8, value); }
}

export class skulk_state {
  static readonly SIZE = 80;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 4); }
  set where(value) { this.heap.setText(this.address + 4, value); }
  get is_final(): boolean { return this.heap.view.getUint8(this.address + 8) !== 0; }
  set is_final(value) { this.heap.view.setUint8(this.address + 8, +value); }
  get enter(): skulk_code { return new skulk_code(this.heap, this.address + 12); }
  get exit(): skulk_code { return new skulk_code(this.heap, this.address + 24); }
  get handlers(): Address { return this.heap.view.getUint32(this.address + 36, true); }
  set handlers(value) { this.heap.view.setUint32(this.address + 36, value, true); }
  get handler_count(): number { return this.heap.view.getUint32(this.address + 40, true); }
  set handler_count(value) { this.heap.view.setUint32(this.address + 40, value, true); }
  get rules(): Address { return this.heap.view.getUint32(this.address + 44, true); }
  set rules(value) { this.heap.view.setUint32(this.address + 44, value, true); }
  get rule_count(): number { return this.heap.view.getUint32(this.address + 48, true); }
  set rule_count(value) { this.heap.view.setUint32(this.address + 48, value, true); }
  get tracks(): Address { return this.heap.view.getUint32(this.address + 52, true); }
  set tracks(value) { this.heap.view.setUint32(this.address + 52, value, true); }
  get track_count(): number { return this.heap.view.getUint32(this.address + 56, true); }
  set track_count(value) { this.heap.view.setUint32(this.address + 56, value, true); }
  get states(): Address { return this.heap.view.getUint32(this.address + 60, true); }
  set states(value) { this.heap.view.setUint32(this.address + 60, value, true); }
  get state_count(): number { return this.heap.view.getUint32(this.address + 64, true); }
  set state_count(value) { this.heap.view.setUint32(this.address + 64, value, true); }
  get start(): string | undefined { return this.heap.textAt(this.address + 68); }
  set start(value) { this.heap.setText(this.address + 68, value); }
  get mentions(): Address { return this.heap.view.getUint32(this.address + 72, true); }
  set mentions(value) { this.heap.view.setUint32(this.address + 72, value, true); }
  get mention_count(): number { return this.heap.view.getUint32(this.address + 76, true); }
  set mention_count(value) { this.heap.view.setUint32(this.address + 76, value, true); }
}

export class skulk_state_params {
  static readonly SIZE = 12;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get state(): string | undefined { return this.heap.textAt(this.address + 0); }
  set state(value) { this.heap.setText(this.address + 0, value); }
  get params(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set params(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get param_count(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set param_count(value) { this.heap.view.setUint32(this.address + 8, value, true); }
}

export class skulk_behaviour {
  static readonly SIZE = 160;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get root(): skulk_state { return new skulk_state(this.heap, this.address + 4); }
  get params(): Address { return this.heap.view.getUint32(this.address + 84, true); }
  set params(value) { this.heap.view.setUint32(this.address + 84, value, true); }
  get param_count(): number { return this.heap.view.getUint32(this.address + 88, true); }
  set param_count(value) { this.heap.view.setUint32(this.address + 88, value, true); }
  get keeps_sight(): boolean { return this.heap.view.getUint8(this.address + 92) !== 0; }
  set keeps_sight(value) { this.heap.view.setUint8(this.address + 92, +value); }
  get anchor(): skulk_value { return new skulk_value(this.heap, this.address + 96); }
  get edition(): number { return this.heap.view.getUint32(this.address + 128, true); }
  set edition(value) { this.heap.view.setUint32(this.address + 128, value, true); }
  get senses(): Address { return this.heap.view.getUint32(this.address + 132, true); }
  set senses(value) { this.heap.view.setUint32(this.address + 132, value, true); }
  get sense_count(): number { return this.heap.view.getUint32(this.address + 136, true); }
  set sense_count(value) { this.heap.view.setUint32(this.address + 136, value, true); }
  get state_params(): Address { return this.heap.view.getUint32(this.address + 140, true); }
  set state_params(value) { this.heap.view.setUint32(this.address + 140, value, true); }
  get state_params_count(): number { return this.heap.view.getUint32(this.address + 144, true); }
  set state_params_count(value) { this.heap.view.setUint32(this.address + 144, value, true); }
  get links(): Address { return this.heap.view.getUint32(this.address + 148, true); }
  set links(value) { this.heap.view.setUint32(this.address + 148, value, true); }
  get link_count(): number { return this.heap.view.getUint32(this.address + 152, true); }
  set link_count(value) { this.heap.view.setUint32(this.address + 152, value, true); }
}

export class skulk_packing {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get objects(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set objects(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get count(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set count(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get lenient(): boolean { return this.heap.view.getUint8(this.address + 8) !== 0; }
  set lenient(value) { this.heap.view.setUint8(this.address + 8, +value); }
  get culprit(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set culprit(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get bytes(): skulk_bytes { return new skulk_bytes(this.heap, this.address + 16); }
}

export class skulk_engine {
  static readonly SIZE = 88;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set user(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get agent_budget(): bigint { return this.heap.view.getBigUint64(this.address + 8, true); }
  set agent_budget(value) { this.heap.view.setBigUint64(this.address + 8, value, true); }
  get step_budget(): bigint { return this.heap.view.getBigUint64(this.address + 16, true); }
  set step_budget(value) { this.heap.view.setBigUint64(this.address + 16, value, true); }
  get memory_budget(): number { return this.heap.view.getUint32(this.address + 24, true); }
  set memory_budget(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get load(): Address { return this.heap.view.getUint32(this.address + 28, true); }
  set load(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get before_step(): Address { return this.heap.view.getUint32(this.address + 32, true); }
  set before_step(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get after_step(): Address { return this.heap.view.getUint32(this.address + 36, true); }
  set after_step(value) { this.heap.view.setUint32(this.address + 36, value, true); }
  get before_load(): Address { return this.heap.view.getUint32(this.address + 40, true); }
  set before_load(value) { this.heap.view.setUint32(this.address + 40, value, true); }
  get after_load(): Address { return this.heap.view.getUint32(this.address + 44, true); }
  set after_load(value) { this.heap.view.setUint32(this.address + 44, value, true); }
  get retain(): Address { return this.heap.view.getUint32(this.address + 48, true); }
  set retain(value) { this.heap.view.setUint32(this.address + 48, value, true); }
  get release(): Address { return this.heap.view.getUint32(this.address + 52, true); }
  set release(value) { this.heap.view.setUint32(this.address + 52, value, true); }
  get copy_out(): Address { return this.heap.view.getUint32(this.address + 56, true); }
  set copy_out(value) { this.heap.view.setUint32(this.address + 56, value, true); }
  get pack(): Address { return this.heap.view.getUint32(this.address + 60, true); }
  set pack(value) { this.heap.view.setUint32(this.address + 60, value, true); }
  get unpack(): Address { return this.heap.view.getUint32(this.address + 64, true); }
  set unpack(value) { this.heap.view.setUint32(this.address + 64, value, true); }
  get locate(): Address { return this.heap.view.getUint32(this.address + 68, true); }
  set locate(value) { this.heap.view.setUint32(this.address + 68, value, true); }
  get function(): Address { return this.heap.view.getUint32(this.address + 72, true); }
  set function(value) { this.heap.view.setUint32(this.address + 72, value, true); }
  get close(): Address { return this.heap.view.getUint32(this.address + 76, true); }
  set close(value) { this.heap.view.setUint32(this.address + 76, value, true); }
  get locate_code(): Address { return this.heap.view.getUint32(this.address + 80, true); }
  set locate_code(value) { this.heap.view.setUint32(this.address + 80, value, true); }
}

export class skulk_field_view {
  static readonly SIZE = 48;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get value(): skulk_value { return new skulk_value(this.heap, this.address + 8); }
  get origin(): skulk_origin { return this.heap.view.getUint32(this.address + 40, true); }
  set origin(value) { this.heap.view.setUint32(this.address + 40, value, true); }
}

export class skulk_track_view {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get state(): string | undefined { return this.heap.textAt(this.address + 0); }
  set state(value) { this.heap.setText(this.address + 0, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 4); }
  set where(value) { this.heap.setText(this.address + 4, value); }
  get what(): string | undefined { return this.heap.textAt(this.address + 8); }
  set what(value) { this.heap.setText(this.address + 8, value); }
  get depth(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set depth(value) { this.heap.view.setUint32(this.address + 12, value, true); }
}

export class skulk_range_view {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get kind(): skulk_when { return this.heap.view.getUint32(this.address + 0, true); }
  set kind(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get field(): string | undefined { return this.heap.textAt(this.address + 16); }
  set field(value) { this.heap.setText(this.address + 16, value); }
  get go(): string | undefined { return this.heap.textAt(this.address + 20); }
  set go(value) { this.heap.setText(this.address + 20, value); }
}

export class skulk_state_view {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get parent(): string | undefined { return this.heap.textAt(this.address + 4); }
  set parent(value) { this.heap.setText(this.address + 4, value); }
  get start(): string | undefined { return this.heap.textAt(this.address + 8); }
  set start(value) { this.heap.setText(this.address + 8, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 12); }
  set where(value) { this.heap.setText(this.address + 12, value); }
  get depth(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set depth(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get is_final(): boolean { return this.heap.view.getUint8(this.address + 20) !== 0; }
  set is_final(value) { this.heap.view.setUint8(this.address + 20, +value); }
}

export class skulk_edge_view {
  static readonly SIZE = 20;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get from(): string | undefined { return this.heap.textAt(this.address + 0); }
  set from(value) { this.heap.setText(this.address + 0, value); }
  get to(): string | undefined { return this.heap.textAt(this.address + 4); }
  set to(value) { this.heap.setText(this.address + 4, value); }
  get label(): string | undefined { return this.heap.textAt(this.address + 8); }
  set label(value) { this.heap.setText(this.address + 8, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 12); }
  set where(value) { this.heap.setText(this.address + 12, value); }
  get is_rule(): boolean { return this.heap.view.getUint8(this.address + 16) !== 0; }
  set is_rule(value) { this.heap.view.setUint8(this.address + 16, +value); }
}

export class skulk_timing_view {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get is_behaviour(): boolean { return this.heap.view.getUint8(this.address + 4) !== 0; }
  set is_behaviour(value) { this.heap.view.setUint8(this.address + 4, +value); }
  get seconds(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set seconds(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get count(): bigint { return this.heap.view.getBigUint64(this.address + 16, true); }
  set count(value) { this.heap.view.setBigUint64(this.address + 16, value, true); }
}

export class skulk_kept_track {
  static readonly SIZE = 12;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get memory(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set memory(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get condition(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set condition(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get problem(): string | undefined { return this.heap.textAt(this.address + 8); }
  set problem(value) { this.heap.setText(this.address + 8, value); }
}

export class skulk_keeping {
  static readonly SIZE = 52;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get objects(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set objects(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get object_count(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set object_count(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get codes(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set codes(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get code_count(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set code_count(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get tracks(): Address { return this.heap.view.getUint32(this.address + 16, true); }
  set tracks(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get track_count(): number { return this.heap.view.getUint32(this.address + 20, true); }
  set track_count(value) { this.heap.view.setUint32(this.address + 20, value, true); }
  get is_hash(): boolean { return this.heap.view.getUint8(this.address + 24) !== 0; }
  set is_hash(value) { this.heap.view.setUint8(this.address + 24, +value); }
  get is_edited(): boolean { return this.heap.view.getUint8(this.address + 25) !== 0; }
  set is_edited(value) { this.heap.view.setUint8(this.address + 25, +value); }
  get culprit_object(): number { return this.heap.view.getUint32(this.address + 28, true); }
  set culprit_object(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get culprit_track(): number { return this.heap.view.getUint32(this.address + 32, true); }
  set culprit_track(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get bytes(): skulk_bytes { return new skulk_bytes(this.heap, this.address + 36); }
}

export class skulk_keeper {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get is_on(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set is_on(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get pack(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set pack(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get prepare(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set prepare(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get unpack(): Address { return this.heap.view.getUint32(this.address + 16, true); }
  set unpack(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get carry_over(): Address { return this.heap.view.getUint32(this.address + 20, true); }
  set carry_over(value) { this.heap.view.setUint32(this.address + 20, value, true); }
  get note_restarts(): Address { return this.heap.view.getUint32(this.address + 24, true); }
  set note_restarts(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get drop(): Address { return this.heap.view.getUint32(this.address + 28, true); }
  set drop(value) { this.heap.view.setUint32(this.address + 28, value, true); }
}

export class skulk_engine_track {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get state(): string | undefined { return this.heap.textAt(this.address + 0); }
  set state(value) { this.heap.setText(this.address + 0, value); }
  get memory(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set memory(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get depth(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set depth(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get is_running(): boolean { return this.heap.view.getUint8(this.address + 12) !== 0; }
  set is_running(value) { this.heap.view.setUint8(this.address + 12, +value); }
}

export class skulk_obstacle_options {
  static readonly SIZE = 40;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get blocks(): skulk_blocks { return this.heap.view.getUint32(this.address + 4, true); }
  set blocks(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get height(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set height(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get owner(): skulk_agent { return new skulk_agent(this.heap, this.address + 16); }
  get cost(): number { return this.heap.view.getFloat64(this.address + 32, true); }
  set cost(value) { this.heap.view.setFloat64(this.address + 32, value, true); }
}

export class skulk_place {
  static readonly SIZE = 40;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 0); }
  get point(): skulk_vec { return new skulk_vec(this.heap, this.address + 16); }
}

export class skulk_point_options {
  static readonly SIZE = 96;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get around(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set around(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get beyond(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set beyond(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get within(): number { return this.heap.view.getFloat64(this.address + 16, true); }
  set within(value) { this.heap.view.setFloat64(this.address + 16, value, true); }
  get hidden_from(): Address { return this.heap.view.getUint32(this.address + 24, true); }
  set hidden_from(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get seen_from(): Address { return this.heap.view.getUint32(this.address + 28, true); }
  set seen_from(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get hidden_from_count(): number { return this.heap.view.getUint32(this.address + 32, true); }
  set hidden_from_count(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get seen_from_count(): number { return this.heap.view.getUint32(this.address + 36, true); }
  set seen_from_count(value) { this.heap.view.setUint32(this.address + 36, value, true); }
  get apart(): number { return this.heap.view.getFloat64(this.address + 40, true); }
  set apart(value) { this.heap.view.setFloat64(this.address + 40, value, true); }
  get prefer(): skulk_preference { return this.heap.view.getUint32(this.address + 48, true); }
  set prefer(value) { this.heap.view.setUint32(this.address + 48, value, true); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 56, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 56, value, true); }
  get costs(): skulk_value { return new skulk_value(this.heap, this.address + 64); }
}

export class skulk_record_options {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get seconds(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set seconds(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get memory_limit(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set memory_limit(value) { this.heap.view.setUint32(this.address + 16, value, true); }
}

export class skulk_replay_options {
  static readonly SIZE = 20;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 4); }
  get restore_engine(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set restore_engine(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get memory_limit(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set memory_limit(value) { this.heap.view.setUint32(this.address + 16, value, true); }
}

export class skulk_replay_view {
  static readonly SIZE = 56;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get world(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set world(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get version(): string | undefined { return this.heap.textAt(this.address + 8); }
  set version(value) { this.heap.setText(this.address + 8, value); }
  get step(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set step(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get steps(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set steps(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get seconds(): number { return this.heap.view.getFloat64(this.address + 24, true); }
  set seconds(value) { this.heap.view.setFloat64(this.address + 24, value, true); }
  get length(): number { return this.heap.view.getFloat64(this.address + 32, true); }
  set length(value) { this.heap.view.setFloat64(this.address + 32, value, true); }
  get hash(): bigint { return this.heap.view.getBigUint64(this.address + 40, true); }
  set hash(value) { this.heap.view.setBigUint64(this.address + 40, value, true); }
  get is_over(): boolean { return this.heap.view.getUint8(this.address + 48) !== 0; }
  set is_over(value) { this.heap.view.setUint8(this.address + 48, +value); }
}

export class skulk_recordable {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get describe(): Address { return this.heap.view.getUint32(this.address + 4, true); }
  set describe(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get end_restore(): Address { return this.heap.view.getUint32(this.address + 8, true); }
  set end_restore(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get redo(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set redo(value) { this.heap.view.setUint32(this.address + 12, value, true); }
}

export class skulk_answer {
  static readonly SIZE = 48;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get first(): skulk_value { return new skulk_value(this.heap, this.address + 0); }
  get more(): Address { return this.heap.view.getUint32(this.address + 32, true); }
  set more(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get more_count(): number { return this.heap.view.getUint32(this.address + 36, true); }
  set more_count(value) { this.heap.view.setUint32(this.address + 36, value, true); }
  get error(): string | undefined { return this.heap.textAt(this.address + 40); }
  set error(value) { this.heap.setText(this.address + 40, value); }
}

export class skulk_sense {
  static readonly SIZE = 104;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get name(): string | undefined { return this.heap.textAt(this.address + 4); }
  set name(value) { this.heap.setText(this.address + 4, value); }
  get where(): string | undefined { return this.heap.textAt(this.address + 8); }
  set where(value) { this.heap.setText(this.address + 8, value); }
  get tags(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set tags(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get tag_count(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set tag_count(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get hears(): Address { return this.heap.view.getUint32(this.address + 20, true); }
  set hears(value) { this.heap.view.setUint32(this.address + 20, value, true); }
  get hears_count(): number { return this.heap.view.getUint32(this.address + 24, true); }
  set hears_count(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get sight(): skulk_amount { return new skulk_amount(this.heap, this.address + 32); }
  get fov(): skulk_amount { return new skulk_amount(this.heap, this.address + 48); }
  get fill(): skulk_amount { return new skulk_amount(this.heap, this.address + 64); }
  get fade(): skulk_amount { return new skulk_amount(this.heap, this.address + 80); }
  get scale(): string | undefined { return this.heap.textAt(this.address + 96); }
  set scale(value) { this.heap.setText(this.address + 96, value); }
}

export class skulk_memory {
  static readonly SIZE = 96;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get sense(): string | undefined { return this.heap.textAt(this.address + 4); }
  set sense(value) { this.heap.setText(this.address + 4, value); }
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get position(): skulk_vec { return new skulk_vec(this.heap, this.address + 24); }
  get velocity(): skulk_vec { return new skulk_vec(this.heap, this.address + 48); }
  get awareness(): number { return this.heap.view.getFloat64(this.address + 72, true); }
  set awareness(value) { this.heap.view.setFloat64(this.address + 72, value, true); }
  get age(): number { return this.heap.view.getFloat64(this.address + 80, true); }
  set age(value) { this.heap.view.setFloat64(this.address + 80, value, true); }
  get by(): skulk_sensed_by { return this.heap.view.getUint32(this.address + 88, true); }
  set by(value) { this.heap.view.setUint32(this.address + 88, value, true); }
}

export class skulk_audience {
  static readonly SIZE = 40;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get tags(): Address { return this.heap.view.getUint32(this.address + 24, true); }
  set tags(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get tag_count(): number { return this.heap.view.getUint32(this.address + 28, true); }
  set tag_count(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 32, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 32, value, true); }
}

export class skulk_noise_options {
  static readonly SIZE = 64;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get from(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get data(): skulk_value { return new skulk_value(this.heap, this.address + 24); }
  get by_path(): boolean { return this.heap.view.getUint8(this.address + 56) !== 0; }
  set by_path(value) { this.heap.view.setUint8(this.address + 56, +value); }
}

export class skulk_heard {
  static readonly SIZE = 88;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get name(): string | undefined { return this.heap.textAt(this.address + 4); }
  set name(value) { this.heap.setText(this.address + 4, value); }
  get position(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get loudness(): number { return this.heap.view.getFloat64(this.address + 32, true); }
  set loudness(value) { this.heap.view.setFloat64(this.address + 32, value, true); }
  get from(): skulk_agent { return new skulk_agent(this.heap, this.address + 40); }
  get data(): skulk_value { return new skulk_value(this.heap, this.address + 56); }
}

export class skulk_condition_options {
  static readonly SIZE = 136;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get condition(): skulk_condition { return new skulk_condition(this.heap, this.address + 8); }
  get tags(): Address { return this.heap.view.getUint32(this.address + 64, true); }
  set tags(value) { this.heap.view.setUint32(this.address + 64, value, true); }
  get tag_count(): number { return this.heap.view.getUint32(this.address + 68, true); }
  set tag_count(value) { this.heap.view.setUint32(this.address + 68, value, true); }
  get where(): skulk_code { return new skulk_code(this.heap, this.address + 72); }
  get is_final(): boolean { return this.heap.view.getUint8(this.address + 84) !== 0; }
  set is_final(value) { this.heap.view.setUint8(this.address + 84, +value); }
  get by_path(): boolean { return this.heap.view.getUint8(this.address + 85) !== 0; }
  set by_path(value) { this.heap.view.setUint8(this.address + 85, +value); }
  get vacant(): string | undefined { return this.heap.textAt(this.address + 88); }
  set vacant(value) { this.heap.setText(this.address + 88, value); }
  get into(): string | undefined { return this.heap.textAt(this.address + 92); }
  set into(value) { this.heap.setText(this.address + 92, value); }
  get keeps_target(): boolean { return this.heap.view.getUint8(this.address + 96) !== 0; }
  set keeps_target(value) { this.heap.view.setUint8(this.address + 96, +value); }
  get of(): string | undefined { return this.heap.textAt(this.address + 100); }
  set of(value) { this.heap.setText(this.address + 100, value); }
  get value(): skulk_value { return new skulk_value(this.heap, this.address + 104); }
}

export class skulk_sense_view {
  static readonly SIZE = 32;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get sight(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set sight(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get fov(): number { return this.heap.view.getFloat64(this.address + 16, true); }
  set fov(value) { this.heap.view.setFloat64(this.address + 16, value, true); }
  get awareness(): number { return this.heap.view.getFloat64(this.address + 24, true); }
  set awareness(value) { this.heap.view.setFloat64(this.address + 24, value, true); }
}

export class skulk_noise_view {
  static readonly SIZE = 56;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get position(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get radius(): number { return this.heap.view.getFloat64(this.address + 32, true); }
  set radius(value) { this.heap.view.setFloat64(this.address + 32, value, true); }
  get age(): number { return this.heap.view.getFloat64(this.address + 40, true); }
  set age(value) { this.heap.view.setFloat64(this.address + 40, value, true); }
  get by_path(): boolean { return this.heap.view.getUint8(this.address + 48) !== 0; }
  set by_path(value) { this.heap.view.setUint8(this.address + 48, +value); }
}

export class skulk_slot_view {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get name(): string | undefined { return this.heap.textAt(this.address + 0); }
  set name(value) { this.heap.setText(this.address + 0, value); }
  get capacity(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set capacity(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get occupant_count(): number { return this.heap.view.getUint32(this.address + 8, true); }
  set occupant_count(value) { this.heap.view.setUint32(this.address + 8, value, true); }
  get queue_length(): number { return this.heap.view.getUint32(this.address + 12, true); }
  set queue_length(value) { this.heap.view.setUint32(this.address + 12, value, true); }
}

export class skulk_move_options {
  static readonly SIZE = 72;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get speed(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set speed(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
  get stop_distance(): number { return this.heap.view.getFloat64(this.address + 16, true); }
  set stop_distance(value) { this.heap.view.setFloat64(this.address + 16, value, true); }
  get pass(): boolean { return this.heap.view.getUint8(this.address + 24) !== 0; }
  set pass(value) { this.heap.view.setUint8(this.address + 24, +value); }
  get points(): Address { return this.heap.view.getUint32(this.address + 28, true); }
  set points(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get point_count(): number { return this.heap.view.getUint32(this.address + 32, true); }
  set point_count(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get pause(): number { return this.heap.view.getFloat64(this.address + 40, true); }
  set pause(value) { this.heap.view.setFloat64(this.address + 40, value, true); }
  get back_and_forth(): boolean { return this.heap.view.getUint8(this.address + 48) !== 0; }
  set back_and_forth(value) { this.heap.view.setUint8(this.address + 48, +value); }
  get most(): number { return this.heap.view.getFloat64(this.address + 56, true); }
  set most(value) { this.heap.view.setFloat64(this.address + 56, value, true); }
  get circle(): number { return this.heap.view.getInt32(this.address + 64, true); }
  set circle(value) { this.heap.view.setInt32(this.address + 64, value, true); }
}

export class skulk_agent_status {
  static readonly SIZE = 64;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get has_destination(): boolean { return this.heap.view.getUint8(this.address + 4) !== 0; }
  set has_destination(value) { this.heap.view.setUint8(this.address + 4, +value); }
  get destination(): skulk_vec { return new skulk_vec(this.heap, this.address + 8); }
  get remaining(): number { return this.heap.view.getFloat64(this.address + 32, true); }
  set remaining(value) { this.heap.view.setFloat64(this.address + 32, value, true); }
  get link(): string | undefined { return this.heap.textAt(this.address + 40); }
  set link(value) { this.heap.setText(this.address + 40, value); }
  get fault(): string | undefined { return this.heap.textAt(this.address + 44); }
  set fault(value) { this.heap.setText(this.address + 44, value); }
  get pace(): number { return this.heap.view.getFloat64(this.address + 48, true); }
  set pace(value) { this.heap.view.setFloat64(this.address + 48, value, true); }
  get is_flying(): boolean { return this.heap.view.getUint8(this.address + 56) !== 0; }
  set is_flying(value) { this.heap.view.setUint8(this.address + 56, +value); }
}

export class skulk_listen_options {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get port(): number { return this.heap.view.getUint32(this.address + 4, true); }
  set port(value) { this.heap.view.setUint32(this.address + 4, value, true); }
  get has_socket(): boolean { return this.heap.view.getUint8(this.address + 8) !== 0; }
  set has_socket(value) { this.heap.view.setUint8(this.address + 8, +value); }
  get token(): string | undefined { return this.heap.textAt(this.address + 12); }
  set token(value) { this.heap.setText(this.address + 12, value); }
}

export class skulk_material_area {
  static readonly SIZE = 16;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get material(): string | undefined { return this.heap.textAt(this.address + 0); }
  set material(value) { this.heap.setText(this.address + 0, value); }
  get name(): string | undefined { return this.heap.textAt(this.address + 4); }
  set name(value) { this.heap.setText(this.address + 4, value); }
  get cost(): number { return this.heap.view.getFloat64(this.address + 8, true); }
  set cost(value) { this.heap.view.setFloat64(this.address + 8, value, true); }
}

export class skulk_read_options {
  static readonly SIZE = 208;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 4); }
  get files(): skulk_files { return new skulk_files(this.heap, this.address + 12); }
  get flat_up(): skulk_up { return this.heap.view.getUint32(this.address + 20, true); }
  set flat_up(value) { this.heap.view.setUint32(this.address + 20, value, true); }
  get wall_layers(): Address { return this.heap.view.getUint32(this.address + 24, true); }
  set wall_layers(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get wall_layer_count(): number { return this.heap.view.getUint32(this.address + 28, true); }
  set wall_layer_count(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get up(): skulk_up { return this.heap.view.getUint32(this.address + 32, true); }
  set up(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get cell_size(): number { return this.heap.view.getFloat64(this.address + 40, true); }
  set cell_size(value) { this.heap.view.setFloat64(this.address + 40, value, true); }
  get agent_height(): number { return this.heap.view.getFloat64(this.address + 48, true); }
  set agent_height(value) { this.heap.view.setFloat64(this.address + 48, value, true); }
  get max_climb(): number { return this.heap.view.getFloat64(this.address + 56, true); }
  set max_climb(value) { this.heap.view.setFloat64(this.address + 56, value, true); }
  get max_slope(): number { return this.heap.view.getFloat64(this.address + 64, true); }
  set max_slope(value) { this.heap.view.setFloat64(this.address + 64, value, true); }
  get progress(): Address { return this.heap.view.getUint32(this.address + 72, true); }
  set progress(value) { this.heap.view.setUint32(this.address + 72, value, true); }
  get progress_user(): Address { return this.heap.view.getUint32(this.address + 76, true); }
  set progress_user(value) { this.heap.view.setUint32(this.address + 76, value, true); }
  get note(): Address { return this.heap.view.getUint32(this.address + 80, true); }
  set note(value) { this.heap.view.setUint32(this.address + 80, value, true); }
  get note_user(): Address { return this.heap.view.getUint32(this.address + 84, true); }
  set note_user(value) { this.heap.view.setUint32(this.address + 84, value, true); }
  get edition(): number { return this.heap.view.getUint32(this.address + 88, true); }
  set edition(value) { this.heap.view.setUint32(this.address + 88, value, true); }
  get threads(): number { return this.heap.view.getUint32(this.address + 92, true); }
  set threads(value) { this.heap.view.setUint32(this.address + 92, value, true); }
  get ignore_layers(): Address { return this.heap.view.getUint32(this.address + 96, true); }
  set ignore_layers(value) { this.heap.view.setUint32(this.address + 96, value, true); }
  get ignore_layer_count(): number { return this.heap.view.getUint32(this.address + 100, true); }
  set ignore_layer_count(value) { this.heap.view.setUint32(this.address + 100, value, true); }
  get part(): string | undefined { return this.heap.textAt(this.address + 104); }
  set part(value) { this.heap.setText(this.address + 104, value); }
  get areas_by_material(): Address { return this.heap.view.getUint32(this.address + 108, true); }
  set areas_by_material(value) { this.heap.view.setUint32(this.address + 108, value, true); }
  get material_count(): number { return this.heap.view.getUint32(this.address + 112, true); }
  set material_count(value) { this.heap.view.setUint32(this.address + 112, value, true); }
  get max_drop(): number { return this.heap.view.getFloat64(this.address + 120, true); }
  set max_drop(value) { this.heap.view.setFloat64(this.address + 120, value, true); }
  get max_jump(): number { return this.heap.view.getFloat64(this.address + 128, true); }
  set max_jump(value) { this.heap.view.setFloat64(this.address + 128, value, true); }
  get lowest_agent(): number { return this.heap.view.getFloat64(this.address + 136, true); }
  set lowest_agent(value) { this.heap.view.setFloat64(this.address + 136, value, true); }
  get has_clip(): boolean { return this.heap.view.getUint8(this.address + 144) !== 0; }
  set has_clip(value) { this.heap.view.setUint8(this.address + 144, +value); }
  get clip_low(): skulk_vec { return new skulk_vec(this.heap, this.address + 152); }
  get clip_high(): skulk_vec { return new skulk_vec(this.heap, this.address + 176); }
  get kept_tiles(): Address { return this.heap.view.getUint32(this.address + 200, true); }
  set kept_tiles(value) { this.heap.view.setUint32(this.address + 200, value, true); }
}

export class skulk_scripts_options {
  static readonly SIZE = 48;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get files(): skulk_files { return new skulk_files(this.heap, this.address + 4); }
  get watch(): boolean { return this.heap.view.getUint8(this.address + 12) !== 0; }
  set watch(value) { this.heap.view.setUint8(this.address + 12, +value); }
  get trusted(): boolean { return this.heap.view.getUint8(this.address + 13) !== 0; }
  set trusted(value) { this.heap.view.setUint8(this.address + 13, +value); }
  get memory_limit(): number { return this.heap.view.getUint32(this.address + 16, true); }
  set memory_limit(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get agent_budget(): bigint { return this.heap.view.getBigUint64(this.address + 24, true); }
  set agent_budget(value) { this.heap.view.setBigUint64(this.address + 24, value, true); }
  get step_budget(): bigint { return this.heap.view.getBigUint64(this.address + 32, true); }
  set step_budget(value) { this.heap.view.setBigUint64(this.address + 32, value, true); }
  get keep_tracks(): number { return this.heap.view.getInt32(this.address + 40, true); }
  set keep_tracks(value) { this.heap.view.setInt32(this.address + 40, value, true); }
}

export class skulk_host_call {
  static readonly SIZE = 88;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get world(): Address { return this.heap.view.getUint32(this.address + 0, true); }
  set world(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get agent(): skulk_agent { return new skulk_agent(this.heap, this.address + 8); }
  get user(): Address { return this.heap.view.getUint32(this.address + 24, true); }
  set user(value) { this.heap.view.setUint32(this.address + 24, value, true); }
  get arguments(): Address { return this.heap.view.getUint32(this.address + 28, true); }
  set arguments(value) { this.heap.view.setUint32(this.address + 28, value, true); }
  get count(): number { return this.heap.view.getUint32(this.address + 32, true); }
  set count(value) { this.heap.view.setUint32(this.address + 32, value, true); }
  get result(): skulk_value { return new skulk_value(this.heap, this.address + 40); }
  get more(): Address { return this.heap.view.getUint32(this.address + 72, true); }
  set more(value) { this.heap.view.setUint32(this.address + 72, value, true); }
  get more_count(): number { return this.heap.view.getUint32(this.address + 76, true); }
  set more_count(value) { this.heap.view.setUint32(this.address + 76, value, true); }
  get error(): string | undefined { return this.heap.textAt(this.address + 80); }
  set error(value) { this.heap.setText(this.address + 80, value); }
}

export class skulk_debugger_options {
  static readonly SIZE = 24;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 4); }
  get send(): Address { return this.heap.view.getUint32(this.address + 12, true); }
  set send(value) { this.heap.view.setUint32(this.address + 12, value, true); }
  get wait(): Address { return this.heap.view.getUint32(this.address + 16, true); }
  set wait(value) { this.heap.view.setUint32(this.address + 16, value, true); }
  get user(): Address { return this.heap.view.getUint32(this.address + 20, true); }
  set user(value) { this.heap.view.setUint32(this.address + 20, value, true); }
}

export class skulk_scene_options {
  static readonly SIZE = 72;
  constructor(private readonly heap: Memory, readonly address: Address) {}
  get size(): number { return this.heap.view.getUint32(this.address + 0, true); }
  set size(value) { this.heap.view.setUint32(this.address + 0, value, true); }
  get allocator(): skulk_allocator { return new skulk_allocator(this.heap, this.address + 4); }
  get files(): skulk_files { return new skulk_files(this.heap, this.address + 12); }
  get has_seed(): boolean { return this.heap.view.getUint8(this.address + 20) !== 0; }
  set has_seed(value) { this.heap.view.setUint8(this.address + 20, +value); }
  get seed(): bigint { return this.heap.view.getBigUint64(this.address + 24, true); }
  set seed(value) { this.heap.view.setBigUint64(this.address + 24, value, true); }
  get watch(): number { return this.heap.view.getInt32(this.address + 32, true); }
  set watch(value) { this.heap.view.setInt32(this.address + 32, value, true); }
  get threads(): number { return this.heap.view.getUint32(this.address + 36, true); }
  set threads(value) { this.heap.view.setUint32(this.address + 36, value, true); }
  get level_only(): boolean { return this.heap.view.getUint8(this.address + 40) !== 0; }
  set level_only(value) { this.heap.view.setUint8(this.address + 40, +value); }
  get progress(): Address { return this.heap.view.getUint32(this.address + 44, true); }
  set progress(value) { this.heap.view.setUint32(this.address + 44, value, true); }
  get progress_user(): Address { return this.heap.view.getUint32(this.address + 48, true); }
  set progress_user(value) { this.heap.view.setUint32(this.address + 48, value, true); }
  get edition(): number { return this.heap.view.getUint32(this.address + 52, true); }
  set edition(value) { this.heap.view.setUint32(this.address + 52, value, true); }
  get note(): Address { return this.heap.view.getUint32(this.address + 56, true); }
  set note(value) { this.heap.view.setUint32(this.address + 56, value, true); }
  get note_user(): Address { return this.heap.view.getUint32(this.address + 60, true); }
  set note_user(value) { this.heap.view.setUint32(this.address + 60, value, true); }
  get keep_tracks(): number { return this.heap.view.getInt32(this.address + 64, true); }
  set keep_tracks(value) { this.heap.view.setInt32(this.address + 64, value, true); }
  get is_hosts_own(): boolean { return this.heap.view.getUint8(this.address + 68) !== 0; }
  set is_hosts_own(value) { this.heap.view.setUint8(this.address + 68, +value); }
}

export interface Functions {
  skulk_version(): Address;
  skulk_bytes_free(bytes: Address): void;
  skulk_nil(returned: Address): void;
  skulk_boolean(returned: Address, boolean: number): void;
  skulk_integer(returned: Address, integer: bigint): void;
  skulk_number(returned: Address, number: number): void;
  skulk_string(returned: Address, text: Address): void;
  skulk_point(returned: Address, point: Address): void;
  skulk_agent_value(returned: Address, agent: Address): void;
  skulk_table(returned: Address, entries: Address, count: number): void;
  skulk_handle(returned: Address, type: Address, id: bigint): void;
  skulk_value_get(returned: Address, table: Address, key: Address): void;
  skulk_value_number(value: Address, otherwise: number): number;
  skulk_spawn_init(spawn: Address): void;
  skulk_level_options_init(options: Address): void;
  skulk_link_init_sized(link: Address, size: number): void;
  skulk_level_create(options: Address, out: Address, error: Address): skulk_status;
  skulk_level_destroy(level: Address): void;
  skulk_level_up(level: Address): skulk_up;
  skulk_level_add_floor(level: Address, shape: Address, error: Address): skulk_status;
  skulk_level_add_wall(level: Address, shape: Address, error: Address): skulk_status;
  skulk_level_add_pit(level: Address, shape: Address, error: Address): skulk_status;
  skulk_level_add_area(level: Address, name: Address, shape: Address, cost: number,
    error: Address): skulk_status;
  skulk_level_add_link(level: Address, link: Address, error: Address): skulk_status;
  skulk_level_add_grid(level: Address, grid: Address, error: Address): skulk_status;
  skulk_level_set_bounds(level: Address, low: Address, high: Address, error: Address): skulk_status;
  skulk_level_add_faces(level: Address, faces: Address, error: Address): skulk_status;
  skulk_level_add_solids(level: Address, faces: Address, error: Address): skulk_status;
  skulk_level_add_spawn(level: Address, spawn: Address, error: Address): skulk_status;
  skulk_level_spawn_count(level: Address): number;
  skulk_level_spawn(level: Address, index: number): Address;
  skulk_level_find_wall(level: Address, at: Address, id: Address): number;
  skulk_level_wall(level: Address, id: number, points: Address, capacity: number): number;
  skulk_level_move_wall(level: Address, id: number, by: Address, error: Address): skulk_status;
  skulk_level_accept_saves_of(level: Address, older: Address, error: Address): skulk_status;
  skulk_level_bake(level: Address, out: Address, error: Address): skulk_status;
  skulk_level_bake_prepared(level: Address, radii: Address, count: number, out: Address,
    error: Address): skulk_status;
  skulk_level_unbake(data: Address, size: number, allocator: Address, out: Address,
    error: Address): skulk_status;
  skulk_world_options_init_sized(options: Address, size: number): void;
  skulk_world_create(level: Address, options: Address, out: Address, error: Address): skulk_status;
  skulk_world_destroy(world: Address): skulk_status;
  skulk_world_error(world: Address): Address;
  skulk_world_populate(world: Address, level: Address): skulk_status;
  skulk_world_set_level(world: Address, level: Address): skulk_status;
  skulk_world_step(world: Address, dt: number): skulk_status;
  skulk_world_time(world: Address): number;
  skulk_world_up(world: Address): skulk_up;
  skulk_world_seed(world: Address): bigint;
  skulk_world_edition(world: Address): number;
  skulk_world_random(world: Address): bigint;
  skulk_world_next_event(world: Address): Address;
  skulk_event_kind_name(kind: skulk_event_kind): Address;
  skulk_world_finish(world: Address, action: bigint, result: Address): skulk_status;
  skulk_world_open_actions(world: Address, actions: Address, capacity: number, count: Address): skulk_status;
  skulk_world_noise(world: Address, name: Address, at: Address, radius: number): skulk_status;
  skulk_world_save(world: Address, out: Address): skulk_status;
  skulk_world_load(world: Address, data: Address, size: number): skulk_status;
  skulk_world_hash(world: Address, out: Address): skulk_status;
  skulk_agent_spawn(world: Address, spawn: Address, out: Address): skulk_status;
  skulk_agent_remove(world: Address, agent: Address): skulk_status;
  skulk_agent_exists(world: Address, agent: Address): number;
  skulk_agent_is(world: Address, agent: Address, other: Address): number;
  skulk_agent_edition(world: Address, agent: Address): number;
  skulk_agent_view_init(view: Address): void;
  skulk_agent_read(world: Address, agent: Address, out: Address): skulk_status;
  skulk_world_positions(world: Address, agents: Address, positions: Address, capacity: number,
    count: Address): skulk_status;
  skulk_agent_get(world: Address, agent: Address, name: Address, out: Address): skulk_status;
  skulk_agent_set(world: Address, agent: Address, name: Address, value: Address): skulk_status;
  skulk_agent_hold(world: Address, agent: Address): skulk_status;
  skulk_agent_let_go(world: Address, agent: Address): skulk_status;
  skulk_agent_set_destination(world: Address, agent: Address, goal: Address): skulk_status;
  skulk_move_init(move: Address): void;
  skulk_agent_move(world: Address, agent: Address, move: Address): skulk_status;
  skulk_agent_stop(world: Address, agent: Address): skulk_status;
  skulk_agent_teleport(world: Address, agent: Address, to: Address): skulk_status;
  skulk_agent_set_position(world: Address, agent: Address, position: Address, velocity: Address,
    facing: Address): skulk_status;
  skulk_agent_face(world: Address, agent: Address, point: Address): skulk_status;
  skulk_agent_distance(world: Address, agent: Address, other: Address, out: Address): skulk_status;
  skulk_agent_distance_to(world: Address, agent: Address, point: Address, out: Address): skulk_status;
  skulk_agent_can_see(world: Address, agent: Address, other: Address, out: Address): skulk_status;
  skulk_agent_claim(world: Address, agent: Address, other: Address, claimed: Address): skulk_status;
  skulk_agent_release(world: Address, agent: Address): skulk_status;
  skulk_agent_send(world: Address, agent: Address, name: Address, data: Address): skulk_status;
  skulk_agent_emit(world: Address, agent: Address, name: Address, data: Address): skulk_status;
  skulk_agent_log(world: Address, agent: Address, message: Address): skulk_status;
  skulk_agent_go(world: Address, agent: Address, state: Address): skulk_status;
  skulk_agent_explain(world: Address, agent: Address, verdicts: Address, count: Address): skulk_status;
  skulk_sketch_init(sketch: Address): void;
  skulk_colour(name: Address): number;
  skulk_agent_draw(world: Address, agent: Address, sketch: Address): skulk_status;
  skulk_inspect_level_version(world: Address): bigint;
  skulk_observer_init(observer: Address): void;
  skulk_world_set_observer(world: Address, observer: Address): skulk_status;
  skulk_world_observer(world: Address): Address;
  skulk_draw_options_init(options: Address): void;
  skulk_world_draw(world: Address, options: Address): skulk_status;
  skulk_world_add_floor(world: Address, shape: Address, out: Address): skulk_status;
  skulk_world_add_pit(world: Address, shape: Address, out: Address): skulk_status;
  skulk_world_add_area(world: Address, name: Address, shape: Address, cost: number,
    out: Address): skulk_status;
  skulk_world_add_link(world: Address, link: Address, out: Address): skulk_status;
  skulk_piece_create(level: Address, name: Address, out: Address, error: Address): skulk_status;
  skulk_piece_destroy(piece: Address): void;
  skulk_world_add_piece(world: Address, piece: Address, offset: Address, out: Address): skulk_status;
  skulk_world_set_piece_source(world: Address, source: Address, user: Address): skulk_status;
  skulk_edit_move(world: Address, edit: Address, shape: Address): skulk_status;
  skulk_edit_move_link(world: Address, edit: Address, from: Address, to: Address): skulk_status;
  skulk_edit_move_piece(world: Address, edit: Address, offset: Address): skulk_status;
  skulk_edit_remove(world: Address, edit: Address): skulk_status;
  skulk_edit_get_kind(world: Address, edit: Address, out: Address): skulk_status;
  skulk_world_edit(world: Address, serial: bigint, out: Address): skulk_status;
  skulk_world_set_cell(world: Address, x: number, y: number, cell: skulk_cell): skulk_status;
  skulk_world_cell(world: Address, x: number, y: number, out: Address): skulk_status;
  skulk_path_options_init_sized(options: Address, size: number): void;
  skulk_world_path(world: Address, from: Address, to: Address, options: Address, out: Address): skulk_status;
  skulk_world_request_path(world: Address, from: Address, to: Address, options: Address,
    out: Address): skulk_status;
  skulk_request_poll(world: Address, request: Address, out: Address): skulk_status;
  skulk_request_cancel(world: Address, request: Address): skulk_status;
  skulk_world_request(world: Address, serial: bigint, out: Address): skulk_status;
  skulk_world_prepare_paths(world: Address, radius: number): skulk_status;
  skulk_world_prepare_paths_slice(world: Address, radius: number, seconds: number,
    progress: Address): skulk_status;
  skulk_world_snap(world: Address, point: Address, radius: number, out: Address): skulk_status;
  skulk_world_random_point(world: Address, radius: number, out: Address): skulk_status;
  skulk_world_raycast(world: Address, from: Address, to: Address, blocked: Address,
    end: Address): skulk_status;
  skulk_world_bounds(world: Address, low: Address, high: Address): skulk_status;
  skulk_world_find(world: Address, tag: Address, agents: Address, capacity: number,
    count: Address): skulk_status;
  skulk_world_within(world: Address, point: Address, radius: number, tag: Address, agents: Address,
    capacity: number, count: Address): skulk_status;
  skulk_world_agent(world: Address, serial: bigint, out: Address): skulk_status;
  skulk_world_obstacle(world: Address, serial: bigint, out: Address): skulk_status;
  skulk_obstacle_add(world: Address, shape: Address, out: Address): skulk_status;
  skulk_obstacle_move(world: Address, obstacle: Address, shape: Address): skulk_status;
  skulk_obstacle_remove(world: Address, obstacle: Address): skulk_status;
  skulk_world_set_cost(world: Address, name: Address, cost: Address): skulk_status;
  skulk_behaviour_init_sized(behaviour: Address, size: number): void;
  skulk_world_define(world: Address, behaviours: Address, count: number): skulk_status;
  skulk_call_go(call: Address, state: Address): skulk_status;
  skulk_call_give(call: Address, value: Address): skulk_status;
  skulk_call_fail(call: Address, message: Address): skulk_status;
  skulk_call_wait(call: Address, seconds: number): skulk_status;
  skulk_call_wait_for(call: Address, condition: Address, timeout: number): skulk_status;
  skulk_call_move(call: Address, agent: Address, move: Address): skulk_status;
  skulk_call_act(call: Address, agent: Address, name: Address, data: Address): skulk_status;
  skulk_call_request_path(call: Address, from: Address, to: Address, options: Address): skulk_status;
  skulk_call_path(call: Address, out: Address): skulk_status;
  skulk_call_branch(call: Address, branches: Address, count: number, all: number): skulk_status;
  skulk_engine_init_sized(engine: Address, size: number): void;
  skulk_engine_attach(world: Address, engine: Address): skulk_status;
  skulk_engine_user(world: Address): Address;
  skulk_engine_allocator(returned: Address, world: Address): void;
  skulk_engine_is_busy(world: Address): number;
  skulk_engine_set_busy(world: Address, busy: number): void;
  skulk_engine_edition(world: Address): number;
  skulk_engine_get(world: Address, agent: Address, name: Address, out: Address): skulk_status;
  skulk_engine_adopt(world: Address, agent: Address, name: Address, object: number): skulk_status;
  skulk_engine_mention(world: Address, agent: Address): void;
  skulk_engine_agent(returned: Address, world: Address, serial: bigint, slot: number): void;
  skulk_engine_evict(world: Address, agent: Address, message: Address): skulk_status;
  skulk_engine_report(world: Address, kind: skulk_event_kind, message: Address): skulk_status;
  skulk_engine_fail(world: Address, error: Address): skulk_status;
  skulk_direction(returned: Address, radians: number): void;
  skulk_angle(x: number, y: number): number;
  skulk_suggest(name: Address, names: Address, count: number): Address;
  skulk_agent_set_user_data(world: Address, agent: Address, data: bigint): skulk_status;
  skulk_agent_user_data(world: Address, agent: Address): bigint;
  skulk_world_set_positions(world: Address, agents: Address, count: number, positions: Address,
    velocities: Address, facings: Address): skulk_status;
  skulk_world_desired_velocities(world: Address, agents: Address, count: number,
    velocities: Address): skulk_status;
  skulk_inspect_fields(world: Address, agent: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_tracks(world: Address, agent: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_ranges(world: Address, agent: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_path(world: Address, agent: Address, corners: Address, count: Address): skulk_status;
  skulk_inspect_states(world: Address, behaviour: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_edges(world: Address, behaviour: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_params(world: Address, behaviour: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_set_clock(world: Address, seconds: Address, user: Address): skulk_status;
  skulk_inspect_timings(world: Address, visit: Address, user: Address): skulk_status;
  skulk_engine_set_keeper(world: Address, keeper: Address): skulk_status;
  skulk_engine_of(world: Address): Address;
  skulk_engine_set_monitor(world: Address, monitor: Address, user: Address): skulk_status;
  skulk_engine_tracks(world: Address, agent: Address, visit: Address, user: Address): skulk_status;
  skulk_obstacle_options_init(options: Address): void;
  skulk_obstacle_add_with(world: Address, shape: Address, options: Address, out: Address): skulk_status;
  skulk_obstacle_owner(world: Address, obstacle: Address, out: Address): skulk_status;
  skulk_path_obstacles(world: Address, path: Address, out: Address, count: Address): skulk_status;
  skulk_call_obstacle(call: Address, out: Address): skulk_status;
  skulk_point_options_init(options: Address): void;
  skulk_call_find_point(call: Address, agent: Address, options: Address): skulk_status;
  skulk_call_points(call: Address, points: Address, count: Address): skulk_status;
  skulk_agent_keep_point(world: Address, agent: Address, point: Address, apart: number,
    kept: Address): skulk_status;
  skulk_world_random_point_with(world: Address, options: Address, point: Address,
    found: Address): skulk_status;
  skulk_record_options_init(options: Address): void;
  skulk_world_record(world: Address, options: Address): skulk_status;
  skulk_world_recording(world: Address, out: Address): skulk_status;
  skulk_world_stop_recording(world: Address): skulk_status;
  skulk_replay_options_init(options: Address): void;
  skulk_replay_open(data: Address, size: number, options: Address, out: Address,
    error: Address): skulk_status;
  skulk_replay_close(replay: Address): skulk_status;
  skulk_replay_view_init(view: Address): void;
  skulk_replay_read(replay: Address, out: Address): skulk_status;
  skulk_replay_step(replay: Address, error: Address): skulk_status;
  skulk_replay_snapshot(replay: Address, out: Address, error: Address): skulk_status;
  skulk_replay_go_to(replay: Address, snapshot: Address, size: number, error: Address): skulk_status;
  skulk_engine_set_recordable(world: Address, recordable: Address): skulk_status;
  skulk_engine_begin_input(world: Address, input: Address): number;
  skulk_engine_end_input(world: Address, is_out_of_memory: number): void;
  skulk_engine_ask(returned: Address, world: Address, name: Address, arguments_: Address, count: number,
    ask: Address, user: Address): void;
  skulk_engine_set_looking(world: Address, is_looking: number): void;
  skulk_sense_init(sense: Address): void;
  skulk_memory_init(memory: Address): void;
  skulk_agent_recall(world: Address, agent: Address, sense: Address, out: Address): skulk_status;
  skulk_audience_init(audience: Address): void;
  skulk_agent_tell(world: Address, agent: Address, audience: Address, sense: Address,
    told: Address): skulk_status;
  skulk_agent_can_see_point(world: Address, agent: Address, point: Address, out: Address): skulk_status;
  skulk_noise_options_init(options: Address): void;
  skulk_world_noise_with(world: Address, name: Address, at: Address, radius: number,
    options: Address): skulk_status;
  skulk_heard_init(heard: Address): void;
  skulk_agent_heard(world: Address, agent: Address, out: Address): skulk_status;
  skulk_condition_options_init(options: Address): void;
  skulk_condition_with(returned: Address, options: Address): void;
  skulk_world_find_any(world: Address, tags: Address, tag_count: number, agents: Address, capacity: number,
    count: Address): skulk_status;
  skulk_world_within_any(world: Address, point: Address, radius: number, tags: Address, tag_count: number,
    agents: Address, capacity: number, count: Address): skulk_status;
  skulk_inspect_senses(world: Address, agent: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_memories(world: Address, agent: Address, visit: Address, user: Address): skulk_status;
  skulk_inspect_noises(world: Address, visit: Address, user: Address): skulk_status;
  skulk_call_occupy(call: Address, agent: Address, owner: Address, slot: Address,
    capacity: bigint): skulk_status;
  skulk_agent_occupy(world: Address, agent: Address, owner: Address, slot: Address, capacity: bigint,
    admitted: Address): skulk_status;
  skulk_agent_vacate(world: Address, agent: Address, owner: Address, slot: Address,
    vacated: Address): skulk_status;
  skulk_agent_occupants(world: Address, owner: Address, slot: Address, agents: Address, capacity: number,
    count: Address): skulk_status;
  skulk_agent_queue_for(world: Address, owner: Address, slot: Address, agents: Address, capacity: number,
    count: Address): skulk_status;
  skulk_agent_place_in_queue(world: Address, agent: Address, owner: Address, slot: Address,
    place: Address): skulk_status;
  skulk_inspect_slots(world: Address, owner: Address, visit: Address, user: Address): skulk_status;
  skulk_move_options_init(options: Address): void;
  skulk_agent_move_with(world: Address, agent: Address, move: Address, options: Address): skulk_status;
  skulk_call_move_with(call: Address, agent: Address, move: Address, options: Address): skulk_status;
  skulk_agent_push(world: Address, agent: Address, velocity: Address, seconds: number): skulk_status;
  skulk_agent_look_at(world: Address, agent: Address, what: Address): skulk_status;
  skulk_agent_set_pace(world: Address, agent: Address, pace: number): skulk_status;
  skulk_agent_set_pace_for(world: Address, agent: Address, pace: number, seconds: number): skulk_status;
  skulk_agent_set_flying(world: Address, agent: Address, flying: number): skulk_status;
  skulk_agent_status_init(status: Address): void;
  skulk_agent_read_status(world: Address, agent: Address, out: Address): skulk_status;
  skulk_world_sweep(world: Address, from: Address, to: Address, radius: number, stopped: Address,
    end: Address): skulk_status;
  skulk_world_area_at(world: Address, point: Address, name: Address): skulk_status;
  skulk_world_tagged_positions(world: Address, tag: Address, agents: Address, positions: Address,
    capacity: number, count: Address): skulk_status;
  skulk_world_dt(world: Address): number;
  skulk_listen_options_init(options: Address): void;
  skulk_world_listen(world: Address, options: Address, address: Address): skulk_status;
  skulk_world_stop_listening(world: Address): skulk_status;
  skulk_world_relay(world: Address, received: Address, size: number, reply: Address,
    reply_size: Address): skulk_status;
  skulk_world_end_relay(world: Address): skulk_status;
  skulk_read_options_init_sized(options: Address, size: number): void;
  skulk_level_read(path: Address, options: Address, out: Address, error: Address): skulk_status;
  skulk_level_read_memory(name: Address, data: Address, size: number, options: Address, out: Address,
    error: Address): skulk_status;
  skulk_level_read_geometry(geometry: Address, options: Address, out: Address, error: Address): skulk_status;
  skulk_scripts_options_init_sized(options: Address, size: number): void;
  skulk_scripts_open(world: Address, folder: Address, options: Address, out: Address): skulk_status;
  skulk_scripts_add_source(scripts: Address, name: Address, text: Address): skulk_status;
  skulk_scripts_reload(scripts: Address): skulk_status;
  skulk_scripts_keeps_tracks(scripts: Address): number;
  skulk_scripts_add_function(scripts: Address, name: Address, function_: Address,
    user: Address): skulk_status;
  skulk_scripts_restore(world: Address, description: Address): skulk_status;
  skulk_debugger_options_init(options: Address): void;
  skulk_debugger_create(options: Address, out: Address, error: Address): skulk_status;
  skulk_debugger_destroy(debugger_: Address): void;
  skulk_debugger_watch(debugger_: Address, world: Address, is_replay: number, error: Address): skulk_status;
  skulk_debugger_receive(debugger_: Address, json: Address, length: number): skulk_status;
  skulk_debugger_get_phase(debugger_: Address): skulk_debugger_phase;
  skulk_scripts_add_type(scripts: Address, type: Address): skulk_status;
  skulk_scripts_add_method(scripts: Address, type: Address, name: Address, function_: Address,
    user: Address): skulk_status;
  skulk_scripts_add_module(scripts: Address, name: Address, open: Address): skulk_status;
  skulk_scripts_set_stamps(scripts: Address, stamp: Address): skulk_status;
  skulk_file_stamp(path: Address): bigint;
  skulk_scene_options_init_sized(options: Address, size: number): void;
  skulk_scene_open(path: Address, options: Address, out: Address, error: Address): skulk_status;
  skulk_piece_read(path: Address, options: Address, name: Address, out: Address,
    error: Address): skulk_status;
  skulk_scene_close(scene: Address): skulk_status;
  skulk_scene_world(scene: Address): Address;
  skulk_scene_scripts(scene: Address): Address;
  skulk_scene_level(scene: Address): Address;
  skulk_scene_spawn_count(scene: Address): number;
  skulk_scene_spawn(scene: Address, index: number): Address;
  skulk_scene_folder(scene: Address): Address;
  skulk_scene_title(scene: Address): Address;
}
