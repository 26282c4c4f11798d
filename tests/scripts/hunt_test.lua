-- The whole job at once: a horde hunts a walking hero across a real level, through a reload.
local rig = require "tests.lua.rig"

local MAP = "../shared/data/maps/den520d.map"

local function read_rows()
  local rows = {}
  for line in io.lines(MAP) do
    rows[#rows + 1] = line
  end
  return table.move(rows, 5, #rows, 0, {})
end

---How far a body of radius 0.5 reaches into the grid's walls.
local function depth_in_wall(rows, x, y)
  local depth = 0
  for cy = math.floor(y - 0.5), math.floor(y + 0.5) do
    for cx = math.floor(x - 0.5), math.floor(x + 0.5) do
      if (rows[cy] or ""):byte(cx + 1) ~= 46 then
        local dx, dy = math.max(cx - x, 0, x - cx - 1), math.max(cy - y, 0, y - cy - 1)
        depth = math.max(depth, 0.5 - math.sqrt(dx * dx + dy * dy))
      end
    end
  end
  return depth
end

local function world_with_zombie()
  local r = rig.new({}, { level = MAP, seed = 5 })
  rig.write_file(r.scripts .. "/zombie.lua", rig.read_file "scripts/zombie.lua")
  return r
end

local file = io.open(MAP)
if not (file and file:close()) then return pending "the hunt on den520d needs ../shared" end

test("500 zombies hunt a walking hero for 60 s, obey a reload halfway, and are never in a wall", function()
  local r, rows, zombies = world_with_zombie(), read_rows(), {}
  local world = r.world
  local hero = world:spawn { at = world:random_point(0.5), tag = "Player", speed = 5 }
  for i = 1, 500 do
    zombies[i] = r:spawn("zombie", { at = world:random_point(0.5) })
  end
  local function count_idle()
    local idle = 0
    for _, zombie in ipairs(zombies) do
      idle = idle + (zombie.state == "Idle" and 1 or 0)
    end
    return idle
  end
  for tenth = 0, 599 do
    if tenth % 100 == 0 then hero:set_destination(world:random_point(0.5)) end
    if tenth == 300 then
      assert.is_true(count_idle() > 400 and count_idle() < 500)
      local text = rig
        .read_file("scripts/zombie.lua")
        :gsub("notice = 10", "notice = 400")
        :gsub("lose = 15", "lose = 400")
      rig.write_file(r.scripts .. "/zombie.lua", text)
      assert(world:reload())
      r:step()
      assert.equal(0, count_idle())
    end
    r:step(6)
    for _, zombie in ipairs(zombies) do
      assert(depth_in_wall(rows, zombie.position:unpack()) <= 0.005)
    end
  end
  assert.is_true(#r:of("message", "hit") > 0)
end)

test("a zombie set across the map arrives and attacks, in about the time of the shortest path", function()
  local r, from, to, length = world_with_zombie(), nil, nil, 0
  for line in io.lines((MAP:gsub("%.map$", ".paths"))) do
    local x1, y1, x2, y2, shortest = assert(load("return " .. line:gsub(" ", ",")))()
    if shortest > length then
      from, to, length = { x1, y1 }, { x2, y2 }, shortest
    end
  end
  r.world:spawn { at = to, tag = "Player" }
  local zombie = r:spawn("zombie", { at = from, notice = 1000, lose = 1000, rage = 1 })
  local seconds = r:play_until(function() return zombie.state == "Attack" end, 200)
  assert.near(1.02, seconds * 3 / length, 0.03)
  assert.equal(1, #r:step():of("message", "hit"))
end)
