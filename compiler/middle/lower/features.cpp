#include "compiler/middle/lower/features.h"

#include "compiler/front/model/walker.h"

namespace bhv::lower {
namespace {

class Finder : public sema::Walker {
 public:
  void expression(const sema::Expr& node) override {
    found.has_exact_tags |= std::holds_alternative<sema::expr::SelfIn>(node.node);
    if (const auto* read = std::get_if<sema::expr::Remaining>(&node.node))
      found.read_cooldowns.insert(read->cooldown);
    if (const auto* read = std::get_if<sema::expr::AgentInput>(&node.node))
      found.watched_inputs.insert(read->input);
    if (const auto* test = std::get_if<sema::expr::AgentIs>(&node.node))
      found.watched_descriptors.insert(test->value.descriptor);
    Walker::expression(node);
  }

  void activity(const sema::Activity& node) override {
    found.has_exact_tags |= std::holds_alternative<sema::activity::Try>(node.node);
    Walker::activity(node);
  }

  Features found;
};

}  // namespace

// An instance has the same text as its original.
Features features_of(const sema::Program& program) {
  Finder finder;
  for (const sema::Function& each : program.functions) finder.declaration(each);
  for (const sema::Behavior& each : program.behaviors) finder.declaration(each);
  for (const sema::TaskList& each : program.task_lists) finder.declaration(each);
  for (const sema::AgentKind& each : program.agents) finder.declaration(each);
  for (const sema::Test& each : program.tests) finder.block(each.body);
  return std::move(finder.found);
}

}  // namespace bhv::lower
