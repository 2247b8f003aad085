// Makes the plan of each kind of agent. plan.h describes a plan and its invariants.
#pragma once

#include <deque>
#include <functional>
#include <unordered_map>

#include "compiler/middle/lower/features.h"
#include "compiler/middle/lower/inlining.h"
#include "compiler/middle/lower/plan.h"

namespace bhv::lower {

class Planner {
 public:
  Planner(const sema::Program& program, const Features& features)
      : program_(program), has_exact_tags_(features.has_exact_tags), call_counts_(program) {}

  // Throws ir::TooLarge.
  KindPlan plan(const sema::AgentKind& kind);

 private:
  // Where a node goes.
  struct Spot {
    const Environment* environment;
    uint32_t tag;
    uint32_t point;
    uint32_t offset;
    uint32_t action_slot;
    uint32_t outer_point = 0;
    const Node* contender = nullptr;
  };
  using Expand = std::function<Node&(const Spot&)>;

  // planner.cpp
  Node& open(Shape shape, const Spot& spot);
  uint32_t reserve(Node& node, uint32_t bytes);
  Environment& own_environment(Node& node, const Environment* outer);
  void declare(Node& node, Environment& environment, const sema::Local* local);
  void declare_all(Node& node, Environment& environment, const sema::Block& block);
  void absorb(Node& node, const Node& inner);
  void add_part(Node& node, Node& part);
  void add_point(Node& node, uint32_t bytes = 0);
  void add_own_point(Node& node);
  void add_branch(Node& node, Node& branch, const sema::Activity& body);
  uint32_t add_timer(Node& node);
  void add_due_times(Node& node, const std::vector<sema::Every>& blocks);
  Spot inside(const Node& node, uint32_t offset) const;
  [[noreturn]] void too_large(const std::string& message) const;

  Node& activity(const sema::Activity& activity, const Spot& spot);
  Node& wrapper(Shape shape, const sema::Activity& body, uint32_t bytes, const Spot& spot);
  Node& leaf(Shape shape, uint32_t bytes, const Spot& spot);
  Node& combination(const sema::activity::Combine& combine, const Spot& spot);
  Node& open_branch(uint32_t offset, uint32_t action_slot, const Node* around);
  Node& list(const sema::TaskList& list, const Spot& spot);
  Node& manager(const Spot& spot);

  // Expands the subject in place if that costs little code, and otherwise calls its unit.
  Node& expand_or_share(const void* subject, uint32_t call_count, const std::string& name, const Spot& spot,
                        const Expand& expand);

  // plan_control.cpp
  Node& serial(const sema::activity::Combine& combine, const Spot& spot);
  Node& priority(const sema::activity::Combine& combine, const Spot& spot);
  Node& choice(const sema::activity::If& choice, const Spot& spot);
  Node& choice(const sema::activity::Match& choice, const Spot& spot);
  Node& choice(const sema::activity::Pick& choice, const Spot& spot);
  Node& spread(const sema::activity::Spread& spread, const Spot& spot);
  void add_arm(Node& choice, const sema::Pattern* pattern, const Closure& body);
  Node& for_loop(const sema::activity::For& loop, const Spot& spot);
  Node& attempt(const sema::activity::Try& attempt, const Spot& spot);

  // plan_behaviors.cpp
  Node& call(const sema::activity::Call& call, const Spot& spot);
  Node& variant(const sema::Variant& variant, const sema::activity::Call& call, const Spot& spot);
  Node& state(const sema::State& state, std::vector<RulePlan> rules, const Spot& spot);
  void add_hooks(Node& node, const sema::Block& enter, const sema::Block& exit);
  void add_handlers(Node& node);

  const sema::Program& program_;
  bool has_exact_tags_;
  std::deque<Node> nodes_;
  std::deque<Environment> environments_;
  std::unordered_map<const void*, Unit> units_;
  CallCounts call_counts_;
  uint32_t depth_ = 0;
  SourceRange where_;
};

}  // namespace bhv::lower
