-- A world with scripts of its own in a temporary folder, and a record of its events.
local skulk = require "skulk"

---@class Rig
---@field world table
---@field scripts string The folder of its scripts.
---@field events table[] All that have been collected.
---@field rate number Steps in a second.
---@field allows_errors? boolean Without it, an error event fails the test.
---@field on_event? fun(event: table) Called with each event as it is collected.
local rig = {}
rig.__index = rig

rig.IS_SANITIZED = (os.getenv "SKULK_BUILD" or ""):find "asan" ~= nil

---How many seeds a property test tries: `usual`, or a third of that under ASan, where each takes three times
---as long. SKULK_TEST_EFFORT asks for a multiple of `usual`, in either build.
function rig.seed_count(usual)
  local effort = tonumber(os.getenv "SKULK_TEST_EFFORT")
  if effort then return usual * effort end
  return rig.IS_SANITIZED and (usual + 2) // 3 or usual
end

-- On the first line, so that a script's line numbers are those in the test.
rig.PRELUDE = 'local skulk = require "skulk"; local wait, when, tree = skulk.wait, skulk.when, skulk.tree; '
rig.FIELD = { floors = { skulk.box(0, 0, 100, 100) } }

local folders = 0

---@return string # A new, empty folder.
function rig.folder()
  folders = folders + 1
  local path = ("%s/%d-%d"):format(os.getenv "TMPDIR" or "/tmp", os.time(), folders)
  assert(os.execute(("mkdir -p '%s'"):format(path)))
  return path
end

function rig.write_file(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

function rig.read_file(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

---`scripts` has each module's text by name. One that starts with `{` is the table of a behaviour.
---@param scripts? table<string, string>
---@param options? table More keys for `skulk.world`.
---@return Rig
function rig.new(scripts, options)
  local self = setmetatable({ events = {}, rate = 60 }, rig)
  local scene = { level = rig.FIELD }
  for key, value in pairs(options or {}) do
    scene[key] = value
  end
  scene.scripts = scene.scripts or rig.folder()
  self.scripts = scene.scripts
  for name, text in pairs(scripts or {}) do
    self:write(name, text)
  end
  self.world = skulk.world(scene)
  return self
end

---A world with one agent of one behaviour, which is called "it".
---@param behaviour string
---@param spawn? table The agent's fields.
---@param options? table
---@return Rig rig
---@return table agent
function rig.one(behaviour, spawn, options)
  local self = rig.new({ it = behaviour }, options)
  return self, self:spawn("it", spawn)
end

---Writes or replaces the script `name`, with the prelude before it.
function rig:write(name, text)
  if text:find "^%s*{" then text = "return skulk.behaviour " .. text end
  rig.write_file(("%s/%s.lua"):format(self.scripts, name), rig.PRELUDE .. text)
end

---Spawns an agent at (50, 50), unless `fields` has an `at`. With `at = false` it has no body.
function rig:spawn(behaviour, fields)
  local spawn = { behaviour = behaviour, at = { 50, 50 } }
  for key, value in pairs(fields or {}) do
    spawn[key] = value
  end
  spawn.at = spawn.at or nil
  return self.world:spawn(spawn)
end

---Spawns a body that stands just where it is put.
function rig:player(x, y, tag)
  return self.world:spawn { at = { x, y }, tag = tag or "Player", driven = true }
end

---Moves the world's events into `events`.
function rig:collect()
  for _, event in ipairs(self.world:events()) do
    self.events[#self.events + 1] = event
    if self.on_event then self.on_event(event) end
    if event.kind == "error" and not self.allows_errors then
      error("unexpected error event: " .. event.message, 0)
    end
  end
end

function rig:step(count)
  for _ = 1, count or 1 do
    self.world:step(1 / self.rate)
    self:collect()
  end
  return self
end

function rig:play(seconds) return self:step(math.floor(seconds * self.rate + 0.5)) end

---Steps until `done()`, and gives how long that took.
function rig:play_until(done, most_seconds)
  local start = self.world.time
  while not done() do
    assert(self.world.time - start < (most_seconds or 30), "it never happened")
    self:step()
  end
  return self.world.time - start
end

---Gives the events of a kind so far. With `name`, only those that have it, or that go to that state.
function rig:of(kind, name)
  self:collect()
  local found = {}
  for _, event in ipairs(self.events) do
    local has_name = not name or event.name == name or event.to == name
    if event.kind == kind and has_name then found[#found + 1] = event end
  end
  return found
end

---Gives one key of each event of a kind, joined by spaces.
function rig:joined(kind, key)
  local words = {}
  for index, event in ipairs(self:of(kind)) do
    words[index] = event[key]
  end
  return table.concat(words, " ")
end

function rig:log() return self:joined("log", "message") end
function rig:states() return self:joined("state", "to") end

---Steps, expects just one error, and gives its message.
function rig:fault(steps)
  self.allows_errors = true
  local errors = self:step(steps):of "error"
  assert(#errors == 1, ("%d errors: %s"):format(#errors, self:joined("error", "message")))
  return errors[1].message
end

---Fails unless `text` holds each of the other arguments, as plain text.
function rig.contains(text, ...)
  for _, part in ipairs { ... } do
    if not tostring(text):find(part, 1, true) then error(("%q does not hold %q"):format(text, part), 2) end
  end
end

---Fails unless `run` raises an error that holds each of the other arguments.
function rig.raises(run, ...)
  local ok, message = pcall(run)
  if ok then error("no error was raised", 2) end
  rig.contains(message, ...)
end

return rig
