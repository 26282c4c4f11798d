-- Each limit on behaviours in docs/limits.md: met, and passed by one.
local rig = require "tests.lua.rig"

local HELPERS =
  [[local function list(count, make) local t = {}; for i = 1, count do t[i] = make(i) end; return t end
  local function named(count, value) local t = {}; for i = 1, count do t["n" .. i] = value end; return t end
  local function nest(count, inner, wrap) for i = 1, count do inner = wrap(inner, i) end; return inner end
  local function idle() end
  return skulk.behaviour ]]

local function track(body) return ("{ run = function(self) %s end }"):format(body) end

-- N stands for the limit.
local LIMITS = {
  { "fields of an agent", 1024, track "for i = 1, N do self['f' .. i] = i end", "at most 1024 fields" },
  { "bytes of a name", 255, track "self[('x'):rep(N)] = 1", "longer than 255 bytes" },
  { "bytes of a tag", 255, track "self.tag = ('x'):rep(N)", "1 to 255" },
  { "states", 4096, "{ start = 'n1', states = named(N, {}) }", "at most 4096 states" },
  {
    "nesting of states",
    15,
    "(nest(N, {}, function(inner, i) return { start = 's' .. i, states = { ['s' .. i] = inner } } end))",
    "more than 15 deep",
  },
  {
    "tracks of a behaviour",
    65536,
    "({ start = 'A', states = { A = {}, B = list(N, function() return idle end) } })",
    "at most 65536",
  },
  {
    "parts of a condition",
    256,
    track "wait(when.any(table.unpack(list(N - 1, when.after))), 0)",
    "1 to 255",
  },
  {
    "nesting of conditions",
    16,
    track "wait(nest(N - 1, when.hidden(), function(c) return when.all(c) end))",
    "more than 16 deep",
  },
  {
    "branches",
    1024,
    track "skulk.all(table.unpack(list(N, function() return idle end)))",
    "1 to 1024 branches",
  },
  {
    "nesting of races",
    64,
    track "nest(N, idle, function(f) return function() skulk.race(f) end end)()",
    "more than 64 deep",
  },
  { "entries of event data", 200000, track "self:emit('x', list(N, math.abs))", "more than 200000 entries" },
  {
    "nesting of event data",
    32,
    track "self:emit('x', nest(N, 1, function(t) return { t } end))",
    "more than 32 deep",
  },
  {
    "MiB of event data",
    15,
    track "local s = ('x'):rep(1 << 20); self:emit('x', list(N, function() return s end))",
    "16 MiB",
  },
  { "bytes of a string", 16 << 20, track "local _ = ('x'):rep(N)", "at most 16 MiB" },
  { "speed", 1000000000, track "self.speed = N", "0 to 1000000000" },
  { "names in costs", 256, track "self.costs = named(N, 1)", "at most 256 names" },
}

local function outcome(behaviour, size)
  local r = rig.new { it = HELPERS .. behaviour:gsub("N", size) }
  local ok, problem = pcall(function()
    r:spawn "it"
    r:step()
  end)
  return ok or problem
end

for _, limit in ipairs(LIMITS) do
  local what, most, behaviour, message = table.unpack(limit)
  test(("the limit on %s is %d"):format(what, most), function()
    assert.is_true(outcome(behaviour, most))
    rig.contains(outcome(behaviour, most + 1), "it.lua:", message)
  end)
end

test("a script's file has at most 16 MiB", function()
  local r = rig.new { it = "{} --" .. ("x"):rep(16 << 20) }
  rig.raises(function() r:spawn "it" end, "it.lua", "16")
end)

test("a world holds 1,048,576 agents #plain", function()
  local world, spawn = rig.new().world, {}
  for _ = 1, 1 << 20 do
    world:spawn(spawn)
  end
  rig.raises(function() world:spawn(spawn) end, "at most 1048576 agents")
  world:close()
end)

test("a behaviour of 4,096 states loads, on many lines or on one, and its mistakes are placed", function()
  local states = {}
  for i = 1, 4096 do
    states[i] = ('S%d = { run = function(self) self.n = %d; wait(1); return "S%d" end },'):format(
      i,
      i,
      i % 4096 + 1
    )
  end
  for _, gap in ipairs { " ", "\n" } do
    local r, it = rig.one(('{ start = "S4096", states = {\n%s } }'):format(table.concat(states, gap)))
    r:play(1.1)
    assert.equal(1, it.n)
  end
  states[4000] = '["S 4000"] = { rnu = print },'
  rig.raises(
    function() rig.one(("{ states = {\n%s } }"):format(table.concat(states, "\n"))) end,
    "it.lua:4001:",
    '"rnu"'
  )
end)

test("an edit to a module that 300 large behaviours share reloads them all #plain", function()
  local helper = "return { act = function(self)\n"
    .. ("self.damage = self.damage or VALUE\n"):rep(400)
    .. "end }"
  local r = rig.new { shared = (helper:gsub("VALUE", "1")) }
  for i = 1, 300 do
    r:write("it" .. i, "local act = require('shared').act; return skulk.behaviour { act, act, act, act }")
    r:spawn("it" .. i, { at = false })
  end
  r:write("shared", (helper:gsub("VALUE", "2")))
  assert(r.world:reload())
  assert.equal(2, r:step().world:agent(300).damage)
end)

test("states that hold themselves many times over are refused, and the file is named", function()
  local shared = "nest(14, {}, function(inner) return { start = 'n1', states = named(9, inner) } end)"
  rig.contains(outcome(("(%s)"):format(shared), 0), "it.lua:")
end)
