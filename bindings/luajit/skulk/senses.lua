-- The methods of agents that have to do with senses.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local values = require "skulk.values"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

-- By skulk_sensed_by.
local SENSED_BY = { [0] = "sight", "hearing", "told" }

local unwrap = Context.unwrap_agent
local methods = {}

--- A zeroed struct that knows its size.
---@param name string
---@return any
local function sized(name) return ffi.new(name, { size = ffi.sizeof(name) }) end

--- What the sense remembers of the one that it is most aware of.
---@param sense string
---@return table?
function methods:recall(sense)
  local context, world, id = unwrap(self)
  local memory = sized "skulk_memory"
  context:check_unless_gone(C.skulk_agent_recall(world, id, check.text(sense, "the sense"), memory))
  if memory.agent.serial == 0 then return nil end

  return {
    agent = context:agent(memory.agent),
    position = context:vector(memory.position),
    velocity = context:vector(memory.velocity),
    awareness = memory.awareness,
    age = memory.age,
    by = SENSED_BY[memory.by],
  }
end

--- Passes that memory on to the same sense of others.
---@param whom string|table A tag, a list of tags, or an agent.
---@param sense string
---@param radius number|string? A number, or a field's name.
---@return boolean told
function methods:tell(whom, sense, radius)
  local context, world, id = unwrap(self)
  check.text(sense, "the sense")

  local audience = sized "skulk_audience"
  if type(radius) == "string" then
    audience.radius = check.size(self[radius], ('the radius, the field "%s",'):format(radius))
  else
    audience.radius = check.optional(check.size, radius, "the radius") or math.huge
  end

  -- A local keeps the array alive.
  local tags
  local _, listener = Context.of_agent(whom)
  if listener then
    audience.agent = listener
  else
    tags, audience.tag_count = values.tags_to_c(whom, "the tag to tell")
  end
  audience.tags = tags

  local told = ffi.new "bool[1]" --[[@as any]]
  return context:check_unless_gone(C.skulk_agent_tell(world, id, audience, sense, told)) and told[0]
end

--- The loudest noise of the last step.
---@return table?
function methods:heard()
  local context, world, id = unwrap(self)
  local heard = sized "skulk_heard"
  context:check_unless_gone(C.skulk_agent_heard(world, id, heard))
  if heard.name == nil then return nil end

  return {
    name = ffi.string(heard.name),
    position = context:vector(heard.position),
    loudness = heard.loudness,
    from = context:agent(heard.from),
    data = values.from_c(context, heard.data),
  }
end

---@param what table An agent or a point.
---@return boolean
function methods:can_see(what)
  local context, world, id = unwrap(self)
  local is_seen = ffi.new "bool[1]" --[[@as any]]

  local status
  if Context.of_agent(what) or type(what) ~= "table" then
    local _, _, other_id = unwrap(what, "can_see takes an agent or a point")
    status = C.skulk_agent_can_see(world, id, other_id, is_seen)
  elseif C.skulk_agent_edition(world, id) < 2 then
    error("can_see takes an agent; it takes a point too with `edition = 2`", 0)
  else
    status = C.skulk_agent_can_see_point(world, id, context:point(what, "the point to see"), is_seen)
  end
  return context:check_unless_gone(status) and is_seen[0]
end

return methods
