-- The player of the siege. Its health is the castle's, and it spends gold on walls, towers, ditches and oil.
-- Until it is sent "take_control", it mends breaches and builds towers at its `sites` by itself.
local skulk = require "skulk"
local wait = skulk.wait

---Everything is built on a grid, so that pieces join.
---@param self skulk.Agent
---@param point skulk.Vector|number[]
---@return skulk.Vector
local function on_grid(self, point)
  local cell = self.cell
  return skulk.vec((point[1] + cell / 2) // cell * cell, point[2] // cell * cell + cell / 2)
end

---@param at skulk.Vector
---@param width number
---@return table
local function square(at, width)
  return skulk.box(at.x - width / 2, at.y - width / 2, at.x + width / 2, at.y + width / 2)
end

---Takes the price, if there is enough gold.
---@param self skulk.Agent
---@param price number
---@return boolean
local function pay(self, price)
  if self.gold < price then return false end
  self.gold = self.gold - price
  return true
end

---Whether a cell is open ground. Raiders who stand there do not count.
---@param self skulk.Agent
---@param at skulk.Vector
---@return boolean
local function is_vacant(self, at)
  return not self.world:sweep(at, at, self.cell * 0.45) and self:distance(at) > self.cell * 0.75
end

---@param self skulk.Agent
---@param at skulk.Vector
local function raise_wall(self, at)
  local wall = self.world:add_obstacle(square(at, self.cell), { height = 1, cost = self.wall_breaking_cost })
  self.walls[wall.id] = { at = at, health = self.wall_health }
end

---Makes the handler of an ability, which builds on a vacant cell if that can be paid for.
---@param price string The name of a field.
---@param build fun(self: skulk.Agent, at: skulk.Vector)
---@return fun(self: skulk.Agent, point: skulk.Vector)
local function building(price, build)
  return function(self, point)
    local at = on_grid(self, point)
    if is_vacant(self, at) and pay(self, self[price]) then build(self, at) end
  end
end

local function raise_tower(self, at) self.world:spawn { behaviour = "tower", at = at } end
local build_wall, build_tower = building("wall_price", raise_wall), building("tower_price", raise_tower)

return skulk.behaviour {
  extends = require "hero",
  edition = 2,
  params = {
    abilities = { "wall", "tower", "ditch", "oil" },
    counters = { "gold", "raiders" },
    radius = 0.8,
    speed = 8,
    reach = 3,
    health = 800,
    gold = 150,
    cell = 4,
    wall_price = 30,
    wall_health = 300,
    wall_breaking_cost = 25,
    tower_price = 250,
    ditch_price = 60,
    oil_price = 80,
    oil_radius = 4,
    autoplay_interval = 4,
    walls_to_build = {},
    towers_to_build = {},
    sites = {},
  },
  enter = function(self)
    self.walls, self.breaches = {}, {}
    for _, point in ipairs(self.walls_to_build) do
      raise_wall(self, on_grid(self, point))
    end
    for _, point in ipairs(self.towers_to_build) do
      raise_tower(self, on_grid(self, point))
    end
  end,
  run = function(self)
    repeat
      self.raiders = #self.world:find "Enemy"
      wait(1)
    until self.raiders == 0
    self:emit "victory"
  end,
  on = {
    wall = build_wall,
    tower = build_tower,
    -- Those who stand there lose their floor, and drown.
    ditch = function(self, point)
      local at = on_grid(self, point)
      local is_ours = #self.world:within(at, self.cell, { "Player", "Tower" }) > 0
      if not is_ours and pay(self, self.ditch_price) then self.world:add_pit(square(at, self.cell + 2)) end
    end,
    oil = function(self, point)
      if not pay(self, self.oil_price) then return end
      self:emit("oil", { at = point, radius = self.oil_radius })
      for _, enemy in ipairs(self.world:within(point, self.oil_radius, "Enemy")) do
        enemy:send("hit", { damage = 3 * self.damage })
      end
    end,
    bounty = function(self) self.gold = self.gold + 1 end,
    battered = function(self, blow)
      -- It may be a wall that somebody else has built.
      local wall = self.walls[blow.wall] or { health = self.wall_health }
      self.walls[blow.wall] = wall
      wall.health = wall.health - blow.damage
      if wall.health <= 0 and self.world:obstacle(blow.wall):remove() then
        table.insert(self.breaches, wall.at)
      end
    end,
  },
  states = {
    Roam = function(self)
      while true do
        local breach = table.remove(self.breaches, 1)
        if breach and self.gold >= self.wall_price then
          build_wall(self, breach)
        else
          table.insert(self.breaches, breach)
        end

        for _, site in ipairs(self.sites) do
          build_tower(self, site)
        end
        wait(self.autoplay_interval)
      end
    end,
  },
}
