// Puts the package together in build/js/package, round the types that tsc has written there.
//
//   node bindings/js/tools/assemble.js VERSION
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const PACKAGE = "build/js/package";

// Where the notice of each library that is compiled in may be, in its source.
const LIBRARIES = ["expat", "cjson", "zlib", "zstd", "recast", "tinygltf", "nlohmann-json"];
const NOTICES = ["LICENSE", "LICENSE.MIT", "License.txt", "COPYING", "expat/COPYING"];

const SYSTEM_NOTICE = "/usr/share/doc/emscripten/copyright";

const read = (path) => readFileSync(path, "utf8");

async function bundle() {
  const common = {
    bundle: true,
    format: "esm",
    target: "es2022",
    logLevel: "warning",
  };

  // Names stay, for the sake of stack traces.
  const compact = { minifyWhitespace: true, minifySyntax: true };
  await build({
    ...common,
    ...compact,
    entryPoints: ["bindings/js/src/index.ts"],
    outfile: `${PACKAGE}/skulk.js`,
  });

  // esbuild names a class `_Vector` if it mentions itself, and consoles would print that.
  const code = read(`${PACKAGE}/skulk.js`);
  const renamed = [...code.matchAll(/class _(\w+)/g)].map(([, name]) => name);
  writeFileSync(
    `${PACKAGE}/skulk.js`,
    code.replace(/\b_(\w+)/g, (word, name) => (renamed.includes(name) ? name : word)),
  );

  // The baker shares that module, so that `instanceof` holds across the two.
  const share = (plugin) =>
    plugin.onResolve({ filter: /index\.js$/ }, () => ({ path: "./skulk.js", external: true }));
  const plugins = [{ name: "share", setup: share }];
  await build({
    ...common,
    plugins,
    entryPoints: ["bindings/js/src/baker.ts"],
    outfile: `${PACKAGE}/baker.js`,
  });
}

/** Removes the types of the inner files, to which no public type leads. */
function pruneTypes() {
  const reached = new Set(["baker"]);
  for (const name of reached) {
    for (const [, other] of read(`${PACKAGE}/types/${name}.d.ts`).matchAll(/from "\.\/(.+)\.js"/g))
      reached.add(other);
  }
  for (const file of readdirSync(`${PACKAGE}/types`)) {
    if (!reached.has(file.replace(".d.ts", ""))) rmSync(`${PACKAGE}/types/${file}`);
  }
}

function copyLicences() {
  cpSync("LICENSE", `${PACKAGE}/LICENSE`);
  for (const library of LIBRARIES) {
    const notice = NOTICES.map((name) => `build/deps/${library}/${name}`).find(existsSync);
    if (notice) cpSync(notice, `${PACKAGE}/licences/${library}.txt`);
  }

  // Debian has the notices of Emscripten's C and C++ libraries in one file.
  if (existsSync(SYSTEM_NOTICE)) cpSync(SYSTEM_NOTICE, `${PACKAGE}/licences/emscripten.txt`);

  // Lua's ends its header.
  const header = read("build/js/wasm/library/generated/include/skulk/lua/lua.h");
  writeFileSync(
    `${PACKAGE}/licences/lua.txt`,
    header.slice(header.lastIndexOf("/****"), header.lastIndexOf("#endif")),
  );
}

await bundle();
pruneTypes();
copyLicences();

for (const name of ["skulk.wasm", "baker.wasm"]) cpSync(`build/js/wasm/${name}`, `${PACKAGE}/${name}`);
cpSync("scripts", `${PACKAGE}/scripts`, { recursive: true });
cpSync("docs/javascript.md", `${PACKAGE}/README.md`);

const manifest = { ...JSON.parse(read("bindings/js/package.json")), version: process.argv[2] };
writeFileSync(`${PACKAGE}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
