local shell = require "tests.cli.shell"
local holds, output, run = shell.assert_holds, shell.output, shell.run

local enemy = [[
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when
local function side(self) return self.position.x > 5 and "right" or "left" end
return skulk.behaviour {
  params = { speed = 3, health = 30, notice = 10, cooldown = 1 },
  start = "Idle",
  on = { hit = function(self, hit)
    self.health = self.health - hit.damage
    self.hits = (self.hits or 0) + 1
    if self.health <= 0 then return "Dead" end
  end },
  states = {
    Idle = { when.near("Player", "notice"):go "Chase" },
    Chase = function(self)
      self:move_to(self.target) -- return "Nowhere"
      self:log(side(self), self.waypoints, "self.helth")
      wait(self.cooldown)
      return self.hits == "none" and "Idle" or "Attack"
    end,
    Attack = { enter = function(self) self.speed = 5 end, run = function(self) self:go "Idle" end },
    Dead = { final = true },
  },
}
]]

local scene = [[
local skulk = require "skulk"
return {
  scripts = ".",
  level = { floors = { skulk.box(0, 0, 10, 10) }, walls = { skulk.box(4, 4, 6, 6) } },
  agents = {
    { at = { 1, 1 }, tag = "Player", health = 100 },
    { at = { 9, 1 }, behaviour = "enemy", notice = 5, waypoints = {} },
    { at = { 9, 9 }, behaviour = "enemy" },
  },
}
]]

local function changed(text, from, to)
  local first, last = text:find(from, 1, true)
  return text:sub(1, first - 1) .. to .. text:sub(last + 1)
end

--- Checks `name`, and expects one finding, on that line of `culprit`.
local function expect(files, name, culprit, line, part)
  local result = run(shell.folder(files), "skulk check " .. name)
  assert.matches(("^%s:%d: [^\n]*\n$"):format(culprit, line), result.out)
  holds(result.out, part)
  assert.equal(1, result.status)
end

