#!/usr/bin/env bash
# Every part of a skirmish happens, and alike on each backend.
source "$(dirname "$0")/common.sh"

play_on_every_backend --matches 6 --seed 1
expect vm faults -eq 0
expect vm "bases taken" -ge 1
for event in "gold brought home" "mines exhausted" "units trained" blows deaths flights; do
  expect vm "$event" -ge 6
done
