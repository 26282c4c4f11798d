local shell = require "tests.embed.shell"

local LUAJIT = [[SKULK_LIBRARY="$PWD/build/libskulk.so" LUA_CPATH=none ]]
  .. [[LUA_PATH="$PWD/bindings/luajit/?.lua;$PWD/bindings/luajit/?/init.lua" luajit -e %s]]

describe("the LuaJIT wrapper #plain", function()
  test("refuses an agent in place of a spawn's table", function()
    local succeeded, message = shell.try(LUAJIT, [[
      local world = require "skulk".world { level = "demo/embed/yard.map" }
      world:spawn(world:spawn { tag = "Player" })]])
    assert.is_false(succeeded)
    assert.matches("the spawn is an agent; expected a table", message)
  end)
end)
