-- The methods of worlds. They are those of the Lua 5.4 module, and raise an error where it does.
local ffi = require "ffi"
local Agent = require "skulk.agent"
local C = require "skulk.library"
local check = require "skulk.check"
local Context = require "skulk.context"
local listening = require "skulk.listening"
local edits = require "skulk.edits"
local entities = require "skulk.entities"
local obstacle = require "skulk.obstacle"
local paths = require "skulk.paths"
local points = require "skulk.points"
local positions = require "skulk.positions"
local recording = require "skulk.recording"
local values = require "skulk.values"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local HASH_DIGITS = 16

-- The key of a world's context, which no name can equal.
local CONTEXT = {}

---@type fun(type: string, ...): any
local new = ffi.new

---@class skulk.World
---@field time number
---@field dt number
local World = {}

local metatable = { __tostring = function() return "world" end }

function metatable.__index(world, key)
  if key == "time" then return C.skulk_world_time(world[CONTEXT]:checked_pointer()) end
  if key == "dt" then return C.skulk_world_dt(world[CONTEXT]:checked_pointer()) end
  return World[key]
end

---@param world any
---@return skulk.Context
local function context_of(world)
  local context = type(world) == "table" and rawget(world, CONTEXT)
  return context or error("expected a world; call its methods with a colon", 0)
end

--- Checks the `self` of a method, and that it is open.
---@param world any
---@return skulk.Context, any skulk_world
local function unwrap(world)
  local context = context_of(world)
  return context, context:checked_pointer()
end

---@param description table
---@return table
local function fields_of_spawn(description)
  local fields = {}
  for key, value in pairs(description) do
    fields[key] = value
  end
  fields.at, fields.behaviour, fields.tag = nil, nil, nil

  if fields.behavior and not description.behaviour then
    error('the spawn has the key "behavior" (did you mean "behaviour"?)', 0)
  end
  return fields
end

--- Adds an agent. Without `at`, it has no body.
---@param description table `at`, `behaviour`, `tag`, and fields.
---@return table agent
function World:spawn(description)
  local context, world = unwrap(self)
  check.type(description, "table", "the spawn")
  if Context.of_agent(description) then error("the spawn is an agent; expected a table", 0) end

  -- The spawn points into `fields`, which this local keeps from the collector.
  local fields = values.to_c(context, fields_of_spawn(description))
  local has_body = description.at ~= nil
  local spawn = new("skulk_spawn", {
    size = ffi.sizeof "skulk_spawn",
    has_body = has_body,
    at = has_body and context:point(description.at, '"at"') or nil,
    behaviour = check.optional(check.text, description.behaviour, '"behaviour"'),
    tag = check.optional(check.text, description.tag, '"tag"'),
    fields = fields.as.table.entries,
    field_count = fields.as.table.count,
  })

  local id = new "skulk_agent"
  context:check(C.skulk_agent_spawn(world, spawn, id))
  return context:agent(id) --[[@as table]]
end

--- Plays `dt` seconds.
---@param dt number
function World:step(dt)
  local context, world = unwrap(self)
  context:release_collected()
  context:check(C.skulk_world_step(world, check.number(dt, '"dt"')))
end

---@param pointer any A C string, or NULL.
---@return string?
local function optional_string(pointer) return pointer ~= nil and ffi.string(pointer) or nil end

---@param context skulk.Context
---@param event any skulk_event
---@return table
local function copy_event(context, event)
  local copy = {
    kind = optional_string(C.skulk_event_kind_name(event.kind)),
    time = event.time,
    agent = context:agent(event.agent),
    tag = optional_string(event.tag),
    position = event.has_position and context:vector(event.position) or nil,
    from = context:agent(event.sender) or optional_string(event.from),
    to = optional_string(event.to),
    name = optional_string(event.name),
    data = values.from_c(context, event.data),
    action = event.action ~= 0 and tonumber(event.action) or nil,
    message = optional_string(event.message),
  }

  -- Two kinds have keys of their own in Lua. An arrival has a message only if it fell short.
  if copy.kind == "error" then
    copy.state = copy.from
    copy.from = nil
  elseif copy.kind == "arrived" then
    copy.complete = not copy.message
    copy.obstacle = copy.data and obstacle.find(context, copy.data)
    copy.data = nil
    copy.reason = copy.message
    copy.message = nil
  end
  return copy
