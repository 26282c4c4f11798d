-- Gives the levels whose saves are stored here. Run by itself with Skulk 0.1.0, it writes those saves.
local skulk = require "skulk"

local FOLDER = "tests/levels/saves/"
local levels = {
  stairs = "tests/fuzz/seeds/obj/stairs.obj",
  yard = {
    file = "tests/fuzz/seeds/obj/yard.obj",
    walls = { skulk.box(3, 1, 4, 2) },
    links = { { from = { 1, 0, 1 }, to = { 13, 2, 3 } } },
  },
  fenced = { file = FOLDER .. "fenced.tmx", pits = { skulk.box(0, 24, 8, 32) } },
}
if ... == "tests.levels.saves.make" then return levels end

for name, level in pairs(levels) do
  local world = skulk.world { level = level }
  local walker = world:spawn { at = world:random_point(0.3), radius = 0.3, tag = "Walker" }
  walker:set_destination(world:random_point(0.3))
  world:step(1 / 60)
  assert(io.open(FOLDER .. name .. ".save", "wb")):write(world:save()):close()
end
