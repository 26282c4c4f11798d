-- Finds the file of a module or a behaviour by its name, and makes the scripts' `package`.

---@type skulk.Natives
local native = ...

local LONGEST_NAME <const> = 255

-- Where every name is looked for, whatever a script makes of `package.path`.
local FIXED_PATH <const> = "?.lua;?/init.lua"

-- Scripts get the separator of folders that works everywhere. modules.lua adds `loaded`.
local package = { path = FIXED_PATH, cpath = "", config = "/\n;\n?\n!\n-\n", preload = {} }
native.globals.package, native.libraries.package = package, package

---The texts that the host has given in place of files, by name. engine/host_calls.c fills it in.
---@type table<string, string>
native.sources = {}

---The file in which each name was last found.
---@type table<string, string>
local found_files = {}

---@param name string
---@return string # The file that messages name.
function native.file_of(name) return found_files[name] or name:gsub("%.", "/") .. ".lua" end

---@param name string
---@param file string
function native.set_file_of(name, file) found_files[name] = file end

---@param path string A module's name, or a file's.
---@return boolean
local function is_inside_folder(path)
  local is_absolute_or_hidden = path:find "^[./\\]"
  local has_drive_or_zero = path:find "[:\0]"
  local goes_up = path:find("..", 1, true)
  return not (path == "" or is_absolute_or_hidden or has_drive_or_zero or goes_up)
end

---@param name string
---@return string[] # The files that may hold it, each once.
local function list_candidates(name)
  local path = rawget(package, "path")
  path = type(path) == "string" and FIXED_PATH .. ";" .. path or FIXED_PATH
  local stem = { ["?"] = name:gsub("%.", "/") }

  local files, is_listed = {}, {}
  for template in path:gmatch "[^;]+" do
    local file = template:gsub("^%./", ""):gsub("%?", stem)
    if not is_listed[file] and is_inside_folder(file) then table.insert(files, file) end
    is_listed[file] = true
  end
  return files
end

---@param name string
---@return string? text
---@return string? why_not
---@return boolean? is_missing
function native.read_text(name)
  if native.sources[name] then return native.sources[name] end
  if #name > LONGEST_NAME or not is_inside_folder(name) then
    return nil, "a script is named by its path inside the folder", true
  end

  local why_missing
  for _, file in ipairs(list_candidates(name)) do
    local text, why_not, is_missing = native.read_file(file)
    if text then found_files[name] = file end
    if not is_missing then return text, why_not end
    why_missing = why_missing or why_not
  end
  return nil, why_missing, true
end

---@param name string One that is missing.
---@return string # A guess at what was meant, to add to a message; or "".
local function guess_meaning(name)
  local names, wanted = native.sorted_keys(native.sources), name:gsub("%.[Ll][Uu][Aa]$", "")
  for stem, extension in native.list_folder():gmatch "([^\n]*)(%.[Ll][Uu][Aa])\n" do
    if extension == ".lua" then
      table.insert(names, stem)
    elseif stem:lower() == wanted:lower() then
      return (' (rename "%s%s" to "%s.lua")'):format(stem, extension, wanted)
    end
  end

  table.sort(names)
  return native.suggest(wanted, names)
end

---@param kind "module"|"behaviour"
---@param name string
---@param why string?
---@return string
function native.explain_missing(kind, name, why)
  return ('there is no %s "%s"%s: %s'):format(kind, name, guess_meaning(name), why)
end
