-- What the programs write, when it cannot be written, and their limits.
local shell = require "tests.cli.shell"
local holds, output, run = shell.assert_holds, shell.output, shell.run

local zombies = shell.quote(shell.root .. "/scripts/scenes/zombies.lua")
local chatter = {
  ["scene.lua"] = [[return { scripts = ".", level = { floors = { require("skulk").box(0, 0, 9, 9) } },
    agents = { { at = { 1, 1 }, behaviour = "chatter" } } }]],
  ["chatter.lua"] = [[local skulk = require "skulk"
    return skulk.behaviour { start = "A", states = {
      A = function(self) while skulk.wait() do self:log(("la"):rep(100)) end end } }]],
  ["old.svg"] = "old",
}

local function listing(folder) return output(folder, "find . -mindepth 1 | LC_ALL=C sort") end

describe("on a full disk", function()
  for file, line in pairs {
    ["a.skulk"] = "skulk bake %s -o a.skulk",
    ["run.svg"] = "skulk run %s --seconds 0.1 --svg run.svg",
    ["path.svg"] = "skulk path %s 3,3 9,9 --svg path.svg",
    ["a.png"] = "skulk-demo %s --seconds 0 --size 1000x560 --screenshot a.png",
  } do
    test(file .. " stays as it was, nothing is left behind, and the message says why", function()
      local folder = shell.folder { [file] = "old" }
      local result = run(folder, "ulimit -f 1; " .. line:format(zombies))
      assert.equal(1, result.status)
      holds(result.err, file .. ": cannot be written: File too large")
      assert.same({ "./" .. file .. "\n", "old" }, { listing(folder), shell.read(folder .. "/" .. file) })
    end)
  end

  test("skulk new leaves no half project, and only the folders that were there", function()
    local folder = shell.folder()
    for _, kilobytes in ipairs { 1, 4 } do
      local result = run(folder, ("mkdir -p games; ulimit -f %d; skulk new games/2d/one"):format(kilobytes))
      assert.same({ 1, "" }, { result.status, result.out })
      holds(result.err, "cannot be written")
      assert.equal("./games\n", listing(folder))
    end
    output(folder, "skulk new games/2d/one")
  end)

  test("or after a kill, skulk new finishes the project that it had begun, once", function()
    local folder = shell.folder()
    output(folder, "skulk new a; cp -r a b; rm -r b/.skulk b/.luarc.json; skulk new b && diff -r a b")
    holds(run(folder, "skulk new b").err, "is there already")
  end)

  test("every program that cannot print its results says why, and ends with 1", function()
    local folder = shell.folder(chatter)
    for _, line in ipairs {
      "skulk --help",
      "skulk run scene.lua --seconds 0.1",
      "skulk run scene.lua --seconds 600000 --svg old.svg",
      "skulk check missing.lua",
      "skulk graph chatter.lua",
      "skulk path scene.lua 1,1 2,2",
      "skulk new fresh",
      "skulk-demo --version",
      "skulk-demo scene.lua --seconds 0.1 --screenshot a.png",
    } do
      local result = run(folder, "timeout 60 " .. line .. " >/dev/full")
      assert.equal(1, result.status, line)
      holds(result.err, line:match "%S+" .. ": cannot write to standard output: No space left on device")
    end
    assert.equal("old", shell.read(folder .. "/old.svg"))
    assert.is_nil((io.open(folder .. "/a.png")))
  end)
end)

