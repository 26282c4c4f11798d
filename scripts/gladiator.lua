-- The player of the arena: the hero, with a roll, a shove and a ball of frost.
local skulk = require "skulk"

return skulk.behaviour {
  extends = require "hero",
  edition = 2,
  params = {
    abilities = { "roll", "shove", "frost" },
    health = 400,
    roll_speed = 16,
    shove_radius = 4,
    shove_speed = 14,
    frost_radius = 3,
    frost_seconds = 3,
    frost_cooldown = 6,
    frost_at = 0,
  },
  on = {
    roll = function(self, point) self:push((point - self.position):normalized() * self.roll_speed, 0.25) end,
    shove = function(self)
      self:emit("shove", { radius = self.shove_radius })
      for _, enemy in ipairs(self.world:within(self.position, self.shove_radius, "Enemy")) do
        enemy:push((enemy.position - self.position):normalized() * self.shove_speed, 0.3)
      end
    end,
    frost = function(self, point)
      if self.world.time < self.frost_at then return end
      self.frost_at = self.world.time + self.frost_cooldown

      self:emit("frost", { at = point, radius = self.frost_radius })
      for _, enemy in ipairs(self.world:within(point, self.frost_radius, "Enemy")) do
        enemy:set_pace(0, self.frost_seconds)
      end
    end,
  },
}
