-- The methods of worlds that tie agents to the game's own entities: a value of the host's on each, and driven
-- bodies in bulk. A list of vectors is flat, as x, y, z, x, y, z...
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"

-- None of these calls comes back into Lua, so unlike most of the wrapper, this file may be compiled.
local entities = {}

--- Gives a function that gives an array of at least so many items. It is the same array while that will do.
---@param ctype string
---@return fun(count: integer): any
local function reused_array(ctype)
  local array, capacity = nil, -1
  return function(count)
    if count > capacity then array, capacity = ffi.new(ctype, 2 * count), 2 * count end
    return array
  end
end

local room_for_ids = reused_array "skulk_agent[?]"
local room_for = {
  positions = reused_array "skulk_vec[?]",
  velocities = reused_array "skulk_vec[?]",
  facings = reused_array "skulk_vec[?]",
}

---@param agents any
---@return any ids, integer count
local function read_agents(agents)
  local count = #check.type(agents, "table", "the agents")
  local ids = room_for_ids(count)
  for i = 1, count do
    local _, id = Context.of_agent(agents[i])
    if not id then error(("agents[%d] is a %s; expected an agent"):format(i, type(agents[i])), 0) end
    ids[i - 1] = id
  end
  return ids, count
end

---@param numbers any
---@param count integer
---@param what "positions"|"velocities"|"facings"
---@return any vectors
local function read_vectors(numbers, count, what)
  check.type(numbers, "table", what)
  for i = 1, 3 * count do
    if type(numbers[i]) ~= "number" then
      error(("%s[%d] is %s; expected three numbers for each agent"):format(what, i, type(numbers[i])), 0)
    end
  end

  local vectors = room_for[what](count)
  for i = 0, count - 1 do
    local vector = vectors[i]
    vector.x, vector.y, vector.z = numbers[3 * i + 1], numbers[3 * i + 2], numbers[3 * i + 3]
  end
  return vectors
end

---@param context skulk.Context
---@param agent any
---@param data any
---@return boolean
function entities.set_user_data(context, agent, data)
  local _, _, id = Context.unwrap_agent(agent, "expected an agent")
  local bits = ffi.cast("int64_t", check.id(data, "the user data"))
  return context:check_unless_gone(C.skulk_agent_set_user_data(context.pointer, id, bits))
end

---@param context skulk.Context
---@param agent any
---@return number?
function entities.user_data(context, agent)
  local _, _, id = Context.unwrap_agent(agent, "expected an agent")
  return check.id(C.skulk_agent_user_data(context.pointer, id), "the user data")
end

---@param context skulk.Context
---@param agents any
---@param positions any
---@param velocities any
---@param facings any
function entities.set_positions(context, agents, positions, velocities, facings)
  local ids, count = read_agents(agents)
  positions = read_vectors(positions, count, "positions")
  if velocities ~= nil then velocities = read_vectors(velocities, count, "velocities") end
  if facings ~= nil then facings = read_vectors(facings, count, "facings") end
  context:check(C.skulk_world_set_positions(context.pointer, ids, count, positions, velocities, facings))
end

---@param context skulk.Context
---@param agents any
---@param into any
---@return number[] into
function entities.desired_velocities(context, agents, into)
  into = into == nil and {} or check.type(into, "table", "what to fill")
  local ids, count = read_agents(agents)
  local velocities = room_for.velocities(count)
  context:check(C.skulk_world_desired_velocities(context.pointer, ids, count, velocities))

  for i = 0, count - 1 do
    local velocity = velocities[i]
    into[3 * i + 1], into[3 * i + 2], into[3 * i + 3] = velocity.x, velocity.y, velocity.z
  end

  -- Drop what an earlier call has left beyond the end.
  for i = #into, 3 * count + 1, -1 do
    into[i] = nil
  end
  return into
end

return entities
