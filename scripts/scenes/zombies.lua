-- A keep full of zombies, with more on the way.
local skulk = require "skulk"
local box, circle = skulk.box, skulk.circle

local route = { { 19, 7 }, { 24, 14 }, { 24, 27 }, { 40, 27 }, { 42, 10 }, { 25, 5 }, { 7, 6 }, { 6, 22 } }
local agents = {
  { behaviour = "hero", at = { 27, 3 }, health = 300, route = route },
  { behaviour = "spawner", gates = { { 45, 3 }, { 45, 29 }, { 3, 29 } } },
}
local haunts = {
  { 4, 4 }, { 12, 13 }, { 18, 2 }, { 30, 14 }, { 35, 3 }, { 33.6, 14 }, { 44, 8 }, { 3, 28 },
  { 11, 22 }, { 18, 21 }, { 29, 21 }, { 21, 29 }, { 36, 22 }, { 43, 28 },
}
for _, at in ipairs(haunts) do
  table.insert(agents, { behaviour = "zombie", at = at })
end

return {
  title = "Zombies in the keep",
  edition = 2,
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
