-- The player of the village: the hero, with a shout that scatters a queue, and a dinner bell.
local skulk = require "skulk"

return skulk.behaviour {
  extends = require "hero",
  edition = 2,
  params = { abilities = { "shout", "bell" }, speed = 4, voice = 6, pause = 4 },
  on = {
    shout = function(self)
      self:emit("shout", { radius = self.voice })
      self.world:noise("shout", self.position, self.voice)
    end,
    bell = function(self)
      self:log "rings for dinner"
      for _, villager in ipairs(self.world:find "Villager") do
        villager:send "dinner"
      end
    end,
  },
}
