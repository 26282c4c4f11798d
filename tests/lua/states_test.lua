-- States, rules and handlers, and the order in which they run.
local rig = require "tests.lua.rig"

-- Gives every state a logging enter and exit.
local LOGGED = [[
local function logged(name, state)
  state.enter = function(self) self:log("+" .. name) end
  state.exit = function(self, reason) self:log("-" .. name .. ":" .. reason) end
  return state
end
return skulk.behaviour ]]

test("an agent enters start in its first step, and changes chain within a step", function()
  local r, it =
    rig.one [[{ start = "A", states = { A = function() return "B" end, B = { when.after(0):go "C" },
      C = {} } }]]
  assert.is_nil(it.state)
  r:step()
  assert.equal("A B C", r:states())
  assert.is_nil(r:of("state")[1].from)
  assert.equal("B", it.previous)
end)

test("handlers come before rules, rules as listed, then tracks, and outer states before inner", function()
  local r, it = rig.one [[
    local function note(word) return function(self) self:log(word) end end
    local function each_step(word) return function(self) while true do wait(); self:log(word) end end end
    return skulk.behaviour {
      each_step "outer-track", when.test(note "outer-rule"):go "B", on = { ping = note "outer-handler" },
      start = "A",
      states = { B = {}, A = {
        each_step "track", when.test(note "rule1"):go "B", run = each_step "run",
          when.test(note "rule2"):go "B",
        on = { ping = note "handler" } } } }]]
  r:step().events = {}
  it:send "ping"
  assert.equal("outer-handler outer-rule outer-track handler rule1 rule2 run track", r:step():log())
end)

test("agents think in the order of their spawning, whichever slots they reuse", function()
  local r = rig.new { it = [[{ run = function(self) while true do self:log(self.id); wait() end end }]] }
  local first, second = r:spawn "it", r:spawn "it"
  r:spawn "it"
  first:remove()
  second:remove()
  r:spawn "it"
  r:spawn "it"
  assert.equal("3 4 5", r:step():log())
end)

test("a parent's tracks and rules stay live while its children change", function()
  local r, it = rig.one(LOGGED .. [[{ start = "P", states = {
    P = logged("P", { start = "A", when.after(1):go "Out",
      function(self) self.ticks = 0; while true do wait(0.1); self.ticks = self.ticks + 1 end end,
      states = { A = logged("A", { when.after(0.3):go "B" }), B = logged("B", {}) } }),
    Out = {} } }]])
  r:play(0.5)
  assert.equal("B", it.state)
  r:play(1)
  assert.equal("+P +A -A:change +B -B:change -P:change", r:log())
  assert.equal(9, it.ticks)
end)

test("a rule that names an active state does not fire, but a track that does enters it again", function()
  local r = rig.one(LOGGED .. [[{ when.after(0):go "A", start = "A",
    states = { A = logged("A", { function() wait(1); return "A" end }) } }]])
  assert.equal("+A -A:change +A", r:play(1.5):log())
end)

test("exit runs once for each enter: on a change, a fault, a removal and going to the same state", function()
  local r = rig.new {
    it = LOGGED
      .. [[{ start = "P", on = { boom = function() error "boom" end },
    states = { P = logged("P", { start = "A", states = { A = logged("A", {}), B = logged("B", {}) } }) } }]],
  }
  r.allows_errors = true
  local it = r:spawn "it"
  r:step()
  it:go "B"
  it:go "B"
  it:remove()
  assert.equal("+P +A -A:change +B -B:change +B -B:removed -P:removed", r:log())
  it = r:spawn "it"
  r:step().events = {}
  it:send "boom"
  r:step()
  it:remove()
  assert.equal("-A:fault -P:fault", r:log())
end)

test("an enter that fails still gets its exit, and an exit that fails does not stop the others", function()
  local r = rig.one(
    LOGGED
      .. [[{ start = "P", states = { P = logged("P", { start = "A", states = {
    A = { enter = function() error "in" end, exit = function(self) self:log "-A"; error "out" end } } }) } }]]
  )
  rig.contains(r:fault(), "it.lua:7: in")
  assert.equal("+P -A -P:fault", r:log())
end)

