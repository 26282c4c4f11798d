-- A level with a little of everything. The fuzzers add the scripted agents, since each load compiles those
-- afresh.
local skulk = require "skulk"

return {
  level = {
    floors = { skulk.box(0, 0, 16, 16), skulk.box(20, 0, 24, 8) },
    walls = { skulk.box(7, 0, 8, 7), skulk.box(7, 8.2, 8, 16) },
    areas = { { name = "mud", shape = skulk.box(2, 10, 6, 14), cost = 3 } },
    links = { { name = "jump", from = { 15, 2 }, to = { 21, 2 }, both_ways = true, action = "leap" } },
  },
  scripts = "../../../scripts",
  agents = {
    { at = { 3, 3 }, tag = "Player", health = 100, bag = { "rope", coins = 3 } },
    { at = { 10, 9 }, tag = "Prey", radius = 0.3 },
    { at = { 14, 14 }, tag = "Enemy", costs = { mud = 1 } },
  },
}
