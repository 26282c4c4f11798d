-- Five thousand raiders march on a castle. Each weighs breaking its wall against walking round to the gate,
-- while sappers tunnel through the ridge and bridge the moat. Kills earn gold, which pays for what you
-- build at the mouse: Q a piece of wall, E a tower, T a ditch, which also cuts a bridge, and G burning oil.
local skulk = require "skulk"
local box = skulk.box

local WAVES, RAIDERS_IN_WAVE, SECONDS_BETWEEN_WAVES = 10, 500, 15
local WIDTH, BANNER = 200, { 100, 56 }

-- A moat guards the west, and a ridge with one pass the east.
local MOAT =
  { { 64, 14 }, { 70, 14 }, { 66, 40 }, { 66, 72 }, { 70, 98 }, { 64, 98 }, { 60, 72 }, { 60, 40 } }
local RIDGE = {
  { { 132, 8 }, { 139, 6 }, { 143, 26 }, { 141, 42 }, { 136, 45 }, { 133, 28 } },
  { { 136, 67 }, { 141, 70 }, { 143, 86 }, { 139, 106 }, { 132, 104 }, { 133, 84 } },
}

-- The curtain wall runs round the banner, and its gate stands open in the north.
local walls = {}
for step = 0, 9 do
  local x, y = 80 + 4 * step, 34 + 4 * step
  table.insert(walls, { 120, y })
  table.insert(walls, { 80, y + 4 })
  table.insert(walls, { x + 4, 74 })
  if step < 4 or step > 6 then table.insert(walls, { x, 34 }) end
end

local agents = {
  {
    behaviour = "castellan",
    at = { 100, 56 },
    walls_to_build = walls,
    towers_to_build = { { 88, 42 }, { 112, 42 }, { 88, 66 }, { 112, 66 } },
    sites = { { 112, 54 }, { 88, 54 }, { 92, 50 }, { 108, 50 }, { 92, 62 }, { 108, 62 }, { 100, 70 } },
  },
}

-- Waves come from the east and the west in turn, and those that march first camp nearest.
for wave = 0, WAVES - 1 do
  local function place(depth, y) return { wave % 2 == 0 and WIDTH - depth or depth, y } end
  local marches_at = wave * SECONDS_BETWEEN_WAVES
  for i = 0, RAIDERS_IN_WAVE - 1 do
    local at = place(40 - wave // 2 * 8 - i % 5 * 1.1 + math.random() * 0.3, 6 + i // 5 + math.random() * 0.3)
    table.insert(agents, { behaviour = "raider", at = at, banner = BANNER, marches_at = marches_at })
  end

  -- A sapper sets out well ahead of its wave.
  local at = place(50, ({ 30, 56, 88, 80, 22, 26, 98, 96, 12, 44 })[wave + 1])
  table.insert(agents, { behaviour = "sapper", at = at, banner = BANNER, marches_at = marches_at / 2 })
end

return {
  title = "The siege",
  edition = 2,
  scripts = "..",
  watch = true,
  seed = 1,
  level = { floors = { box(0, 0, WIDTH, 112) }, walls = RIDGE, pits = { MOAT } },
  agents = agents,
}
