-- A guard that is slower, and sees less.
local skulk = require "skulk"

return skulk.behaviour {
  extends = require "guard",
  params = { notice = 8, lose = 10, speed = 3 },
}
