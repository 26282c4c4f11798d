-- Grows thirsty, hungry and tired, and sees to whichever is worst; with no pressing need, it works. It queues
-- at the well and the bakery, and looks for a bench that has room.
local skulk = require "skulk"
local tree, wait, when = skulk.tree, skulk.wait, skulk.when

---@param state string
---@return skulk.Node
local function go_to(state)
  return function(self) return self:go(state) end
end

---Fails if every seat is taken.
---@param self skulk.Agent
local function find_bench(self) return wait(when.near("Bench", "range", { vacant = "seat" }), 0) end

---Stands in the line that runs out from the front of a stall, and moves up as that shortens.
---@param self skulk.Agent
---@param stall skulk.Agent
local function stand_in_line(self, stall)
  while true do
    local place = self:place_in_queue(stall, "counter")
    self:set_destination(stall.position + stall.facing * (stall.radius + self.spacing * (place + 1)))
    wait(when.test(function() return self:place_in_queue(stall, "counter") ~= place end, 0.25))
  end
end

---A state in which the villager waits its turn at a stall, and there meets a need.
---@param tag string The stall's.
---@param need string
---@param action string
---@return fun(self: skulk.Agent): string
local function visit(tag, need, action)
  return function(self)
    local stall = wait(when.near(tag, "range"))
    self:move_to(stall, { stop_distance = "join_from" })
    self:look_at(stall)

    local is_served = skulk.race(
      function() return self:occupy(stall, "counter") end,
      function() stand_in_line(self, stall) end
    )
    if is_served and self:move_to(stall) then
      self:act(action, { seconds = stall.seconds })
      self[need] = 0
    end
    return "Choose"
  end
end

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Villager",
    colours = { Drink = "blue", Eat = "orange", Sit = "purple", Work = "green", Scatter = "red" },
    radius = 0.4,
    speed = 2.5,
    range = 100,
    spacing = 1,
    join_from = 7,
    thirst = 0,
    hunger = 0,
    fatigue = 0,
    duty = 0.6, -- A need comes before work once it is above this.
    growth = { thirst = 1 / 70, hunger = 1 / 100, fatigue = 1 / 80 }, -- In each second.
    rest = 8,
    toil = 3,
    fright = 8,
  },
  start = "Choose",
  run = function(self)
    while wait(1) do
      for need, growth in pairs(self.growth) do
        self[need] = self[need] + growth
      end
    end
  end,
  on = { dinner = function(self) self.hunger = self.hunger + 1 end },
  when.hears("shout"):go "Scatter",
  states = {
    Choose = tree.best {
      { "thirst", go_to "Drink" },
      { "hunger", go_to "Eat" },
      { "fatigue", tree.sequence { find_bench, go_to "Sit" } },
      { "duty", go_to "Work" },
    },
    Drink = visit("Well", "thirst", "drinks"),
    Eat = visit("Bakery", "hunger", "buys bread"),

    -- The seat is its own from the moment that it sets off, and until it leaves this state.
    Sit = function(self)
      if self:occupy(self.target, "seat") and self:move_to(self.target.position) then
        self:look_at(self.target.position + self.target.facing * self.range)
        wait(self.rest)
        self.fatigue = 0
      end
      return "Choose"
    end,

    Work = function(self)
      self:move_to(self.plot or self.position)
      self:wander(2, { speed = 1 })
      wait(self.toil)
      return "Choose"
    end,
    Scatter = function(self)
      self:flee(self.cause or self.position, "fright", { speed = 5 })
      return "Choose"
    end,
  },
}
