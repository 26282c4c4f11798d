// A world: a level, the agents on it, and time.
/// <reference lib="esnext.disposable" preserve="true" />
import type { Agent } from "./agent.js";
import * as C from "./api.js";
import { copyInto, desiredVelocities, PositionBuffer, setPositions } from "./bulk.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { draw, type DrawOptions, type Figure } from "./drawing.js";
import { Edit } from "./edit.js";
import { invalid } from "./errors.js";
import { readEvent, type WorldEvent } from "./events.js";
import { type Diagram, inspectBehaviour } from "./inspect.js";
import { type Level, withLevel } from "./level.js";
import { listen, type ListenOptions, relay, type Relayed } from "./listening.js";
import type { Address, Struct, StructClass } from "./memory.js";
import { newObstacleOptions, Obstacle, type ObstacleOptions } from "./obstacle.js";
import { newQuery, type Path, type PathOptions, PathRequest, readPath } from "./paths.js";
import { Piece } from "./piece.js";
import { newPointOptions, type RandomPointOptions } from "./points.js";
import { newRecordOptions, type RecordOptions } from "./recording.js";
import type { Exports } from "./runtime.js";
import { addSources, type Sources } from "./scripts.js";
import { newNoiseOptions, newTags, type NoiseOptions, type Tags } from "./senses.js";
import { type Area, type Link, newArea, newLink, newShape, type Shape } from "./shapes.js";
import { newSpawn, type Spawn } from "./spawn.js";
import { narrow, newValue, type Value } from "./values.js";
import type { Point, Vector } from "./vector.js";

/** That of a body, as a number or as `{ radius }`. It is 0 by default. */
export type Radius = number | { radius: number };

// In the order of skulk_cell.
const CELLS = ["wall", "floor", "pit"] as const;
export type Cell = (typeof CELLS)[number];

const MOST_CELL_COORDINATE = 2 ** 31 - 1;
const HASH_DIGITS = 16;

type Query = (api: Exports, world: Address, out: Address) => C.skulk_status;

export class World implements Disposable {
  readonly #context: Context;
  readonly #positions = new PositionBuffer();

  /** @internal */
  constructor(context: Context) {
    this.#context = context;
  }

