-- Sends ever larger waves into the arena. Each enemy appears where the player cannot see it, but can be
-- walked to. The next wave comes once the last has fallen. It needs no body.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  edition = 2,
  params = {
    enemy = "goblin",
    enemy_radius = 0.4,
    range = 30,
    waves = 5,
    first = 4,
    growth = 2,
    spacing = 0.4,
    rest = 3,
    wave = 0,
  },
  start = "Rest",
  states = {
    Rest = { when.after("rest"):go "Wave" },
    Wave = {
      -- The count is in a field, so a wave goes on where it was after a reload or a load.
      enter = function(self)
        self.to_come = self.first + self.wave * self.growth
        self.wave = self.wave + 1
        self:emit("wave", { number = self.wave, size = self.to_come })
      end,
      run = function(self)
        while self.to_come > 0 do
          local player = self.world:find("Player")[1]
          if not player then return "Over" end

          local at = self.world:random_point {
            radius = self.enemy_radius,
            around = player.position,
            within = self.range,
            hidden_from = player,
          }
          if at then
            -- An enemy keeps its place in this slot until it dies or is removed.
            self.world:spawn({ behaviour = self.enemy, at = at }):occupy(self, "standing", math.huge)
            self.to_come = self.to_come - 1
          end
          wait(self.spacing)
        end

        wait(when.test(function() return #self:occupants "standing" == 0 end, 0.25))
        return self.wave < self.waves and "Rest" or "Over"
      end,
    },
    Over = { final = true },
  },
}
