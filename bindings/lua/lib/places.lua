-- Finds where things stand in the scripts' text, for messages and diagrams.

---@type skulk.Natives
local native = ...

---@class skulk.Place
---@field file string
---@field line integer

---@class skulk.Text
---@field text string
---@field lines? string[]
---@field keys? table<string, integer[]> The lines on which each name stands before an `=`.

---The newest text of each file, by the name that errors give it.
---@type table<string, skulk.Text>
local texts = {}

---@param file string
---@param text string
function native.note_text(file, text)
  if not texts[file] or texts[file].text ~= text then texts[file] = { text = text } end
end

---@param file string
---@return string[]
local function lines_of(file)
  local known = texts[file]
  if not known then return {} end
  if not known.lines then
    local lines = {}
    for line in (known.text:gsub("\r\n?", "\n") .. "\n"):gmatch "([^\n]*)\n" do
      lines[#lines + 1] = line
    end
    known.lines = lines
  end
  return known.lines
end

---@param file string
---@return table<string, integer[]>
local function keys_of(file)
  local known = texts[file]
  if not known or known.keys then return known and known.keys or {} end
  local keys = {}
  for line, text in ipairs(lines_of(file)) do
    for _, pattern in ipairs { "%f[%w_]([%w_]+)%s*=%f[^=]", "%[[\"']([^\"']*)[\"']%]%s*=%f[^=]" } do
      for key in text:gmatch(pattern) do
        keys[key] = keys[key] or {}
        table.insert(keys[key], line)
      end
    end
  end
  known.keys = keys
  return keys
end

---Tables do not know their lines, so this looks for `key =` in the text, from `near` on and then before it.
---@param near skulk.Place
---@param key any
---@return skulk.Place
function native.locate(near, key)
  local lines = keys_of(near.file)[key]
  if not lines then return near end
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
---@return skulk.Place?, integer? last_line
function native.place_of(code)
  local info = debug.getinfo(code, "S")
  if info.source:find "^@" then
    return { file = info.source:sub(2), line = info.linedefined }, info.lastlinedefined
  end
end

---Calls `visit` with each line of `code`, and of the functions that it uses through its upvalues, until that
---gives false.
---@param code function
---@param skipped table<any, true> Tables that are not looked into.
---@param visit fun(text: string, place: skulk.Place, line: integer): boolean
function native.visit_lines(code, skipped, visit)
  local seen, goes_on = {}, true
  local function look(value, depth)
    if not goes_on or seen[value] or depth > 12 or skipped[value] then return end
    if type(value) == "table" then
      seen[value] = true
      -- Only lists, which is where trees keep their nodes.
      for index = 1, math.min(rawlen(value), 256) do
        look(rawget(value, index), depth + 1)
      end
    elseif type(value) == "function" then
      seen[value] = true
      local place, last = native.place_of(value)
      if place then
        local lines = lines_of(place.file)
        for line = place.line, math.min(last or 0, #lines) do
          local text = lines[line] or ""
          goes_on = visit(line == place.line and text:match "function.*" or text, place, line)
          if not goes_on then return end
        end
      end
      for index = 1, debug.getinfo(value, "u").nups do
        local name, used = debug.getupvalue(value, index)
        if name ~= "_ENV" then look(used, depth + 1) end
      end
    end
  end
  look(code, 0)
end
