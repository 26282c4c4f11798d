-- On levels that are drawn on a grid, bodies often stand exactly on an edge or a corner, where several faces
-- hold them. A load, and a change of the level, must find the same one in every copy of a game.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local CELLS, CELL_SIZE, BODIES = 4, 4, 4

local function random_crossing()
  return { CELL_SIZE * math.random(CELLS - 1), CELL_SIZE * math.random(CELLS - 1) }
end

local function random_cell(z)
  local x, y = CELL_SIZE * math.random(0, CELLS - 1), CELL_SIZE * math.random(0, CELLS - 1)
  return skulk.box(x, y, x + CELL_SIZE, y + CELL_SIZE, z)
end

---Cells that are level or slope, all within two rises of each other. One is mud, and one may have a roof.
local function random_terraces(rise)
  local floors = {}
  for west = 0, CELL_SIZE * (CELLS - 1), CELL_SIZE do
    for south = 0, CELL_SIZE * (CELLS - 1), CELL_SIZE do
      local east, north = west + CELL_SIZE, south + CELL_SIZE
      local near = rise * math.random(0, 2)
      local far = math.random(4) == 1 and rise * math.random(0, 2) or near
      local cell =
        { { west, south, near }, { east, south, near }, { east, north, far }, { west, north, far } }
      table.insert(floors, cell)
    end
  end

  if math.random(2) == 1 then table.insert(floors, random_cell(6)) end
  return { floors = floors, areas = { { name = "mud", shape = random_cell(), cost = 3 } } }
end

---Gives a function that does the same to any world: it gives an order, or changes the level.
local function random_move()
  local kind, id, goal = math.random(8), math.random(BODIES), random_crossing()
  local x, y = goal[1] + 1, goal[2] + 1
  local deck, mud_cost = random_cell(0.2 * math.random(0, 2)), math.random(2) == 1 and math.random(3)

  return function(world)
    if kind == 1 then world:add_obstacle(skulk.box(x, y, x + 1, y + 1)) end
    if kind == 2 then world:add_floor(deck) end
    if kind == 3 then world:set_cost("mud", mud_cost) end
    if kind > 3 then world:agent(id):set_destination(goal) end
    world:step(0.4)
  end
end

test("a load plays on as the game does, when bodies walk along the edges of steps", function()
  for seed = 1, rig.seed_count(60) do
    math.randomseed(seed)
    local options = { edition = 1 + seed % 2, level = random_terraces(seed % 5 == 0 and 0 or 0.2) }
    local played <close> = skulk.world(options)
    local loaded <close> = skulk.world(options)
    for _ = 1, BODIES do
      local body = played:spawn { at = random_crossing(), radius = 0.25 * math.random(0, 2), speed = 5 }
      if options.edition == 2 and math.random(3) == 1 then body:set_flying(true) end
    end

    for turn = 0, 23 do
      if turn % 3 == 0 then assert(loaded:load(played:save())) end
      local move = random_move()
      move(played)
      move(loaded)
      assert(played:hash() == loaded:hash(), ("seed %d, turn %d"):format(seed, turn))
    end
  end
end)

test("a load has the game's hash while a body is on a link over barred ground", function()
  local level = {
    floors = { skulk.box(0, 0, 20, 4) },
    areas = { { shape = skulk.box(8, 0, 12, 4), cost = false } },
    links = { { from = { 7, 2 }, to = { 13, 2 } } },
  }
  local played <close> = skulk.world { level = level }
  local loaded <close> = skulk.world { level = level }
  local body = played:spawn { at = { 5, 2 } }
  body:set_destination { 15, 2 }

  for step = 1, 50 do
    played:step(0.1)
    assert(loaded:load(played:save()))
    assert(played:hash() == loaded:hash(), "step " .. step)
  end
  assert(body:distance { 15, 2 } < 0.01)
end)
