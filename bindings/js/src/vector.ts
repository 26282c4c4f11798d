// Points, and their conversion to and from skulk_vec.
import * as C from "./api.js";
import * as check from "./check.js";
import { invalid } from "./errors.js";
import type { Runtime } from "./runtime.js";

/** `[x, y]` on the ground, `[x, y, z]`, or any object with those members, such as a sprite. */
export type Point = ArrayLike<number> | { readonly x: number; readonly y: number; readonly z?: number };

/** @internal What a vector knows of where it comes from. */
export interface Space {
  readonly runtime: Runtime;
  readonly isYUp: boolean;
}

const RADIANS_PER_DEGREE = Math.PI / 180;

// Turning a larger angle into radians would round away its fraction of a turn.
const MOST_DEGREES = 1e6;

/** A point or a direction. Its methods give a new one. In a field or a message, it is a vector to scripts too. */
export class Vector {
  declare readonly x: number;
  declare readonly y: number;
  declare readonly z: number;
  readonly #space: Space;
  readonly #isFlat: boolean;

  /** @internal Without `z` it is flat, and lies on the ground of whatever it meets. */
  constructor(space: Space, x: number, y: number, z?: number) {
    // The class is exported for `instanceof`, and `new Vector(1, 2, 3)` would quietly give (2, 3).
    if (typeof space !== "object")
      throw invalid("a vector is made by skulk.vec(x, y), and not by new Vector");

    this.x = x;
    this.y = y;
    this.z = z ?? 0;
    this.#space = space;
    this.#isFlat = z === undefined;
  }

  /** @internal */
  static from(space: Space, point: unknown, what: string): Vector {
    if (point instanceof Vector) return point;

    const isListed = check.isList(point);
    const { x, y, z } = isListed
      ? { x: point[0], y: point[1], z: point[2] }
      : ((point ?? {}) as check.Unchecked);
    if (x === undefined || y === undefined || (isListed && point.length > 3)) {
      check.refuse(what, point, "a point, such as [x, y] or { x, y, z }");
    }

    // The names for a message are only made for a bad number.
    if (!Number.isFinite(x) || !Number.isFinite(y) || !Number.isFinite(z ?? 0)) {
      check.number(x, `x of ${what}`);
      check.number(y, `y of ${what}`);
      check.number(z, `z of ${what}`);
    }
    return new Vector(space, x as number, y as number, (z ?? undefined) as number | undefined);
  }

  /** @internal A point whose height is SKULK_GROUND comes back flat. */
  static read(space: Space, { x, y, z }: C.skulk_vec): Vector {
    const hasHeight = (space.isYUp ? y : z) > C.SKULK_GROUND / 2;
    return hasHeight ? new Vector(space, x, y, z) : new Vector(space, x, space.isYUp ? z : y);
  }

  /** @internal A flat one is put at `height`. */
  write(out: { x: number; y: number; z: number }, isYUp: boolean, height = C.SKULK_GROUND): void {
    out.x = this.x;
    out.y = this.#isFlat && isYUp ? height : this.y;
    out.z = !this.#isFlat ? this.z : isYUp ? this.y : height;
  }

  // The result is flat only if both are.
  #combine(point: Point, combine: (a: number, b: number) => number): Vector {
    const other = Vector.from(this.#space, point, "the other vector");
    const space = other.#space.isYUp ? other.#space : this.#space;
    if (this.#isFlat && other.#isFlat)
      return new Vector(space, combine(this.x, other.x), combine(this.y, other.y));

    const a = { x: 0, y: 0, z: 0 };
    const b = { x: 0, y: 0, z: 0 };
    this.write(a, space.isYUp, 0);
    other.write(b, space.isYUp, 0);
    return new Vector(space, combine(a.x, b.x), combine(a.y, b.y), combine(a.z, b.z));
  }

  #map(change: (coordinate: number) => number): Vector {
    return new Vector(this.#space, change(this.x), change(this.y), this.#isFlat ? undefined : change(this.z));
  }

  add(other: Point): Vector {
    return this.#combine(other, (a, b) => a + b);
  }

  subtract(other: Point): Vector {
    return this.#combine(other, (a, b) => a - b);
  }

  scale(factor: number): Vector {
    check.number(factor, "the factor");
    return this.#map((coordinate) => coordinate * factor);
  }

  dot(other: Point): number {
    const { x, y, z } = this.#combine(other, (a, b) => a * b);
    return x + y + z;
  }

  length(): number {
    return Math.sqrt(this.dot(this));
  }

  distance(other: Point): number {
    return this.subtract(other).length();
  }

  /** The same direction with length 1. The zero vector stays zero. */
  normalized(): Vector {
    const length = this.length();
    return length > 0 ? this.#map((coordinate) => coordinate / length) : this;
  }

  /** Turned about the up axis, from the ground's first axis toward its second. */
  rotated(degrees: number): Vector {
    check.number(degrees, "the angle");
    const radians = (Math.abs(degrees) > MOST_DEGREES ? degrees % 360 : degrees) * RADIANS_PER_DEGREE;
    const { x: cosine, y: sine } = this.#space.runtime.direction(radians);

    const turnsToZ = this.#space.isYUp && !this.#isFlat;
    const second = turnsToZ ? this.z : this.y;
    const x = this.x * cosine - second * sine;
    const turned = this.x * sine + second * cosine;
    if (turnsToZ) return new Vector(this.#space, x, this.y, turned);
    return new Vector(this.#space, x, turned, this.#isFlat ? undefined : this.z);
  }

  /** Two numbers for a flat vector, and three for any other. */
  *[Symbol.iterator](): Generator<number> {
    yield this.x;
    yield this.y;
    if (!this.#isFlat) yield this.z;
  }

  toString(): string {
    return `(${[...this].join(", ")})`;
  }
}

/** @internal Checks a point, and writes it in the level's axes. */
export function writePoint(
  space: Space,
  out: C.skulk_vec,
  point: unknown,
  what: string,
  height?: number,
): void {
  Vector.from(space, point, what).write(out, space.isYUp, height);
}
