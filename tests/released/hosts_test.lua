-- Hosts that were written for Skulk 0.1.0, and compiled against its headers, run on today's shared library.
--
-- The folder 0.1.0 has unchanged copies of that release's public headers, LuaJIT wrapper, scripts, and hosts
-- (those of demo/embed, and tests/embed/tour.lua). When one of them stops working, mend Skulk, not the copy.
local shell = require "tests.embed.shell"

local RELEASE = "tests/released/0.1.0"

---Runs a command in the hosts' folder. Today's library is in $build, and the copies are in $release.
local function run(command, ...)
  return shell.run(
    [[root=$PWD; build=$root/$SKULK_BUILD; release=$root/%s; ]]
      .. [[cd "$release/hosts"; export LD_LIBRARY_PATH="$build"; ]]
      .. command,
    RELEASE,
    ...
  )
end

local function compile_and_run(compile, libraries)
  return run(
    compile
      .. [[ -I"$release/include" -L"$build" -lskulk ]]
      .. (libraries or "")
      .. [[ -o "$TMPDIR/host"; timeout 60 "$TMPDIR/host"]]
  )
end

test("the copies of 0.1.0 are as they were released", function()
  shell.run("cd %s; sha256sum --quiet --check SHA256SUMS", RELEASE)
end)

describe("a host of 0.1.0 #plain", function()
  test("has each of its structs filled up to the size that it knows, and no further", function()
    local lines = { "#include <skulk/skulk.h>", "#include <stdio.h>", "int main(void) {" }
    local CHECK = [[{ struct { NAME it; char after[512]; } s; s.after[0] = 1; NAME_init(&s.it);
      puts(s.it.size == sizeof s.it && s.after[0] == 1 ? "fits" : "NAME has grown: see options_init"); }]]
    for name in shell.run("cat %s/include/skulk/*.h", RELEASE):gmatch "void (skulk_[%w_]+)_init%(" do
      table.insert(lines, (CHECK:gsub("NAME", name)))
    end
    shell.write(shell.scratch .. "/inits.c", table.concat(lines, "\n") .. "}\n")

    local others, fitting = compile_and_run(("cc '%s/inits.c'"):format(shell.scratch)):gsub("fits\n", "")
    assert.equal("", others)
    assert.is_true(fitting > 10)
  end)

  test("in C plays a scripted zombie", function()
    assert.matches("start %-> Idle.*Idle %-> Chase.*Chase %-> Attack\n$", compile_and_run "cc minimal.c")
  end)

  test("in C finds a path, and runs a state machine of its own", function()
    local story = compile_and_run "cc core.c"
    assert.matches("^the posts are 8.3246 apart, by 4 points\n", story)
    assert.matches("\nPatrol at x = 1\nRest at x = 9\nPatrol at x = 9\n", story)
  end)

  test("in C++ moves the bodies with its own physics", function()
    local story = compile_and_run("c++ -std=c++17 physics.cpp", "-lbox2d")
    assert.matches("brute %d plays swing.*the player falls", story)
  end)

  test("in C++ plays matches on threads, and those with equal seeds end alike", function()
    local MATCHES, SEEDS = 12, 3
    local results = {}
    for line in compile_and_run("c++ -std=c++17 server.cpp", "-pthread"):gmatch "[^\n]+" do
      table.insert(results, line)
    end

    assert.equal(MATCHES, #results)
    for match, result in ipairs(results) do
      assert.matches("^seed %d: [1-9]%d* hits", result)
      assert.equal(results[(match - 1) % SEEDS + 1], result)
    end
  end)

  local STOCK_LUA = [[LUA_PATH=none LUA_CPATH="$build/?.so" timeout 60 lua5.4 %s]]
  local LUAJIT = [[SKULK_LIBRARY="$build/libskulk.so" LUA_CPATH=none ]]
    .. [[LUA_PATH="$release/luajit/?.lua;$release/luajit/?/init.lua" timeout 60 luajit %s]]

  test("in stock Lua plays a brute", function()
    assert.matches("enters Attack.*has 0 health\n$", run(STOCK_LUA, "stock.lua"))
  end)

  test("in LuaJIT, with the wrapper of 0.1.0, plays the same brute", function()
    assert.matches("enters Attack.*has 0 health\n$", run(LUAJIT, "stock.lua"))
  end)

  test("gets from the wrapper of 0.1.0 all that it gets from today's module", function()
    -- The tour opens levels by their paths from the project's root.
    local TOUR, FROM_ROOT = RELEASE .. "/hosts/tour.lua", [[cd "$root"; ]]
    -- That wrapper does not know of what has been added since: a path's `links` and `obstacles`, and `piece`.
    local tour = run(FROM_ROOT .. STOCK_LUA, TOUR)
    tour = tour:gsub(" links={}", ""):gsub(" obstacles={}", ""):gsub(" piece=true", "")
    assert.equal(tour, run(FROM_ROOT .. LUAJIT, TOUR))
    assert.is_true(select(2, tour:gsub("\n", "")) > 30)
    assert.no.matches("refused[^\n]*2=false", tour)
    assert.no.matches("refused[^\n]*1=true", tour)
  end)
end)
