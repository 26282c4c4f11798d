-- `edition`: where it is said, and what keeps it.
local rig = require "tests.lua.rig"
local sections = require "tests.save.sections"
local skulk = require "skulk"

local function new_world(edition) return skulk.world { level = rig.FIELD, edition = edition } end

local function edition_in_save(world)
  for _, section in ipairs(sections.split(world:save())) do
    if section.name == "EDTN" then return (("<I4"):unpack(section.bytes)) end
  end
  return 1
end

test("an edition that does not exist is refused by name, wherever it is said", function()
  for _, edition in ipairs { 0, 3, 1.5, -1 } do
    rig.raises(function() new_world(edition) end, '"edition"', "expected 1 or 2")
    rig.raises(function() skulk.scene("scene.lua", { edition = edition }) end, '"edition"', "expected 1 or 2")
    rig.raises(function() rig.one(("{ edition = %s }"):format(edition)) end, "it.lua:1", "expected 1 or 2")
  end
  rig.raises(function() new_world "2" end, '"edition"')
end)

test("a scene's file says its edition, and a host can overrule it", function()
  local path = rig.folder() .. "/scene.lua"
  rig.write_file(path, 'return { edition = 2, level = { floors = { require("skulk").box(0, 0, 9, 9) } } }')
  assert.equal(2, edition_in_save(skulk.scene(path)))
  assert.equal(1, edition_in_save(skulk.scene(path, { edition = 1 })))
end)

test("a load takes the save's edition, but never goes below the world's own", function()
  local old, new = new_world(), new_world(2)
  local old_save, old_hash = old:save(), old:hash()
  assert.equal(old_hash, new_world(1):hash())

  assert(old:load(new:save()))
  assert.equal(new:hash(), old:hash())
  assert(old:load(old_save))
  assert.equal(old_hash, old:hash())

  assert(new:load(old_save))
  assert.equal(2, edition_in_save(new))

  local function make_later(name, bytes) return name == "EDTN" and ("<I4"):pack(3) or bytes end
  rig.contains(select(2, new:load(sections.edit(new:save(), make_later))), "later edition")
end)

test("only a script of edition 1 that fails on a new name is told how to turn it on", function()
  local function fault_of(code, edition)
    return rig.one(("{ run = function(self) %s end }"):format(code), nil, { edition = edition }):fault(1)
  end
  for _, code in ipairs { "return self.destination.x", "return self.remaining < 3" } do
    rig.contains(fault_of(code), "is new in edition 2: add `edition = 2`", "traceback")
  end
  assert.no.matches("edition", fault_of "if not self.link then return self.typo.x end")
  assert.no.matches("edition", fault_of("return self.link.x", 2))
end)

test("a new name is nil in edition 1, and a field hides it in edition 2", function()
  local PROBE = "{ %s run = function(self) self.found = type(self.other.heard) end }"
  for _, case in ipairs {
    { world = 1, behaviour = "", script = "nil", host = "nil" },
    { world = 2, behaviour = "", script = "function", host = "function" },
    { world = 1, behaviour = "edition = 2,", script = "function", host = "function" },
    { world = 2, behaviour = "edition = 1,", script = "nil", host = "function" },
  } do
    local r, it = rig.one(PROBE:format(case.behaviour), nil, { edition = case.world })
    it.other = r:player(1, 1)
    assert.same({ case.script, case.host }, { r:step() and it.found, type(it.heard) })
    it.heard = "a rumour"
    assert.equal("a rumour", it.heard)
  end

  local r = rig.one '{ run = function(self) self:recall "foe" end }'
  rig.contains(r:fault(1), '"recall" is new in edition 2')
end)
