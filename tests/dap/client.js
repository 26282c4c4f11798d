// Drives `skulk dap` as an editor would, on files in a folder of the test's own.
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const BUILD = path.resolve(process.env.SKULK_BUILD ?? "build");
const SKULK = path.join(BUILD, "skulk");
const PATIENCE_MS = 60000;

/** A folder of scripts, which is removed when its test ends. */
class Project {
  /**
   * @param {import("node:test").TestContext} test
   * @param {Record<string, string>} files
   */
  constructor(test, files) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "skulk café "));
    test.after(() => fs.rmSync(this.folder, { recursive: true }));
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.folder, name);
  }

  /** @param {string} name */
  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  /**
   * The number of the first line that holds `part`.
   * @param {string} name
   * @param {string} part
   */
  line(name, part) {
    const lines = this.read(name).split("\n");
    const index = lines.findIndex((line) => line.includes(part));
    assert.ok(index >= 0, `${name} has no ${part}`);
    return index + 1;
  }

  /**
   * The hash that `skulk run` ends on.
   * @param {string[]} words
   */
  hashOfRun(...words) {
    return hashIn(execFileSync(SKULK, ["run", "--hash", ...words], { cwd: this.folder, encoding: "utf8" }));
  }
}

/** @param {string} output */
function hashIn(output) {
  const found = /hash +([0-9a-f]{16})/.exec(output);
  assert.ok(found, `no hash in: ${output}`);
  return found[1];
}

/**
 * @typedef {import("@vscode/debugprotocol").DebugProtocol.StackFrame} Frame
 * @typedef {{ reason: string, thread: number, text?: string, line: number, frames: Frame[] }} Stop
 */

class Editor extends DebugClient {
  /**
   * @param {import("node:test").TestContext} test
   * @param {Project} project
   */
  static async open(test, project) {
    const editor = new Editor(project);
    await editor.start();
    test.after(() => editor.stop());
    await Promise.all([editor.waitForEvent("initialized"), editor.initializeRequest()]);
    return editor;
  }

  /** @param {Project} project */
  constructor(project) {
    super(SKULK, "dap", "skulk", { cwd: project.folder }, true);
    this.defaultTimeout = PATIENCE_MS;
    this.project = project;
    this.output = "";
    this.on("output", (event) => (this.output += event.body.output));

    /** @type {Stop} */
    this.last = { reason: "", thread: 0, line: 0, frames: [] };
  }

  /** Ends the adapter without a word to it. */
  kill() {
    this["stopAdapter"]();
  }

  // An adapter that has ended will not answer, so a test's end asks nothing of it.
  async stop() {
    this.kill();
  }

  /**
   * Sends a request, and gives the body of its response.
   * @param {string} command
   * @param {object} [settings]
   */
  async ask(command, settings) {
    return (await this.customRequest(command, settings)).body;
  }

  /**
   * Replaces a file's breakpoints. Each is at the first line that holds its `at`.
   * @param {string} name
   * @param {{ at: string, condition?: string, hitCondition?: string, logMessage?: string }[]} wanted
   */
  async breakAt(name, ...wanted) {
    const breakpoints = wanted.map(({ at, ...rest }) => ({ line: this.project.line(name, at), ...rest }));
    return (await this.ask("setBreakpoints", { source: { path: this.project.path(name) }, breakpoints }))
      .breakpoints;
  }

  /**
   * Sends a request that lets the world go on, and gives the next stop. Its reason is "end" if none comes.
   * @param {string} command
   * @returns {Promise<Stop>}
   */
  async go(command, thread = this.last.thread) {
    const event = await new Promise((resolve, reject) => {
      this.removeAllListeners("stopped").removeAllListeners("terminated");
      this.once("stopped", resolve).once("terminated", resolve);
      this.ask(command, { threadId: thread }).catch(reject);
      setTimeout(() => reject(new Error(`no stop after ${command}`)), PATIENCE_MS).unref();
    });
    if (event.event === "terminated") return { reason: "end", thread: 0, line: 0, frames: [] };

    const { reason, threadId, text } = event.body;
    const frames = await this.frames(threadId);
    this.last = { reason, thread: threadId, text, line: frames[0].line, frames };
    return this.last;
  }

  /**
   * @param {number} threadId
   * @returns {Promise<Frame[]>}
   */
  async frames(threadId) {
    return (await this.ask("stackTrace", { threadId })).stackFrames;
  }

  /**
   * @param {string} expression
   * @returns {Promise<string>}
   */
  async value(expression, context = "watch", frame = this.last.frames[0]) {
    return (await this.ask("evaluate", { expression, context, frameId: frame?.id })).result;
  }

  /**
   * @param {number} variablesReference
   * @returns {Promise<Record<string, import("@vscode/debugprotocol").DebugProtocol.Variable>>}
   */
  async open(variablesReference) {
    const { variables } = (await this.variablesRequest({ variablesReference })).body;
    return Object.fromEntries(variables.map((variable) => [variable.name, variable]));
  }

  /**
   * The number by which a scope of a frame is opened.
   * @param {string} name
   */
  async scope(name, frame = this.last.frames[0]) {
    const { scopes } = (await this.scopesRequest({ frameId: frame.id })).body;
    const scope = scopes.find((candidate) => candidate.name === name);
    assert.ok(scope, `no scope ${name}`);
    return scope.variablesReference;
  }
}

module.exports = { BUILD, SKULK, PATIENCE_MS, Editor, Project, hashIn };
