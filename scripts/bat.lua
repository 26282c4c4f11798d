-- Wheels over the chasm, where no sword reaches. It swoops on a player who comes near, bites, and flies back.
local skulk = require "skulk"
local when = skulk.when

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Enemy",
    colours = { Wheel = "purple", Swoop = "red" },
    radius = 0.35,
    speed = 4,
    health = 40,
    roost = {}, -- The points that it wheels through.
    notice = 11,
    rest = 4,
    swoop_speed = 9,
    patience = 2,
    damage = 5,
  },
  start = "Wheel",
  enter = function(self) self:set_flying(true) end,
  on = {
    hit = function(self, hit)
      self.health = self.health - hit.damage
      if self.health <= 0 then return "Dead" end
    end,
  },
  states = {
    Wheel = {
      run = function(self) self:patrol(self.roost) end,
      when.all(when.after "rest", when.sees("Player", "notice")):go "Swoop",
    },
    Swoop = {
      run = function(self)
        if self:move_to(self.target, { speed = "swoop_speed", pass = true }) then
          self:emit "bite"
          self.target:send("hit", { damage = self.damage })
        end
        return "Wheel"
      end,
      when.after("patience"):go "Wheel",
    },
    Dead = {
      final = true,
      run = function(self)
        self:emit "died"
        self:remove()
      end,
    },
  },
}
