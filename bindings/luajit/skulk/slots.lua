-- The methods of agents for named slots. A host cannot wait, so its `occupy` joins no queue.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

-- More than a world has agents.
local VAST_CAPACITY = 1e9

---@type fun(type: string, ...): any
local new = ffi.new

local methods = {}

--- Checks the owner and the name of a slot.
---@param owner any
---@param slot any
---@return any? skulk_agent Nil for nil, which is as gone as a removed agent.
local function id_of_owner(owner, slot)
  check.text(slot, "the slot's name")
  if owner == nil then return nil end
  return (select(3, Context.unwrap_agent(owner, "the slot's owner must be an agent")))
end

--- Occupies the slot if it has room.
---@param owner table?
---@param slot string
---@param capacity integer|string? A number, or the name of a field of this agent's.
---@return boolean admitted, ("full"|"gone")? why_not
function methods:occupy(owner, slot, capacity)
  local context, world, id = Context.unwrap_agent(self)
  local owner_id = id_of_owner(owner, slot)
  if type(capacity) == "string" then capacity = check.size(self[capacity], "the capacity") end
  if capacity == math.huge then capacity = VAST_CAPACITY end
  if capacity ~= nil then check.integer(check.size(capacity, "the capacity"), "the capacity") end

  local is_admitted = new "bool[1]"
  local status = owner_id and C.skulk_agent_occupy(world, id, owner_id, slot, capacity or -1, is_admitted)
  if not status or not context:check_unless_gone(status) then return false, "gone" end
  if is_admitted[0] then return true end
  return false, "full"
end

--- Leaves the slot or its queue.
---@param owner table?
---@param slot string
---@return boolean was_in_it
function methods:vacate(owner, slot)
  local context, world, id = Context.unwrap_agent(self)
  local owner_id = id_of_owner(owner, slot)
  local has_vacated = new "bool[1]"
  if owner_id then context:check_unless_gone(C.skulk_agent_vacate(world, id, owner_id, slot, has_vacated)) end
  return has_vacated[0]
end

--- 1 at the head of the slot's queue, and so on; nil if it is not waiting there.
---@param owner table?
---@param slot string
---@return integer?
function methods:place_in_queue(owner, slot)
  local context, world, id = Context.unwrap_agent(self)
  local owner_id = id_of_owner(owner, slot)
  if not owner_id then return nil end

  local place = new "size_t[1]"
  context:check_unless_gone(C.skulk_agent_place_in_queue(world, id, owner_id, slot, place))
  return place[0] > 0 and tonumber(place[0]) --[[@as integer]] or nil
end

-- The lists of those who are in a slot, and of those who wait for it.
for _, name in ipairs { "occupants", "queue_for" } do
  local symbol = "skulk_agent_" .. name
  methods[name] = function(self, slot)
    local context, world, id = Context.unwrap_agent(self)
    check.text(slot, "the slot's name")
    return context:list_agents(function(...)
      local status = C[symbol](world, id, slot, ...) --[[@as integer]]
      return status == C.SKULK_GONE and C.SKULK_OK --[[@as integer]] or status
    end)
  end
end

return methods
