-- The cases that every binding must pass. They are data, in the spelling of the Lua host; check.lua plays
-- them through a binding's runner, and says what a runner must do.
--
-- A step is "object:method", "object.field" or "object.field=", then its arguments. "$name" stands for an
-- object that an earlier step has kept. A step must succeed, unless it says otherwise:
--
--   as = name       Keeps the result.
--   times = n       Repeats it.
--   gives = value   The result. A table may have more names than are given here, but no more items.
--   has = list      The result is a list that holds these, in this order, among others.
--   fails = text    It fails, with this in its message.
--   gone = true     Its object has been removed, so it gives false, or fails with "removed".
--   untyped = true  A compiler would refuse it, so a typed language leaves it out.
--
-- Every hash must be that of Lua 5.4.

local NIL, HASH_FROM_C = { special = "nil" }, { special = "hash from C" }
local function mentions(text) return { special = "mentions", text = text } end
local function agent(id) return { agent = id } end
local function box(x1, y1, x2, y2) return { { x1, y1 }, { x2, y1 }, { x2, y2 }, { x1, y2 } } end

local YARD = { floors = { box(0, 0, 20, 20) }, walls = { box(9, 6, 11, 14) } }
local FOREIGN = "Zoë 敵 🧟"

local function new_world(options)
  local scene = { edition = 2, level = YARD, scripts = "." }
  for key, value in pairs(options or {}) do
    scene[key] = value
  end
  return { "skulk:world", scene, as = "world" }
end

local function spawn(name, description) return { "world:spawn", description, as = name } end
local function play(seconds) return { "world:step", 0.05, times = math.floor(seconds * 20 + 0.5) } end
local HASH = { "world:hash" }
local HERO = spawn("hero", { at = { 2, 2 }, tag = "Player" })
local CALLER = spawn("caller", { at = { 15, 3 }, behaviour = "caller" })

local cases = {}
local function case(name, steps) table.insert(cases, { name = name, steps = steps }) end

-- scene.c plays the same.
case("one scripted scene gives the hash that it gives from C", {
  new_world { seed = 7, host = { echo = "$echo" } },
  spawn("hero", { at = { 2, 2 }, tag = "Player", speed = 4.5, health = 100 }),
  spawn("zombie", { at = { 8, 3 }, behaviour = "zombie" }),
  { "world:spawn", { at = { 16, 16 }, behaviour = "watchman" } },
  { "world:spawn", { at = { 15, 10 }, behaviour = "rover" }, times = 12 },
  { "hero:set_destination", { 18, 18 } },
  play(3),
  { "world:add_obstacle", box(12, 8, 14, 9) },
  { "world:add_pit", box(3, 12, 6, 15) },
  { "world:noise", "step", { 12, 17 }, 12, { from = "$hero", by = "path" } },
  play(2),
  { "world:save", as = "save" },
  play(1),
  { "world:load", "$save" },
  { "zombie:send", "hit", { damage = 30, note = FOREIGN } },
  play(5),
  { "zombie.exists", gives = false },
  { "world:hash", gives = HASH_FROM_C },
})

case("the zombie chases, bites and dies", {
  new_world(),
  HERO,
  spawn("zombie", { at = { 7, 2 }, behaviour = "zombie" }),
  { "zombie.state", gives = NIL },
  play(0.25),
  { "zombie.state", gives = "Chase" },
  { "zombie.target", gives = agent(1) },
  { "zombie.behaviour", gives = "zombie" },
  { "zombie.tag", gives = "Enemy" },
  { "zombie.previous", gives = "Idle" },
  { "zombie.cause", gives = agent(1) },
  { "zombie.fault", gives = NIL },
  play(2),
  {
    "world:events",
    has = {
      { kind = "spawned", agent = agent(1), tag = "Player", position = { 2, 2, 0 }, time = 0 },
      { kind = "state", agent = agent(2), from = "Idle", to = "Chase" },
      { kind = "message", agent = agent(1), from = agent(2), name = "hit", data = { damage = 10 } },
    },
  },
  { "zombie.last_seen", gives = { 2, 2, 0 } },
  { "zombie:send", "hit", { damage = 30 }, gives = true },
  play(0.05),
  { "zombie:go", "Idle", gives = false },
  play(2.5),
  { "world:events", has = { { kind = "emit", name = "died" }, { kind = "removed", agent = agent(2) } } },
  { "world:events", gives = {} },
  { "world.time", gives = 4.8 },
  { "world.dt", gives = 0.05 },
  HASH,
})

