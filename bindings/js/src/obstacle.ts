// Obstacles, which come, move and go during play.
import type { Agent } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import type { Address } from "./memory.js";
import { newShape, type Shape } from "./shapes.js";
import { Token } from "./token.js";

export interface ObstacleOptions {
  /** A fence blocks feet alone, and smoke eyes. */
  blocks?: "all" | "feet" | "eyes";
  /** How far it reaches above its floor. */
  height?: number;
  /** Who may stand in it, and be seen and walked up to there. */
  owner?: Agent;
  /** What breaking it adds to a path. Without this it cannot be broken. */
  cost?: number;
}

// In the order of skulk_blocks.
const BLOCKS = ["all", "feet", "eyes"];

export class Obstacle {
  readonly id: number;
  readonly #token: Token;

  private constructor(token: Token) {
    this.id = token.serial;
    this.#token = token;
  }

  /** @internal One obstacle has one object. */
  static of(context: Context, id: C.skulk_obstacle): Obstacle {
    const token = new Token(context, "obstacle", C.skulk_obstacle, id);
    return context.obstacles.get(token.key) ?? context.obstacles.set(token.key, new Obstacle(token));
  }

  /** Undefined once that, or the obstacle, has been removed. */
  get owner(): Agent | undefined {
    const { context } = this.#token;
    return this.#token.call((api, world, id) => {
      const owner = context.memory.newStruct(C.skulk_agent);
      context.checkUnlessGone(api.skulk_obstacle_owner(world, id, owner.address));
      return context.agents.find(owner);
    });
  }

  /** Gives it a new shape. Throws if it has been removed. */
  move(shape: Shape): true {
    const { context } = this.#token;
    return this.#token.command((api, world, id) =>
      api.skulk_obstacle_move(world, id, newShape(context, shape, "the obstacle's shape").address),
    );
  }

  /** False if it had been removed already. */
  remove(): boolean {
    return this.#token.attempt((api, world, id) => api.skulk_obstacle_remove(world, id));
  }

  toString(): string {
    return this.#token.toString();
  }
}

/** @internal */
export function newObstacleOptions(context: Context, options: unknown): Address {
  const { blocks, height, owner, cost } = check.options(options, "the obstacle's options", [
    "blocks",
    "height",
    "owner",
    "cost",
  ]);
  const out = context.memory.newStruct(C.skulk_obstacle_options);
  context.runtime.api.skulk_obstacle_options_init(out.address);

  if (blocks != null) out.blocks = check.choice(blocks, '"blocks"', BLOCKS);
  if (height != null) out.height = check.reach(height, '"height"');
  if (cost != null) out.cost = check.cost(cost, '"cost"');
  if (owner != null) context.writeAgent(out.owner, owner, '"owner"');
  return out.address;
}
