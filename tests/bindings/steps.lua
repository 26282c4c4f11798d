-- Reads the steps of cases.lua.
local steps = {}

--- What a step does: the name of its object, "call", "get" or "set", and the name of the method or field.
---@param step table
---@return string object, string verb, string name
function steps.parse(step)
  local object, mark, name, equals = step[1]:match "^(%w+)([:.])([^=]+)(=?)$"
  return object, mark == ":" and "call" or equals == "=" and "set" or "get", name
end

return steps