describe("skulk run", function()
  local endless = "skulk run scene.lua --seconds 600000 --svg old.svg"

  test("ends when its reader does: quietly by the signal or, where that is ignored, with 1", function()
    local folder = shell.folder(chatter)
    local before = listing(folder)
    local result = run(folder, "timeout 60 env --default-signal=PIPE " .. endless .. " | head -n 1")
    assert.same({ 128 + 13, "" }, { result.status, result.err })
    result = run(folder, "timeout 60 env --ignore-signal=PIPE " .. endless .. " | head -n 1")
    assert.equal(1, result.status)
    holds(result.err, "cannot write to standard output: Broken pipe")
    assert.same({ before, "old" }, { listing(folder), shell.read(folder .. "/old.svg") })
  end)

  test("when interrupted draws what it has, and is a success only if it was watching", function()
    for options, status in pairs { [""] = 128 + 2, [" --watch"] = 0 } do
      local folder = shell.folder(chatter)
      local line = "%s%s >out & until [ -s out ]; do sleep 0.02; done; kill -INT $!; wait $!"
      assert.equal(status, run(folder, line:format(endless, options)).status)
      output(folder, "xmllint --noout old.svg")
    end
  end)

  test("and skulk path never draw over a scene or a level", function()
    local folder = shell.folder(chatter)
    -- The kinds of level are taken from the message for an unknown one, so that a new kind is not forgotten.
    local names = { "chatter.lua" }
    for extension in run(folder, "skulk path old.svg 1,1 2,2").err:gmatch " (%.%l+)" do
      table.insert(names, "level" .. extension)
    end
    assert.is_true(#names > 7)
    for _, name in ipairs(names) do
      for _, line in ipairs { "skulk run --svg %s scene.lua", "skulk path scene.lua 1,1 2,2 --svg %s" } do
        assert.equal(2, run(folder, line:format(name)).status, name)
      end
    end
    assert.equal(chatter["chatter.lua"], shell.read(folder .. "/chatter.lua"))
  end)
end)

describe("on a terminal", function()
  --- The lines that a terminal would show, after each carriage return has gone back over its line.
  local function shown(raw)
    local lines = {}
    for line in (raw .. "\n"):gmatch "(.-)\n" do
      local row = ""
      for part in line:gmatch "[^\r]+" do
        row = part .. row:sub(#part + 1)
      end
      lines[#lines + 1] = row:match "^(.-) *$"
    end
    return table.concat(lines, "\n")
  end

  local function on_terminal(folder, line)
    return run(folder, ("SHELL=/bin/sh script -qfec %s typescript </dev/null"):format(shell.quote(line))).out
  end

  test("a bake shows a bar, which is gone before the result or the message", function()
    local folder = shell.folder { ["yard.obj"] = shell.read "tests/fuzz/seeds/obj/yard.obj" }
    for _, radius in ipairs { 0, 500 } do
      local line = "skulk path yard.obj 2,3 5,3 --radius " .. radius
      local raw, piped = on_terminal(folder, line), run(folder, line)
      assert.matches("Baking %[#*%.+%] +%d+%%", raw)
      assert.equal(piped.out .. piped.err, shown(raw))
    end
  end)

  test("a long run shows a bar between its events, and leaves none of it behind #plain", function()
    local folder = shell.folder {
      ["scene.lua"] = chatter["scene.lua"],
      ["chatter.lua"] = chatter["chatter.lua"]:gsub(
        "self:log%b()",
        function(log) return "for _ = 1, 10000 do end if math.random(1000) == 1 then " .. log .. " end" end
      ),
    }
    local raw = on_terminal(
      folder,
      [[skulk run scene.lua --seconds 600000 &
      until [ "$(grep -ac '%.*lalala' typescript)" -ge 3 ]; do sleep 0.05; done; kill -INT $!; wait]]
    )
    assert.matches("Playing %[#*%.+%] +%d+%%", raw)
    assert.no.matches("Playing", shown(raw))
  end)
end)

describe("past a limit, in 100 MB and a few seconds #plain", function()
  local files = { "skulk recording 1\nscene 'a\nsteps 0\ncontents nil\n" }
  for i = 0, 32768 do
    files[#files + 1] = ("file '%d 0\n"):format(i)
  end
  local folder = shell.folder {
    ["files.skrec"] = table.concat(files) .. "end\n",
    ["long.skrec"] = "skulk recording 1\nscene 'a\nsteps 36288001\nend\n",
    ["scene.lua"] = chatter["scene.lua"],
  }
  output(folder, "truncate -s 1025M huge.skrec; truncate -s 513M huge.map; truncate -s 900M chatter.lua")

  for line, wanted in pairs {
    ["skulk run scene.lua --seconds 604801"] = { 2, "from 0 to 604800" },
    ["skulk-demo --seconds 604801"] = { 2, "from 0 to 604800" },
    ["skulk run long.skrec"] = { 1, "long.skrec:3: a run may last 604800 seconds" },
    ["skulk run huge.skrec"] = { 1, "huge.skrec: the file is larger than the limit" },
    ["skulk run files.skrec"] = { 1, "files.skrec:32773: a recording may hold 32768 files" },
    ["skulk run huge.map"] = { 1, "huge.map: the file is" },
    ["skulk run scene.lua"] = { 1, "chatter.lua: the file is larger than the limit" },
    ["skulk run chatter.lua"] = { 1, "chatter.lua: the file is larger than the limit" },
    ["skulk check scene.lua"] = { 1, "chatter.lua: the file is larger than the limit" },
    ["skulk check chatter.lua"] = { 1, "chatter.lua: the file is larger than the limit" },
    ["skulk graph chatter.lua"] = { 1, "chatter.lua: the file is larger than the limit" },
    ["skulk-demo --size 4097x600"] = { 2, "to 4096x4096" },
    ["skulk-demo --scale 4.5"] = { 2, "from 1 to 4" },
    ["skulk-demo --size 4096x4096 --scale 4"] = { 2, "8192 pixels" },
  } do
    test(line .. " is refused", function()
      local result = run(folder, "ulimit -v 100000; timeout 10 " .. line)
      holds(result.out .. result.err, wanted[2])
      assert.equal(wanted[1], result.status)
    end)
  end
end)
