-- Obstacles' handles, and their methods.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local identities = require "skulk.identities"
local shapes = require "skulk.shapes"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local SHAPE = "the obstacle's shape"

---@class skulk.Obstacle
---@field id integer
---@field owner table?
local Obstacle = {}

--- Checks the `self` of a method, and that its world is open.
---@param handle any
---@return skulk.Context, any skulk_world, any skulk_obstacle
local function unwrap(handle) return identities.unwrap(handle, Obstacle, "an obstacle") end

--- Gives the obstacle a new shape. False if it is gone.
---@param shape table
---@return boolean
function Obstacle:move(shape)
  local context, world, id = unwrap(self)
  local function move(c_shape) return C.skulk_obstacle_move(world, id, c_shape) end
  return context:check_unless_gone(shapes.lend(context, shape, SHAPE, move))
end

--- False if it is gone already.
---@return boolean
function Obstacle:remove()
  local context, world, id = unwrap(self)
  return context:check_unless_gone(C.skulk_obstacle_remove(world, id))
end

function Obstacle:__index(key)
  if key ~= "owner" then return Obstacle[key] end

  local context, world, id = unwrap(self)
  local owner = ffi.new "skulk_agent" --[[@as any]]
  context:check_unless_gone(C.skulk_obstacle_owner(world, id, owner))
  return owner.serial ~= 0 and context:agent(owner) or nil
end

function Obstacle:__tostring() return ("obstacle #%d"):format(self.id) end

---@param context skulk.Context
---@param id any skulk_obstacle
---@return skulk.Obstacle
local function handle_of(context, id)
  return identities.handle_of(context, context.obstacles, Obstacle, id)
end

local BLOCKS = { all = C.SKULK_BLOCKS_ALL, feet = C.SKULK_BLOCKS_FEET, eyes = C.SKULK_BLOCKS_EYES }

---@param context skulk.Context
---@param given any
---@return any skulk_obstacle_options
local function read_options(context, given)
  -- As in 0.1.0, any further argument that is no table is ignored.
  if type(given) ~= "table" then return nil end
  check.options(given, "the obstacle's options", "blocks", "height", "owner", "cost")

  local options = ffi.new "skulk_obstacle_options" --[[@as any]]
  options.size = ffi.sizeof(options)
  options.height = check.optional(check.number, given.height, '"height"') or math.huge
  options.cost = check.optional(check.number, given.cost, '"cost"') or math.huge

  local blocks = check.optional(check.text, given.blocks, '"blocks"') or "all"
  if not BLOCKS[blocks] then
    error(('"blocks" is "%s"; expected "feet", "eyes" or "all"'):format(blocks), 0)
  end
  options.blocks = BLOCKS[blocks]
  if given.owner == nil then return options end

  local owners_context, owner = Context.of_agent(given.owner)
  if owners_context ~= context then error('"owner" is no agent of this world', 0) end
  options.owner = owner
  return options
end

local obstacle = {}

--- The breakable obstacles on the path that an open world has just given out.
---@param context skulk.Context
---@param path any skulk_path
---@return skulk.Obstacle[]
function obstacle.on_path(context, path)
  local ids = ffi.new "const skulk_obstacle *[1]" --[[@as any]]
  local count = ffi.new "size_t[1]" --[[@as any]]
  context:check(C.skulk_path_obstacles(context.pointer, path, ids, count))

  local list = {}
  for i = 1, tonumber(count[0]) do
    list[i] = handle_of(context, ffi.new("skulk_obstacle", ids[0][i - 1]))
  end
  return list
end

--- Adds an obstacle to an open world.
---@param context skulk.Context
---@param shape table
---@param given table? The options.
---@return skulk.Obstacle
function obstacle.add(context, shape, given)
  local options = read_options(context, given)
  local id = ffi.new "skulk_obstacle"
  local function add(c_shape) return C.skulk_obstacle_add_with(context.pointer, c_shape, options, id) end
  context:check(shapes.lend(context, shape, SHAPE, add))
  return handle_of(context, id)
end

--- The obstacle with this serial in an open world, or nil.
---@param context skulk.Context
---@param serial integer
---@return skulk.Obstacle?
function obstacle.find(context, serial)
  local id = ffi.new "skulk_obstacle"
  if C.skulk_world_obstacle(context.pointer, serial, id) ~= C.SKULK_OK then return nil end
  return handle_of(context, id)
end

return obstacle
