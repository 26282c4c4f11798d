# Scripts: the Lua that they run on, and the binding. Skulk builds a Lua of its own unless it is told not to.

# Sets `release` to the version of the lua.h in `folder`, such as 5.4.7.
function(skulk_read_lua_release folder)
  file(READ "${folder}/lua.h" text)
  set(numbers "")
  foreach(part MAJOR MINOR RELEASE)
    if(text MATCHES "define LUA_VERSION_${part}(_N)?[ \t]+\"?([0-9]+)")
      list(APPEND numbers ${CMAKE_MATCH_2})
    endif()
  endforeach()

  # Lua 5.1 and LuaJIT have it in one piece.
  if(NOT numbers AND text MATCHES "define LUA_RELEASE[ \t]+\"Lua ([0-9.]+)")
    set(numbers ${CMAKE_MATCH_1})
  endif()
  list(JOIN numbers . release)
  set(release "${release}" PARENT_SCOPE)
endfunction()

# Sets `own_lua` to the folder of lua.h if `source` is all of a Lua that will do, and else `problem`.
function(skulk_check_lua_source source)
  set(own_lua "" PARENT_SCOPE)
  if(EXISTS "${source}/src/lstate.h")
    set(source "${source}/src")
  endif()
  if(NOT EXISTS "${source}/lstate.h" OR NOT EXISTS "${source}/lua.h" OR NOT EXISTS "${source}/lvm.c")
    set(problem "${source} does not hold Lua's source" PARENT_SCOPE)
    return()
  endif()

  skulk_read_lua_release("${source}")
  if(release MATCHES "^5\\.4\\.[4-8]$")
    set(own_lua "${source}" PARENT_SCOPE)
  else()
    set(problem "${source} holds Lua ${release}; expected 5.4.4 to 5.4.8" PARENT_SCOPE)
  endif()
endfunction()

# Sets `own_lua` to the folder of the lua.h to build, or else `problems`.
macro(skulk_find_lua_source)
  if(SKULK_LUA_SOURCE)
    skulk_check_lua_source("${SKULK_LUA_SOURCE}")
    if(NOT own_lua)
      message(FATAL_ERROR "SKULK_LUA_SOURCE: ${problem}")
    endif()
  endif()

  # The project's own Lua comes first, and then that of Skulk's source archive or of `make deps`.
  foreach(candidate ${project_lua_folder} "${root}/deps/lua" "${root}/build/deps/lua")
    if(NOT own_lua)
      skulk_check_lua_source("${candidate}")
    endif()
  endforeach()

  # A distribution's package may be too old or too new.
  set(all_problems "")
  foreach(place apt release)
    if(NOT own_lua)
      skulk_fetch(lua lua5.4 ${place})
      if(source)
        skulk_check_lua_source("${source}")
        set(problems "\n  ${problem}")
      endif()
      if(source AND NOT own_lua)
        file(REMOVE_RECURSE "${source}")
      endif()
      string(APPEND all_problems "${problems}")
    endif()
  endforeach()
  set(problems "${all_problems}")
endmacro()

# Compiles the Lua in `own_lua` with "skulk_" before each of its global names.
function(skulk_build_own_lua)
  file(GLOB headers "${own_lua}/*.h")
  set(text "")
  foreach(header ${headers})
    file(READ "${header}" part)
    string(APPEND text "${part}")
  endforeach()
  string(REGEX REPLACE "[][;]" "," text "${text}")

  string(REGEX MATCHALL "\nLUA(LIB|MOD)?_API[^(\n]*\\(lua[A-Za-z0-9_]+" api "${text}")
  string(REGEX MATCHALL "\nLUAI_FUNC[^(\n]*[ *]lua[A-Za-z0-9_]+" functions "${text}")
  string(REGEX MATCHALL "\n(LUAI_DDEC|extern)[^,\n]*[ *]lua[A-Za-z0-9_]+" data "${text}")
  set(names ${api} ${functions} ${data})
  list(TRANSFORM api REPLACE "^.*[ *(]" "")
  list(TRANSFORM names REPLACE "^.*[ *(]" "")
  skulk_write_renames("${generated}/skulk_lua_names.h" skulk_ ${names})

  # Scripts get no `package` library, so the library needs no loader of shared objects.
  file(GLOB sources "${own_lua}/*.c")
  list(FILTER sources EXCLUDE REGEX "/(lua|luac|onelua|ltests|linit|loadlib)\\.c$")
  skulk_add_outside_objects(skulk_lua_objects ${sources})

  add_library(skulk_own_lua INTERFACE)
  target_include_directories(skulk_own_lua SYSTEM INTERFACE "${own_lua}")
  target_include_directories(skulk_own_lua INTERFACE "${generated}" "${root}/bindings" "${root}/runtime/include")
  target_compile_definitions(skulk_own_lua INTERFACE SKULK_OWN_LUA "LUA_USER_H=<lua/own/settings.h>")
  target_link_libraries(skulk_lua_objects PRIVATE skulk_own_lua)

  # The host's project may have put another Lua's folder on every target's path.
  target_include_directories(skulk_binding_objects BEFORE PRIVATE "${generated}/lua")
  foreach(header ${headers})
    get_filename_component(name "${header}" NAME)
    skulk_write_if_changed("${generated}/lua/${name}" "#include \"${header}\"\n")
  endforeach()
  target_link_libraries(skulk_inside INTERFACE skulk_own_lua)

  # A module gets Lua's public headers, with the prefix in their luaconf.h.
  set(folder "${generated}/include/skulk/lua")
  file(COPY "${own_lua}/lua.h" "${own_lua}/lauxlib.h" "${own_lua}/lualib.h" DESTINATION "${folder}")
  file(READ "${own_lua}/luaconf.h" settings)
  file(READ "${generated}/skulk_lua_names.h" renames)
  skulk_write_if_changed("${folder}/luaconf.h" "${settings}${renames}")
  target_include_directories(skulk-lua INTERFACE "${folder}")

  list(FILTER api EXCLUDE REGEX "^(luaopen_package|luaL_openlibs)$")
  list(TRANSFORM api PREPEND skulk_)
  set(lua_exports ${api} PARENT_SCOPE)
