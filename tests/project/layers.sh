#!/usr/bin/env bash
# scripts/check-layers must accept a right tree, and name the file, the line and the rule of each wrong include.
source "$(dirname "$0")/../packaging/common.sh"
check=$checkout/scripts/check-layers

# write FILE HEADER...: a source file whose includes start on line 2.
write() {
  mkdir -p "tree/$(dirname "$1")"
  { echo '// A comment that says #include "tools/cli/main.h".' && printf '#include %s\n' "${@:2}"; } >"tree/$1"
}

# refuses RULE FILE HEADER: the include is reported under that rule.
refuses() {
  write "$2" '<cstdint>' "$3"
  expect_refusal 1 "$2:3: error: [^[]*\[$1\]" "$check" tree
  rm "tree/$2"
}

write include/bhv/bhv.hpp '"bhv/cpp/world.h"' '<stdint.h>'
write vm/support/memory.h '"bhv/bhv.h"' '<span>'
write vm/verify/program.cpp '"program.h"' '"../bytecode/module.h"' '<vm/support/memory.h>'
write vm/verify/program.h '<cstdint>'
write runtime/tick/scheduler.cpp '"runtime/exec/executor.h"' '"vm/abi/context.h"' '<xmmintrin.h>'
write compiler/front/syntax/parse.cpp '<BhvParser.h>' '<antlr4-runtime.h>' '<fmt/core.h>'
write compiler/back/native/jit.cpp '<llvm/IR/Module.h>' '"compiler/front/model/program.h"' '"bhv/jit.h"'
write tools/cli/main.cpp '"tools/lsp/server.h"' '"compiler/front/sema/analyze.h"' '<CLI/CLI.hpp>'
expect_equal "" "$("$check" tree 2>&1 || echo failed)"

refuses layer-order runtime/state/wrong.h '"runtime/world/world.h"'
refuses layer-order runtime/state/wrong.h '<runtime/world/world.h>'
refuses layer-order runtime/state/wrong.h '"../world/world.h"'
refuses layer-order runtime/state/wrong.h '"runtime/state/../world/world.h"'
refuses layer-order runtime/state/wrong.h '<../runtime/world/world.h>'
refuses layer-order vm/interpreter/wrong.cpp '"runtime/support/array.h"'
refuses layer-order runtime/debug/wrong.cpp '"compiler/front/source/source.h"'
refuses layer-order compiler/api/wrong.cpp '"tools/project/project.h"'
refuses layer-order tools/format/wrong.cpp '"tools/lint/lint.h"'
refuses layer-order include/bhv/wrong.h '"vm/support/memory.h"'
refuses never compiler/middle/lower/wrong.cpp '"compiler/front/syntax/ast.h"'
refuses never compiler/back/codegen/wrong.cpp '"../../front/sema/analyze.h"'
refuses never runtime/api/wrong.cpp '<bhv/compiler.h>'
refuses library compiler/front/sema/wrong.cpp '<antlr4-runtime.h>'
refuses library tools/format/wrong.cpp '"BhvLexer.h"'
refuses library compiler/back/codegen/wrong.cpp '<llvm/IR/Module.h>'
refuses standard vm/support/wrong.cpp '<fmt/core.h>'
refuses standard runtime/save/wrong.cpp '"zlib.h"'
refuses unlisted-folder tools/cli/wrong.cpp '"tests/support/text.h"'
refuses plain-include vm/abi/wrong.cpp HEADER
refuses plain-include tools/cli/wrong.cpp '"/usr/include/zlib.h"'

for file in runtime/loose.cpp runtime/extra/new.cpp runtime/state/inner/new.h; do
  write $file '<cstdint>'
  expect_refusal 1 "$file:1: error: [^[]*\[unlisted-folder\]" "$check" tree
  rm "tree/$file"
done

"$check" tree
mkdir empty
expect_refusal 2 'none of the project' "$check" empty
