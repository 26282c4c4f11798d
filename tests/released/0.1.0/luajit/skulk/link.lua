-- The tie between one world's Lua objects and the library: statuses, values, and agents' handles.
local ffi = require "ffi"
local C = require "skulk.library"
local vector = require "skulk.vector"

local DEEPEST = 64

---@class skulk.Link
---@field scene any
---@field pointer any The skulk_world; nil once it is closed.
---@field world table
---@field y_up boolean
---@field handles table<number, table> By serial.
---@field obstacles table<number, table> The same.
---@field dropped any[] The ids of handles that have been collected.
---@field agent_type table
---@field users table[]? What its callbacks need, kept for as long as it is.
local Link = {}
Link.__index = Link

-- Keys in a handle that no field's name can equal.
local ID, LINK = {}, {}

---@param scene any
---@param world table
---@param agent_type table
---@return skulk.Link
function Link.new(scene, world, agent_type)
  local pointer = C.skulk_scene_world(scene)
  return setmetatable({
    scene = scene,
    pointer = pointer,
    world = world,
    y_up = C.skulk_world_up(pointer) == C.SKULK_UP_Y,
    handles = setmetatable({}, { __mode = "v" }),
    obstacles = setmetatable({}, { __mode = "v" }),
    dropped = {},
    agent_type = agent_type,
  }, Link)
end

---@return any skulk_world
function Link:open() return self.pointer or error("the world has been closed", 0) end

---@return string
function Link:message() return ffi.string(C.skulk_world_error(self.pointer)) end

---@param status integer
function Link:check(status)
  if status ~= C.SKULK_OK then error(self:message(), 0) end
end

--- False if the agent or obstacle is gone. Any other failure raises its message.
---@param status integer
---@return boolean
function Link:answer(status)
  if status ~= C.SKULK_GONE then self:check(status) end
  return status == C.SKULK_OK
end

---@param point any
---@param what string
---@return any skulk_vec
function Link:point(point, what) return vector.to_c(point, self.y_up, what) end

---@param point any skulk_vec
---@return skulk.Vector
function Link:vector(point) return vector.from_c(point, self.y_up) end

---@param handle any
---@return skulk.Link?, any skulk_agent
function Link.of_agent(handle)
  if type(handle) ~= "table" then return nil end
  return rawget(handle, LINK), rawget(handle, ID)
end

--- One agent has one handle, which keeps its last values readable after its removal.
---@param id any skulk_agent
---@return table?
function Link:agent(id)
  if id.serial == 0 then return nil end
  local serial = tonumber(id.serial) --[[@as number]]
  local handle = self.handles[serial]
  if handle and C.skulk_agent_is(self.pointer, handle[ID], id) then return handle end
  local own, dropped = ffi.new("skulk_agent", id), self.dropped
  if C.skulk_agent_hold(self.pointer, own) == C.SKULK_OK then
    -- The collector may run at any time, also while a result is being read, so it only takes a note.
    ffi.gc(own, function(held) dropped[#dropped + 1] = ffi.new("skulk_agent", held) end)
  end
  handle = setmetatable({ [ID] = own, [LINK] = self }, self.agent_type)
  self.handles[serial] = handle
  return handle
end

function Link:let_go_of_dropped()
  while #self.dropped > 0 do
    C.skulk_agent_let_go(self.pointer, table.remove(self.dropped))
  end
end

---@param value any skulk_value
---@return any
function Link:from_c(value)
  local kind, as = value.kind, value.as
  if kind == C.SKULK_BOOLEAN then return as.boolean end
  if kind == C.SKULK_INTEGER then return tonumber(as.integer) end
  if kind == C.SKULK_NUMBER then return as.number end
  if kind == C.SKULK_STRING then return ffi.string(as.string.text, as.string.length) end
  if kind == C.SKULK_POINT then return self:vector(as.point) end
  if kind == C.SKULK_AGENT then return self:agent(as.agent) end
  if kind ~= C.SKULK_TABLE then return nil end
  local copy = {}
  for i = 0, tonumber(as.table.count) - 1 do
    local entry = as.table.entries[i]
    copy[self:from_c(entry.key)] = self:from_c(entry.value)
  end
  return copy
end

-- LuaJIT's `pairs` has no fixed order, and runs are to repeat.
local function comes_before(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  if type(a) == "number" or type(a) == "string" then return a < b end
  return tostring(a) < tostring(b)
end

---@param link skulk.Link
local function fill(link, out, value, kept, depth)
  local kind, owner, id = type(value), Link.of_agent(value)
  if value == nil then
    out.kind = C.SKULK_NIL
  elseif kind == "boolean" then
    out.kind, out.as.boolean = C.SKULK_BOOLEAN, value
  elseif kind == "number" and value % 1 == 0 and math.abs(value) <= 2 ^ 53 then
    out.kind, out.as.integer = C.SKULK_INTEGER, value
  elseif kind == "number" then
    out.kind, out.as.number = C.SKULK_NUMBER, value
  elseif kind == "string" then
    kept[#kept + 1] = value
    out.kind, out.as.string.text, out.as.string.length = C.SKULK_STRING, value, #value
  elseif vector.is(value) then
    out.kind, out.as.point = C.SKULK_POINT, link:point(value, "the point")
  elseif owner then
    out.kind, out.as.agent = C.SKULK_AGENT, id
  elseif kind == "table" and depth < DEEPEST then
    local keys = {}
    for key in pairs(value) do
      keys[#keys + 1] = key
    end
    table.sort(keys, comes_before)
    local entries = ffi.new("skulk_entry[?]", #keys) --[[@as any]]
    kept[#kept + 1] = entries
    for i, key in ipairs(keys) do
      fill(link, entries[i - 1].key, key, kept, depth + 1)
      fill(link, entries[i - 1].value, value[key], kept, depth + 1)
    end
    out.kind, out.as.table.entries, out.as.table.count = C.SKULK_TABLE, entries, #keys
  else
    error(
      kind == "table" and "a table that is nested too deeply, or holds itself, cannot go to the world"
        or ("a %s cannot go to the world"):format(kind),
      0
    )
  end
end

local kept_by = setmetatable({}, { __mode = "k" })

--- What the result points to lasts as long as it does.
---@param value any
---@return any skulk_value
function Link:to_c(value)
  local out, kept = ffi.new "skulk_value", {}
  fill(self, out, value, kept, 0)
  kept_by[out] = kept
  return out
end

return Link
