-- Walks its `waypoints`, chases a player who comes near, and goes back to its round once they get away.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = {
    tag = "Enemy",
    speed = 4,
    think = 0.25,
    health = 50,
    notice = 10,
    lose = 15,
    reach = 2,
    damage = 5,
    cooldown = 1,
    waypoints = {},
    leg = 1,
  },
  start = "Patrol",
  on = {
    hit = function(self, hit)
      self.health = self.health - hit.damage
      if self.health <= 0 then return "Dead" end
    end,
  },
  states = {
    Patrol = {
      run = function(self)
        while #self.waypoints > 0 do
          self:move_to(self.waypoints[self.leg] or self.waypoints[1])
          self.leg = self.leg % #self.waypoints + 1
        end
      end,
      when.near("Player", "notice"):go "Chase",
    },
    Chase = {
      run = function(self) self:follow(self.target) end,
      when.beyond("lose"):go "Patrol",
      when.reaches("reach"):go "Attack",
    },
    Attack = {
      run = function(self)
        while true do
          self:face(self.target)
          self.target:send("hit", { damage = self.damage })
          wait(self.cooldown)
        end
      end,
      when.no(when.reaches "reach"):go "Chase",
    },
    Dead = { final = true, enter = function(self) self:emit "died" end },
  },
}
