#!/usr/bin/env bash
# without_llvm.sh BHV: a bhv that was built with BHV_JIT=OFF still makes bytecode, and refuses the rest.
source "$(dirname "$0")/../packaging/common.sh"

"$1" build "$checkout/tests/platforms/echo.bhv" -o echo.bhc
for what in object llvm; do
  expect_refusal 2 'built without LLVM \(BHV_JIT=OFF\)' "$1" build echo.bhc --emit $what -o echo.out
done
[[ ! -e echo.out ]] || fail "it wrote an output"
