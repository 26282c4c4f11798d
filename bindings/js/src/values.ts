// Converts between JavaScript's values and skulk_value.
import { Agent } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { invalid } from "./errors.js";
import { encode } from "./memory.js";
import { Vector } from "./vector.js";

/**
 * What a field, a message or a host function can carry. An array is a Lua list, and an object or a Map any other
 * table. Undefined and null are nil.
 */
export type Value = undefined | null | boolean | number | bigint | string | Vector | Agent | Handle | object;

/** One of the game's own objects, for scripts to hold and call. */
export class Handle {
  /** @internal */
  constructor(
    readonly type: string,
    readonly id: number | bigint,
  ) {}

  toString(): string {
    return `${this.type} #${this.id}`;
  }
}

const DEEPEST_TABLE = 64;

type Entry = readonly [key: unknown, value: unknown];

/** @internal A number, if one can hold it exactly. */
export function narrow(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

// From C.

function readTable(context: Context, table: C.skulk_value): Value {
  const entries = context.memory.list(
    C.skulk_entry,
    table.as_table_entries,
    table.as_table_count,
    (entry) => {
      return [readValue(context, entry.key), readValue(context, entry.value)] as const;
    },
  );

  if (entries.every(([key], i) => key === i + 1)) return entries.map(([, value]) => value);
  if (entries.every(([key]) => typeof key === "string")) return Object.fromEntries(entries) as object;
  return new Map(entries);
}

/** @internal Gives a copy. What only scripts can use, such as a function, is undefined. */
export function readValue(context: Context, value: C.skulk_value): Value {
  switch (value.kind) {
    case C.skulk_kind.BOOLEAN:
      return value.as_boolean;
    case C.skulk_kind.INTEGER:
      return narrow(value.as_integer);
    case C.skulk_kind.NUMBER:
      return value.as_number;
    case C.skulk_kind.STRING:
      return context.memory.text(value.as_string_text, value.as_string_length);
    case C.skulk_kind.POINT:
      return context.vector(value.as_point);
    case C.skulk_kind.AGENT:
      return context.agents.find(value.as_agent);
    case C.skulk_kind.HANDLE:
      return new Handle(value.as_handle_type ?? "", narrow(BigInt.asIntN(64, value.as_handle_id)));
    case C.skulk_kind.TABLE:
      return readTable(context, value);
    default:
      return undefined;
  }
}

// To C. A table's keys go in the order of bindings/lua/common/order.c, so that every host gives the same run.

function sortingKeyOf(key: unknown): (number | bigint)[] {
  if (typeof key === "number" || typeof key === "bigint") return [0, key];
  if (typeof key === "string") return [1, ...encode(key)];
  if (typeof key === "boolean") return [2, Number(key)];
  if (key instanceof Agent) return [3, key.id];
  if (key instanceof Vector) return [4, key.x, key.y, key.z];
  if (key instanceof Handle) return [5, ...encode(key.type), 0, BigInt.asUintN(64, BigInt(key.id))];
  return check.refuse("a key", key, "a string, a number, a boolean, an agent, a vector or a handle");
}

function compareLists(a: (number | bigint)[], b: (number | bigint)[]): number {
  const index = a.findIndex((item, i) => item != b[i]);
  if (index < 0 || index >= b.length) return a.length - b.length;
  return (a[index] ?? 0) < (b[index] ?? 0) ? -1 : 1;
}

function sortEntries(entries: Entry[]): Entry[] {
  const keyed = entries.map((entry) => ({ entry, order: sortingKeyOf(entry[0]) }));
  return keyed.sort((a, b) => compareLists(a.order, b.order)).map(({ entry }) => entry);
}

function entriesOf(value: unknown, what: string): Entry[] {
  if (check.isList(value)) return Array.from(value, (item, i) => [i + 1, item]);
  if (value instanceof Map) return sortEntries([...(value as Map<unknown, unknown>)]);
  if (check.isPlain(value)) return sortEntries(Object.entries(value));
  return check.refuse(what, value, "plain data, a vector, an agent or a handle");
}

function writeTable(context: Context, out: C.skulk_value, table: unknown, what: string, depth: number): void {
  if (depth >= DEEPEST_TABLE) throw invalid(`${what} is nested too deeply, or holds itself`);
  const entries = entriesOf(table, depth === 0 ? what : `a value in ${what}`).filter(
    ([, value]) => value != null,
  );

  out.kind = C.skulk_kind.TABLE;
  out.as_table_count = entries.length;
  out.as_table_entries = context.memory.newArray(C.skulk_entry, entries, (entry, [key, value]) => {
    writeValue(context, entry.key, key, what, depth + 1);
    writeValue(context, entry.value, value, what, depth + 1);
  });
}

/** @internal JavaScript has one type of number, so a whole one is taken for an integer. */
export function writeValue(
  context: Context,
  out: C.skulk_value,
  value: unknown,
  what: string,
  depth = 0,
): void {
  if (value == null) {
    out.kind = C.skulk_kind.NIL;
  } else if (typeof value === "boolean") {
    out.kind = C.skulk_kind.BOOLEAN;
    out.as_boolean = value;
  } else if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    out.kind = C.skulk_kind.INTEGER;
    out.as_integer = check.integer(value, what);
  } else if (typeof value === "number") {
    out.kind = C.skulk_kind.NUMBER;
    out.as_number = value;
  } else if (typeof value === "string") {
    const bytes = encode(value);
    out.kind = C.skulk_kind.STRING;
    out.as_string_text = context.memory.newBytes(bytes);
    out.as_string_length = bytes.length;
  } else if (value instanceof Vector) {
    out.kind = C.skulk_kind.POINT;
    value.write(out.as_point, context.isYUp);
  } else if (value instanceof Agent) {
    out.kind = C.skulk_kind.AGENT;
    context.writeAgent(out.as_agent, value, what);
  } else if (value instanceof Handle) {
    out.kind = C.skulk_kind.HANDLE;
    out.as_handle_type = value.type;
    out.as_handle_id = BigInt(value.id);
  } else {
    writeTable(context, out, value, what, depth);
  }
}

/** @internal */
export function newValue(context: Context, value: unknown, what: string): C.skulk_value {
  const out = context.memory.newStruct(C.skulk_value);
  writeValue(context, out, value, what);
  return out;
}
