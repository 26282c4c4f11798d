-- Every move at once, on seeded random levels: bodies stay apart, and saves hold all of it.
local rig = require "tests.lua.rig"
local sections = require "tests.save.sections"
local skulk = require "skulk"
local box, vec = skulk.box, skulk.vec

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local CHASM = { floors = { box(0, 0, 100, 100) }, pits = { box(55, 0, 65, 100) } }

---@return Rig
local function empty(level) return rig.new({}, { edition = 2, level = level }) end

describe("a brawl of every move, on random levels", function()
  local BRAWLER = [[{ run = function(self)
    local world = self.world
    while true do
      local others = world:find()
      local other = others[math.random(#others)]
      if other == self then other = nil end
      local point = world:random_point(self.radius)
      local moves = {
        function() self:dash(other or point, 8, { speed = math.random(5, 200) }) end,
        function() self:keep_range(other, 2, 4, { circle = math.random(-1, 1), speed = 4 }) end,
        function() self:patrol({ point, world:random_point(self.radius) }, { pause = math.random(0, 1) }) end,
        function() self:move_to(point, { pass = true, speed = math.random(6) }) end,
        function() self:look_at(other) self:push(skulk.vec(30, 0):rotated(math.random(360)), 0.2) wait() end,
      }
      skulk.race(moves[math.random(#moves)], function() wait(2) end)
    end
  end }]]

  local function brawl(seed)
    math.randomseed(seed)
    local level = { floors = { box(0, 0, 24, 24) }, walls = {}, pits = {} }
    for index = 1, 8 do
      local x, y = math.random(2, 20), math.random(2, 20)
      local shape = box(x, y, x + 0.1 + 3 * math.random(), y + 3)
      table.insert(index % 2 == 0 and level.walls or level.pits, shape)
    end

    local game = rig.new({ brawler = BRAWLER }, { edition = 2, level = level, seed = seed })
    local bodies = {}
    while #bodies < 16 do
      local at = game.world:random_point(0.7)
      if #game.world:within(at, 1.4) == 0 then
        bodies[#bodies + 1] = game:spawn("brawler", { at = at, radius = 0.3 + 0.4 * math.random() })
        bodies[#bodies]:set_flying(#bodies % 3 == 0)
      end
    end
    return game, bodies, level
  end

  test("keeps bodies apart, and out of walls", function()
    for seed = 1, 3 * EFFORT do
      local game, bodies, level = brawl(seed)
      local air = skulk.world { level = { floors = level.floors, walls = level.walls } }
      for _ = 1, 600 do
        if math.random(10) == 1 then bodies[math.random(#bodies)]:set_pace(math.random(0, 4) / 2) end
        local before = game.world:positions()
        game:step()

        for index, body in ipairs(bodies) do
          local from = { before[4 * index - 2], before[4 * index - 1] }
          local at, radius = body.position, body.radius
          assert(not air:raycast(from, at), "a body went through a wall")
          local floor = body.is_flying and air or game.world
          assert(not floor:sweep(at, at, 0) and not floor:sweep(at, at + vec(1e-3, 0), 0.95 * radius))

          for _, other in ipairs(game.world:within(at, 1.4)) do
            local is_apart = body:distance(other) >= 0.99 * (radius + other.radius)
            assert(is_apart or other == body or other.is_flying ~= body.is_flying, "seed " .. seed)
          end
        end
      end
    end
  end)

  test("loads to the hash of its save, and plays on alike from each load", function()
    local game, bodies = brawl(7)
    local twin = brawl(7)
    for round = 1, 20 * EFFORT do
      bodies[round % #bodies + 1]:set_pace(round % 4 / 2)
      game:step(17)
      local save, hash = game.world:save(), game.world:hash()
      assert(game.world:load(save) and twin.world:load(save))
      assert.equal(hash, twin.world:hash())
      assert.equal(game:step(10).world:hash(), twin:step(10).world:hash())
    end
  end)

  test("is refused or harmless, whichever byte of its tactics a save has wrong", function()
    local OWN = { SLOT = 1, GAIT = 1, PTRL = 1, STND = 1, SLID = 1, PACE = 1, GAZE = 1, NOTE = 1 }
    local game, bodies = brawl(5)
    bodies[1]:set_pace(0.5, 9)
    bodies[1]:occupy(bodies[2], "seat", 2)
    local save = game:step(5).world:save()

    local refusals, section_count = 0, 0
    for _, section in ipairs(sections.split(save)) do
      section_count = section_count + (OWN[section.name] or 0)
      for _ = 1, (OWN[section.name] or 0) * 12 * EFFORT do
        local at, byte = math.random(#section.bytes), string.char(math.random(0, 4) * 255 // 4)
        local forged = sections.edit(save, function(name, bytes)
          return name == section.name and bytes:sub(1, at - 1) .. byte .. bytes:sub(at + 1) or bytes
        end)
        if not game.world:load(forged) then refusals = refusals + 1 end
        game:step(2)
      end
    end
    assert.equal(8, section_count)
    assert.is_true(refusals > 0)
  end)

  test("of the host's plays on from a load as it does without one", function()
    local game, twin = empty(CHASM), empty(CHASM)
    for index = 1, 12 do
      local body = game:spawn(nil, { at = { 44 + index % 3 * 2, 40 + index } })
      body:set_flying(index % 2 == 0)
      body:set_pace(index % 4 / 2)
      body:look_at { 0, 0 }
      body:set_destination({ 70, 50 }, { speed = index, pass = index > 6 })
      body:push({ index, 3 }, index / 8)
    end

    for _ = 1, 20 do
      assert(twin.world:load(game.world:save()))
      assert.equal(game:step(9).world:hash(), twin:step(9).world:hash())
    end
  end)
end)
