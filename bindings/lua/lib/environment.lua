-- Builds the globals that scripts see. They get copies of the libraries, so nothing that they assign can
-- reach Skulk's own code.
--
-- What runs here for a script counts against its budget, so a change to the instructions of `pairs`, `next`
-- or `sort` moves the point at which a budget cuts a run short.

---What C shares with the files of this folder, and they with each other. Scripts never see it.
---@class skulk.Natives
---@field [string] any

---@type skulk.Natives
local native = ...

local charge, sorted_keys, first_key = native.charge, native.sorted_keys, native.first_key
local raw_next, raw_coroutine = next, coroutine

local COROUTINE_WORK = 1000 -- A new thread can run this many instructions before the hook first counts.
local LAST_ASCII <const> = 127

-- The level, for `error`, of the script that called a function which then called a check.
local CALLER_OF_CALLER <const> = 3

---@param value any
---@param name string The function that takes it.
local function check_table(value, name)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), CALLER_OF_CALLER)
  end
end

-- `next` and `pairs`, which give keys in the order of `sorted_keys`

---Where the traversals of a large table start. Finding its least key means looking at all of them. So that
---emptying it with `next` is not quadratic, its keys are listed once, and the first of those that is still
---there starts each traversal.
---@class skulk.Start
---@field keys any[]
---@field index? integer That of the key that was last given out.
---@field is_fresh? boolean No traversal has gone on from that key yet.

---The order in which `next` is going through a table.
---@class skulk.Traversal
---@field keys any[]
---@field indices table<any, integer> The index of each key in `keys`.

---@type table<table, skulk.Start>, table<table, skulk.Traversal>
local starts, traversals = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

---@param t table
---@param keys any[]
---@param from integer
---@return integer? # The first index, from `from` on, whose key `t` still has.
local function find_present(t, keys, from)
  for index = from, #keys do
    if rawget(t, keys[index]) ~= nil then return index end
  end
end

---@param t table
---@return any # The key that `next(t)` gives.
local function start_traversal(t)
  local is_small, key = first_key(t)
  local start = starts[t]
  if is_small then
    starts[t], traversals[t] = nil, nil
    return key
  end

  local index = start and find_present(t, start.keys, start.index)
  if not index then
    start, index = { keys = sorted_keys(t) }, 1
  end
  starts[t], start.index, start.is_fresh = start, index, true
  return start.keys[index]
end

---@param t table
---@param key any
---@return any # The key that `next(t, key)` gives.
local function continue_traversal(t, key)
  local start, traversal = starts[t], traversals[t]
  local is_first = start and start.is_fresh and rawequal(key, start.keys[start.index])
  if start then start.is_fresh = false end

  -- A new traversal lists the keys afresh. `key` is listed too, since the script may have removed it.
  if is_first or not (traversal and traversal.indices[key]) then
    traversal = { keys = sorted_keys(t, key), indices = {} }
    for index = 1, #traversal.keys do
      traversal.indices[traversal.keys[index]] = index
    end

    -- A key that was added after the start's list was made may be less than the key that came first. So
    -- that it is not skipped, the first key changes places with the least.
    if is_first and traversal.indices[key] > 1 then
      local least, index = traversal.keys[1], traversal.indices[key]
      traversal.keys[1], traversal.indices[key], traversal.keys[index], traversal.indices[least] =
        key, 1, least, index
    end
    traversals[t] = traversal
  end

  return traversal.keys[find_present(t, traversal.keys, traversal.indices[key] + 1)]
end

---@param t table
---@param key any
---@return any key
---@return any value
local function ordered_next(t, key)
  check_table(t, "next")
  if key == nil then
    key = start_traversal(t)
  else
    key = continue_traversal(t, key)
  end

  if key == nil then return nil end
  return key, rawget(t, key)
end

---@param t table
---@return function iterator
---@return any state
---@return any first
local function ordered_pairs(t)
  local metatable = debug.getmetatable(t)
  local custom_pairs = metatable and rawget(metatable, "__pairs")
  if custom_pairs then
    local iterator, state, first = custom_pairs(t)
    return iterator, state, first
  end

  check_table(t, "pairs")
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

-- `table.sort`

local function is_less(a, b) return a < b end

---A bottom-up merge sort. Lua's own is not stable, picks pivots by the clock, and hides its work from the
---hook.
---@param list any[]
---@param is_before? fun(a: any, b: any): boolean
local function stable_sort(list, is_before)
  check_table(list, "sort")
  is_before = is_before or is_less
  local count = #list

  -- Each pass merges pairs of sorted runs of `width` items, from one buffer into the other.
  local from, to, width = table.move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local left, right = first, first + width
      local middle, last = right, math.min(first + 2 * width - 1, count)
      for index = first, last do
        -- A tie goes to the left run, which keeps the sort stable.
        if right <= last and (left >= middle or is_before(from[right], from[left])) then
          to[index], right = from[right], right + 1
        else
          to[index], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, width * 2
  end

  table.move(from, 1, count, 1, list)
end

-- Skulk's own Lua needs both too.
rawset(table, "sort", stable_sort)
native.pairs = ordered_pairs

-- Coroutines

---@param library table
---@return table
local function copy(library)
  local result = {}
  for name, value in raw_next, library do
    result[name] = value
  end
  return result
end

