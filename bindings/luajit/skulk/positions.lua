-- Lists the positions of thousands of bodies in each frame, and makes no garbage in doing so.
local ffi = require "ffi"
local C = require "skulk.library"

local positions = {}

-- The library fills these, for whichever world asks. They grow as needed.
local capacity = 0
local ids, points ---@type any, any
local count = ffi.new "size_t[1]" --[[@as any]]

--- This call never calls back into Lua, so unlike the rest of the wrapper, this file may be compiled.
---@param context skulk.Context
---@param tag string?
---@return integer count
local function fetch(context, tag)
  context:check(C.skulk_world_tagged_positions(context.pointer, tag, ids, points, capacity, count))
  local found = tonumber(count[0]) --[[@as integer]]
  if found <= capacity then return found end

  ids, points, capacity = ffi.new("skulk_agent[?]", 2 * found), ffi.new("skulk_vec[?]", 2 * found), 2 * found
  return fetch(context, tag)
end

---@param context skulk.Context
---@param tag string?
---@param into number[]
---@return number[] into
function positions.list(context, tag, into)
  local last = 0
  for i = 0, fetch(context, tag) - 1 do
    local point = points[i]
    into[last + 1] = tonumber(ids[i].serial)
    into[last + 2], into[last + 3], into[last + 4] = point.x, point.y, point.z
    last = last + 4
  end

  -- Drop what an earlier call has left beyond the end.
  for i = #into, last + 1, -1 do
    into[i] = nil
  end
  return into
end

return positions
