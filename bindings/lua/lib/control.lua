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

-- How many calls lie between `describe_stack` and the function that raised an error: itself, the message
-- handler, and the guard's wrapper of that.
local HANDLER_LEVELS <const> = 3

---An error goes on from its branch to the caller, so that `pcall` works around a race as around any call. The
---traceback of a fault has the branch's frames, and then the caller's.
---@param waits_for_all boolean
---@param name string For messages.
---@param ... function
---@return any ... The results of the last to end.
local function run_branches(waits_for_all, name, ...)
  local branches, results = table.pack(...), {}

  local location, frames
  local function note_stack(problem)
    location, frames = native.describe_stack(HANDLER_LEVELS)
    return problem
  end

  for index = 1, branches.n do
    local body = check_function(branches[index], ("argument %d of %s"):format(index, name))
    branches[index] = function(self)
      -- The first of these results says whether the branch ended without an error.
      results[index] = table.pack(xpcall(body, note_stack, self))
      if not results[index][1] then native.give_up() end
    end
  end

  -- `branch` counts from 0.
  local last = results[native.branch(waits_for_all, table.unpack(branches, 1, branches.n)) + 1]
  if not last[1] then native.raise_again(last[2], location, frames) end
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

---@param value any
---@param what string
---@return userdata
local function check_condition(value, what)
  if getmetatable(value) == "skulk.Condition" then return value end
  if getmetatable(value) == "skulk.Rule" then error(what .. " is a rule; leave out the :go", 0) end
  error(("%s is %s; expected one from skulk.when"):format(what, type(value)), 0)
end

---@param condition userdata
---@param node function
function builders.guard(condition, node)
  check_condition(condition, "the condition of guard")
  check_function(node, "the node of guard")

  local broken = native.negate(condition)
  local function fail_when_broken() return not wait(broken) end

  -- That branch comes first, so that the node does not run in the step in which the condition breaks.
  return function() return wait(condition, 0) and race(fail_when_broken, node) and true or false end
end

---@param list any Each item is `{ condition, node }`, but the last may be a bare node.
---@return userdata[] conditions
---@return function[] nodes
local function read_priorities(list)
  local options, conditions, nodes = copy_list(list, "priority"), {}, {}
  for index = 1, options.n do
    local option, what = options[index], ("option %d of priority"):format(index)
    if type(option) == "table" then
      conditions[index] = check_condition(option[1], "the condition in " .. what)
      nodes[index] = check_function(option[2], "the node in " .. what)
    elseif type(option) == "function" and index == options.n then
      nodes[index] = option
    else
      error(what .. " is not { condition, node }; only the last may be a bare node", 0)
    end
  end
  return conditions, nodes
end

---@param list any[]
function builders.priority(list)
  local conditions, nodes = read_priorities(list)

  -- A watcher gives its option's index, and what the condition gave. The condition is not asked again, since
  -- an event would be gone by then.
  local watchers = {}
  for index, condition in ipairs(conditions) do
    watchers[index] = function() return index, wait(condition) end
  end

  local function find_first_that_holds()
    for index, condition in ipairs(conditions) do
      local value = wait(condition, 0)
      if value ~= nil then return index, value end
    end
    return #conditions + 1, nil
  end

  ---Runs one option's node until it ends, or until an earlier option's condition holds.
  ---@return integer? # The earlier option, if that has cut in.
  ---@return any # What its condition gave; or else the node's result.
  local function run_option(self, index, value)
    if index == 1 then return nil, nodes[1](self, value) end

    -- The watchers come first, so that the node does not run in the step in which it is cancelled.
    local branches = table.move(watchers, 1, index - 1, 1, {})
    branches[index] = function() return nil, nodes[index](self, value) end
    return race(table.unpack(branches))
  end

  return function(self)
    ---@type integer?, any
    local index, value = find_first_that_holds()
    if not nodes[index] then return false end

    while index do
      index, value = run_option(self, index, value)
    end
    return value and true or false
  end
end

---@param self table The agent.
---@param score function|number|string A function of the agent, a number, or the name of a field.
---@param what string
---@return number|false|nil # False or nil if the option is out of the question.
local function read_score(self, score, what)
  local value = score --[[@as any]]
  if type(score) == "function" then value = score(self) end
  if type(score) == "string" then value = self[score] end

  local is_number = type(value) == "number" and value == value
  if is_number or not value then return value end
  local found = value ~= value and "NaN" or type(value)
  error(("%s is %s; expected a number, or false"):format(what, found), 0)
end

---@param list table[] Each is `{ score, node }`.
function builders.best(list)
  local options, scorers, nodes, titles = copy_list(list, "best"), {}, {}, {}

  -- A tree that is a whole track has no line of a script on its stack, so its errors name where it was built.
  local location = native.script_location() or "?:1"
  for index = 1, options.n do
    local option, what = options[index], ("option %d of best"):format(index)
    if type(option) ~= "table" then error(what .. " is not { score, node }", 0) end

    local is_amount = type(option[1]) == "number" or type(option[1]) == "string"
    scorers[index] = is_amount and option[1] or check_function(option[1], "the score in " .. what)
    nodes[index] = check_function(option[2], "the node in " .. what)
    titles[index] = ("%s: the score in %s"):format(location, what)
  end

  return function(self)
    local ranking, scores = {}, {}
    for index, scorer in ipairs(scorers) do
      scores[index] = read_score(self, scorer, titles[index])
      if scores[index] then table.insert(ranking, index) end
    end

    -- The sort is stable, so of equal scores the one that is listed first wins.
    table.sort(ranking, function(a, b) return scores[a] > scores[b] end)
    for _, index in ipairs(ranking) do
      if nodes[index](self) then return true end
    end
    return false
  end
end

skulk.tree = {}
for name, build in next, builders do
  skulk.tree[name] = native.as_c_function(build)
end
