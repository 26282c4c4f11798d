-- Stands in an obstacle of its own, and throws stones over the walls at the nearest enemy that it sees.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Tower",
    radius = 1.2,
    height = 9,
    speed = 0,
    think = 0.25,
    health = 150,
    size = 2,
    breaking_cost = 150,
    range = 20,
    blast = 1.3,
    damage = 10,
    cooldown = 0.8,
    colours = "blue",
  },
  start = "Watch",
  enter = function(self)
    local x, y, size = self.position.x, self.position.y, self.size
    local shape = skulk.box(x - size, y - size, x + size, y + size)
    self.masonry = self.world:add_obstacle(shape, { owner = self, cost = self.breaking_cost })
  end,
  exit = function(self) self.masonry:remove() end,
  on = {
    battered = function(self, blow)
      self.health = self.health - blow.damage
      if self.health <= 0 then self:remove() end
    end,
  },
  states = {
    Watch = { when.sees("Enemy", "range"):go "Throw" },
    Throw = function(self)
      local at = self.target.position
      self:face(at)
      self:emit("stone", { at = at, radius = self.blast })
      for _, enemy in ipairs(self.world:within(at, self.blast, "Enemy")) do
        enemy:send("hit", { damage = self.damage })
      end
      wait(self.cooldown)
      return "Watch"
    end,
  },
}
