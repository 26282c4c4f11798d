-- `require "skulk"` for LuaJIT and LÖVE: the API of the Lua 5.4 module, through the FFI.
local ffi = require "ffi"
local C = require "skulk.library"
local vector = require "skulk.vector"
local wrap = require "skulk.world"

-- The library calls back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local OK, NOT_FOUND, NO_MEMORY = 0, 3, 6
local CIRCLE_SIDES = 32
-- A world's table goes to the library as the text of a scene, which checks it and builds the level.
local SCENE = "skulk.world.lua"

---@type fun(type: string, ...): any
local new = ffi.new

local skulk = { vec = vector.new }

-- LuaJIT has room for few callbacks, so all worlds share two, and each has a number for their `user`.
---@type table<number, { scene: string?, link: skulk.Link?, call: function? }>
local users = setmetatable({}, { __mode = "v" })
local user_count = 0

local function number_user(user)
  user_count = user_count + 1
  users[user_count] = user
  return ffi.cast("void *", user_count)
end

local function user_of(pointer) return users[tonumber(ffi.cast("uintptr_t", pointer))] end

---@param path string
---@return string?
local function read(path)
  local love = package.loaded.love
  if love and love.filesystem then
    -- LÖVE takes no "." or ".." in a path.
    local plain, steps = ("/" .. path):gsub("/%./", "/"), 1
    while steps > 0 do
      plain, steps = plain:gsub("/[^/.][^/]*/%.%./", "/", 1)
    end
    local text = love.filesystem.read(plain:sub(2))
    if text then return text end
  end
  local file = io.open(path, "rb")
  if not file then return nil end
  local text = file:read "*a"
  file:close()
  return text
end

local read_file = ffi.cast("int (*)(void *, const char *, skulk_bytes *)", function(user, name, out)
  local path = ffi.string(name)
  local is_read, text = pcall(function() return path == SCENE and user_of(user).scene or read(path) end)
  if not (is_read and text) then return NOT_FOUND end
  out.data, out.size = ffi.C.malloc(#text + 1), #text
  if out.data == nil then return NO_MEMORY end
  ffi.copy(out.data, text)
  return OK
end)

local function run_host_function(entry, call)
  local link, arguments, count = entry.link, {}, tonumber(call.count)
  for i = 1, count do
    arguments[i] = link:from_c(call.arguments[i - 1])
  end
  local function give(...)
    local results = { ... }
    entry.results, entry.values = results, new("skulk_value[?]", select("#", ...) + 1)
    for i = 1, select("#", ...) do
      results[i] = link:to_c(results[i])
      entry.values[i - 1] = results[i]
    end
    call.result, call.more, call.more_count = entry.values[0], entry.values + 1, math.max(#results - 1, 0)
  end
  give(entry.call(unpack(arguments, 1, count)))
end

-- No Lua error may pass through the library.
local call_host = ffi.cast("void (*)(skulk_host_call *)", function(call)
  local entry = user_of(call.user)
  local succeeded, message = pcall(run_host_function, entry, call)
  if succeeded then return end
  entry.results = type(message) == "string" and message or "an error that is no string"
  call.error = entry.results
end)

---@param value any
---@param depth integer
---@return string
local function as_lua(value, depth)
  local kind = type(value)
  if kind == "string" then return ("%q"):format(value) end
  if kind == "boolean" then return tostring(value) end
  if kind == "number" then
    if value - value ~= 0 then return value > 0 and "1/0" or value < 0 and "-1/0" or "0/0" end
    return ("%.17g"):format(value)
  end
  if kind ~= "table" or depth > 16 then
    error(("the world's table holds a %s that is no plain data"):format(kind), 0)
  end
  local parts = {}
  for key, item in pairs(vector.is(value) and { value:unpack() } or value) do
    parts[#parts + 1] = ("[%s]=%s"):format(as_lua(key, depth + 1), as_lua(item, depth + 1))
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

---@param path string
---@param options table Members of a skulk_scene_options.
---@param text string? What the file `SCENE` holds.
---@return skulk.World, skulk.Link
local function open(path, options, text)
  local user, scene, failure = { scene = text }, new "skulk_scene *[1]", new "skulk_error"
  options.size, options.files = ffi.sizeof "skulk_scene_options", { read_file, number_user(user) }
  if C.skulk_scene_open(path, new("skulk_scene_options", options), scene, failure) ~= OK then
    error((ffi.string(failure.message):gsub("^skulk%.world%.lua:%d*:? ", "")), 0)
  end
  local world, link = wrap(scene[0])
  link.users = { user }
  return world, link
end

---@param wish table `level`, `scripts`, `seed`, `watch`, `threads`, `host`, `agents`.
---@return skulk.World
function skulk.world(wish)
  local plain = {}
  for key, value in pairs(wish) do
    plain[key] = value
  end
  plain.host, plain.agents = nil, nil
  local world, link = open(SCENE, { watch = -1, level_only = true }, "return " .. as_lua(plain, 0))
  for name, call in pairs(wish.host or {}) do
    local entry = { link = link, call = call }
    table.insert(link.users, entry)
    link:check(
      C.skulk_scripts_add_function(C.skulk_scene_scripts(link.scene), name, call_host, number_user(entry))
    )
  end
  link:check(C.skulk_world_populate(link.pointer, C.skulk_scene_level(link.scene)))
  for _, agent in ipairs(wish.agents or {}) do
    world:spawn(agent)
  end
  return world
end

---@param path string
---@param options { seed: integer?, watch: boolean? }?
---@return skulk.World
function skulk.scene(path, options)
  local seed, watch = options and options.seed, options and options.watch
  return (
    open(path, { has_seed = seed ~= nil, seed = seed, watch = watch == nil and -1 or watch and 1 or 0 })
  )
end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param height number?
---@return table
function skulk.box(x1, y1, x2, y2, height)
  return { { x1, y1 }, { x2, y1 }, { x2, y2 }, { x1, y2 }, height = height }
end

--- Its sides touch the circle, so that nobody walks inside a round wall.
---@param x number
---@param y number
---@param radius number
---@param height number?
---@return table
function skulk.circle(x, y, radius, height)
  local shape, reach = { height = height }, radius / C.skulk_direction(math.pi / CIRCLE_SIDES).x
  for i = 1, CIRCLE_SIDES do
    local unit = C.skulk_direction((2 * i - 1) * math.pi / CIRCLE_SIDES)
    shape[i] = { x + unit.x * reach, y + unit.y * reach }
  end
  return shape
end

return skulk
