-- Each figure of the enemies in scripts/.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local function arena(level) return rig.new({}, { scripts = "scripts", level = level }) end

---The state that an enemy is in once the player has stood `distance` east of it for `seconds`.
local function at_distance(r, enemy, hero, distance, seconds)
  for _ = 1, math.floor((seconds or 1 / 60) * 60 + 0.5) do
    hero:set_position(enemy.position + { distance, 0 })
    r:step()
  end
  return enemy.state
end

local function gaps(events)
  local result = {}
  for i = 2, #events do
    result[i - 1] = ("%.3f"):format(events[i].time - events[i - 1].time)
  end
  return table.concat(result, " ")
end

test("a zombie notices at 10, attacks at 1.5, chases again beyond 2, and gives up beyond 15", function()
  local r = arena()
  local zombie, hero = r:spawn "zombie", r:player(1, 1)
  for _, case in ipairs {
    { 10.01, "Idle" },
    { 10, "Chase" },
    { 1.51, "Chase" },
    { 1.5, "Attack" },
    { 2, "Attack" },
    { 2.01, "Chase" },
    { 15, "Chase", 2.5 },
    { 15.01, "Chase", 1.9 },
    { 15.01, "Idle", 0.2 },
  } do
    assert.equal(case[2], at_distance(r, zombie, hero, case[1], case[3]), case[1])
  end
end)

test("a zombie bites once a second, facing its target, and the host's own hero hears of it", function()
  local r = arena()
  local zombie, hero = r:spawn "zombie", r:player(48.6, 50)
  local bites = r:play(3.5):of("message", "hit")
  assert.equal("1.000 1.000 1.000", gaps(bites))
  assert.same({ hero, zombie, 10 }, { bites[1].agent, bites[1].from, bites[1].data.damage })
  assert.near(-1, zombie.facing.x, 1e-6)
end)

