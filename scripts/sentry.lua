-- Paces between two posts, and runs at a player who comes near. Its units are pixels.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = {
    tag = "Enemy",
    radius = 12,
    speed = 60,
    chase_speed = 180,
    left = 50,
    right = 350,
    notice = 120,
    reach = 30,
    damage = 5,
    cooldown = 1,
    colours = { Patrol = "blue", Chase = "yellow", Attack = "red" },
  },
  enter = function(self) self.beat = self.beat or self.position.y end,
  start = "Patrol",
  states = {
    Patrol = {
      run = function(self)
        while true do
          self:move_to { self.heading_left and self.left or self.right, self.beat }
          self.heading_left = not self.heading_left
        end
      end,
      when.near("Player", "notice"):go "Chase",
    },
    Chase = {
      enter = function(self) self.speed = self.chase_speed end,
      run = function(self) self:follow(self.target) end,
      exit = function(self) self.speed = nil end,
      when.reaches("reach"):go "Attack",
      when.beyond("notice"):go "Patrol",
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
  },
}
