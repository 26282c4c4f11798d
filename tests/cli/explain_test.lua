-- `skulk run --explain`, and the sandbox's answers to an address that is wrong.
local shell = require "tests.cli.shell"

local FILES = {
  ["orc.lua"] = [[local skulk = require "skulk"
local when = skulk.when
return skulk.behaviour { params = { reach = 1.2 }, start = "Chase", states = { Attack = {}, Chase = {
  when.all(when.within "reach",
    when.test(function(self) return self.armed end)):go "Attack" } } }]],
  ["scene.lua"] = [[return { level = { floors = { require("skulk").box(0, 0, 20, 20) } },
  agents = { { behaviour = "orc", at = { 3, 3 } } } }]],
}

test("skulk run --explain ends with an agent's verdicts, in words or in JSON", function()
  local folder = shell.folder(FILES)
  shell.assert_holds(shell.output(folder, "skulk run scene.lua --seconds 1 --explain 1"), [[
   1.000  explain   orc #1  in Chase, no target
          no        all(within("reach"), test()) -> Attack: no target  orc.lua:]])

  local filter = [['select(.kind == "explain") | .verdicts[0].parts[1] | [.text, .holds, .why, .where] ']]
  assert.equal(
    '["test()",false,"not asked yet","orc.lua:5"]\n',
    shell.output(folder, "skulk run scene.lua --json --explain 1 | jq -c " .. filter)
  )

  local result = shell.run(folder, "skulk run scene.lua --explain 7")
  assert.equal(1, result.status)
  shell.assert_holds(result.err, "there is no agent #7")
end)

test("the sandbox says what an address looks like", function()
  local result = shell.run(shell.folder(), "skulk-demo --attach 4000")
  assert.equal(2, result.status)
  shell.assert_holds(result.err, "expected the PORT:TOKEN of world:listen()")
end)
