-- Plays each recipe of docs/recipes.md, and checks that it does what the page says.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box = skulk.box

local LEVEL = { floors = { box(0, 0, 60, 40) }, walls = { box(29, 10, 31, 30) } }

local folder, unplayed = rig.folder(), {}
for code, name in rig.read_file("docs/recipes.md"):gmatch "\n```lua\n(%-%- scripts/(%w+)%.lua\n.-\n)```" do
  rig.write_file(("%s/%s.lua"):format(folder, name), code)
  unplayed[name] = select(2, code:gsub("\n", ""))
end

---A room with a wall in its middle, whose host finishes each action after its `seconds`.
local function new_game()
  local game = rig.new({}, { edition = 2, scripts = folder, level = LEVEL })
  local ends = {}

  function game.on_event(event)
    if event.kind == "action" then ends[event.action] = event.time + (event.data.seconds or 0) end
  end

  function game:step(count)
    for _ = 1, count or 1 do
      rig.step(self)
      for _, action in ipairs(self.world:open_actions()) do
        if self.world.time >= ends[action] then self.world:finish(action) end
      end
    end
    return self
  end

  function game:until_state(agent, state)
    return self:play_until(function() return agent.state == state end)
  end
  return game
end

local function recipe(name, promise, play)
  local line_count = unplayed[name]
  unplayed[name] = nil
  test(("the %s %s"):format(name, promise), function()
    assert.is_true(line_count <= 45, "it does not fit a screen")
    play(new_game())
  end)
end

local ROUND = { { 20, 5 }, { 26, 5 } }

recipe("patroller", "chases, searches where it lost the player, and goes back", function(game)
  local guard = game:spawn("patroller", { at = { 20, 5 }, waypoints = ROUND })
  local player = game:player(33, 5)
  game:until_state(guard, "Chase")
  player:set_position { 33, 39 }
  game:play_until(function() return guard.state == "Search" end)
  game:until_state(guard, "Patrol")
  assert.equal("Patrol Chase Search Patrol", game:states())
end)

