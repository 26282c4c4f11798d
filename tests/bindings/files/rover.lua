-- Wanders, by its own dice and the host's answers.
local skulk = require "skulk"

return skulk.behaviour {
  run = function(self)
    while true do
      self:wander(skulk.host.echo(3 + math.random(4)))
      skulk.wait(math.random() / 2)
    end
  end,
}
