-- Bodies whose floor, or whose way, comes and goes.
local skulk = require "skulk"
local rig = require "tests.lua.rig"
local box = skulk.box

local RIVER = { floors = { box(0, 0, 40, 20) }, pits = { box(15, 0, 25, 20) } }
local BRIDGE = box(14, 8, 26, 12)

local WALKER = [[{
  on = { ungrounded = function() print "fell" end },
  run = function(self)
    repeat
      local arrived, why = self[self.verb or "move_to"](self, self.goal or { 35, 10 }, self.more, self.most)
      print(why or "arrived")
      wait(1)
    until arrived
  end,
}]]

local function crossing(fields)
  local game = rig.new({ it = WALKER }, { edition = 2, level = RIVER })
  local bridge = game.world:add_floor(BRIDGE)
  local walker = game:spawn("it", fields or { at = { 12, 10 } })
  game:play_until(function() return walker.position.x > 16 end)
  return game, walker, bridge
end

test("a body on a bridge that falls stays there and is told, until the floor is back", function()
  for _, radius in ipairs { 0, 0.5 } do
    local game, walker, bridge = crossing { at = { 12, 10 }, radius = radius }
    local at = walker.position
    bridge:remove()
    game:play(0.5)
    game.world:add_obstacle(box(1, 1, 2, 2))
    walker.radius = radius + 0.1
    game:play(1)
    assert.same({ "fell ungrounded ungrounded", 1 }, { game:log(), #game:of "ungrounded" })
    assert.equal("ungrounded", game:of("arrived")[1].reason)

    game.world:load(game.world:save())
    assert.equal(at, game:play(0.5) and walker.position)
    assert.same({ 1, 0 }, { #game:of "ungrounded", walker.velocity:length() })

    game.world:add_floor(BRIDGE)
    game:play_until(function() return game:log():find "arrived" end)
  end
end)

test("it goes on when it is teleported, and can fall again", function()
  local game, walker, bridge = crossing()
  bridge:remove()
  game:step()
  walker:teleport { 28, 10 }
  game:play_until(function() return game:log():find "arrived" end)

  game.world:add_pit(box(30, 5, 40, 15))
  assert.equal(2, #game:step():of "ungrounded")
end)

test("every kind of move ends", function()
  for verb, arguments in pairs { follow = {}, dash = { 20 }, keep_range = { 1, 2 }, escort = { { 1, 0 } } } do
    local game = rig.new({ it = WALKER }, { edition = 2, level = RIVER })
    local bridge = game.world:add_floor(BRIDGE)
    local goal = game:player(35, 10)
    game:spawn("it", { at = { 17, 10 }, verb = verb, goal = goal, more = arguments[1], most = arguments[2] })
    game:play(0.3)
    bridge:remove()
    assert.equal("fell ungrounded", game:play(0.2):log(), verb)
  end
end)

test("one that only overhangs the new edge steps back, and a flyer or a driven body does not mind", function()
  local game = rig.new({}, { edition = 2 })
  local near, bat = game:spawn(nil, { at = { 9.8, 5 } }), game:spawn(nil, { at = { 15, 5 } })
  local driven = game:player(15, 8)
  bat:set_flying(true)
  game.world:add_pit(box(10, 0, 20, 10))
  assert.equal(0, #game:step():of "ungrounded")
  assert.near(9.5, near.position.x, 0.01)
  assert.same({ 15, 15 }, { bat.position.x, driven.position.x })
end)

test("one that lands where the floor has gone is ungrounded there", function()
  local level = { floors = { box(0, 0, 10, 10), box(14, 0, 30, 10) } }
  level.links = { { from = { 9, 5 }, to = { 15, 5 } } }
  local game, walker = rig.one(WALKER, { at = { 8, 5 }, goal = { 28, 5 } }, { edition = 2, level = level })
  game:play_until(function() return walker.position.x > 11 end)
  game.world:add_pit(box(13, 0, 20, 10))
  game:play(3)
  assert.same({ 1, 15 }, { #game:of "ungrounded", walker.position.x })
end)

test("a walker whose bridge goes before it gets there is told that its goal is unreachable", function()
  local game = rig.new({ it = WALKER }, { edition = 2, level = RIVER })
  local bridge = game.world:add_floor(BRIDGE)
  local walker = game:spawn("it", { at = { 2, 10 } })
  game:play(1)
  bridge:remove()
  game:play_until(function() return game:log() ~= "" end)
  assert.equal("unreachable", game:log())
  assert.near(14.5, walker.position.x, 0.01)
end)

test("a follow waits at the edge of what is loaded, and takes up the chase when the chunk comes", function()
  local chunk = { floors = { box(0, 0, 20, 20) } }
  local level = { floors = { box(0, 0, 20, 20), box(40, 0, 60, 20) } }
  for _, is_loaded in ipairs { true, false } do
    local game = rig.new({ it = WALKER }, { edition = 2, level = level })
    local prey = game:player(is_loaded and 45 or 30, 10)
    local chaser = game:spawn("it", { at = { 10, 10 }, verb = "follow", goal = prey, speed = 8 })
    assert.near(19.5, game:play(8) and chaser.position.x, 0.01)

    game.world:add_piece(chunk, { at = { 20, 0 } })
    game:play_until(function() return chaser:distance(prey) < 1.1 end, 6)
    assert.equal("", game:log())
  end
end)
