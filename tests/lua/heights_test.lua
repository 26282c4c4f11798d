-- Floors at several heights, whose joins and walls an obstacle must leave as they are.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local function between(low, high) return low + (high - low) * math.random() end

---A yard with a slanted ramp and some mud. Also gives a function for the points along the ramp's side.
local function random_yard()
  local foot_x, foot_y, top_x, top_y = between(2, 4), between(2, 8), between(16, 18), between(2, 8)
  local ramp =
    { { foot_x, foot_y, 0 }, { top_x, top_y, 3 }, { top_x, top_y + 4, 3 }, { foot_x, foot_y + 4, 0 } }
  local mud = { name = "mud", shape = skulk.box(between(0, 6), 0, between(8, 14), between(1, 4)), cost = 5 }

  local function on_side(share)
    return foot_x + (top_x - foot_x) * share, foot_y + (top_y - foot_y) * share
  end
  return { floors = { skulk.box(0, 0, 20, 20), ramp }, areas = { mud } }, on_side
end

local function crate_across(on_side)
  local x, y = on_side(between(0.3, 0.6))
  return skulk.box(x - 0.5, y - 1, x + 0.5, y + 1)
end

---A trip past the crate. It starts on the ramp's side if `number` is odd, and else ends there.
local function random_trip(on_side, number)
  local x, y = on_side(between(0.02, 0.3))
  local on_ramp, beyond = { x, y, 0 }, { between(10, 19), between(0.2, 2), 0 }
  if number % 2 == 0 then return beyond, on_ramp end
  return on_ramp, beyond
end

-- The side of a ramp is a wall of no width, which each mesh rounds in its own way.
test("a table never changes a path to or from the side of a ramp that a crate stands across", function()
  for seed = 1, rig.seed_count(200) do
    math.randomseed(seed)
    local level, on_side = random_yard()
    local plain <close> = skulk.world { level = level }
    local prepared <close> = skulk.world { level = level }
    prepared:prepare_paths(0)

    local crate = crate_across(on_side)
    plain:add_obstacle(crate)
    prepared:add_obstacle(crate)

    for number = 1, 60 do
      local from, to = random_trip(on_side, number)
      local wanted = plain:path(from, to, { radius = 0 }).cost
      local cost = prepared:path(from, to, { radius = 0 }).cost
      assert(cost == wanted, ("seed %d: a path costs %g, and should cost %g"):format(seed, cost, wanted))
    end
  end
end)

test("a table never sends the planner the long way round to the side of a ramp", function()
  for seed = 1, rig.seed_count(200) do
    math.randomseed(seed)
    local level, on_side = random_yard()
    local world <close> = skulk.world { edition = 2, level = level }
    world:add_obstacle(crate_across(on_side))

    for number = 1, 30 do
      local from, to = random_trip(on_side, number)
      local request = world:request_path(from, to, { radius = 0 })
      local path
      repeat
        world:step(1 / 60)
        path = request:poll()
      until path

      -- The planner enters the mud in a straight line or at a corner, which costs a little more.
      local least = world:path(from, to, { radius = 0 }).cost
      assert(path.cost < 1.2 * least, ("seed %d: %g for a trip of %g"):format(seed, path.cost, least))
    end
  end
end)

