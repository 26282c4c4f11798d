-- The scenes of the sample saves. They are frozen with the samples: a save opens only on its own level.
local skulk = require "skulk"
local box = skulk.box

---@class SampleScene
---@field level skulk.Level
---@field start fun(world: skulk.HostWorld)
---@field after_step? fun(world: skulk.HostWorld, step: integer) Runs before that step is saved.
---@field saved_at integer[] After how many steps each sample was saved.

---@type table<string, SampleScene>
local scenes = {}

---Spawns an agent that is bound for its field `goal`.
local function walker(world, spawn)
  local agent = world:spawn(spawn)
  agent:set_destination(spawn.goal)
  return agent
end

-- Two groups meet in a long door that is one body wide. One bystander stands at its mouth.
scenes.door = {
  level = { floors = { box(0, 0, 20, 7) }, walls = { box(7, 0, 13, 3), box(7, 4, 13, 7) } },
  start = function(world)
    for i = 0, 5 do
      local x, y = 1.5 + i // 3 * 1.5, 1.5 + i % 3 * 2
      walker(world, { at = { x, y }, goal = { 20 - x, y }, radius = 0.4 })
      walker(world, { at = { 20 - x, y }, goal = { x, y }, radius = 0.4, priority = i == 0 and 1 or 0 })
    end
    world:spawn { at = { 6.5, 2.4 }, radius = 0.4, tag = "Bystander" }
  end,
  saved_at = { 879 },
}

