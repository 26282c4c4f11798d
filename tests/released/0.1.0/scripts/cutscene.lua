-- A director, with no body, who walks the first two actors through a scene.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

return skulk.behaviour {
  params = {
    pause = 1,
    bow = 0.5,
    talk = 3,
    seats = { { 9, 6 }, { 11, 6 } },
    doors = { { 2, 10 }, { 18, 10 } },
  },
  start = "Casting",
  states = {
    Casting = { when.test(function(self) return #self.world:find "Actor" >= 2 end, 0.5):go "Opening" },
    Opening = function(self)
      self:log "Two strangers arrive at an inn."
      wait(self.pause)
      self:log "Neither knows why."
      return "Meeting"
    end,
    Meeting = function(self)
      local anna, bruno = table.unpack(self.world:find "Actor")
      skulk.all(function() anna:move_to(self.seats[1]) end, function() bruno:move_to(self.seats[2]) end)
      anna:face(bruno)
      bruno:face(anna)
      anna:act("bow", { seconds = self.bow })
      anna:go "Sitting"
      bruno:go "Sitting"
      wait(self.talk)
      anna:go "Standing"
      bruno:go "Standing"
      skulk.all(function() anna:move_to(self.doors[1]) end, function() bruno:move_to(self.doors[2]) end)
      return "Over"
    end,
    Over = { final = true, enter = function(self) self:emit "curtain" end },
  },
}
