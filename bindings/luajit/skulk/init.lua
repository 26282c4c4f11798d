-- `require "skulk"` for LuaJIT and LÖVE: the API of the Lua 5.4 module, through the FFI.
local ffi = require "ffi"

-- The wrapper's files require each other as "skulk.name". A game may keep them in any folder, such as
-- lib/skulk, so while they load, a searcher leads those names there.
local own_folder = (...):gsub("[./]init$", "")

---@param name string
---@return function?
local function search_own_folder(name)
  local part = own_folder ~= "skulk" and name:match "^skulk(%..+)"
  if part then return function() return require(own_folder .. part) end end
end

table.insert(package.loaders, 1, search_own_folder)
local has_library, C = pcall(require, "skulk.library")
if not has_library then
  -- A game may go on without Skulk, so the searcher must not stay behind.
  table.remove(package.loaders, 1)
  error(C, 0)
end

local callbacks = require "skulk.callbacks"
local check = require "skulk.check"
local handles = require "skulk.handles"
local pieces = require "skulk.pieces"
local serialise = require "skulk.serialise"
local shapes = require "skulk.shapes"
local vector = require "skulk.vector"
local wrap_scene = require "skulk.world"
table.remove(package.loaders, 1)

-- The library calls back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

-- The collector sees only a world's small handle, so it is told of the rest, or dropped worlds would pile up.
local WORLD_KILOBYTES = 1024

-- A world's table goes to the library as the text of a scene by this name. The library checks it, and builds
-- the level.
local GENERATED_SCENE = "skulk.world.lua"
local GENERATED_SCENE_IN_MESSAGE = "^skulk%.world%.lua:%d*:? "

-- The values of `watch` and `keep_tracks` in a skulk_scene_options.
local AS_SCENE_SAYS, OFF, ON = -1, 0, 1

---@type fun(type: string, ...): any
local new = ffi.new

local skulk = {
  box = shapes.box,
  circle = shapes.circle,
  vec = vector.new,
  version = ffi.string(C.skulk_version()),
}

-- A released program that lists the module's keys finds no more than it did.
setmetatable(skulk, { __index = { handle = handles.get } })

---@param path string
---@param options table Members of a skulk_scene_options.
---@param source skulk.FileSource
---@return skulk.World, skulk.Context
local function open_scene(path, options, source)
  collectgarbage("step", WORLD_KILOBYTES)
  options.size = ffi.sizeof "skulk_scene_options"
  options.files = { callbacks.read_file, callbacks.register(source) }

  local scene, failure = new "skulk_scene *[1]", new "skulk_error"
  if C.skulk_scene_open(path, new("skulk_scene_options", options), scene, failure) ~= C.SKULK_OK then
    -- A line of the generated scene would mean nothing to the user.
    local message = ffi.string(failure.message):gsub(GENERATED_SCENE_IN_MESSAGE, "")
    error(message, 0)
  end

  local world, context = wrap_scene(scene[0])
  table.insert(context.callback_data, source)
  context:check(C.skulk_scripts_set_stamps(C.skulk_scene_scripts(scene[0]), callbacks.stamp_file))
  context.folder = path:match "^.*[/\\]"
  return world, context
end

--- Gives the `user` pointer by which `callbacks.call_host` finds a function.
---@param context skulk.Context
---@param call function
---@return any pointer
local function register_function(context, call)
  local host_function = { context = context, call = call }
  table.insert(context.callback_data, host_function)
  return callbacks.register(host_function)
end

---@param context skulk.Context
---@param host any The functions that scripts may call, by name.
local function add_host_functions(context, host)
  local scripts = C.skulk_scene_scripts(context.scene)
  for name, call in pairs(check.type(host, "table", '"host"')) do
    check.text(name, 'a name in "host"')
    local user = register_function(context, check.type(call, "function", "host." .. name))
    context:check(C.skulk_scripts_add_function(scripts, name, callbacks.call_host, user))
  end
end

