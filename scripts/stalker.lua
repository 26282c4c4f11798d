-- Hunts by sight and sound. It calls its friends, searches where it last saw you, and shakes off a stun.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

---Walks to the clue, and looks all around it.
---@param self skulk.Agent
local function search(self)
  self:move_to(self.clue)
  for _ = 1, self.glances do
    self:face(self.position + self.facing:rotated(360 / self.glances))
    wait(self.glance)
  end
  return "Prowl"
end

return skulk.behaviour {
  params = {
    tag = "Enemy",
    speed = 3.5,
    fov = 100,
    think = 0.1,
    health = 40,
    sight = 14,
    reach = 1.5,
    leave = 2,
    damage = 10,
    cooldown = 1,
    memory = 0.5,
    shout = 20,
    prowl = 6,
    glances = 3,
    glance = 0.8,
    stun = 1.5,
  },
  start = "Prowl",
  on = {
    stun = function() return "Stunned" end,
    hit = function(self, hit)
      self.health = self.health - hit.damage
      return self.health > 0 and "Stunned" or "Dead"
    end,
  },
  states = {
    Unaware = {
      when.sees("Player", "sight"):go "Alert",
      function(self)
        while true do
          self.clue = wait(when.any(when.hears "fight", when.hears "step", when.event "alert"))
          self:go "Investigate"
          wait()
        end
      end,
      start = "Prowl",
      states = {
        Prowl = function(self)
          while true do
            self:wander(self.prowl)
            wait(self.glance)
          end
        end,
        Investigate = search,
        Search = search,
      },
    },
    Alert = function(self)
      for _, friend in ipairs(self.world:within(self.position, self.shout, self.tag)) do
        if friend ~= self then friend:send("alert", self.last_seen) end
      end
      return "Chase"
    end,
    Chase = {
      run = function(self) self:follow(self.target) end,
      when.reaches("reach"):go "Attack",
      function(self)
        wait(when.hidden():held "memory")
        self.clue = self.last_seen or self.position
        return "Search"
      end,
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
    Stunned = function(self)
      wait(self.stun)
      return self.previous
    end,
    Dead = { final = true, enter = function(self) self:emit "died" end },
  },
}
