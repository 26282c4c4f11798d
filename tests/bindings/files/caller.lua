-- Calls whatever the host tells it to, and emits the results.
local skulk = require "skulk"

return skulk.behaviour {
  on = {
    call = function(self, call) self:emit("results", { skulk.host[call.name](call.first, call.second) }) end,
    open = function(self, door) self:emit("opened", { door:open(90) }) end,
    perform = function() return "Perform" end,
  },
  start = "Wait",
  states = {
    Wait = { skulk.when.near("Player", 1):go "Perform" },
    Perform = function(self)
      self:emit("played", self:act("wave", { seconds = 1.5 }))
      return "Wait"
    end,
  },
}
