-- `require`, `package` and `_G`, as ordinary Lua libraries use them.
local rig = require "tests.lua.rig"

---A world whose folder holds these files, by path, just as they are.
local function with_files(files, options)
  local r = rig.new({}, options)
  for path, text in pairs(files) do
    if path:find "/" then assert(os.execute(("mkdir -p '%s/%s'"):format(r.scripts, path:match "(.*)/"))) end
    rig.write_file(r.scripts .. "/" .. path, text)
  end
  return r
end

---Gives what an agent logs, whose file starts with `head`.
local function logged(r, head, arguments)
  local text = "%s; return skulk.behaviour { run = function(self) self:log(%s) end }"
  r:write("it", text:format(head, arguments))
  r:spawn "it"
  return r:step():log()
end

test("a folder with an init.lua is a module or a behaviour, which reloads and is named in errors", function()
  local r = with_files {
    ["kit/init.lua"] = 'return { size = require("kit.size"), file = select(2, ...) }',
    ["kit/size.lua"] = "return 5",
    ["orc/init.lua"] = 'return require("skulk").behaviour {\nrun = function() error "slip" end }',
  }
  assert.equal("5 kit/init.lua", logged(r, 'local kit = require "kit"', "kit.size, kit.file"))

  rig.write_file(r.scripts .. "/kit/init.lua", "return { size = 6 }")
  assert(r.world:reload())
  assert.equal("kit/init.lua", r:joined("reload", "message"))
  rig.contains(r:step():log(), "6 nil")

  r:spawn "orc"
  rig.contains(r:fault(), "orc/init.lua:2: slip")
end)

test("require gives the standard libraries that scripts have, unless a file has the name", function()
  local r = with_files { ["utf8.lua"] = 'return "mine"' }
  local arguments = 'require "math" == math, require "_G" == _G, require "utf8", (pcall(require, "io"))'
  assert.equal("true true mine false", logged(r, "", arguments))
  assert(r.world:load(r.world:save()))
  assert(r.world:reload())
  assert.equal("true true mine false true true mine false", r:step():log())
  rig.raises(function() r:spawn "math" end, 'there is no behaviour "math"')

  assert.equal("true", logged(with_files({}, { trusted = true }), "", 'require "io" == io'))
end)

test("a library that returns nothing gives true, but an empty file is a save in progress", function()
  local r = with_files { ["extras.lua"] = "function math.twice(x) return 2 * x end", ["blank.lua"] = " \n" }
  assert.equal("true 4", logged(r, "", 'require "extras", math.twice(2)'))

  r:write("other", 'require "blank"')
  rig.raises(function() r:spawn "other" end, "blank.lua:1: the file returns nothing")
end)

test("package.loaded can be read, walked and assigned, which lets two files require each other", function()
  local r = with_files {
    ["a.lua"] = 'local a = { name = "a" }; package.loaded[...] = a; a.other = require "b"',
    ["b.lua"] = 'return { other = require "a" }',
  }
  local head = [[local before, a = package.loaded.a, require "a"; package.loaded.made = 7
    local all = {}; for name, value in pairs(package.loaded) do all[name] = value end]]
  local arguments = 'before, a.other.other.name, all.b == a.other, all.string == string, require "made"'
  assert.equal("nil a true true 7", logged(r, head, arguments))
end)

test("package.preload and package.path find modules, but only inside the folder", function()
  local r = with_files { ["lib/vendored.lua"] = "return 1" }
  rig.write_file(r.scripts .. "-outside.lua", "return 3")
  local folder_name = r.scripts:match "[^/]*$"
  local head = ([[package.path = "./lib/?.lua;%s-?.lua;../%s-?.lua"
    package.preload.bundled = function(name) return { name } end]]):format(r.scripts, folder_name)
  local arguments = [[require "vendored", require("bundled")[1], require "bundled" == require "bundled",
    (pcall(require, "outside"))]]
  assert.equal("1 bundled true false", logged(r, head, arguments))
end)

test("_G can be read and walked in every way, and still takes no assignment", function()
  local head = [[local by_pairs, by_next = {}, {}
    for name, value in pairs(_G) do by_pairs[name] = value end
    for name, value in next, _G do by_next[name] = value end]]
  local arguments = [[by_pairs.print == print, by_next.require == require, rawget(_G, "math") == math,
    rawget(_G, "jit"), by_pairs.io, _G._G == _ENV, (pcall(function() _G.print = 1 end))]]
  assert.equal("true true true nil nil true false", logged(with_files {}, head, arguments))
end)

test("a file whose extension has capitals is not offered as what was meant, but to be renamed", function()
  local r = with_files { ["orc.LUA"] = "return 1" }
  if pcall(rig.read_file, r.scripts .. "/orc.lua") then return pending "this disk ignores capitals" end
  rig.raises(function() r:spawn "orc" end, 'rename "orc.LUA" to "orc.lua"')
  assert.is_nil(select(2, pcall(r.spawn, r, "ork")):find "did you mean")
end)

test("undoing a refused edit tells the host, once, and restarts nothing", function()
  local behaviour = 'local w = require "word"; return skulk.behaviour { run = function() print(w) end }'
  for name, good in pairs { word = 'return "once"', it = behaviour } do
    local r = rig.new({ word = 'return "once"', it = behaviour }, { watch = true })
    r:spawn "it"
    r:step():write(name, "x =")
    r:fault(30)

    r:write(name, good)
    assert(r:play(0.5).world:reload())
    assert.equal(name .. ".lua", r:joined("reload", "message"))
    assert.equal("once", r:step():log())
  end
end)

test("a fault in a branch shows the frames of the branch, and then those of its callers", function()
  local r = rig.one [[local function stumble()
      error({})
    end
    local function inner() wait(); stumble() end
    local function outer() skulk.all(inner) end
    return skulk.behaviour { run = function()
      pcall(skulk.race, function() error "caught" end)
      skulk.race(outer)
    end }]]
  local message = r:fault(3)
  assert.matches("^it.lua:2: the script raised a table", message)
  assert.matches("traceback:.*it.lua:2: .*stumble.*it.lua:4: .*it.lua:5: .*it.lua:8: ", message)
  assert.is_nil(message:find "it.lua:7:")
end)
