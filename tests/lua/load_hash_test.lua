-- A load gives the hash of its save, whatever the scripts were in the middle of.
local rig = require "tests.lua.rig"
local skulk = require "skulk"

local EFFORT = tonumber(os.getenv "SKULK_TEST_EFFORT") or 1

local LEVEL = {
  floors = { skulk.box(0, 0, 24, 16), skulk.box(27, 0, 32, 6) },
  walls = { skulk.box(11, 0, 12, 10), skulk.circle(5, 11, 1.5) },
  pits = { skulk.box(16, 11, 20, 14) },
  areas = { { name = "mud", shape = skulk.box(2, 2, 8, 6), cost = 3 } },
  links = { { from = { 23, 2 }, to = { 28, 2 }, both_ways = true, action = "leap", capacity = 1 } },
}

-- It does one thing after another, drawn from all that a script can do.
local RESTLESS = [[
local function pick(list) return list[math.random(#list)] end
local function point(self) return self.world:random_point(0.5) end
local function other(self) return pick(self.world:find()) end
local DEEDS = {
  function(self) self:move_to(point(self), { speed = 9, pass = math.random(2) == 1 }) end,
  function(self) self:move_to({ 30, 3 }, { speed = 20 }) end,
  function(self) self:follow(self.target) end,
  function(self) self:patrol({ point(self), point(self) }, { pause = 0.1, back_and_forth = true }) end,
  function(self) self:keep_range(self.target, 2, 4, { circle = 1 }) end,
  function(self) self:dash(point(self), 5) end,
  function(self) self:flee(point(self), 5) end,
  function(self) self:act "wave" end,
  function(self) self:occupy(other(self), pick { "seat", "turn" }, pick { 0, 1, 2 }) end,
  function(self) self:find_point { hidden_from = other(self), within = 5, apart = 1 } end,
  function(self) self.world:request_path(self.position, point(self)) end,
  function(self) self.friend = wait(when.sees("Imp", 9, { claim = math.random(2) == 1 })) end,
  function(self) other(self):push({ 5, 2 }, 0.4) end,
  function(self) other(self):set_pace(pick { 0, 0.5, 1, 1, 2 }) end,
  function(self) self:set_flying(math.random(2) == 1) end,
  function(self) self:look_at(pick { other(self), point(self) }) end,
  function(self) self:tell("Imp", "eye", 10) end,
  function(self) other(self):send("poke", { from = self }) end,
  function(self) self.world:noise("shout", self.position, 12, { from = self, by = "path" }) end,
  function(self) self.world:noise("shout", self.position, 6, { data = { other(self) } }) end,
  function(self) self:go(pick { "Calm", "Wild" }) end,
  function(self) return math.random(9) == 1 and error "a slip" end,
  function(self) return math.random(6) == 1 and self:remove() end,
  function(self) return math.random(9) == 1 and self:go "Dead" end,
}
local function fidget(self)
  while true do skulk.race(pick(DEEDS), function() wait(math.random() / 2) end); wait() end
end
return skulk.behaviour {
  params = { tag = "Imp", fov = 120 },
  senses = { eye = { tags = "Imp", sight = 8, hears = "shout", fill = 0.5, fade = 1 } },
  start = "Calm",
  states = {
    Calm = fidget,
    Wild = { params = { speed = 6, radius = 0.3 }, fidget, fidget },
    Dead = { final = true },
  },
}]]

test("agents that do anything at random load with the hash of their save, and share a future", function()
  for seed = 1, 2 * EFFORT do
    local r = rig.new({ imp = RESTLESS }, { edition = 2, level = LEVEL, seed = seed })
    local copy = skulk.world { edition = 2, level = LEVEL, scripts = r.scripts }
    local twin = skulk.world { edition = 2, level = LEVEL, scripts = r.scripts }
    r.allows_errors, r.rate = true, 20

    for round = 1, 40 do
      while #r.world:find "Imp" < 10 do
        r:spawn("imp", { at = r.world:random_point(0.5) })
      end
      local save, where = r:step(3).world:save(), ("seed %d, round %d"):format(seed, round)
      assert(copy:load(save))
      assert.equal(r.world:hash(), copy:hash(), where)

      if round % 10 == 0 then
        assert(twin:load(save))
        copy:step(0.5)
        twin:step(0.5)
        assert.equal(copy:hash(), twin:hash(), where)
      end
    end

    -- The only faults are those that were meant.
    for _, event in ipairs(r:of "error") do
      assert.matches("a slip", event.message)
    end
  end
end)
