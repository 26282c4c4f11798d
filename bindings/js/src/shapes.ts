// Outlines, for floors, walls, obstacles and edits; and the areas and links that levels and edits share.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Runtime } from "./runtime.js";
import { type Point, type Space, Vector, writePoint } from "./vector.js";

/** A list of points. Its `height` is that of those that have two numbers. */
export type Shape = readonly Point[] & { readonly height?: number };

export interface Area {
  shape: Shape;
  name?: string;
  /** Multiplies the distance that is walked in it; 1 by default. False bars it. */
  cost?: number | false;
}

/** A way across that is not floor: a jump, a ladder, a teleporter. */
export interface Link {
  from: Point;
  to: Point;
  name?: string;
  /** Its length by default. False bars it. */
  cost?: number | false;
  bothWays?: boolean;
  /** How many bodies may be on it at once. The rest wait beside it. */
  capacity?: number;
  /** What the host, or a behaviour's `links`, plays to cross it. */
  action?: string;
}

const LEAST_CORNERS = 3;
const CIRCLE_SIDES = 32;
const MOST_CAPACITY = 2 ** 31 - 1;

function withHeight(points: Point[], height: unknown): Shape {
  return height == null
    ? points
    : Object.assign(points, { height: check.number(height, "the shape's height") });
}

/** @internal */
export function box(x1: number, y1: number, x2: number, y2: number, height?: number): Shape {
  for (const [name, value] of Object.entries({ x1, y1, x2, y2 })) check.number(value, `the box's ${name}`);
  const corners = [
    [x1, y1],
    [x2, y1],
    [x2, y2],
    [x1, y2],
  ];
  return withHeight(corners, height);
}

/** @internal Its sides touch the circle from outside, so that nobody walks inside a round wall. */
export function circle(runtime: Runtime, x: number, y: number, radius: number, height?: number): Shape {
  check.number(x, "the circle's x");
  check.number(y, "the circle's y");
  const toCorner = check.size(radius, "the circle's radius") / runtime.direction(Math.PI / CIRCLE_SIDES).x;

  const corners = Array.from({ length: CIRCLE_SIDES }, (_, i) => {
    const direction = runtime.direction(((2 * i + 1) * Math.PI) / CIRCLE_SIDES);
    return [x + direction.x * toCorner, y + direction.y * toCorner];
  });
  return withHeight(corners, height);
}

/** @internal */
export function heightOf(shape: unknown): number | undefined {
  return check.optional(check.number, (shape as Shape).height, "a shape's height");
}

/** @internal */
export function newShape(space: Space, shape: unknown, what: string): C.skulk_shape {
  if (!Array.isArray(shape) || shape.length < LEAST_CORNERS) {
    check.refuse(what, shape, `${LEAST_CORNERS} points at least, such as skulk.box(0, 0, 4, 4)`);
  }

  const { memory } = space.runtime;
  const height = heightOf(shape);
  const out = memory.newStruct(C.skulk_shape);
  out.count = shape.length;
  out.points = memory.newArray(C.skulk_vec, shape, (corner, point) =>
    writePoint(space, corner, point, `a point of ${what}`, height),
  );
  return out;
}

/** @internal Writes the corners of the box around a shape. */
export function writeBox(
  space: Space,
  low: C.skulk_vec,
  high: C.skulk_vec,
  shape: unknown,
  what: string,
): void {
  const { points, count } = newShape(space, shape, what);
  const corners = space.runtime.memory.list(C.skulk_vec, points, count, (corner) => corner);

  for (const axis of ["x", "y", "z"] as const) {
    low[axis] = corners.reduce((least, corner) => Math.min(least, corner[axis]), Infinity);
    high[axis] = corners.reduce((most, corner) => Math.max(most, corner[axis]), -Infinity);
  }
}

/** @internal The arguments for adding an area: its name, its shape and its cost. */
export function newArea(space: Space, area: unknown, what: string): [number, number, number] {
  const { name, shape, cost } = check.options(check.object(area, what), what, ["name", "shape", "cost"]);
  return [
    space.runtime.memory.newText(check.optional(check.text, name, `${what}.name`)),
    newShape(space, shape, `${what}.shape`).address,
    check.optional(check.cost, cost, `${what}.cost`) ?? 1,
  ];
}

/** @internal */
export function newLink(space: Space, link: unknown, what: string): C.skulk_link {
  const keys = ["name", "from", "to", "cost", "bothWays", "action", "capacity"] as const;
  const given = check.options(check.object(link, what), what, keys);

  const out = space.runtime.memory.newStruct(C.skulk_link);
  space.runtime.api.skulk_link_init_sized(out.address, C.skulk_link.SIZE);
  out.name = check.optional(check.text, given.name, `${what}.name`);
  out.action = check.optional(check.text, given.action, `${what}.action`);
  out.cost = check.optional(check.cost, given.cost, `${what}.cost`) ?? out.cost;
  out.both_ways = check.optional(check.boolean, given.bothWays, `${what}.bothWays`) ?? false;
  if (given.capacity != null)
    out.capacity = check.whole(given.capacity, `${what}.capacity`, 1, MOST_CAPACITY);

  writePoint(space, out.from, given.from, `${what}.from`);
  writePoint(space, out.to, given.to, `${what}.to`);
  return out;
}

/** @internal Whether it is one point, and not a list of them. */
export function isOnePoint(value: unknown): boolean {
  return value instanceof Vector || !Array.isArray(value) || typeof value[0] === "number";
}
