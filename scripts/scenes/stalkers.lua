-- A warehouse with plenty to hide behind.
local skulk = require "skulk"

local walls = {}
for x = 6, 36, 10 do
  for y = 5, 23, 9 do
    table.insert(walls, skulk.box(x, y, x + 6, y + 3))
  end
end

return {
  title = "Stalkers in the warehouse",
  edition = 2,
  scripts = "..",
  watch = true,
  seed = 2,
  level = { floors = { skulk.box(0, 0, 48, 31) }, walls = walls },
  agents = {
    {
      behaviour = "hero",
      at = { 3, 29 },
      route = { { 24, 20 }, { 24, 2 }, { 45, 11 }, { 34, 29 }, { 3, 20 } },
    },
    { behaviour = "stalker", at = { 9, 20 } },
    { behaviour = "stalker", at = { 34, 20 } },
    { behaviour = "stalker", at = { 44, 3 } },
  },
}
