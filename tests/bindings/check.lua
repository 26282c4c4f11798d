-- Plays cases.lua through one binding, and judges the results. It needs `make` to have run.
--
--   lua5.4 tests/bindings/check.lua [--typed] COMMAND
--
-- COMMAND is the binding's runner. It starts in a scratch folder that has the files of ./files and the
-- shipped behaviours, so its paths must be absolute. It gets the name of a JSON file, which lists cases of
-- `steps`:
--
--   { "on": "hero", "call": "push", "with": [[6, 2], 1], "times": 1, "shows": true }
--
-- In place of "call" there may be "get" or "set", for a field. "as" names the result for later steps, in
-- which "$name" stands for it. Each case starts with these objects:
--
--   skulk                    The module.
--   files                    Its `write(path, text)` writes a file.
--   nan
--   echo, fail               Host functions: one returns all its arguments, and one throws "no dice".
--   step_world, close_world  Host functions that step the object `world` by 0, and close it.
--   give_hall                A source of pieces, which gives the object `hall`.
--
-- For each step the runner prints one line of JSON: { "ok": false, "fails": message }, or { "ok": true },
-- with the result as "gives" if the step "shows". Results are in Lua's spelling. A point is [x, y, z]; an
-- agent is { "agent": id }, and an obstacle, an edit or a request likewise; a handle is { "handle": [type,
-- id] }; a path has its "points"; `bounds` gives [low, high]; a hash is 16 hexadecimal digits. A refused load
-- or reload fails.
local json = require "dkjson"
local cases = require "tests.bindings.cases"
local shell = require "tests.embed.shell"
local steps = require "tests.bindings.steps"

-- Walls grow by 99.1% of a radius, and no radius here is above 1.
local TOLERANCE = 0.01

local is_typed = arg[1] == "--typed"
local command = assert(arg[is_typed and 2 or 1], "usage: check.lua [--typed] COMMAND")
local root = shell.lines("pwd")[1]
local build = root .. "/" .. (os.getenv "SKULK_BUILD" or "build")

-- Running

local function export(value)
  if type(value) ~= "table" then return value end
  if value.special == "nil" then return json.null end

  local copy = {}
  for key, item in pairs(value) do
    copy[key] = export(item)
  end
  return copy
end

local function export_step(step)
  local object, verb, name = steps.parse(step)
  local shows = step.gives ~= nil or step.has ~= nil or step.gone ~= nil or name == "hash"
  local with = export { table.unpack(step, 2) }
  return { on = object, [verb] = name, with = with, as = step.as, times = step.times or 1, shows = shows }
end

--- The cases as the runner gets them, and all their steps in one list.
local function choose_steps()
  local exported, chosen = {}, {}
  for i, case in ipairs(cases) do
    exported[i] = { name = case.name, steps = {} }
    for number, step in ipairs(case.steps) do
      if not (is_typed and step.untyped) then
        table.insert(exported[i].steps, export_step(step))
        table.insert(chosen, { case = case.name, number = number, step = step })
      end
    end
  end
  return exported, chosen
end

local exported, chosen = choose_steps()

--- Runs a command in a fresh scratch folder, and gives its output.
local function run_in_scratch(line)
  local folder = shell.lines("mktemp -d")[1]
  shell.run("cp scripts/*.lua tests/bindings/files/* %s", folder)
  shell.write(folder .. "/cases.json", json.encode(exported))
  local succeeded, output = shell.try("cd %s; timeout 120 sh -c %s", folder, line .. " cases.json")
  shell.run("rm -r %s", folder)
  assert(succeeded, ("%s failed, after:\n%s"):format(line, output:sub(-2000)))
  return output
end

local function outcomes_of(runner)
  local outcomes = {}
  for line in run_in_scratch(runner):gmatch "[^\n]+" do
    table.insert(outcomes, json.decode(line) or error("the runner has printed: " .. line))
  end
  assert(#outcomes == #chosen, ("the runner has played %d steps of %d"):format(#outcomes, #chosen))
  return outcomes
end

local function hash_from_c()
  local quote = shell.quote
  local includes = require("tests.embed.abi").includes:gsub("%-I", "-I" .. quote(root) .. "/")
  local compile = ("cc %s %s %s -o scene"):format(
    includes,
    quote(root .. "/tests/bindings/scene.c"),
    quote(build .. "/libskulk.so")
  )
  return run_in_scratch(("%s && LD_LIBRARY_PATH=%s ./scene"):format(compile, quote(build)))
end

local scene_hash = hash_from_c()
local from_lua = outcomes_of(
  ("LUA_CPATH=%s lua5.4 %s"):format(
    shell.quote(build .. "/?.so"),
    shell.quote(root .. "/tests/bindings/runner.lua")
  )
)
local outcomes = outcomes_of(command)

-- Judging

local function mentions(text, words) return type(text) == "string" and text:find(words, 1, true) ~= nil end

local function matches(found, wanted)
  if type(wanted) == "number" then return type(found) == "number" and math.abs(found - wanted) < TOLERANCE end
  if type(wanted) ~= "table" then return found == wanted end
  if wanted.special == "nil" then return found == nil end
  if wanted.special == "mentions" then return mentions(found, wanted.text) end
  if wanted.special == "hash from C" then return found == scene_hash end

  if type(found) ~= "table" or #found ~= #wanted then return false end
  for key, item in pairs(wanted) do
    if not matches(found[key], item) then return false end
  end
  return true
end

local function holds_in_order(list, wanted)
  local found = 0
  for _, item in ipairs(list or {}) do
    if found < #wanted and matches(item, wanted[found + 1]) then found = found + 1 end
  end
  return found == #wanted
end

--- What a step should have done, if it has done something else.
local function unmet_expectation(step, outcome, outcome_in_lua)
  if step.fails then return not mentions(outcome.fails, step.fails) and "a failure with: " .. step.fails end
  if step.gone then return outcome.gives ~= false and not mentions(outcome.fails, "removed") and "gone" end
  if not outcome.ok then return "success" end
  if step.has and not holds_in_order(outcome.gives, step.has) then return json.encode(step.has) end
  if step.gives ~= nil and not matches(outcome.gives, step.gives) then return json.encode(step.gives) end
  if step[1] == "world:hash" and outcome.gives ~= outcome_in_lua.gives then return outcome_in_lua.gives end
end

local failures = 0
for i, played in ipairs(chosen) do
  local expected = unmet_expectation(played.step, outcomes[i], from_lua[i])
  if expected then
    failures = failures + 1
    print(("%s: step %d, %s"):format(played.case, played.number, played.step[1]))
    print(("  expected %s\n  found %s"):format(expected, json.encode(outcomes[i])))
  end
end
print(
  ("%d cases, %d steps, %d failed. The scene's hash from C is %s."):format(
    #cases,
    #chosen,
    failures,
    scene_hash
  )
)
os.exit(failures == 0)
