-- The options of obstacles: fences, smoke, heights, owners, and walls that can be broken.
local skulk = require "skulk"
local rig = require "tests.lua.rig"
local box = skulk.box

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local YARD = { floors = { box(0, 0, 40, 40) } }

local function new_world(level) return skulk.world { edition = 2, level = level or YARD } end
local function new_game(scripts, level) return rig.new(scripts, { edition = 2, level = level or YARD }) end

--- Two floors, 3 apart.
local STOREYS = { floors = { box(0, 0, 20, 10, 0), box(0, 0, 20, 10, 3) } }

test("a fence stops feet alone, and smoke eyes alone, on flat and on stacked floors", function()
  for _, level in ipairs { { floors = { box(0, 0, 20, 10) } }, STOREYS } do
    local passes = { feet = { false, true }, eyes = { true, false }, all = { false, false } }
    for blocks, expected in pairs(passes) do
      local world = new_world(level)
      local one, other = world:spawn { at = { 2, 5, 0 } }, world:spawn { at = { 18, 5, 0 } }
      local obstacle = world:add_obstacle(box(3, 0, 4, 10, 0), { blocks = blocks })
      obstacle:move(box(9, -1, 11, 11, 0))
      world:load(world:save())

      for _, radius in ipairs { 0, 0.5 } do
        assert.equal(expected[1], world:path(one.position, other.position, { radius = radius }).complete)
      end
      assert.equal(expected[2], one:can_see(other))
      local hit = world:raycast({ 2, 5, 1 }, { 18, 5, 1 })
      assert.near(expected[2] and 0 or 9, hit and hit.x or 0, 1e-6)
      if level == STOREYS then assert.is_nil(world:raycast({ 2, 5, 4 }, { 18, 5, 4 })) end

      obstacle:remove()
      assert.is_true(one:can_see(other))
    end
  end
end)

test("smoke moves nobody, hides those in it, and a rule fires once it has cleared", function()
  local game = new_game { it = '{ start = "A", states = { A = when.sees("Player", 30):go "B", B = {} } }' }
  local guard = game:spawn("it", { at = { 5, 5 } })
  local player = game:spawn(nil, { at = { 20, 5 }, tag = "Player" })
  local smoke = game.world:add_obstacle(skulk.circle(20, 5, 2), { blocks = "eyes" })
  assert.same({ "A", 20 }, { game:play(1) and guard.state, player.position.x })
  smoke:remove()
  assert.equal("B", game:play(0.5) and guard.state)
end)

test("a pile of fences does not let eyes through a crate under it", function()
  local world = new_world()
  for i = 1, 12 do
    world:add_obstacle(box(-i, -i, 40 + i, 30 + i / 2), { blocks = "feet" })
  end
  world:add_obstacle(box(19, 9, 21, 11))
  assert.near(19, world:raycast({ 2, 10 }, { 38, 10 }).x, 1e-6)
end)

test("a low wall hides only those whose eyes are below its top", function()
  local world = new_world()
  world:add_obstacle(box(19, 0, 21, 40), { height = 1 })
  local function pair(height)
    return world:spawn { at = { 10, 5 }, height = height }, world:spawn { at = { 30, 5 }, height = height }
  end
  local rat, other_rat = pair(0.5)
  local man, other_man = pair(2)
  assert.same({ false, true }, { rat:can_see(other_rat), man:can_see(other_man) })
  assert.is_false(world:path({ 10, 5 }, { 30, 5 }).complete)

  -- A ray that falls from 2 to 0 comes down on the top in the middle.
  assert.near(20, world:raycast({ 10, 5, 2 }, { 30, 5, 0 }).x, 1e-6)
end)