recipe("bowman", "backs off to its range, and shoots meanwhile", function(game)
  local player, bowman = game:player(12, 20), game:spawn("bowman", { at = { 14, 20 } })
  game:play(5)
  assert.near(7.5, bowman:distance(player), 1.5)
  assert.equal(4, #game:of("emit", "arrow"))
end)

recipe("turret", "finds a player who is off to its side, and never moves", function(game)
  local turret = game:spawn("turret", { at = { 5, 20 }, facing = { 1, 0 } })
  local player = game:player(10, 12)
  assert.is_true(game:until_state(turret, "Fire") > 2.5)
  assert.equal(4, #game:play(2.1):of("message", "hit"))

  player:set_position { 50, 20 }
  game:until_state(turret, "Sweep")
  assert.equal(0, turret:distance { 5, 20 })
end)

recipe("coward", "hides while it heals, and then comes back", function(game)
  local player, coward = game:player(22, 14), game:spawn("coward", { at = { 26, 12 } })
  game:until_state(coward, "Fight")
  coward:send("hit", { damage = 25 })
  game:play_until(function() return coward.health == 20 end)
  assert.is_false(player:can_see(coward))
  game:until_state(coward, "Fight")
  assert.equal(30, coward.health)
end)

recipe("bomber", "throws the player back, and spares one behind a wall", function(game)
  local player = game.world:spawn { at = { 28, 20 }, tag = "Player" }
  local sheltered = game.world:spawn { at = { 31.5, 18.5 } }
  local bomber = game:spawn("bomber", { at = { 28, 12 } })
  game:play_until(function() return not bomber.exists end)
  game:play(1)

  assert.is_true(bomber:distance(sheltered) < 4)
  assert.near(3, player:distance { 28, 20 }, 0.1)
  local hits = game:of("message", "hit")
  assert.equal(1, #hits)
  assert.equal(player, hits[1].agent)
end)

recipe("healer", "shares the wounded with another, and leaves the healthy", function(game)
  local patients = {}
  for index, health in ipairs { 25, 5, 10 } do
    patients[index] = game.world:spawn { at = { 5 + 4 * index, 20 }, tag = "Enemy", health = health }
  end
  game:spawn("healer", { at = { 4, 16 } })
  game:spawn("healer", { at = { 4, 24 } })

  local heals = game:play(10):of("action", "heal")
  assert.same({ 25, 30, 30 }, { patients[1].health, patients[2].health, patients[3].health })
  assert.equal(2, #heals)
  assert.are_not.equal(heals[1].agent, heals[2].agent)
end)

recipe("ogre", "only slams until it is hurt, and then charges", function(game)
  local player, ogre = game:player(10, 20), game:spawn("ogre", { at = { 16, 20 } })
  game:play(5)
  assert.equal("slam slam", game:joined("action", "name"))

  player:set_position { 6, 20 }
  ogre:send("hit", { damage = 120 })
  game:play_until(function() return #game:of("message", "hit") > 0 end)
  ogre:send("hit", { damage = 80 })
  assert.equal("Asleep Calm Furious Dead", game:play(0.1):states())
end)

recipe("hound", "bites in its turn, with at most one other", function(game)
  local player = game:player(12, 20)
  for index = 1, 6 do
    game:spawn("hound", { at = { 20, 14 + 2 * index } })
  end

  local biters, count = {}, 0
  for _ = 1, 15 * 60 do
    assert.is_true(#player:occupants "attack" <= 2 and #game:step().world:open_actions() <= 2)
  end
  for _, bite in ipairs(game:of("action", "bite")) do
    if not biters[bite.agent] then count = count + 1 end
    biters[bite.agent] = true
  end
  assert.equal(6, count)
end)

recipe("stunnable", "stands for that long, and then takes up its chase", function(game)
  local guard = game:spawn("stunnable", { at = { 20, 5 }, waypoints = ROUND })
  game:player(33, 5)
  game:until_state(guard, "Chase")
  guard:send("stun", 1.5)
  game:until_state(guard, "Stunned")
  assert.near(1.5, game:until_state(guard, "Chase"), 0.02)
end)

recipe("doorman", "goes to the noise, and back to its post", function(game)
  local doorman = game:spawn("doorman", { at = { 10, 20 } })
  game:step().world:noise("clatter", { 20, 25 }, 15, { by = "path" })
  game:play_until(function() return doorman:distance { 20, 25 } < 0.1 end)
  game:play_until(function() return doorman:distance { 10, 20 } < 0.1 end)
  assert.equal("Post Investigate Post", game:states())
end)

recipe("waves", "grow, and each waits for the last to fall", function(game)
  local player = game:player(24, 20)
  game:spawn("waves", { at = false })
  for wave = 1, 3 do
    game:play(3)
    local enemies = game.world:find "Enemy"
    assert.equal(2 * wave, #enemies)
    for _, enemy in ipairs(enemies) do
      enemy:remove()
    end
  end

  assert.equal("victory", game:play(1):joined("emit", "name"))
  for _, spawn in ipairs(game:of "spawned") do
    assert.is_true(spawn.tag ~= "Enemy" or not player:can_see(spawn.position))
  end
end)

recipe("breaker", "smashes a long wall, and walks round a short one", function(game)
  game.world:add_obstacle(box(10, 18, 11, 22), { cost = 10 })
  game.world:add_obstacle(box(20, 2, 21, 38), { cost = 10 })
  game:spawn("breaker", { at = { 5, 20 }, goal = skulk.vec(25, 20) })
  game:play(12)
  assert.equal("smash", game:joined("action", "name"))
  assert.equal("there", game:joined("emit", "name"))
end)

recipe("audience", "begins once both actors are in their places", function(game)
  local king, envoy = game.world:spawn { at = { 15, 20 } }, game.world:spawn { at = { 22, 35 } }
  game:spawn("audience", { at = false, king = king, envoy = envoy })
  game:play_until(function() return #game:of "action" > 0 end)
  assert.is_true(king:distance { 20, 20 } < 0.1 and envoy:distance { 22, 20 } < 0.1)

  game:play_until(function() return #game:of "emit" > 0 end)
  assert.equal("bow say", game:joined("action", "name"))
  assert.near(10, envoy:distance(king), 0.5)
end)

test("every recipe is played", function() assert.same({}, unplayed) end)
