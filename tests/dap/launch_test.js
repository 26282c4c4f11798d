// `launch` on a scene.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const { test } = require("node:test");
const { SKULK, Editor, Project, hashIn } = require("./client");
const { guards, actors } = require("./samples");

/**
 * @param {import("node:test").TestContext} t
 * @param {Record<string, string>} files
 * @param {object} settings
 */
async function launch(t, files = guards, settings = { seconds: 3 }) {
  const project = new Project(t, files);
  const editor = await Editor.open(t, project);
  await editor.ask("launch", { program: project.path("scene.lua"), ...settings });
  return { project, editor };
}

test("the test library's own scenario hits a breakpoint in a new project, by the settings that it has", async (t) => {
  const project = new Project(t, {});
  execFileSync(SKULK, ["new", project.folder], { stdio: "ignore" });
  const settings = project.read(".vscode/launch.json").replaceAll("${workspaceFolder}", project.folder);

  const editor = new Editor(project);
  await editor.start();
  t.after(() => editor.stop());
  const location = { path: project.path("enemy.lua"), line: project.line("enemy.lua", "self:face") };
  await editor.hitBreakpoint(JSON.parse(settings).configurations[0], location);
});

test("a stop shows the stack, the locals, the upvalues and the fields", async (t) => {
  const { project, editor } = await launch(t);
  await editor.breakAt("lib/sums.lua", { at: "return sum" });
  const stop = await editor.go("configurationDone");

  assert.deepEqual(
    stop.frames.map((frame) => [frame.name, frame.source?.path, frame.line]),
    [
      ["add", project.path("lib/sums.lua"), project.line("lib/sums.lua", "return sum")],
      ["Count", project.path("guard.lua"), project.line("guard.lua", "sums.add")],
    ],
  );
  const locals = Object.values(await editor.open(await editor.scope("Locals")));
  assert.deepEqual(
    locals.map((local) => `${local.name} ${local.value}`),
    ["left 100", "right 1", "sum 101"],
  );
  assert.equal((await editor.open(await editor.scope("Upvalues", stop.frames[1]))).bonus.value, "100");

  const fields = await editor.open(await editor.scope("Fields"));
  assert.equal(fields.state.value, '"Count"');
  assert.equal(fields.bag.value, '{ "rope", coins = 3 }');
  assert.equal((await editor.open(fields.bag.variablesReference)).coins.value, "3");

  assert.equal(await editor.value("sum * 2, self.health"), "202, 30");
  assert.equal(await editor.value("sums.add(total, bonus)", "watch", stop.frames[1]), "200");
  assert.equal(await editor.value("self:distance(world:agent(3))"), "10.0");
  const { threads } = (await editor.threadsRequest()).body;
  assert.deepEqual(threads.map((thread) => thread.name).slice(0, 1), ["guard #1 in Count"]);
});

test("a breakpoint moves to the next line with code, and one past all code is refused", async (t) => {
  const { project, editor } = await launch(t);
  const lines = [project.line("guard.lua", "Nothing runs"), project.line("guard.lua", "enter ="), 500];
  const source = { path: project.path("guard.lua") };
  const { breakpoints } = (
    await editor.setBreakpointsRequest({ source, breakpoints: lines.map((line) => ({ line })) })
  ).body;

  const expected = [
    [true, lines[0] + 1],
    [true, lines[1] + 1],
    [false, 500],
  ];
  assert.deepEqual(
    breakpoints.map(({ verified, line }) => [verified, line]),
    expected,
  );
  assert.equal((await editor.go("configurationDone")).line, lines[0] + 1);
});

test("a file of the same name in another folder has no effect, and one behind a link has", async (t) => {
  const { project, editor } = await launch(t);
  const elsewhere = new Project(t, { "lib/sums.lua": project.read("lib/sums.lua") });
  fs.symlinkSync(project.folder, elsewhere.path("link"));

  const breakpoints = [{ line: project.line("lib/sums.lua", "return sum") }];
  await editor.setBreakpointsRequest({ source: { path: elsewhere.path("lib/sums.lua") }, breakpoints });
  const linked = { path: elsewhere.path("link/guard.lua") };
  await editor.setBreakpointsRequest({
    source: linked,
    breakpoints: [{ line: project.line("guard.lua", "self.roll") }],
  });
  assert.equal((await editor.go("configurationDone")).frames[0].source?.path, linked.path);
});

