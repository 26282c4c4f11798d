local rig = require "tests.lua.rig"
local seal = require("tests.save.sections").seal
local skulk = require "skulk"

local KEEPER = [[{ start = "Idle", on = { note = function(self, data) self:log(data.word) end }, states = {
  Idle = { when.near("Prey", 9, { claim = true }):go "Keep" },
  Keep = { when.after(2):go "Done", enter = function(self)
    self:log "enter"
    local shared = { at = self.position, flat = skulk.vec(1, 2), big = ("x"):rep(999), n = 1 << 62,
      f = 0.1, world = self.world }
    shared.me, shared[self.target], shared.same, shared.no = shared, true, shared.big, false
    self.a, self.b, self.door = shared, { shared }, self.world:add_obstacle(skulk.box(10, 10, 12, 12))
    self.dead = { self.world:spawn { at = { 3, 4 }, last_words = "ouch", behaviour = "it" } }
    self.dead[1]:remove()
  end },
  Done = function(self)
    local a = self.a
    self:log(a == self.b[1], a.me == a, a[self.target], a.at.x, a.flat, #a.big, a.n, a.f,
      a.world == self.world and a.same == a.big and a.no == false)
    self:log(self.dead[1].last_words, self.dead[1].position.y, self.door:remove())
  end } }]]

local YARD = {
  level = {
    floors = { skulk.box(0, 0, 100, 100), skulk.box(110, 0, 120, 100) },
    walls = { skulk.box(25, 70, 26, 83) },
    areas = { { name = "mud", shape = skulk.box(0, 20, 100, 30), cost = 2 } },
    links = { { name = "jump", from = { 99, 5 }, to = { 111, 5 }, action = "leap" } },
  },
  seed = 9,
}

