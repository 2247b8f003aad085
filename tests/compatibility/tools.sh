#!/usr/bin/env bash
# tools.sh BHV BACKEND...: each release's bytecode still passes its tests, and its options and codes are still there.
source "$(dirname "$0")/../packaging/common.sh"
bhv=$1

for release in "$checkout"/tests/compatibility/version*/; do
  for file in "$release"/tests/*.bhc; do
    for backend in "${@:2}"; do
      expect_text "$("$bhv" test "$file" --backend "$backend")" '^[1-9][0-9]* passed, 0 failed'
    done
  done

  while read -r command options; do
    help=$("$bhv" "$command" --help)
    for option in $options; do expect_text "$help" "(^|[ ,])$option([ ,]|\$)"; done
  done <"$release/options.txt"

  codes=$("$bhv" explain)
  while read -r code; do expect_text "$codes" "^$code "; done <"$release/codes.txt"
done
