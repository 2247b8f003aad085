#!/usr/bin/env bash
# Every part of the village's story happens, and alike on each backend.
source "$(dirname "$0")/common.sh"

play_on_every_backend --matches 10 --seed 1
expect vm faults -eq 0
for event in "loads of wood" "spears fetched" "buckets of water" bites blows alarms "handovers to a script" \
  "handovers to a personality"; do
  expect vm "$event" -ge 10
done

# All eight people answer an alarm, but a day may end before they are there.
expect vm "pulls of the switch" -ge $((6 * $(total vm alarms)))

# Recording changes nothing in a match.
play plain --seed 4
play recorded --seed 4 --record "$scratch/day.bhvr"
diff "$scratch/plain" "$scratch/recorded"
grep -qa 'walk_to(' "$scratch/day.bhvr" || fail "the recording has no action"
expect_refusal 'no/day.bhvr: the game could not write the recording' --headless --record "$scratch/no/day.bhvr"
