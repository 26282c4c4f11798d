-- `explain`: its verdicts against what the rules then do, and against figures that are worked out here.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT" or 1)
local WALLED = { floors = { skulk.box(0, 0, 100, 100) }, walls = { skulk.box(54, 45, 55, 55) } }

local ORC = [[{
  params = { reach = 1.2, ammunition = 0, asked = 0 },
  start = "Chase",
  states = {
    Chase = {
      when.all(
        when.within "reach",
        when.test(function(self) self.asked = self.asked + 1; return self.ammunition > 0 end)
      ):go "Attack",
    },
    Attack = {},
  },
}]]

local function one(behaviour, fields)
  local game, agent = rig.one(behaviour, fields, { edition = 2, level = WALLED })
  game:play(0.1)
  return game, agent
end

local function with_rule(condition, fields)
  return one(('{ start = "A", states = { A = { (%s):go "B" }, B = {} } }'):format(condition), fields)
end

local function with_track(code, fields)
  return one(('{ start = "A", states = { A = function(self) %s end } }'):format(code), fields)
end

test("an orc that does not attack says which part stops it, and why", function()
  local game, orc = one(ORC)
  local rule = orc:explain()[1]
  assert.same({ 'all(within("reach"), test())', false, "no target", "Attack", "Chase" },
    { rule.text, rule.holds, rule.why, rule.go, rule.state })
  local unasked = rule.parts[2]
  assert.same({ "not asked yet", false, "it.lua:8" }, { unasked.why, unasked.known, unasked.where })

  local player = game:player(51.3, 50)
  orc.target = player
  assert.equal("1.30 > 1.2", orc:explain()[1].parts[1].why)

  player:set_position { 51.1, 50 }
  game:play(0.1)
  local asked, parts = orc.asked, orc:explain()[1].parts
  assert.same({ true, "1.10 <= 1.2" }, { parts[1].holds, parts[1].why })
  assert.same({ false, true, "it last gave false" }, { parts[2].holds, parts[2].known, parts[2].why })
  assert.is_true(asked > 0)
  assert.equal(asked, orc.asked)

  player:remove()
  assert.equal("the target is gone", orc:explain()[1].why)
end)

test("sight says whether the range, a wall or the field of view is to blame", function()
  local game, guard = with_rule('when.sees("Player", 10)', { fov = 90 })
  assert.equal("nobody in play has that tag", guard:explain()[1].why)

  local player = game:player(70, 50)
  for place, why in pairs {
    [{ 70, 50 }] = "#2: 20.00 > 10",
    [{ 57, 50 }] = "#2: a wall is between",
    [{ 47, 50 }] = "#2: outside the field of view",
    [{ 53, 50 }] = "#2: 3.00 <= 10",
  } do
    player:set_position(place)
    assert.equal(why, guard:explain()[1].why)
  end
end)

test("a sense that is aware of nobody says why it does not see the nearest", function()
  local game, guard = one [[{
    senses = { foe = { tags = "Player", sight = 10, fov = 90 } },
    start = "A", states = { A = { when.aware("foe"):go "B" }, B = {} },
  }]]
  assert.equal("aware of nobody; nobody in play has the sense's tags", guard:explain()[1].why)

  local player = game:player(70, 50)
  for place, why in pairs {
    [{ 70, 50 }] = "#2: 20.00 > 10",
    [{ 57, 50 }] = "#2: a wall is between",
    [{ 47, 50 }] = "#2: outside the field of view",
    [{ 53, 50 }] = "#2: in sight, but not noticed yet",
  } do
    player:set_position(place)
    assert.equal("aware of nobody; " .. why, guard:explain()[1].why)
  end
end)

test("a body that is too wide for the only door gives its radius, and no way left to go", function()
  local walls = { skulk.box(54, 0, 55, 49.5), skulk.box(54, 50.5, 55, 100) }
  local game, ogre = rig.one(
    "{ function(self) wait(when.near('Player', 50)) self:follow(self.target) end }",
    { radius = 0.9 },
    { edition = 2, level = { floors = WALLED.floors, walls = walls } }
  )
  game:player(65, 50)
  game:play(6)
  assert.equal("its goal is out of reach at radius 0.9", ogre:explain()[1].why)
end)

