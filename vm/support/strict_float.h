// The language's floats are IEEE 754, with one rounding for each operation. Under other rules the same
// program would give different results in different builds. So this header stops a build that uses fast math,
// and turns off fused multiply-add where the compiler has a pragma for that. GCC needs -ffp-contract=off.
#pragma once

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||             \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) || \
    defined(_M_FP_FAST)
#error "Fast math changes bhv's results. Compile bhv with -fno-fast-math -ffp-contract=off, or /fp:precise."
#endif

#if defined(__clang__)
#pragma clang fp contract(off)
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif
