-- Every function that scripts get in place of Lua's own, against the stock one, on seeded random arguments.
-- docs/repeating.md lists the differences that are meant.
local rig = require "tests.lua.rig"

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1

-- Both sides draw from this generator, since their `math.random` differ.
local GENERATOR = [[
  local state = 88172645463325252
  local function draw(count)
    state = state ~ state << 13; state = state ~ state >> 7; state = state ~ state << 17
    return (state >> 11) % count + 1
  end
  local function pick(list) return list[draw(list.n or #list)] end
]]

---Runs a chunk here and in a script, and gives the list that it returns in each.
local function both(text, rounds)
  local chunk = ("local rounds = %d; %s; %s"):format(rounds * EFFORT, GENERATOR, text)
  local r, it = rig.one(
    "{ run = function(self) self.result = assert(load(self.chunk, '=case'))() end }",
    { chunk = chunk },
    { agent_budget = 1e12 // 1 | 0 }
  )
  r:step()
  return assert(load(chunk, "=case"))(), it.result
end

local function assert_same_lines(expected, got)
  local differences = {}
  for i = 1, math.max(#expected, #got) do
    if expected[i] ~= got[i] and #differences < 40 then
      table.insert(differences, ("stock: %s\nours:  %s"):format(expected[i], got[i]))
    end
  end
  assert(#differences == 0, table.concat(differences, "\n"))
end

test("each replaced function gives Lua's results, and fails where Lua's does, on any arguments", function()
  local expected, got = both(
    [==[
    local function show(value, depth)
      if type(value) == "function" or type(value) == "thread" then return type(value) end
      if type(value) ~= "table" then return value ~= value and "nan" or ("%q"):format(value) end
      local items = {}
      for i = -1, depth and -2 or 7 do items[#items + 1] = show(rawget(value, i), 1) end
      return "{" .. table.concat(items, " ") .. "}"
    end
    local function show_all(list)
      local items = {}
      for i = 1, list.n do items[i] = show(list[i]) end
      return table.concat(items, ", ")
    end

    local makers = {
      i = function() return pick { 0, 1, 1, 2, 2, 3, 4, 5, -1, -2, -7, 2.0, "2", 1.5 } end,
      s = function() return pick { "", "a", "abc", "a\0b", "héé", "\255", "10", " 0x1p4 ", "z", 12 } end,
      p = function() return pick { "%z", "%Z+", "[%z]", "[^%z]", "(a)(.)", "", "%f[%z]", "^a", "%y" } end,
      F = function() return pick { "%s", "%5s|%-5s", "%d%%", "%q", "%.2s", "%5.1f", "%c", "%", "%y" } end,
      P = function() return pick { "b", "i2", "z", "s1", "<i3>i3", "c2", "!4 b Xi4", "y" } end,
      C = function() return pick { "return 1", "return ...", "x =", "", "\27Lua", "return x", 5 } end,
      m = function() return pick { "t", "bt", "b" } end,
      t = function() return pick { {}, { 1 }, { 3, 1, 2 }, { "b", "a", "c", "a" }, { 1, "a", true } } end,
      f = function() return pick { math.max, error, rawequal, function(...) return ... end } end,
      o = function() return function(a, b) return a > b end end,
      v = function() return pick(table.pack(nil, true, false, 7, -0.0, 300, "x")) end,
    }
    local function call_result(make)
      return function(...)
        local made = make(...)
        return made and made(1, 2)
      end
    end
    local function resumed(body, ...)
      local thread = coroutine.create(body)
      local ok, value = coroutine.resume(thread, ...)
      return ok, ok and value, coroutine.status(thread), (coroutine.resume(thread)), (coroutine.close(thread))
    end
    local function outcome(protect)
      return function(...)
        local results = table.pack(protect(...))
        return results[1] and show_all(results)
      end
    end
    local function sort(list, ...)
      local ok = pcall(table.sort, list, ...)
      -- A failure may leave any order.
      if not ok and type(list) == "table" then table.move({}, 1, 7, 1, list) end
      return ok
    end

    -- Each has the kinds of its arguments. Any of them may be left out, or be of another kind.
    local functions = {
      { "find", string.find, "spiv" }, { "match", string.match, "spi" }, { "gsub", string.gsub, "spsi" },
      { "gmatch", call_result(string.gmatch), "spi" }, { "rep", string.rep, "sis" },
      { "byte", string.byte, "sii" }, { "format", string.format, "Fsi" }, { "pack", string.pack, "Pii" },
      { "packsize", string.packsize, "P" }, { "string.unpack", string.unpack, "Psi" },
      { "len", utf8.len, "siiv" }, { "offset", utf8.offset, "sii" }, { "codepoint", utf8.codepoint, "siiv" },
      { "concat", table.concat, "tsii" }, { "unpack", table.unpack, "tii" }, { "move", table.move, "tiiit" },
      { "insert", table.insert, "tiv" }, { "remove", table.remove, "ti" }, { "sort", sort, "to" },
      { "tonumber", tonumber, "si" }, { "tostring", tostring, "v" }, { "setmetatable", setmetatable, "tt" },
      { "rawget", rawget, "ti" }, { "rawset", rawset, "tiv" }, { "next", next, "t" },
      { "pcall", outcome(pcall), "fvv" }, { "xpcall", outcome(xpcall), "ffvv" },
      { "load", call_result(load), "Csmt" }, { "wrap", call_result(coroutine.wrap), "f" },
      { "resume", resumed, "fvv" },
    }
    local lines = {}
    for _ = 1, rounds do
      for _, entry in ipairs(functions) do
        local name, call, kinds = table.unpack(entry)
        local arguments = { n = draw(3) == 1 and draw(#kinds + 1) - 1 or #kinds }
        for i = 1, arguments.n do
          arguments[i] = makers[draw(8) == 1 and pick { "i", "s", "v" } or kinds:sub(i, i)]()
        end

        local call_text = name .. "(" .. show_all(arguments) .. ")"
        local results = table.pack(pcall(call, table.unpack(arguments, 1, arguments.n)))
        local result_text = results[1] and show_all(results) or "error"
        lines[#lines + 1] = call_text .. " gives " .. result_text .. " and leaves " .. show_all(arguments)
      end
    end
    return lines]==],
    150
  )
  assert_same_lines(expected, got)

  local _, failures = table.concat(expected, "\n"):gsub(" gives error ", "")
  assert.is_true(failures > #expected / 10 and failures < #expected * 0.7, failures)
end)

test("maths is within a few bits of the C library's, for arguments of every size", function()
  local is_windows = package.config:find "^\\"
  if is_windows then return pending "the C library's sine is coarse for large angles here" end
  local expected, got = both(
    [[
    local values = { 0.0, -0.0, 1, -1, 0.001, 0.125, 1e12, 1e22, 1 / 0, -1 / 0, 0 / 0, 0x1p-1074,
      0x1.fffffffffffffp1023, 709.7, -745 }
    for _ = 1, rounds do
      local fraction = (draw(1 << 53) - (1 << 52)) / (1 << 52)
      local power_of_two = ("d"):unpack(("j"):pack(draw(2046) << 52))
      for _, x in ipairs { fraction, fraction * 700, fraction * 1e7, fraction * power_of_two,
        1 + fraction / 1e9, draw(1 << draw(40)) * math.pi / 2 } do values[#values + 1] = x end
    end

    local results = {}
    local function note(name, x, y)
      results[#results + 1] = ("%s %a %s"):format(name, x ~= x and 0 or x, ("d"):pack(y))
    end
    for _, x in ipairs(values) do
      for _, name in ipairs { "sin", "cos", "tan", "asin", "acos", "atan", "exp", "log" } do
        note(name, x, math[name](x))
      end
      note("atan2", x, math.atan(x, pick(values)))
      note("log2", x, math.log(x, 2))
      note("log10", x, math.log(x, 10))
    end
    return results]],
    200
  )
  assert.equal(#expected, #got)
  for i, line in ipairs(expected) do
    local want, have = ("d"):unpack(line, -8), ("d"):unpack(got[i], -8)
    local is_near = math.abs(want - have) <= math.max(1e-15 * math.abs(want), 0x1p-1074)
    local is_same = (want ~= want and have ~= have) or (want == have and 1 / want == 1 / have)
    local call = line:sub(1, -10)
    assert(is_same or (is_near and want ~= have), ("%s is %a; expected %a"):format(call, have, want))
  end
end)

test("the cosine is right for the double that is nearest to a multiple of a quarter turn", function()
  -- The exact value, rounded. The C library's own is several bits off here.
  local _, got = both("return { math.cos(0x1.6ac5b262ca1ffp849) }", 1)
  assert.near(-0x1.14ae72e6ba22fp-61, got[1], 0x1p-113)
end)

test("a vector turns by a huge angle as by what is left of it after whole turns", function()
  local vector = require("skulk").vec(1, 0)
  assert.near(0, vector:rotated(360e12 + 30):distance(vector:rotated(30)), 1e-15)
end)

test("a whole power has a whole logarithm, also a negative one", function()
  local _, got = both("return { math.log(0.001, 10), math.log(2^-40, 2), math.log(1e15, 10) }", 1)
  assert.same({ -3, -40, 15 }, got)
end)

test("traversals with next give each key once, however they interleave and whatever they clear", function()
  local expected, got = both(
    [[
    local problems, steps = {}, 0
    for round = 1, rounds do
      local t, size = {}, pick { 6, 20, 60 }
      for _ = 1, 6 do
        -- The table gains keys only while no traversal is under way, though `next` is asked meanwhile.
        for _ = 1, draw(size) do
          local number = draw(size * 2)
          t[number % 5 == 0 and "k" .. number or number] = true
          if draw(10) == 1 then next(t) end
        end

        local walks, clearing = {}, draw(4)
        for i = 1, draw(3) do walks[i] = { seen = {} } end
        while #walks > 0 do
          local index = draw(#walks)
          local walk = walks[index]
          walk.key, steps = next(t, walk.key), steps + 1
          if walk.key == nil then
            for key in pairs(t) do
              if not walk.seen[key] then problems[#problems + 1] = round .. ": missed " .. key end
            end
          elseif walk.seen[walk.key] or not t[walk.key] then
            problems[#problems + 1] = round .. ": repeated " .. walk.key
          else
            walk.seen[walk.key] = true
            if draw(clearing) == 1 then t[walk.key] = nil end
          end

          if draw(4) == 1 then next(t) end
          if draw(8) == 1 then t[draw(size * 2)] = nil end
          if walk.key == nil or draw(size * 4) == 1 then table.remove(walks, index) end
        end
      end
    end
    problems[#problems + 1] = steps > rounds * 50
    return problems]],
    150
  )
  assert.same({ true }, expected)
  assert.same({ true }, got)
end)