local function check_keeper(r)
  local keeper, prey, walker, jumper = table.unpack(r.world:find())
  assert.near(1, r.world.time, 1e-9)
  assert.near(60, r.world:path({ 50, 15 }, { 50, 35 }).cost, 1e-6)
  assert.same({ true, 1, { "rope", coins = 3 } }, { prey.driven, jumper.costs.mud, jumper.bag })
  function r.on_event(event) return event.name == "leap" and r.world:finish(event.action) end
  assert.same({ "Keep", prey, false }, { keeper.state, keeper.target, walker:claim(prey) })
  assert.is_truthy(r.world:raycast({ 9, 11 }, { 13, 11 }))
  r:play(1.1)
  assert.equal(
    "pending true true true 50.0 (1.0, 2.0) 999 4611686018427387904 0.1 true ouch 4.0 true",
    r:log()
  )
  assert.is_nil(r.world:raycast({ 9, 11 }, { 13, 11 }))
  r:play_until(function() return #r:of "arrived" == 2 end)
  assert.near(0, walker:distance { 30, 80 } + jumper:distance { 115, 5 }, 0.01)
end

local function keeper_save()
  local r, keeper = rig.one(KEEPER, {}, YARD)
  r:player(55, 50, "Prey")
  r.world:spawn({ at = { 20, 80 } }):set_destination { 30, 80 }
  r.world
    :spawn({ at = { 98, 5 }, costs = { mud = 1 }, bag = { "rope", coins = 3 } })
    :set_destination { 115, 5 }
  r.world:set_cost("mud", 5)
  r:play(1)
  keeper:send("note", { word = "pending" })
  return r.world:save()
end

test("a save holds states, fields, shared tables, claims, obstacles, paths and pending events", function()
  local r = rig.new({ it = KEEPER }, YARD)
  assert(r.world:load(keeper_save()))
  check_keeper(r)
end)

-- This is keeper_save() as Skulk 0.1.0 wrote it. tests/save has the other samples of that version.
test("a save of format version 1 opens whole", function()
  local r = rig.new({ it = KEEPER }, YARD)
  assert(r.world:load(rig.read_file "tests/lua/version-1.save"))
  check_keeper(r)
end)

test(
  "a load brings back saved agents' handles and the random state, and later agents are gone for good",
  function()
    local r, it = rig.one "{}"
    local save, point = r.world:save(), r.world:random_point()
    local later, crate = r:spawn("it", { at = { 5, 5 } }), r.world:add_obstacle(skulk.box(1, 1, 2, 2))
    it:remove()
    assert(r.world:load(save))
    assert.equal(point, r.world:random_point())
    local newcomer = r:spawn("it", { at = { 9, 9 } })
    r.world:add_obstacle(skulk.box(1, 1, 2, 2))
    assert.same({ true, false, false, false }, { it.exists, later.exists, later:remove(), crate:remove() })
    assert.same({ it, newcomer }, r.world:find())
    assert.is_true(later ~= newcomer and later.id == newcomer.id)
  end
)

test("a save opens with edited scripts, as a reload would", function()
  local r, it = rig.one [[{ params = { a = 1 }, start = "Old", states = { Old = {} } }]]
  local save = r:step().world:save()
  r:write(
    "it",
    [[{ params = { a = 2 }, start = "New", states = { New = { enter = function(self)
      self.entered = true end } } }]]
  )
  assert(r.world:reload())
  assert(r.world:load(save))
  assert.same({ 2, "New", true }, { it.a, it.state, it.entered })
end)

test("a field that cannot be stored is named in the error", function()
  for value, expected in pairs {
    ["print"] = "it is a function",
    ["{ list = { 1, coroutine.create(print) } }"] = "a coroutine at .list[2]",
    ["setmetatable({}, {})"] = "a table with a metatable",
  } do
    local r = rig.one(("{ run = function(self) self.fine = {}; self.plan = %s end }"):format(value))
    r:step()
    rig.raises(function() r.world:save() end, 'field "plan" of agent #1', expected)
    assert.equal(16, #r.world:hash())
  end
end)

test(
  "a damaged save, or one from another level or without its scripts, is refused and changes nothing",
  function()
    local save, r = keeper_save(), rig.one(KEEPER, {}, YARD)
    local hash = r:step().world:hash()
    local function refused(world, bytes, expected)
      local ok, why = world:load(bytes)
      assert.is_false(ok)
      rig.contains(why, expected)
    end
    refused(r.world, "", "empty")
    refused(r.world, "hello", "not a Skulk save")
    for at = 9, #save - 1, 37 do
      refused(r.world, save:sub(1, at), "damaged")
      refused(
        r.world,
        save:sub(1, at - 1) .. string.char(save:byte(at) ~ 4) .. save:sub(at + 1),
        "damaged"
      )
    end
    refused(
      rig.new({ it = KEEPER }, { level = { floors = { skulk.box(0, 0, 100, 101) } } }).world,
      save,
      "another level"
    )
    refused(rig.new({}, YARD).world, save, 'no behaviour "it"')
    assert.equal(hash, r.world:hash())
  end
)

test("a forged save is refused or played, and never breaks the world", function()
  local body, r = keeper_save():sub(1, -9), rig.new({ it = KEEPER }, YARD)
  assert(r.world:load(seal(body)))
  local refusals = 0
  for at = 13, #body, os.getenv "SKULK_TEST_THOROUGH" and 1 or 3 do
    if body:sub(at - 1, at + 1) ~= "xxx" then
      local before = r.world:hash()
      local forged = seal(
        body:sub(1, at - 1) .. string.char(body:byte(at) ~ 1 << at % 8) .. body:sub(at + 1)
      )
      if r.world:load(forged) then
        r.world:step(0.1)
        r.world:events()
      else
        assert.equal(before, r.world:hash())
        refusals = refusals + 1
      end
    end
  end
  assert.is_true(refusals > 150)
end)

test("a host finds its agents and obstacles again by their ids, in a new world", function()
  local r, it = rig.one [[{ enter = function(self) local door = self.world:add_obstacle(skulk.box(1, 1, 2, 2))
    self.door, self.doors = door, { [door] = "open" } end,
    run = function(self) self:log(self.doors[self.door]) end }]]
  local gone, crate = r:spawn "it", r:step().world:add_obstacle(skulk.box(10, 10, 12, 12))
  assert.equal(gone, r.world:agent(gone.id))
  gone:remove()
  assert.same({ nil, crate }, { r.world:agent(gone.id), r.world:obstacle(crate.id) })
  local fresh = rig.new({}, { scripts = r.scripts })
  assert(fresh.world:load(r.world:save()))
  assert.equal(fresh.world:find()[1], fresh.world:agent(it.id))
  assert.equal("open", fresh:step():log())
  assert.equal(fresh:spawn "it", fresh.world:agent(3))
  assert.same({}, { fresh.world:agent(gone.id), fresh.world:agent(99), fresh.world:obstacle(99) })
  assert.is_true(fresh.world:obstacle(crate.id):remove())
  assert.is_nil(fresh.world:raycast({ 9, 11 }, { 13, 11 }))
end)

test(
  "scripts that have nearly filled their memory are saved and loaded, and a shared string is stored once",
  function()
    local r, it = rig.one(
      [[{ enter = function(self) local text = ("x"):rep(100000); self.bag = {}
    for i = 1, 20000 do self.bag[i] = { text } end end,
    run = function(self) self:log(#self.bag, #self.bag[20000][1]) end }]],
      {},
      { memory_limit = 3 << 20 }
    )
    local save = r:step().world:save()
    assert.is_true(#save < 1000000)
    assert(r.world:load(save))
    assert.equal("20000 100000 20000 100000", r:step(3):log())
    assert.is_true(it.exists)
  end
)