case("fields hold every kind of value", {
  new_world(),
  { "skulk:vec", 1, 2, 3, as = "point" },
  { "skulk:handle", "Door", -7, as = "door" },
  spawn("hero", { at = { 2, 2 }, zeal = 1, facing = { 0, 1 }, health = 5, home = "$point", alias = "Ann" }),
  { "hero.id", gives = 1 },
  { "hero.facing", gives = { 0, 1, 0 } },
  { "hero.home", gives = { 1, 2, 3 } },
  { "hero.speed", gives = 3 },
  { "hero.speed=", 4.5 },
  { "hero.speed", gives = 4.5 },
  { "hero.speed=", NIL },
  { "hero.speed", gives = 3 },
  { "hero.bag=", { rope = true, coins = { 1, 2.5, "three" }, owner = "$hero", key = "$door", a = false } },
  {
    "hero.bag",
    gives = { rope = true, coins = { 1, 2.5, "three" }, owner = agent(1), key = { handle = { "Door", -7 } } },
  },
  { "hero.nothing", gives = NIL },
  { "world:set_user_data", "$hero", -5 },
  { "world:user_data", "$hero", gives = -5 },
  HASH,
})

case("agents take commands", {
  new_world(),
  HERO,
  spawn("friend", { at = { 2, 10 } }),
  { "hero:set_destination", { 6, 2 }, { speed = 2, stop_distance = 0 }, gives = true },
  play(1),
  { "hero.velocity", gives = { 2, 0, 0 } },
  { "hero.destination", gives = { 6, 2, 0 } },
  { "hero.link", gives = NIL },
  play(3),
  { "world:events", has = { { kind = "arrived", agent = agent(1), complete = true } } },
  { "hero.remaining", gives = 0 },
  { "hero:teleport", { 2, 6 } },
  { "hero.position", gives = { 2, 6, 0 } },
  { "hero:distance", "$friend", gives = 4 },
  { "hero:distance", { 5, 10 }, gives = 5 },
  { "hero:face", "$friend" },
  play(1),
  { "hero.facing", gives = { 0, 1, 0 } },
  { "hero:face", { 0, 6 } },
  { "hero:claim", "$friend", gives = true },
  { "hero.target", gives = agent(2) },
  { "hero:release" },
  { "hero:set_destination", "$friend" },
  { "hero:stop" },
  { "hero.destination", gives = NIL },
  { "hero:emit", "shout", 2 },
  { "hero:log", "hello" },
  {
    "world:events",
    has = { { kind = "emit", name = "shout", data = 2 }, { kind = "log", message = "hello" } },
  },
  HASH,
})

case("tactics: slots, pushes, looks, pace and flight", {
  new_world(),
  HERO,
  spawn("troll", { at = { 4, 12 } }),
  { "hero:occupy", "$troll", "perch", gives = true },
  { "troll:occupy", "$troll", "perch", gives = false },
  { "troll:occupy", "$troll", "perch", 2, gives = true },
  { "troll:occupants", "perch", gives = { agent(1), agent(2) } },
  { "troll:queue_for", "perch", gives = {} },
  { "hero:place_in_queue", "$troll", "perch", gives = NIL },
  { "hero:vacate", "$troll", "perch", gives = true },
  { "hero:vacate", "$troll", "perch", gives = false },
  { "hero:set_flying", true },
  { "hero.is_flying", gives = true },
  { "hero:look_at", "$troll" },
  { "troll:look_at", { 0, 12 } },
  { "troll:push", { 20, 0 }, 1 },
  { "hero:set_pace", 2 },
  { "hero:set_pace", 0, 0.25 },
  { "hero.current_pace", gives = 0 },
  play(1),
  { "hero.current_pace", gives = 2 },
  { "troll.facing", gives = { -1, 0, 0 } },
  { "troll:look_at", NIL },
  HASH,
})

