// What agents remember and hear, and the arguments of telling and of noises.
import { Agent } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import type { Address } from "./memory.js";
import { readValue, type Value, writeValue } from "./values.js";
import type { Vector } from "./vector.js";

/** A tag, or a list of tags of which any will do. */
export type Tags = string | readonly string[];

/** What a sense knows of another agent, as that was last sensed. */
export interface SenseMemory {
  agent: Agent;
  position: Vector;
  velocity: Vector;
  /** From 0 to 1. */
  awareness: number;
  /** Seconds since it was sensed. */
  age: number;
  by: "sight" | "hearing" | "told";
}

export interface Heard {
  name: string;
  position: Vector;
  /** From 1 at the noise to 0 at its radius. */
  loudness: number;
  from: Agent | undefined;
  data: unknown;
}

export interface NoiseOptions {
  /** Whom senses become aware of. */
  from?: Agent;
  data?: Value;
  /** It goes round walls, and not through them. */
  by?: "path";
}

const SENSED_BY = {
  [C.skulk_sensed_by.BY_SIGHT]: "sight",
  [C.skulk_sensed_by.BY_HEARING]: "hearing",
  [C.skulk_sensed_by.BY_TOLD]: "told",
} as const;

/** @internal */
export function readSenseMemory(context: Context, memory: C.skulk_memory): SenseMemory {
  return {
    agent: context.agents.get(memory.agent),
    position: context.vector(memory.position),
    velocity: context.vector(memory.velocity),
    awareness: memory.awareness,
    age: memory.age,
    by: SENSED_BY[memory.by],
  };
}

/** @internal */
export function readHeard(context: Context, heard: C.skulk_heard): Heard | undefined {
  const { name, loudness } = heard;
  if (name === undefined) return undefined;

  const position = context.vector(heard.position);
  return {
    name,
    position,
    loudness,
    from: context.agents.find(heard.from),
    data: readValue(context, heard.data),
  };
}

/** @internal An array of tags, and its length. */
export function newTags(context: Context, tags: unknown, what: string): [Address, number] {
  const texts = check.texts(tags, what);
  return [context.memory.newTexts(texts), texts.length];
}

/** @internal */
export function newAudience(context: Context, whom: unknown, radius: number): Address {
  const audience = context.memory.newStruct(C.skulk_audience);
  context.runtime.api.skulk_audience_init(audience.address);
  audience.radius = radius;

  if (whom instanceof Agent) context.writeAgent(audience.agent, whom, "whom to tell");
  else [audience.tags, audience.tag_count] = newTags(context, whom, "the tag to tell");
  return audience.address;
}

/** @internal */
export function newNoiseOptions(context: Context, options: unknown): Address {
  const { from, data, by } = check.options(options, "the noise's options", ["from", "data", "by"]);
  const out = context.memory.newStruct(C.skulk_noise_options);
  context.runtime.api.skulk_noise_options_init(out.address);

  if (from != null) context.writeAgent(out.from, from, '"from"');
  if (by != null) check.choice(by, '"by"', ["path"]);
  out.by_path = by != null;
  writeValue(context, out.data, data, "the noise's data");
  return out.address;
}
