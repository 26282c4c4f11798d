-- Fights in a pack. Only two go for the player at once, while the rest circle and wait their turn. A blow
-- knocks one back, and stuns it for a moment.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Enemy",
    colours = { Circle = "green", Stab = "red", Stunned = "white" },
    radius = 0.4,
    speed = 4,
    health = 20,
    notice = 60,
    nearest = 3.5,
    furthest = 6,
    attackers = 2,
    breather = 1.5,
    rush = 7,
    wind_up = 0.4,
    lunge = 2.5,
    lunge_speed = 12,
    damage = 4,
    knock_back = 9,
    stun = 0.7,
  },
  start = "Idle",
  on = {
    hit = function(self, hit, attacker)
      self.health = self.health - hit.damage
      local away = attacker and (self.position - attacker.position):normalized() or -self.facing
      self:push(away * self.knock_back, 0.25)
      return self.health > 0 and "Stunned" or "Dead"
    end,
  },
  states = {
    Idle = { when.near("Player", "notice"):go "Fight" },

    -- Its turn lasts until it leaves this state, however that comes about.
    Fight = {
      enter = function(self) self:look_at(self.target) end,
      run = function(self)
        wait(self.breather)
        wait(when.reaches "furthest")
        if self:occupy(self.target, "attack", self.attackers) then self:go "Stab" end
      end,
      when.beyond("notice"):go "Idle",
      start = "Circle",
      states = {
        Circle = function(self)
          self:keep_range(self.target, "nearest", "furthest", { circle = self.id % 2 == 0 and 1 or -1 })
        end,
        Stab = function(self)
          self:move_to(self.target, { stop_distance = 2, speed = "rush" })
          self:act("winds up", { seconds = self.wind_up })
          local _, _, victim = self:dash(self.target, "lunge", { speed = "lunge_speed" })
          if victim and victim == self.target then victim:send("hit", { damage = self.damage }) end
          return "Fight"
        end,
      },
    },
    Stunned = { when.after("stun"):go "Idle" },
    Dead = {
      final = true,
      run = function(self)
        wait(1)
        self:remove()
      end,
    },
  },
}
