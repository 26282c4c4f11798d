-- Three hundred raptors in a field, and as much prey on a sunflower spiral.
local skulk = require "skulk"

local agents = { { behaviour = "sunflower", centre = { 20, 20 }, count = 300 } }
for _ = 1, 300 do
  local offset = skulk.vec(18 * math.sqrt(math.random()), 0):rotated(360 * math.random())
  table.insert(agents, { behaviour = "raptor", at = offset + { 20, 20 } })
end

return {
  title = "Raptors and their prey",
  edition = 2,
  scripts = "..",
  watch = true,
  level = { floors = { skulk.box(0, 0, 40, 40) } },
  agents = agents,
}