end

--- Takes the events that have come since the last call, oldest first.
---@return table[]
function World:events()
  local context, world = unwrap(self)
  local events = {}
  while true do
    local event = C.skulk_world_next_event(world)
    if event == nil then return events end
    events[#events + 1] = copy_event(context, event)
  end
end

--- The ids of the actions that have yet to be finished, oldest first.
---@return integer[]
function World:open_actions()
  local context, world = unwrap(self)
  local count = new "size_t[1]"
  context:check(C.skulk_world_open_actions(world, nil, 0, count))

  local ids, actions = new("uint64_t[?]", count[0]), {}
  context:check(C.skulk_world_open_actions(world, ids, count[0], count))
  for index = 1, tonumber(count[0]) do
    actions[index] = tonumber(ids[index - 1])
  end
  return actions
end

--- Ends an action that a script waits on, and gives it `result`.
---@param action integer
---@param result any
---@return boolean
function World:finish(action, result)
  local context, world = unwrap(self)
  check.integer(action, "the action")
  return context:check_unless_gone(C.skulk_world_finish(world, action, values.to_c(context, result)))
end

--- Takes a radius as a number or as `{ radius = number }`. It is 0 by default.
---@param option any
---@return number
local function radius_of(option)
  if type(option) == "table" then option = check.options(option, "the options", "radius").radius end
  return check.optional(check.size, option, "the radius") or 0
end

--- The shortest path, as a list of points with `length`, `cost` and `complete`.
---@param from table
---@param to table
---@param options { radius: number?, height: number?, costs: table? }?
---@return table
function World:path(from, to, options) return paths.find(unwrap(self), from, to, options) end

--- Asks for the same path, which the steps to come find a little at a time.
---@param from table
---@param to table
---@param options { radius: number?, height: number?, costs: table? }?
---@return skulk.Request
function World:request_path(from, to, options) return paths.request(unwrap(self), from, to, options) end

--- The request with this id, or nil.
---@param id integer
---@return skulk.Request?
function World:request(id) return paths.find_request(unwrap(self), check.integer(id, "the id")) end

--- The nearest point at which a body of this radius can stand.
---@param point table
---@param radius number|{ radius: number }?
---@return skulk.Vector
function World:snap(point, radius)
  local context, world = unwrap(self)
  local nearest = new "skulk_vec"
  context:check(C.skulk_world_snap(world, context:point(point, "the point"), radius_of(radius), nearest))
  return context:vector(nearest)
end

--- A random point at which a body of this radius can stand. With options, it is nil if there is none.
---@param radius number|table?
---@return skulk.Vector?
function World:random_point(radius)
  local context, world = unwrap(self)
  if points.are_options(context, radius) then return points.pick(context, radius --[[@as table]]) end

  local point = new "skulk_vec"
  context:check(C.skulk_world_random_point(world, radius_of(radius), point))
  return context:vector(point)
end

--- Does now the work that the first paths for this radius would do.
---@param radius number|{ radius: number }?
---@return boolean
function World:prepare_paths(radius)
  local context, world = unwrap(self)
  return context:check_unless_gone(C.skulk_world_prepare_paths(world, radius_of(radius)))
end

--- Does about `seconds` of that work, for a progress bar.
---@param seconds number
---@param radius number|{ radius: number }?
---@return number progress From 0 to 1, which it is once all is done.
function World:prepare_paths_slice(seconds, radius)
  local context, world = unwrap(self)
  check.number(seconds, "the slice's time")
  local progress = new "double[1]"
  context:check(C.skulk_world_prepare_paths_slice(world, radius_of(radius), seconds, progress))
  return progress[0]
end

--- Where a wall stops the ray between two points; nil if none does.
---@param from table
---@param to table
---@return skulk.Vector? hit
function World:raycast(from, to)
  local context, world = unwrap(self)
  local start, goal = context:point(from, '"from"'), context:point(to, '"to"')
  local is_blocked, hit = new "bool[1]", new "skulk_vec"
  context:check(C.skulk_world_raycast(world, start, goal, is_blocked, hit))
  return is_blocked[0] and context:vector(hit) or nil
end

--- Where a body that slides straight is stopped; nil if it is not.
---@param from table
---@param to table
---@param radius number|{ radius: number }?
---@return skulk.Vector? stop
function World:sweep(from, to, radius)
  local context, world = unwrap(self)
  local start, goal = context:point(from, '"from"'), context:point(to, '"to"')
  local is_stopped, stop = new "bool[1]", new "skulk_vec"
  context:check(C.skulk_world_sweep(world, start, goal, radius_of(radius), is_stopped, stop))
  return is_stopped[0] and context:vector(stop) or nil
end

--- The name of the area at a point, or nil.
---@param point table
---@return string?
function World:area_at(point)
  local context, world = unwrap(self)
  local name = new "const char *[1]"
  context:check(C.skulk_world_area_at(world, context:point(point, "the point"), name))
  return optional_string(name[0])
end

--- Four numbers for each body with the tag, or for every body: its id, x, y and z.
---@param tag string?
---@param into number[]? The table to fill, in place of a new one.
---@return number[]
function World:positions(tag, into)
  local context = unwrap(self)
  check.optional(check.text, tag, "the tag")
  return positions.list(context, tag, into == nil and {} or check.type(into, "table", "what to fill"))
end

--- Gives the agent a whole number of the host's.
---@param agent table
---@param data integer
---@return boolean
function World:set_user_data(agent, data) return entities.set_user_data(unwrap(self), agent, data) end

---@param agent table
---@return number?
function World:user_data(agent) return entities.user_data(unwrap(self), agent) end

--- Moves many driven bodies. Each list of vectors is flat.
---@param agents table[]
---@param places number[]
---@param velocities number[]?
---@param facings number[]?
function World:set_positions(agents, places, velocities, facings)
  entities.set_positions(unwrap(self), agents, places, velocities, facings)
end

---@param agents table[]
---@param into number[]?
---@return number[]
function World:desired_velocities(agents, into)
  return entities.desired_velocities(unwrap(self), agents, into)
end

--- The corners of the level's box.
---@return skulk.Vector low, skulk.Vector high
function World:bounds()
  local context, world = unwrap(self)
  local low, high = new "skulk_vec", new "skulk_vec"
  context:check(C.skulk_world_bounds(world, low, high))
  return context:vector(low), context:vector(high)
end

--- The agents with this tag, or one of a list; all of them, without one.
---@param tag string|string[]?
---@return table[]
function World:find(tag)
  local context, world = unwrap(self)
  if tag == nil then
    return context:list_agents(function(...) return C.skulk_world_find(world, nil, ...) end)
  end

  local tags, count = values.tags_to_c(tag, "the tag")
  return context:list_agents(function(...) return C.skulk_world_find_any(world, tags, count, ...) end)
end

--- The agents within `radius` of a point.
---@param point table
---@param radius number
---@param tag string|string[]?
---@return table[]
function World:within(point, radius, tag)
  local context, world = unwrap(self)
  local at = context:point(point, "the point")
  check.size(radius, "the radius")
  if tag == nil then
    return context:list_agents(function(...) return C.skulk_world_within(world, at, radius, nil, ...) end)
  end

  local tags, count = values.tags_to_c(tag, "the tag")
  return context:list_agents(
    function(...) return C.skulk_world_within_any(world, at, radius, tags, count, ...) end
  )
end

--- In the next step, `when.hears(name)` holds for the agents within `radius` of the point.
---@param name string
---@param point table
---@param radius number
---@param options { from: table?, data: any, by: "path"? }?
---@return boolean
function World:noise(name, point, radius, options)
  local context, world = unwrap(self)
  check.text(name, "the noise's name")
  check.size(radius, "the noise's radius")
  local at = context:point(point, "the noise's point")

  options = check.options(options, "the noise's options", "from", "data", "by")
  if options.by ~= nil and options.by ~= "path" then
    error(('"by" is "%s"; expected "path", or none'):format(tostring(options.by)), 0)
  end
  local _, from = Context.of_agent(options.from)
  if options.from ~= nil and not from then error('"from" is no agent', 0) end

  -- A local keeps alive what the data points to.
  local data = values.to_c(context, options.data)
  local chosen = new("skulk_noise_options", { size = ffi.sizeof "skulk_noise_options", from = from })
  chosen.data, chosen.by_path = data, options.by == "path"
  return context:check_unless_gone(C.skulk_world_noise_with(world, name, at, radius, chosen))
end

--- Sets the cost of the areas and links with this name.
---@param name string
---@param cost number|boolean?
---@return boolean
function World:set_cost(name, cost)
  local context, world = unwrap(self)
  check.text(name, "the name of the area or link")
  return context:check_unless_gone(C.skulk_world_set_cost(world, name, values.to_c(context, cost)))
end

--- Blocks a shape, until the obstacle is moved or removed.
---@param shape table
---@param options { blocks: string?, height: number?, owner: table?, cost: number? }?
---@return skulk.Obstacle
function World:add_obstacle(shape, options)
  local context = unwrap(self)
  return obstacle.add(context, shape, options)
end

for name, method in pairs(edits) do
  World[name] = function(self, ...) return method((unwrap(self)), ...) end
end

--- The obstacle with this id, or nil.
---@param id integer
---@return skulk.Obstacle?
function World:obstacle(id)
  local context = unwrap(self)
  return obstacle.find(context, check.integer(id, "the id"))
end

--- The agent with this id, or nil.
---@param id integer
---@return table? agent
function World:agent(id)
  local context, world = unwrap(self)
  local found = new "skulk_agent"
  local status = C.skulk_world_agent(world, check.integer(id, "the id"), found)
  if status == C.SKULK_NOT_FOUND or not context:check_unless_gone(status) then return nil end
  return context:agent(found)
end

--- Gives true, or false and the message. A call while the world is busy is the host's mistake, and raises.
---@param context skulk.Context
---@param status integer
---@return boolean, string?
local function succeed_or_explain(context, status)
  if status == C.SKULK_BUSY then context:check(status) end
  if status == C.SKULK_OK then return true end
  return false, context:message()
end

--- Reads the scripts again. Gives true, or false and what is wrong with them.
---@return boolean, string?
function World:reload()
  local context = unwrap(self)
  return succeed_or_explain(context, C.skulk_scripts_reload(C.skulk_scene_scripts(context.scene)))
end

--- The state of the world, as bytes.
---@return string
function World:save()
  local context, world = unwrap(self)
  local bytes = new "skulk_bytes"
  context:check(C.skulk_world_save(world, bytes))
  return values.take_bytes(bytes)
end

--- Goes back to a save. Gives true, or false and why it was refused.
---@param save string
---@return boolean, string?
function World:load(save)
  local context, world = unwrap(self)
  check.type(save, "string", "the save")
  return succeed_or_explain(context, C.skulk_world_load(world, save, #save))
end

--- Hexadecimal digits that are equal for equal runs.
---@return string
function World:hash()
  local context, world = unwrap(self)
  local hash = new "uint64_t[1]"
  context:check(C.skulk_world_hash(world, hash))
  return bit.tohex(hash[0], HASH_DIGITS)
end

--- Starts to record all that the host does.
---@param options table?
function World:record(options) recording.record(context_of(self), options) end

--- The bytes of a `.skrec` file that ends now.
---@return string
function World:recording() return recording.recording(context_of(self)) end

function World:stop_recording() recording.stop_recording(context_of(self)) end

--- Lets a debugger attach. Gives "port:token".
---@param port integer|table|nil
---@return string
function World:listen(port) return listening.listen(context_of(self), port) end

function World:stop_listening() listening.stop_listening(context_of(self)) end

--- Takes what a debugger has sent, and gives what is to go to it, and whether it is still welcome.
---@param bytes string?
---@return string, boolean
function World:relay(bytes) return listening.relay(context_of(self), bytes) end

function World:end_relay() listening.end_relay(context_of(self)) end

--- Frees the world now, without waiting for the collector. A second call does nothing.
function World:close()
  local context = context_of(self)
  if not context.pointer then return end
  context:check(C.skulk_scene_close(context.scene))

  -- The collector must not close it a second time.
  ffi.gc(context.scene, nil --[[@as any]])
  context.scene, context.pointer = nil, nil
end

--- Gives the world that owns `scene` from now on.
---@param scene any skulk_scene
---@return skulk.World, skulk.Context
local function wrap_scene(scene)
  local world = setmetatable({}, metatable)
  world[CONTEXT] = Context.new(ffi.gc(scene, C.skulk_scene_close), world, Agent)
  return world, world[CONTEXT]
end

return wrap_scene
