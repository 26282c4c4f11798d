-- The nodes that pick among options: `tree.priority` and `tree.best`.
local rig = require "tests.lua.rig"

-- `job(name, seconds)` logs when it starts, and when it ends or is cancelled.
local JOB = [[local function job(name, seconds, result) return function(self, value)
  local _ <close> = setmetatable({}, { __close = function() self:log("-" .. name) end })
  self:log("+" .. name .. (type(value) == "string" and ":" .. value or ""))
  wait(seconds)
  return result ~= false
end end return skulk.behaviour ]]

test("priority cancels a node when an earlier condition holds, and not when a later one does", function()
  local r, it = rig.one(JOB .. [[{ run = tree.loop(tree.priority {
    { when.event "a", job("a", 1) }, { when.event "b", job("b", 1) }, job("idle", 100) }) }]])
  r:play(0.5)
  it:send("b", "data")
  assert.equal("+idle -idle +b:data", r:step():log())

  it:send "a"
  r:play(0.5)
  it:send "b"
  assert.equal("+idle -idle +b:data -b +a -a +idle", r:play(1):log())
end)

test("priority takes the first that holds, ends its move for an earlier one, and sets target", function()
  local r, it = rig.one [[{ run = tree.loop(tree.priority {
    { when.near("Player", 4), function(self) self:log "near"; wait(9) end },
    { when.near("Player", 20), function(self) return self:move_to { 99, 50 } end } }) }]]
  assert.equal(0, r:play(1) and it.velocity:length())

  local hero = r:player(65, 50)
  r:play_until(function() return r:log() == "near" end)
  assert.near(3.9, it:distance(hero), 0.1)
  assert.equal(hero, it.target)
  assert.equal(0, r:play(1) and it.velocity:length())
end)

test("priority gives the result of the node that ends, and fails if no condition holds", function()
  local r = rig.one [[{ run = function(self)
    local yes, no = when.test(function() return true end), when.test(function() end)
    local function gives(value) return function() return value end end
    self:log(tree.priority { { no, error }, { yes, gives(1) }, error }(self),
      tree.priority { { yes, gives(nil) }, error }(self), tree.priority { { no, error } }(self))
  end }]]
  assert.equal("true false false", r:step():log())
end)

test("best tries nodes from the highest score down, as a sort of the scores has them", function()
  math.randomseed(3)
  for _ = 1, 20 do
    local scores, ranked = {}, {}
    for i = 1, 6 do
      scores[i] = math.random(5) > 1 and math.random(-2, 2)
      if scores[i] then table.insert(ranked, i) end
    end
    table.sort(ranked, function(a, b) return scores[a] - a / 10 > scores[b] - b / 10 end)

    local r = rig.one(
      [[{ run = function(self)
      local options = {}
      for i = 1, 6 do
        options[i] = { function(agent) return agent.scores[i] end, function(agent) agent:log(i) end }
      end
      self:log(tree.best(options)(self)) end }]],
      { scores = scores }
    )
    assert.equal(table.concat(ranked, " ") .. " false", r:step():log())
  end
end)

test("best stops at the first success, and takes a number or a field as a score", function()
  local r = rig.one(JOB .. [[{ params = { hunger = 3 }, run = function(self) self:log(tree.best {
    { 1, job("rest", 0.1) }, { "hunger", job("eat", 0.1, false) }, { 2, job("play", 0.1) } }(self)) end }]])
  assert.equal("+eat -eat +play -play true", r:play(1):log())
end)

test("a wrong option of priority or best is an error that names it", function()
  for node, expected in pairs {
    ["priority { print, print }"] = "option 1 of priority is not { condition, node }",
    ["priority { { true, print } }"] = "the condition in option 1 of priority is boolean",
    ['priority { { when.hidden():go "A", print } }'] = "leave out the :go",
    ["best { { print } }"] = "the node in option 1 of best is nil",
    ["best { { {}, print } }"] = "the score in option 1 of best is table",
  } do
    rig.raises(function() rig.one("{ run = tree." .. node .. " }") end, "it.lua:1:", expected)
  end
  rig.contains(rig.one("{ run = tree.best { { tostring, print } } }"):fault(), "it.lua:1:", "is string")
end)
