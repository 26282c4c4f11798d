-- Points with arithmetic. One of two numbers is flat: it means the ground of whatever it meets.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"

local GROUND = -1e30

---@class skulk.Vector
---@field x number
---@field y number
---@field z number
---@field y_up boolean?
---@field is_flat boolean?
local Vector = {}

local AXES = { "x", "y", "z" }

function Vector:__index(key) return Vector[key] or rawget(self, AXES[key]) end

local vector = {}

---@return skulk.Vector
local function make(x, y, z, y_up)
  return setmetatable({ x = x, y = y, z = z or 0, y_up = y_up or nil, is_flat = z == nil or nil }, Vector)
end

---@param value any
---@return boolean
function vector.is(value) return getmetatable(value) == Vector end

---@param point any
---@param what string Names it in a message.
---@return skulk.Vector
function vector.check(point, what)
  if vector.is(point) then return point end
  local x, y, z
  if type(point) == "table" then
    x, y, z =
      rawget(point, 1) or rawget(point, "x"),
      rawget(point, 2) or rawget(point, "y"),
      rawget(point, 3) or rawget(point, "z")
  end
  if type(x) ~= "number" or type(y) ~= "number" or (z ~= nil and type(z) ~= "number") or #point > 3 then
    error(what .. " is no point; expected one such as {x, y}", 0)
  end
  return make(x, y, z)
end

---@return number, number, number
local function in_space(v, y_up, ground)
  if not v.is_flat then return v.x, v.y, v.z end
  if y_up then return v.x, ground, v.y end
  return v.x, v.y, ground
end

---@param point any
---@param y_up boolean
---@param what string
---@param ground number? The height of a flat one.
---@return any skulk_vec
function vector.to_c(point, y_up, what, ground)
  point = vector.check(point, what)
  for _, axis in ipairs(AXES) do
    if point[axis] * 0 ~= 0 then check.number(point[axis], axis .. " of " .. what) end
  end
  return ffi.new("skulk_vec", in_space(point, y_up, ground or GROUND))
end

---@param v any skulk_vec
---@param y_up boolean
---@return skulk.Vector
function vector.from_c(v, y_up)
  if (y_up and v.y or v.z) > GROUND / 2 then return make(v.x, v.y, v.z, y_up) end
  return make(v.x, y_up and v.z or v.y)
end

---@param x number|table
---@param y number?
---@param z number?
---@return skulk.Vector
function vector.new(x, y, z)
  if type(x) ~= "number" then return vector.check(x, "the vector") end
  return make(check.number(x, "x"), check.number(y, "y"), check.optional(check.number, z, "z"))
end

---@param combine fun(a: number, b: number): number
---@return skulk.Vector
local function by_axis(a, b, combine)
  a, b = vector.check(a, "the vector"), vector.check(b, "the other vector")
  local y_up = a.y_up or b.y_up
  local ax, ay, az = in_space(a, y_up, 0)
  local bx, by, bz = in_space(b, y_up, 0)
  return make(
    combine(ax, bx),
    combine(ay, by),
    not (a.is_flat and b.is_flat) and combine(az, bz) or nil,
    y_up
  )
end

local function sum(a, b) return a + b end
local function difference(a, b) return a - b end
local function product(a, b) return a * b end

---@return skulk.Vector
local function scaled(v, times, over)
  return make(v.x * times / over, v.y * times / over, not v.is_flat and v.z * times / over or nil, v.y_up)
end

function Vector.__add(a, b) return by_axis(a, b, sum) end
function Vector.__sub(a, b) return by_axis(a, b, difference) end
function Vector.__mul(a, b) return type(a) == "number" and scaled(b, a, 1) or scaled(a, b, 1) end
function Vector.__div(a, b) return scaled(a, 1, b) end
function Vector.__unm(a) return scaled(a, -1, 1) end
function Vector.__eq(a, b) return a:distance(b) == 0 end
function Vector:__tostring() return "(" .. table.concat({ self:unpack() }, ", ") .. ")" end

---@return number
function Vector:length() return math.sqrt(self:dot(self)) end

---@param other table
---@return number
function Vector:distance(other) return by_axis(self, other, difference):length() end

---@param other table
---@return number
function Vector:dot(other)
  local parts = by_axis(self, other, product)
  return parts.x + parts.y + parts.z
end

---@return skulk.Vector
function Vector:normalized()
  local length = self:length()
  return length > 0 and scaled(self, 1, length) or self
end

---@param degrees number
---@return skulk.Vector
function Vector:rotated(degrees)
  local turn, across = C.skulk_direction(math.rad(degrees)), self.y_up and "z" or "y"
  local turned = scaled(self, 1, 1)
  turned.x, turned[across] = self.x * turn.x - self[across] * turn.y, self.x * turn.y + self[across] * turn.x
  return turned
end

---@return number ...
function Vector:unpack()
  if self.is_flat then return self.x, self.y end
  return self.x, self.y, self.z
end

return vector