test("in a final state nothing of its parents runs, and nobody else can command it", function()
  local r, it = rig.one(
    [[{ start = "A", on = { hit = function(self) self:log "hit"; return "Dead" end },
    function(self) wait(1); self:log "parent" end,
    states = { A = {}, Dead = { final = true, function(self) wait(2); self:log "own" end } } }]],
    { tag = "Enemy" }
  )
  r:step()
  it:send "hit"
  it:send "hit"
  r:step()
  assert.is_false(it:go "A")
  assert.is_false(it:set_destination { 1, 1 })
  assert.same({}, r.world:find "Enemy")
  assert.equal("hit own", r:play(3):log())
end)

test("a final state's own track can leave it, and the agent is then back in play", function()
  local r, it = rig.one(
    [[{ start = "Dead", function(self) self:log "parent" end,
    states = { A = {}, Dead = { final = true, function() wait(1); return "A" end } } }]],
    { tag = "Enemy" }
  )
  assert.equal("", r:play(0.5):log())
  assert.equal("parent", r:play(1):log())
  assert.same({ it }, r.world:find "Enemy")
end)

test("an event arrives in the next step, in order, and with its sender", function()
  local r = rig.new {
    sender = [[{ run = function(self) for i = 1, 3 do self.to:send("n", { i }) end end }]],
    it = [[{ on = { n = function(self, data, from) self:log(data[1], from.id) end } }]],
  }
  local sender = r:spawn "sender"
  sender.to = r:spawn "it"
  assert.equal("", r:step():log())
  assert.equal("1 1 2 1 3 1", r:step():log())
end)

test("an event that changes the state is used up, and the next one goes to the new state", function()
  local r, it = rig.one [[{ start = "A", states = { A = { when.event("next"):go "B" },
    B = { on = { next = function() return "C" end } }, C = { function() wait(when.event "next")
      return "D" end },
    D = { when.event("next"):go "A" } } }]]
  r:step()
  it:send "next"
  assert.equal("A B", r:step(3):states())
  it:send "next"
  it:send "next"
  assert.equal("A B C D", r:step(3):states())
end)

test("an event that one state has handled does not land again in the state that follows", function()
  local r, it = rig.one [[
    local on = { hit = function(self) self.hits = self.hits + 1 end }
    return skulk.behaviour { params = { hits = 0 }, start = "A",
      states = { A = { on = on, when.test(function(self) return self.hits > 0 end):go "B" },
        B = { on = on } } }]]
  r:step()
  it:send "hit"
  r:step()
  assert.same({ "B", 1 }, { it.state, it.hits })
end)

