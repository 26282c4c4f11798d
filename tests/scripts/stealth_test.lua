-- What the watchmen and the thief of the stealth scene must do.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box = skulk.box

local EAST = { 1, 0 }

-- Guards are spawned at (50, 50), and face a lamp.
local YARD = {
  floors = rig.FIELD.floors,
  walls = { box(44, 53, 46, 57), box(44, 43, 46, 47), box(48, 58, 54, 59), box(48, 41, 54, 42) },
  areas = { { name = "lamp", shape = box(54, 48, 62, 50.5), cost = 1 } },
}

local function yard() return rig.new({}, { scripts = "scripts", level = YARD }) end

local function seconds_until(r, agent, state, most)
  return r:play_until(function() return agent.state == state end, most)
end

local function all_are(guards, state)
  for _, guard in ipairs(guards) do
    if guard.state ~= state then return false end
  end
  return true
end

describe("a watchman", function()
  test("grows suspicious, walks slowly toward what it saw, and gives up once that has faded", function()
    local r = yard()
    local guard, player = r:spawn("watchman", { waypoints = { { 50, 50 } } }), r:player(57, 50)
    assert.near(0.6, seconds_until(r, guard, "Suspicious"), 0.02)
    player:set_position { 5, 5 }
    assert.near(1.5, r:play(1) and guard.velocity.x, 0.01)
    assert.near((0.4 - 0.05) * 8 - 1, seconds_until(r, guard, "Patrol"), 0.05)
  end)

  test("calls those within 20, who all fight, but never more than two shoot at once", function()
    local r = yard()
    local guards, far = {}, r:spawn("watchman", { at = { 20, 50 } })
    for i, at in ipairs { { 50, 50 }, { 42, 55 }, { 42, 45 }, { 50, 61 } } do
      guards[i] = r:spawn("watchman", { at = at, facing = i == 1 and EAST or { -1, 0 } })
    end
    local player = r:player(56, 50)
    seconds_until(r, guards[1], "Fight")
    assert.is_true(all_are(r:step() and guards, "Fight"))
    assert.equal("Patrol", far.state)

    local ends, shooters, most_at_once = {}, {}, 0
    function r.on_event(event)
      if event.kind ~= "action" then return end
      assert.is_true(event.agent:can_see(player))
      ends[event.action], shooters[event.agent.id] = event.time + 1, true
    end
    for _ = 1, 20 * 60 do
      local count = 0
      for action, time in pairs(r:step() and ends) do
        count = count + 1
        if time <= r.world.time then ends[action] = r.world:finish(action) and nil end
      end
      most_at_once = math.max(most_at_once, count)
    end
    assert.equal(2, most_at_once)
    for _, guard in ipairs(guards) do
      assert.is_true(shooters[guard.id])
    end
    assert.is_true(#r:of("message", "hit") >= 8)

    player:remove()
    assert.is_true(all_are(r:step() and guards, "Patrol"))
  end)
end)

describe("a nightwatch", function()
  test("is slower to notice a thief that is far off, or out of the lamplight", function()
    local function seconds_to_notice(at)
      local r = yard()
      local guard = r:spawn "nightwatch"
      r:spawn("thief", { at = at })
      return seconds_until(r, guard, "Suspicious")
    end
    assert.near(0.4 * 0.8, seconds_to_notice { 55, 50 }, 0.04)
    assert.near(0.4 * 0.8 / 0.375, seconds_to_notice { 61, 50 }, 0.04)
    assert.near(0.4 * 0.8 / 0.3, seconds_to_notice { 55, 51 }, 0.04)
  end)

  test("goes to where a stone fell and not to the thief, then to the next, and back to its post", function()
    local r = yard()
    local guard, thief = r:spawn("nightwatch", { facing = { 0, 1 } }), r:spawn("thief", { at = { 55, 36 } })
    r:step()
    thief:send("throw", skulk.vec(57, 46))
    r:play_until(function() return guard:distance { 57, 46 } < 4 end, 4)
    thief:teleport { 55, 62 }
    thief:send("throw", skulk.vec(57, 53))
    r:step()
    thief:teleport { 5, 5 }
    r:play_until(function() return guard:distance { 57, 53 } < 1.1 end, 5)

    r:play(10)
    assert.equal("Patrol", guard.state)
    assert.near(0, guard:distance { 50, 50 }, 0.05)
    assert.near(1, guard.facing.y, 0.01)
  end)

  test("hears a thief that runs past behind it, and not one that sneaks", function()
    for _, case in ipairs { { "nothing", "Suspicious" }, { "sneak", "Patrol" } } do
      local r = yard()
      local guard, thief = r:spawn "nightwatch", r:spawn("thief", { at = { 47.5, 44 } })
      thief:send "take_control"
      thief:send(case[1])
      r:step()
      thief:set_destination { 47.5, 56 }
      assert.equal(case[2], r:play(1.5) and guard.state)
    end
  end)

  test("who finds a body raises one alarm, all search apart, and all go back", function()
    local r = yard()
    local victim = r:spawn("nightwatch", { at = { 57, 50 } })
    local posts, guards = { { 50, 50 }, { 40, 62 }, { 40, 38 } }, {}
    for i, post in ipairs(posts) do
      guards[i] = r:spawn("nightwatch", { at = post })
    end
    local thief = r:spawn("thief", { at = { 56, 50 }, lit_exposure = 0, exposure = 0 })
    thief:send "attack"
    assert.equal("Down", r:step(2) and victim.state)
    thief:remove()

    r:play_until(function() return all_are(guards, "Search") end, 4)
    assert.is_true(guards[1]:distance(victim) < 2)
    r:play(1)
    for i, guard in ipairs(guards) do
      local next_guard = guards[i % #guards + 1]
      assert.is_true(victim:distance(guard.destination) <= 11)
      assert.is_true(guard.destination:distance(next_guard.destination) >= 4 - 1e-6)
    end

    r:play(17 + 12)
    assert.is_true(all_are(guards, "Patrol"))
    for i, guard in ipairs(guards) do
      assert.near(0, guard:distance(posts[i]), 0.05)
    end
    assert.equal("Over here!", r:log())
  end)

  test("in a fight cannot be knocked out, and searches where it lost the thief", function()
    local r = yard()
    local guard, thief = r:spawn "nightwatch", r:spawn("thief", { at = { 56, 50 } })
    seconds_until(r, guard, "Fight")
    guard:send "knock_out"
    r:step()
    thief:teleport { 5, 95 }
    assert.near(0.4 * 16, seconds_until(r, guard, "Search"), 0.1)
    assert.near(0, guard.place:distance { 56, 50 }, 0.01)
  end)
end)

test("the thief's own plan wins the gem unseen, with a stone, two blows and a search on the way", function()
  local world = skulk.scene("scripts/scenes/stealth.lua", { watch = false })
  local r = setmetatable({ world = world, events = {}, rate = 60 }, rig)
  local thief = world:find("Player")[1]
  seconds_until(r, thief, "Escaped", 90)

  assert.same({ 0, 2, 0 }, { #r:of("state", "Fight"), #r:of("state", "Down"), #world:find "Gem" })
  assert.is_true(#r:of("state", "Suspicious") >= 1 and #r:of("state", "Search") >= 3)
end)
