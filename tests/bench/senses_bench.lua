-- Senses: guards beside the same guards in plain Lua, agents that wait, noises by path, and `last_seen`.
local skulk = require "skulk"

local MAP = "../shared/data/maps/AR0011SR.map"
local RATE, ROUNDS = 60, 3

local path = os.tmpname()
local folder, name = path:match "^(.*)/(.*)$"

---@return string|table level
---@return string name
local function large_level()
  local file <close> = io.open(MAP)
  if file then return MAP, "AR0011SR" end

  local walls = {}
  for x = 15, 480, 15 do
    for y = 15, 480, 15 do
      walls[#walls + 1] = skulk.box(x, y, x + 5, y + 5)
    end
  end
  return { floors = { skulk.box(0, 0, 500, 500) }, walls = walls }, "a hall of pillars"
end

local LEVEL, LEVEL_NAME = large_level()

---A world whose one behaviour is called `name`.
local function world_of(behaviour, level)
  local file <close> = assert(io.open(path .. ".lua", "w"))
  file:write('local skulk = require "skulk"; local wait, when = skulk.wait, skulk.when\n', behaviour):flush()

  local world = skulk.world { edition = 2, level = level or LEVEL, scripts = folder, seed = 1 }
  world:prepare_paths(0.5)
  return world
end

---Gives the milliseconds of one step, and counts the states that it enters in `entered`.
local function timed_step(world, entered)
  local start = os.clock()
  world:step(1 / RATE)
  local milliseconds = (os.clock() - start) * 1000

  for _, event in ipairs(world:events()) do
    assert(event.kind ~= "error", event.message)
    if entered and event.to then entered[event.to] = (entered[event.to] or 0) + 1 end
  end
  return milliseconds
end

local function mean_step(world, steps, entered)
  local sum = 0
  for _ = 1, steps do
    sum = sum + timed_step(world, entered)
  end
  return sum / steps
end

-- Guards. Both kinds walk alike, and differ only in how they notice.

local GUARD = [[
local function patrol(self)
  while true do
    for _, point in ipairs(self.waypoints) do self:move_to(point); wait(2) end
  end
end
return skulk.behaviour { params = { fov = 110, sight = 16, awareness = 0 }, start = "Patrol", %s
  states = {
    Patrol = { run = patrol, %s:go "Suspicious" },
    Suspicious = { run = function(self) self:move_to(%s) end, %s:go "Patrol" } } }]]

local WITH_A_SENSE = GUARD:format(
  'senses = { intruder = { tags = "Player", sight = "sight", fill = 1.5, fade = 8 } },',
  'when.aware("intruder", 0.4)',
  'self:recall("intruder").position',
  'when.no(when.aware("intruder", 0.05))'
)

local IN_PLAIN_LUA = GUARD:format(
  [[run = function(self)
    while wait() do
      local rate = -1 / 8
      for _, other in ipairs(self.world:within(self.position, self.sight, "Player")) do
        if self:can_see(other) then
          rate = math.min(1, 1.75 - 1.5 * self:distance(other) / self.sight) / 1.5
          self.suspect, self.seen_at = other, other.position
          break
        end
      end
      self.awareness = math.max(0, math.min(1, self.awareness + rate / 60))
    end
  end,]],
  "when.test(function(self) return self.awareness >= 0.4 end)",
  "self.seen_at",
  "when.test(function(self) return self.awareness < 0.05 end)"
)

local BLIND = GUARD:format("", 'when.event "never"', "nil", 'when.event "never"')

---@return number milliseconds, integer suspicions
local function guards_step(behaviour)
  local world <close> = world_of(behaviour)
  math.randomseed(1)
  for _ = 1, 1000 do
    local post, waypoints = world:random_point(0.5), {}
    for i = 1, 3 do
      waypoints[i] = world:snap(post + { math.random(-15, 15), math.random(-15, 15) }, 0.5)
    end
    world:spawn { behaviour = name, at = post, waypoints = waypoints }
  end
  local player = world:spawn { at = world:random_point(0.5), tag = "Player", speed = 4 }
  mean_step(world, RATE)

  local sum, entered = 0, {}
  for _ = 1, 4 do
    player:set_destination(world:random_point(0.5))
    sum = sum + mean_step(world, 4 * RATE, entered)
  end
  return sum / 4, entered.Suspicious or 0
end

---The least of some rounds of each behaviour, which take turns so that a busy machine slows them alike.
local function compare(measure, rows)
  local least, notes = {}, {}
  for _ = 1, ROUNDS do
    for i, row in ipairs(rows) do
      local milliseconds, note = measure(row[2])
      least[i], notes[i] = math.min(least[i] or math.huge, milliseconds), note
    end
  end
  return least, notes
end

local function measure_guards()
  print(("1,000 patrolling guards and a player, on %s: ms a step, and suspicions raised"):format(LEVEL_NAME))
  local rows = { { "in plain Lua", IN_PLAIN_LUA }, { "with a sense", WITH_A_SENSE }, { "blind", BLIND } }
  local times, suspicions = compare(guards_step, rows)
  for i, row in ipairs(rows) do
    print(("  %-14s %7.3f %5d %6.1fx"):format(row[1], times[i], suspicions[i], times[1] / times[i]))
  end
end

-- Waiting

local IDLER = [[return skulk.behaviour { params = { health = 9 }, start = "Idle", %s
  states = { Idle = { %s:go "Busy" }, Busy = {} } }]]

local function idle_step(behaviour)
  local world <close> = world_of(behaviour, { floors = { skulk.box(-1100, -1100, 201, 201) } })
  for i = 0, 9999 do
    world:spawn { behaviour = name, at = { i % 100 * 2, i // 100 * 2 } }
  end
  world:spawn({ at = { -1000, -1000 }, tag = "Player" }):set_destination { -500, -1000 }
  mean_step(world, 2 * RATE)
  return mean_step(world, 60 * RATE)
end

local function measure_waiting()
  print "\n10,000 idle agents and a far, walking player: ms a step"
  local SENSE = 'senses = { foe = { tags = "Player", sight = 10 } },'
  local rows = {
    { "when.near", IDLER:format("", 'when.near("Player", 10)') },
    { "when.below", IDLER:format("", 'when.below("health", 1)') },
    { "a sense", IDLER:format(SENSE, 'when.aware "foe"') },
  }
  for i, milliseconds in ipairs((compare(idle_step, rows))) do
    print(("  %-14s %8.4f"):format(rows[i][1], milliseconds))
  end
end

-- Noises by path

local LISTENER = [[return skulk.behaviour { start = "Idle",
  states = { Idle = { when.hears("bang"):go "Startled" }, Startled = { when.event("calm"):go "Idle" } } }]]

---Makes one noise, and gives the worst step, the seconds until the last has heard it, and how many have.
local function sound(world, point, radius)
  local worst, seconds, entered = 0, 0, { Startled = 0 }
  local start = os.clock()
  world:noise("bang", point, radius, { by = "path" })
  local call = (os.clock() - start) * 1000

  for step = 1, RATE do
    local before = entered.Startled
    worst = math.max(worst, timed_step(world, entered) + (step == 1 and call or 0))
    if entered.Startled > before then seconds = step / RATE end
  end

  for _, listener in ipairs(world:find()) do
    listener:send "calm"
  end
  timed_step(world)
  return worst, seconds, entered.Startled
end

local function measure_noises()
  print(("\nA noise by path among 1,000 on %s, from ten points"):format(LEVEL_NAME))
  print "  radius   heard by   worst step, ms   all have heard, s"
  local world <close> = world_of(LISTENER)
  for _ = 1, 1000 do
    world:spawn { behaviour = name, at = world:random_point(0.5) }
  end
  mean_step(world, RATE)

  for _, radius in ipairs { 30, 150, 10000 } do
    local worst, longest, hearers = 0, 0, 0
    for _ = 1, 10 do
      local point, least = world:random_point(), math.huge
      for _ = 1, ROUNDS do
        local milliseconds, seconds, count = sound(world, point, radius)
        least, longest = math.min(least, milliseconds), math.max(longest, seconds)
        hearers = math.max(hearers, count)
      end
      worst = math.max(worst, least)
    end
    print(("  %6d %10d %16.2f %19.2f"):format(radius, hearers, worst, longest))
  end
end

-- Chasing

local CHASER = [[return skulk.behaviour { keeps_sight = %s, start = "Idle", states = {
  Idle = { %s:go "Chase" }, Chase = function(self) self:follow(self.target) end } }]]

local function chase_step(behaviour)
  local world <close> = world_of(behaviour)
  for _ = 1, 1000 do
    world:spawn { behaviour = name, at = world:random_point(0.5) }
  end
  world:spawn({ at = world:random_point(0.5), tag = "Player" }):set_destination(world:random_point(0.5))
  mean_step(world, RATE)
  return mean_step(world, 4 * RATE)
end

local function measure_chasing()
  print "\n1,000 agents and a player: ms a step"
  local AT_ONCE, BY_PATH = 'when.near("Player", 1e4)', 'when.near("Player", 100, { by = "path" })'
  local rows = {
    { "chasing", CHASER:format(true, AT_ONCE) },
    { "the same, with keeps_sight = false", CHASER:format(false, AT_ONCE) },
    { "waiting for it to come within 100 by path", CHASER:format(true, BY_PATH) },
  }
  for i, milliseconds in ipairs((compare(chase_step, rows))) do
    print(("  %-43s %7.3f"):format(rows[i][1], milliseconds))
  end
end

measure_guards()
measure_waiting()
measure_noises()
measure_chasing()
os.remove(path)
os.remove(path .. ".lua")
