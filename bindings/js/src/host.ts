// The host's functions and types, which scripts call.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { type Handle, readValue, type Value, writeValue } from "./values.js";

/** What scripts call as `skulk.host.name(...)`. An exception in it is an error in the script. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The script decides what it passes.
export type HostFunction = (...values: any[]) => Value | void;

/** What scripts call as `object:name(...)`. A handle may outlive its object, so check the id. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- The same.
export type HostMethod = (object: Handle, ...values: any[]) => Value | void;

/** Several results of one host function. */
export class Results {
  /** @internal */
  constructor(readonly values: readonly Value[]) {}
}

/** @internal A call's `user` is the index of its function here. */
export class Host {
  readonly #functions: ((...values: unknown[]) => unknown)[] = [];

  constructor(private readonly context: Context) {}

  #register(callback: unknown, what: string): [number, number] {
    const index = this.#functions.push(check.callback(callback, what)) - 1;
    return [this.context.runtime.api.address_of_call_host(), index];
  }

  addFunctions(functions: unknown): void {
    const { context } = this;
    for (const [name, callback] of Object.entries(check.object(functions ?? {}, '"host"'))) {
      context.run((api) => {
        const text = context.newText(name, 'a name in "host"');
        return api.skulk_scripts_add_function(
          context.holdings.scripts,
          text,
          ...this.#register(callback, `host.${name}`),
        );
      });
    }
  }

  addTypes(types: unknown): void {
    const { context } = this;
    const { scripts } = context.holdings;
    for (const [type, methods] of Object.entries(check.object(types ?? {}, '"types"'))) {
      context.call((api) => {
        const typeText = context.newText(type, 'a name in "types"');
        context.check(api.skulk_scripts_add_type(scripts, typeText));

        for (const [name, callback] of Object.entries(check.object(methods, `types.${type}`))) {
          const text = context.newText(name, `a name in types.${type}`);
          context.check(
            api.skulk_scripts_add_method(
              scripts,
              typeText,
              text,
              ...this.#register(callback, `types.${type}.${name}`),
            ),
          );
        }
      });
    }
  }

  answer(call: C.skulk_host_call): void {
    const { context } = this;
    const { memory, holdings } = context;
    const mark = memory.mark();
    try {
      const values = memory.list(C.skulk_value, call.arguments, call.count, (value) =>
        readValue(context, value),
      );
      const result = this.#functions[call.user]?.(...values);
      this.#writeResults(call, result instanceof Results ? result.values : [result]);
    } catch (error) {
      if (context.runtime.hasCrashed) throw error;
      call.error = messageOf(error).replaceAll("\0", "");
    }

    // The library copies this reply once the callback has returned, so its blocks are kept until the next.
    for (const block of holdings.reply.splice(0)) memory.free(block);
    memory.release(mark, (block) => holdings.reply.push(block));
  }

  #writeResults(call: C.skulk_host_call, [first, ...more]: readonly unknown[]): void {
    const { context } = this;
    writeValue(context, call.result, first, "the result");
    if (more.length === 0) return;

    call.more = context.memory.newArray(C.skulk_value, more, (out, value) =>
      writeValue(context, out, value, "a result"),
    );
    call.more_count = more.length;
  }
}

function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message || error.name;
  return typeof error === "string" ? error : `it has thrown ${check.describe(error)}`;
}
