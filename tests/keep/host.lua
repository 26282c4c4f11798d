-- A host whose input depends only on the step and on the world, and which writes down all that it sees.
local skulk = require "skulk"

---@class KeepingHost
---@field world table
---@field step integer
---@field is_mischievous? boolean It does all sorts of things to tests/keep/scene.lua.
---@field allows_errors? boolean
---@field playing table<integer, number> When each open action is due.
local host = {}
host.__index = host

---@param world table
---@return KeepingHost
function host.new(world) return setmetatable({ world = world, step = 0, playing = {} }, host) end

---@param path string
---@param seed? integer
function host.of_scene(path, seed) return host.new(skulk.scene(path, { keep_tracks = true, seed = seed })) end

function host.can_keep_tracks()
  local world =
    skulk.world { level = { floors = { skulk.box(0, 0, 1, 1) } }, scripts = "scripts", keep_tracks = true }
  return world:save():find "KEPT" ~= nil
end

local function show(value)
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = ("%s=%s"):format(show(key), show(item))
  end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

---What a host can do to a world. Each gets an agent with a body, and a whole number to vary by.
local MISCHIEF = {
  function(world, agent) agent:teleport(world:random_point(1)) end,
  function(world, agent) agent:set_destination(world:random_point()) end,
  function(_, agent, n) agent:push({ n % 5 - 2, n % 3 }, 0.3) end,
  function(_, agent, n) agent:set_pace(n % 4 / 2, 0.3) end,
  function(_, agent, n) agent.radius = 0.3 + n % 3 / 10 end,
  function(_, agent, n) agent.costs = { jump = n % 2 == 0 and 9 } end,
  function(_, agent) return agent.id > 1 and agent:remove() end,
  function(world) world:spawn { at = world:random_point(1), behaviour = "athlete" } end,
  function(world, _, n) world:set_cost("ladder", n % 3 > 0 and n % 3) end,
  function(world, agent) world:request_path(agent.position, world:random_point()) end,
  function(world, _, n)
    local at = world:random_point()
    local crate, obstacle = skulk.box(at.x, at.y, at.x + 1, at.y + 1), world:obstacle(n % 3 + 1)
    return obstacle and obstacle:move(crate) or world:add_obstacle(crate)
  end,
}

function host:give_input()
  local world = self.world
  for action, due in pairs(self.playing) do
    if due <= world.time then
      world:finish(action, action)
      self.playing[action] = nil
    end
  end

  local everybody = world:find()
  local somebody = everybody[self.step * 7 % #everybody + 1]
  if self.step % 41 == 0 then somebody:send(self.step % 2 == 0 and "poke" or "hit", { damage = 1 }) end
  if self.is_mischievous and self.step % 3 == 0 and somebody.position then
    MISCHIEF[self.step // 3 % #MISCHIEF + 1](world, somebody, self.step)
  end
  if self.step % 97 == 0 and everybody[1].position then everybody[1]:set_destination(world:random_point()) end
end

---Plays a step. The events are read before it, so that a save has unread ones.
---@return string # The events and the hash.
function host:play()
  local lines = {}
  for _, event in ipairs(self.world:events()) do
    table.insert(lines, show(event))
    if event.kind == "action" then
      self.playing[event.action] = event.time + (event.data and event.data.seconds or 0.1)
    end
    if event.kind == "error" and not self.allows_errors then error(event.message, 0) end
  end

  self.step = self.step + 1
  self:give_input()
  self.world:step(1 / 60)
  table.insert(lines, self.world:hash())
  return table.concat(lines, "\n")
end

---@return string # The world's save, with the host's own state before it.
function host:save()
  local parts = {}
  for action, due in pairs(self.playing) do
    table.insert(parts, ("<jd"):pack(action, due))
  end
  return ("<js4s4"):pack(self.step, table.concat(parts), self.world:save())
end

---@param save string
function host:load(save)
  local step, playing, world = ("<js4s4"):unpack(save)
  assert(self.world:load(world))
  self.step, self.playing = step, {}
  for at = 1, #playing, 16 do
    local action, due = ("<jd"):unpack(playing, at)
    self.playing[action] = due
  end
end

---Fails unless the two saw the same.
function host.assert_same(found, wanted, step)
  if found ~= wanted then error(("step %d gave\n%s\nand not\n%s"):format(step, found, wanted), 2) end
end

---Plays one world straight through, and has another go on from its saves, which it makes at random steps.
---@param make fun(): KeepingHost
---@param steps integer
---@param longest_stretch integer
function host.check_loads(make, steps, longest_stretch)
  local straight, loader = make(), make()
  while straight.step < steps do
    loader:load(straight:save())
    host.assert_same(loader.world:hash(), straight.world:hash(), straight.step)
    for _ = 1, math.random(longest_stretch) do
      host.assert_same(loader:play(), straight:play(), straight.step)
    end
  end
  straight.world:close()
  loader.world:close()
end

return host
