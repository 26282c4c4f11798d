-- The options of conditions, the conditions on fields, the params of states, and the order of events.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box = skulk.box

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local MORTAL = '{ start = "Alive", states = { Alive = {}, Dead = { final = true } } }'

-- Agents are spawned at (50, 50), with a thin wall to their east and a pit to their west.
local LEVEL = {
  floors = rig.FIELD.floors,
  walls = { box(51, 45, 51.2, 55) },
  pits = { box(45, 0, 46, 100) },
  areas = { { name = "mud", shape = box(60, 60, 70, 70) } },
}

local function ruled(condition, spawn)
  local behaviour = ('{ start = "A", states = { A = { %s:go "B" }, B = {} } }'):format(condition)
  local r, it = rig.one(behaviour, spawn, { level = LEVEL, edition = 2 })
  r:write("mortal", MORTAL)
  return r, it
end

---Checks that the rule sleeps for a while, and fires in the step after `change`.
local function fires_after(r, it, change)
  assert.equal("A", r:play(0.2) and it.state)
  change()
  assert.equal("B", r:step() and it.state)
end

describe("near and sees", function()
  test("take a list of tags, as find and within do", function()
    local r, it = ruled 'when.near({ "Cat", "Dog", "Cat" }, 5)'
    local cat, cow = r:player(50, 58, "Cat"), r:player(50, 51, "Cow")
    local dog
    fires_after(r, it, function() dog = r:player(50, 46, "Dog") end)
    assert.equal(dog, it.target)
    assert.same({ cat, dog }, r.world:find { "Dog", "Cat", "Dog", "Bat" })
    assert.same({ cow, dog }, r.world:within({ 50, 50 }, 6, { "Dog", "Cat", "Cow" }))
  end)

  test("put the agent into a field or nowhere, and leave the target alone", function()
    local r, it = ruled [[when.all(when.near("Bomb", 5, { into = "threat" }),
      when.near("Cat", 5, { into = false }),
      when.any(when.near("Dog", 5, { into = "pet" }), when.near("Cow", 5, { into = "pet" }):held(0)))]]
    local prey, bomb, dog = r:player(1, 1), r:player(50, 52, "Bomb"), r:player(50, 53, "Dog")
    it.target = prey
    r:player(50, 49, "Cow")
    assert.is_nil(r:step() and it.threat)
    fires_after(r, it, function() r:player(50, 47, "Cat") end)
    assert.same({ prey, bomb, bomb, dog }, { it.target, it.threat, it.cause, it.pet })
  end)

  test("ask `where` only about those in range and sight, nearest first", function()
    local r, it = ruled [[when.sees("Player", 5, { where = function(self, other)
      self:log(other.id); return other.hurt end })]]
    local far, near = r:player(50, 54), r:player(50, 48)
    r:player(52, 50).hurt, r:player(50, 56).hurt = true, true
    assert.equal("3 2", r:step():log())
    far.hurt = true
    assert.equal(far, r:step() and it.target)
    assert.is_nil(near.hurt)
  end)

  test("survive a `where` that spawns, removes and searches", function()
    local r, it = ruled [[when.near("Player", 9, { where = function(self, other)
      for _, each in ipairs(self.world:within(self.position, 3.5, "Player")) do each:remove() end
      for i = 1, 50 do self.world:spawn { at = { 80, i }, tag = "Player", radius = 0 } end
      return other.exists end })]]
    r:player(50, 52)
    r:player(50, 53)
    assert.equal(r:player(50, 54), r:step() and it.target)
  end)

  test("find a body with `final`, and only then", function()
    local r, it = ruled 'when.sees("Guard", 5, { final = true, into = "body" })'
    local victim = r:spawn("mortal", { at = { 50, 53 }, tag = "Guard" })
    fires_after(r, it, function() victim:go "Dead" end)
    assert.equal(victim, it.body)
    assert.same({}, r.world:find "Guard")
  end)

  test("find a vacant slot as soon as it has room", function()
    local r, it = ruled 'when.near("Bench", 9, { vacant = "seat" })'
    local bench, sitter = r:player(50, 52, "Bench"), r:player(1, 1)
    assert(sitter:occupy(bench, "seat"))
    fires_after(r, it, function() sitter:vacate(bench, "seat") end)
  end)

  test("by path pass over what is beyond a pit, and what is far round a wall", function()
    local r, it = ruled 'when.near("Player", 8, { by = "path" })'
    r:player(44, 50)
    r:player(52, 50)
    local crate = r.world:add_obstacle(box(46, 55, 60, 56))
    local walkable = r:player(50, 57)
    fires_after(r, it, function() crate:remove() end)
    assert.equal(walkable, it.target)
  end)

  test("by path cross a pit for one that flies", function()
    local r, it = ruled 'when.near("Player", 8, { by = "path" })'
    r:player(44, 50)
    fires_after(r, it, function() it:set_flying(true) end)
  end)

  test("by path take turns where a one-way link keeps them from sharing a search", function()
    local level = { floors = rig.FIELD.floors, walls = { box(49, 0, 50, 100) } }
    level.links = { { from = { 48, 50 }, to = { 51, 50 }, both_ways = false } }
    for i = 0, 99 do
      table.insert(level.walls, box(20 + i % 10 * 6, 21 + i // 10 * 6, 21 + i % 10 * 6, 22 + i // 10 * 6))
    end
    local script = '{ run = function() wait(when.near("Player", 25, { by = "path" })) end }'
    local r = rig.new({ it = script }, { level = level })
    r:player(47, 52)
    local hunters = {}
    for i = 1, 40 do
      hunters[i] = r:spawn("it", { at = { i <= 30 and 52 or 46, 40 + i / 2 }, driven = true })
    end

    -- Those in the east cannot get back, so they go on searching, and would use up each step's work.
    assert.is_nil(r:step() and hunters[40].target)
    r:play_until(function() return hunters[40].target end, 0.5)
    assert.is_nil(r:play(0.1) and hunters[1].target)
  end)

  test("by path choose the one with the shortest path, among random walls", function()
    local detours = 0
    for seed = 1, 6 * EFFORT do
      math.randomseed(seed)
      local level = { floors = { box(0, 0, 40, 40) }, walls = {} }
      for i = 1, 14 do
        local x, y = math.random() * 36, math.random() * 36
        level.walls[i] = i % 2 == 0 and box(x, y, x + 12, y + 0.5) or box(x, y, x + 0.5, y + 12)
      end
      local script = '{ run = function(self) wait(when.near("Prey", 15, { by = "path" }), 0) end }'
      local r = rig.new({ it = script }, { level = level, seed = seed })
      local world, hunters = r.world, {}
      for i = 1, 12 do
        hunters[i] = r:spawn("it", { at = world:random_point(0.6), driven = true })
        if i <= 1 + seed % 3 * 5 then
          world:spawn { at = world:random_point(0.6), tag = "Prey", driven = true }
        end
      end

      r:step()
      for _, hunter in ipairs(hunters) do
        local best, least = nil, 15
        for _, prey in ipairs(world:find "Prey") do
          local path = world:path(hunter.position, prey.position, { radius = 0.5 })
          if path.complete and path.length < least then
            best, least = prey, path.length
          end
        end
        assert.equal(best, hunter.target)
        if best ~= world:within(hunter.position, 15, "Prey")[1] then detours = detours + 1 end
      end
    end
    assert.is_true(detours > 4)
  end)
end)

describe("the conditions on a target", function()
  test("reaches needs range and no wall, but no facing; visible needs facing", function()
    local r, it = ruled("when.reaches(2)", { fov = 10 })
    it.target = r:player(51.7, 50)
    fires_after(r, it, function() it.target:set_position { 48.5, 50 } end)

    r, it = ruled("when.visible()", { fov = 100 })
    it.target = r:player(50, 70)
    fires_after(r, it, function() it.target:set_position { 50.9, 50 } end)
    assert.is_true(it:can_see { 50.8, 50 })
    assert.is_false(it:can_see { 53, 50 } or it:can_see { 48, 50 })
  end)

  test("ask about the agent or the point in the field that `of` names", function()
    for _, condition in ipairs { "within(3, %s)", "reaches(3, %s)", "visible(%s)", "no(when.hidden(%s))" } do
      local r, it = ruled("when." .. condition:format '{ of = "threat" }', { threat = false })
      it.target = r:player(50, 51)
      assert.equal("A", r:step() and it.state)
      it.threat = r:player(55, 50)
      fires_after(r, it, function() it.threat = skulk.vec(50, 52) end)
    end
  end)

  test("notice in the next step that the agent in `of` has gone", function()
    for _, leave in ipairs { function(other) other:remove() end, function(other) other:go "Dead" end } do
      local r, it = ruled 'when.beyond(50, { of = "threat" })'
      it.threat = r:spawn("mortal", { at = { 50, 52 } })
      fires_after(r, it, function() leave(it.threat) end)
    end
  end)
end)

test("below, above and is wake on an assignment, and inside on a step into the area", function()
  for condition, change in pairs {
    ['when.below("health", -1)'] = function(it) it.health = -1.5 end,
    ['when.below("health", "floor")'] = function(it) it.floor = 0 end,
    ['when.above("health", -1)'] = function(it) it.health = 0 end,
    ['when.above("acceleration", 13)'] = function(it) it.speed = 4 end,
    ['when.is("angry")'] = function(it) it.angry = 0 end,
    ['when.is("mood", "cross")'] = function(it) it.mood = "cross" end,
    ['when.is("floor", 2)'] = function(it) it.floor = 2.0 end,
    ['when.is("mood", false)'] = function(it) it.mood = false end,
    ['when.is("target")'] = function(it) it.target = it end,
    ['when.no(when.is "mood")'] = function(it) it.mood = false end,
    ['when.inside("mud")'] = function(it) it:teleport { 60.1, 65 } end,
  } do
    local spawn = { health = -1, floor = -1, angry = false, mood = "calm", at = { 59.9, 65 } }
    local r, it = ruled(condition, spawn)
    fires_after(r, it, function() change(it) end)
  end

  local r, it = rig.one [[{ start = "A", when.is("state", "B"):go "C",
    states = { A = { when.after(0.1):go "B" }, B = {}, C = {} } }]]
  assert.equal("C", r:step(7) and it.state)

  r, it = ruled 'when.above("state_time", 0.5)'
  assert.near(0.5, r:play_until(function() return it.state == "B" end), 2.1 / 60)
end)

test("a wrong option or field is an error that names it, and what would be right", function()
  for condition, words in pairs {
    ['when.near("A", 1, { intoo = "x" })'] = 'did you mean "into"',
    ['when.near("A", 1, { colour = 1 })'] = "vacant",
    ['when.near("A", 1, { by = "air" })'] = 'expected "path"',
    ['when.near("A", 1, { into = true })'] = "expected a field's name, or false",
    ['when.near("A", 1, { into = "position" })'] = "cannot hold an agent",
    ['when.near("A", 1, { into = "x", claim = true })'] = '"claim" cannot go with "into"',
    ["when.near({}, 1)"] = "expected 1 to 64",
    ['when.within(1, { into = "x" })'] = "of",
    ['when.is("x", {})'] = "expected a boolean",
    ['when.aware("x", 2)'] = "from 0 to 1",
  } do
    rig.raises(function() ruled(condition) end, "it.lua:1", words)
  end
  rig.contains(ruled('when.below("helth", 1)'):fault(1), 'below("helth", 1) needs a number')
  rig.contains(ruled('when.hidden { of = "speed" }'):fault(1), 'hidden(of "speed") needs an agent')
end)

describe("the params of a state", function()
  local PACED = [[{ params = { speed = 1, a = "root", b = "root" }, start = "Out", states = { Out = {},
    Outer = { params = { a = "outer", b = "outer", speed = %d, tag = "Runner" }, start = "Inner", states = {
      Inner = { params = { b = "inner" }, enter = function(self) self:log(self.b) end } } } } }]]

  test("come after the agent's own values, and before its spawn's and outer states'", function()
    local r, it = rig.one(PACED:format(5), { a = "spawn" })
    assert.same({ "spawn", "root" }, { r:step() and it.a, it.b })
    it:go "Inner"
    assert.same({ "outer", "inner", "inner" }, { it.a, it.b, r:log() })
    it.b = "own"
    assert.equal("own", it.b)
    it:remove()
    assert.equal("outer", r:step() and it.a)
  end)

  test("steer the body while the state lasts, through a reload and a load", function()
    local r, it = rig.one(PACED:format(5), { at = { 5, 5 } })
    r:step()
    it:set_destination { 95, 5 }
    local function pace() return r:play(1) and it.velocity:length() end

    it:go "Outer"
    assert.near(5, pace(), 1e-3)
    r:write("it", PACED:format(7))
    assert(r.world:reload())
    assert.near(7, pace(), 1e-3)
    assert(r.world:load(r.world:save()))
    assert.near(7, pace(), 1e-3)
    assert.same({ it }, r.world:find "Runner")

    it:go "Out"
    assert.near(1, r:play(1) and pace(), 1e-3)
    assert.same({}, r.world:find "Runner")
  end)

  test("set a sense's numbers from the first step on", function()
    local r, it = rig.one [[{ edition = 2, params = { sight = 9 }, start = "Asleep",
      senses = { foe = { tags = "Player", sight = "sight", fill = 0 } },
      states = { Asleep = { params = { sight = 0 } }, Awake = {} } }]]
    local player = r:player(52, 50)
    assert.is_nil(r:play(0.1) and it:recall "foe")
    it:go "Awake"
    assert.equal(player, r:step() and it:recall("foe").agent)
  end)
end)

describe("in edition 2, the events of one step", function()
  local function after_events(behaviour, events, edition)
    local r, it = rig.one(behaviour, nil, { edition = edition or 2 })
    r:step()
    for name in events:gmatch "%S+" do
      it:send(name)
    end
    return r:step(), it
  end

  test("do what they would if each came in a step of its own", function()
    local NAMES = { "a", "b", "c", "d" }
    local WAYS = {
      'when.event("%s"):go "S%d"',
      'when.any(when.event "never", when.event "%s"):go "S%d"',
      'function() wait(when.event "%s"); return "S%d" end',
      'on = { %s = function(self) self:log(self.state); return "S%d" end }',
      'function(self) while wait(when.event "%s") do self:log(%d) end end',
    }
    for seed = 1, 40 * EFFORT do
      math.randomseed(seed)
      local function parts()
        local list = {}
        for i = 1, math.random(0, 3) do
          list[i] = WAYS[math.random(#WAYS)]:format(NAMES[math.random(4)], math.random(4)) .. ","
        end
        return table.concat(list)
      end
      local behaviour = ([[{ %s start = "S1", states = { S1 = { %s }, S2 = { %s },
        Parent = { %s start = "S3", states = { S3 = { %s }, S4 = { %s } } } } }]]):format(
        parts(), parts(), parts(), parts(), parts(), parts())

      local events, one_by_one, it = {}, after_events(behaviour, "", 1)
      for i = 1, 30 do
        events[i] = NAMES[math.random(4)]
        it:send(events[i])
        one_by_one:step()
      end
      local together = after_events(behaviour, table.concat(events, " "))
      assert.equal(one_by_one:states() .. one_by_one:log(), together:states() .. together:log(), behaviour)
    end
  end)

  test("are all seen by `all` and `no`", function()
    local BOTH = [[{ start = "A", states = { Both = {}, One = {},
      A = { when.all(when.event "x", when.event "y"):go "Both", when.event("y"):go "One" } } }]]
    assert.equal("A Both", after_events(BOTH, "y z x"):states())

    local NEITHER = '{ run = function(self) wait(); self:log(wait(when.no(when.event "x"), 0)) end }'
    assert.equal("nil", after_events(NEITHER, "x y"):log())
  end)

  test("all come before any timer, and a rule on a field comes between them", function()
    local DOOMED = [[{ start = "Strike", on = { kill = function() return "Dead" end }, states = { Dead = {},
      Strike = function(self) wait(1 / 60); self:log "lands" end } }]]
    assert.equal("", after_events(DOOMED, "other kill"):log())
    assert.equal("lands", after_events(DOOMED, "other other"):log())

    local HEALED = [[{ params = { health = 1 }, start = "Alive", states = { Dead = {}, Alive = {
      on = { hit = function(self) self.health = 0 end, heal = function(self) self.health = 1 end },
      when.below("health", 1):go "Dead" } } }]]
    assert.equal("Alive Dead", after_events(HEALED, "hit heal"):states())
  end)

  test("keep edition 1's order for a behaviour that asks for that", function()
    local STUNNABLE = [[{ edition = %d, start = "Calm", states = {
      Calm = { when.event("stun"):go "Stunned" }, Stunned = { when.event("cure"):go "Calm" } } }]]
    assert.equal("Calm Stunned", after_events(STUNNABLE:format(2), "cure stun", 1):states())
    assert.equal("Calm Stunned Calm", after_events(STUNNABLE:format(1), "cure stun", 2):states())
  end)
end)

test("last_seen is where a look in every step last saw the target, though no code names it", function()
  local changes = 0
  for seed = 1, 4 * EFFORT do
    math.randomseed(seed)
    local level = { floors = { box(0, 0, 40, 40) }, walls = {}, pits = { box(18, 18, 22, 22) } }
    for i = 1, 30 do
      local x, y, size = math.random(36), math.random(36), math.random() * 4
      level.walls[i] = i % 3 == 0 and skulk.circle(x, y, size / 2) or box(x, y, x + size, y + math.random(3))
    end
    local r = rig.new({ it = "{}" }, { level = level, seed = seed })
    local world, hunters, seen, was_seen = r.world, {}, {}, {}
    local prey = world:spawn { at = world:random_point(0.5), speed = 5 }
    local crate = world:add_obstacle(box(5, 5, 8, 8))
    for i = 1, 20 do
      hunters[i] = r:spawn("it", { at = world:random_point(0.5), target = prey, fov = i % 2 * 180 + 180 })
    end

    for step = 1, 600 do
      if step % 60 == 1 then prey:set_destination(world:random_point(0.5)) end
      if step % 10 == 0 then hunters[math.random(20)]:set_destination(world:random_point(0.5)) end
      if step % 90 == 0 then crate:move(skulk.circle(math.random(40), math.random(40), 2)) end

      for i, hunter in ipairs(hunters) do
        local is_seen = hunter:can_see(prey)
        changes = changes + (is_seen ~= was_seen[i] and 1 or 0)
        seen[i], was_seen[i] = is_seen and prey.position or seen[i], is_seen
        assert(seen[i] == hunter.last_seen, ("seed %d, step %d"):format(seed, step))
      end
      r:step()
    end
  end
  assert.is_true(changes > 200)
end)

test("a behaviour can turn that look off", function()
  local r, it = rig.one("{ keeps_sight = false }", nil, { level = LEVEL })
  it.target = r:player(50, 58)
  r:step(2)
  it.target:set_position { 58, 50 }
  assert.is_nil(r:step() and it.last_seen)
end)

test("tags that nobody has any more take no room, and unread events keep theirs", function()
  local world = skulk.world { level = rig.FIELD }
  local chameleon = world:spawn {}
  for i = 1, 270000 do
    chameleon.tag = "squad" .. i
  end
  assert.same({ chameleon }, world:find "squad270000")

  world:events()
  chameleon:emit "seen"
  chameleon.tag = "other"
  assert.equal("squad270000", world:events()[1].tag)
end)
