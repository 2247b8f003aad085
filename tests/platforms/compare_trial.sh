#!/usr/bin/env bash
# compare_trial.sh HOST_GAME COMMAND...: the command runs trial.c for some platform. Its native code and its
# interpreter must both do what the interpreter of the host's game does.
source "$(dirname "$0")/../packaging/common.sh"

wanted=$("$1" vm)
for event in '^note .* 00000000$' '^note .* 7fc00000$' '^note .* 0000[0-9a-f]{3}[1-9a-f]$' '^cancel .* haul' \
  '^cancel .* aim' '^finish row .: 0$' '^log .* loads' '^log .* echo' '^hash .* after tick 60$' \
  '^save 89424853' '^refused: .* has 20 bytes' '^fault '{divide-by-zero,out-of-range,budget,game}' .* at trial.bhv:[1-9]'; do
  expect_text "$wanted" "$event"
done

for backend in native vm; do
  got=$("${@:2}" $backend | tr -d '\r')
  diff <(echo "$wanted") <(echo "$got") || fail "$backend differs from the host's interpreter"
done
echo "$(wc -l <<<"$wanted") lines are the same, up to: $(grep '^hash' <<<"$wanted" | tail -n 1)"
