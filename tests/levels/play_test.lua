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
