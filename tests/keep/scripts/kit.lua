-- What the behaviours of this folder share: a class, a counter, and helpers that wait.
local skulk = require "skulk"
local kit = { calls = 0 }

local Purse = {}
Purse.__index = Purse
function Purse:add(amount)
  self.coins = self.coins + amount
  skulk.wait(0.05)
  return self.coins
end
function kit.purse() return setmetatable({ coins = 0 }, Purse) end

local last_ticket = 0
function kit.ticket()
  last_ticket, kit.calls = last_ticket + 1, kit.calls + 1
  return last_ticket
end

function kit.closer(self, name)
  return setmetatable({}, { __close = function() self:emit("closed", name) end })
end

function kit.relay(depth, ...)
  if depth == 0 then return skulk.wait(0.07), ... end
  return select("#", ...), kit.relay(depth - 1, depth, ...)
end

return kit
