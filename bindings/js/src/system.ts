// All that the module's C library gets of an operating system: a clock. Files come through callbacks.ts.
import type { Address, Memory } from "./memory.js";

// WASI's ENOSYS, which Emscripten's own system calls return negated.
const NOT_SUPPORTED = 52;

const NANOSECONDS_PER_MILLISECOND = 1e6;

type Imports = Record<string, WebAssembly.ModuleImports>;

/** Gives the module's imports: these, the callbacks, and for every other system call one that fails. */
export function importsOf(
  module: WebAssembly.Module,
  callbacks: WebAssembly.ModuleImports,
  memory: () => Memory,
): Imports {
  // Emscripten's setjmp passes a second result through here.
  let secondResult = 0;

  const imports: Imports = {
    skulk: callbacks,
    env: {
      emscripten_notify_memory_growth: () => memory().noteGrowth(),
      getTempRet0: () => secondResult,
      setTempRet0: (result: number) => (secondResult = result),
    },
    wasi_snapshot_preview1: {
      clock_time_get(_clock: number, _precision: bigint, out: Address) {
        memory().view.setBigUint64(
          out,
          BigInt(Math.round(performance.now() * NANOSECONDS_PER_MILLISECOND)),
          true,
        );
        return 0;
      },
      // There are no environment variables.
      environ_sizes_get(count: Address, size: Address) {
        memory().setAddress(count, 0);
        memory().setAddress(size, 0);
        return 0;
      },
      proc_exit() {
        throw new WebAssembly.RuntimeError("it has been told to exit");
      },
    },
  };

  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] ??= () => (group === "env" ? -NOT_SUPPORTED : NOT_SUPPORTED);
  }
  return imports;
}
