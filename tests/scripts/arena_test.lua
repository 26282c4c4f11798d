-- What the enemies of the arena, and the people of the village, must do.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box, vec = skulk.box, skulk.vec

---Has the host finish each action after its `seconds`, as the sandbox does.
---@param game Rig
---@return Rig
local function with_actions(game)
  local open, step = {}, game.step
  function game.on_event(event)
    if event.kind ~= "action" then return end
    table.insert(open, { id = event.action, ends = event.time + event.data.seconds })
  end

  function game:step(count)
    for _ = 1, count or 1 do
      step(self)
      for index = #open, 1, -1 do
        if open[index].ends <= self.world.time then self.world:finish(table.remove(open, index).id) end
      end
    end
    return self
  end
  return game
end

local function stage(level)
  return with_actions(rig.new({}, { edition = 2, scripts = "scripts", level = level }))
end

local function scene(name)
  local game = stage()
  game.world = skulk.scene(("scripts/scenes/%s.lua"):format(name), { watch = false })
  return game
end

local function await_state(game, agent, state, most_seconds)
  return game:play_until(function() return agent.state == state end, most_seconds)
end

local function count_in_state(agents, state)
  local count = 0
  for _, agent in ipairs(agents) do
    if agent.state == state then count = count + 1 end
  end
  return count
end

