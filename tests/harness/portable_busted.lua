-- As much of busted as the Lua tests use, for the platforms that it is not installed on. It runs the file
-- that is its argument, and prints TAP. A test that asks for a shell is skipped.
package.path = "./?.lua"

-- Assertions

local function are_same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in pairs(a) do
    if not are_same(value, b[key]) then return false end
  end
  for key in pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

local function show(value, depth)
  if type(value) ~= "table" or depth > 3 then return tostring(value) end
  local parts = {}
  for key, item in pairs(value) do table.insert(parts, ("%s = %s"):format(key, show(item, depth + 1))) end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

local checks = {
  equal = function(wanted, found) return wanted == found end,
  same = are_same,
  near = function(wanted, found, slack) return math.abs(wanted - found) <= slack end,
  matches = function(pattern, text, start, is_plain)
    return tostring(text):find(pattern, tonumber(start), is_plain) ~= nil
  end,
  ["true"] = function(value) return value == true end,
  ["false"] = function(value) return value == false end,
  ["nil"] = function(value) return value == nil end,
  truthy = function(value) return not not value end,
  falsy = function(value) return not value end,
  error = function(run) return not pcall(run) end,
  error_matches = function(run, pattern, start, is_plain)
    local has_run, problem = pcall(run)
    return not has_run and tostring(problem):find(pattern, tonumber(start), is_plain) ~= nil
  end,
}

---Gives what `assert` is after some of its words, as in `assert.is_not_nil` or `assert.no.matches`.
local function asserter(words, plain_assert)
  local function call(_, ...)
    if words == "" then return plain_assert(...) end

    local is_negated = words:find "_not?_" ~= nil
    local check = checks[words:match "%a+_%a+$"] or checks[words:match "%a+$"]
    if not check then error("there is no assert" .. words, 2) end
    if check(...) == is_negated then error(("assert%s fails for %s"):format(words, show({ ... }, 0)), 2) end
  end
  local function add_word(_, word) return asserter(words .. "_" .. word, plain_assert) end
  return setmetatable({}, { __call = call, __index = add_word })
end

-- Tests

local count, failures = 0, 0
local groups = { { name = "" } }
local skip_reason

local function test(name, run)
  for depth = #groups, 2, -1 do name = groups[depth].name .. " " .. name end
  count = count + 1
  skip_reason = nil

  local has_passed, problem = xpcall(function()
    for _, group in ipairs(groups) do
      if group.before_each then group.before_each() end
    end
    run()
  end, debug.traceback)

  if has_passed or skip_reason then
    print(("ok %d - %s%s"):format(count, name, skip_reason and " # SKIP " .. skip_reason or ""))
  else
    failures = failures + 1
    print(("not ok %d - %s\n# %s"):format(count, name, (tostring(problem):gsub("\n", "\n# "))))
  end
end

-- What the tests ask of the system

local function skip_for_shell()
  skip_reason = "it needs a shell"
  error(skip_reason)
end

local function execute(command)
  require("test_system").make_folder(command:match "^mkdir %-p '([^']*)'$" or skip_for_shell())
  return true
end

-- On Windows, a rename does not replace a file.
local plain_rename = os.rename
local function rename(from, to) return plain_rename(from, to) or os.remove(to) and plain_rename(from, to) end

-- Nor does `io.open` take UTF-8 there.
local rig = require "tests.lua.rig"
local plain_write_file = rig.write_file
function rig.write_file(path, text)
  local write = path:find "[\128-\255]" and require("test_system").write_file or plain_write_file
  write(path, text)
end

rawset(io, "popen", skip_for_shell)
rawset(os, "execute", execute)
rawset(os, "rename", rename)

-- The file

local environment = setmetatable({
  assert = asserter("", assert),
  test = test,
  pending = function(reason) skip_reason = reason end,
  before_each = function(run) groups[#groups].before_each = run end,
  describe = function(name, run)
    table.insert(groups, { name = name })
    skip_reason = nil
    local has_run, problem = pcall(run)
    if not has_run and not skip_reason then error(problem, 0) end
    if not has_run then test("from here on", skip_for_shell) end
    table.remove(groups)
  end,
}, { __index = _G })

-- The tests' helpers use these assertions too.
rawset(_G, "assert", environment.assert)

assert(loadfile(arg[1], "t", environment))()
print("1.." .. count)
if failures > 0 or count == 0 then error(("%d of %d tests failed"):format(failures, count), 0) end
