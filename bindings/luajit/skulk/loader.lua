-- Finds Skulk's library, and opens it.
local ffi = require "ffi"

ffi.cdef [[
void *dlopen(const char *, int);
void *dlsym(void *, const char *);
int dlclose(void *);
]]

local FILE_NAMES = {
  Windows = { "skulk.dll", "libskulk.dll" },
  OSX = { "libskulk.dylib", "libskulk.0.dylib" },
}
local file_names = FILE_NAMES[ffi.os] or { "libskulk.so.0", "libskulk.so" }

--- Where to look for the library, in order. Each ends in a slash, or is empty.
---@return string[]
local function candidate_folders()
  local folders = {}
  local own_folder = debug.getinfo(1, "S").source:match "^@(.*[/\\])"

  -- A game may bring it beside this file, in its own folder, or beside its archive or its program.
  local love = package.loaded.love
  if love and love.filesystem then
    local game, base = love.filesystem.getSource(), love.filesystem.getSourceBaseDirectory()
    folders = { game .. "/" .. (own_folder or ""), game .. "/", base .. "/" }
    if ffi.os == "OSX" then table.insert(folders, base .. "/../Frameworks/") end
  end
  table.insert(folders, own_folder)

  -- If this file has been installed, the library is under the same prefix.
  local prefix = own_folder and own_folder:match "^(.*)/share/lua/5%.1/skulk/$"
  if prefix then table.insert(folders, prefix .. "/lib/") end

  -- A bare name leaves the search to the system.
  table.insert(folders, "")
  return folders
end

---@return string[]
local function candidate_paths()
  local chosen = os.getenv "SKULK_LIBRARY"
  if chosen then return { chosen } end

  local paths = {}
  for _, folder in ipairs(candidate_folders()) do
    for _, name in ipairs(file_names) do
      table.insert(paths, folder .. name)
    end
  end
  return paths
end

--- A distribution may build Skulk on the system's Lua 5.4, whose names LuaJIT has too. Such a library alone
--- is opened again, so that it looks among its own dependencies first.
---@param path string
local function keep_system_lua_apart(path)
  local RTLD_NOW, RTLD_DEEPBIND = 2, 8
  local library = ffi.C.dlopen(path, RTLD_NOW)
  if library == nil or ffi.C.dlsym(library, "skulk_lua_newstate") ~= nil then return end

  ffi.C.dlclose(library)
  ffi.C.dlopen(path, RTLD_NOW + RTLD_DEEPBIND)
end

--- Gives the library's namespace.
---@return any
return function()
  local reasons = {}
  for _, path in ipairs(candidate_paths()) do
    if ffi.os == "Linux" then keep_system_lua_apart(path) end
    local is_open, library = pcall(ffi.load, path)
    if is_open then return library end
    table.insert(reasons, library)
  end

  local listed = table.concat(reasons, "\n  ")
  error("cannot open Skulk's library; install it, or set SKULK_LIBRARY:\n  " .. listed, 0)
end
