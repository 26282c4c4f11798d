-- A keep full of zombies, with more on the way.
local skulk = require "skulk"
local box, circle = skulk.box, skulk.circle

local route = { { 6, 22 }, { 13, 27 }, { 24, 26 }, { 40, 27 }, { 42, 10 }, { 25, 5 }, { 7, 6 } }
local agents = {
  { behaviour = "hero", at = { 7, 8 }, health = 200, route = route },
  { behaviour = "spawner", gates = { { 45, 3 }, { 45, 29 }, { 3, 29 } } },
}
for _, at in ipairs { { 3, 26 }, { 12, 22 }, { 23, 9 }, { 27, 13 }, { 21, 28 }, { 29, 23 }, { 38, 6 }, { 44, 13 }, { 37, 24 } } do
  table.insert(agents, { behaviour = "zombie", at = at })
end

return {
  title = "Zombies in the keep",
  scripts = "..",
  watch = true,
  seed = 1,
  level = {
    floors = { box(0, 0, 48, 32) },
    walls = {
      box(15, 0, 16, 4),
      box(15, 7, 16, 25),
      box(15, 28, 16, 32),
      box(32, 0, 33, 8),
      box(32, 11, 33, 25),
      box(32, 28, 33, 32),
      box(0, 14, 5, 15),
      box(8, 14, 15, 15),
      box(16, 18, 22, 19),
      box(25, 18, 32, 19),
      box(33, 16, 40, 17),
      box(43, 16, 48, 17),
      box(8, 19, 10, 21),
      circle(20.5, 12.5, 1),
      circle(27.5, 8.5, 1),
      circle(38, 11, 1.2),
    },
    pits = { box(38, 20, 43, 23) },
    areas = { { name = "mud", shape = box(22, 21, 27, 25), cost = 3 } },
  },
  agents = agents,
}
