// Finds, compiles and starts the WebAssembly module.
import * as check from "./check.js";
import { SkulkError } from "./errors.js";
import { findDisk } from "./files.js";
import { Runtime } from "./runtime.js";
import { type Skulk, skulkOf } from "./skulk.js";

export interface LoadOptions {
  /** The WebAssembly, for when it does not lie beside the package's JavaScript: its URL, its bytes, or its module. */
  wasm?: string | URL | Response | Uint8Array | ArrayBuffer | WebAssembly.Module;
}

async function compileResponse(response: Response): Promise<WebAssembly.Module> {
  if (!response.ok) throw new Error(`the server answers ${response.status}`);

  // Only a server that names the type lets a browser compile while it downloads.
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}

async function compile(wasm: unknown): Promise<WebAssembly.Module> {
  if (wasm instanceof WebAssembly.Module) return wasm;
  if (check.isBytes(wasm)) return WebAssembly.compile(wasm as BufferSource);
  if (typeof wasm !== "string" && !(wasm instanceof URL)) return compileResponse(wasm as Response);

  const disk = findDisk();
  const address = String(wasm);
  if (!disk || /^(https?|data|blob):/.test(address)) return compileResponse(await fetch(address));
  return WebAssembly.compile(disk.readFileSync(address.startsWith("file:") ? new URL(address) : address));
}

/** Starts Skulk. Once is enough for any number of worlds; each further call has a memory of its own. */
export async function load(options?: LoadOptions): Promise<Skulk> {
  // Bundlers know this form, and copy the file.
  const wasm =
    check.options(options, "the options of load", ["wasm"]).wasm ?? new URL("./skulk.wasm", import.meta.url);

  try {
    return skulkOf(await Runtime.start(await compile(wasm)));
  } catch (error) {
    const what = typeof wasm === "string" || wasm instanceof URL ? String(wasm) : "Skulk's WebAssembly";
    const advice = "say where it is with load({ wasm })";
    throw new SkulkError("io", `cannot load ${what} (${String(error)}); ${advice}`, { cause: error });
  }
}
