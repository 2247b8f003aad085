// Writes the code that runs the activities of one unit, all in one function.
//
// There are two ways into an activity. It *starts* at the builder's current place. It *resumes* through a
// switch on its tag. That switch leads to the outermost node that has work to do on each tick, such as rules
// or a time limit, or else straight to the point that waits. An activity leaves through one of the three
// labels of its Exits. If it has a result or a reason, it has then written that as the outcome.
#pragma once

#include <unordered_set>

#include "compiler/middle/lower/passes.h"

namespace bhv::lower {

struct Exits {
  Label running;
  Label success;
  Label failure;
};

class ActivityWriter {
 public:
  // A shared unit can be called from anywhere, and so may be suspended.
  ActivityWriter(Code& code, bool can_be_suspended, bool can_have_events)
      : code_(code), passes_(code, can_have_events), can_be_suspended_(can_be_suspended) {}

  // Starts or resumes a unit's root. A root that has ended waits at one of its Points. From there it goes to
  // `finished`, or starts again if there is no such label.
  void root(const Node& root, const Exits& exits, std::optional<Label> finished);
  // After `root`: the way in for a later pass of the turn. It has a switch of its own, because the backends
  // read the tag of the first switch ahead of time.
  void resume_again(const Node& root);
  // Writes the whole of a function that ticks a branch. It returns running, success or failure, as an action
  // does.
  void tick_function(const Node& branch, SourceRange origin);

 private:
  using Case = ir::Builder::Case;
  class BehaviorWriter;

  // One bit of a register that is zero when a pass begins, and when a round of a `for` around it begins.
  struct TurnFlag {
    Reg word;
    uint32_t bit;
  };

  // What the tasks under a Manager need of it.
  struct Management {
    const Node& manager;
    Label drop;
    Reg shielded;
    size_t harmless_calls = 0;  // those that only ask for the active list
  };

  // activities.cpp
  void tick(const Node& node, const Exits& exits);
  void tick_own(const Node& node, const Exits& exits);
  void fail_without_reason(Label failure);
  Label resume_label(const Node& node);
  bool has_work_each_tick(const Node& node) const;
  void collect_resumptions(const Node& node, std::vector<Case>& cases);
  void resume_parts(const Node& node, std::optional<Label> otherwise = std::nullopt);
  void wait_at(const Node& node);
  void clear_flags();
  TurnFlag new_turn_flag();
  void action(const Node& node, const Exits& exits);
  void serial(const Node& node, const Exits& exits);
  void parallel(const Node& node, const Exits& exits);
  void loop(const Node& node, const Exits& exits);
  void atomic(const Node& node, const Exits& exits);
  void timed(const Node& node, const Exits& exits);
  void cooldown(const Node& node, const Exits& exits);
  void call(const Node& node, const Exits& exits);
  void shared(const Node& node, const Exits& exits);
  void follow_answer(const Node& callee, Reg answer, const Exits& exits);

  // control.cpp
  void let(const Node& node, const Exits& exits);
  void choice(const Node& node, const Exits& exits);
  void pick(const Node& node, const Exits& exits);
  void for_loop(const Node& node, const Exits& exits);
  void take_item(const Node& loop, Label none);
  void guarded(const Node& node, const Exits& exits);
  void priority(const Node& node, const Exits& exits);
  void attempt(const Node& node, const Exits& exits);
  void recover(const Node& node, Reg answer);

  // behaviors.cpp
  void behavior(const Node& node, const Exits& exits);
  void collect_behavior_resumptions(const Node& behavior, std::vector<Case>& cases);
  Label waiting_label(const Node& behavior);

  // task_lists.cpp
  void choose_task(const Node& list, const Exits& exits, Management* management);
  void give_way(const Node& task, Management& management);
  void manager(const Node& node, const Exits& exits);

  Code& code_;
  PassWriter passes_;

  bool can_be_suspended_;               // what is being written now
  const sema::Type* reason_ = nullptr;  // that the activity around it passes on, if any
  Label root_start_;
  std::unordered_map<const Node*, Label> resume_labels_;
  std::unordered_map<const Node*, Label> waiting_labels_;
  std::unordered_map<const sema::Variant*, uint32_t> open_variants_;  // how many uses are being written
  std::unordered_set<const Node*> yielding_tasks_;                    // those that give way, under a Manager
  std::vector<Reg> flag_words_;
  uint32_t flag_count_ = 0;
};

}  // namespace bhv::lower
