-- A world that loads another's save must play on as that does, though it has another history.
local game = require "tests.save.aligned_game"
local host = require "tests.keep.host"
local rig = require "tests.lua.rig"
local skulk = require "skulk"

if not host.can_keep_tracks() then return pending "keep_tracks needs Skulk's own Lua" end

local TURNS_PER_LOAD = 4

local function check_game(seed, turns, throng)
  math.randomseed(seed)
  local options = { edition = 2, level = game.random_level(), keep_tracks = true, seed = seed }
  local played <close> = rig.new({ rover = game.ROVER }, options).world
  local loaded <close> = rig.new({ rover = game.ROVER }, options).world
  game.spawn_bodies(played)
  if throng then game.spawn_throng(played, throng) end
  local moves = throng and game.MOVES_IN_THRONG or game.MOVES

  local accepted = 0
  for turn = 0, turns - 1 do
    local moment = ("seed %d, turn %d"):format(seed, turn)
    if turn % TURNS_PER_LOAD == 0 then
      assert(loaded:load(played:save()))
      assert(played:hash() == loaded:hash(), moment .. ", after the load")
    end

    if game.take_turn(played, moves, 1000 * seed + turn) then accepted = accepted + 1 end
    game.take_turn(loaded, moves, 1000 * seed + turn)
    game.look_in(loaded)
    assert(played:hash() == loaded:hash(), moment)
  end
  assert(accepted > turns / 2, "too many of the host's moves were refused")
end

describe("a load is the same as playing on, in random games that are laid out on a grid", function()
  test("with a few bodies", function()
    for seed = 1, rig.seed_count(6) do
      check_game(seed, 40)
    end
  end)

  test("with a throng, in which a body has more neighbours than it heeds", function()
    for seed = 1, rig.seed_count(2) do
      check_game(seed, 16, 160)
    end
  end)

  -- About one seed in two hundred has one of these.
  test("when an edit comes after the last flyer has landed", function() check_game(452, 40) end)
  test("when the largest body has shrunk", function() check_game(585, 40) end)
  test("when a body steps down beside a wall that it could not see", function() check_game(1383, 40) end)
  test("when a body plans after the last obstacle has gone", function() check_game(24, 12, 160) end)
end)

test("a load is the same as playing on, when one wave has died before the save and another comes", function()
  local options = { edition = 2, level = { floors = { skulk.box(0, 0, 16, 16) } }, keep_tracks = true }
  local played <close> = rig.new({ rover = game.ROVER }, options).world
  local loaded <close> = rig.new({ rover = game.ROVER }, options).world
  math.randomseed(1)
  game.spawn_bodies(played)
  game.spawn_throng(played, 400)
  for id = game.BODIES + 1, game.BODIES + 400 do
    played:agent(id):remove()
  end
  played:step(0.1)
  played:events()

  assert(loaded:load(played:save()))
  for _, world in ipairs { played, loaded } do
    math.randomseed(2)
    game.spawn_throng(world, 500)
    world:step(0.5)
  end
  assert.equal(played:hash(), loaded:hash())
end)
