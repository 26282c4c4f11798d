// What `load` gives.
import * as C from "./api.js";
import * as check from "./check.js";
import { type Files, sourceOf } from "./files.js";
import { Results } from "./host.js";
import { type Level, withLevel } from "./level.js";
import { encode } from "./memory.js";
import { LATEST_EDITION, openScene, openWorld, type SceneOptions, type WorldOptions } from "./open.js";
import { Piece } from "./piece.js";
import { NO_HOOKS, type Runtime } from "./runtime.js";
import { box, circle, type Shape } from "./shapes.js";
import { Handle, narrow, type Value } from "./values.js";
import { type Point, Vector } from "./vector.js";
import type { World } from "./world.js";

/** None of these needs a `this`, so they can be taken apart: `const { box, circle } = skulk`. */
export interface Skulk {
  readonly version: string;

  /** Makes a world. */
  readonly world: (options: WorldOptions) => World;
  /** Makes the world of a scene's file, such as the sandbox plays. */
  readonly scene: (path: string, options?: SceneOptions) => World;
  /** Reads and prepares a level once, to be given to `world.addPiece` any number of times. */
  readonly piece: (level: Level, options?: { name?: string; files?: Files }) => Piece;
  /**
   * Turns a level into the bytes of a `.skulk` file, which opens quickly and needs no baker. With `radii`, they
   * include the path tables for radius 0 and for those.
   */
  readonly bake: (
    level: Level,
    options?: { radii?: readonly number[]; files?: Files },
  ) => Uint8Array<ArrayBuffer>;

  /** The box between two opposite corners. */
  readonly box: (x1: number, y1: number, x2: number, y2: number, height?: number) => Shape;
  /** Thirty-two sides that touch the circle. */
  readonly circle: (x: number, y: number, radius: number, height?: number) => Shape;
  /** A vector of two numbers lies on the ground of whatever it meets. */
  readonly vec: ((x: number, y: number, z?: number) => Vector) & ((point: Point) => Vector);
  /** One of the game's own objects, for scripts to hold and call. */
  readonly handle: (type: string, id: number | bigint) => Handle;
  /** For a host function to return, in order to give the script several results. */
  readonly results: (...values: Value[]) => Results;
}

function makePiece(runtime: Runtime, level: unknown, options: unknown): Piece {
  const { name, files } = check.options(options, "the piece's options", ["name", "files"]);
  const setting = { runtime, files: sourceOf(files), edition: LATEST_EDITION };
  return new Piece(setting, level, check.optional(check.text, name, '"name"'));
}

function bake(runtime: Runtime, level: unknown, options: unknown): Uint8Array<ArrayBuffer> {
  const { api, memory } = runtime;
  const { radii, files } = check.options(options, "the options of bake", ["radii", "files"]);
  const sizes = Float64Array.from(check.list(radii ?? [], '"radii"'), (radius) =>
    check.size(radius, "a radius"),
  );

  return withLevel({ runtime, files: sourceOf(files), edition: LATEST_EDITION }, level, (made) =>
    runtime.call(NO_HOOKS, () => {
      const out = memory.newStruct(C.skulk_bytes);
      const array = memory.newBytes(new Uint8Array(sizes.buffer));
      runtime.attempt((error) =>
        radii == null
          ? api.skulk_level_bake(made, out.address, error)
          : api.skulk_level_bake_prepared(made, array, sizes.length, out.address, error),
      );
      return runtime.takeBytes(out);
    }),
  );
}

function makeHandle(type: string, id: unknown): Handle {
  const { length } = encode(check.text(type, "the handle's type"));
  if (length < 1 || length > C.SKULK_MOST_TYPE_BYTES) {
    check.refuse("the handle's type", type, `a name of 1 to ${C.SKULK_MOST_TYPE_BYTES} bytes`);
  }
  return new Handle(type, narrow(check.integer(id, "the handle's id")));
}

/** @internal */
export function skulkOf(runtime: Runtime): Skulk {
  const space = { runtime, isYUp: false };
  return {
    version: runtime.memory.text(runtime.api.skulk_version()),
    world: (options) => openWorld(runtime, options),
    scene: (path, options) => openScene(runtime, path, options),
    piece: (level, options) => makePiece(runtime, level, options),
    bake: (level, options) => bake(runtime, level, options),
    box,
    circle: (x, y, radius, height) => circle(runtime, x, y, radius, height),
    vec: (x: number | Point, y?: number, z?: number) =>
      Vector.from(space, typeof x === "number" ? [x, y, z] : x, "the vector"),
    handle: makeHandle,
    results: (...values) => new Results(values),
  };
}
