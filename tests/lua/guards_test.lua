-- Scripts that loop, hoard or flood: the guard stops the guilty agent, and the others play on.
local rig = require "tests.lua.rig"

local WALKER =
  [[{ run = function(self) while true do self.steps = (self.steps or 0) + 1; self.junk = { self.steps }
    wait() end end }]]

---Runs `body` in a track beside an innocent agent, and gives the one error.
local function contain(body, options, steps)
  local r = rig.new(
    { it = ("{ run = function(self) %s end }"):format(body), walker = WALKER },
    options or { agent_budget = 200000 }
  )
  local guilty, innocent = r:spawn "it", r:spawn("walker", { at = { 10, 10 } })
  innocent:set_destination { 90, 10 }
  local message = r:fault(steps or 10)
  assert.equal(guilty, r:of("error")[1].agent, body)
  assert.equal(steps or 10, innocent.steps, body)
  assert.is_true(innocent.velocity.x > 1)
  return message, guilty
end

local SPIN = "function() while true do end end"
local CLOSER = "local _ <close> = setmetatable({}, { __close = " .. SPIN .. " }); "

test("an endless loop stops the guilty agent alone, however it hides", function()
  for _, body in ipairs {
    "while true do end",
    "local function f() return f() end; f()",
    "while true do pcall(SPIN) end",
    "while true do xpcall(SPIN, SPIN) end",
    "while true do xpcall(error, SPIN) end",
    "while true do coroutine.resume(coroutine.create(SPIN)) end",
    "while true do pcall(coroutine.wrap(SPIN)) end",
    "while true do coroutine.wrap(function() end)() end",
    "CLOSER while true do end",
    "pcall(function() CLOSER while true do end end)",
    "local c = coroutine.create(function() CLOSER while true do end end); coroutine.resume(c); \z
      coroutine.close(c)",
    "local c = coroutine.create(function() CLOSER coroutine.yield() end); coroutine.resume(c); \z
      coroutine.close(c)",
    "skulk.race(function() CLOSER wait(9) end, function() end)",
    "table.sort({ 1, 2, 3 }, SPIN)",
    '("a"):gsub(".", SPIN)',
    'load "while true do end" ()',
    "error(setmetatable({}, { __tostring = SPIN }))",
    "while true do skulk.all(function() for _ = 1, 90 do end end) end",
    'while true do self:send "x" end',
    "while true do self.world:path({ 1, 1 }, { 9, 9 }) end",
    "while true do self.world:spawn {} end",
  } do
    rig.contains(contain((body:gsub("SPIN", SPIN):gsub("CLOSER", CLOSER))), "it.lua:1:", "endless loop")
  end
end)

test("library calls that the hook cannot see are bounded", function()
  for _, body in ipairs {
    '("a"):rep(40):find(("a*"):rep(40) .. "b")',
    '("a"):rep(30000):gsub("a-b", "")',
    'for _ in ("("):rep(30000):gmatch "%b()" do end',
    '("a"):rep(200000):find(("a"):rep(100000) .. "b", 1, true)',
    "table.move({}, 1, 1e15, 2)",
    "table.insert(setmetatable({}, { __len = function() return 1e15 // 1 end }), 1, 0)",
    "table.remove(setmetatable({}, { __len = function() return 1e15 // 1 end }), 1)",
    'table.concat(setmetatable({}, { __index = type }), "", 1, 1e15)',
    'local s = ("a"):rep(100000); while true do utf8.len(s) end',
    'local s = ("a"):rep(100000); while true do s:byte(1, -1) end',
    'while true do local _ = (""):rep(1e15) end',
  } do
    rig.contains(contain(body), "it.lua:1:", "endless loop")
  end
end)

test(
  "an endless loop of instructions that are each slow is stopped by the clock #plain",
  function()
    rig.contains(
      contain('local a, b = ("a"):rep(1 << 22), ("a"):rep(1 << 22); while a == b do end', {}),
      "endless loop"
    )
  end
)

test("a text that would keep Lua's compiler busy for minutes is given up #plain", function()
  local message = contain('pcall(load, "if a then " .. ("elseif a then "):rep(200000) .. "end")', {})
  rig.contains(message, "it.lua:1:", "budget of time")
  local r = rig.new { it = ("{ run = function()\n\n return %s 1 end }"):format(("a or "):rep(500000)) }
  rig.raises(function() r:spawn "it" end, "it.lua:3:", "too long to compile")
end)

test("a long text of plain code compiles, with its lines counted", function()
  local lines = ("n = n + 1 -- and so on\n"):rep(50000)
  local r = rig.new { it = ("{ run = function() local n = 0\n%s error(n .. ' lines') end }"):format(lines) }
  r:spawn "it"
  rig.contains(r:fault(1), "it.lua:50002:", "50000 lines")
end)

