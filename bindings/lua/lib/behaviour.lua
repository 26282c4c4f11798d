-- `skulk.behaviour`, in three stages: it checks what a designer wrote, merges that with the behaviour that it
-- extends, and later describes the result for engine/define.c.

---@type skulk.Natives
local native = ...

local locate_key, locate_function = native.locate_key, native.locate_function

local MOST_DEPTH <const> = 15

-- Scanning a behaviour's text only helps its diagram. So the scan stops after this many bytes, of which each
-- line counts some more than it has.
local MOST_BYTES_SCANNED <const> = 1500000
local EXTRA_BYTES_PER_LINE <const> = 20
-- How much of what follows a `return` is searched for the names of states.
local LONGEST_RETURN <const> = 500

local STATE_KEYS = { "run", "enter", "exit", "on", "final", "states", "start", "params" }
local ROOT_KEYS = { "senses", "links", "extends", "edition", "keeps_sight", table.unpack(STATE_KEYS) }
local KEY_TYPES = {
  run = "function",
  enter = "function",
  exit = "function",
  on = "table",
  final = "boolean",
  states = "table",
  start = "string",
  params = "table",
  extends = "table",
  edition = "number",
  senses = "table",
  links = "table",
  keeps_sight = "boolean",
}

local SENSE_KEYS = { "tags", "sight", "fov", "hears", "fill", "fade", "scale" }

---Where each checked state was written.
---@type table<table, skulk.Location>
local locations = setmetatable({}, { __mode = "k" })

---The tables that `skulk.behaviour` has given out.
---@type table<table, true>
local behaviours = setmetatable({}, { __mode = "k" })

---@param location skulk.Location
---@return string
local function format_location(location) return location.file .. ":" .. location.line end

---@param location skulk.Location
---@param format string
---@param ... any
local function fail(location, format, ...)
  error(format_location(location) .. ": " .. format:format(...), 0)
end

---As the scripts' `pairs`, which sorts the keys. Most tables here have one key or none.
---@param t table
---@return function iterator
---@return any state
---@return any first
local function pairs(t)
  if next(t, (next(t))) == nil and getmetatable(t) == nil then return next, t, nil end
  return native.pairs(t)
end

-- Checking. `title` names the state in messages.

---A script's table can give any name as its `__metatable`, so the name alone proves nothing.
---@param value any
---@return boolean
local function is_rule(value) return type(value) == "userdata" and getmetatable(value) == "skulk.Rule" end

---Checks an item of a state's list, which is a track or a rule.
---@param item any
---@param location skulk.Location
---@param title string
local function check_item(item, location, title)
  if type(item) == "function" or is_rule(item) then return end
  if getmetatable(item) == "skulk.Condition" then
    fail(location, '%s has a condition that goes nowhere; add :go "State"', title)
  end
  fail(location, "%s has a %s in its list; expected a rule or a function", title, type(item))
end

---@param key any
---@param known_keys string[]
---@param location skulk.Location
---@param title string
local function check_key_is_known(key, known_keys, location, title)
  for index = 1, #known_keys do
    if key == known_keys[index] then return end
  end

  local hint = native.suggest(tostring(key), known_keys)
  if hint == "" then hint = "; its keys are " .. table.concat(known_keys, ", ") end
  fail(locate_key(location, key), '%s has the unknown key "%s"%s', title, tostring(key), hint)
end

---@param key any
---@param value any
---@param known_keys string[]
---@param location skulk.Location
---@param title string
local function check_key(key, value, known_keys, location, title)
  check_key_is_known(key, known_keys, location, title)

  local expected = KEY_TYPES[key]
  if type(value) ~= expected then
    fail(locate_key(location, key), '"%s" of %s is a %s; expected a %s', key, title, type(value), expected)
  end
  if key == "edition" and value ~= 1 and value ~= 2 then
    fail(locate_key(location, key), '"edition" is %s; expected 1 or 2', value == value and value or "NaN")
  end
end

---Copies a table whose keys must all be strings.
---@param given table?
---@param location skulk.Location
---@param key string Under which it was given.
---@param title? string Of its state, for messages.
---@return table<string, any>
local function copy_named(given, location, key, title)
  local result = {}
  if not given then return result end

  -- The order makes no difference, unless the table has code of its own to give it.
  local iterator, state, first = next, given, nil
  if getmetatable(given) ~= nil then iterator, state, first = pairs(given) end
  for name, value in iterator, state, first do
    if type(name) ~= "string" then
      fail(location, '"%s"%s has an item without a name', key, title and " of " .. title or "")
    end
    result[name] = value
  end
  return result
