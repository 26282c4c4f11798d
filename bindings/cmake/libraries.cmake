# The static and the shared libraries. Each has only global names that start with "skulk_".

# With ELF's tools, a static library is one object in which all other names have been made local. Elsewhere the
# compiler renames them, and the code of other people is an archive of its own.
set(can_make_local FALSE)
set(include_first "")
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND CMAKE_LINKER)
  set(can_make_local TRUE)
endif()

if(NOT can_make_local)
  file(GLOB sources "${root}/runtime/*/*.c" "${root}/bindings/platform/*.c" "${root}/bindings/levels/*.c"
    "${root}/bindings/levels/*/*.c" "${root}/bindings/debug/*.c" "${root}/bindings/lua/*/*.c")
  list(FILTER sources EXCLUDE REGEX "/bindings/lua/host/[^/]*$")
  skulk_list_globals(${sources})
  set(renames "${generated}/skulk_inner_names.h")
  skulk_write_renames("${renames}" skulk_inner_ ${names} embedded_lua)

  set(include_first "$<IF:$<BOOL:${MSVC}>,/FI,-include>${renames}")
  foreach(part skulk_core_objects skulk_binding_objects skulk_cxx_objects)
    if(TARGET ${part})
      target_compile_options(${part} PRIVATE "${include_first}")
    endif()
  endforeach()
endif()

# Sets `objects` to the object files of the object libraries among the arguments.
function(skulk_list_objects)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  set(objects ${objects} PARENT_SCOPE)
endfunction()

function(skulk_add_static name)
  skulk_list_objects(${ARGN})
  if(can_make_local)
    set(joined "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    add_custom_command(OUTPUT "${joined}" DEPENDS ${ARGN} ${objects} COMMAND_EXPAND_LISTS VERBATIM
      COMMAND "${CMAKE_LINKER}" -r ${objects} -o "${joined}"
      COMMAND "${CMAKE_OBJCOPY}" --remove-section=.group --localize-hidden --wildcard
        --keep-global-symbol=skulk_* "${joined}")
    set(objects "${joined}")
  endif()
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${objects})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

skulk_add_static(skulk-core skulk_core_objects)
target_include_directories(skulk-core INTERFACE "$<BUILD_INTERFACE:${root}/runtime/include>")
target_link_libraries(skulk-core PRIVATE ${maths})

# The target "skulk" is the one that BUILD_SHARED_LIBS asks for.
if(BUILD_SHARED_LIBS)
  set(static skulk-static)
  set(shared skulk)
else()
  set(static skulk)
  set(shared skulk-shared)
endif()

if(can_make_local OR NOT outside_parts)
  skulk_add_static(${static} ${own_parts} ${outside_parts})
else()
  skulk_add_static(${static} ${own_parts})
  skulk_add_static(skulk-outside ${outside_parts})

  # It is linked as a file, since a host that knows only C could not link a target with C++ in it.
  add_dependencies(${static} skulk-outside)
  target_link_libraries(${static} PRIVATE "$<TARGET_FILE:skulk-outside>")
endif()

set(cxx_runtime "")
if(SKULK_WITH_RECAST)
  set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER cxx_runtime INCLUDE REGEX "c\\+\\+")

  # zig does not tell CMake what it links.
  if(APPLE AND NOT cxx_runtime)
    set(cxx_runtime c++)
  endif()
endif()
target_link_libraries(${static} PRIVATE ${needs} ${cxx_runtime})

# A DLL comes with a skulk.lib of its own.
set_target_properties(${static} PROPERTIES OUTPUT_NAME $<IF:$<BOOL:${MSVC}>,skulk-static,skulk>)

add_library(skulk::skulk ALIAS skulk)
add_library(skulk::static ALIAS ${static})
add_library(skulk::core ALIAS skulk-core)
set(libraries ${static})

if(NOT EMSCRIPTEN)
  skulk_list_objects(${own_parts} ${outside_parts})
  add_library(${shared} SHARED EXCLUDE_FROM_ALL ${objects})
  add_library(skulk::shared ALIAS ${shared})
  list(APPEND libraries ${shared})
  target_link_libraries(${shared} PRIVATE ${needs})
  set_target_properties(${shared} PROPERTIES OUTPUT_NAME skulk PDB_NAME skulk-library)

  if(WIN32)
    file(GLOB headers "${root}/runtime/include/skulk/*.h" "${root}/bindings/levels/include/skulk/*.h"
      "${root}/bindings/debug/include/skulk/*.h")
    if(SKULK_WITH_LUA)
      file(GLOB more "${root}/bindings/lua/include/skulk/*.h")
      list(APPEND headers ${more})
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    skulk_write_exports("${generated}/skulk.def" ${headers})
    target_sources(${shared} PRIVATE "${generated}/skulk.def")
    set_target_properties(${shared} PROPERTIES PREFIX "")
  else()
    set_target_properties(${shared} PROPERTIES VERSION ${version} SOVERSION 0)
  endif()

  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    target_link_options(${shared} PRIVATE "-Wl,--version-script=${here}/exports.map,-Bsymbolic")
  endif()

  # Players do not have the compiler's own libraries.
  if(MINGW)
    target_link_options(${shared} PRIVATE -static)
  elseif(NOT SKULK_USE_INSTALLED AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_link_options(${shared} PRIVATE -static-libgcc $<$<LINK_LANGUAGE:CXX>:-static-libstdc++>)
  endif()
endif()

foreach(library ${libraries})
  foreach(folder ${public})
    target_include_directories(${library} INTERFACE "$<BUILD_INTERFACE:${folder}>")
  endforeach()
endforeach()

if(is_alone OR SKULK_INSTALL)
  set_target_properties(${libraries} skulk-core PROPERTIES EXCLUDE_FROM_ALL OFF)
else()
  set_target_properties(skulk PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
