// The keywords of the language. They are read from the grammar, so no other list of them can go stale.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bhv::syntax {

enum class Construct {
  Declaration,
  Statement,
  BlockActivity,  // an activity with braces
  Activity,
  Task,
};

// With the reserved words.
std::span<const std::string> all_keywords();
// Whether the word is reserved or a keyword.
bool is_keyword(std::string_view word);

// The keywords that introduce the construct, in the order of the grammar. A keyword that could stand there
// only as a name or as the start of an expression is not included.
std::span<const std::string> keywords_that_start(Construct construct);
bool can_start(Construct construct, std::string_view word);

}  // namespace bhv::syntax
