-- At the save, it stands in a race, in a protected call, in the second round of a loop over a table.
local skulk = require "skulk"

local Ledger = {}
Ledger.__index = Ledger

function Ledger:add(amount) self.total = self.total + amount end

local function walk(self, ledger, ...)
  local goal = { ... }
  local _ <close> = setmetatable({}, { __close = function() ledger:add(100) end })
  skulk.race(function() self:move_to(goal) end, function()
    while true do
      skulk.wait(60)
    end
  end)
end

return skulk.behaviour {
  run = function(self)
    local ledger = setmetatable({ total = 0 }, Ledger)
    local next_number = coroutine.wrap(function()
      for number = 1, 9 do
        coroutine.yield(number)
      end
    end)

    self:log "bow"
    for _, x in ipairs { 3, 17, 10 } do
      ledger:add(next_number())
      assert(pcall(walk, self, ledger, x, 5))
      self:log(("%d at %.0f"):format(ledger.total, self.position.x))
    end
  end,
}