endfunction()

# Sets `linked_lua` to the project's or an installed Lua 5.4, and `lua_headers` to their folder; or `problem`.
function(skulk_find_linked_lua)
  if(project_lua_folder)
    skulk_read_lua_release("${project_lua_folder}")
    if(NOT release MATCHES "^5\\.4\\.")
      set(problem "the target ${project_lua} is Lua ${release}, and would answer in place of 5.4" PARENT_SCOPE)
      return()
    endif()
    set(linked_lua ${project_lua} PARENT_SCOPE)
    set(lua_headers "${project_lua_folder}" PARENT_SCOPE)
    return()
  endif()

  find_path(SKULK_LUA_INCLUDE lua.h PATH_SUFFIXES lua5.4 lua54 lua-5.4)
  find_library(SKULK_LUA_LIBRARY NAMES lua5.4 lua54 lua-5.4 lua)
  if(NOT SKULK_LUA_INCLUDE OR NOT SKULK_LUA_LIBRARY)
    set(problem "no Lua 5.4 is installed" PARENT_SCOPE)
    return()
  endif()

  # Only Lua 5.4 has this function.
  include(CheckLibraryExists)
  set(CMAKE_REQUIRED_LIBRARIES ${maths} ${CMAKE_DL_LIBS})
  check_library_exists("${SKULK_LUA_LIBRARY}" lua_setcstacklimit "" SKULK_LUA_LIBRARY_IS_5_4)
  skulk_read_lua_release("${SKULK_LUA_INCLUDE}")
  if(NOT release MATCHES "^5\\.4\\.")
    set(problem "SKULK_LUA_INCLUDE is ${SKULK_LUA_INCLUDE}, which is Lua ${release}; expected 5.4" PARENT_SCOPE)
  elseif(NOT SKULK_LUA_LIBRARY_IS_5_4)
    set(problem "SKULK_LUA_LIBRARY is ${SKULK_LUA_LIBRARY}, which is not Lua 5.4" PARENT_SCOPE)
    unset(SKULK_LUA_LIBRARY_IS_5_4 CACHE)
  else()
    set(linked_lua "${SKULK_LUA_LIBRARY}" ${CMAKE_DL_LIBS} PARENT_SCOPE)
    set(lua_headers "${SKULK_LUA_INCLUDE}" PARENT_SCOPE)
  endif()
endfunction()

# Choosing a Lua

add_library(skulk-lua INTERFACE)
add_library(skulk::lua ALIAS skulk-lua)

skulk_find_target(lua Lua::Lua lua::lua lua_static lua-static lua_lib lualib liblua lua54 lua5.4)
set(project_lua "${target}")
set(project_lua_folder "")
if(project_lua)
  skulk_find_header_of(${project_lua} lua.h)
  set(project_lua_folder "${folder}")
endif()

set(own_lua "")
set(linked_lua "")
set(problems "")
if(NOT SKULK_SYSTEM_LUA)
  skulk_find_lua_source()
endif()

if(own_lua)
  message(STATUS "Skulk builds its own Lua from ${own_lua}")
  skulk_build_own_lua()
  list(APPEND own_parts skulk_lua_objects)
else()
  skulk_find_linked_lua()
  if(NOT linked_lua)
    message(FATAL_ERROR "Skulk needs Lua 5.4:${problems}\n  ${problem}\n"
      "Set SKULK_LUA_SOURCE to the source of Lua 5.4.4 to 5.4.8, or set SKULK_WITH_LUA to OFF.")
  elseif(NOT SKULK_SYSTEM_LUA)
    message(WARNING "Skulk could not get Lua's source:${problems}\n"
      "It links ${linked_lua} instead, on which tracks restart after a reload or a load.")
  endif()
  target_include_directories(skulk_inside SYSTEM INTERFACE "${lua_headers}")
  target_include_directories(skulk-lua INTERFACE "${lua_headers}")
  target_link_libraries(skulk-lua INTERFACE ${linked_lua})
  list(APPEND needs ${linked_lua})
endif()

# The binding

file(GLOB sources CONFIGURE_DEPENDS "${root}/bindings/lua/*/*.c")
list(FILTER sources EXCLUDE REGEX "/bindings/lua/host/[^/]*$") # The module for a stock interpreter.
if(NOT own_lua)
  list(FILTER sources EXCLUDE REGEX "/bindings/lua/(own|keep)/[^/]*$")
endif()

file(GLOB scripts CONFIGURE_DEPENDS "${root}/bindings/lua/lib/*.lua")
add_custom_command(OUTPUT "${generated}/embedded_lua.c" DEPENDS ${scripts} "${here}/embed.cmake" VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${root}/bindings/lua/lib" "-DOUTPUT=${generated}/embedded_lua.c"
    -P "${here}/embed.cmake")
target_sources(skulk_binding_objects PRIVATE ${sources} "${generated}/embedded_lua.c")
target_compile_definitions(skulk_inside INTERFACE SKULK_WITH_LUA)
