-- A level in pixels.
local skulk = require "skulk"

return {
  title = "A sentry, in pixels",
  edition = 2,
  scripts = "..",
  watch = true,
  level = { floors = { skulk.box(0, 0, 640, 400) }, walls = { skulk.box(420, 150, 450, 300) } },
  agents = {
    {
      behaviour = "hero",
      at = { 580, 350 },
      radius = 12,
      speed = 200,
      reach = 40,
      pause = 2,
      route = { { 240, 200 }, { 580, 60 }, { 580, 350 } },
    },
    { behaviour = "sentry", at = { 50, 120 } },
  },
}
