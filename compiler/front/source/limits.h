// How much source a program can have. These bound the compiler's memory, and docs/limits.md lists them.
#pragma once

#include <cstddef>

namespace bhv {

// These three are for a file together with all that it imports. A comment and a line end count as a token.
inline constexpr size_t kMaxSourceBytes = size_t{64} << 20;
inline constexpr size_t kMaxTokens = 4'000'000;
inline constexpr size_t kMaxFiles = 10'000;

// The parser takes about 1 KB for each.
inline constexpr size_t kMaxTokensOfDeclaration = 1'000'000;

inline constexpr size_t kMaxReportedErrors = 100'000;

}  // namespace bhv
