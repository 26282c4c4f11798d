-- Writes the table that describes a world as Lua's source, for the library's own Lua to read.
local check = require "skulk.check"
local vector = require "skulk.vector"

local DEEPEST_TABLE = 16

--- Seventeen digits read back as exactly the same number.
---@param number number
---@return string
local function serialise_number(number)
  if check.is_finite(number) then return ("%.17g"):format(number) end
  if number > 0 then return "1/0" end
  if number < 0 then return "-1/0" end
  return "0/0"
end

--- Gives an expression for the value, or raises an error if it is no plain data.
---@param value any
---@param depth integer? How many tables are around it.
---@return string
local function serialise(value, depth)
  depth = depth or 0
  local kind = type(value)
  if kind == "string" then return ("%q"):format(value) end
  if kind == "boolean" then return tostring(value) end
  if kind == "number" then return serialise_number(value) end
  if kind ~= "table" or depth > DEEPEST_TABLE then
    error(("the world's table holds a %s that is no plain data"):format(kind), 0)
  end

  if vector.is(value) then value = { value:unpack() } end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = ("[%s]=%s"):format(serialise(key, depth + 1), serialise(item, depth + 1))
  end

  -- LuaJIT's `pairs` has no fixed order, and runs are to repeat.
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

return serialise
