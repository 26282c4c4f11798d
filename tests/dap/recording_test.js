// `launch` on a recording.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");
const { BUILD, Editor, Project, hashIn } = require("./client");
const { guards, recording } = require("./samples");

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} onDisk
 */
async function replay(t, onDisk = guards, settings = {}) {
  const project = new Project(t, { ...onDisk, "bug.skrec": recording(guards, 120) });
  const editor = await Editor.open(t, project);
  await editor.ask("launch", { program: project.path("bug.skrec"), ...settings });
  return { project, editor };
}

/** @param {Editor} editor */
async function whereabouts(editor) {
  const { thread, line } = editor.last;
  return [thread, line, await editor.value("world.time, round, total, self.total, self.roll")].join(" ");
}

test("steps back retrace the steps forward, over calls, waits and states", async (t) => {
  const { editor } = await replay(t);
  await editor.breakAt("guard.lua", { at: "local total", condition: "self.id == 2" });
  await editor.go("configurationDone");
  await editor.breakAt("guard.lua");

  const trail = [];
  for (let step = 0; step < 24; step++) {
    trail.push(await whereabouts(editor));
    await editor.go("next");
  }
  for (const expected of trail.reverse()) {
    assert.equal((await editor.go("stepBack")).reason, "step");
    assert.equal(await whereabouts(editor), expected);
  }
  assert.equal((await editor.go("stepBack")).reason, "entry");
});

test("running backwards meets the same breakpoints, and the replay still ends on its hash", async (t) => {
  const { project, editor } = await replay(t);
  await editor.breakAt(
    "guard.lua",
    { at: "wait(0.25)", condition: "self.id ~= 2" },
    { at: "self.total =", logMessage: "passed" },
  );

  const trail = [];
  for (await editor.go("configurationDone"); trail.length < 6; await editor.go("continue")) {
    trail.push(await whereabouts(editor));
  }
  const printed = editor.output;
  for (const expected of trail.reverse()) {
    assert.equal((await editor.go("reverseContinue")).reason, "breakpoint");
    assert.equal(await whereabouts(editor), expected);
  }
  assert.equal((await editor.go("reverseContinue")).reason, "entry");
  assert.equal(editor.output, printed);

  await assert.rejects(editor.value("world:agent(1).health = 1", "repl"), /cannot be changed/);
  await editor.breakAt("guard.lua");
  assert.equal((await editor.go("continue")).reason, "end");
  assert.equal(hashIn(editor.output), project.hashOfRun("bug.skrec"));
});

test("a recording brings the scripts that this machine lacks, and takes breakpoints in them", async (t) => {
  const { editor } = await replay(t, {}, { stopOnEntry: true });
  await editor.go("configurationDone");
  const { source } = (await editor.go("stepIn")).frames[0];
  assert.ok(source?.sourceReference);

  const { content } = (await editor.sourceRequest({ source, sourceReference: source.sourceReference })).body;
  assert.equal(content, guards["guard.lua"]);

  const line = content.split("\n").findIndex((text) => text.includes("self.roll")) + 1;
  await editor.setBreakpointsRequest({ source, breakpoints: [{ line }] });
  assert.equal((await editor.go("continue")).line, line);
});

// Its host gives each guard's roll, and sets a field between steps.
const GAME = `local skulk = require "skulk"
local rolls = 0
local world = skulk.world {
  edition = 2, scripts = ".", level = { floors = { skulk.box(0, 0, 30, 20) } },
  host = { roll = function() rolls = rolls + 7 return rolls end },
}
world:record()
for x = 5, 15, 5 do world:spawn { at = { x, 5 }, behaviour = "guard" } end
for step = 1, 90 do
  world:agent(2).health = step
  world:step(1 / 30)
end
assert(io.open("game.skrec", "wb")):write(world:recording()):close()
io.write(world:hash())
`;

test("a game's own recording stops, steps back over its host's answers, and ends on its hash", async (t) => {
  const guard = guards["guard.lua"].replace("math.random(1000000)", "skulk.host.roll()");
  const project = new Project(t, { ...guards, "guard.lua": guard, "game.lua": GAME });
  const env = { ...process.env, LUA_CPATH: path.join(BUILD, "?.so") };
  const hash = execFileSync(path.join(BUILD, "tests/lua5.4"), ["game.lua"], { cwd: project.folder, env });

  const editor = await Editor.open(t, project);
  await editor.ask("launch", { program: project.path("game.skrec") });
  await editor.breakAt("guard.lua", { at: "self.roll", condition: "self.id == 2" });
  await editor.go("configurationDone");
  await editor.breakAt("guard.lua");

  const look = () => editor.value("self.roll, self.health, self:can_see(world:agent(1))");
  const before = await look();
  await editor.go("next");
  assert.equal(await editor.value("self.roll"), "14");
  await editor.go("stepBack");
  assert.equal(await look(), before);
  assert.match(before, /^nil, 3\d, /);

  assert.equal((await editor.go("continue")).reason, "end");
  assert.equal(hashIn(editor.output), hash.toString());
});
