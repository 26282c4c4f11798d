-- What scripts see of Lua. They get copies of the libraries, so nothing that they assign can reach our own
-- code.

---What C shares with the files of this folder, and they with each other.
---@class skulk.Natives
---@field [string] any

---@type skulk.Natives
local native = ...

local charge, sorted_keys, first_key = native.charge, native.sorted_keys, native.first_key
local raw_next, raw_coroutine = next, coroutine

local COROUTINE_WORK = 1000 -- A new thread can run this many instructions before the hook first counts.

---@param value any
---@param name string
local function need_table(value, name)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 3)
  end
end

-- Finding a table's least key means looking at all of them. So that emptying a large table with `next` is not
-- quadratic, its keys are listed once, and the first of those that is still there starts each walk.
local starts, walks = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

---@param t table
---@param keys any[]
---@param from integer
---@return integer?
local function find_present(t, keys, from)
  for place = from, #keys do
    if rawget(t, keys[place]) ~= nil then return place end
  end
end

---@param t table
local function start_walk(t)
  local is_small, key = first_key(t)
  local start = starts[t]
  if is_small then
    starts[t], walks[t] = nil, nil
    return key
  end
  local place = start and find_present(t, start.keys, start.place)
  if not place then
    start, place = { keys = sorted_keys(t) }, 1
  end
  starts[t], start.place, start.is_fresh = start, place, true
  return start.keys[place]
end

---@param t table
---@param key any
local function continue_walk(t, key)
  local start, walk = starts[t], walks[t]
  local is_first = start and start.is_fresh and rawequal(key, start.keys[start.place])
  if start then start.is_fresh = false end
  if is_first or not (walk and walk.places[key]) then
    walk = { keys = sorted_keys(t, key), places = {} }
    for place = 1, #walk.keys do
      walk.places[walk.keys[place]] = place
    end
    -- Keys that were added after the list was made may be less than the one that the walk started with.
    if is_first and walk.places[key] > 1 then
      local least, place = walk.keys[1], walk.places[key]
      walk.keys[1], walk.places[key], walk.keys[place], walk.places[least] = key, 1, least, place
    end
    walks[t] = walk
  end
  return walk.keys[find_present(t, walk.keys, walk.places[key] + 1)]
end

---@param t table
---@param key any
local function ordered_next(t, key)
  need_table(t, "next")
  if key == nil then
    key = start_walk(t)
  else
    key = continue_walk(t, key)
  end
  if key == nil then return nil end
  return key, rawget(t, key)
end

---@param t table
local function ordered_pairs(t)
  local meta = debug.getmetatable(t)
  local custom = meta and rawget(meta, "__pairs")
  if custom then
    local step, state, first = custom(t)
    return step, state, first
  end
  need_table(t, "pairs")
  local keys, at = sorted_keys(t), 0
  return function(of, last)
    -- It stands for `next`, so it may be asked about any key.
    if last ~= keys[at] and of then return ordered_next(of, last) end
    while true do
      at = at + 1
      local key = keys[at]
      if key == nil then return nil end
      local value = rawget(t, key)
      if value ~= nil then return key, value end
    end
  end,
    t,
    nil
end

local function less(a, b) return a < b end

---A merge sort. Lua's own is not stable, picks pivots by the clock, and hides its work from the hook.
---@param list any[]
---@param before? fun(a: any, b: any): boolean
local function stable_sort(list, before)
  need_table(list, "sort")
  before = before or less
  local count = #list
  local from, to, width = table.move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for first = 1, count, 2 * width do
      local left, right = first, first + width
      local middle, last = right, math.min(first + 2 * width - 1, count)
      for place = first, last do
        if right <= last and (left >= middle or before(from[right], from[left])) then
          to[place], right = from[right], right + 1
        else
          to[place], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, width * 2
  end
  table.move(from, 1, count, 1, list)
end

rawset(table, "sort", stable_sort)
native.pairs = ordered_pairs

