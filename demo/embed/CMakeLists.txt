# The C and C++ hosts of this folder, against an installed Skulk:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
# or against one that CMake fetches and builds, with -DSKULK_GIT=URL.
cmake_minimum_required(VERSION 3.18)
project(hosts LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

if(SKULK_GIT)
  include(FetchContent)
  FetchContent_Declare(skulk GIT_REPOSITORY "${SKULK_GIT}" GIT_TAG main SOURCE_SUBDIR bindings/cmake)
  FetchContent_MakeAvailable(skulk)
else()
  find_package(skulk 0.1 REQUIRED)
endif()

add_executable(minimal minimal.c)
target_link_libraries(minimal skulk::skulk)

add_executable(core core.c)
target_link_libraries(core skulk::core)

find_package(Threads REQUIRED)
add_executable(server server.cpp)
target_link_libraries(server skulk::skulk Threads::Threads)

find_library(BOX2D box2d)
if(BOX2D)
  add_executable(physics physics.cpp)
  target_link_libraries(physics skulk::skulk ${BOX2D})
endif()
