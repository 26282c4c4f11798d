-- Fights as one of a squad. It shouts when it finds an enemy, and takes cover. Only two attack one target at
-- a time: they strafe as they shoot, and may throw a grenade. Those who get no turn work round to the
-- target's side. It jumps clear of a grenade, and falls back once to bandage its wounds.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

---@param self skulk.Agent
local function fire_burst(self)
  for _ = 1, self.burst do
    if not wait(when.visible(), self.patience) then return end
    self:act("aim", { at = self.target, seconds = self.aiming })

    -- The target can still duck out of sight while it aims, and is harder to hit on the run.
    if self:can_see(self.target) then
      self:emit("shot", { at = self.target })
      self.world:noise("shot", self.position, self.loudness, { from = self })
      local chance = self.accuracy - self.miss_per_speed * self.target.velocity:length()
      if math.random() < chance then self.target:send("hit", { damage = self.damage }) end
    end
  end
end

---@param self skulk.Agent
local function maybe_throw(self)
  local has_clear_throw = self:can_see(self.target) and self:distance(self.target) > self.safe
  if self.grenades == 0 or not has_clear_throw or math.random() >= self.throw_chance then return end

  self.grenades = self.grenades - 1
  self:emit "grenade!"
  self.world:spawn { behaviour = "grenade", at = self.position, aim = self.target.position }
end

---@param self skulk.Agent
local function strafe(self)
  self:keep_range(self.target, self.closest, self.furthest, { circle = math.random(2) == 1 and 1 or -1 })
end

---Scores a point by how squarely it lies to the target's side, as seen from here.
---@param self skulk.Agent
---@param point skulk.Vector
local function sideways(self, point)
  local front = (self.position - self.target.position):normalized()
  return -math.abs(front:dot((point - self.target.position):normalized()))
end

---@param self skulk.Agent
---@param point skulk.Vector
local function far_from_target(self, point) return self.target:distance(point) end

return skulk.behaviour {
  edition = 2,
  params = {
    tag = "Enemy",
    colours = "red",
    speed = 3,
    turn_rate = 540,
    fov = 140,
    sight = 20,
    spot = 0.3,
    forget = 15,
    health = 60,
    route = {},
    shout = 25,
    -- Cover
    search = 9,
    spacing = 2,
    rest = 1.5,
    -- Attacking
    tokens = 2,
    patience = 1.5,
    closest = 6,
    furthest = 13,
    burst = 4,
    aiming = 0.5,
    accuracy = 0.9,
    miss_per_speed = 0.1,
    damage = 6,
    loudness = 22,
    grenades = 1,
    throw_chance = 0.3,
    -- Staying alive
    danger = 4.5,
    safe = 6,
    duck = 0.8,
    wounded = 25,
    retreat = 18,
    bandages = 1,
    bandaging = 3,
    healing = 25,
  },
  senses = {
    enemy = { tags = { "Player", "Rebel" }, sight = "sight", hears = "shot", fill = "spot", fade = "forget" },
  },
  start = "Advance",
  on = {
    hit = function(self, hit, from)
      self.health = self.health - hit.damage
      if self.health <= 0 then return "Dead" end
      if from then self:face(from) end
    end,
  },
  when.near("Grenade", "danger", { into = "grenade" }):go "Dodge",
  states = {
    Advance = {
      run = function(self) self:patrol(self.route) end,
      when.aware("enemy", 0.4):go "Cover",
    },
    Combat = {
      params = { speed = 4.5 },
      when.all(when.below("health", "wounded"), when.above("bandages", 0)):go "Retreat",
      start = "Cover",
      states = {
        Cover = function(self)
          -- This picks the target afresh, since the last may have fallen.
          if not wait(when.aware("enemy", 0.2), 0) then return "Advance" end
          self:tell(self.tag, "enemy", self.shout)
          self:look_at(self.target)

          local cover =
            self:find_point { hidden_from = self.target, within = self.search, apart = self.spacing }
          if cover then self:move_to(cover) end
          wait(self.rest)
          return "Attack"
        end,
        Attack = function(self)
          self:look_at(self.target)
          local has_token, why_not = skulk.race(
            function() return self:occupy(self.target, "attack", self.tokens) end,
            function() wait(self.patience) end
          )
          if not has_token then return why_not == "gone" and "Cover" or "Flank" end

          local spot = self:find_point { seen_from = self.target, within = self.search }
          if spot then self:move_to(spot) end
          skulk.race(strafe, fire_burst)
          maybe_throw(self)
          return "Cover"
        end,
        Flank = function(self)
          local spot = self:find_point {
            around = self.target,
            beyond = self.closest,
            within = self.furthest,
            hidden_from = self.target,
            apart = self.spacing,
            prefer = sideways,
          }
          return spot and self:move_to(spot) and "Attack" or "Cover"
        end,
      },
    },
    Dodge = {
      params = { speed = 7 },
      run = function(self)
        repeat
          self:flee(self.grenade, "safe")
        until not wait(when.near("Grenade", "danger", { into = "grenade" }), "duck")
        return self.previous
      end,
    },
    Retreat = {
      params = { speed = 5.5 },
      run = function(self)
        local refuge =
          self:find_point { hidden_from = self.target, within = self.retreat, prefer = far_from_target }
        if refuge then self:move_to(refuge) end
        self:act("bandage", { seconds = self.bandaging })
        self.health, self.bandages = self.health + self.healing, self.bandages - 1
        return "Cover"
      end,
    },
    Dead = { final = true, params = { colours = "grey" }, enter = function(self) self:emit "died" end },
  },
}
