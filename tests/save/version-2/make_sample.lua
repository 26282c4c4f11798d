-- Writes a sample to the file that its argument names. hall.save is from the first Skulk whose saves had
-- version 2, and hall-0.2.0.save from that release. Neither must ever be written again.
local scene = require "tests.save.version-2.scene"
local skulk = require "skulk"

local world = scene.empty_world()
for index = 1, scene.WALKERS do
  local walker = world:spawn { at = scene.start_of(index), radius = 0.4 }
  walker.number = index
  walker:set_destination(scene.goal_of(index))
end

world:set_cost("door", false)
world:add_obstacle(skulk.box(29, 30, 31, 34))
world:request_path({ 27, 34 }, { 33, 34 })
for _ = 1, 120 do
  world:step(1 / 60)
end

-- So short a step leaves this search half done.
world:request_path({ 29, 10 }, { 31, 20 })
world:step(1e-5)

local file = assert(io.open(arg[1], "wb"))
assert(file:write(world:save()))
assert(file:close())
