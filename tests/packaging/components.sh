#!/usr/bin/env bash
# components.sh BUILD: the installed JIT and compiler, and what a project that asks wrongly is told.
source "$(dirname "$0")/common.sh"
install_from "$1"
copy_project game
copy_project editor

cmake -S editor -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
cmake --build build
expect_equal "halt 2" "$(build/editor game/behaviors/guard.bhv game/common)"

expect_refusal 1 'bhv::jit needs the library LLVM-[0-9]+, which was not found' \
  cmake -S editor -B bare -G Ninja -DCMAKE_PREFIX_PATH="$prefix" "$(only_in "$prefix")"

mkdir asking
configure() {
  printf '%s\n' 'cmake_minimum_required(VERSION 3.25)' 'project(asking LANGUAGES CXX)' 'find_package(bhv REQUIRED)' \
    'add_library(game ../game/play.c)' 'set_target_properties(game PROPERTIES LINKER_LANGUAGE CXX)' "$@" \
    >asking/CMakeLists.txt
  cmake -S asking -B asking/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
}
configure 'target_link_libraries(game PRIVATE bhv::jit bhv::compiler)'
expect_refusal 1 'bhv::frob is not part of this installation' configure 'find_package(bhv REQUIRED frob)'
expect_refusal 1 'compatible with requested version "99"' configure 'find_package(bhv 99 REQUIRED)'
expect_refusal 1 'there is no target .gaem' configure 'bhv_add_behaviors(gaem SOURCES a.bhv)'
expect_refusal 1 'usage: bhv_add_behaviors' configure 'bhv_add_behaviors(game a.bhv)'
expect_refusal 1 'BIND takes h or hpp' configure 'bhv_add_behaviors(game SOURCES a.bhv BIND rs)'
expect_refusal 1 'already has a program called .a' configure 'bhv_add_behaviors(game SOURCES a.bhv b/a.bhv)'
expect_refusal 1 'set BHV_EXECUTABLE' configure 'set(BHV_EXECUTABLE "/no/bhv")' \
  'bhv_add_behaviors(game SOURCES a.bhv)'
