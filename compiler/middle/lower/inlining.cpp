#include "compiler/middle/lower/inlining.h"

#include <algorithm>

#include "compiler/front/model/walker.h"

namespace bhv::lower {
namespace {

// A callee is expanded if its weight is at most the first number, and the weight of its extra copies is at
// most the second.
constexpr uint32_t kHeaviestExpansion = 120;
constexpr uint32_t kCopyAllowance = 64;

class StatementCounter : public sema::Walker {
 public:
  void expression(const sema::Expr& /*contains no statement*/) override {}
  void statement(const sema::Stmt& statement) override {
    ++count;
    Walker::statement(statement);
  }

  uint32_t count = 0;
};

}  // namespace

uint32_t weight_of(const sema::Block& block) {
  StatementCounter counter;
  counter.block(block);
  return counter.count;
}

bool is_worth_expanding(uint32_t weight, uint32_t call_count) {
  const uint64_t extra_copies = std::max(call_count, 1U) - 1;
  return weight <= kHeaviestExpansion && weight * extra_copies <= kCopyAllowance;
}

class CallCounts::Counter : public sema::Walker {
 public:
  explicit Counter(CallCounts& result) : result_(result) {}

  void starts(const sema::Declaration& callee) override { ++result_.counts_[&callee]; }
  void activity(const sema::Activity& activity) override {
    if (std::holds_alternative<sema::activity::ManageTasks>(activity.node)) ++result_.manage_tasks_;
    Walker::activity(activity);
  }
  // Statements and expressions contain no activities.
  void statement(const sema::Stmt& /*statement*/) override {}
  void expression(const sema::Expr& /*expression*/) override {}

 private:
  CallCounts& result_;
};

// The lists of personalities and scripts are among the program's task lists.
CallCounts::CallCounts(const sema::Program& program) {
  Counter counter(*this);
  for (const auto* behaviors : {&program.behaviors, &program.instances.behaviors}) {
    for (const sema::Behavior& behavior : *behaviors) counter.declaration(behavior);
  }
  for (const auto* lists : {&program.task_lists, &program.instances.task_lists}) {
    for (const sema::TaskList& list : *lists) counter.declaration(list);
  }
  for (const sema::AgentKind& kind : program.agents) counter.declaration(kind);
}

uint32_t CallCounts::of(const sema::Declaration& callee) const {
  const auto found = counts_.find(&callee);
  return found != counts_.end() ? found->second : 0;
}

}  // namespace bhv::lower
