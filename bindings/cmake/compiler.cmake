# How all of Skulk's targets are compiled, whatever the host asks for its own code.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR OFF)
if(NOT EMSCRIPTEN)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

# The files' static names are their own, and optimising across a link could fuse arithmetic after all.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

if(NOT MSVC)
  set(compiler_kind gnu)
  add_compile_options(-fno-lto)
elseif(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(compiler_kind clang-cl)
elseif(MSVC_VERSION LESS 1935)
  message(FATAL_ERROR "Skulk needs C11's atomics, which came with Visual Studio 2022 17.5.")
else()
  set(compiler_kind msvc)
  add_compile_options(/utf-8 $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics>)
endif()

file(STRINGS "${here}/exact-flags.txt" exact_flags REGEX "^${compiler_kind} ")
string(REPLACE " " ";" exact_flags "${exact_flags}")
list(POP_FRONT exact_flags)
add_compile_options(${exact_flags})

# gcc gives some of C++'s statics a binding that objcopy cannot make local.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)

set(maths "")
set(system "")
if(WIN32)
  set(system shell32 ws2_32)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
elseif(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  set(system Threads::Threads)
  set(maths m)
endif()

# The reader of glTF catches exceptions.
if(EMSCRIPTEN AND SKULK_WITH_RECAST AND SKULK_WITH_TINYGLTF)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fexceptions>)
  set(system -fexceptions)
endif()

# The C library that comes with Windows prints numbers in a way of its own.
if(MINGW)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
endif()
