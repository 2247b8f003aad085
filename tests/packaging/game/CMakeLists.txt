cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)

find_package(bhv 0.2 REQUIRED)

add_executable(game main.c play.c)
target_link_libraries(game PRIVATE bhv::runtime)
bhv_add_behaviors(game SOURCES behaviors/guard.bhv IMPORT_PATHS common OUTPUT_DIRECTORY data)

add_executable(shared_game main.c play.c)
target_link_libraries(shared_game PRIVATE bhv::runtime_shared)

add_executable(console_game console_main.c play.c)
target_link_libraries(console_game PRIVATE bhv::runtime)
bhv_add_behaviors(console_game SOURCES behaviors/guard.bhv IMPORT_PATHS common AOT STRIP)
