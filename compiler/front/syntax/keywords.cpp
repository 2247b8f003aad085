#include "compiler/front/syntax/keywords.h"

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "compiler/front/syntax/grammar_tables.h"

namespace bhv::syntax {
namespace {

using Parser = grammar::BhvParser;
namespace atn = antlr4::atn;

// Collects the keywords that can be the first token from a state of the grammar's automaton. It does not go
// on after a rule that it enters, which is right because no rule of the grammar matches empty text.
void collect(const atn::ATNState& state, std::set<size_t>& seen, std::vector<std::string>& keywords) {
  const size_t rule = state.ruleIndex;
  if (rule == Parser::RuleName || rule == Parser::RuleExpression || rule == Parser::RulePostfix ||
      rule == Parser::RulePlacedSpawn)
    return;
  if (!seen.insert(state.stateNumber).second) return;
  for (const auto& transition : state.transitions) {
    if (transition->isEpsilon()) {
      collect(*transition->target, seen, keywords);
      continue;
    }
    for (const auto type : transition->label().toList()) {
      const std::string word = spelling_of(size_t(type));
      if (size_t(type) < Parser::NAME && std::ranges::count(keywords, word) == 0) keywords.push_back(word);
    }
  }
}

std::vector<std::string> first_keywords(size_t rule) {
  std::set<size_t> seen;
  std::vector<std::string> keywords;
  collect(*grammar_tables().getATN().ruleToStartState[rule], seen, keywords);
  return keywords;
}

}  // namespace

std::span<const std::string> all_keywords() {
  static const std::vector<std::string> kKeywords = [] {
    std::vector<std::string> words;
    // The lexer's grammar lists all keywords before NAME.
    for (size_t type = 1; type < Parser::NAME; ++type) words.push_back(spelling_of(type));
    return words;
  }();
  return kKeywords;
}

bool is_keyword(std::string_view word) { return std::ranges::count(all_keywords(), word) != 0; }

std::span<const std::string> keywords_that_start(Construct construct) {
  // In the order of Construct.
  static const std::array kKeywords{first_keywords(Parser::RuleDeclaration),
                                    first_keywords(Parser::RuleStatement),
                                    first_keywords(Parser::RuleBlockActivity),
                                    first_keywords(Parser::RuleActivity), first_keywords(Parser::RuleTask)};
  return kKeywords.at(size_t(construct));
}

bool can_start(Construct construct, std::string_view word) {
  const std::span<const std::string> keywords = keywords_that_start(construct);
  return std::ranges::find(keywords, word) != keywords.end();
}

}  // namespace bhv::syntax
