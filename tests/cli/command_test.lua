local shell = require "tests.cli.shell"
local holds, output, run = shell.assert_holds, shell.output, shell.run

local room = [[
local skulk = require "skulk"
return {
  scripts = ".",
  level = { floors = { skulk.box(0, 0, 10, 10) }, walls = { skulk.box(4, 4, 6, 7) } },
  agents = { { at = { 1, 1 }, tag = "Player" }, { at = { 9, 1 }, behaviour = "enemy" } },
}]]

local function with_enemy(states)
  local enemy = 'local skulk = require "skulk"\nlocal wait, when = skulk.wait, skulk.when\n'
    .. "return skulk.behaviour "
  return shell.folder { ["scene.lua"] = room, ["enemy.lua"] = enemy .. states }
end

local walker = [[{ start = "Rest", params = {}, states = {
  Rest = { when.after(0.5):go "Walk" },
  Walk = function(self) self:move_to { 9, 9 } return "Play" end,
  Play = function(self) self:act("wave", { seconds = 1 }) self:log(math.random(1000000)) return "Done" end,
  Done = { final = true },
} }]]

describe("usage", function()
  local folder = shell.folder()

  test("--help and --version answer on stdout, and the manuals list every option", function()
    for _, program in ipairs {
      "skulk",
      "skulk run",
      "skulk check",
      "skulk graph",
      "skulk path",
      "skulk bake",
      "skulk new",
      "skulk-demo",
    } do
      local help = output(folder, program .. " --help")
      holds(help, "Usage: " .. program)
      local page = shell.read(("bindings/cli/%s.1"):format(program:match "%S+")):gsub("\\%-", "-")
      for option in help:gmatch "%-%-%l[%l-]+" do
        holds(page, option)
        holds(shell.read "docs/tools.md", option)
      end
    end
    assert.equal(output(folder, "skulk run --help"), output(folder, "skulk help run"))
    assert.equal(output(folder, "skulk --help"), output(folder, "skulk help"))
    assert.matches("^skulk %d+%.%d+%.%d+\n$", output(folder, "skulk --version"))
    assert.equal("", output(".", "groff -man -ww -z bindings/cli/*.1 2>&1"))
  end)

  test("wrong usage ends with 2 and says what is wrong on stderr", function()
    for line, message in pairs {
      [""] = "needs a command",
      ["rnu x"] = "did you mean run?",
      ["run"] = "needs a scene",
      ["run a b"] = '"b" follows',
      ["run a --secnds 1"] = "did you mean --seconds?",
      ["run a --seconds"] = "--seconds needs a value",
      ["run a --seconds nan"] = 'not "nan"',
      ["run a --seconds=-1"] = 'not "-1"',
      ["run a --seed 1.5"] = "whole number",
      ["run a.skrec --seed 1"] = "its own seed",
      ["path a 1,2 3"] = '"3" is not a point',
      ["graph a --format png"] = "dot or mermaid",
      ["dap a"] = 'takes no arguments, but "a" follows',
      ["bake a.map"] = "needs -o",
      ["bake a.map -o a.skulk --radii 0.4,wide"] = "--radii takes up to 8 radii",
      ["bake a.map -o a.skulk --radii 1 --no-tables"] = "not both",
      ["bake a.map -o a.map"] = "must end in .skulk",
    } do
      local result = run(folder, "skulk " .. line)
      assert.same({ 2, "" }, { result.status, result.out })
      holds(result.err, message)
    end
  end)

  test("a behaviour in place of a scene, or the reverse, is called what it is", function()
    holds(run(with_enemy(walker), "skulk run enemy.lua").err, "enemy.lua: is a behaviour")
    holds(run(with_enemy(walker), "skulk graph scene.lua").err, "scene.lua: is a scene")
  end)

  test("a missing file ends with 1 and is named", function()
    for _, line in ipairs {
      "run no.lua",
      "run no.skrec",
      "graph no.lua",
      "path no.map 1,1 2,2",
      "bake no.map -o a.skulk",
      "check no.lua",
    } do
      local result = run(folder, "skulk " .. line)
      assert.equal(1, result.status)
      assert.matches("no%.%l+: no such file", result.err .. result.out)
    end
  end)
end)

