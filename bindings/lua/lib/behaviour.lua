-- `skulk.behaviour`: checks what a designer wrote, merges it with what it extends, and describes it for
-- define.c.

---@type skulk.Natives
local native = ...

local pairs, locate, place_of = native.pairs, native.locate, native.place_of

local MOST_DEPTH = 15
-- Reading a behaviour's text only helps its diagram, and spares it some looks, so it stops after this much.
local MOST_BYTES_READ, LINE_BYTES = 1500000, 20
local STATE_KEYS = { "run", "enter", "exit", "on", "final", "states", "start" }
local ROOT_KEYS = { "params", "extends", table.unpack(STATE_KEYS) }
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
}

---Where each checked state was written. Being a key here is also what makes a table a checked state.
---@type table<table, skulk.Place>
local places = setmetatable({}, { __mode = "k" })
local behaviours = setmetatable({}, { __mode = "k" })

---@param place skulk.Place
local function show(place) return place.file .. ":" .. place.line end

---@param place skulk.Place
---@param format string
local function fail(place, format, ...) error(show(place) .. ": " .. format:format(...), 0) end

local function is_rule(value) return getmetatable(value) == "skulk.Rule" end

local function check_item(item, place, title)
  if type(item) == "function" or is_rule(item) then return end
  if getmetatable(item) == "skulk.Condition" then
    fail(place, '%s has a condition that goes nowhere; add :go "State"', title)
  end
  fail(place, "%s has a %s in its list; expected a rule or a function", title, type(item))
end

local function check_key(key, value, keys, place, title)
  local is_known = false
  for _, known in ipairs(keys) do
    is_known = is_known or key == known
  end
  if not is_known then
    local hint = native.suggest(tostring(key), keys)
    if hint == "" then hint = "; its keys are " .. table.concat(keys, ", ") end
    fail(locate(place, key), '%s has the unknown key "%s"%s', title, tostring(key), hint)
  end
  if type(value) ~= KEY_TYPES[key] then
    fail(locate(place, key), '"%s" of %s is a %s; expected a %s', key, title, type(value), KEY_TYPES[key])
  end
end

local function copy_named(given, place, what)
  local result = {}
  for name, value in pairs(given or {}) do
    if type(name) ~= "string" then fail(place, "%s has an item without a name", what) end
    result[name] = value
  end
  return result
end

