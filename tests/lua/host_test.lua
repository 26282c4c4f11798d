-- What a Lua host sees: worlds, handles, events and scenes.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local box, NAN = skulk.box, 0 / 0

test("paths come back as vectors, with their length, cost and completeness", function()
  local world = skulk.world { level = { floors = { box(0, 0, 10, 10) }, walls = { box(4, 4, 6, 7) } } }
  local path = world:path({ 1, 5 }, skulk.vec(9, 5))
  assert.near(8.3246, path.length, 1e-4)
  assert.same({ 4, true, path.length }, { #path, path.complete, path.cost })
  assert.equal(skulk.vec(4, 4, 0), path[2])
  assert.near(5, world:path(path[2], { x = 6, y = 7 }).length, 1e-9)
  assert.is_true(world:path({ 1, 5 }, { 9, 5 }, { radius = 0.5 }).length > 8.6)
  assert.equal(skulk.vec(4, 5, 0), world:raycast({ 1, 5 }, { 9, 5 }))
  assert.is_nil(world:raycast({ 1, 1 }, { 9, 1 }))
  assert.equal(skulk.vec(10, 3, 0), world:snap { 12, 3 })
end)

test("areas and links are priced by the level, the world, a query and each agent", function()
  local r = rig.new({
    it = "{ run = function(self) self.costs = { jump = true }; self.costs.jump = false; \z
        self:move_to { 97, 5 } end }",
  }, {
    level = {
      floors = { box(0, 0, 100, 10) },
      areas = { { name = "mud", shape = box(40, 0, 50, 10), cost = 3 } },
      links = { { name = "jump", from = { 1, 5 }, to = { 99, 5 }, cost = 0, action = "leap" } },
    },
  })
  local function cost(costs) return r.world:path({ 3, 5 }, { 97, 5 }, { costs = costs }).cost end
  assert.near(4, cost(), 1e-6)
  assert.near(114, cost { jump = false }, 1e-6)
  assert.near(94, cost { jump = false, mud = 1 }, 1e-6)
  local barred, jumper = r:spawn("it", { at = { 3, 8 } }), r.world:spawn { at = { 3, 5 } }
  jumper:set_destination { 97, 5 }
  local leap = r:play(2):of("action", "leap")[1]
  assert.same({ jumper, "jump", 99 }, { leap.agent, leap.data.link, leap.data.to.x })
  r.world:finish(leap.action)
  r:play(2)
  assert.near(97, jumper.position.x, 0.01)
  assert.is_true(barred.position.x > 12 and barred.position.x < 16)
  r.world:set_cost("jump", false)
  assert.near(114, cost(), 1e-6)
end)

test("with y up, two numbers still mean the ground, and points come back in the level's axes", function()
  local r, it = rig.one(
    "{ run = function(self) self:move_to(self.position + skulk.vec(0, 4)); self.mark = skulk.vec(1, 2) end }",
    { at = { 3, 5 } },
    {
      level = { up = "y", floors = { box(0, 0, 10, 20, 7) } },
    }
  )
  assert.equal(skulk.vec(3, 7, 5), it.position)
  r:play(3)
  assert.near(0, it.position:distance { 3, 7, 9 }, 0.01)
  assert.near(1, it.facing.z, 1e-6)
  assert.equal(skulk.vec(1, 7, 2), r.world:snap(it.mark))
end)

test("vectors have arithmetic, and cannot be changed", function()
  local a = skulk.vec(3, 4)
  assert.same({ 5, 11, 5 }, { a:length(), a:dot { 1, 2 }, a:distance { 0, 0 } })
  assert.same({ 7, 10, 3 }, { (2 * a + { 1, 2, 3 }):unpack() })
  assert.equal(skulk.vec(-0.6, -0.8), -a:normalized())
  assert.equal(skulk.vec(1, 1), (a - { 1, 2 }) / 2)
  assert.near(0, a:rotated(90):distance { -4, 3 }, 1e-12)
  assert.same({ 3, 4, 0, "(3.0, 4.0)" }, { a[1], a.y, a.z, tostring(a) })
  rig.raises(function() a.x = 1 end, "cannot be changed")
end)

test("reading a position again and again makes no garbage", function()
  local r = rig.one [[{ run = function(self)
    local before, sum = self.position and collectgarbage "count", 0
    for _ = 1, 10000 do sum = sum + self.position.x end
    self:log(collectgarbage "count" - before < 1) end }]]
  assert.equal("true", r:step():log())
end)

test("scripts call the host with copies, and the host may use the world but not step it", function()
  local r, got
  local host = {
    roll = function(agent, dice)
      got = dice
      return agent.id + #dice, { agent }
    end,
    spawn = function() return r.world:spawn { at = { 5, 5 }, behaviour = "other" } end,
    step = function() r.world:step(1) end,
    close = function() r.world:close() end,
  }
  r = rig.new({
    other = "{ params = { level = skulk.host.roll({ id = 5 }, {}) } }",
    it = [[{ run = function(self)
      local sum, list = skulk.host.roll(self, { 1, 2 })
      self:log(sum, list[1] == self, skulk.host.spawn().level)
      self:log(select(2, pcall(skulk.host.step)), select(2, pcall(skulk.host.close)))
      skulk.host.rol()
    end }]],
  }, { host = host })
  r:spawn "it"
  rig.contains(r:fault(), "it.lua:5:", 'no function "rol" (did you mean "roll"?)')
  rig.contains(r:log(), "3 true 5", "host.step", "cannot step a world from inside", "cannot destroy")
  assert.same({}, got)
end)

test("scripts spawn agents, with tables of their own, which think from the next step", function()
  local r = rig.one [[{ run = function(self)
    if self.shared then self.shared.n = 2 return end
    local shared = { n = 1 }
    self.world:spawn { behaviour = "it", shared = shared }
    self:log(shared.n); wait(); self:log(shared.n); wait(); self:log(shared.n, self.world.step) end }]]
  assert.equal("1 1 2 nil", r:step(3):log())
  assert.equal(2, #r:of "spawned")
end)

test("a driven body goes only where the host puts it, and says where it would like to", function()
  local r, it =
    rig.one("{ run = function(self) self:move_to { 60, 50 }; self:log 'there' end }", { driven = true })
  r:play(1)
  assert.equal(50, it.position.x)
  r:play_until(function()
    it:set_position(it.position + it.desired_velocity / 60)
    return r:log() == "there"
  end)
  assert.near(60, it.position.x, 0.1)
end)

test("a spawn just off the floor is moved onto it, and a far one is refused", function()
  local world = skulk.world { level = rig.FIELD }
  assert.near(0.5, world:spawn({ at = { -0.2, 5 } }).position.x, 0.01)
  rig.raises(function() world:spawn { at = { -500, 5 } } end, "floor")
end)

test("a wrong argument raises an error that names it, and the world is as it was", function()
  local r, it = rig.one '{ start = "Idle", states = { Idle = {} } }'
  local world, stranger = r:step().world, rig.new():player(1, 1)
  local hash = world:hash()
  local circular = {}
  circular[1] = circular
  for _, case in ipairs {
    { function() world:step(NAN) end, '"dt" is NaN' },
    { function() world:step(61) end, "0 to 60" },
    { function() world:step() end, '"dt" is nil' },
    { function() world:path({ NAN, 1 }, { 1, 1 }) end, '"from" has NaN for x' },
    { function() world:path({ 1, 1 }, { 1, 1 / 0 }) end, '"to" has infinity for y' },
    { function() world:path({ 1, 1 }, { 2, 2 }, { raduis = 1 }) end, 'did you mean "radius"' },
    { function() world:path({ 1, 1 }, { 2, 2 }, { radius = -1 }) end, '"radius" is -1' },
    { function() world:spawn { at = "here" } end, '"at" is a string' },
    { function() world:spawn { at = { 1, 2, 3, 4 } } end, "more than three" },
    { function() world:spawn { at = { 1, 1 }, speed = NAN } end, '"speed" is NaN' },
    { function() world:spawn { at = { 1, 1 }, health = NAN } end, '"health"' },
    { function() world:spawn { at = { 1, 1 }, behaviour = "ti" } end, 'no behaviour "ti"' },
    { function() world:spawn { behavior = "it" } end, 'did you mean "behaviour"' },
    { function() world:spawn { plan = { step = print } } end, '"plan" has a function in "step"' },
    { function() world:add_obstacle { { 1, 1 }, { 2, 2 } } end, "2 points" },
    { function() world:set_cost("lava", 2) end, '"lava"' },
    { function() world:finish(99) end, "99" },
    { function() it:go "Idel" end, 'did you mean "Idle"' },
    { function() it:set_destination { 1 } end, "destination has nil for y" },
    { function() it:set_position { 1, 1 } end, "not driven" },
    { function() it:teleport { 1e6, 0 } end, "floor" },
    { function() it:send("x", circular) end, "holds itself" },
    { function() it:face(stranger) end, "another world" },
    { function() it.stop() end, "colon" },
    { function() it.position = { 1, 1 } end, "read-only; use teleport" },
    { function() it.speed = "fast" end, '"speed" is a string' },
    { function() it.target = 5 end, "expected an agent" },
    { function() it.costs = { mud = -1 } end, '"mud"' },
  } do
    rig.raises(case[1], case[2])
    assert.equal(hash, world:hash(), case[2])
  end
end)

test("a wrong scene or level is refused by name", function()
  for _, case in ipairs {
    { {}, '"level" is nil' },
    { { level = {} }, "floor" },
    { { level = "absent.map" }, "absent.map" },
    { { level = rig.folder() .. "/.map" }, ".map" },
    { { level = { floors = { box(0, 0, 1, 1) }, wall = {} } }, 'did you mean "walls"' },
    { { level = { floors = box(0, 0, 1, 1) } }, "floors[1] has 2 points" },
    { { level = { floors = { { { 0, 0 }, { 1, NAN }, { 1, 1 } } } } }, "floors[1] has NaN" },
    { { level = { links = { { from = { 1, 1 } } } } }, "links[1].to is nil" },
    { { level = rig.FIELD, sead = 1 }, 'did you mean "seed"' },
    { { level = rig.FIELD, threads = 1.5 }, '"threads"' },
    { { level = rig.FIELD, scripts = "no such folder" }, "no such folder" },
    { { level = rig.FIELD, agents = { {}, { at = { 900, 0 } } } }, "agents[2]" },
    { { level = rig.FIELD, agents = { {}, {}, { at = { NAN, 0 } } } }, 'agents[3]: "at" has NaN' },
  } do
    rig.raises(function() skulk.world(case[1]) end, case[2])
  end
end)

test("a scene's file has paths relative to itself, runs under a guard, and is named in its errors", function()
  local folder = rig.folder()
  local function open(text)
    rig.write_file(folder .. "/scene.lua", text)
    return skulk.scene(folder .. "/scene.lua")
  end
  rig.write_file(folder .. "/tiny.map", "type octile\nheight 1\nwidth 3\nmap\n...\n")
  rig.write_file(
    folder .. "/it.lua",
    rig.PRELUDE .. "return skulk.behaviour { params = { n = skulk.host.twice(4) } }"
  )
  local world =
    open 'return { level = "tiny.map", host = { twice = function(n) return 2 * n end }, \z
      agents = { { behaviour = "it" } } }'
  assert.equal(8, world:find()[1].n)
  rig.raises(function() open "\nos.exit()" end, "scene.lua:2:")
  rig.raises(function() open "return 5" end, "scene.lua:", "return { level")
  rig.raises(function() open 'return { level = "tiny.map", trusted = true }' end, "scene.lua:", "only a host")
  rig.raises(
    function() open 'return { level = "tiny.map", agents = { { at = { 99, 99 } } } }' end,
    "scene.lua: agents[1]"
  )
end)

test("an agent keeps its world alive, and a closed world refuses politely", function()
  local it = skulk.world({ level = rig.FIELD }):spawn { at = { 5, 5 } }
  collectgarbage()
  collectgarbage()
  assert.equal(5, it.position.x)
  local world = it.world
  world:close()
  world:close()
  assert.is_false(it.exists)
  rig.raises(function() world:step(0) end, "closed")
  rig.raises(function() it:stop() end, "closed")
end)

test("a host's finalizers may use the world, or close it, at any moment", function()
  local r, it = rig.one(
    "{}",
    { bag = { { 1, 2 }, { 3, { 4 } } } },
    { level = { floors = rig.FIELD.floors, walls = { skulk.circle(20, 20, 9) } } }
  )
  local world, served, is_done = r.world, 0, false
  local function meddle()
    setmetatable({}, {
      __gc = function()
        if is_done then return end
        meddle()
        it.bag = { { 1, 2 }, { 3, { 4 } } }
        world:events()
        world:path({ 1, 1 }, { 2, 2 })
        served = served + 1
      end,
    })
  end
  meddle()
  local corners = #world:path({ 1, 1 }, { 40, 40 })
  for round = 1, 3000 do
    -- A finalizer that interrupts the handing over of a result is refused. This one runs between calls.
    if round % 500 == 0 then collectgarbage() end
    assert(it.bag[2][2][1] == 4 and #world:path({ 1, 1 }, { 40, 40 }) == corners)
    it:emit("loot", { { 5 }, { 6 } })
    local event = world:events()[1]
    assert(not event or event.kind ~= "emit" or event.data[2][1] == 6)
  end
  is_done = true
  assert.is_true(served > 0)
end)
