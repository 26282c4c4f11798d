// One scene in play: its world, the script that is being edited, and the host's part in events and actions.
import { type Agent, type Skulk, SkulkError, type World, type WorldEvent } from "skulk";
import { type Enemy, fileOf, files } from "./catalogue.js";
import { Cast } from "./cast.js";
import { Effects, secondsOf } from "./effects.js";
import { Palette } from "./palette.js";
import { Player } from "./player.js";

export type StateChange = Extract<WorldEvent, { kind: "state" }>;

export interface Listener {
  /** A script has printed something. */
  log(message: string): void;
  /** A script has failed while it ran, which has stopped its agent. */
  fault(message: string): void;
}

const KEPT_CHANGES = 3;
const SECONDS_BEFORE_RESTART = 3;

export class Game {
  readonly world: World;
  readonly player: Player;
  readonly cast: Cast;
  readonly effects = new Effects();
  palette: Palette;

  /** The script that the enemies run, which is the last that had no error. */
  runningText: string;
  #offeredText: string;

  /** When each open action is over, by its id. */
  readonly #actions = new Map<number, number>();
  readonly #changes = new WeakMap<Agent, StateChange[]>();
  #lastAlive = 0;

  /** Throws if the script is wrong. It comes in as a scene's file does, so it can never be `trusted`. */
  constructor(
    skulk: Skulk,
    readonly enemy: Enemy,
    text: string,
    private readonly listener: Listener,
  ) {
    this.runningText = this.#offeredText = text;
    const read = (path: string) =>
      path === fileOf(enemy) ? this.#offeredText : Object.hasOwn(files, path) ? files[path] : undefined;
    this.world = skulk.scene(enemy.scene, { files: read, watch: false });

    try {
      // Some enemies come only later, and their script must be tried now.
      this.palette = new Palette(this.world);
      this.palette.scheme(enemy.name);
      this.player = new Player(this.world);
      this.cast = new Cast(this.world);
    } catch (error) {
      this.world.close();
      throw error;
    }
  }

  /** Hands the enemies a new script. If that is wrong, it gives the error, and the old one plays on. */
  edit(text: string): string | undefined {
    this.#offeredText = text;
    try {
      this.world.reload();
    } catch (error) {
      this.#offeredText = this.runningText;
      if (error instanceof SkulkError && error.code !== "crashed") return error.message;
      throw error;
    }

    this.runningText = text;
    this.palette = new Palette(this.world);
    return undefined;
  }

  step(dt: number): void {
    const { world } = this;
    for (const [action, due] of this.#actions) {
      if (due > world.time + dt) continue;
      this.#actions.delete(action);
      world.finish(action);
    }

    world.step(dt);
    for (const event of world.events()) this.#handle(event);
    this.player.afterStep();
    this.cast.update(this.palette, this.effects);

    const hasPlayer = this.player.agent.exists && !this.palette.isFinished(this.player.agent);
    if (hasPlayer && this.cast.living(this.enemy.name).length > 0) this.#lastAlive = world.time;
  }

  /** Whether the enemy, or the player, has been gone for a while. */
  get isOver(): boolean {
    return this.#lastAlive > 0 && this.world.time - this.#lastAlive > SECONDS_BEFORE_RESTART;
  }

  /** The newest first. */
  changesOf(agent: Agent): StateChange[] {
    return this.#changes.get(agent) ?? [];
  }

  #handle(event: WorldEvent): void {
    this.effects.note(event);
    if (event.kind === "action") this.#actions.set(event.action, event.time + (secondsOf(event.data) ?? 0));
    if (event.kind === "cancelled") this.#actions.delete(event.action);
    if (event.kind === "state")
      this.#changes.set(event.agent, [event, ...this.changesOf(event.agent)].slice(0, KEPT_CHANGES));
    if (event.kind === "log")
      this.listener.log(event.agent ? `${String(event.agent)}: ${event.message}` : event.message);
    if (event.kind === "error" && event.agent) this.listener.fault(event.message);
  }
}
