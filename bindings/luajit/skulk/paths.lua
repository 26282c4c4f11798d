-- Paths, and the handles of requests for them.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local identities = require "skulk.identities"
local obstacle = require "skulk.obstacle"
local values = require "skulk.values"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

---@type fun(type: string, ...): any
local new = ffi.new

--- Checks and converts the arguments of a query, and passes them to `call`, for whose length they last.
---@param context skulk.Context
---@param call fun(world: any, from: any, to: any, options: any, out: any): integer
---@param out any
---@param from table
---@param to table
---@param options { radius: number?, height: number?, costs: table? }?
local function ask(context, call, out, from, to, options)
  options = check.options(options, "the path's options", "radius", "height", "costs")

  -- `path_options` points into `costs`, which this local keeps from the collector.
  local costs = values.to_c(context, options.costs)
  local radius = check.optional(check.size, options.radius, "the radius") or 0
  local height = check.optional(check.size, options.height, "the height") or 0
  local path_options = new("skulk_path_options", ffi.sizeof "skulk_path_options", radius, costs, height)

  local start, goal = context:point(from, '"from"'), context:point(to, '"to"')
  context:check(call(context.pointer, start, goal, path_options, out))
end

---@param context skulk.Context
---@param found any skulk_path
---@return table # A list of points with `length`, `cost`, `complete`, `links` and `obstacles`.
local function copy_path(context, found)
  local path = { length = found.length, cost = found.cost, complete = found.complete, links = {} }
  for i = 1, tonumber(found.count) do
    path[i] = context:vector(found.points[i - 1])
    if found.links[i - 1] ~= nil then path.links[i] = ffi.string(found.links[i - 1]) end
  end
  path.obstacles = obstacle.on_path(context, found)
  return path
end

-- Requests

-- The key of a handle's path, which no name can equal.
local PATH = {}

---@class skulk.Request
---@field id integer
local Request = {}
Request.__index = Request

--- Checks the `self` of a method, and that its world is open.
---@param handle any
---@return skulk.Context, any skulk_world, any skulk_request
local function unwrap(handle) return identities.unwrap(handle, Request, "a request") end

--- Gives nil until the path has been found, and from then on the path. False and "gone" if it was cancelled.
---@return table|false|nil path
---@return "gone"?
function Request:poll()
  local context, world, id = unwrap(self)

  -- The world is asked even if the handle has a path, since a load may have opened the request again.
  local out = new "const skulk_path *[1]"
  if context:check_unless_gone(C.skulk_request_poll(world, id, out)) then
    self[PATH] = out[0] ~= nil and copy_path(context, out[0]) or nil
  elseif not self[PATH] then
    return false, "gone"
  end
  return self[PATH]
end

--- False if it has been collected or cancelled already.
---@return boolean
function Request:cancel()
  local context, world, id = unwrap(self)
  return context:check_unless_gone(C.skulk_request_cancel(world, id))
end

function Request:__tostring() return ("request #%d"):format(self.id) end

-- Each of these takes an open world.
local paths = {}

---@param context skulk.Context
---@param ... any `from`, `to` and the options.
---@return table path
function paths.find(context, ...)
  local out = new "const skulk_path *[1]"
  ask(context, C.skulk_world_path, out, ...)
  return copy_path(context, out[0])
end

---@param context skulk.Context
---@param ... any `from`, `to` and the options.
---@return skulk.Request
function paths.request(context, ...)
  local id = new "skulk_request"
  ask(context, C.skulk_world_request_path, id, ...)
  return identities.new_handle(context, Request, id)
end

--- The request with this serial, or nil if there never was one.
---@param context skulk.Context
---@param serial integer
---@return skulk.Request?
function paths.find_request(context, serial)
  local id = new "skulk_request"
  if C.skulk_world_request(context.pointer, serial, id) ~= C.SKULK_OK then return nil end
  return identities.new_handle(context, Request, id)
end

return paths
