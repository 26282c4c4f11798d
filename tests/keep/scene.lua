-- Tracks of every kind, on islands that are joined by a link that the host plays and one that they play.
local skulk = require "skulk"
local box = skulk.box

local walls = {}
for x = 3, 27, 4 do
  for y = 3, 17, 4 do
    table.insert(walls, box(x, y, x + 1, y + 1))
  end
end

local agents = { { at = { 10, 10 }, tag = "Player" }, { behaviour = "linguist" }, { behaviour = "linguist" } }
for index = 1, 12 do
  table.insert(agents, { at = { 29 + index % 2 * 4, index * 1.5 }, behaviour = "athlete",
    think = index % 3 / 10 })
end

return {
  edition = 2,
  keep_tracks = true,
  scripts = "scripts",
  agents = agents,
  level = {
    floors = { box(0, 0, 30, 20), box(32, 0, 40, 20) },
    walls = walls,
    links = {
      { name = "jump", from = { 29, 5 }, to = { 33, 5 }, both_ways = true, action = "leap" },
      { name = "ladder", from = { 29, 15 }, to = { 33, 15 }, both_ways = true, action = "climb" },
    },
  },
}
