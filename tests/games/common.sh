# shellcheck shell=bash
# For the scripts that play headless matches. Their arguments are the game and its backends.
set -euo pipefail
game=$1
backends=("${@:2}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$*" >&2
  exit 1
}

# play REPORT OPTION...: a fault fails the game, and so the script.
play() {
  "$game" --headless "${@:2}" >"$scratch/$1"
}

# Leaves the report `vm`. Each match's line has its hash.
play_on_every_backend() {
  local backend
  for backend in "${backends[@]}"; do
    play "$backend" --backend "$backend" "$@"
    diff "$scratch/vm" "$scratch/$backend" || fail "$backend plays differently"
  done
}

# total REPORT NAME
total() {
  sed -n "s/^$2: //p" "$scratch/$1" | grep .
}

# expect REPORT NAME COMPARISON NUMBER
expect() {
  local value
  value=$(total "$1" "$2")
  echo "$1, $2: $value"
  test "$value" "$3" "$4" || fail "that is not $3 $4"
}

# expect_refusal MESSAGE OPTION...
expect_refusal() {
  local status=0
  "$game" "${@:2}" 2>"$scratch/errors" >/dev/null || status=$?
  ((status == 2)) || fail "status $status for: ${*:2}"
  grep -qF -- "$1" "$scratch/errors" || fail "no '$1' in: $(cat "$scratch/errors")"
}
