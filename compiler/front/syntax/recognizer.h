// Runs the parser grammar over tokens without building anything.
//
// ANTLR's own errors depend on how far its prediction happened to look. This follows every reading at once,
// so it stops exactly at the first token that no program can go on with, and knows all that could stand
// there.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/front/syntax/tokens.h"

namespace bhv::syntax {

struct Expectation {
  std::vector<std::string> phrases;  // whole rules: "an expression"
  std::vector<std::string> tokens;   // as they are spelled, with "\n" for a line end
};

class Recognizer {
 public:
  // One reading: a state of the grammar's automaton, and the rules that it is inside.
  using Reading = std::pair<uint32_t, uint32_t>;
  using Position = std::vector<Reading>;

  Position start() const;
  // Empty if the token cannot stand there.
  Position advance(const Position& position, const Token& token);
  Expectation expected(const Position& position);
  // Those that can stand there as keywords, and not merely as names.
  std::vector<std::string> leading_keywords(const Position& position);

 private:
  template <typename OnRule, typename OnTerminal>
  void explore(const Position& position, OnRule enters_rule, OnTerminal on_terminal);
  uint32_t push(uint32_t return_state, uint32_t stack);

  std::vector<Reading> stacks_{{0, 0}};  // where to go on after each rule; 0 is the empty stack
  std::map<Reading, uint32_t> stack_numbers_;
  std::map<std::pair<Position, uint16_t>, Position> known_steps_;
};

}  // namespace bhv::syntax
