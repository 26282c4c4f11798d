// Agents: their fields, and the commands that take effect at once.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { newSketch, readVerdicts, type SketchOptions, type Verdict } from "./debugging.js";
import { invalid, SkulkError } from "./errors.js";
import { FIELD_ACCESS, fieldName } from "./fields.js";
import { type AgentView, inspectAgent } from "./inspect.js";
import type { Address } from "./memory.js";
import type { AgentId } from "./roster.js";
import type { Exports } from "./runtime.js";
import {
  type Heard,
  newAudience,
  readHeard,
  readSenseMemory,
  type SenseMemory,
  type Tags,
} from "./senses.js";
import { newValue, readValue, type Value } from "./values.js";
import { type Point, Vector, writePoint } from "./vector.js";
import type { World } from "./world.js";

/** A number, or the name of a field that holds one. */
export type Amount = number | string;

/** A point, or where an agent is. */
export type Place = Point | Agent;

/** The names of areas and links, each with its cost. False bars one. */
export type Costs = Record<string, number | boolean>;

/** The fields that the core reads. Setting one to undefined brings back the value of its spawn or its `params`. */
export interface CoreFields {
  tag: string | undefined;
  /** 3 by default. */
  speed: number;
  /** Full speed in a quarter second by default. */
  acceleration: number;
  /** Degrees a second; 360. */
  turnRate: number;
  /** 0.5. */
  radius: number;
  /** 2. */
  height: number;
  stopDistance: number;
  /** The lower gives way. */
  priority: number;
  /** Degrees; 360. */
  fov: number;
  /** Seconds between checks of range and sight. */
  think: number;
  /** Only the host moves it. */
  driven: boolean;
  costs: Costs | undefined;
  /** Swarming, among agents of one tag. */
  separation: number;
  cohesion: number;
  alignment: number;
  swarmRange: number;
  /** A removed one stays, with `exists` false. */
  target: Agent | undefined;
}

/** Each holds for this move alone. */
export interface MoveOptions {
  speed?: Amount;
  stopDistance?: Amount;
  /** It does not brake, so the next move carries on at full speed. */
  pass?: boolean;
}

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging -- FIELD_ACCESS gives the class these. */
export interface Agent extends CoreFields {
  readonly behaviour: string | undefined;
  /** Undefined for an agent that was spawned without `at`, as are the next three. */
  readonly position: Vector;
  readonly velocity: Vector;
  readonly facing: Vector;
  /** Where steering wants a `driven` body to go. */
  readonly desiredVelocity: Vector;
  /** The innermost; undefined before its first step. */
  readonly state: string | undefined;
  readonly stateTime: number;
  readonly previous: string | undefined;
  /** What the rule that led here gave. */
  readonly cause: unknown;
  /** Where `target` was last in sight. */
  readonly lastSeen: Vector | undefined;
  readonly destination: Vector | undefined;
  /** The length of the way there; 0 if it has no move. */
  readonly remaining: number;
  /** The name of the link that it is on, or true if that has none. */
  readonly link: string | true | undefined;
  /** The error that has stopped it. */
  readonly fault: string | undefined;
  readonly currentPace: number;
  readonly isFlying: boolean;
}

type Call<T> = (api: Exports, world: Address, id: Address) => T;

// More than a world has agents.
const VAST_CAPACITY = 1e9;

/**
 * Any other property is one of its fields, as the script spells it: `zombie.health`. A command gives false if the
 * agent does not take it, as in a final state. It throws if the agent has been removed; its last values can still
 * be read then.
 */
export class Agent {
  [field: string]: unknown;

  readonly #context: Context;
  readonly #id: AgentId;

  static {
    Object.setPrototypeOf(this.prototype, FIELD_ACCESS);
  }

  /** Counts up from 1, in the order of spawning. */
  declare readonly id: number;

  /** @internal */
  constructor(context: Context, id: AgentId) {
    this.#context = context;
    this.#id = id;
    Object.defineProperty(this, "id", { value: Number(id.serial), enumerable: true });
  }

  /** @internal */
  static idOf(agent: Agent): AgentId {
    return agent.#id;
  }

