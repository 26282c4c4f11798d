-- A small random game in which all that is placed lies on a coarse grid. Bodies then meet corners, edges and
-- each other exactly, which is where a world's history could break a tie.
local skulk = require "skulk"

local game = { BODIES = 10 }

local SIDE = 16
local SCRIPTED = 5 -- These come first. The host gives the others their orders.

game.ROVER = [[{
  edition = 2,
  params = { tag = "Rover", fov = 180 },
  senses = { peer = { tags = "Rover", sight = 6, hears = "step", fill = 1, fade = 2 } },
  start = "Rove",
  states = {
    Rove = function(self)
      local point = { 2 * math.random(7), 2 * math.random(7) }
      local other = self.world:agent((self.id + math.random(0, 8)) % 10 + 1)
      local moves = {
        function() self:move_to(point) end,
        function() self:move_to(point, { pass = true }) end,
        function() self:move_to(other) end,
        function() self:follow(other) end,
        function() self:escort(other, { -2, 0 }) end,
        function() self:dash(point, 4) end,
        function() self:patrol { point, { point[1], 8 }, { 8, 8 } } end,
        function() self:flee(other, 6) end,
        function() self:keep_range(other, 2, 4) end,
        function() self:wander(4) end,
        function() self:move_to(self:find_point { hidden_from = other, within = 6 } or point) end,
        function() self:move_to(self:recall "peer" and self:recall("peer").position or point) end,
        function() self:occupy(other, "side", 1) self:follow(other) end,
      }
      skulk.race(moves[math.random(#moves)], function() skulk.wait(math.random(3)) end)
      skulk.wait(0.1)
      return "Rove"
    end,
  },
}]]

local function one_of(...) return (select(math.random(select("#", ...)), ...)) end

local function random_point() return { 2 * math.random(7), 2 * math.random(7) } end

local function random_square(size, z)
  local x, y = size * math.random(0, SIDE // size - 1), size * math.random(0, SIDE // size - 1)
  return skulk.box(x, y, x + size, y + size, z)
end

local function random_link()
  local link = { from = random_point(), to = random_point(), both_ways = one_of(true, false) }
  link.cost, link.action, link.capacity = one_of(1, nil), one_of("leap", nil, nil), one_of(1, nil)
  return link
end

---Squares that are level or slope. With a great `rise`, some of the steps between them are too high.
local function random_terraces(rise)
  local floors = {}
  for x = 0, SIDE - 4, 4 do
    for y = 0, SIDE - 4, 4 do
      local near = rise * math.random(0, 2)
      local far = one_of(near, near, rise * math.random(0, 2))
      table.insert(floors, { { x, y, near }, { x + 4, y, near }, { x + 4, y + 4, far }, { x, y + 4, far } })
    end
  end

  floors[#floors + 1] = one_of(random_square(4, 2.5), nil)
  return { floors = floors, walls = { random_square(2), random_square(2) } }
end

---Its passages are too narrow for two large bodies.
local function random_maze()
  local rows = {}
  for y = 1, SIDE do
    rows[y] = ("."):rep(SIDE):gsub(".", function() return y % 2 == 0 and one_of("#", "#", ".") end)
  end
  return { grid = rows }
end

function game.random_level()
  local level = math.random(3) == 1 and random_maze() or random_terraces(one_of(0, 0.2, 0.6))
  level.areas = { { name = "mud", shape = random_square(4), cost = 3 } }
  level.links = { random_link(), random_link() }
  return level
end

function game.spawn_bodies(world)
  for id = 1, game.BODIES do
    local behaviour = id <= SCRIPTED and "rover" or nil
    world:spawn { behaviour = behaviour, at = random_point(), radius = one_of(0, 0.25, 0.4, 0.5), speed = 4 }
  end
end

---Adds `count` bodies of several sizes on one spot, as a portal would.
function game.spawn_throng(world, count)
  local at, goal = random_point(), one_of(random_point(), world:agent(1))
  local smallest = one_of(0, 0.1, 0.15, 0.2)
  for index = 1, count do
    local behaviour = index % 4 == 0 and "rover" or nil
    local radius = one_of(smallest, 0.2, 0.2, 0.25)
    local body =
      world:spawn { behaviour = behaviour, at = at, radius = radius, cohesion = index % 2, speed = 4 }
    if not behaviour then body:set_destination(goal) end
  end
end

local function any_body(world) return world:agent(math.random(game.BODIES)) end
local function hosts_body(world) return world:agent(math.random(SCRIPTED + 1, game.BODIES)) end

local function any_addition(world)
  local id = math.random(8)
  return world:obstacle(id) or world:edit(id)
end

local function give_order(world) hosts_body(world):set_destination(random_point()) end

-- What the host may do in a turn. Each takes a world, and draws the rest at random.
game.MOVES = {
  give_order,
  give_order,
  give_order,
  give_order,
  function(world) hosts_body(world):set_destination(world:agent(math.random(SCRIPTED))) end,
  function(world) hosts_body(world).driven = one_of(true, false) end,
  function(world) hosts_body(world):set_position(random_point()) end,
  function(world) any_body(world):teleport(random_point()) end,
  function(world) any_body(world):push({ one_of(-4, 0, 4), one_of(-4, 0, 4) }, 0.5) end,
  function(world) any_body(world):set_flying(one_of(true, false)) end,
  function(world) any_body(world):set_pace(one_of(0, 2), 1) end,
  function(world) any_body(world).radius = one_of(0, 0.25, 0.5) end,
  function(world) any_body(world).costs = { mud = one_of(false, 1), breaking = one_of(false, 1) } end,
  function(world) world:noise("step", random_point(), 8, { from = world:agent(1) }) end,
  function(world) world:set_cost("mud", one_of(false, 1, 3)) end,
  function(world) world:add_obstacle(random_square(2), { cost = one_of(2, nil) }) end,
  function(world) world:add_floor(random_square(4, one_of(0, 0.2, 0.4))) end,
  function(world) world:add_pit(random_square(2)) end,
  function(world) world:add_area { name = "mud", shape = random_square(2), cost = 2 } end,
  function(world) world:add_link(random_link()) end,
  function(world) world:add_piece({ floors = { skulk.box(0, 0, 2, 2, 0.2) } }, { at = random_point() }) end,
  function(world) any_addition(world):move(one_of(random_point(), random_square(2))) end,
  function(world) any_addition(world):remove() end,
}

-- The same, and two more for a game with a throng.
game.MOVES_IN_THRONG = { table.unpack(game.MOVES) }
table.insert(game.MOVES_IN_THRONG, function(world) game.spawn_throng(world, 2) end)
table.insert(game.MOVES_IN_THRONG, function(world) world:agent(game.BODIES + math.random(20)):remove() end)

---Does the same to any world for the same `seed`, and steps it. Gives whether the host's move was accepted.
function game.take_turn(world, moves, seed)
  math.randomseed(seed)
  local is_accepted = pcall(moves[math.random(#moves)], world)
  for _, action in ipairs(world:open_actions()) do
    if math.random(2) == 1 then world:finish(action) end
  end

  world:step(0.2)
  for _, event in ipairs(world:events()) do
    assert(event.kind ~= "error", event.message)
  end
  return is_accepted
end

---Asks a world things that are promised to leave its run alone.
function game.look_in(world)
  local radius = one_of(0, 0.2, 0.25, 0.4, 0.5)
  if math.random(4) == 1 then world:prepare_paths(radius) end

  world:path(random_point(), random_point(), { radius = radius })
  world:snap(random_point(), radius)
  world:sweep(random_point(), random_point(), radius)
  any_body(world):can_see(any_body(world))
  any_body(world):explain()
end

return game
