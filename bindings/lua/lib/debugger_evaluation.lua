-- Runs what a debugger's client types, among the variables of a stack frame.

---@type skulk.Natives
local native = ...

local getinfo, getlocal, setlocal = debug.getinfo, debug.getlocal, debug.setlocal
local getupvalue, setupvalue = debug.getupvalue, debug.setupvalue

local CHUNK_NAME <const> = "=input"

---A call that is under way, or a stand-in for an agent or a world that runs no code.
---@class skulk.Frame
---@field agent any
---@field thread? thread
---@field level? integer
---@field name string
---@field file? string
---@field line? integer

-- What an expression may not call

-- The methods that only read, by type. Every other one is forbidden, so a new method is until it is listed.
local READING_METHODS <const> = {
  ["skulk.Agent"] = "can_see distance heard occupants place_in_queue queue_for recall",
  ["skulk.World"] = "agent area_at bounds cell edit find obstacle positions raycast sweep within",
}

-- The types whose values are no part of the world. The methods of a host's handles are refused in C.
local HARMLESS_TYPES <const> = "skulk.Condition skulk.Handle skulk.Rule skulk.Vector"

---The message for each function that would change the run. The hook of the debugger's thread reads this.
---@type table<function, string>
local forbidden = setmetatable({}, { __mode = "k" })
native.forbidden = forbidden

---@param code any
---@param name string
local function forbid(code, name)
  if type(code) ~= "function" then return end
  forbidden[code] = name .. " could change the run; to mean that, type `do ... end` in the console"
end

---@param words string
---@param word string
---@return boolean
local function has_word(words, word) return (" " .. words .. " "):find(" " .. word .. " ", 1, true) ~= nil end

---@param metatable table
---@param reading_names string
local function forbid_methods(metatable, reading_names)
  forbid(metatable.__newindex, "setting a field")

  -- The methods are a table, or else the upvalue of a function. One of edition 2 is in a list with its name.
  local methods = metatable.__index or {}
  if type(methods) == "function" then methods = select(2, getupvalue(methods, 1)) or {} end
  for name, method in next, methods do
    local is_reading = has_word(reading_names, name)
    if not is_reading then forbid(type(method) == "table" and method[2] or method, name) end
  end
end

for name, metatable in next, debug.getregistry() do
  local is_type = type(name) == "string" and name:find "^skulk%.%u"
  if is_type and not has_word(HARMLESS_TYPES, name) then
    forbid_methods(metatable, READING_METHODS[name] or "")
  end
end
forbid(native.read_file, "loading a file")
forbid(native.give_up, "ending a branch")

-- Variables

---@param frame skulk.Frame
---@return skulk.Item[] # In the order of their declarations, so a later one hides an earlier one of its name.
function native.list_locals(frame)
  local items, thread, level = {}, frame.thread, frame.level
  if not thread or not level then return items end

  local index, name, value = 1, getlocal(thread, level, 1)
  while name do
    -- Lua's own temporaries have their names in brackets.
    local slot = index
    if not name:find "^%(" then
      local function set(new) setlocal(thread, level, slot, new) end
      table.insert(items, { name = name, value = value, set = set })
    end
    index, name, value = index + 1, getlocal(thread, level, index + 1)
  end
  return items
end

---@param frame skulk.Frame
---@return skulk.Item[]
function native.list_upvalues(frame)
  local items = {}
  if not frame.thread or not frame.level then return items end

  local info = getinfo(frame.thread, frame.level, "fu")
  for index = 1, info.nups do
    local name, value = getupvalue(info.func, index)
    local function set(new) setupvalue(info.func, index, new) end
    if name ~= "_ENV" then table.insert(items, { name = name, value = value, set = set }) end
  end
  return items
end

---@param items skulk.Item[]
---@param name string
---@return skulk.Item? # The last of that name.
function native.find_item(items, name)
  for index = #items, 1, -1 do
    if items[index].name == name then return items[index] end
  end
end

---@param frame skulk.Frame
---@param name string
---@return skulk.Item?
local function find_variable(frame, name)
  return native.find_item(native.list_locals(frame), name)
    or native.find_item(native.list_upvalues(frame), name)
end

---Besides the frame's variables and the globals, `self`, `world` and `skulk` are always there.
---@param frame skulk.Frame
---@return table
local function environment_of(frame)
  local always = { self = frame.agent, world = native.world, skulk = native.skulk }
  return setmetatable({}, {
    __index = function(_, name)
      local variable = find_variable(frame, name)
      if variable then return variable.value end
      return always[name] or native.globals[name]
    end,

    __newindex = function(_, name, value)
      local variable = find_variable(frame, name)
      if not variable then error(('there is no variable "%s" here'):format(tostring(name)), 0) end
      variable.set(value)
    end,
  })
end

-- Running

---Gives the results of a `pcall`, or raises its error without a place in the input, which has just one line.
local function results_or_raise(ok, ...)
  if ok then return ... end
  local problem = ...
  error(type(problem) == "string" and (problem:gsub("^input:1: ", "")) or native.describe_value(problem), 0)
end

---@param frame skulk.Frame
---@param text string
---@return function? chunk
---@return string? problem
local function compile(frame, text)
  return native.compile_text(text, CHUNK_NAME, "t", environment_of(frame))
end

---Evaluates an expression, which can call nothing that changes the world.
---@param frame skulk.Frame
---@param text string
---@param may_be_statement? boolean What is no expression is then run as a statement, which can.
---@return any ...
function native.evaluate(frame, text, may_be_statement)
  local chunk, problem = compile(frame, "return " .. text)

  if not chunk and may_be_statement then
    chunk = compile(frame, text)
    if chunk then native.allow_changes() end
  end
  if not chunk then return results_or_raise(false, problem) end
  return results_or_raise(pcall(chunk))
end
