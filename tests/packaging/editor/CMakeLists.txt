cmake_minimum_required(VERSION 3.25)
project(editor LANGUAGES C)

find_package(bhv 0.2 REQUIRED COMPONENTS compiler jit)

add_executable(editor main.c ../game/play.c)
target_link_libraries(editor PRIVATE bhv::compiler bhv::jit)
