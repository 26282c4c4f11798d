// The options of `world.record`.
import * as C from "./api.js";
import * as check from "./check.js";
import type { Context } from "./context.js";
import { type Address, MOST_BYTES } from "./memory.js";

export interface RecordOptions {
  /** Keep at least so many seconds of the world's time, and up to twice as many. */
  seconds?: number;
  /** Keep no more than fits in so many bytes. With `seconds`, it is 64 MiB by default. */
  memoryLimit?: number;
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
