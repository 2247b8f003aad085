#!/usr/bin/env bash
# command.sh BHV PART [ARGUMENT]: one part of the tests of `bhv lint`, `bhv explain` and bhv.toml.
# Backquotes in the expected messages are plain text.
# shellcheck disable=SC2016
set -euo pipefail
bhv=$1
here=$(dirname "$(realpath -- "$0")")
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
cd "$scratch"

fail() {
  printf 'line %s: %s\n' "${BASH_LINENO[1]}" "$1"
  tail -n 50 out err
  exit 1
}
# run STATUS ARGUMENT...: leaves the two streams in `out` and `err`.
run() {
  local status=0
  "$bhv" "${@:2}" >"$scratch/out" 2>"$scratch/err" || status=$?
  ((status == $1)) || fail "status $status, not $1"
}
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2"; }
is() { [[ $(<"$1") == "$2" ]] || fail "$1 is not: $2"; }
same() { cmp -- "$1" "$2" || fail "$1 differs from $2"; }
# The file and code of each finding, on one line.
found() {
  local all
  all=$(sed -n -E 's/^([^:]+):[0-9]+:[0-9]+: (warning|error): .*\[([a-z-]+)\]$/\1:\3/p' "$scratch/err" | paste -s -d ' ')
  [[ $all == "$1" ]] || fail "found: $all"
}
put() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

zero='tasks T { 100% wait(1s); 0% wait(2s) }'

forms=(bom crlf cr unended utf16le utf16be)
saved_as() {
  case $1 in
    bom) printf '\xEF\xBB\xBF' && cat ;;
    crlf) sed 's/$/\r/' ;;
    cr) tr '\n' '\r' ;;
    unended) head -c -1 ;;
    utf16le) printf '\xFF\xFE' && sed 's/$/\r/' | iconv -f UTF-8 -t UTF-16LE ;;
    utf16be) printf '\xFE\xFF' && iconv -f UTF-8 -t UTF-16BE ;;
  esac
}

settings() {
  put game/ai/deep/main.bhv 'import "shared.bhv"' 'agent A { do T }' 'test "t" { spawn A }'
  put game/lib/shared.bhv "$zero"
  put game/ai/old/broken.bhv 'nonsense'
  put game/ai/deep/draft_1.bhv 'nonsense'
  put game/bhv.toml 'import-paths = ["lib"]' 'exclude = ["ai/old", "draft_*.bhv"]'
  local main=game/ai/deep/main.bhv
  run 0 check game
  run 0 test game
  run 0 fmt game
  run 0 run $main
  run 0 dis $main
  run 0 bind $main -o main.h
  run 0 build $main -o main.bhc --depfile main.d
  has main.d game/bhv.toml
  run 1 check game/ai/old/broken.bhv
  run 2 check game/ai/old
  has err 'a bhv.toml excludes every .bhv file'

  run 0 lint game
  found 'game/lib/shared.bhv:zero-share'
  run 1 lint game --deny-warnings
  (cd game/ai/deep && run 0 lint main.bhv && found '../../lib/shared.bhv:zero-share')
  put first/shared.bhv 'tasks T {}'
  run 0 lint $main -I first --deny-warnings

  put game/lib/bhv.toml '[levels]' 'zero-share = "error"'
  run 1 lint $main
  has err 'error: this task is never chosen'
  put game/lib/bhv.toml 'levels.zero-share = "allow"'
  run 0 lint game --deny-warnings
  put game/lib/bhv.toml 'nonsense'
  put game/bhv.toml 'import-paths = ["lib"]' 'exclude = ["/lib/", "**/old/*", "ai/*/draft_?.bhv"]'
  run 0 lint game --deny-warnings

  put open/main.bhv 'board B { x: int, y: int }' 'descriptor D { V }' 'message M' 'behavior R() = wait(1s)' \
    'behavior R() as D.V = wait(2s)' 'agent A { log(B.x, B.y); send M to target; do R() }' 'agent Player {}'
  run 0 lint open --deny-warnings
  put open/bhv.toml 'game-uses = ["B.x"]'
  run 0 lint open
  found 'open/main.bhv:unwritten-field open/main.bhv:unreachable-variant open/main.bhv:unreceived-message'
  has err '`B.y` is read'
  put open/bhv.toml 'game-uses = ["B", "D", "M"]'
  run 0 lint open --deny-warnings

  local text message
  while IFS='|' read -r text message; do
    printf '%b\n' "$text" >open/bhv.toml
    run 2 check open/main.bhv
    has err "open/bhv.toml:$message"
  done <<'END'
import_paths = []|1:1: error: unknown key `import_paths`; did you mean `import-paths`?
exclude = "old"|1:11: error: `exclude` is a list of strings
import-paths = ["nowhere"]|1:17: error: there is no folder `open/nowhere`
exclude = ["ai\\tests"]|1:12: error: this path is empty or has a control character
[levels]\nzero-shar = "allow"|2:1: error: unknown key `zero-shar`; did you mean `zero-share`?
[levels]\nzero-share = "off"|2:14: error: a level is "allow", "warning" or "error", not `off`
[levels]\nsyntax = "allow"|2:1: error: `syntax` is an error, and only a rule has a level
[levels]\nexclude = []|2:1: error: `exclude` is no rule; move it above `[levels]`
# caf\xE9|1:6: error: the byte 0xE9 is not valid UTF-8
END
  put open/bhv.toml $'exclude = [\xE2\x80\x9Cold\xE2\x80\x9D]'
  run 2 lint open
  has err 'curly quote'
  put open/bhv.toml $'exclude =\xC2\xA0[]'
  run 2 lint open
  has err 'no-break space'
}

