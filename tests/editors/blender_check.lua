-- Has Blender export yard.py in each form of glTF, and reads those. `make test-editors` runs this.
local shell = require "tests.embed.shell"
local skulk = require "skulk"

-- Blender takes its Python from the first on the path.
shell.run("PATH=/usr/bin:/bin blender -b --python-exit-code 1 -P tests/editors/yard.py -- %s", shell.scratch)

for _, name in ipairs { "yard.glb", "yard.gltf", "embedded.gltf" } do
  test("Blender's " .. name .. " has the yard's walls, ramp, pond and guard", function()
    local level = { file = shell.scratch .. "/" .. name, areas_by_material = { Water = { name = "water" } } }
    local world = skulk.world { edition = 2, level = level, scripts = "scripts" }

    assert.near(8, world:path({ 6, 0, 6 }, { 14, 0, 6 }, { radius = 0.3 }).length, 1e-3)
    assert.is_true(world:path({ 8, 0, 10 }, { 12, 0, 10 }).length > 7)
    assert.is_true(world:path({ 18, 0, 8 }, { 13, 2, 1.5 }, { radius = 0.3 }).complete)
    assert.equal("water", world:area_at { 4, 0, 9.5 })

    local guard = world:find()[1]
    assert.same({ "Sentry", 1.5, 3 }, { guard.name, guard.speed, guard.lives })
    assert.near(1, guard.facing.x, 1e-3)
  end)
end
