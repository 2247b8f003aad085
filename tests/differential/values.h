// Makes up and prints values of the types in programs.txt, which are given as a declaration spells them.
#pragma once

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
  std::string type;  // of an input, a variable or a result
};

std::vector<Declaration> declarations_of(const bhv_program* program, bhv_declaration_kind kind);

// An entity will be `someone`, or none.
bhv_value random_value(const bhv_program* program, const std::string& type, bhv_agent someone, Dice& dice);

// Equal values print alike, whichever way the program was compiled.
std::string value_text(const bhv_program* program, const std::string& type, const bhv_value& value);

}  // namespace bhv::differential
