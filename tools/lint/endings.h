// How an activity can end, and whether it shields.
#pragma once

#include <compare>
#include <map>
#include <unordered_map>
#include <vector>

#include "tools/lint/survey.h"

namespace bhv::lint {

// A `may` that is false is a proof, and so is `always_shields` when it is true.
struct Ending {
  bool may_succeed = false;
  bool may_fail = false;
  bool may_shield = false;
  bool always_shields = false;  // from its first tick on, without end
  bool is_open = false;         // a variant in a file that is not seen may end it otherwise

  auto operator<=>(const Ending&) const = default;
  bool may_end() const { return may_succeed || may_fail; }
  // Makes this stand for either of the two.
  void add_alternative(const Ending& other);
};

class Endings {
 public:
  explicit Endings(const Survey& survey) : survey_(survey) {}

  // The behaviors and lists that it starts must have been added.
  Ending of(const sema::Activity& activity);

  void add(const sema::TaskList& list) { known_.emplace(&list, of(list)); }
  // With its activity parameters standing for any activity.
  void add(const sema::Behavior& behavior, Ending ending) { known_.emplace(&behavior, ending); }

 private:
  Ending of(const sema::TaskList& list);
  Ending of(const sema::activity::Combine& combine);
  Ending of(const sema::activity::Call& call);
  Ending of(const sema::Callee& callee) const;
  Ending with_arguments(const sema::Behavior& behavior, const std::vector<Ending>& arguments);

  const Survey& survey_;
  std::unordered_map<const sema::Declaration*, Ending> known_;
  std::map<std::pair<const sema::Behavior*, std::vector<Ending>>, Ending> known_calls_;
  std::map<const sema::Local*, Ending> parameters_;  // of the calls that are being looked into
  size_t depth_ = 0;
};

}  // namespace bhv::lint
