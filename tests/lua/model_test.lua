-- Random machines and events, against a model of the rules in plain Lua. The model keeps no timers and never
-- sleeps: it looks at everything in every step, and counts time in whole steps.
local rig = require "tests.lua.rig"

local EVENTS = { "a", "b", "c" }

local function pick(list) return list[math.random(#list)] end

local function random_machine()
  local root = { children = {}, depth = 0 }
  local states, names = { root }, {}
  for i = 1, math.random(3, 8) do
    local parent = math.random() < 0.5 and root or pick(states)
    local state = { name = "S" .. i, parent = parent, children = {}, final = math.random() < 0.05 }
    table.insert(parent.children, state)
    table.insert(states, state)
    names[i], states[state.name] = state.name, state
  end
  local function outcome() return pick { pick(names), pick(names), false, "previous" } end
  for _, state in ipairs(states) do
    state.start = state.children[1] and pick(state.children)
    state.rules, state.tracks, state.handlers = {}, {}, {}
    for i = 1, math.random(0, state == root and 1 or 2) do
      local is_timer = state ~= root and math.random() < 0.4
      state.rules[i] = { after = is_timer and math.random(9), event = pick(EVENTS), go = pick(names) }
    end
    for i = 1, math.random(0, 2) do
      state.tracks[i] = { result = outcome() }
      for at = 1, math.random(3) do
        state.tracks[i][at] = math.random() < 0.6 and math.random(5) or pick(EVENTS)
      end
    end
    if math.random() < 0.4 then state.handlers[pick(EVENTS)] = { result = outcome() } end
  end
  return root, states
end

local function source(state)
  local name, parts = state.name or "root", {}
  local function add(format, ...) table.insert(parts, format:format(...)) end
  local function result(code)
    return code.result == "previous" and "self.previous" or ("%q"):format(code.result)
  end
  add('enter = function(self) self:log "+%s" end, exit = function(self) self:log "-%s" end', name, name)
  add("final = %s", state.final or false)
  for _, rule in ipairs(state.rules) do
    add(
      "%s:go %q",
      rule.after and ("when.after(%d / 60)"):format(rule.after) or ("when.event(%q)"):format(rule.event),
      rule.go
    )
  end
  for index, track in ipairs(state.tracks) do
    local body = ""
    for at, wait in ipairs(track) do
      local what = tonumber(wait) and wait .. " / 60" or ("when.event %q"):format(wait)
      body = body .. ('wait(%s); self:log "%s.%d.%d"; '):format(what, name, index, at)
    end
    add("function(self) %s return %s end", body, result(track))
  end
  for event, handler in pairs(state.handlers) do
    add('on = { %s = function(self) self:log "%s:%s"; return %s end }', event, name, event, result(handler))
  end
  local children = {}
  for index, child in ipairs(state.children) do
    children[index] = child.name .. " = " .. source(child)
  end
  if state.start then add("start = %q, states = { %s }", state.start.name, table.concat(children, ",\n")) end
  return "{ " .. table.concat(parts, ",\n") .. " }"
end

local Model = {}
Model.__index = Model

function Model:note(word) table.insert(self.trace, word) end

function Model:leave(keep)
  for depth = #self.levels, keep + 1, -1 do
    self:note("-" .. (table.remove(self.levels, depth).state.name or "root"))
  end
end

function Model:go(target, event)
  if event then
    event.used, self.changes = true, 0
  end
  self.changes = self.changes + 1
  if self.changes > 16 then
    self.faulted = true
    return self:leave(0)
  end
  local chain, at, old = {}, target, table.move(self.levels, 1, #self.levels, 1, {})
  while at.start do
    at = at.start
  end
  while at do
    table.insert(chain, 1, at)
    at = at.parent
  end
  local keep = 0
  while old[keep + 1] and old[keep + 1].state == chain[keep + 1] and chain[keep + 1] ~= target do
    keep = keep + 1
  end
  self:leave(keep)
  for depth = keep + 1, #chain do
    local was_inside = old[depth] and old[depth].state == chain[depth]
    local previous = old[#old] and old[#old].state.name
    if was_inside then previous = old[depth].previous end
    self.levels[depth] = { state = chain[depth], since = self.now, previous = previous, handled = 0 }
    self:note("+" .. (chain[depth].name or "root"))
  end
  self.first_live = 1
  for depth, state in ipairs(chain) do
    if state.final then self.first_live = depth end
  end
  for depth = 1, self.first_live - 1 do
    self.levels[depth].tracks = nil
  end
end

---The first event after the one numbered `after` that is not used up, and has this name if one is given.
function Model:event(name, after)
  for _, event in ipairs(self.inbox) do
    local is_stale = event.seen_by and self.levels[event.seen_at] ~= event.seen_by
    if event.number > after and not event.used and not is_stale and (not name or event.name == name) then
      return event
    end
  end
end

function Model:see(event, depth)
  if depth >= (event.seen_at or 0) then
    event.seen_by, event.seen_at = self.levels[depth], depth
  end
end

---Follows a track's or a handler's result. True if the state changed.
function Model:follow(code, depth, event)
  local name = code.result
  if name == "previous" then name = self.levels[depth == 1 and #self.levels or depth].previous end
  if name then self:go(self.states[name], event) end
  return name
end

function Model:run_handlers(level, depth)
  while next(level.state.handlers) do
    local event = self:event(nil, level.handled)
    if not event then return false end
    level.handled = event.number
    local handler = level.state.handlers[event.name]
    if handler then
      self:see(event, depth)
      self:note((level.state.name or "root") .. ":" .. event.name)
      if self:follow(handler, depth, event) then return true end
    end
  end
end

function Model:run_rules(level)
  for _, rule in ipairs(level.state.rules) do
    local is_active = false
    for _, other in ipairs(self.levels) do
      is_active = is_active or other.state.name == rule.go
    end
    local event = not rule.after and self:event(rule.event, 0)
    if not is_active and (event or (rule.after and self.now - level.since >= rule.after)) then
      self:go(self.states[rule.go], event)
      return true
    end
  end
end

function Model:run_tracks(level, depth)
  level.tracks = level.tracks or { started = self.now }
  for index, code in ipairs(level.state.tracks) do
    local track = level.tracks[index] or { at = 1, since = level.tracks.started, seen = 0 }
    level.tracks[index] = track
    while code[track.at] do
      local wait = code[track.at]
      local event = type(wait) == "string" and self:event(wait, track.seen)
      if event then
        track.seen = event.number
        self:see(event, depth)
      elseif type(wait) == "string" or self.now < track.since + wait then
        break
      end
      self:note(("%s.%d.%d"):format(level.state.name or "root", index, track.at))
      track.at, track.since = track.at + 1, self.now
      if not code[track.at] and self:follow(code, depth, event) then return true end
    end
  end
end

function Model:pass()
  for depth = self.first_live, #self.levels do
    local level = self.levels[depth]
    if self:run_handlers(level, depth) or self:run_rules(level) or self:run_tracks(level, depth) then
      return true
    end
  end
end

function Model:step(inbox)
  self.now, self.inbox, self.changes = self.now + 1, inbox, self.now == 0 and -1 or 0
  if self.now == 1 then self:go(self.states[1]) end
  repeat
  until self.faulted or not self:pass()
end

test("random machines do just what a plain model of the rules does", function()
  local r, words, faults = rig.new(), 0, 0
  r.allows_errors = true
  for seed = 1, 300 do
    math.randomseed(seed)
    local root, states = random_machine()
    local model = setmetatable({ states = states, levels = {}, trace = {}, now = 0 }, Model)
    r:write("m" .. seed, source(root))
    local it, sent = r:spawn("m" .. seed, { at = false }), 0
    r:of "log"
    r.events = {}
    for _ = 1, 60 do
      local inbox = {}
      for index = 1, math.random(-3, 3) do
        sent = sent + 1
        inbox[index] = { name = pick(EVENTS), number = sent }
        it:send(inbox[index].name)
      end
      model:step(inbox)
      model:note "|"
      r:step()
      it:log "|"
    end
    assert.equal(table.concat(model.trace, " "), r:log(), "seed " .. seed)
    assert.equal(model.faulted and 1 or 0, #r:of "error")
    words, faults = words + #model.trace - 60, faults + #r:of "error"
    it:remove()
  end
  assert.is_true(words > 15000 and faults < 100, words .. " words, " .. faults .. " faults")
end)
