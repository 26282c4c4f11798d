local rig = require "tests.lua.rig"
local skulk = require "skulk"

local function play(world, steps)
  for _ = 1, steps do
    world:step(1 / 60)
    for _, event in ipairs(world:events()) do
      assert(event.kind ~= "error", event.message)
      if event.kind == "action" then world:finish(event.action) end
    end
  end
  return world:hash()
end

for _, name in ipairs { "zombies", "stalkers", "boss", "raptors" } do
  test(
    ("in the %s scene, equal runs hash alike and one save gives one future, here or in a new world"):format(
      name
    ),
    function()
      local path = ("scripts/scenes/%s.lua"):format(name)
      local world, twin = skulk.scene(path), skulk.scene(path)
      local hash = play(world, 200)
      assert.equal(hash, play(twin, 200))
      local save = world:save()
      assert.equal(save, twin:save())
      assert.not_equal(hash, play(world, 100))
      assert(world:load(save))
      assert.equal(hash, world:hash())
      local future, fresh = play(world, 200), skulk.scene(path, { seed = 99 })
      assert(world:load(save))
      assert.equal(future, play(world, 200))
      assert(fresh:load(save))
      assert.equal(future, play(fresh, 200))
    end
  )
end

test("runs in separate processes hash alike, whatever order pairs would have had", function()
  local folder = rig.folder()
  rig.write_file(
    folder .. "/it.lua",
    rig.PRELUDE
      .. [[return skulk.behaviour { run = function(self)
    local moves = { north = { 5, 9 }, south = { 5, 1 }, east = { 9, 5 },
      west = { 1, 5 }, [{}] = { 2, 2 }, [{}] = { 8, 8 } }
    for name, goal in pairs(moves) do self.trail = (self.trail or "") .. tostring(name)
      self:move_to(goal) end end }]]
  )
  rig.write_file(
    folder .. "/host",
    ([[local skulk = require "skulk"
    local world = skulk.world { level = { floors = { skulk.box(0, 0, 10, 10) } }, scripts = %q,
      agents = { { behaviour = "it", at = { 5, 5 }, a = 1, b = 2, c = { x = 1, y = 2, z = 3 }, d = 4 } } }
    world:step(6); io.write(world:hash())]]):format(folder)
  )
  local hashes = {}
  for i = 1, 4 do
    local run <close> = assert(io.popen(("%s %s/host"):format(os.getenv "SKULK_LUA", folder)))
    hashes[i] = run:read "a"
    assert.same({ 16, hashes[1] }, { #hashes[i], hashes[i] })
  end
end)

test("looking at a world never changes its run", function()
  local watched, alone = skulk.scene "scripts/scenes/stalkers.lua", skulk.scene "scripts/scenes/stalkers.lua"
  for step = 1, 400 do
    local agents = watched:find()
    for _, agent in ipairs(agents) do
      local _ = { agent.last_seen, agent.nonsense, agent.route, agent:can_see(agents[1]) }
      watched:within(agent.position, 20)
    end
    watched:path({ 1, 1 }, { 40, 30 }, { radius = step % 5 / 10 })
    watched:save()
    assert.equal(play(alone, 1), play(watched, 1))
  end
end)

test("a run that the step's budget cuts short repeats too, \z
  whatever the collector or a save did meanwhile", function()
  local busy = [[{ on = { x = function(self) for _ = 1, 70 do end end }, run = function(self) while true do
    for i = 1, 20 + self.id do self.last = { tostring(i + self.world.time), self.position + { 1, 1 } } end
    self:send "x"; wait() end end }]]
  local function crowded(fiddle)
    local r = rig.new({ it = busy }, { step_budget = 10000 })
    for i = 1, 40 do r:spawn("it", { at = { 2 * i, 5 } }) end
    for _ = 1, 100 do fiddle(r:step().world) end
    return r.world:hash()
  end
  assert.equal(crowded(function() end), crowded(function(world) world:save(); world:reload() end))
end)

local KEEPER = [[{ start = "Idle", on = { note = function(self, data) self:log(data.word) end }, states = {
  Idle = { when.near("Prey", 9, { claim = true }):go "Keep" },
  Keep = { when.after(2):go "Done", enter = function(self)
    self:log "enter"
    local shared = { at = self.position, flat = skulk.vec(1, 2), big = ("x"):rep(999), n = 1 << 62,
      f = 0.1, world = self.world }
    shared.me, shared[self.target] = shared, true
    self.a, self.b, self.door = shared, { shared }, self.world:add_obstacle(skulk.box(10, 10, 12, 12))
    self.dead = { self.world:spawn { at = { 3, 4 }, last_words = "ouch" } }
    self.dead[1]:remove()
  end },
  Done = function(self)
    local a = self.a
    self:log(a == self.b[1], a.me == a, a[self.target], a.at.x, a.flat, #a.big, a.n, a.f,
      a.world == self.world)
    self:log(self.dead[1].last_words, self.dead[1].position.y, self.door:remove())
  end } }]]

local function check_keeper(r)
  local keeper, prey, walker = table.unpack(r.world:find())
  assert.same({ "Keep", prey, false }, { keeper.state, keeper.target, walker:claim(prey) })
  assert.is_truthy(r.world:raycast({ 9, 11 }, { 13, 11 }))
  r:play(1.1)
  assert.equal(
    "pending true true true 50.0 (1.0, 2.0) 999 4611686018427387904 0.1 true ouch 4.0 true",
    r:log()
  )
  assert.is_nil(r.world:raycast({ 9, 11 }, { 13, 11 }))
  r:play_until(function() return #r:of "arrived" == 1 end)
  assert.near(0, walker:distance { 30, 80 }, 0.01)
end

local function keeper_save()
  local r, keeper = rig.one(KEEPER)
  r:player(55, 50, "Prey")
  r.world:spawn({ at = { 20, 80 } }):set_destination { 30, 80 }
  r:play(1)
  keeper:send("note", { word = "pending" })
  return r.world:save()
end

test("a save holds states, fields, shared tables, claims, obstacles, paths and pending events", function()
  local r = rig.new { it = KEEPER }
  assert(r.world:load(keeper_save()))
  check_keeper(r)
end)

-- A sample of each version stays here for good. For a new one, write keeper_save() to a file.
test("a save of format version 1 opens whole", function()
  local r = rig.new { it = KEEPER }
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
    local save, r = keeper_save(), rig.one(KEEPER)
    local hash = r:step().world:hash()
    local function refused(world, bytes, expected)
      local ok, why = world:load(bytes)
      assert.is_false(ok)
      rig.contains(why, expected)
    end
    refused(r.world, "", "empty")
    refused(r.world, "hello", "not a Skulk save")
    for at = 9, #save, 37 do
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
    refused(rig.new().world, save, 'no behaviour "it"')
    assert.equal(hash, r.world:hash())
  end
)

-- The checksum of base/bytes.c, so that damage gets past it.
local function seal(bytes)
  local function mix(x)
    x = (x ~ x >> 30) * 0xbf58476d1ce4e5b9
    x = (x ~ x >> 27) * 0x94d049bb133111eb
    return x ~ x >> 31
  end
  local hash, whole = mix(#bytes + 1), #bytes // 8 * 8
  for at = 1, whole, 8 do
    hash = mix(hash ~ ("<i8"):unpack(bytes, at)) + 1
  end
  return bytes .. ("<i8"):pack(mix(hash ~ ("<i8"):unpack(bytes:sub(whole + 1) .. ("\0"):rep(8))))
end

test("a forged save is refused or played, and never breaks the world", function()
  local body, r = keeper_save():sub(1, -9), rig.new { it = KEEPER }
  assert(r.world:load(seal(body)))
  local refusals = 0
  for at = 13, #body do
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
  assert.is_true(refusals > 300)
end)
