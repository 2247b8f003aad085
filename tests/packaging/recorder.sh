#!/usr/bin/env bash
# recorder.sh BUILD: a game in C records with the installed library, which needs no C++ library. Another
# opens the debug link.
source "$(dirname "$0")/common.sh"
install_from "$1"
copy_project recording_game

cmake -S recording_game -B build -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
cmake --build build --target recording_game --verbose >build.log
expect_text "$(<build.log)" 'libbhv-recorder\.a'
expect_no_text "$(<build.log)" '-l(std)?c\+\+'

echo 'agent Sleeper { do loop sequence { wait(300ms), run { log("snore") } } }' >sleeper.bhv
"$prefix/bin/bhv" build sleeper.bhv
build/recording_game sleeper.bhc bug.bhvr
grep -qa snore bug.bhvr || fail "the recording lacks the log"
expect_equal "" "$("$prefix/bin/bhv" view bug.bhvr -o bug.html 2>&1)"

cmake --build build
expect_text "$(build/linked_game sleeper.bhc)" '^bhv edit --attach 127\.0\.0\.1:[0-9]+ --token .{16,}$'

PATH=$prefix/bin:$PATH
cp "$checkout/tests/view/watch.bhv" .
bhv run watch.bhv --record night.bhvr
bhv view night.bhvr -o night.html
bhv view watch.bhv -o watch.html
[[ -s night.html && -s watch.html ]]
