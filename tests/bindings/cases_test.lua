local shell = require "tests.embed.shell"

local ROOT = shell.lines("pwd")[1]
local RUNNER = shell.quote(ROOT .. "/tests/bindings/runner.lua")

local function check(runner) return shell.try("lua5.4 tests/bindings/check.lua %s", runner) end

describe("the list of cases #plain", function()
  test("passes in Lua 5.4", function() assert(check("lua5.4 " .. RUNNER)) end)

  test("passes in LuaJIT", function()
    local paths = shell.quote(("%s/bindings/luajit/?.lua;%s/bindings/luajit/?/init.lua;;"):format(ROOT, ROOT))
    local library = shell.quote(ROOT .. "/build/libskulk.so")
    assert(check(("SKULK_LIBRARY=%s LUA_PATH=%s LUA_CPATH=none luajit %s"):format(library, paths, RUNNER)))
  end)

  test("fails a binding that gives a wrong answer", function()
    local succeeded, output = check(("play() { lua5.4 %s $1 | sed s/Chase/Rage/; }; play"):format(RUNNER))
    assert.is_false(succeeded)
    assert.matches('zombie.state\n  expected "Chase"', output)
  end)
end)
