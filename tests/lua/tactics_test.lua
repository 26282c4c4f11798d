-- The moves with options, pushes, gazes, pace, flying, and the questions that go with them.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box, vec = skulk.box, skulk.vec

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local FIELD = { box(0, 0, 100, 100) }
local WALLED = { floors = FIELD, walls = { box(60, 30, 62, 70) } }
local CHASM = { floors = FIELD, pits = { box(55, 0, 65, 100) } }

---@param x0 number
---@param x1 number
---@return table # A floor from y = 40 to 60 at this height.
local function deck(x0, x1, height)
  return { { x0, 40, height }, { x1, 40, height }, { x1, 60, height }, { x0, 60, height } }
end

---An agent at (50, 50) whose track is `code`. What that returns goes into the list `result`.
local function running(code, fields, level)
  local script = [[{ run = function(self) self.result = { (function() %s end)() } end }]]
  return rig.one(script:format(code), fields, { edition = 2, level = level })
end

---@return Rig
local function empty(level) return rig.new({}, { edition = 2, level = level }) end

local function finish(game, agent, most_seconds)
  return game:play_until(function() return agent.result end, most_seconds)
end

local function assert_at(agent, x, y, slack)
  local message = ("it is at %s, and not at %s, %s"):format(agent.position, x, y)
  assert(agent:distance { x, y } <= (slack or 0.01), message)
end

---Plays, and gives the least and the greatest that `measure()` was after a step.
local function extremes(game, seconds, measure)
  local least, most = math.huge, -math.huge
  for _ = 1, seconds * game.rate do
    game:step()
    least, most = math.min(least, measure()), math.max(most, measure())
  end
  return least, most
end

local function speed_of(agent)
  return function() return agent.velocity:length() end
end

describe("the options of a move", function()
  test("`speed` holds for that move alone, whichever move it is", function()
    for _, call in ipairs {
      "move_to({ 90, 50 }, FAST)",
      "follow(self.far, FAST)",
      "escort(self.far, { 0, 2 }, FAST)",
      "flee({ 49, 50 }, 30, FAST)",
      "wander(30, FAST)",
      "patrol({ { 90, 50 } }, FAST)",
      "keep_range(self.far, 1, 2, FAST)",
    } do
      local game, it = running("return self:" .. call:gsub("FAST", '{ speed = "sprint" }'), { sprint = 8 })
      it.far = game:player(90, 50)
      assert.near(8, select(2, extremes(game, 0.5, speed_of(it))), 0.01, call)
      assert.equal(3, it.speed)

      it:set_destination { 10, 10 }
      assert.near(3, select(2, extremes(game, 2, speed_of(it))), 0.01, call)
    end
  end)

  test("`stop_distance` does too, to a point and to an agent", function()
    local game, it = running [[
      self:move_to({ 60, 50 }, { stop_distance = 4 })
      self.first = self.position
      self:move_to(self.other, { stop_distance = 2 })
      self.second = self.position
      return self:move_to { 70, 60 }]]
    it.other = game:player(70, 50)
    finish(game, it)
    assert.near(56, it.first.x, 0.01)
    assert.near(68, it.second.x, 0.01)
    assert_at(it, 70, 60)
  end)

  test("with `pass`, a walk in four parts takes as long as one in a single part", function()
    local whole_game, whole = running "return self:move_to { 70, 50 }"
    local game, it = running [[
      for x = 55, 65, 5 do assert(self:move_to({ x, 50 }, { pass = true })) end
      return self:move_to { 70, 50 }]]
    assert.near(finish(whole_game, whole), finish(game, it), 1.5 / 60)
    assert_at(it, 70, 50)
  end)

  test("one that passes never circles round its goal, however fast it comes", function()
    math.randomseed(3)
    for _ = 1, 10 * EFFORT do
      local fields = { speed = 2 + 10 * math.random(), acceleration = 2 + 20 * math.random(), goals = {} }
      for index = 1, 6 do
        fields.goals[index] = vec(48 + 4 * math.random(), 48 + 4 * math.random())
      end
      local game, it = running([[
        for _, goal in ipairs(self.goals) do
          assert(self:move_to(goal, { pass = true }))
          assert(self:distance(goal) < 0.5)
        end]], fields)
      finish(game, it, 40)
    end
  end)

  test("a wrong one is an error that names it and the right ones", function()
    local wrongs = {
      ["move_to({ 1, 1 }, { sped = 2 })"] = '"sped" (did you mean "speed"?); its keys are speed, stop',
      ["wander(3, { pass = true })"] = 'of wander has the unknown key "pass"',
      ["dash({ 1, 1 }, 3, { speed = 0 })"] = '"speed" is 0',
      ["patrol { 1, 2 }"] = "a point to patrol",
      ["keep_range(self.other, 5, 2)"] = '"most" is 2; expected a number from 5',
      ["keep_range(self.other, 2, 5, { circle = 2 })"] = '"circle" is 2; expected 1 or -1',
      ["set_pace(-1)"] = "the pace is -1",
      ["set_flying()"] = "expected true or false",
    }
    for call, complaint in pairs(wrongs) do
      local game, it = running("self:" .. call)
      it.other = game:player(1, 1)
      rig.contains(game:fault(1), complaint)
      rig.contains(it.fault, complaint)
    end
  end)
end)

