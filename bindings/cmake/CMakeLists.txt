# The way in for CMake. skulk.cmake says what the build defines.
cmake_minimum_required(VERSION 3.18...3.31)
project(skulk LANGUAGES C)
include(skulk.cmake)
