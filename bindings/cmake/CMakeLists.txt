# The same as the CMakeLists.txt at the top, for hosts that say SOURCE_SUBDIR bindings/cmake.
cmake_minimum_required(VERSION 3.18...3.31)
project(skulk LANGUAGES C)
include(skulk.cmake)
