# Part of the tests, and a project of its own for scripts/cross-test.
cmake_minimum_required(VERSION 3.25)
project(aot_game LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(../../.. bhv)
endif()

add_executable(aot_game main.c)
target_link_libraries(aot_game PRIVATE bhv::runtime)
bhv_add_behaviors(aot_game SOURCES trial.bhv echo.bhv AOT)
