-- The ways in which the library calls back into Lua: to read and watch files, to run a host's function, and
-- to find a piece.
--
-- LuaJIT has room for few callbacks, so all worlds share these. The `user` pointer of a call is a number
-- that says which data is meant. No Lua error may pass through the library, so each catches its own.
local ffi = require "ffi"
local C = require "skulk.library"
local files = require "skulk.files"
local values = require "skulk.values"

-- A host's function may call the library, which may call back again. LuaJIT allows that only from code that
-- it has not compiled.
jit.off(true, true)

---@class skulk.FileSource
---@field path string? A file that is not on the disk.
---@field text string? What that file holds.

---@class skulk.HostFunction
---@field context skulk.Context
---@field call function
---@field anchor any Keeps the last call's results, or its error, from the collector.

local callbacks = {}

---@type table<number, any>
local data_by_number = setmetatable({}, { __mode = "v" })
local last_number = 0

--- Gives the `user` pointer by which a callback finds `data`. The caller must keep `data` from the collector.
---@param data skulk.FileSource|skulk.HostFunction|{ find: fun(name: string): any }
---@return any pointer
function callbacks.register(data)
  last_number = last_number + 1
  data_by_number[last_number] = data
  return ffi.cast("void *", last_number)
end

---@param user any A pointer from `register`.
---@return any
local function data_of(user) return data_by_number[tonumber(ffi.cast("uintptr_t", user))] end

---@param source skulk.FileSource?
---@param path string
---@return string? contents, integer? status
local function read(source, path)
  if source and path == source.path then return source.text end
  return files.read(path)
end

-- The library is lent the contents of one file at a time, and this is their allocator. It never frees them
-- itself, since its `free` need not be the game's.
local end_loan = ffi.cast("void *(*)(void *, void *, size_t)", function() callbacks.lent_contents = nil end)

--- The `read` of a skulk_files. Its data is a skulk.FileSource.
callbacks.read_file = ffi.cast("int (*)(void *, const char *, skulk_bytes *)", function(user, path, out)
  local succeeded, contents, status = pcall(read, data_of(user), ffi.string(path))
  if not succeeded then return C.SKULK_NO_MEMORY end
  if not contents then return status end

  callbacks.lent_contents = contents
  out.data, out.size = ffi.cast("void *", contents), #contents
  out.allocator.reallocate = end_loan
  return C.SKULK_OK
end)

--- The function for skulk_scripts_set_stamps. Its data is a skulk.FileSource.
callbacks.stamp_file = ffi.cast("uint64_t (*)(void *, const char *)", function(_, path)
  local succeeded, stamp = pcall(files.stamp, ffi.string(path))
  return succeeded and stamp or 0
end)

--- Hands all that a host's function has returned to the library.
---@param host_function skulk.HostFunction
---@param call any skulk_host_call
---@param ... any
local function set_results(host_function, call, ...)
  local count = select("#", ...)
  local results = { ... }

  -- There is always a first value, which is nil if nothing was returned.
  local array = ffi.new("skulk_value[?]", count + 1) --[[@as any]]
  for i = 1, count do
    results[i] = values.to_c(host_function.context, results[i])
    array[i - 1] = results[i]
  end

  host_function.anchor = { results, array }
  call.result = array[0]
  call.more = array + 1
  call.more_count = math.max(count - 1, 0)
end

---@param host_function skulk.HostFunction
---@param call any skulk_host_call
local function run_host_function(host_function, call)
  local count = tonumber(call.count)
  local arguments = {}
  for i = 1, count do
    arguments[i] = values.from_c(host_function.context, call.arguments[i - 1])
  end
  set_results(host_function, call, host_function.call(unpack(arguments, 1, count)))
end

--- The function behind each name in a world's `host`. Its data is a skulk.HostFunction.
callbacks.call_host = ffi.cast("void (*)(skulk_host_call *)", function(call)
  local host_function = data_of(call.user)
  local succeeded, message = pcall(run_host_function, host_function, call)
  if succeeded then return end

  host_function.anchor = type(message) == "string" and message or "an error that is no string"
  call.error = host_function.anchor
end)

--- A skulk_piece_source. Its data has a `find`, which gives a skulk_piece or nil.
callbacks.find_piece = ffi.cast("skulk_piece *(*)(void *, const char *)", function(user, name)
  local succeeded, piece = pcall(data_of(user).find, ffi.string(name))
  return succeeded and piece or nil
end)

return callbacks
