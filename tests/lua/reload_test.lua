-- Editing scripts and levels while the world plays.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local function talker(word) return ([[{ run = function(self) self:log(%s) end }]]):format(word) end

local function reload(r)
  assert(r.world:reload())
  r.events = {}
  return r:step()
end

test("a reload restarts tracks in the new code, keeps all else, and runs no enter or exit", function()
  local text =
    [[{ params = { a = %d, b = %d }, start = "Idle", states = { Idle = { when.near("Player", 9):go "Busy" },
    Busy = { enter = function(self) self:log "enter"
      self.own = { 1 } end, exit = function(self) self:log "exit" end,
      when.after(2):go "Done", run = function(self) self:log "v%d"
        self:move_to { 90, 50 } end }, Done = {} } }]]
  local r, it = rig.one(text:format(1, 1, 1), { b = 7 })
  local hero = r:player(45, 50)
  r:step():play(1):write("it", text:format(2, 2, 2))
  local position = it.position
  assert(r.world:reload())
  assert.same(
    { 2, 7, { 1 }, "Busy", hero, position },
    { it.a, it.b, it.own, it.state, it.target, it.position }
  )
  assert.equal("enter v1 v2", r:step():log())
  assert.near(3, it.velocity:length(), 0.01)
  assert.near(1, r:play_until(function() return it.state == "Done" end), 1.01 / 60)
  assert.equal("it.lua", r:joined("reload", "message"))
end)

test("new params reach the core at once, and a move that the new code does not make ends", function()
  local r, it = rig.one [[{ params = { speed = 2 }, run = function(self) self:move_to { 99, 50 } end }]]
  r:play(1):write("it", [[{ params = { speed = 6 }, run = function(self) self:move_to { 99, 50 } end }]])
  reload(r):play(1)
  assert.near(6, it.velocity:length(), 0.01)
  r:write("it", "{}")
  reload(r):play(1)
  assert.equal(0, it.velocity:length())
end)

test("a bad file leaves the old code running, and is reported once with its line", function()
  for text, expected in pairs {
    ["\n\nreturn return"] = "it.lua:3:",
    ['\nerror "no"'] = "it.lua:2: no",
    ["\nwhile true do end"] = "it.lua:2: endless loop",
    ['\nrequire "absent"'] = 'it.lua:2: there is no module "absent"',
    ['{ start = "A", states = { A = {\nwhen.after(1):go "B" } } }'] = 'it.lua:2: state "A" goes to "B"',
    [""] = "it.lua:1: the file returns nothing",
  } do
    local r = rig.one [[{ run = function(self) wait(0.5); self:log "old" end }]]
    r:step():write("it", text)
    for _ = 1, text:find "while" and 1 or 2 do
      local ok, message = r.world:reload()
      assert.is_false(ok)
      assert.equal(expected, message:sub(1, #expected))
    end
    rig.contains(r:fault(40), expected)
    assert.equal("old", r:log())
  end
end)

test("an agent whose state is gone goes to start; where nesting changed, states exit and enter", function()
  local logged = [[local function s(name, state) state = state or {}
    state.enter = function(self) self:log("+" .. name) end
    state.exit = function(self, why) self:log("-" .. name .. ":" .. why) end
    return state end return skulk.behaviour ]]
  local r, it =
    rig.one(logged .. [[{ start = "P", states = { P = s("P", { start = "A", states = { A = s "A" } }) } }]])
  r:play(1):write(
    "it",
    logged .. [[{ start = "Q", states = { Q = s("Q", { start = "A", states = { A = s "A" } }) } }]]
  )
  assert.equal("-P:reload +Q", reload(r):log())
  assert.near(1, it.state_time, 1e-9)
  r:write("it", logged .. [[{ start = "N", states = { N = s "N", Q = s "Q" } }]])
  assert.equal("-A:reload -Q:reload +N", reload(r):log())
  assert.equal("N", r:states())
end)

test("the next good reload revives a faulted agent in its state, and runs enter", function()
  local text = [[{ start = "A", states = { A = { when.after(0):go "B" },
    B = { enter = function(self) self:log "enter" end, run = function(self) %s end } } }]]
  local r, it = rig.one(text:format "error 'x'")
  r:fault()
  r:write("it", text:format "self:log 'fixed'")
  assert.equal("enter fixed", reload(r):log())
  assert.equal("B", it.state)
end)

test("only behaviours that depend on a changed file restart, through modules and extends chains", function()
  local r = rig.new {
    word = 'return function() return "one" end',
    base = 'local word = require "word"; return skulk.behaviour ' .. talker "self.behaviour .. '-' .. word()",
    middle = '{ extends = require "base" }',
    leaf = '{ extends = require "middle" }',
    late = talker "'late-' .. require 'word'()",
    other = talker "'other'",
  }
  for _, name in ipairs { "leaf", "late", "other" } do
    r:spawn(name, { at = false })
  end
  assert.equal("leaf-one late-one other", r:step():log())
  r:write("word", 'return function() return "two" end')
  assert.equal("leaf-two late-two", reload(r):log())
  r:write("middle", '{ extends = require "base", params = {} }')
  assert.equal("leaf-two", reload(r):log())
  assert.equal("", reload(r):log())
end)

test("a required file saved good, broken, then fixed ends with the fixed code running", function()
  local r = rig.new(
    { word = 'return "good"', it = 'local word = require "word"; return skulk.behaviour ' .. talker "word" },
    { watch = true }
  )
  r:spawn "it"
  r:step():write("word", "return return")
  rig.contains(r:fault(30), "word.lua:1:")
  r:write("word", 'return "fixed"')
  assert.equal("good fixed", r:play(0.25):log())
end)

test("a broken module holds back all that needs it, and no other enemy", function()
  local r = rig.new {
    word = 'return "a1"',
    a = 'local w = require "word"; return skulk.behaviour ' .. talker "w",
    b = talker "'b1'",
  }
  r:spawn("a", { at = false })
  r:spawn("b", { at = false })
  r:step().allows_errors = true
  r:write("word", "return return")
  r:write("a", 'local w = require "word"; return skulk.behaviour ' .. talker "w .. '!'")
  r:write("b", talker "'b2'")
  assert.is_false((r.world:reload()))
  assert.equal("a1 b1 b2", r:step():log())
end)

test("a new file can be spawned, and one that a reload was missing is picked up when it appears", function()
  local r = rig.one(talker "'old'", {}, { watch = true })
  rig.raises(function() r:spawn "later" end, 'there is no behaviour "later"')
  r:write("later", talker "'later'")
  r:spawn("later", { at = false })
  r:step():write("it", 'local word = require "word"; return skulk.behaviour ' .. talker "word")
  r:fault(15)
  r:write("word", 'return "new"')
  assert.equal("old later new", r:play(0.25):log())
end)

test("a deleted file's old code plays on, and it reloads when it is back", function()
  local r = rig.one [[{ run = function(self) wait(0.5); self:log "old" end }]]
  r:step()
  assert(os.remove(r.scripts .. "/it.lua"))
  rig.contains(select(2, r.world:reload()), "it.lua:1: the file is gone")
  r:fault(40)
  r:write("it", talker "'back'")
  assert(r.world:reload())
  assert.equal("old back", r:step():log())
end)

test("watch takes a save within a quarter second: by rename, in two writes, or twice in a second", function()
  local r = rig.one(talker "'v1'", {}, { watch = true })
  r:step():write("draft", talker "'v2'")
  assert(os.rename(r.scripts .. "/draft.lua", r.scripts .. "/it.lua"))
  assert.equal("v1 v2", r:play(0.25):log())
  r:write("it", talker "'v3'")
  assert.equal("v1 v2 v3", r:play(0.25):log())
  r.allows_errors = true
  rig.write_file(r.scripts .. "/it.lua", "")
  r:step():write("it", talker "'v4'")
  assert.equal("v1 v2 v3 v4", r:play(0.25):log())
end)

test("after 1,000 reloads no handler fires twice, and the scripts' memory is flat", function()
  local text =
    [[{ params = { version = %d, hits = 0 }, on = { hit = function(self) self.hits = self.hits + 1 end },
    run = function(self) self.memory = collectgarbage "count"; wait(when.test(function() end)) end }]]
  local r, it = rig.one(text:format(0))
  local peaks = { 0, 0 }
  for version = 1, 1000 do
    r:write("it", text:format(version))
    it:send "hit"
    reload(r)
    local half = version <= 500 and 1 or 2
    peaks[half] = math.max(peaks[half], it.memory)
  end
  assert.same({ 1000, 1000 }, { it.hits, it.version })
  assert.is_true(peaks[2] < peaks[1] * 1.1, peaks[1] .. " then " .. peaks[2])
end)

test("a script saved with a BOM, CRLF, a shebang or accents in its name is the same script", function()
  local r = rig.new()
  local text = rig.PRELUDE
    .. 'return skulk.behaviour {\nrun = function(self)\nself:log "é"\nerror "x" end }\n'
  for name, saved in pairs {
    ["bête noire"] = "\239\187\191\n" .. text,
    crlf = ("\n" .. text):gsub("\n", "\r\n"),
    bang = "#!lua\n" .. text,
  } do
    rig.write_file(("%s/%s.lua"):format(r.scripts, name), saved)
    r.events = {}
    r:spawn(name)
    rig.contains(r:fault(), name .. ".lua:5: x")
    assert.equal("é", r:log())
  end
  rig.write_file(r.scripts .. "/wide.lua", "\255\254r\0e\0")
  rig.raises(function() r:spawn "wide" end, "wide.lua:1:", "UTF-16")

  local disk_ignores_capitals = pcall(rig.read_file, r.scripts .. "/CRLF.lua")
  if not disk_ignores_capitals then rig.raises(function() r:spawn "CRLF" end, 'did you mean "crlf"') end
end)

test("files that require each other are refused with the circle named", function()
  local r = rig.new { a = 'return require "b"', b = 'return require "a"' }
  rig.raises(function() r:spawn "a" end, "a -> b -> a")
end)

local function grid(row)
  return "type octile\nheight 3\nwidth \z
  9\nmap\n.........\n" .. row .. "\n.........\n"
end

test(
  "saving the level's file rebuilds it during play, agents and obstacles carry on, and a bad one is refused",
  function()
    local path = rig.folder() .. "/level.map"
    rig.write_file(path, grid ".........")
    local r = rig.new({}, { level = path, watch = true })
    local walker = r.world:spawn { at = { 0.5, 1.5 }, radius = 0.3, speed = 2 }
    local crate = r.world:add_obstacle(skulk.box(4, 0, 5, 1))
    walker:set_destination { 8.5, 1.5 }
    rig.write_file(path, grid "....@....")
    r:play(0.25)
    assert.equal("level.map", r:joined("reload", "message"))
    r:play_until(function() return walker.position.x > 4.5 end)
    assert.is_true(walker.position.y > 2.29)
    rig.write_file(path, grid "..")
    rig.contains(r:fault(15), "level.map:6:")
    r:play_until(function() return #r:of "arrived" == 1 end)
    assert.is_true(crate:remove())
    assert.is_false((r.world:reload()))
  end
)

test("a scene's own level reloads when the scene is saved", function()
  local path = rig.folder() .. "/scene.lua"
  local text = 'local box = require("skulk").box; return { level = { floors = { box(0, 0, %d, 9) } } }'
  rig.write_file(path, text:format(10))
  local world = skulk.scene(path)
  rig.write_file(path, text:format(20))
  assert(world:reload())
  assert.equal(20, select(2, world:bounds()).x)
end)

test("saving a scene with other spawns says that they wait for a restart", function()
  local path = rig.folder() .. "/scene.lua"
  local text = [[return { level = { floors = { require("skulk").box(0, 0, %d, 9) } },
    agents = { { at = { 1, 1 }, tag = "Player", route = { { 2, %d } } } } }]]
  rig.write_file(path, text:format(10, 2))
  local world = skulk.scene(path)
  local function last_event(...)
    rig.write_file(path, text:format(...))
    assert(world:reload())
    return table.remove(world:events())
  end
  assert.equal("reload", last_event(20, 2).kind)
  rig.contains(last_event(20, 3).message, "spawns have changed")
  assert.equal(2, world:find()[1].route[1][2])
end)

test("a file saved as UTF-16, or with a word processor's quotes, is refused by its cause", function()
  local r = rig.new()
  for text, cause in pairs {
    ["r\0e\0t\0"] = "it.lua:1: the file is saved as UTF-16",
    ["\0r\0e\0t"] = "it.lua:1: the file is saved as UTF-16",
    ["\nlocal skulk = require \u{201C}skulk\u{201D}"] = "curly quotes",
    ["local\u{A0}skulk"] = "special spaces",
  } do
    rig.write_file(r.scripts .. "/it.lua", text)
    rig.raises(function() r:spawn "it" end, cause)
  end
end)

describe("a reload and the core's fields", function()
  local WALKER = "{ params = { %s }, run = function(self) self:move_to { 95, 50 } end }"

  local function speed_after_reload(before, after)
    local game, agent = rig.one(WALKER:format(before))
    game:play(1):write("it", WALKER:format(after))
    assert(game.world:reload())
    game:play(1)
    return agent.velocity:length()
  end

  test("a body gets a param that is changed, added or taken away, and keeps one that is not", function()
    assert.near(6, speed_after_reload("speed = 2", "speed = 6"), 0.01)
    assert.near(6, speed_after_reload("", "speed = 6.0"), 0.01)
    assert.near(3, speed_after_reload("speed = 2", ""), 0.01)
    assert.near(2, speed_after_reload("speed = 2", "speed = 2, health = 1"), 0.01)
  end)
end)
