-- The enemy of the hosts in this folder: it chases the player, and has the host play each swing.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = { speed = 3, radius = 0.4, notice = 30, reach = 1.5, leave = 2, swing = 0.5, cooldown = 0.5 },
  start = "Idle",
  states = {
    Idle = { when.near("Player", "notice"):go "Chase" },
    Chase = {
      run = function(self) self:follow(self.target) end,
      when.within("reach"):go "Attack",
    },
    Attack = {
      run = function(self)
        while true do
          self:face(self.target)
          if self:act("swing", { seconds = self.swing }) then self.target:send("hit", { damage = 10 }) end
          wait(self.cooldown)
        end
      end,
      when.beyond("leave"):go "Chase",
    },
  },
}
