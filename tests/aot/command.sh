#!/usr/bin/env bash
# command.sh BHV LLVM_TOOLS: the options of `bhv build --emit`, and the commands in docs/aot.md.
source "$(dirname "$0")/../packaging/common.sh"
PATH=$(dirname "$1"):$2:$PATH
exported() { llvm-nm --extern-only --defined-only --just-symbol-name "$1"; }
cp "$checkout"/tests/packaging/game/{behaviors/guard.bhv,common/words.bhv} .

bhv build guard.bhv --emit object -o guard.o
bhv build guard.bhv --emit object --target aarch64-none-elf --strip -o guard-console.o
bhv build guard.bhv --emit object --target wasm32-unknown-emscripten --symbol bhv_aot_guard -o guard-web.o
bhv build guard.bhv --emit llvm -o guard.ll

expect_equal bhv_aot_guard "$(exported guard.o)"
expect_equal bhv_aot_guard_console "$(exported guard-console.o)"
expect_equal bhv_aot_guard "$(exported guard-web.o)"
expect_equal "$(cat guard.ll)" "$(bhv build guard.bhv --emit llvm)"
llvm-as guard.ll -o guard.bc
expect_text "$(cat guard.ll)" '^define .*@bhv\.turns\.Guard'
expect_no_text "$(cat guard.ll)" alloca
# The loop over agents has looked up where each turn goes on.
expect_text "$(bhv build "$checkout/tests/cases/run/guards.bhv" --emit llvm)" 'indirectbr'

# The same bytes from another folder, and from the bytecode.
mkdir elsewhere
cp guard.bhv words.bhv elsewhere
bhv build "$PWD/elsewhere/guard.bhv" --emit object
cmp guard.o elsewhere/guard.o
bhv build guard.bhv
bhv build guard.bhc --emit object -o elsewhere/guard.o
cmp guard.o elsewhere/guard.o

: >empty.bhv
bhv build empty.bhv --emit object
expect_equal bhv_aot_empty "$(exported empty.o)"

echo 'agent Guard { do nothing() }' >wrong.bhv
head -c 40 guard.bhc >cut.bhc
refuses() { expect_refusal "$1" "$2" bhv build "${@:3}" -o guard.o; }
refuses 1 'wrong.bhv:1:18: error' wrong.bhv --emit object
refuses 2 'cut.bhc: error' cut.bhc --emit object
refuses 2 'not a supported target; --target takes x86_64-linux-gnu, ' guard.bhv --emit object --target z80
refuses 2 'write a C name' guard.bhv --emit object --symbol 'a b'
refuses 2 'write a C name' guard.bhv --emit object --symbol ''
refuses 2 'belongs to the C library' guard.bhv --emit object --symbol floorf
refuses 2 'need --emit object' guard.bhv --target wasm32-wasi
refuses 2 'need source' guard.bhc --emit object --strip
refuses 2 'exe not in' guard.bhv --emit exe
cmp guard.o elsewhere/guard.o
expect_refusal 2 'name another output' bhv build guard.bhc --emit object -o ./guard.bhc
expect_refusal 2 'name one with -o' bhv build guard.bhv --emit llvm --watch
