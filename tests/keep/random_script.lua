-- Writes random behaviours that wait in nested constructs, and print all that they hold.

---@class ScriptWriter
---@field lines string[]
---@field count integer How many names and marks have been given out.
local writer = {}
writer.__index = writer

local function pick(list) return list[math.random(#list)] end

function writer:add(format, ...) table.insert(self.lines, format:format(...)) end

function writer:fresh()
  self.count = self.count + 1
  return self.count
end

local function with(names, name)
  local more = { table.unpack(names) }
  table.insert(more, name)
  return more
end

---Each writes one statement. `names` are the numbers in scope, and a statement may add one.
local SIMPLE = {
  function(self) self:add("wait(0.0%d)", math.random(9)) end,
  function(self, names) self:add('print("m%d", %s, wait(), %s)', self:fresh(), pick(names), pick(names)) end,
  function(self, names) self:add("%s = (%s + %d) %% 1000", pick(names), pick(names), math.random(99)) end,
  function(self, names) self:add('print("m%d", #{ %s, wait(), ... }, ...)', self:fresh(), pick(names)) end,
  function(self) self:add("local _ <close> = closer(%d)", self:fresh()) end,
  function(self, names)
    local name = "v" .. self:fresh()
    self:add("local %s = %s + math.random(9)", name, pick(names))
    table.insert(names, name)
  end,
  function(self, names)
    local name = pick(names)
    self:add("self.later = function() %s = %s + 1 return %s end", name, name, name)
  end,
  function(self) self:add('print("m%d", self.later and self.later(), numbers())', self:fresh()) end,
}

---Each gives what opens a block and what closes it, and perhaps a name that it declares.
local NESTING = {
  function(n) return ("for i%d = 1, 2 do"):format(n), "end", "i" .. n end,
  function(n) return ("for i%d = 1, 0.5, -0.5 do"):format(n), "end", "i" .. n end,
  function(n) return ("for _, i%d in pairs { a = 1, 2 } do"):format(n), "end", "i" .. n end,
  function() return "if math.random(3) > 1 then", "end" end,
  function() return "repeat", "until math.random(2) == 1" end,
  function(n)
    return ("print(pcall(function(a%d, ...)"):format(n), 'error "stop" end, 5, nil, "x"))', "a" .. n
  end,
  function() return "print(xpcall(function(...)", "return ... end, print, 1, 2))" end,
  function(n)
    return ("local function f%d(...)"):format(n), ("return wait() end f%d(1) f%d()"):format(n, n)
  end,
  function() return "skulk.race(function() wait(0.2) end, function(_, ...)", "end)" end,
  function() return "skulk.all(function() wait(0.05) shared = shared + 1 end, function(_, ...)", "end)" end,
}

function writer:block(names, depth)
  for _ = 1, math.random(2, 4) do
    if depth > 0 and math.random(2) == 1 then
      local opening, closing, name = pick(NESTING)(self:fresh())
      self:add("%s", opening)
      self:block(with(names, name), depth - 1)
      self:add("%s", closing)
    else
      pick(SIMPLE)(self, names)
    end
  end
  self:add('print("m%d", wait(), %s)', self:fresh(), table.concat(names, ", "))
end

---@return string # A behaviour, for after the rig's prelude. It draws from `math.random`.
return function()
  local self = setmetatable({ lines = {}, count = 0 }, writer)
  self:add "local shared = 0"
  self:add "local function closer(n)"
  self:add 'return setmetatable({}, { __close = function() print("closed", n) end }) end'
  self:add "return skulk.behaviour { run = function(self, ...)"
  self:add "local numbers = coroutine.wrap(function()"
  self:add "while true do shared = shared + 1 coroutine.yield(shared) end end)"
  self:add "while true do"
  self:block({ "shared" }, 3)
  self:add "end end }"
  return table.concat(self.lines, "\n")
end
