# A project of its own, which uses an installed bhv. `test` beside this file builds and runs it.
cmake_minimum_required(VERSION 3.25)
project(yard CXX)

find_package(bhv 0.2 REQUIRED)
find_package(EnTT 3.16 REQUIRED)
# Debian's Recast has no CMake package.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)

add_executable(yard navigation.cpp yard.cpp)
target_include_directories(yard SYSTEM PRIVATE "${RECAST_INCLUDE_DIR}")
target_link_libraries(yard PRIVATE bhv::runtime EnTT::EnTT "${RECAST_LIBRARY}" "${DETOUR_LIBRARY}")
bhv_add_behaviors(yard SOURCES yard.bhv BIND hpp)
