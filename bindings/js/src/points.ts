// The options of `world.randomPoint`.
import { Agent, type Costs, type Place } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import type { Address } from "./memory.js";
import { isOnePoint } from "./shapes.js";
import { writeValue } from "./values.js";
import { writePoint } from "./vector.js";

/** Distances are those that the body would walk. */
export interface RandomPointOptions {
  /** Of the body that must fit. */
  radius?: number;
  /** The point can be walked to from here. */
  around?: Place;
  /** The longest walk from `around`. */
  within?: number;
  /** The shortest. */
  beyond?: number;
  /** Only what they bar matters. */
  costs?: Costs;
  hiddenFrom?: Place | readonly Place[];
  seenFrom?: Place | readonly Place[];
}

function newPlaces(context: Context, given: unknown, what: string): [Address, number] {
  if (given == null) return [0, 0];

  const places = isOnePoint(given) ? [given] : (given as unknown[]);
  const array = context.memory.newArray(C.skulk_place, places, (out, place) => {
    if (place instanceof Agent) context.writeAgent(out.agent, place, what);
    else writePoint(context, out.point, place, what);
  });
  return [array, places.length];
}

/** @internal */
export function newPointOptions(context: Context, options: unknown): Address {
  const keys = ["radius", "around", "within", "beyond", "costs", "hiddenFrom", "seenFrom"] as const;
  const given = check.options(options, "the options of randomPoint", keys);
  const out = context.memory.newStruct(C.skulk_point_options);
  context.runtime.api.skulk_point_options_init(out.address);

  out.radius = check.optional(check.size, given.radius, '"radius"') ?? 0;
  out.beyond = check.optional(check.size, given.beyond, '"beyond"') ?? 0;
  out.within = check.optional(check.size, given.within, '"within"') ?? out.within;
  writeValue(context, out.costs, given.costs, '"costs"');

  if (given.around != null) [out.around] = newPlaces(context, [given.around], '"around"');
  [out.hidden_from, out.hidden_from_count] = newPlaces(context, given.hiddenFrom, '"hiddenFrom"');
  [out.seen_from, out.seen_from_count] = newPlaces(context, given.seenFrom, '"seenFrom"');
  return out.address;
}
