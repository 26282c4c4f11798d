-- Running functions side by side, and behaviour trees. Both are plain Lua on top of `wait` and `branch`.

---@type skulk.Natives
local native = ...

local skulk, wait, world = native.skulk, native.wait, native.world
local random = math.random

skulk.wait, skulk.when = wait, native.when

---@param value any
---@param what string
local function need_function(value, what)
  if type(value) ~= "function" then error(("%s is %s; expected a function"):format(what, type(value)), 0) end
  return value
end

---An error goes on from its branch to the caller, so that `pcall` works around a race as around any call. Its
---message names its line; the traceback of a fault is then the caller's.
---@param all boolean
---@param name string
---@return any ... The results of the last to end.
local function side_by_side(all, name, ...)
  local branches, results = table.pack(...), {}
  for index = 1, branches.n do
    local body = need_function(branches[index], ("argument %d of %s"):format(index, name))
    branches[index] = function(self)
      results[index] = table.pack(pcall(body, self))
      if not results[index][1] then native.give_up() end
    end
  end
  local last = results[native.branch(all, table.unpack(branches, 1, branches.n)) + 1]
  if not last[1] then error(last[2], 0) end
  return table.unpack(last, 2, last.n)
end

function skulk.race(...) return side_by_side(false, "skulk.race", ...) end

function skulk.all(...)
  if select("#", ...) > 0 then side_by_side(true, "skulk.all", ...) end
  return true
end

local race, tree = skulk.race, {}

---@param list any
---@param name string
---@return { n: integer, [integer]: any }
local function copy_list(list, name)
  if type(list) ~= "table" then error(("%s takes a list, not a %s"):format(name, type(list)), 0) end
  local last = 0
  for key in next, list do
    last = math.max(last, math.tointeger(key) or 0)
  end
  return table.move(list, 1, last, 1, { n = last })
end

local function copy_nodes(list, name)
  local nodes = copy_list(list, name)
  for index = 1, nodes.n do
    need_function(nodes[index], ("node %d of %s"):format(index, name))
  end
  return nodes
end

---A number from 0 up, or a field's name that must hold one when it is read.
local function check_amount(amount, what)
  if type(amount) == "number" and amount >= 0 and amount < math.huge then return amount end
  error(
    ("%s is %s; expected a number from 0 up"):format(what, amount ~= amount and "NaN" or tostring(amount)),
    0
  )
end

local function read_amount(self, amount, what)
  if type(amount) ~= "string" then return amount end
  return check_amount(self[amount], ('%s, the field "%s",'):format(what, amount))
end

function tree.sequence(list)
  local nodes = copy_nodes(list, "sequence")
  return function(self)
    for index = 1, nodes.n do
      if not nodes[index](self) then return false end
    end
    return true
  end
end

function tree.select(list)
  local nodes = copy_nodes(list, "select")
  return function(self)
    for index = 1, nodes.n do
      if nodes[index](self) then return true end
    end
    return false
  end
end

---@param weights number[]
---@return integer? # Nil if all are 0.
local function draw(weights)
  local total, drawn = 0, nil
  for _, weight in ipairs(weights) do
    total = total + weight
  end
  local left = total > 0 and random() * total or -1
  for index, weight in ipairs(weights) do
    if weight > 0 and left >= 0 then
      drawn, left = index, left - weight
    end
  end
  return drawn
end

function tree.choose(list)
  local options, amounts, nodes = copy_list(list, "choose"), {}, {}
  for index = 1, options.n do
    local option, what = options[index], ("option %d of choose"):format(index)
    if type(option) ~= "table" then error(what .. " is not { weight, node }", 0) end
    amounts[index] = type(option[1]) == "string" and option[1]
      or check_amount(option[1], "the weight in " .. what)
    nodes[index] = need_function(option[2], "the node in " .. what)
  end
  return function(self)
    local weights = {}
    for index, amount in ipairs(amounts) do
      weights[index] = read_amount(self, amount, "a weight")
    end
    for index in draw, weights do
      if nodes[index](self) then return true end
      weights[index] = 0
    end
    return false
  end
end

function tree.loop(node)
  need_function(node, "the node of loop")
  return function(self)
    while true do
      local started = world.time
      node(self)
      if world.time == started then wait() end
    end
  end
end

function tree.cooldown(name, seconds, node)
  if type(name) ~= "string" then
    error(("the name of a cooldown is %s; expected a string"):format(type(name)), 0)
  end
  if type(seconds) ~= "string" then check_amount(seconds, "the time of a cooldown") end
  need_function(node, "the node of cooldown")
  -- A field outlives states, reloads and saves.
  local field = "cooldown:" .. name
  return function(self)
    if world.time + 1e-6 < (self[field] or 0) or not node(self) then return false end
    self[field] = world.time + read_amount(self, seconds, "the time of a cooldown")
    return true
  end
end

function tree.guard(condition, node)
  if getmetatable(condition) ~= "skulk.Condition" then
    error(("the condition of guard is %s; expected one from skulk.when"):format(type(condition)), 0)
  end
  need_function(node, "the node of guard")
  local broken = native.negate(condition)
  local function watch() return not wait(broken) end
  -- The watch comes first, so that the node does not run in the step in which the condition breaks.
  return function() return wait(condition, 0) and race(watch, node) and true or false end
end

skulk.tree = {}
for name, build in next, tree do
  skulk.tree[name] = native.as_c_function(build)
end
