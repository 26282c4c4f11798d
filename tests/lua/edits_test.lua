-- Edits of the level, as hosts, scripts and bodies meet them.
local skulk = require "skulk"
local rig = require "tests.lua.rig"
local box = skulk.box

local BANKS = { floors = { box(0, 0, 10, 10), box(20, 0, 30, 10) } }
local CAVE = { grid = { "#######", "#..#..#", "#######" } }

local function world_of(level, options)
  options = options or {}
  options.edition, options.level = 2, level
  return skulk.world(options)
end

local function is_near(point, x, y, z)
  return math.abs(point.x - x) < 0.15 and math.abs(point.y - y) < 0.15 and math.abs(point.z - (z or 0)) < 1e-6
end

local function reaches(world, from, to, options) return world:path(from, to, options).complete end

test("an edit has an id, moves and goes, and then says that it is gone", function()
  local world = world_of(BANKS)
  local bridge = world:add_floor(box(10, 4, 20, 6))
  local crate = world:add_obstacle(box(0, 0, 1, 1))
  assert(world:path({ 5, 5 }, { 25, 5 }, { radius = 0.9 }).length == 20)
  assert(world:edit(bridge.id) == bridge and crate.id == bridge.id + 1 and tostring(bridge) == "edit #1")

  assert(bridge:move(box(10, 0, 20, 2)) and #world:path({ 5, 5 }, { 25, 5 }) == 4)
  assert(bridge:remove() and not reaches(world, { 5, 5 }, { 25, 5 }))
  assert(not bridge:remove() and not bridge:move(box(10, 4, 20, 6)) and not bridge:move { 1, 1 })
  assert(world:edit(99) == nil)
end)

test("a later edit lies over an earlier one, and keeps its place when it moves", function()
  local world = world_of { floors = { box(0, 0, 30, 4) } }
  local moat = world:add_pit(box(10, 0, 14, 4))
  assert(not reaches(world, { 1, 2 }, { 29, 2 }) and not world:raycast({ 1, 2 }, { 29, 2 }))

  world:add_floor(box(9, 1, 16, 3))
  moat:move(box(11, 0, 15, 4))
  assert(reaches(world, { 1, 2 }, { 29, 2 }))
  world:add_pit(box(12, 0, 13, 4))
  assert(not reaches(world, { 1, 2 }, { 29, 2 }))
end)

test("an area's new name counts in set_cost, and in the costs that an agent had already", function()
  local game = rig.new({}, { edition = 2, level = { floors = { box(0, 0, 30, 4) } } })
  local world = game.world
  local cat = world:spawn { at = { 1, 1 }, costs = { water = false } }
  local dog = world:spawn { at = { 1, 3 } }
  local pond = world:add_area { name = "water", shape = box(10, 0, 14, 4), cost = 3 }
  assert(world:area_at { 12, 2 } == "water" and world:path({ 1, 2 }, { 29, 2 }).cost == 36)

  cat:set_destination { 20, 1 }
  dog:set_destination { 20, 3 }
  game:play(12)
  assert(cat.position.x <= 10 and is_near(dog.position, 20, 3))

  world:set_cost("water", 2)
  pond:move(box(2, 0, 4, 4))
  assert(world:area_at { 12, 2 } == nil and world:path({ 1, 2 }, { 29, 2 }).cost == 30)
end)

test("a walker takes a link that comes, and turns back from one that goes", function()
  local game = rig.new({}, { edition = 2, level = BANKS })
  local world = game.world
  local rope = world:add_link { name = "rope", from = { 9, 5 }, to = { 19, 5 }, both_ways = true }
  local path = world:path({ 1, 5 }, { 29, 5 })
  assert(path.links[2] == "rope" and path[3].x == 20)

  local walker = world:spawn { at = { 7, 5 }, speed = 8 }
  walker:set_destination { 29, 5 }
  game:play_until(function() return is_near(walker.position, 29, 5) end)

  assert(rope:move({ 9, 1 }, { 21, 1 }))
  walker:set_destination { 1, 1 }
  game:step(3)
  rope:remove()
  game:play(4)
  assert(walker.position.x >= 20 and game:joined("arrived", "reason"):find "unreachable")
end)

test("cells are dug and filled, also beyond the grid, and never pile up", function()
  local world = world_of(CAVE)
  world:set_cell(3, 1, "floor")
  local size = #world:save()
  assert(world:cell(3, 1) == "floor" and world:path({ 1.5, 1.5 }, { 5.5, 1.5 }, { radius = 0.5 }).length == 4)

  for _ = 1, 20 do
    world:set_cell(3, 1, "pit")
    world:set_cell(3, 1, "floor")
  end
  assert(#world:save() == size)

  world:set_cell(0, 1, "floor")
  world:set_cell(-1, 1, "floor")
  assert(world:path({ -0.5, 1.5 }, { 5.5, 1.5 }).length == 6 and world:cell(-2, 1) == "wall")
end)

test("a script digs its way to a goal that it could not reach", function()
  local game = rig.one(
    [[{ start = "Dig", states = { Dig = function(self)
      print(self:move_to { 5.5, 1.5 })
      self.world:set_cell(3, 1, "floor")
      self.tunnel = self.world:add_piece({ floors = { skulk.box(0, 0, 3, 1) } }, { at = { 6, 1 } })
      print(self:move_to { 8.5, 1.5 })
      wait(100)
    end } } ]],
    { at = { 1.5, 1.5 }, radius = 0.3 },
    { edition = 2, level = CAVE }
  )
  game:play(6)
  rig.contains(game:log():gsub("%s+", " "), "false unreachable true")
end)

test("an obstacle in solid rock blocks a tunnel that is dug to it", function()
  local world = world_of { floors = { box(0, 0, 30, 10) }, walls = { box(10, 0, 20, 10) } }
  local boulder = world:add_obstacle(box(14, 3, 16, 7))
  world:add_floor(box(10, 4, 20, 6))
  assert(not reaches(world, { 5, 5 }, { 25, 5 }))
  assert(not reaches(world, { 5, 5 }, { 25, 5 }, { radius = 0.4 }))
  boulder:remove()
  assert(reaches(world, { 5, 5 }, { 25, 5 }, { radius = 0.4 }))
end)

test("a chaser that slept behind a wall sees its target when the wall is opened", function()
  local game = rig.one(
    [[{ start = "Wait", states = { Wait = { when.sees("Player", 30):go "Seen" }, Seen = {} } }]],
    { at = { 5, 20 } },
    { edition = 2, level = { floors = { box(0, 0, 30, 40) }, walls = { box(10, 0, 20, 40) } } }
  )
  game:player(25, 20)
  game:play(1)
  assert(not game:states():find "Seen")
  game.world:add_floor(box(10, 19, 20, 21))
  game:play(0.5)
  assert(game:states():find "Seen")
end)

test("a ferry carries its riders and nobody else, and joins the landing that it touches", function()
  local game = rig.new({}, { edition = 2, level = BANKS })
  local world = game.world
  local ferry = world:add_piece({ floors = { box(0, 0, 4, 4) } }, { at = { 10, 3 } })
  local rider, watcher = world:spawn { at = { 5, 5 } }, world:spawn { at = { 9, 8 } }
  rider:set_destination { 12, 5 }
  game:play(4)
  assert(not reaches(world, rider.position, { 25, 5 }))

  for step = 1, 60 do
    ferry:move { 10 + step / 10, 3 }
    game:step()
  end
  game:play(1)
  assert(is_near(rider.position, 18, 5) and is_near(watcher.position, 9, 8))
  assert(not reaches(world, rider.position, { 5, 5 }))

  rider:set_destination { 25, 5 }
  game:play(4)
  assert(is_near(rider.position, 25, 5))
end)

test("a lift takes its rider from one storey to the next", function()
  local level = { floors = { box(0, 0, 20, 10, 0), box(0, 0, 10, 10, 6) } }
  local game = rig.new({}, { edition = 2, level = level })
  local world = game.world
  local lift = world:add_piece({ floors = { box(0, 0, 3, 3) } }, { at = { 10, 3, 0 } })
  local rider = world:spawn { at = { 5, 4.5, 0 } }
  rider:set_destination { 11.5, 4.5, 0 }
  game:play(4)
  assert(not reaches(world, rider.position, { 5, 5, 6 }))

  for step = 1, 60 do
    lift:move { 10, 3, step / 10 }
    game:step()
  end
  assert(is_near(rider.position, 11.5, 4.5, 6))
  assert(world:path({ 5, 4.5, 0 }, { 15, 4.5, 0 }).length == 10)

  rider:set_destination { 5, 5, 6 }
  game:play(4)
  assert(is_near(rider.position, 5, 5, 6))
end)

test("a route ends at the edge of what is loaded, and a chase goes on when the chunk comes", function()
  local chunk = skulk.piece { floors = { box(0, 0, 16, 16) } }
  local game = rig.new(
    { it = [[{ start = "Chase", states = { Chase = function(self) self:follow(self.prey) end } }]] },
    { edition = 2, level = { bounds = box(-4000, -4000, 4000, 4000) } }
  )
  local world = game.world
  world:add_piece(chunk, { at = { 0, 0 } })
  world:add_piece(chunk, { at = { 32, 0 } })
  local chaser = game:spawn("it", { at = { 8, 8 }, speed = 8, prey = game:player(40, 8) })
  world:spawn({ at = { 8, 12 }, speed = 8 }):set_destination { 40, 12 }
  game:play(5)
  assert(chaser.position.x > 15 and chaser.position.x < 16)
  assert(game:joined("arrived", "reason") == "unreachable")

  world:add_piece(chunk, { at = { 16, 0 } })
  game:play(6)
  assert(chaser.position.x > 37)
end)

---Rolling ground of 24 by 12, with an upright screen across a part of it at x = 18.
local function hills()
  local function at(x, y) return { x, y, math.sin(x / 3) + 0.6 * math.cos(y / 2) } end
  local corners = { { 18, 0, -3 }, { 18, 6, -3 }, { 18, 6, 9 }, { 18, 0, -3 }, { 18, 6, 9 }, { 18, 0, 9 } }
  for x = 0, 22, 2 do
    for y = 0, 10, 2 do
      local quad = { at(x, y), at(x + 2, y), at(x + 2, y + 2), at(x, y), at(x + 2, y + 2), at(x, y + 2) }
      table.move(quad, 1, #quad, #corners + 1, corners)
    end
  end
  return corners
end

test("chunks that were baked apart join along their whole border, and their solids stop rays", function()
  local world = world_of { bounds = box(-500, -500, 500, 500) }
  local x, y = 123.456, -77.7
  for _, clip in ipairs { box(0, 0, 12, 12), box(12, 0, 24, 12) } do
    local chunk = { triangles = hills(), clip = clip }
    local ok, problem = pcall(world.add_piece, world, chunk, { at = { x, y, 40 } })
    if not ok and problem:find "Recast" then return pending "built without Recast" end
    assert(ok, problem)
  end

  for along = 1.5, 10.5, 0.75 do
    local path = world:path({ x + 9, y + along }, { x + 15, y + along }, { radius = 0.4 })
    assert(path.complete and math.abs(path.length - 6) < 1e-3)
  end
  assert(world:raycast({ x + 5, y + 3, 45 }, { x + 22, y + 3, 45 }))
  assert(not world:raycast({ x + 5, y + 9, 45 }, { x + 22, y + 9, 45 }))
end)

test("a crowd that is sent off at once finds the tunnel, and takes it", function()
  local level = { floors = { box(0, 0, 40, 60) }, walls = { box(18, 0, 22, 56) } }
  local game = rig.new({}, { edition = 2, level = level })
  game.world:add_floor(box(18, 2, 22, 10))
  local walkers = {}
  for i = 0, 39 do
    walkers[i + 1] = game.world:spawn { at = { 2 + i % 8, 2 + i // 8 * 1.5 }, radius = 0.3, speed = 6 }
    walkers[i + 1]:set_destination { 28 + i % 8, 2 + i // 8 * 1.5 }
  end

  game:play(7)
  for _, walker in ipairs(walkers) do
    assert(walker.position.x > 22)
  end
end)

test("a flyer crosses a pit that was dug after it took off", function()
  local game = rig.new({}, { edition = 2, level = { floors = { box(0, 0, 30, 4) } } })
  local bat = game.world:spawn { at = { 2, 2 }, speed = 8 }
  bat:set_flying(true)
  game.world:add_pit(box(10, 0, 14, 4))
  game.world:add_area { shape = box(16, 0, 18, 4), cost = false }
  bat:set_destination { 25, 2 }
  game:play(5)
  assert(is_near(bat.position, 25, 2))
end)

test("a piece with a name is saved by that, and a load asks the host for it", function()
  local rows = {}
  for y = 1, 64 do
    rows[y] = ("."):rep(64)
  end
  local level, asked = { bounds = box(0, 0, 200, 200) }, {}
  local function give(name)
    asked[#asked + 1] = name
    return { grid = rows }
  end

  local named, whole = world_of(level, { pieces = give }), world_of(level)
  named:add_piece({ grid = rows }, { at = { 10, 10 }, name = "hall" })
  whole:add_piece({ grid = rows }, { at = { 10, 10 }, name = "hall" })
  assert(#named:save() + 1000 < #whole:save())
  assert(named:load(named:save()) and #asked == 0)

  local later = world_of(level, { pieces = give })
  assert(later:load(named:save()) and asked[1] == "hall" and reaches(later, { 11, 11 }, { 70, 70 }))
  assert(world_of(level):load(whole:save()))

  rig.contains(select(2, world_of(level):load(named:save())), '"hall"', "gave none")
  rows[1] = ("#"):rep(64)
  rig.contains(select(2, world_of(level, { pieces = give }):load(named:save())), '"hall"', "other shapes")
end)

test("a piece comes from a file, and the edits stay when the level is saved anew", function()
  local folder = rig.folder()
  rig.write_file(folder .. "/room.map", "type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n")
  local scene = 'return { level = { floors = { require("skulk").box(0, 0, 9, %d) } } }'
  rig.write_file(folder .. "/scene.lua", scene:format(9))
  local world = skulk.scene(folder .. "/scene.lua")
  local room = world:add_piece("room.map", { at = { 9, 0 } })
  assert(reaches(world, { 1, 1 }, { 11.5, 0.5 }))

  rig.write_file(folder .. "/scene.lua", scene:format(12))
  assert(world:reload() and reaches(world, { 1, 11 }, { 11.5, 0.5 }))
  assert(room:remove() and not reaches(world, { 1, 11 }, { 11.5, 0.5 }))
end)

test("an edit that is wrong says why, and changes nothing", function()
  local world = world_of(BANKS)
  local before = world:hash()
  rig.raises(function() world:add_floor(box(0, 0, 61, 10)) end, "beyond the room", "bounds")
  rig.raises(function() world:add_pit { { 0, 0 }, { 1, 1 } } end, "pit")
  rig.raises(function() world:add_area { shape = box(0, 0, 1, 1), cots = 2 } end, "cots", "cost")
  rig.raises(function() world:add_link { from = { 0, 0 } } end, "the link.to")
  rig.raises(function() world:add_piece({ grid = { "..", "." } }) end, "grid[2] has 1 cells")
  rig.raises(function() world:add_piece(BANKS, { offset = { 1, 1 } }) end, "offset", "at")
  rig.raises(function() world:add_piece "nowhere.map" end, "nowhere.map")
  rig.raises(function() world:set_cell(1, 1, "floor") end, "no grid")
  rig.raises(function() world_of(CAVE):set_cell(1, 1, "rock") end, "rock", '"floor", "wall" or "pit"')
  rig.raises(function() world_of(CAVE):set_cell(1.5, 1, "pit") end, "whole number")
  assert(world:hash() == before and world:add_floor(box(0, 0, 60, 10)).id == 1)
end)

test("a body that is pressed against a barred area stays out of it, across a load and an edit", function()
  local disturbances = {
    function(world) assert(world:load(world:save())) end,
    function(world) world:add_pit(box(9.9, 9.9, 10.1, 10.1)) end,
  }
  for _, disturb in ipairs(disturbances) do
    for _, side in ipairs { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } } do
      local world = world_of { floors = { box(0, 0, 20, 20) } }
      world:add_area { name = "vault", shape = box(8, 8, 12, 12), cost = false }
      local id = world:spawn({ at = { 10 + 3 * side[1], 10 + 3 * side[2] } }).id
      world:agent(id):push({ -4 * side[1], -4 * side[2] }, 3)
      world:step(1)

      disturb(world)
      world:step(0.5)
      local at = world:agent(id).position
      assert(math.abs(math.max(math.abs(at.x - 10), math.abs(at.y - 10)) - 2) < 1e-6)
    end
  end
end)

test("a range by path does not lead under a ceiling that is too low for the body", function()
  local rat = [[{
    start = "Idle",
    states = { Idle = { when.near("Cheese", 30, { by = "path" }):go "Eat" }, Eat = {} },
  }]]
  local game = rig.new({ rat = rat }, { edition = 2, level = { floors = { box(0, 0, 20, 10) } } })
  local world = game.world
  world:add_area { name = "headroom 1.4", shape = box(9, 0, 11, 10) }
  world:spawn { at = { 18, 5 }, tag = "Cheese" }
  local short = world:spawn { at = { 2, 2 }, behaviour = "rat", height = 1 }
  local tall = world:spawn { at = { 2, 8 }, behaviour = "rat", height = 2 }
  game:play(0.5)
  assert.same({ "Eat", "Idle" }, { short.state, tall.state })
end)

test("a path with a height keeps from under a ceiling that is lower", function()
  local world = world_of { floors = { box(0, 0, 20, 10) } }
  world:add_area { name = "headroom 1.4", shape = box(9, 0, 11, 8) }
  local from, to = { 2, 2 }, { 18, 2 }
  assert(world:path(from, to).length == 16 and world:path(from, to, { height = 1.4 }).length == 16)

  local tall, request = world:path(from, to, { height = 1.8 }), world:request_path(from, to, { height = 1.8 })
  world:step(0.1)
  assert(tall[2].y == 8 and math.abs(request:poll().length - tall.length) < 1e-6)
  assert.error_matches(function() world:path(from, to, { height = -1 }) end, "height")
end)

test("a body steps up with a floor that is laid under it, and down when that goes", function()
  local world = world_of(BANKS)
  local guard = world:spawn { at = { 5, 5 } }
  local dais = world:add_floor(box(3, 3, 7, 7, 0.25))
  assert(is_near(guard.position, 5, 5, 0.25))
  dais:remove()
  assert(is_near(guard.position, 5, 5, 0))
end)

test("a rider's move ends while its ferry or its lift is moving", function()
  local deck = { floors = { box(0, 0, 8, 4) }, walls = { box(3.5, 0, 4.5, 2.5) } }
  for _, velocity in ipairs { { 0.2, 0, 0 }, { 6, -2, 0 }, { -1, 1, 0 }, { 0, 0, 2 } } do
    for goal, reason in pairs { [{ 27, 21, 0 }] = "none", [{ 95, 95, 0 }] = "unreachable" } do
      local world = world_of { floors = { box(90, 90, 100, 100) }, bounds = box(0, 0, 100, 100) }
      local ferry = world:add_piece(deck, { at = { 20, 20, 0 } })
      local rider = world:spawn { at = { 21, 21, 0 }, radius = 0.4 }
      rider:set_destination(goal)

      local arrival, moved
      for frame = 1, 240 do
        moved = skulk.vec(table.unpack(velocity)) * (frame / 30)
        ferry:move(skulk.vec(20, 20, 0) + moved)
        world:step(1 / 30)
        for _, event in ipairs(world:events()) do
          if event.kind == "arrived" then arrival = event end
        end
      end

      assert.equal(reason, arrival.reason or "none")
      local on_deck = rider.position - moved
      assert(is_near(on_deck, table.unpack(reason == "none" and goal or { 27.6, 23.6 })))
    end
  end
end)

test("a flyer keeps its height through a load, over a pit that lies far above or below the floor", function()
  local SLOPE = { floors = { { { 0, 0, 0 }, { 20, 0, 2 }, { 20, 10, 2 }, { 0, 10, 0 } } } }
  for _, level in ipairs { SLOPE, { floors = { box(0, 0, 20, 10) } } } do
    for _, height in ipairs { -6, 6 } do
      local world, loader = world_of(level), world_of(level)
      world:add_pit(box(8, 2, 12, 8, height))
      local bat = world:spawn { at = { 6, 5 } }
      bat:set_flying(true)
      bat:set_destination { 18, 5 }
      world:step(1.3)

      assert(loader:load(world:save()))
      world:step(0.2)
      loader:step(0.2)
      assert.near(10, bat.position.x, 1)
      assert.near(level == SLOPE and bat.position.x / 10 or 0, bat.position.z, 1e-6)
      assert.equal(bat.position, loader:agent(1).position)
    end
  end
end)
