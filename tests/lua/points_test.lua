-- `find_point` and `random_point`. Distances are checked by `world:path`, and sight by `can_see`.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box = skulk.box

local RADIUS = 0.5
local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1

-- It searches whenever it is sent the options, in which `score` names a function to prefer by.
local SEEKER = [[{
  start = "Seek",
  states = {
    Seek = function(self)
      local scores = {
        east = function(_, point) return point.x end,
        none = function() return nil end,
        word = function() return "high" end,
      }
      while true do
        local options = wait(when.event "seek")
        options.prefer, options.score = options.prefer or scores[options.score], nil
        self.found = self:find_point(options) or false
      end
    end,
    Dead = { final = true },
  },
}]]

local function game_on(level, options)
  options = options or {}
  options.edition, options.level = 2, level
  return rig.new({ seeker = SEEKER }, options)
end

local function start(seeker, options)
  seeker.found = nil
  seeker:send("seek", options)
end

local function seek(game, seeker, options)
  start(seeker, options)
  game:play_until(function() return seeker.found ~= nil end, 3)
  return seeker.found or nil
end

local function gap(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

---The length of the walk to a point where the body fits; else infinity.
local function walk(world, from, to, radius)
  local path = world:path(from, to, { radius = radius or RADIUS })
  return path.complete and gap(path[#path], to) < 0.01 and path.length or math.huge
end

local function blocks(seed)
  math.randomseed(seed)
  local walls = {}
  for i = 1, 30 do
    local x, y, length = math.random(0, 39), math.random(0, 39), math.random(1, 7)
    walls[i] = i % 2 == 0 and box(x, y, x + length, y + 1) or box(x, y, x + 1, y + length)
  end
  return { floors = { box(0, 0, 40, 40) }, walls = walls }
end

---The least and the greatest walk to a point of a fine grid that suits, with a body's width to spare.
local function walks_by_brute_force(world, from, options, suits)
  local least, most = math.huge, -math.huge
  for x = from.x - options.within, from.x + options.within, 0.8 do
    for y = from.y - options.within, from.y + options.within, 0.8 do
      local function suits_at(dx, dy) return suits(skulk.vec(x + dx, y + dy)) end
      if suits_at(0, 0) and suits_at(1, 0) and suits_at(-1, 0) and suits_at(0, 1) and suits_at(0, -1) then
        local length = walk(world, from, skulk.vec(x, y))
        if length >= options.beyond and length <= options.within then
          least, most = math.min(least, length), math.max(most, length)
        end
      end
    end
  end
  return least, most
end

test("on random levels, the point meets every condition, and brute force finds none much better", function()
  local found_count, compared = 0, 0
  for seed = 1, 16 * EFFORT do
    local game = game_on(blocks(seed), { seed = seed })
    local world = game.world
    local seeker = game:spawn("seeker", { at = world:random_point(RADIUS) })
    local threat = world:spawn { at = world:random_point(RADIUS) }

    local wants_sight, is_far = seed % 2 == 0, seed % 4 >= 2
    local options = { within = 9, beyond = seed % 3 * 2, prefer = is_far and "far" or "near" }
    options[wants_sight and "seen_from" or "hidden_from"] = threat
    local function suits(point) return threat:can_see(point) == wants_sight end

    local from = seeker.position
    local point = seek(game, seeker, options)
    local least, most = walks_by_brute_force(world, from, options, suits)
    assert(point or least == math.huge, "seed " .. seed .. " has a point that was not found")
    if point then
      local length = walk(world, from, point)
      assert(suits(point) and length >= options.beyond - 0.05 and length <= 9.05, "seed " .. seed)
      assert(is_far and length >= most - 1 or not is_far and length <= least + 1, "seed " .. seed)
      found_count, compared = found_count + 1, compared + (least < math.huge and 1 or 0)
    end
  end
  assert.is_true(found_count >= 8 and compared >= 6)
end)

local PILLAR = { floors = { box(0, 0, 60, 60) }, walls = { box(39.3, 29.3, 40.7, 30.7) } }

test("it finds the shadow of a small pillar far off, and hides the whole body there", function()
  local game = game_on(PILLAR)
  local threat = game:player(2, 30)
  local point = seek(game, game:spawn("seeker", { at = { 20, 50 } }), { hidden_from = threat, within = 40 })
  assert.is_true(point.x > 41 and math.abs(point.y - 30) < 0.4)
  assert.is_nil(seek(game, game:spawn("seeker", { at = { 20, 10 } }), { hidden_from = threat, within = 15 }))
end)

test("a list hides from all, and a body that is hidden already stays where it is", function()
  local game = game_on(PILLAR)
  local seeker = game:spawn("seeker", { at = { 42, 30 } })
  assert.equal(seeker.position, seek(game, seeker, { hidden_from = { 2, 30 } }))
  assert.is_nil(seek(game, seeker, { hidden_from = { game:player(2, 30), { 58, 30 } }, within = 5 }))
end)

test("distances are walked, and what the body cannot reach or fit into does not count", function()
  -- A wall with a gap too narrow for the body hides the east.
  local level = { floors = { box(0, 0, 30, 20) }, walls = { box(10, 0, 11, 9.6), box(10, 10.4, 11, 20) } }
  local game = game_on(level)
  local threat = game:player(2, 2)
  local options = { hidden_from = threat, within = 25 }
  assert.is_nil(seek(game, game:spawn("seeker", { at = { 8, 12 } }), options))
  assert.is_true(seek(game, game:spawn("seeker", { at = { 8, 8 }, radius = 0.3 }), options).x > 10)
  assert.is_nil(seek(game, game:spawn("seeker", { at = { 5, 5 } }), { around = { 20, 10 }, within = 5 }))
end)

test("round another place, it takes the side of the ring that is nearest to the body", function()
  local game = game_on(rig.FIELD)
  local seeker = game:spawn("seeker", { at = { 52, 50 } })
  local point = seek(game, seeker, { around = { 50, 50 }, beyond = 6, within = 10 })
  assert.is_true(gap(point, skulk.vec(56, 50)) < 0.01)
end)

test("it keeps out of what is barred to the agent, and counts mud by its length", function()
  local lava = { name = "lava", shape = box(0, 0, 45, 100) }
  local mud = { name = "mud", shape = box(52, 0, 100, 100), cost = 9 }
  local game = game_on { floors = rig.FIELD.floors, areas = { lava, mud } }
  local seeker = game:spawn("seeker", { costs = { lava = false } })
  assert.is_true(seek(game, seeker, { within = 10, score = "east" }).x > 59)
  assert.is_nil(seek(game, seeker, { around = { 30, 50 }, within = 5 }))
end)

test("a flying agent finds points over a chasm, and beyond it", function()
  local game = game_on { floors = rig.FIELD.floors, pits = { box(52, 0, 56, 100) } }
  local walker, bat = game:spawn "seeker", game:spawn("seeker", { at = { 50, 70 } })
  bat:set_flying(true)
  assert.is_true(seek(game, walker, { within = 10, score = "east" }).x < 52)
  assert.is_true(seek(game, bat, { within = 10, score = "east" }).x > 59)
end)

test("on stacked floors, a deck hides what is under it, and one-way drops are not climbed", function()
  local deck = { { 20, 0, 4 }, { 40, 0, 4 }, { 40, 20, 4 }, { 20, 20, 4 } }
  local ground = { { 0, 0, 0 }, { 40, 0, 0 }, { 40, 20, 0 }, { 0, 20, 0 } }
  local drop = { from = { 21, 10, 4 }, to = { 18, 10, 0 }, both_ways = false }
  local game = game_on { floors = { ground, deck }, links = { drop } }
  local sniper = game.world:spawn { at = { 22, 10, 4 } }
  local seeker = game:spawn("seeker", { at = { 5, 10, 0 } })

  local cover = seek(game, seeker, { hidden_from = sniper, within = 30 })
  assert.is_true(cover.z == 0 and not sniper:can_see(cover))
  assert.equal(0, seek(game, seeker, { around = sniper, within = 12 }).z)
end)

test("a hundred who ask in one step are answered in half a second, and keep apart", function()
  local game = game_on(blocks(1))
  local threat = game.world:spawn { at = game.world:snap({ 20, 20 }, RADIUS) }
  local seekers = {}
  for i = 1, 100 do
    seekers[i] = game:spawn("seeker", { at = game.world:random_point(RADIUS), speed = 0 })
    start(seekers[i], { hidden_from = threat, within = 12, apart = 2, score = i % 20 == 0 and "east" or nil })
  end
  game:play(0.5)

  local points = {}
  for _, seeker in ipairs(seekers) do
    assert.is_not_nil(seeker.found)
    points[#points + 1] = seeker.found or nil
  end
  assert.is_true(#points > 80)
  for i = 1, #points do
    for k = 1, i - 1 do
      assert(gap(points[i], points[k]) >= 2)
    end
  end
end)

test("a point is kept until its finder has come and gone, or is out of play, and across a load", function()
  local game = game_on(rig.FIELD)
  local first, second = game:spawn "seeker", game:spawn("seeker", { at = { 40, 40 } })
  local SPOT = skulk.vec(60, 50)
  local function is_free()
    local point = seek(game, second, { around = SPOT, within = 5, apart = 3 })
    seek(game, second, { within = 0 })
    return gap(point, SPOT) < 0.1
  end

  assert.equal(SPOT, seek(game, first, { around = SPOT, within = 5 }))
  local hash = game.world:hash()
  game.world:load(game.world:save())
  assert.equal(hash, game.world:hash())
  game:step()
  assert.is_false(is_free())

  first:set_destination(SPOT)
  assert.is_false(game:play(6) and is_free())
  first:set_destination { 70, 50 }
  assert.is_true(game:play(3) and is_free())

  seek(game, first, { around = SPOT, within = 5 })
  first:go "Dead"
  assert.is_true(game:step() and is_free())
end)

test("a search survives an obstacle that never rests, and the end of others' tracks", function()
  local game = game_on(blocks(2))
  local crate = game.world:add_obstacle(box(0, 0, 1, 1))
  local seekers = {}
  for i = 1, 8 do
    seekers[i] = game:spawn("seeker", { at = game.world:random_point(RADIUS) })
    start(seekers[i], { within = 60, prefer = "far" })
  end

  game:step(2)
  seekers[1]:remove()
  seekers[2]:go "Dead"
  game:play_until(function()
    crate:move(box(game.world.time, 0, game.world.time + 1, 1))
    return seekers[8].found ~= nil
  end, 2)
  assert.is_true(gap(seekers[8].found, seekers[8].position) > 15)
end)

test("a wrong option is an error that names it", function()
  for complaint, options in pairs {
    ['(did you mean "hidden_from"?)'] = { hiden_from = { 1, 1 } },
    ['"prefer" is "close"; expected "near", "far" or'] = { prefer = "close" },
    ['"within" is 2, which is less than "beyond", 3'] = { within = 2, beyond = 3 },
    ['"apart"'] = { apart = -1 },
    ['"seen_from"'] = { seen_from = { "north" } },
    ['the score that "prefer" gave'] = { score = "word" },
  } do
    local game = game_on(rig.FIELD)
    start(game:spawn "seeker", options)
    rig.contains(game:fault(5), complaint)
  end

  local game = game_on(rig.FIELD)
  assert.is_nil(seek(game, game:spawn "seeker", { score = "none" }))
  rig.raises(function() game.world:random_point { within = 5 } end, '"around"')
  rig.raises(function() game.world:random_point { arond = { 1, 1 } } end, '(did you mean "around"?)')
end)

test("random points meet every condition, on random levels", function()
  local picked = 0
  for seed = 1, 6 * EFFORT do
    local world = game_on(blocks(seed), { seed = seed }).world
    local player = world:spawn { at = world:random_point(RADIUS) }
    local options = { radius = RADIUS, around = player, beyond = 4, within = 12, hidden_from = player }
    for _ = 1, 10 do
      local point = world:random_point(options)
      local length = point and walk(world, player.position, point)
      assert(not point or length >= 3.95 and length <= 12.05 and not player:can_see(point), "seed " .. seed)
      picked = picked + (point and 1 or 0)
    end
  end
  assert.is_true(picked > 40)
end)

test("random points spread evenly, stay in reach, and are nil only if there is none", function()
  local closet, hall = box(200, 0, 201.2, 1.2), box(0, 0, 100, 100)
  local world = game_on({ floors = { hall, closet } }).world
  local inner = 0
  for _ = 1, 400 do
    local point = world:random_point { around = { 50, 50 }, within = 20 }
    inner = inner + (gap(point, skulk.vec(50, 50)) < 10 and 1 or 0)
  end
  assert.is_true(inner > 70 and inner < 130)

  assert.is_true(world:random_point({ around = { 200.6, 0.6 }, radius = RADIUS }).x > 200)
  assert.is_true(world:random_point({ hidden_from = { 50, 50 } }).x > 200)
  assert.is_nil(world:random_point { around = { 50, 50 }, hidden_from = { 50, 50 } })
end)
