-- Converts between Lua's values and skulk_value.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local handles = require "skulk.handles"
local vector = require "skulk.vector"

local DEEPEST_TABLE = 64
local LARGEST_EXACT_INTEGER = 2 ^ 53

local values = {}

--- Gives a copy that points to nothing of the library's. A value that only scripts can use gives nil.
---@param context skulk.Context
---@param value any skulk_value
---@return any
function values.from_c(context, value)
  local kind, as = value.kind, value.as
  if kind == C.SKULK_BOOLEAN then return as.boolean end
  if kind == C.SKULK_INTEGER then return tonumber(as.integer) end
  if kind == C.SKULK_NUMBER then return as.number end
  if kind == C.SKULK_STRING then return ffi.string(as.string.text, as.string.length) end
  if kind == C.SKULK_POINT then return context:vector(as.point) end
  if kind == C.SKULK_AGENT then return context:agent(as.agent) end
  if kind == C.SKULK_HANDLE then return handles.get(ffi.string(as.handle.type), as.handle.id) end
  if kind ~= C.SKULK_TABLE then return nil end

  local copy = {}
  for i = 0, tonumber(as.table.count) - 1 do
    local entry = as.table.entries[i]
    copy[values.from_c(context, entry.key)] = values.from_c(context, entry.value)
  end
  return copy
end

local RANK_OF_TYPE = { number = 1, string = 2, boolean = 3 }
local AGENT_RANK, VECTOR_RANK, HANDLE_RANK, OTHER_RANK = 4, 5, 6, 7

--- What a key is sorted by: the rank of its kind, and then its parts.
---@param key any
---@return any[]
local function sort_key(key)
  local _, agent_id = Context.of_agent(key)
  if type(key) == "boolean" then return { RANK_OF_TYPE.boolean, key and 1 or 0 } end
  if RANK_OF_TYPE[type(key)] then return { RANK_OF_TYPE[type(key)], key } end
  if agent_id then return { AGENT_RANK, tonumber(agent_id.serial) } end
  if vector.is(key) then return { VECTOR_RANK, key.x, key.y, key.z } end
  if handles.is(key) then return { HANDLE_RANK, key.type, key.id < 0 and 1 or 0, key.id } end
  return { OTHER_RANK }
end

--- The order of the Lua 5.4 module, since a hash goes by it.
---@param a any
---@param b any
---@return boolean
local function comes_before(a, b)
  if type(a) == type(b) and (type(a) == "number" or type(a) == "string") then return a < b end

  a, b = sort_key(a), sort_key(b)
  for i = 1, #a do
    if a[i] ~= b[i] then return a[i] < b[i] end
  end
  return false
end

--- LuaJIT's `pairs` has no fixed order, and runs are to repeat.
---@param source table
---@return any[]
local function sorted_keys(source)
  local keys = {}
  for key in pairs(source) do
    keys[#keys + 1] = key
  end
  table.sort(keys, comes_before)
  return keys
end

--- LuaJIT has one type of number, so a whole one is taken for an integer.
---@param out any skulk_value
---@param number number
local function fill_number(out, number)
  if number % 1 == 0 and math.abs(number) <= LARGEST_EXACT_INTEGER then
    out.kind, out.as.integer = C.SKULK_INTEGER, number
  else
    out.kind, out.as.number = C.SKULK_NUMBER, number
  end
end

---@param context skulk.Context
---@param out any skulk_value
---@param value any
---@param anchors any[] Gets all that `out` points to, since a C pointer keeps nothing from the collector.
---@param depth integer
local function fill(context, out, value, anchors, depth)
  local kind = type(value)
  local _, agent_id = Context.of_agent(value)

  if value == nil then
    out.kind = C.SKULK_NIL
  elseif kind == "boolean" then
    out.kind, out.as.boolean = C.SKULK_BOOLEAN, value
  elseif kind == "number" then
    fill_number(out, value)
  elseif kind == "string" then
    anchors[#anchors + 1] = value
    out.kind, out.as.string.text, out.as.string.length = C.SKULK_STRING, value, #value
  elseif vector.is(value) then
    out.kind, out.as.point = C.SKULK_POINT, context:point(value, "the point")
  elseif agent_id then
    out.kind, out.as.agent = C.SKULK_AGENT, agent_id
  elseif handles.is(value) then
    anchors[#anchors + 1] = value
    out.kind, out.as.handle.type, out.as.handle.id = C.SKULK_HANDLE, value.type, ffi.cast("int64_t", value.id)
  elseif kind ~= "table" then
    error(("a %s cannot go to the world"):format(kind), 0)
  elseif depth >= DEEPEST_TABLE then
    error("a table that is nested too deeply, or holds itself, cannot go to the world", 0)
  else
    local keys = sorted_keys(value)
    local entries = ffi.new("skulk_entry[?]", #keys) --[[@as any]]
    anchors[#anchors + 1] = entries
    for i, key in ipairs(keys) do
      fill(context, entries[i - 1].key, key, anchors, depth + 1)
      fill(context, entries[i - 1].value, value[key], anchors, depth + 1)
    end
    out.kind, out.as.table.entries, out.as.table.count = C.SKULK_TABLE, entries, #keys
  end
end

-- What each result of the next two functions points to.
local anchors_of = setmetatable({}, { __mode = "k" })

--- What the result points to lasts as long as the result does. A value that cannot be converted is an error.
---@param context skulk.Context
---@param value any
---@return any skulk_value
function values.to_c(context, value)
  local out = ffi.new "skulk_value"
  local anchors = {}
  fill(context, out, value, anchors, 0)
  anchors_of[out] = anchors
  return out
end

--- A tag or a list of tags, as an array. Its texts last as long as the array does.
---@param tags any
---@param what string Names one of them in a message.
---@return any array, integer count
function values.tags_to_c(tags, what)
  local list = type(tags) == "table" and tags or { check.text(tags, what) }
  if #list == 0 then error(what .. " is a list of 0; expected one at least", 0) end

  local array = ffi.new("const char *[?]", #list) --[[@as any]]
  for i = 1, #list do
    array[i - 1] = check.text(list[i], what)
  end
  anchors_of[array] = list
  return array, #list
end

--- Copies the bytes that the library has given, and frees them even if the copy runs out of memory.
---@param bytes any skulk_bytes
---@return string
function values.take_bytes(bytes)
  local is_copied, copy = pcall(ffi.string, bytes.data, bytes.size)
  C.skulk_bytes_free(bytes)
  if not is_copied then error(copy, 0) end
  return copy
end

return values
