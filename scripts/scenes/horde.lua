-- Ten thousand zombies in a town of a hundred blocks, and one very healthy hero.
local skulk = require "skulk"

local BLOCKS, PITCH, STREET = 10, 40, 16

local walls = {}
local route = { { 208, 208 }, { 368, 208 }, { 368, 368 }, { 48, 368 }, { 48, 48 }, { 208, 48 } }
local agents = { { behaviour = "hero", at = { 208, 168 }, speed = 8, health = 1000000, route = route } }
for x = 0, (BLOCKS - 1) * PITCH, PITCH do
  for y = 0, (BLOCKS - 1) * PITCH, PITCH do
    table.insert(walls, skulk.box(x + STREET, y + STREET, x + PITCH, y + PITCH))
    for i = 0, 99 do
      local at = { x + 1 + i % 20 * 2 + math.random() - 0.5, y + 1.5 + i // 20 * 3 + math.random() }
      table.insert(agents, { behaviour = "zombie", at = at, notice = 60, lose = 80 })
    end
  end
end

return {
  title = "Ten thousand zombies",
  edition = 2,
  scripts = "..",
  watch = true,
  level = { floors = { skulk.box(0, 0, BLOCKS * PITCH + STREET, BLOCKS * PITCH + STREET) }, walls = walls },
  agents = agents,
}
