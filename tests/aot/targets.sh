#!/usr/bin/env bash
# targets.sh BHV LLVM_TOOLS: what the object for each supported target is, exports and needs.
source "$(dirname "$0")/../packaging/common.sh"
PATH=$(dirname "$1"):$2:$PATH

declare -A formats=(
  [x86_64-linux-gnu]=elf64-x86-64 [aarch64-linux-gnu]=elf64-littleaarch64
  [x86_64-linux-android]=elf64-x86-64 [aarch64-linux-android]=elf64-littleaarch64
  [x86_64-pc-windows-msvc]=coff-x86-64 [x86_64-w64-mingw32]=coff-x86-64 [aarch64-pc-windows-msvc]=coff-arm64
  [x86_64-apple-macos]='mach-o 64-bit x86-64' [arm64-apple-macos]='mach-o arm64'
  [arm64-apple-ios]='mach-o arm64' [x86_64-unknown-freebsd]=elf64-x86-64
  [x86_64-none-elf]=elf64-x86-64 [aarch64-none-elf]=elf64-littleaarch64
  [aarch64-w64-mingw32]=coff-arm64 [x86_64-apple-ios-simulator]='mach-o 64-bit x86-64'
  [aarch64-unknown-freebsd]=elf64-littleaarch64
  [wasm32-unknown-emscripten]=wasm [wasm32-wasi]=wasm)

bhv build "$checkout/tests/platforms/trial.bhv" -o trial.bhc
listed=$(bhv build trial.bhc --emit object --target unheard-of 2>&1 | sed 's/.*--target takes //; s/,//g') || true
expect_equal ${#formats[@]} "$(wc -w <<<"$listed")"

for triple in $listed; do
  echo "$triple"
  grep -qF "\`$triple\`" "$checkout/docs/aot.md" || fail "docs/aot.md does not list $triple"
  bhv build trial.bhc --emit object --target "$triple" -o trial.o
  listing=$(llvm-objdump --disassemble --reloc trial.o)
  expect_text "$listing" "file format ${formats[$triple]}$"

  # MSVC's linker merges the constants that are named after their value.
  exported=$(llvm-nm --extern-only --defined-only --just-symbol-name trial.o | grep -vE '^__(real|xmm)@')
  expect_equal bhv_aot_trial "${exported#_}"
  needed=$(llvm-nm --undefined-only --just-symbol-name trial.o |
    grep -vxE '_?(floorf|ceilf)|_fltused|__(stack_pointer|memory_base|indirect_function_table)') || true
  expect_equal "" "$needed"

  expect_text "$listing" '\s(mulss|fmul|f32\.mul)\b'
  expect_no_text "$listing" '\s(v?fn?m(add|sub)|fml[as]|v(add|mul|mov)[sp]s|roundss|i32\.trunc_sat)'
  # Code with an absolute address in it could not go into a shared library.
  expect_no_text "$listing" 'R_X86_64_(32S?|64)\b|R_AARCH64_(ABS|MOVW)|R_WASM_MEMORY_ADDR_S?LEB\b'

  # The runtime calls each function of the tables through a pointer, so each must start with a landing pad.
  case ${formats[$triple]} in
    elf64-x86-64) marks='x86 feature: IBT, SHSTK' pad=endbr64 ;;
    elf64-littleaarch64) marks='aarch64 feature: BTI, GCS' pad='bti\s+c' ;;
    *) continue ;;
  esac
  expect_text "$(llvm-readelf --notes trial.o)" "$marks"
  starts=$(grep -A 1 -E '^[0-9a-f]+ <bhv\.(turns|entry)\.' <<<"$listing" | grep -E '^ +[0-9a-f]+:')
  expect_equal "$(wc -l <<<"$starts")" "$(grep -cE "$pad" <<<"$starts")"
done

while read -r triple wanted; do
  bhv build "$checkout/tests/platforms/echo.bhv" --emit object --target "$triple" -o echo.o
  expect_text "$(llvm-objdump --private-headers echo.o | xargs)" "LC_BUILD_VERSION cmdsize 24 platform $wanted"
done <<'END'
x86_64-apple-macos macos sdk n/a minos 10.14
x86_64-apple-darwin macos sdk n/a minos 10.14
arm64-apple-macos macos sdk n/a minos 11.0
arm64-apple-macos13.1 macos sdk n/a minos 13.1
arm64-apple-ios ios sdk n/a minos 12.0
arm64-apple-ios-simulator iossimulator sdk n/a minos 14.0
x86_64-apple-ios15-simulator iossimulator sdk n/a minos 15.0
x86_64-apple-ios iossimulator sdk n/a minos 12.0
END

for triple in aarch64-linux-android24 arm64-apple-darwin23.1.0 arm64-apple-ios15-simulator x86_64-redhat-linux \
  x86_64-alpine-linux-musl x86_64-pc-windows-gnu wasm32-wasip1; do
  bhv build "$checkout/tests/platforms/echo.bhv" --emit object --target $triple -o echo.o
done
for triple in x86_64 riscv64-linux-gnu i686-linux-gnu x86_64-linx-gnu x86_64-linux-gnux32 x86_64-windows-mvsc \
  x86_64-linux-gnu-xcoff aarch64_be-linux-gnu arm64e-apple-ios wasm64-wasi 'x86_64-linux-gnu"'; do
  expect_refusal 2 "\`$triple\` is not a supported target" bhv build trial.bhc --emit object --target "$triple"
done
