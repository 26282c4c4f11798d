-- A raider that makes straight for the banner. It tunnels through rock and bridges water, and so opens a
-- shorter way for all who come after.
local skulk = require "skulk"

---A strip of floor from just behind `from` to just beyond `to`.
---@param from skulk.Vector
---@param to skulk.Vector
---@param width number
---@return skulk.Vector[]
local function strip(from, to, width)
  local along = (to - from):normalized()
  local aside = skulk.vec(-along.y, along.x) * (width / 2)
  return { from - along - aside, to + along - aside, to + along + aside, from - along + aside }
end

return skulk.behaviour {
  extends = require "raider",
  edition = 2,
  params = {
    radius = 0.7,
    priority = 1,
    health = 120,
    damage = 5,
    plunder = 10,
    stride = 3,
    tunnel_width = 7,
    digging_seconds = 2,
    colours = { Camp = "#8a7660", March = "purple", Dig = "purple", Batter = "red" },
  },
  states = {
    March = function(self)
      while self:distance(self.banner) > self.plunder_range do
        local banner = skulk.vec(self.banner[1], self.banner[2])
        self.ahead = self.position + (banner - self.position):normalized() * self.stride

        -- Floor is no help against what has been built, and the move finds that out.
        local is_barred = self.world:sweep(self.position, self.ahead, self.radius)
        if is_barred and not self.has_dug then return "Dig" end

        local arrived, why, obstacle = self:move_to(self.ahead, { pass = true })
        if why == "obstacle" then
          self.wall = obstacle
          return "Batter"
        end
        self.has_dug = nil
        if not arrived then skulk.wait(1) end
      end
      return "Plunder"
    end,
    Dig = function(self)
      skulk.wait(self.digging_seconds)
      self.world:add_floor(strip(self.position, self.ahead, self.tunnel_width))
      self.has_dug = true
      return "March"
    end,
  },
}
