-- Finds where things stand in the scripts' text, for messages and diagrams.

---@type skulk.Natives
local native = ...

-- How far `visit_lines` follows upvalues, and how many items of one list it looks at.
local MOST_DEPTH <const> = 12
local MOST_ITEMS <const> = 256

---@class skulk.Location
---@field file string
---@field line integer

---A file's text, with two indexes that are made when they are first needed.
---@class skulk.Source
---@field text string
---@field lines? string[]
---@field key_lines? table<string, integer[]> The lines on which each name stands before an `=`, in order.

---The newest text of each file, by the name that errors give it.
---@type table<string, skulk.Source>
local sources = {}

---@param file string
---@param text string
function native.remember_text(file, text)
  if not sources[file] or sources[file].text ~= text then sources[file] = { text = text } end
end

---@param file string
---@return string?
function native.text_of(file) return sources[file] and sources[file].text end

---@param file string
---@return string[]
local function lines_of(file)
  local source = sources[file]
  if not source then return {} end
  source.lines = source.lines or native.split_lines(source.text)
  return source.lines
end

---@param file string
---@return table<string, integer[]>
local function key_lines_of(file)
  local source = sources[file]
  if not source then return {} end
  source.key_lines = source.key_lines or native.find_key_lines(source.text)
  return source.key_lines
end

---Tables do not know their lines, so this looks for `key =` in the text: from `near` on, and then before it.
---@param near skulk.Location
---@param key any
---@return skulk.Location # `near`, if the key is not found.
function native.locate_key(near, key)
  local lines = key_lines_of(near.file)[key]
  if not lines then return near end

  -- A binary search for the first line that is not before `near`.
  local low, high = 1, #lines + 1
  while low < high do
    local middle = (low + high) // 2
    if lines[middle] < near.line then
      low = middle + 1
    else
      high = middle
    end
  end
  return { file = near.file, line = lines[low] or lines[1] }
end

---@param code function
---@return skulk.Location? start Nil unless the function is from a script's file.
---@return integer? last_line
function native.locate_function(code)
  local info = debug.getinfo(code, "S")
  if info.source:find "^@" then
    return { file = info.source:sub(2), line = info.linedefined }, info.lastlinedefined
  end
end

---@alias skulk.LineVisitor fun(text: string, start: skulk.Location, line: integer): boolean

---@param code function
---@param visit skulk.LineVisitor
---@return boolean # False if `visit` has asked to stop.
local function visit_own_lines(code, visit)
  local start, last_line = native.locate_function(code)
  if not start then return true end

  local lines = lines_of(start.file)
  for line = start.line, math.min(last_line or 0, #lines) do
    -- What stands before the keyword on the first line is not part of the function.
    local text = lines[line] or ""
    if line == start.line then text = text:match "function.*" or text end
    if not visit(text, start, line) then return false end
  end
  return true
end

---Calls `visit` with each line of `code`, and of the functions that it uses through its upvalues, until that
---gives false.
---@param code function
---@param skipped table<any, true> Tables that are not looked into.
---@param visit skulk.LineVisitor
function native.visit_lines(code, skipped, visit)
  local seen, is_stopped = {}, false

  local function search(value, depth)
    if is_stopped or depth > MOST_DEPTH then return end
    if seen[value] or skipped[value] then return end

    if type(value) == "table" then
      -- Only its list is searched, which is where trees keep their nodes.
      seen[value] = true
      for index = 1, math.min(rawlen(value), MOST_ITEMS) do
        search(rawget(value, index), depth + 1)
      end
    elseif type(value) == "function" then
      seen[value] = true
      is_stopped = not visit_own_lines(value, visit)
      if is_stopped then return end

      for index = 1, debug.getinfo(value, "u").nups do
        local name, upvalue = debug.getupvalue(value, index)
        if name ~= "_ENV" then search(upvalue, depth + 1) end
      end
    end
  end

  search(code, 0)
end