end

---@param given table?
---@param location skulk.Location
---@param title string
---@return table<string, function|false> # False takes away a handler that would be inherited.
local function check_handlers(given, location, title)
  local handlers = copy_named(given, location, "on", title)
  for event, handler in pairs(handlers) do
    if handler and type(handler) ~= "function" then
      local handler_location = locate_key(location, event)
      fail(handler_location, 'the handler of "%s" is a %s; expected a function', event, type(handler))
    end
  end
  return handlers
end

---@param value any
---@return boolean
local function is_name(value) return type(value) == "string" and not value:find("\0", 1, true) end

---@param given any
---@return string[]? # A copy of a list of names, or a list of the one name. Nil for anything else.
local function as_names(given)
  if type(given) ~= "table" then return is_name(given) and { given } or nil end

  local names = {}
  for key, name in pairs(given) do
    if key ~= #names + 1 or not is_name(name) then return nil end
    names[key] = name
  end
  return names
end

---@param key string
---@param value any
---@return any checked # Nil if the value will not do.
---@return string expected
local function check_sense_value(key, value)
  if key == "tags" or key == "hears" then return as_names(value), "a name, or a list of names" end
  if key == "scale" then return is_name(value) and value or nil, "the name of a field of the other agent" end

  local is_amount = is_name(value) or (type(value) == "number" and value >= 0)
  return is_amount and value or nil, "a number from 0 up, or a field's name"
end

---@param given any
---@param location skulk.Location
---@param title string
---@return table # A checked copy.
local function check_sense(given, location, title)
  if type(given) ~= "table" then fail(location, "%s is a %s; expected a table", title, type(given)) end

  local sense = { tags = {}, hears = {} }
  locations[sense] = locations[given] or location
  for key, value in pairs(given) do
    check_key_is_known(key, SENSE_KEYS, location, title)
    local checked, expected = check_sense_value(key, value)
    if not checked then
      local found = type(value) == "number" and (value == value and value or "NaN") or "a " .. type(value)
      fail(locate_key(location, key), '"%s" of %s is %s; expected %s', key, title, found, expected)
    end
    sense[key] = checked
  end
  return sense
end

---@param given table?
---@param location skulk.Location
---@return table<string, table|false> # False takes away a sense that would be inherited.
local function check_senses(given, location)
  local senses = copy_named(given, location, "senses")
  local senses_location = next(senses) and locate_key(location, "senses") or location
  for name, sense in pairs(senses) do
    local title = ('the sense "%s"'):format(name)
    senses[name] = sense and check_sense(sense, locate_key(senses_location, name), title)
  end
  return senses
end

---@param given table?
---@param location skulk.Location
---@return table<string, function|false> # False takes away one that would be inherited.
local function check_links(given, location)
  local links = copy_named(given, location, "links")
  for action, code in pairs(links) do
    if code and type(code) ~= "function" then
      fail(locate_key(location, "links"), '"%s" of "links" is a %s; expected a function', action, type(code))
    end
  end
  return links
end