describe("a bull", function()
  local FIELD = { box(0, 0, 100, 100) }

  ---The player stands 8 east of the bull, and steps aside once that has committed itself.
  local function baited(level)
    local game = stage(level)
    local bull, player = game:spawn "bull", game:player(58, 50)
    game:play_until(function() return #game:of("action", "paws") > 0 end)
    player:set_position { 58, 53 }
    await_state(game, bull, "Charge")
    game:play_until(function() return bull.state ~= "Charge" end)
    return game, bull
  end

  test("that is baited into a wall is stunned for 3 s, and only then takes full blows", function()
    local game, bull = baited { floors = FIELD, walls = { box(64, 30, 66, 70) } }
    assert.equal("Stunned", bull.state)
    assert.near(50, bull.position.y, 1e-6)
    assert.same({}, game:of("message", "hit"))

    bull:send("hit", { damage = 10 })
    assert.near(3, await_state(game, bull, "Stalk"), 0.02)
    bull:send("hit", { damage = 10 })
    assert.near(150 - 10 - 2, game:step() and bull.health, 1e-9)
  end)

  test("stops unhurt at the edge of a chasm", function()
    local _, bull = baited { floors = FIELD, pits = { box(64, 30, 70, 70) } }
    assert.equal("Stalk", bull.state)
    assert.near(63, bull.position.x, 0.02)
  end)

  test("tosses a player who stands still", function()
    local game = stage()
    local player = game.world:spawn { at = { 58, 50 }, tag = "Player" }
    game:spawn "bull"
    game:play_until(function() return #game:of("message", "hit") > 0 end)
    assert.near(58 + 14 * 0.35, game:play(0.5) and player.position.x, 1e-6)
    assert.equal(25, game:of("message", "hit")[1].data.damage)
  end)
end)

test("a bat wheels over the chasm, swoops across it to bite, and goes back", function()
  local game = stage { floors = { box(0, 0, 100, 100) }, pits = { box(51, 0, 66, 100) } }
  local bat = game:spawn("bat", { roost = { { 60, 46 }, { 62, 50 }, { 60, 54 } } })
  game:play(4)
  assert.is_true(bat.position.x > 59)

  game:player(68, 50)
  game:play_until(function() return #game:of("message", "hit") == 1 end, 3)
  assert.is_true(bat.position.x > 66)
  assert.is_true(game:play(3) and bat.position.x < 63)
end)

describe("goblins", function()
  test("attack two at a time and each in turn, while the rest circle", function()
    local game = stage()
    local player, pack = game:player(50, 50), {}
    for index = 1, 6 do
      pack[index] = game:spawn("goblin", { at = vec(50, 50) + vec(9, 0):rotated(index * 60) })
    end

    local most_attacking = 0
    for _ = 1, 12 * 60 do
      most_attacking = math.max(most_attacking, count_in_state(game:step() and pack, "Stab"))
    end
    assert.equal(2, most_attacking)

    local has_hit = {}
    for _, hit in ipairs(game:of("message", "hit")) do
      has_hit[hit.from] = true
    end
    for _, goblin in ipairs(pack) do
      assert.is_true(has_hit[goblin])
      assert.is_true(goblin:distance(player) < 6.5)
    end
  end)

  test("are knocked back and stunned by a blow, which costs one its turn", function()
    local game = stage()
    local hero, goblin = game:spawn "gladiator", game:spawn("goblin", { at = { 55, 50 } })
    hero:send "take_control"
    game:play_until(function() return #game:of("action", "winds up") > 0 end)
    hero.reach = 3
    hero:send "attack"

    await_state(game, goblin, "Stunned", 0.1)
    assert.same({}, hero:occupants "attack")
    assert.near(0.7, game:play_until(function() return goblin.state ~= "Stunned" end), 0.02)
    assert.near(2 + 9 * 0.25, goblin:distance(hero), 0.05)
    assert.equal(400, hero.health)
  end)

  test("stand frozen for 3 s in the gladiator's frost, and fly from the shove", function()
    local game = stage()
    local hero, goblin = game:spawn "gladiator", game:spawn("goblin", { at = { 53, 50 } })
    hero:send "take_control"
    hero:send("frost", vec(53, 50))
    game:play(2.9)
    assert.equal(0, goblin:distance { 53, 50 })

    game:play(0.2)
    local before = goblin:distance(hero)
    hero:send "shove"
    assert.near(before + 14 * 0.3, game:play(0.3) and goblin:distance(hero), 0.1)
  end)
end)

test("the arena's waves grow, appear out of the player's sight, and wait for the last to fall", function()
  local game = scene "arena"
  local hero = game.world:find("Player")[1]
  hero.health = 1e6

  -- The hero stands still, so that what it sees now is what it saw when the goblin appeared.
  hero:send "take_control"
  local spawn_count = 0
  for wave = 1, 2 do
    game:play_until(function()
      local spawns = game:of "spawned"
      for index = spawn_count + 1, #spawns do
        local is_goblin = spawns[index].agent.behaviour == "goblin"
        assert.is_true(not is_goblin or not hero:can_see(spawns[index].position))
      end
      spawn_count = #spawns
      return #game:of("emit", "wave") == wave and game.world:agent(5).to_come == 0
    end)
    assert.equal(2 + 2 * wave, #game.world:agent(5):occupants "standing")
    assert.equal(wave, #game:play(4):of("emit", "wave"))

    for _, enemy in ipairs(game.world:find "Enemy") do
      enemy:send("hit", { damage = 1000 })
    end
  end
end)

describe("a villager", function()
  local function square()
    local game = stage()
    local well = game.world:spawn { tag = "Well", at = { 40, 50 }, radius = 1, speed = 0, seconds = 2 }
    game.world:spawn { tag = "Bakery", at = { 60, 50 }, speed = 0, seconds = 2 }
    local bench = game.world:spawn { tag = "Bench", at = { 50, 55 }, radius = 0, seat = 2 }
    return game, well, bench
  end

  test("sees to its needs from the worst down, and then works", function()
    local game = square()
    local villager = game:spawn("villager", { thirst = 2, hunger = 3, fatigue = 1, growth = {} })
    await_state(game, villager, "Work", 60)
    assert.equal("Eat Drink Sit Work", (game:states():gsub("Choose ", "")))
  end)

  test("who finds every seat taken does the next best thing", function()
    local game, _, bench = square()
    local tired = {}
    for index = 1, 3 do
      tired[index] = game:spawn("villager", { at = { 48 + index, 50 }, fatigue = 1, thirst = 0.8 })
    end
    game:play(4)
    assert.same({ tired[1], tired[2] }, bench:occupants "seat")
    assert.is_true(tired[1]:distance(bench) < 1 and tired[2]:distance(bench) < 1)
    assert.equal("Drink", tired[3].state)
  end)

  test("stands in line at the well, is served in turn, and loses its place to a shout", function()
    local game, well = square()
    well.seconds = 8
    for index = 1, 5 do
      game:spawn("villager", { at = { 45 + 1.5 * index, 48 + index }, thirst = 1 })
    end

    local line = game:play(8) and well:queue_for "counter"
    assert.equal(4, #line)
    for place, villager in ipairs(line) do
      assert.near(0, villager:distance { 42 + place, 50 }, 0.3)
    end

    game.world:noise("shout", line[1].position, 0.5)
    game:step()
    game:play_until(function() return #game:of("action", "drinks") == 4 end, 40)
    for turn = 2, 4 do
      assert.equal(line[turn], game:of("action", "drinks")[turn].agent)
    end
  end)

  test("of the village is never left wanting, though a load comes between", function()
    local game = scene "village"
    game.rate = 20
    game:play(60)
    assert(game.world:load(game.world:save()))
    game:play(120)

    for _, villager in ipairs(game.world:find "Villager") do
      assert.is_true(math.max(villager.thirst, villager.hunger, villager.fatigue) < 2)
    end
  end)
end)
