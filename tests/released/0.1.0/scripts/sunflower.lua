-- Sets prey down one by one, as a sunflower sets its seeds: each a golden angle further round, and further
-- out.
local skulk = require "skulk"

return skulk.behaviour {
  params = { centre = { 0, 0 }, count = 300, angle = 137.5, spread = 1, interval = 0.02, placed = 0 },
  run = function(self)
    while self.placed < self.count do
      local offset = skulk.vec(self.spread * math.sqrt(self.placed), 0):rotated(self.angle * self.placed)
      self.world:spawn { at = offset + self.centre, tag = "Prey", radius = 0 }
      self.placed = self.placed + 1
      skulk.wait(self.interval)
    end
  end,
}
