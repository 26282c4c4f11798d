-- A bull to bait into a wall, bats over a chasm, and waves of goblins from the cells behind the walls.
-- Space strikes, Q rolls toward the mouse, E shoves, and T throws frost.
local skulk = require "skulk"
local box, circle = skulk.box, skulk.circle

local CHASM = { { 31, 4.5 }, { 42, 4.5 }, { 42, 27.5 }, { 32, 27.5 }, { 29.5, 20 }, { 30.5, 15 }, { 29, 10 } }
local ROOST = { { 35, 10 }, { 38, 15 }, { 35, 22 }, { 33, 16 } }

return {
  title = "The arena",
  edition = 2,
  scripts = "..",
  watch = true,
  seed = 1,
  level = {
    floors = { box(0, 0, 42, 32) },
    walls = {
      -- The cells are a passage along three sides, with a gate in each.
      box(3.5, 3.5, 14, 4.5),
      box(17, 3.5, 42, 4.5),
      box(3.5, 27.5, 14, 28.5),
      box(17, 27.5, 42, 28.5),
      box(3.5, 4.5, 4.5, 14.5),
      box(3.5, 17.5, 4.5, 27.5),
      circle(12, 11, 1.3),
      circle(12, 21, 1.3),
      circle(23, 11, 1.3),
      circle(23, 21, 1.3),
    },
    pits = { CHASM },
  },
  agents = {
    { behaviour = "gladiator", at = { 8, 16 }, route = { { 8, 8 }, { 26, 7 }, { 27, 24 }, { 8, 24 } } },
    { behaviour = "bull", at = { 24, 16 }, facing = { -1, 0 } },
    { behaviour = "bat", at = { 28, 9 }, roost = ROOST },
    { behaviour = "bat", at = { 28, 21 }, roost = ROOST },
    { behaviour = "ringmaster" },
  },
}
