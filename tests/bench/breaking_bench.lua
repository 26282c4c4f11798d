-- Attackers all round a castle weigh breaking its wall against walking to its gate: how long they take to
-- decide, and what a step and a `world:path` cost meanwhile.
local skulk = require "skulk"

local RADIUS, RATE, KEEP = 0.4, 60, { 150, 150 }
local SAMPLED, MOST_SECONDS = 100, 60

---A square wall of 80 a side, in pieces of `size`, with a gate in the west.
local function build_castle(world, size)
  local pieces = 0
  for along = 110, 190 - size, size do
    local sides = {
      skulk.box(along, 109, along + size, 110),
      skulk.box(along, 190, along + size, 191),
      skulk.box(190, along, 191, along + size),
      (along < 146 or along >= 154) and skulk.box(109, along, 110, along + size) or nil,
    }
    for _, shape in ipairs(sides) do
      world:add_obstacle(shape, { cost = 60 })
      pieces = pieces + 1
    end
  end
  return pieces
end

---How far a body would walk on its cheapest path: to the keep, or to about the first piece that it breaks.
local function best_walk(world, body)
  local path = world:path(body.position, KEEP, { radius = RADIUS })
  if #path.obstacles == 0 then return path.length, false end

  local walked = 0
  for i = 2, #path do
    local stop = world:sweep(path[i - 1], path[i], RADIUS * 0.95)
    walked = walked + ((stop or path[i]) - path[i - 1]):length()
    if stop then break end
  end
  return walked, true
end

local function measure(attackers, size)
  local world = skulk.world { edition = 2, level = { floors = { skulk.box(0, 0, 300, 300) } } }
  local pieces = build_castle(world, size)
  world:prepare_paths(RADIUS)

  -- They all but stand, so that each one's best walk stays the same.
  local bodies = {}
  for i = 1, attackers do
    local angle, distance = i * 2.39996, 70 + 70 * i / attackers
    local at = { 150 + distance * math.cos(angle), 150 + distance * math.sin(angle) }
    bodies[i] = world:spawn { at = at, radius = RADIUS, speed = 0.001 }
    bodies[i]:set_destination(KEEP)
  end

  local wanted, breakers, started = {}, 0, os.clock()
  for i = 1, SAMPLED do
    local body = bodies[i * attackers // SAMPLED]
    local walk, breaks = best_walk(world, body)
    wanted[body], breakers = walk, breakers + (breaks and 1 or 0)
  end
  local path_time = (os.clock() - started) / SAMPLED

  local times, undecided = {}, SAMPLED
  while undecided > 0 and world.time < MOST_SECONDS do
    started = os.clock()
    world:step(1 / RATE)
    times[#times + 1] = os.clock() - started

    undecided = 0
    for body, walk in pairs(wanted) do
      if math.abs(body.remaining - walk) > 1 then undecided = undecided + 1 end
    end
  end

  table.sort(times)
  local median, worst = times[#times // 2 + 1] * 1e3, times[math.ceil(#times * 0.99)] * 1e3
  local row = "| %9d | %6d | %12d%% | %9.1f | %9d | %6.2f | %5.2f | %10.1f |"
  print(row:format(attackers, pieces, breakers, world.time, undecided, median, worst, path_time * 1e3))
end

print "| attackers | pieces | break through | seconds   | undecided | median | 99%   | world:path |"
print "|---|---|---|---|---|---|---|---|"
measure(500, 8)
measure(5000, 8)
measure(5000, 2)
