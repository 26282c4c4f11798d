-- Carries out the `order` that it was spawned with, and then is Done.
local skulk = require "skulk"

local orders = {}

function orders.follow(self) self:follow(self.target) end
function orders.escort(self) self:escort(self.target, self.place) end
function orders.approach(self) self:move_to(self.target) end
function orders.flee(self) self:flee(self.target, 32) end
function orders.wander(self) self:wander(6) end

-- Takes a new radius in each step, until there are too many for each to get an exact mesh.
function orders.swell(self)
  while self.radius < 0.47 do
    self.radius = self.radius + 1 / 128
    skulk.wait()
  end
end

return skulk.behaviour {
  start = "Move",
  states = {
    Move = function(self)
      orders[self.order](self)
      return "Done"
    end,
    Done = {},
  },
}
