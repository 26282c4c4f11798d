-- A LÖVE game: click to walk, and keep away from the brutes. Edit brute.lua while it runs.
-- With Skulk installed, run it from the folder above: love love [SECONDS [SCREENSHOT.png]]
-- With `love love --listen`, it records, and prints the command that attaches the sandbox to it.
local skulk = require "skulk"

local SCALE, STEP = 40, 1 / 60
local WALLS = { skulk.box(8, 3, 10, 11), skulk.circle(14.5, 5, 1.2), skulk.box(13, 10, 17, 11) }
local COLOURS = { Idle = { 0.45, 0.6, 0.8 }, Chase = { 0.95, 0.75, 0.3 }, Attack = { 0.9, 0.35, 0.3 } }

local level = { floors = { skulk.box(0, 0, 20, 15) }, walls = WALLS }
local world = skulk.world { edition = 2, level = level, scripts = ".", watch = true }
world:prepare_paths(0.4)
local hero = world:spawn { at = { 3, 7 }, tag = "Player", speed = 5, radius = 0.4, health = 100 }
for y = 2, 13, 4 do
  world:spawn { at = { 18, y }, behaviour = "brute", tag = "Brute" }
end

local swings = {} -- When each action ends.
local unspent, notice = 0, "Click to walk."
local last_second, screenshot

function love.load(arguments)
  if arguments[1] == "--listen" then
    world:record()
    print("skulk-demo --attach " .. world:listen())
    io.stdout:flush()
  end
  last_second, screenshot = tonumber(arguments[1]), arguments[2]
end

function love.mousepressed(x, y) hero:set_destination { x / SCALE, y / SCALE } end

---@param event table
local function handle(event)
  if event.kind == "action" then
    swings[event.action] = event.time + event.data.seconds
  elseif event.kind == "cancelled" then
    swings[event.action] = nil
  elseif event.kind == "message" then
    hero.health = math.max(hero.health - event.data.damage, 0)
  elseif event.kind == "error" or event.kind == "reload" then
    notice = event.message
  end
end

local function step()
  world:step(STEP)
  for _, event in ipairs(world:events()) do
    handle(event)
  end
  for action, ending in pairs(swings) do
    if ending <= world.time then
      swings[action] = nil
      world:finish(action)
    end
  end
end

---@param image table?
local function quit(image)
  if image then
    local file = assert(io.open(screenshot, "wb"))
    file:write(image:encode("png"):getString())
    file:close()
  end
  print(("after %.0f s the hero has %d health"):format(world.time, hero.health))
  love.event.quit()
end

function love.update(dt)
  -- A run of a set length does not wait for the clock.
  unspent = last_second and last_second - world.time or unspent + math.min(dt, 0.25)
  while unspent >= STEP do
    unspent = unspent - STEP
    step()
  end
  if not last_second then return end
  last_second = nil
  if screenshot then
    love.graphics.captureScreenshot(quit)
  else
    quit()
  end
end

---@param agent table
---@param colour number[]
local function draw_agent(agent, colour)
  local at = agent.position * SCALE
  local nose = at + agent.facing * (agent.radius * SCALE)
  love.graphics.setColor(colour)
  love.graphics.circle("fill", at.x, at.y, agent.radius * SCALE)
  love.graphics.setColor(0.1, 0.1, 0.12)
  love.graphics.line(at.x, at.y, nose.x, nose.y)
end

function love.draw()
  love.graphics.clear(0.13, 0.14, 0.17)
  love.graphics.setColor(0.33, 0.35, 0.41)
  for _, wall in ipairs(WALLS) do
    local corners = {}
    for i, point in ipairs(wall) do
      corners[2 * i - 1], corners[2 * i] = point[1] * SCALE, point[2] * SCALE
    end
    love.graphics.polygon("fill", corners)
  end
  for _, brute in ipairs(world:find "Brute") do
    draw_agent(brute, COLOURS[brute.state] or COLOURS.Idle)
  end
  draw_agent(hero, { 0.5, 0.85, 0.6 })
  love.graphics.setColor(1, 1, 1)
  love.graphics.print(("Health %d   %s"):format(hero.health, notice), 12, 10)
end
