// Splits source text into the pieces that keys and patterns are made of. Saves hold hashes of these pieces,
// so the rules here must never change.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace bhv::lower {

struct SourceWord {
  enum class Kind : uint8_t { Name, Number, String, Symbol };

  Kind kind;
  std::string_view text;
};

// Spaces, comments, commas and semicolons are left out. A keyword counts as a name, and `2.5` as three words.
std::vector<SourceWord> source_words(std::string_view text);

}  // namespace bhv::lower
