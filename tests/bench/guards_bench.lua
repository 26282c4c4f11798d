-- The longest step, with the default budgets, while one agent does its worst.
local skulk = require "skulk"

local ATTACKS = {
  { "an endless loop", "while true do end" },
  { "a pattern that backtracks", '("a"):rep(40):find(("a*"):rep(40) .. "b")' },
  { "endless recursion", "local function f() return 1 + f() end; f()" },
  { "a memory bomb", 'local t = {}; while true do t[#t + 1] = ("x"):rep(1000) end' },
  {
    "a slow memory bomb",
    'self.t = {}; while true do table.insert(self.t, ("x"):rep(1 << 22)); wait() end',
  },
  {
    "comparing huge strings",
    'local a, b = ("a"):rep(1 << 23), ("a"):rep(1 << 23); while a == b do end',
  },
}

local path = os.tmpname()
local folder, name = path:match "^(.*)/(.*)$"
for _, attack in ipairs(ATTACKS) do
  local file = assert(io.open(path .. ".lua", "w"))
  file:write('local skulk = require "skulk"; local wait = skulk.wait\n')
  file:write(("return skulk.behaviour { run = function(self) %s end }"):format(attack[2])):close()
  local world <close> = skulk.world { level = { floors = { skulk.box(0, 0, 9, 9) } }, scripts = folder }
  world:spawn { behaviour = name }
  local longest, faulted = 0, false
  repeat
    local start = os.clock()
    world:step(1 / 60)
    longest = math.max(longest, os.clock() - start)
    for _, event in ipairs(world:events()) do
      faulted = faulted or event.kind == "error"
    end
  until faulted
  print(("%-28s %7.0f ms"):format(attack[1], longest * 1000))
end
os.remove(path)
os.remove(path .. ".lua")
