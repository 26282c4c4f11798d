-- `skulk.race`, `skulk.all` and the behaviour trees of `skulk.tree`. All are plain Lua on top of the natives
-- `wait` and `branch`, and their instructions count against the budget of the script that calls them.

---@type skulk.Natives
local native = ...

local skulk, wait, world = native.skulk, native.wait, native.world
local random = math.random

-- A cooldown counts as over this many seconds early, since sums of steps are not exact.
local TIME_TOLERANCE <const> = 1e-6

skulk.wait, skulk.when = wait, native.when

---@param value any
---@param what string
---@return function
local function check_function(value, what)
  if type(value) ~= "function" then error(("%s is %s; expected a function"):format(what, type(value)), 0) end
  return value
end

-- Running functions side by side

---An error goes on from its branch to the caller, so that `pcall` works around a race as around any call. Its
---message names its own line, and the traceback of a fault is then the caller's.
---@param waits_for_all boolean
---@param name string For messages.
---@param ... function
---@return any ... The results of the last to end.
local function run_branches(waits_for_all, name, ...)
  local branches, results = table.pack(...), {}
  for index = 1, branches.n do
    local body = check_function(branches[index], ("argument %d of %s"):format(index, name))
    branches[index] = function(self)
      -- The first of these results says whether the branch ended without an error.
      results[index] = table.pack(pcall(body, self))
      if not results[index][1] then native.give_up() end
    end
  end

  -- `branch` counts from 0.
  local last = results[native.branch(waits_for_all, table.unpack(branches, 1, branches.n)) + 1]
  if not last[1] then error(last[2], 0) end
  return table.unpack(last, 2, last.n)
end

function skulk.race(...) return run_branches(false, "skulk.race", ...) end

function skulk.all(...)
  if select("#", ...) > 0 then run_branches(true, "skulk.all", ...) end
  return true
end

-- Behaviour trees. A node is a function that takes the agent, may wait, and gives whether it has succeeded.
-- Each function of `builders` checks its arguments, and gives a node.

local race, builders = skulk.race, {}

---Copies a list up to its last integer key, so that a nil inside it is noticed.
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

---@param list any
---@param name string
---@return { n: integer, [integer]: function }
local function copy_nodes(list, name)
  local nodes = copy_list(list, name)
  for index = 1, nodes.n do
    check_function(nodes[index], ("node %d of %s"):format(index, name))
  end
  return nodes
end

---@param value any
---@param what string
---@return number # A finite number from 0 up.
local function check_non_negative(value, what)
  if type(value) == "number" and value >= 0 and value < math.huge then return value end
  error(
    ("%s is %s; expected a number from 0 up"):format(what, value ~= value and "NaN" or tostring(value)),
    0
  )
end

---@param self table The agent.
---@param amount number|string A checked number, or the name of a field that must hold one now.
---@param what string
---@return number
local function read_amount(self, amount, what)
  if type(amount) ~= "string" then return amount end
  return check_non_negative(self[amount], ('%s, the field "%s",'):format(what, amount))
end

---@param list function[]
function builders.sequence(list)
  local nodes = copy_nodes(list, "sequence")
  return function(self)
    for index = 1, nodes.n do
      if not nodes[index](self) then return false end
    end
    return true
  end
end

---@param list function[]
function builders.select(list)
  local nodes = copy_nodes(list, "select")
  return function(self)
    for index = 1, nodes.n do
      if nodes[index](self) then return true end
    end
    return false
  end
end

---Draws an index, with chances in proportion to the weights.
---@param weights number[]
---@return integer? # Nil if all are 0.
local function draw_weighted(weights)
  local total, drawn = 0, nil
  for _, weight in ipairs(weights) do
    total = total + weight
  end

  -- The last weight that is reached wins, so rounding cannot leave the draw without a result.
  local left = total > 0 and random() * total or -1
  for index, weight in ipairs(weights) do
    if weight > 0 and left >= 0 then
      drawn, left = index, left - weight
    end
  end
  return drawn
end

---@param list table[] Each is `{ weight, node }`.
function builders.choose(list)
  local options, amounts, nodes = copy_list(list, "choose"), {}, {}
  for index = 1, options.n do
    local option, what = options[index], ("option %d of choose"):format(index)
    if type(option) ~= "table" then error(what .. " is not { weight, node }", 0) end
    amounts[index] = type(option[1]) == "string" and option[1]
      or check_non_negative(option[1], "the weight in " .. what)
    nodes[index] = check_function(option[2], "the node in " .. what)
  end

  return function(self)
    local weights = {}
    for index, amount in ipairs(amounts) do
      weights[index] = read_amount(self, amount, "a weight")
    end

    -- Draw again, without each node that fails, until one succeeds or none is left.
    for index in draw_weighted, weights do
      if nodes[index](self) then return true end
      weights[index] = 0
    end
    return false
  end
end

---@param node function
function builders.loop(node)
  check_function(node, "the node of loop")
  return function(self)
    while true do
      -- A node that has not waited would otherwise spin.
      local started = world.time
      node(self)
      if world.time == started then wait() end
    end
  end
end

---@param name string
---@param seconds number|string
---@param node function
function builders.cooldown(name, seconds, node)
  if type(name) ~= "string" then
    error(("the name of a cooldown is %s; expected a string"):format(type(name)), 0)
  end
  if type(seconds) ~= "string" then check_non_negative(seconds, "the time of a cooldown") end
  check_function(node, "the node of cooldown")

  -- The time at which it is over is kept in a field, which outlives states, reloads and saves.
  local field = "cooldown:" .. name
  return function(self)
    if world.time + TIME_TOLERANCE < (self[field] or 0) or not node(self) then return false end
    self[field] = world.time + read_amount(self, seconds, "the time of a cooldown")
    return true
  end
end

---@param condition userdata
---@param node function
function builders.guard(condition, node)
  if getmetatable(condition) ~= "skulk.Condition" then
    error(("the condition of guard is %s; expected one from skulk.when"):format(type(condition)), 0)
  end
  check_function(node, "the node of guard")

  local broken = native.negate(condition)
  local function fail_when_broken() return not wait(broken) end

  -- That branch comes first, so that the node does not run in the step in which the condition breaks.
  return function() return wait(condition, 0) and race(fail_when_broken, node) and true or false end
end

skulk.tree = {}
for name, build in next, builders do
  skulk.tree[name] = native.as_c_function(build)
end
