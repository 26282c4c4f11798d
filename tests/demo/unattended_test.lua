local shell = require "tests.cli.shell"
local holds, output, run = shell.assert_holds, shell.output, shell.run

local function size_of_png(path)
  local bytes = shell.read(path)
  assert.equal("\137PNG\r\n\26\n", bytes:sub(1, 8))
  local width, height = (">I4I4"):unpack(bytes, 17)
  return { width, height }
end

describe("skulk-demo with no display", function()
  test("plays the zombie scene from any folder, prints its states, and says where its picture is", function()
    local folder = shell.folder()
    local out = output(folder, "skulk-demo")
    holds(out, "Idle -> Chase")
    holds(out, "-> Attack")
    assert.same({ 1280, 720 }, size_of_png(folder .. "/" .. out:match "Wrote a screenshot to (.-)\n$"))
  end)

  test("plays just as skulk run does, and draws at any size and density #plain", function()
    local folder, scene = shell.folder(), shell.quote(shell.root .. "/scripts/scenes/zombies.lua")
    local run_of = scene .. " --seconds 5 --seed 3"
    assert.equal(output(folder, "skulk run " .. run_of .. " | grep '^ *[0-9.]*  state'"),
      output(folder, "skulk-demo " .. run_of .. " --size 1000x600 --scale 1.5 --screenshot a.png | sed '$d'"))
    assert.same({ 1500, 900 }, size_of_png(folder .. "/a.png"))
  end)

  test("ends with 1 for a fault in the files, and with 2 for wrong usage", function()
    local folder = shell.folder { ["scene.lua"] = "return { level = 'cave.map' }", ["a.png"] = "mine" }
    for line, wanted in pairs {
      ["scene.lua --screenshot a.png"] = { 1, "cave.map" },
      ["--screenshot scene.lua"] = { 2, ".png" },
      ["--size 10x10"] = { 2, "--size" },
      ["--scale 0"] = { 2, "--scale" },
    } do
      local result = run(folder, "skulk-demo " .. line)
      assert.equal(wanted[1], result.status)
      holds(result.err, wanted[2])
    end
    assert.equal("mine", shell.read(folder .. "/a.png"))
  end)
end)

describe("skulk-demo in a window", function()
  test("ends after its seconds, with a screenshot #plain", function()
    local folder = shell.folder()
    local xvfb = "xvfb-run -a -s '-screen 0 1280x720x24 -dpi 96' "
    local result = run(folder, xvfb .. "skulk-demo --seconds 0.2 --screenshot a.png")
    assert.same({ 0, "Wrote a screenshot to a.png\n" }, { result.status, result.out })
    assert.same({ 1280, 720 }, size_of_png(folder .. "/a.png"))
  end)
end)
