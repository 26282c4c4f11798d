// `launch` on a recording.
"use strict";

const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Editor, Project, hashIn } = require("./client");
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
