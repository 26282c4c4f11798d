-- `request_path`, for hosts and for tracks. `path`, which has a search of its own, gives the right answers.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local WALLED = { floors = { skulk.box(0, 0, 100, 100) }, walls = { skulk.box(48, 20, 52, 80) } }
local WEST, EAST = { 10, 50 }, { 90, 50 }

---Steps until the request has been answered.
---@return table path
---@return integer steps
local function await(world, request, dt)
  for steps = 1, 100000 do
    world:step(dt or 1 / 60)
    local path, why_not = request:poll()
    assert(path ~= false, why_not)
    if path then return path, steps end
  end
  error "the request was never answered"
end

local function text_of(path)
  local words = { ("%a %a %s"):format(path.length, path.cost, path.complete) }
  for _, point in ipairs(path) do
    words[#words + 1] = ("%a,%a"):format(point.x, point.y)
  end
  return table.concat(words, " ")
end

describe("a host's request for a path", function()
  local world
  before_each(function() world = skulk.world { level = WALLED } end)

  test("gives nothing until a step has found the path, and then that path for good", function()
    local request = world:request_path(WEST, EAST, { radius = 1 })
    assert.is_nil(request:poll())

    local path = await(world, request)
    assert.near(world:path(WEST, EAST, { radius = 1 }).length, path.length, 0.01)
    assert.is_true(path.complete)
    assert.same({ 10, 90 }, { path[1].x, path[#path].x })
    assert.equal(path, request:poll())
    assert.is_false(request:cancel())
  end)

  test("can be cancelled, before its answer or after", function()
    local early, late = world:request_path(WEST, EAST), world:request_path(EAST, WEST)
    assert.is_true(early:cancel())
    await(world, world:request_path(WEST, EAST))

    assert.is_true(late:cancel())
    assert.same({ false, "gone" }, { early:poll() })
    assert.same({ false, "gone" }, { late:poll() })
  end)

  test("sees the obstacles and the costs that it should", function()
    local mud = { name = "mud", shape = skulk.box(40, 0, 60, 100) }
    world = skulk.world { level = { floors = { skulk.box(0, 0, 100, 100) }, areas = { mud } } }
    assert.near(80 + 20 * 2, await(world, world:request_path(WEST, EAST, { costs = { mud = 3 } })).cost, 0.1)

    local request = world:request_path(WEST, EAST)
    world:add_obstacle(skulk.box(70, -1, 72, 101))
    local path = await(world, request)
    assert.is_false(path.complete)
    assert.near(60, path.length, 0.01)
  end)

  test("names the links that it takes", function()
    local banks = { skulk.box(0, 0, 40, 100), skulk.box(60, 0, 100, 100) }
    local ferry = { name = "ferry", from = { 39, 10 }, to = { 61, 10 } }
    world = skulk.world { level = { floors = banks, links = { ferry } } }
    assert.same({ [2] = "ferry" }, await(world, world:request_path(WEST, EAST)).links)
  end)

  test("is in the level's axes", function()
    world = skulk.world { level = { up = "y", floors = { skulk.box(0, 0, 100, 100, 7) } } }
    local path = await(world, world:request_path(WEST, EAST))
    assert.same({ 90, 7, 50 }, { path[2].x, path[2].y, path[2].z })
  end)

  test("raises what `path` does if no floor is wide enough", function()
    local request = world:request_path(WEST, EAST, { radius = 60 })
    rig.raises(function() await(world, request) end, "no floor is wide enough for a radius of 60")
    assert.same({ false, "gone" }, { request:poll() })
  end)

  test("refuses wrong arguments, and changes nothing", function()
    local hash = world:hash()
    rig.raises(function() world:request_path(WEST) end, '"to"')
    rig.raises(function() world:request_path(WEST, EAST, { raduis = 1 }) end, 'did you mean "radius"')
    rig.raises(function() world:request_path(WEST, EAST, { costs = { mud = -1 } }) end, "mud")
    assert.equal(hash, world:hash())

    local request = world:request_path(WEST, EAST)
    rig.raises(function() request.poll() end, "skulk.Request")
    rig.raises(function() world:spawn { asked = request } end, "a request")
    world:close()
    rig.raises(function() request:poll() end, "closed")
  end)

  test("goes on whether or not its handle is collected", function()
    local function hash_after(between)
      local own <close> = skulk.world { level = WALLED }
      own:request_path(WEST, EAST)
      between()
      own:step(1)
      return own:hash(), own:request(1):poll().length
    end
    assert.same({ hash_after(function() end) }, { hash_after(collectgarbage) })
  end)

  test("is good again after a load, unless it came after the save", function()
    local saved = world:request_path(WEST, EAST)
    local save = world:save()
    local later = world:request_path(WEST, { 20, 50 })
    local length = await(world, saved).length

    assert(world:load(save))
    local newest = world:request_path(WEST, { 30, 50 })
    assert.equal(later.id, newest.id)
    assert.is_nil(saved:poll())
    assert.is_false(later:cancel())
    assert.equal(length, await(world, saved).length)
    assert.equal(20, await(world, newest).length)
    assert.same({ false, "gone" }, { later:poll() })
  end)

  test("is found by its id in a new world that loads the save", function()
    local answered = world:request_path(WEST, { 20, 50 })
    world:step(1)
    local waiting = world:request_path(WEST, { 30, 50 })

    local other = skulk.world { level = WALLED }
    assert(other:load(world:save()))
    assert.equal(10, other:request(answered.id):poll().length)
    assert.equal(20, await(other, other:request(waiting.id)).length)
    assert.is_nil(other:request(waiting.id + 1))
  end)
end)

describe("a track's request for a path", function()
  local ASK = "self.world:request_path({ 10, 50 }, { 90, 50 }, { radius = 1 })"
  local ASKER = ("{ run = function(self) self:log 'asks'; self:log(%s.length // 1) end }"):format(ASK)

  -- The obstacle lengthens the wall both ways, so that the path takes a real search.
  local function start(behaviour)
    local game, agent = rig.one(behaviour, { at = false }, { level = WALLED })
    game.world:add_obstacle(skulk.box(49, 10, 51, 90))
    return game, agent
  end

  -- A step this short does next to no searching.
  local function begin_search(game)
    game.world:step(1e-9)
    assert.equal("asks", game:log())
  end

  -- No save holds a track's request, but one that lingered would hold the host's next one up.
  local function steps_for_next_request(world)
    return select(2, await(world, world:request_path(WEST, { 20, 50 }), 1e-5))
  end

  test("waits, and gives what `path` does", function()
    local game = start(ASKER)
    begin_search(game)
    assert.equal("asks " .. game.world:path(WEST, EAST, { radius = 1 }).length // 1, game:play(1):log())
  end)

  test("gives each of many tracks its own path", function()
    local game = start [[{ run = function(self)
      local function asker(x)
        return function() assert(self.world:request_path({ 1, 1 }, { 1 + x, 1 }).length == x) end
      end
      for round = 1, 3 do skulk.all(asker(round), asker(10 + round), asker(20 + round)) end
      self:log "done"
    end }]]
    assert.equal("done", game:play(1):log())
  end)

  test("is dropped with a track that is cancelled", function()
    local game = start(([[{ run = function(self)
      for _ = 1, 100 do skulk.race(function() %s end, function() end) end
      self:log "asks"
    end }]]):format(ASK))
    begin_search(game)
    assert.equal(steps_for_next_request(start("{}").world), steps_for_next_request(game.world))
  end)

  test("is dropped with its agent", function()
    local game, agent = start(ASKER)
    begin_search(game)
    agent:remove()
    game:spawn("it", { at = false })
    assert.matches("^asks asks [%d.]+$", game:play(1):log())
  end)

  test("is asked afresh after a reload", function()
    local game = start(ASKER)
    begin_search(game)
    game:write("it", ASKER .. " ")
    assert(game.world:reload())
    assert.matches("^asks asks [%d.]+$", game:play(1):log())
  end)

  test("is asked afresh after a load, and is no part of the save", function()
    local game = start(ASKER)
    begin_search(game)
    local save, hash = game.world:save(), game.world:hash()
    assert(game.world:load(save))
    assert.equal(hash, game.world:hash())
    assert.matches("^asks asks [%d.]+$", game:play(1):log())
  end)

  test("is out of the host's reach", function()
    local game = start(ASKER)
    begin_search(game)
    assert.is_false(game.world:request(1):cancel())
    assert.matches("^asks [%d.]+$", game:play(1):log())
  end)

  test("raises on its own line if no floor is wide enough", function()
    local game = start [[{ run = function(self)
      self.world:request_path({ 1, 1 }, { 2, 2 }, { radius = 60 })
    end }]]
    rig.contains(game:fault(60), "it.lua:2:", "no floor is wide enough")
  end)

  test("cannot be made where nothing can wait", function()
    local game = start(("{ enter = function(self) %s end }"):format(ASK))
    rig.contains(game:fault(), "request_path cannot be called here: only a track can wait")
  end)
end)

describe("requests on seeded random levels", function()
  local SEEDS, REQUESTS, SIDE = rig.seed_count(20), 12, 60

  local function random_point() return { math.random() * SIDE, math.random() * SIDE } end

  local function random_block()
    local centre = skulk.vec(random_point())
    local along = skulk.vec(1 + math.random() * 7, 0):rotated(math.random(360))
    local across = along:rotated(90):normalized() * (0.3 + math.random() * 2)
    local back, front = centre - along, centre + along
    return { back - across, front - across, front + across, back + across }
  end

  ---Makes the same world, with its requests asked, for the same seed.
  local function random_game(seed)
    math.randomseed(seed)
    local level = { floors = { skulk.box(0, 0, SIDE, SIDE) }, walls = {} }
    for index = 1, math.random(5, 40) do
      level.walls[index] = random_block()
    end
    local game = { level = level, queries = {}, requests = {} }
    game.world = skulk.world { level = level, seed = seed }
    for _ = 1, math.random(0, 8) do
      game.world:add_obstacle(random_block())
    end

    -- Walkers compete with the requests for the steps' work.
    for _ = 1, 10 do
      game.world:spawn({ at = game.world:random_point(0.5) }):set_destination(random_point())
    end

    for index = 1, REQUESTS do
      local radius = index % 3 == 0 and 0 or math.random() * 1.5
      local goal = index % 4 == 0 and random_point() or game.world:random_point(radius)
      game.queries[index] = { game.world:random_point(radius), goal, { radius = radius } }
      game.requests[index] = game.world:request_path(table.unpack(game.queries[index]))
    end
    return game
  end

  -- Steps this short cut each search into several pieces.
  local SHORT_STEP = 1 / 5000

  ---@return string # Each answer, with the steps that it took, and the hash at the end.
  local function play_out(world, first_id)
    local record = {}
    for id = first_id or 1, REQUESTS do
      local request = world:request(id)
      local path, steps = request:poll(), 0
      if not path then path, steps = await(world, request, SHORT_STEP) end
      record[#record + 1] = steps .. " " .. text_of(path)
    end
    return table.concat(record, "\n") .. "\n" .. world:hash()
  end

  test("agree with `path`", function()
    for seed = 1, SEEDS do
      local game = random_game(seed)
      for index, request in ipairs(game.requests) do
        local found, expected = await(game.world, request), game.world:path(table.unpack(game.queries[index]))
        local where = ("seed %d, request %d"):format(seed, index)
        assert.equal(expected.complete, found.complete, where)
        assert.near(expected.length, found.length, expected.length / 1000 + 1e-3, where)
      end
    end
  end)

  test("repeat, whatever has been prepared or asked before", function()
    for seed = 1, SEEDS do
      local prepared = random_game(seed)
      for _, query in ipairs(prepared.queries) do
        prepared.world:prepare_paths(query[3].radius)
        prepared.world:path(table.unpack(query))
      end
      assert.equal(play_out(random_game(seed).world), play_out(prepared.world), "seed " .. seed)
    end
  end)

  test("go on from a save in mid-search as if it had not been made", function()
    for seed = 1, SEEDS do
      local game = random_game(seed)
      -- By the time that one request has been answered, the search for the next has begun.
      local answered = 1 + seed % 4
      await(game.world, game.requests[answered], SHORT_STEP / 10)
      game.world:step(SHORT_STEP / 10)
      assert.is_nil(game.requests[REQUESTS]:poll())

      local loaded = skulk.world { level = game.level }
      assert(loaded:load(game.world:save()))
      assert.equal(game.world:hash(), loaded:hash(), "seed " .. seed)
      assert.equal(play_out(game.world, answered + 1), play_out(loaded, answered + 1), "seed " .. seed)
    end
  end)
end)
