// Checks arguments. WebAssembly would take "fast" for NaN and undefined for 0, and C would cut a name at a zero
// byte. Each check gives its value back, or throws an error in which `what` names the value.
import { invalid } from "./errors.js";

const MOST_SHOWN_LETTERS = 40;

/** An object whose members have yet to be checked. */
export type Unchecked = Record<string, unknown>;

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, MOST_SHOWN_LETTERS));
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Symbol.toStringTag in value) return `an object of the class ${String(value[Symbol.toStringTag])}`;
  return isPlain(value) ? "an object" : `an object of the class ${value.constructor.name}`;
}

export function refuse(what: string, found: unknown, expected: string): never {
  throw invalid(`${what} is ${describe(found)}; expected ${expected}`);
}

/** Whether it is an object literal, also one from another frame. */
export function isPlain(value: unknown): value is Unchecked {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Whether it is an array or a typed array. */
export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function number(value: unknown, what: string): number {
  return Number.isFinite(value) ? (value as number) : refuse(what, value, "a finite number");
}

export function size(value: unknown, what: string): number {
  return number(value, what) >= 0 ? (value as number) : refuse(what, value, "a number from 0 up");
}

/** As `size`, but it may be infinite. */
export function reach(value: unknown, what: string): number {
  return value === Infinity ? value : size(value, what);
}

/** A cost, in which false bars the way. */
export function cost(value: unknown, what: string): number {
  return value === false ? Infinity : reach(value, what);
}

export function whole(value: unknown, what: string, least = 0, most = Number.MAX_SAFE_INTEGER): number {
  const fits = Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
  const range = most === Number.MAX_SAFE_INTEGER ? "up" : `to ${most}`;
  return fits ? (value as number) : refuse(what, value, `a whole number from ${least} ${range}`);
}

/** An id, a seed or a budget. */
export function serial(value: unknown, what: string): bigint {
  return typeof value === "bigint" && value === BigInt.asUintN(64, value)
    ? value
    : BigInt(whole(value, what));
}

export function integer(value: unknown, what: string): bigint {
  if (Number.isSafeInteger(value)) return BigInt(value as number);
  const fits = typeof value === "bigint" && value === BigInt.asIntN(64, value);
  return fits ? value : refuse(what, value, "a whole number, or a bigint of 64 bits");
}

export function boolean(value: unknown, what: string): boolean {
  return typeof value === "boolean" ? value : refuse(what, value, "true or false");
}

/** A string that C can take whole. */
export function text(value: unknown, what: string): string {
  if (typeof value !== "string") refuse(what, value, "a string");
  if (value.includes("\0")) throw invalid(`${what} holds a zero byte`);
  return value;
}

/** One string or more. */
export function texts(value: unknown, what: string): string[] {
  if (!Array.isArray(value)) return [text(value, what)];
  if (value.length === 0) refuse(what, value, "one at least");
  return Array.from(value, (item) => text(item, what));
}

export function list(value: unknown, what: string): unknown[] {
  return Array.isArray(value) ? Array.from(value) : refuse(what, value, "an array");
}

export function callback(value: unknown, what: string): (...values: unknown[]) => unknown {
  return typeof value === "function" ? (value as () => unknown) : refuse(what, value, "a function");
}

export function isBytes(value: unknown): value is ArrayBufferView | ArrayBuffer {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
}

export function bytes(value: unknown, what: string): Uint8Array {
  if (!isBytes(value)) refuse(what, value, "a Uint8Array or an ArrayBuffer");
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

/** Gives the index of the value among the choices. */
export function choice(value: unknown, what: string, choices: readonly unknown[]): number {
  const index = choices.indexOf(value);
  return index >= 0 ? index : refuse(what, value, `one of ${choices.map(describe).join(", ")}`);
}

/** Undefined for undefined and null, and else what the check gives. */
export function optional<T>(
  check: (value: unknown, what: string) => T,
  value: unknown,
  what: string,
): T | undefined {
  return value == null ? undefined : check(value, what);
}

export function object(value: unknown, what: string): Unchecked {
  const isObject =
    typeof value === "object" && value !== null && !isList(value) && !(Symbol.toStringTag in value);
  return isObject || isPlain(value) ? (value as Unchecked) : refuse(what, value, "an object");
}

/** An object that has none but these keys. For undefined, it gives an empty one. */
export function options<Key extends string>(
  value: unknown,
  what: string,
  keys: readonly Key[],
): { [K in Key]?: unknown } {
  if (value == null) return {};

  for (const key of Object.keys(object(value, what))) {
    if (!keys.includes(key as Key))
      throw invalid(`unknown key "${key}" in ${what}; expected ${keys.join(", ")}`);
  }
  return value;
}

/** A radius as a number or as `{ radius }`. It is 0 by default. */
export function radius(value: unknown): number {
  const given = isPlain(value) ? options(value, "the options", ["radius"]).radius : value;
  return optional(size, given, "the radius") ?? 0;
}
