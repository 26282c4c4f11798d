-- Skulk as a user gets it: from the archive and from git, installed, with the sources then removed.
local shell = require "tests.embed.shell"

local scratch = shell.scratch
local archive_prefix, git_prefix = scratch .. "/Zoé's archive #1", scratch .. "/from-git"
local hosts, repository = scratch .. "/hosts", scratch .. "/skulk.git"
-- Without optimisation each build takes seconds.
-- A distribution's flags must do no harm.
local FLAGS = "CFLAGS='-O0 -flto -ffast-math' "
local MAKE = "make -j2 " .. FLAGS
local ZOMBIE = "start %-> Idle.*Idle %-> Chase.*Chase %-> Attack\n$"
local GUARD = "the posts are 8.3246 apart, by 4 points\nPatrol at x = 1\nRest at x = 9\nPatrol at x = 9\n"

--- Runs a command in the hosts' folder, with only the Skulk under `prefix` in reach.
local function with(prefix, command, ...)
  return shell.run(
    [[p=%s; cd %s; export PATH="$p/bin:$PATH" PKG_CONFIG_PATH="$p/lib/pkgconfig" ]]
      .. [[LUA_CPATH="$p/lib/lua/5.4/?.so" LUA_PATH=none; ]]
      .. command,
    prefix,
    hosts,
    ...
  )
end

--- pkg-config puts a backslash before a space, for a shell to read.
local function build_and_run(prefix, compile, package)
  return with(
    prefix,
    ('eval "%s $(pkg-config --cflags --libs %s) -o host"; ./host'):format(compile, package or "skulk")
  )
end

local function cmake_and_run(folder, options, ...)
  shell.run("cmake -S %s -B %s " .. options, hosts, folder, ...)
  shell.run("cmake --build %s -j2 --target minimal core", folder)
  assert.matches(ZOMBIE, shell.run("%s/minimal", folder))
  assert.equal(GUARD, shell.run("%s/core", folder))
end

local made = {}
local function once(name, make)
  return function()
    if not made[name] then make() end
    made[name] = true
  end
end

local unpack_archive = once("unpacked", function()
  shell.run("make dist ARCHIVE=%s", scratch .. "/skulk.tar.gz")
  shell.run("cd %s; tar xzf skulk.tar.gz; mv skulk-*/ source; cp -r source/demo/embed hosts", scratch)
  shell.run(
    [[cd %s; git init -q -b main skulk.git; cd skulk.git; cp -r ../source/. .; git add -A
    git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test]],
    scratch
  )
end)

local install_archive = once("archive", function()
  unpack_archive()
  shell.run("cd %s/source;" .. MAKE .. "install PREFIX=%s; mv ../source ../moved", scratch, archive_prefix)
end)

local LOADS_TWICE = [[
  local world = require "skulk".world { edition = 2, level = "yard.map", scripts = "." }
  world:spawn { behaviour = "brute", at = world:random_point() }
  for _ = 1, 2 do
    world:step(0.1)
    assert(world:load(world:save()))
    for _, event in ipairs(world:events()) do
      if event.kind == "log" then print(event.message) end
    end
  end]]

