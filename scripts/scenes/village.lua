-- Villagers who work, drink, eat and rest as their needs say. One at a time draws water, two at a time buy
-- bread, and a bench seats two. Q shouts, and E rings for dinner.
local skulk = require "skulk"
local box = skulk.box

local VILLAGERS = 14

-- Stalls and benches are agents with no behaviour. A field named after a slot is that slot's capacity.
local agents = {
  { tag = "Well", at = { 14, 17 }, facing = { 1, 0 }, radius = 1, seconds = 3.5 },
  { tag = "Bakery", at = { 12, 7.5 }, facing = { 1, 0.25 }, radius = 0.8, seconds = 5, counter = 2 },
  { tag = "Bench", at = { 7, 13 }, facing = { 1, 0 }, radius = 0, seat = 2 },
  { tag = "Bench", at = { 7, 19 }, facing = { 1, 0 }, radius = 0, seat = 2 },
}
for _, fixture in ipairs(agents) do
  fixture.speed, fixture.colours = 0, "grey"
end

local round = { { 12, 22 }, { 14, 11 }, { 30, 10 }, { 28, 22 } }
table.insert(agents, { behaviour = "crier", at = { 24, 23 }, route = round })

-- Each starts the day with other needs.
for i = 1, VILLAGERS do
  local plot = { 35 + i % 3 * 3.5, 3 + i * 1.75 }
  table.insert(agents, {
    behaviour = "villager",
    at = { 20 + i % 4 * 3, 12 + i // 4 * 3 },
    plot = plot,
    thirst = i * 5 % VILLAGERS / VILLAGERS,
    hunger = i * 3 % VILLAGERS / VILLAGERS * 0.8,
    fatigue = i * 9 % VILLAGERS / VILLAGERS,
  })
end

return {
  title = "The village",
  edition = 2,
  scripts = "..",
  watch = true,
  seed = 1,
  level = {
    floors = { box(0, 0, 46, 31) },
    walls = {
      box(3, 2, 11, 9), -- The bakery.
      box(16, 1, 22, 5.5),
      box(24, 1, 30, 5.5),
      box(1, 11, 5.5, 21),
      box(4, 24, 12, 29),
      box(16, 25, 23, 30),
      box(25, 25, 30, 29),
    },
    areas = {
      { name = "field", shape = box(33, 2, 45, 29), cost = 1.5 },
      { name = "bench", shape = box(6, 11.5, 8, 14.5) },
      { name = "bench", shape = box(6, 17.5, 8, 20.5) },
    },
  },
  agents = agents,
}
