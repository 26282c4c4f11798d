-- Runs commands, for the tests of packages and hosts.
local basics = require "tests.cli.shell"

local shell = { quote = basics.quote, read = basics.read }

shell.scratch = os.getenv "TMPDIR" or "/tmp"

--- Each %s stands for one quoted word. Gives whether the command succeeded, and all that it printed.
function shell.try(command, ...)
  local words = { ... }
  for i, word in ipairs(words) do words[i] = shell.quote(word) end
  local pipe = assert(io.popen("exec 2>&1; set -e; " .. command:format(table.unpack(words))))
  local output = pipe:read "a"
  return pipe:close() == true, output
end

function shell.run(command, ...)
  local succeeded, output = shell.try(command, ...)
  if not succeeded then error(("%s\n%s"):format(command, output:sub(-4000)), 2) end
  return output
end

function shell.lines(command, ...)
  local lines = {}
  for line in shell.run(command, ...):gmatch "[^\n]+" do lines[#lines + 1] = line end
  return lines
end

--- Whether the plain build has Skulk's own Lua in it.
function shell.has_own_lua() return (shell.try "nm -D build/libskulk.so | grep -q 'T skulk_lua_newstate'") end

function shell.write(path, text)
  basics.write(path, text)
  return path
end

return shell