test("timers and fields give their figures", function()
  local game, agent = with_rule(
    [[when.any(when.after(5), when.below("health", 30), when.is("mood", "calm"),
      when.above("health", 9):held(4))]],
    { health = 80, mood = "cross" }
  )
  game:play(1)
  local reasons = {}
  for i, part in ipairs(agent:explain()[1].parts) do
    reasons[i] = part.why
  end
  local elapsed = ("%.2f"):format(agent.state_time)
  assert.same({ elapsed .. " s of 5", "80 >= 30", 'mood is "cross"' }, { table.unpack(reasons, 1, 3) })
  assert.matches("^1%.%d%d s of 4$", reasons[4])
end)

test("a wait gives its line, its branches and the answer of its test", function()
  local _, agent = with_track [[
    skulk.race(
      function() self:act "roar" end,
      function() wait(when.all(when.test(function() return true end), when.event "go")) end)]]
  local race = agent:explain()[1]
  assert.same({ "race", 2 }, { race.text, #race.parts })
  assert.same({ "the host has not finished it", "it.lua:2" }, { race.parts[1].why, race.parts[1].where })
  assert.equal("it last gave true", race.parts[2].parts[1].why)
  assert.equal("no such event has come", race.parts[2].why)
end)

test("a move says what it waits for, and why it failed", function()
  local code = "self:move_to { 30, 50 }; self:move_to { 54.5, 50 }; wait(99)"
  local game, agent = with_track(code, { speed = 0 })
  assert.equal("its speed is 0; 20.00 to go", agent:explain()[1].why)

  agent.speed = 20
  game:play(0.3)
  assert.equal(("on its way; %.2f to go"):format(agent.position.x - 30), agent:explain()[1].why)

  -- Without its speed, it stops where it is.
  local stopped_at = agent.position.x
  agent.speed = 0
  game:play(1)
  assert.near(stopped_at, agent.position.x, 0.01)

  agent.speed = 20
  game:play(6)
  assert.equal("its last move", agent:explain()[2].text)
  assert.matches("^unreachable", agent:explain()[2].why)
end)

test("a move that stands still on purpose says so", function()
  local _, guard = with_track "self:patrol({ { 50, 50 }, { 40, 50 } }, { pause = 5 })"
  assert.matches("^it pauses at a point", guard:explain()[1].why)

  local game, archer = with_track "self:keep_range(self.world:spawn { at = { 45, 50 } }, 4, 6); wait(99)"
  game:play(0.5)
  assert.matches("^it is in range", archer:explain()[1].why)
end)

---Plays until one of the agents gives a reason that matches, and returns that agent and the match.
local function await_reason(game, agents, pattern)
  for _ = 1, 200 do
    game:play(0.05)
    for _, agent in ipairs(agents) do
      local verdict = agent:explain()[1]
      local match = verdict and verdict.why:match(pattern)
      if match then return agent, match end
    end
  end
  error("nobody has said " .. pattern)
end

test("a body in a passage says that it waits for its turn, or to whom it gives way", function()
  local floors = { skulk.box(0, 0, 10, 10), skulk.box(10, 4.3, 20, 5.7), skulk.box(20, 0, 30, 10) }
  local function meet(first_x, second_x)
    local game = rig.new({}, { edition = 2, level = { floors = floors } })
    local east, west = game.world:spawn { at = { first_x, 5 } }, game.world:spawn { at = { second_x, 5 } }
    east:set_destination { 28, 5 }
    west:set_destination { 2, 5 }
    return game, east, west
  end

  -- The one that is still outside waits.
  local game, east, west = meet(12, 27)
  assert.equal(west, (await_reason(game, { east, west }, "waits for its turn")))

  -- Of two that meet inside, one backs out.
  game, east, west = meet(13, 17)
  local yielder, id = await_reason(game, { east, west }, "giving way to #(%d+)")
  assert.equal((yielder == east and west or east).id, tonumber(id))
end)

test("a faulted agent gives its error, a removed one nothing, and a script is refused", function()
  local game, agent = with_track "wait(0.5); self:explain()"
  game.allows_errors = true
  game:play(1)
  assert.matches("it.lua:1: cannot explain an agent from a script", agent:explain()[1].why, 1, true)
  agent:remove()
  assert.same({}, agent:explain())
end)

local LEAVES = {
  'when.near("Player", 6)', 'when.sees("Player", 8)', "when.within(5)", "when.beyond(4)", "when.hidden()",
  "when.visible()", "when.reaches(7)", 'when.below("n", 5)', 'when.above("n", 3)', 'when.is "flag"',
}

local function random_condition(depth)
  local kind = depth > 0 and math.random(4) or 4
  if kind == 4 then return LEAVES[math.random(#LEAVES)] end
  if kind == 3 then return ("when.no(%s)"):format(random_condition(depth - 1)) end
  local first, second = random_condition(depth - 1), random_condition(depth - 1)
  return ("when.%s(%s, %s)"):format(kind == 1 and "any" or "all", first, second)
end

test("on random conditions, a rule fires in the next step just when its verdict says so", function()
  math.randomseed(21)
  local counts = { [true] = 0, [false] = 0 }
  for _ = 1, 40 * EFFORT do
    local condition = random_condition(3)
    local text = '{ start = "A", states = { A = { when.all(when.is "armed", %s):go "B" }, B = {} } }'
    local game, agent = one(text:format(condition), { n = 0, fov = 150 })
    local player = game:player(0, 0)
    for _ = 1, 8 do
      player:set_position { 50 + math.random() * 16 - 8, 50 + math.random() * 10 - 5 }
      agent.target = math.random(4) > 1 and player or nil
      agent.n, agent.flag, agent.armed = math.random(8), math.random(2) == 1, true

      local hash, holds = game.world:hash(), agent:explain()[1].holds
      assert.equal(hash, game.world:hash())
      game.world:step(1 / 60)
      assert.equal(holds, agent.state == "B", condition)
      counts[holds] = counts[holds] + 1

      agent.armed = false
      agent:go "A"
    end
    game.world:close()
  end
  assert.is_true(counts[true] > 50 and counts[false] > 50)
end)

test("explaining everybody in every step changes no run", function()
  for _, scene in ipairs { "squad", "stealth" } do
    local hashes = {}
    for _, explains in ipairs { false, true } do
      local world <close> = skulk.scene(("scripts/scenes/%s.lua"):format(scene), { watch = false })
      for _ = 1, 200 do
        world:step(1 / 30)
        for _, agent in ipairs(explains and world:find() or {}) do
          for _, verdict in ipairs(agent:explain()) do assert(verdict.why ~= "") end
        end
      end
      hashes[explains] = world:hash()
    end
    assert.equal(hashes[false], hashes[true])
  end
end)

test("drawing changes no run, and a wrong option is named", function()
  local code = [[while true do
    if self.draws then %s end
    self:move_to { math.random(40), 20 } end]]
  local drawing = [[self:draw "hi"; self:draw({ self, { 1, 2 } }, { colour = "red" })
    self:draw(skulk.circle(1, 1, 2))]]
  local hashes = {}
  for _, draws in ipairs { false, true } do
    local game, agent = with_track(code:format(drawing), { speed = 50 })
    agent.draws = draws
    game:play(3)
    agent.draws = false
    hashes[draws] = game.world:hash()
    assert.error_matches(function() agent:draw("x", { color = "red" }) end, "colour")
    assert.error_matches(function() agent:draw("x", { colour = "puce" }) end, '"puce"; expected "#rrggbb"')
    assert.error_matches(function() agent:draw(true) end, "what is drawn")
  end
  assert.equal(hashes[false], hashes[true])
end)

test("a world listens at one address", function()
  local world <close> = skulk.world { level = rig.FIELD }
  local listens, address = pcall(world.listen, world)
  if not listens and address:find "has no sockets" then return pending "listening needs sockets" end

  assert.matches("^[1-9]%d*:" .. ("%x"):rep(24) .. "$", address)
  assert.equal(address, world:listen())
  assert.error_matches(function() world:listen(70000) end, "the port is 70000")

  world:stop_listening()
  assert.equal("0:opensesame", world:listen { socket = false, token = "opensesame" })
end)

test("a world relays nothing to a stranger", function()
  local world <close> = skulk.world { level = rig.FIELD }
  assert.equal("0:opensesame", world:listen { socket = false, token = "opensesame" })
  local greeting = string.pack("<s4", "\0SKULKDBG" .. string.pack("<I4s4", 1, "guesswork\0"))
  assert.same({ "", true }, { world:relay(greeting) })
  world:step(0)

  local reply, is_welcome = world:relay()
  assert.matches("the token is not this game's", reply)
  assert.is_false(is_welcome)
end)
