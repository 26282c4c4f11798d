// The verdicts of `agent.explain`, the sketches of `agent.draw`, recording, and the debugger's transport.
import { Agent } from "./agent.js";
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { SkulkError } from "./errors.js";
import { bytesOf } from "./files.js";
import { type Address, type Memory, MOST_BYTES } from "./memory.js";
import { heightOf, isOnePoint } from "./shapes.js";
import { type Point, writePoint } from "./vector.js";

/** A point, or where an agent is. */
export type Place = Point | Agent;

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

export interface RecordOptions {
  /** Keep at least so many seconds of the world's time, and up to twice as many. */
  seconds?: number;
  /** Keep no more than fits in so many bytes. With `seconds`, it is 64 MiB by default. */
  memoryLimit?: number;
}

export interface ListenOptions {
  /** 8 to 64 letters and digits; by default a random one. */
  token?: string;
  /** WebAssembly has no sockets, so debuggers come through `relay` alone. */
  socket?: false;
}

export interface Relayed {
  /** What is to go to the debugger. */
  reply: Uint8Array<ArrayBuffer>;
  /** With false, send the reply and hang up. */
  isWelcome: boolean;
}

const COLOURS = '"#rrggbb", or blue, yellow, red, green, orange, purple, grey or white';
const RANDOM_TOKEN_BYTES = 16;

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

/** @internal */
export function newRecordOptions({ runtime, memory }: Context, options: unknown): Address {
  const { seconds, memoryLimit } = check.options(options, "the recording's options", [
    "seconds",
    "memoryLimit",
  ]);
  const out = memory.newStruct(C.skulk_record_options);
  runtime.api.skulk_record_options_init(out.address);

  out.seconds = check.optional(check.size, seconds, '"seconds"') ?? 0;
  out.memory_limit = check.whole(memoryLimit ?? 0, '"memoryLimit"', 0, MOST_BYTES);
  return out.address;
}

// The module has no random bytes but the world's own, which can be guessed from its seed.
function randomToken(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_TOKEN_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @internal */
export function listen(context: Context, options: unknown): string {
  const given = typeof options === "number" ? { port: options } : options;
  const { port, token, socket } = check.options(given, "the options of listen", ["token", "socket", "port"]);
  if (port != null || check.optional(check.boolean, socket, '"socket"')) {
    const what = port == null ? "a port" : `the port ${check.describe(port)}`;
    throw new SkulkError("unsupported", `WebAssembly cannot open ${what}; pass the bytes on with relay`);
  }

  return context.call((api, world) => {
    const { memory } = context;
    const chosen = memory.newStruct(C.skulk_listen_options);
    api.skulk_listen_options_init(chosen.address);
    chosen.has_socket = false;

    // A world that listens already keeps its token.
    const isListening = api.skulk_world_observer(world) !== 0;
    chosen.token = check.optional(check.text, token, '"token"') ?? (isListening ? undefined : randomToken());

    const address = memory.newResult();
    context.check(api.skulk_world_listen(world, chosen.address, address));
    return memory.textAt(address) ?? "";
  });
}

/** @internal */
export function relay(context: Context, received: unknown): Relayed {
  const bytes = bytesOf(received ?? "", "what is relayed");
  return context.call((api, world) => {
    const { memory } = context;
    const [reply, size] = [memory.newResult(), memory.newResult()];
    const isWelcome = context.checkUnlessGone(
      api.skulk_world_relay(world, memory.newBytes(bytes), bytes.length, reply, size),
    );
    return { reply: memory.copy(memory.addressAt(reply), memory.addressAt(size)), isWelcome };
  });
}
