#!/usr/bin/env bash
# The game's balance and its referee, over the matches that docs/games.md reports.
source "$(dirname "$0")/common.sh"
behaviors=$(dirname "$0")/../../examples/hostage_rescue

play_on_every_backend --matches 200 --seed 1
expect vm "rescuers win" -ge 40
expect vm "defenders win" -ge 40
expect vm "out of time" -le 10
expect vm "ticks with a shared spot or route" -eq 0
expect vm faults -eq 0

# Twenty is about two standard deviations of the difference.
play solo --matches 200 --seed 1 --variant solo
expect solo "rescuers win" -le $(($(total vm "rescuers win") - 20))
expect solo "out of time" -le 10

# edited FILE SED_SCRIPT: a copy of the behaviors with one change.
edited() {
  cp "$behaviors"/*.bhv "$scratch"
  sed "$2" "$behaviors/$1" >"$scratch/$1"
  echo "$scratch/hostage_rescue.bhv"
}

# The referee notices when the claims are taken away.
play posts --matches 6 --program "$(edited defenders.bhv 's/ClaimAny(POSTS, Snipe)/Snipe(POSTS[0])/')"
expect posts "ticks with a shared spot or route" -gt 0
play routes --matches 6 --program "$(edited defenders.bhv 's/ClaimRoute(BEATS, Patrol)/Patrol(BEATS[0])/')"
expect routes "ticks with a shared spot or route" -gt 0

status=0
play faulty --program "$(edited defenders.bhv 's/duty = beat\[0\]/duty = beat[len(beat)]/')" 2>"$scratch/errors" ||
  status=$?
((status == 1)) || fail "status $status after a fault"
expect faulty faults -gt 0
grep -q 'defenders.bhv:[0-9]*: fault: out-of-range' "$scratch/errors" || fail "the fault's place is not named"

expect_refusal "--matches takes a whole number from 1, not \`0\`" --headless --matches 0
expect_refusal "--matches needs --headless" --matches 2
expect_refusal "--seed needs a value" --seed
expect_refusal "--backend takes vm|jit" --backend llvm
expect_refusal "there is no option \`--fast\`" --fast
expect_refusal "nobody is called \`Omega\`" --select Omega
expect_refusal "$scratch/absent.bhc: No such file" --headless --program "$scratch/absent.bhc"
expect_refusal "$scratch/vm: " --headless --program "$scratch/vm"
expect_refusal "map.bhv:" --headless --program "$(edited map.bhv 's/node van/nod van/')"
