-- Reads files for the library: from the game's own folder or archive under LÖVE, or else from the disk.
local C = require "skulk.library"

local LARGEST_FILE_BYTES = 512 * 2 ^ 20

local files = {}

--- Takes "." and "folder/.." out of a relative path, since LÖVE accepts neither.
---@param path string
---@return string
local function tidy(path)
  local rooted = "/" .. path
  repeat
    local changes
    rooted, changes = rooted:gsub("/%.?/", "/", 1)
    if changes == 0 then
      rooted, changes = rooted:gsub("/[^/.][^/]*/%.%./", "/", 1)
    end
  until changes == 0
  return rooted:sub(2)
end

--- It reads by the file's size, since a device has no end to read up to.
---@param file file*
---@return string? contents, any status
local function read_open_file(file)
  -- A folder opens, and fails at the first read.
  local _, problem = file:read(0)
  if problem then return nil, C.SKULK_IO end

  local size = file:seek "end" or 0
  if size > LARGEST_FILE_BYTES then return nil, C.SKULK_LIMIT end
  if not file:seek "set" then return "" end
  return file:read(size) or ""
end

--- LÖVE's own files, if they could hold this path.
---@param path string
---@return table?
local function filesystem_for(path)
  local love = package.loaded.love
  local is_absolute = path:find "^[/\\]" or path:find "^%a:"
  return not is_absolute and love and love.filesystem or nil
end

--- A number that changes when the file does, or 0 if there is no such file.
---@param path string
---@return any uint64_t
function files.stamp(path)
  local filesystem = filesystem_for(path)
  local home = filesystem and filesystem.getRealDirectory(tidy(path))
  if not home then return C.skulk_file_stamp(path) end

  -- LÖVE's own times are in whole seconds, so the disk is asked. A file in an archive goes by the archive.
  local stamp = C.skulk_file_stamp(home .. "/" .. tidy(path))
  return stamp ~= 0 and stamp or C.skulk_file_stamp(home)
end

--- Gives the whole file; or nil and a skulk_status.
---@param path string
---@return string? contents, any status
function files.read(path)
  local filesystem = filesystem_for(path)
  if filesystem then
    local contents = filesystem.read(tidy(path))
    if contents then return contents end
  end

  local file = io.open(path, "rb")
  if not file then return nil, C.SKULK_NOT_FOUND end
  local contents, status = read_open_file(file)
  file:close()
  return contents, status
end

return files
