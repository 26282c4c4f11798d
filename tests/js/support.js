// What the tests of the package share. They run from the top folder, after the native library has been built.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { SkulkError } from "skulk";

export const BUILD = resolve(process.env.SKULK_BUILD ?? "build");
export const ZOMBIE = readFileSync("scripts/zombie.lua", "utf8");

/** A behaviour whose one track is this code. */
export function running(code) {
  return `local skulk = require "skulk"\nreturn skulk.behaviour { run = function(self)\n${code}\nend }`;
}

export function openYard(skulk, options) {
  const level = { floors: [skulk.box(0, 0, 20, 20)], walls: [skulk.box(9, 6, 11, 14)] };
  return skulk.world({ level, ...options });
}

/** Gives the events of that time. */
export function play(world, seconds) {
  for (let step = 0; step < Math.round(seconds * 20); step++) world.step(0.05);
  return world.events();
}

export function assertFails(call, code, pattern) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof SkulkError, error);
    assert.match(error.message, pattern);
    assert.equal(error.code, code);
    return true;
  });
}

/** A folder outside the checkout, which goes when the process does. */
export function makeFolder() {
  const folder = mkdtempSync(join(tmpdir(), "skulk-js-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Gives what it prints, and throws that if it fails. */
export function run(command, words, cwd) {
  const env = { ...process.env, LUA_CPATH: `${BUILD}/?.so;;`, NODE_TEST_CONTEXT: undefined };
  try {
    return execFileSync(command, words, { cwd, env, encoding: "utf8", stdio: "pipe", timeout: 200_000 });
  } catch (error) {
    throw new Error(`${command} has failed:\n${error.stdout}${error.stderr}`, { cause: error });
  }
}
