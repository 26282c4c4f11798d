-- Waits for everything that the core can be waited for.
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when

local function somewhere(self) return self.world:random_point(0.5) end

local function briefly(self, feat)
  print(skulk.race(feat, function() return wait(0.3 + math.random()) and "enough" end))
  self:stop()
end

local FEATS = {
  function(self) return self:move_to(somewhere(self), { speed = 9 }) end,
  function(self) return self:patrol({ somewhere(self), somewhere(self) }, { pause = 0.1, speed = 9 }) end,
  function(self) return self:dash(somewhere(self), 9) end,
  function(self) return self:keep_range(self.world:agent(1), 2, 3, { circle = 1 }) end,
  function(self) return self:follow(self.world:agent(1)) end,
  function(self) return self:flee(self.world:agent(1), 6) end,
  function(self) return self:act("swing", { seconds = math.random() / 2 }) end,
  function(self)
    local owner = self.world:agent(1)
    return self:occupy(owner, "seat") and wait(0.3) and self:vacate(owner, "seat")
  end,
  function(self) return #self.world:request_path(self.position, somewhere(self)) end,
  function(self) return self:find_point { hidden_from = self.world:agent(1), within = 25, apart = 1 } end,
  function(self)
    local function eastward(_, at) return at.x end
    return self:find_point { around = self.world:agent(1), within = 20, prefer = eastward }
  end,
  function(self) return self.world:noise("shout", self.position, 20, { by = "path", from = self }) end,
  function() return wait(when.any(when.hears "shout", when.aware("eyes", 0.5)), 1) end,
  function()
    local function exists(_, other) return other.exists end
    return wait(when.near({ "Player" }, 8, { by = "path", where = exists }))
  end,
  function(self)
    local helper = self.world:spawn { at = somewhere(self), health = 3 }
    local _ <close> = setmetatable({}, { __close = function() helper:remove() end })
    wait(0.1)
    helper:remove()
    return wait(0.1) and helper.health
  end,
}

return skulk.behaviour {
  edition = 2,
  senses = { eyes = { tags = "Player", sight = 12, hears = "shout" } },
  links = { climb = function() wait(0.2) end },
  run = function(self)
    while true do
      briefly(self, FEATS[math.random(#FEATS)])
      wait()
    end
  end,
}
