-- Named slots: `occupy`, `vacate`, and the lists of who is in one and who waits.
local rig = require "tests.lua.rig"

local EDITION_2 = { edition = 2 }

-- It asks for the bench's seat after `delay`, and sits until it is sent away.
local SITTER = [[{
  params = { delay = 0 },
  start = "Sit",
  states = {
    Sit = function(self)
      wait(self.delay)
      local is_seated, why_not = self:occupy(self.bench, "seat", self.capacity)
      self.result = why_not or is_seated
      wait(when.event "stand")
      self:vacate(self.bench, "seat")
    end,
    Away = {},
    Dead = { final = true },
  },
}]]

local function ids(agents)
  local list = {}
  for index, agent in ipairs(agents) do
    list[index] = agent.id
  end
  return list
end

---A bench, and sitters who ask for it in the opposite order to that of their spawning.
local function bench_with(count, bench_fields, capacity)
  local game = rig.new({ sitter = SITTER }, EDITION_2)
  local bench = game:spawn(nil, bench_fields)
  local sitters = {}
  for turn = count, 1, -1 do
    local fields = { at = false, bench = bench, delay = turn / 10, capacity = capacity }
    sitters[turn] = game:spawn("sitter", fields)
  end
  game:play(count / 10 + 0.1)
  return game, bench, sitters
end

test("a slot admits one at a time, in the order of asking", function()
  local game, bench, sitters = bench_with(4)
  assert.same(ids { table.unpack(sitters, 2) }, ids(bench:queue_for "seat"))
  assert.equal(3, sitters[4]:place_in_queue(bench, "seat"))
  assert.is_nil(sitters[1]:place_in_queue(bench, "seat"))

  for turn, sitter in ipairs(sitters) do
    assert.same({ sitter.id }, ids(bench:occupants "seat"))
    assert.is_true(sitter.result)
    assert.is_nil(sitters[turn + 1] and sitters[turn + 1].result)
    sitter:send "stand"
    game:step(2)
  end
  assert.same({}, bench:occupants "seat")
end)

