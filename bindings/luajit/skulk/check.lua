-- Checks arguments. The FFI would take true for 1 and 1.5 for 1, and cut a name at a zero byte, and its own
-- errors name no argument.
--
-- Each check gives its value back, or raises an error in which `what` names the value.
local ffi = require "ffi"

local check = {}

local INT64_LIMIT = 2 ^ 63
local LARGEST_EXACT = 2 ^ 53

---@param value any
---@return string
local function describe(value)
  if value ~= value then return "NaN" end
  if value == nil or type(value) == "number" then return tostring(value) end
  return "a " .. type(value)
end

---@param what string
---@param found any
---@param expected string
local function refuse(what, found, expected)
  error(("%s is %s; expected %s"):format(what, describe(found), expected), 0)
end

--- False for NaN and the infinities.
---@param number number
---@return boolean
function check.is_finite(number) return number - number == 0 end

--- A value of the Lua type `kind`.
---@param value any
---@param kind type
---@param what string
---@return any
function check.type(value, kind, what)
  if type(value) ~= kind then refuse(what, value, "a " .. kind) end
  return value
end

--- A finite number.
---@param value any
---@param what string
---@return number
function check.number(value, what)
  if type(value) ~= "number" or not check.is_finite(value) then refuse(what, value, "a finite number") end
  return value
end

--- A finite number from 0 up.
---@param value any
---@param what string
---@return number
function check.size(value, what)
  if check.number(value, what) < 0 then refuse(what, value, "a number from 0 up") end
  return value
end

--- A whole number that fits 64 bits.
---@param value any
---@param what string
---@return integer
function check.integer(value, what)
  local is_whole = type(value) == "number" and value % 1 == 0
  if not is_whole or math.abs(value) >= INT64_LIMIT then refuse(what, value, "an integer") end
  return value
end

--- 64 bits of the host's, from a whole number or one of the FFI's integers. It gives a number if that holds
--- them exactly, and otherwise an int64_t, so that an id is never rounded to another's.
---@param value any
---@param what string
---@return any
function check.id(value, what)
  local is_boxed = type(value) == "cdata" and (ffi.istype("int64_t", value) or ffi.istype("uint64_t", value))
  local bits = ffi.cast("int64_t", is_boxed and value or check.integer(value, what)) --[[@as any]]
  return bits >= -LARGEST_EXACT and bits <= LARGEST_EXACT and tonumber(bits) or bits
end

--- A string that C can take whole.
---@param value any
---@param what string
---@return string
function check.text(value, what)
  check.type(value, "string", what)
  if value:find("\0", 1, true) then error(what .. " holds a zero byte", 0) end
  return value
end

--- Nil, or a value that passes `rule`.
---@param rule fun(value: any, what: string): any
---@param value any
---@param what string
---@return any
function check.optional(rule, value, what)
  if value == nil then return nil end
  return rule(value, what)
end

---@param value any
---@param ... string
---@return boolean
local function is_one_of(value, ...)
  for i = 1, select("#", ...) do
    if value == select(i, ...) then return true end
  end
  return false
end

--- A table that has none but the keys that follow. For nil, it gives an empty one.
---@param options any
---@param what string
---@param ... string
---@return table
function check.options(options, what, ...)
  if options == nil then return {} end

  for key in pairs(check.type(options, "table", what)) do
    if not is_one_of(key, ...) then
      local keys = table.concat({ ... }, ", ")
      error(('%s has the unknown key "%s"; its keys are %s'):format(what, tostring(key), keys), 0)
    end
  end
  return options
end

return check