describe("skulk path", function()
  local folder = with_enemy(walker)

  test("says how to name the walls of a Tiled map that has none, and that way works", function()
    local map = [[<map orientation="orthogonal" width="9" height="9" tilewidth="1" tileheight="1">
      <objectgroup name="Rocks"><object x="4" y="4" width="2" height="3"/></objectgroup></map>]]
    local cave = shell.folder { ["cave.tmx"] = map }
    local advice = run(cave, "skulk path cave.tmx 1,5 9,5").err:match "in a scene with (.*)"
    shell.write(cave .. "/cave.lua", "return { " .. advice:gsub("NAME", "Rocks") .. " }")
    holds(output(cave, "skulk path cave.lua 1,5 9,5"), "length 8.3246")
  end)

  test("prints the shortest path, as lines or as JSON", function()
    assert.equal(
      "length 8.3246, cost 8.3246, complete\n1,5\n4,4\n6,4\n9,5\n",
      output(folder, "skulk path scene.lua 1,5 9,5")
    )
    local length = output(
      folder,
      "skulk path scene.lua 1,5 9,5 --json | jq 'select(.complete and .points[1] == [4,4,0]).length'"
    )
    assert.near(2 + 2 * math.sqrt(10), tonumber(length), 1e-9)
  end)

  test("takes negative points and a radius, and says when the goal is out of reach", function()
    holds(output(folder, "skulk path scene.lua 1,1 -5,1"), "length 1.0000, cost 1.0000, not complete")
    local wide =
      output(folder, "skulk path scene.lua 1,5 9,5 --radius 1 --svg path.svg && xmllint --noout path.svg")
    assert.is_true(tonumber(wide:match "[%d.]+") > 9)
    assert.equal(1, run(folder, "skulk path scene.lua 1,5 9,5 --radius 50").status)
  end)

  test(
    "gives the same on a level that skulk bake wrote",
    function()
      assert.equal(
        output(folder, "skulk path scene.lua 1,5 9,5 --radius 0.5"),
        output(folder, "skulk bake scene.lua -o room.skulk --radii 0.5,1"
          .. " && skulk path room.skulk 1,5 9,5 --radius 0.5")
      )
    end
  )
end)

