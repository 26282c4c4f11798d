# Skulk as part of a host's own CMake build, through FetchContent or add_subdirectory. It defines:
#   skulk::skulk  the whole library; shared if BUILD_SHARED_LIBS is on
#   skulk::core   paths, crowds and state machines alone, static
# Each outside library is used if it is found, unless SKULK_WITH_<NAME> is off.
cmake_minimum_required(VERSION 3.18)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(STRINGS "${root}/runtime/include/skulk/types.h" version REGEX "define SKULK_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(skulk VERSION ${version} LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The files' static names are their own, and `ld -r` below needs real code.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
# Runs repeat to the bit only with exact arithmetic, whatever the host asks for its own code.
if(MSVC)
  add_compile_options(/fp:precise)
else()
  add_compile_options(-fno-fast-math -ffp-contract=off -fno-tree-slp-vectorize -fno-math-errno -fno-lto)
  find_library(SKULK_M_LIBRARY m)
endif()
if(SKULK_M_LIBRARY)
  set(maths m)
endif()

file(GLOB core CONFIGURE_DEPENDS "${root}/runtime/*/*.c")
add_library(skulk_core_objects OBJECT EXCLUDE_FROM_ALL ${core})
target_include_directories(skulk_core_objects PRIVATE "${root}/runtime" "${root}/runtime/include")

file(GLOB bindings CONFIGURE_DEPENDS
  "${root}/bindings/platform/*.c" "${root}/bindings/levels/*.c" "${root}/bindings/levels/*/*.c")
set(public "${root}/runtime/include" "${root}/bindings/levels/include" "${root}/bindings/lua/include")
add_library(skulk_binding_objects OBJECT EXCLUDE_FROM_ALL ${bindings})
target_include_directories(skulk_binding_objects PRIVATE "${root}/runtime" "${root}/bindings" ${public})

find_package(Threads REQUIRED)
set(needs Threads::Threads ${maths})

macro(skulk_find name header folder)
  option(SKULK_WITH_${name} "Build Skulk with ${name}, if it is found" ON)
  if(SKULK_WITH_${name})
    find_path(SKULK_${name}_INCLUDE ${header} PATH_SUFFIXES ${folder})
    find_library(SKULK_${name}_LIBRARY NAMES ${ARGN})
  endif()
  if(SKULK_WITH_${name} AND SKULK_${name}_INCLUDE AND SKULK_${name}_LIBRARY)
    set(has_${name} TRUE)
    target_compile_definitions(skulk_binding_objects PRIVATE SKULK_WITH_${name})
    target_include_directories(skulk_binding_objects SYSTEM PRIVATE "${SKULK_${name}_INCLUDE}")
    list(APPEND needs "${SKULK_${name}_LIBRARY}")
  else()
    set(has_${name} FALSE)
    message(STATUS "Skulk is built without ${name}")
  endif()
endmacro()

skulk_find(LUA lua.h "lua5.4;lua54;lua-5.4" lua5.4 lua54 lua-5.4 lua)
skulk_find(EXPAT expat.h expat expat libexpat)
skulk_find(CJSON cJSON.h cjson cjson)
skulk_find(ZLIB zlib.h zlib z zlib)
skulk_find(ZSTD zstd.h zstd zstd)
skulk_find(RECAST Recast.h recastnavigation Recast)

if(has_RECAST)
  enable_language(CXX)
  target_sources(skulk_binding_objects PRIVATE "${root}/bindings/levels/solid/recast.cpp")
  list(APPEND needs ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
endif()

if(has_LUA)
  file(GLOB scripting CONFIGURE_DEPENDS "${root}/bindings/lua/*.c" "${root}/bindings/lua/*/*.c")
  # The module for a stock interpreter is no part of the library.
  list(FILTER scripting EXCLUDE REGEX "/bindings/lua/(host|own)/[^/]*$")
  file(GLOB library CONFIGURE_DEPENDS "${root}/bindings/lua/lib/*.lua")
  set(embedded "${CMAKE_CURRENT_BINARY_DIR}/embedded_lua.c")
  add_custom_command(OUTPUT "${embedded}" DEPENDS ${library} VERBATIM
    COMMAND sh "${root}/bindings/cmake/embed.sh" "${embedded}" ${library})
  target_sources(skulk_binding_objects PRIVATE ${scripting} "${embedded}")
endif()

# Where the tools allow, a static library is one object with only skulk_ symbols left global.
function(skulk_add_static name)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" OR NOT CMAKE_OBJCOPY OR NOT CMAKE_LINKER)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${objects})
    return()
  endif()
  set(joined "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  add_custom_command(OUTPUT "${joined}" DEPENDS ${ARGN} ${objects} COMMAND_EXPAND_LISTS VERBATIM
    COMMAND "${CMAKE_LINKER}" -r ${objects} -o "${joined}"
    COMMAND "${CMAKE_OBJCOPY}" --remove-section=.group --wildcard --keep-global-symbol=skulk_* "${joined}")
  add_library(${name} STATIC EXCLUDE_FROM_ALL "${joined}")
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

skulk_add_static(skulk-core skulk_core_objects)
target_include_directories(skulk-core INTERFACE "${root}/runtime/include")
target_link_libraries(skulk-core PRIVATE ${maths})

if(BUILD_SHARED_LIBS)
  add_library(skulk SHARED $<TARGET_OBJECTS:skulk_core_objects> $<TARGET_OBJECTS:skulk_binding_objects>)
  set_target_properties(skulk PROPERTIES VERSION ${version} SOVERSION 0 WINDOWS_EXPORT_ALL_SYMBOLS ON)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(skulk PRIVATE "-Wl,--version-script=${root}/bindings/cmake/exports.map,-Bsymbolic")
  endif()
else()
  skulk_add_static(skulk skulk_core_objects skulk_binding_objects)
endif()
set_target_properties(skulk PROPERTIES EXCLUDE_FROM_ALL OFF)
target_include_directories(skulk INTERFACE ${public})
target_link_libraries(skulk PRIVATE ${needs})

add_library(skulk::skulk ALIAS skulk)
add_library(skulk::core ALIAS skulk-core)
