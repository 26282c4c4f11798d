-- Flies toward its `aim` until that or a wall, fizzes, and blows up. A wall shields those behind it.
local skulk = require "skulk"

return skulk.behaviour {
  edition = 2,
  params = {
    colours = "orange",
    radius = 0.2,
    speed = 16,
    range = 16,
    fuse = 1,
    blast = 4,
    damage = 45,
    force = 10,
    hurts = { "Enemy", "Rebel", "Player" },
  },
  start = "Flying",
  states = {
    Flying = function(self)
      self:set_flying(true)
      self:dash(self.aim, math.min(self:distance(self.aim), self.range))
      return "Fizzing"
    end,
    Fizzing = {
      -- Nobody runs from it until it has landed.
      params = { tag = "Grenade" },
      run = function(self)
        self:act("fizz", { radius = self.blast, seconds = self.fuse })
        for _, other in ipairs(self.world:within(self.position, self.blast, self.hurts)) do
          if self:can_see(other) then
            other:send("hit", { damage = self.damage })
            other:push((other.position - self.position):normalized() * self.force, 0.2)
          end
        end
        self:emit("boom", { radius = self.blast })
        self:remove()
      end,
    },
  },
}
