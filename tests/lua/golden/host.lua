-- Plays a scene on as many threads as its argument says, and writes the hash.
local skulk = require "skulk"

local world = skulk.world {
  level = { floors = { skulk.box(0, 0, 60, 40) }, walls = { skulk.circle(30, 20, 6) } },
  scripts = "tests/lua/golden",
  seed = 7,
  threads = tonumber(arg[1]),
}
for i = 1, 400 do
  local behaviour = i % 20 == 0 and "fickle" or nil
  local at, goal = world:random_point(), world:random_point()
  world
    :spawn({ at = at, behaviour = behaviour, tag = "Any", a = 1, b = { x = 1, y = 2 } })
    :set_destination(goal)
end
world:step(0.5)
io.write(world:hash())
