// Paths, and requests for them.
import type { Costs } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { SkulkError } from "./errors.js";
import { type Address, ADDRESS_BYTES } from "./memory.js";
import { Obstacle } from "./obstacle.js";
import { Token } from "./token.js";
import { writeValue } from "./values.js";
import type { Vector } from "./vector.js";

export interface PathOptions {
  /** Of the body that must fit; 0 by default. */
  radius?: number;
  /** The path keeps out from under lower ceilings, as a body does; 0 by default. */
  height?: number;
  costs?: Costs;
}

export interface Path {
  /** From the start to the end, both included. */
  points: Vector[];
  /** Seen from above. */
  length: number;
  cost: number;
  /** If not, it ends at the nearest point to the goal that can be reached. */
  complete: boolean;
  /** At `i`, the name of the link that leads on from point `i`, if any; "" if it has no name. */
  links: (string | undefined)[];
  /** The breakable ones that it goes through, in order. */
  obstacles: Obstacle[];
}

/** @internal The arguments of a query: its two ends, and its options. */
export function newQuery(
  context: Context,
  from: unknown,
  to: unknown,
  options: unknown,
): [Address, Address, Address] {
  const { radius, height, costs } = check.options(options, "the path's options", [
    "radius",
    "height",
    "costs",
  ]);
  const chosen = context.memory.newStruct(C.skulk_path_options);
  context.runtime.api.skulk_path_options_init_sized(chosen.address, C.skulk_path_options.SIZE);
  chosen.height = check.optional(check.size, height, "the height") ?? 0;
  chosen.radius = check.optional(check.size, radius, "the radius") ?? 0;
  writeValue(context, chosen.costs, costs, '"costs"');

  return [context.newPoint(from, '"from"'), context.newPoint(to, '"to"'), chosen.address];
}

/** @internal Copies the path that the world has just given out. */
export function readPath(context: Context, address: Address): Path {
  const { api, memory } = context.runtime;
  const path = new C.skulk_path(memory, address);

  const points: Vector[] = [];
  const links: Path["links"] = [];
  for (let i = 0, { count } = path; i < count; i++) {
    points.push(context.vector(new C.skulk_vec(memory, path.points + i * C.skulk_vec.SIZE)));
    const name = memory.textAt(path.links + i * ADDRESS_BYTES);
    if (name !== undefined) links[i] = name;
  }

  const [ids, count] = [memory.newResult(), memory.newResult()];
  context.check(api.skulk_path_obstacles(context.holdings.world, address, ids, count));
  const obstacles = memory.list(C.skulk_obstacle, memory.addressAt(ids), memory.addressAt(count), (id) =>
    Obstacle.of(context, id),
  );

  return { points, length: path.length, cost: path.cost, complete: path.complete, links, obstacles };
}

/** A path that has been asked for, and that the steps to come find a little at a time. */
export class PathRequest {
  readonly id: number;
  readonly #token: Token;
  #path: Path | undefined;

  /** @internal */
  constructor(context: Context, id: C.skulk_request) {
    this.#token = new Token(context, "request", C.skulk_request, id);
    this.id = this.#token.serial;
  }

  /** Undefined until the path has been found, and from then on the path. Throws if it was cancelled. */
  poll(): Path | undefined {
    const { context } = this.#token;

    // The world is asked even if there is a path already, since a load may have opened the request again.
    return this.#token.call((api, world, id) => {
      const out = context.memory.newResult();
      if (context.checkUnlessGone(api.skulk_request_poll(world, id, out))) {
        const path = context.memory.addressAt(out);
        this.#path = path === 0 ? undefined : readPath(context, path);
      } else if (!this.#path) {
        throw new SkulkError("gone", `${this.toString()} has been cancelled, or collected already`);
      }
      return this.#path;
    });
  }

  /** False if it had been collected or cancelled already. */
  cancel(): boolean {
    return this.#token.attempt((api, world, id) => api.skulk_request_cancel(world, id));
  }

  toString(): string {
    return this.#token.toString();
  }
}
