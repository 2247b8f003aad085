// Hints for the C++ compiler. They change no result, so a compiler that lacks one gets nothing. Use these
// macros in place of attributes and pragmas, because MSVC warns about those that it does not know.
#pragma once

// Checks the arguments of a call against its printf format. Parameters count from 1, and `this` counts.
#if defined(__GNUC__) || defined(__clang__)
#define BHV_PRINTF_FORMAT(format_parameter, first_value) \
  [[gnu::format(printf, format_parameter, first_value)]]
#else
#define BHV_PRINTF_FORMAT(format_parameter, first_value)
#endif

#if defined(__GNUC__) || defined(__clang__)
#define BHV_NOINLINE [[gnu::noinline]]
#elif defined(_MSC_VER)
#define BHV_NOINLINE __declspec(noinline)
#else
#define BHV_NOINLINE
#endif

// Unrolls the loop that follows.
#if defined(__GNUC__) || defined(__clang__)
#define BHV_PRAGMA(text) _Pragma(#text)
#define BHV_UNROLL(count) BHV_PRAGMA(GCC unroll count)
#else
#define BHV_UNROLL(count)
#endif
