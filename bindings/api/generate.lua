-- Writes each language's declarations of the C API. With --check it only fails if one is stale.
--
--   lua5.4 bindings/api/generate.lua [--check] bindings/api/languages/*.lua
--
-- A language's file gives the `path` to write, and a function that makes its text from description.lua.
package.path = "bindings/api/?.lua;" .. package.path
local api = require "description"

local only_checks = arg[1] == "--check"
local is_any_stale = false

---@param path string
---@return string?
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

for i = only_checks and 2 or 1, #arg do
  local language = dofile(arg[i])
  local wanted = language.generate(api)
  local is_stale = read(language.path) ~= wanted

  if is_stale and only_checks then
    io.stderr:write(language.path, " is not what the headers give; run `make bindings`\n")
    is_any_stale = true
  elseif is_stale then
    local file <close> = assert(io.open(language.path, "wb"))
    assert(file:write(wanted))
    print("  generate " .. language.path)
  end
end
os.exit(not is_any_stale)
