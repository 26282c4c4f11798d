// The package `skulk/baker`: all of `skulk`, on the larger module that also bakes 3D geometry.
import { load as loadModule, type LoadOptions, type Skulk } from "./index.js";

export * from "./index.js";

/** As `load` from "skulk", but its levels can also be .glb, .gltf and .obj files, and `triangles`. */
export async function load(options?: LoadOptions): Promise<Skulk> {
  return loadModule({ ...options, wasm: options?.wasm ?? new URL("./baker.wasm", import.meta.url) });
}
