-- The methods of agents that set them walking, knock them back, turn them, slow them down and lift them.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local methods = {}

--- A number from 0 up, or the field of the agent's that a string names.
---@param agent table
---@param amount number|string
---@param what string
---@return number
local function amount_of(agent, amount, what)
  return check.size(type(amount) == "string" and agent[amount] or amount, what)
end

---@param agent table
---@param given table?
---@return any skulk_move_options
local function move_options(agent, given)
  -- As in 0.1.0, any further argument that is no table is ignored.
  if type(given) ~= "table" then return nil end
  check.options(given, "the options of set_destination", "speed", "stop_distance", "pass")

  local options = ffi.new "skulk_move_options" --[[@as any]]
  options.size, options.stop_distance = ffi.sizeof(options), -1
  for _, name in ipairs { "speed", "stop_distance" } do
    if given[name] ~= nil then options[name] = amount_of(agent, given[name], ('"%s"'):format(name)) end
  end
  if given.speed and options.speed == 0 then error('"speed" is 0; expected a number above 0', 0) end
  options.pass = given.pass ~= nil and check.type(given.pass, "boolean", '"pass"')
  return options
end

--- Sets the agent walking.
---@param goal table A point or an agent.
---@param options { speed: number?, stop_distance: number?, pass: boolean? }?
---@return boolean
function methods:set_destination(goal, options)
  local context, world, id = Context.unwrap_agent(self)
  local move = ffi.new("skulk_move", { size = ffi.sizeof "skulk_move" }) --[[@as any]]
  local _, target = Context.of_agent(goal)
  if target then
    move.target = target
  else
    move.point = context:point(goal, "the destination")
  end
  return context:check_unless_gone(C.skulk_agent_move_with(world, id, move, move_options(self, options)))
end

--- Knocks the agent back.
---@param velocity table
---@param seconds number|string
---@return boolean
function methods:push(velocity, seconds)
  local context, world, id = Context.unwrap_agent(self)
  local c_velocity = context:point(velocity, "the velocity")
  local time = amount_of(self, seconds, "the push's time")
  return context:check_unless_gone(C.skulk_agent_push(world, id, c_velocity, time))
end

--- Keeps the agent's facing on something while it walks.
---@param what table? A point or an agent; nil to stop.
---@return boolean
function methods:look_at(what)
  local context, world, id = Context.unwrap_agent(self)
  local value = ffi.new "skulk_value" --[[@as any]]
  local _, target = Context.of_agent(what)
  if target then
    value.kind, value.as.agent = C.SKULK_AGENT, target
  elseif what ~= nil then
    value.kind, value.as.point = C.SKULK_POINT, context:point(what, "what to look at")
  end
  return context:check_unless_gone(C.skulk_agent_look_at(world, id, value))
end

--- Has the agent's timers and body run so many times as fast.
---@param pace number|string
---@param seconds number|string? Of the world's time, after which its lasting pace comes back.
---@return boolean
function methods:set_pace(pace, seconds)
  local context, world, id = Context.unwrap_agent(self)
  pace = amount_of(self, pace, "the pace")
  if seconds == nil then return context:check_unless_gone(C.skulk_agent_set_pace(world, id, pace)) end

  local time = amount_of(self, seconds, "the pace's time")
  return context:check_unless_gone(C.skulk_agent_set_pace_for(world, id, pace, time))
end

--- Has the agent take off or land.
---@param is_flying boolean
---@return boolean
function methods:set_flying(is_flying)
  local context, world, id = Context.unwrap_agent(self)
  check.type(is_flying, "boolean", "whether it flies")
  return context:check_unless_gone(C.skulk_agent_set_flying(world, id, is_flying))
end

return methods
