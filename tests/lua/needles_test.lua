-- Exporters fill the crack at a T-junction with a needle: a triangle that is a few lattice units wide.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local function between(low, high) return low + (high - low) * math.random() end

local function ground_at(x, y) return { x, y, 0.1 * x + 0.2 * math.sin(x) * math.cos(y / 3) } end

---The point that is `share` of the way from `a` to `b`, moved east by `aside`.
local function along(a, b, share, aside)
  return { a[1] + (b[1] - a[1]) * share + aside, a[2] + (b[2] - a[2]) * share, a[3] + (b[3] - a[3]) * share }
end

---Uneven strips from y = 0 to 10, with a needle along each seam, and pillars that make the mesh divide into
---many leaves. Also gives the ends of the seams.
local function random_field()
  local floors, walls, seams = {}, {}, {}
  for index = 0, 20 do
    seams[index + 1] = { ground_at(index + between(-0.4, 0.4), 0), ground_at(index + between(-0.4, 0.4), 10) }
  end

  for index = 1, 20 do
    local south_west, north_west = table.unpack(seams[index])
    local south_east, north_east = table.unpack(seams[index + 1])
    local junction = along(south_west, north_west, between(0.2, 0.8), 10 ^ between(-7.7, -6.5))
    table.insert(floors, { south_west, junction, north_west })
    table.insert(floors, { south_west, south_east, junction })
    table.insert(floors, { junction, south_east, north_east })
    table.insert(floors, { junction, north_east, north_west })

    local x, y = between(0, 20), between(3, 7)
    walls[index] = skulk.box(x, y, x + 0.1, y + 0.1)
  end
  return { floors = floors, walls = walls }, seams
end

test("on a level with two storeys, a needle neither lets a body near a wall nor bars its way", function()
  for seed = 1, rig.seed_count(150) do
    math.randomseed(seed)
    local level, seams = random_field()
    table.insert(level.floors, skulk.box(1, 1, 3, 3, 8))
    local world <close> = skulk.world { level = level }
    local radius = between(0.3, 0.6)

    for _, seam in ipairs(seams) do
      for _, share in ipairs { radius / 20, 1 - radius / 20 } do
        local place = world:snap(along(seam[1], seam[2], share, 0), radius)
        local clearance = math.min(place.y, 10 - place.y)
        assert(clearance > 0.99 * radius, ("seed %d: %g from a wall"):format(seed, clearance))
      end
    end

    -- The straight way crosses the needles just outside the wall's margin.
    local y = 1.05 * radius
    local path = world:path(ground_at(2, y), ground_at(18, y), { radius = radius })
    assert(path.complete and #path == 2, ("seed %d: a path has %d corners"):format(seed, #path))
  end
end)
