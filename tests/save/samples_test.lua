-- Saves that Skulk 0.1.0 wrote, as a host sees them: each opens to the same world, which plays on to its end.
-- Nothing here depends on how bodies are steered, so these tests stay as they are when that changes.
local rig = require "tests.lua.rig"
local samples = require "tests.save.version-1.scenes"
local skulk = require "skulk"

local FOLDER = "tests/save/version-1/"

local function open_sample(name, step)
  local r = setmetatable({ world = samples.empty_world(samples.scenes[name]), events = {}, rate = 60 }, rig)
  assert(r.world:load(rig.read_file(("%s%s-%d.save"):format(FOLDER, name, step))))
  return r
end

---The records of a sample's listing, by kind. Each maps its members' names to their text, and has the records
---that are indented under it, by kind too.
local function read_listing(name, step)
  local listing, parent = {}, nil
  for line in io.lines(("%s%s-%d.txt"):format(FOLDER, name, step)) do
    local indent, kind, words = line:match "^( *)(%S+)(.*)"
    local record = {}
    for member, text in words:gmatch "([^ =]+)=?(%S*)" do
      record[member] = text
    end

    local holder = indent == "" and listing or parent.parts
    holder[kind] = holder[kind] or {}
    table.insert(holder[kind], record)
    if indent == "" then
      record.parts, parent = {}, record
    end
  end
  return listing
end

-- A listing leaves out what is 0.
local function number(text) return tonumber(text or 0) end

local function assert_vector(text, height, vector, is_y_up)
  local x, y, z = (text or "0,0"):match "^([^,]+),([^,]+),?(.*)$"
  x, y, z = tonumber(x), tonumber(y), tonumber(z) or height
  assert.near(0, vector:distance(is_y_up and { x, z, y } or { x, y, z }), 1e-6)
end

local TRAITS = { "radius", "height", "speed", "acceleration", "turn_rate", "stop_distance", "priority" }

local function check_body(agent, body, is_y_up)
  local traits = body.parts.traits[1]
  if traits.driven then
    assert_vector(body.parts.presence[1].at, number(body["driven.z"]), agent.position, is_y_up)
  else
    assert_vector(body["spot.at"], 0, agent.position, is_y_up)
  end
  assert_vector(body.velocity, number(body.climb), agent.velocity, is_y_up)
  assert_vector(body.facing, 0, agent.facing, is_y_up)

  assert.equal(traits.driven ~= nil, agent.driven)
  for _, name in ipairs(TRAITS) do
    assert.equal(number(traits[name]), agent[name], name)
  end
end

