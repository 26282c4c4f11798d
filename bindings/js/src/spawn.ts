// Describes an agent to be spawned.
import type { CoreFields } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { invalid } from "./errors.js";
import { fieldName } from "./fields.js";
import { newValue, type Value } from "./values.js";
import { type Point, Vector, writePoint } from "./vector.js";

/** Any other key sets a field. */
export interface Spawn extends Partial<CoreFields> {
  /** Without it, the agent has no body. */
  at?: Point;
  /** A direction along the ground; along x by default. */
  facing?: Point;
  /** The name of its script. Without it, only the host commands the agent. */
  behaviour?: string;
  [field: string]: Value;
}

/** @internal */
export function newSpawn(context: Context, description: unknown): C.skulk_spawn {
  if (!check.isPlain(description)) check.refuse("the spawn", description, "an object such as { at: [x, y] }");
  const { at, behaviour, tag, facing, ...rest } = description;
  if ("behavior" in rest && behaviour == null)
    throw invalid('the spawn has the key "behavior" (did you mean "behaviour"?)');

  if (at == null && "x" in rest && "y" in rest)
    throw invalid('the spawn has "x" and "y"; expected { at: [x, y] }');

  const spawn = context.memory.newStruct(C.skulk_spawn);
  context.runtime.api.skulk_spawn_init(spawn.address);
  spawn.behaviour = check.optional(check.text, behaviour, '"behaviour"');
  spawn.tag = check.optional(check.text, tag, '"tag"');
  spawn.has_body = at != null;
  if (spawn.has_body) writePoint(context, spawn.at, at, '"at"');

  // The library takes the facing among the fields.
  const fields = new Map(Object.entries(rest).map(([name, value]) => [fieldName(name), value]));
  if (facing != null) fields.set("facing", Vector.from(context, facing, '"facing"'));

  const table = newValue(context, fields, "the spawn");
  spawn.fields = table.as_table_entries;
  spawn.field_count = table.as_table_count;
  return spawn;
}
