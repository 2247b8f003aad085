cmake_minimum_required(VERSION 3.25)
project(fetching_game LANGUAGES C)

include(FetchContent)
set(BHV_COMPILER OFF)
set(BHV_JIT OFF)
FetchContent_Declare(bhv GIT_REPOSITORY "${BHV_URL}" GIT_TAG main)
FetchContent_MakeAvailable(bhv)

add_executable(game ../game/console_main.c ../game/play.c)
target_link_libraries(game PRIVATE bhv::runtime)
bhv_add_behaviors(game SOURCES ../game/behaviors/guard.bhv IMPORT_PATHS ../game/common AOT)
