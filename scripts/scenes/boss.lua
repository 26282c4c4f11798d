-- A round arena with four pillars.
local skulk = require "skulk"
local circle = skulk.circle

return {
  title = "The boss",
  edition = 2,
  scripts = "..",
  watch = true,
  seed = 3,
  level = {
    floors = { circle(20, 20, 18) },
    walls = { circle(12, 12, 1.5), circle(28, 12, 1.5), circle(12, 28, 1.5), circle(28, 28, 1.5) },
  },
  agents = {
    {
      behaviour = "hero",
      at = { 20, 35 },
      health = 400,
      reach = 3,
      route = { { 20, 22 }, { 6, 20 }, { 20, 6 }, { 34, 20 } },
    },
    { behaviour = "boss", at = { 20, 14 } },
  },
}
