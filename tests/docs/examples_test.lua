-- Runs the Lua examples of the manual. The first line of one says what it is: "-- scripts/NAME.lua", "--
-- scene" or "-- host". A page's examples share a folder, in which each finds the files that those before it
-- made.
local rig = require "tests.lua.rig"

local function examples(page)
  local found = {}
  for code in rig.read_file(page):gmatch "\n```lua\n(.-\n)```" do
    found[#found + 1] = code
  end
  return found
end

local function play_behaviour(folder, name)
  local r = rig.new({}, { scripts = folder .. "/scripts" })
  r:player(53, 50)
  local agent = r:spawn(name)
  r:play(2)
  assert.is_true(agent:distance { 50, 50 } > 0.1, name .. " never moved")
end

local function run_host(folder, code)
  rig.write_file(folder .. "/host.lua", code)
  local run = assert(io.popen(("cd '%s' && \"$SKULK_LUA\" host.lua 2>&1"):format(folder)))
  local output = run:read "a"
  assert(run:close(), output)
end

local function run_page(page)
  local folder, count = rig.folder(), 0
  assert(os.execute(("mkdir '%s/scripts' && cp scripts/*.lua '%s/scripts'"):format(folder, folder)))
  for _, code in ipairs(examples(page)) do
    local mark = code:match "^%-%- (%S+)\n" or ""
    local name = mark:match "^scripts/(.*)%.lua$"
    if name then
      rig.write_file(folder .. "/" .. mark, code)
      play_behaviour(folder, name)
    elseif mark == "scene" then
      rig.write_file(folder .. "/scene.lua", code)
    elseif mark == "host" then
      run_host(folder, code)
    else
      error("an example does not say what it is:\n" .. code)
    end
    count = count + 1
  end
  return count
end

for _, page in ipairs {
  "README.md",
  "docs/tutorial.md",
  "docs/behaviours.md",
  "docs/worlds.md",
  "docs/editions.md",
  "docs/upgrading.md",
  "docs/navigation.md",
  "docs/edits.md",
  "docs/obstacles.md",
  "docs/crowds.md",
  "docs/senses.md",
  "docs/tactics.md",
  "docs/repeating.md",
  "docs/tracks.md",
  "docs/debugging.md",
} do
  test(("the examples of %s run"):format(page), function() assert.is_true(run_page(page) > 0) end)
end

test(
  "the tutorial's zombie chases, bites once a second, gives up two seconds after losing the trail, and dies",
  function()
    local text = examples("docs/tutorial.md")[4]
    assert.equal(text, examples("README.md")[1])
    local r = rig.new()
    rig.write_file(r.scripts .. "/zombie.lua", text)
    local zombie, hero = r:spawn "zombie", r:player(58, 50)
    r:play_until(function() return zombie.state == "Attack" end)
    assert.equal(3, #r:play(2.5):of("message", "hit"))
    hero:set_position { 5, 5 }
    assert.near(2, r:play_until(function() return zombie.state == "Idle" end), 1.01 / 60)
    zombie:send("hit", { damage = 30 })
    assert.near(2, r:play_until(function() return not zombie.exists end), 1.01 / 60)
    assert.equal("Idle Chase Attack Chase Idle Dead", r:states())
  end
)

test("the rats of tactics.md bite two at a time, while the others circle", function()
  local r = rig.new({}, { edition = 2 })
  local rat_script = rig.read_file("docs/tactics.md"):match "(%-%- scripts/rat.lua.-)```"
  rig.write_file(r.scripts .. "/rat.lua", rat_script)
  r:player(53, 50)
  local rats = {}
  for index = 1, 5 do
    rats[index] = r:spawn("rat", { at = { 47, 46 + index } })
  end

  r:play(0.5)
  local counts = { Bite = 0, Circle = 0 }
  for _, rat in ipairs(rats) do
    counts[rat.state] = counts[rat.state] + 1
  end
  assert.same({ Bite = 2, Circle = 3 }, counts)
end)

test("the tutorial's typo gets the message that it prints", function()
  local r = rig.new()
  rig.write_file(
    r.scripts .. "/zombie.lua",
    (examples("docs/tutorial.md")[3]:gsub('go "Chase"', 'go "Chse"'))
  )
  rig.raises(
    function() r:spawn "zombie" end,
    rig.read_file("docs/tutorial.md"):match "\n```\n(zombie.lua:[^\n]*)"
  )
end)

test("every link between the pages leads to a file, and to a heading in it", function()
  local pages = assert(io.popen "ls README.md docs/*.md")
  for page in pages:lines() do
    for file, anchor in rig.read_file(page):gmatch "%]%(([%w./_-]*)#?([%w-]*)%)" do
      local text = rig.read_file(file == "" and page or page:match "^(.-)[^/]*$" .. file) or "" -- A folder.
      local found = anchor == ""
      for heading in text:gmatch "\n#+ ([^\n]*)" do
        found = found or heading:lower():gsub("[^%w -]", ""):gsub(" ", "-") == anchor
      end
      assert(found, ("%s links to %s#%s"):format(page, file, anchor))
    end
  end
  pages:close()
end)
