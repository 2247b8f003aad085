#!/usr/bin/env bash
# compare_crowds.sh [--vm-only] PROGRAM...: each program runs crowd.c for some platform. All must reach the pinned
# hash on both backends, and again from the save of each other program. A build without LLVM uses --vm-only.
source "$(dirname "$0")/../packaging/common.sh"

# It changes when the compiler keeps other state for the same source. Say so in the commit that updates it.
pinned=266c17eb907eff84

backends=(native vm)
if [[ $1 == --vm-only ]]; then
  backends=(vm)
  shift
fi

count=0
for program in "$@"; do
  count=$((count + 1))
  for backend in "${backends[@]}"; do
    "$program" "$backend" | tr -d '\r' >output
    expect_equal "$program $backend $pinned" "$program $backend $(tail -n 1 output)"
    head -n 1 output >"$count.$backend.hex"
    cmp "$count.$backend.hex" "1.${backends[0]}.hex" || fail "$program $backend writes another save"
  done
done

for program in "$@"; do
  for ((writer = 1; writer <= count; ++writer)); do
    expect_equal "$program $pinned" "$program $("$program" "${backends[0]}" resume <"$writer.vm.hex" | tr -d '\r' | tail -n 1)"
  done
done
echo "The crowd has the hash $pinned on $count platforms, also from each other's saves."
