-- What a frame costs from JavaScript, beside C: 5,000 agents are stepped, and their positions read. Then
-- paths and the crowd, beside the package recast-navigation.
local abi = require "tests.embed.abi"
local shell = require "tests.embed.shell"

local ROUNDS, MOST_RATIO = 5, 2

if not shell.try "command -v emcc && command -v npm" then
  print "Skipped: JavaScript, since Emscripten or npm is not there. `make npm` installs them."
  return
end

local build = os.getenv "SKULK_BUILD" or "build"
shell.run "make build/js/package/package.json"
shell.run("cc -O2 " .. abi.includes .. " tests/dotnet/bench/crowd.c %s/libskulk.so -o build/js/crowd", build)

--- Gives the median frame, and what the run came to.
local function run(command)
  local time, outcome = shell.run("LD_LIBRARY_PATH=%s " .. command, build):match "(%S+) (%x+ %d+)"
  return tonumber(time), outcome
end

local from_c, from_node = math.huge, math.huge
for _ = 1, ROUNDS do
  local c_time, c_outcome = run "build/js/crowd"
  local node_time, node_outcome = run "node tests/js/bench/crowd.js"
  assert(c_outcome == node_outcome, "C and JavaScript have not played the same run")
  from_c, from_node = math.min(from_c, c_time), math.min(from_node, node_time)
end

local ratio = from_node / from_c
print(("5,000 agents stepped and their positions read: the median frame, best of %d runs"):format(ROUNDS))
print(("  C           %.3f ms"):format(from_c))
print(("  JavaScript  %.3f ms: %.2f times C's (the aim is %d at most)"):format(from_node, ratio, MOST_RATIO))

io.stdout:flush()
assert(os.execute "node tests/js/bench/peer.js")
