-- A hundred soldiers call `find_point` in one step: the worst frame, and how long the last one waits.
local skulk = require "skulk"

local SOLDIERS, RADIUS, RATE, ROUNDS = 100, 0.4, 60, 3
local MAPS = "../shared/data/maps/"

local SEARCHES = {
  { "cover", "hidden_from = self.target, within = 12, apart = 2" },
  { "a shot", "seen_from = self.target, within = 20" },
  { "a flank", "around = self.target, seen_from = self.target, beyond = 6, within = 12, apart = 2" },
  { "retreat", 'hidden_from = self.target, within = 20, prefer = "far"' },
  { "by score", "seen_from = self.target, within = 12, prefer = function(_, point) return point.x end" },
}

local path = os.tmpname()
local folder, name = path:match "^(.*)/(.*)$"

local function hall_of_pillars()
  local walls = {}
  for x = 4, 196, 8 do
    for y = 4, 196, 8 do
      walls[#walls + 1] = skulk.box(x, y, x + 2, y + 2)
    end
  end
  return { floors = { skulk.box(0, 0, 200, 200) }, walls = walls }
end

---Gives the milliseconds of each step until all are answered, and how many found a point.
local function play(level, options)
  local file <close> = assert(io.open(path .. ".lua", "w"))
  file:write(([[local skulk = require "skulk"
    return skulk.behaviour { start = "Seek", states = { Seek = function(self)
      skulk.wait(0.1)
      self:emit(self:find_point { %s } and "found" or "none")
    end } }]]):format(options)):flush()

  local world = skulk.world { edition = 2, level = level, scripts = folder, seed = 1 }
  local target = world:spawn { at = world:random_point(4), radius = RADIUS }
  for _ = 1, SOLDIERS do
    local at = world:random_point { around = target, within = 30, radius = RADIUS }
    world:spawn { at = at, behaviour = name, radius = RADIUS, target = target }
  end
  world:prepare_paths(0)
  world:step(0.09)
  world:events()

  local times, answered, found = {}, 0, 0
  while answered < SOLDIERS do
    local start = os.clock()
    world:step(1 / RATE)
    times[#times + 1] = (os.clock() - start) * 1000
    for _, event in ipairs(world:events()) do
      assert(event.kind ~= "error", event.message)
      if event.kind == "emit" then answered = answered + 1 end
      if event.name == "found" then found = found + 1 end
    end
  end
  world:close()
  return times, found
end

local function measure(title, level)
  io.write(("%-14s"):format(title))
  for _, search in ipairs(SEARCHES) do
    -- Runs repeat, so each step counts with its least time.
    local best, found = play(level, search[2])
    for _ = 2, ROUNDS do
      for step, time in ipairs((play(level, search[2]))) do
        best[step] = math.min(best[step], time)
      end
    end
    io.write(("  %4.1f ms %4.2f s %3d"):format(math.max(table.unpack(best)), #best / RATE, found))
  end
  print()
end

print("For each search: the worst step, the longest wait, and how many of " .. SOLDIERS .. " find a point.")
io.write((" "):rep(14))
for _, search in ipairs(SEARCHES) do
  io.write(("  %-18s"):format(search[1]))
end
print()

measure("pillars", hall_of_pillars())
for _, map in ipairs { "AR0011SR", "brc202d", "den520d", "lak303d" } do
  local file <close> = io.open(MAPS .. map .. ".map")
  if file then measure(map, MAPS .. map .. ".map") end
end
os.remove(path .. ".lua")
os.remove(path)
