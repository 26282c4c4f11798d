-- Bodies on links, bodies that chase, and bodies that are trapped, as scripts and hosts see them.
local skulk = require "skulk"
local rig = require "tests.lua.rig"
local box = skulk.box

---Two islands, joined by one link with these keys.
local function islands(link, scripts)
  link.from, link.to = { 9, 5 }, { 15, 5 }
  local floors = { box(0, 0, 10, 10), box(14, 0, 30, 10) }
  return rig.new(scripts, { level = { floors = floors, links = { link } } })
end

---Plays until the host is asked to play a link, and gives that action.
local function until_asked(r)
  r:play_until(function() return #r:of "action" > 0 end, 5)
  return r:of("action")[1].action
end

test("a body that has begun a link lands before a new goal counts", function()
  local r = islands { action = "leap", both_ways = true }
  local body = r.world:spawn { at = { 6, 5 } }
  body:set_destination { 28, 5 }
  local action = until_asked(r)
  for _, goal in ipairs { { 28, 5 }, { 1, 1 }, { 20, 9 } } do
    body:set_destination(goal)
    r:play(0.3)
  end
  assert.equal(0, #r:of "cancelled")

  r.world:finish(action)
  r:play(5)
  assert.equal(1, #r:of "action")
  assert.near(0, body.position:distance { 20, 9 }, 1e-5)
end)

test("it lands across a change of state too, and the move that it was making is over", function()
  local r = islands({ action = "leap" }, {
    it = [[{ start = "Go", states = {
      Go = { when.event("halt"):go "Idle", run = function(self) self:move_to { 28, 5 } end },
      Idle = {},
    } }]],
  })
  local body = r:spawn("it", { at = { 6, 5 } })
  local action = until_asked(r)
  body:send "halt"
  r:play(1)
  assert.equal("Idle", body.state)
  assert.equal(0, #r:of "cancelled")

  r.world:finish(action)
  r:play(2)
  assert.near(0, body.position:distance { 15, 5 }, 0.01)
end)

test("stop, teleport and removal cancel a link at once", function()
  for verb, argument in pairs { stop = false, teleport = { 2, 2 }, remove = false } do
    local r = islands { action = "leap" }
    local body = r.world:spawn { at = { 6, 5 } }
    body:set_destination { 28, 5 }
    local action = until_asked(r)
    if argument then body[verb](body, argument) else body[verb](body) end
    r:step()
    assert.equal(tostring(action), r:joined("cancelled", "action"), verb)
  end
end)

test("giving the same goal again and again changes nothing for the body", function()
  local ends = {}
  for _, repeats in ipairs { false, true } do
    local r = islands {}
    local body = r.world:spawn { at = { 2, 2 } }
    for step = 1, 300 do
      if step == 1 or repeats then body:set_destination { 28, 8 } end
      r:step()
    end
    ends[#ends + 1] = body.position
  end
  assert.equal(ends[1], ends[2])
end)

test("no more bodies are on a link than its capacity, and the rest wait and then cross", function()
  for capacity = 1, 2 do
    local r = islands { capacity = capacity, both_ways = true }
    local bodies = {}
    for i = 1, 8 do
      local from, to = i <= 6 and 2 or 25, i <= 6 and 25 or 2
      bodies[i] = r.world:spawn { at = { from, i + 0.5 }, radius = 0.4 }
      bodies[i]:set_destination { to, i + 0.5 }
    end

    local most = 0
    r:play_until(function()
      local over_the_gap = 0
      for _, body in ipairs(bodies) do
        if body.position.x > 10 and body.position.x < 14 then over_the_gap = over_the_gap + 1 end
      end
      most = math.max(most, over_the_gap)
      if r.world.time > 4 and r.world.time < 4.1 then r.world:load(r.world:save()) end
      return #r:of "arrived" == #bodies
    end, 60)
    assert.equal(capacity, most)
    assert.equal("", (r:joined("arrived", "reason"):gsub("nil", ""):gsub(" ", "")))
  end
end)

test("a capacity is a whole number from 1 up", function()
  rig.raises(function() islands { capacity = 0.5 } end, "capacity", "whole number")
end)

test("a path names the link that leads from each point", function()
  for _, name in ipairs { "bridge", false } do
    local path = islands({ name = name or nil }).world:path({ 1, 1 }, { 28, 8 })
    assert.same({ [2] = name or "" }, path.links)
    assert.equal(9, path[2].x)
  end
  assert.same({}, islands({}).world:path({ 1, 1 }, { 8, 8 }).links)
end)

test("a driven body is led up and down links of any slope", function()
  for _, run in ipairs { 0, 0.2, 3 } do
    local level = {
      floors = { box(0, 0, 10, 10, 0), box(0, 0, 10, 10, 4) },
      links = { { from = { 5, 5, 0 }, to = { 5 + run, 5, 4 }, both_ways = true } },
    }
    local r = rig.new(nil, { level = level })
    local body = r.world:spawn { at = { 2, 5, 0 }, driven = true }
    for trip, goal in ipairs { { 8, 8, 4 }, { 1, 1, 0 } } do
      body:set_destination(goal)
      r:play_until(function()
        body:set_position(body.position + body.desired_velocity / r.rate)
        return #r:of "arrived" == trip
      end, 10)
      assert.near(0, body.position:distance(goal), 0.2)
    end
  end
end)

test("a faster chaser heads a runner off, and its move ends on contact", function()
  -- The times are those of a straight run to where the two can first touch, and a second for getting going.
  for _, case in ipairs { { at = { 4, 50 }, seconds = 6 }, { at = { 25, 35 }, seconds = 4.2 } } do
    for _, rate in ipairs { 20, 240 } do
      local r = rig.new { wolf = "{ run = function(self) self.caught = self:move_to(self.target) end }" }
      r.rate = rate
      local hare = r.world:spawn { at = { 10, 50 }, speed = 5 }
      local wolf = r:spawn("wolf", { at = case.at, speed = 6, target = hare })
      hare:set_destination { 99, 50 }
      r:play_until(function() return wolf.caught end, case.seconds)
      assert.near(1, wolf.position:distance(hare.position), 2 * 5 / rate)
    end
  end
end)

test("a trapped body stays, its host and behaviour are told once, and it goes on when free", function()
  local level = { floors = { box(0, 0, 3, 3), box(3.2, 0, 20, 20) } }
  local r = rig.new({
    it = [[{ start = "Free", states = { Free = { when.event("trapped"):go "Stuck" }, Stuck = {} } }]],
  }, { level = level })
  local body = r:spawn("it", { at = { 2, 2 } })
  local crate = r.world:add_obstacle(box(-1, -1, 3.1, 4))
  for step = 1, 30 do
    crate:move(box(-1, -1, 3.1, 4 + step / 100))
    r:step()
  end
  assert.equal(1, #r:of "trapped")
  assert.equal("Stuck", body.state)
  assert.near(0, body.position:distance { 2, 2 }, 0)

  crate:move(box(1.5, -1, 3.1, 4))
  r:play(0.2)
  assert.near(1, body.position.x, 0.02)
end)
