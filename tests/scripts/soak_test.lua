-- Everything at once, for a long time: three simulated minutes, or SKULK_SOAK_HOURS.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local SECONDS = math.floor((tonumber(os.getenv "SKULK_SOAK_HOURS") or 0.05) * 3600)
local WALLS =
  { { 12, 0, 13, 10 }, { 12, 13, 13, 30 }, { 13, 18, 24, 19 }, { 27, 18, 40, 19 }, { 26, 5, 30, 9 } }
local ANNEX_X = 50 -- Where pieces are added, apart from the arena.
local ENEMIES = { "zombie", "guard", "mini-zombie", "stalker", "boss" }

-- Its count is a field, from which it finds its place again after a load.
local CLOCK = [[{ params = { ticks = 0 }, run = function(self)
  wait((self.ticks + 1) * 0.7 - self.world.time)
  while true do self.ticks = self.ticks + 1; self.at = self.world.time
    self.memory = collectgarbage "count"; wait(0.7) end
end }]]

local function distance_to_box(at, box)
  local dx, dy = math.max(box[1] - at.x, 0, at.x - box[3]), math.max(box[2] - at.y, 0, at.y - box[4])
  return math.sqrt(dx * dx + dy * dy)
end

local function check_bodies(r, crate, walls)
  for _, agent in ipairs(r.world:find()) do
    local at = agent.position
    if at and at.x < ANNEX_X and not agent.link then
      local clearance = math.min(at.x, at.y, 40 - at.x, 30 - at.y, distance_to_box(at, crate))
      for _, wall in ipairs(walls) do
        clearance = math.min(clearance, distance_to_box(at, wall))
      end
      assert(clearance >= agent.radius * 0.99, ("%s is in a wall at %s"):format(agent, at))
    end
  end
end

local function resident_kilobytes()
  collectgarbage()
  return tonumber(rig.read_file("/proc/self/status"):match "VmRSS:%s*(%d+)")
end

local function open_arena(edition)
  local walls = {}
  for index, wall in ipairs(WALLS) do
    walls[index] = skulk.box(table.unpack(wall))
  end
  local r = rig.new(
    { clock = CLOCK },
    { level = { floors = { skulk.box(0, 0, 40, 30) }, walls = walls }, seed = 4, edition = edition }
  )
  assert(os.execute(("cp scripts/*.lua '%s'"):format(r.scripts)))
  function r.on_event(event)
    if event.kind == "action" then r.world:finish(event.action) end
    if event.kind == "ungrounded" then event.agent:remove() end -- It falls.
    assert(event.kind ~= "error" or not event.agent, event.message)
  end
  r.allows_errors = true
  return r
end

local function keep_populated(world)
  local everybody = world:find()
  if #everybody > 30 then everybody[math.random(2, #everybody)]:remove() end
  local route = { world:random_point(1), world:random_point(1), world:random_point(1) }
  local behaviour = #world:find "Player" < 3 and "hero" or ENEMIES[math.random(#ENEMIES)]
  world:spawn { behaviour = behaviour, at = world:random_point(1), route = route, waypoints = route }
end

-- Edits of every kind. The one floor among them makes a breach in the last wall.
local function random_box(size)
  local x, y = math.random() * (40 - size), math.random() * (30 - size)
  return skulk.box(x, y, x + size, y + size)
end

local EDITS = {
  function(world) return world:add_floor(skulk.box(26, 6, 30, 6 + 2 * math.random() + 0.5)) end,
  function(world) return world:add_pit(random_box(2)) end,
  function(world) return world:add_area { name = "mud", shape = random_box(5), cost = math.random(2, 9) } end,
  function(world) return world:add_link { from = { 11, math.random(9) }, to = { 14, math.random(9) } } end,
  function(world)
    return world:add_piece({ floors = { skulk.box(0, 0, 4, 4) } }, { at = { ANNEX_X, math.random(20) } })
  end,
}

---Adds an edit, and removes the oldest once there are six. `ids` holds them from one call to the next.
local function edit_level(world, ids)
  table.insert(ids, EDITS[math.random(#EDITS)](world).id)
  if #ids > 6 then assert(world:edit(table.remove(ids, 1)):remove()) end
end

---Every other version has a typo. The others each have another number and another line.
local function edit_zombie(r, zombie, second)
  local is_good = second % 20 == 0
  local edited, count = zombie:gsub("self:face%(self.target%)", "self.version = " .. second .. " %0")
  assert(count == 1)
  rig.write_file(r.scripts .. "/zombie.lua", is_good and edited or zombie .. "oops " .. second)
  assert.equal(is_good, (r.world:reload()))
end

local function soak(edition, edits_level)
  math.randomseed(11)
  local r, zombie = open_arena(edition), rig.read_file "scripts/zombie.lua"
  local world, crate, edits = r.world, { 2, 2, 4, 4 }, {}
  local clock, obstacle = r:spawn("clock", { at = false }), world:add_obstacle(skulk.box(2, 2, 4, 4))
  local whole_walls = { table.unpack(WALLS, 1, edits_level and #WALLS - 1 or #WALLS) }
  r:spawn("zombie", { at = { 20, 10 } })

  -- Lua's count includes garbage, whose peaks depend on when the collector gets to it. So this takes the mean
  -- of each quarter, in KiB. The arena is still filling in the first.
  local means, resident = { 0, 0, 0, 0 }, nil
  for second = 1, SECONDS do
    keep_populated(world)
    if second % 3 == 0 then
      local x, y = math.random() * 37, math.random() * 27
      crate = { x, y, x + 1 + math.random() * 2, y + 1 + math.random() * 2 }
      assert(obstacle:move(skulk.box(table.unpack(crate))))
    end
    if edits_level and second % 2 == 0 then edit_level(world, edits) end
    if second % 10 == 0 then edit_zombie(r, zombie, second) end
    if second % 45 == 0 then assert(world:load(world:save())) end

    for _ = 1, 6 do
      check_bodies(r:step(10), crate, whole_walls)
    end
    r.events = {}
    assert.near(clock.ticks * 0.7, clock.at, 1.01 / 60)
    assert.is_true(world.time - clock.at < 0.7 + 1 / 60)

    local quarter = math.ceil(4 * second / SECONDS)
    means[quarter] = means[quarter] + clock.memory / (SECONDS / 4)
    if second == SECONDS // 2 then resident = resident_kilobytes() end
  end

  assert.near(SECONDS, world.time, 1e-6)
  assert(means[4] < means[2] * 1.15, ("Lua held %d KiB, then %d"):format(means[2] // 1, means[4] // 1))
  -- The sanitizer keeps freed memory back.
  if os.getenv "SKULK_BUILD" == "build" then assert.near(resident, resident_kilobytes(), 2048) end
  world:close()
end

describe("through spawns, deaths, reloads and loads, memory is flat and no body is in a wall", function()
  test("in edition 1", function() soak(1, false) end)
  test("in edition 2, on a level that is edited", function() soak(2, true) end)
end)
