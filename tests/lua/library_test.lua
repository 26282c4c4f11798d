-- The scripts' own versions of Lua's library, against the stock ones that run these tests.
local rig = require "tests.lua.rig"

---Runs the text of a function both here and in a script, and gives both results.
local function both(text, argument)
  local r, it = rig.one(
    ("{ run = function(self) self.result = (%s)(self.argument) end }"):format(text),
    { argument = argument },
    { agent_budget = 1000000000 }
  )
  r:step()
  return assert(load("return " .. text))()(argument), it.result
end

test("patterns give what Lua's own do, for thousands of random ones", function()
  math.randomseed(1)
  local pieces = {}
  for piece in
    ("a b a b . %a %d %s %W %% %. [ab] [^a] [a-c] []] [%d-] [^%s] * + - ? * + ( ) () ^ $ %1 %2 %b() %f[a] \z
      %f[%W] [ % 1"):gmatch "%S+"
  do
    table.insert(pieces, piece)
  end
  local function draw(from, most)
    local parts = {}
    for i = 1, math.random(0, most) do
      parts[i] = from[math.random(#from)]
    end
    return table.concat(parts)
  end
  local cases = {}
  for i = 1, 6000 do
    local text = draw({ "a", "a", "b", "c", "1", " ", "(", ")", ".", "]", "-", "\0", "\200" }, 10)
    cases[i] = { text, draw(pieces, 5), math.random(-12, 12), draw({ "x", "%0", "%1", "%2", "%%", "%" }, 2) }
  end
  local expected, got = both(
    [[function(cases)
    local function show(ok, ...)
      local results = table.pack(...)
      for i = 1, results.n do results[i] = tostring(results[i]) end
      return ok and table.concat(results, ",") or "error"
    end
    local function all(text, pattern, init)
      local found = {}
      for a, b in text:gmatch(pattern, init) do found[#found + 1] = a .. "/" .. tostring(b) end
      return table.concat(found, ";")
    end
    local results = {}
    for i, case in ipairs(cases) do
      local text, pattern, init, template = table.unpack(case)
      results[i] = table.concat({ pattern, show(pcall(string.find, text, pattern)),
        show(pcall(string.find, text, pattern, init, i % 2 == 0)),
        show(pcall(string.match, text, pattern, init)), show(pcall(all, text, pattern, init)),
        show(pcall(string.gsub, text, pattern, template)), show(pcall(string.gsub, text, pattern,
          { a = 1, b = false }, 2)),
        show(pcall(string.gsub, text, pattern, function(a, b) return b or a ~= "" and "<" .. a end)) }, " | ")
    end
    return results
  end]],
    cases
  )
  local matched = 0
  for i = 1, #cases do
    assert.equal(expected[i], got[i])
    matched = matched + (expected[i]:find "| %d+,%d+" and 1 or 0)
  end
  assert.is_true(matched > 1000, matched)
end)

test("tables, protected calls and coroutines act as Lua's own", function()
  local expected, got = both [[function()
    local t, out = { 1, 2, 3 }, {}
    local function note(...) out[#out + 1] = table.concat({ select("#", ...), tostring((...)),
      tostring(select(2, ...) or nil) }, " ") end
    table.insert(t, 9); table.insert(t, 1, 0); table.insert(t, 6, 7)
    note(table.remove(t), table.remove(t, 2)); note(table.remove({}), table.remove(t, #t + 1))
    note(table.concat(t, ",", 2), table.concat(table.move(t, 1, 3, 2), "")); note(table.unpack(t, 3))
    note((pcall(table.insert, t, 9, 1)), (pcall(table.remove, t, 9))); note(("ab"):rep(3, "-"), ("x"):rep(-1))
    note(pcall(math.max, 1, 2)); note(pcall(error, "e", 0)); note(xpcall(error, string.upper, "e", 0))
      note(xpcall(math.max, print, 3, 4))
    local co = coroutine.create(function(a) return pcall(coroutine.yield, a + 1) end)
    note(coroutine.resume(co, 1)); note(coroutine.resume(co, 5))
      note(coroutine.status(co), coroutine.close(co))
    note(pcall(coroutine.wrap(function() error("w", 0) end)))
    for k, v in pairs(setmetatable({}, { __pairs = function() return ipairs { "p" } end })) do note(k, v) end
    return out
  end]]
  assert.same(expected, got)
end)

test("maths agrees with the C library's to the last few bits", function()
  local expected, got = both [[function()
    local out = {}
    for i = -400, 400 do
      local x = i * 0.0731
      for _, y in ipairs { math.sin(x), math.cos(x), math.tan(x), math.atan(x), math.atan(x, -1.3),
        math.exp(x * 20),
        math.asin(i / 400), math.acos(i / 400), math.log(1.1 ^ i), math.log(1000, 10), math.log(i + 401,
          2) } do out[#out + 1] = y end
    end
    return out
  end]]
  for i, value in ipairs(expected) do
    assert.near(value, got[i], 2e-15 * math.max(1, math.abs(value)))
  end
end)

test("pairs and next go in one order, and allow clearing on the way", function()
  local r = rig.one [[{ run = function(self)
    local first, second = {}, {}
    local t = { "i", "j", [-1.5] = "h", zeta = "l",
      alpha = "k", [true] = "m", [self] = "n", [second] = "p", [first] = "o" }
    local a, b = "", ""
    for _, v in pairs(t) do a = a .. v end
    for k, v in next, t do b = b .. v; t[k] = nil end
    self:log(a, b, next(t))
  end }]]
  assert.equal("hijklmnop hijklmnop nil", r:step():log())
end)

test("next empties a large table in time, and walks all of one that has grown since, also nested", function()
  local r = rig.one [[{ run = function(self)
    local t, drained, steps = {}, 0, 0
    for i = 1, 10000 do t["k" .. i] = i end
    for _ in pairs(t) do assert(next(t)) end
    while drained < 9950 do t[next(t)], drained = nil, drained + 1 end
    t[1], t.a = 1, 1
    for _ in next, t do
      for _ in next, t do steps = steps + 1 end
    end
    for k in next, t do t[k] = next(t) and nil end
    self:log(steps, next(t))
  end }]]
  assert.equal(52 * 52 .. " nil", r:step():log())
end)

test("sort is stable", function()
  local _, got = both [[function()
    local list = {}
    for i = 1, 501 do list[i] = { i * 7919 % 13, i } end
    table.sort(list, function(a, b) return a[1] < b[1] end)
    return list
  end]]
  assert.equal(501, #got)
  for i = 2, #got do
    assert.is_true(got[i - 1][1] * 1000 + got[i - 1][2] < got[i][1] * 1000 + got[i][2])
  end
end)

test("math.random follows the world's seed, and stays in its range", function()
  local function draws(seed)
    return rig
      .one(
        [[{ run = function(self) local seen = {}
      for _ = 1, 200 do seen[math.random(-1, 2)] = 1; assert(math.random() < 1 and math.random(1) == 1) end
      assert(#seen == 2 and seen[-1] and not seen[-2]); self:log(math.random(0)) end }]],
        {},
        { seed = seed }
      )
      :step()
      :log()
  end
  assert.equal(draws(1), draws(1))
  assert.not_equal(draws(1), draws(2))
end)

test("a host with a decimal-comma locale changes nothing for scripts", function()
  local locales = os.getenv "SKULK_LUA" .. " "
  local script = rig.folder() .. "/comma.lua"
  rig.write_file(
    script,
    [==[assert(os.setlocale "de_DE"); assert(tostring(1.5) == "1,5")
    local r = require("tests.lua.rig").one [[{ run = function(self)
      self:log(1.5, ("%.1f"):format(tonumber "2.5"), "a" < "B") end }]]
    io.write(r:step():log(), " ", tostring(1.5))]==]
  )
  local run <close> = assert(io.popen("LOCPATH=build/locale " .. locales .. script))
  assert.equal("1.5 2.5 false 1,5", run:read "a")
end)

test("load, warn, pairs and signed zeros follow the manual", function()
  local expected, got = both [[function()
    local pieces = { "return ", "1 + ", "2", "" , "oops" }
    local step, t = pairs { 10, 20, 30 }
    return { load(function() return table.remove(pieces, 1) end)(), (pcall(load, true)),
      select(2, step(t, 2)),
      select(2, step(t)), step(t, 3) == nil, math.atan(-0.0, -1), math.atan(0, -0.0), 1 / math.atan(-0.0, 1) }
  end]]
  assert.same(expected, got)
  assert.equal(
    "low ammo",
    rig.one([[{ run = function() warn "@on"; warn("low ", "ammo") end }]]):step():log()
  )
end)

test("a weak table keeps a living agent, and lets a removed one go", function()
  local r = rig.new({
    it = [[local notes = setmetatable({}, { __mode = "k" })
    return skulk.behaviour { enter = function(self) notes[self] = true end, on = { count = function(self)
      local count = 0; for _ in pairs(notes) do count = count + 1 end; self:log(notes[self], count < 300) end,
      litter = function() local _ = ("x"):rep(300000) end } }]],
  })
  local sprites = setmetatable({}, { __mode = "k" })
  sprites[r:spawn "it"] = "sprite"
  for _ = 1, 60 do
    for _, other in ipairs(r.world:find()) do
      if other.id > 1 then other:remove() end
    end
    for _ = 1, 20 do
      r:spawn("it", { at = false })
    end
    r.world:agent(1):send "litter"
    r:step().events = {}
  end
  collectgarbage()
  r.world:agent(1):send "count"
  assert.same({ "true true", "sprite" }, { r:step():log(), sprites[r.world:agent(1)] })
end)