test("a condition picks one agent, a count picks one hit, and a logpoint prints without stopping", async (t) => {
  const { editor } = await launch(t, guards, { seconds: 1.2 });
  await editor.breakAt(
    "guard.lua",
    { at: "wait(0.25)", condition: "self.id == 2", hitCondition: "3" },
    { at: "self.total =", condition: "self.id == 3", logMessage: "{self} has {total} after {round}" },
  );

  assert.equal((await editor.go("configurationDone")).thread, 2);
  assert.equal(await editor.value("round"), "3");
  assert.equal((await editor.go("continue")).reason, "end");
  assert.deepEqual(
    editor.output.match(/has \d+ after \d/g),
    [101, 103, 106, 110].map((n, i) => `has ${n} after ${i + 1}`),
  );
});

test("a condition that fails, or never ends, stops and says why", async (t) => {
  const { editor } = await launch(t);
  await editor.breakAt("guard.lua", { at: "wait(0.25)", condition: "self.lost.x" });
  await editor.go("configurationDone");
  assert.match(editor.output, /`self.lost.x` has failed: attempt to index a nil value/);

  await assert.rejects(editor.value("(function() while true do end end)()"), /endless loop/);
  await assert.rejects(editor.value("1 +"), /near <eof>/);
  assert.equal(await editor.value("round"), "1");
});

test("a step over a wait stays with its agent, while the others pass their breakpoints", async (t) => {
  const { project, editor } = await launch(t);
  await editor.breakAt("guard.lua", { at: "wait(0.25)" });
  await editor.go("configurationDone");
  assert.equal((await editor.go("continue")).thread, 2);
  const before = Number(await editor.value("world.time"));

  const stop = await editor.go("next");
  assert.deepEqual(
    [stop.reason, stop.thread, stop.line],
    ["step", 2, project.line("guard.lua", "self.total =")],
  );
  assert.ok(Math.abs(Number(await editor.value("world.time")) - before - 0.25) < 0.02);

  // Another agent's stack shows where it waits.
  const [waiting] = await editor.frames(3);
  assert.deepEqual(
    [waiting.name, waiting.line],
    ["Count (waiting)", project.line("guard.lua", "wait(0.25)")],
  );
  assert.equal(await editor.value("self.id, total", "watch", waiting), "3, 101");
});

test("steps go into a call, out of it, over it, and on into the next state", async (t) => {
  const { project, editor } = await launch(t);
  const lineOf = (/** @type {string} */ part) => project.line("guard.lua", part);
  await editor.breakAt("guard.lua", { at: "sums.add", condition: "self.id == 2 and round >= 3" });
  await editor.go("configurationDone");

  assert.equal((await editor.go("stepIn")).line, project.line("lib/sums.lua", "local sum ="));
  assert.equal((await editor.go("stepOut")).line, lineOf("wait(0.25)"));

  const expected = [
    "self.total =",
    "for round",
    "sums.add",
    "wait(0.25)",
    "self.total =",
    "for round",
    '"Rest"',
    "self.roll",
  ];
  for (const part of expected) {
    const stop = await editor.go("next");
    assert.deepEqual([stop.thread, stop.line], [2, lineOf(part)], part);
  }
});

test("what a script prints shows once, and before the next stop", async (t) => {
  const { editor } = await launch(t, actors("  print('hello', self.id)\n  wait(9)"), { seconds: 0.1 });
  await editor.breakAt("actor.lua", { at: "wait(9)", condition: "self.id == 2" });
  await editor.go("configurationDone");
  assert.deepEqual(editor.output.match(/hello \d/g), ["hello 1", "hello 2"]);

  await editor.go("continue");
  assert.deepEqual(editor.output.match(/hello \d/g), ["hello 1", "hello 2", "hello 3"]);
});

