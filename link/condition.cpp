#include "link/condition.h"

#include <algorithm>

#include "link/value_parser.h"

namespace bhv::link {
namespace {

constexpr size_t kLongest = 1000;
constexpr std::string_view kRelations[] = {"==", "!=", "<", "<=", ">", ">="};

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (size_t at = 0; (at = text.find_first_not_of(" \t", at)) < text.size(); at += words.back().size()) {
    size_t end = text.find_first_not_of("=!<>", at);
    if (end == at) end = text.find_first_of(" \t=!<>", at);
    if (text[at] == '"') end = std::min(text.find('"', at + 1), text.size()) + 1;
    words.emplace_back(text.substr(at, end - at));
  }
  return words;
}

}  // namespace

Condition::Condition(std::string_view text) {
  const std::vector<std::string> words = words_of(text.substr(0, kLongest));
  const auto word = [&](size_t index) { return index < words.size() ? words[index] : ""; };
  bool is_sound = text.size() <= kLongest;
  for (size_t at = 0; at < words.size() && is_sound; ++at) {
    const bool follows_or = at > 0 && words[at - 1] == "or";
    const bool is_negated = words[at] == "not";
    if (is_negated) ++at;
    Comparison& added =
        comparisons_.emplace_back(Comparison{follows_or, word(at++), "==", is_negated ? "false" : "true"});
    if (!is_negated && std::ranges::count(kRelations, word(at)) != 0) {
      added.relation = word(at++);
      added.other = word(at++);
    }
    const bool goes_on = (word(at) == "and" || word(at) == "or") && at + 1 < words.size();
    is_sound = !added.name.empty() && !added.other.empty() && (at == words.size() || goes_on);
  }
  if (!is_sound) error_ = "a condition compares names with values, as in `health < 20 and not is_armed`";
}

std::vector<std::string> Condition::names() const {
  std::vector<std::string> all;
  all.reserve(comparisons_.size());
  for (const Comparison& each : comparisons_) all.push_back(each.name);
  return all;
}

bool Condition::holds(const Comparison& comparison, const Lookup& lookup) {
  const std::optional<std::string> left = lookup(comparison.name);
  if (!left) return false;
  const std::string right = lookup(comparison.other).value_or(comparison.other);
  const std::string& relation = comparison.relation;
  double a = 0;
  double b = 0;
  if (parse_number(*left, a) && parse_number(right, b))
    return a == b ? relation.ends_with('=') && relation != "!="
                  : relation == "!=" || relation[0] == (a < b ? '<' : '>');
  // `Role.Sniper` is printed as `Sniper`.
  const bool is_equal = *left == right || right.ends_with("." + *left);
  return relation == (is_equal ? "==" : "!=");
}

bool Condition::holds(const Lookup& lookup) const {
  bool holds_so_far = true;
  for (const Comparison& each : comparisons_) {
    if (each.follows_or && holds_so_far) return true;
    holds_so_far = (holds_so_far || each.follows_or) && holds(each, lookup);
  }
  return holds_so_far;
}

}  // namespace bhv::link
