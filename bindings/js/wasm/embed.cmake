# cmake -DROOT=... -P embed.cmake: writes embedded_lua.c as the library's own build does, but smaller. It leaves out
# the editors' annotations, and the comments that have a line to themselves. Every line keeps its number.

set(FOLDER lua-library)
set(OUTPUT embedded_lua.c)
file(REMOVE_RECURSE ${FOLDER})

file(GLOB files "${ROOT}/bindings/lua/lib/*.lua")
list(FILTER files EXCLUDE REGEX "/annotations\\.lua$")
foreach(file ${files})
  file(READ "${file}" text)
  string(REGEX REPLACE "\n *--[- ][^\n]*" "\n" text "${text}")
  get_filename_component(name "${file}" NAME)
  file(WRITE "${FOLDER}/${name}" "${text}")
endforeach()

include("${ROOT}/bindings/cmake/embed.cmake")
