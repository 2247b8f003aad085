#!/usr/bin/env bash
# game_settings.sh BHV: bhv's CMake code follows the settings of the game's own project.
source "$(dirname "$0")/common.sh"

cp "$checkout"/tests/packaging/game/{behaviors/guard.bhv,common/words.bhv} .
echo 'int main(void) { return 0; }' >main.c
echo 'static_assert(__cplusplus >= 201703L, "too old");' >old.cpp

# A game that asks for an older C++ than <bhv/bhv.hpp> needs, beside a folder that has only C.
mkdir cpp
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)
set(BHV_COMPILER OFF)
set(BHV_JIT OFF)
add_subdirectory("$checkout" bhv)
add_subdirectory(cpp)
add_executable(c_game main.c)
target_link_libraries(c_game PRIVATE bhv::runtime)
END
cat >cpp/CMakeLists.txt <<'END'
enable_language(CXX)
set(CMAKE_CXX_STANDARD 11)
add_library(old OBJECT ../old.cpp)
target_link_libraries(old PRIVATE bhv::runtime)
END
cmake -S . -B standard -G Ninja
ninja -C standard cpp/CMakeFiles/old.dir/__/old.cpp.o

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)
include("$checkout/cmake/bhvBehaviors.cmake")
END
cat >>CMakeLists.txt <<'END'
add_executable(game main.c)
set_target_properties(game PROPERTIES RUNTIME_OUTPUT_DIRECTORY bin)
bhv_add_behaviors(game SOURCES guard.bhv OUTPUT_DIRECTORY $<TARGET_FILE_DIR:game>)

# Never built, so the compiler need not know these options.
set(CMAKE_C_FLAGS "${FLAGS}")
set(CMAKE_OSX_DEPLOYMENT_TARGET "${OLDEST}")
add_executable(native EXCLUDE_FROM_ALL main.c)
target_compile_options(native PRIVATE ${OPTIONS})
bhv_add_behaviors(native SOURCES guard.bhv AOT OUTPUT_DIRECTORY data/$<CONFIG>)
END
cmake -S . -B build -G Ninja -DBHV_EXECUTABLE="$1" -DCMAKE_BUILD_TYPE=Debug
ninja -C build
grep -q halt build/bin/guard.bhc
save words.bhv 'const GREETING = "welcome"' build/bin/guard.bhc
ninja -C build
grep -q welcome build/bin/guard.bhc

# expect_triple TRIPLE DEFINITION...
expect_triple() {
  cmake -B build -DFLAGS= -DOLDEST= -DOPTIONS= -DBHV_TARGET_TRIPLE= "${@:2}" >/dev/null
  expect_text "$(ninja -C build -t commands native)" "--emit object --target $1 -o"
}
expect_triple aarch64-linux-gnu -DFLAGS='--target=wasm32-wasi -O2 --target=aarch64-linux-gnu'
expect_triple aarch64-none-elf -DOPTIONS='-target;aarch64-none-elf'
expect_triple wasm32-wasi -DFLAGS=--target=aarch64-linux-gnu -DBHV_TARGET_TRIPLE=wasm32-wasi
expect_triple arm64-apple-macos12.3 -DFLAGS=--target=arm64-apple-darwin23.1.0 -DOLDEST=12.3
expect_triple arm64-apple-ios15.0-simulator -DBHV_TARGET_TRIPLE=arm64-apple-ios-simulator -DOLDEST=15.0
expect_triple arm64-apple-ios16 -DBHV_TARGET_TRIPLE=arm64-apple-ios16 -DOLDEST=15.0
