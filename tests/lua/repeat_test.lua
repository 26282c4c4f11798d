-- What docs/repeating.md promises.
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

for _, name in ipairs { "zombies", "guards", "stealth", "boss", "raptors" } do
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

test("looking at a world never changes its run", function()
  local watched, alone = skulk.scene "scripts/scenes/stealth.lua", skulk.scene "scripts/scenes/stealth.lua"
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

test(
  "a run that the step's budget cuts short repeats too, \z
  whatever the collector or a save did meanwhile",
  function()
    local busy = [[{ on = { x = function(self) for _ = 1, 70 do end end }, run = function(self) while true do
    for i = 1, 20 + self.id do self.last = { tostring(i + self.world.time), self.position + { 1, 1 } } end
    self:send "x"; wait() end end }]]
    local function crowded(fiddle)
      local r = rig.new({ it = busy }, { step_budget = 10000 })
      for i = 1, 40 do
        r:spawn("it", { at = { 2 * i, 5 } })
      end
      for _ = 1, 100 do
        fiddle(r:step().world)
      end
      return r.world:hash()
    end
    assert.equal(
      crowded(function() end),
      crowded(function(world)
        world:save()
        world:reload()
      end)
    )
  end
)

-- tests/world/repeat_test.c says when this changes, and how to check the new one.
local GOLDEN_HASH = "f09d5ca8819a5c4e"

test(
  "twenty processes give one hash, with any number of threads, whatever order pairs would have had",
  function()
    for process = 1, 20 do
      local command = ("%s tests/lua/golden/host.lua %d"):format(os.getenv "SKULK_LUA", process % 3 + 1)
      local run <close> = assert(io.popen(command))
      assert.equal(GOLDEN_HASH, run:read "a")
    end
  end
)

---Plays `steps`, saves, and checks that the world itself, twice over, and a new one all go on alike.
local function check_futures(scripts, steps, prepare)
  local r = rig.new(scripts, { seed = 5 })
  prepare(r)
  local save = r:step(steps).world:save()
  r:step(37)
  local futures = {}
  for index, each in ipairs { r, r, rig.new(scripts, { seed = 6 }) } do
    assert(each.world:load(save))
    assert.equal(save, each.world:save())
    each:collect()
    each.events = {}
    futures[index] = { each:step(steps).world:hash(), each:log() }
    assert.same(futures[1], futures[index])
  end
  return futures[1][2], r
end

test("what a file keeps in its locals or its params does not outlive a load", function()
  local log = check_futures({
    squad = "return { calls = 0 }",
    it = [[local squad, count = require "squad", 0
      return skulk.behaviour { params = { seen = {} }, run = function(self) while true do
        count, squad.calls = count + 1, squad.calls + 2; table.insert(self.seen, 1)
        self.sum = count + squad.calls + #self.seen; self:log(self.sum, {}); wait() end end }]],
  }, 2, function(r) r:spawn "it" end)
  assert.equal("4 table: #1 8 table: #2", log)
end)

test("a file's own random numbers are the same whenever it is run, and leave the world's alone", function()
  local scripts = {
    it = [[local luck = math.random(1 << 40); return skulk.behaviour { run = function(self) self:log(luck)
      self.world:spawn { behaviour = "late" } end }]],
    late = [[local luck = math.random(1 << 40); return skulk.behaviour { run = function(self)
      self:log(luck, math.random(1 << 40)) end }]],
  }
  local first, second = check_futures(scripts, 3, function(r) r:spawn "it" end):match "(%d+) (%d+)"
  assert.not_equal(first, second)
  for seed, is_same in pairs { [5] = true, [7] = false } do
    local r = rig.new(scripts, { seed = seed })
    r:spawn "it"
    assert.equal(is_same, r:step():log() == first)
  end
end)

test("the dead are in a save whole, and stay readable for as long as a table names them", function()
  local log = check_futures({
    prey = "{ params = { worth = 7 } }",
    it = [[{ enter = function(self) self.kills = { self.world:spawn { behaviour = "prey", at = { 3, 4 } } }
      self.kills[1]:remove() end, run = function(self)
      for _ = 1, 9 do for _ = 1, 50 do self.world:spawn({}):remove() end; wait() end
      local dead = self.kills[1]; self:log(dead.behaviour, dead.worth, dead.position.y) end }]],
  }, 12, function(r) r:spawn "it" end)
  assert.equal("prey 7 4.0", log)
end)

test(
  "a save from another game, whose agents came and went otherwise, plays as it would in a new world",
  function()
    local scripts = { it = [[{ run = function(self) self:log(self.id, self.exists) end }]] }
    local saved, other = rig.new(scripts), rig.new(scripts)
    saved:spawn("it"):remove()
    saved:spawn "it"
    other:spawn "it"
    other:spawn "it"
    other:step()
    assert(other.world:load(saved.world:save()))
    other.events = {}
    assert.equal("2 true", other:step():log())
    assert.is_true(other.world:find()[1].exists)
  end
)

test("a refused load leaves what the files keep, and a load reads no edits", function()
  local r = rig.one [[local count = 0
    return skulk.behaviour { run = function(self)
      while true do count = count + 1; self:log(count); wait() end end }]]
  local save = r:step().world:save()
  local stranger = rig.new { it = "{}", unknown = "{}" }
  stranger:spawn "it"
  stranger:spawn "unknown"
  assert.is_false((r.world:load(stranger.world:save())))
  r:step():write("it", "{ run = function(self) self:log 'edited' end }")
  assert(r.world:load(save))
  assert.equal("1 2 1", r:step():log())
  assert(r.world:reload())
  assert.equal("1 2 1 edited", r:step():log())
end)

test(
  "a behaviour that no agent in a save has is still reloaded, and still plays on if its edit is bad",
  function()
    local r = rig.new { it = "{ run = function(self) self:log 'old' end }" }
    local save = r.world:save()
    r:spawn "it"
    assert(r.world:load(save))
    r.allows_errors = true
    r:write("it", "{ oops")
    assert.is_false((r.world:reload()))
    r:spawn "it"
    assert.equal("old", r:step():log())
    assert(r.world:load(save))
    r:write("it", "{ run = function(self) self:log 'new' end }")
    assert(r.world:reload())
    r:spawn "it"
    assert.equal("old new", r:step():log())
  end
)

test("no text that a script can make holds an address, or depends on what the host has read", function()
  local r = rig.one [[{ run = function(self) while true do
    self.bag = { {} }
    self:log({}, print, coroutine.running(), when.hidden(), ("%5s|%%s|%s"):format(1, {}), 0 / 0,
      setmetatable({}, { __name = "Bag" }), pcall(string.format, "%p", {}) == false)
    wait() end end }]]
  r:step().world:hash()
  assert.equal(
    "table: #2 function: #3 thread: #4 skulk.Condition: #5     1|%s|table: #1 nan Bag: #6 true",
    r:log()
  )
  assert.matches("^table: #8 function: #3", r:step():of("log")[2].message)
end)

test(
  "an endless loop that makes garbage is stopped at the same turn, whatever the collector has done",
  function()
    local function turns(fiddle)
      local r, it = rig.one(
        [[{ run = function(self) self.bag = {}; wait(0.1); local n = 0
      while true do n = n + 1; self.n = n; local _ = "word" .. n % 50 end end }]],
        {},
        { agent_budget = 100000 }
      )
      for _ = 1, 4 do
        fiddle(r:step().world)
      end
      r:fault(4)
      return it.n
    end
    assert.equal(turns(function() end), turns(function(world) world:save() end))
  end
)