---Eight boxes that climb from the ground, or go down through it, of which the last is a long deck. Gives the
---world, a function from the stairs' own axes to the level's, and the deck's height.
local function random_stairs(seed)
  local rise = between(0.15, 0.65) * (seed % 3 == 0 and -1 or 1)
  local tread, half_width = between(0.25, 1), between(0.6, 2)
  local angle = seed % 2 == 0 and 0 or between(0, 2 * math.pi)
  local function place(x, y, z)
    return { x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle), z }
  end

  local stairs = {}
  for step = 1, 8 do
    local near, far, z = (step - 1) * tread, step == 8 and 12 or step * tread, step * rise
    local left, right = half_width, -half_width
    local box = { place(near, right, z), place(far, right, z), place(far, left, z), place(near, left, z) }
    table.insert(stairs, math.random(#stairs + 1), box)
  end

  -- The stairs are part of the level, or are added in play.
  local ground = skulk.box(-20, -20, 20, 20, 0)
  local is_piece = seed % 5 == 0
  if not is_piece then table.insert(stairs, math.random(#stairs + 1), ground) end
  local world = skulk.world { level = { floors = is_piece and { ground } or stairs, max_climb = 0.7 } }
  if is_piece then world:add_piece { floors = stairs, max_climb = 0.7 } end
  return world, place, 8 * rise
end

test("stairs of boxes that lie over or under the ground can be walked, wherever crates stand", function()
  for seed = 1, rig.seed_count(90) do
    math.randomseed(seed)
    local world, place, deck = random_stairs(seed)
    local goal = place(11, 0, deck)

    for _ = 1, 2 do
      for _, radius in ipairs { 0, 0.4 } do
        local path = world:path(place(-2, 0, 0), goal, { radius = radius })
        assert(path.complete and path.length < 13.001, ("seed %d, radius %g"):format(seed, radius))
      end
      local x, y = table.unpack(place(between(0, 5), between(4.5, 6), 0))
      world:add_obstacle(skulk.circle(x, y, 0.5))
    end

    -- The stairs are the same from either side.
    local along = between(-4, 8)
    local from_left = world:path(place(along, 3, 0), goal, { radius = 0.4 })
    local from_right = world:path(place(along, -3, 0), goal, { radius = 0.4 })
    assert(from_left.complete and math.abs(from_left.length - from_right.length) < 0.01, "seed " .. seed)

    -- A body that comes from the side must turn round the corner of the first step that lies over the ground.
    local start = place(between(-4, 8), math.random(2) == 1 and 8 or -8, 0)
    local body = world:spawn { at = start, radius = between(0.2, 0.5), speed = 4 }
    body:set_destination(goal)
    world:step(12)
    assert(body:distance(goal) < 0.01 and math.abs(body.position.z - deck) < 1e-6, "seed " .. seed)
    world:close()
  end
end)

test("a floor in the shape of a bow tie becomes one with a floor that it overlaps", function()
  local bow_tie = { { 0, 0, 0 }, { 20, 10, 0 }, { 20, 0, 0 }, { 0, 10, 0 } }
  local floors = { bow_tie, skulk.box(6, -5, 14, 15, 0), skulk.box(30, 0, 32, 2, 1) }
  local world <close> = skulk.world { level = { floors = floors } }

  for _, side in ipairs { 2, 18 } do
    local path = world:path({ side, 5, 0 }, { 10, 8, 0 }, { radius = 0.5 })
    assert.is_true(path.complete)
    assert.near(math.sqrt(8 ^ 2 + 3 ^ 2), path.length, 1e-3)
  end
end)

local STEPS_PER_TURN, RISE = 12, 0.4

---A point of a spiral stair: `share` of the way round a step, and at `distance` from the stair's axis.
local function on_step(step, share, distance)
  local angle = 2 * math.pi * (step + share) / STEPS_PER_TURN
  return { distance * math.cos(angle), distance * math.sin(angle), RISE * step }
end

test("a path of radius 0 climbs a spiral stair by its axis, however far round the stair goes", function()
  for top = 7, 3 * STEPS_PER_TURN do
    local floors = {}
    for step = 0, top do
      table.insert(floors, { on_step(step, 0, 0), on_step(step, 0, 5), on_step(step, 1, 5) })
    end

    local world <close> = skulk.world { level = { floors = floors } }
    for goal = 7, top do
      local path = world:path(on_step(0, 0.5, 3), on_step(goal, 0.5, 4), { radius = 0 })
      assert(path.complete and math.abs(path.length - 7) < 1e-3, ("step %d of %d"):format(goal, top))
    end
  end
end)

test("a body fits on a spiral stair whose post is thinner than it is", function()
  for _, post in ipairs { 0.02, 0.1, 0.2 } do
    for _, is_piece in ipairs { false, true } do
      local stair = {}
      for step = 0, 26 do
        stair[step + 1] =
          { on_step(step, 0, post), on_step(step, 0, 3), on_step(step, 1, 3), on_step(step, 1, post) }
      end

      local floors = is_piece and { skulk.box(4, -10, 20, 10) } or stair
      local world <close> = skulk.world { level = { floors = floors } }
      if is_piece then world:add_piece { floors = stair } end

      -- Two turns round the post, at a radius from it, and the way in and out.
      local path = world:path(on_step(1, 0.5, 2), on_step(25, 0.5, 2), { radius = 0.4 })
      assert.is_true(path.complete)
      local around = post + 0.4
      local wanted = 2 * math.sqrt(2 ^ 2 - around ^ 2) + around * (4 * math.pi - 2 * math.acos(around / 2))
      assert.near(wanted, path.length, 0.02 * wanted)
    end
  end
end)
