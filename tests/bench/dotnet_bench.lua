-- What a frame costs from C#, beside C: 5,000 agents are stepped, and their positions read. Both programs use
-- one library, and take turns.
local abi = require "tests.embed.abi"
local shell = require "tests.embed.shell"

local ROUNDS, MOST_RATIO = 5, 1.2

if not shell.try "command -v dotnet" then
  print "Skipped: C#, since .NET's SDK is not there. `make nuget` installs it."
  return
end

local build = os.getenv "SKULK_BUILD" or "build"
local out = build .. "/dotnet/bench"
shell.run("dotnet build tests/dotnet/bench --configuration Release --artifacts-path %s", out)
shell.run("cc -O2 " .. abi.includes .. " tests/dotnet/bench/crowd.c %s/libskulk.so -o %s/crowd", build, out)

--- Gives the median frame, what the run came to, and the bytes allocated.
local function run(command)
  local time, outcome, bytes =
    shell.run("LD_LIBRARY_PATH=%s " .. command, build, out):match "(%S+) (%x+ %d+) ?(%d*)"
  return tonumber(time), outcome, bytes
end

local from_c, from_csharp, allocated = math.huge, math.huge, 0
for _ = 1, ROUNDS do
  local c_time, c_outcome = run "%s/crowd"
  local csharp_time, csharp_outcome, bytes = run "dotnet %s/bin/Bench/release/Bench.dll"
  assert(c_outcome == csharp_outcome, "C and C# have not played the same run")
  from_c, from_csharp = math.min(from_c, c_time), math.min(from_csharp, csharp_time)
  allocated = math.max(allocated, tonumber(bytes))
end

print(
  ("5,000 agents stepped and their positions read: the median frame, in the best of %d runs"):format(ROUNDS)
)
print(("  C   %.3f ms"):format(from_c))
print(
  ("  C#  %.3f ms: %.2f times C's (the aim is %.1f at most); %d bytes allocated"):format(
    from_csharp,
    from_csharp / from_c,
    MOST_RATIO,
    allocated
  )
)
