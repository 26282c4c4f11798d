-- The conditions that look and listen, and the targets and claims that they give.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local function ruled(condition, spawn, options)
  return rig.one(
    ('{ start = "A", states = { A = { %s:go "B" }, B = {} } }'):format(condition),
    spawn,
    options
  )
end

local WALLED = {
  level = {
    floors = rig.FIELD.floors,
    walls = { skulk.box(54, 48, 55, 52) },
    pits = { skulk.box(45, 48, 46, 52) },
  },
}

test("near holds at exactly its range, reads a field live, and targets the nearest", function()
  local r, it = ruled('when.near("Player", "notice")', { notice = 5 })
  r:player(50, 56.5)
  local nearest = r:player(56, 50)
  r:player(51, 51, "Other")
  assert.equal("A", r:play(1):states())
  it.notice = 6
  r:step()
  assert.same({ "B", nearest, nearest }, { it.state, it.target, it.cause })
end)

test("a sleeping lookout notices a spawn, a teleport and a new tag in the next step", function()
  for _, appear in ipairs {
    function(r) r:player(52, 50) end,
    function(_, far) far:teleport { 52, 50 } end,
    function(_, _, near) near.tag = "Player" end,
    function(_, _, _, it) it:teleport { 3, 3 } end,
  } do
    local r, it = ruled 'when.near("Player", 5)'
    local far, near = r.world:spawn { at = { 1, 1 }, tag = "Player" }, r:player(50, 52, "Other")
    appear(r:play(1), far, near, it)
    assert.equal("A B", r:step():states())
  end
end)

test("among moving crowds, every range rule fires in the very step that brute force says", function()
  math.randomseed(7)
  local r = rig.new {
    it = [[{ start = "Far", states = { Far = { when.near("Prey", "notice"):go "Near" },
      Near = { when.beyond("notice"):go "Far" } } }]],
  }
  local world, hunters, prey, changes = r.world, {}, {}, 0
  for i = 1, 60 do
    hunters[i] =
      r:spawn("it", { at = { math.random(99), math.random(99) }, notice = math.random(2, 9), radius = 0 })
    prey[i] = world:spawn { at = { math.random(99), math.random(99) }, tag = "Prey", radius = 0, speed = 9 }
  end
  for step = 1, 300 do
    local mover = step % 2 == 0 and prey or hunters
    mover[math.random(60)]:set_destination { math.random(99), math.random(99) }
    if step % 25 == 0 then prey[math.random(60)]:teleport { math.random(99), math.random(99) } end
    local expected = {}
    for i, hunter in ipairs(hunters) do
      local at, best, best_distance = hunter.position, false, math.huge
      for _, each in ipairs(prey) do
        local distance = at:distance(each.position)
        if distance <= hunter.notice and distance < best_distance then
          best, best_distance = each, distance
        end
      end
      local keeps = hunter.state == "Near" and at:distance(hunter.target.position) <= hunter.notice
      expected[i] = keeps and hunter.target or best
    end
    r.events = {}
    changes = changes + #r:step():of "state"
    for i, hunter in ipairs(hunters) do
      assert(expected[i] == (hunter.state == "Near" and hunter.target))
    end
  end
  assert.is_true(changes > 200)
end)

