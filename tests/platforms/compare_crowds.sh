#!/usr/bin/env bash
# compare_crowds.sh PROGRAM...: each runs crowd.c for some platform. All must reach the pinned hash on both
# backends, and again from the save of each other.
source "$(dirname "$0")/../packaging/common.sh"

# It changes when the compiler keeps other state for the same source. Say so in the commit that updates it.
pinned=043fe59600fde8c1

count=0
for program in "$@"; do
  count=$((count + 1))
  for backend in native vm; do
    "$program" $backend | tr -d '\r' >output
    expect_equal "$program $backend $pinned" "$program $backend $(tail -n 1 output)"
    head -n 1 output >"$count.$backend.hex"
    cmp "$count.$backend.hex" 1.native.hex || fail "$program $backend writes another save"
  done
done

for program in "$@"; do
  for ((writer = 1; writer <= count; ++writer)); do
    expect_equal "$program $pinned" "$program $("$program" native resume <"$writer.vm.hex" | tr -d '\r' | tail -n 1)"
  done
done
echo "The crowd has the hash $pinned on $count platforms, also from each other's saves."
