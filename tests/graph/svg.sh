#!/usr/bin/env bash
# svg.sh BHV: Graphviz draws each picture without a complaint, keeps its ids, and shows text as text.
set -euo pipefail
bhv=$1
errors=$(mktemp)
trap 'rm -f "$errors"' EXIT

for name in "" $("$bhv" graph garrison.bhv --list | cut -d ' ' -f 2); do
  svg=$("$bhv" graph garrison.bhv ${name:+"$name"} --format svg 2>"$errors")
  if [[ -s $errors || $svg != *'</svg>' ]]; then
    echo "the picture of '$name' is not clean:"
    cat "$errors"
    exit 1
  fi
done

svg=$("$bhv" graph garrison.bhv Engage --format svg)
grep -F 'id="behavior/Engage/Role.Leader/state/Fire/rule/1"' <<<"$svg"
# shellcheck disable=SC2016
grep -F '>say(&quot;&lt;\\N&gt; &amp; \&quot;]\&quot; `#1;` %%{ *a* $$b$$&quot;)<' <<<"$svg"