local function copy(library)
  local result = {}
  for name, value in raw_next, library do
    result[name] = value
  end
  return result
end

local function guard_coroutines()
  local guarded, own = copy(raw_coroutine), setmetatable({}, { __mode = "k" })

  local function results_or_raise(ok, ...)
    if ok then return ... end
    error((...), 0)
  end

  local function unless_overrun(...)
    charge(0)
    return ...
  end

  local function need_own(thread, name)
    if not own[thread] then error(("coroutine.%s needs a coroutine that a script made"):format(name), 3) end
  end

  -- A thread that dies in the hook keeps its hooks off, so its variables are closed before, by this pcall.
  function guarded.create(body)
    if type(body) ~= "function" then error("a coroutine needs a function", 2) end
    charge(COROUTINE_WORK)
    local thread = raw_coroutine.create(function(...) return results_or_raise(pcall(body, ...)) end)
    own[thread] = true
    return thread
  end

  function guarded.resume(thread, ...)
    need_own(thread, "resume")
    return unless_overrun(raw_coroutine.resume(thread, ...))
  end

  function guarded.close(thread)
    need_own(thread, "close")
    return raw_coroutine.close(thread)
  end

  function guarded.wrap(body)
    local thread = guarded.create(body)
    return function(...) return results_or_raise(unless_overrun(raw_coroutine.resume(thread, ...))) end
  end

  return guarded
end

local visible = { pairs = ordered_pairs, next = ordered_next, coroutine = guard_coroutines() }
local globals = setmetatable({}, {
  __index = visible,
  __newindex = function(_, name)
    error(('assignment to the global "%s"; make it a local, or a field of self'):format(tostring(name)), 2)
  end,
  __metatable = false,
})

for name in
  ([[_VERSION assert error getmetatable ipairs pcall print rawequal rawget rawlen rawset select
  setmetatable tonumber tostring type xpcall]]):gmatch "%S+"
do
  visible[name] = _G[name]
end
for _, name in ipairs { "math", "string", "table", "utf8" } do
  visible[name] = copy(_G[name])
end
visible._G = globals

---The world collects in slices of its own, so a script can only ask how much is in use.
function visible.collectgarbage(what) return what == "count" and collectgarbage "count" or 0 end

function visible.warn(first, ...)
  if select("#", ...) > 0 or not tostring(first):find "^@" then print(table.concat { first, ... }) end
end

---@param reader fun(): string?
local function read_pieces(reader)
  local pieces = {}
  for piece in reader do
    if piece == "" then break end
    pieces[#pieces + 1] = piece
  end
  return table.concat(pieces)
end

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
  visible.string.dump = nil
  rawset(string, "dump", nil)
end

-- Methods of strings are ours first, and then any that a script has added.
setmetatable(string, { __index = visible.string })
getmetatable("").__metatable = false

---Compiles a script's file, as editors save it.
---@param text string
---@param file string
---@return function
function native.compile(text, file)
  if text:find "^\255\254" or text:find "^\254\255" or text:find "^[^\27]?\0" then
    error(file .. ":1: the file is saved as UTF-16; save it as UTF-8", 0)
  end
  if text:find "^\27Lua" and not native.trusted then
    error(file .. ":1: the file is bytecode, not text", 0)
  end
  if text:find "^\239\187\191" then text = text:sub(4) end
  if text:find "^#" then text = "--" .. text end
  local chunk, problem = native.compile_text(text, "@" .. file, native.trusted and "bt" or "t", globals, true)
  if chunk then return chunk end
  -- Lua shortens a long name.
  problem = tostring(problem):match ":%d+: .*" or (": " .. tostring(problem))
  if tonumber(problem:match "near '<\\(%d+)>'$" or 0) > 127 then
    problem = problem
      .. ": outside strings and comments, Lua takes no accents, curly quotes or special spaces"
  end
  error(file .. problem, 0)
end

return visible
