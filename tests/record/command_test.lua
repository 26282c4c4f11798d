-- Recordings of games in Lua 5.4 and LuaJIT, as the command and the sandbox play them.
local host = require "tests.keep.host"
local rig = require "tests.lua.rig"
local shell = require "tests.cli.shell"

local LUA = '"$SKULK_LUA"'
local LUAJIT = [[SKULK_LIBRARY="$PWD/build/libskulk.so" LUA_CPATH=none ]]
  .. [[LUA_PATH="$PWD/bindings/luajit/?.lua;$PWD/bindings/luajit/?/init.lua" luajit]]

local function replays_random_games(interpreter)
  for seed = 1, rig.seed_count(3) do
    local folder = shell.folder()
    local restarts = host.can_keep_tracks() and "" or "restarts"
    local words = { interpreter, "tests/record/random_game.lua", seed, shell.quote(folder), restarts }
    local line = table.concat(words, " ")
    local hash, worked = shell.output(shell.root, line):match "(%x+)%s+(%d+)"
    assert.is_true(tonumber(worked) > 50)

    local run = shell.run(folder, "rm hunter.lua && skulk run bug.skrec --hash | tail -n 1")
    assert.equal(hash, run.out:match "hash +(%x+)", "seed " .. seed .. ": " .. run.err)
    shell.assert_holds(run.err, "to the same hash as the game, " .. hash)
  end
end

test("a random game in Lua 5.4 replays without its scripts", function() replays_random_games(LUA) end)
test("so does one in LuaJIT #plain", function() replays_random_games(LUAJIT) end)

describe("a game's recording", function()
  local ORC = [[local skulk = require "skulk"
return skulk.behaviour { params = { radius = 0.8 }, start = "Chase", states = {
  Chase = { skulk.when.within(1.2):go "Bite", run = function(self)
    self.target = self.world:agent(1)
    skulk.wait(1)
    self.has_clock = os and 1 or 0
    self:follow(self.target)
  end },
  Bite = {} } }]]

  local GAME = [[local skulk = require "skulk"
local level = { floors = { skulk.box(0, 0, 30, 20) } }
local world = skulk.world { level = level, scripts = ".", trusted = arg[1] == "trusted" }
world:record()
world:spawn { at = { 9, 6 }, tag = "Player" }
world:spawn { at = { 3, 3 }, behaviour = "orc" }
for step = 1, 60 do world:step(step <= 10 and 0.25 or 0.05) end
assert(io.open(arg[1] .. ".skrec", "wb")):write(world:recording()):close()]]

  local folder
  setup(function()
    folder = shell.folder { ["orc.lua"] = ORC, ["game.lua"] = GAME }
    shell.output(folder, ("%s game.lua bug && %s game.lua trusted && rm orc.lua"):format(LUA, LUA))
  end)

  test("is explained at its end, or after so many of its seconds", function()
    shell.assert_holds(shell.output(folder, "skulk run bug.skrec --explain 2"), "1.30 > 1.2")
    shell.assert_holds(shell.output(folder, "skulk run bug.skrec --explain 2 --seconds 0.5"), "0.500  expl")
    shell.assert_holds(shell.output(folder, "skulk run bug.skrec --hash --seconds 99"), "5.000  hash")
    shell.output(folder, "skulk check bug.skrec && skulk run bug.skrec --svg bug.svg")
  end)

  test("says at which step it has diverged", function()
    local run = shell.run(folder, "skulk run trusted.skrec")
    assert.equal(1, run.status)
    shell.assert_holds(run.err, "trusted.skrec: the replay diverged at step 5 of 60")
  end)

  local function assert_refused(line, why) shell.assert_holds(shell.run(folder, line).err, why) end

  test("is refused when it is cut off, or has been treated as text", function()
    assert_refused("head -c 900 bug.skrec >cut.skrec; skulk run cut.skrec", "cut off")
    assert_refused("sed 's/$/\\r/' bug.skrec >text.skrec; skulk run text.skrec", "binary")
    assert_refused("skulk run bug.skrec --watch", "leave out --watch")
  end)
end)

test("a stored recording of version 2 plays as it did", function()
  if not host.can_keep_tracks() then return pending "keep_tracks needs Skulk's own Lua" end

  -- It stops short of the end, where the hash is of a save, and so may change with Skulk's version.
  local output = shell.output(shell.root, "skulk run tests/record/version-2/gate.skrec --json --seconds 2")
  local logs = {}
  for message in output:gmatch '"kind":"log"[^\n]*"message":"(.-)"' do
    table.insert(logs, message)
  end
  local wanted = { "paid 6 gate 6 deep", "knock 2 1", "has paid 12 gate 12 deep", "has paid 15 gate 15 deep" }
  assert.same(wanted, logs)
end)
