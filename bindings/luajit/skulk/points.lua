-- `world:random_point` with a table of options.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local values = require "skulk.values"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

---@type fun(type: string, ...): any
local new = ffi.new

local points = {}

--- Converts an agent, a point, or a list of those.
---@param context skulk.Context
---@param given any
---@param what string
---@return any # skulk_place[]
---@return integer count
local function places_of(context, given, what)
  local is_list = type(given) == "table" and not Context.of_agent(given) and type(given[1]) ~= "number"
  local list = is_list and given.x == nil and given or { given }

  local places = new("skulk_place[?]", #list + 1)
  for i, place in ipairs(list) do
    local owner, id = Context.of_agent(place)
    if owner then
      places[i - 1].agent = id
    else
      places[i - 1].point = context:point(place, what)
    end
  end
  return places, #list
end

--- Whether the argument is for `pick`. In edition 1, a table with no more than a `radius` is not.
---@param context skulk.Context
---@param given any
---@return boolean
function points.are_options(context, given)
  if type(given) ~= "table" then return false end
  local first = next(given)
  local has_more_than_radius = first ~= nil and (first ~= "radius" or next(given, first) ~= nil)
  return has_more_than_radius or C.skulk_world_edition(context.pointer) >= 2
end

--- A random point that suits the options, or nil if there is none. The world must be open.
---@param context skulk.Context
---@param given table
---@return table?
function points.pick(context, given)
  local keys = { "radius", "around", "within", "beyond", "costs", "hidden_from", "seen_from" }
  check.options(given, "the options of random_point", unpack(keys))

  -- `options` points into these locals, which keep them from the collector.
  local costs = values.to_c(context, given.costs)
  local around = given.around ~= nil and places_of(context, { given.around }, '"around"') or nil
  local hidden_from, hidden_count = places_of(context, given.hidden_from, '"hidden_from"')
  local seen_from, seen_count = places_of(context, given.seen_from, '"seen_from"')

  local options = new("skulk_point_options", {
    size = ffi.sizeof "skulk_point_options",
    around = around,
    beyond = check.optional(check.size, given.beyond, '"beyond"') or 0,
    within = check.optional(check.size, given.within, '"within"') or -1,
    hidden_from = hidden_from,
    hidden_from_count = hidden_count,
    seen_from = seen_from,
    seen_from_count = seen_count,
    radius = check.optional(check.size, given.radius, '"radius"') or 0,
    costs = costs,
  })

  local point, is_found = new "skulk_vec", new "bool[1]"
  context:check(C.skulk_world_random_point_with(context.pointer, options, point, is_found))
  return is_found[0] and context:vector(point) or nil
end

return points
