-- Run by ctest, on a host that has `test_system`.
local skulk = require "skulk"
local system = require "test_system"

test("a level and scripts in a folder with accents are read, and watched", function()
  local folder = os.getenv "TMPDIR" .. "/Zoé's 敵"
  local function write_script(word)
    local text = 'return require "skulk".behaviour { run = function(self) self.word = %q end }'
    system.write_file(folder .. "/héros.lua", text:format(word))
  end
  system.make_folder(folder)
  system.write_file(folder .. "/forêt.map", "type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
  write_script "old"

  local world <close> = skulk.world { level = folder .. "/forêt.map", scripts = folder, watch = true }
  local hero = world:spawn { at = { 1, 1 }, behaviour = "héros" }
  world:step(0.05)
  assert.equal("old", hero.word)

  write_script "new"
  for _ = 1, 6 do world:step(0.05) end
  assert.equal("new", hero.word)
end)
