-- The game's own objects, each of a type and an id. One pair has one handle, so handles compare with `==`.
local C = require "skulk.library"
local check = require "skulk.check"

local handles = {}

local metatable = { __tostring = function(handle) return ("%s #%d"):format(handle.type, handle.id) end }

---@type table<string, table<number|string, table>>
local by_type = {}

---@param type_name string
---@param id any
---@return table
function handles.get(type_name, id)
  check.text(type_name, "the handle's type")
  id = check.id(id, "the handle's id")
  if #type_name == 0 or #type_name > C.SKULK_MOST_TYPE_BYTES then
    error(("a handle's type must be a name of 1 to %d bytes"):format(C.SKULK_MOST_TYPE_BYTES), 0)
  end

  -- Two of the FFI's integers are different keys, even if they are equal.
  local key = type(id) == "cdata" and tostring(id) or id
  local by_id = by_type[type_name] or setmetatable({}, { __mode = "v" })
  local handle = by_id[key] or setmetatable({ type = type_name, id = id }, metatable)
  by_type[type_name], by_id[key] = by_id, handle
  return handle
end

---@param value any
---@return boolean
function handles.is(value) return getmetatable(value) == metatable end

return handles
