std = "lua54"
max_line_length = 110
self = false -- A track or a handler takes `self`, whether it needs it or not.
ignore = { "212/self", "432/self" }

files["tests"] = { std = "+busted" }
files["bindings/luajit"] = { std = "luajit" }
files["tests/released/*/luajit"] = { std = "luajit" }
files["demo/embed/love"] = { std = "luajit+love" }
-- Annotations for editors declare functions without bodies.
files["bindings/lua/lib/annotations.lua"] = { unused = false, unused_args = false }
