# The libraries that the readers of levels use. Each is the project's own target, or else an installed one, or
# else is fetched and built into Skulk.

# Each of these builds as much of one library as Skulk calls, from the folder `source`, as the target
# `objects`. It sets `headers` to their folder.

macro(skulk_build_expat)
  # Debian's package has it one folder down.
  if(EXISTS "${source}/expat/lib")
    set(source "${source}/expat")
  endif()
  set(headers "${source}/lib")
  file(GLOB sources "${headers}/xmlparse.c" "${headers}/xmlrole.c" "${headers}/xmltok.c")
  skulk_add_outside_objects(${objects} ${sources})
  target_include_directories(${objects} PRIVATE "${here}/expat")
  target_compile_definitions(${objects} PRIVATE XML_STATIC)
  target_compile_definitions(skulk_inside INTERFACE XML_STATIC)
endmacro()

macro(skulk_build_cjson)
  set(headers "${source}")
  skulk_add_outside_objects(${objects} "${source}/cJSON.c")
  target_compile_definitions(${objects} PRIVATE CJSON_HIDE_SYMBOLS ENABLE_LOCALES)
  target_compile_definitions(skulk_inside INTERFACE CJSON_HIDE_SYMBOLS)
endmacro()

macro(skulk_build_zlib)
  set(headers "${source}")
  set(sources adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
  if(SKULK_BUILD_TESTS)
    list(APPEND sources compress.c deflate.c trees.c)
  endif()
  list(TRANSFORM sources PREPEND "${source}/")
  skulk_add_outside_objects(${objects} ${sources})

  # Without this, zlib takes today's macOS for the classic one, and hides its fdopen.
  target_compile_definitions(${objects} PRIVATE $<$<BOOL:${APPLE}>:fdopen=fdopen>)
endmacro()

macro(skulk_build_zstd)
  set(headers "${source}/lib")
  file(GLOB sources "${headers}/common/*.c" "${headers}/decompress/*.c")
  skulk_add_outside_objects(${objects} ${sources})
  set(definitions ZSTDLIB_VISIBLE= ZSTDLIB_VISIBILITY= ZSTDERRORLIB_VISIBLE= ZSTDERRORLIB_VISIBILITY=)
  target_compile_definitions(${objects} PRIVATE ${definitions} ZSTD_DISABLE_ASM ZSTD_TRACE=0 DYNAMIC_BMI2=0)
  target_compile_definitions(skulk_inside INTERFACE ${definitions})
endmacro()

macro(skulk_build_recast)
  set(headers "${source}/Recast/Include")
  file(GLOB sources "${source}/Recast/Source/*.cpp")
  skulk_add_outside_objects(${objects} ${sources})
  target_include_directories(${objects} PRIVATE "${headers}")
  target_compile_definitions(${objects} PRIVATE NDEBUG RC_DISABLE_ASSERTS)
endmacro()

macro(skulk_build_tinygltf)
  set(headers "${source}")
  skulk_write_if_changed("${generated}/tinygltf.cpp" "#define TINYGLTF_IMPLEMENTATION\n#include <tiny_gltf.h>\n")
  skulk_add_outside_objects(${objects} "${generated}/tinygltf.cpp")
  target_include_directories(${objects} PRIVATE "${headers}")
  set(definitions TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_EXTERNAL_IMAGE)
  target_compile_definitions(${objects} PRIVATE ${definitions})
  target_compile_definitions(skulk_inside INTERFACE ${definitions})

  # Debian's package leaves out the JSON parser that a release comes with.
  if(NOT EXISTS "${headers}/json.hpp")
    skulk_fetch(nlohmann-json nlohmann-json3 apt)
    if(NOT source)
      message(FATAL_ERROR "${headers} has no json.hpp, and that could not be fetched:${problems}")
    endif()
    target_include_directories(${objects} PRIVATE "${source}/include")
    set(source "${headers}")
  endif()
endmacro()

# Finds the library `name`, and makes it part of the build.
function(skulk_use name)
  cmake_parse_arguments(PARSE_ARGV 1 its "" "HEADER;FOLDER;PACKAGE" "TARGETS;LIBRARIES")
  string(TOUPPER ${name} NAME)
  if(NOT SKULK_WITH_${NAME})
    return()
  endif()
  target_compile_definitions(skulk_inside INTERFACE SKULK_WITH_${NAME})

  set(source "${SKULK_${NAME}_SOURCE}")
  if(source AND NOT IS_DIRECTORY "${source}")
    message(FATAL_ERROR "SKULK_${NAME}_SOURCE is ${source}, which is no folder")
  endif()

  skulk_find_target(${its_TARGETS})
  if(target AND NOT source)
    message(STATUS "Skulk uses ${name} from the target ${target}")
    skulk_find_header_of(${target} ${its_HEADER})
    target_include_directories(skulk_inside SYSTEM INTERFACE ${folder})
    target_link_libraries(skulk_inside INTERFACE ${target})
    set(needs ${needs} ${target} PARENT_SCOPE)
    return()
  endif()

  if(SKULK_USE_INSTALLED AND NOT source)
    find_path(SKULK_${NAME}_INCLUDE ${its_HEADER} PATH_SUFFIXES ${its_FOLDER})
    find_library(SKULK_${NAME}_LIBRARY NAMES ${its_LIBRARIES})
    if(SKULK_${NAME}_INCLUDE AND SKULK_${NAME}_LIBRARY)
      message(STATUS "Skulk uses ${name} from ${SKULK_${NAME}_LIBRARY}")
      target_include_directories(skulk_inside SYSTEM INTERFACE "${SKULK_${NAME}_INCLUDE}")
      set(needs ${needs} "${SKULK_${NAME}_LIBRARY}" PARENT_SCOPE)
      return()
    endif()
  endif()

  if(NOT source)
    skulk_fetch(${name} ${its_PACKAGE} release apt)
  endif()
  if(NOT source)
    message(FATAL_ERROR "Skulk needs ${name}, which is not at hand and could not be fetched:${problems}\n"
      "Install it, set SKULK_${NAME}_SOURCE to its source, or set SKULK_WITH_${NAME} to OFF.")
  endif()

  message(STATUS "Skulk builds ${name} from ${source}")
  set(objects skulk_${name}_objects)
  cmake_language(CALL skulk_build_${name})
  target_include_directories(skulk_inside SYSTEM INTERFACE "${headers}")
  set(outside_parts ${outside_parts} ${objects} PARENT_SCOPE)
  set(${name}_source "${source}" PARENT_SCOPE)
endfunction()

skulk_use(expat HEADER expat.h FOLDER expat PACKAGE expat
  TARGETS expat::expat EXPAT::EXPAT expat LIBRARIES expat libexpat)
skulk_use(cjson HEADER cJSON.h FOLDER cjson PACKAGE cjson
  TARGETS cjson cjson-static cJSON::cJSON cjson::cjson cJSON LIBRARIES cjson)
skulk_use(zlib HEADER zlib.h FOLDER zlib PACKAGE zlib
  TARGETS ZLIB::ZLIB zlibstatic zlib LIBRARIES z zlib)
skulk_use(zstd HEADER zstd.h FOLDER zstd PACKAGE libzstd
  TARGETS zstd::libzstd zstd::libzstd_static zstd::libzstd_shared libzstd_static libzstd_shared LIBRARIES zstd)
skulk_use(recast HEADER Recast.h FOLDER recastnavigation PACKAGE recastnavigation
  TARGETS RecastNavigation::Recast Recast LIBRARIES Recast)

# A glTF scene is of no use without Recast. A project's own tinygltf is often a header alone, with settings that
# Skulk cannot know, so that is not used.
if(SKULK_WITH_RECAST)
  skulk_use(tinygltf HEADER tiny_gltf.h FOLDER tinygltf PACKAGE tinygltf LIBRARIES tinygltf)
endif()

# C++ leaves names of its own in an object, so these files go with the outside code.
if(SKULK_WITH_RECAST)
  file(GLOB sources CONFIGURE_DEPENDS "${root}/bindings/levels/*/*.cpp")
  add_library(skulk_cxx_objects OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(skulk_cxx_objects PRIVATE skulk_inside)
  list(APPEND outside_parts skulk_cxx_objects)
endif()
