-- A soldier of the other faction, who is on the player's side.
local skulk = require "skulk"

return skulk.behaviour {
  extends = require "soldier",
  params = { tag = "Rebel", colours = "blue" },
  senses = { enemy = { tags = "Enemy", sight = "sight", hears = "shot", fill = "spot", fade = "forget" } },
}
