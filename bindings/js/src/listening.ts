// Lets a debugger attach to a world, over a transport of the host's own.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { SkulkError } from "./errors.js";
import { bytesOf } from "./files.js";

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

const RANDOM_TOKEN_BYTES = 16;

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
