# The command and the sandbox.

# Scripts may recurse deeply, and the tests' frames are large, so programs get as much stack as on Linux.
set(stack_bytes 8388608)
add_library(skulk_program INTERFACE)
if(MSVC)
  target_link_options(skulk_program INTERFACE /STACK:${stack_bytes})
elseif(MINGW)
  target_link_options(skulk_program INTERFACE -static -Wl,--stack,${stack_bytes})
elseif(EMSCRIPTEN)
  # The programs are for Node, and see its files.
  target_link_options(skulk_program INTERFACE -sNODERAWFS -sSINGLE_FILE -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH
    -sINITIAL_MEMORY=64MB -sTOTAL_STACK=${stack_bytes})
endif()

if(NOT CMAKE_RUNTIME_OUTPUT_DIRECTORY)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
endif()

set(by_default OFF)
if(is_alone)
  set(by_default AUTO)
endif()
set(SKULK_BUILD_SANDBOX ${by_default} CACHE STRING "Build the sandbox: ON, OFF, or AUTO for where SDL is installed")

set(programs "")
if(NOT SKULK_WITH_LUA)
  if(SKULK_BUILD_SANDBOX AND NOT SKULK_BUILD_SANDBOX STREQUAL "AUTO")
    message(FATAL_ERROR "The sandbox needs SKULK_WITH_LUA.")
  endif()
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS
  "${root}/bindings/session/*.c" "${root}/bindings/cli/*.c" "${root}/bindings/cli/*/*.c")
list(FILTER sources EXCLUDE REGEX "/cli/main\\.c$")
add_library(skulk_tools STATIC EXCLUDE_FROM_ALL ${sources})

# The programs link the library as any host does. For arrays, errors and files they have a copy of their own.
file(GLOB sources CONFIGURE_DEPENDS "${root}/runtime/base/*.c" "${root}/bindings/platform/*.c"
  "${root}/bindings/debug/connection.c" "${root}/bindings/debug/wire.c")
add_library(skulk_tool_base STATIC EXCLUDE_FROM_ALL ${sources} "${generated}/embedded_lua.c")
if(TARGET skulk_cjson_objects) # The library hides a cJSON that it has built, and `skulk dap` needs one.
  target_sources(skulk_tool_base PRIVATE $<TARGET_OBJECTS:skulk_cjson_objects>)
endif()
add_dependencies(skulk_tool_base skulk_binding_objects)
target_link_libraries(skulk_tool_base PUBLIC skulk_inside ${maths} ${system})
target_link_libraries(skulk_tools PUBLIC ${static} skulk_tool_base skulk_program)

if(SKULK_BUILD_COMMAND)
  add_executable(skulk-command "${root}/bindings/cli/main.c")
  target_link_libraries(skulk-command PRIVATE skulk_tools)
  set_target_properties(skulk-command PROPERTIES OUTPUT_NAME skulk ARCHIVE_OUTPUT_NAME skulk-command)
  list(APPEND programs skulk-command)
endif()

if(NOT SKULK_BUILD_SANDBOX)
  return()
endif()

find_package(SDL2 2.0.18 CONFIG QUIET)
find_path(SKULK_SDL_TTF_INCLUDE SDL_ttf.h PATH_SUFFIXES SDL2)
find_library(SKULK_SDL_TTF_LIBRARY NAMES SDL2_ttf)
find_path(SKULK_STB_INCLUDE stb_image_write.h PATH_SUFFIXES stb)
if(NOT TARGET SDL2::SDL2 OR NOT SKULK_SDL_TTF_INCLUDE OR NOT SKULK_SDL_TTF_LIBRARY OR NOT SKULK_STB_INCLUDE)
  set(complaint "The sandbox needs SDL2 2.0.18, SDL2_ttf and stb installed")
  if(NOT SKULK_BUILD_SANDBOX STREQUAL "AUTO")
    message(FATAL_ERROR "${complaint}.")
  endif()
  message(STATUS "${complaint}, so it is left out")
  return()
endif()

# Only some systems have stb as a library.
skulk_write_if_changed("${generated}/stb.c" "#define STB_IMAGE_WRITE_IMPLEMENTATION\n#include <stb_image_write.h>\n")

file(GLOB sources CONFIGURE_DEPENDS "${root}/demo/*.c" "${root}/demo/*/*.c")
list(FILTER sources EXCLUDE REGEX "/demo/embed/[^/]*$")
add_executable(skulk-demo ${sources} "${generated}/stb.c")
target_include_directories(skulk-demo PRIVATE "${root}/demo")
target_include_directories(skulk-demo SYSTEM PRIVATE "${SKULK_SDL_TTF_INCLUDE}" "${SKULK_STB_INCLUDE}")
target_compile_definitions(skulk-demo PRIVATE SKULK_WITH_SDL SDL_DISABLE_IMMINTRIN_H SDL_MAIN_HANDLED)
target_link_libraries(skulk-demo PRIVATE skulk_tools "${SKULK_SDL_TTF_LIBRARY}" SDL2::SDL2)
list(APPEND programs skulk-demo)
