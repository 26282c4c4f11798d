-- Walks to its `goal` in a track, and then rests until it hears a bell.
local skulk = require "skulk"
local when = skulk.when

return skulk.behaviour {
  on = { note = function(self) self.target:send("note", { word = "relayed" }) end },
  start = "Walk",
  states = {
    Walk = function(self)
      self:move_to(self.goal)
      return "Rest"
    end,
    Rest = { when.hears("bell"):go "Done" },
    Done = { final = true },
  },
}
