// Makes the plan of each kind of agent. plan.h describes a plan and its invariants.
#pragma once

#include <deque>
#include <unordered_map>

#include "compiler/middle/lower/inlining.h"
#include "compiler/middle/lower/plan.h"

namespace bhv::lower {

class Planner {
 public:
  explicit Planner(const sema::Program& program) : program_(program), call_counts_(program) {}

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
  };

  Node& open(Shape shape, const Spot& spot);
  uint32_t reserve(Node& node, uint32_t bytes);
  Environment& own_environment(Node& node, const Environment* outer);
  void declare(Node& node, Environment& environment, const sema::Local* local);
  void declare_all(Node& node, Environment& environment, const sema::Block& block);
  void absorb(Node& node, const Node& inner);
  void add_part(Node& node, Node& part);
  void add_point(Node& node);
  void add_hooks(Node& node, const sema::Block& enter, const sema::Block& exit);
  Spot inside(const Node& node, uint32_t offset) const;
  [[noreturn]] void too_large(const std::string& message) const;

  Node& activity(const sema::Activity& activity, const Spot& spot);
  Node& wrapper(Shape shape, const sema::Activity& body, uint32_t bytes, const Spot& spot);
  Node& leaf(Shape shape, uint32_t bytes, const Spot& spot);
  Node& combination(const sema::activity::Combine& combine, const Spot& spot);
  Node& open_branch(uint32_t offset, uint32_t action_slot, const Environment* environment);
  Node& call(const sema::activity::Call& call, const Spot& spot);
  Node& variant(const sema::Variant& variant, const sema::activity::Call& call, const Spot& spot);
  Node& state(const sema::State& state, std::vector<RulePlan> rules, const Spot& spot);
  Node& list(const sema::TaskList& list, const Spot& spot);
  Node& manager(const Spot& spot);

  // Expands the subject in place if that costs little code, and otherwise calls its unit.
  template <class Expand>
  Node& expand_or_share(const void* subject, uint32_t call_count, const std::string& name, const Spot& spot,
                        Expand expand);

  const sema::Program& program_;
  std::deque<Node> nodes_;
  std::deque<Environment> environments_;
  std::unordered_map<const void*, Unit> units_;
  CallCounts call_counts_;
  uint32_t depth_ = 0;
  SourceRange where_;
};

}  // namespace bhv::lower
