#!/usr/bin/env bash
# output_files.sh BHV: what every command that writes a file does to what is already there.
source "$(dirname "$0")/../packaging/common.sh"
PATH=$(dirname "$1"):$PATH

printf '%s\n' 'agent A  { do B() }' 'behavior B() { state S { do wait(1s); after 0.5s -> T }; state T { else -> fail } }' \
  'test "t" { spawn A; tick }' >a.bhv
writers=('build a.bhv -o' 'build a.bhv --depfile' 'bind a.bhv --language c -o' 'graph a.bhv --format dot -o'
  'view a.bhv -o' 'test a.bhv --junit' 'test a.bhv --lcov' 'run a.bhv --record')

for writer in "${writers[@]}"; do
  echo "$writer"
  read -ra words <<<"$writer"

  echo locked >locked
  chmod 444 locked
  expect_refusal 2 'locked: error: .*it is read-only' bhv "${words[@]}" locked
  expect_equal locked "$(<locked)"
  rm -f locked

  for stream in /dev/stdout /dev/stderr /dev/fd/3; do
    echo earlier >log
    { bhv "${words[@]}" $stream && printf '\nlater\n'; } >>log 2>&1 3>&1
    expect_equal 'earlier later' "$(sed -n '1p;$p' log | xargs)"
  done

  mkdir links
  ln -s ../made links/last
  ln -s last links/first
  bhv "${words[@]}" links/first >/dev/null
  [[ -L links/first && -L links/last && -s made ]] || fail "it did not write through the links"
  rm -r links made
done

# A report takes its place among the other lines.
bhv test a.bhv --junit /dev/stdout >log
expect_equal 'ok <?xml </testsuites> 1' "$(awk '/^[^ ]/ && !/^<testsuites/ { print $1 }' log | xargs)"

ln -s cycle cycle
expect_refusal 2 'cannot write it' bhv build a.bhv -o cycle
ln -s missing.bhv report
expect_refusal 2 'source or bytecode' bhv test a.bhv --junit report

for rewriter in fmt 'lint --fix'; do
  read -ra words <<<"$rewriter"
  cp a.bhv b.bhv
  chmod 444 b.bhv
  expect_refusal 2 'b.bhv: error: cannot write it: it is read-only' bhv "${words[@]}" b.bhv
  cmp a.bhv b.bhv

  chmod 640 b.bhv
  if ((EUID == 0)); then chown 1234:5678 b.bhv; fi
  before=$(stat -c '%u %g %a' b.bhv)
  # `exec` keeps the process id, so this is what a killed run with the same id could have left.
  (touch ".bhv-$BASHPID.tmp" && exec bhv "${words[@]}" b.bhv)
  if cmp -s a.bhv b.bhv; then fail "$rewriter changed nothing"; fi
  expect_equal "$before" "$(stat -c '%u %g %a' b.bhv)"
done
