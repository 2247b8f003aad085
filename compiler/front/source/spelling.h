// Finding the word that a misspelled one was meant to be, and listing words in a message.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bhv {

class NearestWord {
 public:
  explicit NearestWord(std::string_view written);

  // Of equally near words the first in the alphabet wins, so the order of the calls does not matter.
  void consider(std::string_view candidate);

  // Empty if none was near enough.
  const std::string& best() const { return best_; }

 private:
  std::string written_;
  std::string folded_;
  std::string best_;
  size_t best_distance_;
};

std::string ascii_lowercase(std::string_view text);

// In backquotes, and cut short if it is long.
std::string quote(std::string_view text);

// "a, b or c", for the conjunction "or".
std::string join_words(std::span<const std::string> words, std::string_view conjunction);

}  // namespace bhv
