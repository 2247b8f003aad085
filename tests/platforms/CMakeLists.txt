# Two games that must do the same everywhere. Part of the tests, and a project of its own for scripts/cross-test.
cmake_minimum_required(VERSION 3.25)
project(bhv_platforms LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(../.. bhv)
endif()

add_executable(trial trial.c)
target_link_libraries(trial PRIVATE bhv::runtime)
bhv_add_behaviors(trial SOURCES trial.bhv echo.bhv AOT)

add_executable(crowd crowd.c)
target_link_libraries(crowd PRIVATE bhv::runtime)
bhv_add_behaviors(crowd SOURCES crowd.bhv AOT)

if(NOT PROJECT_IS_TOP_LEVEL)
  bhv_configure(trial)
  bhv_configure(crowd)
  add_test(NAME platforms.trial COMMAND "${PROJECT_SOURCE_DIR}/compare_trial.sh" $<TARGET_FILE:trial> $<TARGET_FILE:trial>)
  add_test(NAME platforms.crowd COMMAND "${PROJECT_SOURCE_DIR}/compare_crowds.sh" $<TARGET_FILE:crowd>)
endif()
