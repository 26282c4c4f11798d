// What build.js puts into the page.

export interface Enemy {
  /** Of its behaviour. */
  name: string;
  /** The path of the scene that shows it, and that scene's title. */
  scene: string;
  title: string;
}

interface Catalogue {
  /** All of scripts/, by path. */
  files: Record<string, string>;
  enemies: [Enemy, ...Enemy[]];
  /** The functions of the Lua API, by what comes before their names. */
  words: Record<string, { label: string; detail: string; info: string }[]>;
}

declare const CATALOGUE: Catalogue;
declare const GZIPPED_WASM: string;

export const { files, enemies, words } = CATALOGUE;

export function fileOf(enemy: Enemy): string {
  return `${enemy.name}.lua`;
}

export function shippedText(enemy: Enemy): string {
  return files[fileOf(enemy)] ?? "";
}

export function fromBase64(text: string): Blob {
  return new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
}

export function unpackWasm(): Promise<ArrayBuffer> {
  return new Response(
    fromBase64(GZIPPED_WASM).stream().pipeThrough(new DecompressionStream("gzip")),
  ).arrayBuffer();
}
