-- `require`, loading behaviours, and reloading. A module is one of the scripts' files with what it returned.
--
-- A reload stages the changed files and all that depend on them: it runs them on the side, and swaps them in
-- only if every one is good. Files that have no dependents in common are reloaded apart, so that a typo in
-- one enemy does not hold up another.

---@type skulk.Natives
local native = ...

local pairs, skulk, package = native.pairs, native.skulk, native.libraries.package
local file_of, read_text, explain_missing = native.file_of, native.read_text, native.explain_missing

local READ_WORK <const> = 5000 -- Instructions that take as long as looking for a file.

---@class skulk.Module
---@field text string|false False for a standard library.
---@field returns_nothing? boolean Its file does, so its value is `true`.
---@field value any What the file returned. After a save is loaded it is nil, until the file is run again.
---@field requires table<string, true>
---@field is_behaviour? boolean The world has it as a behaviour.
---@field is_root? boolean An agent's running code has required it, and not a file as it ran.
---@field answers? skulk.Answer[] What the host has answered while its file ran: see recording.lua.
---@field census? userdata Names what its file has made, if tracks are kept: see keep/census.h.

---The modules that are in play, by name.
---@type table<string, skulk.Module>
local live = {}

---The new texts of some modules, by name. The text is false for a file that is gone.
---@alias skulk.Changes table<string, string|false>

---A reload that is under way.
---@class skulk.Staging
---@field stale table<string, true> The modules that are outdated.
---@field texts skulk.Changes The text that each of those is to be run from.
---@field fresh table<string, skulk.Module> Those that have been run again.

---@type skulk.Staging?
local staging

---The modules whose files are running, innermost last.
---@type { name: string, module: skulk.Module, nested: userdata[] }[]
local loading = {}

---@param action function
---@return table # A value for a `<close>` variable, which calls `action` at the end of its scope.
local function on_close(action) return setmetatable({}, { __close = action }) end

-- The functions that the host has added. engine/host_calls.c fills it in.
native.host = {}

skulk.host = setmetatable(native.host, {
  -- A script can call this itself, with any first argument.
  __index = function(_, name)
    local hint = native.suggest(tostring(name), native.sorted_keys(native.host))
    error(('the host has no function "%s"%s'):format(tostring(name), hint), 2)
  end,
})

-- Running files

---@param name string
---@return skulk.Module? # The module, if its file is running.
local function find_loading(name)
  for _, outer in ipairs(loading) do
    if outer.name == name then return outer.module end
  end
end

