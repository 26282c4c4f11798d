-- The methods of agents for debugging: `explain` and `draw`.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local vector = require "skulk.vector"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local COLOURS = '"#rrggbb", or blue, yellow, red, green, orange, purple, grey or white'

---@type fun(type: string, ...): any
local new = ffi.new

local methods = {}

--- A verdict for each live rule and wait, each with its `parts`.
---@return table[]
function methods:explain()
  local context, world, id = Context.unwrap_agent(self)
  local verdicts, count = new "const skulk_verdict *[1]", new "size_t[1]"
  context:check_unless_gone(C.skulk_agent_explain(world, id, verdicts, count))

  -- By depth: the list that a verdict of that depth joins.
  local lists = { [0] = {} }
  for i = 0, tonumber(count[0]) - 1 do
    local verdict = verdicts[0][i]
    lists[verdict.depth + 1] = {}
    table.insert(lists[verdict.depth], {
      text = ffi.string(verdict.text),
      why = ffi.string(verdict.why),
      where = ffi.string(verdict.where),
      state = ffi.string(verdict.state),
      go = verdict.go ~= nil and ffi.string(verdict.go) or nil,
      holds = verdict.holds,
      known = verdict.is_known,
      parts = lists[verdict.depth + 1],
    })
  end
  return lists[0]
end

--- The places that stand for a point, an agent, a line or a shape.
---@param subject any
---@return any[]
local function places_of(subject)
  local is_list = type(subject) == "table" and type(rawget(subject, 1)) == "table"
  return is_list and subject or { subject }
end

--- Nil if one of the places is an agent that has no position.
---@param context skulk.Context
---@param places any[]
---@return any? skulk_vec[]
local function points_of(context, places)
  local points = new("skulk_vec[?]", #places)
  for i, place in ipairs(places) do
    local is_agent = Context.of_agent(place)
    if is_agent and not (place.exists and place.position) then return nil end
    local height = rawget(places, "height")
    points[i - 1] = vector.to_c(is_agent and place.position or place, context.y_up, "what is drawn", height)
  end
  return points
end

--- Shows a point, a line, a shape or a text in the sandbox.
---@param subject any
---@param options { colour: string?, seconds: number?, at: any }?
function methods:draw(subject, options)
  local context, world, id = Context.unwrap_agent(self)
  options = check.options(options, "the options", "colour", "seconds", "at")

  local sketch = new "skulk_sketch"
  C.skulk_sketch_init(sketch)
  sketch.seconds = check.optional(check.size, options.seconds, '"seconds"') or 0
  if options.colour ~= nil then sketch.colour = C.skulk_colour(check.text(options.colour, '"colour"')) end
  if sketch.colour == 0 then error(('"colour" is "%s"; expected %s'):format(options.colour, COLOURS), 0) end

  local text = (type(subject) == "string" or type(subject) == "number") and tostring(subject) or nil
  local places = text and { options.at } or places_of(subject)
  local points = points_of(context, places)
  if subject == nil or not points then return end

  sketch.text, sketch.points, sketch.point_count = text, points, #places
  context:check_unless_gone(C.skulk_agent_draw(world, id, sketch))
end

return methods
