-- Makes the handles of obstacles and of edits. One id has one handle, so handles compare with `==`.
local identities = {}

-- Keys in a handle that no name can equal.
local ID, CONTEXT = {}, {}

--- The handle of an id, from among those in use or else a new one.
---@param context skulk.Context
---@param in_use table<number, table> The world's handles of this class, by serial.
---@param class table The handle's metatable.
---@param id any A skulk_obstacle or a skulk_edit.
---@return any
function identities.handle_of(context, in_use, class, id)
  -- After a load, the serial may be another's.
  local serial = tonumber(id.serial) --[[@as integer]]
  local known = in_use[serial]
  if known and known[ID].world == id.world then return known end

  local handle = setmetatable({ id = serial, [ID] = id, [CONTEXT] = context }, class)
  in_use[serial] = handle
  return handle
end

--- Checks the `self` of a method, and that its world is open.
---@param handle any
---@param class table
---@param what string Such as "an edit".
---@return skulk.Context, any skulk_world, any id
function identities.unwrap(handle, class, what)
  if getmetatable(handle) ~= class then
    error(("expected %s; call its methods with a colon"):format(what), 0)
  end
  local context = handle[CONTEXT]
  return context, context:checked_pointer(), handle[ID]
end

return identities