---@return string? name
---@return skulk.Module? module The one whose file is running, innermost.
function native.running_module()
  local innermost = loading[#loading]
  if innermost then return innermost.name, innermost.module end
end

---@return table<string, skulk.Module>
function native.live_modules() return live end

---Raises an error if the file of `name` is running already.
---@param name string
local function check_no_circle(name)
  for depth, outer in ipairs(loading) do
    if outer.name == name then
      local circle = {}
      for index = depth, #loading do
        table.insert(circle, loading[index].name)
      end
      error(("files require each other in a circle: %s -> %s"):format(table.concat(circle, " -> "), name), 0)
    end
  end
end

---@param name string
---@return skulk.Module? # The module that is up to date, if there is one.
local function find_current(name)
  if not staging then return live[name] end
  if staging.fresh[name] then return staging.fresh[name] end
  if not staging.stale[name] then return live[name] end
end

---@param module skulk.Module
---@return userdata[] # The censuses of the modules that it has required, in the order of their names.
local function list_requirements(module)
  local censuses = {}
  for name in pairs(module.requires) do
    local required = find_current(name)
    censuses[#censuses + 1] = required and required.census
  end
  return censuses
end

---Every file that has had a census. A function from one that is in none now has been edited away.
---@type table<string, true>
native.files_run = {}

---@param name string
---@param text string
---@return skulk.Module
local function run_file(name, text)
  check_no_circle(name)
  local file = file_of(name)
  native.remember_text(file, text)
  local census_start = native.begin_census()
  local chunk = native.compile(text, file)

  -- An empty file is what an editor leaves halfway through a save.
  local is_empty = not text:find "[^%s\239\187\191]"
  if is_empty then error(file .. ":1: the file returns nothing", 0) end

  local module = { text = text, requires = {} }
  local depth = #loading + 1
  local _ <close> = on_close(function() loading[depth] = nil end)
  loading[depth] = { name = name, module = module, nested = {} }

  local ok, value = native.call_with_own_random(name, native.metered_pcall, chunk, name, file)
  if not ok then error(value, 0) end

  -- As in Lua, the file may have put its value in `package.loaded` instead.
  if value ~= nil then module.value = value end
  if module.value == nil then
    module.value, module.returns_nothing = true, true
  end

  if census_start then
    local nested, requirements = loading[depth].nested, list_requirements(module)
    module.census = native.take_census(name, text, chunk, module.value, census_start, nested, requirements)
    native.files_run[file] = true
    if depth > 1 then table.insert(loading[depth - 1].nested, module.census) end
  end
  return module
end

---Gives the module as it is to be from now on, and runs its file if need be. It raises any error but that the
---file is missing.
---@param name string
---@return skulk.Module? module
---@return string? why_missing
local function get_module(name)
  local current = find_current(name)
  if current and current.value ~= nil then return current end

  -- A file that has put itself in `package.loaded` may be required by those that it requires.
  local running = find_loading(name)
  if running and running.value ~= nil then return running end

  -- The load of a save has dropped its value, and kept its text.
  if current and current.text then
    local module = run_file(name, current.text)
    module.is_behaviour, module.is_root = current.is_behaviour, current.is_root
    live[name] = module
    return module
  end

  local text = staging and staging.texts[name]
  if not text then
    local found, why_not, is_missing = read_text(name)
    if is_missing and not native.libraries[name] then return nil, why_not end
    if not found and not is_missing then error(why_not, 0) end
    text = found
  end

  -- A file comes before the standard library of its name.
  local module = text and run_file(name, text)
    or { text = false, value = native.libraries[name], requires = {} }
  local modules = staging and staging.fresh or live
  modules[name] = module
  return module
end

-- `require` and `package.loaded`

---The values that scripts have provided without a file: by name those that were put in `package.loaded`, and
---by loader those that came from `package.preload`, so that a new version of a loader is run anew.
---@type table<string|function, any>
local provided = setmetatable({}, { __mode = "k" })

---@param name string
---@return function?
local function find_preloader(name)
  local preload = rawget(package, "preload")
  local loader = type(preload) == "table" and rawget(preload, name)
  return type(loader) == "function" and loader or nil
end

---@param name string
---@return any # Nil unless the module needs no file, and no code to be run.
local function find_provided(name)
  if name == "skulk" then return skulk end
  if name == "skulk.tree" then return skulk.tree end
  if provided[name] ~= nil then return provided[name] end
  return provided[find_preloader(name)]
end

---@param name any
---@return any # What `require` has given for it, or nil.
local function find_loaded(name)
  if type(name) ~= "string" then return nil end
  if find_provided(name) ~= nil then return find_provided(name) end

  local module = find_loading(name) or find_current(name)
  if module and module.text then return module.value end
  return native.libraries[name]
end

package.loaded = setmetatable({}, {
  __index = function(_, name) return find_loaded(name) end,

  __newindex = function(_, name, value)
    local running = find_loading(name)
    if running then
      running.value = value
    elseif type(name) == "string" then
      provided[name] = value
    end
  end,

  __pairs = function()
    local all = { skulk = skulk }
    for _, group in ipairs { native.libraries, live, provided } do
      for name in pairs(group) do
        all[name] = find_loaded(name)
      end
    end
    return pairs(all)
  end,

  __metatable = false,
})

---@param name string
---@return any
local function require_module(name)
  local loader = find_preloader(name)
  if loader then
    local value = native.call_with_own_random(name, loader, name, ":preload:")
    if value == nil then value = provided[name] or true end
    provided[loader] = value
    return value
  end

  local module, why_missing = get_module(name)
  if not module then error(explain_missing("module", name, why_missing), 0) end

  -- The file that is running depends on it; or else the behaviour whose code is.
  local dependent = #loading > 0 and loading[#loading].module or live[native.running_behaviour()]
  if dependent then dependent.requires[name] = true end
  module.is_root = module.is_root or #loading == 0
  return module.value
end

native.globals.require = native.as_c_function(function(name)
  if type(name) ~= "string" then error(("require takes a name, not a %s"):format(type(name)), 0) end
  local ready = find_provided(name)
  if ready ~= nil then return ready end

  -- It has a meter of its own, so that an agent that runs out of budget cannot leave a file half loaded.
  local ok, value, work = native.metered_pcall(require_module, name)
  if ok then return value end

  -- A failure is not remembered, and can be repeated without end, so the caller pays for it.
  native.charge(work + READ_WORK)
  error(value, 0)
end)

-- Behaviours

---Describing has a budget of its own, and running out of that is blamed on the file.
---@param name string
---@param module skulk.Module
---@return table
local function describe(name, module)
  if module.returns_nothing then error(file_of(name) .. ":1: the file returns nothing", 0) end

  local ok, result = native.metered_pcall(native.describe, name, module.value, file_of(name))
  if ok then return result end

  local has_location = result:find "^[^\n]-:%d+: "
  error(has_location and result or file_of(name) .. ":1: " .. result, 0)
end

---@param name string
---@return boolean
local function is_required(name)
  for _, module in pairs(live) do
    if module.requires[name] then return true end
  end
  return false
end

---Runs a behaviour's file, and defines it in the world.
---@param name string
---@return string? problem
---@return boolean? is_missing
function native.load_behaviour(name)
  -- A host function can spawn in the middle of a reload, and that behaviour is not part of it.
  local interrupted = staging
  local _ <close> = on_close(function() staging = interrupted end)
  staging = nil

  local is_missing = false
  local ok, problem = native.metered_pcall(function()
    local module, why_missing = get_module(name)
    is_missing = not (module and module.text)
    if not module or is_missing then
      error(explain_missing("behaviour", name, why_missing or "it is a standard library"), 0)
    end
    native.define { describe(name, module) }
    module.is_behaviour = true
  end)
  if ok then return nil end

  -- No agent runs it, so the next spawn is to read the file afresh.
  if not is_required(name) then live[name] = nil end
  return problem, is_missing
end

-- Saves

---@return skulk.Module[] # Those in play that have a census, in the order of their names.
function native.list_modules()
  local modules = {}
  for _, module in pairs(live) do
    if module.census then table.insert(modules, module) end
  end
  return modules
end

---Runs a file that had run in the saved world. If that fails, so will the behaviour that needs it.
---@param name string
---@param is_root boolean
function native.run_saved_module(name, is_root)
  local ok, module = native.metered_pcall(get_module, name)
  if ok and module then module.is_root = module.is_root or is_root end
end

---What to go back to if the save is refused.
---@type table<string, skulk.Module>?, table?
local live_before_load, provided_before_load

---Drops all that the files have made, and keeps their texts: loading a save reads no edits.
function native.begin_load()
  local emptied = {}
  for name, module in next, live do
    emptied[name] = {
      text = module.text,
      requires = module.requires,
      is_behaviour = module.is_behaviour,
      is_root = module.is_root,
    }
  end
  live_before_load, provided_before_load = live, provided
  live, provided = emptied, setmetatable({}, { __mode = "k" })
end

---@param is_loaded boolean
function native.end_load(is_loaded)
  if not is_loaded and live_before_load then
    live, provided = live_before_load, assert(provided_before_load)
  end
  live_before_load, provided_before_load = nil, nil
end

-- Reloading

---@return table<string, string[]> # For each module, those that require it.
local function find_dependents()
  local dependents = {}
  for name, module in pairs(live) do
    for required in next, module.requires do
      dependents[required] = dependents[required] or {}
      table.insert(dependents[required], name)
    end
  end
  return dependents
end

---Adds `name`, and all that depend on it, to `stale`.
---@param name string
---@param dependents table<string, string[]>
---@param stale table<string, true>
---@return table<string, true> stale
local function mark_stale(name, dependents, stale)
  if stale[name] then return stale end
  stale[name] = true
  for _, dependent in ipairs(dependents[name] or {}) do
    mark_stale(dependent, dependents, stale)
  end
  return stale
end

---Splits the changes into groups that make no module stale in common.
---@param changes skulk.Changes
---@return skulk.Changes[]
local function split_into_groups(changes)
  -- A union-find forest, in which all the modules that one change makes stale are in one set.
  local dependents, parents = find_dependents(), {}
  local function find_set(name)
    if not parents[name] then return name end
    parents[name] = find_set(parents[name])
    return parents[name]
  end
  for name in pairs(changes) do
    for stale_name in next, mark_stale(name, dependents, {}) do
      local set, other_set = find_set(name), find_set(stale_name)
      if other_set ~= set then parents[other_set] = set end
    end
  end

  local groups, group_of_set = {}, {}
  for name, text in pairs(changes) do
    local set = find_set(name)
    if not group_of_set[set] then
      group_of_set[set] = {}
      table.insert(groups, group_of_set[set])
    end
    group_of_set[set][name] = text
  end
  return groups
end

---@param changes skulk.Changes
---@return skulk.Staging
local function plan_stage(changes)
  local stage = { stale = {}, texts = {}, fresh = {} }
  local dependents = find_dependents()
  for name in pairs(changes) do
    mark_stale(name, dependents, stage.stale)
  end

  -- A module that only depends on a changed one is run again from its old text.
  for name in pairs(stage.stale) do
    stage.texts[name] = changes[name] == nil and live[name].text or changes[name]
  end
  return stage
end

---Runs the stale modules that are in use by themselves. The others run if those still require them.
---@param stage skulk.Staging
---@return table[] # The descriptions of the behaviours among them.
local function run_stage(stage)
  local _ <close> = on_close(function() staging = nil end)
  staging = stage

  local descriptions = {}
  for name in pairs(stage.stale) do
    local old = live[name]
    if old and (old.is_behaviour or old.is_root) then
      local module, why_missing = get_module(name)
      if not module then
        error(("%s:1: the file is gone, so its old code plays on (%s)"):format(file_of(name), why_missing), 0)
      end
      if old.is_behaviour then table.insert(descriptions, describe(name, module)) end
      module.is_behaviour, module.is_root = old.is_behaviour, old.is_root
    end
  end
  return descriptions
end

---While behaviours are being swapped: the modules with a census that are being replaced.
---@type skulk.Module[]
native.outgoing = {}

---Swaps in the staged modules and their behaviours, or raises an error and swaps nothing.
---@param stage skulk.Staging
---@param descriptions table[]
local function commit_stage(stage, descriptions)
  local before, after, outgoing = live, {}, {}
  for name, module in next, before do
    if not stage.stale[name] then after[name] = module end
    if stage.stale[name] and module.census then table.insert(outgoing, module) end
  end
  for name, module in next, stage.fresh do
    after[name] = module
  end

  -- Defining runs `enter` and `exit`, which may require, so the new modules are in place before it.
  live, native.outgoing = after, outgoing
  local _ <close> = on_close(function() native.outgoing = {} end)
  local ok, problem = pcall(native.define, descriptions)
  if not ok then
    live = before
    error(problem, 0)
  end
end

---Tells the host that these modules' files are in play, if there are any.
---@param names table<string, any>
local function report_reload(names)
  local files = {}
  for name in pairs(names) do
    table.insert(files, file_of(name))
  end
  if #files > 0 then native.report_reload(table.concat(files, ", ")) end
end

---@param changes skulk.Changes
local function reload_group(changes)
  local stage = plan_stage(changes)
  commit_stage(stage, run_stage(stage))
  report_reload(changes)
end

---@return skulk.Changes
local function find_changes()
  local changes = {}
  for name, module in pairs(live) do
    local text = read_text(name) or false

    -- Deleting the file of a behaviour that no agent has is no mistake.
    local is_deleted_behaviour = not text and module.is_behaviour
    local is_harmless = is_deleted_behaviour and not native.is_in_use(name)
    if text ~= module.text and not is_harmless then changes[name] = text end
  end
  return changes
end

---The changes that the last reload has refused.
---@type skulk.Changes[]
local refused = {}

---A refused change that has been undone leaves nothing to swap, but the host is still showing its error.
---@param changes skulk.Changes Those that there are now.
local function report_undone(changes)
  local undone = {}
  for _, group in ipairs(refused) do
    for name in next, group do
      if changes[name] == nil then undone[name] = true end
    end
  end
  report_reload(undone)
end

---@return string? problem The first, if any file could not be reloaded.
function native.reload()
  local all_changes = find_changes()
  local groups = split_into_groups(all_changes)
  report_undone(all_changes)

  -- A group that fails may need one that comes after it, so they are tried again for as long as that helps.
  while true do
    local failed, first_problem = {}, nil
    for _, changes in ipairs(groups) do
      local ok, problem = native.metered_pcall(reload_group, changes)
      if not ok then
        table.insert(failed, changes)
        first_problem = first_problem or problem
      end
    end

    refused = failed
    if #failed == 0 or #failed == #groups then return first_problem end
    groups = failed
  end
end
