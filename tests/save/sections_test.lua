-- The rules by which version 2 of the format can grow.
local rig = require "tests.lua.rig"
local sections = require "tests.save.sections"
local skulk = require "skulk"

local LEVEL = { floors = { skulk.box(0, 0, 40, 20) }, walls = { skulk.box(18, 0, 20, 15) } }

local function new_world() return skulk.world { level = LEVEL, seed = 3 } end

---Ten walkers in the middle of their walk round a wall and a crate.
local function busy_world()
  local world = new_world()
  world:add_obstacle(skulk.box(10, 8, 12, 12))
  for i = 1, 10 do
    world:spawn({ at = { 3, i * 1.5 }, goal = skulk.vec(36, i * 1.5) }):set_destination { 36, i * 1.5 }
  end
  for _ = 1, 120 do
    world:step(1 / 60)
  end
  return world
end

local function loaded(save)
  local world = new_world()
  assert(world:load(save))
  return world
end

test("sections may come in any order, among others that the reader does not know", function()
  local world = busy_world()
  local list = { { name = "NEW1", bytes = "" } }
  for _, section in ipairs(sections.split(world:save())) do
    table.insert(list, 1, section)
  end
  table.insert(list, 3, { name = "NEW2", bytes = "what a later Skulk adds" })

  assert.equal(world:hash(), loaded(sections.join(list)):hash())
end)

test("every section, and every body, may have more at its end", function()
  local world = busy_world()
  local grown = sections.edit(world:save(), function(name, bytes)
    if name ~= "BODY" then return bytes .. "more" end

    local head, count, at = ("<c16I4"):unpack(bytes)
    local parts = { head, ("<I4"):pack(count) }
    for _ = 1, count do
      local body
      body, at = ("<s4"):unpack(bytes, at)
      table.insert(parts, ("<s4"):pack(body .. "more"))
    end
    return table.concat(parts) .. "more"
  end)

  assert.equal(world:hash(), loaded(grown):hash())
end)

test("a section that is absent is empty", function()
  local world = busy_world()
  local function keep_world(name, bytes) return name == "WRLD" and bytes or nil end
  local bare = loaded(sections.edit(world:save(), keep_world))

  assert.equal(world.time, bare.time)
  assert.same({}, bare:find())
  assert.is_nil(bare:raycast({ 9, 10 }, { 13, 10 }))
end)

test("a save without the world's section, or with a section twice, is refused", function()
  local save = busy_world():save()
  local headless = sections.edit(save, function(name, bytes) return name ~= "WRLD" and bytes or nil end)
  rig.contains(select(2, new_world():load(headless)), "damaged")

  local list = sections.split(save)
  table.insert(list, list[2])
  rig.contains(select(2, new_world():load(sections.join(list))), "damaged")
end)

test("a body with more prices than costs can list, or with one for no name, is refused", function()
  local mud = { name = "mud", shape = skulk.box(1, 1, 2, 2) }
  local world = skulk.world { level = { floors = LEVEL.floors, areas = { mud } } }
  world:spawn { at = { 3, 3 } }
  local save = world:save()

  local function with_prices(count, name)
    return sections.edit(save, function(section, bytes)
      if section ~= "BODY" then return bytes end

      local head, body = ("<c20s4"):unpack(bytes)
      local traits, old_count, rest_at = ("<c97I4"):unpack(body)
      assert.equal(0, old_count)
      local prices = ("<I4"):pack(count) .. ("<I4d"):pack(name, 2):rep(count)
      return head .. ("<s4"):pack(traits .. prices .. body:sub(rest_at))
    end)
  end

  assert(world:load(with_prices(256, 0)))
  rig.contains(select(2, world:load(with_prices(257, 0))), "damaged")
  rig.contains(select(2, world:load(with_prices(1, 1))), "damaged")
end)

test("steering of another layout is dropped, and the bodies go on from where they are", function()
  local world = busy_world()
  local copy = loaded(sections.edit(world:save(), function(name, bytes)
    return name == "STER" and ("<I4"):pack(0xffff) .. "of a later Skulk" or bytes
  end))

  for i, agent in ipairs(copy:find()) do
    local original = world:agent(i)
    assert.same(
      { original.position, original.velocity, original.facing },
      { agent.position, agent.velocity, agent.facing }
    )
  end

  for _ = 1, 30 * 60 do
    copy:step(1 / 60)
  end
  for _, agent in ipairs(copy:find()) do
    assert.near(0, agent:distance(agent.goal), 0.5)
  end
end)
