// Makes up and prints values of the types in programs.txt, which are given as a declaration spells them.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "bhv/bhv.h"
#include "tests/differential/dice.h"

namespace bhv::differential {

constexpr uint32_t kNodeCount = 6;

struct Declaration {
  std::string text;
  std::string name;
  std::vector<std::string> parameters;
  std::string type;    // of an input, a variable or a result
  std::string reason;  // with which an action fails
};

std::vector<Declaration> declarations_of(const bhv_program* program, bhv_declaration_kind kind);

// A value as it lies in memory.
struct Sample {
  // The cell may point into the sample.
  bhv_value cell(const std::string& type);
  // For the cell of a result.
  void give(const std::string& type, bhv_value& result) const;

  alignas(8) std::array<uint8_t, 128> bytes{};
};

// An entity will be `someone`, or none. The bytes that the value does not use are random too.
Sample random_value(const bhv_program* program, const std::string& type, bhv_agent someone, Dice& dice);

// Equal values print alike, whichever way the program was compiled.
std::string value_text(const bhv_program* program, const std::string& type, const bhv_value& value);

}  // namespace bhv::differential
