-- Puts values into words for a debugger's client, and lists what is inside them. No script's code runs here,
-- not even a `__tostring`.

---@type skulk.Natives
local native = ...

local MOST_ITEMS <const> = 1000 -- Of one table.
local MOST_PREVIEW_ITEMS <const> = 6
local MOST_STRING_BYTES <const> = 2000

-- What the core gives for every agent, besides its fields.
local READ_ONLY_NAMES <const> = [[id behaviour state state_time previous cause position velocity facing target
  last_seen destination remaining link fault]]

---A named value inside a table, an agent or a function.
---@class skulk.Item
---@field name string
---@field value any
---@field set? fun(value: any)

---@param value any
---@return boolean
local function is_agent(value) return type(value) == "userdata" and getmetatable(value) == "skulk.Agent" end

---@param text string
---@return string
local function quote(text)
  local shown = ("%q"):format(text:sub(1, MOST_STRING_BYTES)):gsub("\n", "n")
  if not utf8.len(shown) then
    shown = shown:gsub("[\128-\255]", function(byte) return "\\" .. byte:byte() end)
  end
  return #text > MOST_STRING_BYTES and ("%s... (%d bytes)"):format(shown, #text) or shown
end

---@param value any
---@return string # The value, without what is inside it.
local function describe_briefly(value)
  local kind = type(value)
  if kind == "string" then return quote(value) end
  if kind == "table" then return next(value) == nil and "{}" or "{...}" end
  if kind == "thread" then return "coroutine" end
  if kind == "function" then
    local start = native.locate_function(value)
    return start and ("function at %s:%d"):format(start.file, start.line) or "function"
  end

  -- An object with no text of its own would show a number that means nothing.
  return (tostring(value):gsub(": #%d+$", ""))
end

---@param key any
---@return string
local function describe_key(key)
  if type(key) == "string" and key:find "^[%a_][%w_]*$" then return key end
  return "[" .. describe_briefly(key) .. "]"
end

---@param value any
---@return string # The value, with the first few items of a table.
function native.describe_value(value)
  if type(value) ~= "table" or next(value) == nil then return describe_briefly(value) end

  local keys, items = native.sorted_keys(value), {}
  for index = 1, math.min(#keys, MOST_PREVIEW_ITEMS) do
    local item = describe_briefly(rawget(value, keys[index]))
    items[index] = keys[index] == index and item or describe_key(keys[index]) .. " = " .. item
  end
  if #keys > MOST_PREVIEW_ITEMS then table.insert(items, "...") end
  return "{ " .. table.concat(items, ", ") .. " }"
end

---@param value any
---@return string
function native.describe_type(value)
  local name = type(value) == "userdata" and getmetatable(value)
  return type(name) == "string" and name or math.type(value) or type(value)
end

---@param t table
---@return skulk.Item[]
local function list_table(t)
  local keys, items = native.sorted_keys(t), {}
  for index = 1, math.min(#keys, MOST_ITEMS) do
    local key = keys[index]
    items[index] = { name = describe_key(key), value = rawget(t, key), set = function(new) t[key] = new end }
  end

  if #keys > MOST_ITEMS then table.insert(items, { name = "(not shown)", value = #keys - MOST_ITEMS }) end
  return items
end

---@param agent any
---@return skulk.Item[]
local function list_agent(agent)
  local items, is_listed = {}, {}
  local function add(name)
    if is_listed[name] or agent[name] == nil then return end
    is_listed[name] = true
    table.insert(items, { name = name, value = agent[name], set = function(new) agent[name] = new end })
  end

  for name in READ_ONLY_NAMES:gmatch "%S+" do
    add(name)
  end
  for name in native.field_names_of(agent):gmatch "[^\0]+" do
    add(name)
  end
  return items
end

---@param value any
---@return skulk.Item[]? # Nil if it is of a kind that has nothing inside.
function native.list_items(value)
  if is_agent(value) then return list_agent(value) end
  if type(value) == "table" then return list_table(value) end
end

---@param value any
---@return boolean
function native.has_items(value) return is_agent(value) or (type(value) == "table" and next(value) ~= nil) end
