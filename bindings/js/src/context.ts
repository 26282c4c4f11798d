// What all the objects of one world share: its address, its axes, its hooks, and the checking of its calls.
import { Agent } from "./agent.js";
import * as C from "./api.js";
import type { Hooks } from "./callbacks.js";
import * as check from "./check.js";
import type { Edit } from "./edit.js";
import { errorOf, invalid, SkulkError } from "./errors.js";
import type { FileSource } from "./files.js";
import type { LevelSetting } from "./level.js";
import type { Address, Memory } from "./memory.js";
import type { Obstacle } from "./obstacle.js";
import { type AgentId, Roster } from "./roster.js";
import type { Exports, Runtime } from "./runtime.js";
import { type Space, Vector, writePoint } from "./vector.js";
import { WeakValues } from "./weak-values.js";
import { World } from "./world.js";

/** All of the module's memory that a world owns. */
export class Holdings {
  scripts: Address = 0;
  /** The block that `world.positions` fills. */
  positions: Address = 0;
  /** What the last host function has returned. */
  readonly reply: Address[] = [];

  constructor(
    readonly api: Exports,
    readonly world: Address,
    /** The scene that owns the world, or 0. */
    readonly scene: Address,
  ) {}

  readonly free = (): void => {
    if (this.scene) this.api.skulk_scene_close(this.scene);
    else this.api.skulk_world_destroy(this.world);
    for (const block of [this.positions, ...this.reply]) this.api.free(block);
  };
}

export class Context implements Space {
  readonly memory: Memory;
  readonly isYUp: boolean;
  readonly world: World;

  readonly agents = new Roster(this);
  readonly obstacles = new WeakValues<string, Obstacle>();
  readonly edits = new WeakValues<string, Edit>();

  // Vectors outlive their world, and must not keep it from the collector.
  readonly #space: Space;
  #isClosed = false;
  #depth = 0;

  constructor(
    readonly runtime: Runtime,
    readonly holdings: Holdings,
    readonly hooks: Hooks,
    /** Where the files of its pieces, and of its later levels, are read from. */
    readonly levelFiles: FileSource,
  ) {
    this.memory = runtime.memory;
    this.isYUp = runtime.api.skulk_world_up(holdings.world) === C.skulk_up.UP_Y;
    this.#space = { runtime, isYUp: this.isYUp };
    this.world = new World(this);
    runtime.collector.register(this, holdings.free, this);
  }

  get isOpen(): boolean {
    return !this.#isClosed && !this.runtime.hasCrashed;
  }

  /** For reading a level that is to become part of this world. */
  get levelSetting(): LevelSetting {
    const edition = this.call((api, world) => api.skulk_world_edition(world));
    return { runtime: this.runtime, files: this.levelFiles, edition, up: this.isYUp ? "y" : "z" };
  }

  close(): void {
    if (!this.isOpen) return;

    // The library knows only of its own callbacks, and not of a getter in some argument, or of a level's hooks.
    if (this.#depth > 0) throw new SkulkError("busy", "cannot close the world from inside a callback");
    this.call(this.holdings.free);
    this.runtime.collector.unregister(this);
    this.#isClosed = true;
  }

  // Calls.

  call<T>(body: (api: Exports, world: Address) => T): T {
    if (this.#isClosed) throw new SkulkError("closed", "the world has been closed");
    this.#depth++;
    try {
      return this.runtime.call(this.hooks, () => body(this.runtime.api, this.holdings.world));
    } finally {
      this.#depth--;
    }
  }

  /** Makes one call of the library, and throws its failure. */
  run(body: (api: Exports, world: Address) => C.skulk_status): void {
    this.call((api, world) => this.check(body(api, world)));
  }

  check(status: C.skulk_status): void {
    if (status === C.skulk_status.OK) return;
    throw errorOf(status, this.memory.text(this.runtime.api.skulk_world_error(this.holdings.world)));
  }

  /** As `check`, but gives false if something is gone. */
  checkUnlessGone(status: C.skulk_status): boolean {
    if (status !== C.skulk_status.GONE) this.check(status);
    return status === C.skulk_status.OK;
  }

  // Arguments and results.

  newPoint(point: unknown, what: string): Address {
    const out = this.memory.newStruct(C.skulk_vec);
    writePoint(this, out, point, what);
    return out.address;
  }

  newText(text: unknown, what: string): Address {
    return this.memory.newText(check.text(text, what));
  }

  vector(point: C.skulk_vec): Vector {
    return Vector.read(this.#space, point);
  }

  newId(id: AgentId): Address {
    const out = this.memory.newStruct(C.skulk_agent);
    writeId(out, id);
    return out.address;
  }

  writeAgent(out: C.skulk_agent, agent: unknown, what: string): void {
    if (!(agent instanceof Agent)) check.refuse(what, agent, "an agent");
    if (agent.world !== this.world) throw invalid(`${what} is an agent of another world`);
    writeId(out, Agent.idOf(agent));
  }

  newAgent(agent: unknown, what: string): Address {
    const out = this.memory.newStruct(C.skulk_agent);
    this.writeAgent(out, agent, what);
    return out.address;
  }
}

function writeId(out: C.skulk_agent, id: AgentId): void {
  out.serial = id.serial;
  out.slot = id.slot;
  out.world = id.world;
}
