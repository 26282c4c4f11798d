// The part of the page's address after the "#", which names an enemy and carries its edited script. A browser sends
// that part to no server.
import { enemies, type Enemy, fromBase64, shippedText } from "./catalogue.js";

export interface Shared {
  enemy: Enemy;
  text: string;
  /** Why the link could not be used as it is. */
  complaint?: string;
}

// A short link could otherwise unpack to gigabytes.
const MOST_SCRIPT_BYTES = 1 << 18;

async function pack(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<string> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out) {
      size += chunk.length;
      if (size > MOST_SCRIPT_BYTES) throw new Error("too long");
      out.enqueue(chunk);
    },
  });

  const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
  return new Response(
    bytes.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).text();
}

export async function writeFragment(enemy: Enemy, text: string): Promise<string> {
  const script = text === shippedText(enemy) ? "" : `&script=${await pack(text)}`;
  return `#enemy=${enemy.name}${script}`;
}

export async function readFragment(fragment: string): Promise<Shared> {
  const given = new URLSearchParams(fragment.slice(1));
  const enemy = enemies.find(({ name }) => name === given.get("enemy")) ?? enemies[0];
  const script = given.get("script");

  try {
    return { enemy, text: script === null ? shippedText(enemy) : await unpack(script) };
  } catch {
    const complaint = `The link's script is damaged or too long, so this is the shipped ${enemy.name}.`;
    return { enemy, text: shippedText(enemy), complaint };
  }
}
