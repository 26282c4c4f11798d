-- A host in stock Lua 5.4. Run it in this folder: lua5.4 stock.lua
local skulk = require "skulk"

local world = skulk.world { edition = 2, level = "yard.map", scripts = ".", seed = 1 }
local hero = world:spawn { at = { 3, 6 }, tag = "Player", speed = 2 }
world:spawn { at = { 17, 6 }, behaviour = "brute" }
hero:set_destination { 3, 2 }

local health = 30
while health > 0 and world.time < 30 do
  world:step(1 / 60)
  for _, event in ipairs(world:events()) do
    if event.kind == "state" then
      print(("%5.2f s: the brute enters %s"):format(event.time, event.to))
    elseif event.kind == "action" then
      world:finish(event.action)
    elseif event.kind == "message" then
      health = health - event.data.damage
      print(("%5.2f s: the hero has %d health"):format(event.time, health))
    elseif event.kind == "error" then
      error(event.message)
    end
  end
end