---@param context skulk.Context
---@param types any The methods that scripts may call on the game's objects, by type and by name.
local function add_types(context, types)
  local scripts = C.skulk_scene_scripts(context.scene)
  for type_name, methods in pairs(check.type(types, "table", '"types"')) do
    context:check(C.skulk_scripts_add_type(scripts, check.text(type_name, 'a name in "types"')))

    local what = "types." .. type_name
    for name, call in pairs(check.type(methods, "table", what)) do
      check.text(name, ('a name in "%s"'):format(what))
      local user = register_function(context, check.type(call, "function", what .. "." .. name))
      context:check(C.skulk_scripts_add_method(scripts, type_name, name, callbacks.call_host, user))
    end
  end
end

---@param world skulk.World
---@param agents any
local function spawn_agents(world, agents)
  check.type(agents, "table", '"agents"')
  if next(agents) and not agents[1] then error('"agents" is no list; write { { at = ... }, ... }', 0) end

  for _, agent in ipairs(agents) do
    world:spawn(agent)
  end
end

--- Carries out the part of a world's description that is no plain data.
---@param world skulk.World
---@param context skulk.Context
---@param description table
local function populate(world, context, description)
  if description.pieces ~= nil then
    pieces.set_source(context, check.type(description.pieces, "function", '"pieces"'))
  end

  -- The level's own agents may need the host's functions, so those come first.
  add_host_functions(context, description.host or {})
  add_types(context, description.types or {})
  context:check(C.skulk_world_populate(context.pointer, C.skulk_scene_level(context.scene)))
  spawn_agents(world, description.agents or {})
end

--- Makes a world from a table.
---@param description table As for the Lua 5.4 module: `level`, `scripts`, `host`, `agents` and so on.
---@return skulk.World
function skulk.world(description)
  local plain_data = {}
  for key, value in pairs(check.type(description, "table", "the world")) do
    plain_data[key] = value
  end
  plain_data.host, plain_data.types, plain_data.agents, plain_data.pieces = nil, nil, nil, nil

  local source = { path = GENERATED_SCENE, text = "return " .. serialise(plain_data) }
  local options = { watch = AS_SCENE_SAYS, keep_tracks = AS_SCENE_SAYS, level_only = true }
  options.is_hosts_own = true
  local world, context = open_scene(GENERATED_SCENE, options, source)

  local succeeded, message = pcall(populate, world, context, description)
  if not succeeded then
    world:close()
    error(message, 0)
  end
  return world
end

---@param given any
---@param what string
---@return integer
local function switch_option(given, what)
  if given == nil then return AS_SCENE_SAYS end
  return check.type(given, "boolean", what) and ON or OFF
end

--- Makes a world from a scene's file. The options take the place of the scene's own.
---@param path string
---@param options { seed: integer?, watch: boolean?, edition: integer?, keep_tracks: boolean? }?
---@return skulk.World
function skulk.scene(path, options)
  check.text(path, "the scene's file")
  options = check.options(options, "the scene's options", "seed", "watch", "edition", "keep_tracks")
  local seed = check.optional(check.integer, options.seed, '"seed"')
  local watch = switch_option(options.watch, '"watch"')
  local edition = check.optional(check.integer, options.edition, '"edition"')
  if edition and edition ~= 1 and edition ~= 2 then
    error(('"edition" is %s; expected 1 or 2'):format(edition), 0)
  end

  local chosen = { has_seed = seed ~= nil, seed = seed, watch = watch, edition = edition }
  chosen.keep_tracks = switch_option(options.keep_tracks, '"keep_tracks"')
  return (open_scene(path, chosen, {}))
end

--- Makes a level ready to be added to worlds, any number of times.
---@param level string|table
---@param options { name: string? }?
---@return skulk.Piece
function skulk.piece(level, options)
  options = check.options(options, "the piece's options", "name")
  return pieces.of(level, check.optional(check.text, options.name, '"name"'))
end

return skulk
