-- `require`, and reloading. A reload runs the changed files and all that depend on them on the side, and
-- swaps them in only if every one is good. Files that have no dependents in common are reloaded apart, so
-- that a typo in one enemy does not hold up another.

---@type skulk.Natives
local native = ...

local pairs, skulk = native.pairs, native.skulk

local READ_WORK = 5000 -- Instructions that take as long as looking for a file.

---@class skulk.Module
---@field text string
---@field value any Nil from a load until the file is needed, and run, again.
---@field requires table<string, true>
---@field is_behaviour? boolean The world has it as a behaviour.
---@field is_root? boolean Running code has required it, so no file does.

---@type table<string, skulk.Module>
local running = {}

---A reload that is under way.
---@class skulk.Staging
---@field texts table<string, string|false> False for a file that is gone.
---@field stale table<string, true> The modules that are outdated.
---@field fresh table<string, skulk.Module> Those that have been run again.

---@type skulk.Staging?
local staging

---The modules whose files are running, innermost last.
---@type { name: string, module: skulk.Module }[]
local loading = {}

native.sources, native.host = {}, {}

skulk.host = setmetatable(native.host, {
  __index = function(host, name)
    local hint = native.suggest(tostring(name), native.sorted_keys(host))
    error(('the host has no function "%s"%s'):format(tostring(name), hint), 2)
  end,
})

---@param name string
local function file_of(name) return (name:gsub("%.", "/")) .. ".lua" end

---@param name string
---@return string? text
---@return string? why_not
---@return boolean? is_missing
local function read(name)
  if native.sources[name] then return native.sources[name] end
  local leaves_folder = name:find "^[./\\]" or name:find("..", 1, true) or name:find "[:\0]"
  if name == "" or #name > 255 or leaves_folder then
    return nil, "a script is named by its path inside the folder", true
  end
  return native.read_file(file_of(name))
end

local function explain_missing(kind, name, why)
  local names = native.sorted_keys(native.sources)
  for stem in native.list_folder():gmatch "([^\n]*)%.[Ll][Uu][Aa]\n" do
    table.insert(names, stem)
  end
  table.sort(names)
  return ('there is no %s "%s"%s: %s'):format(kind, name, native.suggest(name:gsub("%.lua$", ""), names), why)
end

---@param name string
---@param text string
---@return skulk.Module
local function run(name, text)
  local file, module = file_of(name), { text = text, requires = {} }
  for depth, outer in ipairs(loading) do
    if outer.name == name then
      local circle = {}
      for at = depth, #loading do
        table.insert(circle, loading[at].name)
      end
      error(("files require each other in a circle: %s -> %s"):format(table.concat(circle, " -> "), name), 0)
    end
  end
  native.note_text(file, text)
  local chunk = native.compile(text, file)
  local depth = #loading + 1
  local _ <close> = setmetatable({}, { __close = function() loading[depth] = nil end })
  loading[depth] = { name = name, module = module }
  local ok, value = native.call_with_own_random(name, native.metered_pcall, chunk, name)
  if not ok then error(value, 0) end
  -- As does an empty file, which is what an editor leaves halfway through a save.
  if value == nil then error(file .. ":1: the file returns nothing", 0) end
  module.value = value
  return module
end

---The module as it is to be from now on, run if need be.
---@param name string
---@return skulk.Module? module
---@return string? why_not If its file is missing.
local function obtain(name)
  local module = staging and staging.fresh[name] or not (staging and staging.stale[name]) and running[name]
  if module and module.value == nil then
    local fresh = run(name, module.text)
    fresh.is_behaviour, fresh.is_root = module.is_behaviour, module.is_root
    module, running[name] = fresh, fresh
  end
  if module then return module end
  local text, why, is_missing = staging and staging.texts[name], nil, nil
  if not text then
    text, why, is_missing = read(name)
  end
  if not text then return nil, is_missing and why or error(why, 0) end
  module = run(name, text);
  (staging and staging.fresh or running)[name] = module
  return module
end

local function require_module(name)
  local module, why = obtain(name)
  if not module then error(explain_missing("module", name, why), 0) end
  local user = #loading > 0 and loading[#loading].module or running[native.running_behaviour()]
  if user then user.requires[name] = true end
  module.is_root = module.is_root or #loading == 0
  return module.value
end

native.globals.require = native.as_c_function(function(name)
  if type(name) ~= "string" then error(("require takes a name, not a %s"):format(type(name)), 0) end
  if name == "skulk" then return skulk end
  if name == "skulk.tree" then return skulk.tree end
  -- On a meter of its own, so that an agent that runs out of budget cannot leave a file half loaded.
  local ok, value, work = native.metered_pcall(require_module, name)
  if ok then return value end
  native.charge(work + READ_WORK)
  error(value, 0)
end)

---It has a budget of its own, and one that runs out is blamed on the file.
---@param name string
---@param module skulk.Module
---@return table
local function describe(name, module)
  local ok, description = native.metered_pcall(native.describe, name, module.value, file_of(name))
  if ok then return description end
  error(description:find "^[^\n]-:%d+: " and description or file_of(name) .. ":1: " .. description, 0)
