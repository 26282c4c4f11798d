-- Walks its `waypoints`, and goes to look at what it has glimpsed or heard. Once it is sure, it calls the
-- others, and they take turns to shoot from cover.
local skulk = require "skulk"
local when = skulk.when

return skulk.behaviour {
  edition = 2,
  params = { tag = "Guard", fov = 110, sight = 16, damage = 20, waypoints = {} },
  senses = {
    intruder = { tags = "Player", sight = "sight", hears = { "step", "shot" }, fill = 1.5, fade = 8 },
  },
  start = "Patrol",
  states = {
    Patrol = {
      run = function(self) self:patrol(self.waypoints, { pause = 2 }) end,
      when.aware("intruder", 0.4):go "Suspicious",
    },
    Suspicious = {
      params = { speed = 1.5 },
      run = function(self) self:move_to(self:recall("intruder").position) end,
      when.aware("intruder"):go "Fight",
      when.no(when.aware("intruder", 0.05)):go "Patrol",
    },
    Fight = {
      enter = function(self) self:tell("Guard", "intruder", 20) end,
      run = function(self)
        self:look_at(self.target)
        while true do
          self:move_to(self:find_point { hidden_from = self.target, within = 12, apart = 2 } or self.position)
          if not self:occupy(self.target, "attack", 2) then return "Patrol" end -- Only two shoot at once.
          local spot = self:find_point { seen_from = self.target, within = 20 }
          if spot and self:move_to(spot) and self:can_see(self.target) then
            self:tell("Guard", "intruder", 20)
            self:act("shoot", { seconds = 1, at = self.target })
            if self:can_see(self.target) then self.target:send("hit", { damage = self.damage }) end
          end
          self:vacate(self.target, "attack")
        end
      end,
      when.no(when.aware("intruder", 0.05)):go "Patrol",
    },
  },
}
