-- The scene of actor.save, which was made after 75 steps of 1/60 s. Nothing in this folder may change.
local skulk = require "skulk"

return {
  edition = 2,
  level = { floors = { skulk.box(0, 0, 20, 10) } },
  scripts = ".",
  agents = { { behaviour = "actor", at = { 2, 5 }, speed = 4 } },
}