  #call<T>(body: Call<T>): T {
    const context = this.#context;
    return context.call((api, world) => body(api, world, context.newId(this.#id)));
  }

  /** Gives false if the library says that something other than this agent is gone. */
  #check(status: C.skulk_status): boolean {
    if (this.#context.checkUnlessGone(status)) return true;
    if (!this.exists) throw new SkulkError("gone", `agent #${this.id} has been removed`);
    return false;
  }

  #command(body: Call<C.skulk_status>): boolean {
    return this.#call((api, world, id) => this.#check(body(api, world, id)));
  }

  /** For a call that answers through a `bool *`. */
  #ask(body: (api: Exports, world: Address, id: Address, answer: Address) => C.skulk_status): boolean {
    return this.#call((api, world, id) => {
      const answer = this.#context.memory.newResult();
      return this.#check(body(api, world, id, answer)) && this.#context.memory.booleanAt(answer);
    });
  }

  #amount(amount: unknown, what: string): number {
    if (typeof amount !== "string") return check.reach(amount, what);
    return check.reach(this.get(amount), `${what}, the field "${amount}",`);
  }

  // Fields.

  get world(): World {
    return this.#context.world;
  }

  /** False once it has been removed, or its world closed. */
  get exists(): boolean {
    return this.#context.isOpen && this.#call((api, world, id) => api.skulk_agent_exists(world, id) !== 0);
  }

  /** Reads a field, also one that has a method's name. A table comes as a copy. */
  get(field: string): unknown {
    const context = this.#context;
    return this.#call((api, world, id) => {
      const value = context.memory.newStruct(C.skulk_value);
      context.checkUnlessGone(
        api.skulk_agent_get(world, id, context.newText(fieldName(field), "the field's name"), value.address),
      );
      return readValue(context, value);
    });
  }

  /** Gives the agent its own value for a field. Undefined drops that. */
  set(field: string, value: Value): void {
    const context = this.#context;
    this.#command((api, world, id) => {
      const name = context.newText(fieldName(field), "the field's name");
      return api.skulk_agent_set(world, id, name, newValue(context, value, `the field "${field}"`).address);
    });
  }

  // Moving.

  /** Starts walking to a point, or up to an agent. An "arrived" event tells of the end. */
  setDestination(goal: Place, options?: MoveOptions): boolean {
    const context = this.#context;

    return this.#command((api, world, id) => {
      const move = context.memory.newStruct(C.skulk_move);
      api.skulk_move_init(move.address);
      if (goal instanceof Agent) context.writeAgent(move.target, goal, "the destination");
      else writePoint(context, move.point, goal, "the destination");

      const { speed, stopDistance, pass } = check.options(options, "the move's options", [
        "speed",
        "stopDistance",
        "pass",
      ]);
      const chosen = context.memory.newStruct(C.skulk_move_options);
      api.skulk_move_options_init(chosen.address);
      if (speed != null)
        chosen.speed = this.#amount(speed, '"speed"') || check.refuse('"speed"', 0, "a number above 0");
      if (stopDistance != null) chosen.stop_distance = this.#amount(stopDistance, '"stopDistance"');
      if (pass != null) chosen.pass = check.boolean(pass, '"pass"');
      return api.skulk_agent_move_with(world, id, move.address, chosen.address);
    });
  }

  stop(): boolean {
    return this.#command((api, world, id) => api.skulk_agent_stop(world, id));
  }

  teleport(point: Point): boolean {
    return this.#command((api, world, id) =>
      api.skulk_agent_teleport(world, id, this.#context.newPoint(point, "the point")),
    );
  }

  /** Moves a `driven` body, on or off the floor. */
  setPosition(position: Point, velocity?: Point, facing?: Point): boolean {
    const context = this.#context;
    return this.#command((api, world, id) =>
      api.skulk_agent_set_position(
        world,
        id,
        context.newPoint(position, "the position"),
        velocity == null ? 0 : context.newPoint(velocity, "the velocity"),
        facing == null ? 0 : context.newPoint(facing, "the facing"),
      ),
    );
  }

  /** Starts turning, at `turnRate`. */
  face(what: Place): boolean {
    if (what instanceof Agent) return this.#faceAgent(what);
    return this.#command((api, world, id) =>
      api.skulk_agent_face(world, id, this.#context.newPoint(what, "what to face")),
    );
  }

  #faceAgent(other: Agent): boolean {
    if (other.world !== this.world) throw invalid("what to face is an agent of another world");
    if (!other.exists) return false;

    const position = other.get("position");
    if (!(position instanceof Vector)) throw invalid("the agent to face has no body");
    return this.face(position);
  }

  /** Keeps its facing on something while it walks, until it is given undefined. */
  lookAt(what?: Place | null): boolean {
    const context = this.#context;
    const value =
      what == null || what instanceof Agent ? what : Vector.from(context, what, "what to look at");
    return this.#command((api, world, id) =>
      api.skulk_agent_look_at(world, id, newValue(context, value, "what to look at").address),
    );
  }

  /** Knocks it back. Walls, pits and bodies stop it, and its move goes on afterwards. */
  push(velocity: Point, seconds: Amount): boolean {
    const time = this.#amount(seconds, "the push's time");
    return this.#command((api, world, id) =>
      api.skulk_agent_push(world, id, this.#context.newPoint(velocity, "the velocity"), time),
    );
  }

  /** Has its timers and its body run so many times as fast, for good or for some seconds. 0 freezes both. */
  setPace(pace: Amount, seconds?: Amount): boolean {
    const rate = this.#amount(pace, "the pace");
    if (seconds == null) return this.#command((api, world, id) => api.skulk_agent_set_pace(world, id, rate));

    const time = this.#amount(seconds, "the pace's time");
    return this.#command((api, world, id) => api.skulk_agent_set_pace_for(world, id, rate, time));
  }

  /** In flight it crosses pits, ignores areas, and passes over walkers. Walls still stop it. */
  setFlying(isFlying: boolean): boolean {
    check.boolean(isFlying, "whether it flies");
    return this.#command((api, world, id) => api.skulk_agent_set_flying(world, id, Number(isFlying)));
  }

  // Senses.

  /** The distance that conditions use, centre to centre. A removed agent is where it stood last. */
  distance(to: Place): number {
    const context = this.#context;
    return this.#call((api, world, id) => {
      const out = context.memory.newResult();
      context.checkUnlessGone(
        to instanceof Agent
          ? api.skulk_agent_distance(world, id, context.newAgent(to, "the other"), out)
          : api.skulk_agent_distance_to(world, id, context.newPoint(to, "what to measure to"), out),
      );
      return context.memory.numberAt(out);
    });
  }

  /** Whether it is within `fov`, with no wall between. */
  canSee(what: Place): boolean {
    const context = this.#context;
    return this.#ask((api, world, id, answer) =>
      what instanceof Agent
        ? api.skulk_agent_can_see(world, id, context.newAgent(what, "the other"), answer)
        : api.skulk_agent_can_see_point(world, id, context.newPoint(what, "what to see"), answer),
    );
  }

  /** What a sense knows of the one that it is most aware of. */
  recall(sense: string): SenseMemory | undefined {
    const context = this.#context;
    return this.#call((api, world, id) => {
      const memory = context.memory.newStruct(C.skulk_memory);
      api.skulk_memory_init(memory.address);
      this.#check(api.skulk_agent_recall(world, id, context.newText(sense, "the sense"), memory.address));
      return memory.agent.serial === 0n ? undefined : readSenseMemory(context, memory);
    });
  }

  /** In the next step, the others' senses of that name learn what `recall` gives now. False if that is nothing. */
  tell(whom: Tags | Agent, sense: string, radius?: Amount): boolean {
    const context = this.#context;
    const range = this.#amount(radius ?? Infinity, "the radius");
    return this.#ask((api, world, id, answer) =>
      api.skulk_agent_tell(
        world,
        id,
        newAudience(context, whom, range),
        context.newText(sense, "the sense"),
        answer,
      ),
    );
  }

  /** The loudest noise of the last step. */
  heard(): Heard | undefined {
    return this.#call((api, world, id) => {
      const heard = this.#context.memory.newStruct(C.skulk_heard);
      api.skulk_heard_init(heard.address);
      this.#check(api.skulk_agent_heard(world, id, heard.address));
      return readHeard(this.#context, heard);
    });
  }

  // Claims and slots.

  /** Makes the other its claim and its target, unless somebody else has claimed it. */
  claim(other: Agent): boolean {
    return this.#ask((api, world, id, answer) =>
      api.skulk_agent_claim(world, id, this.#context.newAgent(other, "the other"), answer),
    );
  }

  release(): boolean {
    return this.#command((api, world, id) => api.skulk_agent_release(world, id));
  }

  #newSlot(owner: Agent, slot: string): [Address, Address] {
    return [
      this.#context.newAgent(owner, "the slot's owner"),
      this.#context.newText(slot, "the slot's name"),
    ];
  }

  /** Takes a place in the owner's slot, if there is room now. */
  occupy(owner: Agent, slot: string, capacity?: Amount): boolean {
    const what = "the capacity";
    const places =
      capacity == null ? -1 : check.whole(Math.min(this.#amount(capacity, what), VAST_CAPACITY), what);
    return this.#ask((api, world, id, answer) =>
      api.skulk_agent_occupy(world, id, ...this.#newSlot(owner, slot), BigInt(places), answer),
    );
  }

  /** Leaves the slot, or its queue. False if it was in neither. */
  vacate(owner: Agent, slot: string): boolean {
    return this.#ask((api, world, id, answer) =>
      api.skulk_agent_vacate(world, id, ...this.#newSlot(owner, slot), answer),
    );
  }

  /** Those who occupy its slot, in the order of asking. */
  occupants(slot: string): Agent[] {
    const context = this.#context;
    return this.#call((api, world) =>
      context.agents.list((...out) =>
        this.#check(api.skulk_agent_occupants(world, ...this.#newSlot(this, slot), ...out)),
      ),
    );
  }

  /** Those who wait for its slot, in the order of asking. */
  queueFor(slot: string): Agent[] {
    const context = this.#context;
    return this.#call((api, world) =>
      context.agents.list((...out) =>
        this.#check(api.skulk_agent_queue_for(world, ...this.#newSlot(this, slot), ...out)),
      ),
    );
  }

  /** 1 at the head of the slot's queue, and so on; undefined if it is not waiting there. */
  placeInQueue(owner: Agent, slot: string): number | undefined {
    const { memory } = this.#context;
    return this.#call((api, world, id) => {
      const place = memory.newResult();
      this.#check(api.skulk_agent_place_in_queue(world, id, ...this.#newSlot(owner, slot), place));
      return memory.addressAt(place) || undefined;
    });
  }

  // Messages and states.

  #newMessage(name: string, data: Value): [Address, Address] {
    return [
      this.#context.newText(name, "the event's name"),
      newValue(this.#context, data, "the event's data").address,
    ];
  }

  /** Sends this agent an event, which arrives in the next step. */
  send(name: string, data?: Value): boolean {
    return this.#command((api, world, id) =>
      api.skulk_agent_send(world, id, ...this.#newMessage(name, data)),
    );
  }

  /** Gives the host an "emit" event from this agent. */
  emit(name: string, data?: Value): boolean {
    return this.#command((api, world, id) =>
      api.skulk_agent_emit(world, id, ...this.#newMessage(name, data)),
    );
  }

  /** Gives the host a "log" event, with spaces between the words. */
  log(...words: unknown[]): boolean {
    const message = words.map(String).join(" ");
    return this.#command((api, world, id) =>
      api.skulk_agent_log(world, id, this.#context.newText(message, "the message")),
    );
  }

  /** Changes its state. False if it is faulted, or in a final state. */
  go(state: string): boolean {
    return this.#command((api, world, id) =>
      api.skulk_agent_go(world, id, this.#context.newText(state, "the state")),
    );
  }

  /** False if it had been removed already. */
  remove(): boolean {
    return this.#call((api, world, id) => this.#context.checkUnlessGone(api.skulk_agent_remove(world, id)));
  }

  // Debugging. None of these changes a run.

  /** A verdict for each live rule and wait. */
  explain(): Verdict[] {
    const { memory } = this.#context;
    return this.#call((api, world, id) => {
      const [verdicts, count] = [memory.newResult(), memory.newResult()];
      this.#check(api.skulk_agent_explain(world, id, verdicts, count));
      return readVerdicts(memory, memory.addressAt(verdicts), memory.addressAt(count));
    });
  }

  /** Has `world.draw` show a point, a line of two points, a shape or a text. */
  draw(subject: Place | readonly Place[] | string | number | undefined, options?: SketchOptions): void {
    this.#call((api, world, id) => {
      const sketch = newSketch(this.#context, subject, options);
      if (sketch) this.#check(api.skulk_agent_draw(world, id, sketch.address));
    });
  }

  /** All that an inspector shows: its fields, what its tracks wait for, and its ranges and senses. */
  inspect(): AgentView {
    return this.#call((_api, _world, id) => inspectAgent(this.#context, id));
  }

  toString(): string {
    const name = this.#context.isOpen ? (this.behaviour ?? this.tag) : undefined;
    return `${name ?? "agent"} #${this.id}`;
  }

  /** Its id, which `world.agent` turns back into the agent. */
  toJSON(): number {
    return this.id;
  }

  /** @internal How Node prints it. */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return `Agent(${this.toString()})`;
  }
}
