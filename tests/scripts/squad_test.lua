-- What the soldiers of the squad scene must do.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1

-- The player stands at (20, 20), with a barricade to its east, and a crate to its north and its south.
local YARD = {
  floors = { skulk.box(0, 0, 50, 40) },
  walls = { skulk.box(30, 21, 31, 27), skulk.box(18, 11, 22, 12), skulk.box(18, 28, 22, 29) },
}

---Has the rig finish each action after its `seconds`, as the sandbox does, and call `watch` after each step.
local function hosted(r, watch)
  local open = {}
  function r.on_event(event)
    if event.kind == "action" then table.insert(open, event) end
  end
  function r:step(count)
    for _ = 1, count or 1 do
      for index = #open, 1, -1 do
        local is_due = self.world.time >= open[index].time + open[index].data.seconds
        if is_due then self.world:finish(table.remove(open, index).action) end
      end
      rig.step(self)
      if watch then watch() end
    end
    return self
  end
  return r
end

local function yard(watch)
  local r = hosted(rig.new({}, { edition = 2, scripts = "scripts", level = YARD }), watch)
  return r, r:player(20, 20)
end

local function soldier(r, x, y, fields)
  fields = fields or {}
  fields.grenades = fields.grenades or 0
  fields.at, fields.facing = { x, y }, fields.facing or { -1, 0 }
  return r:spawn("soldier", fields)
end

local function is_hidden(r, agent, from) return r.world:raycast(from.position, agent.position) ~= nil end

local function play_to(r, agent, state)
  return r:play_until(function() return agent.state == state end)
end

test("soldiers take cover apart, also one who was only told of the enemy", function()
  local r, hero = yard()
  local first, second = soldier(r, 33, 18, { rest = 60 }), soldier(r, 36, 19, { rest = 60, sight = 1 })
  assert.is_false(is_hidden(r, first, hero) or is_hidden(r, second, hero))

  r:play(5)
  assert.is_true(is_hidden(r, first, hero) and is_hidden(r, second, hero))
  assert.is_true(first:distance(second) > 1.9)
  assert.equal("told", second:recall("enemy").by)
end)

