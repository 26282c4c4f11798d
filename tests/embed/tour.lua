-- Uses all of a host's Lua API and prints what it sees. Lua 5.4 and LuaJIT must print the same.
local skulk = require "skulk"

local function show(value)
  if type(value) == "number" then return ("%.9g"):format(value + 0) end
  if type(value) ~= "table" and type(value) ~= "userdata" then return tostring(value) end
  if getmetatable(value) then return value.id and tostring(value) or show { value:unpack() } end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = key .. "=" .. show(item)
  end
  table.sort(parts)
  return "{" .. table.concat(parts, " ") .. "}"
end

local function say(label, ...) print(label, show { ... }) end

local function refused(word, ...)
  local succeeded, message = pcall(...)
  say("refused " .. word, succeeded, tostring(message):find(word, 1, true) ~= nil)
end

local folder = os.getenv "TMPDIR" or "/tmp"
local function write_caller(text)
  local file = assert(io.open(folder .. "/caller.lua", "w"))
  file:write(text)
  file:close()
end

local CALLER = [[local skulk = require "skulk"
local pair = skulk.host.pair
return skulk.behaviour { start = "Call", states = {
  Call = function(self)
    self:emit("results", { pair(self, { 1, "two", at = self.position }) })
    self:emit("played", self:act("wave", { seconds = 1.5 }))
    self:emit("heard", skulk.wait(skulk.when.hears "bang"))
    skulk.host.fail()
  end,
  Rest = {} } }]]
write_caller(CALLER)

local world = skulk.world {
  level = {
    floors = { skulk.box(0, 0, 20, 20) },
    walls = {
      skulk.box(9, 6, 11, 14),
      skulk.circle(4, 4, 1.25),
      { skulk.vec(1, 8), { x = 3, y = 8 }, { 2, 10 } },
    },
    areas = { { name = 'mud "deep"', shape = skulk.box(0, 15, 20, 17), cost = 3 } },
  },
  scripts = folder,
  seed = 7,
  host = {
    pair = function(agent, list) return agent.id + 0.5, list end,
    fail = function() error("no dice", 0) end,
  },
  agents = { { at = { 15, 3 }, behaviour = "caller", tag = "Caller", loot = { gold = 3 } } },
}
local caller = world:find("Caller")[1]
local hero = world:spawn { at = { 2, 2 }, tag = "Player", speed = 4.5, home = skulk.vec(1, 2) }
local ghost = world:spawn { at = { 18, 18 }, driven = true }

local function play(steps)
  for _ = 1, steps do
    world:step(1 / 30)
    for _, event in ipairs(world:events()) do
      if event.kind == "error" then event.message = event.message:match "no dice" end
      if event.kind == "state" or event.kind == "reload" then event.message = nil end
      say("event", event)
      if event.kind == "action" then world:finish(event.action, "well") end
    end
  end
end

