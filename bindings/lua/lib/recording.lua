-- Describes the engine for the start of a recording, and makes a replay's engine from that description, which
-- may be forged. engine/recording.c calls these.
--
-- A replay starts by loading a save, and that runs the files again. So a module keeps what the host answered
-- while its file ran.

---@type skulk.Natives
local native = ...

local pairs = native.pairs

-- A file that asks more often cannot be replayed from a save.
local MOST_ANSWERS <const> = 4096

---One answer: the host's error or nil, and then its results.
---@alias skulk.Answer { n: integer, [integer]: any }

---@class skulk.ModuleDescription
---@field text string|false
---@field file string
---@field requires table<string, true>
---@field is_behaviour? boolean
---@field is_root? boolean
---@field has_run boolean
---@field answers? skulk.Answer[]

---The names of the functions that the host has added. engine/host_calls.c fills it in.
---@type table<string, true>
native.host_names = {}

---While a start is being loaded: the modules that it describes.
---@type table<string, skulk.ModuleDescription>
local restoring = {}

-- Answers

function native.note_answer(...)
  local _, module = native.running_module()
  if not module then return end

  module.answers = module.answers or {}
  if #module.answers < MOST_ANSWERS then table.insert(module.answers, table.pack(...)) end
end

---@param value any
---@return any # A copy that shares no table with it.
local function copy(value)
  if type(value) ~= "table" then return value end

  local result = {}
  for key, item in pairs(value) do
    result[copy(key)] = copy(item)
  end
  return result
end

---@return string? error
---@return any ... The results.
function native.recall_answer()
  local name, module = native.running_module()
  local answers = restoring[name] and restoring[name].answers
  local answer = answers and answers[#(module.answers or {}) + 1]
  if not answer then return "the recording has no answer to this" end

  native.note_answer(table.unpack(answer, 1, answer.n))
  local own = copy(answer)
  return own[1], table.unpack(own, 2, own.n)
end

-- Describing

---@param members table<string, any>
---@return table<string, true>
local function names_of(members)
  local names = {}
  for name in next, members do
    names[name] = true
  end
  return names
end

---@param description table It has the engine's settings, and gets the rest.
---@param types table<string, table<string, function>> The host's, with their methods.
---@return table description
function native.describe_engine(description, types)
  description.sources, description.functions = native.sources, native.host_names
  description.types, description.modules = {}, {}
  for name, methods in next, types do
    description.types[name] = names_of(methods)
  end

  for name, module in next, native.live_modules() do
    description.modules[name] = {
      text = module.text,
      file = native.file_of(name),
      requires = module.requires,
      is_behaviour = module.is_behaviour,
      is_root = module.is_root,
      has_run = module.value ~= nil,
      answers = module.answers,
    }
  end
  return description
end

-- Restoring

---@generic T
---@param value T
---@param wanted string
---@return T
local function expect(value, wanted)
  if type(value) ~= wanted then error("the description of the scripts is damaged", 0) end
  return value
end

---@param described skulk.ModuleDescription
---@return skulk.Module # As the load of a save leaves it: with its text, and without its value.
local function restore_module(described)
  local requires = {}
  for name in next, expect(described.requires, "table") do
    requires[expect(name, "string")] = true
  end

  return {
    text = described.text and expect(described.text, "string") or false,
    requires = requires,
    is_behaviour = described.is_behaviour == true,
    is_root = described.is_root == true,
  }
end

---@param members table
---@param names table Its keys are removed from `members`. The two may be one table.
local function remove_all(members, names)
  for name in next, names_of(names) do
    rawset(members, name, nil)
  end
end

---The caller adds the host's functions and types afterwards.
---@param description table
---@param types table
function native.restore_engine(description, types)
  remove_all(native.host, native.host_names)
  remove_all(native.host_names, native.host_names)
  remove_all(types, types)

  native.sources = {}
  for name, text in next, expect(description.sources, "table") do
    native.sources[expect(name, "string")] = expect(text, "string")
  end

  local live = native.live_modules()
  remove_all(live, live)
  restoring = expect(description.modules, "table")
  for name, described in next, restoring do
    live[expect(name, "string")] = restore_module(expect(described, "table"))
    native.set_file_of(name, expect(described.file, "string"))
  end
end

---The load has run the files that its save needs. The others that had run must not run later, when the game's
---did not.
function native.end_restore()
  for name, described in pairs(restoring) do
    if described.has_run then native.run_saved_module(name, false) end
  end
  restoring = {}
end
