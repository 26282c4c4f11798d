// The verdicts of `agent.explain`, and the sketches of `agent.draw`.
import { Agent, type Place } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import type { Address, Memory } from "./memory.js";
import { heightOf, isOnePoint } from "./shapes.js";
import { writePoint } from "./vector.js";

/** What a rule, a wait or a part of a condition comes to now. */
export interface Verdict {
  /** As a script would write it. */
  text: string;
  holds: boolean;
  /** False if that is up to code which has not been asked. */
  known: boolean;
  /** Such as "no target", "1.30 > 1.2" or "a wall is between". */
  why: string;
  /** "file:line", or "". */
  where: string;
  /** The state that it belongs to. */
  state: string;
  /** Where a rule leads. */
  go: string | undefined;
  /** Those of a condition, or the branches of a race. */
  parts: Verdict[];
}

export interface SketchOptions {
  /** "#rrggbb", or blue, yellow, red, green, orange, purple, grey or white. */
  colour?: string;
  /** How long it stays; by default until the next step. */
  seconds?: number;
  /** Where a text stands; by default at the agent. */
  at?: Place;
}

const COLOURS = '"#rrggbb", or blue, yellow, red, green, orange, purple, grey or white';

/** @internal */
export function readVerdicts(memory: Memory, array: Address, count: number): Verdict[] {
  // By depth: the list that a verdict of that depth joins.
  const top: Verdict[] = [];
  const lists = [top];

  for (const verdict of memory.list(C.skulk_verdict, array, count, (verdict) => verdict)) {
    const { text = "", why = "", where = "", state = "", go, holds, depth } = verdict;
    const parts: Verdict[] = [];
    lists[depth]?.push({ text, holds, known: verdict.is_known, why, where, state, go, parts });
    lists[depth + 1] = parts;
  }
  return top;
}

/** @internal Undefined if there is nothing to draw, as when one of the places is an agent that is gone. */
export function newSketch(context: Context, subject: unknown, options: unknown): C.skulk_sketch | undefined {
  const { colour, seconds, at } = check.options(options, "the sketch's options", ["colour", "seconds", "at"]);
  const { api, memory } = context.runtime;
  const sketch = memory.newStruct(C.skulk_sketch);
  api.skulk_sketch_init(sketch.address);

  sketch.seconds = check.optional(check.reach, seconds, '"seconds"') ?? 0;
  if (colour != null)
    sketch.colour =
      api.skulk_colour(context.newText(colour, '"colour"')) || check.refuse('"colour"', colour, COLOURS);
  if (subject == null) return undefined;

  const isText = typeof subject === "string" || typeof subject === "number";
  if (isText) sketch.text = check.text(String(subject), "the text");
  const places = isText
    ? [at].filter((place) => place != null)
    : isOnePoint(subject)
      ? [subject]
      : (subject as unknown[]);

  const points = places.map((place) => (place instanceof Agent ? place.exists && place.position : place));
  if (points.some((point) => !point)) return undefined;

  const height = heightOf(places);
  sketch.point_count = points.length;
  sketch.points = memory.newArray(C.skulk_vec, points, (out, point) =>
    writePoint(context, out, point, "what is drawn", height),
  );
  return sketch;
}
