-- Paws the ground, and charges in a straight line. It tosses whoever is in its way, friend or foe. Its hide
-- turns most blows, so bait it into a wall, and strike while it is stunned.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Enemy",
    colours = { Stalk = "yellow", Paw = "orange", Charge = "red", Stunned = "white" },
    radius = 1,
    speed = 2.5,
    priority = 2,
    health = 150,
    hide = 0.8, -- The share of a blow that does no harm.
    notice = 30,
    charge_from = 14,
    breather = 1.5,
    aim_seconds = 0.5,
    warning = 0.6,
    charge_distance = 22,
    charge_speed = 18,
    damage = 25,
    toss_speed = 14,
    stun = 3,
  },
  start = "Graze",
  on = {
    hit = function(self, hit)
      self.health = self.health - hit.damage * (1 - self.hide)
      if self.health <= 0 then return "Dead" end
    end,
  },
  states = {
    Graze = { when.sees("Player", "notice"):go "Stalk" },
    Stalk = {
      run = function(self)
        self:follow(self.target, { stop_distance = 4 })
        return "Graze"
      end,
      when.all(when.after "breather", when.within "charge_from", when.visible()):go "Paw",
    },

    -- It follows the player with its eyes, and then commits itself. That is the moment to step aside.
    Paw = function(self)
      self:look_at(self.target)
      wait(self.aim_seconds)
      self.aim = self.target.position
      self:look_at(self.aim)
      self:act("paws", { at = self.aim, seconds = self.warning })
      return "Charge"
    end,

    Charge = function(self)
      local _, stopped_by, victim = self:dash(self.aim, "charge_distance", { speed = "charge_speed" })
      if victim then
        victim:push((victim.position - self.position):normalized() * self.toss_speed, 0.35)
        victim:send("hit", { damage = self.damage })
      end

      -- The edge of the chasm stops it too, but it can see past that.
      local ahead = self.position + self.facing * 2 * self.radius
      return stopped_by == "wall" and not self:can_see(ahead) and "Stunned" or "Stalk"
    end,

    Stunned = {
      params = { hide = 0 },
      enter = function(self)
        self:emit("crash", { radius = 2 * self.radius })
        self:push(self.facing * -4, 0.2)
      end,
      when.after("stun"):go "Stalk",
    },
    Dead = { final = true, enter = function(self) self:emit "died" end },
  },
}
