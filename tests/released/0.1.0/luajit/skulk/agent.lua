-- The metatable of agents' handles: fields, and the commands that take effect at once.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Link = require "skulk.link"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local methods = {}

---@param handle any
---@return skulk.Link, any skulk_world, any skulk_agent
local function open(handle)
  local link, id = Link.of_agent(handle)
  if not link then error("expected an agent; call its methods with a colon", 0) end
  return link, link:open(), id
end

for _, name in ipairs { "stop", "release", "remove" } do
  methods[name] = function(self)
    local link, world, id = open(self)
    return link:answer(C["skulk_agent_" .. name](world, id))
  end
end

---@param state string
---@return boolean
function methods:go(state)
  local link, world, id = open(self)
  return link:answer(C.skulk_agent_go(world, id, check.text(state, "the state")))
end

---@return boolean
function methods:log(...)
  local words = { ... }
  for i = 1, select("#", ...) do
    words[i] = tostring(words[i])
  end
  local link, world, id = open(self)
  return link:answer(C.skulk_agent_log(world, id, table.concat(words, " ")))
end

for _, name in ipairs { "send", "emit" } do
  methods[name] = function(self, event, data)
    local link, world, id = open(self)
    return link:answer(
      C["skulk_agent_" .. name](world, id, check.text(event, "the event's name"), link:to_c(data))
    )
  end
end

for _, name in ipairs { "can_see", "claim" } do
  methods[name] = function(self, other)
    local link, world, id = open(self)
    local answer = ffi.new "bool[1]" --[[@as any]]
    if not Link.of_agent(other) then error(("%s takes an agent"):format(name), 0) end
    return link:answer(C["skulk_agent_" .. name](world, id, select(3, open(other)), answer)) and answer[0]
  end
end

---@param goal table A point or an agent.
---@return boolean
function methods:set_destination(goal)
  local link, world, id = open(self)
  local _, target = Link.of_agent(goal)
  local point = not target and link:point(goal, "the destination") or nil
  local move = ffi.new("skulk_move", { size = ffi.sizeof "skulk_move", target = target, point = point })
  return link:answer(C.skulk_agent_move(world, id, move))
end

---@param point table
---@return boolean
function methods:teleport(point)
  local link, world, id = open(self)
  return link:answer(C.skulk_agent_teleport(world, id, link:point(point, "the point to teleport to")))
end

---@param position table
---@param velocity table?
---@param facing table?
---@return boolean
function methods:set_position(position, velocity, facing)
  local link, world, id = open(self)
  return link:answer(
    C.skulk_agent_set_position(
      world,
      id,
      link:point(position, "the position"),
      velocity and link:point(velocity, "the velocity"),
      facing and link:point(facing, "the facing")
    )
  )
end

---@param toward table A point or an agent.
---@return boolean
function methods:face(toward)
  local link, world, id = open(self)
  if Link.of_agent(toward) then
    if not toward.exists then return false end
    toward = toward.position
  end
  return link:answer(C.skulk_agent_face(world, id, link:point(toward, "what to face")))
end

---@param to table A point or an agent.
---@return number
function methods:distance(to)
  local link, world, id = open(self)
  local _, other = Link.of_agent(to)
  local distance = ffi.new "double[1]" --[[@as any]]
  link:answer(
    other and C.skulk_agent_distance(world, id, other, distance)
      or C.skulk_agent_distance_to(world, id, link:point(to, "what to measure to"), distance)
  )
  return distance[0]
end

local Agent = {}

function Agent:__index(name)
  local link, id = Link.of_agent(self)
  ---@cast link skulk.Link
  check.text(name, "the name of an agent's field")
  if link.pointer then
    local field = ffi.new "skulk_value"
    link:answer(C.skulk_agent_get(link.pointer, id, name, field))
    local value = link:from_c(field)
    if value ~= nil then return value end
  end
  if name == "exists" then return false end
  return name == "id" and tonumber(id.serial) or name == "world" and link.world or methods[name]
end

function Agent:__newindex(name, value)
  local link, world, id = open(self)
  link:answer(
    C.skulk_agent_set(world, id, check.text(name, "the name of an agent's field"), link:to_c(value))
  )
end

function Agent:__tostring() return ("%s #%d"):format(self.behaviour or self.tag or "agent", self.id) end

return Agent