test("a door with its true height leaves the storey above open, and a taller one does not", function()
  for height, is_open_above in pairs { [2] = true, [3] = true, [5] = false } do
    for _, shape in ipairs { box(9, 0, 11, 10), box(9, 0, 11, 10, 0) } do
      local world = new_world(STOREYS)
      world:add_obstacle(shape, { height = height })
      assert.is_false(world:path({ 2, 5, 0 }, { 18, 5, 0 }).complete)
      assert.equal(is_open_above, world:path({ 2, 5, 3 }, { 18, 5, 3 }).complete)
      assert.equal(is_open_above, not world:raycast({ 2, 5, 4 }, { 18, 5, 4 }))
    end
  end
end)

test("an owner stands in its obstacle, sees and is seen, and is walked up to", function()
  for _, cost in ipairs { false, 10 } do
    local game = new_game { it = "{ run = function(self) print(self:move_to(self.target)) end }" }
    local tower = game:spawn(nil, { at = { 20, 20 } })
    local walls = game.world:add_obstacle(box(17, 17, 23, 23), { owner = tower, cost = cost or nil })
    local attacker = game:spawn("it", { at = { 5, 19 }, target = tower })
    local behind = game:spawn(nil, { at = { 35, 21 } })
    game.world:load(game:step():step().world:save())
    game:play(6)

    assert.same({ 20, "true", 0 }, { tower.position.x, game:log(), #game:of "trapped" })
    assert.near(16.5, attacker.position.x, 0.05)
    assert.is_true(attacker:can_see(tower) and tower:can_see(attacker) and not attacker:can_see(behind))

    assert.equal(tower, walls.owner)
    walls:move(box(27, 27, 33, 33))
    tower:teleport { 30, 30 }
    assert.equal(30, game:step() and tower.position.x)
    walls:remove()
    tower:set_destination { 30, 35 }
    assert.near(35, game:play(4) and tower.position.y, 1e-3)
  end
end)

-- Breaking.

--- The least cost over every choice of obstacles to take away, each tried in a world with plain ones.
local function cheapest_by_trial(world, pieces, from, to, radius)
  local least = math.huge
  for broken = 0, (1 << #pieces) - 1 do
    local cost, standing = 0, {}
    for i, piece in ipairs(pieces) do
      if broken >> (i - 1) & 1 == 1 then
        cost = cost + piece.cost
      else
        table.insert(standing, world:add_obstacle(piece.shape))
      end
    end
    local path = world:path(from, to, { radius = radius })
    if path.complete then least = math.min(least, path.cost + cost) end
    for _, obstacle in ipairs(standing) do
      obstacle:remove()
    end
  end
  return least
end

--- A wall of three touching pieces that may leave a gap, and two slanted crates.
local function random_pieces()
  local pieces, y = {}, math.random(0, 1) * 3
  for i = 1, 3 do
    local top = i == 3 and 40 or y + math.random(1, 14)
    pieces[i] = { shape = box(19, y, 19 + math.random(1, 3), top), cost = math.random() * 20 }
    y = top
  end
  for i, x in ipairs { 11, 29 } do
    local at, size = math.random(8, 32), math.random(3, 7)
    local low, high = at - size, at + size
    local shape = { { x - 2, low }, { x + 2, low + 1 }, { x + 3, high }, { x - 3, high - 2 } }
    pieces[3 + i] = { shape = shape, cost = math.random() * 4 }
  end
  return pieces
end

test("a path costs what the best choice of obstacles to break does, and lists those", function()
  local broken = 0
  for seed = 1, 24 * EFFORT do
    math.randomseed(seed)
    local level = { floors = YARD.floors, walls = { box(5, 15, 6, 25) }, pits = { box(24, 2, 26, 9) } }
    local world, plain = new_world(level), new_world(level)
    local pieces, cost_of = random_pieces(), {}
    for _, piece in ipairs(pieces) do
      cost_of[world:add_obstacle(piece.shape, { cost = piece.cost })] = piece.cost
    end

    local radius = ({ 0, 0.3, 0.8 })[seed % 3 + 1]
    local from, to = { 2, 1 + math.random() * 38 }, { 38, 1 + math.random() * 38 }
    local least = cheapest_by_trial(plain, pieces, from, to, radius)
    local request = world:request_path(from, to, { radius = radius })
    world:step(1)

    for _, path in ipairs { world:path(from, to, { radius = radius }), (request:poll()) } do
      assert.near(least, path.cost, 1e-4, "seed " .. seed)
      local paid = 0
      for _, obstacle in ipairs(path.obstacles) do
        paid, broken = paid + cost_of[obstacle], broken + 1
      end
      assert.near(path.length + paid, path.cost, 1e-4, "seed " .. seed)
    end
  end
  assert.is_true(broken > 24)
end)

test("a goal beside a breakable wall, or a start in one, breaks nothing", function()
  local world = new_world()
  world:add_obstacle(box(19, 0, 21, 40), { cost = 1 })
  for _, ends in ipairs { { { 5, 5 }, { 18.9, 5 } }, { { 19.2, 5 }, { 5, 5 } } } do
    local path = world:path(ends[1], ends[2], { radius = 0.5 })
    assert.same({ true, 0 }, { path.complete, #path.obstacles })
  end
end)

local BREAKER = [[{
  run = function(self)
    while true do
      local arrived, why, obstacle = self:move_to(self.goal)
      if why ~= "obstacle" then return print(arrived, why) end
      self.gap = self.position.x
      self.broken = (self.broken or "") .. obstacle.id
      wait(0.5)
      obstacle:remove()
    end
  end,
}]]

test("a move ends at each obstacle that is worth breaking, and goes round one that is not", function()
  for _, radius in ipairs { 0, 0.5 } do
    for cost, expected in pairs { [5] = "12", [100] = "1" } do
      for _, chases in ipairs { false, true } do
        local game = new_game { it = BREAKER }
        local gate = game.world:add_obstacle(box(10, 0, 11, 40), { cost = 50 })
        game.world:add_obstacle(box(25, 0, 26, 30), { cost = cost })
        local goal = chases and game:player(35, 5) or { 35, 5 }
        local agent = game:spawn("it", { at = { 2, 5 }, radius = radius, speed = 10, goal = goal })
        game:play_until(function() return agent.broken end)
        assert.near(10 - radius, agent.gap, 0.1)

        game:play_until(function() return game:log() ~= "" end)
        assert.same({ expected, "true nil" }, { agent.broken, game:log() })
        local event = game:of("arrived")[1]
        assert.same({ false, "obstacle", true }, { event.complete, event.reason, event.obstacle == gate })
      end
    end
  end
end)

test("a body turns to a gap that opens, and one that flees breaks nothing", function()
  local coward = "{ run = function(self) print(self:flee({ 2, 35 }, 30)) end }"
  local game = new_game { it = BREAKER, coward = coward }
  game.world:add_obstacle(box(20, 12, 21, 40), { cost = 30 })
  local door = game.world:add_obstacle(box(20, 0, 21, 12))
  local agent = game:spawn("it", { at = { 2, 16 }, goal = { 35, 16 } })
  game:play(1)
  door:remove()
  game:play_until(function() return game:log() ~= "" end)
  assert.same({ "true nil" }, { game:log(), agent.broken })

  game.world:add_obstacle(box(20, 0, 21, 12), { cost = 0 })
  game:spawn("coward", { at = { 15, 35 } })
  assert.is_nil(game:play(15):log():find "obstacle")
end)

--- 60 bodies before a wall of 20 pieces with a gap at one end, all sent to one point.
local function horde()
  local world, bodies = new_world { floors = { box(0, 0, 100, 100) } }, {}
  for i = 0, 19 do
    world:add_obstacle(box(60, 10 + i * 4.5, 61, 14.5 + i * 4.5), { cost = i % 5 == 0 and 12 or 40 })
  end
  for i = 1, 60 do
    bodies[i] = world:spawn { at = { 5 + i % 4 * 9, 2 + i * 1.6 }, radius = 0.4, speed = 0.01 }
    bodies[i]:set_destination { 90, 40 }
  end
  return world, bodies
end

test("each of a horde is sent where its own cheapest path leads", function()
  local world, bodies = horde()
  world:step(2)

  local kinds = {}
  for _, body in ipairs(bodies) do
    local path = world:path(body.position, { 90, 40 }, { radius = 0.4 })
    local breaks = #path.obstacles > 0
    kinds[breaks] = true

    -- A path that is cut short at the wall has about 30 left to go.
    if breaks then
      local beyond = path.length - body.remaining
      assert.is_true(beyond > 29 and body.remaining > 20)
    else
      assert.near(path.length, body.remaining, 0.2)
    end
  end
  assert.is_true(kinds[true] and kinds[false])
end)

test("a save at any moment of a horde's planning plays on as the original does", function()
  local world, copy = horde(), horde()
  for step = 1, 40 do
    if step == 20 then world:obstacle(6):remove() end
    if step % 6 == 2 then copy:load(world:save()) end
    world:step(1 / 60)
    if step >= 2 then copy:step(1 / 60) end
    if step >= 2 then assert.equal(world:hash(), copy:hash(), "step " .. step) end
  end
end)

test("a horde whose goal is walled up for good makes for the nearest point instead", function()
  local world, bodies = horde()
  world:step(2)
  world:add_obstacle(box(80, 34, 100, 50))
  world:step(8)

  for _, body in ipairs(bodies) do
    local path = world:path(body.position, { 90, 40 }, { radius = 0.4 })
    assert.is_false(path.complete)
    if #path.obstacles == 0 then assert.near(path.length, body.remaining, 0.5) end
  end
end)

test("wrong options are named", function()
  local world, shape = new_world(), box(1, 1, 2, 2)
  for expected, options in pairs {
    ['did you mean "height"'] = { heigth = 1 },
    ['expected "feet", "eyes" or "all"'] = { blocks = "legs" },
    ['"height" is 0'] = { height = 0 },
    ['"cost" is -1'] = { cost = -1 },
    ['"owner" is a number'] = { owner = 3 },
    ["has no body"] = { owner = world:spawn {} },
    ["blocks only eyes"] = { blocks = "eyes", cost = 1 },
  } do
    rig.raises(function() world:add_obstacle(shape, options) end, expected)
  end
  assert.is_nil(world:obstacle(1))
end)

--- A bracket that opens to the east or the west.
local function random_bracket(x)
  local low, high, reach = math.random(2, 8), math.random(32, 38), math.random(2) == 1 and 24 or -24
  local back, inside, tip = x - reach / 2, x - reach / 3, x + reach / 2
  local shape = { { back, low }, { tip, low }, { tip, low + 2 }, { inside, low + 2 } }
  for _, point in ipairs { { inside, high - 2 }, { tip, high - 2 }, { tip, high }, { back, high } } do
    table.insert(shape, point)
  end
  return { shape = shape, cost = math.random() * 9 }
end

test("a path pays once for an obstacle that it comes to twice", function()
  local twice = 0
  for seed = 1, 30 * EFFORT do
    math.randomseed(seed)
    local walls = { box(17, 14, 23, 16), box(19, 24, 25, 26), box(5, 19, 15, 21) }
    local level = { floors = YARD.floors, walls = walls }
    local world, plain = new_world(level), new_world(level)
    local pieces = { random_bracket(20), random_bracket(20 + math.random(-3, 3)) }
    for _, piece in ipairs(pieces) do
      world:add_obstacle(piece.shape, { cost = piece.cost })
    end

    local radius = seed % 2 * 0.3
    local from, to = { 17 + math.random() * 6, 0.5 }, { 17 + math.random() * 6, 39.5 }
    local path = world:path(from, to, { radius = radius })
    assert.near(cheapest_by_trial(plain, pieces, from, to, radius), path.cost, 1e-4, "seed " .. seed)
    if #path.obstacles > 0 and #path > 2 then twice = twice + 1 end
  end
  assert.is_true(twice > 3)

  -- A winding corridor, with one straight wall across all three of its runs.
  local maze = new_world { floors = { box(0, 0, 20, 8) }, walls = { box(0, 2, 18, 3), box(2, 5, 20, 6) } }
  maze:add_link { from = { 1, 1 }, to = { 19, 7 }, cost = 65 }
  local free = maze:path({ 1, 1 }, { 19, 7 }).cost
  maze:add_obstacle(box(9, 0, 10, 8), { cost = 10 })
  assert.near(free + 10, maze:path({ 1, 1 }, { 19, 7 }).cost, 1e-4)
end)

test("the cost of breaking is each one's own, for paths, requests and bodies, and a save holds it", function()
  local world = new_world(YARD)
  local wall = world:add_obstacle(box(19, 0, 21, 30), { cost = 15 })
  local from, to = { 10, 5 }, { 30, 5 }
  local round = world:path(from, to, { costs = { breaking = false } })
  assert.is_true(#round.obstacles == 0 and round.complete and round.length > 50)
  assert.near(20 + 15 * 0.2, world:path(from, to, { costs = { breaking = 0.2 } }).cost, 1e-6)
  assert.equal(round.cost, world:path(from, to, { costs = { breaking = 3 } }).cost)

  local request = world:request_path(from, to, { costs = { breaking = false } })
  local meek = world:spawn { at = from, costs = { breaking = false } }
  local brute = world:spawn { at = { 10, 8 } }
  meek:set_destination(to)
  brute:set_destination { 30, 8 }
  local ids = { request = request.id, meek = meek.id, brute = brute.id, wall = wall.id }
  assert(world:load(world:save()))

  world:step(30)
  assert.near(round.cost, world:request(ids.request):poll().cost, 1e-4)
  assert.is_true(world:agent(ids.meek).position.x > 29 and world:agent(ids.brute).position.x < 19)
end)

test("a point's request breaks through a wall on an edited level that has its tables", function()
  local level = { floors = { skulk.box(0, 0, 30, 20) }, walls = { skulk.box(5, 4, 6, 16) } }
  local world = skulk.world { edition = 2, level = level }
  world:add_floor(skulk.box(30, 0, 40, 20))
  world:add_obstacle(skulk.box(20, -1, 21, 21), { cost = 3 })
  world:step(3)

  local request = world:request_path({ 2, 10 }, { 35, 10 })
  world:step(1)
  local path = request:poll()
  assert.is_true(path.complete and #path.obstacles == 1)
  assert.near(math.sqrt(3 ^ 2 + 6 ^ 2) + 1 + math.sqrt(29 ^ 2 + 6 ^ 2) + 3, path.cost, 0.01)
end)

-- The search for the nearest place could creep along such a sliver for minutes, a lattice unit at a time.
test("a path ends as near as it can to a goal on a sliver of floor that an obstacle has left", function()
  local floors = {
    box(10.0000001, 10.0000001, 11.0000001, 13),
    { { 14 + 1 / 3, 4e-8 }, { 0, 0 }, { 6.0000001, 6.0000001 } },
    { { 0, 0 }, { 0, 10.00000014 }, { 12.00000008, 1e-7 } },
  }
  local world = skulk.world { level = { floors = floors, walls = { box(10, 4e-8, 11.0000001, 10.0000001) } } }
  world:add_obstacle(box(4e-8, 0, 10.0000001, 12.00000002))
  world:add_obstacle { { 0, 0 }, { 0, 4 + 1 / 3 }, { 4e-8, 0 } }

  -- That is the top of the floor beyond the wall.
  local path = world:path({ 0, 0 }, { 0, 10.00000014 }, { radius = 0.0625 })
  assert.is_false(path.complete)
  assert.near(11.062, path[#path].x, 0.001)
  assert.near(2.279, path[#path].y, 0.001)
end)
