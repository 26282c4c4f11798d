-- Makes the outlines of boxes and circles, and converts outlines for the library.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local vector = require "skulk.vector"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local CIRCLE_SIDES = 32

local shapes = {}

--- The box between two opposite corners.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param height number?
---@return table
function shapes.box(x1, y1, x2, y2, height)
  check.number(x1, "the box's x1")
  check.number(y1, "the box's y1")
  check.number(x2, "the box's x2")
  check.number(y2, "the box's y2")
  return { { x1, y1 }, { x2, y1 }, { x2, y2 }, { x1, y2 }, height = height }
end

--- A polygon whose sides touch the circle from outside, so that nobody walks inside a round wall.
---@param x number
---@param y number
---@param radius number
---@param height number?
---@return table
function shapes.circle(x, y, radius, height)
  check.number(x, "the circle's x")
  check.number(y, "the circle's y")
  check.size(radius, "the circle's radius")

  -- The sines and cosines are the library's, which are the same on every platform.
  local corner_radius = radius / C.skulk_direction(math.pi / CIRCLE_SIDES).x
  local shape = { height = height }
  for i = 1, CIRCLE_SIDES do
    local direction = C.skulk_direction((2 * i - 1) * math.pi / CIRCLE_SIDES)
    shape[i] = { x + direction.x * corner_radius, y + direction.y * corner_radius }
  end
  return shape
end

--- Checks and converts a shape, and passes it to `call`, for whose length it lasts.
---@param context skulk.Context
---@param shape table
---@param what string
---@param call fun(c_shape: any): integer
---@return integer status
function shapes.lend(context, shape, what, call)
  check.type(shape, "table", what)
  local height = check.optional(check.number, shape.height, "a shape's height")

  local points = ffi.new("skulk_vec[?]", #shape) --[[@as any]]
  for i = 1, #shape do
    points[i - 1] = vector.to_c(shape[i], context.y_up, "a point of " .. what, height)
  end

  -- This must be no tail call, since this frame is what keeps `points` from the collector.
  local status = call(ffi.new("skulk_shape", points, #shape))
  return status
end

return shapes
