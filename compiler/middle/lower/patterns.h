// Makes the patterns by which a load recognizes what has no name, after its text has been edited. See
// vm::Pattern. Saves hold patterns, so the same text must always give the same one.
#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/front/model/program.h"
#include "compiler/middle/ir/ir.h"

namespace bhv::lower {

class Patterns {
 public:
  explicit Patterns(const SourceSet& sources) : sources_(sources) {}

  // Each gives an index in the module's table.
  uint32_t of(const sema::Activity& activity);
  uint32_t of(std::span<const sema::Activity* const> activities);
  uint32_t of(const sema::Rule& rule, const sema::Variant& owner);
  uint32_t of(const sema::Every& every);
  // Only its exact hash means anything. `values` are those of the constants that the text names.
  uint32_t formula(std::span<const SourceRange> texts, const std::string& values);

  void store(ir::Program& output) const;

 private:
  struct Draft;
  using Entry = std::tuple<std::array<uint32_t, vm::Pattern::kLevels>, std::vector<uint32_t>, uint32_t>;

  void add_outline(Draft& draft, const sema::Activity& activity) const;
  void add_text(Draft& draft, SourceRange range) const;
  uint32_t add(const Draft& draft);

  const SourceSet& sources_;
  std::map<Entry, uint32_t> numbers_;
  std::map<uint32_t, uint32_t> name_numbers_;  // by the name's hash
  std::unordered_map<const sema::Activity*, uint32_t> activities_;
};

}  // namespace bhv::lower