case("the host moves driven bodies, singly and in bulk", {
  new_world(),
  spawn("barge", { at = { 2, 12 }, driven = true, tag = "Barge" }),
  HERO,
  { "barge:set_position", { 3, 3 }, { 1, 0, 0 }, { 0, 1, 0 } },
  { "barge.velocity", gives = { 1, 0, 0 } },
  { "world:set_positions", { "$barge" }, { 5, 12, 0 }, { 0, -3, 0 }, { 0, -1, 0 } },
  { "barge:set_destination", { 5, 2 } },
  play(0.5),
  { "world:desired_velocities", { "$barge", "$hero" }, gives = { 0, -3, 0, 0, 0, 0 } },
  { "barge.desired_velocity", gives = { 0, -3, 0 } },
  { "world:positions", gives = { 1, 5, 12, 0, 2, 2, 2, 0 } },
  { "world:positions", "Player", gives = { 2, 2, 2, 0 } },
  HASH,
})

case("questions about the level, and about who is on it", {
  { "skulk:box", 0, 0, 20, 20, as = "floor" },
  { "skulk:circle", 4, 17, 1, as = "pillar" },
  new_world {
    level = {
      floors = { "$floor" },
      walls = { box(9, 6, 11, 14), "$pillar" },
      pits = { box(15, 15, 17, 17) },
      areas = { { name = 'mud "deep"', shape = box(5, 0, 6, 20), cost = 3 } },
      links = { { name = "hop", from = { 14.5, 16 }, to = { 17.5, 16 }, both_ways = true, cost = 1 } },
    },
  },
  { "world:prepare_paths", 0.5 },
  { "world:prepare_paths_slice", 10, 0.5, gives = 1 },
  { "world:path", { 2, 2 }, { 8, 2 }, gives = { length = 6, cost = 8, complete = true } },
  { "world:path", { 2, 2 }, { 8, 2 }, { costs = { ['mud "deep"'] = 1 } }, gives = { cost = 6 } },
  { "world:path", { 17.5, 16 }, { 14.5, 16 }, gives = { cost = 1, links = { "hop" } } },
  { "world:path", { 9, 2 }, { 9, 4 }, { radius = 0.5 }, gives = { points = { { 9, 2, 0 }, { 9, 4, 0 } } } },
  { "world:set_cost", 'mud "deep"', false },
  { "world:path", { 2, 2 }, { 8, 2 }, gives = { complete = false } },
  { "world:set_cost", 'mud "deep"', NIL },
  { "world:snap", { 9.25, 10 }, 0.5, gives = { 8.5, 10, 0 } },
  { "world:raycast", { 2, 10 }, { 18, 10 }, gives = { 9, 10, 0 } },
  { "world:raycast", { 2, 2 }, { 18, 2 }, gives = NIL },
  { "world:sweep", { 7, 10 }, { 18, 10 }, 1, gives = { 8, 10, 0 } },
  { "world:area_at", { 5.5, 1 }, gives = 'mud "deep"' },
  { "world:area_at", { 1, 1 }, gives = NIL },
  { "world:bounds", gives = { { 0, 0, 0 }, { 20, 20, 0 } } },
  HERO,
  spawn("guard", { at = { 12, 10 }, tag = "Guard" }),
  { "world:random_point", 0.5 },
  { "world:random_point", { around = "$guard", within = 5, beyond = 1, hidden_from = { "$hero" } } },
  { "world:random_point", { around = { 12, 10 }, within = 1, seen_from = { { 7, 10 } } }, gives = NIL },
  { "world:find", gives = { agent(1), agent(2) } },
  { "world:find", "Guard", gives = { agent(2) } },
  { "world:find", { "Guard", "Player" }, gives = { agent(1), agent(2) } },
  { "world:within", { 12, 9 }, 30, gives = { agent(2), agent(1) } },
  { "world:within", { 12, 9 }, 30, "Player", gives = { agent(1) } },
  { "world:agent", 2, gives = agent(2) },
  { "world:agent", 99, gives = NIL },
  HASH,
})

