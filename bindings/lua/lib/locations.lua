-- Finds where things stand in the scripts' text, for messages and diagrams.

---@type skulk.Natives
local native = ...

-- How far `visit_spans` follows upvalues, and how many items of one list it looks at.
local MOST_DEPTH <const> = 12
local MOST_ITEMS <const> = 256

---@class skulk.Location
---@field file string
---@field line integer

---A file's text, with indexes that are made when they are first needed.
---@class skulk.Source
---@field text string
---@field lines? string[]
---@field key_lines? table<string, integer[]> The lines on which each name stands before an `=`, in order.
---@field spans table<integer, skulk.Span> By their first and last lines.

---The newest text of each file, by the name that errors give it.
---@type table<string, skulk.Source>
local sources = {}

---@param file string
---@param text string
function native.remember_text(file, text)
  if not sources[file] or sources[file].text ~= text then sources[file] = { text = text, spans = {} } end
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
---@return skulk.Location? # Nil unless the function is from a script's file.
function native.locate_function(code)
  local file, first_line = native.lines_of_function(code)
  return file and { file = file, line = first_line }
end

---The lines of a function. It lasts as long as its file's text, so it can hold what was found in them.
---@class skulk.Span
---@field file string
---@field first_line integer
---@field lines string[]
---@field bytes integer
---@field mentions? skulk.Mention[]

---@param code function
---@return skulk.Span? # Nil unless the function is from a script's file.
local function span_of(code)
  local file, first_line, last_line = native.lines_of_function(code)
  local source = sources[file]
  if not source then return nil end

  local key = first_line << 32 | last_line
  if source.spans[key] then return source.spans[key] end

  local lines = lines_of(file)
  local span = { file = file, first_line = first_line, lines = {}, bytes = 0 }
  for line = first_line, math.min(last_line, #lines) do
    -- What stands before the keyword on the first line is not part of the function.
    local text = lines[line] or ""
    if line == first_line then text = text:match "function.*" or text end
    span.lines[#span.lines + 1] = text
    span.bytes = span.bytes + #text
  end
  source.spans[key] = span
  return span
end

---Calls `visit` with the lines of `code`, and those of the functions that it uses through its upvalues, until
---that gives false.
---@param code function
---@param skipped table<any, true> Tables that are not looked into.
---@param visit fun(span: skulk.Span): boolean
function native.visit_spans(code, skipped, visit)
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
      local span = span_of(value)
      is_stopped = span ~= nil and not visit(span)
      if is_stopped then return end

      for index = 1, math.maxinteger do
        local name, upvalue = debug.getupvalue(value, index)
        if not name then break end
        if name ~= "_ENV" then search(upvalue, depth + 1) end
      end
    end
  end

  search(code, 0)
end
