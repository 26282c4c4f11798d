local shell = require "tests.embed.shell"

-- Both tests build with these words, so the second compiles only what the first has not.
local MAKE = "make -j2 VARIANT=tsan CFLAGS=-O0 WITHOUT='sdl recast' "

-- This ThreadSanitizer cannot start under the wider address randomisation of newer kernels.
local DEFINE_RUN = [[run() { if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi; }; ]]

test("a server steps many worlds on several threads, clean under ThreadSanitizer #plain", function()
  local prefix = shell.scratch .. "/tsan"
  shell.run(MAKE .. "install PREFIX=%s", prefix)
  local results = shell.lines(
    DEFINE_RUN .. [[p=%s; cd demo/embed; c++ -std=c++17 -fsanitize=thread server.cpp -o "$p/server" \
    $(PKG_CONFIG_PATH="$p/lib/pkgconfig" pkg-config --cflags --libs skulk)
    run "$p/server"]],
    prefix
  )
  assert.equal(12, #results)
  for match, result in ipairs(results) do
    assert.matches("^seed %d: [1-9]%d* hits", result)
    assert.equal(results[(match - 1) % 3 + 1], result)
  end
  assert.no.equal(results[1]:match "hash.*", results[2]:match "hash.*")
end)

test("the sandbox takes snapshots on another thread, clean under ThreadSanitizer #plain", function()
  local program = "build/tsan/tests/cli/session_test"
  shell.run(MAKE .. "%s", program)

  -- A report of a race makes the program's status a failure.
  local choose = "export CMOCKA_MESSAGE_OUTPUT=TAP SKULK_TEST_NAME='from another thread'; "
  local report = shell.run(DEFINE_RUN .. choose .. "run %s", program)
  if report:find "# SKIP" then return pending "snapshots on a thread need two cores, and Skulk's own Lua" end
  assert.matches("\nok 1 .*\nok 2 ", report)
end)
