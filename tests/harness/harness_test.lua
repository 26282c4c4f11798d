-- The harness and the checks go red when they should.
local shell = require "tests.cli.shell"
local holds, run = shell.assert_holds, shell.run

local function run_tests(code)
  local file = shell.quote(shell.folder { ["a_test.lua"] = code } .. "/a_test.lua")
  local line = "ln -sf %s $TMPDIR/a_test.lua; SKULK_TEST_NAME= SKULK_TEST_SECONDS=%d "
    .. "bash tests/harness/run.sh $TMPDIR/a_test.lua"
  return run(shell.root, line:format(file, code:find "while" and 1 or 60))
end

local GOOD = 'test("good", function() assert(true) end) '

describe("a run of tests #plain", function()
  test("passes if they do", function()
    local result = run_tests(GOOD)
    holds(result.out, "\n1 passed, 0 failed, 0 skipped\n")
    assert.equal(0, result.status)
  end)

  for name, code in pairs {
    ["a test fails"] = GOOD .. 'test("bad", function() assert(false) end)',
    ["a file does not compile"] = GOOD .. "end",
    ["a file has no test"] = "",
    ["a file ends early, with a status of 0"] = GOOD .. 'test("quits", function() os.exit(0) end)',
    ["a test hangs"] = GOOD .. 'test("hangs", function() while true do end end)',
    ["a sanitizer reports on a program whose status nobody reads"] = GOOD
      .. [[os.execute 'echo "ERROR: LeakSanitizer" >"${ASAN_OPTIONS##*log_path=}.1"']],
  } do
    test("fails if " .. name, function()
      local result = run_tests(code)
      holds(result.out, " 1 failed")
      assert.equal(1, result.status)
    end)
  end
end)

describe("the checks #plain", function()
  test(
    "refuse a file that is not there",
    function() holds(run(shell.root, "make check-includes F='demo runtme'").err, "runtme") end
  )

  test("refuse each include that points the wrong way", function()
    for file, header in pairs {
      ["runtime/nav/a.c"] = '"crowd/crowd.h"',
      ["runtime/base/a.c"] = "<unistd.h>",
      ["runtime/world/a.c"] = '"../../bindings/platform/files.h"',
      ["runtime/geometry/a.c"] = '"level/level.h"',
      ["runtime/mesh/a.c"] = '"path/graph.h"',
      ["runtime/path/a.c"] = '"nav/nav.h"',
      ["runtime/planner/a.c"] = '"crowd/crowd.h"',
      ["runtime/save/a.c"] = '"world/world.h"',
      ["runtime/world/b.c"] = '"brain/internal.h"',
      ["bindings/lua/a.c"] = '"nav/nav.h"',
      ["bindings/lua/api/a.c"] = '"lua/engine/scripts.h"',
      ["bindings/session/a.c"] = '"cli/console.h"',
      ["bindings/levels/a.c"] = "<sys/stat.h>",
      ["bindings/cli/a.c"] = '"lua/bridge.h"',
      ["demo/embed/a.c"] = '"session/session.h"',
    } do
      local line = "mkdir -p $(dirname %s) runtime/nav bindings/session; echo '#include %s' >%s; "
        .. "touch runtime/nav/nav.h bindings/session/session.h; lua5.4 %s/tests/harness/includes.lua %s"
      local result = run(shell.folder(), line:format(file, header, file, shell.quote(shell.root), file))
      holds(result.err, file .. ":1: includes")
      assert.equal(1, result.status)
    end
  end)
end)
