-- `require "skulk"` for LuaJIT and LÖVE: the API of the Lua 5.4 module, through the FFI.
local ffi = require "ffi"
local C = require "skulk.library"
local check = require "skulk.check"
local vector = require "skulk.vector"
local wrap = require "skulk.world"

-- The library calls back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local CIRCLE_SIDES = 32
local LARGEST_FILE = 512 * 2 ^ 20
-- The collector sees only a world's small handle, so it is told of the rest, or dropped worlds would pile up.
local WORLD_KILOBYTES = 1024
-- A world's table goes to the library as the text of a scene, which checks it and builds the level.
local SCENE = "skulk.world.lua"

---@type fun(type: string, ...): any
local new = ffi.new

local skulk = { vec = vector.new, version = ffi.string(C.skulk_version()) }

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
---@return any contents A string, or the status of a failure.
local function read(path)
  local love = package.loaded.love
  if love and love.filesystem then
    -- LÖVE takes no "." or ".." in a path.
    local plain, steps = "/" .. path, 1
    while steps > 0 do
      plain, steps = plain:gsub("/%.?/", "/", 1)
      if steps == 0 then
        plain, steps = plain:gsub("/[^/.][^/]*/%.%./", "/", 1)
      end
    end
    local is_packed = path:sub(1, 1) ~= "/"
    local text = is_packed and love.filesystem.read(plain:sub(2))
    if text then return text end
  end
  local file = io.open(path, "rb")
  if not file then return C.SKULK_NOT_FOUND end
  -- By its size, since a device has no end to read up to. A folder opens, and fails at the first read.
  local _, problem = file:read(0)
  local size = file:seek "end" or 0
  local text = not problem and size <= LARGEST_FILE and file:seek "set" and file:read(size)
  file:close()
  return text or problem and C.SKULK_IO or size > LARGEST_FILE and C.SKULK_LIMIT or ""
end

local read_file = ffi.cast("int (*)(void *, const char *, skulk_bytes *)", function(user, name, out)
  local path = ffi.string(name)
  local is_read, text = pcall(function() return path == SCENE and user_of(user).scene or read(path) end)
  if not is_read then return C.SKULK_NO_MEMORY end
  if type(text) ~= "string" then return text end
  out.data, out.size = ffi.C.malloc(#text + 1), #text
  if out.data == nil then return C.SKULK_NO_MEMORY end
  ffi.copy(out.data, text, #text + 1)
  return C.SKULK_OK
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
  collectgarbage("step", WORLD_KILOBYTES)
  options.size, options.files = ffi.sizeof "skulk_scene_options", { read_file, number_user(user) }
  if C.skulk_scene_open(path, new("skulk_scene_options", options), scene, failure) ~= C.SKULK_OK then
    error((ffi.string(failure.message):gsub("^skulk%.world%.lua:%d*:? ", "")), 0)
  end
  local world, link = wrap(scene[0])
  link.users = { user }
  return world, link
end

--- Does the part of `wish` that is no plain data.
---@param world skulk.World
---@param link skulk.Link
---@param wish table
local function fill(world, link, wish)
  local scripts = C.skulk_scene_scripts(link.scene)
  for name, call in pairs(check.type(wish.host or {}, "table", '"host"')) do
    check.text(name, 'a name in "host"')
    local entry = { link = link, call = check.type(call, "function", "host." .. name) }
    table.insert(link.users, entry)
    link:check(C.skulk_scripts_add_function(scripts, name, call_host, number_user(entry)))
  end
  link:check(C.skulk_world_populate(link.pointer, C.skulk_scene_level(link.scene)))
  local agents = check.type(wish.agents or {}, "table", '"agents"')
  if next(agents) and not agents[1] then error('"agents" is no list; write { { at = ... }, ... }', 0) end
  for _, agent in ipairs(agents) do
    world:spawn(agent)
  end
end

---@param wish table `level`, `scripts`, `seed`, `watch`, `threads`, `host`, `agents`.
---@return skulk.World
function skulk.world(wish)
  local plain = {}
  for key, value in pairs(check.type(wish, "table", "the world")) do
    plain[key] = value
  end
  plain.host, plain.agents = nil, nil
  local world, link = open(SCENE, { watch = -1, level_only = true }, "return " .. as_lua(plain, 0))
  local is_filled, message = pcall(fill, world, link, wish)
  if is_filled then return world end
  world:close()
  error(message, 0)
end

---@param path string
---@param options { seed: integer?, watch: boolean? }?
---@return skulk.World
function skulk.scene(path, options)
  check.text(path, "the scene's file")
  options = check.options(options, "the scene's options", "seed", "watch")
  local seed, watch = check.optional(check.integer, options.seed, '"seed"'), options.watch
  if watch ~= nil then check.type(watch, "boolean", '"watch"') end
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
  check.number(x1, "the box's x1")
  check.number(y1, "the box's y1")
  check.number(x2, "the box's x2")
  check.number(y2, "the box's y2")
  return { { x1, y1 }, { x2, y1 }, { x2, y2 }, { x1, y2 }, height = height }
end

--- Its sides touch the circle, so that nobody walks inside a round wall.
---@param x number
---@param y number
---@param radius number
---@param height number?
---@return table
function skulk.circle(x, y, radius, height)
  check.number(x, "the circle's x")
  check.number(y, "the circle's y")
  check.size(radius, "the circle's radius")
  local shape, reach = { height = height }, radius / C.skulk_direction(math.pi / CIRCLE_SIDES).x
  for i = 1, CIRCLE_SIDES do
    local unit = C.skulk_direction((2 * i - 1) * math.pi / CIRCLE_SIDES)
    shape[i] = { x + unit.x * reach, y + unit.y * reach }
  end
  return shape
end

return skulk
