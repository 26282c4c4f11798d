# Keeps Skulk's inner names from a host's linker.

# A file that stays as it was makes nothing compile again.
function(skulk_write_if_changed file text)
  set(old "")
  if(EXISTS "${file}")
    file(READ "${file}" old)
  endif()
  if(NOT old STREQUAL text)
    file(WRITE "${file}" "${text}")
  endif()
endfunction()

# Writes a header that puts `prefix` before each of the further arguments.
function(skulk_write_renames file prefix)
  set(lines ${ARGN})
  list(REMOVE_DUPLICATES lines)
  list(SORT lines)
  list(TRANSFORM lines REPLACE ".+" "#define \\0 ${prefix}\\0\n")
  list(JOIN lines "" text)
  skulk_write_if_changed("${file}" "${text}")
endfunction()

# Sets `names` to what the C files among the arguments define for other files. The code is formatted, so each
# such definition starts a line, and does not start with "static".
function(skulk_list_globals)
  set(names "")
  foreach(file ${ARGN})
    file(READ "${file}" text)
    string(REGEX REPLACE "[[=]" "(" text "${text}")
    string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_ *]*\\(" found "${text}")
    list(FILTER found EXCLUDE REGEX "^\n(static|typedef|extern) ")
    list(APPEND names ${found})
  endforeach()

  list(TRANSFORM names REPLACE " *\\($" "")
  list(FILTER names INCLUDE REGEX "[ *][A-Za-z0-9]+_[A-Za-z0-9_]+$|[ *][a-z]+$|^\n[a-z0-9]+_")
  list(TRANSFORM names REPLACE "^.*[\n *]" "")
  list(FILTER names EXCLUDE REGEX "^skulk_")
  set(names ${names} PARENT_SCOPE)
endfunction()

# Writes a module-definition file, from which a DLL takes its exports: the calls of the headers among the
# arguments, and Lua's C API.
function(skulk_write_exports file)
  set(names "")
  foreach(header ${ARGN})
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nSKULK_API[^(;]*" found "${text}")
    list(APPEND names ${found})
  endforeach()
  list(TRANSFORM names REPLACE "^.*[\n *]" "")
  list(APPEND names ${lua_exports})
  list(JOIN names "\n" text)
  skulk_write_if_changed("${file}" "EXPORTS\n${text}\n")
endfunction()
