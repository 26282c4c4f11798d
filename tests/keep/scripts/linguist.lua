-- Waits inside every construct of Lua that can hold a wait.
local skulk = require "skulk"
local kit = require "kit"
local wait, when, tree = skulk.wait, skulk.when, skulk.tree

local STEPS = { { time = 0.1 }, { time = 0.05 } }
local HOME = skulk.vec(3, 4)
local visits = { [HOME] = 0 }

local function loops(self)
  local held <close> = kit.closer(self, "loops")
  for i = 1, 2 do
    for x = 0.5, 1, 0.5 do
      wait(0.03)
      print(i, x, held)
    end
  end
  for index, step in ipairs(STEPS) do
    print(index, wait(step.time), kit.ticket())
  end
  for key, value in pairs { b = 1, a = 2, [self] = 3, [{}] = 4, [loops] = 5 } do
    wait()
    print(type(key), value)
  end
  for word in ("one two"):gmatch "%a+" do
    coroutine.yield()
    print(word)
  end
  for _, code in utf8.codes "é!" do
    print(wait(), code)
  end
  for key in next, { x = 1, y = 2 } do
    print(key, wait())
  end
  for count in function(_, last) return last < 2 and wait() and last + 1 or nil end, nil, 0 do
    print(count)
  end
end

local function expressions(self, ...)
  print(table.concat({ 1, 2, tostring(wait(0.04)), "x" .. tostring(wait()) }, " "), ...)
  print(kit.relay(2, nil, "tail", -0.0, math.mininteger, ("long"):rep(20)))
  print(self.purse:add(2), self.count(), self.count())

  local here, order = skulk.vec(1, 2, 3), { 3, 1, 2 }
  local seen = { [here] = "here" }
  table.sort(order, function(a, b) return wait() and a < b end)
  visits[HOME] = visits[HOME] + 1
  print(seen[here], visits[HOME], table.unpack(order))
end

local function errors(self)
  print(pcall(function()
    local _ <close> = kit.closer(self, "pcall")
    wait(0.05)
    error "on purpose"
  end))
  print(xpcall(function(a)
    print(pcall(wait, 0.05))
    error { code = a }
  end, function(problem) return problem.code + 1 end, 6))
end

local function branches(self)
  local count = 0
  print(skulk.race(function()
    while wait(0.02) do
      count = count + 1
    end
  end, function()
    local _ <close> = kit.closer(self, "race")
    skulk.all(function() wait(0.03) end, function() wait(when.test(function() return count > 5 end)) end)
    count = count * 10
    return "won", count
  end))
  print(count, pcall(skulk.race, function() error(wait(0.03) and "in a branch") end))
  print(wait(when.all(when.after(0.02), when.is("mood", "calm"):held(0.1)), 1))
end

local function coroutines(self)
  local total = 0
  local next_square = coroutine.wrap(function(first)
    local _ <close> = kit.closer(self, "coroutine")
    for i = first, 3 do
      total = total + coroutine.yield(i * i)
    end
  end)
  local unstarted, failed = coroutine.create(print), coroutine.create(error)
  coroutine.resume(failed, "failed")
  for _ = 1, 3 do
    print(next_square(2), total, wait(0.03))
  end
  print(coroutine.resume(unstarted, "started"), coroutine.close(failed))
end

local function pause(seconds)
  return function() return wait(seconds) end
end

return skulk.behaviour {
  params = { mood = "calm", notes = {} },
  start = "Talk",
  enter = function(self)
    local count = 0
    self.purse, self.count = kit.purse(), function()
      count = count + 1
      return count
    end
  end,
  tree.loop(tree.sequence {
    pause(0.11),
    tree.choose { { 1, pause(0.05) }, { 2, tree.guard(when.is "mood", pause(0.08)) } },
    tree.priority { { when.event "poke", pause(0.02) }, pause(0.2) },
    tree.best { { 1, function(self) table.insert(self.notes, #self.notes) end } },
  }),
  states = {
    Talk = function(self)
      loops(self)
      expressions(self, "extra", nil, 3)
      errors(self)
      branches(self)
      coroutines(self)
      return "Rest"
    end,
    Rest = { when.is("mood"):held(0.2):go "Talk" },
  },
}