---@param given any
---@param known_keys string[]
---@param location skulk.Location
---@param title string
---@param depth integer
---@return table # A checked copy, in which `on`, `params` and `states` are always there.
local function check_state(given, known_keys, location, title, depth)
  if depth > MOST_DEPTH then fail(location, "states are nested more than %d deep", MOST_DEPTH) end

  -- A lone function or rule stands for a state with just that.
  if type(given) == "function" then given = { run = given } end
  if is_rule(given) then given = { given } end
  if type(given) ~= "table" then
    fail(location, "%s is a %s; expected a table or a function", title, type(given))
  end

  local state = {}
  locations[state] = locations[given] or location

  -- The keys come in order, so the list closes up over any nil.
  for key, value in pairs(given) do
    if math.type(key) == "integer" then
      check_item(value, location, title)
      state[#state + 1] = value
    else
      check_key(key, value, known_keys, location, title)
      state[key] = value
    end
  end
  state.on = check_handlers(state.on, location, title)
  state.params = copy_named(state.params, location, "params", depth > 0 and title or nil)
  if depth == 0 then state.senses = check_senses(state.senses, location) end
  if depth == 0 then state.links = check_links(state.links, location) end

  -- A child that is false takes away one that would be inherited.
  state.states = copy_named(state.states, location, "states", title)
  local children_location = next(state.states) and locate_key(location, "states") or location
  for name, child in pairs(state.states) do
    if child then
      local child_location, child_title = locate_key(children_location, name), ('state "%s"'):format(name)
      state.states[name] = check_state(child, STATE_KEYS, child_location, child_title, depth + 1)
    end
  end
  return state
end

-- Extending

---Adds the names of all the states inside `state`, at any depth, to `names`.
---@param state table
---@param names table<string, true>
---@return table<string, true> names
local function collect_names(state, names)
  for name, child in pairs(state.states) do
    names[name] = true
    if child then collect_names(child, names) end
  end
  return names
end

---Copies the states inside `base`. Where `overrides` has one of the same name, that takes its place, and is
---removed from `overrides`. A state that the new behaviour has deeper down is left out.
---@param base table
---@param overrides table<string, table|false> The new behaviour's top states.
---@param own_names table<string, true> The names of all its states.
---@return table<string, table|false>
local function inherit_states(base, overrides, own_names)
  local states = {}
  for name, state in pairs(base.states) do
    if overrides[name] ~= nil then
      states[name] = overrides[name]
      overrides[name] = nil
    elseif state and not own_names[name] then
      local copy = {}
      for key, value in pairs(state) do
        copy[key] = value
      end
      copy.states = inherit_states(state, overrides, own_names)
      locations[copy] = locations[state]
      states[name] = copy
    end
  end
  return states
end

---Gives `behaviour` all of `base` that it does not set itself.
---@param behaviour table
---@param base table
local function extend(behaviour, base)
  local states = inherit_states(base, behaviour.states, collect_names(behaviour, {}))
  for name, state in pairs(behaviour.states) do
    states[name] = state
  end
  behaviour.states = states

  for _, group in ipairs { "params", "on", "senses", "links" } do
    for name, value in pairs(base[group]) do
      if behaviour[group][name] == nil then behaviour[group][name] = value end
    end
  end
  for _, key in ipairs { "run", "enter", "exit", "final", "start", "edition", "keeps_sight" } do
    if behaviour[key] == nil then behaviour[key] = base[key] end
  end

  -- The base's rules and tracks come after the behaviour's own.
  table.move(base, 1, #base, #behaviour + 1, behaviour)
end

native.skulk.behaviour = native.as_c_function(function(given)
  local file, line = (native.script_location() or "?:1"):match "^(.*):(%d+)$"
  local location = { file = file, line = tonumber(line) }
  if type(given) ~= "table" then fail(location, "skulk.behaviour takes a table, not a %s", type(given)) end

  local behaviour = check_state(given, ROOT_KEYS, location, "the behaviour", 0)

  if behaviour.extends then
    if not behaviours[behaviour.extends] then
      fail(locate_key(location, "extends"), '"extends" is not a behaviour; write extends = require "name"')
    end
    extend(behaviour, behaviour.extends)
  end

  behaviours[behaviour] = true
  return behaviour
end)

-- Describing. A description has the members of skulk_state, and the root's also those of skulk_behaviour.
-- While it is being made, the root also holds `state_names` and `bytes_left`, for the scan.

---A place where code may go to another state, by `return` or `self:go`.
---@class skulk.Mention
---@field name string|false What may be a state's name; false for `self.previous`.
---@field where string

---@param text string
---@param where skulk.Location
---@param mentions skulk.Mention[] The line's are added to these.
local function add_mentions(text, where, mentions)
  local comment_start = text:find("--", 1, true)
  if comment_start then text = text:sub(1, comment_start - 1) end

  -- Most lines have neither, and a plain search finds that out far sooner than a pattern.
  if not text:find("return", 1, true) and not text:find("self:go", 1, true) then return end

  local target = text:match "%f[%w_]return%f[^%w_](.*)" or text:match "self:go(.*)"
  if not target then return end
  if target:find "^[%s(]*self%.previous%f[^%w_]" then
    table.insert(mentions, { name = false, where = format_location(where) })
  end

  -- A quoted name does not count if it is being compared, or belongs to a rule.
  for before, _, name in target:sub(1, LONGEST_RETURN):gmatch "([^\"']*)([\"'])(.-)%2" do
    local has_other_use = before:find "[=~]=%s*$" or before:find "%):go[%s(]*$"
    if not has_other_use then table.insert(mentions, { name = name, where = format_location(where) }) end
  end
end

---A function's text is read only once, though each load of a save describes its behaviour again.
---@param span skulk.Span
---@return skulk.Mention[]
local function mentions_of(span)
  if span.mentions then return span.mentions end

  local mentions = {}
  for index, text in ipairs(span.lines) do
    add_mentions(text, { file = span.file, line = span.first_line + index - 1 }, mentions)
  end
  span.mentions = mentions
  return mentions
end

---Reads the text of `code`, to note the states that it may go to, for diagrams.
---@param code function
---@param label string What the diagram calls the code.
---@param description table That of the code's state.
---@param root table
local function scan(code, label, description, root)
  if root.bytes_left < 0 then return end
  local is_noted = {}

  native.visit_spans(code, behaviours, function(span)
    root.bytes_left = root.bytes_left - span.bytes - #span.lines * EXTRA_BYTES_PER_LINE
    if root.bytes_left < 0 then return false end

    for _, mention in ipairs(mentions_of(span)) do
      local name = mention.name
      local is_state = name == false or root.state_names[name]
      if is_state and not is_noted[mention.name] then
        is_noted[mention.name] = true
        table.insert(description.mentions, { state = name or nil, label = label, where = mention.where })
      end
    end
    return true
  end)
end

local function is_on_earlier_line(a, b) return a.line < b.line end

---@param name string
---@param state table
---@param root table
---@param description table The table to fill.
---@return table description
local function describe_state(name, state, root, description)
  local location = locations[state]
  description.name, description.where, description.line = name, format_location(location), location.line
  description.start, description.final = state.start, state.final
  description.handlers, description.rules, description.tracks = {}, {}, {}
  description.mentions, description.states = {}, {}

  if description ~= root and next(state.params) then
    table.insert(root.state_params, { state = name, params = state.params })
  end

  local function describe_code(code, label)
    scan(code, label, description, root)
    return { code = code, where = format_location(locate_function(code) or location) }
  end

  description.enter, description.exit = state.enter, state.exit
  if state.enter then scan(state.enter, "enter", description, root) end
  if state.exit then scan(state.exit, "exit", description, root) end

  for event, handler in pairs(state.on) do
    if handler then
      local described = describe_code(handler, "on " .. event)
      described.event = event
      table.insert(description.handlers, described)
    end
  end

  for action, code in pairs(state.links or {}) do
    if code then
      local described = describe_code(code, "link " .. action)
      described.event = action
      table.insert(root.links, described)
    end
  end

  if state.run then description.tracks[1] = describe_code(state.run, "run") end
  for _, item in ipairs(state) do
    if is_rule(item) then
      table.insert(description.rules, item)
    else
      check_item(item, location, name)
      table.insert(description.tracks, describe_code(item, "track"))
    end
  end

  -- The children are listed in the order in which they were written.
  for child_name, child in pairs(state.states) do
    if child then table.insert(description.states, describe_state(child_name, child, root, {})) end
  end
  table.sort(description.states, is_on_earlier_line)
  return description
end

---@param name string
---@param value any What the behaviour's file returned.
---@param file string
---@return table # The description, for `native.define`.
function native.describe(name, value, file)
  if not behaviours[value] then
    error(
      ("%s:1: the file returns a %s; expected `return skulk.behaviour { ... }`"):format(file, type(value)),
      0
    )
  end

  -- It is checked again, since a script can change a behaviour's table after making it.
  local behaviour = check_state(value, ROOT_KEYS, locations[value], "the behaviour", 0)
  local root = {
    params = behaviour.params,
    state_params = {},
    senses = {},
    links = {},
    keeps_sight = behaviour.keeps_sight ~= false,
    edition = behaviour.edition,
    state_names = collect_names(behaviour, {}),
    bytes_left = MOST_BYTES_SCANNED,
  }

  for sense_name, sense in pairs(behaviour.senses) do
    if sense then
      sense.name, sense.where = sense_name, format_location(locations[sense])
      table.insert(root.senses, sense)
    end
  end
  return describe_state(name, behaviour, root, root)
end
