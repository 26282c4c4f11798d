-- The scene of the sample of version 2. A wall with a door and a gap parts the walkers from their goals.
local skulk = require "skulk"

local scene = { WALKERS = 36 }

function scene.empty_world()
  return skulk.world {
    level = {
      floors = { skulk.box(0, 0, 60, 40) },
      walls = { skulk.box(29, 0, 31, 9), skulk.box(29, 11, 31, 30) },
      areas = { { name = "door", shape = skulk.box(29, 9, 31, 11), cost = 1 } },
    },
  }
end

function scene.start_of(index) return skulk.vec(3 + index % 6 * 2, 3 + index // 6 * 2) end

function scene.goal_of(index) return scene.start_of(index) + skulk.vec(40, 0) end

return scene