case("a path keeps out from under a ceiling that is too low", {
  new_world {
    level = { floors = YARD.floors, areas = { { name = "headroom 1", shape = box(5, 0, 6, 20) } } },
  },
  { "world:path", { 2, 2 }, { 8, 2 }, { height = 0.5 }, gives = { complete = true } },
  { "world:path", { 2, 2 }, { 8, 2 }, { height = 2 }, gives = { complete = false } },
  { "world:request_path", { 2, 2 }, { 8, 2 }, { height = 2 }, as = "request" },
  play(0.5),
  { "request:poll", gives = { complete = false } },
})

case("paths can be asked for, polled and cancelled", {
  new_world(),
  { "world:request_path", { 2, 2 }, { 5, 6 }, { radius = 0.5 }, as = "request" },
  { "world:request_path", { 2, 2 }, { 3, 3 }, as = "unwanted" },
  { "request.id", gives = 1 },
  { "request:poll", gives = NIL },
  { "unwanted:cancel", gives = true },
  { "unwanted:cancel", gives = false },
  play(0.5),
  { "world:request", 1, gives = { request = 1 } },
  { "world:request", 99, gives = NIL },
  { "request:poll", gives = { length = 5, complete = true } },
  { "request:poll", gives = { length = 5 } },
  HASH,
})

case("senses hear, remember and tell", {
  new_world(),
  spawn("thief", { at = { 8, 10 }, tag = "Player" }),
  spawn("near", { at = { 12, 10 }, behaviour = "listener", tag = "Guard" }),
  spawn("far", { at = { 19, 10 }, behaviour = "listener", tag = "Captain" }),
  { "world:noise", "step", { 8, 10 }, 8, { from = "$thief", data = { on = "gravel" } } },
  play(0.05),
  { "near:heard", gives = { name = "step", loudness = 0.5, from = agent(1), data = { on = "gravel" } } },
  { "far:heard", gives = NIL },
  { "near:recall", "foe", gives = { agent = agent(1), position = { 8, 10, 0 }, by = "hearing" } },
  { "far:recall", "foe", gives = NIL },
  { "far:tell", "$near", "foe", gives = false },
  { "near:tell", { "Guard", "Captain" }, "foe", 9, gives = true },
  play(0.05),
  { "far:recall", "foe", gives = { by = "told" } },
  { "near:can_see", "$thief", gives = false },
  { "near:can_see", { 19, 10 }, gives = true },
  { "near:recall", "fow", fails = "foe" },
  HASH,
})

case("obstacles come, move, break and go", {
  new_world(),
  HERO,
  { "world:add_obstacle", box(4, 1, 5, 3), as = "crate" },
  { "world:raycast", { 2, 2 }, { 8, 2 }, gives = { 4, 2, 0 } },
  { "crate:move", box(6, 1, 7, 3), gives = true },
  { "world:raycast", { 2, 2 }, { 8, 2 }, gives = { 6, 2, 0 } },
  { "crate.owner", gives = NIL },
  { "crate:remove", gives = true },
  { "crate:remove", gives = false },
  { "crate:move", box(6, 1, 7, 3), gone = true },
  { "world:add_obstacle", box(0, 15, 20, 16), { blocks = "feet", height = 2, cost = 3 }, as = "gate" },
  { "gate.id", gives = 2 },
  { "world:obstacle", 2, gives = { obstacle = 2 } },
  { "world:obstacle", 99, gives = NIL },
  { "world:path", { 2, 12 }, { 2, 18 }, gives = { cost = 9, obstacles = { { obstacle = 2 } } } },
  { "world:add_obstacle", box(18, 1, 19, 2), { owner = "$hero" }, as = "booth" },
  { "booth.owner", gives = agent(1) },
  { "hero:set_destination", { 2, 18 } },
  play(6),
  {
    "world:events",
    has = { { kind = "arrived", complete = false, reason = "obstacle", obstacle = { obstacle = 2 } } },
  },
  HASH,
})