local function check_world(world, listing, is_y_up)
  assert.equal(number(listing.world[1].time), world.time)

  local bodies, living = {}, 0
  for _, body in ipairs(listing.body) do
    bodies[number(body.slot)] = body
  end

  for _, saved in ipairs(listing.agent) do
    local agent = world:agent(number(saved.serial))
    assert.equal(saved.exists ~= nil, agent ~= nil)
    if agent then
      living = living + 1
      assert.same({ saved.behaviour, saved.state, saved.tag }, { agent.behaviour, agent.state, agent.tag })
      assert.equal(number(saved["target.serial"]), agent.target and agent.target.id or 0)

      local body = bodies[number(saved.slot)]
      assert.equal(body ~= nil, agent.position ~= nil)
      if body then check_body(agent, body, is_y_up) end
    end
  end
  assert.equal(living, #world:find())
end

---Plays until each agent that has a `goal` has been within `slack` of it.
local function play_until_all_arrive(r, slack)
  local walking = {}
  for _, agent in ipairs(r.world:find()) do
    if agent.goal then walking[agent] = true end
  end
  assert.is_not_nil(next(walking))

  r:play_until(function()
    for agent in pairs(walking) do
      if agent:distance(agent.goal) <= slack then walking[agent] = nil end
    end
    return next(walking) == nil
  end, 90)
end

local function the(r, tag) return assert(r.world:find(tag)[1]) end

-- What must come of each scene after a load.
local endings = {}

function endings.door(r) play_until_all_arrive(r, 0.5) end
function endings.walker(r) play_until_all_arrive(r, 0.05) end

function endings.queue(r)
  assert.is_truthy(r.world:raycast({ 10, 4 }, { 20, 4 }))
  play_until_all_arrive(r, 0.05)
end

function endings.ring(r)
  local player = the(r, "Player")
  player:set_position { 10, 6 }
  r:play_until(function() return #r.world:within(player.position, 4) == 16 end, 60)
end

function endings.links(r)
  local leapers = {}
  function r.on_event(event)
    if event.kind ~= "action" then return end
    leapers[event.agent.id] = event.name
    r.world:finish(event.action)
  end

  -- The mud is 3 wide, and costs what it was last set to.
  assert.near(11, r.world:path({ 2, 5 }, { 7, 5 }).cost, 1e-6)
  play_until_all_arrive(r, 0.05)
  assert.same({ [2] = "leap", [3] = "leap" }, leapers)

  local escort = r:play(3).world:agent(5)
  assert.is_true(escort:distance(escort.target) < 2)
end

function endings.groups(r)
  local leader, cart = the(r, "Leader"), the(r, "Cart")
  local left, right = r.world:agent(3), r.world:agent(2)
  local wanderer, coward, admirer = r.world:agent(8), r.world:agent(9), r.world:agent(10)
  local furthest_flight, bats_to_come = 0, r.world:find "Bat"
  assert.equal(4, #bats_to_come)
  for _ = 1, 40 * 60 do
    cart:set_position(cart.position + cart.desired_velocity / 60)
    r:step()
    furthest_flight = math.max(furthest_flight, coward:distance(leader))

    -- A bat that has arrived is drawn off again by its swarm.
    for i = #bats_to_come, 1, -1 do
      if bats_to_come[i]:distance(bats_to_come[i].goal) < 0.6 then table.remove(bats_to_come, i) end
    end
  end

  assert.near(0, leader:distance(leader.goal), 0.5)
  assert.near(0, cart:distance(cart.goal), 0.5)
  assert.near(3, left:distance(right), 0.3)
  assert.is_true(left:distance(leader) < 2.5 and left.position.y > right.position.y)
  assert.same({}, bats_to_come)

  assert.same({ "Done", "Done", "Done" }, { wanderer.state, coward.state, admirer.state })
  assert.is_true(furthest_flight >= 32)
  assert.is_true(admirer:distance(leader) < 3)
  assert.near(0, the(r, "Statue").facing:distance { -0.6, 0.8, 0 }, 0.001)
  assert.near(0, the(r, "Ghost").position:distance { 42, 38, 3 }, 1e-9)
end

function endings.obstacles(r)
  local world = r.world
  assert.is_nil(world:raycast({ 0.5, 1.5 }, { 3, 1.5 }))
  assert.near(20, world:raycast({ 18, 15 }, { 24, 15 }).x, 0.001)
  assert.near(4.5, world:raycast({ 1, 16.5 }, { 9, 16.5 }).x, 0.001)
  assert.equal(4, world:add_obstacle(skulk.box(27, 17, 28, 18)).id)

  play_until_all_arrive(r, 0.05)
  assert.is_true(world:obstacle(2):remove())
  assert.is_nil(world:raycast({ 18, 15 }, { 24, 15 }))
end

function endings.press(r)
  play_until_all_arrive(r, 0.05)

  -- The hound comes to the edge of its floor, as near to the player as it can.
  local hound, player = the(r, "Hound"), the(r, "Player")
  player:set_position { 44, 10 }
  r:play_until(function() return hound:distance { 19.5, 10 } < 2 end)
end

function endings.scripts(r)
  local keeper, prey, courier, finished, listener, clumsy, mourner, bystander = table.unpack(r.world:find())
  assert.same({ "rope", coins = 3, open = false }, keeper.bag)
  assert.same({ prey, skulk.vec(25, 20, 0) }, { keeper.cause, keeper.last_seen })
  assert.same({ false, false }, { bystander:claim(prey), bystander:claim(courier) })
  assert.is_false(finished:go "Rest")

  local lost = mourner.lost
  assert.same({ 0.5, true }, { mourner.weight, mourner.is_sad })
  assert.same({ false, 7, "ouch" }, { lost.exists, lost.id, lost.words })
  assert.same({ "Fallen", "Move" }, { lost.tag, lost.state })
  assert.near(0, lost.position:distance { 5.5938, 5.2644, 0 }, 0.001)
  assert.equal(11, r.world:spawn({}).id)

  -- The messages arrive in the next step, and a load gives a faulted agent another try.
  clumsy.careful = true
  local notes = r:step():of("emit", "noted")
  assert.same({ { word = "relayed", from = courier }, { word = "direct" } }, { notes[1].data, notes[2].data })
  assert.equal("Done", listener.state)
  assert.equal("Bow", r:step() and clumsy.state)

  -- The keeper entered its state in the first step, and reports two seconds after that.
  r:play_until(function() return #r:of("emit", "report") > 0 end)
  local report = r:of("emit", "report")[1]
  assert.near(2 + 1 / 60, report.time, 0.02)
  assert.same({
    is_shared = true,
    is_circular = true,
    has_agent_key = true,
    has_world = true,
    has_long_text = true,
    removed_door = true,
    numbers = { 20, 1 << 62, 0.1 },
  }, report.data)

  play_until_all_arrive(r, 0.05)
  assert.equal("Rest", r:play(1) and courier.state)
end

local names = {}
for name in pairs(samples.scenes) do
  table.insert(names, name)
end
table.sort(names)

for _, name in ipairs(names) do
  local scene = samples.scenes[name]
  for _, step in ipairs(scene.saved_at) do
    test(("the sample %s-%d opens to the world that was saved"):format(name, step), function()
      check_world(open_sample(name, step).world, read_listing(name, step), scene.level.up == "y")
    end)

    test(("the sample %s-%d plays on to its end"):format(name, step), function()
      endings[name](open_sample(name, step))
    end)
  end
end

-- A reader that gave other shapes for the same file would shut out every save that was made on it.
test("saves of format version 1 still know their levels' files", function()
  for _, path in ipairs(samples.level_files) do
    local world <close> = skulk.world { level = "tests/fuzz/seeds/" .. path }
    assert(world:load(rig.read_file(("%sempty-%s.save"):format(FOLDER, path:match "[^/]+$"))))
  end
end)
