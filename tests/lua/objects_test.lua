-- The game's own objects in scripts, and the host's side of agents.
local skulk = require "skulk"
local rig = require "tests.lua.rig"

local door = skulk.handle("Door", 7)

---A world whose doors note each call in `calls`.
local function with_doors(behaviour, fields, options)
  local calls = {}
  options = options or {}
  options.types = {
    Door = {
      open = function(self, speed)
        table.insert(calls, ("%s at %s"):format(self, speed))
        return skulk.handle("Room", self.id + 1), "creak"
      end,
      jam = function() error("it is stuck", 0) end,
    },
    Room = {},
  }
  local world, agent = rig.one(behaviour, fields, options)
  return world, agent, calls
end

describe("an object of the game's", function()
  test("is held, called, compared and handed back", function()
    local world, agent, calls = with_doors(
      [[{ start = "A", states = { A = function(self)
        local room, sound = self.door:open(2)
        self:log(room, room.type, room.id, sound, room == self.door:open(3), room == self.door, room.open)
        self:emit("entered", { [room] = self.door })
      end } }]],
      { door = door }
    )
    assert.equal("Room #8 Room 8 creak true false nil", world:step():log())
    assert.same({ "Door #7 at 2", "Door #7 at 3" }, calls)
    assert.equal(door, world:of("emit")[1].data[skulk.handle("Room", 8)])
    assert.equal(door, agent.door)
  end)

  test("is what a rule can wait for", function()
    local world, agent = with_doors(
      [[{ start = "A", states = { B = {}, A = function(self)
        wait(when.is("at_door", self.door))
        return "B"
      end } }]],
      { door = door, at_door = skulk.handle("Room", 7) },
      { edition = 2 }
    )
    assert.equal("A", world:step(3):states())
    agent.at_door = skulk.handle("Door", 7)
    assert.equal("A B", world:step(3):states())
  end)

  test("comes in order as a key, is saved with all 64 bits, and counts in the hash", function()
    local script = [[{ start = "A", states = { A = function(self)
      self.seen = self.seen or { [self.c] = 1, [self.a] = 2, [self.b] = 3 }
      local a = self.a
      while true do
        for object in pairs(self.seen) do self:log(object, self.seen[object], object == a) end
        wait()
      end
    end } }]]
    local function start(id)
      local fields = { a = skulk.handle("Door", id), b = door, c = skulk.handle("Bell", 9) }
      return with_doors(script, fields, { edition = 2 }):step()
    end
    local first = start(math.maxinteger)
    local wanted = "Bell #9 1 false Door #7 3 false Door #9223372036854775807 2 true"
    assert.equal(wanted, first:log())

    local second = start(math.maxinteger - 1)
    assert.not_equal(first.world:hash(), second.world:hash())
    assert.is_true(second.world:load(first.world:save()))
    assert.equal(first.world:hash(), second.world:hash())
    second:collect()
    second.events = {}
    assert.equal(wanted, second:step():log())
  end)

  test("says what a script has done wrong with it", function()
    for code, message in pairs {
      ["self.door.open(2)"] = "Door:open is called on a number; call it on a Door, with a colon",
      ["self.door.open((self.door:open()))"] = "Door:open is called on Room #8",
      ["self.door:jam()"] = "Door:jam: it is stuck",
      ["self.door:opne()"] = "opne",
      ["self.door.locked = true"] = "a Door is the game's own",
      ["skulk.handle('Door', 1)"] = "handle",
    } do
      local script = ('{ start = "A", states = { A = function(self) %s end } }'):format(code)
      rig.contains(with_doors(script, { door = door }):fault(), "it.lua:1:", message)
    end
    rig.raises(function() skulk.handle(("x"):rep(64), 1) end, "1 to 63 bytes")
    rig.raises(function() rig.new({}, { types = { Door = 1 } }) end, "types.Door is a number")
    rig.raises(function() rig.new({}, { types = { Door = { open = 1 } } }) end, "types.Door.open is a number")
  end)
end)

describe("a host", function()
  test("keeps a number on an agent, past its removal and through a save, and out of the hash", function()
    local world = rig.new().world
    local kept, removed = world:spawn { at = { 1, 1 } }, world:spawn { at = { 5, 5 } }
    kept.foe = removed
    local hash = world:hash()
    world:set_user_data(kept, math.mininteger)
    world:set_user_data(removed, 42)
    assert.equal(hash, world:hash())

    removed:remove()
    world:step(0.1)
    assert.is_false(world:set_user_data(removed, 1))
    assert.equal(42, world:user_data(removed))

    local other = rig.new().world
    assert.is_true(other:load(world:save()))
    local loaded = other:agent(kept.id)
    assert.same({ math.mininteger, 42 }, { other:user_data(loaded), other:user_data(loaded.foe) })
    assert.equal(0, other:user_data(other:spawn { at = { 9, 9 } }))
  end)

  test("drives bodies in bulk just as it does one at a time", function()
    local function start()
      local world, agents = rig.new().world, {}
      for i = 1, 20 do
        agents[i] = world:spawn { at = { 40 + i, 40 + i % 3 }, driven = true }
        agents[i]:set_destination { 60 - i, 50 }
      end
      agents[4]:remove()
      return world, agents
    end
    local single, singles = start()
    local bulk, agents = start()

    local velocities = {}
    for _ = 1, 60 do
      local positions = {}
      bulk:desired_velocities(agents, velocities)
      for i, agent in ipairs(singles) do
        local velocity = i == 4 and skulk.vec(0, 0, 0) or agent.desired_velocity
        local at = agent.position + velocity / 30
        assert.same({ velocity.x, velocity.y, velocity.z }, { table.unpack(velocities, 3 * i - 2, 3 * i) })
        agent:set_position(at, velocity)
        table.move({ at.x, at.y, at.z }, 1, 3, #positions + 1, positions)
      end
      bulk:set_positions(agents, positions, velocities)
      single:step(1 / 30)
      bulk:step(1 / 30)
      assert.equal(single:hash(), bulk:hash())
    end
    assert.is_true(agents[1].position.x > 43)

    local walker = bulk:spawn { at = { 5, 5 } }
    local hash = bulk:hash()
    rig.raises(function() bulk:set_positions({ agents[1], walker }, { 1, 1, 0, 2, 2, 0 }) end, "not driven")
    assert.equal(hash, bulk:hash())
  end)
end)