describe("skulk check", function()
  test("is silent on good files, however they were saved, and on all the samples", function()
    local saved = "\xEF\xBB\xBF#!/usr/bin/env lua\r\n" .. enemy:gsub("\n", "\r\n")
    local files = {
      ["enemy.lua"] = enemy,
      ["scene.lua"] = scene,
      ["Énemy 2.LUA"] = saved,
      ["tools.lua"] = "local level = 1 return { level = 3 }",
    }
    assert.equal("", output(shell.folder(files), "skulk check *"))
    assert.equal("", output(".", "skulk check scripts/*.lua scripts/*/*.lua"))
  end)

  test("finds a slip at the end of a line of 40,000 assignments", function()
    local long = ("self.hits = 1 "):rep(40000) .. "self.sped = 5"
    local files = { ["enemy.lua"] = changed(enemy, "self.speed = 5", long) }
    expect(files, "enemy.lua", "enemy.lua", 20, '"speed"')
  end)

  for name, case in pairs {
    ["a syntax error"] = { "wait(self.cooldown)", "wait(self.cooldown))", 17, "near ')'" },
    ["a misspelt key"] = { "final =", "finall =", 21, 'did you mean "final"' },
    ["a rule to no state"] = { ':go "Chase"', ':go "Chsae"', 13, 'did you mean "Chase"' },
    ["a track that returns no state"] = { '"Idle" or', '"Idel" or', 18, 'did you mean "Idle"' },
    ["a return that is near no state"] = { '"Idle" or', '"Sleep" or', 18, '"Sleep", which is not a state' },
    ["a go to no state"] = { 'self:go "Idle"', 'self:go("Idl")', 20, 'did you mean "Idle"' },
    ["a slip in a helper"] = { '"left"', '"Atack"', 3, 'did you mean "Attack"' },
    ["an unreachable state"] = {
      "Dead = {",
      'Flee = { when.after(1):go "Flee" }, Dead = {',
      21,
      '"Flee" is unreachable',
    },
    ["a misspelt read"] = { "self.cooldown", "self.cooldwon", 17, 'did you mean "cooldown"' },
    ["a misspelt write"] = { "self.speed = 5", "self.sped = 5", 20, 'did you mean "speed"' },
    ["a field misspelt on both sides"] = {
      "health = self.health",
      "helth = self.helth",
      8,
      'did you mean "health"',
    },
    ["a misspelt field in a rule"] = { '"notice"', '"notise"', 13, 'did you mean "notice"' },
    ["a misspelt param"] = { "speed = 3", "raduis = 3", 5, 'did you mean "radius"' },
    ["a misspelt method"] = { "self:move_to", "self:moveto", 15, 'did you mean "move_to"' },
    ["a misspelt condition"] = { "wait(self.cooldown)", "wait(when.hiden())", 17, 'did you mean "hidden"' },
    ["a misspelt call"] = { "self:move_to(self.target)", "self.target:sned 'x'", 15, 'did you mean "send"' },
    ["a method of the world"] = { "self.speed = 5", "self:noise('a', 1)", 20, "write self.world:noise" },
    ["a field without its self"] = { "to(self.target)", "to(target)", 15, 'did you mean "self.target"' },
    ["a misspelt local"] = { "side(self), self", "sdie(self), self", 16, 'did you mean "side"' },
    ["an assignment to a global"] = { "self.speed = 5", "alarm = true", 20, '"alarm" is not declared' },
    ["a wait in enter"] = { "self.speed = 5", "self:act 'roar'", 20, '"act" waits' },
    ["a wait in a handler"] = { 'then return "Dead"', 'then wait(1) return "Dead"', 10, '"wait" waits' },
    ["a request for a path in enter"] = {
      "self.speed = 5",
      "self.world:request_path({ 0, 0 }, { 1, 1 })",
      20,
      '"request_path" waits',
    },
    ["a condition in an if"] = {
      "wait(self.cooldown)",
      "if when.within(1) then wait() end",
      17,
      "always true",
    },
    ["conditions joined by and"] = {
      "(self.cooldown)",
      "(when.within(math.max(1, 2)) and skulk.when.hidden())",
      17,
      "when.all(a, b)",
    },
    ["a param that hides a method"] = { "speed = 3", "flee = 3", 5, '"flee" hides the method' },
    ["a write that hides a method"] = {
      "self.speed = 5",
      "self.distance = 5",
      20,
      '"distance" hides the method',
    },
  } do
    test(
      "finds " .. name .. ", with its line",
      function()
        expect(
          { ["enemy.lua"] = changed(enemy, case[1], case[2]) },
          "enemy.lua",
          "enemy.lua",
          case[3],
          case[4]
        )
      end
    )
  end

  for name, case in pairs {
    ["a spawn far from the floor"] = { "{ 9, 9 }", "{ 90, 9 }", 8, "(90, 9) is off the floor" },
    ["a spawn in a wall"] = { "{ 9, 1 }", "{ 5, 4.5 }", 7, "the nearest floor is at (5, 4)" },
    ["a misspelt field at a spawn"] = { "notice", "notcie", 7, 'did you mean "notice"' },
    ["an unknown behaviour"] = { '9 }, behaviour = "enemy"', '9 }, behaviour = "enemi"', 8, "enemi" },
  } do
    test("finds " .. name .. ", with its line", function()
      local files = { ["enemy.lua"] = enemy, ["scene.lua"] = changed(scene, case[1], case[2]) }
      expect(files, "scene.lua", "scene.lua", case[3], case[4])
    end)
  end

  test("finds a tag that is near one of the scene's", function()
    local files = { ["enemy.lua"] = changed(enemy, '"Player"', '"player"'), ["scene.lua"] = scene }
    expect(files, "scene.lua", "enemy.lua", 13, 'did you mean "Player"')
  end)

  test("is silent on each way to declare a name, and on conditions that are only chosen", function()
    local code = [[local a <const>, b = 1e-3, 0x1p4
      local t = { c = 1; d = .5 }
      local function f(e, g, ...) return e, g, ... end
      function t.u.v:w(h) return self, h end
      for i, j in pairs(t) do if i then goto skip end print(j) ::skip:: end
      wait(a and when.within(b) or when.hidden(), f())]]
    local lazy = "enter = function(self) self.later = function() wait(1) end"
    local files =
      { ["enemy.lua"] = changed(changed(enemy, "wait(self.cooldown)", code), "enter = function(self)", lazy) }
    assert.equal("", output(shell.folder(files), "skulk check enemy.lua"))
  end)

  test("gives each of many spawns off the floor its own line", function()
    local lines = { 'return { level = { floors = { require("skulk").box(0, 0, 9, 9) } }, agents = { {},' }
    for i = 2, 5000 do
      lines[i] = "{ at = { 20, 1 } },"
    end
    local result = run(shell.folder { ["a.lua"] = table.concat(lines, "\n") .. "} }" }, "skulk check a.lua")
    assert.equal(4999, select(2, result.out:gsub("a%.lua:(%d+): spawn %1 ", "")))
  end)

  test("checks a scene's behaviours, and reports a mistake once", function()
    local broken = changed(enemy, "self.cooldown", "self.cooldwon"):gsub("\n", "\r\n")
    expect(
      { ["enemy.lua"] = broken, ["scene.lua"] = scene },
      "scene.lua enemy.lua",
      "enemy.lua",
      17,
      "cooldwon"
    )
  end)

  test("reports a mistake once in a folder of files, by whatever paths they reach each other", function()
    local folder = shell.folder()
    output(folder, "mkdir -p game/scenes game/.skulk empty")
    shell.write(folder .. "/game/enemy.lua", changed(enemy, "self.cooldown", "self.cooldwon"))
    shell.write(folder .. "/game/scenes/scene.lua", changed(scene, '"."', '".."'))
    shell.write(folder .. "/game/.skulk/hidden.lua", "x =")

    for _, words in ipairs { "game", "game/*.lua game/scenes/*", '"$PWD/game/enemy.lua" ./game/scenes' } do
      local result = run(folder, "skulk check " .. words)
      assert.matches("^[^\n]*enemy.lua:17: [^\n]*cooldwon[^\n]*\n$", result.out)
      assert.equal(1, result.status)
    end
    holds(run(folder, "skulk check empty").out, "no Lua files")
  end)

  test("counts a state that is chosen from a table as reached, but not one that only has a colour", function()
    local function check(head, choice)
      local text = '%s return require("skulk").behaviour { start = "Think", states = {\n'
        .. "Think = function(self) %s end,\nEat = {} } }"
      return run(shell.folder { ["a.lua"] = text:format(head, choice) }, "skulk check a.lua").out
    end
    local draw = "for name in pairs(ODDS) do return name end"
    assert.equal("", check("local ODDS = { Eat = 3 }", draw))
    assert.equal("", check("local ODDS = { Eat = function() return 3 end }", draw))
    assert.equal("", check('local ODDS = { ["Eat"] = { weight = 3 } }', draw))
    assert.equal("", check("", "return self.routine[1]"))
    assert.equal("", check("", "self:go(self.plan)"))
    assert.equal("", check("", 'return "E" .. self.rest'))

    holds(check("", "return self:move_to(self.route[1])"), '"Eat" is unreachable')
    holds(check("", 'self.colours = { Eat = "red" }; return self.previous'), '"Eat" is unreachable')
  end)

  test("lets code ask for what other versions of Lua have, but not count on it", function()
    local portable = [[(loadstring or load)("")((table.unpack or unpack) {})
      if setfenv then setfenv(1, {}) end]]
    local files = { ["enemy.lua"] = changed(enemy, "wait(self.cooldown)", "do " .. portable .. " end") }
    assert.equal("", output(shell.folder(files), "skulk check enemy.lua"))

    files["enemy.lua"] = changed(enemy, "wait(self.cooldown)", "wait(unpack { 1 })")
    expect(files, "enemy.lua", "enemy.lua", 17, 'did you mean "table.unpack"')
  end)

  test("warns of a <close> variable that is held across a wait, and still ends with 0", function()
    local function check(code)
      local folder = shell.folder { ["a.lua"] = changed(enemy, "wait(self.cooldown)", code) }
      return output(folder, "skulk check a.lua")
    end
    assert.matches('^a.lua:17: warning: .*"token".*self:occupy', check "local token <close> = nil; wait(1)")
    assert.equal("", check "do local token <close> = nil end; wait(1)")
    assert.equal("", check "local token <close> = nil; wait(1) -- skulk: allow")
  end)

  test("warns of a reach that two bodies never come within", function()
    local function check(params, spawns, code)
      local orc = [[local skulk = require "skulk"
        local when = skulk.when
        return skulk.behaviour { params = { %s }, start = "A", states = {
          A = { when.near("Player", 9):go "B" },
          B = { when.within("reach"):go "A", run = function(self) %s end } } }]]
      local yard = 'return { level = { floors = { require("skulk").box(0, 0, 20, 20) } }, agents = { %s } }'
      local files = { ["orc.lua"] = orc:format(params, code or ""), ["s.lua"] = yard:format(spawns) }
      return output(shell.folder(files), spawns and "skulk check s.lua" or "skulk check orc.lua")
    end
    local function pair(orc, player)
      local spawns = '{ behaviour = "orc", at = { 3, 3 }, %s }, { tag = "Player", at = { 9, 9 }, %s }'
      return spawns:format(orc, player)
    end

    holds(check "radius = 0.5, reach = 0.9", "orc.lua:5: warning: bodies of radius 0.5 and 0.5 never")
    holds(check("reach = 1.2", pair("radius = 0.6", "radius = 0.7")), 'within 1.2 ("reach")')
    holds(check("reach = 2", pair("reach = 0.5", "")), "it must be at least 1")
    assert.equal("", check "radius = 0.5, reach = 1")
    assert.equal("", check("reach = 0.9", pair("", "radius = 0.4")))
    assert.equal("", check("reach = 0.5", pair("reach = 2", "")))
    assert.equal("", check("reach = 0.5", nil, "self.reach = 3"))
  end)

  test("knows what an extended behaviour defines", function()
    local child = 'return require("skulk").behaviour { extends = require "enemy", states = {\n'
      .. 'Attack = function(self) self:log(self.cooldown, self.hits, self.notise) return "Chase" end } }'
    expect(
      { ["enemy.lua"] = enemy, ["child.lua"] = child },
      "child.lua",
      "child.lua",
      2,
      'did you mean "notice"'
    )
  end)

  test("finds the modules of a behaviour in a subfolder, and checks them too", function()
    local folder = shell.folder { ["moves.lua"] = "return function(self) self:folow(self.target) end" }
    output(folder, "mkdir bats")
    shell.write(
      folder .. "/bats/bat.lua",
      'return require("skulk").behaviour { start = "A", states = { A = require "moves" } }'
    )
    assert.matches('^bats/../moves.lua:1: .*"follow"', run(folder, "skulk check bats/bat.lua").out)
  end)

  test("counts the parents of a start as reached", function()
    local nested = 'return require("skulk").behaviour { start = "B", states = {\n'
      .. 'P = { start = "A", states = {\nA = {}, B = {} } } } }'
    expect({ ["nested.lua"] = nested }, "nested.lua", "nested.lua", 3, '"A" is unreachable')
  end)

  test("lets a comment allow a line", function()
    local folder =
      shell.folder { ["enemy.lua"] = changed(enemy, "Dead = {", "Posed = {}, -- skulk: allow\nDead = {") }
    assert.equal("", output(folder, "skulk check enemy.lua"))
  end)

  test("reports an empty script, a broken module and a cut-off level, and goes on after each", function()
    local files = {
      ["a.lua"] = "",
      ["b.lua"] = "\nlocal = 1",
      ["c.map"] = "type octile\nheight 3\nwidth 2\nmap\n..\n",
    }
    local result = run(shell.folder(files), "skulk check a.lua b.lua c.map")
    assert.matches("^a.lua:[^\n]*\nb.lua:2:[^\n]*\nc.map:%d+:[^\n]*\n$", result.out)
    assert.equal(1, result.status)
  end)
end)

