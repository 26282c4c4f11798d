-- The wrapper in a LÖVE game that brings all of Skulk with it.
local shell = require "tests.embed.shell"

local CONF = [[function love.conf(settings)
  settings.window = nil
  for name in pairs(settings.modules) do settings.modules[name] = name == "event" end
end]]

local SCRIPT = 'return require "skulk".behaviour { run = function(self) self.word = "old" end }'

-- It prints the agent's word and how many files ten quiet seconds have read. Given a folder, it then edits
-- the script there, and prints the word again.
local MAIN = [[function love.errorhandler(message) print(message) os.exit(1) end
local skulk = require "lib.skulk"
local reads, read = 0, love.filesystem.read
function love.filesystem.read(path) reads = reads + 1 return read(path) end

local world = skulk.world { level = "yard.map", scripts = "scripts", watch = true }
local agent = world:spawn { behaviour = "talker" }
world:step(0.1) world:step(0.1) world:step(0.1)
reads = 0
for _ = 1, 600 do world:step(1 / 60) end
print(agent.word, reads)

if arg[2] then
  local text = read("scripts/talker.lua"):gsub("old", "new")
  local file = io.open(arg[2] .. "/scripts/talker.lua", "w")
  file:write(text) file:close()
  for _ = 1, 15 do world:step(1 / 60) end
  print(agent.word)
end
os.exit(0)]]

---Makes a game in a new folder, without the library, and gives that folder.
local function make_game(name)
  local game = shell.scratch .. "/" .. name
  shell.run(
    'g=%s; mkdir -p "$g/lib" "$g/scripts"; cp -r bindings/luajit/skulk "$g/lib"; cp demo/embed/yard.map "$g"',
    game
  )
  shell.write(game .. "/conf.lua", CONF)
  shell.write(game .. "/main.lua", MAIN)
  shell.write(game .. "/scripts/talker.lua", SCRIPT)
  return game
end

local function play(before, ...)
  local command = " timeout 60 love" .. (" %s"):rep(select("#", ...))
  return shell.run('cd "$TMPDIR"; HOME=$PWD LUA_PATH=none ' .. before .. command, ...)
end

describe("a LÖVE game #plain", function()
  test("keeps Skulk in a folder of its choice, and watches files without reading them", function()
    local game = make_game "plain"
    shell.run("cp build/libskulk.so %s", game .. "/lib/skulk/libskulk.so.0")
    assert.equal("old\t0\nnew\n", play("", game, game))
  end)

  test("runs with another malloc", function()
    local game = make_game "jemalloc"
    shell.run("cp build/libskulk.so %s", game .. "/libskulk.so.0")
    assert.equal("old\t0\nnew\n", play("LD_PRELOAD=libjemalloc.so.2", game, game))
  end)

  test("runs from an archive, with the library beside that", function()
    local game = make_game "packed"
    shell.run('cp build/libskulk.so "$TMPDIR/libskulk.so.0"; cd %s; zip -qr ../game.love .', game)
    assert.equal("old\t0\n", play("", shell.scratch .. "/game.love"))
  end)
end)
