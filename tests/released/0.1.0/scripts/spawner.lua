-- Sends waves from its `gates`, each larger than the last. It needs no body.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = {
    enemy = "zombie",
    gates = {},
    waves = 5,
    first = 3,
    growth = 2,
    spacing = 0.5,
    rest = 15,
    wave = 0,
  },
  start = "Rest",
  states = {
    Rest = { when.after("rest"):go "Wave" },
    Wave = {
      -- The count is in fields, so a wave goes on where it was after a reload or a load.
      enter = function(self)
        self.left = self.first + self.wave * self.growth
        self.wave = self.wave + 1
        self:emit("wave", { number = self.wave, size = self.left })
      end,
      run = function(self)
        while self.left > 0 and #self.gates > 0 do
          self.world:spawn { behaviour = self.enemy, at = self.gates[self.left % #self.gates + 1] }
          self.left = self.left - 1
          wait(self.spacing)
        end
        return self.wave < self.waves and "Rest" or "Done"
      end,
    },
    Done = { final = true },
  },
}
