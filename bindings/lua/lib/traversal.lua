-- `next` and `pairs`, which give keys in an order that repeats: that of `sorted_keys`.
--
-- `pairs` lists the keys once for each loop. `next` is harder, since it cannot tell one loop from another. It
-- keeps Lua's promise, that a traversal gives each key once as long as the table gains none meanwhile,
-- however traversals nest and whatever they clear.

---@type skulk.Natives
local native = ...

local sorted_keys, first_key, raw_next = native.sorted_keys, native.first_key, next

-- The level, for `error`, of the script that called a function which then called a check.
local CALLER_OF_CALLER <const> = 3

---@param value any
---@param name string The function that takes it.
local function check_table(value, name)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), CALLER_OF_CALLER)
  end
end
native.check_table = check_table

-- `next`

---The order in which all traversals of one table go.
---
---Finding out whether a table has gained keys means looking at all of them. So that emptying a large one with
---`next` is not quadratic, a traversal of it may start from the list unchecked. Keys that the list then turns
---out to lack go to its end, where that traversal still meets them.
---@class skulk.Order
---@field keys any[] Some may have been cleared since.
---@field indices table<any, integer> The index of each key in `keys`.
---@field first integer The keys before this index were cleared, and no longer count as listed.
---@field given table<any, true> The keys that `next` has given out. A traversal may stand on a cleared one.
---@field is_unchecked? boolean A traversal has started since the list was last known to be complete.
---@field was_walked? boolean A traversal has reached the end since then, which pays for one check.

---@type table<table, skulk.Order>
local orders = setmetatable({}, { __mode = "k" })
native.orders = orders

---@param t table
---@param keys any[]
---@param given table<any, true>
---@return skulk.Order
local function set_order(t, keys, given)
  local indices = {}
  for index = 1, #keys do
    indices[keys[index]] = index
  end
  orders[t] = { keys = keys, indices = indices, first = 1, given = given }
  return orders[t]
end

---It looks at every key even after finding a new one, since its work must not depend on Lua's own order.
---@param t table
---@param order skulk.Order
---@return boolean
local function has_new_keys(t, order)
  local indices, first, new_count = order.indices, order.first, 0
  for key in raw_next, t do
    if (indices[key] or 0) < first then new_count = new_count + 1 end
  end
  return new_count > 0
end

---Lists the new keys after the old, and drops the cleared ones that no traversal can stand on.
---@param t table
---@param order skulk.Order
---@return skulk.Order
local function append_new_keys(t, order)
  local keys = {}
  for index = order.first, #order.keys do
    local key = order.keys[index]
    if order.given[key] or rawget(t, key) ~= nil then keys[#keys + 1] = key end
  end
  for _, key in ipairs(sorted_keys(t)) do
    if (order.indices[key] or 0) < order.first then keys[#keys + 1] = key end
  end
  return set_order(t, keys, {})
end

---Makes sure that the order lists all of the table's keys, without upsetting a traversal that is under way.
---@param t table
---@param order skulk.Order
---@return skulk.Order
local function complete_order(t, order)
  if not has_new_keys(t, order) then
    order.is_unchecked, order.was_walked = false, false
    return order
  end
  if order.is_unchecked then return append_new_keys(t, order) end

  -- Every traversal began before those keys came, and so is over.
  return set_order(t, sorted_keys(t), {})
end

---@param t table
---@param order skulk.Order
---@param from integer
---@return integer? # The first index, from `from` on, whose key `t` still has.
local function find_present(t, order, from)
  local keys = order.keys
  for index = from, #keys do
    if rawget(t, keys[index]) ~= nil then return index end
  end
end

---@param t table
---@return any # The key that `next(t)` gives.
local function start_traversal(t)
  local is_small, least = first_key(t)
  local order = orders[t]
  if is_small and least == nil then orders[t] = nil end
  if is_small and not orders[t] then return least end

  if not order then
    order = set_order(t, sorted_keys(t), {})
  elseif is_small or order.was_walked then
    order = complete_order(t, order)
  else
    order.is_unchecked = true
  end

  -- The table has keys, so if none of the listed ones is left, it has new ones.
  local index = find_present(t, order, order.first)
  if not index then
    order = append_new_keys(t, order)
    index = assert(find_present(t, order, 1))
  end

  order.first, order.given[order.keys[index]] = index, true
  return order.keys[index]
end

---@param t table
---@param key any
---@return any # The key that `next(t, key)` gives.
local function continue_traversal(t, key)
  local order = orders[t]
  local position = order and order.indices[key]
  local is_listed = position and position >= order.first

  -- `key` is listed too, since the script may have cleared it.
  if not order or (not is_listed and rawget(t, key) ~= nil) then
    order = set_order(t, sorted_keys(t, key), {})
    position = order.indices[key]
  elseif not is_listed then
    -- It was cleared while it came before all that are listed.
    position = order.first - 1
  end

  local index = find_present(t, order, position + 1)
  if not index and order.is_unchecked then
    order.given[key] = true
    complete_order(t, order)
    return continue_traversal(t, key)
  end

  if not index then
    order.was_walked = true
    return nil
  end
  order.given[order.keys[index]] = true
  return order.keys[index]
end

---@param t table
---@param key any
---@return any key
---@return any value
local function ordered_next(t, key)
  check_table(t, "next")
  if rawequal(t, native.global_proxy) then t = native.globals end

  if key == nil then
    key = start_traversal(t)
  else
    key = continue_traversal(t, key)
  end

  if key == nil then return nil end
  return key, rawget(t, key)
end
native.next = ordered_next

-- `pairs`

---@param t table
---@return function iterator
---@return any state
---@return any first
function native.pairs(t)
  local metatable = debug.getmetatable(t)
  local custom_pairs = metatable and rawget(metatable, "__pairs")
  if custom_pairs then
    local iterator, state, first = custom_pairs(t)
    return iterator, state, first
  end

  check_table(t, "pairs")
  if rawequal(t, native.global_proxy) then t = native.globals end

  local keys, index = sorted_keys(t), 0
  return function(asked_table, last_key)
    -- The iterator stands for `next`, so it may be asked about any key.
    if last_key ~= keys[index] and asked_table then return ordered_next(asked_table, last_key) end

    -- Pass over the keys that have been removed meanwhile.
    while true do
      index = index + 1
      local key = keys[index]
      if key == nil then return nil end
      local value = rawget(t, key)
      if value ~= nil then return key, value end
    end
  end,
    t,
    nil
end