  /** For a call that fills one struct. */
  #make<Out extends Struct, T>(Class: StructClass<Out>, query: Query, read: (out: Out) => T): T {
    const context = this.#context;
    return context.call((api, world) => {
      const out = context.memory.newStruct(Class);
      context.check(query(api, world, out.address));
      return read(out);
    });
  }

  /** The same for a call that looks up an id, and gives undefined if there is none. */
  #lookUp<Out extends Struct, T>(
    Class: StructClass<Out>,
    query: Query,
    read: (out: Out) => T,
  ): T | undefined {
    return this.#context.call((api, world) => {
      const out = this.#context.memory.newStruct(Class);
      return query(api, world, out.address) === C.skulk_status.OK ? read(out) : undefined;
    });
  }

  /** For a call that gives a number, a bool or an address. `read` gets where that is. */
  #ask<T>(query: Query, read: (out: Address) => T): T {
    const context = this.#context;
    return context.call((api, world) => {
      const out = context.memory.newResult();
      context.check(query(api, world, out));
      return read(out);
    });
  }

  /** For a call that says whether it has found a point. */
  #findPoint(
    query: (api: Exports, world: Address, found: Address, point: Address) => C.skulk_status,
  ): Vector | undefined {
    const context = this.#context;
    return context.call((api, world) => {
      const [found, point] = [context.memory.newResult(), context.memory.newStruct(C.skulk_vec)];
      context.check(query(api, world, found, point.address));
      return context.memory.booleanAt(found) ? context.vector(point) : undefined;
    });
  }

  // The frame.

  /** Seconds stepped so far. */
  get time(): number {
    return this.#context.call((api, world) => api.skulk_world_time(world));
  }

  /** The seconds of this step, or of the last. */
  get dt(): number {
    return this.#context.call((api, world) => api.skulk_world_dt(world));
  }

  /** Plays `dt` seconds, from 0 to 60. An error in a script is an event, and no exception. */
  step(dt: number): void {
    this.#context.run((api, world) => api.skulk_world_step(world, check.number(dt, '"dt"')));
    this.#context.agents.sweep();
  }

  /** Takes the events since the last call, oldest first. */
  events(): WorldEvent[] {
    const context = this.#context;
    return context.call((api, world) => {
      const events: WorldEvent[] = [];
      for (let event; (event = api.skulk_world_next_event(world));) {
        events.push(readEvent(context, new C.skulk_event(context.memory, event)));
      }
      return events;
    });
  }

  /** Ends an action. The script's `act` returns `result`, or true without one. */
  finish(action: number, result?: Value): void {
    const context = this.#context;
    context.run((api, world) =>
      api.skulk_world_finish(
        world,
        check.serial(action, "the action"),
        newValue(context, result, "the result").address,
      ),
    );
  }

  /** The actions that have yet to be finished, oldest first. */
  openActions(): number[] {
    const context = this.#context;
    const { memory } = context;
    return context.call((api, world) => {
      const found = memory.newResult();
      context.check(api.skulk_world_open_actions(world, 0, 0, found));

      const count = memory.addressAt(found);
      const actions = memory.newBlock(count * BigUint64Array.BYTES_PER_ELEMENT);
      context.check(api.skulk_world_open_actions(world, actions, count, found));
      return Array.from(new BigUint64Array(memory.view.buffer, actions, count), Number);
    });
  }

  // Agents.

  /** Adds an agent, which enters its `start` state in the next step. `Fields` gives types to its script's fields. */
  spawn<Fields extends object = object>(spawn: Spawn): Agent & Fields {
    const context = this.#context;
    return this.#make(
      C.skulk_agent,
      (api, world, out) => api.skulk_agent_spawn(world, newSpawn(context, spawn).address, out),
      (id) => context.agents.get(id) as Agent & Fields,
    );
  }

  /** The agent with this `id`; undefined if it has been removed, or never was. */
  agent(id: number): Agent | undefined {
    return this.#lookUp(
      C.skulk_agent,
      (api, world, out) => api.skulk_world_agent(world, check.serial(id, "the id"), out),
      (found) => this.#context.agents.get(found),
    );
  }

  /** In the order of spawning. Without a tag, everybody. One in a final state matches no tag. */
  find(tags?: Tags): Agent[] {
    const context = this.#context;
    return context.call((api, world) => {
      if (tags == null)
        return context.agents.list((...out) => context.check(api.skulk_world_find(world, 0, ...out)));

      const names = newTags(context, tags, "the tag");
      return context.agents.list((...out) =>
        context.check(api.skulk_world_find_any(world, ...names, ...out)),
      );
    });
  }

  /** Nearest first. */
  within(point: Point, radius: number, tags?: Tags): Agent[] {
    const context = this.#context;
    return context.call((api, world) => {
      const circle = [context.newPoint(point, "the point"), check.size(radius, "the radius")] as const;
      if (tags == null)
        return context.agents.list((...out) =>
          context.check(api.skulk_world_within(world, ...circle, 0, ...out)),
        );

      const names = newTags(context, tags, "the tag");
      return context.agents.list((...out) =>
        context.check(api.skulk_world_within_any(world, ...circle, ...names, ...out)),
      );
    });
  }

  /**
   * Four numbers for each body with the tag, or for every body: its id, x, y and z.
   *
   * The array is a window on Skulk's own memory, so ask for it in each frame. The next call of this method overwrites
   * it, and a call that makes the memory grow, such as `step` or `spawn`, empties it.
   */
  positions(tag?: string): Float64Array;
  /** The same as a copy, in the start of `into`. It gives the part that it has filled. */
  positions<Into extends Float32Array | Float64Array>(tag: string | undefined, into: Into): Into;
  positions(tag?: string, into?: Float32Array | Float64Array): Float32Array | Float64Array {
    const view = this.#positions.fill(this.#context, tag);
    return into == null ? view : copyInto(view, into);
  }

  /** Moves many driven bodies: all of them, or none. Each list is flat, as x, y, z, x, y, z... */
  setPositions(
    agents: readonly Agent[],
    positions: ArrayLike<number>,
    velocities?: ArrayLike<number>,
    facings?: ArrayLike<number>,
  ): void {
    setPositions(this.#context, agents, positions, velocities, facings);
  }

  /** The `desiredVelocity` of each body, as x, y, z, x, y, z... */
  desiredVelocities(agents: readonly Agent[]): Float64Array;
  desiredVelocities<Into extends Float32Array | Float64Array>(agents: readonly Agent[], into: Into): Into;
  desiredVelocities(
    agents: readonly Agent[],
    into?: Float32Array | Float64Array,
  ): Float32Array | Float64Array {
    return desiredVelocities(this.#context, agents, into);
  }

  /** Gives the agent a whole number of the host's, such as an entity's id. It is saved, and is not hashed. */
  setUserData(agent: Agent, data: number | bigint): void {
    const context = this.#context;
    context.run((api, world) =>
      api.skulk_agent_set_user_data(
        world,
        context.newAgent(agent, "the agent"),
        check.integer(data, "the user data"),
      ),
    );
  }

  /** 0 unless it has been set. It is a bigint only if a number cannot hold it. */
  userData(agent: Agent): number | bigint {
    const context = this.#context;
    return context.call((api, world) =>
      narrow(api.skulk_agent_user_data(world, context.newAgent(agent, "the agent"))),
    );
  }

  /** In the next step, `when.hears(name)` holds for the agents within `radius` of the point. */
  noise(name: string, point: Point, radius: number, options?: NoiseOptions): void {
    const context = this.#context;
    context.call((api, world) => {
      const place = [
        context.newPoint(point, "the noise's point"),
        check.size(radius, "the noise's radius"),
      ] as const;
      context.check(
        api.skulk_world_noise_with(
          world,
          context.newText(name, "the noise's name"),
          ...place,
          newNoiseOptions(context, options),
        ),
      );
    });
  }

  // Questions about the level.

  /** The shortest path. Where the goal is out of reach, it leads to the nearest point that is not. */
  path(from: Point, to: Point, options?: PathOptions): Path {
    const context = this.#context;
    return this.#ask(
      (api, world, out) => api.skulk_world_path(world, ...newQuery(context, from, to, options), out),
      (out) => readPath(context, context.memory.addressAt(out)),
    );
  }

  /** Asks for the same path, which the steps to come find a little at a time. */
  requestPath(from: Point, to: Point, options?: PathOptions): PathRequest {
    const context = this.#context;
    return this.#make(
      C.skulk_request,
      (api, world, out) => api.skulk_world_request_path(world, ...newQuery(context, from, to, options), out),
      (id) => new PathRequest(context, id),
    );
  }

  /** The request with this `id`; undefined if there never was one. */
  request(id: number): PathRequest | undefined {
    return this.#lookUp(
      C.skulk_request,
      (api, world, out) => api.skulk_world_request(world, check.serial(id, "the id"), out),
      (found) => new PathRequest(this.#context, found),
    );
  }

  /** Does now, for a loading screen, what the first paths of this radius would. */
  preparePaths(radius?: Radius): void {
    this.#context.run((api, world) => api.skulk_world_prepare_paths(world, check.radius(radius)));
  }

  /** Does about `seconds` of that work, and gives the share that is done, from 0 to 1. */
  preparePathsSlice(seconds: number, radius?: Radius): number {
    return this.#ask(
      (api, world, out) =>
        api.skulk_world_prepare_paths_slice(
          world,
          check.radius(radius),
          check.size(seconds, '"seconds"'),
          out,
        ),
      (out) => this.#context.memory.numberAt(out),
    );
  }

  /** The nearest point where a body of that radius fits. */
  snap(point: Point, radius?: Radius): Vector {
    const context = this.#context;
    return this.#make(
      C.skulk_vec,
      (api, world, out) =>
        api.skulk_world_snap(world, context.newPoint(point, "the point"), check.radius(radius), out),
      (nearest) => context.vector(nearest),
    );
  }

  /** A point where a body of that radius fits, from the world's own random numbers. */
  randomPoint(radius?: number): Vector;
  /** With options, it is undefined if no point suits them. */
  randomPoint(options: RandomPointOptions): Vector | undefined;
  randomPoint(options?: number | RandomPointOptions): Vector | undefined {
    const context = this.#context;
    if (check.isPlain(options)) {
      return this.#findPoint((api, world, found, point) =>
        api.skulk_world_random_point_with(world, newPointOptions(context, options), point, found),
      );
    }
    return this.#make(
      C.skulk_vec,
      (api, world, out) => api.skulk_world_random_point(world, check.radius(options), out),
      (point) => context.vector(point),
    );
  }

  #newSegment(from: Point, to: Point): [Address, Address] {
    return [this.#context.newPoint(from, '"from"'), this.#context.newPoint(to, '"to"')];
  }

  /** Where a wall stops a ray; undefined if none does. It passes over pits. */
  raycast(from: Point, to: Point): Vector | undefined {
    return this.#findPoint((api, world, ...out) =>
      api.skulk_world_raycast(world, ...this.#newSegment(from, to), ...out),
    );
  }

  /** Where a body that slides straight is stopped; undefined if it is not. */
  sweep(from: Point, to: Point, radius?: Radius): Vector | undefined {
    return this.#findPoint((api, world, ...out) =>
      api.skulk_world_sweep(world, ...this.#newSegment(from, to), check.radius(radius), ...out),
    );
  }

  /** The name of the area there. */
  areaAt(point: Point): string | undefined {
    const context = this.#context;
    return this.#ask(
      (api, world, out) => api.skulk_world_area_at(world, context.newPoint(point, "the point"), out),
      (out) => context.memory.textAt(out),
    );
  }

  /** The corners of the box around all floors. */
  bounds(): [low: Vector, high: Vector] {
    const context = this.#context;
    return context.call((api, world) => {
      const [low, high] = [context.memory.newStruct(C.skulk_vec), context.memory.newStruct(C.skulk_vec)];
      context.check(api.skulk_world_bounds(world, low.address, high.address));
      return [context.vector(low), context.vector(high)];
    });
  }

  // Changing the level.

  /** Switches the areas and links of one name for everybody. False bars them; true gives them the level's cost. */
  setCost(name: string, cost?: number | boolean | null): void {
    const context = this.#context;
    context.run((api, world) =>
      api.skulk_world_set_cost(
        world,
        context.newText(name, "the name"),
        newValue(context, cost, "the cost").address,
      ),
    );
  }

  addObstacle(shape: Shape, options?: ObstacleOptions): Obstacle {
    const context = this.#context;
    return this.#make(
      C.skulk_obstacle,
      (api, world, out) =>
        api.skulk_obstacle_add_with(
          world,
          newShape(context, shape, "the obstacle's shape").address,
          newObstacleOptions(context, options),
          out,
        ),
      (id) => Obstacle.of(context, id),
    );
  }

  /** The obstacle with this `id`; undefined if there never was one. */
  obstacle(id: number): Obstacle | undefined {
    return this.#lookUp(
      C.skulk_obstacle,
      (api, world, out) => api.skulk_world_obstacle(world, check.serial(id, "the id"), out),
      (found) => Obstacle.of(this.#context, found),
    );
  }

  #addEdit(add: Query): Edit {
    return this.#make(C.skulk_edit, add, (id) => Edit.of(this.#context, id));
  }

  /** Lays plain floor over the walls, pits and areas there, or adds new ground. */
  addFloor(shape: Shape): Edit {
    return this.#addEdit((api, world, out) =>
      api.skulk_world_add_floor(world, newShape(this.#context, shape, "the floor's shape").address, out),
    );
  }

  addPit(shape: Shape): Edit {
    return this.#addEdit((api, world, out) =>
      api.skulk_world_add_pit(world, newShape(this.#context, shape, "the pit's shape").address, out),
    );
  }

  addArea(area: Area): Edit {
    return this.#addEdit((api, world, out) =>
      api.skulk_world_add_area(world, ...newArea(this.#context, area, "area"), out),
    );
  }

  addLink(link: Link): Edit {
    return this.#addEdit((api, world, out) =>
      api.skulk_world_add_link(world, newLink(this.#context, link, "link").address, out),
    );
  }

  /** Adds a whole level, which joins the floors that it touches. With a `name`, a save asks `pieces` for it. */
  addPiece(level: Level | Piece, options?: { at?: Point; name?: string }): Edit {
    const context = this.#context;
    const { at, name } = check.options(options, "the options of addPiece", ["at", "name"]);
    if (level instanceof Piece && name != null)
      throw invalid('a prepared piece gets its "name" from skulk.piece');

    const piece =
      level instanceof Piece
        ? level
        : new Piece(context.levelSetting, level, check.optional(check.text, name, '"name"'));
    try {
      return this.#addEdit((api, world, out) => {
        const offset = context.newPoint(at ?? [0, 0, 0], '"at"');
        return api.skulk_world_add_piece(world, piece.addressIn(context.runtime), offset, out);
      });
    } finally {
      if (piece !== level) piece.close();
    }
  }

  /** The edit with this `id`; undefined if there never was one. */
  edit(id: number): Edit | undefined {
    return this.#lookUp(
      C.skulk_edit,
      (api, world, out) => api.skulk_world_edit(world, check.serial(id, "the id"), out),
      (found) => Edit.of(this.#context, found),
    );
  }

  /** Changes a cell of the level's grid, or of its tile map. */
  setCell(x: number, y: number, kind: Cell): void {
    this.#context.run((api, world) =>
      api.skulk_world_set_cell(world, ...checkCell(x, y), check.choice(kind, "the kind of cell", CELLS)),
    );
  }

  cell(x: number, y: number): Cell {
    return this.#ask(
      (api, world, out) => api.skulk_world_cell(world, ...checkCell(x, y), out),
      (out) => CELLS[this.#context.memory.addressAt(out)] as Cell,
    );
  }

  /** Puts the world on an edited level. Agents carry on from the nearest floor, and obstacles and edits stay. */
  setLevel(level: Level): void {
    const context = this.#context;
    withLevel(context.levelSetting, level, (made) =>
      context.run((api, world) => api.skulk_world_set_level(world, made)),
    );
  }

  // Scripts and saves.

  /**
   * Takes new text for some scripts, and reads the changed files. Agents go on from where they are. If a script is
   * wrong, it throws "file:line: message", and the old code plays on.
   */
  reload(scripts?: Sources): void {
    const context = this.#context;
    if (scripts != null) addSources(context, scripts);
    context.run((api) => api.skulk_scripts_reload(context.holdings.scripts));
  }

  /** All but the level and the code. It opens in a Skulk on any platform. */
  save(): Uint8Array<ArrayBuffer> {
    return this.#make(
      C.skulk_bytes,
      (api, world, out) => api.skulk_world_save(world, out),
      (bytes) => this.#context.runtime.takeBytes(bytes),
    );
  }

  /** Goes back to a save of the same level. If that is damaged, it throws and changes nothing. */
  load(save: Uint8Array | ArrayBuffer): void {
    const bytes = check.bytes(save, "the save");
    this.#context.run((api, world) =>
      api.skulk_world_load(world, this.#context.memory.newBytes(bytes), bytes.length),
    );
  }

  /** Sixteen hexadecimal digits that are equal for equal runs. */
  hash(): string {
    return this.#ask(
      (api, world, out) => api.skulk_world_hash(world, out),
      (out) => this.#context.memory.view.getBigUint64(out, true).toString(16).padStart(HASH_DIGITS, "0"),
    );
  }

  // Debugging. None of these changes a run.

  /** The level and its agents as lines and triangles. Painting them in order works. */
  draw(options?: DrawOptions): Figure[] {
    return draw(this.#context, options);
  }

  /** A number that changes whenever the level's figures may have, so that a renderer can keep them till then. */
  get levelVersion(): bigint {
    return this.#context.call((api, world) => api.skulk_inspect_level_version(world));
  }

  /** The states of a behaviour, and the ways between them. */
  diagram(behaviour: string): Diagram {
    const context = this.#context;
    return context.call(() => inspectBehaviour(context, context.newText(behaviour, "the behaviour")));
  }

  /** Starts to record all input, in place of any earlier recording. With options, only the end is kept. */
  record(options?: RecordOptions): void {
    this.#context.run((api, world) =>
      api.skulk_world_record(world, newRecordOptions(this.#context, options)),
    );
  }

  /** The bytes of a `.skrec` file that ends now, which `skulk run` and the sandbox play without the game. */
  recording(): Uint8Array<ArrayBuffer> {
    return this.#make(
      C.skulk_bytes,
      (api, world, out) => api.skulk_world_recording(world, out),
      (bytes) => this.#context.runtime.takeBytes(bytes),
    );
  }

  stopRecording(): void {
    this.#context.run((api, world) => api.skulk_world_stop_recording(world));
  }

  /** Lets a debugger in through `relay`. Gives "0:token". */
  listen(options?: ListenOptions): string {
    return listen(this.#context, options);
  }

  stopListening(): void {
    this.#context.run((api, world) => api.skulk_world_stop_listening(world));
  }

  /** Takes what a debugger has sent, and gives what is to go to it. Call it once a frame, also with nothing. */
  relay(received?: Uint8Array | ArrayBuffer): Relayed {
    return relay(this.#context, received);
  }

  /** Says that the relayed debugger has gone. */
  endRelay(): void {
    this.#context.run((api, world) => api.skulk_world_end_relay(world));
  }

  // The end.

  /** Frees the world now, and not when it is collected. A second call does nothing. */
  close(): void {
    this.#context.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }
}

function checkCell(x: unknown, y: unknown): [number, number] {
  return [
    check.whole(x, "the cell's x", -MOST_CELL_COORDINATE, MOST_CELL_COORDINATE),
    check.whole(y, "the cell's y", -MOST_CELL_COORDINATE, MOST_CELL_COORDINATE),
  ];
}
