#!/usr/bin/env bash
# command.sh BHV: how `bhv run --record` and `bhv view` find their files, and what they say when they cannot.
set -euo pipefail
bhv=$1
here=$(dirname "$(realpath -- "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect STATUS MESSAGE WORD...: the message is all of the standard error.
expect() {
  local status=0
  "$bhv" "${@:3}" >output 2>errors || status=$?
  # shellcheck disable=SC2053  # the message is a pattern
  [[ $status == "$1" && $(<errors) == $2 ]] && return
  echo "bhv ${*:3}: status $status, and: $(<errors)" >&2
  exit 1
}

mkdir source bugs
cp "$here/watch.bhv" source
"$bhv" run source/watch.bhv >plain
expect 0 '' run source/watch.bhv --record bugs/night.bhvr
cmp plain output
expect 0 '' run source/watch.bhv -O0 --record bugs/slow.bhvr
cmp bugs/night.bhvr bugs/slow.bhvr
expect 2 '*: this is a recording; open it with ?bhv view?' run bugs/night.bhvr
expect 0 '' view bugs/night.bhvr -o page.html

# What version 1 recorded still matches its source.
expect 0 '' view "$here/../compatibility/version1/watch.bhvr" -o other.html

# The source moves, and then changes.
lacks='so the page lacks its pictures and text; name it with --source'
mv source moved
expect 0 "bugs/night.bhvr: warning: the source watch.bhv was not found, $lacks" view bugs/night.bhvr -o other.html
for option in '--source moved/watch.bhv' '-I moved'; do
  # shellcheck disable=SC2086
  expect 0 '' view bugs/night.bhvr $option -o other.html
  cmp page.html other.html
done
sed 's/fear >= 100/fear >= 200/' moved/watch.bhv >bugs/watch.bhv
expect 0 "bugs/night.bhvr: warning: the source watch.bhv has changed at watch.bhv:26, $lacks" \
  view bugs/night.bhvr -o other.html
expect 2 'bugs/watch.bhv: error: this is not the source that was recorded: it differs at watch.bhv:26' \
  view bugs/night.bhvr --source bugs/watch.bhv -o never.html
cp moved/watch.bhv bugs

head -c -20 bugs/night.bhvr >bugs/cut.bhvr
expect 0 'bugs/cut.bhvr: warning: the recording is cut short after byte *, and ends at tick 29' \
  view bugs/cut.bhvr -o other.html
head -c 30 bugs/night.bhvr >stump
expect 2 'stump: error: the recording is cut short after byte 8, and holds no program' view stump -o never.html
echo words >wrong.bhvr
expect 2 'wrong.bhvr: error: this is not a recording' view wrong.bhvr -o never.html
expect 2 'gone.bhvr: error: cannot read it: no such file' view gone.bhvr -o never.html
echo 'agent A { do missing() }' >wrong.bhv
expect 1 'wrong.bhv:1:14: error*' view wrong.bhv -o never.html
expect 2 '*: this is source; --source is for a recording' view bugs/watch.bhv --source wrong.bhv -o never.html
[[ ! -e never.html ]]

expect 2 '*: this is source, bytecode or a recording; name a file for the page' view bugs/watch.bhv -o bugs/night.bhvr
expect 2 '*: this is source or bytecode; name a file for the recording' run bugs/watch.bhv --record wrong.bhv
expect 2 'no/x.bhvr: error: cannot write it: its folder does not exist' run bugs/watch.bhv --record no/x.bhvr
[[ ! -s output ]]
expect 2 'no/x.html: error: cannot write it: its folder does not exist' view bugs/watch.bhv -o no/x.html
