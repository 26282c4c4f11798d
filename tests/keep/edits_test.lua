-- With `keep_tracks`, an edit takes effect from where each track stands: in a reload, and in the load of a
-- save from before it.
local skulk = require "skulk"
local host = require "tests.keep.host"
local random_script = require "tests.keep.random_script"
local rig = require "tests.lua.rig"

if not host.can_keep_tracks() then return pending "keep_tracks needs Skulk's own Lua" end

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local KEEP = { keep_tracks = true }

local function replaced(text, old, new)
  local at = assert(text:find(old, 1, true), old)
  return text:sub(1, at - 1) .. new .. text:sub(at + #old)
end

---Plays half a second, edits, and plays four more: once by a reload, and once by a load in a new world.
---@param case { [1]: string, [2]: string, [3]: string, logs: string, restarts: string?, check: function? }
local function check_edit(case)
  local edited = case[1]
  for index = 2, #case, 2 do
    edited = replaced(edited, case[index], case[index + 1])
  end

  local reloader = rig.one(case[1], nil, KEEP):play(0.5)
  local loader = rig.new({ it = edited }, KEEP)
  assert(loader.world:load(reloader.world:save()))
  reloader.events = {}
  reloader:write("it", edited)
  assert(reloader.world:reload())

  for way, game in pairs { reload = reloader, load = loader } do
    game.allows_errors = case.check ~= nil
    local logs, report = game:play(4):log(), game:joined("reload", "message")
    assert(logs == case.logs, ("after a %s: %s; %s"):format(way, logs, report))
    assert(case.restarts or not report:find "restart", report)
    if case.restarts then rig.contains(report, "agent #1 restarts", case.restarts) end
    if case.check then case.check(game) end
  end
end

local PATTERN = [[
local damage = 10
local function third(self, n) wait(1) print("third", n) end
local function second(self, n) third(self, n + 1) print "second" end
local function first(self) second(self, 1) print "first" end
return skulk.behaviour { start = "Fight", states = { Fight = {
  function(self) print "summon" end,
  run = function(self)
    local kept = 7
    local _ <close> = setmetatable({}, { __close = function() print "closed" end })
    for round = 1, 2 do
      print("round", round)
      first(self)
    end
    print(damage, kept)
  end,
  enter = function() print "enter" end,
} } }]]
local REST = "third 2 second first round 2 third 2 second first 10 7 closed"
local AGAIN = "closed round 1 " .. REST

local function pattern(old, new, logs, restarts)
  return { PATTERN, old, new, logs = logs, restarts = restarts }
end

local TWO_WAITS = [[{ run = function(self)
  print "a" wait(1)
  print "b" wait(1)
  print "c"
end }]]
local TREE = [[
local function a() print "a" return wait(0.3) end
local function b() wait(1) print "b" return true end
local function c() print "c" return true end
return skulk.behaviour { tree.sequence { a, b, c } }]]
local LIST = [[
local STEPS = { { say = 1 }, { say = 2 } }
return skulk.behaviour { run = function() for _, step in ipairs(STEPS) do wait(1) print(step.say) end end }]]
local RACE = [[{ run = function(self)
  local count, other = 0, 5
  skulk.race(function() while wait(0.3) do count = count + 1 end end, function() wait(1) print(count) end)
  print(count)
end }]]

local ATTACKS = [[
local function slam() wait(1) print "slam" end
local function sweep() wait(1) print "sweep" end
return skulk.behaviour { run = function() print "summon" slam() sweep() print "end" end }]]
local PHASE = [[{ start = "One", states = {
  One = function() print "roar" wait(1) print "stamp" print "bite" end,
} }]]

local CASES = {
  ["numbers that each become the next"] = {
    "{ run = function() wait(0.3) print(10) wait(0.3) print(20) wait(0.3) print(30) end }",
    "(30)", "(40)", "(20)", "(30)", "(10)", "(20)", logs = "30 40",
  },
  ["a renamed helper"] =
    { ATTACKS, "function slam", "function smash", "slam() sweep", "smash() sweep", logs = "slam sweep end" },
  ["a renamed helper in place of its wait"] = {
    "local function f() end return skulk.behaviour { enter = f, run = function() print 'a' wait(1) end }",
    "function f", "function g", "= f", "= g", "wait(1)", "g()", logs = "a", restarts = "its wait is gone",
  },
  ["two calls that change places"] = { ATTACKS, "slam() sweep()", "sweep() slam()", logs = "slam end" },
  ["two branches of an `if` that change places"] = {
    "{ run = function(self) if self.x then wait(1) print 'a' else wait(1) print 'b' end end }",
    "if self.x then wait(1) print 'a' else wait(1) print 'b'",
    "if not self.x then wait(1) print 'b' else wait(1) print 'a'", logs = "b", restarts = "alike",
  },
  ["its wait removed, and a like one added further on"] = {
    "{ run = function() wait(0.3) print 'a' wait(0.3) print 'b' end }", "wait(0.3) print 'b'",
    "print 'b' wait(0.3) print 'c'", logs = "a b c", restarts = "alike",
  },
  ["a new state that takes its name"] = {
    PHASE, "One =", "One = function() print 'rise' wait(2) return 'Two' end, Two =",
    logs = "rise roar stamp bite", restarts = "gone from the state",
  },
  ["a copy of its function, and an edit of the original"] = {
    PHASE, "bite", "claw", "} }", 'Two = function() print "roar" wait(1) print "stamp" print "bite" end } }',
    logs = "stamp claw",
  },
  ["a new state that takes its name and half of its code"] = {
    PHASE, "One =", 'One = function() print "rise" wait(1) print "stamp" return "Two" end, Two =',
    logs = "rise stamp roar stamp bite", restarts = "alike",
  },
  ["the same, while it gains a line"] = {
    PHASE, '"bite"', '"bite" print "claw"',
    "One =", 'One = function() print "rise" wait(1) print "stamp" return "Two" end, Two =',
    logs = "rise stamp roar stamp bite claw", restarts = "alike",
  },
  ["a new helper that takes the name of one that is edited"] = {
    [[local function slam() print "roar" wait(1) print "stamp" print "bite" end
    return skulk.behaviour { run = function() slam() end }]],
    '"bite"', '"claw"',
    "local function slam", 'local function slam() print "rise" wait(1) print "hop" end local function stamp',
    logs = "rise hop", restarts = "alike",
  },
  ["the same edit of twins, before their waits"] = {
    replaced(PHASE, "} }", 'Two = function() print "roar" wait(1) print "stamp" print "bite" end } }'),
    "roar", "rise", "roar", "rise", logs = "stamp bite",
  },
  ["an edit of every branch"] = {
    [[{ run = function()
      print(skulk.race(function() wait(1) return "a" end, function() wait(2) return "b" end))
    end }]],
    '"a"', '"c"', '"b"', '"d"', logs = "c",
  },
  ["the name of a state whose track a function has made"] = {
    [[local function say(word) return function() print "hm" wait(1) print(word) end end
    return skulk.behaviour { start = "A", states = { A = say "a", B = say "b" } }]],
    '"A"', '"C"', "A =", "C =", logs = "a",
  },
  ["a loop round it removed"] = {
    "{ run = function() print 'a' for _ in ipairs { 1, 2 } do wait(1) print 'b' end end }",
    "for _ in ipairs { 1, 2 } do", "do", logs = "b",
  },
  ["a <close> variable removed"] = pattern("local _ <close>", "local x", AGAIN:sub(1, -8), "<close>"),
  ["a changed number"] = pattern("= 10", "= 12", (REST:gsub("10", "12"))),
  ["comments and blank lines"] =
    pattern("local function second", "\n\n-- Hush.\nlocal function second", REST),
  ["a line before the wait"] = pattern("wait(1)", "print 'x' wait(1)", (REST:gsub("round 2", "%0 x"))),
  ["a line after the wait, three calls deep"] =
    pattern("wait(1)", "wait(1) print 'x'", (REST:gsub("third", "x %0"))),
  ["a line removed before it"] = pattern('print("round", round)', "", (REST:gsub("round 2 ", ""))),
  ["a line removed after it"] = pattern('print "second"', "", (REST:gsub("second ", ""))),
  ["a new local below it"] =
    pattern('print("third", n)', "local m = n * 2 print('third', m)", (REST:gsub("third 2", "third 4"))),
  ["a new local above it that is not used later"] =
    pattern("local kept", "local x = 1 self.x = x local kept", REST),
  ["another time for the wait"] = pattern("wait(1)", "wait(9)", "third 2 second first round 2"),
  ["a moved function"] = {
    PATTERN, 'local function first(self) second(self, 1) print "first" end', "",
    "local kept", 'local function unused() end local kept',
    "local damage", 'local second local function first(self) second(self, 1) print "first" end local damage',
    "local function second", "function second",
    logs = REST,
  },
  ["a renamed state"] = {
    PATTERN, '"Fight"', '"Brawl"', "Fight =", "Brawl =", "= 10", "= 12",
    logs = (REST:gsub("10", "12")),
    check = function(game) assert(game.world:agent(1).state == "Brawl") end,
  },
  ["a new track, which alone starts"] =
    pattern("  run =", "function() print 'new' end, run =", "new " .. REST),
  ["a wait that is gone"] = pattern("wait(1)", "", "closed round 1 " .. REST, "it.lua:2: its wait is gone"),
  ["a call of another function"] =
    pattern("      first(self)", "wait(9)", "closed round 1", "it.lua:12: its wait is gone"),
  ["a new local that it needs"] = {
    PATTERN, "local kept = 7", "local kept, extra = 7, 0", "damage, kept", "damage + extra, kept",
    logs = AGAIN, restarts = 'the new local "extra"',
  },
  ["a new loop round it"] = pattern("wait(1)", "for _ = 1, 1 do wait(1) end", AGAIN, "inside a new loop"),
  ["the first of two like waits removed"] =
    { TWO_WAITS, 'print "a" wait(1)', "", logs = "b c", restarts = "its wait is gone" },
  ["a like wait added before it"] = { TWO_WAITS, 'print "a"', 'print "z" wait(1) print "a"', logs = "b c" },
  ["a like wait added next to it"] =
    { TWO_WAITS, "wait(1)", "wait(1) wait(1)", logs = "a b c", restarts = "alike" },
  ["another action"] = {
    "{ run = function(self) print 'go' self:act 'slam' end }", "slam", "roar", logs = "go",
    restarts = "its wait is gone",
  },
  ["a leaf of a tree"] = { TREE, 'print "b"', 'print "B"', logs = "B c" },
  ["the shape of a tree"] =
    { TREE, "{ a, b, c }", "{ c, a, b }", logs = "c a b", restarts = "its tree has changed" },
  ["the name of a tree's state"] = {
    replaced(TREE, "{ tree.sequence { a, b, c }",
      '{ start = "A", states = { A = tree.sequence { a, b, c } }'),
    '"A"', '"B"', "A =", "B =", logs = "b c",
  },
  ["the name of a state that has only a rule"] = {
    [[{ start = "Idle", states = { Idle = when.after(0.1):go "Dazed", Dazed = when.after(1):go "Up",
      Up = function(self) print(self.world.time // 0.25) end } }]],
    '"Dazed"', '"Stunned"', "Dazed =", "Stunned =", logs = "4.0",
  },
  ["a number in a list that it loops over"] = { LIST, "say = 2", "say = 3", logs = "1 3" },
  ["the length of that list"] = { LIST, "{ { say = 1 }", "{ { say = 0 }, { say = 1 }", logs = "1 2" },
  ["branches that share a local"] =
    { RACE, "count + 1", "count + 10", "local count", "local unused local count", logs = "21 21" },
  ["a branch that needs another local"] =
    { RACE, "count + 1", "count + other", logs = "15 15", restarts = "further out" },
  ["a condition that it waits for"] = {
    [[local late = when.after(9)
    return skulk.behaviour { run = function(self) wait(late) print(self.world.time // 1) end }]],
    "9", "2.5", logs = "2.0",
  },
  ["a closure and a class in fields"] = {
    [[local Class = { __index = { name = function() return "old" end } }
    return skulk.behaviour { run = function(self)
      local n = 1
      self.thing, self.more = setmetatable({}, Class), function() n = n + 1 return n end
      wait(1) print(self.thing.name(), self.more(), n)
    end }]],
    '"old"', '"new"', "n + 1", "n + 5", logs = "new 6 6",
  },
  ["a coroutine of its own"] = {
    [[{ run = function()
      local numbers = coroutine.wrap(function() for i = 1, 9 do coroutine.yield(i) end end)
      numbers() wait(1) print(numbers())
    end }]],
    "yield(i)", "yield(i * 100)", logs = "200",
  },
  ["file-level locals, which start afresh"] = {
    "local n = 0 return skulk.behaviour { run = function() n = n + 5 wait(1) print(n) end }", "wait(1)",
    "wait(1.0)", logs = "0",
  },
  ["a table of the file's that a field holds"] = {
    [[local POST = { 1 }
    return skulk.behaviour { function(self) self.post = POST wait(1) print(self.post[1], POST[1]) end }]],
    "{ 1 }", "{ 2 }", logs = "1 2",
  },
  ["the lines that errors give"] = {
    "{ run = function()\nwait(1)\nerror 'here' end }", "{", "\n\n{", "{", "return skulk.behaviour {",
    logs = "",
    check = function(game) rig.contains(game:joined("error", "message"), "it.lua:5: here") end,
  },
}

describe("a track goes on, or restarts and says why, after", function()
  for name, case in pairs(CASES) do
    test(name, function() check_edit(case) end)
  end
end)

test("a track whose function is deleted ends, and the event does not say that it restarts", function()
  local game = rig.one("{ function() wait(1) print 'a' end, function(self) self:act 'wave' end }", nil, KEEP)
  game:play(0.5):write("it", "{ function() wait(1) print 'a' end }")
  assert(game.world:reload())
  assert(game:play(1):log() == "a" and #game:of "cancelled" == 1)
  rig.contains(game:joined("reload", "message"), "agent #1 ends a track", "its function has been deleted")
end)

test("a move and an action go on through a reload", function()
  local script =
    "{ function(self) print(self:move_to { 56, 50 }) end, function(self) print(self:act 'wave') end }"
  local game, agent = rig.one(script, nil, KEEP)
  game:play(0.5):write("it", (script:gsub("%) end", ") print 'new' end")))
  assert(game.world:reload())
  game.world:finish(game:of("action")[1].action, "waved")
  assert(game:play(3):log() == "waved new true new" and #game:of "action" == 1 and #game:of "cancelled" == 0)
  assert(agent:distance { 56, 50 } < 0.01)
end)

test("a byte order mark and other ends of lines are no patch, so a load keeps the file's locals", function()
  local script = "local n = 0\nreturn skulk.behaviour { run = function() n = 5\nwait(1) print(n) end }"
  local saver, loader = rig.one(script, nil, KEEP), rig.new(nil, KEEP)
  rig.write_file(loader.scripts .. "/it.lua", "\u{FEFF}" .. rig.PRELUDE .. script:gsub("\n", "\r\n"))
  assert(loader.world:load(saver:play(0.5).world:save()))
  assert(loader:play(1):log() == "5")
end)

test("a track goes on in an edited module, and other files keep their locals", function()
  local game = rig.new({
    kit = "return { pause = function() wait(1) print 'old' end }",
    it =
      "local kit = require 'kit' return skulk.behaviour { run = function() print 'start' kit.pause() end }",
    other = "local n = 0 return skulk.behaviour { run = function() n = 5 wait(1.5) print(n) end }",
  }, KEEP)
  game:spawn "it"
  game:spawn "other"
  game:play(0.5):write("kit", "return { pause = function() wait(1) print 'new' end }")
  assert(game.world:reload())
  assert(game:play(2):log() == "start new 5")
end)

-- Generated edits. None changes what a script does, so a world that has them must go on as one that has not.

local HARMLESS = {
  function(line) return "-- A remark.\n\n" .. line end,
  function(line, n) return ("math.abs(%d)\n%s"):format(n, line) end,
  function(line, n) return ("local spare%d = %d\n%s"):format(n, n, line) end,
  function(line, n) return ("do local function spare%d() return %d end end\n%s"):format(n, n, line) end,
}

---Adds harmless lines wherever they compile.
local function with_harmless_lines(text, count)
  for _ = 1, count do
    local lines = {}
    for line in text:gmatch "[^\n]*" do
      table.insert(lines, line)
    end

    local at = math.random(2, #lines)
    local is_statement = lines[at]:find "^%s*[%a_]" and not lines[at - 1]:find "[=(,]%s*$"
    lines[at] = HARMLESS[math.random(#HARMLESS)](lines[at], math.random(1000))
    if is_statement and load(table.concat(lines, "\n")) then text = table.concat(lines, "\n") end
  end
  return text
end

---What a player would see: the events without the lines that they name, and where everybody is.
local function seen(player)
  local lines = {}
  for line in player:play():gmatch "[^\n]+" do
    assert(not line:find "restarts", line)
    if line:find "kind=" and not line:find "kind=reload" then
      table.insert(lines, (line:gsub("%.lua:%d+", "")))
    end
  end
  for _, agent in ipairs(player.world:find()) do
    table.insert(lines, tostring(agent.position))
  end
  return table.concat(lines, "\n")
end

---@param open fun(folder: string): KeepingHost
---@param texts table<string, string> By file.
local function check_harmless_edits(open, texts, rounds, steps)
  local function write(folder, count)
    for file, text in pairs(texts) do
      rig.write_file(folder .. "/" .. file, file:find "scene" and text or with_harmless_lines(text, count))
    end
    return folder
  end

  local folder = write(rig.folder(), 0)
  local straight, reloader = open(write(rig.folder(), 0)), open(folder)
  for _ = 1, rounds do
    write(folder, 12)
    assert(reloader.world:reload())
    local loader = open(folder)
    loader:load(straight:save())

    -- An edit wakes everybody, who may then notice something a step sooner. So does an event.
    for _, player in ipairs { straight, reloader, loader } do
      for _, agent in ipairs(player.world:find()) do
        agent:send "nothing"
      end
    end

    for _ = 1, math.random(steps) do
      local wanted = seen(straight)
      host.assert_same(seen(reloader), wanted, straight.step)
      host.assert_same(seen(loader), wanted, straight.step)
    end
    loader.world:close()
  end
end

describe("harmless edits change nothing", function()
  local shipped = {}
  for path in assert(io.popen "ls scripts/*.lua"):lines() do
    shipped[path:match "[^/]*$"] = rig.read_file(path)
  end

  for path in assert(io.popen "ls scripts/scenes/*.lua | grep -v -e horde -e siege"):lines() do
    test("in " .. path, function()
      math.randomseed(1)
      local texts = { ["scene.lua"] = rig.read_file(path):gsub('scripts = "%.%."', 'scripts = "."') }
      for file, text in pairs(shipped) do
        if EFFORT > 1 or texts["scene.lua"]:find(file:sub(1, -5), 1, true) then texts[file] = text end
      end
      check_harmless_edits(function(folder)
        assert(os.execute(("cp -n scripts/*.lua %s"):format(folder)))
        return host.of_scene(folder .. "/scene.lua")
      end, texts, rig.seed_count(2), 60)
    end)
  end

  test("in random scripts", function()
    for seed = 1, rig.seed_count(6) do
      math.randomseed(seed)

      -- A file-level local would start afresh.
      local script =
        random_script():gsub("local shared = 0\n", ""):gsub("local numbers", "local shared = 0\n%0")
      check_harmless_edits(function(folder)
        local world = skulk.world { level = rig.FIELD, scripts = folder, keep_tracks = true }
        world:spawn { behaviour = "it" }
        return host.new(world)
      end, { ["it.lua"] = rig.PRELUDE .. script }, 4, 12)
    end
  end)
end)
