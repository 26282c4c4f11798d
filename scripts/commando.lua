-- The hero, with a rifle and grenades. "attack" shoots the nearest enemy in sight, and "grenade" throws one
-- at a point.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

---@param self skulk.Agent
local function shoot(self)
  if self.world.time + 1e-6 < self.ready_at then return end

  for _, enemy in ipairs(self.world:within(self.position, self.reach, "Enemy")) do
    if self:can_see(enemy) then
      self.ready_at = self.world.time + self.cooldown
      self:face(enemy)
      self:emit("shot", { at = enemy })
      self.world:noise("shot", self.position, self.loudness, { from = self })
      enemy:send("hit", { damage = self.damage })
      return
    end
  end
end

---@param self skulk.Agent
---@param aim skulk.Point
local function throw(self, aim)
  if self.world.time < self.grenade_at then return end
  self.grenade_at = self.world.time + self.grenade_cooldown
  self.world:spawn { behaviour = "grenade", at = self.position, aim = aim }
end

return skulk.behaviour {
  edition = 2,
  extends = require "hero",
  params = {
    abilities = { "grenade" },
    reach = 14,
    damage = 6,
    loudness = 22,
    closest = 7,
    grenade_cooldown = 5,
    grenade_at = 0,
  },
  on = { attack = shoot, grenade = throw },
  states = {
    Roam = {
      run = function(self) self:patrol(self.route, { pause = self.pause }) end,
      when.sees("Enemy", "reach"):go "Fight",
    },
    Fight = {
      run = function(self)
        while wait(when.sees("Enemy", "reach"), self.pause) do
          if self:distance(self.target) > self.closest then throw(self, self.target.position) end
          shoot(self)
          wait(self.cooldown)
        end
        return "Roam"
      end,
      function(self) self:keep_range(self.target, self.closest, self.reach, { circle = 1 }) end,
    },
  },
}
