// `attach` to a game: a Lua program that listens on a port of its own choice.
"use strict";

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const path = require("node:path");
const readline = require("node:readline");
const { test } = require("node:test");
const { BUILD, Editor, Project } = require("./client");
const { guards } = require("./samples");

// It steps a second world that nobody watches, and says how the two compare once there is a file named "quit".
const GAME = `local skulk = require "skulk"
local function open()
  local level = { floors = { skulk.box(0, 0, 30, 20) } }
  local world = skulk.world { edition = 2, scripts = ".", watch = false, level = level }
  for i = 1, 3 do world:spawn { at = { 5 * i, 5 }, behaviour = "guard" } end
  return world
end

local world, twin, events = open(), open(), 0
world:record()
local function step()
  world:step(1 / 60)
  twin:step(1 / 60)
  events = events + #world:events() - #twin:events()
end

for _ = 1, 5 do step() end
print(world:listen())
io.stdout:flush()

while not io.open "quit" do
  step()
  os.execute "sleep 0.002"
end

-- A change by the editor gives the recording up, and looking does not.
local is_same = world:hash() == twin:hash() and events == 0
assert(pcall(world.recording, world) == is_same)
print(is_same and "same" or "changed", world:agent(2).health)
`;

/** @param {import("node:test").TestContext} t */
async function startGame(t) {
  const project = new Project(t, { ...guards, "game.lua": GAME });
  const env = { ...process.env, LUA_CPATH: path.join(BUILD, "?.so") };
  const game = spawn(path.join(BUILD, "tests/lua5.4"), ["game.lua"], {
    cwd: project.folder,
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => game.kill());

  const lines = readline.createInterface({ input: game.stdout })[Symbol.asyncIterator]();
  const address = (await lines.next()).value;
  const quit = async () => {
    project.write("quit", "");
    return (await lines.next()).value;
  };
  return { project, address, quit };
}

test("an editor stops in tracks that were waiting, steps, looks and leaves, and changes nothing", async (t) => {
  const { project, address, quit } = await startGame(t);

  for (const id of [2, 3]) {
    // These come before `attach`, as some clients send them.
    const editor = await Editor.open(t, project);
    await editor.breakAt("guard.lua", { at: "wait(0.25)", condition: `self.id == ${id}` });
    await editor.ask("attach", { address });

    const stop = await editor.go("configurationDone");
    assert.deepEqual([stop.thread, stop.frames[0].source?.path], [id, project.path("guard.lua")]);
    assert.equal((await editor.open(await editor.scope("Fields"))).bag.value, '{ "rope", coins = 3 }');

    const next = await editor.go("next");
    assert.deepEqual([next.thread, next.line], [id, project.line("guard.lua", "self.total =")]);
    await editor.ask("disconnect");
  }
  assert.equal(await quit(), "same\t30");
});

test("a change in the console reaches the game, whose end ends the session", async (t) => {
  const { project, address, quit } = await startGame(t);
  const editor = await Editor.open(t, project);
  await editor.ask("attach", { address });
  await editor.ask("configurationDone");

  assert.equal((await editor.go("pause", 2)).thread, 2);
  await editor.value("self.health = 7", "repl");
  const ended = editor.go("continue");
  assert.equal(await quit(), "changed\t7");
  assert.equal((await ended).reason, "end");
});

test("an adapter that is killed during a stop lets the game go on", async (t) => {
  const { project, address, quit } = await startGame(t);
  const editor = await Editor.open(t, project);
  await editor.ask("attach", { address });
  await editor.breakAt("lib/sums.lua", { at: "return sum" });
  await editor.go("configurationDone");

  editor.kill();
  assert.equal(await quit(), "same\t30");
});

test("a wrong address, a wrong token and a second editor are each told why", async (t) => {
  const { project, address, quit } = await startGame(t);
  const first = await Editor.open(t, project);
  await assert.rejects(first.ask("attach", {}), /"address"/);
  await assert.rejects(first.ask("attach", { address: "nowhere" }), /PORT:TOKEN/);
  await assert.rejects(first.ask("attach", { address: address + "x" }), /token/);
  await first.ask("attach", { address, stopOnEntry: true });
  assert.equal((await first.go("configurationDone")).reason, "entry");

  const second = await Editor.open(t, project);
  await assert.rejects(second.ask("attach", { address }), /another editor/);
  await first.ask("disconnect");
  assert.equal(await quit(), "same\t30");
});
