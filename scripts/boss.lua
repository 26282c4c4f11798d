-- A duel, as a behaviour tree: fifteen attacks chosen by weight, range and cooldown; a dodge when it is hit;
-- and, once, a retreat to heal. The host plays each move as an action.
local skulk = require "skulk"
local tree, wait, when = skulk.tree, skulk.wait, skulk.when

local ATTACKS = {
  -- name          weight, from, to, cooldown, seconds, damage
  { "jab",             10,    0,  2.5,      1,     0.3,      3 },
  { "hook",             8,    0,  2.5,      2,     0.5,      5 },
  { "uppercut",         5,    0,  2.5,      5,     0.7,      9 },
  { "kick",             6,    0,  3,        3,     0.5,      6 },
  { "grab",             2,    0,  2.5,     12,     1.2,     14 },
  { "sweep",            5,    0,  4,        6,     0.8,      6 },
  { "stomp",            4,    0,  5,        8,     1.0,      7 },
  { "tail_whip",        5,    2,  6,        5,     0.6,      6 },
  { "lunge",            6,    3,  7,        4,     0.6,      8 },
  { "flame_breath",     3,    3,  8,       10,     1.5,     12 },
  { "charge",           3,    6, 14,        9,     1.2,     10 },
  { "rock_throw",       6,    5, 16,        4,     0.8,      5 },
  { "fireball",         5,    6, 20,        6,     0.9,      7 },
  { "shockwave",        2,    0, 12,       15,     1.4,      9 },
  { "meteor",           1,    8, 25,       20,     2.0,     16 },
}

---A weighted option that fails at once if the target is out of its range or its sight, or it is cooling down.
---@param row any[] Of ATTACKS.
---@return [number, skulk.Node]
local function attack(row)
  local name, weight, from, to, cooldown, seconds, damage = table.unpack(row)
  ---@param self skulk.Agent
  local function in_range(self)
    local distance = self:distance(self.target)
    return distance >= from and distance <= to and self:can_see(self.target)
  end
  ---@param self skulk.Agent
  local function strike(self)
    self:face(self.target)
    -- The player can still get away during the wind-up.
    if self:act(name, { seconds = seconds }) and in_range(self) then
      self.target:send("hit", { damage = damage })
    end
    return true
  end
  return { weight, tree.cooldown(name, cooldown, tree.sequence { in_range, strike }) }
end

local attacks = {}
for index, row in ipairs(ATTACKS) do
  attacks[index] = attack(row)
end

---@param self skulk.Agent
local function close_in(self)
  return skulk.race(function() return self:move_to(self.target) end, function() return wait(self.stride) end)
end

return skulk.behaviour {
  params = {
    tag = "Enemy",
    radius = 1,
    speed = 4,
    priority = 2,
    health = 300,
    notice = 20,
    lose = 30,
    stride = 0.6,
    dodge_chance = 0.3,
    dodge_distance = 4,
    heal_below = 100,
    heal_to = 200,
    heal_rate = 20,
    heal_distance = 10,
    retreat = 3,
  },
  start = "Waiting",
  on = {
    hit = function(self, hit)
      if self.state == "Dodge" then return end
      if self.state == "Fight" and math.random() < self.dodge_chance then return "Dodge" end
      self.health = self.health - hit.damage
      if self.health <= 0 then return "Dead" end
      if self.health < self.heal_below and not self.has_healed then return "Heal" end
    end,
  },
  states = {
    Waiting = { when.near("Player", "notice"):go "Fight" },
    Fight = {
      run = tree.loop(tree.sequence { tree.select { tree.choose(attacks), close_in }, close_in }),
      when.beyond("lose"):go "Waiting",
    },
    Dodge = function(self)
      local side = self.facing:rotated(math.random() < 0.5 and 90 or -90)
      self:emit "dodge"
      skulk.race(
        function() self:move_to(self.position + side * self.dodge_distance) end,
        function() wait(self.stride) end
      )
      return self.previous
    end,
    Heal = {
      enter = function(self) self.has_healed = true end,
      run = function(self)
        if self.target then
          skulk.race(
            function() self:flee(self.target, self.heal_distance) end,
            function() wait(self.retreat) end
          )
        end
        while self.health < self.heal_to do
          self:act("heal", { seconds = 1 })
          self.health = math.min(self.heal_to, self.health + self.heal_rate)
        end
        return "Fight"
      end,
    },
    Dead = { final = true, enter = function(self) self:emit "died" end },
  },
}