case("the level can be edited, and a save asks for its pieces", {
  { "skulk:piece", { floors = { box(0, 0, 4, 2) } }, { name = "hall" }, as = "hall" },
  new_world { level = { grid = { "..#..", "..#.." } }, pieces = "$give_hall" },
  { "world:add_floor", box(2, 0, 3, 1), as = "plank" },
  { "world:add_link", { name = "rope", from = { 0.5, 1.5 }, to = { 4.5, 1.5 }, capacity = 1 }, as = "rope" },
  { "world:add_piece", "$hall", { at = { 5, 0 } }, as = "annex" },
  { "world:add_piece", { floors = { box(0, 0, 2, 2) } }, { at = { -2, 0 } } },
  { "world:add_pit", box(0, 0, 0.25, 0.25) },
  { "world:add_area", { name = "mud", shape = box(3, 0, 4, 2), cost = 2 } },
  { "world:set_cell", 2, 1, "pit" },
  { "world:cell", 2, 1, gives = "pit" },
  { "rope.id", gives = 2 },
  { "world:edit", 2, gives = { edit = 2 } },
  { "world:edit", 99, gives = NIL },
  { "world:path", { -1, 0.5 }, { 8, 0.5 }, gives = { complete = true } },
  { "world:save", as = "save" },
  { "plank:move", box(2, 1, 3, 2), gives = true },
  { "rope:move", { 1, 1 }, { 4, 1 }, gives = true },
  { "annex:move", { 5, 1 }, gives = true },
  { "annex:remove", gives = true },
  { "annex:remove", gives = false },
  { "world:snap", { 20, 1 }, gives = { 5, 1, 0 } },
  HASH,
  { "world:load", "$save" },
  { "world:snap", { 20, 1 }, gives = { 9, 1, 0 } },
  HASH,
})

case("levels and scenes come from files", {
  { "skulk:scene", "yard.lua", { seed = 3 }, as = "world" },
  { "world:bounds", gives = { { 0, 0, 0 }, { 6, 4, 0 } } },
  { "world:find", "Enemy", gives = { agent(1) } },
  HASH,
  new_world { level = "yard.map", agents = { { at = { 5, 3 }, tag = "Player" } } },
  { "world:cell", 2, 1, gives = "wall" },
  { "world:find", "Player", gives = { agent(1) } },
  HASH,
  { "skulk:scene", "nowhere.lua", fails = "nowhere.lua" },
})

case("where y is up, a point of two numbers is on the ground", {
  new_world { level = { up = "y", floors = { box(0, 0, 20, 10) } } },
  spawn("hero", { at = { 3, 4 } }),
  { "hero.position", gives = { 3, 0, 4 } },
  { "world:add_obstacle", box(6, 0, 7, 10) },
  { "world:raycast", { 3, 0, 4 }, { 9, 4 }, gives = { 6, 0, 4 } },
  HASH,
})

case("actions are played and finished, also after a load", {
  new_world(),
  CALLER,
  { "caller:send", "perform" },
  play(0.1),
  { "world:events", has = { { kind = "action", name = "wave", data = { seconds = 1.5 }, action = 1 } } },
  { "caller.state_time", gives = 0.05 },
  { "world:save", as = "save" },
  { "caller:go", "Wait", gives = true },
  { "world:open_actions", gives = {} },
  { "world:load", "$save" },
  { "world:open_actions", gives = { 1 } },
  { "world:finish", 1, "well" },
  play(0.1),
  { "world:events", has = { { kind = "emit", name = "played", data = "well" } } },
  { "world:load", "junk", fails = "save" },
  HASH,
})

case("scripts reload when asked, and when watched", {
  { "files:write", "dummy.lua", 'return require("skulk").behaviour { params = { mood = 1 } }' },
  new_world { watch = true },
  spawn("dummy", { behaviour = "dummy" }),
  { "files:write", "dummy.lua", "return {\n oops(" },
  { "world:reload", fails = "dummy.lua:2" },
  { "dummy.mood", gives = 1 },
  { "files:write", "dummy.lua", 'return require("skulk").behaviour { params = { mood = 2 } }' },
  { "world:reload" },
  { "dummy.mood", gives = 2 },
  { "files:write", "dummy.lua", 'return require("skulk").behaviour { params = { mood = 333 } }' },
  play(2),
  { "dummy.mood", gives = 333 },
  { "world:events", has = { { kind = "reload" } } },
})

