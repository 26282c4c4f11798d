-- A stored save with tracks, which every later release and every platform must take up where it stood.
local skulk = require "skulk"
local host = require "tests.keep.host"
local rig = require "tests.lua.rig"

if not host.can_keep_tracks() then return pending "keep_tracks needs Skulk's own Lua" end

local FOLDER = "tests/save/version-2/tracks/"

test("the tracks in a stored save of version 2 go on from their waits", function()
  local world = skulk.scene(FOLDER .. "scene.lua")
  assert(world:load(rig.read_file(FOLDER .. "actor.save")))

  local lines = {}
  for _ = 1, 10 * 60 do
    world:step(1 / 60)
    for _, event in ipairs(world:events()) do
      lines[#lines + 1] = event.message
    end
  end

  -- Each round adds its number, and 100 as its walk closes. The bow and the first round came before the save.
  assert.equal("203 at 17, 306 at 10", table.concat(lines, ", "))
end)
