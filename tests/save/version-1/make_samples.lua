-- Made the sample saves in this folder. It is not a test: only Skulk 0.1.0 can stand for what was released.
-- Build a checkout of that release (commit 0c01d5b) with `make`, and then run, from this project's root:
--
--     LUA_CPATH='RELEASE/build/?.so' lua5.4 tests/save/version-1/make_samples.lua FOLDER
--
-- The saves in FOLDER are then the same as these, to the byte.
--
-- Beside each sample of a scene is a listing of what the world held as it was saved. The listings come from
-- no reader of saves: a program that was compiled against the release's private structs printed each member
-- by its name there, leaving out those that were 0. The steps were picked to use every member and flag.
local samples = require "tests.save.version-1.scenes"
local skulk = require "skulk"

local SEED = 7
local folder = assert(arg[1], "name a folder for the samples")

local function write_sample(name, world)
  local file <close> = assert(io.open(("%s/%s.save"):format(folder, name), "wb"))
  assert(file:write(world:save()))
end

for name, scene in pairs(samples.scenes) do
  local world <close> = samples.empty_world(scene, SEED)
  scene.start(world)

  local step = 0
  for _, saved_at in ipairs(scene.saved_at) do
    while step < saved_at do
      world:step(1 / 60)
      step = step + 1
      if scene.after_step then scene.after_step(world, step) end
    end
    write_sample(("%s-%d"):format(name, step), world)
  end
end

for _, path in ipairs(samples.level_files) do
  local world <close> = skulk.world { level = "tests/fuzz/seeds/" .. path }
  write_sample("empty-" .. path:match "[^/]+$", world)
end
