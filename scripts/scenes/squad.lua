-- Six soldiers hold a freight yard. The hero goes in with three rebels. Space shoots, and Q or a right
-- click throws a grenade to flush a soldier out of cover.
local skulk = require "skulk"
local box, circle = skulk.box, skulk.circle

local agents = {
  { behaviour = "commando", at = { 3, 17 }, health = 200, route = { { 12, 17 }, { 30, 16 }, { 46, 17 } } },
}
for _, y in ipairs { 7, 20, 28 } do
  local route = { { 5, y }, { 27, 17 }, { 47, y } }
  table.insert(agents, { behaviour = "rebel", at = { 3, y }, route = route })
end
for _, y in ipairs { 3, 9, 15, 19, 25, 31 } do
  local route = { { 47, y }, { 27, 17 }, { 5, y } }
  table.insert(agents, { behaviour = "soldier", at = { 49, y }, route = route })
end

return {
  title = "A squad in the freight yard",
  edition = 2,
  scripts = "..",
  watch = true,
  seed = 1,
  level = {
    floors = { box(0, 0, 52, 34) },
    walls = {
      -- Containers
      box(22, 3, 30, 6),
      box(22, 28, 30, 31),
      box(24, 11, 26.5, 15),
      box(27.5, 19, 30, 23),
      -- Barricades
      box(8, 10, 9, 14),
      box(8, 21, 9, 25),
      box(15, 14.5, 16, 19.5),
      box(36, 14.5, 37, 19.5),
      box(43, 9, 44, 13),
      box(43, 21, 44, 25),
      -- Crates and tanks
      box(14, 5, 16, 7.5),
      box(14, 26, 16.5, 28),
      box(36, 26.5, 38, 29),
      box(35.5, 6, 38, 8),
      circle(20, 22.5, 1.2),
      circle(32, 11, 1.2),
    },
  },
  agents = agents,
}