test("the capacity is the one last given, else the owner's field, which is read live", function()
  local game, bench, sitters = bench_with(5, { seat = 2 })
  assert.equal(2, #bench:occupants "seat")
  bench.seat = 3
  game:step()
  assert.is_true(sitters[3].result)

  -- A smaller capacity turns nobody out, and a given one outlives all who sat.
  assert.is_true(sitters[1]:occupy(bench, "seat", 1))
  assert.equal(3, #bench:occupants "seat")
  for _, sitter in ipairs(sitters) do
    sitter:remove()
  end
  assert.is_true(game:spawn():occupy(bench, "seat"))
  assert.same({ false, "full" }, { game:spawn():occupy(bench, "seat") })
  assert.same({}, bench:queue_for "seat")
end)

test("whatever ends an occupant's state gives its place to the next", function()
  local ways_out = {
    function(sitter) sitter:go "Away" end,
    function(sitter) sitter:go "Dead" end,
    function(sitter) sitter:remove() end,
  }
  for _, leave in ipairs(ways_out) do
    local game, bench, sitters = bench_with(3)
    leave(sitters[2])
    leave(sitters[1])
    game:step()
    assert.same({ sitters[3].id }, ids(bench:occupants "seat"))
    assert.is_true(sitters[3].result)
  end
end)

test("a place outlasts its track and the inner states, but not a fault", function()
  local game, it = rig.one(
    [[{ start = "Outer", states = { Outer = {
      run = function(self) self:occupy(self, "token") end,
      start = "A",
      states = {
        A = function(self) self:occupy(self, "token"); return "B" end,
        B = function(self) wait(when.event "break"); error "broken" end,
      },
    } } }]],
    nil,
    EDITION_2
  )
  game:step()
  assert.equal("B", it.state, "asking for what is free, or for what it has, takes no step")
  assert.equal(1, #it:occupants "token")

  it:send "break"
  game:fault(1)
  assert.same({}, it:occupants "token")
end)

test("a director's actor keeps its place for as long as the director's state", function()
  local game = rig.new({
    director = [[{ start = "Scene", states = {
      Scene = function(self) self.actor:occupy(self, "mark") end, Over = {} } }]],
  }, EDITION_2)
  local director = game:spawn("director", { at = false, actor = game:spawn() })
  game:step(5)
  assert.same({ director.actor }, director:occupants "mark")

  director:go "Over"
  assert.same({}, director:occupants "mark")
end)

test("those who wait for an owner that goes get false and gone, as do those who ask later", function()
  local game, bench, sitters = bench_with(2)
  bench:remove()
  local late = game:spawn("sitter", { bench = bench })
  local lost = game:spawn "sitter"
  game:step(4)
  assert.same({ "gone", "gone", "gone" }, { sitters[2].result, late.result, lost.result })
  assert.same({}, bench:occupants "seat")
  assert.is_false(sitters[1]:vacate(bench, "seat"))
end)

test("one who gives up waiting leaves the queue", function()
  local game, bench, sitters = bench_with(1)
  game:write("hasty", [[{ run = function(self)
    skulk.race(function() self:occupy(self.bench, "seat") end, function() wait(1) end)
  end }]])
  game:spawn("hasty", { bench = bench })
  game:play(0.5)
  assert.equal(1, #bench:queue_for "seat")

  game:play(1)
  sitters[1]:go "Away"
  assert.same({}, bench:occupants "seat")
end)

test("a reload and a load keep the occupants, and the order of the queue", function()
  local game, bench, sitters = bench_with(4, nil, 2)
  for _, sitter in ipairs(sitters) do
    sitter.delay = nil
  end
  game:write("sitter", (SITTER:gsub("wait%(self.delay%)", "")))
  assert(game.world:reload())
  game:step(3)

  local hash = game.world:hash()
  assert(game.world:load(game.world:save()))
  assert.equal(hash, game.world:hash())
  game:step(3)
  assert.same(ids { sitters[1], sitters[2] }, ids(bench:occupants "seat"))
  assert.same(ids { sitters[3], sitters[4] }, ids(bench:queue_for "seat"))

  -- The places still belong to the states.
  sitters[1]:go "Away"
  assert.same(ids { sitters[2], sitters[3] }, ids(bench:occupants "seat"))

  -- One whose new code no longer asks loses its place in the queue.
  game:write("sitter", [[{ start = "Sit", states = { Sit = {}, Away = {} } }]])
  assert(game.world:reload())
  game:step()
  assert.same({}, bench:queue_for "seat")
end)

test("slots under random use behave as a list whose first few are admitted", function()
  local CAPACITY = 2
  math.randomseed(16)
  local game = rig.new({
    user = [[{ start = "Out", states = {
      Out = {}, In = function(self) self:occupy(self.bench, "seat") end } }]],
  }, EDITION_2)
  local bench = game:spawn(nil, { seat = CAPACITY })
  local users, line = {}, {}
  for index = 1, 8 do
    users[index] = game:spawn("user", { at = false, bench = bench })
  end
  game:step()

  for _ = 1, 400 do
    local index = math.random(#users)
    local user = users[index]
    for place, id in ipairs(line) do
      if id == user.id then table.remove(line, place) end
    end

    local choice = math.random(10)
    if choice <= 5 then
      user:go "In"
      line[#line + 1] = user.id
    elseif choice <= 7 then
      user:vacate(bench, "seat")
    elseif choice <= 9 then
      user:go "Out"
    else
      user:remove()
      users[index] = game:spawn("user", { at = false, bench = bench })
    end
    if math.random(20) == 1 then assert(game.world:load(game.world:save())) end
    game:step()

    -- A load restarts the track of one that has vacated, which then asks again.
    if choice > 5 and choice <= 7 then user:go "Out" end
    assert.same({ table.unpack(line, 1, math.min(#line, CAPACITY)) }, ids(bench:occupants "seat"))
    assert.same({ table.unpack(line, CAPACITY + 1) }, ids(bench:queue_for "seat"))
  end
end)

test("wrong arguments are errors that name them", function()
  local game = rig.new({}, EDITION_2)
  local agent = game:spawn()
  rig.raises(function() agent:occupy(agent) end, "the slot's name is nil")
  rig.raises(function() agent:occupy(agent, "") end, "the slot's name")
  rig.raises(function() agent:occupy(agent, "seat", -1) end, "the capacity is -1")
  rig.raises(function() agent:occupy(agent, "seat", 1.5) end, "expected a whole number")
  rig.raises(function()
    for index = 1, 300 do
      agent:occupy(agent, "seat" .. index)
    end
  end, "256 slots")
end)
