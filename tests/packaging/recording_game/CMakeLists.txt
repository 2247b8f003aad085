cmake_minimum_required(VERSION 3.25)
project(recording_game LANGUAGES C)

# A game that asks for an older release must get this one.
find_package(bhv 0.1 REQUIRED COMPONENTS link recorder)

add_executable(recording_game main.c)
target_link_libraries(recording_game PRIVATE bhv::recorder)

add_executable(linked_game linked.c)
target_link_libraries(linked_game PRIVATE bhv::link)