describe("skulk run", function()
  test("prints each event with its time, and finishes an action after its seconds", function()
    local folder = with_enemy(walker)
    assert.matches(
      "\n +0%.5%d%d  state     enemy #2  Rest %-> Walk  [^\n]*after",
      output(folder, "skulk run scene.lua")
    )
    local times =
      output(folder, [[skulk run scene.lua --json | jq 'select(.kind == "action" or .kind == "log").time']])
    local began, ended = times:match "(%S+)\n(%S+)"
    assert.near(1, ended - began, 1e-5)
    assert.is_nil(output(folder, "skulk run scene.lua --seconds 0.4"):find "Walk")
  end)

  test("repeats for a seed, and differs for another", function()
    local folder = with_enemy(walker)
    local first = output(folder, "skulk run scene.lua --seed 5 --hash")
    assert.matches("hash +" .. ("%x"):rep(16) .. "\n$", first)
    assert.equal(first, output(folder, "skulk run scene.lua --seed 5 --hash"))
    assert.not_equal(first, output(folder, "skulk run scene.lua --seed 6 --hash"))
  end)

  test("and the other programs write the same where the locale has a decimal comma", function()
    local folder = with_enemy(walker)
    local line = [[skulk run scene.lua --seconds 1.5 --json --svg a.svg; cat a.svg; skulk graph enemy.lua
      skulk path scene.lua 1.5,5 9,5 --radius 0.5; skulk-demo scene.lua --seconds 0.6 --size 1000x560]]
    local german = "export LOCPATH=%s/build/locale LC_ALL=de_DE; [ $(locale decimal_point) = , ] || exit; "
    assert.equal(output(folder, line), output(folder, german:format(shell.quote(shell.root)) .. line))
  end)

  test("plays on past a script's error, and then ends with 1", function()
    local result =
      run(with_enemy '{ start = "A", states = {\nA = function() error "boom" end } }', "skulk run scene.lua")
    assert.equal(1, result.status)
    assert.matches("error[^\n]*enemy.lua:4: [^\n\\]*boom[^\n\\]*\n", result.out)
    assert.matches("enemy.lua:4: .*boom.*\nstack traceback:\n", result.err)
  end)

  test("draws a trail in the colour of its state, along the way that was walked", function()
    local folder = with_enemy(walker:gsub("params = {}", 'params = { colours = { Walk = "#123456" } }'))
    output(folder, "skulk run scene.lua --svg run.svg && xmllint --noout run.svg")
    local points = shell.read(folder .. "/run.svg"):match '<polyline stroke="#123456" points="(.-)"'
    -- Ten units make 1,000 pixels, inside a margin of 24.
    local x0, y0, x1, y1 = points:match "^(.-),(%S+).* (.-),(%S+)$"
    local off = math.max(math.abs(x0 - 924), math.abs(y0 - 124), math.abs(x1 - 924), math.abs(y1 - 924))
    assert.near(0, off, 3)
  end)

  test("--watch obeys a script that is saved during the run", function()
    local folder = with_enemy [[{ start = "A", states = {
      A = function(self) while wait(0.1) do self:log "old" end end } }]]
    local out = output(
      folder,
      [[set +o pipefail; skulk run scene.lua --watch --seconds 60 | while read -r line; do
      echo "$line"
      case $line in *old) grep -q old enemy.lua && sed -i s/old/new/ enemy.lua ;; *new) break ;; esac
    done]]
    )
    assert.matches("old\n.*reload[^\n]*enemy.lua.*new\n", out)
  end)

  test("says so when a replay ends on another hash, and with --watch takes today's scripts", function()
    local sample = shell.read "tests/fuzz/seeds/recording/version-1.skrec"
    local folder = shell.folder { ["a.skrec"] = sample, ["old.skrec"] = (sample:gsub("0%.1%.0", "0.0.9")) }
    local result = run(folder, "skulk run a.skrec")
    assert.equal(1, result.status)
    holds(result.err, "a.skrec: the replay ended unlike")
    holds(run(folder, "skulk run old.skrec").err, "by Skulk 0.0.9; this is ")

    output(folder, "mkdir game")
    shell.write(
      folder .. "/game/enemy.lua",
      'return require("skulk").behaviour { start = "A", states = { A = function(s) s:log "today" end } }'
    )
    assert.is_nil(run(folder, "skulk run a.skrec").out:find "today")
    holds(output(folder, "skulk run a.skrec --watch --seconds 0.1"), "today")
  end)

  test("--json gives each event the keys and values that it has in Lua", function()
    local folder = with_enemy [[{ start = "A", states = { A = function(self)
      self.world:find("Player")[1]:send("hit", { 1, 2 })
      self:log(self:move_to { 9, 2 }, self:move_to { 11, 2 })
      skulk.race(function() self:act("wave", { seconds = 5 }) end, function() wait(0.1) end)
      self:emit("done", true)
      self.world:spawn({}):remove()
      error "boom" end } }]]
    shell.write(
      folder .. "/host.lua",
      [[local world = require("skulk").scene "scene.lua"
      local events = {}
      for _ = 1, 180 do
        world:step(1 / 60)
        for _, event in ipairs(world:events()) do events[#events + 1] = event end
      end
      for _, event in ipairs(events) do
        local parts = {}
        for key, value in pairs(event) do
          if key == "agent" or (key == "from" and event.kind == "message") then value = value.id end
          local is_plain = key ~= "time" and key ~= "position" and key ~= "data" and key ~= "message"
          parts[#parts + 1] = is_plain and key .. "=" .. tostring(value) or key
        end
        table.sort(parts)
        print(table.concat(parts, " "))
      end]]
    )
    local in_lua = output(folder, '"${SKULK_LUA:-lua5.4}" host.lua')
    for _, part in ipairs { "complete=true", "reason=unreachable", "state=A", "kind=cancelled", "from=2" } do
      holds(in_lua, part)
    end
    assert.equal(
      in_lua,
      run(
        folder,
        [[skulk run scene.lua --seconds 3 --json | jq -r 'to_entries | map(
      if .key | IN("time", "position", "data", "message") then .key else "\(.key)=\(.value)" end
    ) | sort | join(" ")']]
      ).out
    )
  end)

  test("writes a point with its height where y is up, since two numbers mean the ground", function()
    local folder = shell.folder {
      ["scene.lua"] = [[return { agents = { { at = { 3, 5, 0 }, radius = 0 } },
      level = { up = "y", floors = { require("skulk").box(-9, -9, 9, 9, 5) } } }]],
    }
    holds(output(folder, "skulk run scene.lua"), "at (3, 5, 0)")
  end)

  test("names a folder that is not there, and a script that it cannot read", function()
    local folder = with_enemy(walker)
    holds(run(folder, "skulk run scene.lua --svg no/such/run.svg").err, "no/such/run.svg: cannot be written")
    output(folder, "rm enemy.lua; mkdir enemy.lua")
    holds(run(folder, "skulk run scene.lua").err, "enemy.lua: is a folder")
  end)
end)

describe("names with quotes, brackets, line breaks, accents and stray bytes", function()
  local odd = "a\"b' <é> &amp; \\N\n--> :; %% direction LR ]]>\1\255\u{9B}\u{2028}\u{FFFF} _$$x$$_"
  local folder = with_enemy(([[{ start = ODD, on = { [ODD] = function() return "B" end }, states = {
    [ODD] = { start = "A", when.event(ODD):go "B", states = { A = function(self)
      self:log(ODD) self:emit(ODD, { [ODD] = { ODD, 1.5 }, [2.5] = self }) self:move_to { 9,
        3 } return "B" end } },
    B = { when.near(ODD, 1):go(ODD), when.after(0.1):go(ODD .. "2") },
    [ODD .. "2"] = function(self) self:move_to { 9, 6 } end,
  } }]]):gsub("ODD", function() return ("%q"):format(odd) end))
  local readable = odd:gsub("\255", "\u{FFFD}"):gsub("\u{FFFF}", ("\u{FFFD}"):rep(3))

  test("come back from JSON as they were", function()
    local lines = output(folder, "skulk run scene.lua --json | tee events.json")
    assert(utf8.len(lines))
    assert.equal(select(2, lines:gsub("\n", "")), tonumber(output(folder, "jq -s length events.json")))
    assert.equal(readable, output(folder, [[jq -j 'select(.kind == "emit") | .data[.name][0]' events.json]]))
  end)

  test("keep to one line for each event", function()
    for line in output(folder, "skulk run scene.lua"):gmatch "[^\n]+" do
      assert.matches("^ +%d+%.%d%d%d  %l+ [^%c]*$", line)
      assert(utf8.len(line) and not line:find "\u{9B}" and not line:find "\u{2028}", line)
    end
  end)

  test("cannot command the terminal from a message", function()
    local failing = with_enemy '{ start = "A", states = { A = function() error "\\27[2J\\u{9B}" end } }'
    for _, line in ipairs { "skulk run scene.lua", "skulk-demo scene.lua --seconds 0.1 --size 1000x560" } do
      holds(run(failing, line).err, "\u{FFFD}[2J\u{FFFD}")
    end
  end)

  test("come back from SVG, ours and Graphviz's", function()
    local text =
      output(folder, "skulk run scene.lua --svg run.svg >/dev/null && xmllint --xpath 'string(/)' run.svg")
    holds(text, (readable:gsub("\1.*\u{FFFD}", ("\u{FFFD}"):rep(7))))
    text = output(folder, "skulk graph enemy.lua | dot -Tsvg 2>&1 | xmllint --nonet --xpath 'string(/)' -")
    holds(text, "a\"b' <é> &amp; \\N")
  end)

  test("stay inside their labels in Mermaid", function()
    for line in output(folder, "skulk graph enemy.lua --format mermaid"):gmatch "[^\n]+" do
      local label = line:match '^ *state "([^"]*)" as %w+ ?{?$' or line:match "^ *%S+ %-%-> %S+ : (.*)$"
      assert.is_nil(line:find "direction%s")
      assert(label or line:match "^ *%S+ %-%-> %S+$" or line:match "^ *}$" or line == "stateDiagram-v2", line)
      assert.is_nil((label or ""):gsub("#%d+;", ""):gsub("<br>", ""):find "[<>:;%%#$_]")
    end
  end)
end)

describe("skulk graph", function()
  test("draws rules with their conditions, nesting, and what tracks and handlers name", function()
    local folder = with_enemy [[{ start = "Alive", on = { hit = function() return "Dead" end }, states = {
      Alive = { start = "Idle", states = {
        Idle = { when.near("Player", 10):go "Chase" },
        Chase = function() wait(1) return "Idle" end,
        Stunned = function(self) wait(1) return self.previous end } },
      Dead = { final = true } } }]]
    local graph = output(
      folder,
      [=[skulk graph enemy.lua | dot -Tjson0 | jq -r '.objects as $o |
      (.edges[] | "\($o[.tail].label) > \($o[.head].label):\(.label)"),
      ($o[] | select(.nodes) | "\(.label) has \([$o[.nodes[]].label] | sort | join(" "))")']=]
    )
    holds(graph, 'Idle > Chase: near("Player", 10)')
    holds(graph, "Chase > Idle:")
    holds(graph, "any > Dead: on hit")
    holds(graph, "Stunned > previous: run")
    holds(graph, "Alive has Chase Idle Stunned")
    holds(output(folder, "skulk graph enemy.lua --format mermaid"), "\n  Stunned --> previous : run\n")
  end)

  test("Graphviz accepts the graph of every sample behaviour", function()
    local names = output(".", "grep -l 'skulk.behaviour' scripts/*.lua")
    holds(names, "zombie.lua")
    for name in names:gmatch "%S+" do
      assert.equal(
        "",
        output(".", "skulk graph " .. name .. " >$TMPDIR/a.dot && dot -Tsvg -O $TMPDIR/a.dot 2>&1")
      )
    end
  end)
end)

describe("skulk new", function()
  test(
    "makes a folder that checks clean and runs, with the API for an editor, and overwrites nothing",
    function()
      local folder = shell.folder()
      output(folder, "skulk new 'my game/one'")
      local game = folder .. "/my game/one"
      assert.equal("", output(game, "skulk check scene.lua enemy.lua"))
      holds(output(game, "skulk run scene.lua"), "Chase -> Attack")
      local library = output(game, [[jq -j '."workspace.library"[0]' .luarc.json]])
      holds(shell.read(game .. "/" .. library .. "/skulk.lua"), "function Agent:move_to(")

      shell.write(game .. "/enemy.lua", "mine")
      os.remove(game .. "/scene.lua")
      assert.equal(1, run(game, "skulk new .").status)
      assert.equal("mine", shell.read(game .. "/enemy.lua"))
      assert.is_nil((io.open(game .. "/scene.lua")))
    end
  )
end)

describe("the examples", function()
  test("of the manual page run", function()
    local examples = shell.read("bindings/cli/skulk.1"):match "EXAMPLES\n%.nf\n(.-)%.fi":gsub("\\%-", "-")
    output(shell.folder(), "set -e\n" .. examples .. "xmllint --nonet --noout trails.svg enemy.svg")
  end)

  test("of docs/tools.md run", function()
    local folder, count = shell.folder(), 0
    for language, code in shell.read("docs/tools.md"):gmatch "```(%l+)\n(.-)```" do
      local runners = { sh = "bash -e -o pipefail", lua = '"${SKULK_LUA:-lua5.4}"' }
      shell.write(folder .. "/example", code)
      output(folder, runners[language] .. " example")
      count = count + 1
    end
    assert.equal(7, count)
  end)
end)
