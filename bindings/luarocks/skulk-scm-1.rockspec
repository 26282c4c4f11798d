-- From the project's root: luarocks --lua-version=5.4 make bindings/luarocks/skulk-scm-1.rockspec
rockspec_format = "3.0"
package = "skulk"
version = "scm-1"
source = { url = "file://." }
description = {
  summary = "A runtime for game enemies: navmesh paths, crowds and state machines",
  license = "MIT",
}
dependencies = { "lua >= 5.4, < 5.5" }
build = {
  type = "make",
  build_target = "build/skulk.so",
  install_target = "install-module",
  variables = { CFLAGS = "$(CFLAGS)", LUA_INCDIR = "$(LUA_INCDIR)", LUA_CMODDIR = "$(LIBDIR)" },
  copy_directories = {},
}
