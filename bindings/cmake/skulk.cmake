# Skulk's CMake build, alone or as part of a host's. It defines:
#   skulk::skulk   the whole library; shared if BUILD_SHARED_LIBS is on
#   skulk::static  the same, always static
#   skulk::shared  the same, always shared
#   skulk::core    paths, crowds and state machines alone, static
#   skulk::lua     the headers of Skulk's Lua, for a module that is given to skulk_scripts_add_module
# docs/building.md lists the options.

set(here "${CMAKE_CURRENT_LIST_DIR}")
get_filename_component(root "${here}/../.." ABSOLUTE)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(STRINGS "${root}/runtime/include/skulk/types.h" version REGEX "define SKULK_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
set(PROJECT_VERSION ${version})

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" is_alone)
if(is_alone AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

foreach(name LUA EXPAT CJSON ZLIB ZSTD RECAST TINYGLTF)
  option(SKULK_WITH_${name} "Build Skulk with ${name}" ON)
  set(SKULK_${name}_SOURCE "" CACHE PATH "A folder with the source of ${name}, to build into Skulk")
endforeach()
option(SKULK_SYSTEM_LUA "Link the project's or the system's Lua 5.4, and build none into Skulk" OFF)
option(SKULK_USE_INSTALLED "Use the readers' libraries where they are installed" ON)
option(SKULK_NO_LISTEN "Leave out the sockets by which a debugger attaches" OFF)
option(SKULK_BUILD_COMMAND "Build the skulk command" ${is_alone})
option(SKULK_BUILD_TESTS "Build the tests, for ctest" ${is_alone})
option(SKULK_INSTALL "Give cmake --install something to do" ${is_alone})

# The files in C++ drive Recast, and tinygltf, which is of no use without it.
if(SKULK_WITH_RECAST)
  enable_language(CXX)
endif()

include("${here}/compiler.cmake")
include("${here}/fetch.cmake")
include("${here}/names.cmake")

set(public "${root}/runtime/include" "${root}/bindings/levels/include"
  "${root}/bindings/debug/include" "${root}/bindings/lua/include")

# What the bindings, the programs and the tests are compiled with. Each dependency adds its part.
add_library(skulk_inside INTERFACE)
target_include_directories(skulk_inside INTERFACE "${root}/runtime" "${root}/bindings" ${public})

# Each dependency adds to these three lists: the object libraries of Skulk's own code and Lua, those of other
# people's code, and what is linked.
set(own_parts skulk_core_objects skulk_binding_objects)
set(outside_parts "")
set(needs ${maths} ${system})

file(GLOB sources CONFIGURE_DEPENDS "${root}/runtime/*/*.c")
add_library(skulk_core_objects OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(skulk_core_objects PRIVATE "${root}/runtime" "${root}/runtime/include")

file(GLOB sources CONFIGURE_DEPENDS "${root}/bindings/platform/*.c" "${root}/bindings/debug/*.c"
  "${root}/bindings/levels/*.c" "${root}/bindings/levels/*/*.c")
add_library(skulk_binding_objects OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(skulk_binding_objects PRIVATE skulk_inside)
if(SKULK_NO_LISTEN)
  target_compile_definitions(skulk_binding_objects PRIVATE SKULK_NO_LISTEN)
endif()

include("${here}/readers.cmake")
if(SKULK_WITH_LUA)
  include("${here}/lua.cmake")
endif()
include("${here}/libraries.cmake")
include("${here}/programs.cmake")
if(SKULK_INSTALL)
  include("${here}/install.cmake")
endif()
if(SKULK_BUILD_TESTS)
  enable_testing()
  include("${root}/tests/harness/tests.cmake")
endif()
