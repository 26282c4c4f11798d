# The package's two WebAssembly modules, which are linked from the same objects: skulk.wasm, and baker.wasm, which
# adds the 3D baker. Configure it with emcmake. EXPORTS names a file that lists the calls to keep.
cmake_minimum_required(VERSION 3.18...3.31)
project(skulk_wasm LANGUAGES C CXX)

include(compiler.cmake)

add_subdirectory(../../cmake library EXCLUDE_FROM_ALL)
get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}/../../.." ABSOLUTE)

# Every player downloads the module, so only what a step or a path spends its time in is compiled for speed.
function(optimise flag)
  list(TRANSFORM ARGN REPLACE ".+" "${root}/runtime/\\0/*.c")
  file(GLOB sources ${ARGN})
  set_source_files_properties(${sources} TARGET_DIRECTORY skulk_core_objects PROPERTIES COMPILE_OPTIONS ${flag})
endfunction()
optimise(-O2 base geometry mesh path nav planner crowd)
optimise(-Os sense brain)
foreach(part skulk_lua_objects skulk_recast_objects)
  target_compile_options(${part} PRIVATE -Os)
endforeach()

# zstd's smallest decoder, and no messages of its own.
target_compile_definitions(skulk_zstd_objects PRIVATE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
  ZSTD_NO_INLINE ZSTD_LEGACY_SUPPORT=0)
target_compile_definitions(skulk_expat_objects PRIVATE XML_MIN_SIZE)

# Linking

# Adds an object library of files that belong to the modules alone.
function(add_glue name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PRIVATE skulk_inside)
  target_compile_options(${name} PRIVATE "-include${CMAKE_CURRENT_BINARY_DIR}/library/generated/skulk_inner_names.h")
endfunction()

file(GLOB lua_library CONFIGURE_DEPENDS "${root}/bindings/lua/lib/*.lua")
add_custom_command(OUTPUT embedded_lua.c DEPENDS ${lua_library} embed.cmake VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${root}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")
add_glue(glue callbacks.c positions.c embedded_lua.c)
add_glue(no_baker no_baker.c)

set(bindings "$<FILTER:$<TARGET_OBJECTS:skulk_binding_objects>,EXCLUDE,/embedded_lua>")
set(baker_files "/levels/(solid/|gltf/|obj_file)")

# Links NAME.wasm from what both modules have, and from the further arguments.
function(add_module name)
  add_executable(${name}_module ${ARGN} "$<FILTER:${bindings},EXCLUDE,${baker_files}>" $<TARGET_OBJECTS:glue>)
  foreach(part core lua expat cjson zlib zstd)
    target_sources(${name}_module PRIVATE $<TARGET_OBJECTS:skulk_${part}_objects>)
  endforeach()
  set_target_properties(${name}_module PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm LINK_DEPENDS "${EXPORTS}")

  # The module has no JavaScript of Emscripten's. Its stack comes first, so that an overflow would trap.
  target_link_options(${name}_module PRIVATE ${jumps} --no-entry -sSTANDALONE_WASM -sWASM_BIGINT
    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 "-sEXPORTED_FUNCTIONS=@${EXPORTS}"
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=16MB -sMAXIMUM_MEMORY=2GB -sTOTAL_STACK=2MB -Wl,--stack-first)
endfunction()

add_module(skulk $<TARGET_OBJECTS:no_baker>)
set_target_properties(skulk_module PROPERTIES LINKER_LANGUAGE C)
target_link_options(skulk_module PRIVATE -O2)

add_module(baker "$<FILTER:${bindings},INCLUDE,${baker_files}>" $<TARGET_OBJECTS:skulk_cxx_objects>
  $<TARGET_OBJECTS:skulk_recast_objects> $<TARGET_OBJECTS:skulk_tinygltf_objects>)
set_target_properties(baker_module PROPERTIES LINKER_LANGUAGE CXX)
target_link_options(baker_module PRIVATE -O1 -Wl,--strip-all,--compress-relocations)
