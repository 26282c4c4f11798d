-- The methods of worlds.
local ffi = require "ffi"
local Agent = require "skulk.agent"
local C = require "skulk.library"
local check = require "skulk.check"
local Link = require "skulk.link"
local obstacle = require "skulk.obstacle"

-- The library may call back into Lua, which LuaJIT allows only from code that it has not compiled.
jit.off(true, true)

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
---@return skulk.Link
local function link_of(world)
  local link = type(world) == "table" and rawget(world, LINK)
  return link or error("expected a world; call its methods with a colon", 0)
end

---@param world any
---@return skulk.Link, any skulk_world
local function open(world)
  local link = link_of(world)
  return link, link:open()
end

---@param wish table `at`, `behaviour`, `tag`, and fields.
---@return table agent
function World:spawn(wish)
  local link, world = open(self)
  local fields = {}
  for key, value in pairs(check.type(wish, "table", "the spawn")) do
    fields[key] = value
  end
  fields.at, fields.behaviour, fields.tag = nil, nil, nil
  if fields.behavior and not wish.behaviour then
    error('the spawn has the key "behavior" (did you mean "behaviour"?)', 0)
  end
  local given, id = link:to_c(fields), new "skulk_agent"
  link:check(C.skulk_agent_spawn(
    world,
    new("skulk_spawn", {
      size = ffi.sizeof "skulk_spawn",
      has_body = wish.at ~= nil,
      at = wish.at ~= nil and link:point(wish.at, '"at"') or nil,
      behaviour = check.optional(check.text, wish.behaviour, '"behaviour"'),
      tag = check.optional(check.text, wish.tag, '"tag"'),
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
  link:check(C.skulk_world_step(world, check.number(dt, '"dt"')))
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
  return link:answer(C.skulk_world_finish(world, check.integer(action, "the action"), link:to_c(result)))
end

local function radius_of(option)
  if type(option) == "table" then option = check.options(option, "the options", "radius").radius end
  return check.optional(check.size, option, "the radius") or 0
end

---@param from table
---@param to table
---@param options { radius: number?, costs: table? }?
---@return table
function World:path(from, to, options)
  local link, world = open(self)
  options = check.options(options, "the path's options", "radius", "costs")
  local costs, found = link:to_c(options.costs), new "const skulk_path *[1]"
  local wish = new("skulk_path_options", ffi.sizeof "skulk_path_options", radius_of(options.radius), costs)
  link:check(C.skulk_world_path(world, link:point(from, '"from"'), link:point(to, '"to"'), wish, found))
  local path = { length = found[0].length, cost = found[0].cost, complete = found[0].complete }
  for i = 1, tonumber(found[0].count) do
    path[i] = link:vector(found[0].points[i - 1])
  end
  return path
end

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
  local count, agents = new("size_t[1]", 64), {}
  local ids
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
  check.optional(check.text, tag, "the tag")
  return list_agents(link, function(...) return C.skulk_world_find(world, tag, ...) end)
end

---@param point table
---@param radius number
---@param tag string?
---@return table[]
function World:within(point, radius, tag)
  local link, world = open(self)
  local at = link:point(point, "the point")
  check.size(radius, "the radius")
  check.optional(check.text, tag, "the tag")
  return list_agents(link, function(...) return C.skulk_world_within(world, at, radius, tag, ...) end)
end

---@param name string
---@param point table
---@param radius number
---@return boolean
function World:noise(name, point, radius)
  local link, world = open(self)
  check.text(name, "the noise's name")
  check.size(radius, "the noise's radius")
  return link:answer(C.skulk_world_noise(world, name, link:point(point, "the noise's point"), radius))
end

---@param name string
---@param cost number|boolean?
---@return boolean
function World:set_cost(name, cost)
  local link, world = open(self)
  check.text(name, "the name of the area or link")
  return link:answer(C.skulk_world_set_cost(world, name, link:to_c(cost)))
end

---@param shape table
---@return skulk.Obstacle
function World:add_obstacle(shape) return obstacle.add((open(self)), shape) end

---@param id integer
---@return skulk.Obstacle?
function World:obstacle(id) return obstacle.find((open(self)), check.integer(id, "the id")) end

---@param id integer
---@return table? agent
function World:agent(id)
  local link, world = open(self)
  local found = new "skulk_agent"
  local status = C.skulk_world_agent(world, check.integer(id, "the id"), found)
  return status ~= C.SKULK_NOT_FOUND and link:answer(status) and link:agent(found) or nil
end

---@param link skulk.Link
---@param status integer
---@return boolean, string?
local function succeed_or_explain(link, status)
  if status == C.SKULK_BUSY then link:check(status) end
  if status == C.SKULK_OK then return true end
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
  local bytes = new "skulk_bytes"
  link:check(C.skulk_world_save(world, bytes))
  local is_copied, save = pcall(ffi.string, bytes.data, bytes.size)
  C.skulk_bytes_free(bytes)
  return is_copied and save or error(save, 0)
end

---@param save string
---@return boolean, string?
function World:load(save)
  local link, world = open(self)
  return succeed_or_explain(link, C.skulk_world_load(world, check.type(save, "string", "the save"), #save))
end

---@return string
function World:hash()
  local link, world = open(self)
  local hash = new "uint64_t[1]"
  link:check(C.skulk_world_hash(world, hash))
  return bit.tohex(hash[0], 16)
end

function World:close()
  local link = link_of(self)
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
