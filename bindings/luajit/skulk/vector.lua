-- Points with arithmetic, and their conversion to and from skulk_vec.
--
-- A vector of two numbers is flat. It lies on the ground of whatever it meets, so where y is up, its second
-- number is taken for z.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"

-- SKULK_GROUND: the height that stands for the floor at that place.
local GROUND = -1e30
local AXES = { "x", "y", "z" }

-- Turning a larger angle into radians would round away its fraction of a turn.
local MOST_DEGREES = 1e6

---@class skulk.Vector
---@field x number
---@field y number
---@field z number
---@field y_up boolean? It comes from a level in which y is up.
---@field is_flat boolean?
local Vector = {}

-- The keys 1, 2 and 3 read x, y and z.
function Vector:__index(key) return Vector[key] or rawget(self, AXES[key]) end

local vector = {}

---@param x number
---@param y number
---@param z number? Nil makes a flat vector.
---@param y_up boolean?
---@return skulk.Vector
local function make(x, y, z, y_up)
  return setmetatable({ x = x, y = y, z = z or 0, y_up = y_up or nil, is_flat = z == nil or nil }, Vector)
end

--- Whether the value is a vector. A plain table of numbers is not.
---@param value any
---@return boolean
function vector.is(value) return getmetatable(value) == Vector end

--- Takes a vector, or a table such as `{ 1, 2 }` or `{ x = 1, y = 2, z = 3 }`. Anything else is an error.
---@param point any
---@param what string Names it in a message.
---@return skulk.Vector
function vector.check(point, what)
  if vector.is(point) then return point end

  if type(point) == "table" then
    local x = rawget(point, 1) or rawget(point, "x")
    local y = rawget(point, 2) or rawget(point, "y")
    local z = rawget(point, 3) or rawget(point, "z")
    local has_x_and_y = type(x) == "number" and type(y) == "number"
    local has_good_z = z == nil or type(z) == "number"
    if has_x_and_y and has_good_z and #point <= #AXES then return make(x, y, z) end
  end
  error(what .. " is no point; expected one such as {x, y}", 0)
end

--- The three coordinates of a vector. A flat one is put at `height`.
---@param point skulk.Vector
---@param y_up boolean?
---@param height number
---@return number, number, number
local function coordinates(point, y_up, height)
  if not point.is_flat then return point.x, point.y, point.z end
  if y_up then return point.x, height, point.y end
  return point.x, point.y, height
end

--- Checks a point, and converts it for a level with these axes.
---@param point any
---@param y_up boolean
---@param what string Names it in a message.
---@param height number? The height of a flat one; by default, the ground.
---@return any skulk_vec
function vector.to_c(point, y_up, what, height)
  point = vector.check(point, what)

  -- The name for the message is built only for a bad number. Any other, times 0, is 0.
  for _, axis in ipairs(AXES) do
    if point[axis] * 0 ~= 0 then check.number(point[axis], axis .. " of " .. what) end
  end
  return ffi.new("skulk_vec", coordinates(point, y_up, height or GROUND))
end

--- A point whose height is SKULK_GROUND comes back flat.
---@param point any skulk_vec
---@param y_up boolean
---@return skulk.Vector
function vector.from_c(point, y_up)
  local height = y_up and point.y or point.z
  if height > GROUND / 2 then return make(point.x, point.y, point.z, y_up) end
  return make(point.x, y_up and point.z or point.y)
end

--- This is `skulk.vec`. It takes two or three numbers, or a point.
---@param x number|table
---@param y number?
---@param z number?
---@return skulk.Vector
function vector.new(x, y, z)
  if type(x) ~= "number" then return vector.check(x, "the vector") end
  return make(check.number(x, "x"), check.number(y, "y"), check.optional(check.number, z, "z"))
end

--- Combines two points axis by axis. The result is flat only if both are.
---@param a any
---@param b any
---@param combine fun(a: number, b: number): number
---@return skulk.Vector
local function by_axis(a, b, combine)
  a = vector.check(a, "the vector")
  b = vector.check(b, "the other vector")
  local y_up = a.y_up or b.y_up
  local ax, ay, az = coordinates(a, y_up, 0)
  local bx, by, bz = coordinates(b, y_up, 0)

  if a.is_flat and b.is_flat then return make(combine(ax, bx), combine(ay, by), nil, y_up) end
  return make(combine(ax, bx), combine(ay, by), combine(az, bz), y_up)
end

local function sum(a, b) return a + b end
local function difference(a, b) return a - b end
local function product(a, b) return a * b end

--- The divisor is given apart, since multiplying by its inverse would round differently.
---@param point skulk.Vector
---@param factor number
---@param divisor number
---@return skulk.Vector
local function scaled(point, factor, divisor)
  local z = not point.is_flat and point.z * factor / divisor or nil
  return make(point.x * factor / divisor, point.y * factor / divisor, z, point.y_up)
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
  local products = by_axis(self, other, product)
  return products.x + products.y + products.z
end

--- The zero vector stays as it is.
---@return skulk.Vector
function Vector:normalized()
  local length = self:length()
  return length > 0 and scaled(self, 1, length) or self
end

--- Turns it about the up axis. The sine and cosine are the library's, which are the same on every platform.
---@param degrees number
---@return skulk.Vector
function Vector:rotated(degrees)
  local is_huge = type(degrees) == "number" and math.abs(degrees) > MOST_DEGREES
  if is_huge then degrees = math.fmod(degrees, 360) end

  local direction = C.skulk_direction(math.rad(degrees))
  local cosine, sine = direction.x, direction.y
  local other_axis = self.y_up and "z" or "y"

  local rotated = scaled(self, 1, 1)
  rotated.x = self.x * cosine - self[other_axis] * sine
  rotated[other_axis] = self.x * sine + self[other_axis] * cosine
  return rotated
end

--- Two numbers for a flat vector, and three for any other.
---@return number ...
function Vector:unpack()
  if self.is_flat then return self.x, self.y end
  return self.x, self.y, self.z
end

return vector