test("endless recursion stops the guilty agent alone", function()
  for _, body in ipairs {
    "local function f() return 1 + f() end; f()",
    "local function f() assert(pcall(f)) end; f()",
    "local function f() coroutine.wrap(f)() end; f()",
    "local t = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }); return t.x",
    "local function f() skulk.race(f) end; f()",
    [[local c; for _ = 1, 2000 do local before = c
      c = coroutine.create(function() local _ <close> = setmetatable({},
        { __close = function() assert(coroutine.close(before)) end })
      coroutine.yield() end); coroutine.resume(c) end; assert(coroutine.close(c))]],
  } do
    rig.contains(contain(body, {}), "it.lua:")
  end
end)

test(
  "endless recursion is called by its name",
  function()
    rig.contains(contain("local function f() return 1 + f() end; f()", {}), "it.lua:1:", "stack overflow")
  end
)

test("agents that spawn their like without end fault, and nobody else does", function()
  local bomb = [[{ run = function(self) while true do self.world:spawn { behaviour = "it" }
    wait() end end }]]
  local r = rig.new({ it = bomb, walker = WALKER }, { memory_limit = 1 << 20 })
  r:spawn "it"
  local innocent = r:spawn("walker", { at = { 10, 10 } })
  r.allows_errors = true
  rig.contains(r:step(40):of("error")[1].message, "it.lua:1:", "no room for another agent")
  assert.equal(40, innocent.steps)
end)

test("a memory bomb stops the guilty agent alone, and its tables are dropped", function()
  for _, body in ipairs {
    'self.hoard = {}; while true do table.insert(self.hoard, ("x"):rep(9999)) end',
    'self.hoard = {}; while true do pcall(function() table.insert(self.hoard, ("x"):rep(9999)) end) end',
    'self.hoard = "x"; while true do self.hoard = self.hoard .. self.hoard end',
    "self.hoard = {}; while true do for _ = 1, 2000 do self.hoard = { self.hoard, 1, 2, 3 } end; wait() end",
    'local s = ("x"):rep(1 << 40)',
  } do
    local message, guilty = contain(body, { memory_limit = 4 << 20 }, 40)
    rig.contains(message, "it.lua", "memory")
    assert.is_nil(guilty.hoard, body)
  end
end)

test("when an innocent agent meets the memory limit, the largest holder is faulted", function()
  local r = rig.new({
    hoarder = [[{ run = function(self) self.hoard = ("x"):rep(1400000); self.more = self.hoard .. "y" end }]],
    small = [[{ run = function(self) self.own = ("x"):rep(100000) end }]],
  }, { memory_limit = 4 << 20 })
  local hoarder = r:spawn "hoarder"
  r:play(1).allows_errors = true
  for _ = 1, 20 do
    r:spawn("small", { at = false })
    r:step()
  end
  rig.contains(r:fault(), "hoarder.lua", "memory")
  assert.is_nil(hoarder.hoard)
end)

test("the variables of a track that runs out of budget still close, and its exit runs", function()
  local r = rig.one(
    [[{ exit = function(self, why) self:log(why) end, run = function(self)
    local _ <close> = setmetatable({}, { __close = function() self:log "closed" end })
      while true do end end }]],
    {},
    { agent_budget = 100000 }
  )
  r:fault()
  assert.equal("closed fault", r:log())
end)

test("agents that the step's budget leaves out go first in the next, and lose no events", function()
  local r = rig.new({
    it = [[{ params = { turns = 0, got = 0 }, on = { x = function(self) self.got = self.got + 1 end },
    run = function(self) while true do for _ = 1, 30000 do end; self.turns = self.turns + 1
      wait() end end }]],
  }, { step_budget = 100000 })
  local all = {}
  for i = 1, 20 do
    all[i] = r:spawn("it", { at = false })
  end
  for _ = 1, 50 do
    for _, each in ipairs(all) do
      each:send "x"
    end
    r:step()
  end
  r:step(5)
  for _, each in ipairs(all) do
    assert.same({ 11, 50 }, { each.turns, each.got })
  end
end)

test("exits that spawn and remove without end are stopped", function()
  local r = rig.one(
    [[{ start = "A", states = { A = { enter = function(self) self:remove() end,
    exit = function(self) self.world:spawn { behaviour = "it" }:go "A" end } } }]],
    {},
    { agent_budget = 10000, step_budget = 10000 }
  )
  rig.contains(r:fault(), "endless loop")
end)

test("scripts have no io, os, debug, bytecode, __gc or files outside their folder", function()
  local r = rig.one [[{ run = function(self)
    self:log(io, os, debug, package.loadlib, dofile, loadfile, string.dump, ("").dump, getmetatable "",
      getmetatable(self))
    self:log((load "\27Lua"), load "return io" ())
    for _, name in ipairs { "../it", "/etc/passwd", "io", "a/../../it", "C:it" } do
      assert(not pcall(require, name)) end
    assert(not pcall(setmetatable, {}, { __gc = print }))
    assert(not pcall(coroutine.close, coroutine.running()))
  end }]]
  assert.equal("nil nil nil nil nil nil nil nil false skulk.Agent nil nil", r:step():log())
  rig.write_file(r.scripts .. "/compiled.lua", string.dump(function() end))
  rig.raises(function() r:spawn "compiled" end, "bytecode")
end)

