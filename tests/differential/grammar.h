// Writes random programs from the productions in programs.txt, whose head explains their notation.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tests/differential/dice.h"

namespace bhv::differential {

using Flags = std::set<std::string>;

class Grammar {
 public:
  explicit Grammar(const std::string& text);

  std::string write_program(uint64_t seed, const Flags& flags);

  // The productions that no program has used so far.
  std::vector<std::string> unused() const;

 private:
  struct Production {
    uint32_t weight = 0;
    std::vector<std::string> conditions;
    std::string text;
    bool is_left_out = false;
    bool is_used = false;
  };

  struct Symbol {
    uint32_t most_nested = 0;
    uint32_t nested = 0;
    std::vector<Production> productions;
  };

  Production& choose(Symbol& symbol, const Flags& flags);
  void expand(const std::string& name, const Flags& flags);
  size_t expand_reference(const std::string& text, size_t at, Flags flags);

  std::map<std::string, Symbol> symbols_;
  Dice dice_;
  uint32_t expansions_ = 0;
  std::string written_;
};

}  // namespace bhv::differential
