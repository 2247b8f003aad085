#!/usr/bin/env bash
# genhtml.sh BHV: genhtml makes pages of the examples' coverage without a warning, and agrees on the totals.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The cells of the summary's last row, such as 7/10, add up to the branches.
totals=$("$1" test examples/*.bhv --lcov "$scratch/out.info" |
  awk '$NF == "total" { for (i = 1; i <= 6; ++i) { split($i, n, "/"); a += n[1]; b += n[2] } print a " of " b }')
genhtml --branch-coverage "$scratch/out.info" -o "$scratch/pages" 2>"$scratch/errors" | grep -F "($totals branches)"
if grep . "$scratch/errors"; then exit 1; fi