describe("skulk check, in edition 2", function()
  local guard = [[
local skulk = require "skulk"
local wait, when = skulk.wait, skulk.when
return skulk.behaviour {
  params = { vision = 16, health = 30, afraid = 10 },
  senses = { intruder = { tags = { "Player", "Thief" }, sight = "vision" } },
  start = "Post",
  states = {
    Post = { params = { nerve = 2 }, when.aware("intruder"):go "Fight", when.after("nerve"):go "Fight" },
    Fight = function(self)
      wait(when.near({ "Bench" }, 9, { into = "bench", by = "path", vacant = "seat" }))
      self:occupy(self.bench, "seat")
      self:move_to(self:recall("intruder").position, { speed = 2 })
      self:tell("Guard", "intruder", self.remaining)
      wait(when.any(when.below("health", "afraid"), when.reaches(2, { of = "bench" })))
      self:vacate(self.bench, "seat")
      self.world:noise("shout", self.position, 9, { from = self })
    end,
  },
}
]]
  local post = [[
return { edition = 2, level = { floors = { require("skulk").box(0, 0, 10, 10) } }, agents = {
  { at = { 1, 1 }, tag = "Player" }, { at = { 5, 1 }, tag = "Bench", seat = 2 },
  { at = { 9, 9 }, behaviour = "guard", tag = "Guard" } } }
]]

  test("is silent on a good guard, with its scene and without", function()
    assert.equal("", output(shell.folder { ["guard.lua"] = guard, ["post.lua"] = post }, "skulk check ."))
  end)

  for name, case in pairs {
    ["a wrong option of a move"] = { "speed = 2", "sped = 2", 12, "are pass, speed, stop_distance" },
    ["a wrong option of a noise"] = { "from = self", "maker = self", 16, "its options are by, data, from" },
    ["a wrong option of a condition"] = { "vacant =", "vacent =", 10, 'did you mean "vacant"' },
    ["a wrong word in an option"] = { '"path"', '"foot"', 10, 'option "by" is "foot"' },
    ["a wrong key of a sense"] = { "sight =", "sigth =", 5, 'did you mean "sight"' },
    ["a wrong sense in a rule"] = { 'aware("intruder")', 'aware("intuder")', 8, 'did you mean "intruder"' },
    ["a wrong sense to recall"] = { 'recall("intruder")', 'recall("foe")', 12, 'no sense "foe"' },
    ["a wrong sense to tell"] = { '"intruder", self', '"intrude", self', 13, 'did you mean "intruder"' },
    ["a wrong slot to vacate"] = { 'te(self.bench, "seat"', 'te(self.bench, "set"', 15, 'mean "seat"' },
    ["a wrong slot in a filter"] = { 'vacant = "seat"', 'vacant = "seats"', 10, 'did you mean "seat"' },
    ["a wrong tag in a sense"] = { '"Player"', '"Playr"', 5, 'did you mean "Player"' },
    ["a wrong tag in a list"] = { '"Bench"', '"bench"', 10, 'did you mean "Bench"' },
    ["a wrong field in a sense"] = { '"vision"', '"vison"', 5, 'did you mean "vision"' },
    ["a wrong field to compare"] = { '"afraid"', '"afriad"', 14, 'did you mean "afraid"' },
    ["a wrong field to ask about"] = { 'of = "bench"', 'of = "bnech"', 14, 'did you mean "bench"' },
    ["a wrong param of a state"] = { '"nerve"', '"nerv"', 8, 'did you mean "nerve"' },
    ["a new method that is hidden"] = { "afraid = 10", "afraid = 10, tell = 1", 4, "hides the method" },
  } do
    test("finds " .. name .. ", with its line", function()
      local files = { ["guard.lua"] = changed(guard, case[1], case[2]), ["post.lua"] = post }
      expect(files, "post.lua", "guard.lua", case[3], case[4])
    end)
  end

  test("finds a tag that is near one in the params of another behaviour", function()
    local files = {
      ["guard.lua"] = guard,
      ["rogue.lua"] = 'return require("skulk").behaviour { params = { tag = "thief" } }',
      ["post.lua"] = changed(post, 'tag = "Player"', 'behaviour = "rogue"'),
    }
    expect(files, "post.lua", "guard.lua", 5, 'did you mean "thief"')
  end)

  test("passes over the game's own programs in a folder, and says what one is if it is named", function()
    local folder = shell.folder {
      ["enemy.lua"] = enemy,
      ["scene.lua"] = scene,
      ["game.lua"] = 'local skulk = require "skulk"\nskulk.scene("scene.lua"):step(1)',
      ["conf.lua"] = "function love.conf(t) t.window.title = 'Yard' end",
      ["main.lua"] = 'require("skulk").world { level = require "level", scripts = "." }',
    }
    assert.equal("", output(folder, "skulk check ."))

    local result = run(folder, "skulk check main.lua")
    holds(result.out, "main.lua: is a host's program")
    assert.equal(1, result.status)
  end)

  test("warns of a handler whose name is near that of an event which is sent and not handled", function()
    local sender = changed(enemy, "wait(self.cooldown)", 'self.target:send("hit", { damage = 1 }) wait(1)')
    local function check(text) return output(shell.folder { ["it.lua"] = text }, "skulk check it.lua") end

    local warning = check(changed(sender, "hit =", "hti ="))
    assert.matches('^it.lua:7: warning: .* "hti" %(did you mean "hit"', warning)
    assert.equal("", check(sender))
    assert.equal("", check(changed(sender, "hit =", "hint = function() end, hit =")))
  end)

  test("finds a slot whose capacity a spawn gives under a name that is near", function()
    local files = { ["guard.lua"] = guard, ["post.lua"] = changed(post, "seat =", "seats =") }
    expect(files, "post.lua", "guard.lua", 11, 'did you mean "seats"')
  end)

  test("finds each new name in a scene of edition 1, unless the behaviour asks for edition 2", function()
    local files = { ["guard.lua"] = guard, ["post.lua"] = changed(post, "edition = 2, ", "") }
    local found = {}
    local result = run(shell.folder(files), "skulk check post.lua")
    for name in result.out:gmatch '"([%w_]+)" is new in edition 2' do
      table.insert(found, name)
    end
    assert.same({ "occupy", "recall", "tell", "remaining", "vacate" }, found)
    assert.equal(1, result.status)

    files["guard.lua"] = changed(guard, "start =", "edition = 2, start =")
    assert.equal("", output(shell.folder(files), "skulk check post.lua"))
  end)

  test("is silent on a script of edition 1 whose fields have new names, and on a library's self", function()
    local own = "self.heard, self.links = self.patrol, 1; self:log(self.heard, self.faults)"
    local text = changed(changed(enemy, "wait(self.cooldown)", own), "speed = 3", "patrol = 3")
    local files = {
      ["enemy.lua"] = 'require "list"; ' .. text,
      ["list.lua"] = "return setmetatable({}, { __call = function(self) return self.heath end })",
      ["scene.lua"] = scene,
    }
    assert.equal("", output(shell.folder(files), "skulk check ."))
  end)
end)
