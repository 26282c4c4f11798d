-- Makes the handles of obstacles, edits and requests.
local identities = {}

-- Keys in a handle that no name can equal.
local ID, CONTEXT = {}, {}

---@param context skulk.Context
---@param class table The handle's metatable.
---@param id any A skulk_obstacle, a skulk_edit or a skulk_request.
---@return any
function identities.new_handle(context, class, id)
  return setmetatable({ id = tonumber(id.serial), [ID] = id, [CONTEXT] = context }, class)
end

--- The handle of an id, from among those in use or else a new one. Such handles compare with `==`.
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

  local handle = identities.new_handle(context, class, id)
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
