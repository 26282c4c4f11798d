-- A stored save of version 2 opens whole. Nothing here depends on how bodies are steered.
local rig = require "tests.lua.rig"
local scene = require "tests.save.version-2.scene"

local function check_sample(name)
  local function open_sample()
    local world = scene.empty_world()
    assert(world:load(rig.read_file("tests/save/version-2/" .. name)))
    return world
  end

  it("has its obstacle, and its shut door", function()
    local world = open_sample()
    assert.near(2, world.time, 1e-4)
    assert.near(2 + 2 * math.sqrt(1 + 24 ^ 2), world:path({ 28, 10 }, { 32, 10 }).length, 1e-3)
  end)

  it("has a request that is answered, and one that waits", function()
    local world = open_sample()
    assert.near(6, world:request(1):poll().length, 1e-3)
    assert.is_nil(world:request(2):poll())

    world:step(0.5)
    assert.near(24 + 2 + 14, world:request(2):poll().length, 1e-3)
  end)

  it("has walkers who go on to their goals", function()
    local world = open_sample()
    for _ = 1, 60 * 20 do
      world:step(1 / 20)
    end

    local walkers = world:find()
    assert.equal(scene.WALKERS, #walkers)
    for _, walker in ipairs(walkers) do
      assert.near(0, walker.position:distance(scene.goal_of(walker.number)), 1)
    end
  end)
end

for _, name in ipairs { "hall.save", "hall-0.2.0.save" } do
  describe("the sample " .. name, function() check_sample(name) end)
end
