#include "compiler/front/source/spelling.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "compiler/front/source/utf8.h"

namespace bhv {
namespace {

constexpr size_t kLongestWord = 64;

// Insertions, deletions, substitutions and swaps of neighbors each count one.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> above(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(above.begin(), above.end(), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(above);
    above.swap(row);
  }
  return above[b.size()];
}

}  // namespace

NearestWord::NearestWord(std::string_view written)
    : written_(written), folded_(ascii_lowercase(written)), best_distance_(written.size() / 3) {}

void NearestWord::consider(std::string_view candidate) {
  const auto [shorter, longer] = std::minmax({candidate.size(), written_.size()});
  if (longer > kLongestWord || longer - shorter > best_distance_ || candidate == written_) return;
  const size_t distance = edit_distance(folded_, ascii_lowercase(candidate));
  if (distance < best_distance_ || (distance == best_distance_ && (best_.empty() || candidate < best_))) {
    best_ = candidate;
    best_distance_ = distance;
  }
}

std::string ascii_lowercase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = char(letter - 'A' + 'a');
  }
  return lower;
}

std::string quote(std::string_view text) {
  const size_t length = character_boundary(text, std::min(text.find('\n'), kLongestWord));
  return std::string("`").append(text.substr(0, length)).append(length < text.size() ? "...`" : "`");
}

std::string join_words(std::span<const std::string> words, std::string_view conjunction) {
  std::string joined;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && i + 1 < words.size()) joined += ", ";
    if (i > 0 && i + 1 == words.size()) joined.append(" ").append(conjunction).append(" ");
    joined += words[i];
  }
  return joined;
}

}  // namespace bhv
