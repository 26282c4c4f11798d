-- Obstacles' handles.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local vector = require "skulk.vector"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local ID, LINK = {}, {}

---@class skulk.Obstacle
---@field id integer
local Obstacle = {}
Obstacle.__index = Obstacle

---@param link skulk.Link
---@param shape table
---@param call fun(outline: any): integer
---@return integer status
local function with_shape(link, shape, call)
  local points = ffi.new("skulk_vec[?]", #check.type(shape, "table", "the obstacle's shape")) --[[@as any]]
  local height = check.optional(check.number, shape.height, "a shape's height")
  for i = 1, #shape do
    points[i - 1] = vector.to_c(shape[i], link.y_up, "a point of the obstacle's shape", height)
  end
  -- No tail call: this frame is what keeps `points` from the collector.
  return (call(ffi.new("skulk_shape", points, #shape)))
end

---@param handle any
---@return skulk.Link, any skulk_world, any skulk_obstacle
local function open(handle)
  if getmetatable(handle) ~= Obstacle then error("expected an obstacle; call its methods with a colon", 0) end
  return handle[LINK], handle[LINK]:open(), handle[ID]
end

---@param shape table
---@return boolean
function Obstacle:move(shape)
  local link, world, id = open(self)
  local function move(outline) return C.skulk_obstacle_move(world, id, outline) end
  return link:answer(with_shape(link, shape, move))
end

---@return boolean
function Obstacle:remove()
  local link, world, id = open(self)
  return link:answer(C.skulk_obstacle_remove(world, id))
end

function Obstacle:__tostring() return ("obstacle #%d"):format(self.id) end

--- One obstacle has one handle. After a load, its serial may be another's.
---@param link skulk.Link
---@param id any skulk_obstacle
---@return skulk.Obstacle
local function handle_of(link, id)
  local serial = tonumber(id.serial) --[[@as integer]]
  local known = link.obstacles[serial]
  if known and known[ID].world == id.world then return known end
  local handle = setmetatable({ id = serial, [ID] = id, [LINK] = link }, Obstacle)
  link.obstacles[serial] = handle
  return handle
end

local obstacle = {}

---@param link skulk.Link
---@param shape table
---@return skulk.Obstacle
function obstacle.add(link, shape)
  local id = ffi.new "skulk_obstacle"
  link:check(
    with_shape(link, shape, function(outline) return C.skulk_obstacle_add(link.pointer, outline, id) end)
  )
  return handle_of(link, id)
end

---@param link skulk.Link
---@param serial integer
---@return skulk.Obstacle?
function obstacle.find(link, serial)
  local id = ffi.new "skulk_obstacle"
  return C.skulk_world_obstacle(link.pointer, serial, id) == C.SKULK_OK and handle_of(link, id) or nil
end

return obstacle
