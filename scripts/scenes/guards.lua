-- Two guards and a mini-zombie on their rounds, a stalker on the prowl, and a hero who slips between them.
local skulk = require "skulk"
local box = skulk.box

return {
  title = "Guards on patrol",
  edition = 2,
  scripts = "..",
  watch = true,
  level = {
    floors = { box(0, 0, 60, 40) },
    walls = { box(10, 10, 22, 18), box(38, 8, 50, 16), box(24, 26, 36, 32), box(29, 0, 31, 12) },
  },
  agents = {
    {
      behaviour = "hero",
      at = { 4, 36 },
      speed = 6,
      route = { { 4, 22 }, { 56, 22 }, { 56, 37 }, { 4, 36 } },
    },
    { behaviour = "guard", at = { 7, 7 }, waypoints = { { 25, 7 }, { 25, 21 }, { 7, 21 }, { 7, 7 } } },
    { behaviour = "guard", at = { 53, 5 }, waypoints = { { 35, 5 }, { 35, 19 }, { 53, 19 }, { 53, 5 } } },
    { behaviour = "mini-zombie", at = { 39, 35 }, waypoints = { { 21, 35 }, { 39, 35 } } },
    { behaviour = "stalker", at = { 50, 28 } },
  },
}