test("a track that loops over an event sees each of thousands sent in one step", function()
  local r, it =
    rig.one [[{ run = function(self) self.sum = 0
      while true do self.sum = wait(when.event "n") + self.sum end end }]]
  r:step()
  for n = 1, 3000 do
    it:send("n", n)
  end
  r:step()
  assert.equal(3000 * 3001 // 2, it.sum)
end)

test("an agent without a behaviour passes its events to the host", function()
  local r = rig.new {
    it = [[{ run = function(self) self.target:send("hit", { damage = 3, at = self.position }) end }]],
  }
  local hero = r:player(10, 10)
  local it = r:spawn("it", { target = hero })
  assert.equal(0, #r:step():of "message")
  local message = r:step():of("message")[1]
  assert.same(
    { hero, it, "hit", 3, "Player" },
    { message.agent, message.from, message.name, message.data.damage, message.tag }
  )
  assert.equal(it.position, message.data.at)
end)

test("states that go round without a wait fault with the cycle named", function()
  local r =
    rig.one [[{ start = "Ping", states = { Ping = function() return "Pong" end,
      Pong = { when.after(0):go "Ping" } } }]]
  rig.contains(r:fault(5), "Pong -> Ping -> Pong", "16")
  assert.equal(17, #r:of "state")
end)

test("two agents whose enters send each other round fault, and the step returns", function()
  local r = rig.new {
    it = [[{ start = "A", states = { A = {}, B = { enter = function(self) self.other:go "B" end } } }]],
  }
  local a, b = r:spawn "it", r:spawn "it"
  a.other, b.other = b, a
  r:step().allows_errors = true
  a:go "B"
  rig.contains(r:fault(), "B -> B")
end)

test("a hundred hits in one step may each change the state", function()
  local r, it =
    rig.one [[{ on = { hit = function() return "Hurt" end }, start = "Hurt", states = { Hurt = {} } }]]
  r:step()
  for _ = 1, 100 do
    it:send "hit"
  end
  assert.equal(101, #r:step():of "state")
end)

test("previous ends an interruption, also a repeated or a nested one", function()
  local r, it = rig.one [[{ start = "Walk", on = { stun = function() return "Stunned" end }, states = {
    Work = { start = "Stand", states = { Stand = {}, Walk = {} } },
    Stunned = { start = "Fall", function(self) wait(1); return self.previous end, states = {
      Fall = { when.after(0.2):go "Rise" }, Rise = function(self) self:log(self.previous) end } } } }]]
  r:step()
  it:send "stun"
  r:play(0.5)
  it:send "stun"
  assert.equal("Walk Fall Rise Fall Rise Walk", r:play(2):states())
  assert.equal("Fall Fall", r:log())
end)

test("cause is what the rule gave, and state_time counts from the entry", function()
  local r, it =
    rig.one [[{ start = "A", states = { A = { when.event("x"):go "B" }, B = function() wait(1)
      return "A" end } }]]
  r:step()
  it:send("x", { 7 })
  r:step():play(0.5)
  assert.same({ 7 }, it.cause)
  assert.near(0.5, it.state_time, 1e-9)
  r:play(1)
  assert.is_nil(it.cause)
end)

test("go counts at once, and unwinds when the running call yields", function()
  local r = rig.one(LOGGED .. [[{ start = "A", states = { B = logged("B", {}), C = {}, A = logged("A", {
    function(self) self:go "B"; self:log(self.state); self:act "never"; self:log "never" end,
    function(self) self:log "never"; return "C" end }) } }]])
  assert.equal("+A B -A:change +B", r:step(3):log())
  assert.same({}, r:of "action")
end)

test("an agent may remove itself, or its caller, from any callback", function()
  local places = {
    "enter = act",
    "run = act",
    "on = { x = act }",
    'exit = act, when.after(0):go "B"',
    'when.test(act):go "B"',
    "run = function(self) skulk.race(act, function() wait(1) end) end",
    'run = function(self) local _ <close> = setmetatable({}, { __close = function() act(self) end }); \z
      wait(9) end, when.after(0.02):go "B"',
  }
  for _, place in ipairs(places) do
    for _, victim in ipairs { "self", "self.caller" } do
      local r = rig.new {
        it = ([[local function act(self) %s:remove() end
          return skulk.behaviour { start = "Wait", states = { Wait = {}, A = { %s }, B = {} } }]]):format(
          victim,
          place
        ),
        caller = [[{ exit = function(self) self:log "exit" end,
          run = function(self) self.it:go "A"; self.it:send "x"; wait(1); self:log "late" end }]],
      }
      local caller = r:spawn "caller"
      local it = r:spawn("it", { caller = caller, at = { 10, 10 } })
      caller.it = it
      r:play(1.5)
      assert.same({ victim ~= "self", victim == "self" }, { it.exists, caller.exists }, place)
      assert.equal(victim == "self" and "late" or "exit", r:log(), place)
      assert.equal(1, #r:of "removed")
    end
  end
end)

test(
  "a removed agent keeps its last values, refuses commands, and is never mistaken for a new one",
  function()
    local r, it = rig.one(
      [[{ params = { kind = "old" }, start = "A",
        states = { A = function(self) self.bag = { 1, self } end } }]],
      { hp = 3 }
    )
    r:step()
    assert.is_true(it:remove())
    for _ = 1, 500 do
      r:spawn("it", { at = { 5, 5 } }):remove()
      r:step().events = {}
      collectgarbage "step"
    end
    local new = r:spawn("it", { at = { 5, 5 } })
    assert.same(
      { false, 1, 3, "old", "A", 50 },
      { it.exists, it.id, it.hp, it.kind, it.state, it.position.x }
    )
    assert.equal(it, it.bag[2])
    it.hp = 9
    for _, result in ipairs {
      it:remove(),
      it:go "A",
      it:stop(),
      it:send "x",
      it:teleport { 1, 1 },
      it:emit "x",
    } do
      assert.is_false(result)
    end
    assert.same({ 3, true, 5 }, { it.hp, new.exists, new.position.x })
  end
)

test("a field reads the own value, else the spawn's, else params, and hides a method", function()
  local r, it = rig.one(
    [[{ params = { a = 1, b = 1, flee = 4 }, run = function(self)
      self:log(self.flee, self.speed, self.acceleration) end }]],
    { b = 2 }
  )
  it.b = 3.5
  assert.same({ 1, 3.5 }, { it.a, it.b })
  it.b = nil
  assert.equal(2, it.b)
  assert.equal("4 3 12.0", r:step():log())
end)

test("a table given at spawn is the agent's own copy, and what a script puts in it stays", function()
  local list = { 1 }
  local r, it = rig.one(
    [[{ run = function(self) table.insert(self.list, 2); wait(); table.insert(self.list, 3) end }]],
    { list = list }
  )
  r:step(2)
  assert.same({ { 1, 2, 3 }, { 1 } }, { it.list, list })
end)

test("extends merges params, on and states by name, also nested states", function()
  local r = rig.new {
    base = [[{ params = { a = 1, b = 1 }, start = "P",
      on = { x = function(self) self:log "base-x" end, y = function(self) self:log "base-y" end },
      states = { P = { start = "A", when.after(1):go "End",
        states = { A = function(self) self:log "base-A" end } }, End = {} } }]],
    it = [[{ extends = require "base", params = { b = 2 }, on = { y = function(self) self:log "own-y" end },
      states = { A = function(self) self:log "own-A" end } }]],
  }
  local it = r:spawn "it"
  r:step()
  it:send "x"
  it:send "y"
  assert.equal("own-A base-x own-y", r:play(1.5):log())
  assert.same({ 1, 2, "End" }, { it.a, it.b, it.state })
  r.events = {}
  r:spawn("base", { at = { 5, 5 } })
  assert.equal("base-A", r:step():log())
end)

test("a script error stops one agent, and is reported once with file, line, state and traceback", function()
  local r = rig.new {
    it = [[local function deep(self)
    return self.missing + 1, 1
  end
  return skulk.behaviour { start = "Walk", states = { Walk = {
    function(self) self:move_to { 90, self.position.y } end,
    function(self) wait(0.5); if self.cursed then deep(self) end end } } }]],
  }
  local cursed, other = r:spawn("it", { cursed = true }), r:spawn("it", { at = { 50, 60 } })
  rig.contains(
    r:fault(120),
    "it.lua:2: attempt to perform arithmetic",
    'in state "Walk"',
    "traceback",
    "it.lua:6"
  )
  assert.equal(cursed, r:of("error")[1].agent)
  assert.same({ 0, 3 }, { cursed.velocity:length(), math.floor(other.velocity:length() + 0.5) })
end)

test("a track that names a missing state faults with a guess", function()
  local r = rig.one [[{ start = "Attack", states = { Attack = function() return "Atack" end } }]]
  rig.contains(r:fault(), "it.lua:1:", '"Atack", which does not exist (did you mean "Attack"?)')
end)

test("a mistake in a behaviour is refused at its line, with what would be right", function()
  for text, expected in pairs {
    ['{ start = "Chase", states = { Attack = {},\nChase = {\nwhen.after(1):go "Atack" } } }'] = {
      'it.lua:3: state "Chase" goes to "Atack", which does not exist (did you mean "Attack"?)',
    },
    ['{ start = "A", states = {\nA = {\nentre = print } } }'] = {
      "it.lua:3:",
      '"entre" (did you mean "enter"?)',
    },
    ["{ states = { A = {} } }"] = { "it.lua:1:", 'add start = "A"' },
    ['{ start = "Idel", states = { Idle = {} } }'] = { "it.lua:1:", 'did you mean "Idle"' },
    ['{ start = "A", states = {\nA = { when.after(1) } } }'] = { "it.lua:2:", "add :go" },
    ['{ start = "A", states = { A = { start = "A", states = { A = {} } } } }'] = {
      'two states are named "A"',
    },
    ['{ start = "A", states = { B = {}, A = { start = "B", states = { C = {} } } } }'] = {
      "not one of its own",
    },
    ["{ params = { speed = -1 } }"] = { "it.lua:1:", '"speed" is -1' },
    ["{ params = { position = 1 } }"] = { '"position" is read-only' },
    ["{ extends = {} }"] = { '"extends" is not a behaviour' },
    ['{\nwhen.near("Player"):go "A" }'] = { "it.lua:2:", "range" },
    ["{\nrun = tree.sequence { print, nil, print } }"] = { "it.lua:2:", "node 2 of sequence is nil" },
    ["return {}"] = { "it.lua:1:", "skulk.behaviour" },
    [""] = { "it.lua:1: the file returns nothing" },
    ["\nlocal x ="] = { "it.lua:2:" },
  } do
    local r = rig.new { it = text }
    rig.raises(function() r:spawn "it" end, table.unpack(expected))
    assert.same({}, r.world:find())
  end
end)

test("an agent that removes itself on the way out of a state can still speak in its exit", function()
  local r = rig.one [[{ start = "A", states = { B = {}, A = { when.after(0):go "B",
    exit = function(self) self:remove(); self:log "bye" end } } }]]
  assert.equal("bye", r:step():log())
  assert.equal("A", r:states())
end)

describe("a run of assignments to the radius", function()
  -- The body starts 1 from the field's edge, so it has to move away for any larger radius.
  local function log_of(code, options)
    local game, agent = rig.one(("{ run = function(self) %s end }"):format(code), { at = { 1, 50 } }, options)
    return game:step():log(), agent
  end
  local GROW = "for i = 1, 8 do self.radius = i / 2 end; "

  test("leaves the body as large as the last, and clear of the walls", function()
    local _, agent = log_of(GROW)
    assert.equal(4, agent.radius)
    assert.near(4, agent.position.x, 0.05)
  end)

  test("shows in all that the script reads", function()
    assert.equal("4.0", (log_of(GROW .. "print(self.radius)")))
    assert.equal("true", (log_of(GROW .. "print(self.position.x > 3.9)")))
    assert.equal("1", (log_of(GROW .. "print(#self.world:within({ 4, 50 }, 0.1))")))
    assert.equal("6.0", (log_of(GROW .. "self.radius = self.radius + 2; print(self.radius)")))
  end)

  test("shows to the host's functions", function()
    local host = { radius_of = function(agent) return agent.radius end }
    assert.equal("4.0", (log_of(GROW .. "print(skulk.host.radius_of(self))", { host = host })))
  end)

  test("keeps two agents apart", function()
    local code = "local other = self.world:spawn { at = { 50, 50 } }; other.radius = 1; other.radius = 2; "
    assert.equal("0.5 2", (log_of(code .. "print(self.radius, other.radius)")))
  end)

  test("refuses a wrong one on its own line, and keeps the one before", function()
    local log, agent = log_of(GROW .. "print(pcall(function() self.radius = -1 end))")
    rig.contains(log, "false", '"radius" is -1')
    assert.equal(4, agent.radius)
  end)

  test("may end with nil", function()
    local _, agent = log_of(GROW .. "self.radius = nil")
    assert.equal(0.5, agent.radius)
  end)
end)
