-- A director walks two actors through a scene at an inn.
local skulk = require "skulk"

return {
  title = "A cutscene",
  edition = 2,
  scripts = "..",
  watch = true,
  level = {
    floors = { skulk.box(0, 0, 20, 12) },
    walls = { skulk.circle(10, 4.2, 1), skulk.box(4, 0, 16, 1.5) },
  },
  agents = {
    { behaviour = "cutscene" },
    { behaviour = "sitter", at = { 2, 10 } },
    { behaviour = "sitter", at = { 18, 10 } },
  },
}