case("scripts call the host's functions, and the methods of its objects", {
  new_world { host = { echo = "$echo" }, types = { Door = { open = "$echo" } } },
  CALLER,
  { "skulk:handle", "Door", 7, as = "door" },
  { "caller:send", "call", { name = "echo", first = { 1, { deep = "$caller" } }, second = 2.5 } },
  { "caller:send", "open", "$door" },
  play(0.05),
  {
    "world:events",
    has = {
      { name = "results", data = { { 1, { deep = agent(1) } }, 2.5 } },
      { name = "opened", data = { { handle = { "Door", 7 } }, 90 } },
    },
  },
  HASH,
})

case("an exception in a host function faults its caller alone", {
  new_world { host = { fail = "$fail", step = "$step_world", close = "$close_world" } },
  CALLER,
  spawn("second", { behaviour = "caller" }),
  spawn("third", { behaviour = "caller" }),
  spawn("bystander", { behaviour = "caller" }),
  { "caller:send", "call", { name = "fail" } },
  { "second:send", "call", { name = "step" } },
  { "third:send", "call", { name = "close" } },
  play(0.1),
  {
    "world:events",
    has = {
      { kind = "error", agent = agent(1), message = mentions "no dice" },
      { kind = "error", agent = agent(2), message = mentions "callback" },
      { kind = "error", agent = agent(3), message = mentions "callback" },
    },
  },
  { "caller.fault", gives = mentions "host.fail" },
  { "bystander.state", gives = "Wait" },
})

case("a host can trust its scripts and raise their limits, and a scene's file cannot", {
  { "files:write", "spy.lua", 'return require("skulk").behaviour { params = { has_io = io ~= nil } }' },
  new_world { trusted = true, memory_limit = 1 << 30 },
  spawn("spy", { behaviour = "spy" }),
  { "spy.has_io", gives = true },
  { "files:write", "mod.lua", 'return { level = "yard.map", trusted = true }' },
  { "skulk:scene", "mod.lua", fails = "trusted" },
})

case("text that is not ASCII goes in and comes out whole", {
  {
    "files:write",
    "bête.lua",
    'return require("skulk").behaviour { start = "Été", states = { ["Été"] = {} } }',
  },
  new_world {
    level = { floors = YARD.floors, areas = { { name = FOREIGN, shape = box(0, 0, 5, 5) } } },
    host = { ["écho"] = "$echo" },
  },
  CALLER,
  spawn("beast", { at = { 2, 2 }, behaviour = "bête", tag = FOREIGN, ["名前"] = FOREIGN }),
  { "caller:send", "call", { name = "écho", first = FOREIGN, second = "a\0b" } },
  play(0.05),
  { "world:events", has = { { name = "results", data = { FOREIGN, "a\0b" } } } },
  { "beast.state", gives = "Été" },
  { "beast.名前", gives = FOREIGN },
  { "world:find", FOREIGN, gives = { agent(2) } },
  { "world:area_at", { 1, 1 }, gives = FOREIGN },
  { "beast:go", "Hiver ❄", fails = "Hiver ❄" },
  HASH,
})

case("debugging: verdicts, sketches, and a debugger that is turned away", {
  new_world(),
  CALLER,
  play(0.05),
  { "caller:explain", has = { { text = mentions "near", holds = false, go = "Perform", state = "Wait" } } },
  { "caller:draw", "hungry", { colour = "#ff8000", seconds = 1, at = { 1, 1 } } },
  { "caller:draw", { 1, 2 } },
  { "caller:draw", box(1, 1, 2, 2), { colour = "red" } },
  { "caller:draw", "x", { colour = "puce" }, fails = "puce" },
  { "world:listen", { socket = false, token = "opensesame" }, gives = mentions ":opensesame" },
  { "world:relay", "rubbish" },
  play(0.05),
  { "world:end_relay" },
  { "world:stop_listening" },
  { "world:relay", "rubbish", fails = "does not listen" },
  HASH,
})