test("a soldier leaves cover, strafes within its range, shoots only in sight, and hides again", function()
  local r, hero = yard()
  local it = soldier(r, 33, 18)
  play_to(r, it, "Attack")
  assert.is_true(is_hidden(r, it, hero))

  local places = {}
  r:play_until(function()
    if #r:of("emit", "shot") > #places then
      table.insert(places, it.position - hero.position)
      assert.is_false(is_hidden(r, it, hero))
      assert.is_true(it.facing:dot(-places[#places]:normalized()) > 0.95)
    end
    return it.state == "Cover"
  end)
  assert.is_true(#places >= 2)
  assert.is_true(places[1]:normalized():dot(places[#places]:normalized()) < math.cos(math.rad(10)))
  assert.is_true(places[#places]:length() > 5.5 and places[#places]:length() < 13.5)
  r:play_until(function() return is_hidden(r, it, hero) end, 4)
end)

test("of five soldiers two at most aim at once, each gets its turn, and a load loses no token", function()
  local aiming, most, shooters = {}, 0, {}
  local r = yard()
  for i = 1, 5 do
    soldier(r, 32 + i, 14 + i)
  end

  for second = 1, 30 do
    for _ = 1, 60 do
      r.events = {}
      for _, event in ipairs(r:step().events) do
        if event.kind == "action" then aiming[event.agent.id] = event.time + event.data.seconds end
        if event.kind == "cancelled" then aiming[event.agent.id] = nil end
        if event.name == "shot" and second > 8 then shooters[event.agent.id] = true end
      end

      local count = 0
      for _, done in pairs(aiming) do
        count = count + (done > r.world.time and 1 or 0)
      end
      most = math.max(most, count)
    end
    if second == 8 then assert(r.world:load(r.world:save())) end
  end
  assert.equal(2, most)
  assert.same({ [2] = true, [3] = true, [4] = true, [5] = true, [6] = true }, shooters)
end)

test("a soldier who gets no token works round to cover at the target's side", function()
  local r, hero = yard()
  local it = soldier(r, 33, 18, { tokens = 0 })
  play_to(r, it, "Flank")
  local front = (it.position - hero.position):normalized()

  play_to(r, it, "Attack")
  assert.is_true(math.abs(front:dot((it.position - hero.position):normalized())) < math.cos(math.rad(60)))
  assert.is_true(is_hidden(r, it, hero))
  assert.equal(0, #r:of("emit", "shot"))
end)

test("a soldier jumps clear of a grenade, keeps its target, and takes up what it was doing", function()
  local r, hero = yard()
  local it = soldier(r, 33, 18, { rest = 60 })
  local dummy = r:play(4).world:spawn { at = it.position + { 2, 0 }, tag = "Enemy" }
  r:spawn("grenade", { at = { 45, 22 }, aim = it.position + { 0.5, 0.5 } })

  play_to(r, it, "Dodge")
  assert.equal(hero, it.target)
  play_to(r, it, "Cover")
  r:play(1)
  assert.equal(1, #r:of("emit", "boom"))
  assert.equal(60, it.health)
  assert.equal(dummy, r:of("message", "hit")[1].agent)
end)

test("a soldier throws its one grenade at its target", function()
  local r, hero = yard()
  soldier(r, 33, 18, { grenades = 1, throw_chance = 1, closest = 8 })
  local booms = r:play(25):of("emit", "boom")
  assert.equal(1, #booms)
  assert.near(0, hero:distance(booms[1].position), 0.1)
end)

test("a wall stops a grenade, and shields those behind it", function()
  local r = yard()
  local sheltered = r.world:spawn { at = { 32, 24 }, tag = "Enemy" }
  local exposed = r.world:spawn { at = { 28, 26 }, tag = "Enemy" }
  r:spawn("grenade", { at = { 24, 24 }, aim = sheltered.position })

  local hits = r:play(3):of("message", "hit")
  assert.near(29.8, r:of("emit", "boom")[1].position.x, 0.05)
  assert.same({ 1, exposed }, { #hits, hits[1].agent })
  assert.is_true(exposed:distance { 28, 26 } > 1)
end)

test("a wounded soldier retreats out of sight and heals, but only once", function()
  local r, hero = yard()
  local it = soldier(r, 28, 18)
  r:play(1)
  it:send("hit", { damage = 40 })
  r:play_until(function() return #r:of("action", "bandage") == 1 end)
  assert.is_true(is_hidden(r, it, hero) and it:distance(hero) > 18)

  play_to(r, it, "Cover")
  assert.equal(45, it.health)
  it:send("hit", { damage = 40 })
  assert.equal(1, #r:play(2):of("state", "Retreat"))
end)

test("the factions fight to an end by themselves, and never shoot their own side", function()
  for seed = 1, 2 * EFFORT do
    local world = skulk.scene("scripts/scenes/squad.lua", { seed = seed, watch = false })
    local r = hosted(setmetatable({ world = world, events = {}, rate = 30 }, rig))
    local function is_over() return #world:find "Enemy" == 0 or #world:find { "Rebel", "Player" } == 0 end
    r:play_until(is_over, 240)

    local shots = {}
    for _, shot in ipairs(r:of("emit", "shot")) do
      assert.not_equal(shot.tag == "Enemy", shot.data.at.tag == "Enemy")
      shots[shot.tag .. ">" .. shot.data.at.tag] = true
    end
    assert.is_true(shots["Enemy>Rebel"] and shots["Rebel>Enemy"] and shots["Enemy>Player"])
  end
end)

test("a save from any moment of the fight loads with its hash, and gives one future", function()
  local function open(seed) return skulk.scene("scripts/scenes/squad.lua", { seed = seed, watch = false }) end
  local r = hosted(setmetatable({ world = open(1), events = {}, rate = 30 }, rig))
  local copy, twin = open(2), open(3)
  for _ = 1, 12 * EFFORT do
    local save = r:play(1.3).world:save()
    assert(copy:load(save) and twin:load(save))
    assert.equal(r.world:hash(), copy:hash())

    copy:step(0.5)
    twin:step(0.5)
    assert.equal(copy:hash(), twin:hash())
  end
end)
