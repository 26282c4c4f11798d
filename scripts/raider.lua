-- Marches on a banner by the cheapest way, and batters whatever that leads through. Skulk does the weighing:
-- the script only asks to go there.
local skulk = require "skulk"
local wait = skulk.wait

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Enemy",
    radius = 0.35,
    speed = 5,
    health = 10,
    damage = 2,
    cooldown = 1,
    plunder = 1,
    plunder_range = 6,
    marches_at = 0,
    colours = { Camp = "#8a7660", March = "yellow", Batter = "red" },
  },
  start = "Camp",
  on = {
    hit = function(self, hit)
      self.health = self.health - hit.damage
      if self.health <= 0 then return "Slain" end
    end,
    trapped = function() return "Slain" end,
    ungrounded = function() return "Slain" end,
  },
  states = {
    Camp = function(self)
      wait(math.max(0, self.marches_at - self.world.time))
      return "March"
    end,
    March = function(self)
      local arrived, why, obstacle = self:move_to(self.banner, { stop_distance = self.plunder_range })
      if why == "obstacle" then
        self.wall = obstacle
        return "Batter"
      end
      if arrived then return "Plunder" end

      wait(1)
      return "March"
    end,
    -- After a few blows it thinks again, since a gap may have opened somewhere else.
    Batter = function(self)
      for _ = 1, 3 do
        local keeper = self.wall.owner or self.world:find("Player")[1]
        if keeper then keeper:send("battered", { wall = self.wall.id, damage = self.damage }) end
        wait(self.cooldown)
      end
      return "March"
    end,
    Plunder = function(self)
      local lord = self.world:find("Player")[1]
      if lord then lord:send("hit", { damage = self.plunder }) end
      self:remove()
    end,
    Slain = {
      final = true,
      enter = function(self)
        local lord = self.world:find("Player")[1]
        if lord then lord:send "bounty" end
        self:remove()
      end,
    },
  },
}
