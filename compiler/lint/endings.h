// How an activity can end, and whether it shields.
#pragma once

#include <unordered_map>

#include "compiler/sema/program.h"

namespace bhv::lint {

// A `may` that is false is a proof, and so is `always_shields` when it is true.
struct Ending {
  bool may_succeed = false;
  bool may_fail = false;
  bool may_shield = false;
  bool always_shields = false;  // from its first tick on, without end
  bool is_open = false;         // a variant in a file that is not seen may end it otherwise

  bool may_end() const { return may_succeed || may_fail; }
  // Makes this stand for either of the two.
  void add_alternative(const Ending& other);
};

class Endings {
 public:
  // The behaviors and lists that it starts must have been added.
  Ending of(const sema::Activity& activity) const;

  void add(const sema::TaskList& list);
  void add(const sema::Behavior& behavior, Ending ending) { known_.emplace(&behavior, ending); }

 private:
  Ending of(const sema::activity::Combine& combine) const;

  std::unordered_map<const sema::Declaration*, Ending> known_;
};

}  // namespace bhv::lint