test("a step ends with a word when its agent is removed", async (t) => {
  const { editor } = await launch(t, actors("  self:remove() wait(1)\n  print 'never'"));
  await editor.breakAt("actor.lua", { at: "self:remove" });
  await editor.go("configurationDone");
  assert.equal((await editor.go("next")).frames[0].name, "world");
  assert.match(editor.output, /no more code/);
});

test("a breakpoint that is set during a stop reaches waiting tracks, and a script's own coroutines", async (t) => {
  const body = `  local count = coroutine.wrap(function()
    for n = 1, math.maxinteger do
      coroutine.yield(n)
    end
  end)
  while true do
    self.n = count()
    wait(0.1)
    self.woke = true
  end`;
  const { project, editor } = await launch(t, actors(body), {});
  await editor.ask("configurationDone");
  assert.equal((await editor.go("pause", 2)).reason, "pause");

  await editor.breakAt("actor.lua", { at: "self.woke" });
  assert.equal((await editor.go("continue")).line, project.line("actor.lua", "self.woke"));

  await editor.breakAt("actor.lua", { at: "coroutine.yield" });
  const stop = await editor.go("continue");
  assert.deepEqual(
    stop.frames.map((frame) => frame.line),
    ["coroutine.yield", "count()"].map((part) => project.line("actor.lua", part)),
  );
  assert.equal((await editor.go("next")).line, project.line("actor.lua", "wait(0.1)"));
});

test("entering a state stops before its `enter`", async (t) => {
  const { project, editor } = await launch(t);
  await editor.setFunctionBreakpointsRequest({
    breakpoints: [{ name: "guard.Rest", condition: "self.id == 3" }, { name: "orc.Count" }],
  });
  const stop = await editor.go("configurationDone");

  assert.deepEqual(
    [stop.reason, stop.thread, stop.line],
    ["function breakpoint", 3, project.line("guard.lua", "Rest = {")],
  );
  assert.equal(await editor.value("self.state, self.roll"), '"Rest", nil');
  assert.equal((await editor.go("next")).line, project.line("guard.lua", "self.roll"));
});

const faults = {
  "an error": ["  local gold = 7\n  self.gold = gold + self.lost -- here", /arithmetic on a nil/],
  "an endless loop": ["  local gold = 7 wait() while true do end -- here", /endless loop/],
  "an error in a branch": [
    "  skulk.race(function() wait(9) end, function()\n    local gold = 7\n    error('no ' .. gold) -- here\n  end)",
    /no 7/,
  ],
};
for (const [name, [body, message]] of Object.entries(faults)) {
  test(`${name} stops once for each agent, at its line and with its locals`, async (t) => {
    const caught = "  pcall(error, 'caught')\n  pcall(skulk.race, function() error 'caught' end)\n";
    const { project, editor } = await launch(t, actors(caught + body), { seconds: 0.2 });
    await editor.setExceptionBreakpointsRequest({ filters: ["fault"] });

    for (const id of [1, 2, 3]) {
      const stop = await editor.go(id === 1 ? "configurationDone" : "continue");
      assert.deepEqual(
        [stop.reason, stop.thread, stop.line],
        ["exception", id, project.line("actor.lua", "-- here")],
      );
      assert.equal(await editor.value("gold"), "7");
      assert.match((await editor.ask("exceptionInfo", { threadId: id })).description, new RegExp(message));
    }
    assert.equal((await editor.go("continue")).reason, "end");
  });
}

test("a fault that no Lua raises stops too", async (t) => {
  const { editor } = await launch(t, actors('  return "Lo" .. "st"'));
  await editor.setExceptionBreakpointsRequest({ filters: ["fault"] });
  assert.match((await editor.go("configurationDone")).text ?? "", /Lost/);
  assert.equal(await editor.value("self.id"), "1");
});

