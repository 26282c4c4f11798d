-- Senses: awareness by sight, hearing and being told, and the memories that go with it.
local rig = require "tests.lua.rig"
local sections = require "tests.save.sections"
local skulk = require "skulk"
local box = skulk.box

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1
local STEP = 1 / 60

-- A wall just east of where agents are spawned, at (50, 50).
local WALLED = { floors = rig.FIELD.floors, walls = { box(54, 40, 55, 60) } }

---A behaviour with the sense "foe", and a state for each level of awareness.
local function watcher(sense)
  return ([[{ edition = 2, params = { tag = "Guard", range = 16 }, senses = { foe = { tags = "Player", %s } },
    start = "Calm", states = { Calm = { when.aware("foe", 0.4):go "Wary" },
      Wary = { when.aware("foe"):go "Alert", when.no(when.aware("foe", 0)):go "Calm" },
      Alert = { when.no(when.aware("foe", 0)):go "Calm" } } }]]):format(sense)
end

local function watching(sense, spawn, level) return rig.one(watcher(sense), spawn, { level = level }) end

local function awareness(agent)
  local memory = agent:recall "foe"
  return memory and memory.awareness or 0
end

local function seconds_until(r, agent, state)
  return r:play_until(function() return agent.state == state end)
end

describe("sight", function()
  test("fills in `fill` seconds within half the range, and four times as slowly at its edge", function()
    for distance, seconds in pairs { [1] = 1.5, [8] = 1.5, [12] = 2.4, [16] = 6 } do
      local r, guard = watching 'sight = "range", fill = 1.5'
      local player = r:player(50 + distance, 50)
      assert.near(seconds, seconds_until(r, guard, "Alert"), STEP / 2)
      assert.same({ player, player }, { guard.target, guard.cause })
      assert.equal("Calm Wary Alert", r:states())
    end
  end)

  test("works for an agent that is sent to a state before its first turn", function()
    local r, guard = watching 'sight = "range", fill = 1.5'
    r:player(51, 50)
    guard:go "Calm"
    assert.near(1.5, seconds_until(r, guard, "Alert"), STEP / 2)
  end)

  test("leaves a memory of the last place and pace, which goes after `fade` seconds", function()
    local r, guard = watching("sight = 16, fill = 0, fade = 2", nil, WALLED)
    local player = r:player(52, 50)
    player:set_position({ 53, 50 }, { 4, 0 })
    r:step()
    player:set_position { 57, 50 }

    local memory = r:play(0.5) and guard:recall "foe"
    assert.same({ player, "sight" }, { memory.agent, memory.by })
    assert.same({ skulk.vec(53, 50, 0), skulk.vec(4, 0, 0) }, { memory.position, memory.velocity })
    assert.near(0.5, memory.age, 1e-9)
    assert.near(0.75, memory.awareness, 1e-9)
    assert.near(1.5, seconds_until(r, guard, "Calm"), STEP / 2)
    assert.is_nil(guard:recall "foe")
  end)

  test("follows a model among random walls, however long the senses have slept", function()
    local filled = 0
    for seed = 1, 4 * EFFORT do
      math.randomseed(seed)
      local level = { floors = rig.FIELD.floors, walls = {} }
      for i = 1, 25 do
        local x, y = math.random(5, 90), math.random(5, 90)
        level.walls[i] = box(x, y, x + math.random(6), y + math.random(6))
      end
      local script = watcher 'sight = "range", fill = 2, fade = 1, scale = "light"'
      local r = rig.new({ it = script }, { level = level })
      local world, guards, players, model = r.world, {}, {}, {}
      for i = 1, 8 do
        guards[i], model[i] = r:spawn("it", { at = world:random_point(0.5), fov = 200, speed = 9 }), {}
      end

      for step = 1, 400 do
        if step % 100 == 1 then
          table.insert(players, world:spawn { at = world:random_point(1), tag = "Player" })
        end
        local guard, player = guards[math.random(#guards)], players[math.random(#players)]
        if step % 7 == 0 then (step % 2 == 0 and guard or player):set_destination(world:random_point(1)) end
        if step % 23 == 0 then guard.range = math.random(30) end
        if step % 31 == 0 then player.light = math.random(0, 4) / 2 end
        if step % 53 == 0 then player:teleport(world:random_point(1)) end

        local expected = {}
        for i, each in ipairs(guards) do
          expected[i] = 0
          for j, other in ipairs(players) do
            local share, light = each:distance(other) / each.range, other.light or 1
            local is_seen = share <= 1 and light > 0 and each:can_see(other)
            local rate = is_seen and light * math.min(1, 1.75 - 1.5 * share) / 2 or -1
            model[i][j] = math.max(0, math.min(1, (model[i][j] or 0) + rate * STEP))
            expected[i] = math.max(expected[i], model[i][j])
          end
        end

        r:step()
        for i, each in ipairs(guards) do
          assert(math.abs(expected[i] - awareness(each)) < 1e-6, ("seed %d, step %d"):format(seed, step))
          if expected[i] > 0 then filled = filled + 1 end
        end
      end
    end
    assert.is_true(filled > 500)
  end)

  test("has a field of view of its own if the sense gives one, and stops at floors", function()
    local r, guard = watching("sight = 9, fov = 90", { fov = 360 })
    local player = r:player(47, 50)
    assert.equal(0, awareness(r:play(0.2) and guard))
    player:set_position { 53, 52 }
    assert.is_true(awareness(r:step() and guard) > 0)

    local upstairs = box(40, 40, 60, 60)
    upstairs.height = 4
    r, guard = watching("sight = 9", nil, { floors = { box(0, 0, 100, 100), upstairs } })
    player = r.world:spawn { at = { 52, 50, 4 }, tag = "Player" }
    assert.equal(0, awareness(r:play(0.2) and guard))
    player:teleport { 52, 50, 0 }
    assert.is_true(awareness(r:step() and guard) > 0)
  end)

  test("fills at the same rate for an agent that thinks only now and then", function()
    local r, guard = watching("sight = 16, fill = 2", { think = 0.25 })
    r:player(52, 50)
    r:play_until(function() return awareness(guard) > 0 end, 0.3)
    assert.near(2 - STEP, seconds_until(r, guard, "Alert"), STEP / 2)
  end)

  test("forgets at once one who is removed or dead, and turns to the next", function()
    local r, guard = watching "sight = 16"
    r:write("mortal", '{ start = "Alive", states = { Alive = {}, Dead = { final = true } } }')
    local first = r:player(52, 50)
    local second = r:play(0.3):spawn("mortal", { at = { 50, 53 }, tag = "Player" })
    assert.equal(first, r:play(0.3) and guard:recall("foe").agent)

    first:remove()
    assert.equal(second, guard:recall("foe").agent)
    second:go "Dead"
    assert.is_nil(guard:recall "foe")
    assert.equal("Calm", r:step() and guard.state)
  end)

  test("keeps the nearest in mind among a crowd that is too large to remember", function()
    local r, guard = watching "sight = 30, fill = 0.5, fade = math.huge"
    local crowd = {}
    for i = 1, 150 do
      crowd[i] = r:player(60 + i / 10, 50)
    end
    for i = 1, 120 do
      r:step()
      crowd[i].tag = "Hidden"
    end
    for i = 121, 150 do
      crowd[i]:remove()
    end
    local newcomer = r:player(51, 50)
    assert.equal(newcomer, r:play(0.6) and guard:recall("foe").agent)
  end)
end)

describe("hearing", function()
  test("a thrown stone draws a guard to where it fell, and only a noise of its kind does", function()
    local r, guard = watching 'hears = { "stone", "shot" }'
    local player, cat = r:player(10, 10), r:player(11, 10, "Cat")
    r.world:noise("song", { 52, 50 }, 9, { from = player })
    r.world:noise("stone", { 52, 50 }, 9, { from = cat })
    r.world:noise("stone", { 52, 50 }, 9)
    r.world:noise("stone", { 60, 50 }, 9, { from = player })
    assert.is_nil(r:step() and guard:recall "foe")

    r.world:noise("stone", { 53, 50 }, 9, { from = player })
    r.world:noise("shot", { 58, 50 }, 9, { from = player })
    local memory = r:step() and guard:recall "foe"
    assert.same({ player, "hearing", 0.5, 0 }, { memory.agent, memory.by, memory.awareness, memory.age })
    assert.same({ skulk.vec(53, 50, 0), "Wary" }, { memory.position, guard.state })
  end)

  test("heard gives the loudest noise for one step, also to the state that it has led to", function()
    local r, it = rig.one(
      [[{ start = "A", states = { A = { when.hears("bang"):go "B" },
        B = function(self) self.got = self:heard(); wait(); self.later = self:heard() or "none" end } }]],
      nil,
      { edition = 2 }
    )
    local bomb = r:step():player(1, 1)
    r.world:noise("bang", { 58, 50 }, 10)
    r.world:noise("bang", { 50, 55 }, 20, { from = bomb, data = { size = 3 } })
    r.world:noise("bang", { 47, 50 }, 6)
    bomb:remove()

    local expected = { name = "bang", position = skulk.vec(50, 55, 0), loudness = 0.75, from = bomb }
    expected.data = { size = 3 }
    assert.same(expected, r:step() and it.got)
    assert.same({ expected, expected.position }, { it:heard(), it.cause })
    assert.equal("none", r:step() and it.later)
  end)

  test("in edition 1, when.hears still gives the first noise", function()
    local r, it = rig.one '{ start = "A", states = { A = { when.hears("bang"):go "B" }, B = {} } }'
    r.world:noise("bang", { 58, 50 }, 10)
    r.world:noise("bang", { 51, 50 }, 10)
    assert.equal(58, r:step() and it.cause.x)
  end)

  ---A hall of many walls with `count` listeners, each of whom notes how loud its noises were.
  local function hall(seed, wall_count, count)
    math.randomseed(seed)
    local level = { floors = rig.FIELD.floors, walls = {} }
    for i = 1, wall_count do
      local x, y, size = math.random() * 95, math.random() * 95, 100 / math.sqrt(wall_count)
      level.walls[i] = i % 2 == 0 and box(x, y, x + size, y + 0.5) or box(x, y, x + 0.5, y + size)
    end
    local r = rig.new({
      it = [[{ run = function(self)
        while wait(when.hears "bang") do self.loudness = (self.loudness or 0) + self:heard().loudness end
      end }]],
    }, { level = level, edition = 2, seed = seed })
    for _ = 1, count do
      r:spawn("it", { at = r.world:random_point(0.5), driven = true })
    end
    return r:step(), r.world:random_point(0.5)
  end

  ---Gives how many have heard the noise, and how many were near enough but for the walls.
  local function compare_with_paths(world, source, radius)
    local heard, muffled = 0, 0
    for _, listener in ipairs(world:find()) do
      local path = world:path(source, listener.position)
      local loudness = path.complete and 1 - path.length / radius or -1
      assert.near(math.max(0, loudness), listener.loudness or 0, 1e-3)
      heard = heard + (loudness > 0 and 1 or 0)
      muffled = muffled + (loudness < 0 and listener:distance(source) < radius and 1 or 0)
    end
    return heard, muffled
  end

  test("a noise by path is as loud as the shortest path says, in the next step", function()
    local heard, muffled = 0, 0
    for seed = 1, 4 * EFFORT do
      local r, source = hall(seed, 40, 80)
      r.world:noise("bang", source, 40, { by = "path" })
      local more_heard, more_muffled = compare_with_paths(r:step().world, source, 40)
      heard, muffled = heard + more_heard, muffled + more_muffled
    end
    assert.is_true(heard > 40 and muffled > 4)
  end)

  test("a vast noise by path takes some steps, and outlasts saves and a level that never rests", function()
    local r, source = hall(5, 500, 30)
    local world = r.world
    world:noise("bang", source, 150, { by = "path" })
    local save, hash = r:step().world:save(), world:hash()
    assert.is_nil(world:find()[30].loudness)

    local hashes = {}
    for step = 1, 30 do
      hashes[step] = r:step().world:hash()
    end
    assert.is_true(compare_with_paths(world, source, 150) > 20)

    assert(world:load(save))
    assert.equal(hash, world:hash())
    for step = 1, 30 do
      assert.equal(hashes[step], r:step().world:hash())
    end

    assert(world:load(save))
    for step = 1, 30 do
      world:add_obstacle(box(40, 40, 41, 41)):remove()
      hash = r:step().world:hash()
      if step == 1 then assert.equal(hash, world:load(world:save()) and world:hash()) end
    end
    assert.is_true(compare_with_paths(world, source, 150) > 20)
  end)

  test("a noise by path does not pass through a floor", function()
    local upstairs = box(40, 40, 60, 60)
    upstairs.height = 3
    local r, below = watching("", nil, { floors = { box(0, 0, 100, 100), upstairs } })
    local above = r:spawn("it", { at = { 50, 50, 3 } })
    r.world:noise("step", { 51, 50, 3 }, 10, { by = "path" })
    r:step()
    assert.is_nil(below:heard())
    assert.near(0.9, above:heard().loudness, 1e-3)
  end)
end)

describe("telling", function()
  ---One guard who has seen the player, and others behind the wall.
  local function post()
    local r, seer = watching("sight = 3, fill = 0, fade = 1", nil, WALLED)
    local near, far = r:spawn("it", { at = { 57, 50 } }), r:spawn("it", { at = { 80, 50 } })
    return r, r:player(48, 50), r:step() and seer, near, far
  end

  test("arrives in the next step after fading, so that full awareness fires its rule", function()
    local r, player, seer, near, far = post()
    assert.same({ false, true }, { near:tell("Guard", "foe"), seer:tell("Guard", "foe", 20) })
    assert.is_nil(near:recall "foe")

    local memory = r:step() and near:recall "foe"
    assert.same({ player, "told", 1 }, { memory.agent, memory.by, memory.awareness })
    assert.equal(player.position, memory.position)
    assert.near(STEP, memory.age, 1e-9)
    assert.same({ "Alert", player, "Calm" }, { near.state, near.target, far.state })

    near:tell(far, "foe")
    assert.equal("Alert", r:step() and far.state)
  end)

  test("by two at once reaches each of them too", function()
    local r, player, seer, near = post()
    seer:tell(near, "foe")
    r:step()
    player:set_position { 5, 5 }
    r:play(0.25)
    seer:tell("Guard", "foe")
    near:tell("Guard", "foe")

    local told = awareness(near)
    assert.equal(told, r:step() and awareness(near))
    assert.equal(told, awareness(seer))
  end)

  test("never makes anybody less aware, or gives staler news", function()
    local r, player, seer, near = post()
    seer:tell(near, "foe")
    r:play(0.5)
    player:set_position { 50, 48 }
    r:step()
    player:set_position { 5, 5 }

    near:tell(seer, "foe")
    local own = r:step() and seer:recall "foe"
    assert.same({ "sight", 48 }, { own.by, own.position.y })
    assert.near(1 - STEP, own.awareness, 1e-9)

    seer:tell({ "Captain", "Guard" }, "foe")
    assert.equal(48, r:step() and near:recall("foe").position.y)
  end)
end)

describe("senses", function()
  test("outlast a reload, take its new numbers, and go with their name", function()
    local r, guard = watching "sight = 16, fill = 2"
    r:player(52, 50)
    r:play(1):write("it", watcher "sight = 16, fill = 4")
    assert(r.world:reload())
    assert.near(2, seconds_until(r, guard, "Alert"), STEP / 2)

    r:write("it", '{ edition = 2, senses = { ally = { tags = "Guard" } } }')
    assert(r.world:reload())
    r:write("it", watcher "")
    assert(r.world:reload())
    assert.is_nil(guard:recall "foe")
  end)

  test("merge by name with those that are inherited, and false drops one", function()
    local r = rig.new {
      base = '{ edition = 2, senses = { foe = { tags = "Player", sight = 9 }, prey = { tags = "Cat" } } }',
      it = '{ extends = require "base", senses = { prey = false, ally = { tags = "Guard" } } }',
    }
    local it = r:spawn "it"
    assert.equal(r:player(52, 50), r:step() and it:recall("foe").agent)
    rig.raises(function() it:recall "prey" end, 'no sense "prey"', "ally, foe")
  end)

  ---Guards in the middle of seeing, hearing and telling.
  local function commotion()
    local r, guard = watching('sight = 16, hears = "step", fill = 2', { think = 0.2 }, WALLED)
    local player = r:player(48, 50)
    r:spawn("it", { at = { 58, 50 } })
    r:play(0.5).world:noise("step", { 60, 50 }, 15, { from = player, data = { player } })
    guard:tell("Guard", "foe", 30)
    r:step().world:noise("step", { 61, 50 }, 15, { from = player })
    r.world:noise("step", { 53, 50 }, 30, { from = player, by = "path" })
    guard:tell("Guard", "foe")
    return r, guard
  end

  test("are saved with all that is on its way, and play on to the same hashes", function()
    local r, guard = commotion()
    local copy = rig.new({}, { scripts = r.scripts, level = WALLED })
    assert(copy.world:load(r.world:save()))
    assert.equal(copy.world:agent(2), copy.world:agent(guard.id):heard().data[1])
    for _ = 1, 120 do
      assert.equal(r.world:hash(), copy.world:hash())
      r:step()
      copy:step()
    end
  end)

  test("in a forged save are refused or played", function()
    local r = commotion()
    local save, refused = r.world:save(), 0
    math.randomseed(1)
    for _ = 1, 300 * EFFORT do
      local section = math.random(2) == 1 and "SENS" or "HEAR"
      local forged = sections.edit(save, function(name, bytes)
        if name ~= section then return bytes end
        local at = math.random(#bytes)
        return bytes:sub(1, at - 1) .. string.char(({ 0, 1, 127, 255 })[math.random(4)]) .. bytes:sub(at + 1)
      end)
      if r.world:load(forged) then
        assert(r:step(2).world:load(r.world:save()))
      else
        refused = refused + 1
      end
    end
    assert.is_true(refused > 30 and refused < 270 * EFFORT)
  end)

  test("that are written wrongly say what, where, and what would be right", function()
    for sense, words in pairs {
      ["sigth = 3"] = 'the sense "foe" has the unknown key "sigth" (did you mean "sight"?)',
      ["colour = 3"] = "its keys are tags, sight, fov, hears, fill, fade, scale",
      ["fade = -1"] = '"fade" of the sense "foe" is -1; expected a number from 0 up',
      ["hears = { 1 }"] = "expected a name, or a list of names",
      ["tags = {}"] = 'the sense "foe" has no "tags"',
    } do
      rig.raises(function() watching(sense) end, "it.lua:1", words)
    end
    local renamed = watcher(""):gsub("foe =", "foo =")
    rig.raises(function() rig.one(renamed) end, 'no sense "foe" (did you mean "foo"?)')
    rig.contains(watching('sight = "rnage"'):fault(1), '"sight" of the sense "foe"', 'did you mean "range"')
    rig.contains(rig.one('{ run = function() wait(when.aware "foe") end }'):fault(1), 'no sense "foe"')
  end)
end)
