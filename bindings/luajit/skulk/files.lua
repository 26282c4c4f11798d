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

--- Gives the whole file; or nil and a skulk_status.
---@param path string
---@return string? contents, any status
function files.read(path)
  local love = package.loaded.love
  local filesystem = love and love.filesystem
  local is_relative = path:sub(1, 1) ~= "/"
  if filesystem and is_relative then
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
