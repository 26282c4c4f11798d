// Positions without copying, memory that grows, and memory that is used again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { load } from "skulk";
import { assertFails, openYard, play, running, ZOMBIE } from "./support.js";

/** The size of all of the module's memory, on which the positions are a window. */
function bytesOf(skulk) {
  const world = openYard(skulk);
  world.spawn({ at: [1, 1] });
  const { byteLength } = world.positions().buffer;
  world.close();
  return byteLength;
}

async function collect() {
  for (let round = 0; round < 3; round++) {
    await setTimeout(1);
    globalThis.gc();
  }
}

test("positions are a window on the module's memory, and are right after it has grown", async () => {
  const skulk = await load();
  const world = skulk.world({ level: { floors: [skulk.box(0, 0, 400, 400)] } });
  assert.equal(world.positions().length, 0);

  const agents = [world.spawn({ at: [1, 2], tag: "First" })];
  const early = world.positions();
  assert.ok(early instanceof Float64Array && early.buffer.byteLength > 1 << 20);
  assert.equal(world.positions(), early);

  for (let i = 0; i < 30_000; i++)
    agents.push(world.spawn({ at: [2 + (i % 190) * 2, 4 + Math.floor(i / 190) * 2] }));
  assert.equal(early.length, 0, "the memory has not grown");
  assert.deepEqual(
    [...world.positions()],
    agents.flatMap(({ id, position }) => [id, ...position]),
  );

  const into = new Float32Array(6);
  assert.deepEqual([...world.positions("First", into)], [1, 1, 2, 0]);
  assert.equal(into[2], 2);
  assertFails(() => world.positions(undefined, into), "invalid", /room for 6 numbers/);
});

test("memory that grows in the middle of a call spoils neither its arguments nor its results", async () => {
  const skulk = await load();
  const before = bytesOf(skulk);
  const big = (letter) => letter.repeat(7 << 20);

  const code = "local a, b = skulk.host.grow('in', { 1, 2 }) self:emit('got', { a:sub(-2), #b, b:sub(-2) })";
  const grow = (text, list) => skulk.results(`${big("a")}${text}`, `${big("b")}${list.join("")}`);
  const world = openYard(skulk, { scripts: { grower: running(code) }, host: { grow } });
  world.spawn({ behaviour: "grower" });

  assert.deepEqual(play(world, 0.05).at(-1).data, ["in", (7 << 20) + 2, "12"]);
  assert.ok(bytesOf(skulk) > before, "the memory has not grown");
});

test("running out of memory is an error, after which the module plays on", async () => {
  const skulk = await load();
  const world = openYard(skulk);
  const endless = new Proxy([], { get: (list, key) => (key === "length" ? 2 ** 27 : list[key]) });

  assertFails(() => world.addObstacle(endless), "noMemory", /out of memory/);
  assert.equal(world.path([1, 1], [4, 5]).length, 5);
});

test("calls leak nothing, whether they succeed or fail", async () => {
  const skulk = await load();
  const long = "x".repeat(400_000);
  function work() {
    const world = openYard(skulk, {
      scripts: { zombie: ZOMBIE, caller: running("skulk.host.long() skulk.host.long()") },
      host: { long: () => long },
    });
    world.spawn({ at: [1, 1], behaviour: "caller", long });
    world.addPiece({ floors: [skulk.box(20, 0, 24, 4)] });
    play(world, 0.1);
    world.load(world.save());
    assert.throws(() => world.spawn({ long, wrong: () => {} }));
    assert.throws(() => openYard(skulk, { agents: [{ behaviour: "nobody" }] }));
    world.close();
  }

  // A leak of one long text in each round would be more than the room that is free at first.
  const before = bytesOf(skulk);
  for (let round = 0; round < before / long.length; round++) work();
  assert.equal(bytesOf(skulk), before);
});

test("a world that is dropped is freed, even if its host functions mention it", async () => {
  const skulk = await load();
  function dropWorlds() {
    for (let i = 0; i < 20; i++) {
      const world = openYard(skulk, { host: { time: () => world.time } });
      world.spawn({ at: [1, 1], ballast: "x".repeat(1 << 20) });
    }
  }

  dropWorlds();
  const afterFirst = bytesOf(skulk);
  for (let round = 0; round < 4; round++) {
    await collect();
    dropWorlds();
  }
  assert.ok(bytesOf(skulk) < 2 * afterFirst);
});

test("a living agent keeps its object, and a removed one's is collected", async () => {
  const world = openYard(await load());
  const sprites = new WeakMap([[world.spawn({ at: [1, 1] }), "hero"]]);
  const removed = Array.from({ length: 100 }, () => new WeakRef(world.spawn({ at: [2, 2] })));
  for (const reference of removed) reference.deref().remove();
  play(world, 0.05);

  await collect();
  assert.equal(sprites.get(world.agent(1)), "hero");
  assert.equal(removed.filter((reference) => reference.deref()).length, 0);
});