test("within lists just the bodies that brute force finds, nearest first", function()
  math.randomseed(3)
  local r, all = rig.new(), {}
  for step = 1, 150 do
    for _ = 1, 3 do
      table.insert(
        all,
        r:spawn(nil, { at = { math.random(99), math.random(99) }, tag = "T" .. #all % 2, radius = 0 })
      )
    end
    table.remove(all, math.random(#all)):remove()
    all[math.random(#all)]:set_destination { 50, 50 }
    local centre, radius, tag, expected =
      { math.random(99), math.random(99) }, math.random(30), ({ "T0", "T1" })[step % 3], {}
    r:step()
    for _, each in ipairs(all) do
      if each:distance(centre) <= radius and (not tag or each.tag == tag) then
        table.insert(expected, each)
      end
    end
    table.sort(expected, function(a, b)
      local gap = a:distance(centre) - b:distance(centre)
      return gap < 0 or (gap == 0 and a.id < b.id)
    end)
    assert.same(expected, r.world:within(centre, radius, tag))
  end
end)

test("sees needs the cone and a clear line: walls hide, pits do not", function()
  for _, case in ipairs {
    { at = { 57, 50 }, fov = 360, seen = false },
    { at = { 43, 50 }, fov = 360, seen = true },
    { at = { 43, 50 }, fov = 300, seen = false },
    { at = { 52, 51.9 }, fov = 90, seen = true },
    { at = { 52, 52.1 }, fov = 90, seen = false },
  } do
    local r, it = ruled('when.sees("Player", 10)', { fov = case.fov }, WALLED)
    local hero = r:player(table.unpack(case.at))
    assert.equal(case.seen and "A B" or "A", r:step(3):states())
    assert.equal(case.seen, it:can_see(hero))
  end
end)

test("a lookout sees who was there all along once it turns, or an obstacle goes", function()
  local r, it = ruled('when.sees("Player", 10)', { fov = 60 })
  local hero = r:player(45, 50)
  local crate = r.world:add_obstacle(skulk.box(47, 49, 48, 51))
  r:play(1)
  it:face(hero)
  assert.equal("A", r:play(1):states())
  crate:remove()
  assert.equal("A B", r:step():states())
end)

test("hidden holds behind a wall, and last_seen is where the target last was in sight", function()
  local r, it = ruled("when.hidden()", {}, WALLED)
  local hero = r:player(57, 60)
  it.target = hero
  r:step()
  hero:set_position { 57, 58 }
  assert.equal("A", r:step():states())
  hero:set_position { 57, 50 }
  assert.equal("A B", r:step():states())
  assert.equal(skulk.vec(57, 58, 0), it.last_seen)
end)

test("a script that reads last_seen finds it fresh, though no condition looked", function()
  local r, it = rig.one([[{ run = function(self) wait(1); self:log(self.last_seen.y) end }]], {}, WALLED)
  it.target = r:player(57, 60)
  r:step(5)
  it.target:set_position { 57, 58 }
  r:step(5)
  it.target:set_position { 57, 50 }
  assert.equal("58.0", r:play(1):log())
end)

test("a noise reaches those in its radius, through walls, and gives its point", function()
  local r, it = ruled('when.hears "shot"', {}, WALLED)
  r.world:noise("shot", { 58, 50 }, 7.9)
  r.world:noise("cough", { 58, 50 }, 20)
  it:send "shot"
  assert.equal("A", r:step(2):states())
  r.world:noise("shot", { 58, 50 }, 8)
  assert.equal("A B", r:step():states())
  assert.equal(skulk.vec(58, 50, 0), it.cause)
end)

test("held needs an unbroken stretch", function()
  local r, it = ruled "when.within(5):held(1)"
  it.target = r:player(52, 50)
  r:play(0.9)
  it.target:set_position { 60, 50 }
  r:step()
  it.target:set_position { 52, 50 }
  assert.near(1, r:play_until(function() return it.state == "B" end), 1.01 / 60)
end)

test(
  "near sets the target only once the whole condition holds, and all gives its first part's value",
  function()
    local r, it = ruled 'when.all(when.event "go", when.near("Player", 5))'
    local hero = r:player(52, 50)
    assert.is_nil(r:play(1) and it.target)
    it:send("go", "now")
    r:step()
    assert.same({ "B", hero, "now" }, { it.state, it.target, it.cause })
  end
)

test("a test runs only as often as it asks", function()
  local r, it = ruled("when.test(function(self) self.n = self.n + 1 end, 0.5)", { n = 0 })
  r:play(2.2)
  assert.equal(5, it.n)
end)

test("a condition on a field that holds no number faults, with a guess", function()
  local r =
    rig.one '{ params = { notice = 1 }, start = "A", \z
      states = { B = {},\nA = { when.near("P", "notise"):go "B" } } }'
  rig.contains(r:fault(), "it.lua:2:", '"notise" is nil (did you mean "notice"?)')
end)

test("think staggers the checks evenly, and none is later than its period", function()
  local r = rig.new { it = [[{ start = "A", states = { A = { when.near("Player", 99):go "B" }, B = {} } }]] }
  for i = 1, 120 do
    r:spawn("it", { at = { i % 12 * 2 + 1, i // 12 * 2 + 1 }, think = 0.5 })
  end
  r:play(1):player(50, 50)
  local per_step = {}
  for _, event in ipairs(r:play(0.5):of("state", "B")) do
    per_step[event.time] = (per_step[event.time] or 0) + 1
  end
  assert.equal(120, #r:of("state", "B"))
  for _, count in pairs(per_step) do
    assert.is_true(count <= 6)
  end
end)

test("a target that is gone, or an event, is noticed in the next step whatever think is", function()
  local r, it = ruled("when.beyond(20)", { think = 10 })
  it.target = r:player(52, 50)
  r:step(3)
  it.target:remove()
  assert.equal("A B", r:step():states())
  r, it = ruled('when.all(when.near("Player", 5), when.event "go")', { think = 10 })
  r:player(52, 50)
  r:step(3)
  it:send "go"
  assert.equal("A B", r:step():states())
end)

test(
  "a claim keeps others off until its holder lets go, aims elsewhere, dies, faults or is removed",
  function()
    for name, let_go in pairs {
      release = function(it) it:release() end,
      target = function(it) it.target = nil end,
      final = function(it) it:go "Dead" end,
      fault = function(it) it:send "boom" end,
      removal = function(it) it:remove() end,
    } do
      local r, first = rig.one [[{ start = "A", on = { boom = function() error "x" end },
      states = { A = { when.near("Prey", 5, { claim = true }):go "B" }, B = {}, Dead = { final = true } } }]]
      r.allows_errors = name == "fault"
      local second, prey = r:spawn("it", { at = { 50, 52 } }), r:player(52, 50, "Prey")
      r:play(1)
      assert.same({ prey, "A", false }, { first.target, second.state, second:claim(prey) })
      let_go(first)
      r:step()
      assert.equal(prey, second.target, name)
    end
  end
)

test("nobody sees or reaches through a floor", function()
  local level = { floors = { skulk.box(0, 0, 100, 100), skulk.box(40, 40, 60, 60, 4) } }
  local r, it = ruled('when.any(when.sees("Player", 10), when.near("Player", 2))', {}, { level = level })
  local above = r.world:spawn { at = { 50.5, 50, 4 }, tag = "Player" }
  assert.equal("A", r:play(1):states())
  assert.same({ 0, 4 }, { it.position.z, above.position.z })
  assert.near(math.sqrt(16.25), it:distance(above), 1e-6)
end)
