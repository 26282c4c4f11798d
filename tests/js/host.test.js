// The library's calls back into JavaScript, and scripts that misbehave.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "skulk";
import { assertFails, openYard, play, running, ZOMBIE } from "./support.js";

const skulk = await load();

/** Runs the code in one agent, beside a zombie that must not be disturbed. Gives the first one's fault. */
function faultOf(code, options) {
  const world = openYard(skulk, { scripts: { subject: running(code), zombie: ZOMBIE }, ...options });
  const subject = world.spawn({ at: [2, 2], behaviour: "subject", tag: "Player" });
  const zombie = world.spawn({ at: [7, 2], behaviour: "zombie" });
  play(world, 0.2);

  assert.equal(zombie.state, "Chase");
  const { fault } = subject;
  world.close();
  return fault;
}

test("whatever a host function throws or returns is an error in its script", () => {
  const recurse = () => recurse() + 1;
  const throwing = (thrown) => () => {
    throw thrown;
  };
  const functions = [
    [throwing(new TypeError("Zoë\0 says no")), /Zoë says no/],
    [throwing(undefined), /thrown undefined/],
    [async () => 1, /Promise/],
    [recurse, /call stack/],
    [() => skulk.box(), /x1/],
  ];
  for (const [odd, pattern] of functions)
    assert.match(faultOf("skulk.host.odd()", { host: { odd } }), pattern);
});

test("a host function can use its own world, and step another", () => {
  const inner = openYard(skulk, {
    scripts: { asker: running("self.got = skulk.host.who()") },
    host: { who: () => "inner" },
  });
  const asker = inner.spawn({ behaviour: "asker" });
  const who = (self) => {
    inner.step(0.05);
    return [asker.got, "outer ".repeat(10_000), self.world.path(self.position, [2, 5]).length];
  };

  const code =
    "for _ = 1, 3 do local r = skulk.host.who(self) assert(r[1] == 'inner' and #r[2] == 60000 and r[3] == 3) end";
  assert.equal(faultOf(code, { host: { who } }), undefined);
});

test("runaway scripts stop only themselves", () => {
  const runaways = [
    ["local function f() return 1 + f() end f()", /stack overflow|out of memory/],
    ["local function f() error(select(2, pcall(f)), 0) end f()", /stack overflow/],
    [
      "local t = setmetatable({}, {}) getmetatable(t).__index = function(t, k) return t[k] end return t.x",
      /stack overflow/,
    ],
    ["local function f() string.gsub('a', 'a', f) end f()", /stack overflow/],
    ["local function f() table.sort({ 1, 2, 3 }, f) end f()", /stack overflow|out of memory/],
    [
      "local function f() string.format('%s', setmetatable({}, { __tostring = f })) end f()",
      /stack overflow/,
    ],
    ["local function f() coroutine.wrap(f)() end f()", /stack overflow/],
    ["local function f() skulk.race(f) end f()", /64|deep/],
    ["string.find(('a'):rep(3000), ('a?'):rep(3000))", /too complex/],
    ["while true do end", /budget|instructions/],
    ["local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end", /memory/],
  ];
  for (const [code, pattern] of runaways)
    assert.match(faultOf(code, { memoryLimit: 1 << 25 }) ?? "no fault", pattern, code);

  const world = openYard(skulk, { scripts: { deep: `return ${"(".repeat(5000)}1${")".repeat(5000)}` } });
  assertFails(() => world.spawn({ behaviour: "deep" }), "badData", /overflow|levels/);
});

test("a module that is stopped in the middle of a call says so from then on, and another can be loaded", async () => {
  const stoppers = {
    exit: (world) => world.spawn({ behaviour: "quitter" }) && world.step(0.05),
    overflow(world) {
      world.spawn({ behaviour: "deep" });
      const recurse = () => {
        try {
          recurse();
        } catch (error) {
          // Each level on the way back has a little more stack, until the step gets part of the way.
          if (error.name === "SkulkError") throw error;
          world.step(0.05);
        }
      };
      recurse();
    },
  };

  for (const stop of Object.values(stoppers)) {
    const doomed = await load();
    const scripts = { quitter: running("os.exit()"), deep: running("local function f() pcall(f) end f()") };
    const world = openYard(doomed, { scripts, trusted: true });

    assertFails(() => stop(world), "crashed", /load\(\) again/);
    assertFails(() => world.time, "crashed", /load\(\) again/);
    assertFails(() => openYard(doomed), "crashed", /load\(\) again/);
    world.close();
  }
  assert.equal(faultOf("skulk.wait(1)"), undefined);
});