---@return table # A `coroutine` library that can neither keep an overrun in nor touch a track's thread.
local function guard_coroutines()
  local guarded, made_by_scripts = copy(raw_coroutine), setmetatable({}, { __mode = "k" })

  local function results_or_raise(ok, ...)
    if ok then return ... end
    error((...), 0)
  end

  -- Charging nothing raises the error of an overrun, if there has been one.
  local function unless_overrun(...)
    charge(0)
    return ...
  end

  local function check_made_by_script(thread, name)
    if not made_by_scripts[thread] then
      error(("coroutine.%s needs a coroutine that a script made"):format(name), CALLER_OF_CALLER)
    end
  end

  function guarded.create(body)
    if type(body) ~= "function" then error("a coroutine needs a function", 2) end
    charge(COROUTINE_WORK)

    -- A thread that dies in the hook keeps its hooks off, so this pcall closes its variables before that.
    local thread = raw_coroutine.create(function(...) return results_or_raise(pcall(body, ...)) end)
    made_by_scripts[thread] = true
    return thread
  end

  function guarded.resume(thread, ...)
    check_made_by_script(thread, "resume")
    return unless_overrun(raw_coroutine.resume(thread, ...))
  end

  function guarded.close(thread)
    check_made_by_script(thread, "close")
    return raw_coroutine.close(thread)
  end

  function guarded.wrap(body)
    local thread = guarded.create(body)
    return function(...) return results_or_raise(unless_overrun(raw_coroutine.resume(thread, ...))) end
  end

  return guarded
end

-- The globals

-- A script's `_G` is an empty table that reads from `visible`, so that every assignment to it is caught.
local visible = { pairs = ordered_pairs, next = ordered_next, coroutine = guard_coroutines() }
local globals = setmetatable({}, {
  __index = visible,
  __newindex = function(_, name)
    error(('assignment to the global "%s"; make it a local, or a field of self'):format(tostring(name)), 2)
  end,
  __metatable = false,
})

local BASE_NAMES <const> = [[_VERSION assert error getmetatable ipairs pcall print rawequal rawget rawlen
  rawset select setmetatable tonumber tostring type xpcall]]
for name in BASE_NAMES:gmatch "%S+" do
  visible[name] = _G[name]
end
for _, name in ipairs { "math", "string", "table", "utf8" } do
  visible[name] = copy(_G[name])
end
visible._G = globals

---The world collects in slices of its own, so a script can only ask how much is in use.
---@param what? string
---@return number
function visible.collectgarbage(what) return what == "count" and collectgarbage "count" or 0 end

---Prints a warning, and ignores control messages such as "@on".
function visible.warn(first, ...)
  if select("#", ...) > 0 or not tostring(first):find "^@" then print(table.concat { first, ... }) end
end

---@param reader fun(): string?
---@return string
local function read_pieces(reader)
  local pieces = {}
  for piece in reader do
    if piece == "" then break end
    pieces[#pieces + 1] = piece
  end
  return table.concat(pieces)
end

---As Lua's own, but on the meter, with the scripts' globals, and with bytecode for trusted scripts alone.
---@param source string|function
---@param name? string
---@param mode? string
---@param ... any The environment, which counts even if it is nil.
function visible.load(source, name, mode, ...)
  if type(source) == "function" then
    local ok, text = pcall(read_pieces, source)
    if not ok then return nil, text end
    source, name = text, name or "=(load)"
  end
  if type(source) ~= "string" then error("bad argument #1 to 'load' (string or function expected)", 2) end
  charge(#source)

  local environment = globals
  if select("#", ...) > 0 then environment = ... end
  return native.compile_text(source, name, native.trusted and mode or "t", environment)
end

if native.trusted then
  visible.io, visible.os, visible.debug = io, os, debug
  function visible.loadfile(path, mode) return loadfile(path, mode, globals) end
  function visible.dofile(path) return assert(loadfile(path, "bt", globals))() end
else
  -- The real `string` is within a script's reach too, through the methods of strings.
  visible.string.dump = nil
  rawset(string, "dump", nil)
end

-- The methods of strings are Skulk's first, and then any that a script has added to its `string`.
setmetatable(string, { __index = visible.string })
getmetatable("").__metatable = false

-- Compiling files

-- How a file can start.
local UTF16_LITTLE_ENDIAN <const> = "^\255\254"
local UTF16_BIG_ENDIAN <const> = "^\254\255"
local UTF16_UNMARKED <const> = "^[^\27]?\0"
local UTF8_MARK <const> = "^\239\187\191"
local BYTECODE <const> = "^\27Lua"

---Compiles a script's file, in any form that an editor may have saved it, or raises an error that says what
---is wrong with it.
---@param text string
---@param file string
---@return function
function native.compile(text, file)
  if text:find(UTF16_LITTLE_ENDIAN) or text:find(UTF16_BIG_ENDIAN) or text:find(UTF16_UNMARKED) then
    error(file .. ":1: the file is saved as UTF-16; save it as UTF-8", 0)
  end
  if text:find(BYTECODE) and not native.trusted then
    error(file .. ":1: the file is bytecode, not text", 0)
  end

  -- Drop a byte order mark, and turn a first line such as "#!/usr/bin/lua" into a comment.
  if text:find(UTF8_MARK) then text = text:sub(4) end
  if text:find "^#" then text = "--" .. text end

  local chunk, problem = native.compile_text(text, "@" .. file, native.trusted and "bt" or "t", globals, true)
  if chunk then return chunk end

  -- Lua shortens a long name, so the message gets the file's own in its place.
  problem = tostring(problem):match ":%d+: .*" or (": " .. tostring(problem))

  -- Lua shows a byte that it cannot print by its number.
  if tonumber(problem:match "near '<\\(%d+)>'$" or 0) > LAST_ASCII then
    problem = problem
      .. ": outside strings and comments, Lua takes no accents, curly quotes or special spaces"
  end
  error(file .. problem, 0)
end

return visible
