-- Steal the gem from the vault, and bring it to the gate. Keep out of the lamplight, and behind the guards.
-- Q throws a stone at the pointer, E changes between running and sneaking, and Space knocks out a guard.
local skulk = require "skulk"
local box, circle = skulk.box, skulk.circle

local WEST, SOUTH = { -1, 0 }, { 0, 1 }

local function lamp(x, y, radius) return { name = "lamp", shape = circle(x, y, radius), cost = 1 } end

local function sentry(at, facing) return { behaviour = "nightwatch", at = at, facing = facing } end
local function on_rounds(points) return { behaviour = "nightwatch", at = points[1], waypoints = points } end

return {
  title = "Stealth",
  edition = 2,
  scripts = "..",
  watch = true,
  level = {
    floors = { box(0, 0, 64, 40) },
    walls = {
      -- The wall between the yards, with an arch in its middle and a gap at its foot.
      box(22, 0, 23, 16),
      box(22, 21, 23, 36),
      -- The vault.
      box(46, 0, 47, 13),
      box(47, 12, 53, 13),
      box(57, 12, 64, 13),
      -- The stable, the barracks, and the well.
      box(7, 6, 16, 12),
      box(30, 25, 42, 31),
      circle(35, 13, 2),
      -- Crates and hedges.
      box(8, 21, 10, 23),
      box(14, 27, 17, 28.5),
      box(27, 5, 29, 8),
      box(40, 5, 42, 7),
      box(47, 21, 49, 27),
      box(55, 24, 60, 25),
      box(52, 32, 54, 34),
    },
    areas = {
      { name = "gate", shape = box(0, 33, 5, 40), cost = 1 },
      lamp(22.5, 18.5, 4),
      lamp(55, 15.5, 4.5),
      lamp(36, 35, 3.5),
      lamp(56, 5, 3.5),
    },
  },
  agents = {
    {
      behaviour = "thief",
      at = { 2.5, 37 },
      plan = {
        -- Knock out the sentry at the arch. While the others search there, run for the far yard.
        { to = { 20.5, 35 }, speed = 5 },
        { to = { 20.8, 19.6 }, strike = true },
        { to = { 21, 37.5 }, speed = 5 },
        { to = { 44, 39 }, speed = 5 },
        { to = { 47.8, 14.5 } },
        -- Draw the other sentry from the vault's door, and hide inside until it is back.
        { throw = { 60, 21 }, pause = 2, to = { 51, 10.5 } },
        { pause = 6, to = { 56, 6 } },
        { to = { 55, 13.2 }, strike = true },
        { to = { 47.8, 14.5 } },
        { pause = 1, to = { 44, 39 } },
        { pause = 7, to = { 2.5, 37 }, speed = 5 },
      },
    },
    { at = { 56, 5 }, tag = "Gem", radius = 0.3, colours = "green" },
    sentry({ 19.5, 18.5 }, WEST),
    sentry({ 55, 14.5 }, SOUTH),
    on_rounds { { 4, 3 }, { 19, 3 }, { 18, 14 }, { 4, 15 } },
    on_rounds { { 27, 34 }, { 45, 34 }, { 45, 22 }, { 27, 22 } },
    on_rounds { { 43, 10 }, { 43, 17 }, { 30, 17 }, { 31, 9 } },
    on_rounds { { 61, 37 }, { 61, 20 }, { 52, 21 }, { 51, 37 } },
  },
}
