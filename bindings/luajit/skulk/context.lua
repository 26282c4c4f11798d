-- What all the Lua objects of one world share: its pointer, its errors, its axes, and its agents' handles.
local ffi = require "ffi"
local C = require "skulk.library"
local vector = require "skulk.vector"

---@class skulk.Context
---@field scene any The skulk_scene, which owns the world; nil once it is closed.
---@field pointer any The skulk_world; nil once it is closed.
---@field world table The object that the host holds.
---@field edition integer The world's, when it was made.
---@field y_up boolean
---@field agents table<number, table> The handles that are still in use, by serial.
---@field obstacles table<number, table> The same for obstacles.
---@field edits table<number, table> The same for edits.
---@field folder string? That of the scene's file, with a separator at its end.
---@field collected any[] The ids of agents whose handles have been collected.
---@field agent_metatable table
---@field callback_data table[] What the library's callbacks need, kept for as long as the world is.
local Context = {}
Context.__index = Context

-- A list of agents is first asked for with room for this many.
local FIRST_LIST_CAPACITY = 64

-- Keys in a handle that no field's name can equal.
local ID, CONTEXT = {}, {}

---@param scene any skulk_scene
---@param world table
---@param agent_metatable table
---@return skulk.Context
function Context.new(scene, world, agent_metatable)
  local pointer = C.skulk_scene_world(scene)
  return setmetatable({
    scene = scene,
    pointer = pointer,
    world = world,
    edition = C.skulk_world_edition(pointer),
    y_up = C.skulk_world_up(pointer) == C.SKULK_UP_Y,
    agents = setmetatable({}, { __mode = "v" }),
    obstacles = setmetatable({}, { __mode = "v" }),
    edits = setmetatable({}, { __mode = "v" }),
    collected = {},
    agent_metatable = agent_metatable,
    callback_data = {},
  }, Context)
end

--- Gives the pointer, or raises an error if the world has been closed.
---@return any skulk_world
function Context:checked_pointer() return self.pointer or error("the world has been closed", 0) end

--- The message of the world's last failure.
---@return string
function Context:message() return ffi.string(C.skulk_world_error(self.pointer)) end

--- Raises the message of any failure.
---@param status integer
function Context:check(status)
  if status ~= C.SKULK_OK then error(self:message(), 0) end
end

--- True for success, and false if the agent or obstacle is gone. Any other failure raises its message.
---@param status integer
---@return boolean
function Context:check_unless_gone(status)
  if status == C.SKULK_GONE then return false end
  self:check(status)
  return true
end

--- Checks a point, and converts it to the level's axes.
---@param point any
---@param what string Names it in a message.
---@return any skulk_vec
function Context:point(point, what) return vector.to_c(point, self.y_up, what) end

--- Converts a point that the library has given.
---@param point any skulk_vec
---@return skulk.Vector
function Context:vector(point) return vector.from_c(point, self.y_up) end

--- The context and the id of an agent's handle; nil for any other value.
---@param handle any
---@return skulk.Context?, any skulk_agent
function Context.of_agent(handle)
  if type(handle) ~= "table" then return nil end
  return rawget(handle, CONTEXT), rawget(handle, ID)
end

--- Checks that a value is an agent, and that its world is open.
---@param handle any
---@param complaint string? The error for any other value. By default it is that for the `self` of a method.
---@return skulk.Context, any skulk_world, any skulk_agent
function Context.unwrap_agent(handle, complaint)
  local context, id = Context.of_agent(handle)
  if not context then error(complaint or "expected an agent; call its methods with a colon", 0) end
  return context, context:checked_pointer(), id
end

--- The agent's handle; nil for a zeroed id. One agent has one handle, which holds the agent, so that its
--- last values stay readable after its removal.
---@param id any skulk_agent
---@return table?
function Context:agent(id)
  if id.serial == 0 then return nil end

  -- After a load, the serial may be another agent's.
  local serial = tonumber(id.serial) --[[@as number]]
  local handle = self.agents[serial]
  if handle and C.skulk_agent_is(self.pointer, handle[ID], id) then return handle end

  local own_id = ffi.new("skulk_agent", id)
  if C.skulk_agent_hold(self.pointer, own_id) == C.SKULK_OK then
    -- The collector may run at any time, also while a result is being read, so it only takes a note.
    local collected = self.collected
    ffi.gc(own_id, function(held) collected[#collected + 1] = ffi.new("skulk_agent", held) end)
  end

  handle = setmetatable({ [ID] = own_id, [CONTEXT] = self }, self.agent_metatable)
  self.agents[serial] = handle
  return handle
end

--- Runs a query that fills an array of ids, and gives their handles.
---@param query fun(ids: any, capacity: integer, count: any): integer
---@return table[]
function Context:list_agents(query)
  -- A query counts all that it finds, so if the array was too small, the next one fits.
  local count = ffi.new("size_t[1]", FIRST_LIST_CAPACITY) --[[@as any]]
  local ids
  repeat
    local capacity = tonumber(count[0]) --[[@as integer]]
    ids = ffi.new("skulk_agent[?]", capacity)
    self:check(query(ids, capacity, count))
  until count[0] <= capacity

  local agents = {}
  for i = 1, tonumber(count[0]) do
    agents[i] = self:agent(ids[i - 1])
  end
  return agents
end

--- Lets go of the agents whose handles have been collected.
function Context:release_collected()
  while #self.collected > 0 do
    C.skulk_agent_let_go(self.pointer, table.remove(self.collected))
  end
end

return Context
