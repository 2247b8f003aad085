#!/usr/bin/env bash
# depfile.sh BHV: Make and Ninja read the depfile as it is meant, whatever the files are called.
source "$(dirname "$0")/common.sh"
PATH=$(dirname "$1"):$PATH

# shellcheck disable=SC2016
odd='a b#c$(d):é'
mkdir "$odd"
cp "$checkout/tests/packaging/game/behaviors/guard.bhv" .
echo 'const GREETING = "halt"' >"$odd/words.bhv"
export FOLDER=$odd
# shellcheck disable=SC2016
command='bhv build guard.bhv -I "$$FOLDER" -o guard.bhc --depfile guard.d'
printf 'guard.bhc:\n\t%s\n-include guard.d\n' "$command" >Makefile
printf 'rule bhv\n  command = %s\n  depfile = guard.d\nbuild guard.bhc: bhv\n' "$command" >build.ninja

for tool in make ninja; do
  expect_text "$($tool)" 'bhv build'
  expect_no_text "$($tool)" 'bhv build'
  save "$odd/words.bhv" "const GREETING = \"by $tool\"" guard.bhc
  $tool
  grep -q "by $tool" guard.bhc
done

mv "$odd/words.bhv" .
make
expect_no_text "$(cat guard.d)" é

# Make could take each of these for an assignment.
for pair in 'a=b/main.bhv a=b/more.bhv' 'main.bhv =more.bhv' 'c=d.bhv +=more.bhv'; do
  read -r main import <<<"$pair"
  mkdir -p equals/a=b
  (
    cd equals
    echo "import \"${import#*/}\"; agent A { log(WORD) }" >"$main"
    echo 'const WORD = "first"' >"$import"
    command="bhv build $main -o out.bhc --depfile out.d"
    printf 'out.bhc:\n\t%s\n-include out.d\n' "$command" >Makefile
    printf 'rule bhv\n  command = %s\n  depfile = out.d\nbuild out.bhc: bhv\n' "$command" >build.ninja
    for tool in make ninja; do
      $tool
      expect_no_text "$($tool)" 'bhv build'
      save "$import" "const WORD = \"by $tool\"" out.bhc
      $tool
      grep -q "by $tool" out.bhc
    done
  )
  rm -r equals
done

cp guard.bhc before.bhc
mkdir 'a;b'
mv words.bhv 'a;b'
refuses() { expect_refusal 2 "$1" bhv build guard.bhv -I 'a;b' --strip --depfile "$2"; }
refuses 'a;b/words.bhv: error: a depfile cannot hold' guard.d
refuses 'name the same file' ./guard.bhc
refuses 'this is a source file' guard.bhv
cmp guard.bhc before.bhc