test("a breakpoint outlasts a reload, and so does a step", async (t) => {
  const { project, editor } = await launch(t, guards, {});
  await editor.breakAt("lib/sums.lua", { at: "return sum", condition: "self.id == 3" });
  await editor.go("configurationDone");

  project.write("lib/sums.lua", project.read("lib/sums.lua").replace("left + right", "-right"));
  await editor.go("stepOut");
  assert.equal((await editor.go("next")).thread, 3);
  await editor.go("continue");
  assert.equal(await editor.value("sum == -right"), "true");
});

test("a step over a wait ends in the new text of a track that a reload has kept", async (t) => {
  if (process.env.SKULK_SYSTEM_LUA) return t.skip("the system's Lua keeps no tracks");
  const { project, editor } = await launch(t, guards, {});
  await editor.breakAt("guard.lua", { at: "wait(0.25)", condition: "self.id == 2 and round == 2" });
  await editor.go("configurationDone");
  await editor.breakAt("guard.lua");

  project.write(
    "guard.lua",
    "-- A new line.\n" + project.read("guard.lua").replace("= total\n", "= -total\n"),
  );
  const stop = await editor.go("next");
  assert.deepEqual([stop.thread, stop.line], [2, project.line("guard.lua", "= -total")]);
  assert.equal(await editor.value("round, total"), "2, 103");

  // The tracks that were rebuilt report their lines too.
  await editor.breakAt("guard.lua", { at: "= -total" });
  assert.equal((await editor.go("continue")).thread, 3);
});

test("a statement in the console, or a new value, changes the run, and an expression cannot", async (t) => {
  const { editor } = await launch(t);
  await editor.breakAt("guard.lua", { at: "self.total =", condition: "self.id == 1" });
  await editor.go("configurationDone");

  for (const expression of [
    "self:remove()",
    "world:random_point()",
    "wait(1)",
    "(function() self.x = 1 end)()",
  ]) {
    await assert.rejects(
      editor.value(expression, "repl"),
      /could change the run|only a track can wait/,
      expression,
    );
  }
  await assert.rejects(editor.value("total = 5", "hover"));

  await editor.value("total = 5", "repl");
  await editor.setVariableRequest({
    variablesReference: await editor.scope("Fields"),
    name: "health",
    value: "total + 1",
  });
  await editor.go("continue");
  assert.equal(await editor.value("self.total, self.health"), "5, 6");
});

test("looking at everything, and a long pause, change no hash and fault nobody", async (t) => {
  const { project, editor } = await launch(t);
  await editor.breakAt(
    "guard.lua",
    { at: "wait(0.25)" },
    { at: "self.roll", logMessage: "{math.random()} {self.bag}" },
  );

  let stops = 0;
  for (let stop = await editor.go("configurationDone"); stop.reason !== "end"; stops++) {
    await editor.value("math.random(), tostring({}), self.bag.coins, self.position, print 'hello'");
    await editor.open((await editor.open(await editor.scope("Fields"))).bag.variablesReference);
    if (stops === 4) await new Promise((resolve) => setTimeout(resolve, 2000));
    stop = await editor.go(["continue", "next", "stepIn"][stops % 3]);
  }

  assert.ok(stops > 10);
  assert.equal(hashIn(editor.output), project.hashOfRun("scene.lua", "--seconds", "3"));
});

test("what cannot be launched says why, and another try works", async (t) => {
  const project = new Project(t, guards);
  const editor = await Editor.open(t, project);
  await assert.rejects(editor.ask("launch", {}), /"program"/);
  await assert.rejects(editor.ask("launch", { program: "lost.lua" }), /lost\.lua/);
  await assert.rejects(editor.ask("launch", { program: "guard.lua" }), /is a behaviour/);
  await assert.rejects(editor.ask("launch", { program: "scene.lua", seconds: -1 }), /"seconds"/);
  await assert.rejects(editor.ask("fly"), /no request "fly"/);

  await editor.ask("launch", { program: "scene.lua", stopOnEntry: true });
  assert.equal((await editor.go("configurationDone")).reason, "entry");
  assert.equal(await editor.value("world.time, #world:find()"), "0.0, 3");
  await assert.rejects(editor.ask("stepBack", { threadId: 1 }), /only a recording/);
});
