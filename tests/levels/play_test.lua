local shell = require "tests.embed.shell"
local skulk = require "skulk"

local MAP = [[<map width="8" height="4" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="set.tsx"/>
 <layer name="Ground"><data encoding="csv">
  1,1,1,2,1,1,1,1, 1,1,1,2,1,1,1,1, 1,1,1,2,1,1,1,1, 1,1,1,1,1,1,1,1</data></layer>
 <objectgroup name="walls"><object id="1" x="10" y="10">
  <properties>
   <property name="behaviour" value="guard"/>
   <property name="speed" type="int" value="60"/>
   <property name="radius" type="float" value="6"/>
  </properties>
  <polyline points="0,0 100,0"/>
 </object></objectgroup>
</map>]]

local function save_tileset(tiles)
  shell.write(shell.scratch .. "/set.tsx", "<tileset>" .. tiles .. "</tileset>")
end

local function walk(world, agent, seconds)
  local right, lowest = 0, 0
  for _ = 1, seconds * 30 do
    world:step(1 / 30)
    right, lowest = math.max(right, agent.position.x), math.max(lowest, agent.position.y)
  end
  return right, lowest
end

test("a guard from Tiled patrols its polyline, and goes round a wall once the tileset has one", function()
  save_tileset ""
  local world = skulk.world { level = shell.write(shell.scratch .. "/yard.tmx", MAP), scripts = "scripts" }
  local guard = world:find()[1]
  local right, lowest = walk(world, guard, 4)
  assert.near(110, right, 1)
  assert.near(10, lowest, 1)

  save_tileset '<tile id="1" type="wall"/>'
  assert(world:reload())
  right, lowest = walk(world, guard, 8)
  assert.near(110, right, 1)
  assert.is_true(lowest > 48 + 5)
  assert.equal(1, #world:find())
end)

test("a level from a file takes up and max_climb, for itself and for the floors added to it", function()
  local function reaches_the_terrace(max_climb)
    local terrace = { { 6, 2, 0 }, { 9, 2, 0 }, { 9, 2, 4 }, { 6, 2, 4 } }
    local level =
      { file = "tests/fuzz/seeds/grid/room.map", up = "y", max_climb = max_climb, floors = { terrace } }
    return skulk.world({ level = level }):path({ 0.5, 0, 0.5 }, { 8, 2, 2 }).complete
  end
  assert.is_true(reaches_the_terrace(2.5))
  assert.is_false(reaches_the_terrace(1.5))
end)

describe("a save of Skulk 0.1.0", function()
  local levels = require "tests.levels.saves.make"

  local function play_on(name, level)
    local world = skulk.world { edition = 2, level = level }
    assert(world:load(shell.read("tests/levels/saves/" .. name .. ".save")))
    local walker = world:find("Walker")[1]
    local start = walker.position
    for _ = 1, 30 do world:step(1 / 60) end
    assert.is_true(walker:distance(start) > 0.2)
  end

  for _, name in ipairs { "stairs", "yard", "fenced" } do
    test("opens on " .. name .. " as that is read now", function() play_on(name, levels[name]) end)
  end

  test("opens on a level that is baked anew from the same file #plain", function()
    local baked = shell.scratch .. "/stairs.skulk"
    shell.run("build/skulk bake %s --no-tables -o %s", levels.stairs, baked)
    play_on("stairs", baked)
  end)

  test("is still refused on any other level", function()
    local world = skulk.world { edition = 2, level = levels.fenced.file }
    local _, message = world:load(shell.read "tests/levels/saves/fenced.save")
    assert.matches("from another level", message)
  end)
end)

test("saving one level's file of an LDtk project rebuilds the world", function()
  local function save_room(cells)
    shell.write(shell.scratch .. "/room.ldtkl", ([[{ "layerInstances": [{ "layerDefUid": 1, "__gridSize": 8,
      "__cWid": 3, "__cHei": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0,
      "intGridCsv": [%s] }] }]]):format(cells))
  end
  save_room "0,0,0"
  local project = shell.write(shell.scratch .. "/game.ldtk", [[{ "worldLayout": "LinearHorizontal",
    "defs": { "layers": [{ "__type": "IntGrid", "identifier": "Walls", "uid": 1 }] },
    "levels": [{ "pxWid": 24, "pxHei": 8, "externalRelPath": "room.ldtkl" }] }]])
  local world = skulk.world { edition = 2, level = project, watch = true }
  assert.is_true(world:path({ 4, 4 }, { 20, 4 }).complete)

  save_room "0, 1, 0"
  local deadline = os.time() + 20
  while world:path({ 4, 4 }, { 20, 4 }).complete and os.time() < deadline do world:step(1 / 60) end
  assert.is_false(world:path({ 4, 4 }, { 20, 4 }).complete)
end)

test("each level of an LDtk project can be added as a piece", function()
  local file = "tests/fuzz/seeds/ldtk/keep.ldtk"
  local hall = { file = file, part = "Hall", ignore_layers = { "Actors" } }
  local world = skulk.world { edition = 2, level = hall }
  assert.is_false(world:path({ -56, 56 }, { 40, 56 }).complete)
  world:add_piece { file = file, part = "Yard" }
  assert.near(96, world:path({ -56, 56 }, { 40, 56 }, { radius = 4 }).length, 1e-3)
end)

test("chunks that are baked apart, each about its own origin, meet without a seam", function()
  --- Rough ground from x = `from` to `to`, moved back by `offset`, with a step that runs across it.
  local function ground(seed, from, to, offset)
    local function corner(x, z)
      math.randomseed(seed, x * 100 + z)
      return { x - offset, math.sin(x / 5) + 0.8 * math.random(), z }
    end
    local triangles = {}
    for x = from, to - 2, 2 do
      for z = 0, 14, 2 do
        for _, at in ipairs { { 0, 0 }, { 0, 2 }, { 2, 2 }, { 0, 0 }, { 2, 2 }, { 2, 0 } } do
          local point = corner(x + at[1], z + at[2])
          if z >= 8 then point[2] = point[2] + 0.3 end
          triangles[#triangles + 1] = point
        end
      end
    end
    return triangles
  end

  for seed = 1, 3 * (tonumber(os.getenv "SKULK_TEST_EFFORT") or 1) do
    -- With an odd seed, each chunk's geometry ends just where the chunk does.
    local cut = seed % 2 == 1 and 10 or 9.13
    local left = { triangles = ground(seed, 0, 10, 0), clip = skulk.box(0, 0, cut, 16) }
    local right = { triangles = ground(seed, cut // 2 * 2, 18, cut), clip = skulk.box(0, 0.5, 7.7, 16) }
    local world = skulk.world { edition = 2, level = left }
    world:add_piece(right, { at = { cut, 0, 0 } })

    for z = 1.5, 15, 0.37 do
      local path = world:path({ cut - 2, z }, { cut + 2, z }, { radius = 0.4 })
      local is_straight = path.complete and math.abs(path.length - 4) < 1e-3
      assert(is_straight, ("seed %d has a seam at z = %g"):format(seed, z))
    end
  end
end)

describe("a driven player beside a balcony", function()
  local function scene()
    local floors = { skulk.box(0, 0, 30, 10), skulk.box(0, 0, 4, 10, 3) }
    -- Stairs lead up from the far end of a gallery.
    floors[3] = { { 0, 10, 3 }, { 24, 10, 3 }, { 24, 12, 3 }, { 0, 12, 3 } }
    floors[4] = { { 24, 10, 3 }, { 30, 10, 0 }, { 30, 12, 0 }, { 24, 12, 3 } }
    floors[5] = skulk.box(30, 0, 33, 12)
    local behaviour = [[return require("skulk").behaviour { start = "Chase", states = {
      Chase = function(self) self:follow(self.target) end } }]]
    shell.write(shell.scratch .. "/chaser.lua", behaviour)

    local world = skulk.world { edition = 2, level = { floors = floors }, scripts = shell.scratch }
    local player = world:spawn { at = { 5, 5, 0 }, driven = true, tag = "Player" }
    local chaser = world:spawn { at = { 20, 5, 0 }, behaviour = "chaser", target = player, tag = "Chaser" }
    return world, player, chaser
  end

  local function hold(world, player, at, seconds)
    for _ = 1, seconds * 30 do
      player:set_position(at)
      world:step(1 / 30)
    end
  end

  test("is chased on the floor that it left while it is in the air, also across a save", function()
    for _, x in ipairs { 5, 4.3, 3.5 } do
      local world, player, chaser = scene()
      for _, height in ipairs { 0.5, 1.5, 2.5, 4.8 } do hold(world, player, { x, 5, height }, 0.2) end
      world:add_obstacle(skulk.box(5, 6, 6, 7))
      hold(world, player, { x, 5, 2.5 }, 1)
      assert.is_true(chaser.position.x < 16)

      assert(world:load(world:save()))
      player, chaser = world:find("Player")[1], world:find("Chaser")[1]
      hold(world, player, { x, 5, 2.5 }, 2)
      assert.is_true(chaser.position.x < 11)
    end
  end)

  test("is chased up the stairs once it has landed", function()
    local world, player, chaser = scene()
    hold(world, player, { 5, 5, 3.5 }, 0.2)
    hold(world, player, { 3.9, 5, 3 }, 20)
    assert.near(3, chaser.position.z, 1e-3)
    assert.is_true(chaser:distance(player) < 2)
  end)
end)

test("skulk check prints a reader's warnings without failing, and with --verbose its walls #plain", function()
  local output = shell.run "build/skulk check tests/levels/saves/fenced.tmx"
  assert.matches('fenced.tmx:5: warning: layer "Collisions" has 1 shape', output, 1, true)
  assert.is_nil(output:find "holds walls")

  output = shell.run "build/skulk check --verbose tests/levels/saves/fenced.tmx"
  assert.matches('fenced.tmx:3: layer "Walls" holds walls, because of its name', output, 1, true)
end)

test("a glTF's buffer may be a link to a file in its folder, and not to one outside", function()
  local folder = shell.scratch .. "/linked"
  local floor = ("<" .. ("f"):rep(9)):pack(0, 0, 0, 0, 0, 9, 9, 0, 0)
  shell.run("mkdir -p %s/parts", folder)
  shell.write(folder .. "/parts/floor.bin", floor)
  shell.write(folder .. "-secret.bin", floor)
  local level = shell.write(folder .. "/a.gltf", [[{ "asset": { "version": "2.0" },
    "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "uri": "a.bin", "byteLength": 36 }] }]])

  shell.run("ln -s parts/floor.bin %s/a.bin", folder)
  assert.is_true(skulk.world({ level = level }):path({ 1, 0, 1 }, { 4, 0, 2 }).complete)

  shell.run("ln -sf ../linked-secret.bin %s/a.bin", folder)
  local _, message = pcall(skulk.world, { level = level })
  assert.matches("must be a file in the level's folder", message, 1, true)
end)
