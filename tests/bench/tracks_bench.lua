-- What `keep_tracks` costs: in a step, in a save and a load, and in bytes. Each time is the best of many, in
-- ms.
local skulk = require "skulk"

local function best_of(count, job)
  local best = math.huge
  for _ = 1, count do
    local start = os.clock()
    job()
    best = math.min(best, os.clock() - start)
  end
  return best * 1000
end

---Zombies after a hero. Without `keeps`, it also runs on Skulk 0.1.0.
local function horde(count, keeps)
  local side = math.sqrt(count) * 4
  local world = skulk.world {
    level = { floors = { skulk.box(0, 0, side, side) } }, scripts = "scripts", keep_tracks = keeps,
  }
  world:spawn { at = world:random_point(), tag = "Player", health = 1e9 }
  for _ = 1, count do
    world:spawn { at = world:random_point(), behaviour = "zombie", radius = 0.4, notice = 1e4, lose = 1e4 }
  end
  return world
end

local function play(world, steps)
  for _ = 1, steps do
    world:step(1 / 60)
    world:events()
  end
end

local function measure(count, keeps)
  local world, tries = horde(count, keeps), math.max(8, 20000 // count)
  play(world, 60)
  local save = world:save()
  local result = { bytes = #save, step = best_of(tries, function() play(world, 1) end) }
  result.save = best_of(tries, function() world:save() end)
  result.load = best_of(tries, function() assert(world:load(save)) end)
  result.rollback = best_of(tries // 4, function()
    assert(world:load(save))
    for _ = 1, 8 do
      play(world, 1)
      world:save()
    end
  end)
  world:close()
  return result
end

print "zombies  tracks      step    save    load   bytes   back 8 steps, saving each"
for _, count in ipairs { 200, 10000 } do
  local plain
  for _, keeps in ipairs { false, true } do
    local has_option, result = pcall(measure, count, keeps or nil)
    if not has_option then print(result) break end

    local format = "%7d  %-8s %7.3f %7.3f %7.3f %7d %8.2f"
    print(format:format(count, keeps and "go on" or "restart", result.step, result.save, result.load,
      result.bytes, result.rollback))
    if plain then
      print(("%7s  %d more bytes for each agent"):format("", (result.bytes - plain.bytes) // count))
    end
    plain = result
  end
end
