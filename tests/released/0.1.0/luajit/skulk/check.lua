-- Checks arguments. The FFI would take true for 1 and 1.5 for 1, and cut a name at a zero byte, and its own
-- errors name no argument.
local check = {}

---@param what string
---@param found any
---@param wanted string
local function refuse(what, found, wanted)
  local kind = type(found) == "number" and tostring(found) or found == nil and "nil" or "a " .. type(found)
  error(("%s is %s; expected %s"):format(what, found ~= found and "NaN" or kind, wanted), 0)
end

---@param value any
---@param kind type
---@param what string Names the value in a message.
---@return any
function check.type(value, kind, what)
  if type(value) ~= kind then refuse(what, value, "a " .. kind) end
  return value
end

---@param value any
---@param what string
---@return number
function check.number(value, what)
  if type(value) ~= "number" or value - value ~= 0 then refuse(what, value, "a finite number") end
  return value
end

---@param value any
---@param what string
---@return number
function check.size(value, what)
  if check.number(value, what) < 0 then refuse(what, value, "a number from 0 up") end
  return value
end

---@param value any
---@param what string
---@return integer
function check.integer(value, what)
  if type(value) ~= "number" or value % 1 ~= 0 or math.abs(value) >= 2 ^ 63 then
    refuse(what, value, "an integer")
  end
  return value
end

---@param value any
---@param what string
---@return string
function check.text(value, what)
  if check.type(value, "string", what):find("\0", 1, true) then error(what .. " holds a zero byte", 0) end
  return value
end

--- Lets nil pass.
---@param rule fun(value: any, what: string): any
---@param value any
---@param what string
---@return any
function check.optional(rule, value, what)
  if value == nil then return nil end
  return rule(value, what)
end

--- Gives a table that has none but the keys that follow; for nil, an empty one.
---@param options any
---@param what string
---@param ... string
---@return table
function check.options(options, what, ...)
  if options == nil then return {} end
  local keys = table.concat({ ... }, ", ")
  for key in pairs(check.type(options, "table", what)) do
    if not (", " .. keys .. ", "):find(", " .. tostring(key) .. ", ", 1, true) then
      error(('%s has the unknown key "%s"; its keys are %s'):format(what, tostring(key), keys), 0)
    end
  end
  return options
end

return check
