-- The methods of worlds and obstacles.
local ffi = require "ffi"
local Agent = require "skulk.agent"
local C = require "skulk.library"
local Link = require "skulk.link"
local vector = require "skulk.vector"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

local OK, BUSY = 0, 7
local LINK = {}

---@type fun(type: string, ...): any
local new = ffi.new

---@class skulk.World
---@field time number
local World = {}

local metatable = { __tostring = function() return "world" end }

function metatable.__index(world, key)
  if key == "time" then return C.skulk_world_time(world[LINK]:open()) end
  return World[key]
end

---@param world any
---@return skulk.Link, any skulk_world
local function open(world)
  local link = type(world) == "table" and rawget(world, LINK)
  if not link then error("expected a world; call its methods with a colon", 0) end
  return link, link:open()
end

---@param wish table `at`, `behaviour`, `tag`, and fields.
---@return table agent
function World:spawn(wish)
  local link, world = open(self)
  local fields = {}
  for key, value in pairs(wish) do
    fields[key] = value
  end
  fields.at, fields.behaviour, fields.tag = nil, nil, nil
  local given, id = link:to_c(fields), new "skulk_agent"
  link:check(C.skulk_agent_spawn(
    world,
    new("skulk_spawn", {
      size = ffi.sizeof "skulk_spawn",
      has_body = wish.at ~= nil,
      at = wish.at and link:point(wish.at, '"at"'),
      behaviour = wish.behaviour,
      tag = wish.tag,
      fields = given.as.table.entries,
      field_count = given.as.table.count,
    }),
    id
  ))
  return link:agent(id) --[[@as table]]
end

---@param dt number
function World:step(dt)
  local link, world = open(self)
  link:let_go_of_dropped()
  link:check(C.skulk_world_step(world, dt))
end

local function text(pointer) return pointer ~= nil and ffi.string(pointer) or nil end

