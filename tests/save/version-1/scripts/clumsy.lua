-- Faults in its first step, unless it is `careful`.
local skulk = require "skulk"

return skulk.behaviour {
  start = "Juggle",
  states = {
    Juggle = function(self)
      assert(self.careful, "dropped it")
      return "Bow"
    end,
    Bow = {},
  },
}
