-- `^` in scripts, against the C library's `pow` in the host's Lua.
local skulk = require "skulk"
local rig = require "tests.lua.rig"

--- Gives what a script makes of each pair of a base and an exponent.
local function powers_in_script(cases)
  local folder = os.getenv "TMPDIR"
  rig.write_file(
    folder .. "/raiser.lua",
    [[local skulk = require "skulk"
    return skulk.behaviour { start = "A", states = { A = function()
      for i = 1, skulk.host.count() do
        local base, exponent = string.unpack("dd", skulk.host.take(i))
        skulk.host.give(string.pack("d", base ^ exponent))
      end
    end } }]]
  )
  local results = {}
  local world <close> = skulk.world {
    level = { floors = { skulk.box(0, 0, 1, 1) } },
    scripts = folder,
    agents = { { behaviour = "raiser" } },
    host = {
      count = function() return #cases end,
      take = function(i) return string.pack("dd", cases[i][1], cases[i][2]) end,
      give = function(bytes) results[#results + 1] = string.unpack("d", bytes) end,
    },
  }
  world:step(0.1)
  assert.equal(#cases, #results)
  return results
end

local function bits(number) return (string.unpack("i8", string.pack("d", number))) end

describe("a power in a script", function()
  test("has C's answer in each special case, and is exact where a double can be", function()
    local values = { 0.0, -0.0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 4, 16, 0.25, 1024, -1074 }
    table.move({ 2 ^ 53, 1e308, -1e308, 1 / 0, -1 / 0, 0 / 0 }, 1, 6, #values + 1, values)
    local cases = { { 9, 1.5 }, { 81, 0.25 }, { 2, 1023 }, { 2 ^ -1074, 0.5 } }
    for exponent = -22, 22 do cases[#cases + 1] = { 10, exponent } end
    for _, base in ipairs(values) do
      for _, exponent in ipairs(values) do cases[#cases + 1] = { base, exponent } end
    end

    for i, found in ipairs(powers_in_script(cases)) do
      local wanted = cases[i][1] ^ cases[i][2]
      local is_right = wanted ~= wanted and found ~= found or bits(found) == bits(wanted)
      assert(is_right, ("%g ^ %g is %a; expected %a"):format(cases[i][1], cases[i][2], found, wanted))
    end
  end)

  test("is within a last place of the C library's, and nearly always the same", function()
    math.randomseed(1)
    local cases = {}
    for i = 1, 2500 do
      table.insert(cases, { math.random() * 100, math.random() * 20 - 10 })
      table.insert(cases, { math.random() * 4 - 2, math.random(-100, 100) })
      table.insert(cases, { 1 + (math.random() - 0.5) / i, math.random() * 1000 * i })
      table.insert(cases, { 2 ^ (math.random() * 2000 - 1000), math.random() * 2 - 1 })
    end

    local different = 0
    for i, found in ipairs(powers_in_script(cases)) do
      local places = math.abs(bits(found) - bits(cases[i][1] ^ cases[i][2]))
      assert(places <= 1, ("%a ^ %a"):format(cases[i][1], cases[i][2]))
      different = different + places
    end
    assert.is_true(different < #cases / 200, different)
  end)
end)