---Gives a checked copy of a state, in which `on` and `states` are always there.
local function check_state(given, keys, place, title, depth)
  if depth > MOST_DEPTH then fail(place, "states are nested more than %d deep", MOST_DEPTH) end
  if type(given) == "function" then given = { run = given } end
  if is_rule(given) then given = { given } end
  if type(given) ~= "table" then
    fail(place, "%s is a %s; expected a table or a function", title, type(given))
  end
  local state = {}
  places[state] = places[given] or place
  -- In order, so the list closes up over any nil.
  for key, value in pairs(given) do
    if math.type(key) == "integer" then
      check_item(value, place, title)
      state[#state + 1] = value
    else
      check_key(key, value, keys, place, title)
      state[key] = value
    end
  end
  state.on = copy_named(state.on, place, '"on" of ' .. title)
  for event, handler in pairs(state.on) do
    if handler and type(handler) ~= "function" then
      fail(locate(place, event), 'the handler of "%s" is a %s; expected a function', event, type(handler))
    end
  end
  state.states = copy_named(state.states, place, '"states" of ' .. title)
  local list = next(state.states) and locate(place, "states") or place
  for name, child in pairs(state.states) do
    state.states[name] = child
      and check_state(child, STATE_KEYS, locate(list, name), ('state "%s"'):format(name), depth + 1)
  end
  return state
end

local function collect_names(state, names)
  for name, child in pairs(state.states) do
    names[name] = true
    if child then collect_names(child, names) end
  end
  return names
end

---Copies the base's states, with each that `own` has at its top in the old one's place, and without those
---that it has deeper down. Takes what it has used out of `own`.
local function inherit_states(base, own, own_names)
  local states = {}
  for name, state in pairs(base.states) do
    if own[name] ~= nil then
      states[name], own[name] = own[name], nil
    elseif state and not own_names[name] then
      local copy = {}
      for key, value in pairs(state) do
        copy[key] = value
      end
      copy.states = inherit_states(state, own, own_names)
      states[name], places[copy] = copy, places[state]
    end
  end
  return states
end

local function extend(own, base)
  local states = inherit_states(base, own.states, collect_names(own, {}))
  for name, state in pairs(own.states) do
    states[name] = state
  end
  own.states = states
  for _, group in ipairs { "params", "on" } do
    for name, value in pairs(base[group]) do
      if own[group][name] == nil then own[group][name] = value end
    end
  end
  for _, key in ipairs { "run", "enter", "exit", "final", "start" } do
    if own[key] == nil then own[key] = base[key] end
  end
  table.move(base, 1, #base, #own + 1, own)
end

native.skulk.behaviour = native.as_c_function(function(given)
  local file, line = (native.script_position() or "?:1"):match "^(.*):(%d+)$"
  local place = { file = file, line = tonumber(line) }
  if type(given) ~= "table" then fail(place, "skulk.behaviour takes a table, not a %s", type(given)) end
  local behaviour = check_state(given, ROOT_KEYS, place, "the behaviour", 0)
  behaviour.params = copy_named(behaviour.params, place, '"params"')
  if behaviour.extends then
    if not behaviours[behaviour.extends] then
      fail(locate(place, "extends"), '"extends" is not a behaviour; write extends = require "name"')
    end
    extend(behaviour, behaviour.extends)
  end
  behaviours[behaviour] = true
  return behaviour
end)

---Notes the states that `code` may name, for diagrams, and whether it reads `last_seen`.
local function scan(code, label, description, root)
  if root.unread < 0 then return end
  local found = {}
  local function mention(name, place, line)
    if found[name or false] then return end
    found[name or false] = true
    table.insert(description.mentions, { state = name, label = label, where = place.file .. ":" .. line })
  end
  native.visit_lines(code, behaviours, function(text, place, line)
    root.unread = root.unread - #text - LINE_BYTES
    root.keeps_sight = root.keeps_sight or root.unread < 0
    if root.unread < 0 then return false end
    text = text:gsub("%-%-.*", "")
    root.keeps_sight = root.keeps_sight or text:find("last_seen", 1, true) ~= nil
    local rest = text:match "%f[%w_]return%f[^%w_](.*)" or text:match "self:go(.*)" or ""
    if rest:find "^[%s(]*self%.previous%f[^%w_]" then mention(nil, place, line) end
    for before, _, name in rest:sub(1, 500):gmatch "([^\"']*)([\"'])(.-)%2" do
      local is_other = before:find "[=~]=%s*$" or before:find "%):go[%s(]*$"
      if root.names[name] and not is_other then mention(name, place, line) end
    end
    return true
  end)
end

local function by_place(a, b) return a.line < b.line end

local function describe_state(name, state, root, description)
  local place = places[state]
  description.name, description.where, description.line = name, show(place), place.line
  description.start, description.final = state.start, state.final
  description.enter, description.exit = state.enter, state.exit
  for _, list in ipairs { "handlers", "rules", "tracks", "mentions", "states" } do
    description[list] = {}
  end
  local function describe_code(code, label)
    scan(code, label, description, root)
    return { code = code, where = show(place_of(code) or place) }
  end
  for _, key in ipairs { "enter", "exit" } do
    if state[key] then scan(state[key], key, description, root) end
  end
  for event, handler in pairs(state.on) do
    if handler then
      local described = describe_code(handler, "on " .. event)
      described.event = event
      table.insert(description.handlers, described)
    end
  end
  if state.run then description.tracks[1] = describe_code(state.run, "run") end
  for _, item in ipairs(state) do
    if is_rule(item) then
      table.insert(description.rules, item)
    else
      check_item(item, place, name)
      table.insert(description.tracks, describe_code(item, "track"))
    end
  end
  for child_name, child in pairs(state.states) do
    if child then table.insert(description.states, describe_state(child_name, child, root, {})) end
  end
  table.sort(description.states, by_place)
  return description
end

---@param name string
---@param value any What the behaviour's file returned.
---@param file string
---@return table
function native.describe(name, value, file)
  if not behaviours[value] then
    error(
      ("%s:1: the file returns a %s; expected `return skulk.behaviour { ... }`"):format(file, type(value)),
      0
    )
  end
  -- Checked again, since a script can change a behaviour's table after making it.
  local behaviour = check_state(value, ROOT_KEYS, places[value], "the behaviour", 0)
  local root =
    { params = copy_named(behaviour.params, places[value], '"params"'), names = collect_names(behaviour, {}) }
  root.unread = MOST_BYTES_READ
  return describe_state(name, behaviour, root, root)
end
