// Writes the code that only a load runs: it computes a slot that a patch has added or changed, and runs the
// `exit` of an activity that a patch has ended.
#pragma once

#include <functional>
#include <unordered_map>

#include "compiler/middle/lower/dependencies.h"
#include "compiler/middle/lower/lowering.h"
#include "compiler/middle/lower/patterns.h"

namespace bhv::lower {

class PatchCodeWriter {
 public:
  // When a slot's value follows a change of its definition.
  enum class Follows : uint8_t {
    Never,       // a `var`
    IfTimeless,  // a `let` or a parameter: a random roll, or a place where the agent once was, is kept
    Always       // an action's argument, or a length of time
  };

  PatchCodeWriter(Lowering& lowering, Patterns& patterns) : lowering_(lowering), patterns_(patterns) {}

  // Gives the slot its definition. `environment` has the locals that the value sees.
  vm::Slot define(vm::Slot slot, const sema::Expr& value, const Environment* environment, Follows follows);

  vm::Table<vm::Hooks> hooks(const sema::Block& enter, const sema::Block& exit,
                             const Environment* environment);

 private:
  using Statements = std::vector<const sema::Stmt*>;

  const Dependencies& dependencies(const auto& code);
  std::set<const void*> changes_of(const sema::Block& block);
  Statements statements_that_change(const sema::Block& block, const std::set<const void*>& things);
  uint32_t pattern_of(const sema::Block& block);
  vm::Table<uint32_t> offsets_of(const std::vector<const sema::Local*>& locals,
                                 const Environment* environment);
  vm::OptionalFunction function(const Environment* environment, const std::function<void(Code&)>& write);
  vm::OptionalFunction function(const Environment* environment, const Statements& statements);

  Lowering& lowering_;
  Patterns& patterns_;
  std::unordered_map<const void*, Dependencies> dependencies_;
};

}  // namespace bhv::lower
