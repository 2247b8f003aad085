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