local crate = world:add_obstacle(skulk.box(5, 9, 7, 11))
say("path", world:path({ 2, 12 }, { 18, 19 }, { radius = 0.5, costs = { ['mud "deep"'] = 1 } }))
say("obstacle", crate:move(skulk.circle(6, 12, 1)), crate:remove(), crate:remove())
local gate = world:add_obstacle(skulk.box(0, 14, 20, 15), { blocks = "feet", height = 2, cost = 3 })
local booth = world:add_obstacle(skulk.box(18, 1, 19, 2), { owner = hero })
say("owners", booth.owner == hero, gate.owner, booth:remove(), booth.owner)
local breach = world:path({ 2, 12 }, { 2, 18 }, { radius = 0.5 })
say("breach", breach.cost, #breach.obstacles, breach.obstacles[1] == gate, gate:remove())
say(
  "queries",
  world:snap({ 10, 7.5 }, 0.5),
  world:random_point(),
  world:raycast({ 2, 12 }, { 18, 12 }),
  world:bounds()
)
say("costs", world:set_cost('mud "deep"', false), world:path({ 2, 2 }, { 2, 19 }).complete)
say("commands", hero:set_destination { 7, 2 }, ghost:set_position({ 17, 18 }, { 1, 0 }), hero:face(ghost))
say(
  "senses",
  hero:can_see(caller),
  hero:claim(caller),
  hero.target == caller,
  hero:release(),
  hero:distance(ghost)
)
say(
  "posts",
  caller:send("unheard"),
  ghost:send("hit", { by = hero }),
  hero:emit("shout", 2),
  hero:log("a", 1, true)
)
local request = world:request_path({ 2, 2 }, { 18, 12 }, { radius = 0.5 })
local unwanted = world:request_path({ 2, 2 }, { 3, 3 })
say("asked", request, request:poll(), unwanted:cancel(), unwanted:cancel(), unwanted:poll())
play(45)
say("answered", request:poll(), request:poll() == request:poll(), request:cancel())
say("requests", world:request(request.id), world:request(99), world:request(request.id):poll())
say("noise", world:noise("bang", { 14, 3 }, 5))
play(3)
hero.mood, hero.stop = { "calm" }, false
say("fields", hero.mood, hero.stop, hero.home, caller.loot, hero.position, hero.world == world, world.time)
hero.stop = nil
say("near", world:within({ 15, 5 }, 9), hero:stop(), hero:teleport { 3, 13 }, hero:distance { 0, 9 })

local save = world:save()
say("gone", ghost:remove(), ghost.exists, ghost.position, ghost:stop())
say("load", world:load(save), ghost.exists, world:find()[3] == ghost, (world:load "junk"))
write_caller "return {"
say("reload", (world:reload()))
write_caller(CALLER .. " ")
say("reload", world:reload(), caller:go "Rest")
play(2)
say("hash", world:hash())

local v = skulk.vec(3, 4)
say(
  "vectors",
  v + { 1, 1, 1 },
  2 * -v / 4,
  v:normalized(),
  v:rotated(30),
  v:dot(v),
  v:distance { 0, 0 },
  v == v * 1
)
refused("Nowhere", caller.go, caller, "Nowhere")
refused("speed", function() hero.speed = -1 end)
refused("the destination", hero.set_destination, hero, "north")
refused("floors", skulk.world, { level = { flors = {} } })
local post = world:add_obstacle(skulk.box(1, 1, 2, 2))
say("ids", world:agent(hero.id) == hero, world:agent(99), world:obstacle(post.id) == post, tostring(post))
say("more", world:obstacle(99), skulk.version, v[1], v[2], v[3], v[4])
for _, case in ipairs {
  { "dt", world.step, world, true },
  { "dt", world.step, world },
  { "the action", world.finish, world, 1.5 },
  { "the id", world.agent, world, "1" },
  { "the spawn", world.spawn, world },
  { '"tag"', world.spawn, world, { tag = 5 } },
  { '"at"', world.spawn, world, { at = false } },
  { '"behaviour"', world.spawn, world, { behavior = "caller" } },
  { "raduis", world.path, world, { 1, 1 }, { 2, 2 }, { raduis = 1 } },
  { '"to"', world.path, world, { 1, 1 }, { 2, 2, 2, 2 } },
  { "raduis", world.request_path, world, { 1, 1 }, { 2, 2 }, { raduis = 1 } },
  { "the id", world.request, world, "1" },
  { "NaN", world.raycast, world, { 1, 1 }, { 2, 0 / 0 } },
  { "raduis", world.snap, world, { 1, 1 }, { raduis = 1 } },
  { "the radius", world.within, world, { 1, 1 } },
  { "the tag", world.find, world, {} },
  { "name", world.noise, world, nil, { 1, 1 }, 1 },
  { "the save", world.load, world },
  { "shape", world.add_obstacle, world, 5 },
  { '"feet"', world.add_obstacle, world, skulk.box(1, 1, 2, 2), { blocks = "legs" } },
  { '"owner"', world.add_obstacle, world, skulk.box(1, 1, 2, 2), { owner = 1 } },
  { "cots", world.add_obstacle, world, skulk.box(1, 1, 2, 2), { cots = 1 } },
  { "zero byte", hero.send, hero, "hit\0me" },
  { "the state", hero.go, hero, {} },
  { "agent", hero.can_see, hero, 1 },
  { "frm", world.noise, world, "bang", { 1, 1 }, 1, { frm = hero } },
  { '"path"', world.noise, world, "bang", { 1, 1 }, 1, { by = "air" } },
  { '"from"', world.noise, world, "bang", { 1, 1 }, 1, { from = 1 } },
  { "the tag", world.within, world, { 1, 1 }, 1, { "Player", 5 } },
  { "field", function() return hero[1] end },
  { "y2", skulk.box, 0, 0, 1 },
  { "radius", skulk.circle, 0, 0, -1 },
  { "sede", skulk.scene, "demo/embed/yard.map", { sede = 1 } },
  { "agents", skulk.world, { level = "demo/embed/yard.map", agents = { at = { 1, 1 } } } },
  { "host", skulk.world, { level = "demo/embed/yard.map", host = { roll = 4 } } },
} do
  refused(case[1], case[2], case[3], case[4], case[5], case[6], case[7])
end
local names = {}
for name in pairs(skulk) do
  names[name] = true
end
say("the module", names)
world:close()
refused("closed", world.step, world, 1)

write_caller [[return require("skulk").behaviour { params = { earshot = 9 },
  senses = { foe = { tags = "Player", hears = "step" } } }]]
local level = { floors = { skulk.box(0, 0, 20, 20) }, walls = { skulk.box(9, 6, 11, 14) } }
local night = skulk.world { edition = 2, level = level, scripts = folder }
local thief = night:spawn { at = { 8, 10 }, tag = "Player" }
local near = night:spawn { at = { 12, 10 }, behaviour = "caller", tag = "Guard" }
local far = night:spawn { at = { 19, 10 }, behaviour = "caller", tag = "Captain" }
night:noise("step", thief.position, 11, { from = thief, data = { on = "gravel" }, by = "path" })
night:step(0.01)
say("senses", hero.recall == nil, near:heard(), near:recall "foe")
say("out of earshot", far:heard() == nil, far:recall "foe" == nil)
say("telling", far:tell(near, "foe"), near:tell({ "Guard", "Captain" }, "foe", "earshot"))
night:step(0.01)
say("told", far:recall "foe", near:can_see { 8, 10 }, near:can_see(far.position))
say("tags", night:find { "Captain", "Player" }, night:within({ 20, 10 }, 9, { "Guard", "Captain" }))
refused("foe", near.recall, near, "fow")

level.pits, level.areas = { skulk.box(0, 15, 20, 17) }, { { name = "sand", shape = skulk.box(0, 0, 5, 5) } }
local ring = skulk.world { edition = 2, level = level }
local bat = ring:spawn { at = { 2, 12 }, tag = "Bat", facing = { 0, 1 }, rush = 6 }
local troll = ring:spawn { at = { 4, 12 }, perch = 1 }
say("slots", bat:occupy(troll, "perch"), { troll:occupy(troll, "perch") }, { bat:occupy(nil, "perch", 2) })
say("lists", troll:occupants "perch", troll:queue_for "perch", bat:place_in_queue(troll, "perch") == nil)
say("vacating", bat:vacate(troll, "perch"), bat:vacate(troll, "perch"), troll:occupy(bat, "perch", math.huge))
say("commands", bat:set_flying(true), bat:look_at(troll), troll:look_at { 0, 0 }, troll:push({ 0, 9 }, 1))
say("paces", bat:set_pace(2), troll:set_pace(0, 0.25), bat:set_destination({ 2, 19 }, { speed = "rush" }))
ring:step(0.5)
say("status", bat.destination, bat.remaining, bat.is_flying, bat.current_pace, bat.facing, bat.link == nil)
say("questions", ring:sweep({ 2, 10 }, { 18, 10 }, 1), ring:area_at { 1, 1 }, ring.dt, ring:hash())
say("positions", ring:positions(), ring:positions("Bat", ring:positions()))
refused("sped", bat.set_destination, bat, { 1, 1 }, { sped = 1 })
refused("pace", bat.set_pace, bat, -1)
refused("flies", bat.set_flying, bat)
refused("capacity", bat.occupy, bat, troll, "perch", 0.5)

local hatch = skulk.handle("Door", -7)
local dock = skulk.world { level = level, types = { Door = { open = print } } }
local barge = dock:spawn { at = { 2, 12 }, driven = true, hatch = hatch, keys = { [hatch] = 1 } }
say("handles", tostring(barge.hatch), barge.hatch == hatch, barge.keys[hatch], hatch.id, dock:hash())
local by_anything = { 1, a = 2, [true] = 3, [false] = 4, [hatch] = 5, [skulk.handle("Door", 7)] = 6 }
for i = 1, 10 do
  by_anything[dock:spawn {}], by_anything[skulk.vec(i, 1, 0)] = i, i
end
barge.by_anything = by_anything
say("keys of every kind", dock:hash())
say("user data", dock:user_data(barge), dock:set_user_data(barge, -5), dock:user_data(barge))
dock:set_positions({ barge }, { 3, 12, 0 }, { 1, 0, 0 }, { 0, 1, 0 })
barge:set_destination { 3, 2 }
dock:step(0.1)
say("in bulk", barge.position, barge.facing, dock:desired_velocities({ barge }, { 9, 9, 9, 9 }))
refused("three numbers", dock.set_positions, dock, { barge }, { 1, 2 })
refused("agents", dock.desired_velocities, dock, { 5 })
refused("id", skulk.handle, "Door", 0.5)

local hall = { floors = { skulk.box(0, 0, 4, 3) } }
local seam = { grid = { "..#..", "..#.." } }
local mine = skulk.world { edition = 2, level = seam, pieces = function() return hall end }
local plank = mine:add_floor(skulk.box(2, 0, 3, 1))
local rope = mine:add_link { name = "rope", from = { 0.5, 1.5 }, to = { 4.5, 1.5 }, cost = 1, capacity = 1 }
local annex = mine:add_piece(hall, { at = { 5, 0 }, name = "hall" })
mine:add_pit(skulk.box(0, 0, 0.25, 0.25))
mine:add_area { name = "mud", shape = skulk.box(3, 0, 4, 2), cost = 2 }
mine:add_piece(skulk.piece(hall, { name = "hall" }), { at = { -4, 0 } })
mine:set_cell(2, 1, "pit")
say("edits", plank, mine:edit(rope.id) == rope, mine:cell(2, 1), mine:path({ 0.5, 1.5 }, { 8, 1 }))
local dug = mine:save()
say("moving edits", plank:move(skulk.box(2, 1, 3, 2)), rope:move({ 1, 1 }, { 4, 1 }), annex:move { 5, 1 })
say("removing edits", annex:remove(), annex:remove(), annex:move { 5, 0 }, mine:hash())
say("pieces by name", mine:load(dug), mine:snap { 20, 1 }, mine:hash())
refused("rock", mine.set_cell, mine, 0, 0, "rock")
refused("bounds", mine.add_floor, mine, skulk.box(0, 0, 99, 1))
refused("flors", mine.add_piece, mine, { flors = {} })

local yard = skulk.scene("tests/fuzz/seeds/obj/yard.obj", { seed = 1 })
say("y is up", yard:snap { 2, 3 } + { 1, 1 }, yard:spawn({ at = { 13, 3 } }).position)

local watched = skulk.world { edition = 2, level = hall, scripts = "demo/embed" }
local brute = watched:spawn { at = { 1, 1 }, behaviour = "brute" }
watched:spawn { at = { 3.5, 2 }, tag = "Player" }
watched:step(0.1)
say("verdicts", brute:explain())
for _, subject in ipairs { "hungry", 3, { 1, 2 }, brute, { brute, brute.position }, skulk.box(1, 1, 2, 2) } do
  brute:draw(subject, { colour = "#ff8000", seconds = 1, at = { 1, 1 } })
end
refused("puce", brute.draw, brute, "x", { colour = "puce" })
refused("70000", watched.listen, watched, 70000)
say("listening", watched:listen { socket = false, token = "opensesame" }, watched:relay "rubbish")
watched:step(0)
say("turned away", watched:relay())
watched:end_relay()
say("next", watched:relay())
watched:stop_listening()
refused("does not listen", watched.relay, watched)
