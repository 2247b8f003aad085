#include "tools/graph/references.h"

#include <unordered_set>
#include <utility>

#include "compiler/front/model/walker.h"

namespace bhv::graph {
namespace {

class Finder : public sema::Walker {
 public:
  // Also visits the functions that the visited code calls. A chain of calls may be too long for recursion.
  References finish() {
    while (!functions_.empty()) {
      const sema::Function* function = functions_.back();
      functions_.pop_back();
      declaration(*function);
      if (function->next != nullptr && seen_.insert(function->next).second)
        functions_.push_back(function->next);
    }
    return std::move(found_);
  }

  void expression(const sema::Expr& expression) override {
    const auto* call = std::get_if<sema::expr::Call>(&expression.node);
    if (call != nullptr && seen_.insert(call->function).second) functions_.push_back(call->function);
    Walker::expression(expression);
  }

  void statement(const sema::Stmt& statement) override {
    const auto* use = std::get_if<sema::stmt::Use>(&statement.node);
    if (use != nullptr && use->choice != nullptr) note(*use->choice);
    Walker::statement(statement);
  }

  // `base` is a part of the behavior itself.
  void activity(const sema::Activity& activity) override {
    const auto* call = std::get_if<sema::activity::Call>(&activity.node);
    if (call != nullptr && call->first_variant > 0)
      seen_.insert(&sema::original_of(*std::get<const sema::Behavior*>(call->callee)));
    Walker::activity(activity);
  }

  void starts(const sema::Declaration& callee) override {
    if (sema::is_inline_list(callee)) {
      declaration(callee);
    } else {
      note(sema::original_of(callee));
    }
  }

  // The next three only set the order of a picture's arrows: `exit` is last, and an agent's activity comes
  // before its handlers.

  void variant(const sema::Variant& variant) override {
    block(variant.locals);
    block(variant.enter);
    for (const sema::Rule& each : variant.rules) rule(each);
    for (const sema::State& each : variant.states) state(each);
    block(variant.exit);
  }

  void state(const sema::State& state) override {
    block(state.locals);
    block(state.enter);
    if (state.activity) activity(*state.activity);
    for (const sema::Rule& each : state.rules) rule(each);
    for (const sema::Every& each : state.every) every(each);
    block(state.exit);
  }

  void agent(const sema::AgentKind& kind) override {
    block(kind.at_spawn);
    if (kind.activity) activity(*kind.activity);
    for (const sema::AgentKind::Handler& each : kind.handlers) handler(each);
    for (const sema::Every& each : kind.every) every(each);
    block(kind.on_patched);
  }

 private:
  void note(const sema::Declaration& declaration) {
    if (seen_.insert(&declaration).second) found_.push_back(&declaration);
  }

  References found_;
  std::unordered_set<const sema::Declaration*> seen_;
  std::vector<const sema::Function*> functions_;
};

}  // namespace

References references_of(const sema::Variant& variant) {
  Finder finder;
  finder.variant(variant);
  return finder.finish();
}

References references_of(const sema::Declaration& declaration) {
  Finder finder;
  finder.declaration(declaration);
  return finder.finish();
}

}  // namespace bhv::graph