-- Followers come from afar, round a wall, and form a ring about a player that the host moves.
scenes.ring = {
  level = { floors = { box(0, 0, 40, 12) }, walls = { box(20, 3, 21, 12) } },
  start = function(world)
    local player = world:spawn { at = { 34, 6 }, tag = "Player", driven = true, radius = 0.8 }
    for i = 0, 14 do
      local at = { 2 + i // 5 * 1.2, 3 + i % 5 * 1.2 }
      world:spawn { at = at, behaviour = "mover", target = player, order = "follow", radius = 0.4 }
    end
  end,
  after_step = function(world, step)
    if step < 120 then world:agent(1):set_position { 34 + step / 120, 6 } end
  end,
  saved_at = { 972 },
}

local zigzag = {}
for i = 0, 6 do
  table.insert(zigzag, box(4 + 3 * i, i % 2 * 2 + 12, 4.5 + 3 * i, i % 2 * 2 + 16))
end

-- A slope with a long zigzag and some mud, and an island that two links lead to. The host plays one of them.
scenes.links = {
  level = {
    floors = {
      { { 0, 12, 1 }, { 30, 12, 4 }, { 30, 18, 4 }, { 0, 18, 1 } },
      box(0, 0, 10, 10),
      box(16, 0, 26, 10, 2),
    },
    walls = zigzag,
    areas = { { name = "mud", shape = box(3, 0, 6, 10), cost = 2 } },
    links = {
      { name = "rope", from = { 9, 2, 0 }, to = { 17, 2, 2 } },
      { name = "gap", from = { 9, 8, 0 }, to = { 17, 8, 2 }, action = "leap" },
    },
  },
  start = function(world)
    world:set_cost("mud", 3)
    walker(world, { at = { 8, 2 }, goal = { 24, 2, 2 }, costs = { gap = false } })
    walker(world, { at = { 8, 8 }, goal = { 24, 8, 2 }, costs = { rope = false } })
    walker(world, { at = { 1, 7 }, goal = { 24, 5, 2 }, costs = { mud = 1.5, rope = false } })
    local climber = walker(world, { at = { 1, 13 }, goal = { 28, 15, 3.8 }, radius = 0.3 })
    world:spawn { at = { 1, 16 }, behaviour = "mover", target = climber, order = "escort", place = { -1, 0 } }
  end,
  after_step = function(world, step)
    if step == 60 then
      world:agent(1).goal = { 22, 1, 2 }
      world:agent(1):set_destination { 22, 1, 2 }
    end
  end,
  saved_at = { 27, 218 },
}

-- A leader with escorts, a swarm, a wanderer, one who flees, and bodies that the host moves.
scenes.groups = {
  level = { floors = { box(0, 0, 40, 40, 0.5) } },
  start = function(world)
    local leader = walker(world, { at = { 8, 5 }, goal = { 34, 8 }, tag = "Leader" })
    for _, side in ipairs { -1, 1 } do
      local at, place = { 1, 5 + 3 * side }, { -1.5, 1.5 * side }
      world:spawn { at = at, behaviour = "mover", target = leader, order = "escort", place = place }
    end
    for i = 1, 4 do
      walker(world, {
        at = { 2 + i, 18 + i % 2 * 2 },
        goal = { 30, 20 },
        tag = "Bat",
        radius = 0.3,
        height = 0.7,
        separation = 1.25,
        cohesion = 0.5,
        alignment = 0.75,
        swarm_range = 4,
      })
    end
    world:spawn { at = { 30, 33 }, behaviour = "mover", order = "wander", turn_rate = 90, speed = 1 }
    world:spawn { at = { 10, 28 }, behaviour = "mover", target = leader, order = "flee", speed = 1.5 }
    world:spawn {
      at = { 3, 36 },
      behaviour = "mover",
      target = leader,
      order = "approach",
      stop_distance = 2,
    }
    walker(world, { at = { 15, 36 }, goal = { 22, 36 }, driven = true, tag = "Cart" })
    world:spawn { at = { 38, 38 }, driven = true, tag = "Ghost" }
    world:spawn({ at = { 38, 30 }, turn_rate = 30, tag = "Statue" }):face { 35, 34 }
  end,
  after_step = function(world, step)
    local cart = world:find("Cart")[1]
    cart:set_position(cart.position + cart.desired_velocity / 60)
    world:find("Ghost")[1]:set_position({ 41 + step / 60, 38, 3 }, { 1, 0, 0.25 }, { 0, -1 })
  end,
  saved_at = { 60 },
}

-- Obstacles, more radii than get exact meshes, and a way that is blocked by bodies. Here y is up.
scenes.obstacles = {
  level = { up = "y", floors = { box(0, 0, 30, 20) }, walls = { box(14, 2, 15, 9), box(14, 11, 15, 20) } },
  start = function(world)
    world:add_obstacle(box(1, 1, 2, 2)):remove()
    world:add_obstacle(box(20, 14, 22, 16))
    world:add_obstacle({ { 5, 15 }, { 8, 15 }, { 6, 18 } }):move { { 4, 15 }, { 7, 15 }, { 5, 18 } }
    world:spawn { at = { 14.5, 9.5 }, speed = 0, tag = "Post" }
    world:spawn { at = { 14.5, 10.5 }, speed = 0, tag = "Post" }
    walker(world, { at = { 10, 10 }, goal = { 20, 10 } })
    walker(world, { at = { 28, 3 }, goal = { 17, 18 }, speed = 0.75 })
    world:spawn { at = { 3, 5 }, behaviour = "mover", order = "swell", radius = 0.3, tag = "Balloon" }
  end,
  saved_at = { 210, 429 },
}

-- An ogre in a press of rats, of which one is removed, and a hound that cannot reach the player on an island.
scenes.press = {
  level = { floors = { box(0, 0, 20, 12), box(43, 0, 46, 12) } },
  start = function(world)
    walker(world, { at = { 5, 6 }, goal = { 12, 6 }, radius = 1, priority = 2, tag = "Ogre" })
    for i = 1, 14 do
      world:spawn { at = skulk.vec(1.2, 0):rotated(i * 360 / 14) + { 5, 6 }, radius = 0.2 }
    end
    local player = world:spawn { at = { 44, 2 }, tag = "Player", driven = true }
    world:spawn { at = { 18.5, 2 }, behaviour = "mover", target = player, order = "follow", tag = "Hound" }
  end,
  after_step = function(world, step)
    world:find("Player")[1]:set_position { 44, 2 + step / 60 }
    if step == 10 then world:agent(2):remove() end
  end,
  saved_at = { 10, 112 },
}

-- Scripts' state: claims, tables, a fault, a final state, removed agents, and messages on their way.
scenes.scripts = {
  level = { floors = { box(0, 0, 40, 40) } },
  start = function(world)
    world:spawn { at = { 20, 20 }, behaviour = "keeper", bag = { "rope", coins = 3, open = false } }
    world:spawn { at = { 25, 20 }, tag = "Prey", driven = true }
    world:spawn { at = { 5, 30 }, behaviour = "courier", goal = { 30, 30 }, target = world:agent(1) }
    world:spawn { at = { 35, 5 }, behaviour = "courier", goal = { 35, 5 } }
    world:spawn { at = { 5, 35 }, behaviour = "courier", goal = { 5, 35 } }
    world:spawn { behaviour = "clumsy" }
    world:spawn { at = { 5, 5 }, behaviour = "mover", order = "wander", tag = "Fallen", words = "ouch" }
    world:spawn { at = { 30, 10 }, tag = "Mourner", lost = world:agent(7), weight = 0.5, is_sad = true }
    world:spawn { at = { 31, 10 } }
    world:spawn({ at = { 33, 10 } }):set_destination { 28, 10 }
  end,
  after_step = function(world, step)
    if step == 10 then
      world:agent(8):claim(world:agent(3))
      world:noise("bell", { 35, 5 }, 1)
    elseif step == 20 then
      world:agent(7):remove()
    elseif step == 29 then
      world:agent(3):send "note"
    elseif step == 30 then
      world:agent(9):remove()
      world:agent(1):send("note", { word = "direct" })
      world:noise("bell", { 5, 35 }, 1)
    end
  end,
  saved_at = { 30 },
}

-- Walkers who wait for the planner: some with no route, and some whose route an obstacle has just crossed.
scenes.queue = {
  level = { floors = { box(0, 0, 30, 20) } },
  start = function(world)
    for i = 1, 3 do
      walker(world, { at = { 2, 2 * i }, goal = { 28, 2 * i } })
      world:spawn { at = { 2, 10 + 2 * i }, goal = { 28, 10 + 2 * i } }
    end
  end,
  after_step = function(world, step)
    if step ~= 20 then return end
    world:add_obstacle(box(14, 1, 15, 8))
    walker(world, { at = { 2, 9 }, goal = { 28, 9 } })
    for _, id in ipairs { 6, 2, 4 } do
      world:agent(id):set_destination(world:agent(id).goal)
    end
  end,
  saved_at = { 20 },
}

-- One walker, by itself.
scenes.walker = {
  level = scenes.queue.level,
  start = function(world) walker(world, { at = { 5, 10 }, goal = { 25, 10 } }) end,
  saved_at = { 3 },
}

-- An empty world was saved on each of these files too, in tests/fuzz/seeds.
local level_files =
  { "grid/room.map", "mesh/two.mesh", "mesh/three.mesh", "tiled/crypt.tmx", "tiled/crypt.tmj" }

---A world with the scene's level and scripts, and nobody in it.
---@param scene SampleScene
---@param seed? integer
local function empty_world(scene, seed)
  return skulk.world { level = scene.level, scripts = "tests/save/version-1/scripts", seed = seed }
end

return { scenes = scenes, level_files = level_files, empty_world = empty_world }