test("an exception in any other callback comes out of the call, and the module plays on", () => {
  const mine = new Error("mine");
  const fail = () => {
    throw mine;
  };
  const isMine = (error) => error === mine;
  assert.throws(() => skulk.world({ level: "a.map", files: fail }), isMine);
  assert.throws(
    () => skulk.world({ level: { file: "tests/fuzz/seeds/tiled/crypt.tmx", onNote: fail } }),
    isMine,
  );

  const world = openYard(skulk, { pieces: fail, sight: fail });
  world.addPiece({ floors: [skulk.box(20, 0, 24, 4)] }, { name: "annex" });
  assert.throws(() => openYard(skulk, { pieces: fail }).load(world.save()), isMine);
  assert.throws(() => world.spawn({ at: [1, 1] }).canSee([3, 3]), isMine);
  assert.ok(world.path([1, 1], [23, 1]).complete);
});

test("the game's own sight takes the place of the level's", () => {
  const world = openYard(skulk, { sight: (from, to) => to.x > from.x });
  const [west, east] = [world.spawn({ at: [7, 10] }), world.spawn({ at: [13, 10] })];
  assert.deepEqual([west.canSee(east), east.canSee(west)], [true, false]);
});

test("new text for a script takes over in the middle of a track, unless it is wrong", () => {
  const counter = (step) =>
    running(`local n = 0\nwhile true do\nn = n + ${step}\nself.count = n\nskulk.wait(1)\nend`);
  const world = openYard(skulk, { scripts: { counter: counter(1) } });
  const agent = world.spawn({ behaviour: "counter" });
  play(world, 1.5);

  assertFails(() => world.reload({ counter: counter("+") }), "badData", /^counter\.lua:5:/);
  play(world, 1);
  assert.equal(agent.count, 3);

  world.reload({ counter: counter(100) });
  play(world, 1);
  assert.equal(agent.count, 103);
});

test("with `files`, scenes and their scripts come from there and never from the disk", () => {
  const files = {
    "./scenes/yard.lua": 'return { level = { grid = { "..." } }, scripts = ".." }',
    "zombie.lua": Buffer.from(ZOMBIE),
  };
  assert.equal(skulk.scene("scenes/yard.lua", { files }).spawn({ behaviour: "zombie" }).health, 30);
  assertFails(() => skulk.scene("scripts/scenes/zombies.lua", { files }), "notFound", /no such file/);
  assertFails(() => skulk.world({ level: "a.map", files: async () => "" }), "invalid", /a\.map is a promise/);
});

test("a level's own enemies are spawned only in a world that has scripts", () => {
  const level = "tests/fuzz/seeds/tiled/crypt.tmx";
  assert.equal(skulk.world({ level }).find().length, 0);
  assert.equal(skulk.world({ level, scripts: "scripts" }).find().length, 1);
});

test("a relayed debugger gets in with the token, and not without", () => {
  const world = openYard(skulk);
  const address = world.listen();
  assert.match(address, /^0:[0-9a-f]{32}$/);
  assert.equal(world.listen(), address);

  // bindings/debug/protocol.h describes the greeting.
  const version = Number(
    readFileSync("bindings/debug/protocol.h", "utf8").match(/PROTOCOL_VERSION = (\d+)/)[1],
  );
  const word = (number) => Buffer.from(Uint32Array.of(number).buffer);
  function greet(token) {
    const message = Buffer.concat([
      Buffer.from("\0SKULKDBG"),
      word(version),
      word(token.length + 1),
      Buffer.from(`${token}\0`),
    ]);
    const answers = [world.relay(Buffer.concat([word(message.length), message]))];
    world.step(0.05);
    if (answers[0].isWelcome) answers.push(world.relay());
    world.endRelay();

    assert.ok(Buffer.concat(answers.map(({ reply }) => reply)).includes("SKULKDBG"));
    return answers.at(-1).isWelcome;
  }
  assert.deepEqual([greet("0".repeat(32)), greet(address.slice(2))], [false, true]);
});