describe("a package #plain", function()
  test("from the archive serves hosts through pkg-config and CMake", function()
    install_archive()
    assert.matches(ZOMBIE, build_and_run(archive_prefix, "cc minimal.c"))
    assert.matches("libskulk.so.0]", with(archive_prefix, "readelf -d host"), 1, true)
    assert.equal(GUARD, build_and_run(archive_prefix, "cc core.c", "skulk-core"))
    local cave = build_and_run(archive_prefix, "cc cave.c", "skulk-core")
    assert.matches("chunk 6, and 24 chunks.*ends at x = 192", cave)
    cmake_and_run(scratch .. "/cmake-archive", "-DCMAKE_PREFIX_PATH=%s", archive_prefix)
    assert.is_true(#shell.lines "cat demo/embed/minimal.c | sed 's/^/ /'" < 50)
  end)

  test("links statically, beside a host that uses the names of its insides", function()
    install_archive()
    shell.write(
      hosts .. "/clash.c",
      "int memory_take, heap_take, file_read, embedded_lua, recast_find_floor;\n"
    )
    assert.matches(
      ZOMBIE,
      with(
        archive_prefix,
        [[eval "cc minimal.c clash.c $(pkg-config --cflags --libs skulk-static) -o host"; ./host]]
      )
    )
    assert.no.matches("libskulk", with(archive_prefix, "readelf -d host"))
  end)

  test("runs scripts, and a module in C, in a game that links LuaJIT", function()
    install_archive()
    shell.run("cp tests/embed/beside_luajit/*.c %s", hosts)
    with(archive_prefix, [[eval "cc -c module.c $(pkg-config --cflags skulk-lua)"]])
    for _, package in ipairs { "skulk luajit", "skulk-static luajit" } do
      local story = build_and_run(archive_prefix, "cc game_with_luajit.c module.o", package)
      assert.equal("LuaJIT\nLua 5.4 42\n", story)
    end
  end)

  test("has a command, a sandbox and a module that work with the sources gone", function()
    install_archive()
    assert.matches(
      "Chase",
      with(archive_prefix, [[skulk run "$p/share/skulk/scripts/scenes/zombies.lua" --seconds 10]])
    )
    with(archive_prefix, "skulk new fresh; skulk check fresh/*.lua")
    with(archive_prefix, "env -u DISPLAY -u WAYLAND_DISPLAY skulk-demo --seconds 0.2 --screenshot shot.png")
    assert.equal("\137PNG", shell.read(hosts .. "/shot.png"):sub(1, 4))
    assert.matches("enters Attack.*has 0 health\n$", with(archive_prefix, "lua5.4 stock.lua"))
  end)

  test("serves a C++ game whose own physics moves the bodies", function()
    install_archive()
    local story = build_and_run(archive_prefix, "c++ -std=c++17 physics.cpp -lbox2d")
    assert.matches("brute 2 plays swing.*the player falls", story)
    assert.matches("brute 3 plays swing", story)
    assert.is_true(tonumber(story:match "pushed (%S+)") > 0.5)
  end)

  test("serves a LÖVE game", function()
    install_archive()
    local story = with(
      archive_prefix,
      [[export HOME=$PWD LUA_PATH="$p/share/lua/5.1/?/init.lua;$p/share/lua/5.1/?.lua"
      timeout 60 xvfb-run -a love love 9 love.png]]
    )
    assert.is_true(tonumber(story:match "after 9 s the hero has (%d+) health") < 100)
    assert.equal("\137PNG", shell.read(hosts .. "/love.png"):sub(1, 4))
  end)

  test("goes under DESTDIR, and uninstall takes all of it and nothing else", function()
    install_archive()
    local stage = scratch .. "/stage"
    local function make(target)
      shell.run("cd %s/moved;" .. MAKE .. target .. " PREFIX=/usr DESTDIR=%s", scratch, stage)
    end
    make "install"
    assert.matches("^prefix=/usr\n", shell.read(stage .. "/usr/lib/pkgconfig/skulk.pc"))
    local mine = shell.write(stage .. "/usr/share/skulk/scripts/mine.lua", "")
    make "uninstall"
    assert.same({ mine }, shell.lines("find %s ! -type d", stage))
  end)

  test("installs as a rock", function()
    install_archive()
    -- With the same flags, the objects that are there already serve.
    local install = "luarocks --lua-version=5.4 --tree=../rocks make bindings/luarocks/*.rockspec "
    shell.run("cd %s/moved; rm build/skulk.so;" .. install .. FLAGS, scratch)
    assert.matches("has 0 health\n$", with(scratch .. "/rocks", "lua5.4 stock.lua"))
  end)

  test("from git, built by clang on the system's Lua and with no other library, serves too", function()
    unpack_archive()
    shell.run(
      "cd %s; git clone -q file://%s clone; cd clone;"
        .. MAKE
        .. "install CC=clang SYSTEM_LUA=1 WITHOUT='expat cjson zlib zstd recast sdl' PREFIX=%s;"
        .. "rm -rf ../clone",
      scratch,
      repository,
      git_prefix
    )
    assert.matches(ZOMBIE, build_and_run(git_prefix, "cc minimal.c"))
    assert.matches("has 0 health\n$", with(git_prefix, "lua5.4 stock.lua"))
    local wrapper = [[LUA_PATH="$p/share/lua/5.1/?/init.lua;$p/share/lua/5.1/?.lua"]]
    with(git_prefix, wrapper .. " luajit -e %s", 'require "skulk".world { level = "yard.map" }')

    -- It cannot keep tracks, and says so at the first load alone.
    local notices = with(git_prefix, "lua5.4 -e %s", LOADS_TWICE)
    assert.matches("^tracks restart, since keep_tracks needs Skulk's own Lua[^\n]*\n$", notices)

    -- The manual's own lines, each of which builds game.c.
    local _, recipes = shell.read("docs/embedding.md"):gsub("\n(cc [^\n]*)", function(recipe)
      local is_core = recipe:find "core" or recipe:find "runtime/"
      local line = "cp %s game.c; ln -sfn ../skulk.git/runtime .; " .. recipe .. "\n./a.out; rm a.out"
      assert.matches(
        is_core and "Rest at x = 9" or ZOMBIE,
        with(git_prefix, line, is_core and "core.c" or "minimal.c")
      )
    end)
    assert.equal(4, recipes)
    cmake_and_run(scratch .. "/cmake-git", "-DCMAKE_PREFIX_PATH=%s", git_prefix)
    for file, library in pairs {
      ["tiled/crypt.tmx"] = "expat",
      ["tiled/crypt.tmj"] = "cJSON",
      ["obj/yard.obj"] = "Recast",
    } do
      local _, message = shell.try("%s/bin/skulk path tests/fuzz/seeds/%s 1,1 2,2", git_prefix, file)
      assert.matches("needs " .. library .. ", which this Skulk was built without", message)
    end
  end)

  test("comes through CMake's FetchContent from git, with each library built from its source", function()
    unpack_archive()
    local folder = scratch .. "/cmake-fetch"
    local options = "-DSKULK_USE_INSTALLED=OFF -DSKULK_FETCH_FROM=apt -DSKULK_GIT=file://%s"
    cmake_and_run(folder, options, repository)
    for name in shell.run("readelf -d %s/minimal", folder):gmatch "library: %[([%w+_]+)" do
      assert(({ libc = 1, libm = 1, ["libstdc++"] = 1, libgcc_s = 1, ld = 1 })[name], name)
    end
    assert.equal(
      "",
      shell.run(
        "nm -gj --defined-only %s/_deps/skulk-build/libskulk.a | grep -v -e : -e ^skulk_ -e '^$' || true",
        folder
      )
    )
  end)
end)
