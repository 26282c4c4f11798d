-- A game that does things at random to its world, in Lua 5.4 or LuaJIT. It writes its recording, and
-- prints its hash and how many of its calls worked.
--
--   lua random_game.lua SEED FOLDER [restarts]
local skulk = require "skulk"

local seed, folder = tonumber(arg[1]), arg[2]
math.randomseed(seed)
local random, watches = math.random, seed % 2 == 0

local SCRIPT = [[
local skulk = require "skulk"
local when, host = skulk.when, skulk.host
local settings = host.settings()
return skulk.behaviour { params = { speed = settings.speed, score = 0 }, start = "Roam",
  on = { poke = function(self, data) self.poked = data end },
  states = {
    Roam = { when.sees("Prey", 8):go "Chase", run = function(self)
      while true do
        local ok, luck, door = pcall(host.roll, self)
        if ok then self.score = self.score + luck + door:width() + %d end
        self:wander(3)
      end
    end },
    Chase = { when.after(0.5):go "Roam", run = function(self) self.result = self:act "bite" end },
  } }]]

local function write(name, text)
  local file = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write(text))
  file:close()
end

local world, save
local agents, things, requests = {}, {}, {}
local worked = 0

local function any(list) return list[random(math.max(#list, 1))] end
local function point() return { random() * 20, random() * 20 } end
local function shape() return skulk.circle(random() * 20, random() * 20, 0.3 + random()) end
local function value() return any { 1, 0.5, true, "word", point(), { who = any(agents), { random(9) } } } end
local function keep(list, item) list[#list + 1] = item end

local CALLS = {
  function() keep(agents, world:spawn { at = point(), behaviour = "hunter", gift = value() }) end,
  function() keep(agents, world:spawn { at = point(), tag = "Prey", driven = random(2) == 1 }) end,
  function() any(agents):remove() end,
  function() any(agents).gift = value() end,
  function() any(agents).friend = any(agents) end,
  function() any(agents).speed = random() * 6 - 1 end,
  function() any(agents):set_destination(point()) end,
  function() any(agents):teleport(point()) end,
  function() any(agents):send("poke", value()) end,
  function() any(agents):go(any { "Roam", "Chase", "Nowhere" }) end,
  function() any(agents):push(point(), 0.1) end,
  function() any(agents):can_see(any(agents)) end,
  function() world:set_positions({ any(agents) }, { random() * 20, random() * 20, 0 }) end,
  function() world:noise("bang", point(), 9, { data = value() }) end,
  function() world:random_point() end,
  function() keep(requests, world:request_path(point(), point())) end,
  function() any(requests):poll() end,
  function() keep(things, world:add_obstacle(shape())) end,
  function() keep(things, world:add_area("mud", shape(), 1 + random(3))) end,
  function() keep(things, world:add_piece({ floors = { skulk.box(0, 0, 3, 3) } }, { 20, random(16) })) end,
  function() any(things):move(shape()) end,
  function() any(things):remove() end,
  function() save = world:save() end,
  function() assert(random(3) == 1 and world:load(save)) end,
  function() write("hunter.lua", SCRIPT:format(random(99))) end,
  function() assert(world:reload()) end,
  function() collectgarbage() end,
}

local function call_something()
  if pcall(any(CALLS)) then worked = worked + 1 end
end

local function roll()
  call_something()
  if random(8) == 1 then error "the game is busy" end
  return random(6), skulk.handle("Door", random(3))
end

local function play(frames)
  for _ = 1, frames do
    for _ = 1, random(0, 3) do
      call_something()
    end
    -- After a long step `watch` reloads at once, whatever the clock says.
    world:step((watches and 0.125 or 0.01) + random() * 0.04)
    for _, event in ipairs(world:events()) do
      if event.kind == "action" then world:finish(event.action, random(9)) end
    end
  end
end

-- One game in three keeps only its end, and one starts late. The third restarts its tracks.
local kind = arg[3] == "restarts" and 0 or seed % 3
write("hunter.lua", SCRIPT:format(0))
world = skulk.world {
  edition = 2,
  keep_tracks = kind > 0,
  seed = seed,
  scripts = folder,
  watch = watches,
  level = { floors = { skulk.box(0, 0, 20, 20) }, walls = { skulk.box(9, 6, 11, 14) } },
  host = { roll = roll, settings = function() return { speed = 3 + seed % 3 } end },
  types = { Door = { width = function(door) return door.id + random() end } },
}
for _ = 1, 4 do
  CALLS[1]()
end

if kind == 1 then play(20) end
world:record(kind == 2 and { seconds = 0.7 } or nil)
play(70)
write("bug.skrec", world:recording())
print(world:hash(), worked)