case("a world is recorded", {
  new_world(),
  { "world:recording", fails = "not recording" },
  { "world:record", { seconds = -1 }, fails = "seconds" },
  { "world:record", { memory_limit = 100 }, fails = "memory_limit" },
  { "world:record" },
  HERO,
  play(0.1),
  { "world:recording", as = "recording" },
  { "world:load", "$recording", fails = "not a Skulk save" },
  { "world:stop_recording" },
  { "world:recording", fails = "not recording" },
  HASH,
})

case("a removed agent says so, and is never another", {
  new_world(),
  HERO,
  { "hero:remove", gives = true },
  { "world:events", has = { { kind = "removed", agent = agent(1), position = { 2, 2, 0 } } } },
  play(0.1),
  spawn("heir", { at = { 4, 4 } }),
  { "hero.exists", gives = false },
  { "hero.id", gives = 1 },
  { "hero:remove", gives = false },
  { "hero:set_destination", { 5, 5 }, gone = true },
  { "hero:send", "hit", gone = true },
  { "hero:teleport", { 5, 5 }, gone = true },
  { "hero:go", "Idle", gone = true },
  { "world:agent", 1, gives = NIL },
  { "heir.position", gives = { 4, 4, 0 } },
  HASH,
})

case("a closed world says so", {
  new_world(),
  HERO,
  { "world:add_obstacle", box(4, 1, 5, 3), as = "crate" },
  { "world:add_pit", box(4, 5, 5, 6), as = "pit" },
  { "world:request_path", { 2, 2 }, { 3, 3 }, as = "request" },
  { "world:close" },
  { "world:close" },
  { "world:step", 0.05, fails = "closed" },
  { "world:events", fails = "closed" },
  { "world.time", fails = "closed" },
  { "world:spawn", { at = { 1, 1 } }, fails = "closed" },
  { "hero:stop", fails = "closed" },
  { "hero.speed=", 1, fails = "closed" },
  { "hero.exists", gives = false },
  { "crate:remove", fails = "closed" },
  { "pit:remove", fails = "closed" },
  { "request:poll", fails = "closed" },
})

case("a wrong argument is named, and changes nothing", {
  new_world(),
  spawn("stranger", { at = { 2, 2 } }),
  new_world(),
  HERO,
  CALLER,
  { "world:step", -1, fails = "dt" },
  { "world:step", "$nan", fails = "dt" },
  { "world:spawn", { at = { 1, 1 }, behaviour = "zombi" }, fails = "zombi" },
  { "world:spawn", { at = { 1, 1 }, radius = -1 }, fails = "radius" },
  { "world:snap", { 1, 1 }, -1, fails = "radius" },
  { "world:raycast", { 1, 1 }, { 2, "$nan" }, fails = "NaN" },
  { "world:add_obstacle", { { 1, 1 }, { 2, 2 } }, fails = "points" },
  { "world:add_floor", box(0, 0, 999, 1), fails = "bounds" },
  { "world:set_cell", 0, 0, "pit", fails = "grid" },
  { "world:listen", { port = 70000 }, fails = "70000" },
  { "hero.speed=", -1, fails = "speed" },
  { "hero.position=", 1, fails = "position" },
  { "hero:send", "hit\0me", fails = "zero" },
  { "hero:set_pace", -1, fails = "pace" },
  { "hero:claim", "$stranger", fails = "world" },
  { "hero:set_destination", { 1, 1 }, { speed = 0 }, fails = "speed" },
  { "caller:go", "Perfrom", fails = "Perform" },
  { "skulk:circle", 0, 0, -1, fails = "radius" },
  { "skulk:handle", "", 1, fails = "type" },
  { "skulk:world", { level = "nowhere.map" }, fails = "nowhere.map" },
  { "skulk:world", { level = { grid = { "..", "." } } }, fails = "grid" },
  { "world:path", { 1, 1 }, { 2, 2 }, { raduis = 1 }, fails = "raduis", untyped = true },
  { "world:step", "fast", fails = "dt", untyped = true },
  { "world:prepare_paths_slice", true, fails = "number", untyped = true },
  { "world:set_cell", 0, 0, "rock", fails = "rock", untyped = true },
  { "hero:set_destination", "north", fails = "destination", untyped = true },
  { "skulk:world", { level = { flors = YARD.floors } }, fails = "floors", untyped = true },
  HASH,
})

return cases
