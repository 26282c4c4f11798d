local abi = require "tests.embed.abi"
local shell = require "tests.embed.shell"

local function lacking(list, wanted)
  local present, lacks = {}, {}
  for _, line in ipairs(list) do
    present[line] = true
  end
  for _, line in ipairs(wanted) do
    if not present[line] then lacks[#lacks + 1] = line end
  end
  return table.concat(lacks, "\n")
end

describe("the C interface #plain", function()
  local described, calls = abi.describe(), {}
  for _, line in ipairs(described) do
    calls[#calls + 1] = line:match "^call ([%w_]+)"
  end

  test("its calls, constants and struct layouts are those of abi.txt", function()
    if string.packsize "T" ~= 8 then return pending "abi.txt has the layouts of 64-bit systems" end
    local listed = shell.lines "cat tests/embed/abi.txt"
    local gone, new = lacking(described, listed), lacking(listed, described)
    assert(gone == "", "These have changed or gone, which may break hosts:\n" .. gone)
    assert(new == "", "These are new; if they are to stay for ever, run `make abi`:\n" .. new)
  end)

  test("the libraries export what the headers declare, and nothing else", function()
    -- Besides, they export the C API of their own Lua, for modules.
    local function exports(how)
      local filter = " | grep -vE ':|^skulk_lua(L|open)?_' | LC_ALL=C sort"
      return shell.lines("nm --defined-only -j " .. how .. filter)
    end
    table.sort(calls)
    assert.same(calls, exports "-D build/libskulk.so")
    assert.same(calls, exports "-g build/libskulk.a")
    assert.equal("", lacking(calls, exports "-g build/libskulk-core.a"))
    assert.equal("", lacking(exports "-g build/libskulk-core.a", { "skulk_world_step" }))
    assert.equal("luaopen_skulk", lacking(calls, exports "-D build/skulk.so"))
  end)

  test("the core asks the C library for no I/O and no inexact maths, and has no globals", function()
    local allowed = {}
    for name in
      ([[malloc realloc free memcpy memmove memset memcmp memchr bcmp strlen strcmp strncmp strchr strrchr
      strstr strspn strcspn snprintf vsnprintf sqrt sqrtf floor floorf ceil round rint lrint llrint llround
      lround trunc nearbyint fabs fmin fmax fminf fmaxf fmod frexp ldexp nextafter copysign]]):gmatch "%S+"
    do
      allowed[#allowed + 1] = name
    end
    -- Names that start with an underscore are the compiler's own.
    assert.equal("", lacking(allowed, shell.lines "nm -uj build/libskulk-core.a | grep -v -e : -e ^_"))
    local sections = shell.run "nm -fs build/libskulk-core.a"
    assert.matches("|%.rodata", sections)
    for line, section in sections:gmatch "([^\n]*|([^|\n]*))\n" do
      local is_writable = section:find "^%.t?data" or section:find "^%.t?bss" or section == "*COM*"
      assert(not is_writable or section:find "^%.data%.rel%.ro", line)
    end
  end)

  test("no two files define one name, so a fuzzer can link the command's code to the library's", function()
    -- The build's own list counts, since `make check` also compiles stand-ins that only WebAssembly links.
    local names = shell.lines [[tr ' ' '\n' <build/obj/sources |
      grep -E '^build/obj/(runtime|bindings)/.*[.]c[.]o$' | grep -v /main[.] | sort -u |
      xargs nm -gj --defined-only | sort]]
    assert.is_true(#names > 1000)
    for index = 2, #names do
      assert.not_equal(names[index - 1], names[index])
    end
  end)

  test("the module links no Lua of its own, and the library no SDL", function()
    assert.no.matches("liblua", shell.run "readelf -d build/skulk.so")
    assert.no.matches("SDL", shell.run "readelf -d build/libskulk.so")
  end)

  test("Skulk's own Lua has no name of a host's Lua, and asks for none", function()
    if not shell.has_own_lua() then return pending "this build uses the system's Lua" end
    local names = shell.lines "nm -gj build/obj/lua/*.o build/libskulk.a build/libskulk.so"
    assert.is_true(#names > 500)
    for _, name in ipairs(names) do assert.no.matches("^lua", name) end
  end)

  test("the module hands a host's state to nothing that runs on Skulk's own Lua", function()
    if not shell.has_own_lua() then return pending "this build uses the system's Lua" end
    -- Each of these takes no state, or is called for a guarded one alone. A function that does take a
    -- host's state belongs in HOST_SIDE, in bindings/make/build.mk. The methods that wait refuse a host
    -- before they call anything.
    local safe = "^guard_ ^meter_ ^sources_ ^reload_watch_level$ ^scene_run_file$"
    local crossing = shell.lines [[cd build/obj; nm -uj host_side.o >"$TMPDIR/wanted"
      nm -uj bindings/lua/engine/waiting.c.o >"$TMPDIR/after-refusal"
      nm -gj --defined-only bindings/lua/*/*.o | grep -Fxf "$TMPDIR/wanted" | grep -v ^skulk_ |
        grep -vFxf "$TMPDIR/after-refusal"]]
    for _, name in ipairs(crossing) do
      local is_safe = false
      for pattern in safe:gmatch "%S+" do is_safe = is_safe or name:find(pattern) end
      assert(is_safe, name)
    end
  end)

  test("each header compiles alone as C11 and as C++17, without Lua's", function()
    local flags = " -fsyntax-only -Wall -Wextra -Wconversion -pedantic-errors -Werror " .. abi.includes
    for _, header in ipairs(abi.headers) do
      local source =
        shell.write(shell.scratch .. "/alone", ("#include <skulk/%s>\n"):format(header:match "[^/]*$"))
      shell.run("cc -x c -std=c11 %s" .. flags, source)
      shell.run("c++ -x c++ -std=c++17 %s" .. flags, source)
    end
  end)

  test("each call is tried with wrong arguments", function()
    local tried = {}
    for name in shell.run("cd tests/embed; cat *arguments_test.c misuse.c"):gmatch "(skulk_[%w_]+)%(" do
      tried[#tried + 1] = name
    end
    assert.equal("", lacking(tried, calls))
  end)
end)
