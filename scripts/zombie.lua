-- Idles until a player is near, hunts them down, and bites. A long chase enrages it.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = {
    tag = "Enemy",
    speed = 3,
    stop_distance = 1.2,
    health = 30,
    notice = 10,
    lose = 15,
    reach = 1.5,
    leave = 2,
    damage = 10,
    cooldown = 1,
    patience = 5,
    rage = 1.5,
    linger = 2,
    decay = 2,
  },
  start = "Idle",
  on = {
    hit = function(self, hit)
      self.health = self.health - hit.damage
      if self.health <= 0 then return "Dead" end
    end,
  },
  states = {
    Idle = { when.near("Player", "notice"):go "Chase" },
    Hunt = {
      when.reaches("reach"):go "Attack",
      when.beyond("lose"):held("linger"):go "Idle",
      start = "Chase",
      states = {
        Chase = {
          run = function(self) self:follow(self.target) end,
          when.after("patience"):go "Rage",
        },
        Rage = {
          enter = function(self) self.speed = self.speed * self.rage end,
          run = function(self) self:follow(self.target) end,
          exit = function(self) self.speed = nil end,
        },
      },
    },
    Attack = {
      run = function(self)
        while true do
          self:face(self.target)
          self.target:send("hit", { damage = self.damage })
          wait(self.cooldown)
        end
      end,
      when.no(when.reaches "leave"):go "Chase",
    },
    Dead = {
      final = true,
      enter = function(self) self:emit "died" end,
      run = function(self)
        wait(self.decay)
        self:remove()
      end,
    },
  },
}
