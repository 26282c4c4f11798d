-- The side of a ramp is a wall of no width, which each mesh rounds in its own way.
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

test("a table never changes a path to or from the side of a ramp that a crate stands across", function()
  for seed = 1, rig.seed_count(200) do
    math.randomseed(seed)
    local level, on_side = random_yard()
    local plain <close> = skulk.world { level = level }
    local prepared <close> = skulk.world { level = level }
    prepared:prepare_paths(0)

    local x, y = on_side(between(0.3, 0.6))
    plain:add_obstacle(skulk.box(x - 0.5, y - 1, x + 0.5, y + 1))
    prepared:add_obstacle(skulk.box(x - 0.5, y - 1, x + 0.5, y + 1))

    for query = 1, 60 do
      x, y = on_side(between(0.02, 0.3))
      local from, to = { x, y, 0 }, { between(10, 19), between(0.2, 2), 0 }
      if query % 2 == 0 then from, to = to, from end

      local wanted = plain:path(from, to, { radius = 0 }).cost
      local cost = prepared:path(from, to, { radius = 0 }).cost
      assert(cost == wanted, ("seed %d: a path costs %g, and should cost %g"):format(seed, cost, wanted))
    end
  end
end)
