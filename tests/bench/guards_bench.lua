-- The longest step, with the default budgets, while one agent does its worst.
local skulk = require "skulk"

local LARGE_MAP = "../shared/data/maps/Aurora.map"

local LUA_LOOPS = {
  { "an endless loop", "while true do end" },
  { "a pattern that backtracks", '("a"):rep(40):find(("a*"):rep(40) .. "b")' },
  { "endless recursion", "local function f() return 1 + f() end; f()" },
  { "a memory bomb", 'local t = {}; while true do t[#t + 1] = ("x"):rep(1000) end' },
  {
    "a slow memory bomb",
    'self.t = {}; while true do table.insert(self.t, ("x"):rep(1 << 22)); wait() end',
  },
  {
    "comparing huge strings",
    'local a, b = ("a"):rep(1 << 23), ("a"):rep(1 << 23); while a == b do end',
  },
}

-- Each is the body of an endless loop, which may use `world`, and `at`, where the agent stands.
local WORLD_LOOPS = {
  { "spawning on one spot", "world:spawn { at = at }" },
  { "spawning all over", "world:spawn { at = world:random_point(0.5) }" },
  { "spawning new radii", "world:spawn { at = world:random_point(0.5), radius = 0.2 + math.random() / 4 }" },
  { "adding obstacles on one spot", "world:add_obstacle(skulk.circle(at.x + math.random(), at.y, 1))" },
  {
    "adding obstacles all over",
    "local p = world:random_point(); world:add_obstacle(skulk.box(p.x, p.y, p.x + 2, p.y + 2))",
  },
  { "changing its radius", "self.radius = 0.2 + math.random()" },
}

local path = os.tmpname()
local folder, name = path:match "^(.*)/(.*)$"

---Plays until the agent has faulted, and one step more, in which all that it has made starts to move.
---@param title string
---@param code string The body of its track.
---@param level string|table
local function measure(title, code, level)
  local file = assert(io.open(path .. ".lua", "w"))
  file:write('local skulk = require "skulk"; local wait = skulk.wait\n')
  file:write(("return skulk.behaviour { run = function(self) %s end }"):format(code)):close()

  local world <close> = skulk.world { level = level, scripts = folder }
  world:prepare_paths(0.5)
  world:spawn { behaviour = name, at = world:random_point(0.5) }

  local longest, steps_left = 0, math.huge
  while steps_left > 0 do
    local start = os.clock()
    world:step(1 / 60)
    longest = math.max(longest, os.clock() - start)

    steps_left = steps_left - 1
    for _, event in ipairs(world:events()) do
      if event.kind == "error" then steps_left = math.min(steps_left, 1) end
    end
  end
  print(("  %-30s %7.0f ms"):format(title, longest * 1000))
end

---@return string|table level
---@return string name
local function large_level()
  local file <close> = io.open(LARGE_MAP)
  if file then return LARGE_MAP, "Aurora" end

  local walls = {}
  for x = 10, 990, 20 do
    for y = 10, 990, 20 do
      walls[#walls + 1] = skulk.box(x, y, x + 6, y + 6)
    end
  end
  return { floors = { skulk.box(0, 0, 1000, 1000) }, walls = walls }, "a hall of pillars"
end

print "In Lua alone"
for _, loop in ipairs(LUA_LOOPS) do
  measure(loop[1], loop[2], { floors = { skulk.box(0, 0, 9, 9) } })
end

local level, level_name = large_level()
print("In a loop, on " .. level_name)
for _, loop in ipairs(WORLD_LOOPS) do
  local code = ("local world, at = self.world, self.position; while true do %s end"):format(loop[2])
  measure(loop[1], code, level)
end

os.remove(path)
os.remove(path .. ".lua")
