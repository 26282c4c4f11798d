-- With `keep_tracks`, a world that loads a save is as one that played on.
local skulk = require "skulk"
local host = require "tests.keep.host"
local random_script = require "tests.keep.random_script"
local rig = require "tests.lua.rig"
local sections = require "tests.save.sections"

if not host.can_keep_tracks() then return pending "keep_tracks needs Skulk's own Lua" end

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local SCENE = "tests/keep/scene.lua"
local KEEP = { keep_tracks = true }

describe("a load is the same as playing on", function()
  test("in every construct and every kind of wait", function()
    for seed = 1, EFFORT do
      math.randomseed(seed)
      host.check_loads(function() return host.of_scene(SCENE, seed) end, 240, 8)
    end
  end)

  test("whatever the host does", function()
    for seed = 1, EFFORT do
      math.randomseed(seed)
      host.check_loads(function()
        local player = host.of_scene(SCENE, seed)
        player.is_mischievous = true
        return player
      end, 200, 12)
    end
  end)

  for path in assert(io.popen "ls scripts/scenes/*.lua"):lines() do
    test("in " .. path, function()
      math.randomseed(1)
      local has_thousands = path:find "horde" or path:find "siege"
      local steps = has_thousands and 4 or 90
      host.check_loads(function() return host.of_scene(path) end, steps * EFFORT, steps // 2)
    end)
  end

  test("in random scripts", function()
    for seed = 1, rig.seed_count(8) do
      math.randomseed(seed)
      local script = random_script()
      host.check_loads(function() return host.new(rig.one(script, { at = false }, KEEP).world) end, 60, 6)
    end
  end)

  test("in another process", function()
    local straight, folder = host.of_scene(SCENE), rig.folder()
    for _ = 1, 50 do
      straight:play()
    end
    rig.write_file(folder .. "/save", straight:save())
    rig.write_file(folder .. "/child.lua", ([[
      local loader = require("tests.keep.host").of_scene(%q, 99)
      loader:load(io.open(%q, "rb"):read "a")
      for _ = 1, 60 do io.write(loader:play(), "\n") end
    ]]):format(SCENE, folder .. "/save"))

    local wanted = {}
    for step = 1, 60 do
      wanted[step] = straight:play() .. "\n"
    end
    local child <close> = assert(io.popen(("$SKULK_LUA %s/child.lua"):format(folder)))
    host.assert_same(child:read "a", table.concat(wanted), 0)
  end)

  test("when a script has changed its costs in the middle of a move", function()
    local script = [[{
      run = function(self)
        self.costs = { mud = 1 }
        self:move_to { 19, 10 }
      end,
      function(self)
        wait(0.2)
        self.costs.mud = 50
        wait(0.2)
        self.costs.mud = "dear"
      end }]]
    local mud = { name = "mud", shape = skulk.box(8, 5, 12, 15) }
    local level = { floors = { skulk.box(0, 0, 20, 20) }, areas = { mud } }
    math.randomseed(1)
    host.check_loads(function()
      return host.new(rig.one(script, { at = { 1, 10 } }, { keep_tracks = true, level = level }).world)
    end, 40, 4)
  end)

  test("in the middle of a search for a point, whatever the seeker's costs name", function()
    local script = "{ edition = 2, run = function(self) self.costs = %s\n"
      .. "print(self:find_point { hidden_from = { 30, 30 }, within = 90, prefer = 'far' }) end }"
    local level = { floors = { skulk.box(0, 0, 60, 60) }, walls = {} }
    for x = 2, 57, 5 do
      for y = 2, 57, 5 do
        table.insert(level.walls, skulk.box(x, y, x + 1, y + 1))
      end
    end

    for _, costs in ipairs { "{ breaking = false }", "{ spilt_oil = 3 }" } do
      host.check_loads(function()
        local game = rig.one(script:format(costs), { at = { 1, 1 } }, { keep_tracks = true, level = level })
        game.world:add_area { name = "spilt_oil", shape = skulk.box(4, 4, 6, 6) }
        return host.new(game.world)
      end, 4, 1)
    end
  end)

  test("when the step's budget puts turns off", function()
    local busy =
      "{ run = function(self) while wait() do for _ = 1, 700 + self.id do end print(self.id) end end }"
    math.randomseed(1)
    host.check_loads(function()
      local game = rig.new({ it = busy }, { keep_tracks = true, step_budget = 2000 })
      for _ = 1, 7 do
        game:spawn("it", { at = false })
      end
      return host.new(game.world)
    end, 40, 4)
  end)

  test("when files change each other's tables as they run", function()
    local scripts = {
      names = "return { count = 0 }",
      early = "local names = require 'names' names.count = names.count + 1 local me = { names.count }\n"
        .. "return skulk.behaviour { run = function() while wait() do print(me[1], names.count) end end }",
    }
    scripts.late = scripts.early
    host.check_loads(function()
      local game = rig.new(scripts, KEEP)
      game:spawn("late"):remove()
      game:spawn "early"
      game:spawn "late"
      return host.new(game.world)
    end, 6, 2)
  end)
end)

test("the hash tells tracks apart that differ only in a local", function()
  local hashes = {}
  for value = 1, 2 do
    local game, agent =
      rig.one("{ run = function(self) local x = self.x self.x = nil wait(9) end }", nil, KEEP)
    agent.x = value
    hashes[value] = game:step().world:hash()
  end
  assert(hashes[1] ~= hashes[2])
end)

test("a load closes nothing, cancels nothing, and leaves an action open under its id", function()
  local game = rig.one([[{ run = function(self)
    local _ <close> = setmetatable({}, { __close = function() print "closed" end })
    print(self:act "bow")
  end }]], nil, KEEP):step()
  assert(game.world:load(game.world:save()))
  assert(game:step(3):log() == "" and #game:of "cancelled" == 0 and #game:of "action" == 1)

  local open = game.world:open_actions()
  assert(#open == 1 and open[1] == game:of("action")[1].action)
  game.world:finish(open[1], "applause")
  assert(game:step():log() == "applause closed" and #game.world:open_actions() == 0)
end)

describe("a world without the option", function()
  local COUNTER = "{ run = function() for i = 1, 9 do print(i) wait() end end }"

  test("takes it from a save, unless it was told not to", function()
    local save = rig.one(COUNTER, nil, KEEP):step(2).world:save()
    for option, wanted in pairs { unsaid = "3 4", [false] = "1 2" } do
      local game = rig.new({ it = COUNTER }, option and {} or { keep_tracks = false })
      assert(game.world:load(save))
      assert(game:step(2):log() == wanted)
    end
  end)

  test("makes saves whose tracks restart in a world with it", function()
    local game = rig.new({ it = COUNTER }, KEEP)
    assert(game.world:load(rig.one(COUNTER):step(2).world:save()))
    assert(game:step(2):log() == "1 2")
  end)
end)

describe("a save refuses", function()
  local function refusal(script, ...)
    local game = rig.one(script, nil, { keep_tracks = true, trusted = true }):step()
    rig.raises(function() game.world:save() end, ...)
    assert(game.world:hash() and game:step())
  end

  test("a file handle, with the agent, the line and the variable", function()
    refusal("{ run = function()\nlocal log = { io.tmpfile() }\nwait(9) end }", "agent #1", "it.lua:3",
      'the local "log" holds a file handle')
  end)
  test("one in a field, or in a file's local", function()
    refusal("{ run = function(self) self.log = io.tmpfile() end }", 'field "log" of agent #1',
      "a file handle")
    refusal("local log return skulk.behaviour { run = function() log = io.tmpfile() end }", "it.lua", '"log"')
  end)
  test("code that is from no file, and what could load some", function()
    refusal("{ run = function() local f = load 'return 1' wait(9) end }", '"f"', "from no script's file")
    refusal("{ run = function() local run = os.execute wait(9) end }", '"run"', "reaches the system")
    refusal("{ run = function() local read = load wait(9) end }", '"read"', "loads code")
  end)
end)

test("a save holds none of the scripts' text", function()
  local script = "{ run = function(self) local secret_name = 1 wait(9) self:emit 'secret_text' end }"
  assert(not rig.one(script, nil, KEEP):step().world:save():find "secret")
end)

test("a save with any byte of its tracks changed is refused and changes nothing, or plays on", function()
  local player = host.of_scene(SCENE)
  for _ = 1, 45 do
    player:play()
  end
  local world, accepted = player.world, 0
  local save = world:save()

  math.randomseed(1)
  for _ = 1, 120 * EFFORT do
    local target = ({ "KEPT", "KEPT", "TRAK" })[math.random(3)]
    local forged = sections.edit(save, function(name, bytes)
      if name ~= target then return bytes end
      local at = math.random(#bytes)
      local byte = math.random(0, math.random(2) == 1 and 12 or 255)
      return bytes:sub(1, at - 1) .. string.char(byte) .. bytes:sub(at + 1)
    end)

    local before = world:hash()
    if world:load(forged) then
      accepted = accepted + 1
      world:step(0.1)
    else
      assert(world:hash() == before)
    end
  end
  assert(accepted > 0 and accepted < 120 * EFFORT)
end)

test("an option of the wrong type is named", function()
  rig.raises(function() skulk.world { level = rig.FIELD, keep_tracks = 1 } end, "keep_tracks")
end)
