local shell = require "tests.embed.shell"

test("a server steps many worlds on several threads, clean under ThreadSanitizer #plain", function()
  local prefix = shell.scratch .. "/tsan"
  shell.run("make -j2 install VARIANT=tsan CFLAGS=-O0 WITHOUT='sdl recast' PREFIX=%s", prefix)
  -- This ThreadSanitizer cannot start under the wider address randomisation of newer kernels.
  local results = shell.lines(
    [[p=%s; cd demo/embed; c++ -std=c++17 -fsanitize=thread server.cpp -o "$p/server" \
    $(PKG_CONFIG_PATH="$p/lib/pkgconfig" pkg-config --cflags --libs skulk)
    if setarch -R true 2>/dev/null; then setarch -R "$p/server"; else "$p/server"; fi]],
    prefix
  )
  assert.equal(12, #results)
  for match, result in ipairs(results) do
    assert.matches("^seed %d: [1-9]%d* hits", result)
    assert.equal(results[(match - 1) % 3 + 1], result)
  end
  assert.no.equal(results[1]:match "hash.*", results[2]:match "hash.*")
end)
