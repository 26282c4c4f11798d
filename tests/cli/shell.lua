-- Runs the built programs as a user would, in folders of their own.
local shell = {}

function shell.quote(word) return "'" .. word:gsub("'", "'\\''") .. "'" end

function shell.read(path)
  local file = assert(io.open(path, "rb"))
  local text = file:read "a"
  file:close()
  return text
end

function shell.write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

local scratch = os.getenv "TMPDIR" or "/tmp"
shell.root = os.getenv "PWD"
shell.build = shell.root .. "/" .. (os.getenv "SKULK_BUILD" or "build")

--- Runs a line in `folder`, with the build on the PATH and no display. Gives { out, err, status }.
--- A pipeline fails if any part of it does.
function shell.run(folder, line)
  local errors = scratch .. "/stderr"
  local script = "cd %s && unset DISPLAY WAYLAND_DISPLAY && PATH=%s:$PATH bash -o pipefail -c %s 2>%s"
  local words = { shell.quote(folder), shell.quote(shell.build), shell.quote(line), shell.quote(errors) }
  local pipe = assert(io.popen(script:format(table.unpack(words))))
  local out = pipe:read "a"
  local _, _, status = pipe:close()
  return { out = out, err = shell.read(errors), status = status }
end

--- The same for a line that must work. Gives what it printed.
function shell.output(folder, line)
  local result = shell.run(folder, line)
  assert(result.status == 0,
    ("`%s` ended with %d:\n%s%s"):format(line, result.status, result.out, result.err))
  return result.out
end

--- A new folder, with a space and an accent in its name, that holds `files`.
function shell.folder(files)
  local folder = shell.output(scratch, "mktemp -d \"$PWD/café XXXXXX\""):gsub("\n", "")
  for name, text in pairs(files or {}) do shell.write(folder .. "/" .. name, text) end
  return folder
end

function shell.assert_holds(text, part)
  assert(text:find(part, 1, true), ("%q does not hold %q"):format(text, part))
end

return shell
