// One instance of the WebAssembly module, and the frame that every call into it runs in.
import * as C from "./api.js";
import { type CallbackName, callbacksOf, type Hooks } from "./callbacks.js";
import { errorOf, SkulkError } from "./errors.js";
import { type Address, type Heap, Memory } from "./memory.js";
import { importsOf } from "./system.js";

/** The library's calls, and those of the C library and of the files in wasm/. */
export interface Exports extends C.Functions, Heap, Record<`address_of_${CallbackName}`, () => Address> {
  _initialize(): void;
  stackSave(): Address;
  pack_positions(
    world: Address,
    tag: Address,
    out: Address,
    capacity: number,
    count: Address,
  ): C.skulk_status;
}

export const NO_HOOKS: Hooks = {};

export class Runtime {
  api!: Exports;
  memory!: Memory;

  /** Frees what the host has dropped without closing it. Each function must not refer to its object. */
  readonly collector = new FinalizationRegistry<() => void>((free) => {
    if (!this.#crash) free();
  });

  #hooks = NO_HOOKS;
  #thrownInCallback: { error: unknown } | undefined;
  #crash: SkulkError | undefined;

  static async start(module: WebAssembly.Module): Promise<Runtime> {
    const runtime = new Runtime();
    const imports = importsOf(module, callbacksOf(runtime), () => runtime.memory);
    const instance = await WebAssembly.instantiate(module, imports);

    runtime.api = instance.exports as unknown as Exports;
    runtime.memory = new Memory(runtime.api);
    runtime.api._initialize();
    return runtime;
  }

  get hasCrashed(): boolean {
    return this.#crash !== undefined;
  }

  /** Runs `body`, which may call the library, and then frees its temporaries. */
  call<T>(hooks: Hooks, body: () => T): T {
    if (this.#crash) throw this.#crash;

    const outerHooks = this.#hooks;
    const outerThrown = this.#thrownInCallback;
    const mark = this.memory.mark();
    const stack = this.api.stackSave();
    this.#hooks = hooks;
    this.#thrownInCallback = undefined;

    try {
      const result = body();
      this.#throwFromCallback();
      return result;
    } catch (error) {
      this.#checkForCrash(error, stack);
      this.#throwFromCallback();
      throw error;
    } finally {
      this.#hooks = outerHooks;
      this.#thrownInCallback = outerThrown;
      if (!this.hasCrashed) this.memory.release(mark);
    }
  }

  /** Runs a callback. An exception must not pass through C, so it waits for the end of the call. */
  callBack<T>(failure: T, body: (hooks: Hooks) => T): T {
    try {
      return body(this.#hooks);
    } catch (error) {
      if (this.#crash) throw this.#crash;
      this.#thrownInCallback ??= { error };
      return failure;
    }
  }

  #throwFromCallback(): void {
    if (this.#thrownInCallback) throw this.#thrownInCallback.error;
  }

  // A trap, or the end of JavaScript's stack, leaves C in the middle of its work, with its own stack unwound.
  #checkForCrash(error: unknown, stack: Address): void {
    const isTrap = error instanceof WebAssembly.RuntimeError;
    if (!this.#crash && (isTrap || this.api.stackSave() !== stack)) {
      const message = `Skulk was stopped in the middle of a call (${String(error)}); call load() again`;
      this.#crash = new SkulkError("crashed", message, { cause: error });
    }
    if (this.#crash) throw this.#crash;
  }

  /** For a call that has no world to keep its message. `prefix` goes before that. */
  attempt(call: (error: Address) => C.skulk_status, prefix = ""): void {
    const mark = this.memory.mark();
    const error = this.memory.newStruct(C.skulk_error);
    const status = call(error.address);
    if (status !== C.skulk_status.OK) throw errorOf(status, prefix + this.memory.text(error.message));
    this.memory.release(mark);
  }

  /** Copies the bytes that the library has given, and frees them. */
  takeBytes(bytes: C.skulk_bytes): Uint8Array<ArrayBuffer> {
    try {
      return this.memory.copy(bytes.data, bytes.size);
    } finally {
      this.api.skulk_bytes_free(bytes.address);
    }
  }

  /** The cosine and sine of an angle, which unlike Math's are the same on every machine. */
  direction(radians: number): { x: number; y: number } {
    return this.call(NO_HOOKS, () => {
      const direction = this.memory.newStruct(C.skulk_vec);
      this.api.skulk_direction(direction.address, radians);
      return { x: direction.x, y: direction.y };
    });
  }
}
