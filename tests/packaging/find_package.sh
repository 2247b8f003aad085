#!/usr/bin/env bash
# find_package.sh BUILD GENERATOR: a C game against an installed bhv, on a system without LLVM or ANTLR.
source "$(dirname "$0")/common.sh"
install_from "$1"
copy_project game
mv game "my game"

cmake -S "my game" -B "my build" -G "$2" -DCMAKE_PREFIX_PATH="$prefix" "$(only_in "$prefix")"
cd "my build"
expect_greeting() {
  expect_equal "$1 2" "$(./game <data/guard.bhc)"
  expect_equal "$1 2" "$(./shared_game <data/guard.bhc)"
  expect_equal "$1 2" "$(./console_game)"
}
cmake --build .
expect_greeting halt
expect_no_text "$(readelf --dynamic game console_game)" 'NEEDED.*(stdc|bhv|LLVM)'
expect_no_text "$(cmake --build .)" 'Compiling|Linking'

words="../my game/common/words.bhv"
save "$words" 'const GREETING = "welcome"' console_game
cmake --build .
expect_greeting welcome

save "$words" 'const GREETING = nothing' console_game
if output=$(cmake --build . 2>&1); then fail "an error in an import did not fail the build"; fi
expect_text "$output" 'words.bhv:1:18: error'

# An import may go away.
rm "$words"
save "../my game/behaviors/guard.bhv" 'agent Guard { do run { log("alone", 2) } }' console_game
cmake --build .
expect_greeting alone
