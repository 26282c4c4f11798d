-- The runner for Lua 5.4 and LuaJIT. check.lua says what a runner must do.
local json = require "dkjson"
local skulk = require "skulk"
local unpack = table.unpack or unpack -- luacheck: ignore

local objects

local function presets()
  local files = {}
  function files.write(_, path, text)
    local file = assert(io.open(path, "wb"))
    file:write(text)
    file:close()
  end

  return {
    skulk = skulk,
    files = files,
    nan = 0 / 0,
    echo = function(...) return ... end,
    fail = function() error("no dice", 0) end,
    step_world = function() objects.world:step(0) end,
    close_world = function() objects.world:close() end,
    give_hall = function() return objects.hall end,
  }
end

local function decode(value)
  if value == json.null then return nil end
  if type(value) == "string" and value:sub(1, 1) == "$" then return objects[value:sub(2)] end
  if type(value) ~= "table" then return value end

  local copy = {}
  for key, item in pairs(value) do
    copy[key] = decode(item)
  end
  return copy
end

local function encode(value)
  if type(value) ~= "table" and type(value) ~= "userdata" then return value end
  if getmetatable(value) then
    local kind = tostring(value):match "^%l+"
    if not value.id then return { value:unpack() } end
    if kind == "obstacle" or kind == "edit" or kind == "request" then return { [kind] = value.id } end
    if value.type then return { handle = { value.type, value.id } } end
    return { agent = value.id }
  end

  local copy = {}
  for key, item in pairs(value) do
    copy[key] = encode(item)
  end
  if not value.complete or not value.length then return copy end

  -- A path is a list with names, which JSON has no form for.
  copy.points = {}
  for i = 1, #value do
    copy.points[i], copy[i] = copy[i], nil
  end
  return copy
end

-- The calls whose results Lua gives in a way of its own.
local ADAPTERS = {
  bounds = function(low, high) return { low, high } end,
  load = function(is_done, message) return is_done or error(message, 0) end,
  reload = function(is_done, message) return is_done or error(message, 0) end,
}

local function perform(step)
  local object, arguments = objects[step.on], decode(step.with)
  if step.get then return object[step.get] end
  if step.set then
    object[step.set] = arguments[1]
    return
  end

  local adapt = ADAPTERS[step.call] or function(result) return result end
  if object == skulk then return skulk[step.call](unpack(arguments, 1, #step.with)) end
  return adapt(object[step.call](object, unpack(arguments, 1, #step.with)))
end

local function play(step)
  local result
  for _ = 1, step.times do
    result = perform(step)
  end
  if step.as then objects[step.as] = result end
  if step.shows then return encode(result) end
end

local cases = json.decode(assert(io.open(arg[1])):read "*a", 1, json.null)
for _, case in ipairs(cases) do
  objects = presets()
  for _, step in ipairs(case.steps) do
    local succeeded, result = pcall(play, step)
    print(json.encode { [succeeded and "gives" or "fails"] = result, ok = succeeded })
    io.stdout:flush()
  end
end
