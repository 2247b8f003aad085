#include "compiler/front/syntax/recognizer.h"

#include <BhvParser.h>

#include <algorithm>
#include <set>

#include "compiler/front/syntax/grammar_tables.h"

namespace bhv::syntax {
namespace {

using Parser = grammar::BhvParser;
namespace atn = antlr4::atn;

// Items that can be read in two ways double the readings when they nest.
constexpr size_t kMostReadings = 64;

const char* phrase_for(size_t rule) {
  switch (rule) {
    case Parser::RuleDeclaration: return "a declaration";
    case Parser::RuleNetworkItem: return "a node or a link";
    case Parser::RuleCellEntry:
    case Parser::RuleNodeEntry: return "an entry";
    case Parser::RulePattern: return "a member of the enum, `else`";
    case Parser::RuleTypeName: return "a type";
    case Parser::RuleBehaviorMember: return "a rule, `state`, `do`, `enter`, `exit`, a variable";
    case Parser::RuleAgentMember: return "a statement, `on`, `every`, `do`, `mailbox`";
    case Parser::RuleTaskItem: return "a task";
    case Parser::RuleEntryList: return "a task or a list of tasks";
    case Parser::RuleStatement: return "a statement";
    case Parser::RuleTask:
    case Parser::RulePart:
    case Parser::RuleTryPart:
    case Parser::RuleActivity: return "an activity";
    case Parser::RuleArgument:
    case Parser::RuleElement:
    case Parser::RuleExpression:
    case Parser::RuleConjunction:
    case Parser::RuleComparison:
    case Parser::RuleBits:
    case Parser::RuleSum:
    case Parser::RuleProduct:
    case Parser::RuleUnary:
    case Parser::RulePlacedSpawn:
    case Parser::RulePostfix: return "an expression";
    case Parser::RuleName: return "a name";
    default: return nullptr;
  }
}

// What could merely make a finished expression or activity longer is noise in a message.
bool is_optional_extension(size_t rule, std::string_view spelling) {
  switch (rule) {
    case Parser::RuleExpression:
    case Parser::RuleConjunction:
    case Parser::RuleComparison:
    case Parser::RuleSum:
    case Parser::RuleProduct:
    case Parser::RuleUnary:
    case Parser::RuleDeclaredName:
    case Parser::RuleBitOperator:
    case Parser::RuleLimit: return true;
    case Parser::RuleIfExpression: return spelling == "else";
    case Parser::RuleMessageTrigger: return spelling == ",";
    case Parser::RuleArgument: return spelling == ":";
    case Parser::RulePrimary: return spelling == ".";
    case Parser::RulePlacedSpawn: return spelling != "spawn";
    case Parser::RuleSuffix: return spelling != "]";
    case Parser::RuleArguments: return spelling == "(";
    default: return false;
  }
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

}  // namespace

template <typename OnRule, typename OnTerminal>
void Recognizer::explore(const Position& position, OnRule enters_rule, OnTerminal on_terminal) {
  const atn::ATN& automaton = grammar_tables().getATN();
  std::set<Reading> seen;
  Position pending(position.rbegin(), position.rend());
  while (!pending.empty()) {
    const auto [number, stack] = pending.back();
    pending.pop_back();
    if (!seen.emplace(number, stack).second) continue;
    const atn::ATNState* state = automaton.states[number];
    if (state == automaton.ruleToStopState[state->ruleIndex]) {
      if (stack != 0) pending.push_back(stacks_[stack]);
      continue;
    }
    for (size_t i = state->transitions.size(); i-- > 0;) {
      const atn::Transition& transition = *state->transitions[i];
      const auto target = uint32_t(transition.target->stateNumber);
      if (!transition.isEpsilon()) {
        on_terminal(transition, state->ruleIndex, Reading(target, stack));
      } else if (const auto* call = dynamic_cast<const atn::RuleTransition*>(&transition)) {
        if (enters_rule(call->ruleIndex))
          pending.emplace_back(target, push(uint32_t(call->followState->stateNumber), stack));
      } else {
        pending.emplace_back(target, stack);
      }
    }
  }
}

uint32_t Recognizer::push(uint32_t return_state, uint32_t stack) {
  const auto [entry, is_new] = stack_numbers_.try_emplace({return_state, stack}, uint32_t(stacks_.size()));
  if (is_new) stacks_.push_back(entry->first);
  return entry->second;
}

Recognizer::Position Recognizer::start() const {
  return {{uint32_t(grammar_tables().getATN().ruleToStartState[Parser::RuleFile]->stateNumber), 0}};
}

Recognizer::Position Recognizer::advance(const Position& position, const Token& token) {
  const auto [step, is_new] = known_steps_.try_emplace({position, token.type});
  Position& next = step->second;
  if (!is_new) return next;
  const size_t type = token.kind == TokenKind::End ? size_t(antlr4::Token::EOF) : token.type;
  explore(
      position, [](size_t /*rule*/) { return true; },
      [&](const atn::Transition& transition, size_t /*rule*/, Reading reading) {
        if (next.size() < kMostReadings && transition.label().contains(type)) next.push_back(reading);
      });
  return next;
}

Expectation Recognizer::expected(const Position& position) {
  Expectation expectation;
  explore(
      position,
      [&](size_t rule) {
        const char* phrase = phrase_for(rule);
        if (phrase != nullptr) add_once(expectation.phrases, phrase);
        return phrase == nullptr;
      },
      [&](const atn::Transition& transition, size_t rule, Reading /*reading*/) {
        for (const auto type : transition.label().toList()) {
          const std::string spelling = spelling_of(size_t(type));
          if (size_t(type) == Parser::STRING) add_once(expectation.phrases, "a string");
          if (!spelling.empty() && !is_optional_extension(rule, spelling))
            add_once(expectation.tokens, spelling);
        }
      });
  return expectation;
}

std::vector<std::string> Recognizer::leading_keywords(const Position& position) {
  std::vector<std::string> keywords;
  explore(
      position, [](size_t rule) { return rule != Parser::RuleName; },
      [&](const atn::Transition& transition, size_t /*rule*/, Reading /*reading*/) {
        for (const auto type : transition.label().toList()) {
          if (size_t(type) < Parser::NAME) keywords.push_back(spelling_of(size_t(type)));
        }
      });
  return keywords;
}

}  // namespace bhv::syntax
