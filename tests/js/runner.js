// Plays the cases that every binding must pass. tests/bindings/check.lua says what a runner must do.
import { readFileSync, writeFileSync } from "node:fs";
import { Agent, Edit, Handle, load, Obstacle, PathRequest, Vector } from "skulk";

const skulk = await load();
let objects;

function presets() {
  return {
    skulk,
    files: { write: writeFileSync },
    nan: NaN,
    echo: skulk.results,
    fail: () => {
      throw new Error("no dice");
    },
    step_world: () => objects.world.step(0),
    close_world: () => objects.world.close(),
    give_hall: () => objects.hall,
  };
}

// A script's own fields keep their spelling.
const OWN_FIELDS = ["has_io"];

function toCamelCase(name) {
  return OWN_FIELDS.includes(name) ? name : name.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
}

function decode(value) {
  if (typeof value === "string" && value.startsWith("$")) return objects[value.slice(1)];
  if (Array.isArray(value)) return value.map(decode);
  if (typeof value !== "object") return value;
  if (value === null) return undefined;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [toCamelCase(key), decode(item)]));
}

function encode(value) {
  if (value instanceof Agent) return { agent: value.id };
  if (value instanceof Obstacle) return { obstacle: value.id };
  if (value instanceof Edit) return { edit: value.id };
  if (value instanceof PathRequest) return { request: value.id };
  if (value instanceof Handle) return { handle: [value.type, value.id] };
  if (value instanceof Vector || Array.isArray(value) || ArrayBuffer.isView(value))
    return Array.from(value, encode);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, encode(item)]));
}

function perform(step) {
  const object = objects[step.on];
  const values = decode(step.with);
  if (step.get) return object[toCamelCase(step.get)];
  if (step.call) return object[toCamelCase(step.call)](...values);
  object[toCamelCase(step.set)] = values[0];
}

function play(step) {
  let result;
  for (let i = 0; i < step.times; i++) result = perform(step);
  if (step.as) objects[step.as] = result;
  return step.shows ? encode(result) : undefined;
}

for (const { steps } of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  objects = presets();
  for (const step of steps) {
    try {
      console.log(JSON.stringify({ ok: true, gives: play(step) }));
    } catch (error) {
      // Any other exception is a fault of the package, and ends the run.
      if (error.name !== "SkulkError") throw error;
      console.log(JSON.stringify({ ok: false, fails: error.message }));
    }
  }
}
