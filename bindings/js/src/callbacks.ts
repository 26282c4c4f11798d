// The functions by which the library calls JavaScript; wasm/callbacks.c declares them. The library calls back only
// from inside a call, so each goes to the hooks of the innermost. Nothing else refers to a world, which can
// therefore be collected even if its host functions mention it.
import * as C from "./api.js";
import type { FileSource } from "./files.js";
import type { Address } from "./memory.js";
import type { Runtime } from "./runtime.js";

/** What one call has for the library to call. */
export interface Hooks {
  files?: FileSource;
  callHost?(call: C.skulk_host_call): void;
  findPiece?(name: string): Address;
  sight?(from: C.skulk_vec, to: C.skulk_vec): boolean;
  progress?(done: number): void;
  note?(kind: C.skulk_note_kind, message: string): void;
  draw?(points: Address, count: number, mark: C.skulk_mark): void;
  visit?(item: Address): void;
}

export type CallbackName = keyof ReturnType<typeof callbacksOf>;

export function callbacksOf(runtime: Runtime) {
  function readFile(hooks: Hooks, path: Address, out: C.skulk_bytes): C.skulk_status {
    const { memory } = runtime;
    const contents = hooks.files?.read(memory.text(path));
    if (contents === undefined) return C.skulk_status.NOT_FOUND;

    // With no allocator, the library frees them as the C library's.
    out.data = memory.allocate(contents.length);
    out.size = contents.length;
    memory.bytes.set(contents, out.data);
    return C.skulk_status.OK;
  }

  function draw(points: Address, count: number, mark: Address): void {
    runtime.callBack(undefined, (hooks) =>
      hooks.draw?.(points, count, new C.skulk_mark(runtime.memory, mark)),
    );
  }

  return {
    read_file: (_user: Address, path: Address, out: Address) =>
      runtime.callBack(C.skulk_status.IO, (hooks) =>
        readFile(hooks, path, new C.skulk_bytes(runtime.memory, out)),
      ),

    stamp_file: (_user: Address, path: Address) =>
      runtime.callBack(0n, (hooks) => hooks.files?.stamp(runtime.memory.text(path)) ?? 0n),

    call_host: (call: Address) =>
      runtime.callBack(undefined, (hooks) => hooks.callHost?.(new C.skulk_host_call(runtime.memory, call))),

    find_piece: (_user: Address, name: Address) =>
      runtime.callBack(0, (hooks) => hooks.findPiece?.(runtime.memory.text(name)) ?? 0),

    sight: (_user: Address, from: Address, to: Address) =>
      runtime.callBack(false, (hooks) =>
        hooks.sight?.(new C.skulk_vec(runtime.memory, from), new C.skulk_vec(runtime.memory, to)),
      ),

    progress: (_user: Address, done: number) =>
      runtime.callBack(undefined, (hooks) => hooks.progress?.(done)),

    note: (_user: Address, kind: C.skulk_note_kind, message: Address) =>
      runtime.callBack(undefined, (hooks) => hooks.note?.(kind, runtime.memory.text(message))),

    draw_line: (_user: Address, ends: Address, mark: Address) => draw(ends, 2, mark),
    draw_triangle: (_user: Address, corners: Address, mark: Address) => draw(corners, 3, mark),
    visit: (_user: Address, item: Address) => runtime.callBack(undefined, (hooks) => hooks.visit?.(item)),
  };
}