files_as_saved() {
  local folder='la forêt/é' form
  put clean.bhv 'import "shared.bhv"' $'tasks Été {\t100% T /* 😀 */; 0% T }' '// bhv: allow(zero-share)' 'tasks U { 100% T; 0% T }'
  put clean.toml 'import-paths = ["ma bibliothèque"]' '[levels]' $'zero-share\t=\t"error"'
  put "$folder/ma bibliothèque/shared.bhv" 'tasks T {}'
  for form in "${forms[@]}"; do
    saved_as "$form" <clean.bhv >"$folder/main.bhv"
    saved_as "$form" <clean.toml >"$folder/bhv.toml"
    run 1 lint "$folder" --format github
    has out "::error file=$folder/main.bhv,line=2,col=29,endColumn=32,title=zero-share::"
    (($(wc -l <out) == 1)) || fail "$form gives other findings"
  done
}

programs() {
  put ai/common.bhv 'message Alarm' "$zero" 'fn raise() { send Alarm to target }'
  put ai/guard.bhv 'import "common.bhv"' 'const SHARED = 1' 'agent Guard { raise() }'
  put ai/wolf.bhv 'import "../ai/common.bhv"' 'agent Wolf { raise() }'
  run 0 lint ai/guard.bhv ai/wolf.bhv
  found 'ai/common.bhv:zero-share ai/guard.bhv:unused-declaration'
  run 0 lint ai
  found 'ai/common.bhv:zero-share ai/common.bhv:unreceived-message ai/guard.bhv:unused-declaration'
  put ai/world.bhv 'import "guard.bhv"' 'agent Captain { on Alarm { log(SHARED) } }'
  run 0 lint ai
  found 'ai/common.bhv:zero-share'

  put ring/a.bhv 'import "b.bhv"' "$zero" 'fn f() { g() }'
  put ring/b.bhv 'import "a.bhv"' 'fn g() {}' 'behavior B() = T'
  run 0 lint ring
  found 'ring/a.bhv:zero-share'

  put ai/common.bhv 'message Alarm' 'fn raise() { missing() }'
  run 1 lint ai
  found 'ai/common.bhv:unknown-name'
  run 2 lint ring nowhere.bhv
  found 'ring/a.bhv:zero-share'
}

