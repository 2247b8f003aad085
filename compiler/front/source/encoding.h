// From the bytes that an editor saved to clean text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "compiler/front/source/diagnostics.h"

namespace bhv {

inline constexpr int32_t kInvalidByte = -1;
inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";

// Removes the first code point of `text`, which must not be empty. If that is not UTF-8, removes one byte
// and gives kInvalidByte.
int32_t take_code_point(std::string_view& text);

struct DecodedText {
  enum class Quality { Clean, Damaged, NotText };

  std::string text;  // valid UTF-8, with no byte order mark, and only "\n" for a line end
  Quality quality = Quality::Clean;
};

// Accepts UTF-8, and UTF-16 with a byte order mark. What is invalid becomes kReplacementCharacter, and is
// reported as a place in the text of `file`.
DecodedText decode(std::string bytes, uint32_t file, Diagnostics& diagnostics);

}  // namespace bhv
