# The tests that need no shell, for ctest: those of the core, the platform, the readers, scripts and the C
# interface. They run through CMAKE_CROSSCOMPILING_EMULATOR where there is one.

set(harness "${CMAKE_CURRENT_LIST_DIR}")
set(SKULK_TESTS "." CACHE STRING "A regular expression for the paths of the tests to build")

# The library with its inner names still in reach. A linker takes from it what a test asks for.
skulk_list_objects(${own_parts} ${outside_parts})
add_library(skulk_whole STATIC EXCLUDE_FROM_ALL ${objects})
target_compile_options(skulk_whole INTERFACE ${include_first})
target_link_libraries(skulk_whole PUBLIC skulk_inside skulk_program ${needs})
if(EMSCRIPTEN)
  target_link_options(skulk_whole INTERFACE "--pre-js=${harness}/node_environment.js")
endif()

# Where cmocka is not installed, its header goes with cmocka.c.
if(SKULK_USE_INSTALLED)
  find_path(SKULK_CMOCKA_INCLUDE cmocka.h)
  find_library(SKULK_CMOCKA_LIBRARY cmocka)
endif()

file(GLOB sources CONFIGURE_DEPENDS "${root}/tests/support/*.c")
add_library(skulk_test_support STATIC ${sources})
target_include_directories(skulk_test_support PUBLIC "${root}/tests")
target_compile_definitions(skulk_test_support PUBLIC _XOPEN_SOURCE=700 $<$<BOOL:${APPLE}>:_DARWIN_C_SOURCE>)
target_link_libraries(skulk_test_support PUBLIC skulk_whole)

if(SKULK_USE_INSTALLED AND SKULK_CMOCKA_INCLUDE AND SKULK_CMOCKA_LIBRARY)
  target_include_directories(skulk_test_support SYSTEM PUBLIC "${SKULK_CMOCKA_INCLUDE}")
  target_link_libraries(skulk_test_support PUBLIC "${SKULK_CMOCKA_LIBRARY}")
else()
  skulk_fetch(cmocka cmocka release apt)
  if(NOT source)
    message(FATAL_ERROR "The tests need cmocka, which is not installed and could not be fetched:${problems}\n"
      "Install it, or set SKULK_BUILD_TESTS to OFF.")
  endif()
  target_include_directories(skulk_test_support SYSTEM PUBLIC "${source}/include")
  target_sources(skulk_test_support PRIVATE "${harness}/cmocka.c")
  target_compile_definitions(skulk_test_support PUBLIC $<$<BOOL:${EMSCRIPTEN}>:_UINTPTR_T>)
endif()

# The further arguments are the program's target and its arguments.
function(skulk_add_test name program)
  string(MAKE_C_IDENTIFIER "${name}" scratch)
  string(JOIN "|" command ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:${program}>" ${ARGN})
  add_test(NAME ${name} WORKING_DIRECTORY "${root}"
    COMMAND "${CMAKE_COMMAND}" "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch/${scratch}" "-DCOMMAND=${command}"
      -P "${harness}/run_test.cmake")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT SKULK_TEST_MAY_LACK_LOCALE=1 TIMEOUT 3600)
endfunction()

# Sets `tests` to those that match the patterns among the arguments and SKULK_TESTS, as paths from the root.
function(skulk_choose_tests)
  list(TRANSFORM ARGN PREPEND "${root}/tests/" OUTPUT_VARIABLE patterns)
  file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${root}" ${patterns})
  list(FILTER tests INCLUDE REGEX "${SKULK_TESTS}")
  set(tests ${tests} PARENT_SCOPE)
endfunction()

# Tests in C

file(GLOB areas RELATIVE "${root}/runtime" "${root}/runtime/*")
list(APPEND areas draw platform levels)
if(SKULK_WITH_LUA)
  list(APPEND areas lua embed)
endif()
if(own_lua)
  list(APPEND areas keep)
endif()

foreach(area ${areas})
  skulk_choose_tests(${area}/*_test.c)

  # These start processes, set limits, or use other calls that only POSIX has.
  if(WIN32 OR EMSCRIPTEN)
    list(FILTER tests EXCLUDE REGEX "levels/(files|limits)_test")
  endif()
  if(MSVC OR EMSCRIPTEN)
    list(FILTER tests EXCLUDE REGEX "tests/platform/")
  endif()

  file(GLOB helpers CONFIGURE_DEPENDS "${root}/tests/${area}/*.c")
  list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
  set(library skulk_test_support)
  if(tests AND helpers)
    set(library skulk_test_${area})
    add_library(${library} STATIC ${helpers})
    target_link_libraries(${library} PUBLIC skulk_test_support)
  endif()

  foreach(test ${tests})
    get_filename_component(name "${test}" NAME_WE)
    set(program skulk_${area}_${name})
    add_executable(${program} "${root}/${test}")
    target_link_libraries(${program} PRIVATE ${library})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/tests")
    skulk_add_test(${test} ${program})
  endforeach()
endforeach()

# Tests in Lua

if(own_lua)
  file(GLOB sources CONFIGURE_DEPENDS "${root}/bindings/lua/host/*.c")
  add_executable(skulk_lua_host "${harness}/lua_host.c" ${sources} "${own_lua}/linit.c" "${own_lua}/loadlib.c")
  target_link_libraries(skulk_lua_host PRIVATE skulk_whole)
  set_target_properties(skulk_lua_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/tests")

  skulk_choose_tests(lua/*_test.lua keep/*_test.lua platform/accents.lua)
  foreach(test ${tests})
    skulk_add_test(${test} skulk_lua_host tests/harness/portable_busted.lua ${test})
  endforeach()

  # The test that has this hash starts processes of its own, so it is skipped above.
  set(keeper "${root}/tests/lua/repeat_test.lua")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${keeper}")
  file(STRINGS "${keeper}" hash REGEX "^local GOLDEN_HASH = ")
  string(REGEX REPLACE ".*\"([0-9a-f]+)\".*" "\\1" hash "${hash}")
  foreach(threads 1 3)
    set(name tests/lua/golden/host.lua:${threads})
    skulk_add_test(${name} skulk_lua_host tests/lua/golden/host.lua ${threads})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${hash}")
  endforeach()
endif()

# The command and the libraries, as a user gets them

if(TARGET skulk-command)
  string(JOIN "|" command ${CMAKE_CROSSCOMPILING_EMULATOR} "$<TARGET_FILE:skulk-command>")
  add_test(NAME tests/platform/command_test.cmake WORKING_DIRECTORY "${root}"
    COMMAND "${CMAKE_COMMAND}" "-DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch/command" "-DCOMMAND=${command}"
      -P "${root}/tests/platform/command_test.cmake")
endif()

if(SKULK_WITH_LUA)
  foreach(library ${libraries})
    set(program skulk_host_of_${library})
    add_executable(${program} "${root}/demo/embed/minimal.c")
    target_link_libraries(${program} PRIVATE ${library})
    if(MINGW)
      target_link_options(${program} PRIVATE -static)
    elseif(EMSCRIPTEN)
      target_link_options(${program} PRIVATE -sALLOW_MEMORY_GROWTH -sSINGLE_FILE)
    endif()
    add_test(NAME demo/embed/minimal.c:${library} COMMAND ${program})
    set_tests_properties(demo/embed/minimal.c:${library} PROPERTIES PASS_REGULAR_EXPRESSION "Chase -> Attack")

    # Windows looks for a DLL beside the program.
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:${library}>")
  endforeach()
endif()
