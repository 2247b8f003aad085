#!/usr/bin/env bash
# Prints docs/stdlib.md: each module's opening comment, then each declaration that has a `///` comment.
set -euo pipefail
cd "$(dirname "$0")"
export LC_ALL=C

cat <<'END'
# The standard library

<!-- Made from the comments in stdlib/ by: stdlib/write-docs.sh > docs/stdlib.md -->

The library is built into the compiler: write `import std.flow`. It declares no action or input, and takes the
game's own as [activity parameters](language.md#activity-parameters). A name that you declare hides the library's.
END

awk '
  function text_of(comment) { sub(/^\/+ ?/, "", comment); return comment }

  FNR == 1 {
    is_opening = 1
    module = FILENAME
    gsub(/^\.\/|\.bhv$/, "", module)
    printf "\n## std.%s\n\n", module
  }
  is_opening && /^\/\// { print text_of($0); next }
  { is_opening = 0 }
  /^\/\/\// { comment = comment text_of($0) "\n"; next }

  comment == "" && /^(behavior|fn|const|board|group|enum|message) / {
    print FILENAME ":" FNR ": error: this public declaration has no /// comment" > "/dev/stderr"
    exit 1
  }
  comment != "" {
    # A signature may take several lines, and ends where its body begins.
    sub(/^ +/, "")
    signature = signature (signature ~ /,$/ ? " " : "") $0
    if (!sub(/\) =( .*)?$/, ")", signature) && !sub(/ \{.*/, "", signature)) next
    sub(/, ?\)/, ")", signature)
    split(signature, words, /[ (]/)
    printf "\n### %s\n\n`%s`\n\n%s", words[2], signature, comment
    comment = signature = ""
  }
' ./*.bhv
