-- Made gate.skrec, in the first Skulk that had version 2 of the format. That file must never be made again.
-- Its one body is driven, so that no change of steering can make it diverge.
local skulk = require "skulk"

local folder = arg[1]
local function write(name, text)
  local file <close> = assert(io.open(folder .. "/" .. name, "wb"))
  assert(file:write(text))
end

local KEEPER = [[
local skulk = require "skulk"
local toll = skulk.host.toll()
return skulk.behaviour { on = { knock = function(self, data) print("knock", data.times, data.who.id) end },
  run = function(self)
    while true do
      local paid, gate = skulk.host.collect(toll)
      print(%q, paid, gate:name(), self:act "bow")
      skulk.wait(0.4)
    end
  end }]]

write("keeper.lua", KEEPER:format "paid")
local world, purse = nil, 0
local function collect(toll)
  purse = purse + toll
  world:agent(1).purse = purse
  return purse, skulk.handle("Gate", purse)
end

world = skulk.world {
  edition = 2,
  scripts = folder,
  level = { floors = { skulk.box(0, 0, 9, 9) } },
  host = { toll = function() return 3 end, collect = collect },
  types = { Gate = { name = function(gate) return "gate " .. gate.id end } },
}
local visitor = world:spawn { at = { 1, 1 }, driven = true }
local keeper = world:spawn { behaviour = "keeper" }

for step = 1, 20 do
  if step == 3 then world:record() end
  if step == 8 then keeper:send("knock", { times = 2, who = visitor }) end
  if step == 10 then
    write("keeper.lua", KEEPER:format "has paid")
    assert(world:reload())
    world:add_obstacle(skulk.box(6, 6, 7, 7))
  end

  visitor:set_position { 1 + step / 4, 1 }
  world:step(0.125)
  for _, event in ipairs(world:events()) do
    if event.kind == "action" then world:finish(event.action, "deep") end
    if event.kind == "log" then print(event.message) end
  end
end
write("gate.skrec", world:recording())
