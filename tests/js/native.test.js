// The WebAssembly beside the native library: the same cases, hashes, saves, levels and recordings.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { load } from "skulk";
import { load as loadBaker } from "skulk/baker";
import { assertFails, BUILD, makeFolder, openYard, play, run, running, ZOMBIE } from "./support.js";

const [skulk, baker] = await Promise.all([load(), loadBaker()]);
const folder = makeFolder();

const runLua = (code) => run("lua5.4", ["-e", `local skulk = require "skulk"\n${code}`]).trim();
const LUA_PLAY = "for _ = 1, 60 do world:step(0.05) end";

test("it passes the cases of every binding, with the hashes of C and of Lua", () => {
  const output = run("lua5.4", ["tests/bindings/check.lua", `node '${resolve("tests/js/runner.js")}'`]);
  assert.match(output, /, 0 failed/);
});

for (const name of ["zombies", "arena", "squad", "stealth", "village"]) {
  test(`the scene "${name}" plays as it does natively, and a save goes either way`, () => {
    const path = `scripts/scenes/${name}.lua`;
    const world = skulk.scene(path);
    play(world, 3);
    writeFileSync(`${folder}/from-js`, world.save());
    const hashes = [world.hash(), (play(world, 3), world.hash())];

    const fromLua = runLua(`
      local world = skulk.scene "${path}"
      ${LUA_PLAY} world:events() print(world:hash())
      io.open("${folder}/from-lua", "wb"):write(world:save()):close()
      assert(world:load(io.open("${folder}/from-js", "rb"):read "a"))
      ${LUA_PLAY} world:events() print(world:hash())`);
    assert.deepEqual(hashes, fromLua.split("\n"));

    world.load(readFileSync(`${folder}/from-lua`));
    play(world, 3);
    assert.equal(world.hash(), hashes[1]);
  });
}

const FLAT_LEVELS = ["tiled/crypt.tmj", "tiled/crypt.tmx", "tiled/hexagons.tmx", "ldtk/keep.ldtk"];
const SOLID_LEVELS = ["obj/stairs.obj", "gltf/yard.glb", "gltf/yard.gltf"];

for (const name of [...FLAT_LEVELS, ...SOLID_LEVELS]) {
  test(`${name} gives the level that it gives natively: from the disk, from bytes, and baked`, () => {
    const path = `tests/fuzz/seeds/${name}`;
    const wanted = runLua(`
      local world = skulk.world { edition = 2, level = "${path}", scripts = "scripts" }
      for _ = 1, 5 do
        local path = world:path(world:random_point(0), world:random_point(0))
        print((string.pack(">d", path.length):gsub(".", function(c) return ("%02x"):format(c:byte()) end)))
      end`);

    const reader = SOLID_LEVELS.includes(name) ? baker : skulk;
    const bytes = readFileSync(path);
    const fromBytes = { file: path, data: name.endsWith(".tmj") ? JSON.parse(bytes) : bytes };
    for (const [module, level] of [
      [reader, path],
      [reader, fromBytes],
      [skulk, reader.bake(path)],
    ]) {
      const world = module.world({ level, scripts: "scripts" });
      for (const bits of wanted.split("\n")) {
        assert.equal(
          world.path(world.randomPoint(), world.randomPoint()).length,
          Buffer.from(bits, "hex").readDoubleBE(),
        );
      }
    }
  });
}

test("3D geometry says that it needs the baker, and the baker survives a broken file", () => {
  for (const level of [
    "tests/fuzz/seeds/gltf/yard.glb",
    "tests/fuzz/seeds/obj/yard.obj",
    { triangles: [0, 0, 0, 0, 0, 9, 9, 0, 9] },
  ]) {
    assertFails(() => skulk.world({ level }), "unsupported", /skulk\/baker/);
  }

  // The parser of glTF throws in C++, and Lua's errors jump; both must go on working in one module.
  assertFails(() => baker.world({ level: { file: "a.gltf", data: '{ "asset": [[' } }), "badData", /a\.gltf/);
  const world = openYard(baker, { scripts: { wrong: running("skulk.wait() error 'late'") } });
  world.spawn({ behaviour: "wrong" });
  assert.match(play(world, 0.2).at(-1).message, /wrong\.lua:3: late/);
});

test("the native command plays a recording from JavaScript, with its host function's answers", () => {
  const scripts = { zombie: ZOMBIE, rover: running("while true do self:move_to(skulk.host.pick()) end") };
  const world = openYard(skulk, {
    scripts,
    host: { pick: () => [1 + Math.random() * 7, 1 + Math.random() * 18] },
  });
  world.record();
  world.spawn({ at: [2, 2], behaviour: "rover", tag: "Player" });
  world.spawn({ at: [8, 8], behaviour: "zombie" });
  play(world, 5);

  writeFileSync(`${folder}/run.skrec`, world.recording());
  assert.ok(run(`${BUILD}/skulk`, ["run", `${folder}/run.skrec`, "--hash"]).includes(world.hash()));
});
