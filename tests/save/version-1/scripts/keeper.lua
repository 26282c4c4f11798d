-- Claims the prey that it sees, keeps tables that are shared and circular, and reports on them later.
local skulk = require "skulk"
local when = skulk.when

local function take_stock(self)
  local shared = { at = self.position, long = ("x"):rep(80), big = 1 << 62, tenth = 0.1, world = self.world }
  shared.itself, shared[self.target], shared.same, shared.no = shared, true, shared.long, false
  self.first, self.second = shared, { shared }
  self.door = self.world:add_obstacle(skulk.box(10, 10, 12, 12))
end

local function report(self)
  local shared = self.first
  self:emit("report", {
    is_shared = shared == self.second[1],
    is_circular = shared.itself == shared,
    has_agent_key = shared[self.target],
    has_world = shared.world == self.world,
    has_long_text = #shared.long == 80 and shared.same == shared.long,
    removed_door = self.door:remove(),
    numbers = { shared.at.x, shared.big, shared.tenth },
  })
end

return skulk.behaviour {
  params = { tag = "Keeper" },
  on = { note = function(self, data, from) self:emit("noted", { word = data.word, from = from }) end },
  start = "Idle",
  states = {
    Idle = { when.sees("Prey", 9, { claim = true }):go "Keep" },
    Keep = {
      enter = take_stock,
      start = "Wait",
      states = { Wait = { when.after(2):go "Report" }, Report = report },
    },
  },
}