for _, name in ipairs { "zombie", "guard", "sentry", "stalker" } do
  test(("a %s does not strike through a wall, but walks round it"):format(name), function()
    local r = arena { floors = { skulk.box(0, 0, 20, 14) }, walls = { skulk.box(10, 0, 10.1, 10) } }
    local enemy = r:spawn(name, { at = { 9.4, 7 }, radius = 0.5, chase_speed = 4, memory = 60 })
    enemy.target = r:player(10.6, 7)
    r:step()
    enemy:go "Chase"
    r:play_until(function() return #r:of("message", "hit") > 0 end)
    assert.is_nil(r.world:raycast(enemy.position, enemy.target.position))
  end)
end

test("a zombie that is not close enough to bite stops at 1.2", function()
  local r = arena()
  local zombie, hero = r:spawn("zombie", { reach = 0.1 }), r:player(56, 50)
  r:play(4)
  assert.near(1.2, zombie:distance(hero), 0.05)
end)

test("after 5 s of chasing a zombie rages, half as fast again, and calms down to bite", function()
  local r = arena()
  local zombie, hero = r:spawn("zombie", { at = { 5, 50 } }), r:player(1, 1)
  assert.equal("Chase", at_distance(r, zombie, hero, 8, 5))
  assert.near(3, zombie.velocity:length(), 0.01)
  assert.equal("Rage", at_distance(r, zombie, hero, 8))
  at_distance(r, zombie, hero, 8, 1)
  assert.near(4.5, zombie.velocity:length(), 0.01)
  assert.same({ "Attack", 3 }, { at_distance(r, zombie, hero, 1.4), zombie.speed })
end)

test("the scripted hero hits back, and the zombie vanishes 2 s after its death", function()
  local r = arena()
  local zombie, hero = r:spawn "zombie", r:spawn("hero", { at = { 55, 50 } })
  r:play_until(function() return not zombie.exists end)
  assert.near(2, r:of("removed")[1].time - r:of("emit", "died")[1].time, 1e-6)
  assert.same({ 0, 80, "Roam" }, { zombie.health, hero.health, hero.state })
end)

test("a hero under the host's control strikes only when told, and can die", function()
  local r = arena()
  local zombie, hero = r:spawn "zombie", r:spawn("hero", { at = { 51.4, 50 }, health = 30 })
  hero:send "take_control"
  r:play(1)
  hero:send "attack"
  hero:send "attack"
  r:play(5)
  assert.same({ 20, "Dead", "Idle" }, { zombie.health, hero.state, zombie.state })
end)

test("the spawner sends growing waves, and then stops", function()
  local r = arena()
  local spawner = r:spawn("spawner", { at = false, gates = { { 5, 5 }, { 95, 95 } }, waves = 3, rest = 2 })
  r:play(4)
  assert.equal(3, #r.world:find "Enemy")
  r:play(20)
  assert.same({ 3 + 5 + 7, "Done" }, { #r.world:find "Enemy", spawner.state })
end)

for name, figures in pairs { guard = { 10, 15, 4 }, ["mini-zombie"] = { 8, 10, 3 } } do
  local notice, lose, speed = table.unpack(figures)
  test(
    ("a %s chases under %d, attacks at 2, and patrols again beyond %d"):format(name, notice, lose),
    function()
      local r = arena()
      local guard, hero =
        r:spawn(name, { at = { 20, 50 }, waypoints = { { 20, 90 }, { 20, 10 } } }), r:player(99, 99)
      for _, case in ipairs {
        { notice + 0.01, "Patrol" },
        { notice - 0.01, "Chase" },
        { 2.01, "Chase" },
        { 2, "Attack" },
        { lose, "Chase" },
        { lose + 0.01, "Patrol" },
      } do
        assert.equal(case[2], at_distance(r, guard, hero, case[1], 0.25), case[1])
      end
      hero:remove()
      assert.near(speed, r:play(1) and guard.velocity:length(), 0.01)
    end
  )
end

test(
  "the mini-zombie takes under ten lines",
  function() assert.is_true(select(2, rig.read_file("scripts/mini-zombie.lua"):gsub("\n", "")) < 10) end
)

test(
  "a guard with no player walks its waypoints in turn, and one whose player vanishes goes back to them",
  function()
    local r = arena()
    local guard = r:spawn("guard", { waypoints = { { 54, 50 }, { 54, 54 }, { 50, 50 } } })
    r:play_until(function() return #r:of "arrived" == 4 end)
    for i, corner in ipairs { { 54, 50 }, { 54, 54 }, { 50, 50 }, { 54, 50 } } do
      assert.near(0, r:of("arrived")[i].position:distance(corner), 0.01)
    end
    local hero = r:player(55.5, 50)
    assert.equal("Attack", r:play(1) and guard.state)
    hero:remove()
    assert.equal("Patrol", r:step() and guard.state)
  end
)

test("a guard looks four times a second", function()
  local r = arena()
  local guard, hero = r:spawn "guard", r:player(1, 1)
  for _ = 1, 70 do
    at_distance(r, guard, hero, guard.state == "Chase" and 20 or 9)
  end
  local changes = r:of "state"
  table.remove(changes, 1)
  rig.contains(gaps(changes), "0.250 0.250 0.250")
end)

test(
  "a raptor idles until prey is within 3, waits 0.1 s, runs without overshoot, and both vanish within 0.1",
  function()
    local r = arena()
    local raptor, prey = r:spawn "raptor", r.world:spawn { at = { 53.01, 50 }, tag = "Prey", radius = 0 }
    assert.equal("Idle", r:play(1):states())
    prey:teleport { 53, 50 }
    r:play_until(function()
      assert.is_true(raptor.position.x <= 53)
      return not raptor.exists
    end)
    assert.equal("idle run eat", r:joined("emit", "name"))
    assert.near(0.1, r:of("emit", "run")[1].time - r:of("state", "Hunt")[1].time, 1e-6)
    assert.is_true(raptor.position.x >= 52.9 - 1e-6 and not prey.exists)
  end
)

test("of hundreds of raptors no two ever chase the same prey, which lies on a sunflower spiral", function()
  local r = setmetatable({ world = skulk.scene "scripts/scenes/raptors.lua", events = {}, rate = 60 }, rig)
  for _ = 1, 420 do
    local chased = {}
    for _, raptor in ipairs(r:step().world:find "Raptor") do
      if raptor.state == "Hunt" then
        assert(not chased[raptor.target])
        chased[raptor.target] = true
      end
    end
  end
  assert.is_true(#r:of("emit", "eat") > 200)
  assert.equal(2 * #r:of("emit", "eat"), #r:of "removed")
  local seeds = 0
  for _, event in ipairs(r:of "spawned") do
    if event.tag == "Prey" then
      local angle, reach = math.rad(137.5 * seeds), math.sqrt(seeds)
      assert.near(
        0,
        event.position:distance { 20 + reach * math.cos(angle), 20 + reach * math.sin(angle) },
        1e-6
      )
      seeds = seeds + 1
    end
  end
  assert.equal(300, seeds)
end)

test("a sentry patrols 50..350 at 60, chases at 180 within 120, and attacks within 30", function()
  local r = arena { floors = { skulk.box(0, 0, 900, 400) } }
  local sentry, low, high, fastest = r:spawn("sentry", { at = { 200, 100 } }), math.huge, 0, 0
  for _ = 1, 60 * 9 do
    r:step()
    low, high = math.min(low, sentry.position.x), math.max(high, sentry.position.x)
    fastest = math.max(fastest, sentry.velocity:length())
  end
  assert.equal("50.0 350.0 60.0", ("%.1f %.1f %.1f"):format(low, high, fastest))
  local hero = r.world:spawn { at = { 800, 300 }, tag = "Player", radius = 12, driven = true }
  assert.equal("Patrol", at_distance(r, sentry, hero, 120.1))
  assert.equal("Chase", at_distance(r, sentry, hero, 120, 1))
  assert.near(180, sentry.velocity:length(), 0.5)
  assert.equal("Chase", at_distance(r, sentry, hero, 30.1))
  assert.equal("Attack", at_distance(r, sentry, hero, 30))
  assert.same({ "Patrol", 60 }, { at_distance(r, sentry, hero, 121), sentry.speed })
end)

test("a sitter enters, loops and exits as go tells it", function()
  local r = arena()
  local sitter = r:spawn "sitter"
  r:step()
  sitter:go "Sitting"
  r:play(2.5)
  sitter:go "Standing"
  assert.equal("sits down fidgets fidgets stands up", r:play(2):log())
end)

test(
  "the cutscene logs a line, waits 1 s, logs another, and walks both actors to their seats and out",
  function()
    local r = setmetatable({ world = skulk.scene "scripts/scenes/cutscene.lua", events = {}, rate = 60 }, rig)
    function r.on_event(event)
      if event.kind == "action" then r.world:finish(event.action) end
    end
    r:play_until(function() return #r:of("emit", "curtain") == 1 end)
    assert.equal("1.000", gaps { r:of("log")[1], r:of("log")[2] })
    for i, actor in ipairs(r.world:find "Actor") do
      assert.near(0, r:of("state", "Sitting")[i].position:distance { 7 + 2 * i, 6 }, 0.1)
      assert.near(0, actor:distance { i == 1 and 2 or 18, 10 }, 0.1)
    end
  end
)

local YARD = { floors = rig.FIELD.floors, walls = { skulk.box(56, 52, 70, 53) } }

test("a stalker sees in a cone, alerts its friends, and searches where it last saw you", function()
  local r = arena(YARD)
  local stalker, friend =
    r:spawn("stalker", { speed = 0 }), r:spawn("stalker", { at = { 40, 60 }, sight = 1 })
  local hero = r:player(45, 50)
  assert.equal("Prowl", r:play(0.3) and stalker.state)
  hero:set_position { 60, 50 }
  r:play(0.3)
  assert.same({ "Chase", "Investigate", skulk.vec(60, 50, 0) }, { stalker.state, friend.state, friend.clue })
  hero:set_position { 62, 51 }
  r:play(0.3)
  hero:set_position { 62, 54.5 }
  r:play_until(function() return stalker.state == "Search" end, 1)
  hero:remove()
  friend:remove()
  stalker.speed = 4
  r:play_until(function() return stalker.state == "Prowl" end)
  assert.near(0, stalker:distance { 62, 51 }, 0.1)
end)

test("a stalker goes to a noise, and after a stun, or two in a row, resumes that", function()
  local r = arena(YARD)
  local stalker = r:spawn "stalker"
  r:step().world:noise("step", { 50, 70 }, 30)
  r:play(0.5)
  stalker:send "stun"
  r:play(1)
  stalker:send "stun"
  local stunned_at = r:play(1.4) and stalker.position
  assert.equal("Stunned", stalker.state)
  assert.equal(0, stalker.velocity:length())
  r:play_until(function() return stalker.state == "Prowl" end)
  assert.equal("Prowl Investigate Stunned Stunned Investigate Prowl", r:states())
  assert.is_true(stalker:distance { 50, 70 } < 0.1 and stunned_at:distance { 50, 70 } > 10)
end)

local function boss_attacks()
  local attacks = {}
  for name, numbers in rig.read_file("scripts/boss.lua"):gmatch '\n  { "([%w_]+)",([^}]*)}' do
    local weight, from, to, cooldown = assert(load("return " .. numbers))()
    attacks[name] = { weight = weight, from = from, to = to, cooldown = cooldown, count = 0 }
  end
  return attacks
end

test(
  "the boss uses all of its 15 attacks, each only in range and off cooldown, the heavier more often",
  function()
    local r, attacks, used = arena(), boss_attacks(), 0
    local boss, hero = r:spawn("boss", { speed = 0 }), r:player(60, 50)
    function r.on_event(event)
      if event.kind ~= "action" then return end
      local attack, distance = attacks[event.name], boss:distance(hero)
      assert(distance >= attack.from and distance <= attack.to, event.name)
      assert(event.time >= (attack.ready or 0), event.name)
      used = used + (attack.count == 0 and 1 or 0)
      attack.count, attack.ready = attack.count + 1, event.time + attack.cooldown
      r.world:finish(event.action)
    end
    for round = 1, 240 do
      hero:set_position { 50 + ({ 2, 2, 4, 7, 13 })[round % 5 + 1], 50 }
      r:play(2)
    end
    assert.equal(15, used)
    assert.is_true(attacks.jab.count > attacks.uppercut.count and attacks.uppercut.count > attacks.grab.count)
  end
)

test("the boss dodges some blows, heals once when it is low, and then dies", function()
  local r, lowest, healed = arena(), math.huge, 0
  local boss = r:spawn "boss"
  r:player(58, 50)
  function r.on_event(event)
    if event.kind == "action" then r.world:finish(event.action) end
  end
  while boss.state ~= "Dead" do
    if boss.state ~= "Heal" then boss:send("hit", { damage = 10 }) end
    local state, before = boss.state, boss.health
    r:step(20)
    if #r:of("state", "Heal") == 0 then lowest = boss.health end
    if state == "Heal" then healed = healed + boss.health - before end
    assert.is_true(r.world.time < 120)
  end
  assert.same({ 100, 110, 1 }, { lowest, healed, #r:of("state", "Heal") })
  assert.is_true(#r:of("state", "Dodge") > 3)
end)

for _, name in ipairs { "zombies", "guards", "sentry", "boss", "horde" } do
  test(("the %s scene comes to blows by itself, without an error"):format(name), function()
    local r = setmetatable(
      { world = skulk.scene(("scripts/scenes/%s.lua"):format(name)), events = {}, rate = 60 },
      rig
    )
    local has_fought = false
    function r.on_event(event)
      if event.kind == "action" then r.world:finish(event.action) end
      has_fought = has_fought or event.to == "Fight" and event.tag == "Player"
    end
    assert.is_true(r:play_until(function() return has_fought end) > 0)
  end)
end
