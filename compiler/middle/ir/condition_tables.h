// Builds each kind's table of conditions (see vm/bytecode/conditions.h).
//
// Several kinds may share a function, and its code names conditions and columns by number. So a function gets
// numbers that are free, or mean the same, in all its kinds.
#pragma once

#include <map>
#include <set>

#include "compiler/middle/ir/ir.h"

namespace bhv::ir {

class ConditionTables {
 public:
  using Kinds = std::set<uint32_t>;
  // Captures with one key share a column.
  using CaptureKey = std::array<uint32_t, 4>;

  explicit ConditionTables(const vm::Module& verified) : module_(verified), kinds_(verified.kinds.size()) {}

  const vm::Module& module() const { return module_; }

  // Equal terms get the same number, which counts through the whole program.
  uint32_t term(const vm::Term& term);

  // These two give nothing if one of the kinds has no room left.
  std::optional<uint32_t> column(const Kinds& kinds, const CaptureKey& key);
  std::optional<uint32_t> condition(const Kinds& kinds, uint32_t term);

  void store(Program& program) const;

 private:
  struct Tables {
    std::map<uint32_t, CaptureKey> columns;
    std::map<uint32_t, uint32_t> conditions;
    std::set<uint32_t> terms;
  };

  template <class Key>
  std::optional<uint32_t> claim(const Kinds& kinds, std::map<uint32_t, Key> Tables::* table, const Key& key,
                                uint32_t count);
  std::set<uint32_t> terms_under(uint32_t root) const;

  const vm::Module& module_;
  std::vector<vm::Term> terms_;
  std::map<std::array<uint32_t, 4>, uint32_t> term_numbers_;
  std::vector<Tables> kinds_;
};

}  // namespace bhv::ir
