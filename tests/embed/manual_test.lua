-- Runs the examples of the pages about levels, embedding and the recording format.
local shell = require "tests.embed.shell"
local abi = require "tests.embed.abi"

local function examples(page, language)
  local found = {}
  for fence, code in shell.read("docs/" .. page):gmatch "\n```(%a*)\n(.-\n)```" do
    if fence == language then found[#found + 1] = code end
  end
  assert(#found > 0, "there is no such example")
  return found
end

describe("the manual #plain", function()
  test("has levels in Lua that do what they assert", function()
    shell.run("cd tests/fuzz/seeds; cp */crypt.tmx */keep.ldtk */yard.* %s", shell.scratch)
    shell.run("cp -r scripts scripts/*.lua %s", shell.scratch)
    for _, page in ipairs { "levels.md", "tiled.md", "ldtk.md", "geometry.md" } do
      for _, code in ipairs(examples(page, "lua")) do
        shell.run("cd %s; lua5.4 -e %s", shell.scratch, code)
      end
    end
  end)

  test("has a host whose script opens one of its doors", function()
    local code = examples("embedding.md", "lua")[1]
    shell.write(shell.scratch .. "/porter.lua", code:match "porter.lua is: ([^\n]*)")
    shell.run("cd %s; lua5.4 -e %s", shell.scratch, code)
  end)

  test("has a grid that loads", function()
    local level = shell.write(shell.scratch .. "/example.map", examples("levels.md", "")[3])
    assert.is_true(require("skulk").world({ level = level }):path({ 0.5, 1.5 }, { 7.5, 1.5 }).length > 7)
  end)

  test("has a recording that plays", function()
    local file = shell.write(shell.scratch .. "/example.skrec", examples("recording-format.md", "skrec")[1])
    assert.matches("arrived", shell.run("build/skulk run %s", file))
  end)

  test("names only calls and types that the headers have", function()
    local headers, count = shell.run("cat " .. table.concat(abi.headers, " ")), 0
    local pages = shell.run "cd docs; cat embedding.md c-api.md sandbox.md levels.md tiled.md geometry.md"
    for name in pages:gmatch "`(skulk_[%w_]*%w)[`(]" do
      assert(headers:find("%f[%w_]" .. name .. "%f[^%w_]"), name)
      count = count + 1
    end
    assert.is_true(count > 30)
  end)

  local function play_in_c(code)
    local source = shell.write(shell.scratch .. "/game.c", code)
    local build = "cc -Wall -Werror " .. abi.includes .. ' "$s" -Lbuild -lskulk -o "$s.out"'
    local play = 'cd demo/embed; LD_LIBRARY_PATH=../../build "$s.out"'
    return shell.run("s=%s;" .. build .. ";" .. play, source)
  end

  test("has a frame loop in C in which the hero is hit", function()
    assert.matches("^the hero gets a hit\n", play_in_c(examples("embedding.md", "c")[1]))
  end)

  test("has a game in C whose own player loses health", function()
    local health = play_in_c(examples("embedding.md", "c")[2]):match "^health: (%S+)\n$"
    assert.is_true(tonumber(health) < 100)
  end)
end)
