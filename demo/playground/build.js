// Builds the playground as one file, which needs no other and no network.
//
//   node demo/playground/build.js PAGE
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { makeCatalogue } from "./catalogue.js";

const here = import.meta.dirname;
const wasm = gzipSync(readFileSync(new URL(import.meta.resolve("skulk/skulk.wasm"))), { level: 9 });

async function bundle(entry, options) {
  const { outputFiles } = await build({
    entryPoints: [`${here}/src/${entry}`],
    bundle: true,
    minify: true,
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

const define = {
  CATALOGUE: JSON.stringify(await makeCatalogue()),
  GZIPPED_WASM: JSON.stringify(wasm.toString("base64")),
};
const script = await bundle("main.ts", { format: "esm", target: "es2022", define });
const style = await bundle("style.css", { loader: { ".woff2": "dataurl" } });

// The page runs other people's Lua, so it may run no other script, and may talk to nobody.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
  "style-src 'unsafe-inline'",
  "font-src data:",
  "img-src data:",
].join("; ");

const parts = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
  style: `<style>${style}</style>`,
  script: `<script type="module">${script}</script>`,
};
const page = readFileSync(`${here}/src/index.html`, "utf8").replace(
  /<!-- (policy|style|script) -->/g,
  (_, name) => parts[name],
);

mkdirSync(dirname(process.argv[2]), { recursive: true });
writeFileSync(process.argv[2], page);
