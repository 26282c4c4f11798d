// The scripts that the tests stop in.
"use strict";

const guard = `local skulk = require "skulk"
local sums = require "lib.sums"
local wait, when = skulk.wait, skulk.when
local bonus = 100

return skulk.behaviour {
  params = { health = 30, bag = { "rope", coins = 3 } },
  start = "Count",
  states = {
    Count = {
      run = function(self)
        local total = bonus
        for round = 1, 4 do
          -- Nothing runs here.
          total = sums.add(total, round)
          wait(0.25)
          self.total = total
        end
        return "Rest"
      end,
    },
    Rest = {
      enter = function(self)
        self.roll = math.random(1000000)
      end,
      when.after(0.5):go "Count",
    },
  },
}
`;

const sums = `local sums = {}

function sums.add(left, right)
  local sum = left + right
  return sum
end

return sums
`;

/** A scene with three agents of one behaviour, whose ids are 1, 2 and 3. */
function scene(behaviour = "guard") {
  return `local skulk = require "skulk"
return {
  edition = 2,
  scripts = ".",
  level = { floors = { skulk.box(0, 0, 30, 20) } },
  agents = {
    { at = { 5, 5 }, behaviour = "${behaviour}" },
    { at = { 10, 5 }, behaviour = "${behaviour}" },
    { at = { 15, 5 }, behaviour = "${behaviour}" },
  },
}
`;
}

const guards = { "scene.lua": scene(), "guard.lua": guard, "lib/sums.lua": sums };

/**
 * A scene whose agents have one state, with this for its track.
 * @param {string} body
 */
function actors(body) {
  const actor = `local skulk = require "skulk"
local wait = skulk.wait
local function run(self)
${body}
end
return skulk.behaviour { start = "Act", states = { Act = { run = run } } }
`;
  return { "scene.lua": scene("actor"), "actor.lua": actor };
}

/**
 * A recording of these files in the format that docs/recording-format.md gives.
 * @param {Record<string, string>} files
 * @param {number} steps
 */
function recording(files, steps) {
  const lines = ["skulk recording 1", "scene 'scene.lua", `steps ${steps}`];
  for (const text of Object.values(files)) lines.push(`contents '${escapeText(text)}`);
  Object.keys(files).forEach((name, index) => lines.push(`file '${name} ${index}`));
  return [...lines, "end", ""].join("\n");
}

/** @param {string} text */
function escapeText(text) {
  return text.replace(/[^!-~]|[+%]/g, (letter) => "%" + letter.charCodeAt(0).toString(16).padStart(2, "0"));
}

module.exports = { guards, actors, recording };
