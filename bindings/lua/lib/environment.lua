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

local charge, check_table = native.charge, native.check_table
local raw_next, raw_coroutine, dump = next, coroutine, string.dump

local COROUTINE_WORK = 1000 -- A new thread can run this many instructions before the hook first counts.
local LAST_ASCII <const> = 127

-- The level, for `error`, of the script that called a function which then called a check.
local CALLER_OF_CALLER <const> = 3

-- `table.sort`

local function is_less(a, b) return a < b end

---A bottom-up merge sort. Lua's own is not stable, picks pivots by the clock, and hides its work from the
---hook.
---@param list any[]
---@param is_before? fun(a: any, b: any): boolean
local function stable_sort(list, is_before)
  check_table(list, "sort")
  local count = #list
  if count > 1 and is_before ~= nil and type(is_before) ~= "function" then
    error(("bad argument #2 to 'sort' (function expected, got %s)"):format(type(is_before)), 2)
  end
  is_before = is_before or is_less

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

-- Skulk's own Lua needs it too.
rawset(table, "sort", stable_sort)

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

  -- A track can wait inside these, or hold their closures. No save may name any other function of this file.
  native.restorable = { stable_sort, is_less, results_or_raise, guarded.create, guarded.wrap }
  native.coroutines = made_by_scripts
  return guarded
end

-- The globals

-- A script's `_G` is an empty table that reads from `visible`, so that every assignment to it is caught.
-- `pairs`, `next`, `rawget` and `rawset` take it for `visible`.
local visible = { pairs = native.pairs, next = native.next, coroutine = guard_coroutines() }
local globals = setmetatable({}, {
  __index = visible,
  __newindex = function(_, name)
    error(('assignment to the global "%s"; make it a local, or a field of self'):format(tostring(name)), 2)
  end,
  __metatable = false,
})

local BASE_NAMES <const> = [[_VERSION assert error getmetatable ipairs pcall print rawequal rawlen
  select setmetatable tonumber tostring type xpcall]]
for name in BASE_NAMES:gmatch "%S+" do
  visible[name] = _G[name]
end
for _, name in ipairs { "math", "string", "table", "utf8" } do
  visible[name] = copy(_G[name])
end
visible.rawget = native.redirect(rawget, globals, visible)
visible.rawset = native.redirect(rawset, globals, visible)
visible._G, native.global_proxy = globals, globals

-- A loop that waits holds its iterator, which no table of the library has.
native.iterators = { ipairs {}, utf8.codes "", (utf8.codes("", true)) }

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
  while true do
    local piece = reader()
    if piece == nil or piece == "" then return table.concat(pieces) end
    if type(piece) ~= "string" and type(piece) ~= "number" then
      error("reader function must return a string", 0)
    end
    pieces[#pieces + 1] = piece
  end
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
  if type(source) == "number" then source = tostring(source) end
  if type(source) ~= "string" then
    error(("bad argument #1 to 'load' (function expected, got %s)"):format(type(source)), 2)
  end
  charge(#source)

  -- A mode of the wrong type is left for the compiler to refuse.
  if not native.trusted and mode == nil then mode = "t" end
  if not native.trusted and type(mode) == "string" then mode = mode:gsub("b", "") end

  local environment = globals
  if select("#", ...) > 0 then environment = ... end
  return native.compile_text(source, name, mode, environment)
end

---What `require` gives for the name of a standard library.
---@type table<string, table>
native.libraries = { _G = globals }

if native.trusted then
  visible.io, visible.os, visible.debug = io, os, debug
  function visible.loadfile(path, mode) return loadfile(path, mode, globals) end
  function visible.dofile(path) return assert(loadfile(path, "bt", globals))() end
else
  -- The real `string` is within a script's reach too, through the methods of strings.
  visible.string.dump = nil
  rawset(string, "dump", nil)
end

for name in ("coroutine debug io math os string table utf8"):gmatch "%S+" do
  native.libraries[name] = visible[name]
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
local function compile(text, file)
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

---What each file last compiled as. Every load of a save runs the files again, so a text that has come twice
---is kept as bytecode, which loads several times as fast. That never leaves this table.
---@type table<string, { text: string, bytecode: string? }>
local compiled = {}

---@param text string
---@param file string
---@return function
function native.compile(text, file)
  local last = compiled[file]
  if not last or last.text ~= text then
    compiled[file] = { text = text }
    return compile(text, file)
  end

  last.bytecode = last.bytecode or dump(compile(text, file))
  return assert(native.compile_text(last.bytecode, "@" .. file, "b", globals, true))
end

return visible
