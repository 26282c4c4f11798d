-- The scripts and scenes of Skulk 0.1.0, unchanged, still play, and their enemies do what they must.
-- No test here depends on the very path that a body takes, or on the very step in which it arrives.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

---Opens a scene for a host that plays each action at once. An error in any script fails the test.
local function open_scene(name)
  local world = skulk.scene(("tests/released/0.1.0/scripts/scenes/%s.lua"):format(name), { watch = false })
  local r = setmetatable({ world = world, events = {}, rate = 60, seen = {} }, rig)
  local behaviours = {}

  function r.on_event(event)
    if event.kind == "action" then world:finish(event.action) end
    if event.kind ~= "state" then return end

    local id = event.agent.id
    behaviours[id] = behaviours[id] or event.agent.behaviour
    r.seen[("%s: %s -> %s"):format(behaviours[id], event.from or "start", event.to)] = true
  end
  return r
end

---Plays until each change of state has been seen, written as "zombie: Idle -> Chase".
local function play_until_seen(r, changes)
  local MOST_SECONDS = 120
  for _, change in ipairs(changes) do
    while not r.seen[change] do
      assert(r.world.time < MOST_SECONDS, "this never happened: " .. change)
      r:step()
    end
  end
end

local function hero_of(r) return assert(r.world:find("Player")[1]) end

test("zombies chase and bite the hero, who kills some, while the spawner sends more", function()
  local r = open_scene "zombies"
  local hero, first_zombies = hero_of(r), #r.world:find "Enemy"
  assert.equal(14, first_zombies)

  play_until_seen(r, { "zombie: Idle -> Chase", "zombie: Chase -> Attack", "hero: Roam -> Fight" })
  r:play_until(function() return #r:of "removed" > 0 end, 60)
  assert.is_true(hero.health < 300)
  assert.equal("Enemy", r:of("removed")[1].tag)

  local last_placed = first_zombies + 2
  r:play_until(function() return r.world:agent(last_placed + 3) end, 60)
end)

test("guards chase and hit the hero, and walk their rounds again once it is gone", function()
  local r = open_scene "guards"
  local hero, guard = hero_of(r), r.world:agent(2)
  hero.damage = 0
  play_until_seen(r, { "guard: Patrol -> Chase", "guard: Chase -> Attack", "mini-zombie: Chase -> Attack" })
  r:step()
  assert.is_true(hero.health < 100)

  hero:remove()
  for _, waypoint in ipairs(guard.waypoints) do
    r:play_until(function() return guard:distance(waypoint) < 0.1 end)
  end
end)

test("the sentry chases and attacks the hero, and patrols from 50 to 350 once it is gone", function()
  local r = open_scene "sentry"
  local sentry = r.world:agent(2)
  play_until_seen(r, { "sentry: Patrol -> Chase", "sentry: Chase -> Attack", "hero: Roam -> Fight" })

  hero_of(r):remove()
  r:play_until(function() return math.abs(sentry.position.x - 50) < 1 end)
  r:play_until(function() return math.abs(sentry.position.x - 350) < 1 end)
end)

test("stalkers see the hero, call their friends, attack, and are stunned by its blows", function()
  play_until_seen(open_scene "stalkers", {
    "stalker: Alert -> Chase",
    "stalker: Prowl -> Investigate",
    "stalker: Chase -> Attack",
    "stalker: Attack -> Stunned",
  })
end)

test("the boss and the hero hurt each other, and the boss varies its attacks", function()
  local r = open_scene "boss"
  local hero, boss = hero_of(r), r.world:agent(2)
  local hero_health, boss_health = hero.health, boss.health
  r:play(30)
  assert.is_true(hero.health < hero_health and boss.health < boss_health)

  local used, kinds = {}, 0
  for _, action in ipairs(r:of "action") do
    if not used[action.name] then kinds = kinds + 1 end
    used[action.name] = true
  end
  assert.is_true(kinds >= 5)
end)

test("the director walks both actors to their seats, and out again", function()
  local r = open_scene "cutscene"
  r:play_until(function() return #r:of("emit", "curtain") == 1 end)
  rig.contains(r:log(), "Two strangers arrive at an inn. Neither knows why.", "sits down", "stands up")

  local seats, doors = { { 9, 6 }, { 11, 6 } }, { { 2, 10 }, { 18, 10 } }
  for i, actor in ipairs(r.world:find "Actor") do
    assert.near(0, r:of("state", "Sitting")[i].position:distance(seats[i]), 0.1)
    assert.near(0, actor:distance(doors[i]), 0.1)
  end
end)

test("most of the raptors claim a prey each, and vanish with it", function()
  local r = open_scene "raptors"
  r:play(7)

  local meals = #r:of("emit", "eat")
  assert.is_true(meals > 200)
  assert.same({ 300 - meals, 300 - meals }, { #r.world:find "Raptor", #r.world:find "Prey" })
end)

test("a horde of ten thousand gives chase, and bites the hero", function()
  local r = open_scene "horde"
  assert.equal(10000, #r.world:find "Enemy")
  play_until_seen(r, { "zombie: Idle -> Chase", "zombie: Chase -> Attack", "hero: Roam -> Fight" })
  assert.is_true(#r:of("state", "Chase") > 100)
end)
