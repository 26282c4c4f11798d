-- Uses all that stock Lua would do differently from one process, or one platform, to the next.
local skulk = require "skulk"

return skulk.behaviour {
  run = function(self)
    local keys =
      { "north", "south", 2.5, true, {}, {}, self, print, math.min, math.max, skulk.wait, self.stop }
    for _, key in ipairs { skulk.vec(1, 2), skulk.vec(1, 2), skulk.when.hidden(), skulk.when.hidden() } do
      table.insert(keys, key)
    end
    local goals, lots = {}, {}
    for index, key in ipairs(keys) do
      goals[key], lots[index] = index, { math.random(3), index }
    end
    table.sort(lots, function(a, b) return a[1] < b[1] end)
    self.lots, self.trail = lots, tostring(next(goals))
    for key, index in pairs(goals) do
      self.trail = ("%s %s %d"):format(self.trail, key, index)
      self.sum = (self.sum or 0) + math.sin(index) * math.exp(index / 9) + math.log(index + math.atan(index))
      self:set_destination { 30 + 20 * math.cos(self.sum), 20 + index }
      skulk.wait(0.02)
    end
  end,
}
