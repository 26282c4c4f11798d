-- The features in use together, in seeded random play of the shipped scenes: senses on a level that changes,
-- tracks through edits of their scripts, and rollbacks, with somebody looking in.
local host = require "tests.keep.host"
local rig = require "tests.lua.rig"
local skulk = require "skulk"

if not host.can_keep_tracks() then return pending "keep_tracks needs Skulk's own Lua" end

local STEPS, LONGEST_ROLLBACK, STEPS_PER_PATCH = 160, 8, 70
local SCENES = { "stealth", "squad", "arena", "village" }

---Numbers that are drawn ahead, so that a step that is played again gets the same.
local function roll_dice()
  local dice = { kind = math.random(), pick = math.random(1000) }
  dice.x, dice.y, dice.width, dice.depth = math.random(), math.random(), math.random(), math.random()
  return dice
end

local function point_of(world, dice)
  local low, high = world:bounds()
  return skulk.vec(low.x + dice.x * (high.x - low.x), low.y + dice.y * (high.y - low.y))
end

local function box_at(at, dice)
  return skulk.box(at.x, at.y, at.x + 0.5 + 4 * dice.width, at.y + 0.5 + 4 * dice.depth)
end

---Each gets the world, a point, a box there, and the dice.
local CHANGES = {
  function(world, _, box) world:add_floor(box) end,
  function(world, _, box) world:add_pit(box) end,
  function(world, _, box, dice) world:add_area { name = "mud", shape = box, cost = 1 + dice.pick % 4 } end,
  function(world, at, _, dice)
    world:add_link { from = at, to = at + { 6 * dice.width, 3 }, both_ways = true }
  end,
  function(world, at, _, dice)
    local room = { floors = { skulk.box(0, 0, 6, 6) }, walls = { skulk.circle(3, 3, 0.5 + dice.width) } }
    world:add_piece(room, { at = at })
  end,
  function(world, _, box, dice)
    world:add_obstacle(box, { blocks = dice.pick % 2 == 0 and "eyes" or "feet" })
  end,
  function(world, _, box) world:add_obstacle(box, { cost = 5 }) end,
  function(world, _, box, dice)
    -- A link or a piece refuses a box, and that must change nothing.
    local edit = world:edit(dice.pick % 4 + 1)
    if not (edit and pcall(edit.move, edit, box)) then world:add_obstacle(box) end
  end,
  function(world, _, _, dice)
    local edit = world:edit(dice.pick % 8 + 1)
    return edit and edit:remove()
  end,
  function(world, at, _, dice)
    local name = dice.pick % 2 == 0 and "step" or "stone"
    world:noise(name, at, 25, { from = world:find("Player")[1], by = "path" })
  end,
}

---Plays a step, after any change that the dice ask for.
local function play(player, dice, places)
  local change = CHANGES[1 + math.floor(dice.kind * 6 * #CHANGES)]
  if change then change(player.world, places[dice], box_at(places[dice], dice), dice) end
  return player:play()
end

---What a debugger or a curious host does, none of which may change the run.
local function look_in(world)
  local everybody = world:find()
  local agent = everybody[math.random(#everybody)]
  agent:explain()
  if agent.position then world:path(agent.position, point_of(world, roll_dice()), { radius = 0.3 }) end
  if math.random(40) == 1 then world:prepare_paths_slice(0.002, 0.5) end
end

local function check_invariants(world)
  for _, agent in ipairs(world:find()) do
    local is_moving = agent.position and agent.velocity:length() > 0
    if is_moving and not agent.link and not agent.is_flying then
      local off = agent:distance(world:snap(agent.position, agent.radius * 0.98))
      assert(off < 0.01, ("%s walks %g off the floor at %s"):format(agent, off, agent.position))
    end
    assert(not agent.fault, agent.fault)
  end
end

---Copies the shipped scripts. After generation 0, it adds lines above their waits and changes some numbers.
local function patch_scripts(folder, generation)
  local files <close> = assert(io.popen "cd scripts && ls *.lua")
  for file in files:lines() do
    local text = rig.read_file("scripts/" .. file)
    if generation > 0 then
      text = text:gsub("\n( +wait%()", ("\n"):rep(generation + 1) .. "%1")
      text = text:gsub("%f[%w.]0%.5%f[^%d]", "0.5" .. generation)
    end
    rig.write_file(folder .. "/" .. file, text)
  end
end

local function new_player(name, folder, seed)
  local scene = dofile(("scripts/scenes/%s.lua"):format(name))
  scene.scripts, scene.watch, scene.seed = folder, false, seed
  return host.new(skulk.world(scene))
end

local function play_together(name, seed)
  math.randomseed(seed)
  local folder = rig.folder()
  patch_scripts(folder, 0)
  local straight, rolled = new_player(name, folder, seed), new_player(name, folder, seed)

  local all_dice, places, seen, saves, oldest = {}, {}, {}, {}, 1
  for step = 1, STEPS do
    all_dice[step] = roll_dice()
    places[all_dice[step]] = point_of(straight.world, all_dice[step])
  end

  for step = 1, STEPS do
    -- A patch is no part of a save, so no rollback goes past one.
    if step % STEPS_PER_PATCH == 0 then
      patch_scripts(folder, step // STEPS_PER_PATCH)
      assert(straight.world:reload())
      assert(rolled.world:reload())
      oldest = step
    end
    saves[step], saves[step - LONGEST_ROLLBACK - 1] = straight:save(), nil
    seen[step] = play(straight, all_dice[step], places)
    check_invariants(straight.world)

    -- Now and then a newcomer takes the place of the one that rolls back.
    local first = step
    if math.random(12) == 1 then
      first = math.max(oldest, step - math.random(LONGEST_ROLLBACK))
      if math.random(4) == 1 then
        rolled.world:close()
        rolled = new_player(name, folder, 0)
      end
      rolled:load(saves[first])
    end
    for again = first, step do
      look_in(rolled.world)
      host.assert_same(play(rolled, all_dice[again], places), seen[again], again)
    end
  end

  straight.world:close()
  rolled.world:close()
end

for _, name in ipairs(SCENES) do
  test(("%s plays the same through changes, patches and rollbacks"):format(name), function()
    for seed = 1, rig.seed_count(1) do
      local is_fine, problem = pcall(play_together, name, seed)
      assert(is_fine, ("seed %d: %s"):format(seed, problem))
    end
  end)
end
