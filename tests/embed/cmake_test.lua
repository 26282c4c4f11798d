-- What CMake decides when it configures Skulk inside a game's project. package_test.lua builds one.
local shell = require "tests.embed.shell"

local root = shell.run("pwd"):gsub("\n", "")
local lua_source = shell.lines("ls -d $PWD/deps/lua/src $PWD/build/deps/lua/src 2>/dev/null || true")[1]
local projects = 0

---Configures a project that has `before` ahead of a copy of Skulk without Lua's source. It may fetch nothing,
---unless the options say so. Gives whether that succeeded, and what CMake said, on one line.
local function configure(before, options)
  projects = projects + 1
  local folder = ("%s/game-%d"):format(shell.scratch, projects)
  shell.run("g=%s; mkdir -p $g/skulk; cd $g/skulk; for f in bindings runtime; do "
    .. "cp -rs %s/$f .; done; echo 'int unused;' > ../empty.c", folder, root)
  shell.write(folder .. "/CMakeLists.txt", ([[cmake_minimum_required(VERSION 3.18)
    project(game C)
    %s
    add_subdirectory(skulk/bindings/cmake skulk)]]):format(before))

  local succeeded, output = shell.try(
    "cd %s; cmake -B build -DSKULK_FETCH_FROM=nowhere -DSKULK_WITH_RECAST=OFF "
      .. (options or ""),
    folder
  )
  return succeeded, (output:gsub("%s+", " "))
end

local function expect(should_succeed, part, succeeded, output)
  assert(succeeded == should_succeed and output:find(part, 1, true), output)
end

---A folder that claims to hold that release of Lua.
local function other_lua(minor, release)
  local folder = ("%s/lua-5.%d.%d"):format(shell.scratch, minor, release)
  shell.run("mkdir -p %s; cd %s; touch lstate.h lvm.c", folder, folder)
  local line = '#define LUA_VERSION_%s "%d"\n'
  shell.write(folder .. "/lua.h", line:rep(3):format("MAJOR", 5, "MINOR", minor, "RELEASE", release))
  return folder
end

describe("CMake #plain", function()
  test("builds its Lua from the project's own, and takes the project's zlib", function()
    local project = "add_library(lua STATIC %s/lvm.c)\nadd_library(zlibstatic STATIC empty.c)"
    local succeeded, output = configure(project:format(lua_source))
    expect(true, "its own Lua from " .. lua_source, succeeded, output)
    expect(true, "zlib from the target zlibstatic", succeeded, output)
    expect(true, "expat from /usr/lib", succeeded, output)
  end)

  test("refuses another release of Lua by name, as Make does", function()
    local folder = other_lua(4, 3)
    expect(false, "holds Lua 5.4.3; expected 5.4.4", configure("", "-DSKULK_LUA_SOURCE=" .. folder))
    expect(false, "holds Lua 5.4.3; expected 5.4.4", shell.try("make -n SKULK_LUA_SOURCE=%s", folder))
  end)

  test("never pairs the headers of one Lua with the library of another", function()
    local folder = other_lua(5, 0)
    expect(false, "is Lua 5.5.0", configure("", "-DSKULK_SYSTEM_LUA=ON -DSKULK_LUA_INCLUDE=" .. folder))
    expect(false, "is Lua 5.5.0", configure(("add_library(lua STATIC %s/lvm.c)"):format(folder)))
  end)

  test("warns when it must fall back on the system's Lua", function()
    expect(true, "Warning at skulk/bindings/cmake/lua.cmake", configure "")
  end)

  test("fails for a library that it cannot have, and says what to do", function()
    expect(false, "set SKULK_WITH_EXPAT to OFF", configure("", "-DSKULK_USE_INSTALLED=OFF"))
  end)

  test("takes a release only if it has its checksum", function()
    local archive = shell.scratch .. "/lua.tar.gz"
    shell.run("tar czf %s -C %s/.. --transform 's|^|lua-5.4/|' src", archive, lua_source)
    local function with_checksum(checksum)
      local list = shell.write(shell.scratch .. "/list", ("lua %s file://%s\n"):format(checksum, archive))
      return configure("", "-DSKULK_FETCH_FROM=release -DSKULK_RELEASES=" .. list)
    end
    expect(true, "build/skulk/deps/lua/src", with_checksum(shell.run("sha256sum %s", archive):match "%x+"))
    expect(false, "; expected 0123", with_checksum "0123")
  end)
end)
