#!/usr/bin/env bash
# float_options.sh CXX: a game's fast math does not reach bhv under CMake, and is refused in other builds.
source "$(dirname "$0")/common.sh"

for option in -ffast-math -ffinite-math-only; do
  expect_refusal 1 'Fast math changes' "$1" -std=c++20 $option -I "$checkout" -E -o /dev/null \
    "$checkout/vm/support/arithmetic.cpp"
done

cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)
add_compile_options(-fno-fast-math -ffp-contract=off -ffast-math)
set(BHV_COMPILER OFF)
set(BHV_JIT OFF)
add_subdirectory("$checkout" bhv)
END
cat >check.cpp <<'END'
#include <bit>
#include <cmath>
#include <cstdio>

#include "vm/support/arithmetic.h"

// Without optimization, the linker would give the game's copies of these functions to bhv too.
bool is_odd(float a, double b) { return std::isnan(b) || std::signbit(a) || !std::isfinite(a); }

int main() {
  const float negative_zero = std::bit_cast<float>(0x80000000U);
  std::printf("%lld %.2f", static_cast<long long>(bhv::vm::round_to_duration(NAN)),
              bhv::vm::arc_tangent(negative_zero, -1));
}
END
object=bhv/vm/CMakeFiles/bhv_vm.dir/support/arithmetic.cpp.o
cmake -S . -B build -G Ninja -DCMAKE_CXX_COMPILER="$1"
ninja -C build $object
"$1" -std=c++20 -ffast-math -I "$checkout" check.cpp build/$object -o check
expect_equal '0 -3.14' "$(./check)"