formats() {
  put 'a,b: 1%.bhv' 'behavior B() {' '  state S { do wait(1s); after 0.5s -> T }' '  state T { else -> fail }' '}'
  run 0 lint . --format github
  is out '::warning file=a%2Cb%3A 1%25.bhv,line=2,col=9,endColumn=9,title=implicit-end::when the activity of `S` succeeds, all of `B` ends%0Ahelp: say where it goes with `on success -> State`, or add `on success -> succeed`'
  is err ''
  run 1 lint . --format json --deny-warnings
  same out "$here/findings.json"
  is err ''
  put clean/main.bhv ''
  run 0 lint clean --format json
  has out '"findings": []'

  put common/zero.bhv "$zero"
  mkdir -p ai/deep
  ln -s ai/deep link
  local spelling
  for spelling in ai/../common ai/./..//common link/../../common; do
    run 0 lint $spelling --format github
    has out '::warning file=common/zero.bhv,'
    run 0 lint $spelling --format sarif
    has out '"uri": "common/zero.bhv"'
  done
  (cd ai && run 0 lint ../common --format sarif)
  has out "\"uri\": \"file://$(pwd -P)/common/zero.bhv\""

  # GitHub needs a full description of each rule, of at most 1,024 characters.
  local described
  described=$(grep -A 1 '"fullDescription"' out | sed -n 's/^ *"text": "\(.*\)"$/\1/p' |
    awk 'length >= 10 && length <= 1024' | wc -l)
  ((described == $(grep -c '"shortDescription"' out))) || fail "only $described rules are described"
}

sarif() {
  cp -r "$here/cases" 'les cas é'
  put 'les cas é/error.bhv' 'const A = [{'
  run 1 lint 'les cas é' --format sarif
  has out '"uri": "les%20cas%20%C3%A9/states.bhv"'
  has out '"relatedLocations"'
  has out '"artifactChanges"'
  "$1" --instance out "$here"/sarif/*.json || fail 'the schema refuses it'
  sed 's/"startLine"/"line"/' out >damaged
  if "$1" --instance damaged "$here"/sarif/*.json 2>/dev/null; then fail 'the schema takes anything'; fi
  run 2 lint nowhere.bhv --format sarif
  has out '"executionSuccessful": false'
}

fix() {
  put spare.bhv 'const SPARE = 1'
  put bound.bhv 'action jump()'
  put before 'import "spare.bhv"' 'import "bound.bhv"' '// é 😀' 'agent A { do B() }  // bhv: allow(busy-cycle)' \
    'behavior B() {' '  state S { do wait(1s); after 0.5s -> T }' '  state T {' $'\tdo wait(1s) // last' '  }' '}'
  put after 'import "bound.bhv"' '// é 😀' 'agent A { do B() }' 'behavior B() {' \
    '  state S { do wait(1s); after 0.5s -> T; on success -> succeed }' '  state T {' $'\tdo wait(1s) // last' \
    $'\ton success -> succeed' '  }' '}'
  local form
  for form in "${forms[@]}"; do
    saved_as "$form" <before >main.bhv
    saved_as "$form" <after >wanted
    run 0 lint main.bhv --fix
    same main.bhv wanted
    has err 'main.bhv: fixed 4 findings'
    found 'main.bhv:unused-import'
  done

  cp before imported.bhv
  put main.bhv 'import "imported.bhv"'
  run 0 lint main.bhv --fix
  same imported.bhv before

  put clash 'behavior B() {' 'state succeed { do wait(1s) }' 'state Other { else -> fail }' '}'
  cp clash main.bhv
  run 0 lint main.bhv --fix
  same main.bhv clash
}

explain() {
  run 0 explain '[unused-import]'
  has out '    // ranges.bhv'
  has out 'Right:'
  if grep -q '```' out; then fail 'a fence is left'; fi
  run 0 explain
  has out "percent-sum            error  A task list's percentages do not add up to exactly 100."
  has out "no-place               fault  "
  run 0 explain divide-by-zero
  has out 'divide-by-zero (fault)'
  run 2 explain no-plaec
  has err 'did you mean `no-place`?'
  run 2 explain percent-summ
  has err 'did you mean `percent-sum`?'
}

"${@:2}"
