local shell = require "tests.embed.shell"

local WRAPPER = [[export SKULK_LIBRARY="$PWD/build/libskulk.so" ]]
  .. [[LUA_PATH="$PWD/bindings/luajit/?.lua;$PWD/bindings/luajit/?/init.lua" LUA_CPATH=none; ]]

local function try_luajit(code) return shell.try(WRAPPER .. "luajit -e %s", code) end

describe("the LuaJIT wrapper #plain", function()
  test("gives what the Lua 5.4 module gives, to the same hash", function()
    local wanted = shell.lines "lua5.4 tests/embed/tour.lua"
    assert.same(wanted, shell.lines(WRAPPER .. "luajit tests/embed/tour.lua"))
    assert.is_true(#wanted > 30)
    assert.no.matches("refused[^\n]*2=false", table.concat(wanted, "\n"))
    assert.no.matches("refused[^\n]*1=true", table.concat(wanted, "\n"))
  end)

  test("declares its structs and constants as the headers do", function()
    shell.write(shell.scratch .. "/layouts", table.concat(require("tests.embed.abi").describe(), "\n"))
    local succeeded, message = try_luajit [[
      local ffi, C, checked = require "ffi", require "skulk.library", 0
      for line in io.lines(os.getenv "TMPDIR" .. "/layouts") do
        local struct, member, offset = line:match "^member ([%w_]+)%.([%w_]+) at (%d+)"
        if struct and pcall(ffi.typeof, struct) then
          assert(ffi.offsetof(struct, member) == tonumber(offset), line)
          checked = checked + 1
        end
        local whole, size = line:match "^struct ([%w_]+), size (%d+)"
        assert(not (whole and pcall(ffi.typeof, whole)) or ffi.sizeof(whole) == tonumber(size), line)
        local name, value = line:match "^constant (%S+) = (%d+)"
        assert(not (name and pcall(function() return C[name] end)) or C[name] == tonumber(value), line)
      end
      assert(checked > 60)]]
    assert(succeeded, message)
  end)

  test("keeps all 64 bits of user data and of a handle's id", function()
    local succeeded, message = try_luajit [[
      local skulk, id = require "skulk", 0x7000000000000001LL
      local world = skulk.world { level = { floors = { skulk.box(0, 0, 9, 9) } } }
      local door, other = skulk.handle("Door", id), skulk.handle("Door", id + 1)
      local agent = world:spawn { at = { 1, 1 }, door = door, keys = { [door] = 1, [other] = 2 } }
      world:set_user_data(agent, id)
      assert(world:load(world:save()))
      assert(world:user_data(agent) == id and agent.door == door and door ~= other and agent.keys[other] == 2)
      assert(tostring(door) == "Door #8070450532247928833")
      assert(skulk.handle("Door", 7ULL) == skulk.handle("Door", 7))
      assert(type(skulk.handle("Door", 7LL).id) == "number")]]
    assert(succeeded, message)
  end)

  test("refuses a device, a folder and a huge file as a level, in little memory", function()
    shell.run("cd %s; ln -s /dev/zero device.map; mkdir folder.map; truncate -s 600M huge.map", shell.scratch)
    for name, why in pairs { device = "empty", folder = "cannot be read", huge = "large" } do
      local code = ('require "skulk".world { level = %q }'):format(shell.scratch .. "/" .. name .. ".map")
      local _, message = shell.try("ulimit -v 200000; " .. WRAPPER .. "timeout 10 luajit -e %s", code)
      assert.matches(name .. "%.map[^\n]*" .. why, message)
    end
  end)

  test("holds up in a hot loop with callbacks and a busy collector", function()
    shell.write(
      shell.scratch .. "/ticker.lua",
      [[local skulk = require "skulk"
      return skulk.behaviour { start = "A", states = { A = function(self)
        while true do self.last = skulk.host.tick(self).text; skulk.wait() end end } }]]
    )
    assert.same({ true, "3000\n" }, {
      try_luajit [[
      local skulk, ticks = require "skulk", 0
      collectgarbage("setpause", 0)
      for _ = 1, 10 do
        local world = skulk.world { level = "demo/embed/yard.map", scripts = os.getenv "TMPDIR", watch = true,
          host = { tick = function() ticks = ticks + 1; return { text = "tick " .. ticks } end } }
        for _ = 1, 300 do
          local agent = world:spawn { behaviour = "ticker", note = { ("x"):rep(50) .. ticks } }
          world:step(0.01)
          assert(agent.last == "tick " .. ticks and agent.note[1] == ("x"):rep(50) .. ticks - 1)
          agent:remove()
          world:events()
        end
      end
      print(ticks)]],
    })
  end)

  test("finds agents by a tag whose text the game keeps no hold on", function()
    local succeeded, message = try_luajit [[
      local world = require "skulk".world { level = { grid = { "..", ".." } } }
      for length = 1, 60 do world:spawn { at = { 1, 1 }, tag = ("x"):rep(length) } end

      -- Each allocation now runs a whole cycle of the collector.
      collectgarbage("setpause", 0)
      collectgarbage("setstepmul", 1e6)
      collectgarbage()
      for length = 1, 60 do
        assert(#world:find(("x"):rep(length)) == 1, length)
        assert(#world:within({ 1, 1 }, 9, { ("x"):rep(length) }) == 1, length)
      end]]
    assert(succeeded, message)
  end)

  test("turns a vector by what is left of a huge angle after its whole turns", function()
    assert(try_luajit [[
      local east = require "skulk".vec(1, 0)
      assert(east:rotated(1e18) == east:rotated(280))]])
  end)

  test("leaves `require` as it was when the library is missing", function()
    local code = [[
      local count = #package.loaders
      assert(not pcall(require, "skulk") and #package.loaders == count)]]
    assert(shell.try(WRAPPER .. "SKULK_LIBRARY=/nowhere/libskulk.so luajit -e %s", code))
  end)

  test("says where it looked for a library that is missing", function()
    local _, message = shell.try(WRAPPER .. "SKULK_LIBRARY=/nowhere/libskulk.so luajit -l skulk")
    assert.matches("cannot open Skulk's library.*/nowhere/libskulk.so", message)
  end)

  test("runs scripts in a program whose global names are LuaJIT's, or says why not", function()
    local succeeded, message = try_luajit [[
      HELD = require "ffi".load(os.getenv "SKULK_LIBRARY")
      require "skulk".world { level = "demo/embed/yard.map" }]]
    assert.equal(shell.has_own_lua(), succeeded, message)
    if not succeeded then assert.matches("another Lua than 5.4", message) end
  end)
end)
