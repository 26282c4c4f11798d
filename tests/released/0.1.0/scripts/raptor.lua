-- Waits for prey that no other raptor is after, and runs it down. Its events drive animation and sound.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = { tag = "Raptor", radius = 0, speed = 6, notice = 3, lose = 10, reaction = 0.1, bite = 0.1 },
  start = "Idle",
  states = {
    Idle = {
      enter = function(self)
        self:release()
        self:emit "idle"
      end,
      when.near("Prey", "notice", { claim = true }):go "Hunt",
    },
    Hunt = {
      run = function(self)
        wait(self.reaction)
        self:emit "run"
        if not self:move_to(self.target) then return "Idle" end
      end,
      when.within("bite"):go "Eat",
      when.beyond("lose"):go "Idle",
    },
    Eat = {
      final = true,
      enter = function(self)
        self:emit "eat"
        self.target:remove()
        self:remove()
      end,
    },
  },
}
