-- The tables in agents' fields, as bytes for a save. Tables that are shared, or hold themselves, come back
-- so.
--
-- First each field's value; then each table, in the order of first mention, as a count and its keys and
-- values. A value is a letter and what FORMATS gives for it. A string's bytes follow its length; a table is
-- its number.

---@type skulk.Natives
local native = ...

local FORMATS =
  { T = "", F = "", i = "<i8", f = "<d", s = "<I4", t = "<I4", v = "<ddd", a = "<i8I4", o = "<i8", w = "" }
local LETTERS = { vector = "v", agent = "a", obstacle = "o", world = "w" }
local KINDS = { v = "vector", a = "agent", o = "obstacle", w = "world" }

-- Processors disagree on the bits of a NaN.
local NAN = "\0\0\0\0\0\0\248\127"

---@param value any
---@return string?
local function encode(value)
  local kind = math.type(value) or type(value)
  if kind == "boolean" then return value and "T" or "F" end
  if kind == "integer" then return "i" .. FORMATS.i:pack(value) end
  if kind == "float" then return "f" .. (value ~= value and NAN or FORMATS.f:pack(value)) end
  if kind == "string" then return "s" .. FORMATS.s:pack(#value) end
  if kind ~= "userdata" then return nil end
  local name, a, b, c = native.dismantle(value)
  return name and LETTERS[name] .. FORMATS[LETTERS[name]]:pack(a, b, c)
end

local function describe(value)
  if type(value) == "table" then return "a table with a metatable" end
  return type(value) == "thread" and "a coroutine"
    or "a " .. (type(value) == "userdata" and "condition" or "function")
end

---@param values any[]
---@param count integer
---@param lenient boolean Passes over what cannot be stored.
---@return string[]|integer pieces Or the index of the value that cannot be stored.
---@return string? why
function native.pack(values, count, lenient)
  local pieces, tables, numbers, parents, keys = {}, {}, {}, {}, {}

  ---`parent` is the number of the table that holds the value, or 0 for a field.
  local function add(value, parent, key)
    local piece
    if type(value) ~= "table" then
      piece = encode(value)
    elseif lenient or not debug.getmetatable(value) then
      if not numbers[value] then
        local number = #tables + 1
        tables[number], numbers[value], parents[number], keys[number] = value, number, parent, key
      end
      piece = "t" .. FORMATS.t:pack(numbers[value])
    end
    pieces[#pieces + 1] = piece or "?"
    if type(value) == "string" then pieces[#pieces + 1] = value end
    return piece or lenient
  end

  local function blame(value, parent, key)
    local path = ""
    while parent > 0 do
      local step = type(key) == "string" and "." .. key
        or ("[%s]"):format(math.type(key) and key or type(key))
      path, parent, key = #path < 200 and step .. path or path, parents[parent], keys[parent]
    end
    return key,
      path == "" and "it is " .. describe(value) or ("it has %s at %s"):format(describe(value), path)
  end

  for index = 1, count do
    if not add(values[index], 0, index) then return blame(values[index], 0, index) end
  end
  for number, each in ipairs(tables) do
    local sorted = native.sorted_keys(each)
    pieces[#pieces + 1] = FORMATS.t:pack(#sorted)
    for index = 1, #sorted do
      local key = sorted[index]
      if not add(key, number, key) then return blame(key, number, key) end
      if not add(rawget(each, key), number, key) then return blame(rawget(each, key), number, key) end
    end
  end
  return pieces
end

---@param take fun(size: integer): string
---@param count integer
---@return any[]
function native.unpack(take, count)
  local tables = {}

  local function read(format) return format:unpack(take(format:packsize())) end

  local function decode()
    local letter = take(1)
    local a, b, c = read(FORMATS[letter] or error("a value is of no known kind", 0))
    if letter == "T" or letter == "F" then return letter == "T" end
    if letter == "s" then return take(a) end
    if KINDS[letter] then return native.assemble(KINDS[letter], a, b, c) end
    if letter ~= "t" then return a end
    if a == #tables + 1 then tables[a] = {} end
    return tables[a] or error("a table is out of order", 0)
  end

  local values = {}
  for index = 1, count do
    values[index] = decode()
  end
  for _, each in ipairs(tables) do
    for _ = 1, read(FORMATS.t) do
      local key = decode()
      each[key] = decode()
    end
  end
  return values
end
