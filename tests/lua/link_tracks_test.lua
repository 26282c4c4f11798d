-- Links that a behaviour plays in place of the host.
local skulk = require "skulk"
local rig = require "tests.lua.rig"
local box = skulk.box

local function level(capacity)
  return {
    floors = { box(0, 0, 10, 10), box(14, 0, 24, 10) },
    links = { { name = "ladder", action = "climb", from = { 9, 5 }, to = { 15, 5 }, capacity = capacity } },
  }
end

--- An agent that walks over the ladder with `climb` for the body of its link's function.
local function climber(climb, capacity)
  local text = [[{
    links = { climb = function(self, link) %s end },
    start = "Walk",
    states = {
      Walk = function(self) print(self:move_to { 20, 5 }) end,
      Back = function(self) print(self:move_to { 22, 8 }) end,
      Dead = { final = true },
    },
  }]]
  local game, agent = rig.one(text:format(climb), { at = { 7, 5 } }, { edition = 2, level = level(capacity) })
  return game, agent, text
end

local WATCHED = [[
  local _ <close> = setmetatable({}, { __close = function() self.closed = true end })
  self.starts = (self.starts or 0) + 1
  wait(2)
  self.ended = true
]]

local function start_climbing(game, agent)
  game:play_until(function() return agent.starts end)
end

test("the body waits while its track runs, lands when that ends, and the host hears nothing", function()
  local game, agent = climber("self.seen = link " .. WATCHED)
  start_climbing(game, agent)
  assert.equal("ladder", agent.link)
  assert.same({ "climb", "ladder", 15 }, { agent.seen.action, agent.seen.name, agent.seen.to.x })
  assert.equal(0, agent:distance(agent.seen.from))

  assert.near(2, game:play_until(function() return agent.position.x > 14 end), 0.05)
  game:play(3)
  assert.equal("true", game:log())
  assert.equal(0, #game:of "action")
end)

test("a link's track may have the host play an action, and one that gives false does not cross", function()
  local game, agent = climber 'return self:act("haul", link)'
  for attempt, result in ipairs { false, true } do
    game:play_until(function() return #game:of "action" == attempt end)
    assert.is_true(agent.position.x < 10)
    game.world:finish(game:of("action", "haul")[attempt].action, result)
  end
  assert.equal("true", game:play(3):log())
end)

test("a change of state lets the track end, and the new goal counts from the landing", function()
  local game, agent = climber(WATCHED)
  start_climbing(game, agent)
  agent:go "Back"
  game:play(6)
  assert.same({ 1, true, "true" }, { agent.starts, agent.ended, game:log() })
  assert.near(0, agent:distance { 22, 8 }, 1e-3)
end)

test("stop, a teleport, a final state and removal each cancel the track and the crossing", function()
  for _, cancel in ipairs {
    function(agent) agent:stop() end,
    function(agent) agent:teleport { 1, 1 } end,
    function(agent) agent:go "Dead" end,
  } do
    local game, agent = climber(WATCHED)
    start_climbing(game, agent)
    cancel(agent)
    assert.is_nil(agent.link)
    assert.is_true(game:step() and agent.closed)
    game:play(2.1)
    assert.is_true(agent.position.x < 10 and not agent.ended)
  end

  local game, agent = climber(WATCHED, 1)
  local second = game:spawn("it", { at = { 5, 5 } })
  start_climbing(game, agent)
  assert.is_nil(game:play(1.5) and second.starts)
  agent:remove()
  game:play_until(function() return second.position.x > 14 end, 5)
end)

test("a body that is saved or reloaded on a link still crosses it", function()
  local game, agent, text = climber(WATCHED)
  start_climbing(game, agent)
  local save = game.world:save()
  game.world:load(save)
  assert.equal("ladder", game:step() and agent.link)
  assert.equal("true", game:play(5):log())
  assert.equal(0, #game:of "action")

  -- With the function gone, the host is asked.
  game.world:load(save)
  game:write("it", (text:gsub("climb = function", "jump = function"):format ""))
  game.world:reload()
  game:play_until(function() return #game:of("action", "climb") == 1 end, 2)
end)

test("mistakes in links are named", function()
  local game = climber "self:move_to(link.to)"
  rig.contains(game:fault(120), "cannot wait for a move of its own agent")
  rig.raises(function() rig.one "{ links = { climb = 3 } }" end, '"climb" of "links" is a number')
end)
