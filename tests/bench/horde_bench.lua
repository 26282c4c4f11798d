-- 10,000 zombies run their script after one hero who never stops. Steps should all take about as long.
local skulk = require "skulk"

local MAP = "../shared/data/maps/AR0011SR.map"
local ZOMBIES, SECONDS, RATE = 10000, 20, 60

local function level()
  local file = io.open(MAP)
  if file then
    file:close()
    return MAP, "AR0011SR"
  end
  local walls = {}
  for x = 15, 330, 30 do
    for y = 15, 330, 30 do walls[#walls + 1] = skulk.box(x, y, x + 8, y + 8) end
  end
  return { floors = { skulk.box(0, 0, 350, 350) }, walls = walls }, "a hall of pillars"
end

local shapes, name = level()
local world = skulk.world { level = shapes, scripts = "scripts", seed = 1 }
local hero = world:spawn { at = world:random_point(), tag = "Player", speed = 5, priority = 1, health = 1e9 }
for _ = 1, ZOMBIES do
  world:spawn { at = world:random_point(), behaviour = "zombie", radius = 0.4, notice = 1e4, lose = 1e4 }
end

local times = {}
for step = 1, SECONDS * RATE do
  if step % (5 * RATE) == 1 then hero:set_destination(world:random_point()) end
  local start = os.clock()
  world:step(1 / RATE)
  times[step] = (os.clock() - start) * 1000
  world:events()
end

local moving = 0
for _, zombie in ipairs(world:within(hero.position, 1e4)) do
  if zombie.velocity.x ~= 0 or zombie.velocity.y ~= 0 then moving = moving + 1 end
end
table.sort(times)
local median, high = times[#times // 2], times[#times * 99 // 100]
print(("%d zombies after one hero on %s, first %d s"):format(ZOMBIES, name, SECONDS))
print(("  %d are moving at the end"):format(moving))
print(("  median step %.2f ms, 99th percentile %.2f ms: %.2f times"):format(median, high, high / median))
