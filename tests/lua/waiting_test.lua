-- Tracks that wait: for time, conditions, moves, actions, races and trees.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

test("at 60 steps a second, a wait of 0.1 is 6 steps and a bare wait is one", function()
  local r = rig.one [[{ run = function(self) for _, w in ipairs { function() return wait(0.1) end, wait,
      coroutine.yield,
    function() return wait "pause" end } do local t = self.world.time; w()
      self:log(math.floor((self.world.time - t) * 60 + 0.5)) end end,
    params = { pause = 0.25 } }]]
  assert.equal("6 1 1 15", r:play(1):log())
end)

for _, rate in ipairs { 30, 60, 144 } do
  test(("36,000 waits of 0.1 s take 3,600 s at %d steps a second"):format(rate), function()
    local r, it = rig.one(
      [[{ run = function(self)
      local start = self.world.time
      for _ = 1, 36000 do wait(0.1) end
      self.took = self.world.time - start end }]],
      { at = false }
    )
    local world = r.world
    for _ = 1, 3601 * rate do
      world:step(1 / rate)
    end
    assert.near(3600, it.took, 1e-6)
  end)
end

test("a cycle of states on timers does not drift either, whatever the step", function()
  for _, rate in ipairs { 7, 30.3, 144 } do
    for _, states in ipairs {
      'A = function() wait(0.1); return "A" end',
      'A = { when.after(0.1):go "B" }, B = { when.any(when.after(0.1)):go "A" }',
    } do
      local r = rig.one(('{ start = "A", states = { %s } }'):format(states))
      r.rate = rate
      assert.near(301, #r:step():play(30):of "state", 1)
    end
  end
  local r = rig.one '{ start = "A", states = { A = function() wait(0.0001); return "A" end } }'
  assert.is_true(#r:step(10):of "state" > 10)
end)

test("an error in a branch ends the race or the all, and pcall catches it", function()
  local r = rig.one [[{ run = function(self)
    local function fail() wait(0.1); error({ code = 7 }) end
    local function late() wait(1); self:log "late" end
    self:log(select(2, pcall(skulk.race, late, fail)).code, select(2, pcall(skulk.all, fail, late)).code)
    skulk.all(late, function()
      error "boom" end) end }]]
  rig.contains(r:fault(120), "it.lua:6: boom")
  assert.equal("7 7", r:log())
end)

test("timers shorter than a step catch up, and absurdly short ones do not stall it", function()
  local r = rig.new {
    it = [[{ run = function(self) self.n = 0; while true do wait(self.gap); self.n = self.n + 1 end end }]],
  }
  local quick, absurd = r:spawn("it", { gap = 0.004, at = false }), r:spawn("it", { gap = 1e-12, at = false })
  r:step():play(1)
  assert.equal(250, quick.n)
  assert.is_true(absurd.n > 60 and absurd.n <= 61000)
end)

test("a long step is cut into short ones, and a step of 0 passes no time", function()
  local r, it =
    rig.one [[{ run = function(self) self:move_to { 80, 50 }; self.arrived = self.world.time end }]]
  r.world:step(0)
  assert.equal(0, r.world.time)
  r.world:step(60)
  assert.near(60, r.world.time, 1e-9)
  assert.near(10.3, it.arrived, 0.3)
end)

test("a cancelled timer never fires, and leaving a state closes its variables and stops its move", function()
  local r, it = rig.one [[{ start = "A", states = { B = {}, A = { when.after(0.5):go "B",
    function(self) local _ <close> = setmetatable({}, { __close = function() self:log "closed" end })
      wait(1); self:log "fired" end,
    function(self) self:move_to { 90, 50 } end } } }]]
  assert.equal("closed", r:play(3):log())
  assert.is_true(it.position.x < 52)
end)

test("a killed or removed enemy never lands the attack that it was waiting on", function()
  local r = rig.new {
    it = [[{ start = "A", on = { kill = function() return "Dead" end },
    states = { A = function(self) wait(1); self:log "hit" end, Dead = { final = true } } }]],
  }
  local killed, removed = r:spawn "it", r:spawn "it"
  r:step(60)
  killed:send "kill"
  removed:remove()
  assert.equal("", r:play(1):log())
end)

test("a wait gives its condition's value, or nil on timeout", function()
  local r, it = rig.one [[{ run = function(self)
    self:log(wait(when.event "never", 0.5), self.world.time < 0.6)
    self:log(wait(when.event "x"), wait(when.event "y").n)
    self:log(wait(when.test(function() return "v" end)), wait(when.any(when.event "never", when.after(0.1))))
  end }]]
  r:play(1)
  it:send "x"
  it:send("y", { n = 2 })
  assert.equal("nil true true 2 v true", r:play(1):log())
end)

test("a loop over a condition that always holds faults, and says so", function()
  local r = rig.one [[{ run = function() while true do wait(when.after(0)) end end }]]
  rig.contains(r:fault(), "it.lua:1: endless loop", "add a wait()")
end)

test("moves end with true, or false and why, and each takes at least a step", function()
  local level = { floors = { skulk.box(0, 0, 60, 60), skulk.box(70, 0, 80, 10) } }
  local r, it = rig.one(
    [[{ run = function(self)
    local function try(move, ...) local t = self.world.time; self:log(move(self, ...))
      assert(self.world.time > t) end
    try(self.move_to, self.position)
    try(self.move_to, { 75, 5 })
    try(self.move_to, self.gone)
    try(self.follow, nil)
    try(self.wander, 3)
    try(self.flee, self.position + { 1, 0 }, 5)
    try(self.move_to, { 0, 60 })
  end }]],
    { at = { 55, 5 } },
    { level = level }
  )
  it.gone = r:player(1, 1)
  it.gone:remove()
  r:play_until(function() return #r:of "log" == 6 end)
  it:set_destination { 30, 30 }
  assert.equal("true false unreachable false gone false gone true true false replaced", r:step():log())
end)

test(
  "a move to an agent ends on contact or at stop_distance, and follow ends only when it is gone",
  function()
    for stop, expected in pairs { [0] = 1, [3] = 3 } do
      local r, it = rig.one(
        [[{ run = function(self) self:move_to(self.target); self.gap = self:distance(self.target)
      self:log(self:follow(self.target)) end }]],
        { stop_distance = stop }
      )
      local hero = r:player(60, 50)
      it.target = hero
      r:play(6)
      assert.near(expected, it.gap, 0.1)
      hero:set_position { 60, 60 }
      assert.equal("", r:play(6):log())
      assert.near(expected, it:distance(hero), 0.15)
      hero:remove()
      assert.equal("false gone", r:step():log())
      assert.is_false(it.target.exists)
    end
  end
)

test("a director's wait on an actor ends with gone when the actor is removed", function()
  local r, director = rig.one(
    [[{ function(self) self:log(self.actor:move_to { 90, 90 }) end,
    function(self) self:log(self.actor:act "bow") end }]],
    { at = false }
  )
  director.actor = r.world:spawn { at = { 5, 5 } }
  r:play(1)
  assert.is_true(director.actor.position.x > 6)
  director.actor:remove()
  assert.equal("false gone false gone", r:step():log())
  assert.equal(r:of("action")[1].action, r:of("cancelled")[1].action)
end)

test("the host hears when a walk ends, and whether it got there", function()
  local r = rig.new({}, { level = { floors = { skulk.box(0, 0, 10, 10), skulk.box(12, 0, 20, 10) } } })
  local hero = r.world:spawn { at = { 1, 1 } }
  for _, goal in ipairs { { 5, 5 }, { 15, 5 } } do
    hero:set_destination(goal)
    r:play(5)
  end
  local first, second = table.unpack(r:of "arrived")
  assert.same({ true, false, "unreachable" }, { first.complete, second.complete, second.reason })
  assert.near(0, first.position:distance { 5, 5 }, 0.01)
end)

test("act returns what the host finishes it with, or true", function()
  local r =
    rig.one [[{ run = function(self) self:log(self:act("a", { n = 1 }), self:act("b").n, self:act "c") end }]]
  local results = { b = { n = 5 }, c = false }
  function r.on_event(event)
    if event.kind == "action" then r.world:finish(event.action, results[event.name]) end
  end
  assert.equal("true 5 false", r:step(5):log())
  assert.equal(1, r:of("action")[1].data.n)
end)

test("an action that is cut short sends cancelled once, and finishing it late does nothing", function()
  local text = [[{ start = "A", on = { boom = function() error "x" end },
    states = { B = {}, A = function(self) self:act "swing"; self:log "landed" end } }]]
  for name, cut in pairs {
    change = function(_, it) it:go "B" end,
    removal = function(_, it) it:remove() end,
    fault = function(_, it) it:send "boom" end,
    load = function(r) assert(r.world:load(r.world:save())) end,
    reload = function(r)
      r:write("it", text .. " ")
      assert(r.world:reload())
    end,
  } do
    local r, it = rig.one(text)
    r.allows_errors = name == "fault"
    local action = r:step():of("action")[1].action
    cut(r, it)
    r:step()
    r.world:finish(action)
    assert.equal("", r:step(2):log(), name)
    assert.equal(tostring(action), r:joined("cancelled", "action"), name)
    assert.not_equal(action, (r:of("action")[2] or {}).action)
  end
end)

test("past the limit the oldest events go, an error counts them, and a lost action is dropped", function()
  local r, it = rig.one [[{ run = function(self) self.ok, self.why = self:act "unseen" end }]]
  r.world:step(1 / 60)
  for _ = 1, 262144 do
    it:emit "spam"
  end
  r.world:step(1 / 60)
  assert.same({ false, "dropped" }, { it.ok, it.why })
  local events = r.world:events()
  assert.equal(262145, #events)
  rig.contains(events[1].message, "2 events were dropped")
end)

test("race gives the winner's results and cancels the rest; all waits for every branch", function()
  local r, it = rig.one [[{ run = function(self)
    self:log(skulk.race(
      function() local _ <close> = setmetatable({}, { __close = function() self:log "lost" end })
        self:move_to { 99, 50 } end,
      function(me) wait(0.5); return me == self, nil, "Third" end))
    local start = self.world.time
    self:log(skulk.all(function() wait(1) end, function() skulk.race(function() wait(2) end,
      function() wait(9) end) end))
    self.took = self.world.time - start
  end }]]
  assert.equal("lost true nil Third true", r:play(4):log())
  assert.near(2, it.took, 1e-6)
  assert.is_true(it.position.x < 52)
end)

test("waiting anywhere but in a track is an error that says so", function()
  for text, expected in pairs {
    ["{ enter = function() wait(1) end }"] = "only a track can wait",
    ['{ start = "A", states = { A = { when.test(function(self) self:act "x" end):go "B" }, \z
      B = {} } }'] = "only a track",
    ["{ run = function() coroutine.wrap(wait)(1) end }"] = "own coroutine",
    ['{ run = function() ("a"):gsub(".", function() wait(1) end) end }'] = "such as gsub",
    ["{ run = function(self) wait(self.typo) end }"] = "the time to wait is nil",
    ["{ run = function() wait(0 / 0) end }"] = "NaN",
    ["{ run = function() skulk.race(print, 5) end }"] = "argument 2 of skulk.race is number",
  } do
    rig.contains(rig.one(text):fault(), "it.lua:1:", expected)
  end
  rig.raises(function() rig.new():player(1, 1):move_to { 2, 2 } end, "set_destination")
end)

test("sequence runs until one fails, and select until one succeeds", function()
  local r = rig.one [[
    local function leaf(word, result) return function(self) self:log(word); wait(); return result end end
    return skulk.behaviour { run = function(self)
      self:log(tree.sequence { leaf("a", 1), leaf("b", nil), leaf("c", 1) }(self))
      self:log(tree.select { leaf("d", false), leaf("e", "Done"), leaf("f", 1) }(self)) end }]]
  assert.equal("a b false d e true", r:play(1):log())
end)

test("choose draws by weight, and again among the rest on failure", function()
  local r, it = rig.one [[
    local function count(name) return function(self) self[name] = self[name] + 1; return true end end
    local pick = tree.choose { { 1, count "a" }, { "heavy", count "b" }, { 50,
      function() end }, { 0, count "c" } }
    return skulk.behaviour { params = { a = 0, b = 0, c = 0, heavy = 3 },
      run = function(self) for _ = 1, 4000 do assert(pick(self)) end end }]]
  r:step()
  assert.same({ 4000, 0 }, { it.a + it.b, it.c })
  assert.near(1000, it.a, 110)
end)

test("loop waits a step only after a pass that did not", function()
  local r, it = rig.one [[{ params = { a = 0, b = 0 },
    tree.loop(function(self) self.a = self.a + 1 end), tree.loop(function(self) wait(0.1)
      self.b = self.b + 1 end) }]]
  r:step(61)
  assert.same({ 61, 10 }, { it.a, it.b })
end)

test("a cooldown is kept for each agent, across states, reloads and saves", function()
  local text = [[{ start = "A", states = { A = tree.loop(tree.cooldown("roar", 2,
      function(self) return self:emit "roar" end)) } }]]
  local r, it = rig.one(text)
  r:play(0.5)
  local other = r:spawn("it", { at = false })
  it:go "A"
  r:play(0.5):write("it", text .. " ")
  assert(r.world:reload())
  assert(r.world:load(r:play(0.5).world:save()))
  local roars = r:play(0.75):of "emit"
  assert.same({ it, other, it }, { roars[1].agent, roars[2].agent, roars[3].agent, roars[4] })
  assert.near(2, roars[3].time - roars[1].time, 1e-6)
end)

test(
  "guard cancels its node when the condition stops holding, and fails at once if it does not hold",
  function()
    local r, it = rig.one [[
    local guarded = tree.guard(when.within(5), function(self) while true do self.n = self.n + 1
      wait() end end)
    return skulk.behaviour { params = { n = 0 },
      run = function(self) self:log(guarded(self), guarded(self)) end }]]
    it.target = r:player(53, 50)
    r:step(10)
    it.target:set_position { 56, 50 }
    assert.equal("false false", r:step():log())
    assert.equal(10, it.n)
  end
)

test(
  "fleeing from no target fails as following none does",
  function()
    assert.equal(
      "false gone",
      rig.one([[{ run = function(self) self:log(self:flee(self.target, 5)) end }]]):step(2):log()
    )
  end
)

test("a condition refuses an argument that it would ignore", function()
  rig.raises(function() rig.one [[{ when.hears("help", 20):go "A" }]] end, "it.lua:1:", "#2 to 'hears'")
end)

test("tracks that wait at any depth keep their locals, upvalues and variables to close", function()
  local r = rig.one [[{ run = function(self)
    local closed = 0
    local function descend(depth, ...)
      local mine, shared = { depth }, 0
      local _ <close> = setmetatable({}, { __close = function() closed = closed + 1 end })
      local function count() shared = shared + 1 end
      if depth == 0 then
        skulk.all(function() wait(); count() end, function() collectgarbage(); wait(); count() end)
        return shared + select("#", ...)
      end
      if depth % 7 == 0 then wait() end
      return descend(depth - 1, depth, ...) + mine[1]
    end
    for _, depth in ipairs { 0, 3, 40, 1, 9, 120, 0, 15 } do
      closed = 0
      local sum = descend(depth)
      self:log(tostring(sum == 2 + depth + depth * (depth + 1) // 2 and closed == depth + 1))
    end end }]]
  assert.equal(("true "):rep(7) .. "true", r:play(3):log())
end)