test("a host can trust its scripts with io and os", function()
  local r = rig.one(
    [[{ run = function(self) self:log(type(io.open), type(os.time), type(debug.traceback)) end }]],
    {},
    { trusted = true }
  )
  assert.equal("function function function", r:step():log())
end)

test("assigning a global is an error that names it", function()
  rig.contains(contain "helth = 1", 'it.lua:1: assignment to the global "helth"')
  rig.contains(contain "pairs = nil", '"pairs"')
end)

test("a script that wrecks its libraries cannot break the reload that mends it", function()
  local r = rig.one [[{ run = function() for _, t in ipairs { string, table, math } do for k in pairs(t) do
      t[k] = nil end end end }]]
  r:step():write("it", [[{ run = function(self) self:log(("mended"):upper()) end }]])
  assert(r.world:reload())
  assert.equal("MENDED", r:step():log())
end)

test("a script cannot fill the memory outside Lua, and the innocent go on setting fields", function()
  local FIELDS = 'local fields = {}; for i = 1, 900 do fields["f" .. i] = VALUE end; '
  for _, body in ipairs {
    "while true do for _ = 1, 20000 do self.world:spawn {} end; wait() end",
    -- Agents that are spawned alike would share their fields.
    FIELDS:gsub("VALUE", '("x"):rep(250)')
      .. "while true do for i = 1, 90 do fields.f1 = i; self.world:spawn(fields) end; wait() end",
    'local text = ("x"):rep(1 << 20); '
      .. FIELDS:gsub("VALUE", "text")
      .. "while true do fields.last = self.world:spawn(fields); fields.last:remove(); wait() end",
    [[local parts, branches = {}, {}; for i = 1, 250 do parts[i] = when.after(9) end
      local long = when.all(table.unpack(parts))
      for i = 1, 100 do branches[i] = function() wait(long) end end
      local outer = {}; for i = 1, 100 do outer[i] = function() skulk.all(table.unpack(branches)) end end
      skulk.all(table.unpack(outer))]],
  } do
    rig.contains(contain(body, { memory_limit = 32 << 20 }), "it.lua:", "out of memory: no room for")
  end
end)

test("a script that floods the queue of events is refused, and others can still send", function()
  local r = rig.new({
    flood = [[{ run = function(self) local text = ("x"):rep(15 << 20)
      while pcall(self.send, self, "x", text) do end
      self:send("x", text) end }]],
    talker = [[{ run = function(self) self:send("x", { 1 }) end,
      on = { x = function(self) self:log "heard" end } }]],
  }, { agent_budget = 10000000 })
  r:spawn "flood"
  r:spawn "talker"
  rig.contains(r:fault(2), "flood.lua:3:", "128 MiB of events")
  assert.equal("heard", r:log())
end)

test("work that a script sets off in the core counts against it", function()
  for _, body in ipairs {
    "local t = {}; self.costs = t; for i = 1, 20000 do t[i] = 1 end; \z
      while true do pcall(function() self.speed = 2 end) end",
    "local t = { print }; for i = 1, 20000 do t[-i] = 1 end; \z
      while true do pcall(self.emit, self, 'x', t) end",
  } do
    rig.contains(contain(body), "it.lua:1:", "budget of instructions")
  end
  local r, it = rig.one(
    [[{ start = "A", states = { A = { when.event("flip"):go "B" }, B = { when.event("flip"):go "A" } } }]],
    {},
    { agent_budget = 100000 }
  )
  for i = 1, 4000 do
    it:send(i <= 2000 and "junk" or "flip")
  end
  rig.contains(r:fault(), "it.lua:1:", "flood of events")
end)

test("a table that passes itself off as a rule is refused", function()
  local r = rig.new { it = [[{ setmetatable({}, { __metatable = "skulk.Rule" }) }]] }
  rig.raises(function() r:spawn "it" end, "it.lua:1:", "has a table in its list")
end)

test("calling the metamethod of skulk.host on what is no table faults the agent alone", function()
  local message = contain "getmetatable(skulk.host).__index(5, 'roar')"
  rig.contains(message, "it.lua:1:", 'the host has no function "roar"')
end)

-- The counts are about what the default budget let release 0.1.0 do. No call may get dearer.
describe("a loop that fitted the first release's budget", function()
  local LOOPS = {
    { "spawns", 22400, "self.world:spawn { behaviour = 'other' }" },
    { "spawns with fields", 16700, "self.world:spawn { behaviour = 'other', a = i, b = 'b' }:remove()" },
    { "adds obstacles", 480, "self.world:add_obstacle(skulk.box(i / 5, 1, i / 5 + 0.1, 2))" },
    { "sets its radius", 550000, "self.radius = 0.25 + i % 2 / 4" },
  }
  for _, loop in ipairs(LOOPS) do
    test(("still fits if it %s #plain"):format(loop[1]), function()
      local code = ("for i = 1, %d do %s end; self:log 'done'"):format(loop[2], loop[3])
      local game = rig.new { it = "{ run = function(self) " .. code .. " end }", other = "{}" }
      game:spawn "it"
      assert.equal("done", game:step():log())
    end)
  end
end)
