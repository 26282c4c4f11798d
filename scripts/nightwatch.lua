-- A watchman at night. It is slow to make out a thief in the dark, and goes to look where a stone has fallen.
-- When it finds a body or loses its quarry it raises the alarm, and all who hear that search the place
-- together. Then each goes back to its round, or to its post. Until it fights, one blow knocks it out.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

---@param self skulk.Agent
local function look_round(self)
  for _ = 1, 3 do
    self:face(self.position + self.facing:rotated(120))
    wait(self.glance)
  end
end

---The shout goes round walls. The guard hears it too, and so joins the search.
---@param self skulk.Agent
---@param place skulk.Vector
local function raise_alarm(self, place)
  self:log "Over here!"
  self.world:noise("alarm", self.position, self.shout, { data = place, by = "path" })
end

local function is_news(_, body) return not body.was_found end

local is_losing_the_trail = when.all(when.aware("intruder", 0), when.no(when.aware("intruder", 0.6)))

return skulk.behaviour {
  extends = require "watchman",
  params = {
    speed = 2.5,
    sight = 12,
    glance = 0.9,
    shout = 30,
    search_range = 11,
    search_time = 18,
    colours = { Suspicious = "yellow", Discover = "purple", Search = "orange", Fight = "red" },
  },
  senses = {
    intruder = {
      tags = "Player",
      sight = "sight",
      scale = "exposure",
      hears = { "step", "stone" },
      fill = 0.8,
      fade = 16,
    },
  },
  enter = function(self) self.post, self.outlook = self.position, self.position + self.facing end,
  when.all(when.is("state", "Fight"), is_losing_the_trail):go "Lost",
  states = {
    Watch = {
      on = { knock_out = function() return "Down" end },
      when.aware("intruder"):go "Fight",
      when.sees("Guard", "sight", { final = true, where = is_news, into = "body" }):go "Discover",
      when.hears("alarm"):go "Search",
      when.hears("stone"):go "Suspicious",
      start = "Patrol",
      states = {
        Patrol = {
          run = function(self)
            if #self.waypoints > 0 then self:patrol(self.waypoints, { pause = 2 }) end
            if self:move_to(self.post) then self:face(self.outlook) end
          end,
          when.aware("intruder", 0.4):go "Suspicious",
        },
        Suspicious = {
          params = { speed = 2 },
          enter = function(self) self:log "Who's there?" end,
          run = function(self)
            self:move_to(self:recall("intruder").position, { stop_distance = 1 })
            look_round(self)
            return "Patrol"
          end,
          function() return wait(when.hears "stone") and "Suspicious" end,
          when.no(when.aware("intruder", 0)):go "Patrol",
        },
        Discover = function(self)
          self:move_to(self.body.position, { stop_distance = 1.5 })
          self.body.was_found = true
          raise_alarm(self, self.body.position)
        end,
        Lost = { enter = function(self) raise_alarm(self, self:recall("intruder").position) end },
        Search = {
          params = { speed = 3.5 },
          enter = function(self) self.place = self:heard().data or self.cause end,
          run = function(self)
            while true do
              local spot = self:find_point {
                around = self.place,
                beyond = self.search_range / 2,
                within = self.search_range,
                hidden_from = self.position,
                apart = 4,
              }
              self:move_to(spot or self.place)
              look_round(self)
            end
          end,
          when.after("search_time"):go "Patrol",
        },
      },
    },
    Down = { final = true, enter = function(self) self:emit "knocked out" end },
  },
}