describe("a patrol", function()
  local SQUARE = { vec(40, 40), vec(52, 40), vec(52, 52), vec(40, 52) }

  ---The indices of the first `count` corners of the square that the agent comes to.
  local function visits(game, agent, count)
    local visited = {}
    game:play_until(function()
      for index, corner in ipairs(SQUARE) do
        if agent:distance(corner) < 0.3 and visited[#visited] ~= index then visited[#visited + 1] = index end
      end
      return #visited == count
    end, 60)
    return visited
  end

  test("starts at the nearest point, goes round, and keeps its pace", function()
    local game, it = running("return self:patrol(self.route)", { route = SQUARE })
    assert.same({ 3, 4, 1, 2, 3 }, visits(game, it, 5))

    -- Turning a right angle at full acceleration takes the speed down to its cosine of 45 degrees.
    assert.is_true(extremes(game, 16, speed_of(it)) > 0.68 * 3)
    assert.same({}, game:of "arrived")
  end)

  test("can turn back at its ends, and pause at each point", function()
    local code = "return self:patrol(self.route, { pause = 2, back_and_forth = true })"
    local game, it = running(code, { route = SQUARE })
    assert.same({ 3, 4, 3, 2, 1, 2 }, visits(game, it, 6))

    game:play_until(function() return it.velocity:length() == 0 end)
    assert.near(2, game:play_until(function() return it.velocity:length() > 0 end), 2.5 / 60)
  end)

  test("goes on to the same point after a reload or a load", function()
    local game, it = running("return self:patrol(self.route)", { route = SQUARE })
    visits(game, it, 2)
    game:play(0.5)
    game:write("it", "{ run = function(self) self:patrol(self.route) end }")
    assert(game.world:reload())
    game:step(2)
    assert(game.world:load(game.world:save()))
    assert.same({ 1, 2 }, visits(game, it, 2))
  end)

  test("ends with false and a reason, if it has no points or cannot reach one", function()
    for _, points in ipairs { "nil", "{}", "{ { 51, 50 }, { 80, 50 } }" } do
      local game, it = running("return self:patrol(" .. points .. ")", nil, CHASM)
      finish(game, it)
      assert.same({ false, "unreachable" }, it.result)
    end
  end)

  test("of one point is a post, which the agent goes back to", function()
    local game, it = running "self:patrol { { 52, 50 } }"
    game:play(2)
    it:push({ 0, 10 }, 0.3)
    game:play(4)
    assert_at(it, 52, 50)
  end)
end)

describe("keeping a range", function()
  local function keeper(options, level)
    local game, it = running(("return self:keep_range(self.other, 5, 8, %s)"):format(options), nil, level)
    it.other = game.world:spawn { at = { 70, 50 }, speed = 2 }
    return game, it, function() return it:distance(it.other) end
  end

  test("closes in, stands while it is in range, backs off, and ends when the other is gone", function()
    local game, it, distance = keeper "nil"
    game:play(6)
    assert.equal(0, select(2, extremes(game, 2, speed_of(it))))
    assert.is_true(distance() >= 5 and distance() <= 8)

    -- It takes a moment to notice and to speed up, in which the other gains on it.
    it.other:set_destination { 40, 50 }
    assert.is_true(extremes(game, 17, distance) > 4.3)
    it.other:set_destination { 70, 80 }
    assert.is_true(select(2, extremes(game, 15, distance)) < 8.7)

    it.other:remove()
    finish(game, it, 0.1)
    assert.same({ false, "gone" }, it.result)
  end)

  test("goes round at full speed, either way, and stays in range", function()
    for _, way in ipairs { 1, -1 } do
      local game, it, distance = keeper(("{ circle = %d }"):format(way))
      game:play(7)
      local least_turn = extremes(game, 15, function()
        assert(distance() >= 5 and distance() <= 8)
        local out = (it.position - it.other.position):normalized()
        return way * out:rotated(90):dot(it.velocity)
      end)
      assert.is_true(least_turn > 2.9)
    end
  end)

  test("turns back at a wall", function()
    local game, it = keeper("{ circle = 1 }", { floors = { box(0, 0, 72, 100) } })
    game:play(6)
    local least, most = extremes(game, 30, function() return it.position.y end)
    assert.is_true(least < 45 and most > 55)
  end)

  test("reaches over a pit, but not through a wall", function()
    local game, it = keeper("nil", { floors = FIELD, pits = { box(64, 10, 68, 90) } })
    it:teleport { 63, 50 }
    game:play(2)
    assert_at(it, 63, 50)

    game, it = keeper("nil", { floors = FIELD, walls = { box(64, 45, 66, 55) } })
    it:teleport { 63, 50 }
    game:play(10)
    assert.is_true(it:can_see(it.other) and it:distance(it.other) >= 5 and it:distance(it.other) <= 8)
  end)

  test("settles in a range of no width", function()
    local game, it = running "return self:keep_range(self.other, 4, 4)"
    it.other = game:player(51.5, 50)
    game:play(5)
    assert.equal(0, select(2, extremes(game, 2, speed_of(it))))
    assert.near(4, it:distance(it.other), 0.15)
  end)
end)

describe("a dash", function()
  local DASH = "return self:dash({ 51, 50 }, 20, { speed = 40 })"

  test("goes its whole distance, past the point, in the time that its speed takes", function()
    local game, it = running(DASH)
    game:step(10)
    assert.near(40, it.velocity.x, 1e-4)
    assert.near(70, it.destination.x, 1e-9)
    assert.near(20 / 40 + 1 / 60, 10 / 60 + finish(game, it), 1e-9)
    assert.same({ true }, it.result)
    assert_at(game:play(1) and it, 70, 50, 1e-9)
  end)

  test("is stopped by a wall, a pit and a barred area", function()
    local lava = { name = "lava", shape = box(59, 0, 70, 100) }
    for x, level in pairs { [59.5] = WALLED, [54.5] = CHASM, [59] = { floors = FIELD, areas = { lava } } } do
      local game, it = running(DASH:gsub("51", 99), { costs = { lava = false } }, level)
      finish(game, it)
      assert.same({ false, "wall" }, it.result)
      assert_at(it, x, 50)

      -- It is not so near that it gets through at the next try.
      assert(game.world:load(game.world:save()))
      assert_at(game:play(1) and it, x, 50)
      assert.is_nil(game.world:area_at(it.position))
    end
  end)

  test("does not swerve, and gives the body that it runs into at any speed", function()
    for _, speed in ipairs { 5, 5000 } do
      local game, it = running(DASH:gsub("40", speed), nil)
      local victim = game:player(60, 50.6)
      game:player(55, 51.01)
      finish(game, it)
      assert.same({ false, "body", victim }, it.result)
      assert_at(it, 60 - 0.8, 50)
    end
  end)

  test("passes under a body on the floor above", function()
    local game, it = running(DASH, nil, { floors = { deck(0, 100, 0), deck(55, 65, 3) } })
    game.world:spawn { at = { 60, 50, 3 } }
    finish(game, it)
    assert.same({ true }, it.result)
  end)

  test("leads a driven body by its desired velocity, and ends if the host does not follow", function()
    local function drive(level, follows)
      local game, it = running(DASH, { driven = true }, level)
      game:play_until(function()
        if follows then it:set_position(it.position + it.desired_velocity / game.rate) end
        return it.result
      end)
      return it
    end

    assert_at(drive(nil, true), 70, 50)
    local stopped = drive(WALLED, true)
    assert.same({ false, "wall" }, stopped.result)
    assert_at(stopped, 59.5, 50)
    assert.same({ false, "blocked" }, drive(nil, false).result)
  end)
end)

describe("a push", function()
  test("takes a body just so far, and its move goes on afterwards", function()
    local game, it = running "return self:move_to { 55, 50 }"
    game:play(0.5)
    local from = it.position
    it:push({ 0, 12 }, 0.255)
    game:step(16)
    assert_at(it, from.x, from.y + 12 * 0.255, 1e-9)

    finish(game, it)
    assert.same({ true }, it.result)
    assert_at(it, 55, 50)
  end)

  test("is stopped by walls, pits and bodies, and a body with no move stays where it ends", function()
    for x, level in pairs { [59.5] = WALLED, [54.5] = CHASM, [69] = { floors = FIELD } } do
      local game = empty(level)
      local it = game:spawn()
      game:player(70, 50)
      it:push({ 900, 0 }, 0.1)
      game:play(3)
      assert_at(it, x, 50)
    end
  end)

  test("is a driven body's desired velocity", function()
    local game = empty()
    local player = game:player(50, 50)
    player:push({ 0, 10 }, 0.5)
    for _ = 1, 60 do
      game:step()
      player:set_position(player.position + player.desired_velocity / game.rate)
    end
    assert_at(player, 50, 55, 1e-4)
  end)
end)

describe("a gaze", function()
  local WATCHER = [[{ start = "Watch", states = {
    Watch = { enter = function(self) self:look_at(self.other) end }, Ignore = {} } }]]

  local function error_of_gaze(agent, point)
    return 1 - agent.facing:dot((point - agent.position):normalized())
  end

  test("keeps to an agent while both walk, until its state is left", function()
    local game, it = rig.one(WATCHER, nil, { edition = 2 })
    it.other = game.world:spawn { at = { 50, 40 } }
    it.other:set_destination { 20, 40 }
    it:set_destination { 90, 50 }
    game:play(1)
    assert(game.world:load(game.world:save()))
    local _, worst = extremes(game, 2, function() return error_of_gaze(it, it.other.position) end)
    assert.is_true(worst < 1e-4)

    it:go "Ignore"
    assert.near(1, game:play(1) and it.facing.x, 1e-6)
  end)

  test("of the host's keeps to a point until nil, also on a driven body", function()
    local game = empty()
    local player = game:player(50, 50)
    player:look_at { 50, 0 }
    local function walk()
      for _ = 1, 60 do
        player:set_position(player.position + vec(0.05, 0))
        game:step()
      end
    end

    walk()
    assert.near(0, error_of_gaze(player, vec(50, 0, 0)), 1e-6)
    player:look_at(nil)
    walk()
    assert.near(1, player.facing.x, 1e-6)
  end)
end)

describe("pace", function()
  -- Each timer logs once, after a second of the agent's own.
  local TIMED = [[{ start = "A", on = { poke = function(self) self:log "poked" end }, states = {
    A = { when.after(0.25):go "B" },
    B = { when.after(0.25):go "C" },
    C = { when.test(function() return true end):held(0.5):go "D" },
    D = function(self) self:log "rules" end },
    function(self) for _ = 1, 100 do wait(0.01) end self:log "waits" end,
    function(self) wait(when.after(1)) self:log "after" end,
    function(self) skulk.race(function() wait(when.event "never", 1) end) self:log "timeout" end,
  }]]

  test("scales every timer, and the body's walk", function()
    local plain_game, plain = running "return self:move_to { 56, 50 }"
    local plain_seconds = finish(plain_game, plain)

    for _, pace in ipairs { 0.25, 3 } do
      local game, it = rig.one(TIMED, nil, { edition = 2 })
      game:step()
      it:set_pace(pace)
      game:play(1 / pace + 0.1)
      assert.equal(4, #game:of "log")
      for _, event in ipairs(game:of "log") do
        assert.near(1 / pace, event.time - 1 / 60, 1.01 / 60, event.message)
      end

      game, it = running("self:set_pace(self.k) return self:move_to { 56, 50 }", { k = pace })
      assert.near(plain_seconds / pace, finish(game, it), 0.1)
    end
  end)

  test("for a time gives way to the lasting pace, also after a load", function()
    local game, it = running [[
      self:set_pace(2)
      self:set_pace(0, 1.5)
      wait(1)
      return self.current_pace]]
    game:play(1)
    assert(game.world:load(game.world:save()))
    assert.equal(0, it.current_pace)

    assert.near(1 / 60 + 1 / 2 + 1 / 2, finish(game, it), 1e-9)
    assert.same({ 2 }, it.result)
  end)

  test("of 0 freezes timers, the body and its pushes, while handlers run", function()
    local game, it = rig.one(TIMED, nil, { edition = 2 })
    it:set_destination { 50, 60 }
    game:play(0.1)
    local position, facing, state_time = it.position, it.facing, it.state_time

    it:set_pace(0)
    it:push({ 10, 0 }, 0.1)
    it:send "poke"
    game:play(40)
    assert.same({ position, facing, vec(0, 0, 0) }, { it.position, it.facing, it.velocity })
    assert.equal(0, it.current_pace)
    assert.near(state_time, it.state_time, 1e-9)
    assert.equal("poked", game:log())

    it:set_pace(1)
    assert.near(position.x + 1, game:play(0.1) and it.position.x, 1e-6)
    game:play(5)
    assert_at(it, 50, 60)
    assert.equal(5, #game:of "log")
  end)
end)

describe("a body that flies", function()
  local FLY = "self:set_flying(true) return self:move_to { 80, 50 }"

  test("crosses pits, barred areas and walkers in a straight line", function()
    local lava = { name = "lava", shape = box(68, 10, 72, 90), cost = 9 }
    local level = { floors = FIELD, pits = CHASM.pits, areas = { lava } }
    local game, it = running(FLY, { costs = { lava = false } }, level)
    local walker = game.world:spawn { at = { 52, 50 } }
    assert.equal(0, select(2, extremes(game, 10.5, function() return math.abs(it.position.y - 50) end)))
    assert.same({ true }, it.result)
    assert_at(walker, 52, 50, 0)
  end)

  test("finds its way round walls and obstacles, those over a pit too", function()
    local game, it = running(FLY, nil, { floors = FIELD, pits = CHASM.pits, walls = { box(58, 45, 59, 55) } })
    game:step()
    game.world:add_obstacle(box(58.5, 40, 62, 58))

    -- The same level without its pit has the same shortest way.
    local floored = empty { floors = FIELD, walls = { box(58, 45, 59, 55), box(58.5, 40, 62, 58) } }
    local shortest = floored.world:path({ 50, 50 }, { 80, 50 }, { radius = 0.5 }).length
    assert.near(shortest, game:step(10) and it.remaining + it:distance { 50, 50 }, 0.1)
    assert.near(shortest / 3, finish(game, it), 0.5)
    assert.same({ true }, it.result)
  end)

  test("lands on the nearest floor that it could fly to", function()
    local game = empty { floors = FIELD, pits = CHASM.pits, walls = { box(55, 0, 55.2, 100) } }
    local it = game:spawn(nil, { at = { 70, 50 } })
    it:set_flying(true)
    it:teleport { 56, 50 }
    assert(game.world:load(game.world:save()))
    assert.is_true(it.is_flying)
    assert_at(game:step() and it, 56, 50)

    it:set_flying(false)
    assert_at(it, 65.5, 50, 0.7)
  end)

  test("crosses a gap between raised floors, and keeps to its own storey", function()
    local floors = { deck(0, 100, 0), deck(40, 55, 4), deck(65, 90, 4) }
    local level = { floors = floors, pits = { deck(55, 65, 4) } }
    local game, it = running(FLY:gsub("80, 50", "80, 50, 4"), { at = { 50, 50, 4 } }, level)
    assert.same({ 4, 4 }, { extremes(game, 11, function() return it.position.z end) })
    assert.same({ true }, it.result)
  end)
end)

describe("the questions", function()
  test("`sweep` gives where a dash would stop, and `area_at` the area of that storey", function()
    local world = empty(WALLED).world
    assert.near(60 - 2, world:sweep({ 50, 50 }, { 90, 50 }, 2).x, 0.02)
    assert.is_nil(world:sweep({ 50, 28 }, { 90, 28 }, 1.9))
    assert.is_not_nil(world:sweep({ 50, 28 }, { 90, 28 }, 2.1))
    assert.equal(61, world:sweep({ 61, 50 }, { 90, 50 }, 1).x)

    local carpet = { name = "carpet", shape = deck(56, 60, 3) }
    world = empty({ floors = { deck(0, 100, 0), deck(55, 65, 3) }, areas = { carpet } }).world
    assert.equal("carpet", world:area_at { 58, 50, 3 })
    for _, point in ipairs { { 58, 50 }, { 62, 50, 3 }, { 58, 61, 3 } } do
      assert.is_nil(world:area_at(point))
    end
  end)

  test("`positions` fills a table, and cuts it to length", function()
    local game = empty()
    local first, second = game:player(1, 2, "A"), game:player(3, 4, "B")
    game:spawn(nil, { at = false, tag = "B" })

    local list = game.world:positions()
    assert.same({ first.id, 1, 2, 0, second.id, 3, 4, 0 }, list)
    assert.equal(list, game.world:positions("B", list))
    assert.same({ second.id, 3, 4, 0 }, list)
    assert.same({}, game.world:positions "C")
  end)

  test("a spawn takes a facing, from a host and from a script", function()
    local game, it = running "return self.world:spawn({ at = { 5, 5 }, facing = { 0, -3 } }).facing"
    assert.equal(vec(0, -1, 0), game:step() and it.result[1])
    assert.near(0.6, game:spawn(nil, { facing = vec(3, 4) }).facing.x, 1e-6)
    rig.raises(function() game:spawn(nil, { facing = { 0, 0 } }) end, '"facing" must be a direction')
  end)

  test("`dt`, `destination`, `remaining`, `link` and `fault` tell how things stand", function()
    local bridge = { name = "bridge", from = { 54, 60 }, to = { 66, 60 } }
    local level = { floors = FIELD, pits = CHASM.pits, links = { bridge } }
    local game, it = running("self.dt = self.world.dt self:move_to { 80, 50 } error 'oops'", nil, level)
    assert.same({ nil, 0 }, { it.destination, it.remaining })

    game:step(2)
    assert.same({ 1 / 60, vec(80, 50, 0) }, { it.dt, it.destination })
    assert.near(game.world:path(it.position, { 80, 50 }, { radius = 0.5 }).length, it.remaining, 0.01)
    game:play_until(function() return it.link end)
    assert.equal("bridge", it.link)

    game.allows_errors = true
    game:play_until(function() return it.fault end)
    assert.is_nil(it.link)
    rig.contains(it.fault, "it.lua:1: oops")
  end)
end)
