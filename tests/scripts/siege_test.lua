-- What the attackers and the defenders of the siege must do.
local rig = require "tests.lua.rig"
local skulk = require "skulk"
local box, vec = skulk.box, skulk.vec

local BANNER = { 60, 30 }

--- A castellan at the banner, who builds nothing by itself.
local function stage(level, fields)
  level.floors = { box(0, 0, 80, 60) }
  local game = rig.new({}, { edition = 2, scripts = "scripts", level = level })
  game.rate = 20
  fields = fields or {}
  fields.at, fields.gold = BANNER, fields.gold or 0
  local lord = game:spawn("castellan", fields)
  game:step()
  lord:send "take_control"
  return game, lord
end

local function attacker(game, kind, x, y) return game:spawn(kind, { at = { x, y }, banner = BANNER }) end

local function await_removal(game, agent)
  game:play_until(function() return not agent.exists end, 60)
end

test("a raider far from the gate batters its way in, and one near it walks round", function()
  local walls = {}
  for y = 6, 58, 4 do
    table.insert(walls, { 40, y })
  end

  for y, batters in pairs { [50] = true, [4] = false } do
    local game, lord = stage({}, { walls_to_build = walls, wall_health = 6 })
    await_removal(game, attacker(game, "raider", 30, y))
    assert.equal(batters, #game:of("state", "Batter") > 0)
    assert.same({ batters and 1 or 0, 799 }, { #lord.breaches, game:step() and lord.health })
  end
end)

test("a sapper tunnels through rock and bridges water, and a raider who was cut off follows", function()
  local game = stage { walls = { box(15, 0, 20, 60) }, pits = { box(30, 0, 35, 60) } }
  local raider = attacker(game, "raider", 5, 40)
  assert.near(14.65, game:play(5) and raider.position.x, 0.01)

  await_removal(game, attacker(game, "sapper", 10, 30))
  await_removal(game, raider)
  assert.equal(2, #game:of("state", "Plunder"))
end)

test("what the player builds costs gold, a tower shoots over a wall, and a ditch drowns", function()
  local game, lord = stage({}, { gold = 350 })
  local function build(what, x, y)
    lord:send(what, vec(x, y))
    return game:step():step() and lord.gold
  end
  assert.same({ 320, 320 }, { build("wall", 40, 10), build("wall", 41, 11) })
  assert.same({ 70, 70 }, { build("tower", 44, 10), build("tower", 20, 50) })

  local idler = { banner = BANNER, marches_at = 1000, at = { 34, 10 } }
  await_removal(game, game:spawn("raider", idler))
  assert.equal(71, game:step() and lord.gold)

  idler.at = { 8, 50 }
  local drowned = game:spawn("raider", idler)
  build("ditch", 8, 50)
  assert.same({ false, 12 }, { game:step() and drowned.exists, game:step() and lord.gold })
end)

test("raiders pull down a tower that is in their way", function()
  local game = stage({ walls = { box(38, 0, 42, 28), box(38, 32, 42, 60) } })
  local tower = game:spawn("tower", { at = { 40, 30 }, range = 0, health = 8 })
  await_removal(game:step(), attacker(game, "raider", 30, 30))
  assert.is_false(tower.exists)
end)

test("in the scene, 5,000 raiders are camped, and the first wave comes to the wall #plain", function()
  local game = stage {}
  game.world = skulk.scene("scripts/scenes/siege.lua", { watch = false })
  assert.equal(5010, #game:step().world:find "Enemy")
  game:play_until(function() return #game:of("state", "Batter") >= 10 end, 12)
  assert.is_true(#game:of("state", "Dig") > 0)
end)
