#!/usr/bin/env bash
# fetch_content.sh BHV: the runtime alone, from a git URL and by itself, where CMake can find no library.
source "$(dirname "$0")/common.sh"
PATH=$(dirname "$1"):$PATH
copy_project game
copy_project fetching_game

mkdir repository nothing
cp -R "$checkout"/{CMakeLists.txt,CMakePresets.json,cmake,include,runtime,vm} repository
git -C repository init --quiet --initial-branch main
git -C repository add .
git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit --quiet --message test

cmake -S fetching_game -B build -G Ninja -DBHV_URL="file://$scratch/repository" "$(only_in "$scratch/nothing")"
cmake --build build
expect_equal "halt 2" "$(build/game)"

# The game's installation gets nothing of bhv's.
cmake --install build --prefix installed
[[ ! -e installed ]] || fail "it installed $(find installed -type f)"

cd repository
CC=/no/c/compiler cmake --preset runtime "$(only_in "$scratch/nothing")"
