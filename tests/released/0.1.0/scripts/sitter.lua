-- The three parts of a state: once on the way in, a loop, and once on the way out. It sits when it is told
-- to, by `agent:go "Sitting"` or the event "sit".
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = { tag = "Actor", speed = 2, fidget = 1 },
  start = "Standing",
  states = {
    Standing = { when.event("sit"):go "Sitting" },
    Sitting = {
      enter = function(self) self:log "sits down" end,
      run = function(self)
        while true do
          wait(self.fidget)
          self:log "fidgets"
        end
      end,
      exit = function(self) self:log "stands up" end,
      when.event("stand"):go "Standing",
    },
  },
}
