-- The metatable of agents' handles: fields, and the commands that take effect at once. A command gives false
-- if the agent is gone.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local values = require "skulk.values"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local methods = {}
for _, part in ipairs { "skulk.debugging", "skulk.senses", "skulk.slots", "skulk.tactics" } do
  for name, method in pairs(require(part)) do
    methods[name] = method
  end
end

local unwrap = Context.unwrap_agent

-- The commands that take nothing.
for _, name in ipairs { "stop", "release", "remove" } do
  local symbol = "skulk_agent_" .. name
  methods[name] = function(self)
    local context, world, id = unwrap(self)
    return context:check_unless_gone(C[symbol](world, id))
  end
end

-- The commands that take an event's name and its data.
for _, name in ipairs { "send", "emit" } do
  local symbol = "skulk_agent_" .. name
  methods[name] = function(self, event, data)
    local context, world, id = unwrap(self)
    check.text(event, "the event's name")
    return context:check_unless_gone(C[symbol](world, id, event, values.to_c(context, data)))
  end
end

--- Makes the other its claim and its target, unless somebody else has claimed it.
---@param other table
---@return boolean
function methods:claim(other)
  local context, world, id = unwrap(self)
  local _, _, other_id = unwrap(other, "claim takes an agent")

  local claimed = ffi.new "bool[1]" --[[@as any]]
  return context:check_unless_gone(C.skulk_agent_claim(world, id, other_id, claimed)) and claimed[0]
end

--- Sends the agent to a state.
---@param state string
---@return boolean
function methods:go(state)
  local context, world, id = unwrap(self)
  return context:check_unless_gone(C.skulk_agent_go(world, id, check.text(state, "the state")))
end

--- Logs its arguments, with spaces between them.
---@param ... any
---@return boolean
function methods:log(...)
  local words = { ... }
  for i = 1, select("#", ...) do
    words[i] = tostring(words[i])
  end

  local context, world, id = unwrap(self)
  return context:check_unless_gone(C.skulk_agent_log(world, id, table.concat(words, " ")))
end

--- Puts the agent at a point at once.
---@param point table
---@return boolean
function methods:teleport(point)
  local context, world, id = unwrap(self)
  local at = context:point(point, "the point to teleport to")
  return context:check_unless_gone(C.skulk_agent_teleport(world, id, at))
end

--- Tells the world where the host has moved the agent.
---@param position table
---@param velocity table?
---@param facing table?
---@return boolean
function methods:set_position(position, velocity, facing)
  local context, world, id = unwrap(self)
  local c_position = context:point(position, "the position")
  local c_velocity = velocity and context:point(velocity, "the velocity")
  local c_facing = facing and context:point(facing, "the facing")
  return context:check_unless_gone(C.skulk_agent_set_position(world, id, c_position, c_velocity, c_facing))
end

--- Turns the agent. It gives false also if `toward` is an agent that is gone.
---@param toward table A point or an agent.
---@return boolean
function methods:face(toward)
  local context, world, id = unwrap(self)
  if Context.of_agent(toward) then
    if not toward.exists then return false end
    toward = toward.position
  end
  return context:check_unless_gone(C.skulk_agent_face(world, id, context:point(toward, "what to face")))
end

---@param to table A point or an agent.
---@return number
function methods:distance(to)
  local context, world, id = unwrap(self)
  local distance = ffi.new "double[1]" --[[@as any]]
  local _, other_id = Context.of_agent(to)

  local status
  if other_id then
    status = C.skulk_agent_distance(world, id, other_id, distance)
  else
    status = C.skulk_agent_distance_to(world, id, context:point(to, "what to measure to"), distance)
  end
  context:check_unless_gone(status)
  return distance[0]
end

-- Every other method is new in edition 2, and reads as nil in edition 1. This list never grows.
local FIRST_EDITION_METHODS = {}
for name in
  ([[set_destination set_position stop teleport face distance can_see claim release send emit log go
  remove]]):gmatch "%S+"
do
  FIRST_EDITION_METHODS[name] = true
end

local Agent = {}

-- A field hides a method of the same name, as it does in scripts.
function Agent:__index(name)
  local context, id = Context.of_agent(self)
  ---@cast context skulk.Context
  check.text(name, "the name of an agent's field")

  if context.pointer then
    local field = ffi.new "skulk_value"
    context:check_unless_gone(C.skulk_agent_get(context.pointer, id, name, field))
    local value = values.from_c(context, field)
    if value ~= nil then return value end
  end

  -- These answer even after the world has been closed.
  if name == "exists" then return false end
  if name == "id" then return tonumber(id.serial) end
  if name == "world" then return context.world end

  if FIRST_EDITION_METHODS[name] then return methods[name] end
  local edition = context.pointer and C.skulk_agent_edition(context.pointer, id) or context.edition
  return edition >= 2 and methods[name] or nil
end

function Agent:__newindex(name, value)
  local context, world, id = unwrap(self)
  check.text(name, "the name of an agent's field")
  context:check_unless_gone(C.skulk_agent_set(world, id, name, values.to_c(context, value)))
end

function Agent:__tostring() return ("%s #%d"):format(self.behaviour or self.tag or "agent", self.id) end

return Agent
