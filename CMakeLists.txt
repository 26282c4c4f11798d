# The way in for CMake. bindings/cmake/skulk.cmake says what the build defines.
cmake_minimum_required(VERSION 3.18...3.31)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "A build here would replace Skulk's Makefile. Use: cmake -B build/cmake")
endif()
project(skulk LANGUAGES C)
include(bindings/cmake/skulk.cmake)
