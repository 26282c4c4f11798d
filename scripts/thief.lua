-- The player of the stealth scene, who must bring the gem back to the gate. Lamplight shows it up, and its
-- steps are heard unless it sneaks. It can throw a stone, and knock out a guard who is not yet fighting. It
-- follows its `plan` until it is sent "take_control".
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

---The stone falls short at a wall, and at the end of the thief's range.
---@param self skulk.Agent
---@param aim skulk.Point
local function throw(self, aim)
  local way = aim - self.position
  local goal = self.position + way:normalized() * math.min(way:length(), self.throw_range)
  local wall = self.world:raycast(self.position, goal)
  local spot = self.world:snap(wall and wall - way:normalized() * 0.5 or goal, self.radius)

  self:emit("throw", { at = spot })
  self.world:noise("stone", spot, self.stone_loudness, { from = self, by = "path" })
end

---@param self skulk.Agent
local function strike(self)
  local guard = self.world:within(self.position, self.reach, "Guard")[1]
  if guard and self:can_see(guard) then guard:send "knock_out" end
end

---@param self skulk.Agent
local function show_in_lamplight(self)
  while true do
    self.exposure = nil
    wait(when.inside "lamp")
    self.exposure = self.lit_exposure
    wait(when.no(when.inside "lamp"))
  end
end

---@param self skulk.Agent
local function make_footsteps(self)
  while wait(self.stride) do
    if self.velocity:length() > self.quiet_speed then
      self.world:noise("step", self.position, self.step_loudness, { from = self, by = "path" })
    end
  end
end

---@param self skulk.Agent
local function take_gem(self)
  wait(when.near("Gem", "reach", { into = "gem" }))
  self.gem:remove()
  self.has_gem = true
  self:emit "has the gem"
end

---A step of the plan has any of these, in this order: a point to `throw` at, a `pause`, a point to go `to` at
---some `speed`, and `strike`.
---@param self skulk.Agent
local function follow_plan(self)
  while self.plan[self.next_step] do
    local step = self.plan[self.next_step]
    if step.throw then throw(self, step.throw) end
    if step.pause then wait(step.pause) end
    if step.to then self:move_to(step.to, { speed = step.speed }) end
    if step.strike then strike(self) end
    self.next_step = self.next_step + 1
  end
end

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Player",
    radius = 0.4,
    priority = 1,
    health = 100,
    reach = 1.8,
    exposure = 0.3,
    lit_exposure = 1,
    quiet_speed = 3,
    stride = 0.45,
    step_loudness = 5,
    throw_range = 14,
    stone_loudness = 10,
    abilities = { "throw", "sneak" },
    plan = {},
    next_step = 1,
  },
  start = "Prowl",
  states = {
    Heist = {
      on = {
        hit = function(self, hit) self.health = math.max(0, self.health - hit.damage) end,
        throw = throw,
        attack = strike,
      },
      when.no(when.above("health", 0)):go "Dead",
      when.all(when.is "has_gem", when.inside "gate"):go "Escaped",
      show_in_lamplight,
      make_footsteps,
      take_gem,
      start = "Prowl",
      states = {
        Prowl = { params = { speed = 2.8 }, run = follow_plan, when.event("take_control"):go "Run" },
        Run = { params = { speed = 5 }, when.event("sneak"):go "Sneak" },
        Sneak = { params = { speed = 2.8 }, when.event("sneak"):go "Run" },
      },
    },
    Escaped = { params = { tag = "Free" }, enter = function(self) self:emit "escaped" end },
    Dead = { final = true, enter = function(self) self:emit "died" end },
  },
}
