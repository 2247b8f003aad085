// Finds the parts of the language that cost something in all of a program's code, and so are paid for only by
// programs that use them.
#pragma once

#include <set>

#include "compiler/front/model/program.h"

namespace bhv::lower {

struct Features {
  bool has_exact_tags = false;  // for `try` and `self in`; see plan.h
  std::set<const sema::NamedCooldown*> read_cooldowns;
  // Those that code reads of other agents.
  std::set<const sema::Variable*> watched_inputs;
  std::set<const sema::Descriptor*> watched_descriptors;
};

Features features_of(const sema::Program& program);

}  // namespace bhv::lower