end

---@param name string
---@return string? problem
---@return boolean? is_missing
function native.load_behaviour(name)
  -- A host function can spawn in the middle of a reload, and that behaviour is not part of it.
  local interrupted = staging
  local _ <close> = setmetatable({}, { __close = function() staging = interrupted end })
  staging = nil
  local is_missing = false
  local ok, problem = native.metered_pcall(function()
    local module, why = obtain(name)
    is_missing = not module
    if not module then error(explain_missing("behaviour", name, why), 0) end
    native.define { describe(name, module) }
    module.is_behaviour = true
  end)
  if ok then return nil end
  -- No agent runs it, so the next spawn is to read the file afresh.
  local is_needed = false
  for _, module in pairs(running) do
    is_needed = is_needed or module.requires[name] ~= nil
  end
  if not is_needed then running[name] = nil end
  return problem, is_missing
end

---@type table<string, skulk.Module>?
local before_load

---Drops all that the files have made, and keeps their texts: loading a save reads no edits.
function native.begin_load()
  local kept = {}
  for name, old in next, running do
    kept[name] = {
      text = old.text,
      requires = old.requires,
      is_behaviour = old.is_behaviour,
      is_root = old.is_root,
    }
  end
  before_load, running = running, kept
end

---@param is_loaded boolean
function native.end_load(is_loaded)
  running, before_load = not is_loaded and before_load or running, nil
end

---@return table<string, string[]> # The modules that require each.
local function find_users()
  local users = {}
  for name, module in pairs(running) do
    for needed in next, module.requires do
      users[needed] = users[needed] or {}
      table.insert(users[needed], name)
    end
  end
  return users
end

---Adds `name`, and all that depend on it, to `stale`.
local function outdate(name, users, stale)
  if stale[name] then return stale end
  stale[name] = true
  for _, user in ipairs(users[name] or {}) do
    outdate(user, users, stale)
  end
  return stale
end

---Splits the changed files, whose new texts are false if they are gone, into groups that outdate nothing in
---common.
---@param changed table<string, string|false>
---@return table<string, string|false>[]
local function group(changed)
  -- A forest in which the modules that one change outdates have one root.
  local users, parents = find_users(), {}
  local function root_of(name)
    if not parents[name] then return name end
    parents[name] = root_of(parents[name])
    return parents[name]
  end
  for name in pairs(changed) do
    for other in next, outdate(name, users, {}) do
      if root_of(other) ~= root_of(name) then parents[root_of(other)] = root_of(name) end
    end
  end
  local groups, by_root = {}, {}
  for name, text in pairs(changed) do
    if not by_root[root_of(name)] then
      groups[#groups + 1] = {}
      by_root[root_of(name)] = groups[#groups]
    end
    by_root[root_of(name)][name] = text
  end
  return groups
end

---Runs and checks one group, and swaps it in.
local function swap(changed)
  local stage, users = { texts = {}, stale = {}, fresh = {} }, find_users()
  for name in pairs(changed) do
    outdate(name, users, stage.stale)
  end
  for name in pairs(stage.stale) do
    stage.texts[name] = changed[name] == nil and running[name].text or changed[name]
  end
  local _ <close> = setmetatable({}, { __close = function() staging = nil end })
  staging = stage
  local descriptions, files = {}, {}
  for name in pairs(stage.stale) do
    local old = running[name]
    if old and (old.is_behaviour or old.is_root) then
      local module, why = obtain(name)
      if not module then
        error(("%s:1: the file is gone, so its old code plays on (%s)"):format(file_of(name), why), 0)
      end
      if old.is_behaviour then table.insert(descriptions, describe(name, module)) end
      module.is_behaviour, module.is_root = old.is_behaviour, old.is_root
    end
  end
  staging = nil
  -- The swap runs `enter` and `exit`, which may require, so the new modules are in place before it.
  local before, after = running, {}
  for name, module in next, before do
    after[name] = not stage.stale[name] and module or nil
  end
  for name, module in next, stage.fresh do
    after[name] = module
  end
  running = after
  local ok, problem = pcall(native.define, descriptions)
  if not ok then
    running = before
    error(problem, 0)
  end
  for name in pairs(changed) do
    table.insert(files, file_of(name))
  end
  native.report_reload(table.concat(files, ", "))
end

---@return string? problem The first, if any file could not be reloaded.
function native.reload()
  local changed = {}
  for name, module in pairs(running) do
    local text = read(name) or false
    -- Deleting an enemy that nobody is playing is no mistake.
    local is_idle = not text and module.is_behaviour and not native.is_in_use(name)
    if text ~= module.text and not is_idle then changed[name] = text end
  end
  -- A group that fails may need one that comes after it, so they are tried again for as long as that helps.
  local groups = group(changed)
  local problems
  repeat
    local failed, tried = {}, #groups
    problems = {}
    for _, each in ipairs(groups) do
      local ok, problem = native.metered_pcall(swap, each)
      if not ok then
        table.insert(failed, each)
        table.insert(problems, problem)
      end
    end
    groups = failed
  until #groups == 0 or #groups == tried
  return problems[1]
end
