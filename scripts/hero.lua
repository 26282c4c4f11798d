-- The player. It walks its `route` and hits back by itself, until it is sent "take_control". From then on the
-- host sets its destination, and sends "attack".
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

---@param self skulk.Agent
---@return skulk.Agent? # The nearest enemy in reach, with no wall between.
local function find_victim(self)
  for _, enemy in ipairs(self.world:within(self.position, self.reach, "Enemy")) do
    if self:can_see(enemy) then return enemy end
  end
end

---Hits the nearest enemy in reach, if the last blow is long enough ago. Others hear it.
---@param self skulk.Agent
local function strike(self)
  if self.world.time + 1e-6 < self.ready_at then return end
  self.ready_at = self.world.time + self.cooldown
  self.world:noise("fight", self.position, self.loudness)
  local enemy = find_victim(self)
  self:emit("swing", { hit = enemy })
  if not enemy then return end
  self:face(enemy)
  enemy:send("hit", { damage = self.damage })
end

return skulk.behaviour {
  params = {
    tag = "Player",
    speed = 5,
    priority = 1,
    health = 100,
    damage = 10,
    reach = 2,
    cooldown = 0.5,
    loudness = 12,
    pause = 0.5,
    route = {},
    leg = 1,
    ready_at = 0,
  },
  start = "Roam",
  on = {
    hit = function(self, hit)
      self.health = math.max(0, self.health - hit.damage)
      if self.health == 0 then return "Dead" end
    end,
    attack = strike,
    take_control = function() return "Controlled" end,
  },
  states = {
    Roam = {
      run = function(self)
        while #self.route > 0 do
          self:move_to(self.route[self.leg] or self.route[1])
          self.leg = self.leg % #self.route + 1
          wait(self.pause)
        end
      end,
      when.event("hit"):go "Fight",
    },
    Fight = function(self)
      while wait(when.sees("Enemy", "reach"), self.cooldown) do
        strike(self)
        wait(self.cooldown)
      end
      return "Roam"
    end,
    Controlled = {},
    Dead = { final = true, enter = function(self) self:emit "died" end },
  },
}
