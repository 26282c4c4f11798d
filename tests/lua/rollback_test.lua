-- A world with a long past, which is watched all the time, against a new one that has only loaded its save.
local skulk = require "skulk"
local rig = require "tests.lua.rig"

local SEEDS = os.getenv "SKULK_TEST_THOROUGH" and 100 or rig.seed_count(2)
local BEHAVIOURS = { "zombie", "guard", "stalker", "raptor", "hero", "boss", false, false }
local LEVEL = {
  floors = {
    skulk.box(0, 0, 30, 20),
    skulk.box(34, 0, 40, 8),
    skulk.box(4, 4, 12, 9, 4),
    { { 12, 4, 4 }, { 20, 4, 0 }, { 20, 7, 0 }, { 12, 7, 4 } },
  },
  walls = { skulk.box(22, 0, 23, 9), skulk.box(22, 10.2, 23, 20), skulk.circle(10, 15, 2) },
  pits = { skulk.box(25, 14, 28, 17) },
  areas = { { name = "mud", shape = skulk.box(14, 10, 20, 16), cost = 3 } },
  links = {
    { name = "jump", from = { 29, 2 }, to = { 35, 2 }, both_ways = true, action = "leap" },
    { name = "drop", from = { 5, 8, 4 }, to = { 3, 11, 0 } },
  },
}

local function new_world(seed) return skulk.world { level = LEVEL, scripts = "scripts", seed = seed } end
local function pick(list) return list[math.random(#list)] end
local function point() return { math.random() * 30, math.random() * 20, pick { 0, 0, 4 } } end

local function crate()
  local x, y = math.random() * 28, math.random() * 18
  return pick { skulk.box(x, y, x + 2, y + 1), skulk.circle(x, y, 1) }
end

local function spawn(world)
  local route = { point(), { 37, 5 }, point() }
  local behaviour = pick(BEHAVIOURS) or nil
  local tag = not behaviour and pick { "Player", "Prey" } or nil
  world:spawn {
    at = world:random_point(1),
    behaviour = behaviour,
    tag = tag,
    route = route,
    waypoints = route,
    health = 50,
  }
end

local COMMANDS = {
  spawn,
  spawn,
  function(world, agent) return #world:find() > 12 and agent:remove() end,
  function(_, agent) agent:set_destination(pick { point(), { 37, 5 } }) end,
  function(world, agent) agent:teleport(world:random_point(1)) end,
  function(_, agent) agent:send(pick { "hit", "stun" }, { damage = 9 }) end,
  function(_, agent) agent.radius = math.random(0, 30) / 40 end,
  function(_, agent) agent.costs = pick { { mud = 1 }, { jump = false }, { mud = false } } end,
  function(_, agent) agent.driven = not agent.driven end,
  function(_, agent) return agent.driven and agent:set_position(point()) end,
  function(_, agent)
    agent.cohesion, agent.think = math.random(0, 1), math.random(0, 2) / 7
  end,
  function(world) world:set_cost(pick { "mud", "jump" }, pick { 1, 9, false }) end,
  function(world) world:noise("fight", point(), 15) end,
  function(world) return world:obstacle(math.random(6)) or world:add_obstacle(crate()) end,
  function(world)
    local obstacle = world:obstacle(math.random(9))
    return obstacle and (math.random(5) == 1 and obstacle:remove() or obstacle:move(crate()))
  end,
}

local function watch(world, step)
  for _, agent in ipairs(world:find()) do
    local _ = { agent.last_seen, agent.route, agent.position and world:within(agent.position, 9) }
  end
  local costs = step % 2 == 0 and { mud = 1 } or nil
  world:path({ step % 30, 3 }, { 37, 5 }, { radius = step % 7 == 0 and step / 200 or 0.5, costs = costs })
  if step % 50 == 0 then world:prepare_paths(0.5) end
end

---Gives all that a host could have seen.
local function play(world, seed, is_watched)
  math.randomseed(seed)
  local seen = {}
  for step = 1, 150 do
    local agent = pick(world:find())
    if math.random(3) == 1 and agent.position then pick(COMMANDS)(world, agent) end
    world:step(pick { 1 / 60, 1 / 60, 0.07, 0 })
    if is_watched then watch(world, step) end
    for _, event in ipairs(world:events()) do
      if event.kind == "action" and math.random(9) > 1 then world:finish(event.action) end
      seen[#seen + 1] = ("%s %s %s %s"):format(event.kind, event.agent, event.position, event.message)
    end
    seen[#seen + 1] = world:hash()
  end
  return seen
end

test("under random commands, a load gives the future that it gives in a new world", function()
  for seed = 1, SEEDS do
    local old = new_world(seed)
    math.randomseed(seed)
    for _ = 1, 12 do
      spawn(old)
    end
    for round = 1, 4 do
      play(old, seed * 100 + round)
      local save, new = old:save(), new_world(0)
      play(old, seed * 100 + 10 + round, true)
      assert(old:load(save) and new:load(save))
      old:events()
      new:events()
      local expected, got = play(new, seed * 100 + 20 + round), play(old, seed * 100 + 20 + round, true)
      for index = 1, math.max(#expected, #got) do
        assert(
          expected[index] == got[index],
          ("seed %d, round %d: %s, not %s"):format(seed, round, got[index], expected[index])
        )
      end
    end
  end
end)

test("under random commands, a load gives the hash of its save, at links and with faults too", function()
  local counts = { action = 0, error = 0 }
  for seed = 1, SEEDS do
    local world, copy = new_world(seed), new_world(0)
    math.randomseed(seed)
    for _ = 1, 8 do
      spawn(world)
    end
    world:spawn({ at = { 28, 2 } }):set_destination { 37, 5 }
    world:spawn { at = { 2, 2 }, behaviour = "guard", waypoints = "none" }

    -- The host finishes no action, so those who come to the jump stay there.
    for step = 1, 30 do
      local agent = pick(world:find())
      if math.random(2) == 1 and agent.position then pick(COMMANDS)(world, agent) end
      world:step(pick { 1 / 60, 0.07, 0.2, 0 })
      for _, event in ipairs(world:events()) do
        local counts_here = event.kind == "error" or event.name == "leap"
        if counts_here and counts[event.kind] then counts[event.kind] = counts[event.kind] + 1 end
      end

      assert(copy:load(world:save()))
      assert.equal(world:hash(), copy:hash(), ("seed %d, step %d"):format(seed, step))
    end
  end
  assert.is_true(counts.action > 0 and counts.error > 0)
end)