---@return table[]
function World:events()
  local link, world = open(self)
  local events = {}
  while true do
    local event = C.skulk_world_next_event(world)
    if event == nil then return events end
    local copy = {
      kind = text(C.skulk_event_kind_name(event.kind)),
      time = event.time,
      agent = link:agent(event.agent),
      tag = text(event.tag),
      position = event.has_position and link:vector(event.position) or nil,
      from = link:agent(event.sender) or text(event.from),
      to = text(event.to),
      name = text(event.name),
      data = link:from_c(event.data),
      action = event.action ~= 0 and tonumber(event.action) or nil,
      message = text(event.message),
    }
    if copy.kind == "error" then
      copy.state, copy.from = copy.from, nil
    end
    if copy.kind == "arrived" then
      copy.complete, copy.reason, copy.message = not copy.message, copy.message, nil
    end
    events[#events + 1] = copy
  end
end

---@param action integer
---@param result any
---@return boolean
function World:finish(action, result)
  local link, world = open(self)
  return link:answer(C.skulk_world_finish(world, action, link:to_c(result)))
end

---@param from table
---@param to table
---@param options { radius: number?, costs: table? }?
---@return table
function World:path(from, to, options)
  local link, world = open(self)
  local costs, found = link:to_c(options and options.costs), new "const skulk_path *[1]"
  local wish =
    new("skulk_path_options", ffi.sizeof "skulk_path_options", options and options.radius or 0, costs)
  link:check(C.skulk_world_path(world, link:point(from, '"from"'), link:point(to, '"to"'), wish, found))
  local path = { length = found[0].length, cost = found[0].cost, complete = found[0].complete }
  for i = 1, tonumber(found[0].count) do
    path[i] = link:vector(found[0].points[i - 1])
  end
  return path
end

local function radius_of(option) return type(option) == "table" and (option.radius or 0) or option or 0 end

---@param point table
---@param radius number|{ radius: number }?
---@return skulk.Vector
function World:snap(point, radius)
  local link, world = open(self)
  local nearest = new "skulk_vec"
  link:check(C.skulk_world_snap(world, link:point(point, "the point"), radius_of(radius), nearest))
  return link:vector(nearest)
end

---@param radius number|{ radius: number }?
---@return skulk.Vector
function World:random_point(radius)
  local link, world = open(self)
  local point = new "skulk_vec"
  link:check(C.skulk_world_random_point(world, radius_of(radius), point))
  return link:vector(point)
end

---@param radius number|{ radius: number }?
---@return boolean
function World:prepare_paths(radius)
  local link, world = open(self)
  return link:answer(C.skulk_world_prepare_paths(world, radius_of(radius)))
end

---@param from table
---@param to table
---@return skulk.Vector? hit
function World:raycast(from, to)
  local link, world = open(self)
  local blocked, hit = new "bool[1]", new "skulk_vec"
  link:check(C.skulk_world_raycast(world, link:point(from, '"from"'), link:point(to, '"to"'), blocked, hit))
  return blocked[0] and link:vector(hit) or nil
end

---@return skulk.Vector low, skulk.Vector high
function World:bounds()
  local link, world = open(self)
  local low, high = new "skulk_vec", new "skulk_vec"
  link:check(C.skulk_world_bounds(world, low, high))
  return link:vector(low), link:vector(high)
end

---@param link skulk.Link
---@param query fun(ids: any, capacity: integer, count: any): integer
---@return table[]
local function list_agents(link, query)
  local ids, count, agents = nil, new("size_t[1]", 64), {}
  repeat
    local capacity = tonumber(count[0]) --[[@as integer]]
    ids = new("skulk_agent[?]", capacity)
    link:check(query(ids, capacity, count))
  until count[0] <= capacity
  for i = 1, tonumber(count[0]) do
    agents[i] = link:agent(ids[i - 1])
  end
  return agents
end

---@param tag string?
---@return table[]
function World:find(tag)
  local link, world = open(self)
  return list_agents(link, function(...) return C.skulk_world_find(world, tag, ...) end)
end

---@param point table
---@param radius number
---@param tag string?
---@return table[]
function World:within(point, radius, tag)
  local link, world = open(self)
  local at = link:point(point, "the point")
  return list_agents(link, function(...) return C.skulk_world_within(world, at, radius, tag, ...) end)
end

---@param name string
---@param point table
---@param radius number
---@return boolean
function World:noise(name, point, radius)
  local link, world = open(self)
  return link:answer(C.skulk_world_noise(world, name, link:point(point, "the noise's point"), radius))
end

---@param name string
---@param cost number|boolean?
---@return boolean
function World:set_cost(name, cost)
  local link, world = open(self)
  return link:answer(C.skulk_world_set_cost(world, name, link:to_c(cost)))
end

---@param link skulk.Link
---@param shape table
---@return any skulk_shape, any points They must outlast the call that takes the shape.
local function shape_to_c(link, shape)
  local points = new("skulk_vec[?]", #shape)
  for i, point in ipairs(shape) do
    points[i - 1] = vector.to_c(point, link.y_up, "a point of the obstacle's shape", shape.height)
  end
  return new("skulk_shape", points, #shape), points
end

---@param shape table
---@return { move: fun(self, shape: table): boolean, remove: fun(self): boolean }
function World:add_obstacle(shape)
  local link, world = open(self)
  local id, outline, _ = new "skulk_obstacle", shape_to_c(link, shape)
  link:check(C.skulk_obstacle_add(world, outline, id))
  return {
    move = function(_, moved)
      local new_outline, _ = shape_to_c(link, moved)
      return link:answer(C.skulk_obstacle_move(link:open(), id, new_outline))
    end,
    remove = function() return link:answer(C.skulk_obstacle_remove(link:open(), id)) end,
  }
end

---@param link skulk.Link
---@param status integer
---@return boolean, string?
local function succeed_or_explain(link, status)
  if status == BUSY then link:check(status) end
  if status == OK then return true end
  return false, link:message()
end

---@return boolean, string?
function World:reload()
  local link = open(self)
  return succeed_or_explain(link, C.skulk_scripts_reload(C.skulk_scene_scripts(link.scene)))
end

---@return string
function World:save()
  local link, world = open(self)
  local bytes = ffi.gc(new "skulk_bytes", C.skulk_bytes_free) --[[@as any]]
  link:check(C.skulk_world_save(world, bytes))
  return ffi.string(bytes.data, bytes.size)
end

---@param save string
---@return boolean, string?
function World:load(save)
  local link, world = open(self)
  return succeed_or_explain(link, C.skulk_world_load(world, save, #save))
end

---@return string
function World:hash()
  local link, world = open(self)
  local hash = new "uint64_t[1]"
  link:check(C.skulk_world_hash(world, hash))
  return bit.tohex(hash[0], 16)
end

function World:close()
  local link = self[LINK]
  if not link.pointer then return end
  link:check(C.skulk_scene_close(link.scene))
  ffi.gc(link.scene, nil --[[@as any]])
  link.scene, link.pointer = nil, nil
end

--- Gives the world that owns `scene` from now on.
---@param scene any
---@return skulk.World, skulk.Link
return function(scene)
  local world = setmetatable({}, metatable)
  world[LINK] = Link.new(ffi.gc(scene, C.skulk_scene_close), world, Agent)
  return world, world[LINK]
end
